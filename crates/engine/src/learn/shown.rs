//! A learner's search, with each step shown to an observer.

use super::learner::Learner;
use crate::contract::{Diagram, Observer, Remark, Rules, Step, View};
use crate::facts::{Fact, Facts};
use crate::run::{Standing, Stop, Ticker};

/// The learner's facts, in the words of the `problem` as it was posed.
struct FactsView<'a> {
    facts: &'a Facts,
    problem: &'a dyn View,
    /// Whether the problem's values keep their meaning, so that its labels hold in any state.
    has_fixed_values: bool,
}

impl FactsView<'_> {
    fn value(&self, aspect: usize) -> Option<usize> {
        self.facts.numbering.choices(aspect).position(|choice| self.facts.is_true(choice))
    }
}

impl View for FactsView<'_> {
    fn size(&self, aspect: usize) -> usize {
        self.values(aspect).len()
    }

    fn degree(&self, _aspect: usize) -> Option<usize> {
        None
    }

    fn label(&self, aspect: usize, value: usize) -> String {
        if self.has_fixed_values { self.problem.label(aspect, value) } else { format!("{aspect}={value}") }
    }

    fn picture(&self) -> Option<String> {
        None
    }

    fn open_aspects(&self) -> Vec<usize> {
        (0..self.facts.numbering.aspects()).filter(|&aspect| self.value(aspect).is_none()).collect()
    }

    fn values(&self, aspect: usize) -> Vec<usize> {
        (0..self.facts.numbering.size(aspect))
            .filter(|&value| !self.facts.holds(Fact::IsNot(aspect, value)))
            .collect()
    }

    fn settled(&self) -> Option<Vec<(usize, usize)>> {
        Some(
            (0..self.facts.numbering.aspects())
                .filter_map(|aspect| Some((aspect, self.value(aspect)?)))
                .collect(),
        )
    }

    fn diagram(&self) -> Option<Diagram> {
        self.problem.diagram()
    }
}

/// What to show once its conclusions have been drawn.
#[derive(Clone, Copy)]
enum News {
    Step(Step),
    Remark(Remark),
}

impl Learner {
    /// Searches to the end.
    pub(super) fn search_in_view(
        &mut self,
        rules: &dyn Rules,
        problem: &dyn View,
        observer: &mut dyn Observer,
        ticker: &mut Ticker<'_>,
    ) -> Result<Standing<()>, Stop> {
        let has_fixed_values = problem.settled().is_some();
        let mut show = |news: News, facts: &Facts| {
            let view = &FactsView { facts, problem, has_fixed_values };
            match news {
                News::Step(step) => observer.step(step, view),
                News::Remark(remark) => observer.remark(remark, view),
            }
        };
        let mut news = Some(News::Step(Step::Started));
        loop {
            let (deduced, before) = (self.deduce(rules), self.facts().level());
            let dead_end = deduced.is_err().then_some(News::Step(Step::DeadEnd));
            news.take().into_iter().chain(dead_end).for_each(|news| show(news, self.facts()));

            let standing = self.react(rules, deduced, ticker)?;
            self.log.clear();
            let (facts, after) = (self.facts(), self.facts().level());
            if let Standing::Solved(()) = standing {
                show(News::Step(Step::Solved), facts);
            }
            if !matches!(standing, Standing::Open) {
                return Ok(standing);
            }
            (after..before).for_each(|_| show(News::Step(Step::Undone), facts));
            news = if after > before {
                let guess = facts.numbering.fact(facts.guess_after(before));
                Some(News::Step(Step::Assigned { aspect: guess.aspect(), value: guess.value() }))
            } else if dead_end.is_some() {
                Some(News::Remark(Remark::Jumped { guesses: (before - after) as usize }))
            } else {
                (after < before).then_some(News::Remark(Remark::Restarted))
            };
        }
    }
}

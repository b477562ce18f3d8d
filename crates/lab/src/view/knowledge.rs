//! What a search knows of each aspect, and what each step has added to that.

use std::collections::BTreeMap;

use backtrail_engine::{Remark, Step, View};

/// How an aspect came by its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Given,
    Guess,
    Deduction,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Known {
    Value(usize, Cause),
    /// The values that it has left.
    Open(Vec<usize>),
}

/// It is empty for a problem that does not say what is [`settled`](backtrail_engine::Problem::settled).
#[derive(Clone, Debug, Default)]
pub(super) struct Knowledge {
    pub aspects: BTreeMap<usize, Known>,
    /// The aspects that the latest news gave a value, but for a guess; and those that it took values from.
    pub forced: BTreeMap<usize, usize>,
    pub excluded: BTreeMap<usize, Vec<usize>>,
    /// The aspect of the latest news, if that was a guess.
    pub guessed: Option<usize>,
    /// For each guess in force, what it has overwritten.
    history: Vec<Vec<(usize, Option<Known>)>>,
}

impl Knowledge {
    /// The guesses in force.
    pub fn depth(&self) -> usize {
        self.history.len()
    }

    pub fn step(&mut self, step: Step, state: &dyn View) {
        match step {
            Step::Started => {
                self.history.clear();
                self.learn(None, Cause::Deduction, state);
            }
            Step::Assigned { aspect, .. } => {
                self.history.push(Vec::new());
                self.learn(Some(aspect), Cause::Deduction, state);
            }
            Step::Undone => {
                self.forget_the_news();
                for (aspect, before) in self.history.pop().into_iter().flatten().rev() {
                    match before {
                        Some(known) => self.aspects.insert(aspect, known),
                        None => self.aspects.remove(&aspect),
                    };
                }
            }
            Step::DeadEnd | Step::Solved => {}
        }
    }

    pub fn remark(&mut self, remark: Remark, state: &dyn View) {
        match remark {
            Remark::Posed => {
                *self = Self::default();
                self.learn(None, Cause::Given, state);
                self.forget_the_news();
            }
            Remark::Refuted | Remark::Jumped { .. } => self.learn(None, Cause::Deduction, state),
            _ => {}
        }
    }

    fn forget_the_news(&mut self) {
        self.forced.clear();
        self.excluded.clear();
        self.guessed = None;
    }

    /// Takes in a state. Each new value but that of the `guessed` aspect has this `cause`.
    fn learn(&mut self, guessed: Option<usize>, cause: Cause, state: &dyn View) {
        self.forget_the_news();
        self.guessed = guessed;
        let Some(settled) = state.settled() else { return };
        for (aspect, value) in settled {
            if !matches!(self.aspects.get(&aspect), Some(&Known::Value(known, _)) if known == value) {
                if guessed != Some(aspect) {
                    self.forced.insert(aspect, value);
                }
                self.write(
                    aspect,
                    Known::Value(value, if guessed == Some(aspect) { Cause::Guess } else { cause }),
                );
            }
        }
        for aspect in state.open_aspects() {
            let left = state.values(aspect);
            let mut lost = match self.aspects.get(&aspect) {
                Some(Known::Open(before)) if *before == left => continue,
                Some(Known::Open(before)) => before.clone(),
                Some(&Known::Value(value, _)) => vec![value],
                None => Vec::new(),
            };
            lost.retain(|value| !left.contains(value));
            if !lost.is_empty() {
                self.excluded.insert(aspect, lost);
            }
            self.write(aspect, Known::Open(left));
        }
    }

    fn write(&mut self, aspect: usize, known: Known) {
        let before = self.aspects.insert(aspect, known);
        if let Some(overwritten) = self.history.last_mut() {
            overwritten.push((aspect, before));
        }
    }
}

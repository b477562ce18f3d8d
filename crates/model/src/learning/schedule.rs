//! Which kind of episode comes next, and how long it is. All goes by steps and dead ends, so that a search repeats.

use crate::search::RestartRule;

/// How closely a pupil keeps to what the model says of its search.
#[derive(Clone, Copy)]
pub enum Style {
    /// It follows the model's phases, and restarts by its rule.
    Obedient(Option<RestartRule>),
    /// The phases are only one of its ways.
    Free,
}

/// How an episode guesses. Each starts with no guess in force.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Way {
    /// By the model's phases, or if it has none, greedily.
    Plan,
    /// At what has failed lately.
    Activity,
    /// By the relaxation, which it solves at each node.
    Relaxation,
    /// At what has failed lately, within a neighbourhood of the best solution.
    Neighbourhood,
    /// The same, at a cost just above the bound, so as to raise that.
    Probe,
}

const WAYS: [Way; 5] = [Way::Plan, Way::Activity, Way::Relaxation, Way::Neighbourhood, Way::Probe];

/// What an episode is to do.
pub struct Assignment {
    pub way: Way,
    pub most_dead_ends: u64,
    pub most_steps: u64,
    /// Whether it guesses as the best solution has it. Else it guesses as it did last.
    pub is_guided: bool,
}

pub struct Schedule {
    style: Style,
    has_phases: bool,
    /// For each way, its episodes, and its steps, each divided by the weight that it had then.
    episodes: [u64; WAYS.len()],
    spent: [f64; WAYS.len()],
    /// The weight of neighbourhoods, which grows while they bring better solutions.
    luck: f64,
    /// The share of the gap that the relaxation closes, from 0 to 1.
    pub tightness: f64,
}

impl Schedule {
    pub fn new(style: Style, has_phases: bool) -> Self {
        Self {
            style,
            has_phases,
            episodes: [0; WAYS.len()],
            spent: [0.0; WAYS.len()],
            luck: 0.3,
            tightness: 0.0,
        }
    }

    pub fn is_obedient(&self) -> bool {
        matches!(self.style, Style::Obedient(_))
    }

    fn weight(&self, way: Way) -> f64 {
        match way {
            Way::Plan if self.has_phases => 0.5,
            Way::Plan => 0.05,
            Way::Activity => 1.0,
            Way::Relaxation => 0.05 + 4.0 * self.tightness.powi(4),
            Way::Neighbourhood => self.luck,
            Way::Probe => 0.1,
        }
    }

    /// The next episode, after so many `steps`.
    pub fn next(&mut self, has_solution: bool, steps: u64) -> Assignment {
        if let Style::Obedient(rule) = self.style {
            self.episodes[0] += 1;
            let most_dead_ends = rule.map_or(u64::MAX, |rule| rule.cutoff(self.episodes[0]));
            return Assignment { way: Way::Plan, most_dead_ends, most_steps: u64::MAX, is_guided: true };
        }
        let is_open = |way: &Way| match way {
            Way::Plan | Way::Activity => true,
            Way::Relaxation => self.tightness > 0.0,
            Way::Neighbourhood | Way::Probe => has_solution,
        };
        let (open, closed): (Vec<Way>, Vec<Way>) = WAYS.into_iter().partition(is_open);
        let way = open
            .into_iter()
            .min_by(|&one, &other| self.spent[one as usize].total_cmp(&self.spent[other as usize]))
            .expect("some are open");
        // A way that must wait does not save up.
        closed.into_iter().for_each(|other| self.spent[other as usize] = self.spent[way as usize]);
        self.episodes[way as usize] += 1;
        let rule = match way {
            Way::Neighbourhood => RestartRule::Constant(50),
            _ => RestartRule::Luby(100),
        };
        let episodes = self.episodes[way as usize];
        // One node of the relaxation can take longer than a whole episode of another way.
        let most_steps =
            if way == Way::Relaxation { (steps as f64 * self.weight(way)) as u64 } else { u64::MAX };
        // Half of the episodes of each length are guided: every other one would be in step with Luby's lengths.
        let is_guided = way == Way::Neighbourhood || episodes.count_ones().is_multiple_of(2);
        Assignment { way, most_dead_ends: rule.cutoff(episodes), most_steps, is_guided }
    }

    pub fn note_ending(&mut self, way: Way, steps: u64, has_improved: bool) {
        self.spent[way as usize] += (1 + steps) as f64 / self.weight(way);
        if way == Way::Neighbourhood {
            self.luck = (self.luck * if has_improved { 1.5 } else { 0.97 }).clamp(0.1, 3.0);
        }
    }
}

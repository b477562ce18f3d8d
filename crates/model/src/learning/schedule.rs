//! Which kind of episode comes next, and how long it is. All goes by steps and dead ends, so that a search repeats.

use super::knob;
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
        Self { style, has_phases, episodes: [0; WAYS.len()], spent: [0.0; WAYS.len()], luck: 0.3, tightness: 0.0 }
    }

    pub fn is_obedient(&self) -> bool {
        matches!(self.style, Style::Obedient(_))
    }

    fn weight(&self, way: Way) -> f64 {
        match way {
            Way::Plan if self.has_phases => knob("plan", 50) as f64 / 100.0,
            Way::Plan => 0.05,
            Way::Activity => 1.0,
            Way::Relaxation => 0.05 + knob("lp", 400) as f64 / 100.0 * self.tightness.powi(4),
            Way::Neighbourhood => self.luck * knob("lns", 100) as f64 / 100.0,
            Way::Probe => knob("probe", 10) as f64 / 100.0,
        }
    }

    /// The next way, and the dead ends that it may meet.
    pub fn next(&mut self, has_solution: bool) -> (Way, u64) {
        if let Style::Obedient(rule) = self.style {
            self.episodes[0] += 1;
            return (Way::Plan, rule.map_or(u64::MAX, |rule| rule.cutoff(self.episodes[0])));
        }
        let is_open = |way: &Way| match way {
            Way::Plan | Way::Activity => true,
            Way::Relaxation => self.tightness > 0.0,
            Way::Neighbourhood | Way::Probe => has_solution,
        };
        let (open, closed): (Vec<Way>, Vec<Way>) = WAYS.into_iter().partition(is_open);
        let way = open.into_iter().min_by(|&one, &other| self.spent[one as usize].total_cmp(&self.spent[other as usize])).expect("some are open");
        // A way that must wait does not save up.
        closed.into_iter().for_each(|other| self.spent[other as usize] = self.spent[way as usize]);
        self.episodes[way as usize] += 1;
        let rule = match way {
            Way::Neighbourhood => RestartRule::Constant(knob("lnsc", 50) as u64),
            _ => RestartRule::Luby(knob("luby", 100) as u64),
        };
        (way, rule.cutoff(self.episodes[way as usize]))
    }

    pub fn note_ending(&mut self, way: Way, steps: u64, has_improved: bool) {
        self.spent[way as usize] += (1 + steps) as f64 / self.weight(way);
        if way == Way::Neighbourhood {
            self.luck = (self.luck * if has_improved { 1.5 } else { 0.97 }).clamp(0.1, 3.0);
        }
    }
}

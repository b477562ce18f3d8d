//! What another solver prints, in the standard output of SAT or FlatZinc solvers, and checking it.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use backtrail_engine::{Monitor, Search, Sense, Stats, Stop};
use backtrail_io::text::{Input, InputError};
use backtrail_lab::{Finding, Improvement, RunFault};
use backtrail_model::flatzinc::FlatZinc;
use backtrail_problems::sat::Cnf;

/// Past this many solutions, only an even sample is kept, since each is checked by a search.
const MOST_SOLUTIONS: usize = 64;
const LONGEST_SOLUTION: usize = 256 << 20;
/// The search for the values that a solution does not show.
const COMPLETING_NODES: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Dimacs,
    FlatZinc,
}

enum Subject {
    Formula(Cnf),
    Model(FlatZinc),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    /// There is a solution, and with an objective, the last is the best.
    Solved,
    NoSolution,
    Unknown,
}

pub struct Transcript {
    subject: Subject,
    /// The lines of the solution that is being printed.
    pending: String,
    /// Every `stride`th of the solutions that it has `printed`, and the latest.
    solutions: Vec<(Duration, String)>,
    stride: usize,
    printed: usize,
    verdict: Option<Verdict>,
    /// When the last line of the answer came.
    elapsed: Duration,
}

impl Transcript {
    pub fn new(language: Language, file: &Path) -> Result<Self, InputError> {
        let subject = match language {
            Language::Dimacs => Subject::Formula(Cnf::read(Input::open(file)?)?.0),
            Language::FlatZinc => Subject::Model(FlatZinc::read(Input::open(file)?)?.0),
        };
        Ok(Self {
            subject,
            pending: String::new(),
            solutions: Vec::new(),
            stride: 1,
            printed: 0,
            verdict: None,
            elapsed: Duration::ZERO,
        })
    }

    /// Whether it has said anything that a solver would.
    pub fn has_spoken(&self) -> bool {
        self.verdict.is_some() || !self.solutions.is_empty()
    }

    /// Breaks once the answer is whole.
    pub fn hear(&mut self, at: Duration, line: &str) -> ControlFlow<()> {
        let is_whole = match &self.subject {
            Subject::Formula(_) => self.hear_dimacs(at, line),
            Subject::Model(model) => self.hear_flatzinc(at, line, model.sense().is_some()),
        };
        if is_whole || self.pending.len() > LONGEST_SOLUTION {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn hear_dimacs(&mut self, at: Duration, line: &str) -> bool {
        match line.strip_prefix("s ").unwrap_or(line).trim() {
            "SATISFIABLE" => self.verdict = Some(Verdict::Solved),
            "UNSATISFIABLE" => self.verdict = Some(Verdict::NoSolution),
            "UNKNOWN" | "INDETERMINATE" => self.verdict = Some(Verdict::Unknown),
            _ if line.starts_with("v ") => self.pending += &line[1..],
            _ => return false,
        }
        self.elapsed = at;
        self.verdict.is_some_and(|verdict| verdict != Verdict::Solved || self.pending.ends_with(" 0"))
    }

    fn hear_flatzinc(&mut self, at: Duration, line: &str, optimises: bool) -> bool {
        match line {
            "----------" => {
                self.keep_solution(at);
                self.verdict = (!optimises).then_some(Verdict::Solved);
            }
            "==========" => self.verdict = Some(Verdict::Solved),
            "=====UNSATISFIABLE=====" => self.verdict = Some(Verdict::NoSolution),
            "=====UNKNOWN=====" => self.verdict = Some(Verdict::Unknown),
            _ if line.starts_with('%') => {}
            _ => self.pending.extend([line, "\n"]),
        }
        self.elapsed = at;
        self.verdict.is_some()
    }

    fn keep_solution(&mut self, at: Duration) {
        if self.printed > 0 && !(self.printed - 1).is_multiple_of(self.stride) {
            self.solutions.pop();
        }
        if self.solutions.len() == MOST_SOLUTIONS {
            self.solutions = std::mem::take(&mut self.solutions).into_iter().step_by(2).collect();
            self.stride *= 2;
        }
        self.solutions.push((at, std::mem::take(&mut self.pending)));
        self.printed += 1;
    }

    /// What it has found, as far as that passes our check. It was `cut_off` if it may not have printed all.
    pub fn judge(&self, cut_off: bool, monitor: &Monitor) -> Result<Finding, RunFault> {
        let mut answer = match self.verdict {
            Some(Verdict::Solved) => Ok(1.into()),
            Some(Verdict::NoSolution) => Ok(0.into()),
            Some(Verdict::Unknown) | None => Err(Stop::Timeout),
        };
        let improvements = match &self.subject {
            Subject::Formula(_) if self.verdict != Some(Verdict::Solved) => None,
            Subject::Formula(_) if cut_off && !self.pending.is_empty() => {
                answer = Err(Stop::Timeout);
                None
            }
            Subject::Formula(cnf) => check_model(cnf, &self.pending).map(|()| None)?,
            Subject::Model(model) => {
                self.check_solutions(model, monitor).map(|found| model.sense().map(|_| found))?
            }
        };
        let mut stats = Stats::default();
        stats.elapsed = self.elapsed;
        Ok(Finding { answer, stats, improvements, fault: None })
    }

    fn check_solutions(&self, model: &FlatZinc, monitor: &Monitor) -> Result<Vec<Improvement>, RunFault> {
        let (is_proved, mut improvements) =
            (self.verdict == Some(Verdict::Solved), Vec::<Improvement>::new());
        if self.verdict == Some(Verdict::NoSolution) && !self.solutions.is_empty()
            || is_proved && self.solutions.is_empty()
        {
            return Err(RunFault::Wrong(
                "its last line does not fit the solutions that it printed".to_owned(),
            ));
        }
        let search = Search::new().threads(1).node_limit(COMPLETING_NODES).monitor(monitor);
        for (place, (at, text)) in self.solutions.iter().enumerate() {
            let shown = model
                .showing(text)
                .map_err(|cause| RunFault::Failed(format!("its solution cannot be read: {cause}")))?;
            // If the values that it shows leave the objective open, it gets the worst, or for a proved optimum, the best.
            let gets_best = is_proved && place + 1 == self.solutions.len();
            let objective = match model.sense() {
                None => search.first(&shown).answer().map(|found| found.map(|_| 0)),
                Some(sense) => {
                    let least = (sense == Sense::Minimise) == gets_best;
                    let best = if least { search.minimise(&shown) } else { search.maximise(&shown) };
                    best.answer().map(|best| best.map(|best| best.objective))
                }
            };
            let objective = objective
                .map_err(|_| RunFault::Failed("its solution shows too few values to be checked".to_owned()))?
                .ok_or_else(|| RunFault::Wrong("its solution breaks a constraint".to_owned()))?;
            let sense = model.sense().unwrap_or(Sense::Minimise);
            if improvements.last().is_none_or(|last: &Improvement| sense.prefers(objective, last.objective)) {
                improvements.push(Improvement::new(objective, *at, 0));
            }
        }
        Ok(improvements)
    }
}

/// A solver that prints no literals is taken at its word, which is then compared with ours.
fn check_model(cnf: &Cnf, literals: &str) -> Result<(), RunFault> {
    let mut values = vec![None; cnf.variables()];
    for literal in literals.split_whitespace() {
        let literal: i64 = literal
            .parse()
            .map_err(|_| RunFault::Failed("a line of its model is not all numbers".to_owned()))?;
        let value =
            (literal.unsigned_abs() as usize).checked_sub(1).and_then(|variable| values.get_mut(variable));
        if value.and_then(|value| value.replace(literal > 0)) == Some(literal < 0) {
            return Err(RunFault::Wrong("its model has a variable both ways".to_owned()));
        }
    }
    let is_true = |&literal: &i32| values[literal.unsigned_abs() as usize - 1] == Some(literal > 0);
    if literals.is_empty() || cnf.clauses().all(|clause| clause.iter().any(is_true)) {
        Ok(())
    } else {
        Err(RunFault::Wrong("its model leaves a clause false".to_owned()))
    }
}

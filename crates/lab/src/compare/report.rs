//! The runs of a comparison, and what each cost.

use std::sync::OnceLock;
use std::time::Duration;

use backtrail_engine::{Count, Stop, Unsupported};

use super::analysis::trials::Trials;
use super::{CaseFacts, Measure, Measurement, RunFault, Table};

/// What a [`Comparison`](super::Comparison) measured.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) cases: Vec<CaseFacts>,
    pub(crate) strategies: Vec<String>,
    pub(crate) rows: Vec<Measurement>,
    pub(crate) planned: usize,
    pub(crate) resumed: usize,
    pub(crate) measure: Measure,
    pub(crate) shown: Vec<Table>,
    pub(crate) timeout: Option<Duration>,
    /// Of any one run.
    most_nodes: u64,
    most_seconds: f64,
    /// For each case, the best objective of any run.
    pub(crate) best_values: Vec<Option<i64>>,
    pub(crate) trials: OnceLock<Trials>,
    /// A case, and each strategy's nodes at each depth on it.
    pub(crate) profiles: Option<(usize, Vec<Vec<u64>>)>,
}

impl Report {
    pub(crate) fn new(
        cases: Vec<CaseFacts>,
        strategies: Vec<String>,
        planned: usize,
        timeout: Option<Duration>,
    ) -> Self {
        Self {
            best_values: vec![None; cases.len()],
            cases,
            strategies,
            rows: Vec::new(),
            planned,
            resumed: 0,
            measure: Measure::Time,
            shown: vec![Table::Summary],
            timeout,
            most_nodes: 0,
            most_seconds: 0.0,
            trials: OnceLock::new(),
            profiles: None,
        }
    }

    pub(crate) fn add(&mut self, row: Measurement) {
        (self.most_nodes, self.most_seconds) =
            (self.most_nodes.max(row.stats.nodes), self.most_seconds.max(row.seconds()));
        if self.cases[row.case].prefers(row.objective(), self.best_values[row.case]) {
            self.best_values[row.case] = row.objective();
        }
        self.rows.push(row);
    }

    /// Takes back each proof of another program that some run's solution refutes, so that it earns nothing.
    pub(crate) fn strike_false_proofs(&mut self) {
        let mut has_solution = Vec::from_iter(self.best_values.iter().map(Option::is_some));
        for row in self.rows.iter().filter(|row| !row.is_outside) {
            has_solution[row.case] |= row.answer.as_ref().is_ok_and(|answer| *answer != 0);
        }
        for row in self.rows.iter_mut().filter(|row| row.is_outside) {
            let cause = match (&row.answer, row.objective(), self.best_values[row.case]) {
                (Ok(answer), ..) if *answer == 0 && has_solution[row.case] => {
                    "it denies that there is a solution".to_owned()
                }
                (Ok(_), Some(own), Some(best)) if own != best => {
                    format!("it calls {own} the optimum, but there is {best}")
                }
                _ => continue,
            };
            (row.answer, row.fault) = (Err(Stop::Timeout), Some(RunFault::Wrong(cause)));
        }
    }

    /// The same runs, ranked by this `measure`.
    ///
    /// # Errors
    ///
    /// If the runs lack what it measures.
    pub fn rank_by(self, measure: Measure) -> Result<Self, Unsupported> {
        check_measure(measure, self.has_objectives(), self.rows.iter().any(|row| row.is_outside))?;
        if measure.reads_objectives() && self.runs_without_objectives() > 0 {
            return Err(Unsupported::new(
                "an earlier release made some runs, and recorded no objectives; make them again, or rank by time",
            ));
        }
        Ok(Self { measure, trials: OnceLock::new(), ..self })
    }

    /// The same runs, with these tables in its text, Markdown and LaTeX. By default they have the summary. A page has all.
    #[must_use]
    pub fn showing(self, tables: &[Table]) -> Self {
        Self { shown: tables.to_vec(), ..self }
    }

    /// The runs, in the order in which they were made.
    pub fn rows(&self) -> &[Measurement] {
        &self.rows
    }

    /// The names of the strategies, by their indices.
    pub fn strategies(&self) -> &[String] {
        &self.strategies
    }

    /// How many of the runs came from [`resume`](super::Comparison::resume).
    pub fn resumed(&self) -> usize {
        self.resumed
    }

    /// Whether every run was made, rather than the comparison being cancelled.
    pub fn is_complete(&self) -> bool {
        self.rows.len() == self.planned
    }

    pub(crate) fn has_objectives(&self) -> bool {
        self.cases.iter().any(|case| case.sense.is_some())
    }

    /// The runs of optimisers that an early release made, with no record of their objectives.
    pub(crate) fn runs_without_objectives(&self) -> usize {
        self.rows
            .iter()
            .filter(|row| self.cases[row.case].sense.is_some() && !row.has_its_objectives())
            .count()
    }

    /// A sentence for each case on which runs contradict each other, or one gave a wrong solution. Any at all means a bug.
    pub fn disagreements(&self) -> Vec<String> {
        let mut proofs: Vec<Option<(&Measurement, &Count)>> = vec![None; self.cases.len()];
        for row in &self.rows {
            proofs[row.case] = proofs[row.case].or(row.answer.as_ref().ok().map(|answer| (row, answer)));
        }
        let mut sentences = vec![None; self.cases.len()];
        for row in &self.rows {
            let clash = match (&row.fault, proofs[row.case]) {
                (Some(RunFault::Wrong(cause)), _) => {
                    Some(format!("{} is wrong: {cause}", self.strategies[row.strategy]))
                }
                (_, proof) => proof.and_then(|(proof, answer)| self.clash(proof, answer, row)),
            };
            if let Some(clash) = clash {
                sentences[row.case] = Some(format!("on {}, {clash}", self.cases[row.case].name));
            }
        }
        sentences.into_iter().flatten().collect()
    }

    /// How a `row` contradicts the finished run `proof`, which has this `answer`.
    fn clash(&self, proof: &Measurement, answer: &Count, row: &Measurement) -> Option<String> {
        let [prover, other] = [proof, row].map(|row| &self.strategies[row.strategy]);
        match (&row.answer, proof.objective(), row.objective()) {
            (Ok(own), ..) if own != answer => {
                Some(format!("{prover} found {answer} but {other} found {own}"))
            }
            (_, _, Some(_)) if *answer == 0 => {
                Some(format!("{prover} found no solution but {other} found one"))
            }
            (ending, Some(optimum), Some(own))
                if ending.is_ok() && own != optimum
                    || self.cases[row.case].prefers(Some(own), Some(optimum)) =>
            {
                Some(format!("{prover} has the optimum {optimum} but {other} has {own}"))
            }
            _ => None,
        }
    }

    /// A sentence for each other program that ended without an answer, with the first case on which it did.
    pub fn failures(&self) -> Vec<String> {
        let sentence = |(strategy, name): (usize, &String)| {
            let mut failed =
                self.rows.iter().filter(|row| row.strategy == strategy).filter_map(|row| match &row.fault {
                    Some(RunFault::Failed(cause)) => Some((&self.cases[row.case].name, cause)),
                    _ => None,
                });
            let (case, cause) = failed.next()?;
            Some(format!("{name} failed in {} of its runs, first on {case}: {cause}", 1 + failed.count()))
        };
        self.strategies.iter().enumerate().filter_map(sentence).collect()
    }

    /// The time limit, or if there is none, the time of the longest run.
    pub(crate) fn horizon(&self) -> f64 {
        self.timeout.map_or(self.most_seconds, |timeout| timeout.as_secs_f64())
    }

    /// Twice the limit. For a node limit, that is twice the time that the run took.
    fn penalty(&self, row: &Measurement) -> f64 {
        2.0 * self.timeout.map_or(row.seconds(), |timeout| timeout.as_secs_f64())
    }

    /// A run's time, or its penalty if it hit a limit.
    pub(crate) fn penalised_seconds(&self, row: &Measurement) -> f64 {
        if row.answer.is_ok() { row.seconds() } else { self.penalty(row) }
    }

    /// What a run is ranked by, which is never 0.
    pub(crate) fn cost(&self, row: &Measurement) -> f64 {
        let cost = match self.measure {
            Measure::Time | Measure::Score => self.penalised_seconds(row),
            Measure::Nodes if row.answer.is_ok() => row.stats.nodes.max(1) as f64,
            // Its own nodes would favour a strategy that times out because each node is slow.
            Measure::Nodes => 2.0 * self.most_nodes.max(1) as f64,
            Measure::Value => 1.0 + self.primal_gap(row, f64::INFINITY),
            Measure::Integral => self.primal_integral(row),
            Measure::TimeToBest => self.seconds_to_best(row).unwrap_or(self.penalty(row)),
        };
        cost.max(1e-9)
    }

    pub(crate) fn cost_or_infinity(&self, row: &Measurement) -> f64 {
        if self.succeeds(row) { self.cost(row) } else { f64::INFINITY }
    }

    /// Whether a run's cost is its own, and no penalty.
    pub(crate) fn succeeds(&self, row: &Measurement) -> bool {
        match self.measure {
            Measure::Time | Measure::Nodes | Measure::Score => row.answer.is_ok(),
            Measure::Value | Measure::Integral => row.answer.is_ok() || row.objective().is_some(),
            Measure::TimeToBest => self.seconds_to_best(row).is_some(),
        }
    }
}

pub(crate) fn check_measure(
    measure: Measure,
    has_objectives: bool,
    has_outsiders: bool,
) -> Result<(), Unsupported> {
    let cause = match measure {
        _ if measure.needs_an_objective() && !has_objectives => "no instance has an objective",
        Measure::Nodes if has_outsiders => "the nodes of another program are not known",
        _ => return Ok(()),
    };
    Err(Unsupported::new(format!(
        "strategies cannot be ranked by {}, since {cause}; rank them by time",
        measure.name()
    )))
}

//! The runs of a comparison, and their forms as data.

use std::time::Duration;

use backtrail_engine::{Count, Stats, Stop};
use backtrail_io::text::escape;

use super::{CaseFacts, Measure};

/// One run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// The case's index, in the order in which they were added.
    pub case: usize,
    /// The strategy's index, likewise.
    pub strategy: usize,
    /// The seed.
    pub seed: u64,
    /// Which repeat this is, from 0.
    pub repeat: usize,
    /// The number of solutions (0 or 1 if one was wanted), or the limit that the run hit.
    pub answer: Result<Count, Stop>,
    /// The work done, up to the limit if it hit one.
    pub stats: Stats,
    /// Tells it from the runs of any other case, strategy or setting.
    pub(super) id: String,
}

impl Measurement {
    /// An `amount` of its work, which is infinite if it hit a limit.
    pub(super) fn if_finished(&self, amount: f64) -> f64 {
        if self.answer.is_ok() { amount } else { f64::INFINITY }
    }
}

/// What a [`Comparison`](super::Comparison) measured.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) cases: Vec<CaseFacts>,
    pub(super) strategies: Vec<String>,
    pub(super) rows: Vec<Measurement>,
    pub(super) planned: usize,
    pub(super) resumed: usize,
    /// Of any one run.
    pub(super) most_nodes: u64,
    pub(super) measure: Measure,
    pub(super) timeout: Option<Duration>,
    /// A case, and each strategy's nodes at each depth on it.
    pub(super) profiles: Option<(usize, Vec<Vec<u64>>)>,
}

/// The JSON key of a row's id.
pub(super) const ID_KEY: &str = "run";

pub(super) const COLUMNS: [&str; 13] = [
    "instance",
    "size",
    "strategy",
    "seed",
    "repeat",
    "status",
    "complete",
    "answer",
    "nodes",
    "backtracks",
    "depth",
    "seconds",
    "par2_seconds",
];

impl Report {
    /// The runs, in the order in which they were made.
    pub fn rows(&self) -> &[Measurement] {
        &self.rows
    }

    /// How many of the runs came from [`resume`](super::Comparison::resume).
    pub fn resumed(&self) -> usize {
        self.resumed
    }

    /// Whether every run was made, rather than the comparison being cancelled.
    pub fn is_complete(&self) -> bool {
        self.rows.len() == self.planned
    }

    /// A sentence for each case on which two finished runs gave different answers. Any at all means a bug.
    pub fn disagreements(&self) -> Vec<String> {
        let mut firsts: Vec<Option<(usize, &Count)>> = vec![None; self.cases.len()];
        let mut sentences = vec![None; self.cases.len()];
        for row in &self.rows {
            if let Ok(answer) = &row.answer
                && let &mut (strategy, first) = firsts[row.case].get_or_insert((row.strategy, answer))
                && first != answer
            {
                let (case, names) = (&self.cases[row.case].name, &self.strategies);
                sentences[row.case] = Some(format!(
                    "on {case}, {} found {first} but {} found {answer}",
                    names[strategy], names[row.strategy]
                ));
            }
        }
        sentences.into_iter().flatten().collect()
    }

    /// A run's time, or twice its limit if it hit one. For a node limit, that is twice the time that it took.
    pub(super) fn penalised_seconds(&self, row: &Measurement) -> f64 {
        match (&row.answer, self.timeout) {
            (Ok(_), _) => row.stats.elapsed.as_secs_f64(),
            (Err(_), Some(timeout)) => 2.0 * timeout.as_secs_f64(),
            (Err(_), None) => 2.0 * row.stats.elapsed.as_secs_f64(),
        }
    }

    /// What a run is ranked by, which is never 0.
    pub(super) fn cost(&self, row: &Measurement) -> f64 {
        match self.measure {
            Measure::Time => self.penalised_seconds(row).max(1e-9),
            Measure::Nodes if row.answer.is_ok() => row.stats.nodes.max(1) as f64,
            // Its own nodes would favour a strategy that times out because each node is slow.
            Measure::Nodes => 2.0 * self.most_nodes.max(1) as f64,
        }
    }

    /// A run's fields, each with whether JSON quotes it. An empty one is absent.
    fn fields(&self, row: &Measurement) -> [(String, bool); COLUMNS.len()] {
        let CaseFacts { name, size, .. } = &self.cases[row.case];
        let status = match row.answer {
            Ok(_) => "solved",
            Err(Stop::NodeLimit) => "node-limit",
            Err(Stop::Unbounded) => "unbounded",
            Err(_) => "timeout",
        };
        [
            (name.clone(), true),
            (size.map(|size| size.to_string()).unwrap_or_default(), false),
            (self.strategies[row.strategy].clone(), true),
            (row.seed.to_string(), true),
            ((row.repeat + 1).to_string(), false),
            (status.to_owned(), true),
            (row.answer.is_ok().to_string(), false),
            (row.answer.as_ref().map(Count::to_string).unwrap_or_default(), true),
            (row.stats.nodes.to_string(), true),
            (row.stats.backtracks.to_string(), true),
            (row.stats.depth.to_string(), false),
            (format!("{:.9}", row.stats.elapsed.as_secs_f64()), false),
            (format!("{:.9}", self.penalised_seconds(row)), false),
        ]
    }

    /// A header, and one row for each run. The cases' parameters come last.
    pub fn to_csv(&self) -> String {
        let parameters = self.parameters();
        let mut text = csv_line(COLUMNS.iter().chain(&parameters).map(|&name| name.to_owned()).collect());
        for row in &self.rows {
            let mut cells = self.fields(row).map(|(text, _)| text).to_vec();
            for name in &parameters {
                cells.push(
                    self.cases[row.case].parameter(name).map_or(String::new(), |value| value.to_string()),
                );
            }
            text += &csv_line(cells);
        }
        text
    }

    /// One JSON object a line, for each run.
    pub fn to_json(&self) -> String {
        self.rows.iter().map(|row| self.json_line(row)).collect()
    }

    pub(super) fn json_line(&self, row: &Measurement) -> String {
        let mut line = "{".to_owned();
        for (key, (text, is_quoted)) in COLUMNS.into_iter().zip(self.fields(row)) {
            let value = match text.as_str() {
                "" => "null".to_owned(),
                _ if is_quoted => escape::json(&text),
                _ => text,
            };
            line += &format!("\"{key}\":{value},");
        }
        for (name, value) in &self.cases[row.case].parameters {
            line += &format!("{}:{value},", escape::json(name));
        }
        line + &format!("\"{ID_KEY}\":\"{}\"}}\n", row.id)
    }
}

fn csv_line(cells: Vec<String>) -> String {
    Vec::from_iter(cells.iter().map(|cell| escape::csv(cell))).join(",") + "\n"
}

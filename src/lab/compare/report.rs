//! The runs of a comparison, and their plain-text forms.

use std::time::Duration;

use super::summary::{Summary, summarise};
use crate::engine::{Stats, Stop};
use crate::number::Count;
use crate::text::escape;

/// One run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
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
}

/// What a [`Comparison`](super::Comparison) measured.
#[derive(Clone, Debug)]
pub struct Report {
    /// Each case's name and size.
    pub(super) cases: Vec<(String, Option<u64>)>,
    pub(super) strategies: Vec<String>,
    pub(super) rows: Vec<Row>,
    pub(super) planned: usize,
    pub(super) timeout: Option<Duration>,
    /// A case, and each strategy's nodes at each depth on it.
    pub(super) profiles: Option<(usize, Vec<Vec<u64>>)>,
}

const COLUMNS: [&str; 13] = [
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

pub(super) const LEGEND: &str = "Nodes, backtracks and time are medians; `limit` means that most runs hit it. A run that hit its limit \
counts as twice the limit (PAR-2). The ratio is the geometric mean of paired times, with a 95% bootstrap interval.";

impl Report {
    /// The runs, in the order in which they were made.
    pub fn rows(&self) -> &[Row] {
        &self.rows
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
                let (case, names) = (&self.cases[row.case].0, &self.strategies);
                sentences[row.case] = Some(format!(
                    "on {case}, {} found {first} but {} found {answer}",
                    names[strategy], names[row.strategy]
                ));
            }
        }
        sentences.into_iter().flatten().collect()
    }

    /// A run's time, or twice its limit if it hit one. For a node limit, that is twice the time that it took.
    pub(super) fn penalised_seconds(&self, row: &Row) -> f64 {
        match (&row.answer, self.timeout) {
            (Ok(_), _) => row.stats.elapsed.as_secs_f64(),
            (Err(_), Some(timeout)) => 2.0 * timeout.as_secs_f64(),
            (Err(_), None) => 2.0 * row.stats.elapsed.as_secs_f64(),
        }
    }

    /// A run's fields, each with whether JSON quotes it. An empty one is absent.
    fn fields(&self, row: &Row) -> [(String, bool); COLUMNS.len()] {
        let (name, size) = &self.cases[row.case];
        let status = match row.answer {
            Ok(_) => "solved",
            Err(Stop::NodeLimit) => "node-limit",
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

    /// A header, and one row for each run.
    pub fn to_csv(&self) -> String {
        let line = |row| self.fields(row).map(|(text, _)| escape::csv(&text).into_owned()).join(",") + "\n";
        COLUMNS.join(",") + "\n" + &self.rows.iter().map(line).collect::<String>()
    }

    /// One JSON object a line, for each run.
    pub fn to_json(&self) -> String {
        let member = |(key, (text, is_quoted)): (&&str, (String, bool))| match text.as_str() {
            "" => format!("\"{key}\":null"),
            _ => format!("\"{key}\":{}", if is_quoted { escape::json(&text) } else { text }),
        };
        self.rows
            .iter()
            .map(|row| {
                format!(
                    "{{{}}}\n",
                    COLUMNS.iter().zip(self.fields(row)).map(member).collect::<Vec<_>>().join(",")
                )
            })
            .collect()
    }

    /// A header, and the cells of one row for each strategy, best first.
    pub(super) fn summary_cells(&self) -> Vec<[String; 8]> {
        let whole =
            |median: f64| if median.is_finite() { format!("{median:.0}") } else { "limit".to_owned() };
        let cells = |(rank, summary): (usize, Summary)| {
            let [low, median, high] = summary.seconds.map(seconds);
            let ratio = match summary.interval {
                _ if rank == 0 => "best".to_owned(),
                Some((low, high)) => format!("{:.2}x ({low:.2} to {high:.2})", summary.ratio),
                None => format!("{:.2}x", summary.ratio),
            };
            let (name, solved) =
                (self.strategies[summary.strategy].clone(), format!("{}/{}", summary.solved, summary.runs));
            [
                name,
                solved,
                whole(summary.nodes),
                whole(summary.backtracks),
                summary.depth.to_string(),
                median,
                format!("{low} to {high}"),
                ratio,
            ]
        };
        let header =
            ["strategy", "solved", "nodes", "backtracks", "depth", "time", "quartiles", "ratio to best"]
                .map(str::to_owned);
        [header].into_iter().chain(summarise(self).into_iter().enumerate().map(cells)).collect()
    }

    /// The summary for a terminal: one line for each strategy, best first.
    pub fn table(&self) -> String {
        let rows = self.summary_cells();
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let cell = |(column, text): (usize, &String)| {
            if column == 0 { format!("{text:<0$}", width(0)) } else { format!("  {text:>0$}", width(column)) }
        };
        let table: String =
            rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>() + "\n").collect();
        format!("{table}\n{}\n", LEGEND.replace(". ", ".\n"))
    }
}

/// A time with three digits or so, and its unit.
pub(super) fn seconds(seconds: f64) -> String {
    let (value, unit) = [(1.0, "s"), (1e-3, "ms")]
        .into_iter()
        .find(|&(scale, _)| seconds >= scale)
        .map_or((seconds * 1e6, "µs"), |(scale, unit)| (seconds / scale, unit));
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

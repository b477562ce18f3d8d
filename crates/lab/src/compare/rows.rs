//! Runs as rows of JSON or CSV, and reading the JSON back. A key that early releases lacked is written only if it is known.

use std::sync::Arc;
use std::time::Duration;

use backtrail_engine::{Count, Digest, Sense, Stats, Stop, Unsupported};
use backtrail_io::text::escape;
use serde_json::{Value, json};

use super::keys::{COLUMNS, OBJECTIVE_COLUMNS, is_reserved};
use super::measurement::{Conditions, Setting};
use super::{CaseFacts, Improvement, Measurement, Report, RunFault};

/// Goes before each run's digest. It is raised if rows change their meaning, so that old ones no longer match.
const FORMAT: u32 = 1;
/// This is in each stored run's digest, so changing it would have all runs made again.
pub(crate) const SEARCH_VERSION: &str = "0.1.0";

const START: &str = "{\"instance\":";

/// The name of a run, by a `digest` of all that decides it.
pub(crate) fn run_id(digest: Digest) -> String {
    format!("{FORMAT}-{:016x}", digest.finish())
}

impl Report {
    /// A run's fields, each with whether JSON quotes it. An empty one is absent.
    fn fields(&self, row: &Measurement) -> [(String, bool); COLUMNS.len()] {
        let CaseFacts { name, size, .. } = &self.cases[row.case];
        let status = match (&row.fault, &row.answer) {
            (Some(RunFault::Failed(_)), _) => "failed",
            (Some(RunFault::Wrong(_)), _) => "wrong",
            (None, Ok(_)) => "solved",
            (None, Err(Stop::NodeLimit)) => "node-limit",
            (None, Err(Stop::Unbounded)) => "unbounded",
            (None, Err(_)) => "timeout",
        };
        let work = |amount: u64| if row.is_outside { String::new() } else { amount.to_string() };
        [
            (name.clone(), true),
            (size.map(|size| size.to_string()).unwrap_or_default(), false),
            (self.strategies[row.strategy].clone(), true),
            (row.seed.to_string(), true),
            ((row.repeat + 1).to_string(), false),
            (status.to_owned(), true),
            (row.answer.is_ok().to_string(), false),
            (row.answer.as_ref().map(Count::to_string).unwrap_or_default(), true),
            (work(row.stats.nodes), true),
            (work(row.stats.backtracks), true),
            (work(row.stats.depth as u64), false),
            (format!("{:.9}", row.seconds()), false),
            (format!("{:.9}", self.penalised_seconds(row)), false),
        ]
    }

    /// A header, and one row for each run. The cases' parameters and any best objectives come last.
    pub fn to_csv(&self) -> String {
        let (parameters, objectives) =
            (self.parameters(), if self.has_objectives() { &OBJECTIVE_COLUMNS[..] } else { &[] });
        let mut text =
            Vec::from_iter(COLUMNS.iter().chain(&parameters).chain(objectives).map(|name| escape::csv(name)))
                .join(",")
                + "\n";
        for row in &self.rows {
            let mut cells = self.fields(row).map(|(text, _)| escape::csv(&text).into_owned()).to_vec();
            for name in &parameters {
                cells.push(
                    self.cases[row.case].parameter(name).map_or(String::new(), |value| value.to_string()),
                );
            }
            if let Some(Improvement { objective, elapsed, nodes }) = row.found().last() {
                let nodes = if row.is_outside { String::new() } else { nodes.to_string() };
                cells.extend([objective.to_string(), format!("{:.9}", elapsed.as_secs_f64()), nodes]);
            }
            cells.resize(COLUMNS.len() + parameters.len() + objectives.len(), String::new());
            text += &(cells.join(",") + "\n");
        }
        text
    }

    /// One JSON object a line, for each run.
    pub fn to_json(&self) -> String {
        self.rows.iter().map(|row| self.json_line(row)).collect()
    }

    pub(crate) fn json_line(&self, row: &Measurement) -> String {
        let (mut line, case) = ("{".to_owned(), &self.cases[row.case]);
        let mut add =
            |key: &str, value: &dyn std::fmt::Display| line += &format!("{}:{value},", escape::json(key));
        for (key, (text, is_quoted)) in COLUMNS.into_iter().zip(self.fields(row)) {
            match text.as_str() {
                "" => add(key, &"null"),
                _ if is_quoted => add(key, &escape::json(&text)),
                _ => add(key, &text),
            }
        }
        case.parameters.iter().for_each(|(name, value)| add(name, value));
        if let (Some(sense), Some(improvements)) = (case.sense, &row.improvements) {
            add("sense", &if sense == Sense::Minimise { "\"minimise\"" } else { "\"maximise\"" });
            add("objective", &json!(row.objective()));
            let triples =
                improvements.iter().map(|own| json!([own.objective, own.elapsed.as_secs_f64(), own.nodes]));
            add("improvements", &Value::from_iter(triples));
        }
        if let Some(RunFault::Failed(cause) | RunFault::Wrong(cause)) = &row.fault {
            add("fault", &escape::json(cause));
        }
        if let Some(Conditions { setting, machine }) = row.conditions.as_deref() {
            add("goal", &escape::json(&setting.goal));
            add("time_limit", &json!(setting.timeout.map(|timeout| timeout.as_secs_f64())));
            add("node_limit", &json!(setting.node_limit));
            add("whole_process", &setting.whole_process);
            add("machine", &escape::json(machine));
            add("content", &json!(case.content));
        }
        line + &format!("\"run\":{}}}\n", escape::json(&row.id))
    }
}

/// A run as a file has it. It has no indices yet.
pub(crate) struct StoredRun {
    pub case: CaseFacts,
    pub strategy: String,
    pub row: Measurement,
    /// Its time, or twice its limit.
    pub penalised_seconds: f64,
}

impl StoredRun {
    pub fn is_of_this_format(&self) -> bool {
        self.row.id.is_empty() || self.row.id.starts_with(&format!("{FORMAT}-"))
    }
}

pub(crate) fn read(json: &str, remedy: &str) -> Result<Vec<StoredRun>, Unsupported> {
    let mut runs = Vec::new();
    let lines =
        (1..).zip(json.lines()).flat_map(|(number, line)| rows_in(line).map(move |row| (number, row)));
    for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let parsed = serde_json::from_str::<Value>(line);
        // A process that is killed can leave half a line.
        let is_torn = parsed.as_ref().is_err_and(|error| error.is_eof())
            && (line.starts_with(START) || START.starts_with(line));
        match parsed.ok().as_ref().and_then(stored_run) {
            Some(run) => runs.push(run),
            None if is_torn => {}
            None => {
                return Err(Unsupported::new(format!(
                    "line {number} is not a JSON row of a comparison; {remedy}"
                )));
            }
        }
    }
    Ok(runs)
}

/// A line has several if a file was added to one that ends in half a row, or if lines end in a bare CR.
fn rows_in(line: &str) -> impl Iterator<Item = &str> {
    let ends = line.match_indices(START).map(|(start, _)| start).chain([line.len()]);
    ends.scan(0, |start, end| Some(&line[std::mem::replace(start, end)..end]))
}

fn duration(seconds: &Value) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds.as_f64()?).ok()
}

fn stored_run(object: &Value) -> Option<StoredRun> {
    let text = |key: &str| object[key].as_str();
    let cause = || Some(text("fault")?.to_owned());
    let (answer, fault) = match text("status")? {
        "solved" => (Ok(Count::from_big(text("answer")?.parse().ok()?)), None),
        "node-limit" => (Err(Stop::NodeLimit), None),
        "unbounded" => (Err(Stop::Unbounded), None),
        "timeout" => (Err(Stop::Timeout), None),
        "failed" => (Err(Stop::Timeout), Some(RunFault::Failed(cause()?))),
        "wrong" => (Err(Stop::Timeout), Some(RunFault::Wrong(cause()?))),
        _ => return None,
    };
    let (mut stats, is_outside) = (Stats::default(), object.get("nodes")?.is_null());
    stats.elapsed = duration(&object["seconds"])?;
    if !is_outside {
        stats.nodes = text("nodes")?.parse().ok()?;
        stats.backtracks = text("backtracks")?.parse().ok()?;
        stats.depth = object["depth"].as_u64()?.try_into().ok()?;
    }
    let improvement =
        |own: &Value| Some(Improvement::new(own[0].as_i64()?, duration(&own[1])?, own[2].as_u64()?));
    let (sense, improvements) = match text("sense") {
        None => (None, None),
        Some(sense) => {
            let improvements =
                object["improvements"].as_array()?.iter().map(improvement).collect::<Option<_>>()?;
            (Some(if sense == "maximise" { Sense::Maximise } else { Sense::Minimise }), Some(improvements))
        }
    };
    let conditions = text("goal").zip(text("machine")).map(|(goal, machine)| {
        let (timeout, node_limit) = (duration(&object["time_limit"]), object["node_limit"].as_u64());
        let setting = Setting {
            goal: goal.to_owned(),
            timeout,
            node_limit,
            whole_process: object["whole_process"] == true,
        };
        Arc::new(Conditions { setting, machine: machine.to_owned() })
    });
    let others = object.as_object()?.iter().filter(|(key, _)| !is_reserved(key));
    let parameters = others.filter_map(|(key, value)| Some((key.clone(), value.as_f64()?))).collect();
    Some(StoredRun {
        case: CaseFacts {
            name: text("instance").unwrap_or_default().to_owned(),
            size: object["size"].as_u64(),
            parameters,
            sense,
            content: text("content").map(str::to_owned),
        },
        strategy: text("strategy").unwrap_or_default().to_owned(),
        penalised_seconds: object["par2_seconds"].as_f64()?,
        row: Measurement {
            case: 0,
            strategy: 0,
            seed: text("seed")?.parse().ok()?,
            repeat: usize::try_from(object["repeat"].as_u64()?).ok()?.checked_sub(1)?,
            answer,
            stats,
            improvements,
            fault,
            is_outside,
            conditions,
            // A row with no id is still a row, but matches no run.
            id: text("run").unwrap_or_default().to_owned(),
        },
    })
}

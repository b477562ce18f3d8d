//! Reading back the rows of an earlier comparison.

use std::collections::HashMap;
use std::time::Duration;

use backtrail_engine::{Count, Digest, Stats, Stop, Unsupported};
use serde_json::Value;

use super::report::ID_KEY;

/// Goes before each run's digest. It is raised if rows change their meaning, so that old ones no longer match.
const FORMAT: u32 = 1;

/// This is in each stored run's digest, so changing it would have all runs made again.
pub(super) const SEARCH_VERSION: &str = "0.1.0";

/// The name of a run, by a `digest` of all that decides it.
pub(super) fn run_id(digest: Digest) -> String {
    format!("{FORMAT}-{:016x}", digest.finish())
}

/// What each run gave, by its id.
pub(super) type Finished = HashMap<String, (Result<Count, Stop>, Stats)>;

pub(super) fn read(json: &str) -> Result<Finished, Unsupported> {
    let mut finished = Finished::new();
    for (number, line) in (1..).zip(json.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let parsed = serde_json::from_str::<Value>(line);
        // A process that is killed can leave half a line.
        let is_torn = parsed.as_ref().is_err_and(|error| error.is_eof())
            && (line.starts_with(START) || START.starts_with(line));
        match parsed.ok().as_ref().and_then(row) {
            Some((id, answer, stats)) => finished.insert(id, (answer, stats)),
            None if is_torn => continue,
            None => {
                return Err(Unsupported::new(format!(
                    "line {number} is not a JSON row of a comparison; name a file of such rows, or a new one"
                )));
            }
        };
    }
    Ok(finished)
}

const START: &str = "{\"instance\":";

fn row(object: &Value) -> Option<(String, Result<Count, Stop>, Stats)> {
    let text = |key: &str| object[key].as_str();
    let answer = match text("status")? {
        "solved" => Ok(Count::from_big(text("answer")?.parse().ok()?)),
        "node-limit" => Err(Stop::NodeLimit),
        "unbounded" => Err(Stop::Unbounded),
        "timeout" => Err(Stop::Timeout),
        _ => return None,
    };
    let mut stats = Stats::default();
    stats.nodes = text("nodes")?.parse().ok()?;
    stats.backtracks = text("backtracks")?.parse().ok()?;
    stats.depth = object["depth"].as_u64()?.try_into().ok()?;
    stats.elapsed = Duration::try_from_secs_f64(object["seconds"].as_f64()?).ok()?;
    // A row with no id is still a row, but matches no run.
    Some((text(ID_KEY).unwrap_or_default().to_owned(), answer, stats))
}

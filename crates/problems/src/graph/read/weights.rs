//! Choosing the weights among the fields that edges have beside their ends.

use std::collections::BTreeMap;

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::table::cells::{column_named, listed, number};
use backtrail_io::text::{Fault, fault};
use backtrail_message::{Message, Remedy, message};

use super::Result;
use super::headings::words;
use super::names::is_number;
use crate::graph::weights::check;

/// The words that head what adds up along a route.
const COSTS: &str = "weight weights w length len distance dist cost costs price fare value km kilometres kilometers \
                     m metres meters mi miles time duration hours minutes mins seconds latency delay";
/// The last words of headings above numbers that only tell records apart.
const LABELS: [&str; 5] = ["id", "index", "key", "code", "no"];
/// The words that may join those, without making a speed, a limit or a time of day of them.
const QUALIFIERS: &str = "in of total edge link road route travel trip min sec ms usd eur gbp";

/// A fault in the weights. Any such can also be got round by leaving them out.
fn unusable(line: Option<u64>, cause: impl Into<Message>) -> Fault {
    fault(line, message![cause.into(), ", or count the steps with ", Remedy::word("ignore", "weights")])
}

/// The fields of one name.
#[derive(Default)]
struct WeightColumn {
    /// The weight of each edge, up to the first that has none.
    weights: Vec<f64>,
    /// What that one has in place of a weight.
    unreadable: Option<String>,
    has_numbers: bool,
    /// Together these leave it open whether `1.250` has a decimal point.
    has_commas: bool,
    may_have_thousands: bool,
}

#[derive(Default)]
pub(super) struct Candidates {
    /// The line of each edge.
    pub lines: Vec<u64>,
    /// The line of a list of numbers that stands apart from the edges.
    pub list_apart: Option<u64>,
    columns: BTreeMap<String, WeightColumn>,
}

fn is_cost(heading: &str) -> bool {
    let (words, is_in) = (words(heading), |list: &str, word: &String| list.split(' ').any(|own| own == word));
    words.iter().any(|word| is_in(COSTS, word))
        && words.iter().all(|word| is_in(COSTS, word) || is_in(QUALIFIERS, word))
        && !heading.contains('/')
}

impl Candidates {
    /// Adds a field of the latest edge.
    pub(super) fn add(&mut self, name: &str, text: &str) {
        let column = self.columns.entry(name.to_owned()).or_default();
        // `$5`, `w=5` and `5 km` cannot be read, but must not be passed over. Nor can `1,250`, which has two meanings.
        let value = text.rsplit_once(['$', '£', '€', '=', '(', '[']).map_or(text, |(_, value)| value);
        let digits = value.trim_end_matches(|end: char| !end.is_numeric()).trim_start();
        let is_grouped =
            |mark| text.split_once(mark).is_some_and(|(whole, part)| part.len() == 3 && whole != "0");
        column.has_commas |= text.contains(',');
        column.may_have_thousands |= is_grouped('.');
        column.has_numbers = column.has_numbers || is_number(digits);
        match number(text).and_then(|weight| check(weight).ok()) {
            _ if column.weights.len() == self.lines.len() => {
                column.weights.pop();
                column.unreadable = Some(format!("a second {}", excerpt(name)));
            }
            _ if column.unreadable.is_some() || column.weights.len() + 1 != self.lines.len() => {}
            Some(_) if column.has_commas && column.may_have_thousands => {
                column.unreadable = Some(format!("{}, in a column with both `.` and `,`,", excerpt(text)))
            }
            Some(weight) if !is_grouped(',') => column.weights.push(weight),
            _ => column.unreadable = Some(excerpt(text)),
        }
    }

    /// The name of the column that the caller has `chosen`, or else of the only one that could hold weights.
    fn choose(&self, chosen: Option<&str>) -> Result<Option<String>> {
        let is_label = |name: &str| words(name).last().is_none_or(|last| LABELS.contains(&last.as_str()));
        let may_weigh =
            |name: &&String| (self.columns[*name].has_numbers || is_cost(name)) && !is_label(name);
        let all = Vec::from_iter(self.columns.keys());
        let candidates = Vec::from_iter(all.iter().copied().filter(may_weigh));
        let listed = listed(candidates.iter().map(|name| name.as_str()), " or ");
        let found = chosen.and_then(|chosen| column_named(&all, chosen)).map(|place| all[place]);
        match (chosen.map(excerpt), &candidates[..]) {
            _ if found.is_some() => Ok(found.cloned()),
            _ if self.list_apart.is_some() => {
                Err(unusable(self.list_apart, "these could be weights; give each edge its own"))
            }
            (Some(chosen), []) => {
                refuse!(None, "no edge has a field {chosen}; drop "; Remedy::setting("weight"))
            }
            (Some(chosen), _) => {
                let remedy = message![Remedy::setting("weight"), " ", listed];
                refuse!(None, "no edge has a field {chosen}; give "; remedy)
            }
            (None, []) => Ok(None),
            // A column with no heading is known by its number. The first may as well number the rows.
            (None, &[only]) if is_cost(only) || is_number(only) && only != "1" => Ok(Some(only.clone())),
            _ => {
                let cause = format!("the weights could be in {listed}; name them with ");
                Err(unusable(None, message![cause, Remedy::word("weight", "COLUMN")]))
            }
        }
    }

    /// The name of their column, and the weight of each edge. Weights that are all 1 are as good as none.
    pub(super) fn weights(mut self, chosen: Option<&str>) -> Result<Option<(String, Vec<f64>)>> {
        let Some(name) = self.choose(chosen)? else { return Ok(None) };
        let WeightColumn { weights, unreadable, .. } = self.columns.remove(&name).unwrap_or_default();
        match (self.lines.get(weights.len()).copied(), unreadable) {
            (None, _) => Ok(weights.iter().any(|&weight| weight != 1.0).then_some((name, weights))),
            (line, None) => {
                Err(unusable(line, format!("this edge has no weight in {}; add it", excerpt(&name))))
            }
            (line, Some(text)) => {
                Err(unusable(line, format!("{text} is no weight; write one like 0, 2.5 or 1250")))
            }
        }
    }
}

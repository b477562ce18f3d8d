//! Choosing the weights among the fields that edges have beside their ends.

use std::collections::BTreeMap;

use super::Result;
use super::names::{is_number, number};
use super::table::headings::words;
use crate::graph::weights::check;
use crate::text::escape::excerpt;
use crate::text::lists::Value;

/// The words that head what adds up along a route.
const COSTS: &str = "weight weights w length len distance dist cost costs price fare value km kilometres kilometers \
                     m metres meters mi miles time duration hours minutes mins seconds latency delay";
/// The last words of headings above numbers that only tell records apart.
const LABELS: [&str; 5] = ["id", "index", "key", "code", "no"];
/// networkx puts the attributes of a multigraph's edge inside those of its keys.
pub(super) const DEPTH: usize = 2;
const MAX_LISTED: usize = 12;
const OR_STEPS: &str = "or count the steps with `.ignore(weights)`";

/// The fields of one name.
#[derive(Default)]
struct Column {
    /// The weight of each edge, up to the first that has none.
    weights: Vec<f64>,
    /// What that one has in place of a weight.
    unreadable: Option<String>,
    has_numbers: bool,
}

#[derive(Default)]
pub(super) struct Fields {
    /// The line of each edge.
    pub lines: Vec<u64>,
    columns: BTreeMap<String, Column>,
}

fn is_cost(heading: &str) -> bool {
    words(heading).iter().any(|word| COSTS.split(' ').any(|cost| cost == word))
}

impl Fields {
    /// Adds a field of the latest edge. Attributes such as `{'weight': 3}` are fields too, down to this `depth`.
    pub(super) fn add(&mut self, name: &str, text: &str, depth: usize) {
        if text.starts_with('{') && depth > 0 {
            let attributes = Value::new(text.as_bytes()).members().into_iter();
            return attributes.for_each(|field| self.add(&field.name(), &field.string(), depth - 1));
        } else if text.is_empty() {
            return;
        }
        let column = self.columns.entry(name.to_owned()).or_default();
        // `$5` and `5 km` cannot be read, but must not be passed over. Nor can `1,250`, which has two meanings.
        let digits = text.trim_start_matches(['$', '£', '€']).trim_end_matches(|end: char| !end.is_numeric());
        let is_unclear = text.split_once(',').is_some_and(|(whole, part)| part.len() == 3 && whole != "0");
        column.has_numbers = column.has_numbers || is_number(digits);
        match number(text).and_then(|weight| check(weight).ok()) {
            _ if column.weights.len() == self.lines.len() => {
                column.weights.pop();
                column.unreadable = Some(format!("a second {}", excerpt(name)));
            }
            _ if column.unreadable.is_some() || column.weights.len() + 1 != self.lines.len() => {}
            Some(weight) if !is_unclear => column.weights.push(weight),
            _ => column.unreadable = Some(excerpt(text)),
        }
    }

    /// The name of the column that the caller has `chosen`, or else of the only one that could hold weights.
    fn choose(&self, chosen: Option<&str>) -> Result<Option<String>> {
        let is_label = |name: &str| words(name).last().is_none_or(|last| LABELS.contains(&last.as_str()));
        let may_weigh =
            |name: &&String| (self.columns[*name].has_numbers || is_cost(name)) && !is_label(name);
        let candidates: Vec<&String> = self.columns.keys().filter(may_weigh).take(MAX_LISTED).collect();
        let listed = Vec::from_iter(candidates.iter().map(|name| excerpt(name))).join(" or ");
        let found =
            self.columns.keys().find(|name| Some(name.to_lowercase()) == chosen.map(str::to_lowercase));
        match (chosen.map(excerpt), &candidates[..]) {
            _ if found.is_some() => Ok(found.cloned()),
            (Some(chosen), []) => refuse!(None, "no edge has a field {chosen}; drop `.weight()`"),
            (Some(chosen), _) => refuse!(None, "no edge has a field {chosen}; give `.weight()` {listed}"),
            (None, []) => Ok(None),
            // A column with no heading is known by its number.
            (None, &[only]) if is_cost(only) || is_number(only) => Ok(Some(only.clone())),
            _ => refuse!(
                None,
                "the weights could be in {listed}; name them with `.weight(COLUMN)`, {OR_STEPS}"
            ),
        }
    }

    /// The name of their column, and the weight of each edge. Weights that are all 1 are as good as none.
    pub(super) fn weights(mut self, chosen: Option<&str>) -> Result<Option<(String, Vec<f64>)>> {
        let Some(name) = self.choose(chosen)? else { return Ok(None) };
        let Column { weights, unreadable, .. } = self.columns.remove(&name).unwrap_or_default();
        match (self.lines.get(weights.len()).copied(), unreadable) {
            (None, _) => Ok(weights.iter().any(|&weight| weight != 1.0).then_some((name, weights))),
            (line, None) => {
                refuse!(line, "this edge has no weight in {}; add it, {OR_STEPS}", excerpt(&name))
            }
            (line, Some(text)) => {
                refuse!(line, "{text} is no weight; write one like 0, 2.5 or 1250, {OR_STEPS}")
            }
        }
    }
}

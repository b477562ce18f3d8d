//! The lines with which a DIMACS file asks for a projected or a weighted count.

use std::collections::BTreeSet;

use backtrail_io::text::{Fault, InputError, fault};
use backtrail_message::message;

use super::CnfPart;
use crate::sat::Cnf;

/// What matters to a count or a list of models, but not to whether there is one. A lone number is a line's.
#[derive(Default)]
pub(super) struct Directives {
    pub weights: Option<u64>,
    /// The header's line and its third number, which says how many variables the count is projected on.
    pub stated: Option<(u64, u128)>,
    /// Why it is not clear which variables there are.
    pub unknown_variable: Option<Fault>,
    pub last_line: u64,
    /// The line that says that the count is projected, the first that says on what, and the last with no final 0.
    projection: Option<u64>,
    list: Option<u64>,
    open_list: Option<u64>,
    shown: BTreeSet<usize>,
}

impl Directives {
    /// Takes note of a comment, given as the words after its `c`.
    pub(super) fn note(&mut self, line: u64, words: &[&str]) {
        // `c ind` and `c weights` could also start a sentence.
        let has_a_number = words.get(1).is_some_and(|word| word.parse::<f64>().is_ok());
        match words {
            ["p", "show", variables @ ..] => self.show(line, variables),
            ["ind", variables @ ..] if has_a_number => self.show(line, variables),
            ["t", "pmc"] => self.projection = Some(line),
            ["t", "pwmc"] => (self.projection, self.weights) = (Some(line), Some(line)),
            ["t", "wmc"] | ["p", "weight", ..] => self.weights = self.weights.or(Some(line)),
            ["weights", ..] if has_a_number => self.weights = Some(line),
            _ => {}
        }
    }

    /// Adds to the projection. What is not a number counts as too high for a variable.
    pub(super) fn show(&mut self, line: u64, variables: &[&str]) {
        self.list.get_or_insert(line);
        self.open_list = (variables.last() != Some(&"0")).then_some(line);
        self.shown
            .extend(variables.iter().map(|word| word.parse().unwrap_or(usize::MAX)).filter(|&own| own > 0));
    }

    fn projected(&self, cnf: &Cnf) -> Result<Option<Cnf>, Fault> {
        let refusal = |line: Option<u64>, cause: &str| {
            let remedy = message!["correct the file, or give ", CnfPart::Projection.ignored()];
            fault(line, message![cause, "; ", remedy, " to take all models"])
        };
        let listed = self.shown.len();
        let shown = if self.list.is_some() { listed } else { cnf.variables() };
        if let Some((line, stated)) = self.stated.filter(|&(_, stated)| stated != shown as u128) {
            let cause =
                format!("the third number says that the projection has size {stated}, but it has {listed}");
            return Err(refusal(Some(line), &cause));
        } else if self.list.is_none() {
            let cause = "this asks for a projected count, but no `c p show` line lists the variables";
            return if self.projection.is_some() { Err(refusal(self.projection, cause)) } else { Ok(None) };
        } else if self.open_list == Some(self.last_line) {
            return Err(refusal(self.open_list, "the file ends before this projection's final 0"));
        }
        let cause = "this projection lists something that is not a variable of the formula";
        cnf.clone().projected(self.shown.iter().copied()).map(Some).map_err(|_| refusal(self.list, cause))
    }

    /// Projects the formula's count, and marks the goals that would not answer what the file asks.
    pub(super) fn apply(
        self,
        mut cnf: Cnf,
        name: &str,
        ignored: &[CnfPart],
        warnings: &mut Vec<InputError>,
    ) -> Cnf {
        let projected = if ignored.contains(&CnfPart::Projection) { Ok(None) } else { self.projected(&cnf) };
        let weights = self.weights.filter(|_| !ignored.contains(&CnfPart::Weights)).map(|line| {
            let remedy = message!["give ", CnfPart::Weights.ignored(), " to take each model as one"];
            fault(line, message!["a weighted count is not supported; ", remedy])
        });
        let unsupported = weights.or(projected.as_ref().err().cloned());
        warnings.extend(unsupported.clone().map(|fault| fault.in_file(name)));
        cnf = projected.ok().flatten().unwrap_or(cnf);

        let is_projected = cnf.shown.is_some();
        let count = unsupported.or(self.unknown_variable.filter(|_| !is_projected));
        let remedy = message!["give ", CnfPart::Projection.ignored(), " to list all models"];
        let cause = message!["a projection can be counted but not listed; ", remedy];
        let list = count.clone().or(is_projected.then(|| fault(self.list, cause)));
        let [count_refusal, list_refusal] = [count, list].map(|fault| Some(fault?.in_file(name)));
        Cnf { count_refusal, list_refusal, ..cnf }
    }
}

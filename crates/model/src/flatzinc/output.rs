//! The variables and arrays that a solution shows.

use std::fmt::Write;
use std::ops::RangeInclusive;

use serde_json::Value;

use crate::{LIMIT, Solution, Var};

#[derive(Debug)]
pub(super) struct Output {
    pub name: String,
    pub vars: Vec<Var>,
    pub is_bool: bool,
    /// The indices of each dimension; none for a single variable.
    pub dimensions: Vec<RangeInclusive<i64>>,
}

impl Output {
    fn typed_values(&self, solution: &Solution) -> impl Iterator<Item = Value> {
        self.vars
            .iter()
            .map(|&var| solution[var])
            .map(|value| if self.is_bool { (value == 1).into() } else { value.into() })
    }

    /// Appends its line. MiniZinc before 2.7.8 reads an array only in the form `array2d(1..2, 1..2, [...])`.
    pub fn write(&self, solution: &Solution, text: &mut String) {
        let is_array = !self.dimensions.is_empty();
        let mut write =
            |part: std::fmt::Arguments<'_>| text.write_fmt(part).expect("a string takes any text");
        write(format_args!("{} = ", self.name));
        if is_array {
            write(format_args!("array{}d(", self.dimensions.len()));
            self.dimensions
                .iter()
                .for_each(|indices| write(format_args!("{}..{}, ", indices.start(), indices.end())));
            write(format_args!("["));
        }
        for (place, value) in self.typed_values(solution).enumerate() {
            write(format_args!("{}{value}", if place == 0 { "" } else { ", " }));
        }
        text.push_str(if is_array { "]);\n" } else { ";\n" });
    }

    /// The values in what follows the `=` of its line.
    pub fn read(&self, text: &str) -> Option<Vec<i64>> {
        let list = if self.dimensions.is_empty() { text } else { text.split_once('[')?.1.split_once(']')?.0 };
        let value = |item: &str| item.parse().ok().filter(|value: &i64| value.unsigned_abs() <= LIMIT as u64);
        let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
        let values =
            items.map(|item| item.parse::<bool>().map_or_else(|_| value(item), |truth| Some(truth.into())));
        values.collect::<Option<Vec<_>>>().filter(|values| values.len() == self.vars.len())
    }

    pub fn json(&self, solution: &Solution) -> (String, Value) {
        let mut values = self.typed_values(solution);
        (self.name.clone(), if self.dimensions.is_empty() { values.next().into() } else { values.collect() })
    }
}

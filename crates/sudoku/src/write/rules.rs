//! A puzzle's rules as text, which the `rules` column of CSV and JSON holds.

use crate::{Grid, Shape};

/// What stands between two statements.
const SEPARATOR: &str = "; ";

/// The statements of a table's own `field`, and then those that options have added to its `puzzle`.
pub(super) fn merged(field: &str, puzzle: &Grid) -> String {
    let own: Vec<&str> = field.split(';').map(str::trim).filter(|statement| !statement.is_empty()).collect();
    let global = puzzle.global_rules();
    let added = global.iter().map(String::as_str).filter(|statement| !own.contains(statement));
    own.iter().copied().chain(added).collect::<Vec<_>>().join(SEPARATOR)
}

impl Grid {
    /// Its rules beyond rows, columns and the usual boxes, as the statements of a variant file with `; ` between
    /// them, such as `cage 7 r2c1 r3c1; diagonals`. A classic puzzle has none.
    pub fn rules_text(&self) -> String {
        [self.local_rules(), self.global_rules()].concat().join(SEPARATOR)
    }

    /// Whether [`rules_text`](Self::rules_text) has anything to say.
    #[inline]
    pub(crate) fn has_rules(&self) -> bool {
        !self.is_classic() && (self.is_variant() || Shape::new(self.shape.size()) != Ok(self.shape))
    }

    /// The rules that name cells.
    fn local_rules(&self) -> Vec<String> {
        let Some(variant) = &self.variant else { return Vec::new() };
        let names = |cells: &[usize]| {
            cells.iter().map(|&cell| self.shape.cell_name(cell)).collect::<Vec<_>>().join(" ")
        };
        let regions = variant.regions.iter().map(|regions| {
            format!("regions {}", regions.iter().map(|&region| char::from(b'a' + region)).collect::<String>())
        });
        let cages = variant.cages.iter().map(|cage| format!("cage {} {}", cage.sum, names(&cage.cells)));
        let thermometers = variant.thermometers.iter().map(|cells| format!("thermometer {}", names(cells)));
        regions.chain(cages).chain(thermometers).collect()
    }

    /// The rules that a flag could have given.
    fn global_rules(&self) -> Vec<String> {
        let named = self.variant.iter().flat_map(|variant| &variant.rules);
        let mut statements: Vec<String> = named.map(|rule| rule.name().to_owned()).collect();
        if self.shape.has_diagonals() {
            statements.push("diagonals".to_owned());
        }
        if Shape::new(self.shape.size()) != Ok(self.shape.with_diagonals(false)) {
            let (rows, columns) = self.shape.boxes();
            statements.push(format!("boxes {rows}x{columns}"));
        }
        statements
    }
}

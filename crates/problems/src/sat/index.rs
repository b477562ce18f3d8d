//! The clauses, arranged for propagation. Nothing here changes during a search.

use super::{Cnf, variable};

/// Twice a variable's index from 0, plus 1 if the literal is the variable itself and not its negation.
pub(super) type SatLiteral = u32;

#[derive(Debug, Default)]
pub(super) struct Index {
    pub variables: usize,
    pub has_empty_clause: bool,
    pub units: Vec<SatLiteral>,
    /// The clauses of four literals or more.
    pub long: Vec<Vec<SatLiteral>>,
    /// For each literal, the clauses that it is in.
    pub occurrences: Vec<Occurrences>,
}

/// Short clauses are stored as just their other literals, right where propagation needs them.
#[derive(Clone, Debug, Default)]
pub(super) struct Occurrences {
    pub binary: Vec<SatLiteral>,
    pub ternary: Vec<[SatLiteral; 2]>,
    /// Indices into [`Index::long`].
    pub long: Vec<u32>,
}

impl Index {
    /// Drops repeated literals, and clauses that hold a literal and its negation.
    pub(super) fn new(cnf: &Cnf) -> Self {
        let variables = cnf.variables();
        let mut index =
            Self { variables, occurrences: vec![Occurrences::default(); 2 * variables], ..Self::default() };
        for clause in cnf.clauses() {
            let mut clause = Vec::from_iter(
                clause.iter().map(|&own| 2 * variable(own) as SatLiteral + SatLiteral::from(own > 0)),
            );
            clause.sort_unstable();
            clause.dedup();
            if !clause.windows(2).any(|pair| pair[0] ^ 1 == pair[1]) {
                index.add(clause);
            }
        }
        index
    }

    fn add(&mut self, clause: Vec<SatLiteral>) {
        match clause[..] {
            [] => self.has_empty_clause = true,
            [only] => self.units.push(only),
            [a, b] => {
                self.occurrences[a as usize].binary.push(b);
                self.occurrences[b as usize].binary.push(a);
            }
            [a, b, c] => {
                for (own, others) in [(a, [b, c]), (b, [a, c]), (c, [a, b])] {
                    self.occurrences[own as usize].ternary.push(others);
                }
            }
            _ => {
                for &own in &clause {
                    self.occurrences[own as usize].long.push(self.long.len() as u32);
                }
                self.long.push(clause);
            }
        }
    }
}

//! A partial assignment, and unit propagation on it.

use super::index::{Index, SatLiteral};

/// Truth values, chosen so that the sum of two tells what is left of a clause.
const UNSET: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 4;

/// How much a clause with one more open literal matters less.
const DECAY: f32 = 0.2;

#[derive(Clone, Debug)]
pub(super) struct Assignment {
    /// The truth of each literal.
    truth: Vec<u8>,
    /// The true literals, oldest first.
    trail: Vec<SatLiteral>,
}

impl Assignment {
    pub(super) fn new(variables: usize) -> Self {
        Self { truth: vec![UNSET; 2 * variables], trail: Vec::with_capacity(variables) }
    }

    /// The number of variables that are set.
    pub(super) fn len(&self) -> usize {
        self.trail.len()
    }

    #[inline]
    pub(super) fn is_set(&self, variable: usize) -> bool {
        self.truth[2 * variable] != UNSET
    }

    #[inline]
    pub(super) fn is_true(&self, literal: SatLiteral) -> bool {
        self.truth[literal as usize] == TRUE
    }

    /// Unsets all but the first `len` variables.
    #[inline]
    pub(super) fn truncate(&mut self, len: usize) {
        for literal in self.trail.drain(len..) {
            self.truth[literal as usize & !1..][..2].fill(UNSET);
        }
    }

    #[inline(always)]
    fn set(&mut self, literal: SatLiteral) {
        self.truth[literal as usize] = TRUE;
        self.truth[literal as usize ^ 1] = FALSE;
        self.trail.push(literal);
    }

    /// Makes `literal` true, and all that follows from it by unit propagation.
    ///
    /// Returns how much that tightened the clauses that it shortened, as judged by each literal's `demand`,
    /// or else a variable of a clause that became false.
    #[inline]
    pub(super) fn imply(&mut self, index: &Index, literal: SatLiteral, demand: &[f32]) -> Result<f32, usize> {
        let mut next = self.trail.len();
        match self.truth[literal as usize] {
            UNSET => self.set(literal),
            FALSE => return Err(literal as usize / 2),
            _ => {}
        }
        let mut tightening = 0.0;
        while let Some(&literal) = self.trail.get(next) {
            next += 1;
            let shortened = &index.occurrences[literal as usize ^ 1];
            for &other in &shortened.binary {
                match self.truth[other as usize] {
                    UNSET => self.set(other),
                    FALSE => return Err(other as usize / 2),
                    _ => {}
                }
            }
            for &[a, b] in &shortened.ternary {
                let (first, second) = (self.truth[a as usize], self.truth[b as usize]);
                // A new clause of two matters as much as the rest of the formula wants both of them false.
                tightening +=
                    f32::from(first + second == UNSET) * demand[a as usize ^ 1] * demand[b as usize ^ 1];
                if (first + second).wrapping_sub(FALSE) <= FALSE {
                    if first == second {
                        return Err(a as usize / 2);
                    }
                    self.set(if first == UNSET { a } else { b });
                }
            }
            for &clause in &shortened.long {
                match self.open_literals(&index.long[clause as usize]) {
                    None => {}
                    Some((0, _)) => return Err(literal as usize / 2),
                    Some((1, only)) => self.set(only),
                    Some((open, _)) => tightening += weight(open),
                }
            }
        }
        Ok(tightening)
    }

    /// The number of a clause's unset literals and the last of them; `None` if the clause is true.
    #[inline]
    fn open_literals(&self, clause: &[SatLiteral]) -> Option<(u32, SatLiteral)> {
        let (mut open, mut last) = (0, 0);
        for &literal in clause {
            match self.truth[literal as usize] {
                TRUE => return None,
                UNSET => (open, last) = (open + 1, literal),
                _ => {}
            }
        }
        Some((open, last))
    }

    /// How much the clauses that are not yet true want an unset literal to be: 0 just if it is in none of them.
    #[inline]
    pub(super) fn demand(&self, index: &Index, literal: SatLiteral, weights: &mut ClauseWeights) -> f32 {
        let own = &index.occurrences[literal as usize];
        let (mut pairs, mut triples) =
            (own.binary.iter().filter(|&&other| !self.is_true(other)).count() as u32, 0);
        for &[a, b] in &own.ternary {
            let others = self.truth[a as usize] + self.truth[b as usize];
            pairs += u32::from(others == FALSE);
            triples += u32::from(others == UNSET);
        }
        let long = own.long.iter().map(|&clause| {
            let (moment, known) = &mut weights.known[clause as usize];
            if std::mem::replace(moment, weights.moment) != weights.moment {
                *known =
                    self.open_literals(&index.long[clause as usize]).map_or(0.0, |(open, _)| weight(open));
            }
            *known
        });
        long.fold(pairs as f32 + DECAY * triples as f32, |sum, weight| sum + weight)
    }
}

/// How much each long clause matters. Working that out for each of its literals would take the square of its length.
#[derive(Clone, Debug)]
pub(super) struct ClauseWeights {
    /// Each with the moment at which it was worked out.
    known: Vec<(u64, f32)>,
    moment: u64,
}

impl ClauseWeights {
    pub(super) fn new(index: &Index) -> Self {
        Self { known: vec![(0, 0.0); index.long.len()], moment: 1 }
    }

    /// To be called when the assignment has changed.
    pub(super) fn forget(&mut self) {
        self.moment += 1;
    }
}

/// How much a clause with this many open literals matters; never 0.
#[inline]
fn weight(open: u32) -> f32 {
    const WEIGHTS: [f32; 7] = [1.0, 1.0, 1.0, DECAY, 0.04, 0.008, 0.002];
    WEIGHTS[(open as usize).min(WEIGHTS.len() - 1)]
}

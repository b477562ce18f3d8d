//! Counting the models of a narrow formula by a sweep, which sets a variable at each level. A state has a bit for each
//! clause that has both earlier and later variables, which says whether it is true yet.

use backtrail_engine::bits::Field;
use backtrail_engine::{Burden, Frontier, Heirs, Links, Pulse, Slots, Stop};

use super::{Cnf, variable};

/// A sweep deduces nothing, so with more variables than this on its border, counting by parts is the safer way.
const MAX_WIDTH: usize = 20;
/// The most pairs of variables of a clause that are listed, over all clauses.
const MAX_PAIRS: usize = 5_000_000;

pub(super) struct OpenClauses {
    /// For each level, the clauses that its variable is in, each with whether it is there as itself.
    occurrences: Vec<Vec<(usize, bool)>>,
    slots: Slots,
}

impl OpenClauses {
    /// `None` if the formula is too wide, or has an empty clause or no clause.
    pub(super) fn new(cnf: &Cnf, pulse: &mut Pulse<'_>) -> Result<Option<Self>, Stop> {
        // A state needs only one bit for a long clause, so each of its variables is linked just to the next.
        let reach = |clause: &[i32]| if clause.len() > MAX_WIDTH { 1 } else { clause.len() };
        let pairs: usize = cnf.clauses().map(|clause| clause.len() * reach(clause)).sum();
        if !(1..=MAX_PAIRS).contains(&pairs) || cnf.clauses().any(<[_]>::is_empty) {
            return Ok(None);
        }
        let links = cnf.clauses().flat_map(|clause| {
            let later = move |place: usize| clause[place + 1..].iter().take(reach(clause));
            (0..clause.len()).flat_map(move |place| {
                later(place).map(move |&other| (variable(clause[place]), variable(other)))
            })
        });
        let mut order = Links::new(cnf.variables(), links).narrow_order(Burden::Edges, pulse)?;
        // Backwards, it is the earlier variables that are few.
        order.vertices.reverse();
        let (levels, mut occurrences) = (order.places(), vec![Vec::new(); cnf.variables()]);
        if order.width + most_long_clauses_at_once(cnf, &levels) > MAX_WIDTH {
            return Ok(None);
        }
        for (number, clause) in cnf.clauses().enumerate() {
            for &literal in clause {
                occurrences[levels[variable(literal)]].push((number, literal > 0));
            }
        }
        let slots = Slots::new(
            cnf.clauses().count(),
            occurrences.iter().map(|own| own.iter().map(|&(clause, _)| clause)),
        );
        Ok(Some(Self { occurrences, slots }))
    }
}

/// The most clauses of more than [`MAX_WIDTH`] literals that are open at one of the variables' `levels`.
fn most_long_clauses_at_once(cnf: &Cnf, levels: &[usize]) -> usize {
    let mut changes = vec![0_isize; levels.len()];
    for clause in cnf.clauses().filter(|clause| clause.len() > MAX_WIDTH) {
        let own = || clause.iter().map(|&literal| levels[variable(literal)]);
        own().min().into_iter().for_each(|first| changes[first] += 1);
        own().max().into_iter().for_each(|last| changes[last] -= 1);
    }
    let open = changes.iter().scan(0, |open, change| {
        *open += change;
        Some(*open as usize)
    });
    open.max().unwrap_or(0)
}

impl Frontier for OpenClauses {
    fn slots(&self) -> &Slots {
        &self.slots
    }

    fn words(&self) -> usize {
        self.slots.len().div_ceil(64)
    }

    fn most_ways(&self) -> u64 {
        2
    }

    fn expand(&self, level: usize, _state: &[u64], heirs: &mut Heirs<'_>) {
        let bit = |clause: usize| Field::nth(self.slots.of(clause), 1);
        heirs.book(self.occurrences[level].len() as u64);
        for value in [false, true] {
            heirs.add(1, |state| {
                let made_true = self.occurrences[level].iter().filter(|&&(_, is_itself)| is_itself == value);
                made_true.for_each(|&(clause, _)| bit(clause).set(state, 1));
                self.slots.leavers(level).iter().all(|&clause| bit(clause).take(state) == 1)
            });
        }
    }
}

//! Variables whose values form one of the rows of a table.
//!
//! The rows are in blocks of 64, and the store remembers a word of the rows that are still alive for each block that has
//! any. A block lists, for each column, its values with the rows that have them. So memory goes by the size of the table
//! whatever the domains, and time by the blocks that are left.

use super::{Constraint, Parts};
use crate::network::{Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup};
use crate::store::{CellView, Conflict, Domains, Narrowed, Slot, Support, WORD, up_to};
use crate::variables::{Ranges, Solution, Var};

pub(crate) struct AllowedRows {
    vars: Vec<Var>,
    /// In ascending order.
    rows: Vec<Vec<i64>>,
}

impl AllowedRows {
    /// Each row must have a value for each variable, within the limit.
    pub fn new(vars: Vec<Var>, mut rows: Vec<Vec<i64>>) -> Self {
        rows.sort_unstable();
        Self { vars, rows }
    }
}

impl Constraint for AllowedRows {
    fn holds(&self, solution: &Solution) -> bool {
        self.rows.binary_search(&solution.values(&self.vars)).is_ok()
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let columns = poster.views(&self.vars);
        let is_alive = |row: &&Vec<i64>| {
            columns.iter().zip(*row).all(|(&view, &value)| poster.store.contains(view, value))
        };
        let rows: Vec<&Vec<i64>> = self.rows.iter().filter(is_alive).collect();
        for (column, &view) in columns.iter().enumerate() {
            poster.record_values(view, rows.iter().map(|row| row[column]));
        }
        let blocks = || rows.chunks(WORD as usize);
        let entries =
            (0..columns.len()).map(|column| blocks().map(|block| entries(block, column)).collect()).collect();
        let all_rows = blocks().map(|block| up_to(block.len() as i64 - 1) as i64);
        let memory = &mut poster.store.memory;
        let living = Living {
            entries,
            sizes: memory.reserve(columns.iter().map(|_| 0)),
            count: memory.reserve([blocks().len() as i64]),
            blocks: memory.reserve((0..).zip(all_rows).flat_map(|(number, rows)| [number, rows])),
            columns: columns.clone(),
        };
        poster.add(living, Price::Dear, columns.iter().map(|view| view.cell)).on_each(Wakeup::Loss);
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("table")
            .vars(&self.vars)
            .numbers([self.rows.len() as i64])
            .numbers(self.rows.iter().flatten().copied())
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        for (column, &var) in self.vars.iter().enumerate() {
            let values = || self.rows.iter().map(|row| row[column]);
            ranges.narrow_to(var, values().min().unwrap_or(0), values().max().unwrap_or(0));
        }
    }
}

/// Values, each with the rows of one block that have it.
type ValueRows = Vec<(i64, u64)>;

fn entries(block: &[&Vec<i64>], column: usize) -> ValueRows {
    let mut entries: ValueRows = block.iter().enumerate().map(|(bit, row)| (row[column], 1 << bit)).collect();
    entries.sort_unstable();
    let same_values = entries.chunk_by(|one, other| one.0 == other.0);
    same_values.map(|same| (same[0].0, same.iter().map(|(_, row)| row).sum())).collect()
}

/// Keeps those of the rows that are `alive` whose value in a column is not gone. Returns whether any value was.
fn strike(blocks: &[ValueRows], alive: &mut [i64], mut is_gone: impl FnMut(i64) -> bool) -> bool {
    let mut has_struck = false;
    for (block, alive) in blocks.iter().zip(alive).filter(|(_, alive)| **alive != 0) {
        let mut kept = 0;
        for &(value, rows) in block.iter().filter(|&&(_, rows)| rows as i64 & *alive != 0) {
            if is_gone(value) { has_struck = true } else { kept |= rows as i64 }
        }
        *alive &= kept;
    }
    has_struck
}

struct Living {
    columns: Vec<CellView>,
    /// By column, then by block.
    entries: Vec<Vec<ValueRows>>,
    /// For each column, the size of its domain when the rows were last checked against it.
    sizes: Slot,
    /// The number of blocks that are alive.
    count: Slot,
    /// For each of those, its number and its living rows.
    blocks: Slot,
}

impl Living {
    fn block(&self, store: &Domains, place: usize) -> (usize, u64) {
        let slot = self.blocks.after(2 * place);
        (store.memory.get(slot) as usize, store.memory.get(slot.after(1)) as u64)
    }

    /// Drops the rows whose value in this column is gone.
    fn drop_rows(&self, store: &mut Domains, column: usize) {
        let (view, mut count) = (self.columns[column], store.memory.get(self.count) as usize);
        for place in (0..count).rev() {
            let (block, alive) = self.block(store, place);
            let kept = self.entries[column][block]
                .iter()
                .filter(|&&(value, rows)| rows & alive != 0 && store.contains(view, value));
            let kept = alive & kept.fold(0, |all, (_, rows)| all | rows);
            let slot = self.blocks.after(2 * place);
            if kept == 0 {
                count -= 1;
                let (last, its_rows) = self.block(store, count);
                store.memory.set(slot, last as i64);
                store.memory.set(slot.after(1), its_rows as i64);
            } else if kept != alive {
                store.memory.set(slot.after(1), kept as i64);
            }
        }
        store.memory.set(self.count, count as i64);
    }

    /// Removes the values of a column that no living row has.
    fn drop_values(&self, store: &mut Domains, column: usize, support: &mut Support) -> Narrowed {
        let view = self.columns[column];
        support.begin(store, view);
        for place in 0..store.memory.get(self.count) as usize {
            let (block, alive) = self.block(store, place);
            for &(value, rows) in &self.entries[column][block] {
                // Another column of the same cell may just have taken the value.
                if rows & alive != 0 && store.contains(view, value) {
                    support.add(value);
                }
            }
        }
        support.apply(store)
    }
}

impl Propagator for Living {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        for (column, &view) in self.columns.iter().enumerate() {
            let size = store.size(view) as i64;
            if size != store.memory.get(self.sizes.after(column)) {
                self.drop_rows(store, column);
                store.memory.set(self.sizes.after(column), size);
            }
        }
        if store.memory.get(self.count) == 0 {
            return Err(Conflict);
        }
        for (column, &view) in self.columns.iter().enumerate() {
            if !store.is_fixed(view) {
                self.drop_values(store, column, &mut scratch.supports[0])?;
            }
        }
        Ok(Sleep::Settled)
    }

    fn explain(&self, because: &mut Because<'_>, Scratch { numbers: alive, .. }: &mut Scratch) -> Explained {
        alive.clear();
        alive.resize(self.entries.first()?.len(), -1);
        // Rows go for free first, and the column in focus rules out most of them.
        for is_in_focus in [true, false] {
            for (&view, blocks) in self
                .columns
                .iter()
                .zip(&self.entries)
                .filter(|(view, _)| because.is_in_focus(view.cell) == is_in_focus)
            {
                strike(blocks, alive, |value| !because.could_have(view, value));
            }
        }
        for (&view, blocks) in self.columns.iter().zip(&self.entries) {
            match because.value(view) {
                Some(own) if strike(blocks, alive, |value| value != own) => because.is(view, own),
                Some(_) => {}
                None => {
                    _ = strike(blocks, alive, |value| {
                        (!because.contains(view, value)).then(|| because.is_not(view, value)).is_some()
                    })
                }
            }
        }
        alive.iter().all(|&rows| rows == 0).then_some(())
    }

    fn steps(&self, _cells: usize) -> usize {
        10 + self.entries.iter().flatten().map(Vec::len).sum::<usize>() / 2
    }
}

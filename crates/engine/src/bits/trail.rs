//! An array that can take back its changes.

use std::ops::Deref;

/// An array whose changes can be taken back, so that [`Problem::undo`](crate::Problem::undo) is one line.
///
/// It reads like a slice. Its log keeps its capacity, so it stops allocating once the search is warm.
///
/// ```
/// use backtrail::bits::Trail;
///
/// let mut domains = Trail::new(vec![0b111_u8; 3]);
/// domains.save();
/// domains.set(1, 0b010);
/// assert_eq!(*domains, [0b111, 0b010, 0b111]);
/// domains.restore();
/// assert_eq!(*domains, [0b111; 3]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trail<T> {
    cells: Vec<T>,
    /// Each overwritten cell with its old content, oldest first.
    log: Vec<(usize, T)>,
    /// The length of the log at each save.
    marks: Vec<usize>,
}

impl<T: Copy> Trail<T> {
    /// An array with these starting cells.
    pub fn new(cells: Vec<T>) -> Self {
        Self { cells, log: Vec::new(), marks: Vec::new() }
    }

    /// Marks the state that the matching [`restore`](Self::restore) returns to.
    #[inline]
    pub fn save(&mut self) {
        self.marks.push(self.log.len());
    }

    /// Overwrites one cell.
    #[inline]
    pub fn set(&mut self, index: usize, value: T) {
        let old = std::mem::replace(&mut self.cells[index], value);
        self.log.push((index, old));
    }

    /// The cells that were set since the latest save.
    #[doc(hidden)]
    pub fn changed(&self) -> impl Iterator<Item = usize> {
        self.log[self.marks.last().copied().unwrap_or(0)..].iter().map(|&(index, _)| index)
    }

    /// Takes back every change since the latest [`save`](Self::save) that has not been restored yet.
    ///
    /// # Panics
    ///
    /// If there is no such save.
    #[inline]
    pub fn restore(&mut self) {
        let mark = self.marks.pop().expect("every restore has a matching save");
        for &(index, old) in self.log[mark..].iter().rev() {
            self.cells[index] = old;
        }
        self.log.truncate(mark);
    }
}

impl<T> Deref for Trail<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_saves_restore_in_turn() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut trail = Trail::new(vec![0_u8; 5]);
        let mut copies = Vec::new();
        for _ in 0..5000 {
            match rng.u8(..4) {
                0 => {
                    copies.push(trail.to_vec());
                    trail.save();
                }
                1 if !copies.is_empty() => {
                    trail.restore();
                    assert_eq!(Some(trail.to_vec()), copies.pop());
                }
                _ => trail.set(rng.usize(..5), rng.u8(..)),
            }
        }
    }
}

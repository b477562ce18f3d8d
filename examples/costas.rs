//! A problem of your own: Costas arrays, the permutations in which no two pairs are the same vector apart.
//!
//!     cargo run --release --example costas

use backtrail::bits::{BitSet, Trail};
use backtrail::{Problem, Search, Stop};

const N: usize = 10;

#[derive(Clone)]
struct Costas {
    /// The column of each row so far.
    columns: Vec<usize>,
    /// At index 0, the columns in use. At index `d`, the shifts seen between rows that are `d` apart.
    seen: Trail<u32>,
}

impl Problem for Costas {
    type Values = u32;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (self.columns.len()..N).take(1)
    }

    fn values(&self, _row: usize) -> u32 {
        u32::below(N) & !self.seen[0]
    }

    fn assign(&mut self, row: usize, column: usize) -> bool {
        self.columns.push(column);
        self.seen.save();
        self.seen.set(0, self.seen[0].with(column));
        (1..=row).all(|distance| {
            let (seen, shift) = (self.seen[distance], N + column - self.columns[row - distance]);
            self.seen.set(distance, seen.with(shift));
            !seen.has(shift)
        })
    }

    fn undo(&mut self, _row: usize, _column: usize) {
        self.columns.pop();
        self.seen.restore();
    }

    fn solution(&self) -> Vec<usize> {
        self.columns.clone()
    }
}

fn main() -> Result<(), Stop> {
    let costas = Costas { columns: Vec::new(), seen: Trail::new(vec![0; N]) };
    println!("the first of order {N}: {:?}", Search::new().first(&costas).answer()?);
    println!("{} in all", Search::new().count(&costas).answer()?);
    Ok(())
}

#[test]
fn finds_the_published_count() {
    let costas = Costas { columns: Vec::new(), seen: Trail::new(vec![0; N]) };
    assert_eq!(Search::new().count(&costas).answer(), Ok(2160.into()));
}

//! Maximising a problem of your own: the most valuable load that a knapsack can carry.
//!
//!     cargo run --release --example knapsack

use std::ops::{Range, RangeInclusive};

use backtrail::{Problem, Search, Stop, ValueOrder};

const CAPACITY: i64 = 165;
/// Each item's weight and value, from the most value for its weight to the least.
const ITEMS: [(i64, i64); 10] =
    [(23, 92), (31, 57), (29, 49), (44, 68), (53, 60), (38, 43), (63, 67), (85, 84), (89, 87), (82, 72)];

#[derive(Clone, Default)]
struct Knapsack {
    /// For each item so far, 1 if it is packed.
    packed: Vec<usize>,
    weight: i64,
    value: i64,
}

impl Problem for Knapsack {
    type Values = Range<usize>;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (self.packed.len()..ITEMS.len()).take(1)
    }

    fn values(&self, item: usize) -> Range<usize> {
        if self.weight + ITEMS[item].0 <= CAPACITY { 0..2 } else { 0..1 }
    }

    fn value_order(&self) -> ValueOrder {
        ValueOrder::Descending
    }

    fn assign(&mut self, item: usize, count: usize) -> bool {
        self.packed.push(count);
        self.weight += ITEMS[item].0 * count as i64;
        self.value += ITEMS[item].1 * count as i64;
        true
    }

    fn undo(&mut self, item: usize, count: usize) {
        self.packed.pop();
        self.weight -= ITEMS[item].0 * count as i64;
        self.value -= ITEMS[item].1 * count as i64;
    }

    fn solution(&self) -> Vec<usize> {
        (0..ITEMS.len()).filter(|&item| self.packed[item] == 1).collect()
    }

    /// No load beats filling all the room that is left at the rate of the next item.
    fn objective(&self) -> RangeInclusive<i64> {
        let hope = ITEMS
            .get(self.packed.len())
            .map_or(0, |(weight, value)| (CAPACITY - self.weight) * value / weight);
        self.value..=self.value + hope
    }
}

fn main() -> Result<(), Stop> {
    if let Some(best) = Search::new().maximise(&Knapsack::default()).answer()? {
        println!("the items {:?} are worth {}", best.solution, best.objective);
    }
    Ok(())
}

#[test]
fn agrees_with_trying_every_load() {
    let load = |set: u32| (0..ITEMS.len()).filter(move |item| set >> item & 1 == 1).map(|item| ITEMS[item]);
    let fitting =
        (0..1 << ITEMS.len()).filter(|&set| load(set).map(|(weight, _)| weight).sum::<i64>() <= CAPACITY);
    let most = fitting.map(|set| load(set).map(|(_, value)| value).sum()).max();
    assert_eq!(
        Search::new().maximise(&Knapsack::default()).answer().unwrap().map(|best| best.objective),
        most
    );
}

//! Magic squares: every row, every column and both diagonals have the same sum.
//!
//! ```
//! use backtrail::Search;
//! use backtrail::problems::magic::Magic;
//!
//! assert_eq!(Search::new().count(&Magic::new(4)?.unique()?).answer()?, 880);
//!
//! let square = Search::new().first(&Magic::new(3)?.place(0, 1, 9)?).answer()?.expect("9 can go on a side");
//! assert!(square.is_magic());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod layout;
mod model;
mod pool;
mod square;

use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Listener, Outcome, Restarts, Run, Solvable, Stop,
    ValueOrder, find, list, root_of,
};

use self::layout::SquareLayout;
use self::model::MagicModel;
use self::pool::{AnyNumbers, Consecutive};
pub use self::square::Square;

/// The largest order.
const MAX_ORDER: usize = 11;
/// The largest size of a number, which keeps every sum exact.
const MAX_NUMBER: i64 = 1_000_000_000_000_000;

/// From this order on, one square is looked for with random values and restarts.
const RESTARTS_FROM: usize = 5;

/// Why a magic-square question cannot be asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// The question of arranging some numbers in a magic square, perhaps around given cells.
#[derive(Clone, Debug)]
pub struct Magic {
    order: usize,
    /// In ascending order.
    numbers: Vec<i64>,
    /// Each cell's number, row by row, if it is given.
    given: Vec<Option<i64>>,
    unique: bool,
}

impl Magic {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] =
        &[Ability::Backtrack, Ability::Degrees, Ability::Reduce, Ability::RandomStart];

    /// Squares of the numbers from 1 to `order` squared.
    ///
    /// # Errors
    ///
    /// Unless `order` is from 1 to 11.
    pub fn new(order: usize) -> Result<Self, Error> {
        Self::with_numbers(order, &Vec::from_iter(1..=order.min(MAX_ORDER).pow(2) as i64))
    }

    /// Squares of these numbers, which may repeat. Swapping equal numbers does not make another square.
    ///
    /// # Errors
    ///
    /// Unless `order` is from 1 to 11 and there is a number for each cell, within 10¹⁵ of 0.
    pub fn with_numbers(order: usize, numbers: &[i64]) -> Result<Self, Error> {
        if !(1..=MAX_ORDER).contains(&order) {
            return Err(Error(format!("order {order} is not supported; choose one from 1 to {MAX_ORDER}")));
        } else if numbers.len() != order * order {
            let (cells, given) = (order * order, numbers.len());
            return Err(Error(format!("order {order} needs {cells} numbers, but {given} were given")));
        } else if numbers.iter().any(|number| number.unsigned_abs() > MAX_NUMBER.unsigned_abs()) {
            return Err(Error(format!("the numbers must be from -{MAX_NUMBER} to {MAX_NUMBER}")));
        }
        let mut numbers = numbers.to_vec();
        numbers.sort_unstable();
        Ok(Self { order, given: vec![None; numbers.len()], numbers, unique: false })
    }

    /// Fixes the number in one cell; rows and columns count from 0.
    ///
    /// # Errors
    ///
    /// If the cell is outside the square or has another number, no such number is left, or the question is
    /// [`unique`](Self::unique).
    pub fn place(mut self, row: usize, column: usize, number: i64) -> Result<Self, Error> {
        let name = format!("cell {},{}", row.saturating_add(1), column.saturating_add(1));
        if row.max(column) >= self.order {
            let last = self.order;
            return Err(Error(format!(
                "{name} is outside the square; rows and columns run from 1 to {last}"
            )));
        }
        if self.given[row * self.order + column].replace(number).is_some_and(|old| old != number) {
            return Err(Error(format!("{name} is given two numbers; remove one")));
        }
        if self.given.iter().filter(|&&given| given == Some(number)).count()
            > self.numbers.iter().filter(|&&own| own == number).count()
        {
            return Err(Error(format!(
                "{name} is given {number}, but the square's numbers have no {number} left; correct it"
            )));
        }
        if self.unique { self.unique() } else { Ok(self) }
    }

    /// Counts and lists one square for each class of rotations and reflections.
    ///
    /// # Errors
    ///
    /// If cells are given.
    pub fn unique(self) -> Result<Self, Error> {
        if self.given.iter().any(Option::is_some) {
            let cause = "given cells break the square's symmetry, so there are no unique squares to ask for";
            return Err(Error(format!("{cause}; drop one of the two")));
        }
        Ok(Self { unique: true, ..self })
    }

    /// Whether `square` is magic, uses exactly these numbers, and keeps the given cells.
    pub fn is_solved_by(&self, square: &Square) -> bool {
        let mut numbers = square.cells().to_vec();
        numbers.sort_unstable();
        let keeps = |(given, &own): (&Option<i64>, &i64)| given.is_none_or(|given| given == own);
        numbers == self.numbers && square.is_magic() && self.given.iter().zip(square.cells()).all(keeps)
    }

    fn root(&self, layout: SquareLayout, unique: bool) -> Box<dyn Solvable<Square> + '_> {
        match Consecutive::new(&self.numbers) {
            Some(pool) => root_of(MagicModel::new(self, layout, pool, unique)),
            None => root_of(MagicModel::new(self, layout, AnyNumbers::new(&self.numbers), unique)),
        }
    }

    /// A layout with every square in it.
    fn plain_layout(&self) -> SquareLayout {
        SquareLayout::new(self.order, &self.given, false)
    }
}

impl Instance for Magic {
    type Solution = Square;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Square>> {
        // Ascending values use up the small numbers first, and leave the last lines nothing that adds up.
        let run = run.with_heuristics(|own| {
            if self.order >= RESTARTS_FROM && own.are_default() {
                (own.values, own.restarts) = (Some(ValueOrder::Random), Some(Restarts::Luby));
            }
        });
        let outcome = find(&run, self.root(self.plain_layout(), false), goal);
        if self.unique { outcome.map(|square| square.as_ref().map(Square::least_image)) } else { outcome }
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Square>) -> Outcome<Count> {
        list(run, self.root(self.plain_layout(), self.unique), listener)
    }

    fn divide_count(&self, run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        let is_distinct = self.numbers.windows(2).all(|pair| pair[0] < pair[1]);
        let is_blank = self.given.iter().all(Option::is_none);
        let breaks_symmetry = run.simplifies() && is_distinct && is_blank && self.order > 2;
        Ok(Division::of_tree(
            self.root(SquareLayout::new(self.order, &self.given, breaks_symmetry), self.unique),
        ))
    }

    fn can(&self, ability: Ability) -> bool {
        Self::ABILITIES.contains(&ability) && (ability != Ability::RandomStart || self.order >= RESTARTS_FROM)
    }

    fn identity(&self) -> (String, Digest) {
        let given = self.given.iter().flat_map(|cell| [cell.is_some().into(), cell.unwrap_or(0) as u64]);
        let digest =
            Digest::default().with_all(self.numbers.iter().map(|&number| number as u64)).with_all(given);
        (format!("magic {}{}", self.order, if self.unique { " --unique" } else { "" }), digest)
    }
}

//! N-Queens: place N queens on an N x N board so that none attacks another.
//!
//! Start at [`Queens`], the question. It gives a count to one of the vector kernels in `kernel`, which each [`Method`]
//! names, and any other search to the general engine, as the problem in `model`.
//!
//! Rows and columns count from 0 here, and from 1 in text.
//!
//! ```
//! use backtrail::Search;
//! use backtrail::problems::queens::Queens;
//!
//! let search = Search::new();
//! assert_eq!(search.count(&Queens::new(8)?.unique()?).answer()?, 12);
//!
//! let board = search.first(&Queens::new(8)?.place(0, 3)?).answer()?.expect("a completion exists");
//! assert!(board.is_solution());
//! assert_eq!(board.column(0), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod confined;
mod kernel;
mod lines;
mod method;
mod model;
mod symmetry;
mod torus;
mod variant;

use backtrail_engine::bits::Wide;
use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Listener, Outcome, Restarts, Run, Solvable, Stop, Term,
    find, list,
};
pub use board::{Board, MAX_COUNT_SIZE, MAX_SIZE};
pub use method::Method;
#[doc(hidden)]
pub use symmetry::Symmetries;
pub use variant::Variant;

/// Why an N-Queens question cannot be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is empty or too large.
    #[error("a board of size {0} is not supported; choose a size from 1 to {MAX_SIZE}")]
    Size(usize),
    /// A queen was placed outside the board.
    #[error("the queen at {} is off the board; rows and columns run from 1 to {size}", name(*square))]
    OffBoard {
        /// Its row and column.
        square: (usize, usize),
        /// The size of the board.
        size: usize,
    },
    /// Two placed queens, each a row and a column, attack each other.
    #[error("the queens at {} and {} attack each other; move or remove one", name(*.0), name(*.1))]
    Attack((usize, usize), (usize, usize)),
    /// Placed queens were combined with counting up to symmetry.
    #[error(
        "placed queens break the board's symmetry, so there are no unique solutions to ask for; drop one of the two"
    )]
    UniqueWithPlaced,
    /// Placed queens were combined with [`Method::Join`].
    #[error("the join only counts empty boards; drop the placed queens, or use the method `colours`")]
    JoinWithPlaced,
    /// A variant was combined with a method other than [`Method::Search`].
    #[error(
        "the method `{}` only counts standard queens, not the variant `{}`; use the method `search`",
        method.name(),
        variant.name()
    )]
    MethodWithVariant {
        /// The method that was asked for.
        method: Method,
        /// The variant that it cannot count.
        variant: Variant,
    },
}

fn name((row, column): (usize, usize)) -> String {
    format!("{},{}", row.saturating_add(1), column.saturating_add(1))
}

/// An N-Queens question: a board, perhaps with some queens on it already.
#[derive(Clone, Debug)]
pub struct Queens {
    given: Board,
    unique: bool,
    method: Option<Method>,
}

impl Queens {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] = &[
        Ability::Backtrack,
        Ability::Degrees,
        Ability::CountByKernel,
        Ability::KeepLists,
        Ability::RandomStart,
    ];

    /// An empty board.
    ///
    /// # Errors
    ///
    /// Unless `size` is from 1 to [`MAX_SIZE`].
    pub fn new(size: usize) -> Result<Self, Error> {
        if (1..=MAX_SIZE).contains(&size) {
            Ok(Self { given: Board::empty(size, Variant::Standard), unique: false, method: None })
        } else {
            Err(Error::Size(size))
        }
    }

    /// Adds a queen that every solution must have.
    ///
    /// # Errors
    ///
    /// If it is off the board or attacked, or the question is [`unique`](Self::unique) or for the join.
    pub fn place(mut self, row: usize, column: usize) -> Result<Self, Error> {
        let (size, square) = (self.given.size(), (row, column));
        if self.unique {
            return Err(Error::UniqueWithPlaced);
        }
        if self.method == Some(Method::Join) {
            return Err(Error::JoinWithPlaced);
        }
        if row >= size || column >= size {
            return Err(Error::OffBoard { square, size });
        }
        if let Some(attacker) = self.given.attacker(square) {
            return Err(Error::Attack(attacker, square));
        }
        self.given.put(row, column);
        Ok(self)
    }

    /// Counts and lists one solution for each class of rotations and reflections.
    ///
    /// # Errors
    ///
    /// If queens have been placed.
    pub fn unique(self) -> Result<Self, Error> {
        if self.is_blank() { Ok(Self { unique: true, ..self }) } else { Err(Error::UniqueWithPlaced) }
    }

    /// Counts by this method. The default depends on nothing but the board: standard queens are counted by
    /// colours from size 17 on, or later if several are placed. A checkpoint goes on by the method that began it.
    ///
    /// # Errors
    ///
    /// For the join, if queens have been placed. For any method but the search, if there is a [`variant`](Self::variant).
    pub fn method(self, method: Method) -> Result<Self, Error> {
        self.check(method)?;
        Ok(Self { method: Some(method), ..self })
    }

    /// Whether `method` can count this question.
    fn check(&self, method: Method) -> Result<(), Error> {
        check_method(method, self.given.variant())?;
        if method == Method::Join && !self.is_blank() { Err(Error::JoinWithPlaced) } else { Ok(()) }
    }

    /// Sets the rules by which queens attack, also for those that are placed already.
    ///
    /// ```
    /// use backtrail::Search;
    /// use backtrail::problems::queens::{Queens, Variant};
    ///
    /// let superqueens = Queens::new(10)?.variant(Variant::Super)?;
    /// assert_eq!(Search::new().count(&superqueens).answer()?, 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If placed queens attack each other by these rules, or the [`method`](Self::method) cannot count them.
    pub fn variant(self, variant: Variant) -> Result<Self, Error> {
        if let Some(method) = self.method {
            check_method(method, variant)?;
        }
        let mut queens = Self { given: Board::empty(self.given.size(), variant), ..self };
        for (row, column) in self.given.queens() {
            queens = queens.place(row, column)?;
        }
        Ok(queens)
    }

    /// The queens placed so far.
    pub fn given(&self) -> &Board {
        &self.given
    }

    /// The question that checkpoints call by this name.
    #[doc(hidden)]
    pub fn named(instance: &str) -> Option<Self> {
        let mut settings = instance.strip_prefix("queens ")?.split(" --");
        let mut queens = Self::new(settings.next()?.parse().ok()?).ok()?;
        for setting in settings {
            let changed = match setting.split_once(' ') {
                None if setting == "unique" => queens.unique(),
                Some(("variant", name)) => {
                    queens.variant(*Variant::ALL.iter().find(|own| own.name() == name)?)
                }
                Some(("place", square)) => {
                    let line = |text: &str| text.parse::<usize>().ok()?.checked_sub(1);
                    let (row, column) = square.split_once(',')?;
                    queens.place(line(row)?, line(column)?)
                }
                _ => return None,
            };
            queens = changed.ok()?;
        }
        Some(queens)
    }

    fn is_blank(&self) -> bool {
        self.given.queens().next().is_none()
    }

    /// The method that was asked for, or else that of the checkpoint which the run goes on from.
    fn chosen_method(&self, saved_plan: Option<&str>) -> Option<Method> {
        let saved = saved_plan.and_then(Method::of_plan);
        self.method.or(saved.filter(|&method| self.check(method).is_ok()))
    }

    /// The question for the general engine. If `unique`, it keeps only the least board of each class.
    fn root(&self, unique: bool) -> Box<dyn Solvable<Board>> {
        // The narrowest set that holds the board's diagonals.
        match self.given.size() {
            ..=32 => model::root::<u64>(&self.given, unique),
            33..=128 => model::root::<Wide<4>>(&self.given, unique),
            _ => model::root::<Wide<32>>(&self.given, unique),
        }
    }

    /// One solution, whatever its place in its class.
    fn find_board(&self, run: &Run, goal: Goal) -> Outcome<Option<Board>> {
        let is_large = self.given.size() > MAX_COUNT_SIZE;
        // A search stalls on a large torus, so its one solution is written down instead.
        if is_large && let Some(board) = torus::regular_solution(&self.given) {
            return run.finish(Some(board), None);
        }
        // Every fixed order stalls on a few large sizes, so the default heuristics restart on large boards.
        if is_large && run.heuristics().are_default() {
            let run = run.with_heuristics(|own| own.restarts = Some(Restarts::Geometric));
            return find(&run, self.root(false), goal);
        }
        find(run, self.root(false), goal)
    }
}

fn check_method(method: Method, variant: Variant) -> Result<(), Error> {
    if method == Method::Search || variant == Variant::Standard {
        Ok(())
    } else {
        Err(Error::MethodWithVariant { method, variant })
    }
}

impl Instance for Queens {
    type Solution = Board;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Board>> {
        let outcome = self.find_board(run, goal);
        // Waiting for a least image to turn up could take for ever on a large board.
        if self.unique { outcome.map(|board| board.as_ref().map(symmetry::least_image)) } else { outcome }
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Board>) -> Outcome<Count> {
        list(run, self.root(self.unique), listener)
    }

    fn divide_count(&self, run: &Run, saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        let pieces = kernel::pieces(&self.given, self.chosen_method(saved_plan), run);
        Ok(match pieces.map(Term::Pieces) {
            Some(all) if self.unique => symmetry::divide_classes(&self.given, all),
            Some(all) => Division::sum(vec![all], 1),
            None => Division::of_tree(self.root(self.unique)),
        })
    }

    fn can(&self, ability: Ability) -> bool {
        match ability {
            Ability::RandomStart => self.given.size() > MAX_COUNT_SIZE,
            Ability::KeepLists => {
                self.method.unwrap_or(kernel::default_method(&self.given)) != Method::Search
            }
            _ => Self::ABILITIES.contains(&ability),
        }
    }

    fn identity(&self) -> (String, Digest) {
        let placed: String = self.given.queens().map(|square| format!(" --place {}", name(square))).collect();
        let unique = if self.unique { " --unique" } else { "" };
        let variant = match self.given.variant() {
            Variant::Standard => String::new(),
            variant => format!(" --variant {}", variant.name()),
        };
        (format!("queens {}{variant}{unique}{placed}", self.given.size()), Digest::default())
    }
}

//! Searches for rare puzzles.
//!
//! `vicinity`, `pattern` and `improve` each make a stream of puzzles that depends only on the request and the seed, and
//! all stand on the solver. `survey` is how the first and the last find neighbours. `drive` lets through only the first
//! puzzle of each class, and `resume` saves the stream's place.

mod crew;
mod drive;
mod find;
mod improve;
mod pattern;
mod pool;
mod resume;
mod survey;
mod vicinity;

use std::ops::ControlFlow;

use backtrail_engine::{Outcome, Run, Search, Stop};
use backtrail_message::{Message, Remedy, message};

pub use self::find::Find;
use self::find::Sieve;
use self::improve::Improvement;
pub use self::resume::HuntFormat;
use self::vicinity::Vicinity;
use crate::generate::conditions::Conditions;
use crate::{Difficulty, Grid, Shape, Technique, reasoning};

/// A request that is known to be impossible.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct HuntError(Message);

impl HuntError {
    /// What it displays, with the remedies as data.
    pub fn to_message(&self) -> Message {
        self.0.clone()
    }
}

/// What makes one puzzle better than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// A higher [`Rating`](crate::Rating).
    Hardest,
    /// Fewer clues.
    FewestClues,
}

impl Aim {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::Hardest, Self::FewestClues];

    /// The word that `--for` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hardest => "hardest",
            Self::FewestClues => "fewest-clues",
        }
    }
}

#[derive(Clone, Debug)]
enum Quest {
    Vicinity(Vicinity),
    Pattern,
    Improvement(Improvement),
}

/// A search for puzzles that have one solution each, of which no two are equivalent. They depend on the
/// [`Search::seed`], and not on the threads or the instruction set.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use backtrail::Search;
/// use backtrail::problems::sudoku::{Aim, Hunt, Shape};
///
/// let mut puzzles = Vec::new();
/// let hunt = Hunt::improve(Aim::FewestClues, Shape::CLASSIC, Vec::new()).pool(100).max_clues(21);
/// hunt.run(&Search::new().limit(3), |find| {
///     puzzles.push(find.puzzle.clone());
///     ControlFlow::Continue(())
/// })?;
/// assert!(puzzles.len() == 3 && puzzles.iter().all(|puzzle| puzzle.clues() <= 21));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Hunt {
    quest: Quest,
    shape: Shape,
    /// The puzzles to start from, or the pattern.
    given: Vec<Grid>,
    sieve: Sieve,
    /// A setting that was made, though it is for another kind of hunt.
    misplaced: Option<Message>,
}

impl Hunt {
    fn new(quest: Quest, shape: Shape, given: Vec<Grid>) -> Self {
        Self { quest, shape, given, sieve: Sieve::default(), misplaced: None }
    }

    /// Every puzzle that is one of `puzzles` with `remove` of its clues taken away, and then `add` put in. A clue may
    /// come back, so a puzzle can be its own neighbour.
    pub fn vicinity(puzzles: Vec<Grid>, remove: usize, add: usize) -> Self {
        let shape = puzzles.first().map_or(Shape::CLASSIC, Grid::shape);
        Self::new(Quest::Vicinity(Vicinity { remove, add }), shape, puzzles)
    }

    /// Puzzles whose clues are in just the cells that `pattern` has filled, with any digits. It goes on until a limit.
    pub fn pattern(pattern: Grid) -> Self {
        Self::new(Quest::Pattern, pattern.shape, vec![pattern])
    }

    /// Ever better minimal puzzles, from the `given` ones or from nothing. It goes on until a limit, and reports each
    /// puzzle that enters its pool with the best level so far: the hardest technique or depth, or the fewest clues.
    /// None is equivalent to a given one. A given puzzle without exactly one solution is of no use, and is passed over.
    pub fn improve(aim: Aim, shape: Shape, given: Vec<Grid>) -> Self {
        Self::new(Quest::Improvement(Improvement::new(aim)), shape, given)
    }

    /// Whether a vicinity or a pattern reports only puzzles that can spare no clue. Improved puzzles never can.
    pub fn minimal(mut self, is_minimal: bool) -> Self {
        self.sieve.is_minimal = is_minimal;
        self
    }

    /// Whether each puzzle of a vicinity or a pattern, up to 9x9, gets its [`Find::rating`].
    pub fn rated(mut self, is_rated: bool) -> Self {
        self.sieve.is_rated = is_rated;
        self
    }

    /// Reports only the puzzles of a vicinity or a pattern that have one of these difficulties, and whose hardest
    /// technique is one of these. An empty list allows all.
    pub fn only(mut self, difficulties: &[Difficulty], techniques: &[Technique]) -> Self {
        self.sieve.conditions =
            Conditions { difficulties: difficulties.to_vec(), techniques: techniques.to_vec() };
        self
    }

    /// Sets how many puzzles may wait for their neighbours to be looked at.
    pub fn pool(mut self, size: usize) -> Self {
        match &mut self.quest {
            Quest::Improvement(improvement) => improvement.pool_size = size,
            _ => {
                self.misplaced = Some(message![Remedy::setting("pool"), " is for improving puzzles; drop it"])
            }
        }
        self
    }

    /// For [`Aim::Hardest`], reports each puzzle that enters the pool with at least this [number](crate::Rating::number).
    pub fn min_rating(self, number: f64) -> Self {
        self.wanting(Aim::Hardest, "min_rating", improve::merit_of_rating(number))
    }

    /// For [`Aim::FewestClues`], reports each puzzle that enters the pool with at most this many clues.
    pub fn max_clues(self, clues: usize) -> Self {
        let merit = improve::merit_of_clues(clues, self.shape);
        self.wanting(Aim::FewestClues, "max_clues", merit)
    }

    fn wanting(mut self, aim: Aim, setting: &'static str, merit: pool::Merit) -> Self {
        match &mut self.quest {
            Quest::Improvement(improvement) if improvement.aim == aim => improvement.wanted = Some(merit),
            _ => {
                let cause = format!(" is for the aim `{}`; drop it", aim.name());
                self.misplaced = Some(message![Remedy::setting(setting), cause]);
            }
        }
        self
    }

    /// Why no hunt can start from this puzzle, if none can.
    pub fn refusal(puzzle: &Grid) -> Option<&'static str> {
        (!puzzle.is_plain())
            .then_some("searches are only for grids without diagonals, other rules or pencil marks")
    }

    /// Passes each puzzle to `callback`, up to the [`Search::limit`], and returns how many it passed. Only a vicinity can
    /// be complete. The others end at a limit, or with [`Stop::GaveUp`].
    ///
    /// # Errors
    ///
    /// At once, if the request is known to be impossible.
    pub fn run(
        &self,
        search: &Search,
        mut callback: impl FnMut(&Find) -> ControlFlow<()> + Send,
    ) -> Result<Outcome<u64>, HuntError> {
        self.check().map_err(HuntError)?;
        let mut passed = 0;
        let outcome = self.drive(&[], Vec::new(), &Run::start(search), &mut |finds, _| {
            let flow = finds.iter().inspect(|_| passed += 1).try_for_each(&mut callback);
            flow.continue_value().ok_or(Stop::Cancelled)
        });
        Ok(outcome.map(|_| passed))
    }

    /// Refuses what is known to be impossible.
    fn check(&self) -> Result<(), Message> {
        let blank = Grid::empty(self.shape);
        if let Some(misplaced) = &self.misplaced {
            return Err(misplaced.clone());
        } else if let Some(refusal) = self.given.iter().chain([&blank]).find_map(Self::refusal) {
            return Err(refusal.into());
        } else if self.given.iter().any(|puzzle| puzzle.shape != self.shape) {
            return Err("the puzzles differ in size or boxes; search each kind by itself".into());
        }
        self.sieve.conditions.check(self.shape)?;
        let is_large = self.shape.size() > reasoning::MAX_SIZE;
        match &self.quest {
            Quest::Vicinity(_) if is_large && self.sieve.is_rated => Err("ratings are only for grids up to 9x9".into()),
            Quest::Vicinity(vicinity) => vicinity.check(),
            _ if is_large => Err("this search is only for grids up to 9x9".into()),
            Quest::Improvement(_) if self.sieve.is_rated || !self.sieve.conditions.is_empty() => {
                Err("ratings, difficulties and techniques can be asked of a vicinity or a pattern only; drop them".into())
            }
            Quest::Pattern => pattern::check(&self.given[0]),
            Quest::Improvement(improvement) => improvement.check(self.shape),
        }
    }
}

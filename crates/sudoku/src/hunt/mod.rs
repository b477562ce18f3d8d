//! Searches for rare puzzles.
//!
//! `vicinity`, `pattern` and `improve` each make a stream of puzzles that depends only on the request and the seed, and
//! all stand on the solver. `survey` is how the first and the last find neighbours. This file lets through only the first
//! puzzle of each class, and `resume` saves the stream's place.

mod crew;
mod improve;
mod pattern;
mod pool;
mod resume;
mod survey;
mod vicinity;

use std::ops::ControlFlow;

use backtrail_engine::{Digest, Outcome, Run, Search, Stop};
use backtrail_message::{Message, Remedy, message};

use self::improve::Improvement;
pub use self::resume::HuntFormat;
use self::vicinity::Vicinity;
use crate::equivalence::refinement::representative;
use crate::generate::conditions::Conditions;
use crate::solve::solver::GridSolver;
use crate::{Difficulty, Grid, PuzzleClasses, Rating, Shape, Technique, reasoning};

const MOST_IN_A_POOL: usize = 100_000;
/// A pattern is given up after this many tries in a row that bring nothing new.
const MOST_BARREN_TRIES: u32 = 20_000;

/// A request that cannot be met, or was not met within the hunt's limits.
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
    /// A higher [`Rating`].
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

/// A puzzle that a [`Hunt`] has found.
#[derive(Clone, Debug)]
pub struct Find {
    /// It has exactly one solution.
    pub puzzle: Grid,
    /// That solution.
    pub solution: Grid,
    /// Its rating, if the aim is [`Aim::Hardest`].
    pub rating: Option<Rating>,
    /// The member that stands for its class, once that is known.
    class: Option<Grid>,
}

impl Find {
    fn new(puzzle: Grid, solution: Grid) -> Self {
        Self { puzzle, solution, rating: None, class: None }
    }

    fn classify(&mut self, run: &Run) -> Result<(), Stop> {
        representative(&self.puzzle, run).map(|class| self.class = Some(class))
    }

    fn class(&self) -> &Grid {
        self.class.as_ref().expect("the thread that found it has classified it")
    }

    fn fingerprint(&self) -> u64 {
        let word = |cells: &[u8]| cells.iter().fold(0, |word, &digit| word << 4 | u64::from(digit));
        Digest::default().with_all(self.class().cells.chunks(16).map(word)).finish()
    }
}

/// What a find must be, beyond a puzzle with one solution.
#[derive(Clone, Debug, Default)]
struct Sieve {
    is_minimal: bool,
    conditions: Conditions,
}

impl Sieve {
    /// Those that pass, classified.
    fn apply(&self, mut finds: Vec<Find>, solver: &mut GridSolver, run: &Run) -> Result<Vec<Find>, Stop> {
        finds.retain(|find| self.conditions.are_met_by(&find.puzzle, &find.solution));
        if self.is_minimal {
            let spare = solver.spare_clues(&Vec::from_iter(finds.iter().map(|find| &find.puzzle)), run)?;
            let mut spare = spare.iter();
            finds.retain(|_| spare.next().is_some_and(Vec::is_empty));
        }
        finds.iter_mut().try_for_each(|find| find.classify(run)).map(|()| finds)
    }
}

enum End {
    Finished,
    Stopped(Stop),
    GaveUp(Message),
}

/// The numbers from which a search goes on after the latest finds. Only a checkpoint asks for them.
type State<'a> = &'a dyn Fn() -> Vec<u64>;
/// Takes what one stretch of a search has found.
type Sink<'a> = dyn FnMut(Vec<Find>, State<'_>) -> ControlFlow<End> + Send + 'a;
/// Takes those of them that are new, and the number of all before them.
type Outlet<'a> = dyn FnMut(&[Find], u64, State<'_>) -> ControlFlow<End> + Send + 'a;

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
/// let hunt = Hunt::improve(Aim::FewestClues, Shape::CLASSIC, Vec::new()).most_clues(21);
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
        let pool_size = if aim == Aim::Hardest { 400 } else { 4000 };
        Self::new(Quest::Improvement(Improvement { aim, pool_size, wanted: None }), shape, given)
    }

    /// Reports only puzzles that can spare no clue, or any.
    pub fn minimal(mut self, is_minimal: bool) -> Self {
        self.sieve.is_minimal = is_minimal;
        self
    }

    /// Reports only the puzzles of a vicinity or a pattern that have one of these difficulties, and whose hardest
    /// technique is one of these. An empty list allows all.
    pub fn only(mut self, difficulties: &[Difficulty], techniques: &[Technique]) -> Self {
        self.sieve.conditions =
            Conditions { difficulties: difficulties.to_vec(), techniques: techniques.to_vec() };
        if matches!(self.quest, Quest::Improvement(_)) && !self.sieve.conditions.is_empty() {
            self.misplaced =
                Some("difficulties and techniques are for a vicinity or a pattern; drop them".into());
        }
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

    /// For [`Aim::Hardest`], reports each puzzle that enters the pool with at least this [number](Rating::number).
    pub fn least_rating(self, number: f64) -> Self {
        self.wanting(Aim::Hardest, "min_rating", improve::merit_of_rating(number))
    }

    /// For [`Aim::FewestClues`], reports each puzzle that enters the pool with at most this many clues.
    pub fn most_clues(self, clues: usize) -> Self {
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

    /// Passes each puzzle to `callback`, up to the [`Search::limit`], and returns how many it passed.
    ///
    /// # Errors
    ///
    /// At once if the request is impossible, and for a pattern, when too many tries in a row bring nothing.
    pub fn run(
        &self,
        search: &Search,
        mut callback: impl FnMut(&Find) -> ControlFlow<()> + Send,
    ) -> Result<Outcome<u64>, HuntError> {
        let run = Run::start(search);
        self.check()?;
        self.drive(&[], Vec::new(), &run, &mut |finds, _, _| {
            finds.iter().try_for_each(&mut callback).map_break(|()| End::Stopped(Stop::Cancelled))
        })
    }

    fn check(&self) -> Result<(), HuntError> {
        self.check_grids().and_then(|()| self.check_quest()).map_err(HuntError)
    }

    fn check_grids(&self) -> Result<(), Message> {
        let blank = Grid::empty(self.shape);
        if let Some(refusal) = self.given.iter().chain([&blank]).find_map(Self::refusal) {
            Err(refusal.into())
        } else if self.given.iter().any(|puzzle| puzzle.shape != self.shape) {
            Err("the puzzles differ in size or boxes; search each kind by itself".into())
        } else if self.shape.size() > reasoning::MAX_SIZE && !matches!(self.quest, Quest::Vicinity(_)) {
            Err("this search is only for grids up to 9x9".into())
        } else {
            self.sieve.conditions.check(self.shape)
        }
    }

    fn check_quest(&self) -> Result<(), Message> {
        let fewest = self.shape.fewest_clues();
        let at_most = |setting, most: usize| {
            Err(message![Remedy::setting(setting), format!(" must be at most {most}")])
        };
        match (&self.misplaced, &self.quest) {
            (Some(misplaced), _) => Err(misplaced.clone()),
            (_, Quest::Pattern) => pattern::check(&self.given[0]),
            (_, Quest::Vicinity(own)) if own.remove > Vicinity::MOST_REMOVED => {
                at_most("remove", Vicinity::MOST_REMOVED)
            }
            (_, Quest::Vicinity(own)) if own.add > Vicinity::MOST_ADDED => {
                at_most("add", Vicinity::MOST_ADDED)
            }
            (_, Quest::Improvement(own)) if !(1..=MOST_IN_A_POOL).contains(&own.pool_size) => {
                Err(message![Remedy::setting("pool"), format!(" must be from 1 to {MOST_IN_A_POOL}")])
            }
            (_, Quest::Improvement(Improvement { aim: Aim::Hardest, wanted, .. }))
                if *wanted >= Some(1900) =>
            {
                Err(message!["no rating is 19 or more; lower ", Remedy::setting("min_rating")])
            }
            (_, Quest::Improvement(Improvement { aim: Aim::FewestClues, wanted, .. }))
                if *wanted > Some(improve::merit_of_clues(fewest, self.shape)) =>
            {
                let cause = format!("no puzzle of this size has fewer than {fewest} clues; raise ");
                Err(message![cause, Remedy::setting("max_clues")])
            }
            _ => Ok(()),
        }
    }

    /// Goes on from a `state` at which the `earlier` puzzles had been reported.
    fn drive(
        &self,
        state: &[u64],
        earlier: Vec<Grid>,
        run: &Run,
        outlet: &mut Outlet<'_>,
    ) -> Result<Outcome<u64>, HuntError> {
        let (limit, mut count) = (run.solution_limit().unwrap_or(u64::MAX), earlier.len() as u64);
        let is_endless = !matches!(self.quest, Quest::Vicinity(_));
        let known = if matches!(self.quest, Quest::Improvement(_)) { &self.given[..] } else { &[] };
        let mut classes = PuzzleClasses::default();
        for puzzle in earlier.into_iter().chain(known.iter().cloned()) {
            match run.check().and_then(|()| representative(&puzzle, run)) {
                Ok(class) => _ = classes.find_or_add(&class, "", 0),
                Err(stop) => return Ok(run.finish(count, Some(stop))),
            }
        }
        if count >= limit {
            return Ok(run.finish(count, Some(Stop::SolutionLimit)));
        }
        if is_endless && limit < u64::MAX {
            run.monitor().plan(limit);
            run.monitor().advance(count);
        }

        let mut barren = 0;
        let sink: &mut Sink<'_> = &mut |mut finds, state| {
            finds.retain(|find| classes.find_or_add(find.class(), "", 0).is_none());
            finds.truncate(usize::try_from(limit - count).unwrap_or(usize::MAX));
            let flow = outlet(&finds, count, state);
            count += finds.len() as u64;
            barren = if finds.is_empty() { barren + 1 } else { 0 };
            run.monitor().advance(if is_endless { finds.len() as u64 } else { 0 });
            match flow {
                _ if count == limit => ControlFlow::Break(End::Stopped(Stop::SolutionLimit)),
                _ if barren == MOST_BARREN_TRIES && matches!(self.quest, Quest::Pattern) => {
                    let cause =
                        format!("{barren} tries in a row brought no new puzzle that meets the request");
                    ControlFlow::Break(End::GaveUp(format!("{cause}; ask for fewer, or relax it").into()))
                }
                flow => flow,
            }
        };
        let each = &run.with_solution_limit(None);
        let end = match &self.quest {
            Quest::Vicinity(vicinity) => vicinity.run(&self.given, &self.sieve, state, each, sink),
            Quest::Pattern => pattern::run(&self.given[0], &self.sieve, state, each, sink),
            Quest::Improvement(improvement) => improvement.run(self.shape, &self.given, state, each, sink),
        };
        match end {
            End::Finished => Ok(run.finish(count, None)),
            End::Stopped(stop) => Ok(run.finish(count, Some(stop))),
            End::GaveUp(cause) => Err(HuntError(message!["gave up: ", cause])),
        }
    }
}

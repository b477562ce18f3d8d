//! A puzzle that has been found, and what it must be in order to count.

use backtrail_engine::{Digest, Random, Run, Stop, Switch};

use crate::equivalence::refinement::representative;
use crate::generate::conditions::Conditions;
use crate::generate::fill::random_solution;
use crate::reasoning::trials::Trier;
use crate::solve::solver::GridSolver;
use crate::{Grid, Rating, Shape, reasoning};

/// A puzzle that a [`Hunt`](crate::Hunt) has found.
#[derive(Clone, Debug)]
pub struct Find {
    /// It has exactly one solution.
    pub puzzle: Grid,
    /// That solution.
    pub solution: Grid,
    /// Its rating, if the aim is the hardest, or it was [asked for](crate::Hunt::rated).
    pub rating: Option<Rating>,
    /// The member that stands for its class, once that is known.
    pub(super) class: Option<Grid>,
}

impl Find {
    pub(super) fn new(puzzle: Grid, solution: Grid) -> Self {
        Self { puzzle, solution, rating: None, class: None }
    }

    /// A full grid that depends only on `random`, whatever the run says about learning.
    pub(super) fn full_grid(shape: Shape, random: &mut Random, run: &Run) -> Result<Self, Stop> {
        let full = random_solution(shape, random, &run.with_heuristics(|own| own.learning = Switch::Off))?;
        Ok(Self::new(full.clone(), full))
    }

    pub(super) fn classify(&mut self, run: &Run) -> Result<(), Stop> {
        representative(&self.puzzle, run).map(|class| self.class = Some(class))
    }

    pub(super) fn class(&self) -> &Grid {
        self.class.as_ref().expect("the thread that found it has classified it")
    }

    pub(super) fn fingerprint(&self) -> u64 {
        let word = |cells: &[u8]| cells.iter().fold(0, |word, &digit| word << 4 | u64::from(digit));
        Digest::default().with_all(self.class().cells.chunks(16).map(word)).finish()
    }
}

/// What a find must be, beyond a puzzle with one solution.
#[derive(Clone, Debug, Default)]
pub(super) struct Sieve {
    pub is_minimal: bool,
    pub is_rated: bool,
    pub conditions: Conditions,
}

impl Sieve {
    /// Those that pass, classified and perhaps rated.
    pub(super) fn apply(
        &self,
        mut finds: Vec<Find>,
        solver: &mut GridSolver,
        run: &Run,
    ) -> Result<Vec<Find>, Stop> {
        finds.retain(|find| self.conditions.are_met_by(&find.puzzle, &find.solution));
        if self.is_minimal {
            let spare = solver.spare_clues(&Vec::from_iter(finds.iter().map(|find| &find.puzzle)), run)?;
            let mut spare = spare.iter();
            finds.retain(|_| spare.next().is_some_and(Vec::is_empty));
        }
        if self.is_rated {
            let trier = &mut Trier::new(run);
            for find in &mut finds {
                find.rating = Some(reasoning::rate(&find.puzzle, &find.solution, trier)?);
            }
        }
        finds.iter_mut().try_for_each(|find| find.classify(run)).map(|()| finds)
    }
}

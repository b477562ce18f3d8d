//! Which pieces make up each unit. Stored files depend on every choice here.

use backtrail_engine::{
    Branch, Count, Digest, Division, Heuristics, Order, Pieces, Recipe, Root, Run, Shuffle, Stop, Tactics,
    Term, count_if_small,
};

use super::ledger::{Ledger, OpenUnit, UnitMap};
use super::stems::Stems;

/// The most units of one term. Beyond that, units have several pieces, so that a file can list them all.
pub(crate) const MAX_UNITS: u64 = 1 << 20;
/// The fewest and the most pieces that are cut from the trees of one count.
const TREE_PIECES: (usize, usize) = (1 << 10, 1 << 18);
/// An independent part with no more nodes than this is counted on the spot, and becomes part of the factor.
const TINY_PART: u64 = 4096;

/// The plan of a count with a cache.
pub(crate) const CACHE_PLAN: &str = "cache-1";

/// A count's units.
pub(crate) struct Plan<'a> {
    pub name: String,
    pub caveat: Option<&'static str>,
    pub digest: Digest,
    pub map: UnitMap,
    /// One for each term.
    pub sources: Vec<Source<'a>>,
}

/// Where the pieces of a term come from.
pub(crate) enum Source<'a> {
    Tree(Box<dyn Root + 'a>, Stems),
    Kernel(Box<dyn Pieces + 'a>),
    /// The whole count is one piece.
    Whole,
}

impl Source<'_> {
    fn len(&self) -> u64 {
        match self {
            Self::Tree(_, stems) => stems.len(),
            Self::Kernel(pieces) => pieces.len(),
            Self::Whole => 1,
        }
    }
}

impl<'a> Plan<'a> {
    pub(crate) fn new(
        Division { mut recipe, terms, tree_plan, digest, caveat }: Division<'a>,
        run: &Run,
    ) -> Result<Self, Stop> {
        let has_parts = recipe.is_product && terms.len() > 1;
        let mut large = Vec::new();
        for term in terms {
            run.check()?;
            let counted = match &term {
                Term::Tree(tree) | Term::Either(tree, _) if has_parts => {
                    count_if_small(&mut *tree.explorer(&Tactics::ascending(run)), &[], TINY_PART, run)?
                }
                _ => None,
            };
            match counted {
                Some((solutions, _)) => recipe.factor *= solutions,
                None => large.push(term),
            }
        }
        if recipe.factor == 0 {
            large.clear();
        }

        let [least, most] = [TREE_PIECES.0, TREE_PIECES.1].map(|pieces| pieces.div_ceil(large.len().max(1)));
        let map = UnitMap { recipe, ends: Vec::new() };
        let name = with_order(tree_plan, run.heuristics());
        let mut plan = Self { name, caveat, digest, map, sources: Vec::new() };
        for term in large {
            let source = match term {
                Term::Cached(_) => unreachable!("such a count has the cache's plan"),
                Term::Tree(tree) | Term::Either(tree, _) => {
                    let stems = Stems::new(&mut *tree.explorer(&Tactics::ascending(run)), least, most, run)?;
                    plan.digest = plan.digest.with(stems.digest.finish());
                    Source::Tree(tree, stems)
                }
                Term::Pieces(pieces) => {
                    (plan.name, plan.digest) = (pieces.plan().to_owned(), plan.digest.with(pieces.len()));
                    Source::Kernel(pieces)
                }
            };
            plan.map.ends.push(plan.map.units() + source.len().min(MAX_UNITS));
            plan.sources.push(source);
        }
        Ok(plan)
    }

    /// One unit for the whole count, since whatever is cut off from a cache has to fill one of its own.
    ///
    /// A user's problem has a blank `identity`, so the tops of its trees must tell it from others.
    pub(crate) fn for_a_cache(division: &Division<'_>, identity: Digest, run: &Run) -> Result<Self, Stop> {
        let mut digest = Digest::default();
        for term in division.terms.iter().filter(|_| identity.is_blank()) {
            if let Term::Tree(tree) | Term::Either(tree, _) = term {
                let (explorer, pieces) = (&mut *tree.explorer(&Tactics::ascending(run)), TREE_PIECES.0);
                let stems = Stems::new(explorer, pieces, pieces, run)?;
                digest = digest.with(stems.digest.finish());
            }
        }
        let map =
            UnitMap { recipe: Recipe { is_product: true, factor: Count::ONE, divisor: 1 }, ends: vec![1] };
        Ok(Self {
            name: CACHE_PLAN.to_owned(),
            caveat: division.caveat,
            digest,
            map,
            sources: vec![Source::Whole],
        })
    }

    /// The number of pieces in `unit`.
    pub(crate) fn steps(&self, unit: u64) -> u64 {
        self.map.steps(unit, |term| self.sources[term].len())
    }

    /// How many pieces each term has.
    pub(crate) fn pieces(&self) -> Vec<u64> {
        self.sources.iter().map(Source::len).collect()
    }

    /// The term of `unit`, and its piece number `step`. Pieces are dealt in a random order, so that any
    /// set of units is a fair sample.
    pub(crate) fn piece(&self, unit: u64, step: u64) -> (usize, u64) {
        let (term, units) = self.map.term_of(unit);
        let place = unit - units.start + step * (units.end - units.start);
        (term, Shuffle::new(self.sources[term].len()).at(place))
    }

    /// Whether a kernel has cut the count, or its first term.
    pub(crate) fn has_kernel(&self) -> bool {
        matches!(self.sources.first(), Some(Source::Kernel(_)))
    }

    /// Whether a `ledger` that was saved or sent has this plan's units, and only tasks that they can have.
    pub(crate) fn fits(&self, ledger: &Ledger, run: &Run) -> bool {
        let fits = |(&unit, open): (&u64, &OpenUnit)| {
            let mut branches =
                open.tasks.iter().filter_map(|(task, _)| Some((task.step, task.branch.as_ref()?)));
            open.next_step + u64::from(open.tasks.is_empty()) <= self.steps(unit)
                && branches.all(|(step, branch)| self.allows(unit, step, branch, run))
        };
        ledger.map == self.map && ledger.open.iter().all(fits)
    }

    /// Whether a saved `branch` lies in the tree of its piece.
    fn allows(&self, unit: u64, step: u64, branch: &Branch, run: &Run) -> bool {
        let is_in = |tree: &dyn Root| {
            let (mut explorer, mut is_alive) = (tree.explorer(&Tactics::ascending(run)), true);
            branch.path.iter().all(|&step| {
                let is_allowed = is_alive && explorer.allows(step);
                is_alive = is_allowed && explorer.push(step);
                is_allowed
            })
        };

        let (term, piece) = self.piece(unit, step);
        match &self.sources[term] {
            Source::Tree(tree, stems) => {
                branch.path[..branch.fixed].starts_with(&stems.path(piece)) && is_in(&**tree)
            }
            Source::Kernel(pieces) => is_in(&*pieces.piece(piece)),
            Source::Whole => false,
        }
    }
}

/// A problem may rely on one order of aspects along a whole path, so a count cannot change its order midway.
fn with_order(plan: &str, heuristics: &Heuristics) -> String {
    match (&heuristics.policy, &heuristics.aspect_ranking, heuristics.order()) {
        (Some(_), _, _) => format!("{plan} by a policy"),
        (None, Some(ranking), _) => format!("{plan} by {ranking}"),
        (None, None, Order::Mrv) => plan.to_owned(),
        (None, None, order) => format!("{plan} by {}", order.name()),
    }
}

//! A count taken apart, so that its terms can be counted at different times and in different places.

use super::Pieces;
use crate::cache::Shortcut;
use crate::contract::Goal;
use crate::number::{Count, Digest};
use crate::tree::Root;

/// The usual name of the plan that cuts up trees.
pub const TREE_PLAN: &str = "tree-1";

/// What an instance's count is made of.
pub struct Division<'a> {
    /// How the terms make the total.
    pub recipe: Recipe,
    /// What is to be counted.
    pub terms: Vec<Term<'a>>,
    /// The name of the plan that cuts up its trees.
    pub tree_plan: &'static str,
    /// Whatever decides its count, but is not part of the instance's identity.
    pub digest: Digest,
    /// What its user must be told, if a saved plan makes it count something else than a new count would.
    pub caveat: Option<&'static str>,
}

/// How the counts of the terms make the total: their sum or product, times `factor`, over `divisor`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// Whether the terms are multiplied, not added.
    pub is_product: bool,
    /// The solutions that each one counted stands for.
    pub factor: Count,
    /// How many times each solution is counted.
    pub divisor: u64,
}

/// Something to count.
pub enum Term<'a> {
    /// The solutions of a tree.
    Tree(Box<dyn Root + 'a>),
    /// The solutions of a kernel's pieces.
    Pieces(Box<dyn Pieces + 'a>),
    /// A tree whose count a cache can find as well.
    Either(Box<dyn Root + 'a>, Shortcut<'a>),
    /// A count that has no tree. Its shortcut must take on any problem.
    Cached(Shortcut<'a>),
}

impl<'a> Term<'a> {
    /// A tree, and the cache that can count it too, if there is one.
    pub fn new(tree: Box<dyn Root + 'a>, shortcut: Option<Shortcut<'a>>) -> Self {
        match shortcut {
            Some(shortcut) => Self::Either(tree, shortcut),
            None => Self::Tree(tree),
        }
    }
}

impl<'a> Division<'a> {
    /// The solutions of one tree.
    pub fn of_tree(root: Box<dyn Root + 'a>) -> Self {
        Self::of(Term::Tree(root))
    }

    /// A count of one term.
    pub fn of(term: Term<'a>) -> Self {
        Self::product(vec![term], Count::ONE)
    }

    /// Independent `terms`, each of whose combinations stands for `factor` solutions.
    pub fn product(terms: Vec<Term<'a>>, factor: Count) -> Self {
        Self::new(Recipe { is_product: true, factor, divisor: 1 }, terms)
    }

    /// `terms` that between them count each solution `divisor` times. Their trees must need no preparing.
    pub fn sum(terms: Vec<Term<'a>>, divisor: u64) -> Self {
        Self::new(Recipe { is_product: false, factor: Count::ONE, divisor }, terms)
    }

    fn new(recipe: Recipe, terms: Vec<Term<'a>>) -> Self {
        Self { recipe, terms, tree_plan: TREE_PLAN, digest: Digest::default(), caveat: None }
    }

    /// The same count, with every tree ready to be explored.
    pub fn prepared(mut self) -> Self {
        let may_have_solutions = |term: &mut Term<'_>| match term {
            Term::Tree(root) | Term::Either(root, _) => root.prepare(Goal::Count),
            Term::Pieces(_) | Term::Cached(_) => true,
        };
        if self.recipe.is_product && !self.terms.iter_mut().all(may_have_solutions) {
            self.recipe.factor = Count::ZERO;
            self.terms.clear();
        }
        self
    }
}

impl Recipe {
    /// Lower bounds on the terms give a lower bound on the total.
    pub fn apply(&self, terms: &[Count]) -> Count {
        let terms = terms.iter().cloned();
        let combined: Count = if self.is_product { terms.product() } else { terms.sum() };
        (combined * self.factor.clone()).divided_by(self.divisor)
    }
}

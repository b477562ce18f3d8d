//! Naming a part of a tree by the path that leads to it.

/// One edge of the search tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move {
    /// The aspect that it assigns.
    pub aspect: usize,
    /// The value that it gives.
    pub value: usize,
    /// How many siblings come before it. Paths compare by their ranks as one thread would visit them.
    /// A count needs no such order, so its moves may all have rank 0.
    pub rank: usize,
}

impl Move {
    /// A move whose rank does not matter.
    #[inline]
    pub fn new(aspect: usize, value: usize) -> Self {
        Self { aspect, value, rank: 0 }
    }

    pub(super) fn does_the_same_as(self, other: Self) -> bool {
        (self.aspect, self.value) == (other.aspect, other.value)
    }
}

/// A part of a search: the subtree at the end of `path`, and then the greater values of each move on the path
/// but the first `fixed`. Its size is the depth, however much it stands for. The default is the whole tree.
///
/// If the rows of a board each take a column from 0 to 3, the path `2 1` with one move fixed stands for all the
/// boards that begin with `2 1`, `2 2` or `2 3`. Only a search whose values ascend can enter a branch with moves
/// that are not fixed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Branch {
    /// The moves from the root.
    pub path: Vec<Move>,
    /// How many of those have no siblings in this branch.
    pub fixed: usize,
}

impl Branch {
    /// Just the subtree at the end of `path`.
    pub fn under(path: Vec<Move>) -> Self {
        Self { fixed: path.len(), path }
    }
}

/// The untried moves of one node, which a search has given up.
pub struct Siblings {
    /// The path to that node.
    pub(super) trunk: Vec<Move>,
    /// In the order of search. There is at least one.
    pub(super) moves: Vec<Move>,
}

impl Siblings {
    /// A branch for each, so that as many threads can take one.
    pub(crate) fn one_by_one(&self) -> impl Iterator<Item = Branch> {
        self.moves.iter().map(|&step| Branch::under([&self.trunk[..], &[step]].concat()))
    }

    /// One branch for them all, which is shorter to store. Their values must ascend.
    pub fn together(mut self) -> Branch {
        let fixed = self.trunk.len();
        self.trunk.push(self.moves[0]);
        Branch { path: self.trunk, fixed }
    }
}

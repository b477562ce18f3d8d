//! The trait through which a problem explains itself.

use crate::facts::{Causes, Fact, Facts};

/// A problem's constraints, stated so that a search can learn from its dead ends. See
/// [`Problem::rules`](super::Problem::rules).
///
/// The search keeps all the state, and knows that each aspect takes exactly one value. The rules say what else
/// is forbidden: as a list of [`nogoods`](Self::nogoods), by what they [`deduce`](Self::deduce), or both.
///
/// ```
/// use backtrail::{Fact, Facts, Rules};
///
/// /// No two of this many pigeons share one of that many holes.
/// struct Pigeons(usize, usize);
///
/// impl Rules for Pigeons {
///     fn sizes(&self) -> Vec<usize> {
///         vec![self.1; self.0]
///     }
///     fn deduce(&self, fact: Fact, facts: &mut Facts) {
///         if let Fact::Is(pigeon, hole) = fact {
///             for other in (0..self.0).filter(|&other| other != pigeon) {
///                 facts.imply(Fact::IsNot(other, hole));
///             }
///         }
///     }
/// }
/// ```
pub trait Rules: Sync {
    /// For each aspect from 0 on, its number of values, which also count from 0.
    fn sizes(&self) -> Vec<usize>;

    /// Passes to `forbid` each *nogood*: a set of facts that no solution has all of.
    ///
    /// A nogood of one fact rules that fact out from the start.
    fn nogoods(&self, _forbid: &mut dyn FnMut(&[Fact])) {}

    /// Hears of each fact that comes to hold, and adds to `facts` what follows.
    ///
    /// To report a dead end, add the opposite of a fact that holds, such as `!fact`.
    fn deduce(&self, _fact: Fact, _facts: &mut Facts) {}

    /// Names the causes of a fact that was passed to [`Facts::conclude`] with this `note`. Together they must
    /// be enough for it to follow; the fewer they are, the more the search learns.
    fn explain(&self, fact: Fact, _note: u32, _causes: &mut Causes<'_>) {
        panic!("the rules concluded {fact:?}, so they must implement `explain`");
    }
}

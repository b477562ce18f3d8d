//! The searches of [`Mnk`], compiled here.
//!
//! Generic code is compiled in the crate that uses it. So the command, which is not built for speed, asks through these.

use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Listener, Outcome, Run, Search, Stop, find, list,
    root_of,
};

use super::{GameAnalysis, GameTree, Mnk, analyse};

impl Mnk {
    /// As [`analyse`].
    #[doc(hidden)]
    pub fn analyse(&self, depth: Option<u32>, search: &Search) -> Outcome<Option<GameAnalysis<usize>>> {
        analyse(self, depth, search)
    }

    /// As [`GameTree::new`].
    #[doc(hidden)]
    pub fn games(self) -> impl Instance<Solution = Vec<usize>> {
        MnkGames(GameTree::new(self))
    }
}

struct MnkGames(GameTree<Mnk>);

impl Instance for MnkGames {
    type Solution = Vec<usize>;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Vec<usize>>> {
        find(run, root_of(self.0.clone()), goal)
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Vec<usize>>) -> Outcome<Count> {
        list(run, root_of(self.0.clone()), listener)
    }

    fn divide_count(&self, _run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        Ok(Division::of_tree(root_of(self.0.clone())))
    }

    fn can(&self, ability: Ability) -> bool {
        GameTree::<Mnk>::ABILITIES.contains(&ability)
    }

    fn identity(&self) -> (String, Digest) {
        self.0.identity()
    }
}

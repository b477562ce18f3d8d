//! Why a model has no solution.

use backtrail_engine::{Goal, Instance, Outcome, Run, Search, Stop};

use super::CompiledModel;

impl CompiledModel {
    /// The names of some [named constraints](crate::Model::require_named) that cannot all hold beside those without a
    /// name, and of which none can be left out. `None` if the model has a solution.
    ///
    /// It takes a few searches for each name. After a stop, any names [so far](Outcome::so_far) do conflict, but some
    /// may not be needed.
    pub fn conflict(&self, search: &Search) -> Outcome<Option<Vec<String>>> {
        let (run, mut names) = (Run::start(search), self.model().constraint_names());
        match self.has_no_solution(&run) {
            Ok(true) => {
                let stop = self.shrink(&run, &mut names).err();
                run.finish(Some(names.into_iter().map(str::to_owned).collect()), stop)
            }
            answer => run.finish(None, answer.err()),
        }
    }

    fn has_no_solution(&self, run: &Run) -> Result<bool, Stop> {
        run.check()?;
        match self.find_solution(run, Goal::Any).answer()? {
            None if self.model().may_hide_solutions(None, None) => Err(Stop::Unbounded),
            solution => Ok(solution.is_none()),
        }
    }

    /// Leaves out the names that a conflict does not need, in ever shorter stretches.
    fn shrink(&self, run: &Run, names: &mut Vec<&str>) -> Result<(), Stop> {
        let mut length = names.len().next_power_of_two();
        while length > 0 {
            // Of several conflicts, this keeps one whose constraints were stated early.
            for start in (0..names.len()).step_by(length).rev() {
                let rest = [&names[..start], &names[names.len().min(start + length)..]].concat();
                if self.model().keeping(&rest).compile_within_limit().has_no_solution(run)? {
                    *names = rest;
                }
            }
            length /= 2;
        }
        Ok(())
    }
}

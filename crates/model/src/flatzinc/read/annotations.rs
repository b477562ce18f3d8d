//! The `solve` item: the objective, and the annotations that say how to search.

use backtrail_engine::Sense;
use backtrail_io::text::escape::excerpt;
use flatzinc::{AnnExpr, Annotation, Expr, Goal, OptimizationType, SolveItem};

use super::{Complaint, FznReader};
use crate::{Pick, Split};

const PICKS: &[(&str, Pick)] = &[
    ("input_order", Pick::InOrder),
    ("first_fail", Pick::FewestValues),
    ("anti_first_fail", Pick::MostValues),
    ("smallest", Pick::Smallest),
    ("largest", Pick::Largest),
    ("occurrence", Pick::MostConstraints),
    ("most_constrained", Pick::MostConstrained),
    ("max_regret", Pick::GreatestRegret),
    ("dom_w_deg", Pick::MostConflicts),
];

const SPLITS: &[(&str, Split)] = &[
    ("indomain_min", Split::Least),
    ("indomain", Split::Least),
    ("indomain_max", Split::Greatest),
    ("indomain_middle", Split::Middle),
    ("indomain_median", Split::Median),
    ("indomain_random", Split::Random),
    ("indomain_split", Split::LowerHalf),
    ("indomain_reverse_split", Split::UpperHalf),
    ("indomain_interval", Split::FirstRun),
    ("outdomain_min", Split::AllButLeast),
    ("outdomain_max", Split::AllButGreatest),
];

impl FznReader {
    pub(super) fn solve(&mut self, SolveItem { goal, annotations }: SolveItem) -> Result<(), Complaint> {
        annotations.iter().try_for_each(|annotation| self.follow(annotation))?;
        self.has_solve_item = true;
        let (way, objective) = match goal {
            Goal::Satisfy => return Ok(()),
            Goal::OptimizeBool(way, objective) => (way, self.scope.bool_value(&objective)?),
            Goal::OptimizeInt(way, objective) => (way, self.scope.int_value(&objective)?),
            Goal::OptimizeFloat(..) | Goal::OptimizeSet(..) => {
                return Err("the objective is a float or a set, which is not supported; make it an integer"
                    .to_owned());
            }
        };
        let objective = self.scope.var(&objective)?;
        self.scope.model.objective(objective);
        self.sense = Some(if way == OptimizationType::Minimize { Sense::Minimise } else { Sense::Maximise });
        Ok(())
    }

    fn follow(&mut self, annotation: &Annotation) -> Result<(), Complaint> {
        match (annotation.id.as_str(), &annotation.expressions[..]) {
            ("seq_search", [AnnExpr::Annotations(phases)]) => {
                phases.iter().try_for_each(|phase| self.follow(phase))?
            }
            ("seq_search", [AnnExpr::Expr(Expr::ArrayOfBool(phases))]) if phases.is_empty() => {}
            ("int_search" | "bool_search", [AnnExpr::Expr(vars), pick, split, ..]) => {
                let vars = self.scope.vars(&self.scope.value(vars)?)?;
                let (pick, split) = (self.choice(pick, PICKS), self.choice(split, SPLITS));
                self.scope.model.branch(vars, pick, split);
            }
            (name, _) => self.warnings.push(format!("the search annotation {} is ignored", excerpt(name))),
        }
        Ok(())
    }

    /// The one of the `known` that is named, or else the first.
    fn choice<T: Copy>(&mut self, named: &AnnExpr, known: &[(&str, T)]) -> T {
        let name = if let AnnExpr::Expr(Expr::VarParIdentifier(name)) = named { name } else { "" };
        let found = known.iter().find(|(own, _)| *own == name).unwrap_or_else(|| {
            self.warnings.push(format!(
                "{} is not supported in a search annotation, so `{}` is used",
                excerpt(name),
                known[0].0
            ));
            &known[0]
        });
        found.1
    }
}

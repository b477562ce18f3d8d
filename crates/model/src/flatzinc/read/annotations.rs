//! The `solve` item: the objective, and the annotations that say how to search.

use backtrail_engine::Sense;
use backtrail_io::text::escape::excerpt;

use super::scope::{FznValue, within_limit};
use super::syntax::{Annotations, FznExpr};
use super::{Complaint, FznReader};
use crate::search::RestartRule;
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
    pub(super) fn solve(
        &mut self,
        objective: Option<(Sense, FznExpr<'_>)>,
        annotations: &Annotations<'_>,
    ) -> Result<(), Complaint> {
        annotations.0.iter().try_for_each(|annotation| self.follow(annotation))?;
        self.has_solve_item = true;
        if let Some((sense, objective)) = objective {
            let objective = self.scope.var(&self.scope.value(&objective)?)?;
            self.scope.model.objective(objective);
            self.sense = Some(sense);
        }
        Ok(())
    }

    fn follow(&mut self, annotation: &FznExpr<'_>) -> Result<(), Complaint> {
        match annotation.as_call() {
            ("seq_search" | "warm_start_array", [FznExpr::Array(phases)]) => {
                phases.iter().try_for_each(|phase| self.follow(phase))?
            }
            ("int_search" | "bool_search", [vars, pick, split, exploration @ ..]) => {
                let vars = self.scope.vars(&self.scope.value(vars)?)?;
                let (pick, split) = (self.choice(pick, PICKS), self.choice(split, SPLITS));
                exploration.iter().for_each(|named| self.choice(named, &[("complete", ())]));
                self.scope.model.branch(vars, pick, split);
            }
            ("warm_start", [vars, values]) => {
                let (vars, values) = (self.scope.vars(&self.scope.value(vars)?)?, self.scope.value(values)?);
                if vars.len() != values.items()?.len() {
                    return Err(
                        "the arrays of `warm_start` differ in length; give a value for each variable"
                            .to_owned(),
                    );
                }
                for (var, value) in vars.into_iter().zip(values.items()?) {
                    let value = match *value {
                        FznValue::Bool(truth) => truth.into(),
                        _ => within_limit(value.int()?)?,
                    };
                    self.scope.model.hint(var, value);
                }
            }
            ("assume", [assumptions]) => {
                for flag in self.scope.flags(&self.scope.value(assumptions)?)? {
                    let name = self.scope.model.names.get(&flag.var.index()).cloned();
                    self.scope.model.require_named(name.unwrap_or_else(|| "a constant".to_owned()), flag.var);
                }
            }
            ("restart_none", []) => self.scope.model.restarts = None,
            ("restart_constant", [scale]) => self.restart(scale, RestartRule::Constant)?,
            ("restart_linear", [scale]) => self.restart(scale, RestartRule::Linear)?,
            ("restart_luby", [scale]) => self.restart(scale, RestartRule::Luby)?,
            ("restart_geometric", [FznExpr::Float(base), scale]) => {
                self.restart(scale, |scale| RestartRule::Geometric(scale, *base))?
            }
            ("restart_geometric", [FznExpr::Int(base), scale]) => {
                self.restart(scale, |scale| RestartRule::Geometric(scale, *base as f64))?
            }
            (name, _) => self.warnings.push(format!("the search annotation {} is ignored", excerpt(name))),
        }
        Ok(())
    }

    fn restart(&mut self, scale: &FznExpr<'_>, rule: impl Fn(u64) -> RestartRule) -> Result<(), Complaint> {
        let scale = u64::try_from(self.scope.value(scale)?.int()?).ok().filter(|&scale| scale > 0);
        self.scope.model.restarts =
            Some(rule(scale.ok_or("the scale of a restart annotation is not positive; make it at least 1")?));
        Ok(())
    }

    /// The one of the `known` that is named, or else the first.
    fn choice<T: Copy>(&mut self, named: &FznExpr<'_>, known: &[(&str, T)]) -> T {
        let (name, _) = named.as_call();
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

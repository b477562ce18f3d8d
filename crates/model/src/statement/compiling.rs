//! Turning a model into cells and a network.

use super::Model;
use crate::constraints::post_across;
use crate::network::{Poster, Purpose};
use crate::relaxation::linearise;
use crate::search::{Blueprint, BranchOrder};
use crate::store::{CellView, Domains};
use crate::variables::{Aliases, Ranges, Var};

impl Model {
    /// An open end of the `ranges` becomes the limit. Each variable gets the same view, whatever the purpose.
    pub(crate) fn blueprint(&self, ranges: &Ranges, purpose: Purpose) -> Blueprint {
        let ends = Vec::from_iter(self.vars.iter().map(|&var| ranges.clamped(var).into_inner()));
        let (mut aliases, mut others) = (Aliases::new(&ends), Vec::new());
        for constraint in &self.constraints {
            match constraint.alias(ranges) {
                Some((x, y, gap)) => aliases.join(x, y, gap),
                None => others.push(constraint),
            }
        }
        let mut store = Domains::new();
        let views = aliases.place_in(&mut store);
        let mut poster = Poster::new(store, &views, purpose);
        let is_posted =
            !aliases.is_refuted && others.iter().all(|constraint| constraint.post(&mut poster).is_ok());
        let objective = self.objective.map_or(CellView::default(), |var| views[var.index()]);
        let program =
            if is_posted && poster.learns() { linearise(&mut poster, objective.cell) } else { Ok(None) };
        post_across(&mut poster);
        let (network, mut root) = poster.finish();
        let is_refuted = !is_posted || program.is_err() || root.run(&network).is_err();
        root.steps = 0;

        let (auxiliaries, declared): (Vec<Var>, Vec<Var>) =
            self.vars.iter().partition(|var| self.is_auxiliary[var.index()]);
        Blueprint {
            plan: BranchOrder::new([(&self.phases, &declared), (&[], &auxiliaries)], &views, &root.store),
            objective,
            program: program.ok().flatten(),
            tags: self.vars.iter().map(|var| var.tag).collect(),
            names: self.names.clone(),
            network,
            root,
            is_refuted,
            views,
        }
    }
}

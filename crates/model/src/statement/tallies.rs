//! The constraints that add up the items with each value.
//!
//! They are sums of comparisons, which are kept up to date as values go. One more sum, over all the values, finds what
//! none of those can alone, such as more pigeons than holes.

use std::collections::BTreeMap;

use super::model::single_values;
use super::{Expr, Model};
use crate::constraints::Member;
use crate::variables::Var;

pub(super) fn count_of(items: &[Var], value: impl Into<Expr> + Copy) -> Expr {
    items.iter().map(|item| item.eq(value)).sum()
}

pub(super) fn load_of(bins: &[Var], weights: &[i64], bin: i64) -> Expr {
    bins.iter().zip(weights).map(|(own, weight)| Expr::from(own.eq(bin)) * weight).sum()
}

impl Model {
    /// `counts[i]` of the items equal `values[i]`. An item may also have any other value.
    pub fn global_cardinality(
        &mut self,
        items: impl IntoIterator<Item: Into<Expr>>,
        values: impl IntoIterator<Item = i64>,
        counts: impl IntoIterator<Item: Into<Expr>>,
    ) {
        let (items, values, counts) =
            (self.define_all(items), Vec::from_iter(values), self.define_all(counts));
        self.ensure_one_length("global_cardinality", &[values.len(), counts.len()]);
        let Some(set) = self.attempt(|_| single_values(values.iter().copied())) else { return };
        for (value, count) in values.iter().zip(&counts) {
            self.require(count_of(&items, value).eq(count));
        }
        let mut counted = Expr::from(0);
        for &item in &items {
            let is_counted = self.auxiliary_flag();
            self.add(Member::new(item, set.clone(), is_counted));
            counted = counted + is_counted.var;
        }
        let once_for_each_value = BTreeMap::from_iter(values.into_iter().zip(counts)).into_values();
        self.require(counted.eq(once_for_each_value.sum::<Expr>()));
    }

    /// Item `i` goes into the bin `bins[i]`, and `loads[b]` is the weight in the bin `b`. Each of
    /// `bins` is an index of `loads`.
    ///
    /// The range of a load is the capacity of its bin.
    pub fn bin_packing(
        &mut self,
        bins: impl IntoIterator<Item: Into<Expr>>,
        weights: impl IntoIterator<Item = i64>,
        loads: impl IntoIterator<Item: Into<Expr>>,
    ) {
        let (bins, weights, loads) = (self.define_all(bins), Vec::from_iter(weights), self.define_all(loads));
        self.ensure_one_length("bin_packing", &[bins.len(), weights.len()]);
        bins.iter().for_each(|&bin| self.require(bin.ge(0) & bin.lt(loads.len() as i64)));
        for (bin, load) in (0_i64..).zip(&loads) {
            self.require(load_of(&bins, &weights, bin).eq(load));
        }
        self.require(loads.iter().sum::<Expr>().eq(weights.iter().sum::<Expr>()));
    }
}

//! Rules beyond rows, columns, boxes and diagonals. A puzzle that has any is compiled to a constraint model.

mod check;
pub(super) mod model;

use std::sync::Arc;

use super::{Grid, Shape};

/// A rule that is the same for every puzzle. Regions, cages and thermometers are read from
/// [a file](crate::ReadOptions::variants).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum GlobalRule {
    /// Box-sized windows, one cell from the edges and from each other, also hold each digit once.
    Windoku,
    /// Cells that are a knight's move apart differ.
    AntiKnight,
    /// Cells that touch at a corner differ.
    AntiKing,
}

impl GlobalRule {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::Windoku, Self::AntiKnight, Self::AntiKing];

    /// The word that `--variant` and variant files use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Windoku => "windoku",
            Self::AntiKnight => "anti-knight",
            Self::AntiKing => "anti-king",
        }
    }
}

/// Different digits with a given sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cage {
    pub sum: usize,
    pub cells: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct VariantRules {
    /// For each cell, the number of the region that it has in place of a box.
    pub regions: Option<Vec<u8>>,
    /// No two share a cell.
    pub cages: Vec<Cage>,
    /// Each one's cells, along which the digits rise.
    pub thermometers: Vec<Vec<usize>>,
    /// In ascending order.
    pub rules: Vec<GlobalRule>,
}

impl VariantRules {
    pub fn add(&mut self, rule: GlobalRule, shape: Shape) -> Result<(), String> {
        if rule == GlobalRule::Windoku && shape.boxes().0 != shape.boxes().1 {
            return Err("windoku needs square boxes; use a grid of 4x4, 9x9, 16x16 or 25x25".to_owned());
        }
        if let Err(place) = self.rules.binary_search(&rule) {
            self.rules.insert(place, rule);
        }
        Ok(())
    }

    /// How a checkpoint knows it. Stored checkpoints fix every byte of this.
    pub fn to_bytes(&self) -> Vec<u8> {
        let list = |cells: &[usize]| [&[cells.len()], cells].concat();
        let cages = self.cages.iter().flat_map(|cage| [vec![cage.sum], list(&cage.cells)].concat());
        let lists = [self.cages.len(), self.thermometers.len()]
            .into_iter()
            .chain(cages)
            .chain(self.thermometers.iter().flat_map(|cells| list(cells)));
        let names = self.rules.iter().flat_map(|rule| rule.name().bytes());
        lists
            .flat_map(|number| (number as u32).to_le_bytes())
            .chain(self.regions.iter().flatten().copied())
            .chain(names)
            .collect()
    }
}

impl Grid {
    /// The same puzzle with one more rule, or `None` for windoku if its boxes are not square.
    pub fn with_rule(self, rule: GlobalRule) -> Option<Self> {
        self.with_rules(&[rule]).ok()
    }

    pub(super) fn with_rules(mut self, rules: &[GlobalRule]) -> Result<Self, String> {
        let variant = Arc::make_mut(self.variant.get_or_insert_default());
        rules.iter().try_for_each(|&rule| variant.add(rule, self.shape))?;
        Ok(self)
    }

    /// Whether it has rules beyond its [`Shape`].
    pub fn is_variant(&self) -> bool {
        self.variant.is_some()
    }

    /// Whether it is 9x9, with no rules but those of its rows, columns and boxes.
    pub(super) fn is_classic(&self) -> bool {
        self.shape == Shape::CLASSIC && !self.is_variant()
    }

    /// Whether its boxes count, which they do unless it is a jigsaw.
    pub(super) fn has_boxes(&self) -> bool {
        self.variant.as_ref().is_none_or(|variant| variant.regions.is_none())
    }
}

//! Tables of which cells constrain which, built once for each shape.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use backtrail_engine::lock;

use crate::Shape;
use crate::shape::Unit;

#[derive(Debug)]
pub(crate) struct Geometry {
    pub size: usize,
    /// The cells of each unit.
    pub units: Vec<Vec<u16>>,
    /// For each cell, its units. Repeats fill the places of the diagonals that it is not on.
    pub units_of: Vec<[u8; 5]>,
    /// For each cell, its units as a bit set.
    pub unit_sets: Vec<u128>,
    /// For each cell, the other cells of its units.
    pub peers: Vec<Vec<u16>>,
    /// For each unit, the others that share more than one cell with it.
    pub crossings: Vec<Vec<Crossing>>,
}

/// How a unit meets another: a box and a line through it.
#[derive(Debug)]
pub(crate) struct Crossing {
    pub shared: Vec<u16>,
    pub only_here: Vec<u16>,
    pub only_there: Vec<u16>,
}

impl Geometry {
    pub(crate) fn of(shape: Shape) -> &'static Self {
        static CLASSIC: LazyLock<Geometry> = LazyLock::new(|| Geometry::new(Shape::CLASSIC));
        // There are only a few dozen shapes, so their tables can live for good.
        static OTHERS: LazyLock<Mutex<HashMap<Shape, &'static Geometry>>> = LazyLock::new(Mutex::default);
        if shape == Shape::CLASSIC {
            return &CLASSIC;
        }
        lock(&OTHERS).entry(shape).or_insert_with(|| Box::leak(Box::new(Self::new(shape))))
    }

    fn new(shape: Shape) -> Self {
        let size = shape.size();
        let indices = |cell| shape.units_of(cell).map(|unit| unit.index(size) as u8).collect();
        let units_of: Vec<Vec<u8>> = (0..shape.cells()).map(indices).collect();
        let unit_sets: Vec<u128> =
            units_of.iter().map(|units| units.iter().map(|unit| 1 << unit).sum()).collect();
        let cells_in = |units: u128| {
            (0..shape.cells() as u16)
                .filter(|&cell| unit_sets[usize::from(cell)] & units != 0)
                .collect::<Vec<_>>()
        };

        let units_of = units_of.iter().map(|own| std::array::from_fn(|at| own[at % own.len()])).collect();

        let unit_count = 3 * size + if shape.has_diagonals() { 2 } else { 0 };
        let units: Vec<Vec<u16>> = (0..unit_count).map(|unit| cells_in(1 << unit)).collect();
        let mut peers: Vec<Vec<u16>> = unit_sets.iter().map(|&units| cells_in(units)).collect();
        for (cell, peers) in peers.iter_mut().enumerate() {
            peers.retain(|&peer| usize::from(peer) != cell);
        }
        let crossing = |here: usize, there: usize| {
            let is_in = |unit: usize, cell: u16| unit_sets[usize::from(cell)] >> unit & 1 == 1;
            let (shared, only_here): (Vec<u16>, Vec<u16>) =
                units[here].iter().partition(|&&cell| is_in(there, cell));
            (here != there && shared.len() > 1).then(|| {
                let only_there = units[there].iter().copied().filter(|&cell| !is_in(here, cell)).collect();
                Crossing { shared, only_here, only_there }
            })
        };
        let crossings = (0..unit_count)
            .map(|here| (0..unit_count).filter_map(|there| crossing(here, there)).collect())
            .collect();
        Self { size, units, units_of, unit_sets, peers, crossings }
    }

    /// For each blank cell, its [`free_digits`](Self::free_digits); and none for the others.
    pub(crate) fn all_free_digits(&self, cells: &[u8]) -> Vec<u32> {
        let mut in_units = [0_u32; Unit::MAX];
        for (units, &digit) in self.units_of.iter().zip(cells).filter(|&(_, &digit)| digit != 0) {
            units.iter().for_each(|&unit| in_units[usize::from(unit)] |= 1 << (digit - 1));
        }
        let free = |units: &[u8; 5]| {
            units.iter().fold((1 << self.size) - 1, |free, &unit| free & !in_units[usize::from(unit)])
        };
        self.units_of
            .iter()
            .zip(cells)
            .map(|(units, &digit)| if digit == 0 { free(units) } else { 0 })
            .collect()
    }

    /// The digits, as bits from 0, that the filled cells around `cell` do not rule out.
    pub(crate) fn free_digits(&self, cells: &[u8], cell: usize) -> u32 {
        let seen = self.peers[cell].iter().fold(0_u32, |seen, &peer| seen | 1 << cells[usize::from(peer)]);
        !(seen >> 1) & ((1 << self.size) - 1)
    }
}

//! What is fixed about a square before the search: its lines, the order of its cells, and its symmetries.

use std::cmp::Reverse;

#[derive(Clone, Debug)]
pub(super) struct SquareLayout {
    pub order: usize,
    pub cells: Vec<CellLines>,
    /// The cells that are not given, in the order in which to fill them.
    pub plan: Vec<usize>,
    /// How many squares each one that respects the cells' `floor`s stands for.
    pub symmetries: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct CellLines {
    /// The indices of its row and its column among the lines.
    pub straight: [u8; 2],
    /// Bit 0 if it is on the main diagonal, and bit 1 if it is on the other.
    pub diagonals: u8,
    /// An earlier cell of the plan whose number must be smaller.
    pub floor: Option<u8>,
}

/// The diagonals are lines 0 and 1; the rows and columns follow.
pub(super) const DIAGONALS: usize = 2;

impl CellLines {
    #[inline(always)]
    pub(super) fn for_each_line(self, mut visit: impl FnMut(usize)) {
        visit(self.straight[0].into());
        visit(self.straight[1].into());
        if self.diagonals != 0 {
            (0..DIAGONALS).filter(|line| self.diagonals >> line & 1 == 1).for_each(visit);
        }
    }
}

impl SquareLayout {
    pub(super) fn new(order: usize, given: &[Option<i64>], breaks_symmetry: bool) -> Self {
        let cell = |index: usize| {
            let (row, column) = (index / order, index % order);
            let diagonals = u8::from(row == column) | u8::from(row + column == order - 1) << 1;
            CellLines {
                straight: [DIAGONALS + row, DIAGONALS + order + column].map(|line| line as u8),
                diagonals,
                floor: None,
            }
        };
        let mut layout =
            Self { order, cells: (0..order * order).map(cell).collect(), plan: Vec::new(), symmetries: 1 };
        layout.make_plan(given);
        if breaks_symmetry {
            layout.set_floors();
        }
        layout
    }

    /// The diagonals come first, since each of their cells is in three lines. After them, always a cell of the
    /// line that is nearest to full, so that last cells are forced as early as can be.
    fn make_plan(&mut self, given: &[Option<i64>]) {
        let mut open: Vec<usize> = (0..self.cells.len()).filter(|&cell| given[cell].is_none()).collect();
        while !open.is_empty() {
            let mut open_in = vec![0; DIAGONALS + 2 * self.order];
            open.iter().for_each(|&cell| self.cells[cell].for_each_line(|line| open_in[line] += 1));
            let urgency = |&place: &usize| {
                let CellLines { straight, diagonals, .. } = self.cells[open[place]];
                let [row, column] = straight.map(|line| open_in[usize::from(line)]);
                match diagonals {
                    0 => (Reverse(0), row.min(column), row.max(column)),
                    _ => (Reverse([0, 2, 1, 3][usize::from(diagonals)]), 0, 0),
                }
            };
            let next = (0..open.len()).min_by_key(urgency).unwrap_or(0);
            self.plan.push(open.remove(next));
        }
    }

    /// A square stays magic under its rotations and reflections, and when its rows and its columns are permuted
    /// alike in a way that keeps opposite ones opposite: 8 symmetries for order 3, and 32 for orders 4 and 5.
    /// With distinct numbers, exactly one image has the least diagonal number at the top left, the upper half of
    /// the main diagonal rising and below its mirror image, and the top right below the bottom left.
    fn set_floors(&mut self) {
        let (order, half, last) = (self.order, self.order / 2, self.order - 1);
        let mut set = |(row, column): (usize, usize), floor: usize| {
            self.cells[row * order + column].floor = Some(floor as u8)
        };
        for ring in 0..half {
            let (corner, far) = (ring * order + ring, last - ring);
            if ring > 0 {
                set((ring, ring), corner - order - 1);
            }
            set((far, far), corner);
            set((ring, far), 0);
            set((far, ring), if ring == 0 { last } else { 0 });
        }
        self.symmetries = (4 << half) * (1..=half as u64).product::<u64>();
    }
}

//! Lists of placements, and giving each placement a queen in one more row.

use backtrail_engine::simd::prelude::*;

/// The most placements in a list. Long lists keep each table of counts in the cache for longer.
pub(super) const CAPACITY: usize = 8192;
/// The parents that are taken up at a time.
const BATCH: usize = 64;
/// The most placements that wait, and so the most children that one pass makes.
const MAX_WAITING: usize = 2 * BATCH;

/// Placements, word by word. Each is its free columns, and its free diagonals of both directions.
#[repr(C, align(64))]
pub(super) struct PlacementBuffer<const LEN: usize> {
    pub columns: [u32; LEN],
    pub rising: [u32; LEN],
    pub falling: [u32; LEN],
    pub len: usize,
}

/// The placements that have the same rows. A whole vector may be read or written at the end.
pub(super) type PlacementList = PlacementBuffer<{ CAPACITY + MAX_LANES }>;

/// The parents that have more children to come. Their free columns move to the high half of the word, and the low
/// half holds the safe columns that are yet to be tried.
pub(super) type Waiting = PlacementBuffer<{ MAX_WAITING + MAX_LANES }>;

impl<const LEN: usize> PlacementBuffer<LEN> {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { columns: [0; LEN], rising: [0; LEN], falling: [0; LEN], len: 0 })
    }

    /// Leaves one placement in the buffer, with no queens yet.
    pub(super) fn start(&mut self, columns: u16, [rising, falling]: [u32; 2]) {
        (self.columns[0], self.rising[0], self.falling[0]) = (columns.into(), rising, falling);
        self.end_at(1);
    }

    #[inline(always)]
    pub(super) fn load<S: Lanes>(&self, simd: S, at: usize) -> [Vector<S>; 3] {
        [simd.load(&self.columns, at), simd.load(&self.rising, at), simd.load(&self.falling, at)]
    }

    #[inline(always)]
    fn store<S: Lanes>(&mut self, [columns, rising, falling]: [Vector<S>; 3], at: usize) {
        columns.store_slice(&mut self.columns[at..at + S::LANES]);
        rising.store_slice(&mut self.rising[at..at + S::LANES]);
        falling.store_slice(&mut self.falling[at..at + S::LANES]);
    }

    /// Writes the chosen lanes at `*len`, which stands in for the buffer's own length so as to stay in a register.
    #[inline(always)]
    fn pack<S: Lanes>(&mut self, simd: S, words: [Vector<S>; 3], chosen: Mask<S>, len: &mut usize) {
        simd.pack(words[0], chosen, &mut self.columns, *len);
        simd.pack(words[1], chosen, &mut self.rising, *len);
        simd.pack(words[2], chosen, &mut self.falling, *len);
        *len += simd.count(chosen);
    }

    /// Lanes past the end get no columns, which makes them inert.
    #[inline(always)]
    fn end_at(&mut self, len: usize) {
        self.len = len;
        self.columns[len..len + MAX_LANES].fill(0);
    }
}

/// How the diagonals line up with the columns of one row.
#[derive(Clone, Copy)]
pub(super) struct RowShifts<S: Lanes> {
    rising: Shift<S>,
    falling: Shift<S>,
}

impl<S: Lanes> RowShifts<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, [rising, falling]: [u32; 2]) -> Self {
        Self { rising: Shift::new(simd, rising), falling: Shift::new(simd, falling) }
    }

    #[inline(always)]
    pub(super) fn safe_columns(self, [columns, rising, falling]: [Vector<S>; 3]) -> Vector<S> {
        columns & self.rising.right(rising) & self.falling.right(falling)
    }

    #[inline(always)]
    fn with_queen(self, [columns, rising, falling]: [Vector<S>; 3], queen: Vector<S>) -> [Vector<S>; 3] {
        [columns ^ queen, rising ^ self.rising.left(queen), falling ^ self.falling.left(queen)]
    }
}

/// Fills `children` with the next ways to add a queen in one row to `parents`.
///
/// It has finished once all parents are taken up and none is waiting.
pub(super) struct AddRow<'a> {
    pub parents: &'a PlacementList,
    /// How many parents have been taken up.
    pub taken: &'a mut usize,
    pub waiting: &'a mut Waiting,
    pub children: &'a mut PlacementList,
    /// Those of the row's first square.
    pub diagonals: [u32; 2],
}

impl Kernel for AddRow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        let Self { parents, taken, waiting, children, diagonals } = self;
        let (row, mut made) = (RowShifts::new(simd, diagonals), 0);
        while made + MAX_WAITING <= CAPACITY {
            if waiting.len < BATCH && *taken < parents.len {
                let (end, mut kept) = (parents.len.min(*taken + BATCH).min(CAPACITY), waiting.len);
                for at in (*taken..end).step_by(S::LANES) {
                    let parent @ [columns, rising, falling] = parents.load(simd, at);
                    let safe = row.safe_columns(parent);
                    let untried = safe & (safe - 1);
                    children.pack(simd, row.with_queen(parent, safe ^ untried), safe.simd_ne(0), &mut made);
                    waiting.pack(
                        simd,
                        [columns << 16 | untried, rising, falling],
                        untried.simd_ne(0),
                        &mut kept,
                    );
                }
                *taken = end;
                waiting.end_at(kept);
            } else if waiting.len > 0 {
                // Each of these has a child, so the children need no packing.
                let (len, mut kept) = (waiting.len.min(MAX_WAITING), 0);
                for at in (0..len).step_by(S::LANES) {
                    let [halves, rising, falling] = waiting.load(simd, at);
                    let rest = halves & (halves - 1);
                    children.store::<S>(
                        row.with_queen([halves >> 16, rising, falling], halves ^ rest),
                        made + at,
                    );
                    waiting.pack(simd, [rest, rising, falling], (rest << 16).simd_ne(0), &mut kept);
                }
                made += len;
                waiting.end_at(kept);
            } else {
                break;
            }
        }
        children.end_at(made);
    }
}

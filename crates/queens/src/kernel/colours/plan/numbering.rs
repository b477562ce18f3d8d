//! Finding a piece from its number.
//!
//! The symmetries of an empty board map choices to choices. So only those whose sets are in a certain order of rank
//! are counted, and each is weighted by the number of images that it stands for.
//!
//! | Board | A flip | Sets that are counted |
//! | --- | --- | --- |
//! | odd | mirrors the sets | near rows <= near columns, each only up to mirroring |
//! | even | exchanges near with far, and complements | near rows <= far rows <= near columns >= far columns |
//!
//! Given queens leave no symmetry, and then every choice is counted once.

use super::groups::{Group, OpenLines, Rank, images};
use super::piece::{FarColumns, Piece, open_lines};
use crate::Board;

/// The pieces of one count.
pub(in super::super) struct PieceNumbering {
    given: Board,
    near: usize,
    layers: Vec<Layer>,
    series: Vec<PieceSeries>,
    len: u64,
}

/// All the choices with one number of dark queens. Each list is in order of rank.
struct Layer {
    near_rows: Vec<Group>,
    far_rows: Vec<Group>,
    near_columns: Vec<ColumnSet>,
    far_columns: Vec<ColumnSet>,
}

/// One set of columns, with the rank and the weight of its group.
#[derive(Clone, Copy)]
struct ColumnSet {
    set: u16,
    rank: Option<Rank>,
    weight: u64,
}

/// The pieces that have the same near rows, in the order of their far rows and then their near columns.
struct PieceSeries {
    first_piece: u64,
    layer: usize,
    near_rows: usize,
}

impl PieceNumbering {
    pub(in super::super) fn new(given: &Board, is_twin: bool) -> Self {
        let layers = layers(given, is_twin);
        let (mut series, mut len) = (Vec::new(), 0);
        for (index, layer) in layers.iter().enumerate() {
            for (near_rows, group) in layer.near_rows.iter().enumerate() {
                series.push(PieceSeries { first_piece: len, layer: index, near_rows });
                len += layer.partners(group).map(|(_, columns)| columns.len() as u64).sum::<u64>();
            }
        }
        Self { given: given.clone(), near: near_parity(is_twin), layers, series, len }
    }

    pub(in super::super) fn len(&self) -> u64 {
        self.len
    }

    /// `number` must be below [`len`](Self::len).
    pub(in super::super) fn get(&self, number: u64) -> Piece<'_> {
        let series = &self.series[self.series.partition_point(|series| series.first_piece <= number) - 1];
        let layer = &self.layers[series.layer];
        let near_rows = &layer.near_rows[series.near_rows];
        let (far_rows, near_columns) = layer.nth_partner(near_rows, (number - series.first_piece) as usize);

        let weight = near_rows.weight
            * near_columns.weight
            * by_rows(near_rows, far_rows)
            * by_rank(near_rows.rank.max(far_rows.rank), near_columns.rank);
        let far_columns = layer
            .far_columns
            .iter()
            .map(|far| FarColumns { set: far.set, weight: weight * by_rank(far.rank, near_columns.rank) });
        Piece {
            given: &self.given,
            near: self.near,
            near_rows: &near_rows.sets,
            far_rows: &far_rows.sets,
            near_columns: near_columns.set,
            far_columns: far_columns.filter(|far| far.weight > 0).collect(),
        }
    }
}

impl Layer {
    /// The far rows that go with `near_rows`, each with the near columns that go with both.
    fn partners<'a>(&'a self, near_rows: &Group) -> impl Iterator<Item = (&'a Group, &'a [ColumnSet])> {
        self.far_rows.iter().filter(move |far_rows| by_rows(near_rows, far_rows) > 0).map(move |far_rows| {
            let rows = near_rows.rank.max(far_rows.rank);
            let first = self.near_columns.partition_point(|columns| by_rank(rows, columns.rank) == 0);
            (far_rows, &self.near_columns[first..])
        })
    }

    fn nth_partner(&self, near_rows: &Group, mut place: usize) -> (&Group, ColumnSet) {
        for (far_rows, near_columns) in self.partners(near_rows) {
            match near_columns.get(place) {
                Some(&columns) => return (far_rows, columns),
                None => place -= near_columns.len(),
            }
        }
        unreachable!("the place is below the length of the series")
    }
}

/// The weight that comes from a symmetry which exchanges two ranks, of which the first should be the lower.
fn by_rank(lower: Option<Rank>, higher: Option<Rank>) -> u64 {
    lower.zip(higher).map_or(1, |(lower, higher)| images(lower.cmp(&higher)))
}

/// The weight that comes from turning an even board upside down. That exchanges near and far rows and complements
/// both, so where they are the same group, it is the complement that decides.
fn by_rows(near: &Group, far: &Group) -> u64 {
    if far.rank.is_some() && near.rank == far.rank && near.against_image == far.against_image {
        images(near.against_image)
    } else {
        by_rank(near.rank, far.rank)
    }
}

/// The twin plan takes the odd lines as near, where the usual one takes the even lines.
fn near_parity(is_twin: bool) -> usize {
    usize::from(is_twin)
}

fn layers(given: &Board, is_twin: bool) -> Vec<Layer> {
    let near = near_parity(is_twin);
    let (rows, columns) = open_lines(given);
    let lines = |open: [u16; 2], parity: usize| OpenLines::new(given.size(), parity, open[parity], is_twin);
    let (near_rows, far_rows) = (lines(rows, near), lines(rows, 1 - near));
    let (near_columns, far_columns) = (lines(columns, near), lines(columns, 1 - near));

    type Gather = fn(&OpenLines, usize) -> Vec<Group>;
    let (near_groups, far_groups): (Gather, Gather) = if given.queens().next().is_some() {
        (OpenLines::unranked, OpenLines::unranked)
    } else if given.size() % 2 == 1 {
        (OpenLines::ranked_up_to_mirroring, OpenLines::unranked)
    } else {
        (OpenLines::ranked, OpenLines::ranked)
    };

    let mut layers = Vec::new();
    for near_queens in 0..=near_rows.len().min(near_columns.len()) {
        // The other near rows hold light queens, and each of those takes a far column.
        let far_queens = far_columns.len().checked_sub(near_rows.len() - near_queens);
        if let Some(far_queens) = far_queens.filter(|&queens| queens <= far_rows.len()) {
            layers.push(Layer {
                near_rows: near_groups(&near_rows, near_queens),
                far_rows: far_groups(&far_rows, far_queens),
                near_columns: one_by_one(&near_groups(&near_columns, near_queens)),
                far_columns: one_by_one(&far_groups(&far_columns, far_queens)),
            });
        }
    }
    layers
}

fn one_by_one(groups: &[Group]) -> Vec<ColumnSet> {
    let mut all = Vec::new();
    for group in groups {
        all.extend(group.sets.iter().map(|&set| ColumnSet { set, rank: group.rank, weight: group.weight }));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Variant;

    fn numbering(size: usize, is_twin: bool) -> PieceNumbering {
        PieceNumbering::new(&Board::empty(size, Variant::Standard), is_twin)
    }

    fn binomial(from: usize, chosen: usize) -> u64 {
        (0..chosen as u64).fold(1, |ways, taken| ways * (from as u64 - taken) / (taken + 1))
    }

    #[test]
    fn the_weights_add_up_to_all_choices() {
        for (size, is_twin) in (1..=22).flat_map(|size| [(size, false), (size, true)]) {
            let (evens, odds) = (size - size / 2, size / 2);
            let all: u64 =
                (0..=odds).map(|odd| (binomial(evens, odd + size % 2) * binomial(odds, odd)).pow(2)).sum();
            let (numbering, mut counted) = (numbering(size, is_twin), 0);
            for piece in (0..numbering.len()).map(|number| numbering.get(number)) {
                let weights: u64 = piece.far_columns.iter().map(|columns| columns.weight).sum();
                counted += weights * (piece.near_rows.len() * piece.far_rows.len()) as u64;
            }
            assert_eq!(counted, all, "{size}, {is_twin}");
        }
    }

    /// Stored files of both plans rely on these.
    #[test]
    fn large_boards_keep_their_numbering() {
        let describe = |(size, is_twin)| {
            let numbering = numbering(size, is_twin);
            let Piece { near_rows, far_rows, near_columns, far_columns, .. } =
                numbering.get(numbering.len() / 7 * 4);
            let weights: u64 = far_columns.iter().map(|columns| columns.weight).sum();
            format!(
                "{} {:x} {:x} {near_columns:x} {:x} {weights}",
                numbering.len(),
                near_rows[0],
                far_rows[0],
                far_columns[0].set
            )
        };
        assert_eq!(
            [(27, false), (27, true), (28, false), (28, true), (32, false)].map(describe),
            [
                "40435414 2669 12c3 3a43 1c07 13728",
                "23357114 116b 27e1 5f8 3c0f 24024",
                "74463668 321b 2571 1a47 3619 26512",
                "74463668 25b1 27c1 12f8 2363 26704",
                "4196413113 c07b cb83 db05 dc19 76200"
            ]
        );
    }
}

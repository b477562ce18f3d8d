//! A picture of a problem that the lab can draw properly.

/// One square of a board, or one vertex of a graph.
///
/// The lab fills in the first two kinds itself, from [`Problem::settled`](super::Problem::settled) and the values that are left.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spot {
    /// Shows this aspect's value, or else those that it has left.
    Aspect(usize),
    /// Has a piece if this aspect takes this value, and is crossed out if it cannot.
    Choice {
        /// The aspect.
        aspect: usize,
        /// The value that puts the piece here.
        value: usize,
    },
    /// A note beside the problem itself, such as a sum.
    Note(String),
    /// Nothing can be here.
    Wall,
    /// An empty place, with any text.
    Floor(String),
    /// A place that is in use, with any text.
    Route(String),
}

/// How the spots lie.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// In rows.
    Board {
        /// The length of a row.
        columns: usize,
        /// The rows and columns of a box, if it has boxes.
        boxes: Option<(usize, usize)>,
    },
    /// One at each vertex.
    Graph {
        /// Each vertex's name.
        names: Vec<String>,
        /// The ends of each edge.
        edges: Vec<(usize, usize)>,
    },
}

/// A board or a graph of [`Spot`]s. See [`Problem::diagram`](super::Problem::diagram).
///
/// ```
/// use backtrail::{Diagram, Spot};
///
/// // A 4x4 Sudoku, whose cells are the aspects.
/// let diagram = Diagram::board(4, (0..16).map(Spot::Aspect)).boxes(2, 2).value_names(["1", "2", "3", "4"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Diagram {
    #[doc(hidden)]
    pub arrangement: Arrangement,
    #[doc(hidden)]
    pub spots: Vec<Spot>,
    #[doc(hidden)]
    pub value_names: Vec<String>,
}

impl Diagram {
    /// The most spots of a board, and of a graph, that the lab draws.
    pub const MAX_SQUARES: usize = 10_000;
    /// See [`MAX_SQUARES`](Self::MAX_SQUARES).
    pub const MAX_VERTICES: usize = 200;

    /// A board with this many `columns`, whose `squares` come row by row.
    pub fn board(columns: usize, squares: impl IntoIterator<Item = Spot>) -> Self {
        let arrangement = Arrangement::Board { columns: columns.max(1), boxes: None };
        Self { arrangement, spots: squares.into_iter().collect(), value_names: Vec::new() }
    }

    /// A graph of named `vertices`, which count from 0. Values are drawn as colours.
    pub fn graph(
        vertices: impl IntoIterator<Item = (String, Spot)>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let (names, spots): (Vec<String>, Vec<Spot>) = vertices.into_iter().unzip();
        let edges = edges.into_iter().filter(|&(a, b)| a.max(b) < spots.len()).collect();
        Self { arrangement: Arrangement::Graph { names, edges }, spots, value_names: Vec::new() }
    }

    /// Draws a board's squares in boxes of this many `rows` and `columns`.
    pub fn boxes(mut self, rows: usize, columns: usize) -> Self {
        if let Arrangement::Board { boxes, .. } = &mut self.arrangement {
            *boxes = Some((rows.max(1), columns.max(1)));
        }
        self
    }

    /// What the values from 0 on are written as. By default, they count from 1.
    pub fn value_names(self, names: impl IntoIterator<Item: ToString>) -> Self {
        Self { value_names: names.into_iter().map(|name| name.to_string()).collect(), ..self }
    }

    /// Whether it has spots, and no more than the lab draws.
    #[doc(hidden)]
    pub fn is_drawable(&self) -> bool {
        let is_board = matches!(self.arrangement, Arrangement::Board { .. });
        (1..=if is_board { Self::MAX_SQUARES } else { Self::MAX_VERTICES }).contains(&self.spots.len())
    }

    /// What `value` is written as.
    #[doc(hidden)]
    pub fn value_name(&self, value: usize) -> String {
        self.value_names.get(value).cloned().unwrap_or_else(|| (value + 1).to_string())
    }
}

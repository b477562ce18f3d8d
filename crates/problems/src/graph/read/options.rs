//! What a caller can say about a graph file.

/// How a file lists a graph, for the files that do not say so themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// DIMACS: `p edge 3 2`, then `e 1 2` for each edge. Also PACE: `p tw 3 2`, then `1 2`.
    Dimacs,
    /// Each row is an edge; other fields than its two ends are no vertices.
    Edges,
    /// Each row is a vertex and its neighbours.
    Adjacency,
    /// Each row is a group whose members all conflict, such as one student's exams. A `label:` is ignored.
    Groups,
    /// A square table of numbers, with or without labels, in which every entry but 0 is an edge.
    Matrix,
    /// The numbers of vertices and of edges, then an edge on each row.
    Counted,
    /// METIS: the numbers of vertices and of edges, then each vertex's neighbours on a line.
    Metis,
}

impl GraphFormat {
    /// Every format.
    pub const ALL: &[Self] =
        &[Self::Dimacs, Self::Edges, Self::Adjacency, Self::Groups, Self::Matrix, Self::Counted, Self::Metis];

    /// The name that `--input-format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dimacs => "dimacs",
            Self::Edges => "edges",
            Self::Adjacency => "adjacency",
            Self::Groups => "groups",
            Self::Matrix => "matrix",
            Self::Counted => "counted",
            Self::Metis => "metis",
        }
    }
}

/// Settings for [`Graph::read_with`](crate::graph::Graph::read_with).
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) format: Option<GraphFormat>,
    pub(super) directed: bool,
    pub(super) columns: Option<[String; 2]>,
    pub(super) header: Option<bool>,
    pub(super) weight: Option<String>,
    pub(super) needs_weights: bool,
    pub(super) ignored: Vec<String>,
}

impl ReadOptions {
    /// What [`ignore`](Self::ignore) can leave out.
    pub const IGNORABLE: [&str; 7] =
        ["comments", "count", "directions", "labels", "missing", "titles", "weights"];

    /// Tells the layout and the columns from the content. Edges go both ways unless the file says otherwise.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the file in this format.
    #[must_use]
    pub fn format(self, format: GraphFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Whether every edge leads only from its first vertex to its second.
    #[must_use]
    pub fn directed(self, directed: bool) -> Self {
        Self { directed, ..self }
    }

    /// Reads the file as a table whose edges are in these columns: two headings, or two numbers counted from 1.
    #[must_use]
    pub fn columns(self, from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { columns: Some([from.into(), to.into()]), ..self }
    }

    /// Whether the first row, below any title, names the columns.
    #[must_use]
    pub fn header(self, has_header: bool) -> Self {
        Self { header: Some(has_header), ..self }
    }

    /// Whether weights that are unclear, missing or unreadable are an error. Otherwise the graph then has none,
    /// with a warning.
    #[must_use]
    pub fn needs_weights(self, needs_weights: bool) -> Self {
        Self { needs_weights, ..self }
    }

    /// Takes the weights from this column or key: a heading, or a number counted from 1.
    #[must_use]
    pub fn weight(self, column: impl Into<String>) -> Self {
        Self { weight: Some(column.into()), needs_weights: true, ..self }
    }

    /// Leaves out one of the [`IGNORABLE`](Self::IGNORABLE) parts of a file. Reading fails on any other word.
    #[must_use]
    pub fn ignore(mut self, what: impl Into<String>) -> Self {
        self.ignored.push(what.into());
        self
    }

    pub(super) fn ignores(&self, what: &str) -> bool {
        self.ignored.iter().any(|ignored| ignored == what)
    }

    pub(super) fn has_groups(&self) -> bool {
        self.format == Some(GraphFormat::Groups)
    }

    /// The layout in words, if the rows are lists.
    pub(super) fn lists(&self) -> &'static str {
        if self.has_groups() { "groups" } else { "adjacency lists" }
    }

    /// Whether the caller has left the layout open.
    pub(super) fn is_open(&self) -> bool {
        self.format.is_none() && self.columns.is_none()
    }
}

//! Reading a graph. One layout is named for the whole file, and that layout's parser accounts for every line.
//!
//! - [`sniff`] knows the layouts that announce themselves at the head of the file.
//! - [`numbered`] has the formats that programs exchange, whose vertices are numbers.
//! - [`json`] has JSON, and Python's spelling of it.
//! - [`typed`] has what people type or export: arrows, lists, and rows of cells.
//! - [`table`] decides what rows of cells mean, whether they came from text or from JSON.
//! - [`cells`], [`names`] and [`headings`] are what those three share.

mod builder;
mod cells;
mod foreign;
mod headings;
mod json;
mod names;
mod numbered;
mod options;
mod sniff;
mod source;
mod table;
mod typed;

use std::fmt;

pub use options::{GraphFormat, ReadOptions};

use self::builder::Builder;
use self::numbered::{dimacs, graph6, matrix_market, metis};
use self::sniff::Layout;
use self::source::Source;
use super::Graph;
use crate::text::{Input, InputError};

/// A graph, and how its file was understood. It displays as `a matrix: 6 vertices, 10 edges`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The graph.
    pub graph: Graph,
    /// The layout in words, with the columns that were used if it is a table.
    pub layout: String,
}

impl fmt::Display for Reading {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (vertices, edges) = (self.graph.vertices().len(), self.graph.edge_count());
        let vertex_noun = if vertices == 1 { "vertex" } else { "vertices" };
        let edge_noun = if edges == 1 { "edge" } else { "edges" };
        write!(formatter, "{}: {vertices} {vertex_noun}, {edges} {edge_noun}", self.layout)
    }
}

const EDGES_OR_ADJACENCY: &str = "say which with `.format(edges)` or `.format(adjacency)`";

/// An error or a warning, before the file's name is put to it.
pub(crate) struct Fault {
    line: Option<u64>,
    message: String,
}

impl From<InputError> for Fault {
    fn from(error: InputError) -> Self {
        fault(error.line(), error.message())
    }
}

type Result<T, E = Fault> = std::result::Result<T, E>;

fn fault(line: impl Into<Option<u64>>, message: impl Into<String>) -> Fault {
    Fault { line: line.into(), message: message.into() }
}

fn no_graph() -> Fault {
    fault(None, "there is no graph in it; list the edges as `a b` or the neighbours as `a: b, c`, one a line")
}

impl Graph {
    /// Reads a graph, and returns it with any warnings. With no `format`, it is told from the content.
    ///
    /// Edges go both ways unless `directed` is set, or the file says that they have a direction.
    ///
    /// # Errors
    ///
    /// As [`read_with`](Self::read_with).
    pub fn read(
        input: Input,
        format: Option<GraphFormat>,
        directed: bool,
    ) -> Result<(Self, Vec<InputError>), InputError> {
        let (reading, warnings) = Self::read_with(input, &ReadOptions { format, directed, columns: None })?;
        Ok((reading.graph, warnings))
    }

    /// Reads a graph, and returns it with a description of its layout and any warnings.
    ///
    /// ```
    /// use backtrail::Input;
    /// use backtrail::graph::{Graph, ReadOptions};
    ///
    /// let input = Input::from_bytes("games.csv", "week,home,away\n1,Leeds,York\n2,York,Hull\n");
    /// let (reading, _warnings) = Graph::read_with(input, &ReadOptions::new().columns("home", "away"))?;
    /// assert_eq!(reading.to_string(), "a table, columns `home` and `away`: 3 vertices, 2 edges");
    /// # Ok::<(), backtrail::InputError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the input is malformed, ambiguous or empty, or past [`MAX_VERTICES`](super::MAX_VERTICES),
    /// [`MAX_EDGES`](super::MAX_EDGES) or 1 GiB of text.
    pub fn read_with(input: Input, options: &ReadOptions) -> Result<(Reading, Vec<InputError>), InputError> {
        let file = input.name().to_owned();
        let locate = |fault: Fault| InputError::new(&file, fault.line, fault.message);
        let mut builder = Builder::new(options.directed);
        let layout = parse(Source::new(input)?, options, &mut builder).map_err(locate)?;
        let (graph, warnings) = builder.finish();
        Ok((Reading { graph, layout }, warnings.into_iter().map(locate).collect()))
    }
}

/// Gives the graph to `builder`, and returns the layout in words.
fn parse(mut source: Source, options: &ReadOptions, builder: &mut Builder) -> Result<String> {
    let layout = sniff::layout(&mut source, options)?;
    if options.columns.is_some() && !matches!(layout, Layout::Json | Layout::Typed) {
        return Err(fault(None, "this file is not a table, so it has no columns; drop `.columns()`"));
    }
    match layout {
        Layout::Dimacs => dimacs::read(&mut source, builder),
        Layout::MatrixMarket => matrix_market::read(&mut source, builder),
        Layout::Graph6 => graph6::read(&source.rest()?, builder),
        Layout::Metis => metis::read(&source.rest()?, builder),
        Layout::Json => json::read(source.rest()?, options, builder),
        Layout::Typed => typed::read(source.rest()?, options, builder),
    }
}

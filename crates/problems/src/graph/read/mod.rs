//! Reading a graph. One layout is named for the whole file, and that layout's parser accounts for every line.
//!
//! - [`numbered`] has the formats that programs exchange, whose vertices are numbers.
//! - [`json`] has JSON, and Python's spelling of it.
//! - [`typed`] has what people type or export: arrows, lists, and rows of cells.
//! - [`table`] decides what rows of cells mean, whether they came from text or from JSON.
//!
//! All give their edges to a [`Builder`], with any other fields, among which [`weights`] then chooses.

mod builder;
mod foreign;
mod headings;
mod json;
mod members;
mod names;
mod numbered;
mod options;
mod table;
mod typed;
mod weights;

use std::fmt;

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::{Fault, Input, InputError, Scan, fault};
use backtrail_message::{Message, Remedy, message};
pub use options::{GraphFormat, ReadOptions};

use self::builder::{Builder, NO_FIELDS, Way, check_size};
use self::numbered::{dimacs, graph6, matrix_market, metis};
use super::Graph;

/// A graph, and how its file was understood. It displays as `a matrix: 6 vertices, 10 edges`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The graph.
    pub graph: Graph,
    /// The layout in words, with the columns that were used if it is a table.
    pub layout: String,
    /// If it is a table, the two columns that hold the ends of the edges: their headings, or else their numbers from 1.
    pub columns: Option<[String; 2]>,
}

impl fmt::Display for Reading {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (vertices, edges) = (self.graph.vertices().len(), self.graph.edge_count());
        let vertex_noun = if vertices == 1 { "vertex" } else { "vertices" };
        let edge_noun = if edges == 1 { "edge" } else { "edges" };
        write!(formatter, "{}: {vertices} {vertex_noun}, {edges} {edge_noun}", self.layout)
    }
}

/// The remedy for a file that could be in either of two formats.
fn say_which(one: &str, other: &str) -> Message {
    message!["say which with ", Remedy::word("format", one), " or ", Remedy::word("format", other)]
}

type Result<T, E = Fault> = std::result::Result<T, E>;
type HashSet<T> = std::collections::HashSet<T, foldhash::fast::RandomState>;
type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
/// A line's number and its text.
type Line<'a> = (u64, &'a str);

fn no_graph() -> Fault {
    fault(None, "there is no graph in it; list the edges as `a b` or the neighbours as `a: b, c`, one a line")
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    Scan::new(text.as_bytes())
        .map(|(line, bytes)| (line, str::from_utf8(bytes).expect("cut between characters")))
}

/// Whether a line is neither empty nor marked as a comment.
fn is_content(text: &str) -> bool {
    let text = text.trim_start();
    !(text.is_empty() || text.starts_with(['#', '%']) || text.starts_with("//"))
}

fn content(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    lines(text).filter(|(_, text)| is_content(text))
}

impl Graph {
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
    /// If the input is malformed, ambiguous or empty, or past a million vertices, 20 million edges or 1 GiB of text.
    pub fn read_with(
        mut input: Input,
        options: &ReadOptions,
    ) -> Result<(Reading, Vec<InputError>), InputError> {
        let bytes = input.read_all()?;
        let text = String::from_utf8_lossy(&bytes);
        let locate = |fault: Fault| fault.in_file(input.name());
        let mut builder = Builder::new(&text, options);
        let layout = parse(input.name(), &mut builder).map_err(locate)?;
        let (reading, warnings) = builder.finish(layout).map_err(locate)?;
        Ok((reading, warnings.into_iter().map(locate).collect()))
    }
}

/// Gives the graph to `builder`, and returns the layout in words.
fn parse(file: &str, builder: &mut Builder<'_>) -> Result<String> {
    let (text, options) = (builder.text, builder.options);
    if let Some(unknown) =
        options.ignored.iter().find(|what| !ReadOptions::IGNORABLE.contains(&what.as_str()))
    {
        let takes = format!(" takes {}, not {}", ReadOptions::IGNORABLE.join(", "), excerpt(unknown));
        return Err(fault(None, message![Remedy::setting("ignore"), takes]));
    }
    foreign::refuse(file, text, options)?;
    let read = match options.format {
        Some(GraphFormat::Dimacs) => dimacs::read,
        Some(GraphFormat::Metis) => metis::read,
        _ if matrix_market::banner(text).is_some() => matrix_market::read,
        None if graph6::fits(text) => graph6::read,
        None if dimacs::fits(text) => dimacs::read,
        _ if json::fits(text) => return json::read(builder),
        None if options.is_open() && options.header.is_none() && metis::fits(text) => metis::read,
        _ => return typed::read(builder),
    };
    if options.columns.is_some() || options.header.is_some() {
        refuse!(None, "this file is not a table, so it has no columns or header; drop the setting for them");
    }
    read(builder).map(str::to_owned)
}

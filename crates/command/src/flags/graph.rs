//! Reading the graph that `color`, `path` and `compare` work on.

use std::path::Path;

use anyhow::{Result, ensure};
use backtrail_problems::graph::{Graph, GraphFormat, ReadOptions};

use super::{HeaderFlags, InputFlags, values};
use crate::terminal::messages;

// A doc comment here would replace each subcommand's own help.
#[derive(clap::Args)]
pub struct GraphFlags {
    /// The layout of the graph [default: detected]
    #[arg(long, value_name = "NAME", value_parser = values::named(GraphFormat::ALL, GraphFormat::name), hide_short_help = true)]
    input_format: Option<GraphFormat>,
    /// The table's columns with the two ends of each edge, by heading or counted from 1 [default: by the header]
    #[arg(long, value_name = "A,B", value_parser = two_columns, conflicts_with = "input_format", hide_short_help = true)]
    columns: Option<(String, String)>,
    #[command(flatten)]
    header: HeaderFlags,
    /// Leave these parts of the graph's file out, where a message asks
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = ReadOptions::IGNORABLE, hide_short_help = true)]
    ignore: Vec<String>,
    #[command(flatten)]
    pub input: InputFlags,
}

fn two_columns(text: &str) -> Result<(String, String), &'static str> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [from, to] if !from.is_empty() && !to.is_empty() => Ok((from.to_owned(), to.to_owned())),
        _ => Err("expected two columns, such as source,target or 2,3"),
    }
}

impl GraphFlags {
    fn ignores_weights(&self) -> bool {
        self.ignore.iter().any(|what| what == "weights")
    }

    /// Reads the graph without its weights, and unless `quiet` is set, says how its file was understood. `directed` is
    /// `None` where directions do not matter.
    pub fn read(&self, file: &Path, directed: Option<bool>, quiet: bool) -> Result<Graph> {
        ensure!(
            !self.ignores_weights(),
            "only path --shortest and --longest use weights; drop --ignore weights"
        );
        let options =
            directed.map_or(ReadOptions::new().ignore("directions"), |is| ReadOptions::new().directed(is));
        self.read_with(file, options.ignore("weights"), quiet)
    }

    /// As [`read`](Self::read), with the weights in this `column` or in the only one that could hold them.
    pub fn read_weighted(
        &self,
        file: &Path,
        directed: bool,
        column: Option<&str>,
        quiet: bool,
    ) -> Result<Graph> {
        let mut options = ReadOptions::new().directed(directed).needs_weights(true);
        if let Some(column) = column {
            ensure!(!self.ignores_weights(), "--weight and --ignore weights contradict each other; drop one");
            options = options.weight(column);
        }
        self.read_with(file, options, quiet)
    }

    fn read_with(&self, file: &Path, mut options: ReadOptions, quiet: bool) -> Result<Graph> {
        for what in &self.ignore {
            options = options.ignore(what);
        }
        if let Some(has_header) = self.header.has_header() {
            options = options.header(has_header);
        }
        if let Some(format) = self.input_format {
            options = options.format(format);
        }
        if let Some((from, to)) = &self.columns {
            options = options.columns(from, to);
        }
        let reading = self.input.read(file, |input| Graph::read_with(input, &options))?;
        if !quiet {
            messages::note(format_args!("read {reading}"));
        }
        Ok(reading.graph)
    }
}

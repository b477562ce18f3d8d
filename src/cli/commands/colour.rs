//! `backtrail color`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use backtrail::graph::Graph;
use backtrail::problems::colouring::{self, Colouring, Propagation};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::graph_file::GraphFlags;
use crate::cli::exit::Exit;
use crate::cli::flags::{self, CommonFlags, GoalFlags};
use crate::cli::job_flags::JobFlags;
use crate::cli::report::{self, Style};
use crate::cli::session::Session;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A vertex and its colour on each line
    Lines,
    /// The same as --json
    Json,
    /// Graphviz
    Dot,
}

#[derive(clap::Args)]
pub struct Args {
    /// A graph: an edge list, CSV, adjacency lists, a matrix, JSON, DIMACS and more; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The number of colours [default: the fewest that will do, which is printed first]
    #[arg(short = 'k', long, visible_alias = "colors")]
    colours: Option<usize>,
    #[command(flatten)]
    layout: GraphFlags,
    /// How to write a colouring
    #[arg(long, value_enum, default_value = "lines", conflicts_with = "json")]
    format: Format,
    /// How much to deduce after each choice; the graph is then searched as it is
    #[arg(long, value_name = "LEVEL", requires = "colours", value_parser = flags::named(Propagation::ALL, Propagation::name))]
    propagate: Option<Propagation>,
    #[command(flatten)]
    goal: GoalFlags,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    common: CommonFlags,
}

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let goal = self.job.goal(&self.goal, self.goal.or_first())?;
        ensure!(
            self.colours.is_some() || goal.wants_one(),
            "listing or counting colourings needs a number of colours; add -k"
        );
        let mut common = self.job.apply(&self.common)?;
        common.output.json |= self.format == Format::Json;
        Session::run(&common, std::slice::from_ref(&self.file), |session| {
            let graph = self.layout.read(&self.file, false, common.output.quiet)?;
            let write = if self.format == Format::Dot { colouring::to_dot } else { colouring::to_lines };
            let text = |colours: &Vec<usize>| write(&graph, colours).trim_end().to_owned();
            let json = |colours: &Vec<usize>| {
                graph.vertices().map(|vertex| (graph.name(vertex), colours[vertex] + 1)).collect::<Value>()
            };
            let is_right = |colours: &Vec<usize>| {
                colouring::is_proper(&graph, colours, self.colours.unwrap_or(usize::MAX))
            };
            let style = Style { text: &text, json: &json, is_right: &is_right };
            match self.colours {
                Some(k) => {
                    let question =
                        self.propagate.into_iter().fold(Colouring::new(&graph, k)?, Colouring::propagation);
                    session.answer(&question, goal, self.goal.limit, &style)
                }
                None => self.minimise(session, &graph, &style),
            }
        })
    }

    fn minimise(&self, session: &Session<'_>, graph: &Graph, style: &Style<'_, Vec<usize>>) -> Result<Exit> {
        // On a huge graph, getting the best colouring out takes a moment.
        session.supervisor.allow(Duration::from_secs(5));
        let outcome = colouring::chromatic_number(graph, &session.search(None))?;
        let bounds = outcome.so_far();
        report::verify(colouring::is_proper(graph, &bounds.colouring, bounds.at_most))?;
        let proved = outcome.is_complete().then_some(bounds.at_most);
        if session.is_json() {
            let solution = (style.json)(&bounds.colouring);
            session.json("solved", &outcome, json!({ "chromatic_number": proved, "at_least": bounds.at_least, "at_most": bounds.at_most, "solution": solution }))?;
        } else {
            match proved {
                Some(number) if self.format == Format::Dot => {
                    session.line(format_args!("// chromatic number {number}"))?
                }
                Some(number) => session.line(number)?,
                None => {}
            }
            session.line((style.text)(&bounds.colouring))?;
        }
        session.conclude(
            &outcome,
            &format!("; the chromatic number is from {} to {}", bounds.at_least, bounds.at_most),
            Exit::Answered,
        )
    }
}

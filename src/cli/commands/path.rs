//! `backtrail path`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use backtrail::Goal;
use backtrail::graph::Graph;
use backtrail::problems::route::Journey;

use crate::cli::exit::Exit;
use crate::cli::flags::{GraphFlags, JOB_FLAGS, SolveFlags};
use crate::cli::session::{Session, Style};

#[derive(clap::Args)]
pub struct Args {
    /// A graph: an edge list, CSV, adjacency lists, a matrix, JSON, DIMACS and more; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The vertex to start at
    #[arg(long, value_name = "NAME")]
    from: String,
    /// The vertex to reach
    #[arg(long, value_name = "NAME")]
    to: String,
    /// A path with the fewest edges; weights are ignored
    #[arg(long, conflicts_with_all = ["goal", "limit"], conflicts_with_all = JOB_FLAGS)]
    shortest: bool,
    /// Follow each edge only from its first vertex; edges written as `a -> b` always are
    #[arg(long)]
    directed: bool,
    #[command(flatten)]
    layout: GraphFlags,
    #[command(flatten)]
    solve: SolveFlags,
}

pub fn journey(graph: &Graph, from: &str, to: &str) -> Result<Journey> {
    let find = |name: &str| {
        graph
            .find(name.trim())
            .with_context(|| format!("the graph has no vertex `{name}`; check the spelling"))
    };
    Journey::new(graph, find(from)?, find(to)?).context("the graph lacks one of the two vertices")
}

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let (mode, settings) = self.solve.resolve(Goal::First)?;
        Session::run(&settings.reading(&self.file), |session| {
            let graph = self.layout.read(&self.file, self.directed, session.settings.quiet)?;
            let journey = journey(&graph, &self.from, &self.to)?;
            let names =
                |route: &Vec<usize>| route.iter().map(|&vertex| graph.name(vertex)).collect::<Vec<_>>();
            let style = Style {
                text: &|route| names(route).join(" -> "),
                json: &|route| names(route).into(),
                is_right: &|route| journey.is_route(route),
            };
            if self.shortest {
                session.report_one(&session.search(|search| journey.shortest(&search)), &style)
            } else {
                session.answer(&journey, &mode, &style)
            }
        })
    }
}

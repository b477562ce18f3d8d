//! `backtrail path`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use backtrail::graph::Graph;
use backtrail::problems::route::Journey;

use super::graph_file::GraphFlags;
use crate::cli::exit::Exit;
use crate::cli::flags::{CommonFlags, GoalFlags};
use crate::cli::job_flags::{self, JobFlags};
use crate::cli::report::Style;
use crate::cli::session::Session;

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
    #[arg(long, conflicts_with_all = ["goal", "limit"], conflicts_with_all = job_flags::IDS)]
    shortest: bool,
    /// Follow each edge only from its first vertex; edges written as `a -> b` always are
    #[arg(long)]
    directed: bool,
    #[command(flatten)]
    layout: GraphFlags,
    #[command(flatten)]
    goal: GoalFlags,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    common: CommonFlags,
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
        let goal = self.job.goal(&self.goal, self.goal.or_first())?;
        Session::run(&self.job.apply(&self.common)?, std::slice::from_ref(&self.file), |session| {
            let graph = self.layout.read(&self.file, self.directed, self.common.output.quiet)?;
            let journey = journey(&graph, &self.from, &self.to)?;
            let names =
                |route: &Vec<usize>| route.iter().map(|&vertex| graph.name(vertex)).collect::<Vec<_>>();
            let style = Style {
                text: &|route| names(route).join(" -> "),
                json: &|route| names(route).into(),
                is_right: &|route| journey.is_route(route),
            };
            if self.shortest {
                session.report_one(&journey.shortest(&session.search(None)), &style)
            } else {
                session.answer(&journey, goal, self.goal.limit, &style)
            }
        })
    }
}

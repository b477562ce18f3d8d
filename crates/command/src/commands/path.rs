//! `backtrail path`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use backtrail_engine::Goal;
use backtrail_problems::graph::Graph;
use backtrail_problems::route::{Journey, Tour};

use crate::exit::Exit;
use crate::flags::{GivenFlags, GraphFlags, JOB_FLAGS, SolveFlags, needs};
use crate::session::{Session, Style};

const NO_SUCH_VERTEX: &str = "the graph lacks one of the two vertices";

#[derive(clap::Args)]
pub struct Args {
    /// A graph: an edge list, CSV, adjacency lists, a matrix, JSON, DIMACS and more; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The vertex to start at
    #[arg(long, value_name = "NAME", required_unless_present_any = ["hamiltonian", "cycle"])]
    from: Option<String>,
    /// The vertex to reach
    #[arg(long, value_name = "NAME", required_unless_present_any = ["hamiltonian", "cycle"])]
    to: Option<String>,
    /// Visit every vertex; --from and --to may then be left out
    #[arg(long, conflicts_with = "shortest")]
    hamiltonian: bool,
    /// With --hamiltonian, return to the start
    #[arg(long, requires = "hamiltonian", conflicts_with_all = ["to", "shortest"])]
    cycle: bool,
    /// A path with the least weight, or if the file has no weights, the fewest edges
    #[arg(long, conflicts_with_all = ["goal", "limit"], conflicts_with_all = JOB_FLAGS)]
    shortest: bool,
    /// A path with the greatest weight, or if the file has no weights, the most edges
    #[arg(long, conflicts_with_all = ["goal", "limit", "shortest", "hamiltonian", "cycle"], conflicts_with_all = JOB_FLAGS)]
    longest: bool,
    /// For --shortest and --longest, the column or key with the weights [default: the only one with numbers]
    #[arg(long, value_name = "COLUMN", hide_short_help = true)]
    weight: Option<String>,
    /// Follow each edge only from its first vertex; edges written as `a -> b` always are
    #[arg(long)]
    directed: bool,
    #[command(flatten)]
    layout: GraphFlags,
    #[command(flatten)]
    solve: SolveFlags,
}

fn vertex(graph: &Graph, name: &str) -> Result<usize> {
    graph.find(name.trim()).with_context(|| format!("the graph has no vertex `{name}`; check the spelling"))
}

pub fn journey(graph: &Graph, from: &str, to: &str) -> Result<Journey> {
    Journey::new(graph, vertex(graph, from)?, vertex(graph, to)?).context(NO_SUCH_VERTEX)
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        let (mode, settings) = self.solve.resolve(Goal::First)?;
        if self.shortest {
            needs::check_without_backtracker(given, "--shortest is found by going outwards from the start")?;
        }
        let abilities = if self.hamiltonian { Tour::ABILITIES } else { Journey::ABILITIES };
        // The longest path takes a search of the whole tree.
        self.solve.common.check(given, abilities, if self.longest { Goal::All } else { mode.goal() })?;
        let uses_weights = self.shortest || self.longest;
        ensure!(
            uses_weights || self.weight.is_none(),
            "--weight is for --shortest and --longest; add one of them"
        );
        Session::run(&settings.reading(&self.file), |session| {
            let quiet = session.settings.quiet;
            let graph = if uses_weights {
                self.layout.read_weighted(&self.file, self.directed, self.weight.as_deref(), quiet)?
            } else {
                self.layout.read(&self.file, Some(self.directed), quiet)?
            };
            let names =
                |route: &Vec<usize>| route.iter().map(|&vertex| graph.name(vertex)).collect::<Vec<_>>();
            let (text, json) = (&|route: &_| names(route).join(" -> "), &|route: &_| names(route).into());
            let Some((from, to)) = self.from.as_ref().zip(self.to.as_ref()).filter(|_| !self.hamiltonian)
            else {
                let tour = self.tour(&graph)?;
                return session.answer(
                    &tour,
                    &mode,
                    &Style { text, json, is_right: &|route| tour.is_route(route) },
                );
            };
            let journey = journey(&graph, from, to)?;
            let style = Style { text, json, is_right: &|route| journey.is_route(route) };
            if !uses_weights {
                return session.answer(&journey, &mode, &style);
            }
            let (outcome, total): (_, fn(&Graph, &[usize]) -> _) = if self.shortest {
                (session.search(|search| journey.shortest(&search)), Graph::lightest_total)
            } else {
                session.check(&journey, Goal::All)?;
                (session.search(|search| journey.longest(&search)), Graph::heaviest_total)
            };
            let route = outcome.so_far().as_ref().filter(|_| graph.is_weighted());
            session.report_best(&outcome, &style, route.and_then(|route| total(&graph, route)))
        })
    }

    fn tour(&self, graph: &Graph) -> Result<Tour> {
        let [from, to] =
            [&self.from, &self.to].map(|name| name.as_ref().map(|name| vertex(graph, name)).transpose());
        let (from, to) = (from?, to?);
        if self.cycle && (from.is_none() || graph.vertices().len() == 1) {
            return Ok(Tour::cycle(graph));
        }
        Tour::path(graph, from, if self.cycle { from } else { to }).context(NO_SUCH_VERTEX)
    }
}

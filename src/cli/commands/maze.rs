//! `backtrail maze`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use backtrail::problems::route::Maze;

use crate::cli::exit::Exit;
use crate::cli::flags::{CommonFlags, GoalFlags};
use crate::cli::input::InputFlags;
use crate::cli::job_flags::{self, JobFlags};
use crate::cli::output::Output;
use crate::cli::report::Style;
use crate::cli::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// A maze: `#` text with S and G, micromouse text, or a PNG; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    /// A route with the fewest steps
    #[arg(long, conflicts_with_all = ["goal", "limit"], conflicts_with_all = job_flags::IDS)]
    shortest: bool,
    /// Write a copy of the maze, in the same format, with the route drawn in; `-` is stdout
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "count", "limit"], conflicts_with_all = job_flags::IDS)]
    draw: Option<PathBuf>,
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
        let inputs = std::slice::from_ref(&self.file);
        Session::run(&self.job.apply(&self.common)?, inputs, |session| {
            let maze = Maze::read(self.input.open(&self.file)?)?;
            session.summary(format_args!("read a maze: {} by {} cells", maze.width(), maze.height()))?;
            let style = Style::<Vec<usize>> {
                text: &|route| maze.steps(route),
                json: &|route| maze.steps(route).into(),
                is_right: &|route| maze.is_route(route),
            };
            let outcome = match goal {
                _ if self.shortest => maze.shortest(&session.search(None)),
                goal if goal.wants_one() => session.find(&maze, goal)?,
                goal => return session.answer(&maze, goal, self.goal.limit, &style),
            };
            if let (Some(path), Some(route)) = (&self.draw, outcome.so_far()) {
                let copy = Output::open(Some(path), inputs)?;
                (&copy).write_all(&maze.draw(route))?;
                copy.commit()?;
            }
            session.report_one(&outcome, &style)
        })
    }
}

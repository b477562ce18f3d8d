//! `backtrail maze`.

use std::path::PathBuf;

use anyhow::Result;
use backtrail::Goal;
use backtrail::problems::route::Maze;

use crate::cli::exit::Exit;
use crate::cli::flags::{InputFlags, JOB_FLAGS, SolveFlags};
use crate::cli::session::{Mode, Session, Style};

#[derive(clap::Args)]
pub struct Args {
    /// A maze: `#` text with S and G, micromouse text, or a PNG; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    /// A route with the fewest steps
    #[arg(long, conflicts_with_all = ["goal", "limit"], conflicts_with_all = JOB_FLAGS)]
    shortest: bool,
    /// Write a copy of the maze, in the same format, with the route drawn in; `-` is stdout
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "count", "limit"], conflicts_with_all = JOB_FLAGS)]
    draw: Option<PathBuf>,
    #[command(flatten)]
    solve: SolveFlags,
}

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let (mode, mut settings) = self.solve.resolve(Goal::First)?;
        settings.files.add_extra("--draw", self.draw.as_ref());
        Session::run(&settings.reading(&self.file), |session| {
            let maze = Maze::read(self.input.open(&self.file)?)?;
            session.summary(format_args!("read a maze: {} by {} cells", maze.width(), maze.height()))?;
            let style = Style::<Vec<usize>> {
                text: &|route| maze.steps(route),
                json: &|route| maze.steps(route).into(),
                is_right: &|route| maze.is_route(route),
            };
            let outcome = match mode {
                _ if self.shortest => session.search(|search| maze.shortest(&search)),
                Mode::One(goal) => session.find(&maze, goal)?,
                _ => return session.answer(&maze, &mode, &style),
            };
            if let (Some(_), Some(route)) = (&self.draw, outcome.so_far()) {
                session.write_extra("--draw", &maze.draw(route))?;
            }
            session.report_one(&outcome, &style)
        })
    }
}

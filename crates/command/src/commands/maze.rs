//! `backtrail maze`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use backtrail_engine::{Goal, Instance};
use backtrail_problems::graph::MAX_VERTICES;
use backtrail_problems::route::{Maze, Tour};

use crate::exit::Exit;
use crate::flags::{GivenFlags, InputFlags, JOB_FLAGS, SolveFlags, needs};
use crate::session::{Mode, Session, Style};
use crate::terminal::format::FileFormat;

#[derive(clap::Args)]
pub struct Args {
    /// A maze: `#` text with S and G or A and B, micromouse text, or a PNG; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    /// A route with the fewest steps
    #[arg(long, conflicts_with_all = ["goal", "limit"], conflicts_with_all = JOB_FLAGS)]
    shortest: bool,
    /// Visit every cell of the floor
    #[arg(long, conflicts_with = "shortest")]
    hamiltonian: bool,
    /// With --hamiltonian, return to the start instead of ending at a goal
    #[arg(long, requires = "hamiltonian")]
    cycle: bool,
    /// Write a copy of the maze, in the same format, with the route drawn in; `-` is stdout
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "count", "limit"], conflicts_with_all = JOB_FLAGS)]
    draw: Option<PathBuf>,
    #[command(flatten)]
    solve: SolveFlags,
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        let (mode, mut settings) = self.solve.resolve(Goal::First)?;
        if self.shortest {
            needs::check_without_backtracker(given, "--shortest is found by a breadth-first search")?;
        }
        self.solve.common.check(
            given,
            if self.hamiltonian { Tour::ABILITIES } else { Maze::ABILITIES },
            mode.goal(),
        )?;
        settings.files.add_extra("--draw", self.draw.as_ref(), &[FileFormat::Text, FileFormat::Png]);
        Session::run(&settings.reading(&self.file), |session| {
            let maze = Maze::read(self.input.open(&self.file)?)?;
            session.summary(format_args!("read a maze: {} by {} cells", maze.width(), maze.height()))?;
            session
                .check_extra("--draw", if maze.is_image() { FileFormat::Png } else { FileFormat::Text })?;
            if self.hamiltonian {
                let tour = if self.cycle { maze.hamiltonian_cycles() } else { maze.hamiltonian_paths() };
                let tour = tour.with_context(|| {
                    format!(
                        "the maze is too large for --hamiltonian: the limit is {MAX_VERTICES} cells of floor"
                    )
                })?;
                self.answer(session, &mode, &maze, &tour, &|route| tour.is_route(route))
            } else {
                self.answer(session, &mode, &maze, &maze, &|route| maze.is_route(route))
            }
        })
    }

    fn answer(
        &self,
        session: &Session<'_>,
        mode: &Mode,
        maze: &Maze,
        question: &dyn Instance<Solution = Vec<usize>>,
        is_right: &(dyn Fn(&Vec<usize>) -> bool + Sync),
    ) -> Result<Exit> {
        let style = Style::<Vec<usize>> {
            text: &|route| maze.steps(route),
            json: &|route| maze.steps(route).into(),
            is_right,
        };
        let outcome = match mode {
            _ if self.shortest => session.search(|search| maze.shortest(&search)),
            Mode::One(goal) => session.find(question, *goal)?,
            _ => return session.answer(question, mode, &style),
        };
        if let (Some(_), Some(route)) = (&self.draw, outcome.so_far()) {
            session.write_extra("--draw", &maze.draw(route))?;
        }
        session.report_one(&outcome, &style)
    }
}

//! `backtrail sudoku print`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use backtrail_engine::Goal;
use backtrail_sudoku::{Answer, Batch, Grid, Sheet, Status, Symbols, Task};

use super::grid_flags::GridFlags;
use super::printer::{MOST_IN_A_BOOKLET, caption};
use super::read_flags::ReadFlags;
use crate::exit::Exit;
use crate::flags::{CommonFlags, GivenFlags};
use crate::session::Session;
use crate::terminal::format::FileFormat;
use crate::terminal::text::counted;
use crate::terminal::{messages, remedies};

#[derive(clap::Args)]
pub struct Args {
    /// Files of puzzles, perhaps gzipped; `-` is stdin
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Add the hardest technique and the rating to each caption, up to 9x9
    #[arg(long)]
    rated: bool,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    grid: GridFlags,
    #[command(flatten)]
    common: CommonFlags,
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        self.common.check(given, Task::Solve.abilities(), Goal::First)?;
        if given.value("--format") != Some("html") {
            given.refuse(&["--format", "--json"], "a booklet is always a page of HTML; drop it")?;
        }
        let mut settings = self.common.settings()?;
        (settings.format, settings.formats) = (FileFormat::Html, vec![FileFormat::Html]);
        settings.files.inputs.clone_from(&self.files);
        Session::run(&settings, |session| {
            let mut puzzles = Vec::new();
            self.read.for_each_puzzle(&self.files, &self.grid, session, &mut |puzzle| {
                ensure!(
                    puzzles.len() < MOST_IN_A_BOOKLET,
                    "a booklet holds at most {MOST_IN_A_BOOKLET} puzzles; split them"
                );
                puzzles.push(puzzle);
                Ok(())
            })?;
            ensure!(
                !self.rated
                    || puzzles.iter().any(|puzzle| Task::RateByTechnique.refusal(&puzzle.grid).is_none()),
                "--rated is for puzzles up to 9x9 with no special rules but diagonals, and there is none; drop it"
            );
            let grids: Vec<Grid> = puzzles.iter().map(|puzzle| puzzle.grid.clone()).collect();
            let ask = |task, grids: &[Grid]| Batch::new(task).run(grids, &session.search_settings());
            let solved = ask(Task::Solve, &grids);
            let graded = ask(Task::Rate, &grids);
            let rated = ask(Task::RateByTechnique, if self.rated { &grids } else { &[] });
            session.stop_searching();
            if let Some(stopped) =
                [&solved, &graded, &rated].into_iter().find(|outcome| !outcome.is_complete())
            {
                return session.conclude(stopped, "; no booklet was written", Exit::Stopped);
            }

            let (mut sheet, mut faults) = (Sheet::new(Symbols::DIGITS), 0);
            for (place, (puzzle, answer)) in puzzles.iter().zip(solved.so_far()).enumerate() {
                let Some(solution) = answer.solution.as_ref().filter(|_| answer.status == Status::Unique)
                else {
                    let cause = if answer.status == Status::None {
                        "it has no solution"
                    } else {
                        "it has several solutions"
                    };
                    messages::note(remedies::describe(&puzzle.fault(cause)));
                    faults += 1;
                    continue;
                };
                let rating = rated.so_far().get(place).and_then(Answer::rating);
                sheet.spell_with(puzzle.symbols);
                sheet.add(&puzzle.grid, solution, &caption(graded.so_far()[place].difficulty, rating));
            }
            if faults > 0 {
                bail!(
                    "a booklet needs one solution for each puzzle; correct {} above",
                    counted(faults, "puzzle")
                );
            }
            session.line(sheet)?;
            session.summary(format_args!("a booklet of {}", counted(puzzles.len(), "puzzle")))?;
            session.conclude(&solved, "", Exit::Answered)
        })
    }
}

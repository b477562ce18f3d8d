//! `backtrail cover`.

use std::path::PathBuf;

use anyhow::Result;
use backtrail::problems::cover::Cover;

use crate::cli::exit::Exit;
use crate::cli::flags::{CommonFlags, GoalFlags};
use crate::cli::input::InputFlags;
use crate::cli::job_flags::JobFlags;
use crate::cli::messages::counted;
use crate::cli::report::Style;
use crate::cli::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// A line of items, secondary ones after a `|`, then one option a line; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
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
        Session::run(&self.job.apply(&self.common)?, std::slice::from_ref(&self.file), |session| {
            let cover = self.input.read(&self.file, Cover::read)?;
            let (items, options) = (counted(cover.items(), "item"), counted(cover.options(), "option"));
            session.summary(format_args!("read DLX: {items}, {options}"))?;
            let options = |chosen: &Vec<usize>| {
                chosen.iter().map(|&index| cover.option(index).collect()).collect::<Vec<Vec<_>>>()
            };
            let style = Style {
                // The final newline makes a solution of one option a block like any other.
                text: &|chosen| options(chosen).iter().map(|option| option.join(" ") + "\n").collect(),
                json: &|chosen| options(chosen).into(),
                is_right: &|chosen| cover.is_solved_by(chosen),
            };
            session.answer(&cover, goal, self.goal.limit, &style)
        })
    }
}

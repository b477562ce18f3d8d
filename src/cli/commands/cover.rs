//! `backtrail cover`.

use std::path::PathBuf;

use anyhow::Result;
use backtrail::Goal;
use backtrail::problems::cover::Cover;

use crate::cli::exit::Exit;
use crate::cli::flags::{InputFlags, SolveFlags};
use crate::cli::session::{Session, Style};
use crate::cli::terminal::text::counted;

#[derive(clap::Args)]
pub struct Args {
    /// A line of items, secondary ones after a `|`, then one option a line; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    solve: SolveFlags,
}

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let (mode, settings) = self.solve.resolve(Goal::First)?;
        Session::run(&settings.reading(&self.file), |session| {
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
            session.answer(&cover, &mode, &style)
        })
    }
}

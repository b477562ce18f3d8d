//! `backtrail cover`.

use std::path::PathBuf;

use anyhow::Result;
use backtrail_engine::Goal;
use backtrail_problems::cover::{Cover, CoverFormat, CoverReader};
use serde_json::{Value, json};

use crate::exit::Exit;
use crate::flags::{GivenFlags, HeaderFlags, InputFlags, SolveFlags, values};
use crate::session::{Session, Style};
use crate::terminal::text::counted;

#[derive(clap::Args)]
pub struct Args {
    /// A line of items, secondary ones after a `|`, then one option a line; or a 0/1 matrix; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The layout of the file [default: detected]
    #[arg(long, value_name = "NAME", value_parser = values::named(CoverFormat::ALL, CoverFormat::name), hide_short_help = true)]
    input_format: Option<CoverFormat>,
    /// Leave out a matrix's columns, by name or number; `count`, its size line; or `secondary-only` options
    #[arg(long, value_name = "WHAT", value_delimiter = ',', hide_short_help = true)]
    ignore: Vec<String>,
    #[command(flatten)]
    header: HeaderFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    solve: SolveFlags,
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        let (mode, settings) = self.solve.resolve(Goal::First)?;
        self.solve.common.check(given, Cover::ABILITIES, mode.goal())?;
        let mut reader = CoverReader::default().format(self.input_format).header(self.header.has_header());
        for what in &self.ignore {
            reader = reader.ignore(what);
        }
        Session::run(&settings.reading(&self.file), |session| {
            let cover = self.input.read(&self.file, |input| {
                let (cover, warnings) = reader.read(input)?;
                cover.check_goal(mode.goal())?;
                Ok((cover, warnings))
            })?;
            let (items, options) = (counted(cover.items(), "item"), counted(cover.options(), "option"));
            let layout = if cover.row_label(0).is_some() { "a 0/1 matrix" } else { "DLX" };
            session.summary(format_args!("read {layout}: {items}, {options}"))?;
            let items = |index: usize| cover.option(index).collect::<Vec<_>>();
            // The final newline makes a solution of one option a block like any other.
            let line = |&index: &usize| match cover.row_label(index) {
                Some(label) => format!("row {label}: {}\n", items(index).join(" ")),
                None => items(index).join(" ") + "\n",
            };
            let value = |&index: &usize| match cover.row_label(index) {
                Some(label) => json!({ "row": label, "items": items(index) }),
                None => items(index).into(),
            };
            let style = Style::<Vec<usize>> {
                text: &|chosen| chosen.iter().map(line).collect(),
                json: &|chosen| chosen.iter().map(value).collect::<Value>(),
                is_right: &|chosen| cover.is_solved_by(chosen),
            };
            session.answer(&cover, &mode, &style)
        })
    }
}

//! `backtrail magic`.

use anyhow::{Result, ensure};
use backtrail_engine::Goal;
use backtrail_problems::magic::{Magic, Square};
use serde_json::json;

use crate::exit::Exit;
use crate::flags::values::square;
use crate::flags::{GivenFlags, SolveFlags, needs};
use crate::session::{Mode, Session, Style};
use crate::terminal::format::FileFormat;
use crate::terminal::text::csv_row;

/// Past this order, no count of squares of distinct numbers would finish.
const MAX_COUNT_ORDER: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// The number of rows and of columns, up to 11
    #[arg(value_name = "N", id = "size")]
    order: usize,
    /// The numbers to use, separated by commas or spaces; they may repeat or be negative [default: 1 to N*N]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, value_parser = numbers)]
    numbers: Option<SignedNumbers>,
    /// A given cell, counted from 1; repeat it for more
    #[arg(long, visible_alias = "given", value_name = "ROW,COL=NUMBER", value_parser = placed_number)]
    place: Vec<((usize, usize), i64)>,
    /// Count or list squares up to rotation and reflection
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    solve: SolveFlags,
}

#[derive(Clone)]
struct SignedNumbers(Vec<i64>);

fn numbers(text: &str) -> Result<SignedNumbers, String> {
    let words = text
        .split(|letter: char| letter.is_whitespace() || ",;".contains(letter))
        .filter(|word| !word.is_empty());
    words
        .map(|word| word.parse().map_err(|_| format!("`{word}` is not a whole number")))
        .collect::<Result<_, _>>()
        .map(SignedNumbers)
}

fn placed_number(text: &str) -> Result<((usize, usize), i64), &'static str> {
    let parsed = text
        .rsplit_once(['=', ','])
        .and_then(|(cell, number)| Some((square(cell).ok()?, number.trim().parse().ok()?)));
    parsed.ok_or("expected a row and a column, counted from 1, and a number, such as 2,2=5")
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        let mut magic = match &self.numbers {
            Some(SignedNumbers(numbers)) => Magic::with_numbers(self.order, numbers)?,
            None => Magic::new(self.order)?,
        };
        for &((row, column), number) in &self.place {
            magic = magic.place(row, column, number)?;
        }
        if self.unique {
            magic = magic.unique()?;
        }
        let (mode, mut settings) = self.solve.resolve(Goal::First)?;
        self.solve.common.check(given, &needs::abilities_of(&magic, Magic::ABILITIES), mode.goal())?;
        let is_endless = self.order > MAX_COUNT_ORDER && self.numbers.is_none() && self.place.is_empty();
        ensure!(
            !is_endless
                || !matches!(mode, Mode::Count { limit: None })
                || self.solve.common.search.is_bounded(),
            "a count past order {MAX_COUNT_ORDER} would never finish; give some cells with --place, or set --limit"
        );
        let is_table = mode.goal() != Goal::Count && settings.format == FileFormat::Csv;
        settings.offer(FileFormat::Csv);
        let style = Style::<Square> {
            text: &|square| if is_table { csv_row(square.cells()) } else { square.to_string() },
            json: &|square| json!(square.cells().chunks(square.order()).collect::<Vec<_>>()),
            is_right: &|square| magic.is_solved_by(square),
        };
        Session::run(&settings, |session| {
            if is_table {
                let name = |cell| format!("r{}c{}", cell / self.order + 1, cell % self.order + 1);
                session.heading(csv_row((0..self.order * self.order).map(name)))?;
            }
            session.answer(&magic, &mode, &style)
        })
    }
}

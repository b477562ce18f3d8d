//! `backtrail game`.

use anyhow::{Result, ensure};
use backtrail_engine::Goal;
use backtrail_problems::game::{self, GameTree, MAX_PLIES, Mnk, Value};
use clap::{Subcommand, value_parser};
use serde_json::json;

use crate::exit::Exit;
use crate::flags::{CommonFlags, GivenFlags, JOB_FLAGS, JobFlags, needs};
use crate::session::{Mode, Session};

#[derive(Subcommand)]
pub enum Command {
    /// Three in a row on a 3x3 board
    Tictactoe(Args),
    /// K in a row on a board of M rows and N columns
    Mnk {
        /// Rows
        m: usize,
        /// Columns
        n: usize,
        /// Marks in a row that win
        k: usize,
        #[command(flatten)]
        args: Args,
    },
}

#[derive(clap::Args)]
pub struct Args {
    /// X, O or . for each cell, such as X.O/.X./...; X moves first [default: the empty board]
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,
    /// Look only this many moves ahead, and estimate from there
    #[arg(long, value_name = "PLIES", value_parser = value_parser!(u32).range(1..=i64::from(MAX_PLIES)), conflicts_with_all = JOB_FLAGS)]
    depth: Option<u32>,
    /// Count the games that can follow instead
    #[arg(long, conflicts_with = "depth")]
    count: bool,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    common: CommonFlags,
}

impl Command {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        let ((m, n, k), args) = match self {
            Self::Tictactoe(args) => ((3, 3, 3), args),
            Self::Mnk { m, n, k, args } => ((*m, *n, *k), args),
        };
        let mut position = Mnk::new(m, n, k)?;
        if let Some(text) = &args.position {
            // A position may start with dashes, so the parser hands us any flag that it does not know.
            let is_flag = text.starts_with("--")
                && text.contains(|letter: char| letter.is_ascii_lowercase() && !"xo".contains(letter));
            ensure!(!is_flag, "this subcommand has no flag {text}; see --help");
            position = position.with_position(text)?;
        }
        let is_count = args.count || args.job.is_set();
        if !is_count {
            needs::check_without_backtracker(given, "without --count a position is analysed by alpha-beta")?;
        }
        args.common.check(given, GameTree::<Mnk>::ABILITIES, Goal::Count)?;
        if !is_count {
            return Session::run(&args.common.settings()?, |session| analyse(session, &position, args.depth));
        }
        let (mode, settings) = args.common.resolve(&args.job, Mode::Count { limit: None })?;
        let mode = mode.naming(
            format!("game mnk {m} {n} {k} {}", args.position.as_deref().unwrap_or_default()).trim_end(),
        );
        Session::run(&settings, |session| session.count(&GameTree::new(position), &mode))
    }
}

fn analyse(session: &Session<'_>, position: &Mnk, depth: Option<u32>) -> Result<Exit> {
    let outcome = session.search(|search| game::analyse(position, depth, &search));
    let Some(analysis) = outcome.so_far() else {
        if session.is_json() {
            session.json("", &outcome, json!({}))?;
        }
        return session.conclude(&outcome, "; try --depth", Exit::Stopped);
    };
    let squares: Vec<[usize; 2]> = {
        let mut cells = analysis.best_moves.clone();
        cells.sort_unstable();
        cells
            .into_iter()
            .map(|cell| position.square(cell))
            .map(|(row, column)| [row + 1, column + 1])
            .collect()
    };
    let (value, plies, estimate) = match analysis.value {
        Value::Win(plies) => ("win", Some(plies), None),
        Value::Loss(plies) => ("loss", Some(plies), None),
        Value::Draw => ("draw", None, None),
        Value::Estimate(estimate) => ("undecided", None, Some(estimate)),
    };
    let to_move = position.to_move();
    if session.is_json() {
        let fields = json!({
            "to_move": to_move,
            "value": value,
            "plies": plies,
            "estimate": estimate,
            "best_moves": squares,
        });
        session.json("solved", &outcome, fields)?;
    } else {
        session.line(format_args!("{value}\nto move: {to_move}"))?;
        if let Some(plies) = plies {
            session.line(format_args!("plies: {plies}"))?;
        }
        if let Some(estimate) = estimate {
            session.line(format_args!("estimate: {estimate}"))?;
        }
        session.line(format_args!(
            "best moves:{}",
            squares.iter().map(|[row, column]| format!(" {row},{column}")).collect::<String>()
        ))?;
    }
    session.conclude(&outcome, "", Exit::Answered)
}

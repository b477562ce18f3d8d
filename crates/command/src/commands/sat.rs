//! `backtrail sat`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use backtrail_engine::{Goal, Outcome};
use backtrail_problems::sat::{Cnf, CnfPart, CnfReader, Propagation};
use serde_json::{Value, json};

use crate::exit::Exit;
use crate::flags::{GivenFlags, InputFlags, SolveFlags, needs, values};
use crate::session::{Mode, Session, Style, verify};
use crate::terminal::format::FileFormat;
use crate::terminal::output::Closing;
use crate::terminal::text::counted;

const PROOF: &str = "--proof";

/// Literals on one `v` line of a single model, which keeps it within the competitions' 4096 characters.
const LITERALS_A_LINE: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// A formula in DIMACS CNF; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    /// Leave out these parts of the file: the header's count, weights, or a projection
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = values::named(CnfPart::ALL, CnfPart::name), hide_short_help = true)]
    ignore: Vec<CnfPart>,
    /// How much to deduce after each choice [default: look-ahead]
    #[arg(long, value_name = "LEVEL", value_parser = values::named(Propagation::ALL, Propagation::name), hide_short_help = true)]
    propagate: Option<Propagation>,
    /// If there is no model, write a proof of that to FILE, in the DRAT format; implies --learn on
    #[arg(long, value_name = "FILE", conflicts_with_all = ["propagate", "tree", "trace", "watch"])]
    proof: Option<PathBuf>,
    #[command(flatten)]
    solve: SolveFlags,
}

fn literals(model: &[bool]) -> impl Iterator<Item = i64> {
    model.iter().zip(1..).map(|(&is_true, variable)| if is_true { variable } else { -variable })
}

/// The model on `v` lines of at most `width` numbers, ending in 0.
fn value_lines(model: &[bool], width: usize) -> String {
    let numbers: Vec<String> = literals(model).chain([0]).map(|literal| literal.to_string()).collect();
    numbers.chunks(width).map(|line| format!("v {}", line.join(" "))).collect::<Vec<_>>().join("\n")
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        let (mode, mut settings) = self.solve.resolve(Goal::First)?;
        settings.unanswered.text = mode.goal().wants_one().then_some("s UNKNOWN");
        if self.proof.is_some() {
            ensure!(
                matches!(mode, Mode::One(_)),
                "a proof is for a search for one model; drop --proof, or use --first or --any"
            );
            ensure!(
                self.proof.as_deref() != Some(Path::new("-")),
                "a proof cannot go to stdout, since it is kept only if the formula is refuted; name a file"
            );
            ensure!(
                given.value("--learn") != Some("off"),
                "a proof comes from learning; drop --learn off or --proof"
            );
        }
        settings.files.add_extra(PROOF, self.proof.as_ref(), &[FileFormat::Text]);
        let reader = self.ignore.iter().copied().fold(CnfReader::default(), CnfReader::ignore);
        Session::run(&settings.reading(&self.file), |session| {
            let mut cnf = self.input.read(&self.file, |input| {
                let (cnf, warnings) = reader.read(input)?;
                cnf.check_goal(mode.goal())?;
                Ok((cnf, warnings))
            })?;
            if let Some(level) = self.propagate {
                cnf = cnf.propagation(level);
            }
            let (variables, clauses) =
                (counted(cnf.variables(), "variable"), counted(cnf.clauses().count(), "clause"));
            let projection = cnf.projection().filter(|_| mode.goal() == Goal::Count);
            if projection.is_some() {
                let reason = "a projected count always has a cache, and searches in its own way; drop it";
                given.refuse(&[needs::HEURISTICS, needs::VIEWS, &["--engine"]].concat(), reason)?;
                if given.value("--cache") == Some("off") {
                    given.refuse(&["--cache"], reason)?;
                }
            }
            self.solve.common.check(given, Cnf::ABILITIES, mode.goal())?;
            let projection = projection.map_or(String::new(), |shown| {
                format!(", projected on {}", counted(shown.len(), "variable"))
            });
            session.summary(format_args!("read DIMACS CNF: {variables}, {clauses}{projection}"))?;
            let style = Style::<Vec<bool>> {
                text: &|model| value_lines(model, usize::MAX),
                json: &|model| literals(model).collect::<Value>(),
                is_right: &|model| cnf.is_satisfied_by(model),
            };
            match mode {
                Mode::One(goal) if self.proof.is_some() => {
                    announce(session, &prove(session, &cnf, goal)?, &style)
                }
                Mode::One(goal) => announce(session, &session.find(&cnf, goal)?, &style),
                _ => session.answer(&cnf, &mode, &style),
            }
        })
    }
}

/// Searches, and keeps the proof if there is no model.
fn prove(session: &Session<'_>, cnf: &Cnf, goal: Goal) -> Result<Outcome<Option<Vec<bool>>>> {
    let file = session.extra(PROOF);
    let outcome = session.search(|search| cnf.find_or_refute(&search, goal, file))?;
    if outcome.is_complete() && outcome.so_far().is_none() {
        file.close(Closing::Whole)?;
        session.summary("wrote the proof")?;
    } else {
        session.summary("no proof was written, since the formula was not refuted")?;
    }
    Ok(outcome)
}

fn announce(
    session: &Session<'_>,
    outcome: &Outcome<Option<Vec<bool>>>,
    style: &Style<'_, Vec<bool>>,
) -> Result<Exit> {
    let model = outcome.so_far().as_ref();
    verify(model.is_none_or(style.is_right))?;
    let (status, exit) = match model {
        Some(_) => ("satisfiable", Exit::Satisfiable),
        None if outcome.is_complete() => ("unsatisfiable", Exit::Unsatisfiable),
        None => ("unknown", Exit::Stopped),
    };
    if session.is_json() {
        session.json(status, outcome, json!({ "solution": model.map(style.json) }))?;
    } else if exit == Exit::Stopped {
        session.status("s UNKNOWN")?;
    } else {
        session.line(format_args!("s {}", status.to_uppercase()))?;
        if let Some(model) = model {
            session.line(value_lines(model, LITERALS_A_LINE))?;
        }
    }
    session.conclude(outcome, "", exit)
}

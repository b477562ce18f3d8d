//! `backtrail formula`.

use anyhow::{Result, anyhow};
use backtrail_engine::Goal;
use backtrail_problems::sat::{Class, Formula, SyntaxError};
use serde_json::{Value, json};

use crate::exit::Exit;
use crate::flags::{GivenFlags, InputFlags, JOB_FLAGS, SolveFlags};
use crate::session::{Session, Style};

#[derive(clap::Args)]
pub struct Args {
    /// A formula such as 'a and not b -> c'; `-` reads it from stdin
    #[arg(default_value = "-", allow_hyphen_values = true)]
    text: String,
    /// Print `tautology`, `contradiction` or `contingent`
    #[arg(long, conflicts_with_all = ["goal", "limit"], conflicts_with_all = JOB_FLAGS)]
    classify: bool,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    solve: SolveFlags,
}

/// Parses a formula; an error shows the text around the fault, with a caret under it.
pub fn parse(text: &str, input: &InputFlags) -> Result<Formula> {
    if text == "-" {
        return Ok(Formula::read(input.open(text.as_ref())?)?);
    }
    text.parse().map_err(|error: SyntaxError| {
        let start = error.column().saturating_sub(40);
        let around: String = text
            .chars()
            .skip(start)
            .take(78)
            .map(|letter| if letter.is_control() { ' ' } else { letter })
            .collect();
        anyhow!("{error}\n  {around}\n  {:>1$}", "^", error.column() - start)
    })
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        let (mode, mut settings) = self.solve.resolve(Goal::First)?;
        self.solve.common.check(given, Formula::ABILITIES, mode.goal())?;
        if self.text == "-" {
            settings = settings.reading("-");
        } else {
            given.refuse(&["--encoding"], "the formula is not read from stdin; drop it")?;
        }
        if self.classify {
            settings.unanswered.fields = json!({ "class": null });
        }
        Session::run(&settings, |session| {
            let formula = parse(&self.text, &self.input)?;
            if self.classify {
                return classify(session, &formula);
            }
            let names = formula.variables();
            let style = Style::<Vec<bool>> {
                text: &|model| {
                    names
                        .iter()
                        .zip(model)
                        .map(|(name, value)| format!("{name}={value}"))
                        .collect::<Vec<_>>()
                        .join(" ")
                },
                json: &|model| names.iter().zip(model).map(|(name, &value)| (name, value)).collect::<Value>(),
                is_right: &|model| formula.is_satisfied_by(model),
            };
            session.answer(&formula, &mode, &style)
        })
    }
}

fn classify(session: &Session<'_>, formula: &Formula) -> Result<Exit> {
    let outcome = session.search(|search| formula.classify(&search));
    let class = outcome.so_far().map(Class::name);
    if session.is_json() {
        session.json("classified", &outcome, json!({ "class": class }))?;
    } else if let Some(class) = class {
        session.line(class)?;
    }
    session.conclude(&outcome, "", Exit::Answered)
}

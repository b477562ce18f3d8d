//! `backtrail formula`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use backtrail::problems::sat::{Class, Formula, SyntaxError};
use serde_json::{Value, json};

use crate::cli::exit::Exit;
use crate::cli::flags::{CommonFlags, GoalFlags};
use crate::cli::input::InputFlags;
use crate::cli::job_flags::{self, JobFlags};
use crate::cli::report::Style;
use crate::cli::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// A formula such as 'a and not b -> c'; `-` reads it from stdin
    #[arg(default_value = "-", allow_hyphen_values = true)]
    text: String,
    /// Print `tautology`, `contradiction` or `contingent`
    #[arg(long, conflicts_with_all = ["goal", "limit"], conflicts_with_all = job_flags::IDS)]
    classify: bool,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    goal: GoalFlags,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    common: CommonFlags,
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
    pub fn run(&self) -> Result<Exit> {
        let goal = self.job.goal(&self.goal, self.goal.or_first())?;
        let inputs = Vec::from_iter((self.text == "-").then(|| PathBuf::from("-")));
        Session::run(&self.job.apply(&self.common)?, &inputs, |session| {
            let formula = parse(&self.text, &self.input)?;
            if self.classify {
                let outcome = formula.classify(&session.search(None));
                match outcome.so_far().map(Class::name) {
                    class if session.is_json() => {
                        session.json("classified", &outcome, json!({ "class": class }))?
                    }
                    class => class.into_iter().try_for_each(|class| session.line(class))?,
                }
                return session.conclude(&outcome, "", Exit::Answered);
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
            session.answer(&formula, goal, self.goal.limit, &style)
        })
    }
}

//! The words that ask for a count, apart from those that say how to run it. A run records them for `audit`.

use std::any::TypeId;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

/// No flag under these headings of the help bears on what is counted.
const OTHER_HEADINGS: &[&str] = &["Long runs", "Output", "See the search", "What to find"];
/// Nor do these. A checkpoint's plan says what its `method` and its `cache` were.
const OTHER_FLAGS: &[&str] = &[
    "board",
    "cache",
    "engine",
    "format",
    "isa",
    "memory",
    "method",
    "node_limit",
    "threads",
    "time_limit",
    "timeout",
];

/// What a command line asks to count.
pub struct Question {
    /// The subcommand and its flags.
    pub start: Vec<String>,
    pub operands: Vec<String>,
}

impl Question {
    /// All its words. If an operand starts with a dash, they follow a `--`.
    pub fn words(self) -> Vec<String> {
        let fence = self.operands.iter().any(|operand| operand.starts_with('-')).then(|| "--".to_owned());
        self.start.into_iter().chain(fence).chain(self.operands).collect()
    }
}

/// That of a `command` line that has been parsed to these `matches`.
pub fn of(mut command: &Command, mut matches: &ArgMatches) -> Question {
    let mut words = Vec::new();
    while let Some((name, inner)) = matches.subcommand() {
        words.push(name.to_owned());
        (command, matches) = (command.find_subcommand(name).expect("it has been parsed"), inner);
    }
    let mut operands = Vec::new();
    for argument in command.get_arguments().filter(|argument| bears_on_the_count(argument)) {
        let id = argument.get_id().as_str();
        if matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        let values =
            matches.get_raw(id).into_iter().flatten().map(|value| value.to_string_lossy().into_owned());
        let short = || argument.get_short().map(|letter| format!("-{letter}"));
        match argument.get_long().map(|name| format!("--{name}")).or_else(short) {
            None => operands.extend(values),
            Some(flag) if argument.get_action().takes_values() => {
                words.extend(values.map(|value| format!("{flag}={value}")));
            }
            Some(flag) => words.push(flag),
        }
    }
    Question { start: words, operands }
}

fn bears_on_the_count(argument: &Arg) -> bool {
    let heading = argument.get_help_heading().unwrap_or_default();
    // An input is an operand, so a flag that takes a file writes it.
    let writes =
        !argument.is_positional() && argument.get_value_parser().type_id() == TypeId::of::<PathBuf>();
    !writes
        && !OTHER_HEADINGS.iter().any(|other| heading.starts_with(other))
        && !OTHER_FLAGS.contains(&argument.get_id().as_str())
}

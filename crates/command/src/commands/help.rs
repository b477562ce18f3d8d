//! Fitting each subcommand's help to it: only the flags that act on it, and two examples.
//!
//! This takes every flag of every subcommand, so it is done only when help is asked for.

use clap::builder::Resettable;
use clap::{Arg, ArgAction, Command};

use super::catalogue::{self, Work};
use crate::exit;

/// Fits the help of `command` and of all below it. Unless it `is_whole`, the rarer flags are left out.
pub fn fitted(mut command: Command, is_whole: bool) -> Command {
    command.build();
    fit(command, is_whole)
}

/// A copy of a [`fitted`] command without its hidden flags, which clap would offer as completions and cannot remove.
pub fn for_completion(command: &Command) -> Command {
    let lasting = |name: &str| &*name.to_owned().leak();
    let shown = command.get_arguments().filter(|flag| !flag.is_hide_set());
    Command::new(lasting(command.get_name()))
        .about(command.get_about().cloned().unwrap_or_default())
        .visible_aliases(command.get_visible_aliases().map(lasting))
        .version(env!("CARGO_PKG_VERSION"))
        .disable_help_flag(true)
        .disable_version_flag(true)
        .disable_help_subcommand(true)
        // A conflict may be with a flag that is gone.
        .args(shown.map(|flag| flag.clone().conflicts_with(Resettable::Reset)))
        .subcommands(command.get_subcommands().map(for_completion))
}

fn fit(mut command: Command, is_whole: bool) -> Command {
    let name = command.get_name().to_owned();
    let Some((work, [one, other])) = catalogue::look_up(&name) else { return command };
    let mut ending = format!("Examples:\n  backtrail {one}\n  backtrail {other}");
    if is_whole && name == "backtrail" {
        ending = format!("{}\n\n{ending}", exit::HELP);
    }
    let idle = work.hidden_flags();
    command = command.mut_args(|flag| match flag.get_long().map(|long| format!("--{long}")).as_deref() {
        // The layout of `-h` takes less than half as many lines as the one that clap has for `--help`.
        Some("--help") => {
            flag.action(ArgAction::HelpShort).long_help(None).help("Print help; --help has more than -h")
        }
        Some("--version") => flag.hide_short_help(!is_whole && name != "backtrail"),
        // Only the units of N-Queens have parts.
        Some("--part") => flag.hide(name != "queens").hide_short_help(!is_whole),
        Some(long) if idle.contains(&long) => flag.hide(true),
        Some("--format") if matches!(work, Work::Batch(_)) => {
            flag.value_parser(["line", "grid", "csv", "json"])
        }
        _ if is_whole => with_meanings(flag.hide_short_help(false)),
        _ => flag,
    });
    command.after_help(ending).mut_subcommands(|subcommand| fit(subcommand, is_whole))
}

/// Adds a line to a flag's help for each of its values, if those have a help of their own.
fn with_meanings(flag: Arg) -> Arg {
    let mut meanings = String::new();
    for value in flag.get_possible_values() {
        meanings.extend(value.get_help().map(|help| format!("\n{}: {help}", value.get_name())));
    }
    // The default follows, and would seem to belong to the last value.
    let gap = if flag.get_default_values().is_empty() { "" } else { "\n" };
    match flag.get_help().filter(|_| !meanings.is_empty()).map(|help| format!("{help}{meanings}{gap}")) {
        Some(help) => flag.help(help).hide_possible_values(true),
        None => flag,
    }
}

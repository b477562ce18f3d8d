//! The library's remedies, in the command's terms: its `.columns(1,2)` is our `--columns 1,2`.

use std::error::Error;

use backtrail_engine::Unsupported;
use backtrail_io::text::InputError;
use backtrail_message::{Advice, Message, Remedy};
use backtrail_sudoku::{GenerateError, HuntError};

use super::text::shell_word;

/// A remedy as the user of the command would type it.
pub fn as_flag(remedy: &Remedy) -> String {
    let name = match remedy.setting {
        // The library's task is our subcommand, and it only ever suggests this one.
        "task" => return "`sudoku solve`".to_owned(),
        "boxes" => "box",
        "format" => "input-format",
        "rule" => "variant",
        "techniques" => "technique",
        setting => &setting.replace('_', "-"),
    };
    match &remedy.advice {
        Advice::None | Advice::Switch(true) => format!("--{name}"),
        Advice::Switch(false) => format!("--no-{name}"),
        advice => format!("--{name} {}", shell_word(&advice.to_string())),
    }
}

/// An error and its causes, with each remedy as a flag.
pub fn describe(error: &(dyn Error + 'static)) -> String {
    let own = to_message(error).render(&as_flag);
    match error.source() {
        Some(cause) => format!("{own}: {}", describe(cause)),
        None => own,
    }
}

/// Every type of error that can hold a remedy is named here.
fn to_message(error: &(dyn Error + 'static)) -> Message {
    if let Some(message) = error.downcast_ref::<Message>() {
        message.clone()
    } else if let Some(error) = error.downcast_ref::<InputError>() {
        error.to_message()
    } else if let Some(error) = error.downcast_ref::<Unsupported>() {
        error.to_message()
    } else if let Some(error) = error.downcast_ref::<GenerateError>() {
        error.to_message()
    } else if let Some(error) = error.downcast_ref::<HuntError>() {
        error.to_message()
    } else if let Some(error) = error.downcast_ref::<backtrail_jobs::Error>() {
        error.to_message()
    } else {
        error.to_string().into()
    }
}

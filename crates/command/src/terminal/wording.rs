//! The library's remedies, in the command's terms.
//!
//! The library names a setting by its method, as in "give `.columns(1,2)`". Here that is "give --columns 1,2".

/// Each method, and its flag.
const FLAGS: [(&str, &str); 22] = [
    ("against", "--against"),
    ("any", "--any"),
    ("boxes", "--box"),
    ("clues", "--clues"),
    ("column", "--column"),
    ("columns", "--columns"),
    ("difficulty", "--difficulty"),
    ("distinct", "--distinct"),
    ("encoding", "--encoding"),
    ("first", "--first"),
    ("first_cell", "--first-cell"),
    ("format", "--input-format"),
    ("ignore", "--ignore"),
    ("prediction_column", "--prediction-column"),
    ("size", "--size"),
    ("solution_column", "--solution-column"),
    ("symbols", "--symbols"),
    ("symmetry", "--symmetry"),
    ("techniques", "--technique"),
    ("unit", "--unit"),
    ("rule", "--variant"),
    ("weight", "--weight"),
];

/// Remedies that take more than a flag.
const PHRASES: [(&str, &str); 4] = [
    ("`.header(true)`", "--header"),
    ("`.header(false)`", "--no-header"),
    ("give each shard its own file", "give each shard its own file, with {shard} in the name"),
    ("`.new(Task::Solve)`", "`sudoku solve`"),
];

pub fn in_command_terms(message: &str) -> String {
    let mut parts = message.split("`.");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        text += &flag_at_start(part).unwrap_or_else(|| format!("`.{part}"));
    }
    for (theirs, ours) in PHRASES {
        text = text.replace(theirs, ours);
    }
    text
}

/// `text` with a flag in place of the call that it starts with, if it starts with one.
fn flag_at_start(text: &str) -> Option<String> {
    let (call, rest) = text.split_once(")`")?;
    let (method, value) = call.split_once('(')?;
    let (_, flag) = FLAGS.iter().find(|(name, _)| *name == method)?;
    Some(if value.is_empty() { format!("{flag}{rest}") } else { format!("{flag} {value}{rest}") })
}

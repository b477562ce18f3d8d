//! The library's remedies, in Python's terms.
//!
//! The library names a setting by its method, as in "ask for `.clues(300)`". Here that is "ask for `clues=300`".

pub fn in_python_terms(message: &str) -> String {
    let parts = message.split('`').map(|part| as_keyword(part).unwrap_or_else(|| part.to_owned()));
    parts.collect::<Vec<_>>().join("`")
}

/// The keyword for a call, if the text is one.
fn as_keyword(call: &str) -> Option<String> {
    let (method, value) = call.strip_prefix('.')?.strip_suffix(')')?.split_once('(')?;
    let keyword = match method {
        "rule" => "variant",
        "techniques" => "technique",
        "columns" => return Some("columns=(one, other)".to_owned()),
        "format" if ["edges", "adjacency", "matrix"].contains(&value) => method,
        "boxes" | "first_cell" | "format" | "solution_column" => return Some(as_command(method, value)),
        _ => method,
    };
    Some(match value {
        "" => keyword.to_owned(),
        "true" => format!("{keyword}=True"),
        "false" => format!("{keyword}=False"),
        _ if value.parse::<u64>().is_ok() => format!("{keyword}={value}"),
        _ => format!("{keyword}={value:?}"),
    })
}

/// The settings for whole files of Sudokus have no keyword, and are left to the command.
fn as_command(method: &str, value: &str) -> String {
    let flag = match method {
        "boxes" => "box",
        "format" => "input-format",
        _ => &method.replace('_', "-"),
    };
    format!("backtrail sudoku solve FILE --{flag} {value}").trim_end().to_owned()
}

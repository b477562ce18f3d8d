//! The library's remedies, in Python's terms: its `.clues(300)` is our `clues=300`.

use backtrail::{Advice, Message, Remedy};

pub fn in_python_terms(message: &Message) -> String {
    message.render(&|remedy| format!("`{}`", as_keyword(remedy)))
}

/// [`in_python_terms`] for Sudoku, whose settings for whole files have no keyword, and are left to the command.
pub fn in_sudoku_terms(message: &Message) -> String {
    message.render(&|remedy| match remedy.setting {
        "boxes" | "first_cell" | "format" | "solution_column" => {
            format!("`backtrail sudoku solve FILE {}`", backtrail_command::as_flag(remedy))
        }
        _ => format!("`{}`", as_keyword(remedy)),
    })
}

fn as_keyword(remedy: &Remedy) -> String {
    let keyword = match remedy.setting {
        // The library's task is our function, and it only ever suggests this one.
        "task" => return "sudoku.solve".to_owned(),
        // The library suggests columns of the text that it was given, which need not be those of the user's table.
        "columns" => return "columns=(one, other)".to_owned(),
        "rule" => "variant",
        "techniques" => "technique",
        setting => setting,
    };
    match &remedy.advice {
        Advice::None => keyword.to_owned(),
        Advice::Switch(true) => format!("{keyword}=True"),
        Advice::Switch(false) => format!("{keyword}=False"),
        Advice::Number(number) => format!("{keyword}={number}"),
        Advice::Word(word) => format!("{keyword}={word:?}"),
        Advice::Pair(one, other) => format!("{keyword}=({one:?}, {other:?})"),
    }
}

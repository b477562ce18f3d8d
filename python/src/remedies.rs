//! The library's remedies, in Python's terms: its `.clues(300)` is our `clues=300`.

use backtrail::{Advice, Message, Remedy};

pub fn in_python_terms(message: &Message) -> String {
    message.render(&|remedy| format!("`{}`", as_keyword(remedy)))
}

fn as_keyword(remedy: &Remedy) -> String {
    let is_graph_format = matches!(&remedy.advice, Advice::Word(word) if ["edges", "adjacency", "matrix"].contains(&word.as_str()));
    let keyword = match remedy.setting {
        // The library's task is our function, and it only ever suggests this one.
        "new" => return "sudoku.solve".to_owned(),
        "columns" => return "columns=(one, other)".to_owned(),
        "format" if is_graph_format => "format",
        // The settings for whole files of Sudokus have no keyword, and are left to the command.
        "boxes" | "first_cell" | "format" | "solution_column" => {
            return format!("backtrail sudoku solve FILE {}", backtrail_command::as_flag(remedy));
        }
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

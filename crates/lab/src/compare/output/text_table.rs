//! A table for a terminal, a web page, Markdown or LaTeX, and the figures in it.

use backtrail_io::text::escape::markup;
use backtrail_io::text::printable;

/// A header, and then the other rows. The first column is text, and the others are figures.
pub(super) struct TextTable(pub Vec<Vec<String>>);

impl TextTable {
    pub fn new(header: &[&str]) -> Self {
        Self(vec![header.iter().map(|&title| title.to_owned()).collect()])
    }

    pub fn to_text(&self) -> String {
        let width = |column: usize| {
            self.0.iter().map(|row| printable(&row[column]).chars().count()).max().unwrap_or(0)
        };
        let widths = Vec::from_iter((0..self.0[0].len()).map(width));
        let cell = |(column, text): (usize, &String)| {
            let (text, width) = (printable(text), widths[column]);
            if column == 0 { format!("{text:<width$}") } else { format!("  {text:>width$}") }
        };
        let line = |row: &Vec<String>| row.iter().enumerate().map(cell).collect::<String>();
        self.0.iter().map(|row| format!("{}\n", line(row).trim_end())).collect()
    }

    pub fn to_html(&self) -> String {
        let mut html = "<div><table>\n".to_owned();
        for (index, cells) in self.0.iter().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            let cells: String = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", markup(cell))).collect();
            html += &format!("<tr>{cells}</tr>\n");
        }
        html + "</table></div>\n"
    }

    fn lines(&self, escape: fn(char) -> String, separator: &str) -> Vec<String> {
        let text =
            |cell: &String| cell.replace(char::is_control, " ").chars().map(escape).collect::<String>();
        self.0.iter().map(|row| Vec::from_iter(row.iter().map(text)).join(separator)).collect()
    }

    pub fn to_markdown(&self) -> String {
        let escape = |letter: char| {
            if r"\`*_[]<>|&~$".contains(letter) { format!("\\{letter}") } else { letter.to_string() }
        };
        let mut lines = self.lines(escape, " | ");
        lines.insert(1, format!("---{}", " | ---:".repeat(self.0[0].len() - 1)));
        lines.iter().map(|line| format!("| {line} |\n")).collect()
    }

    pub fn to_latex(&self) -> String {
        let escape = |letter: char| match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
            // After `\\`, these would be read as its options.
            '[' | '*' => format!("{{{letter}}}"),
            '\\' => r"\textbackslash{}".to_owned(),
            '~' => r"\textasciitilde{}".to_owned(),
            '^' => r"\textasciicircum{}".to_owned(),
            '<' | '>' | '|' => format!("${letter}$"),
            'µ' => r"$\mu$".to_owned(),
            _ => letter.to_string(),
        };
        let lines = Vec::from_iter(self.lines(escape, " & ").into_iter().map(|line| line + " \\\\\n"));
        let columns = "r".repeat(self.0[0].len() - 1);
        format!(
            "\\begin{{tabular}}{{l{columns}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n",
            lines[0],
            lines[1..].concat()
        )
    }
}

pub(super) fn whole(median: f64) -> String {
    if median.is_infinite() {
        "limit".to_owned()
    } else if median.is_nan() {
        "-".to_owned()
    } else {
        format!("{median:.0}")
    }
}

/// A time with three digits or so, and its unit.
pub(super) fn seconds(seconds: f64) -> String {
    let (value, unit) = match seconds {
        f64::INFINITY => return "limit".to_owned(),
        _ if seconds.is_nan() => return "-".to_owned(),
        1.0.. => (seconds, "s"),
        1e-3.. => (seconds / 1e-3, "ms"),
        _ => (seconds * 1e6, "µs"),
    };
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

pub(super) fn times(ratio: f64) -> String {
    if ratio.is_nan() { "-".to_owned() } else { format!("{ratio:.2}x") }
}

pub(super) fn percent(share: f64) -> String {
    if share.is_nan() { "-".to_owned() } else { format!("{:.2}%", 100.0 * share) }
}

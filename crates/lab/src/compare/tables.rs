//! A comparison's summary as tables: for a terminal, a web page, Markdown or LaTeX.

use backtrail_io::text::escape::markup;

use super::summary::summarise;
use super::{Measure, Report};

/// The letters of the longest bar.
const BAR: usize = 24;

/// A header, and then the other rows. The first column is text, and the others are figures.
pub(super) struct TextTable(Vec<Vec<String>>);

impl TextTable {
    fn to_text(&self) -> String {
        let width = |column: usize| self.0.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let cell = |(column, text): (usize, &String)| {
            if column == 0 { format!("{text:<0$}", width(0)) } else { format!("  {text:>0$}", width(column)) }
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

    fn to_markdown(&self) -> String {
        let escape = |letter: char| {
            if r"\`*_[]<>|&~$".contains(letter) { format!("\\{letter}") } else { letter.to_string() }
        };
        let mut lines = self.lines(escape, " | ");
        lines.insert(1, format!("---{}", " | ---:".repeat(self.0[0].len() - 1)));
        lines.iter().map(|line| format!("| {line} |\n")).collect()
    }

    fn to_latex(&self) -> String {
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

fn whole(median: f64) -> String {
    if median.is_infinite() {
        "limit".to_owned()
    } else if median.is_nan() {
        "-".to_owned()
    } else {
        format!("{median:.0}")
    }
}

/// A bar with this `share` of the full length, which is infinite at a limit.
fn bar(share: f64) -> String {
    let bar =
        if share.is_infinite() { ">".repeat(BAR) } else { "#".repeat((BAR as f64 * share).round() as usize) };
    format!("{bar:BAR$}")
}

/// A time with three digits or so, and its unit.
fn seconds(seconds: f64) -> String {
    let (value, unit) = match seconds {
        1.0.. => (seconds, "s"),
        1e-3.. => (seconds / 1e-3, "ms"),
        _ => (seconds * 1e6, "µs"),
    };
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

impl Report {
    /// One row for each strategy, best first.
    fn ranking(&self) -> TextTable {
        let has_no_answer = self.rows.iter().all(|row| row.answer.is_err());
        let header =
            ["strategy", "solved", "nodes", "backtracks", "depth", "time", "quartiles", "ratio to best"];
        let mut rows = vec![header.map(str::to_owned).to_vec()];
        for (rank, summary) in summarise(self).into_iter().enumerate() {
            let [low, median, high] = summary.seconds.map(seconds);
            let ratio = match summary.interval {
                _ if has_no_answer => "none finished".to_owned(),
                _ if rank == 0 => "best".to_owned(),
                Some((low, high)) => format!("{:.2}x ({low:.2} to {high:.2})", summary.ratio),
                None => format!("{:.2}x", summary.ratio),
            };
            let name = self.strategies[summary.strategy].clone();
            let (solved, depth) = (format!("{}/{}", summary.solved, summary.runs), summary.depth.to_string());
            let [nodes, backtracks] = [summary.nodes, summary.backtracks].map(whole);
            rows.push(vec![
                name,
                solved,
                nodes,
                backtracks,
                depth,
                median,
                format!("{low} to {high}"),
                ratio,
            ]);
        }
        TextTable(rows)
    }

    /// For each curve of a sweep, a row for each point. With `has_bars`, the first strategy's nodes are drawn too.
    fn curves(&self, has_bars: bool) -> Vec<TextTable> {
        let Some((swept, curves)) = self.sweep() else { return Vec::new() };
        let mut tables = Vec::new();
        for curve in curves {
            let title =
                if curve.name.is_empty() { swept.to_owned() } else { format!("{swept} ({})", curve.name) };
            let mut header = vec![title, "solvable".to_owned()];
            header.extend(self.strategies.iter().map(|name| format!("nodes of {name}")));
            if has_bars {
                header.push(String::new());
            }
            let mut rows = vec![header];
            let first_nodes = curve.points.iter().map(|point| point.nodes[0]);
            let most = first_nodes.filter(|nodes| nodes.is_finite()).fold(1.0, f64::max);
            for point in &curve.points {
                let mut solvable = format!("{}/{}", point.solvable, point.cases);
                if point.undecided > 0 {
                    solvable = format!("({} undecided) {solvable}", point.undecided);
                }
                let mut cells = vec![point.at.to_string(), solvable];
                cells.extend(point.nodes.iter().copied().map(whole));
                if has_bars {
                    cells.push(bar(point.nodes[0] / most));
                }
                rows.push(cells);
            }
            tables.push(TextTable(rows));
        }
        tables
    }

    pub(super) fn tables(&self) -> Vec<TextTable> {
        [self.ranking()].into_iter().chain(self.curves(false)).collect()
    }

    /// Sentences that explain the tables.
    pub(super) fn legend(&self) -> [String; 3] {
        let (measure, penalty) = match self.measure {
            Measure::Time => ("times", "the limit"),
            Measure::Nodes => ("node counts", "the most nodes of any run"),
        };
        [
            "Nodes, backtracks and time are medians; `limit` means that most runs hit it.".to_owned(),
            format!("A run that hit its limit counts as twice {penalty} (PAR-2)."),
            format!(
                "The ratio is the geometric mean of paired {measure}, with a 95% interval by Student's t."
            ),
        ]
    }

    /// The summary for a terminal: one line for each strategy, best first; and one for each point of a sweep.
    pub fn table(&self) -> String {
        let mut text = self.ranking().to_text() + "\n";
        for curve in self.curves(true) {
            text += &(curve.to_text() + "\n");
        }
        text + &self.legend().join("\n") + "\n"
    }

    /// The same in Markdown.
    pub fn to_markdown(&self) -> String {
        let tables: String = self.tables().iter().map(|table| table.to_markdown() + "\n").collect();
        tables + &self.legend().join("\n") + "\n"
    }

    /// The same as LaTeX `tabular`s, which need no package. The legend is a comment.
    pub fn to_latex(&self) -> String {
        let legend = self.legend().map(|sentence| format!("% {sentence}\n")).concat();
        legend + &Vec::from_iter(self.tables().iter().map(TextTable::to_latex)).join("\n")
    }
}

//! A comparison's summary as tables: for a terminal, a web page, Markdown or LaTeX.

use backtrail_io::text::escape::markup;

use super::summary::{Summary, summarise};
use super::{Measure, Report};

/// The letters of the longest bar.
const BAR: f64 = 24.0;

/// A header, and then the other rows. The first column is text, and the others are figures.
pub(super) struct Table(Vec<Vec<String>>);

impl Table {
    fn to_text(&self) -> String {
        let width = |column: usize| self.0.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let cell = |(column, text): (usize, &String)| {
            if column == 0 { format!("{text:<0$}", width(0)) } else { format!("  {text:>0$}", width(column)) }
        };
        self.0.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>() + "\n").collect()
    }

    pub fn to_html(&self) -> String {
        let row = |(index, cells): (usize, &Vec<String>)| {
            let tag = if index == 0 { "th" } else { "td" };
            format!(
                "<tr>{}</tr>\n",
                cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", markup(cell))).collect::<String>()
            )
        };
        format!("<div><table>\n{}</table></div>\n", self.0.iter().enumerate().map(row).collect::<String>())
    }

    fn lines(&self, escape: fn(char) -> String, separator: &str) -> Vec<String> {
        let text = |cell: &String| {
            cell.chars()
                .map(|letter| if letter.is_control() { ' ' } else { letter })
                .map(escape)
                .collect::<String>()
        };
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

/// A time with three digits or so, and its unit.
fn seconds(seconds: f64) -> String {
    let (value, unit) = [(1.0, "s"), (1e-3, "ms")]
        .into_iter()
        .find(|&(scale, _)| seconds >= scale)
        .map_or((seconds * 1e6, "µs"), |(scale, unit)| (seconds / scale, unit));
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

impl Report {
    /// One row for each strategy, best first.
    fn ranking(&self) -> Table {
        let has_no_answer = self.rows.iter().all(|row| row.answer.is_err());
        let cells = |(rank, summary): (usize, Summary)| {
            let [low, median, high] = summary.seconds.map(seconds);
            let ratio = match summary.interval {
                _ if has_no_answer => "none finished".to_owned(),
                _ if rank == 0 => "best".to_owned(),
                Some((low, high)) => format!("{:.2}x ({low:.2} to {high:.2})", summary.ratio),
                None => format!("{:.2}x", summary.ratio),
            };
            let (name, solved) =
                (self.strategies[summary.strategy].clone(), format!("{}/{}", summary.solved, summary.runs));
            let (nodes, backtracks) = (whole(summary.nodes), whole(summary.backtracks));
            vec![
                name,
                solved,
                nodes,
                backtracks,
                summary.depth.to_string(),
                median,
                format!("{low} to {high}"),
                ratio,
            ]
        };
        let header =
            ["strategy", "solved", "nodes", "backtracks", "depth", "time", "quartiles", "ratio to best"];
        Table(
            [header.map(str::to_owned).to_vec()]
                .into_iter()
                .chain(summarise(self).into_iter().enumerate().map(cells))
                .collect(),
        )
    }

    /// For each curve of a sweep, a row for each point. With `has_bars`, the first strategy's nodes are drawn too.
    fn curves(&self, has_bars: bool) -> Vec<Table> {
        let Some((swept, curves)) = self.sweep() else { return Vec::new() };
        let mut tables = Vec::new();
        for curve in curves {
            let title =
                if curve.name.is_empty() { swept.to_owned() } else { format!("{swept} ({})", curve.name) };
            let nodes = self.strategies.iter().map(|name| format!("nodes of {name}"));
            let mut rows = vec![
                [title, "solvable".to_owned()]
                    .into_iter()
                    .chain(nodes)
                    .chain(has_bars.then(String::new))
                    .collect(),
            ];
            let most = curve
                .points
                .iter()
                .map(|point| point.nodes[0])
                .filter(|nodes| nodes.is_finite())
                .fold(1.0, f64::max);
            for point in &curve.points {
                let bar = match point.nodes[0] {
                    f64::INFINITY => ">".repeat(BAR as usize),
                    nodes => "#".repeat((BAR * nodes / most).round() as usize),
                };
                let bar = format!("{bar:0$}", BAR as usize);
                let mut solvable = format!("{}/{}", point.solvable, point.cases);
                if point.undecided > 0 {
                    solvable = format!("({} undecided) {solvable}", point.undecided);
                }
                let cells = [point.at.to_string(), solvable];
                rows.push(
                    cells
                        .into_iter()
                        .chain(point.nodes.iter().copied().map(whole))
                        .chain(has_bars.then_some(bar))
                        .collect(),
                );
            }
            tables.push(Table(rows));
        }
        tables
    }

    pub(super) fn tables(&self) -> Vec<Table> {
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
        let tables: String =
            [self.ranking()].iter().chain(&self.curves(true)).map(|table| table.to_text() + "\n").collect();
        tables
            .lines()
            .map(str::trim_end)
            .chain(self.legend().iter().map(String::as_str))
            .map(|line| format!("{line}\n"))
            .collect()
    }

    /// The same in Markdown.
    pub fn to_markdown(&self) -> String {
        self.tables().iter().map(|table| table.to_markdown() + "\n").collect::<String>()
            + &self.legend().join("\n")
            + "\n"
    }

    /// The same as LaTeX `tabular`s, which need no package. The legend is a comment.
    pub fn to_latex(&self) -> String {
        let legend = self.legend().map(|sentence| format!("% {sentence}\n")).concat();
        legend + &Vec::from_iter(self.tables().iter().map(Table::to_latex)).join("\n")
    }
}

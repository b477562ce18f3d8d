//! Finding a table's header, its delimiter and the columns to read.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::{Row, Table, is_empty, text};
use crate::problems::sudoku::read::cells::{self, MIN_CELLS, Notation};
use crate::problems::sudoku::read::columns::{self, Column};
use crate::problems::sudoku::read::layout::is_comment;
use crate::problems::sudoku::read::layout::lines::may_be_title;
use crate::problems::sudoku::read::{InputFormat, Keep, ReadOptions, brackets, words};
use crate::text::{Scan, table};

/// A header is looked for in this many lines that have text, and tried on this many rows.
const MAX_HEADING: usize = 16;
const SAMPLED_ROWS: usize = 32;

/// One way to read the head as a table.
struct Draft<'a> {
    delimiter: u8,
    names: Vec<String>,
    /// The place below the header.
    body: Scan<'a>,
    rows: Vec<Row<'a>>,
}

impl<'a> Draft<'a> {
    /// The table whose header is the line at `scan`, or that starts there and has numbered columns.
    fn new(mut scan: Scan<'a>, delimiter: u8, has_header: bool) -> Option<Self> {
        let (top, mut row, mut rows) = (scan, Vec::new(), Vec::new());
        table::next_fields(&mut scan, delimiter, &mut row).ok()?;
        let name = |(index, name): (usize, &Cow<'_, [u8]>)| {
            if has_header {
                String::from_utf8_lossy(name).into_owned()
            } else {
                format!("column{}", index + 1)
            }
        };
        let names: Vec<String> = row.iter().enumerate().map(name).collect();
        let body = if has_header { scan } else { top };
        scan = body;
        while rows.len() < SAMPLED_ROWS {
            match table::next_fields(&mut scan, delimiter, &mut row) {
                Ok(()) if !is_empty(&row) => rows.push(row.clone()),
                Err(_) if scan.next().is_none() => break,
                _ => {}
            }
        }
        Some(Self { delimiter, names, body, rows })
    }

    fn is_named(&self) -> bool {
        self.names.iter().any(|name| columns::names_a_puzzle(name) || columns::names_a_solution(name))
    }

    /// The columns that could each hold a grid: a run of them that has a name for each cell, or else one alone.
    fn spans(&self, options: &ReadOptions) -> Vec<Range<usize>> {
        let all = 0..self.names.len();
        let holds_cells = |&index: &usize| {
            let cells = self
                .rows
                .iter()
                .filter_map(|row| row.get(index))
                .filter(|field| cells::token(field) != cells::UNKNOWN);
            2 * cells.count() > self.rows.len() && !self.names[index].is_empty()
        };
        let narrow: Vec<usize> = all.clone().filter(holds_cells).collect();
        // An index or a rating may be narrow too, but is not named as `r1c1` or `c0` is.
        let is_numbered = |&index: &usize| {
            self.names[index].contains(|c: char| c.is_ascii_digit())
                && !self.names[index].starts_with("Unnamed")
        };
        let numbered: Vec<usize> = narrow.iter().copied().filter(is_numbered).collect();
        for run in [numbered, narrow] {
            let is_run = run.windows(2).all(|pair| pair[1] == pair[0] + 1)
                && run.iter().map(|&index| &self.names[index]).collect::<HashSet<_>>().len() == run.len();
            let mut lengths = options.sizes().map(|size| size * size);
            if let Some(cells) =
                lengths.find(|&cells| is_run && (run.len() == cells || run.len() == 2 * cells))
            {
                let others = all.filter(|index| !run.contains(index)).map(|index| index..index + 1);
                return run.chunks(cells).map(|run| run[0]..run[0] + cells).chain(others).collect();
            }
        }
        all.map(|index| index..index + 1).collect()
    }

    /// Whether columns that are named alike but for a number, such as `c0` to `c80`, have rising numbers.
    fn is_in_order(&self, span: &Range<usize>) -> bool {
        let parts: Vec<(String, String)> = self.names[span.clone()]
            .iter()
            .map(|name| name.chars().partition(char::is_ascii_digit))
            .collect();
        let number = |digits: &String| digits.parse::<u64>().ok();
        parts.iter().any(|(_, stem)| *stem != parts[0].1)
            || parts.is_sorted_by_key(|(digits, _)| number(digits))
    }

    fn columns(&self, spans: &[Range<usize>]) -> Vec<Column> {
        let column = |span: &Range<usize>| Column {
            name: match &self.names[span.clone()] {
                [first, .., last] => format!("{first}..{last}"),
                only => only.concat(),
            },
            samples: self.rows.iter().filter_map(|row| text(row, span).map(Cow::into_owned)).collect(),
        };
        spans.iter().map(column).collect()
    }

    /// The notation of the grids in the rows, if the header fits them.
    fn notation(&self, options: &ReadOptions) -> Option<Notation> {
        let width = self.names.len();
        let fits =
            |row: &Row<'_>| row.len() == width || self.is_named() && (2..2 * width).contains(&row.len());
        if width < 2 || !self.rows.iter().any(fits) {
            return None;
        }
        let spans = self.spans(options);
        let columns = self.columns(&spans);
        let notation =
            columns::notation(columns.iter().flat_map(|column| &column.samples).map(Vec::as_slice), options)?;
        // With nothing but cells in them, the rows are puzzles on a line each, below a title.
        (spans[0].len() < width || !self.is_in_order(&spans[0])).then_some(notation)
    }
}

impl Table {
    /// The table that the head shows or the options insist on, and the place of its first row. As a
    /// `last_resort`, a header that names the puzzles is enough, though no row holds one.
    pub fn sniff<'a>(
        head: Scan<'a>,
        options: &ReadOptions,
        keep: Keep,
        last_resort: bool,
    ) -> Option<Result<(Self, Scan<'a>), String>> {
        let likeliest = Notation::each(options).next()?;
        let (mut scan, mut ahead, mut heading) = (head, head, Vec::new());
        while let Some((_, line)) = ahead.next().filter(|_| heading.len() < MAX_HEADING) {
            let text = cells::to_ascii(line);
            if !is_comment(line) && words::words(&text).next().is_some() {
                let has_grid = Notation::each(options).any(|notation| notation.is_shown_by(&text));
                let opens_a_list = matches!(text.trim_ascii_end(), [.., b'[' | b'{' | b'('])
                    || text.windows(2).any(brackets::is_list_of_rows);
                if has_grid
                    || opens_a_list
                    || !may_be_title(&text, &likeliest) && words::words(&text).count() < MIN_CELLS
                {
                    break;
                }
                heading.push(scan);
            }
            scan = ahead;
        }
        let drafts =
            heading.iter().flat_map(|&line| b"|\t;,".map(|delimiter| Draft::new(line, delimiter, true)));
        // The first line of a row that has several can look like a header.
        let is_grid = |name: &String| {
            words::words(name.as_bytes()).any(|word| word.len() >= MIN_CELLS && likeliest.is_cell_like(word))
                || columns::notation([name.as_bytes()].into_iter(), options).is_some()
        };
        let fitting = drafts.flatten().filter(|draft| !draft.names.iter().any(is_grid)).filter_map(|draft| {
            let is_enough =
                last_resort && draft.names.len() > 1 && draft.is_named() && !draft.rows.is_empty();
            Some((draft.notation(options).or(is_enough.then(|| likeliest.clone()))?, draft))
        });
        let has_all_names = |draft: &Draft<'_>| !draft.names[1..].contains(&String::new());
        let (notation, draft) =
            match fitting.max_by_key(|(_, draft)| (draft.is_named(), has_all_names(draft))) {
                Some(best) => best,
                None if options.format == Some(InputFormat::Csv) || options.names_a_column() => {
                    let (_, first) = { scan }.next()?;
                    let delimiter =
                        *b",;\t|: ".iter().find(|delimiter| first.contains(delimiter)).unwrap_or(&b',');
                    let draft = Draft::new(*heading.last().unwrap_or(&scan), delimiter, !heading.is_empty())?;
                    let fields = draft.rows.iter().flatten().map(|field| &field[..]);
                    (columns::notation(fields, options).unwrap_or(likeliest), draft)
                }
                None => return None,
            };
        Some(Self::new(&draft, notation, keep).map(|table| (table, draft.body)))
    }

    fn new(draft: &Draft<'_>, notation: Notation, keep: Keep) -> Result<Self, String> {
        let spans = draft.spans(&notation.options);
        if !spans.iter().all(|span| draft.is_in_order(span)) && notation.size <= 9 {
            return Err(
                "the columns of the cells are not in the order of their numbers; put them row by row"
                    .to_owned(),
            );
        }
        let columns = draft.columns(&spans);
        let choice = columns::choose(&columns, &notation, keep.is_judged)?;
        let judged = choice.solution.filter(|_| keep.is_judged).map(|index| &columns[index].name[..]);
        Ok(Self {
            description: columns::describe(&columns[choice.puzzle].name, judged),
            puzzle: spans[choice.puzzle].clone(),
            solution: choice.solution.map(|index| spans[index].clone()),
            names: draft.names.clone(),
            delimiter: draft.delimiter,
            notation,
            keep,
        })
    }
}

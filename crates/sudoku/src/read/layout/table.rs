//! CSV and TSV with the puzzles in one column, or in a column for each cell.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::table::{self, Fields, Heading, NoRow, Row, RowRole};
use backtrail_io::text::{After, Fault, MAX_LINE, Scan, garbled};
use backtrail_message::{Message, Remedy, message};

use super::{InputLayout, ParserStart, Stretch, is_comment, is_qqwing_remark, overlong};
use crate::Shape;
use crate::read::columns::{self, ColumnChoice, Sample};
use crate::read::rules::{self, Meaning, TITLES};
use crate::read::spelling::cells::{self, CellToken, MIN_CELLS, Notation};
use crate::read::spelling::words;
use crate::read::{InputFormat, Keep, Puzzle, PuzzleRecord, ReadOptions};

/// The rows at the top in which the header is looked for, and the columns are chosen by.
const SAMPLED_ROWS: usize = 48;

pub struct PuzzleTable {
    separator: u8,
    header: Vec<String>,
    /// What could hold a grid: one column, or a run with a column for each cell. `columns` counts these.
    spans: Vec<Range<usize>>,
    columns: ColumnChoice,
}

impl PuzzleTable {
    /// The table that the head shows or the options insist on, and the place of its first row. As a
    /// `last_resort`, a header that names the puzzles is enough, though no row holds one.
    pub fn sniff<'a>(
        head: Scan<'a>,
        options: &ReadOptions,
        keep: Keep,
        last_resort: bool,
    ) -> Option<Result<(InputLayout, Scan<'a>), Message>> {
        let is_asked_for = options.format == Some(InputFormat::Csv) || options.speaks_of_columns();
        // Most inputs have no separator.
        if !is_asked_for && !head.rest.iter().any(|byte| table::SEPARATORS.contains(&char::from(*byte))) {
            return None;
        }
        let separator = match table::separator(head, is_comment) {
            b' ' if !is_asked_for => return None,
            b' ' if head.take(SAMPLED_ROWS).all(|(_, line)| is_comment(line) || line.contains(&b':')) => b':',
            separator => separator,
        };
        let mut is_top = true;
        let is_remark = |line: &[u8]| {
            is_top &= is_comment(line) || !line.contains(&separator);
            is_top && is_comment(line)
        };
        let rows: Vec<_> = table::rows(head, separator, is_remark).take(SAMPLED_ROWS).collect();
        if let [Ok(header), Err(stray)] = &rows[..]
            && header.filled().count() > 1
            && !is_data(header, options)
        {
            return Some(Err(stray.message.clone()));
        }
        let rows: Vec<Row<'_>> = rows.into_iter().flatten().collect();
        let Heading { header, body, .. } = heading(&rows, options, is_asked_for)?;
        let names: Vec<String> = match header {
            Some(header) => header.cells.iter().map(|name| name.to_string()).collect(),
            None if is_asked_for => {
                (1..=body.first()?.cells.len()).map(|number| format!("column{number}")).collect()
            }
            None => return None,
        };
        let spans = spans(&names, body, options);
        let samples: Vec<Sample> = spans.iter().map(|span| sample(&names, body, span)).collect();
        let is_enough = is_asked_for || last_resort && header.is_some_and(is_named) && !body.is_empty();
        let notation =
            columns::notation(&samples, options).or(Notation::each(options).next().filter(|_| is_enough))?;
        if notation.size <= 9 && !spans.iter().all(|span| is_in_order(&names[span.clone()])) {
            let cause = "the columns of the cells are not in the order of their numbers; put them row by row";
            return Some(Err(cause.into()));
        } else if spans.len() == 1 && !is_asked_for {
            // With nothing but cells in them, the rows are puzzles on a line each, below a title.
            return None;
        } else if keep.fields && names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            return Some(Err(garbled()));
        } else if let Some(unknown) = options
            .ignored
            .iter()
            .find(|own| *own != TITLES && !names.iter().any(|name| name.eq_ignore_ascii_case(own)))
        {
            let cause = format!("there is no column {} to leave out", excerpt(unknown));
            return Some(Err(message![cause, "; correct ", Remedy::setting("ignore")]));
        }

        let titles = &rows[..rows.len() - body.len() - usize::from(header.is_some())];
        if let Err(refusal) =
            titles.iter().try_for_each(|title| rules::check_title(title.text().as_bytes(), &notation))
        {
            return Some(Err(refusal));
        }

        let mut start = head;
        while start.line < header.or(body.first())?.line {
            start.next();
        }
        if header.is_some() {
            table::next_fields(&mut start, separator, &mut Fields::new()).ok()?;
        }
        Some(ColumnChoice::choose(&samples, notation, keep).map(|columns| {
            let description = columns.describe(if separator == b'\t' { "TSV" } else { "CSV" });
            let table = Self { separator, header: names.clone(), spans, columns };
            let layout = InputLayout::new(description, ParserStart::AnyLine, move |text| table.parse(text));
            (InputLayout { columns: Some(names), ..layout }, start)
        }))
    }

    #[inline]
    fn puzzle(&self, row: &Fields<'_>) -> Result<Puzzle, Message> {
        let ColumnChoice { names, meanings, puzzle: own, solution, .. } = &self.columns;
        let (width, span) = (self.header.len(), &self.spans[*own]);
        // In a row that lacks a field, a full grid in the puzzle's place is probably the solution.
        let may_have_shifted = |text: &[u8]| row.len() < width && (span.len() > 1 || !words::has_blank(text));
        let may_lack_rules = || row.len() < width && meanings.iter().any(|meaning| meaning.bears_on_rules());
        match text(row, span).as_deref() {
            Some(b"") => {
                Err(format!("the {} field is empty; fill it in, or remove the row", excerpt(&names[*own]))
                    .into())
            }
            Some(cells)
                if row.iter().skip(width).all(|field| field.is_empty())
                    && !may_have_shifted(cells)
                    && !may_lack_rules() =>
            {
                let mut puzzle = self.columns.parse(cells)?;
                let others = (0..names.len()).filter(|index| index != own && Some(*index) != *solution);
                let field =
                    |index: usize| Some((&*names[index], meanings[index], text(row, &self.spans[index])?));
                self.columns.account(&mut puzzle, cells, others.filter_map(field))?;
                Ok(puzzle)
            }
            _ => Err(format!(
                "the row has {} fields, but the header has {width}; check its separators and quotes",
                row.len()
            )
            .into()),
        }
    }

    /// The usual 81 characters, if the rest of the row is not wanted, and is plainly harmless.
    #[inline(always)]
    fn usual(&self, row: &Fields<'_>) -> Option<Puzzle> {
        let ColumnChoice { notation, keep, meanings, puzzle, solution, .. } = &self.columns;
        let is_harmless = |(index, field): (usize, &Cow<'_, [u8]>)| match meanings[index] {
            _ if index == *puzzle || Some(index) == *solution => true,
            Meaning::Unknown => rules::is_plain(field, Shape::CLASSIC),
            meaning => meaning == Meaning::Harmless,
        };
        let is_whole = row.len() == self.header.len() && row.len() == self.spans.len();
        if keep.fields || keep.solution || !is_whole || !row.iter().enumerate().all(is_harmless) {
            return None;
        }
        notation.usual(&row[*puzzle])
    }

    /// Whether a row is no record: empty, the header again, a comment or a remark of qqwing's.
    #[inline]
    fn skips(&self, row: &Fields<'_>) -> bool {
        // A first field may start with `#` if it is not the puzzle's.
        let is_data = self.spans[self.columns.puzzle].start > 0 && row.len() == self.header.len();
        table::is_empty(row)
            || row.iter().map(|field| &field[..]).eq(self.header.iter().map(String::as_bytes))
            || is_comment(&row[0]) && !is_data
            || row.len() == 1 && is_qqwing_remark(&row[0])
    }

    #[inline]
    fn record(&self, line: u64, row: &Fields<'_>) -> PuzzleRecord {
        let (record, ColumnChoice { keep, solution, .. }) =
            (PuzzleRecord::new(line, self.puzzle(row)), &self.columns);
        if !keep.fields && !keep.solution {
            return record;
        }
        let kept = row.iter().filter(|_| keep.fields).map(|field| String::from_utf8(field.to_vec()));
        let Ok(fields) = kept.collect() else { return PuzzleRecord::new(line, Err(garbled())) };
        let solution =
            solution.and_then(|index| text(row, &self.spans[index])).filter(|text| !text.is_empty());
        record.with(fields, solution.as_deref())
    }

    fn parse(&self, Stretch { scan, after, records, .. }: &mut Stretch<'_>) -> Result<(), Fault> {
        let mut row = Fields::new();
        loop {
            let (line, unread) = (scan.line, scan.rest.len());
            let read = table::next_fields(scan, self.separator, &mut row);
            if read.is_ok()
                && let Some(puzzle) = self.usual(&row)
            {
                records.push_back(PuzzleRecord::new(line, Ok(puzzle)));
                continue;
            }
            match read {
                Ok(()) if self.skips(&row) => {}
                Ok(()) if unread - scan.rest.len() > MAX_LINE => records.push_back(overlong(line)),
                Ok(()) => records.push_back(self.record(line, &row)),
                Err(NoRow::Unfinished) if *after != After::End || scan.rest.is_empty() => return Ok(()),
                // A stray quote costs its own line, and does not swallow the rows after it.
                Err(_) if scan.next().is_some_and(|(_, text)| is_comment(text)) => {}
                Err(_) => records.push_back(PuzzleRecord::new(line, Err(table::STRAY_QUOTE.into()))),
            }
        }
    }
}

fn is_named(row: &Row<'_>) -> bool {
    row.filled().any(|name| columns::names_a_puzzle(name) || columns::names_a_solution(name))
}

/// Whether a row has a grid, or has cells that cannot be names since they repeat.
fn is_data(row: &Row<'_>, options: &ReadOptions) -> bool {
    let cells: Vec<&str> =
        row.filled().filter(|cell| cells::token(cell.as_bytes()) != cells::UNKNOWN).collect();
    let has_grid =
        |cell: &str| Notation::each(options).any(|notation| notation.resembles_a_grid(cell.as_bytes()));
    row.filled().any(has_grid)
        || row.cells.len() >= MIN_CELLS && HashSet::<&&str>::from_iter(&cells).len() < cells.len()
}

/// The header is the row above the data that fits it best, and of equals the lowest. Any above that are titles.
fn heading<'a, 'b>(
    rows: &'b [Row<'a>],
    options: &ReadOptions,
    is_asked_for: bool,
) -> Option<Heading<'a, 'b>> {
    let (above, data) =
        rows.split_at(rows.iter().position(|row| is_data(row, options)).unwrap_or(rows.len().min(1)));
    let fits = |row: &&Row<'_>| {
        let width = row.cells.len();
        let fits = |below: &Row<'_>| {
            below.cells.len() == width || is_named(row) && (2..2 * width).contains(&below.cells.len())
        };
        (row.filled().count() > 1 || is_named(row) && width > 1 || is_asked_for) && data.iter().any(fits)
    };
    let has_all_names = |row: &Row<'_>| row.filled().count() + 1 >= row.cells.len();
    let header = above.iter().filter(fits).max_by_key(|row| (has_all_names(row), is_named(row)));
    let role = |row: &Row<'_>, below: &[Row<'_>]| match header {
        Some(header) if header.line == row.line => RowRole::Header,
        _ if below.len() < data.len() => RowRole::Data,
        _ => RowRole::Title,
    };
    table::heading(rows, options.has_header, role).ok()
}

fn spans(names: &[String], rows: &[Row<'_>], options: &ReadOptions) -> Vec<Range<usize>> {
    let holds_cells = |&index: &usize| {
        let is_cell = |row: &&Row<'_>| {
            index < row.cells.len() && cells::token(row.cell(index).as_bytes()) != cells::UNKNOWN
        };
        2 * rows.iter().filter(is_cell).count() > rows.len() && !names[index].is_empty()
    };
    let narrow: Vec<usize> = (0..names.len()).filter(holds_cells).collect();
    // An index or a rating may be narrow too, but is not named as `r1c1` or `c0` is.
    let is_numbered =
        |&index: &usize| names[index].contains(char::is_numeric) && !names[index].starts_with("Unnamed");
    let numbered: Vec<usize> = narrow.iter().copied().filter(is_numbered).collect();
    let grids = |run: &Vec<usize>| {
        let is_run = run.windows(2).all(|pair| pair[1] == pair[0] + 1)
            && run.iter().map(|&index| &names[index]).collect::<HashSet<_>>().len() == run.len();
        let cells = options
            .sizes()
            .map(|size| size * size)
            .find(|&cells| is_run && [cells, 2 * cells].contains(&run.len()))?;
        Some(run.chunks(cells).map(|grid| grid[0]..grid[0] + cells).collect::<Vec<_>>())
    };
    let grids = grids(&numbered).or(grids(&narrow)).unwrap_or_default();
    let others = (0..names.len()).filter(|index| !grids.iter().any(|grid| grid.contains(index)));
    grids.iter().cloned().chain(others.map(|index| index..index + 1)).collect()
}

/// Whether columns that are named alike but for a number, such as `c0` to `c80`, have rising numbers.
fn is_in_order(names: &[String]) -> bool {
    let parts: Vec<(String, String)> =
        names.iter().map(|name| name.chars().partition(char::is_ascii_digit)).collect();
    parts.iter().any(|(_, stem)| *stem != parts[0].1)
        || parts.is_sorted_by_key(|(digits, _)| digits.parse::<u64>().ok())
}

fn sample(names: &[String], rows: &[Row<'_>], span: &Range<usize>) -> Sample {
    let name = match &names[span.clone()] {
        [first, .., last] => format!("{first}..{last}"),
        only => only.concat(),
    };
    let in_row = |row: &Row<'_>| {
        Some(text(&row.cells.iter().map(|cell| cell.as_bytes().into()).collect(), span)?.into_owned())
    };
    Sample { name, texts: rows.iter().filter_map(in_row).collect() }
}

/// The text that these columns of a row hold.
#[inline]
fn text<'a>(row: &'a Fields<'_>, span: &Range<usize>) -> Option<Cow<'a, [u8]>> {
    match row.get(span.clone())? {
        // A leading apostrophe is how a spreadsheet is told to keep digits as text.
        [field] => Some(field.strip_prefix(b"'").unwrap_or(field).into()),
        cells => {
            let tokens: Vec<CellToken> = cells.iter().map(|cell| cells::token(cell)).collect();
            Some(if tokens.is_ascii() { tokens } else { cells.join(&b',') }.into())
        }
    }
}

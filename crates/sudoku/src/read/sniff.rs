//! Naming the layout of an input from its head.

use backtrail_io::text::lists::{self, Parser};
use backtrail_io::text::{After, HEAD, Input, InputError, Scan};
use backtrail_message::{Message, Remedy, message};

use super::layout::grids::{GridMeasure, Grids};
use super::layout::lines::{self, PuzzleLines};
use super::layout::lists::NestedLists;
use super::layout::sections::{Sections, skip_state};
use super::layout::table::PuzzleTable;
use super::layout::variants::Variants;
use super::layout::xml::OpenSudoku;
use super::layout::{InputLayout, Stretch, is_comment};
use super::rules::{NOTES, TITLES};
use super::spelling::cells::{self, Notation};
use super::spelling::words::Found;
use super::{InputFormat, Keep, ReadOptions, rules};

/// The first look takes in this many bytes. Only if they show nothing is more of the head looked at.
const GLANCE: usize = 1 << 13;
/// Sizes are compared on this many lines that are not comments.
const MAX_LINES: usize = 256;

pub(super) const NO_VARIANTS: &str =
    "this has rules of its own, which only `sudoku` and readers that ask for variants take";

/// A layout and the place of its first record, or why the input is refused.
type Sniffed<'a> = Result<(InputLayout, Scan<'a>), Message>;

/// The fault of an input that has no puzzle in this `part` of it.
pub(super) fn no_puzzle(part: &str) -> Message {
    let remedy = "write each as a line of 81 cells, or as 9 rows of 9, with `.` or `0` for a blank, or see ";
    message![format!("there is no puzzle in {part}, outside comments; "), remedy, Remedy::setting("symbols")]
}

/// The layout of `input`, and the number of the line that it is left at: the first below any heading.
pub(super) fn sniff(
    input: &mut Input,
    options: &ReadOptions,
    keep: Keep,
) -> Result<(InputLayout, u64), InputError> {
    if let Some(conflict) = options.conflict() {
        return Err(InputError::new(input.name(), None, conflict));
    }
    input.decode()?;
    let mut length = GLANCE;
    loop {
        // A program that sends one puzzle and waits must get its answer.
        input.look_ahead(if input.is_live { 1 } else { length + 1 });
        let mut head = input.ahead()[..length.min(input.ahead().len())].to_vec();
        let is_caught_up = head.len() == input.ahead().len();
        let is_all = is_caught_up && input.has_no_more();
        let is_last_look = is_all || head.len() >= HEAD;
        if is_all && !head.ends_with(b"\n") && input.coming_failure().is_none() {
            head.push(b'\n');
        }
        let scan = Scan { rest: &head, line: 1 };
        let verdict = shown(scan, options, keep, is_last_look).or_else(|| {
            (is_last_look || is_caught_up && has_damaged_line(scan, options))
                .then(|| last_resort(scan, options, keep, is_all))
        });
        match verdict {
            Some(Ok((mut layout, body))) => {
                if layout.columns.is_none() && !layout.is_lists {
                    check_ignored(options).map_err(|cause| InputError::new(input.name(), None, cause))?;
                }
                // Rules outside the records may come below them, and must be refused before any answer is given.
                let mut trial = Stretch::new(body.rest, body.line, After::More);
                (layout.parse)(&mut trial).map_err(|fault| fault.in_file(input.name()))?;
                if is_all && input.coming_failure().is_none() {
                    trial.after = After::End;
                    // Such a fault is reported in its turn, after the answers.
                    let _ = (layout.parse)(&mut trial);
                }
                let mut puzzles = trial.records.iter().flat_map(|record| &record.puzzle);
                layout.has_rules |= options.adds_rules()
                    || layout.columns.is_none() && puzzles.any(|puzzle| puzzle.grid.has_rules());
                // The heading's last line may end in a CR whose LF has not come yet.
                let heading = (head.len() - body.rest.len()).min(input.ahead().len());
                let keeps_ending = usize::from(heading > 0 && body.rest.is_empty());
                input.skip(heading - keeps_ending);
                return Ok((layout, body.line - keeps_ending as u64));
            }
            Some(Err(message)) => return Err(InputError::new(input.name(), None, message)),
            None if is_caught_up => input.look_ahead(head.len() + 1),
            None => length = HEAD.min(8 * length),
        }
    }
}

/// Refuses to leave out a field of an input that has no fields.
fn check_ignored(options: &ReadOptions) -> Result<(), Message> {
    let Some(name) = options.ignored.iter().find(|name| ![NOTES, TITLES].contains(&name.as_str())) else {
        return Ok(());
    };
    let cause = format!("it has no `{name}` to leave out, only perhaps `{NOTES}` or `{TITLES}`");
    Err(message![cause, "; correct ", Remedy::setting("ignore")])
}

/// The ASCII form of the first lines, with comments made blank, and without a player's progress.
fn sample(mut head: Scan<'_>) -> Vec<Vec<u8>> {
    let text = |(_, line)| match line {
        _ if is_comment(line) => Vec::new(),
        _ if lines::is_library_line(line) => lines::givens_only(line).into_owned(),
        _ => cells::to_ascii(line).into_owned(),
    };
    let next = move || {
        while skip_state(&mut head) {}
        head.next()
    };
    std::iter::from_fn(next).map(text).skip_while(Vec::is_empty).take(MAX_LINES).collect()
}

/// The text from its first word or bracket on, and whether the head ends inside that.
fn first_value(head: Scan<'_>) -> (&[u8], bool) {
    let mut parser = Parser::new(head.rest);
    parser.next_byte();
    let start = parser.rest;
    parser.value(&mut Vec::new());
    (start, parser.is_cut)
}

/// The layout in which the head has whole puzzles, if there is one.
fn shown<'a>(head: Scan<'a>, options: &ReadOptions, keep: Keep, is_last_look: bool) -> Option<Sniffed<'a>> {
    let (start, is_unfinished) = first_value(head);
    if start.starts_with(b"<") && memchr::memmem::find(start, b"<opensudoku").is_some() {
        return Some(Ok((OpenSudoku::layout(Notation::new(9, options)), head)));
    }
    let may_be_variants = options.format.is_none() && !lists::opens(start);
    if let Some(variants) = may_be_variants.then(|| Variants::sniff(head, options)).flatten() {
        if options.speaks_of_columns() {
            let cause = "a file of variants has no columns; name none, or say its ";
            return Some(Err(message![cause, Remedy::setting("format"), " if it is a table"]));
        }
        return Some(options.takes_variants.then_some(variants).ok_or_else(|| NO_VARIANTS.into()));
    }
    let in_brackets = || {
        let lists = options
            .allows(InputFormat::Lists)
            .then(|| NestedLists::sniff(head, options, keep, is_last_look))??;
        Some(lists.map(|lists| (lists, head)))
    };
    let table = || {
        let is_allowed = options.allows(InputFormat::Csv)
            || options.speaks_of_columns() && options.format == Some(InputFormat::Grids);
        is_allowed.then(|| PuzzleTable::sniff(head, options, keep, false))?
    };
    let structured =
        if lists::opens(start) { in_brackets().or_else(table) } else { table().or_else(in_brackets) };
    // The rows of a list that has only begun must not pass for a drawn grid.
    let is_unfinished_list = lists::opens(start) && is_unfinished && !is_last_look;
    if structured.is_some() || is_unfinished_list {
        return structured;
    }

    // The reading that explains the most cells wins. Ties go to the likelier size, and to lines before grids.
    let (sample, mut best, mut most) = (sample(head), None, 0);
    for notation in Notation::each(options) {
        let shows = |line: &&Vec<u8>| line.len() >= notation.cells() && notation.is_shown_by(line);
        let could_win = sample.len() * notation.cells() > most;
        let puzzles = if could_win { sample.iter().filter(shows).count() } else { 0 };
        if options.allows(InputFormat::Lines) && puzzles * notation.cells() > most {
            (best, most) = (Some((notation.clone(), None)), puzzles * notation.cells());
        }
        let could_win = options.allows(InputFormat::Grids) && sample.len() * notation.size > most;
        if let Some(measure) = could_win.then(|| GridMeasure::best(&sample, &notation)).flatten()
            && measure.rows >= if is_last_look { 2 } else { notation.size }
            && measure.rows * notation.size > most
        {
            most = measure.rows * notation.size;
            best = Some((notation, Some(measure)));
        }
    }
    let (notation, measure) = best?;
    Some(in_lines(head, notation, measure, keep))
}

/// One puzzle on each line, or if there is a `measure` of them, one row.
fn in_lines(head: Scan<'_>, notation: Notation, measure: Option<GridMeasure>, keep: Keep) -> Sniffed<'_> {
    let (layout, body) = match measure {
        None => PuzzleLines::sniff(head, notation.clone(), keep),
        Some(measure) => (Grids::layout(head, measure, keep)?, head),
    };
    let layout = Sections::around(layout, notation.clone(), head, body)?;
    let mut titles = head.take_while(|&(line, _)| line < body.line).filter(|(_, text)| !is_comment(text));
    titles.try_for_each(|(_, text)| rules::check_title(text, &notation))?;
    Ok((layout, body))
}

/// Whether a line is within a row of being a 9x9 puzzle.
fn has_damaged_line(head: Scan<'_>, options: &ReadOptions) -> bool {
    let notation = Notation::new(9, options);
    let is_damaged =
        |line: &Vec<u8>| matches!(notation.find(line), Found::Miscounted(cells) if cells.abs_diff(81) <= 9);
    options.sizes().any(|size| size == 9)
        && !lists::opens(first_value(head).0)
        && sample(head).iter().any(is_damaged)
}

/// Nothing in the head is whole, so this only decides how its faults are reported.
fn last_resort<'a>(head: Scan<'a>, options: &ReadOptions, keep: Keep, is_all: bool) -> Sniffed<'a> {
    let is_only_comments =
        head.into_iter().next().is_some() && sample(head).is_empty() || is_comment(head.rest);
    if head.rest.len() >= HEAD && !is_all && !is_only_comments && !has_damaged_line(head, options) {
        return Err(no_puzzle(&format!("its first {} MiB", HEAD >> 20)));
    }
    if let Some(table) =
        options.allows(InputFormat::Csv).then(|| PuzzleTable::sniff(head, options, keep, true)).flatten()
    {
        return table;
    }
    let notation = Notation::each(options).next().ok_or_else(|| no_puzzle("it"))?;
    match options.format {
        Some(format @ (InputFormat::Grids | InputFormat::Lists)) => {
            let cause = format!("there is no puzzle in it in the layout `{}`", format.name());
            Err(message![cause, "; check ", Remedy::setting("format")])
        }
        _ => Ok(PuzzleLines::sniff(head, notation, keep)),
    }
}

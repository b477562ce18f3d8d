//! Matrix Market: a banner, a line of sizes, then the entries, with their places or column by column.

use super::{vertex, whole_number, words, wrong_count};
use crate::graph::read::builder::{Builder, Way, check_size};
use crate::graph::read::source::{Line, Source};
use crate::graph::read::{Result, fault, no_graph};
use crate::text::escape::excerpt;

struct Banner {
    /// Whether each entry gives its row and column.
    has_places: bool,
    /// The numbers in an entry's value: none for a pattern, two if it is complex.
    numbers: usize,
    /// For a matrix that lists only its lower triangle, how far below the diagonal that starts.
    triangle: Option<usize>,
}

fn is_banner(line: &Line) -> bool {
    line.text.starts_with('%')
        && words(line.text.trim_start_matches('%'))
            .next()
            .is_some_and(|word| word.eq_ignore_ascii_case("matrixmarket"))
}

pub(crate) fn is_announced(head: &[Line]) -> bool {
    head.iter().any(is_banner)
}

fn banner(text: &str) -> Option<Banner> {
    let text = text.trim_start_matches('%').to_ascii_lowercase();
    let [_, "matrix", storage @ ("coordinate" | "array"), field, symmetry] =
        words(&text).collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let numbers = match field {
        "pattern" if storage == "coordinate" => 0,
        "real" | "double" | "integer" | "unsigned-integer" => 1,
        "complex" => 2,
        _ => return None,
    };
    let triangle = match symmetry {
        "general" => None,
        "symmetric" | "hermitian" => Some(0),
        "skew-symmetric" => Some(1),
        _ => return None,
    };
    Some(Banner { has_places: storage == "coordinate", numbers, triangle })
}

fn next_content(source: &mut Source) -> Result<Option<Line>> {
    while let Some(line) = source.next()? {
        if !line.is_blank_or_comment() && words(&line.text).next().is_some() {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

fn read_banner(source: &mut Source, builder: &mut Builder) -> Result<Banner> {
    while let Some(line) = source.next()? {
        if is_banner(&line) {
            let example = "`%%MatrixMarket matrix coordinate pattern symmetric`";
            return banner(&line.text)
                .ok_or_else(|| fault(line.number, format!("expected a banner like {example}")));
        } else if !line.is_blank_or_comment() {
            builder.skip_title(line.number, &line.text);
        }
    }
    Err(no_graph())
}

/// The number of vertices and of entries.
fn sizes(line: &Line, banner: &Banner) -> Result<(usize, usize)> {
    let sizes = words(&line.text).map(|word| whole_number(line.number, word)).collect::<Result<Vec<_>>>()?;
    let (rows, columns, entries) = match (&sizes[..], banner.has_places) {
        (&[rows, columns, entries], true) => (rows, columns, Some(entries)),
        (&[rows, columns], false) => (rows, columns, None),
        _ => {
            return Err(fault(
                line.number,
                "expected the numbers of rows, of columns and, unless it is an array, of entries",
            ));
        }
    };
    if rows != columns {
        return Err(fault(
            line.number,
            format!("the matrix is {rows} by {columns}; a graph needs a square one"),
        ));
    }
    check_size(line.number, rows, entries.unwrap_or(0))?;
    let in_an_array = banner.triangle.map_or(rows * rows, |below| rows * (rows + 1) / 2 - below * rows);
    Ok((rows, entries.unwrap_or(in_an_array)))
}

fn is_zero(line: u64, value: &[&str]) -> Result<bool> {
    let mut is_zero = !value.is_empty();
    for word in value {
        let number = word.parse::<f64>().ok().filter(|number| !number.is_nan());
        is_zero &= number
            .ok_or_else(|| fault(line, format!("{} is not a number; correct it", excerpt(word))))?
            == 0.0;
    }
    Ok(is_zero)
}

pub(crate) fn read(source: &mut Source, builder: &mut Builder) -> Result<String> {
    let banner = read_banner(source, builder)?;
    let header = next_content(source)?.ok_or_else(no_graph)?;
    let (vertices, claimed) = sizes(&header, &banner)?;
    builder.number_vertices(1, vertices);

    let way = if banner.triangle.is_some() { Way::Both } else { Way::Unstated };
    let width = banner.numbers + if banner.has_places { 2 } else { 0 };
    let mut array_places = (0..vertices).flat_map(|column| {
        (banner.triangle.map_or(0, |below| column + below)..vertices).map(move |row| (row, column))
    });
    let mut entries = 0;
    while let Some(Line { number: line, text }) = next_content(source)? {
        let words: Vec<&str> = words(&text).collect();
        if words.len() != width {
            return Err(fault(
                line,
                format!("{} is not an entry: the banner calls for {width} numbers", excerpt(&text)),
            ));
        }
        let place = if banner.has_places {
            Some((vertex(line, words[0], vertices)?, vertex(line, words[1], vertices)?))
        } else {
            array_places.next()
        };
        entries += 1;
        let Some(place) = place.filter(|_| entries <= claimed) else {
            return Err(fault(
                line,
                format!("the header says {claimed} entries, but there are more; correct it"),
            ));
        };
        if !is_zero(line, &words[width - banner.numbers..])? {
            builder.edge(line, place, way)?;
        }
    }
    if entries < claimed {
        return Err(fault(header.number, wrong_count(claimed, entries, "entries")));
    }
    Ok("a Matrix Market matrix".to_owned())
}

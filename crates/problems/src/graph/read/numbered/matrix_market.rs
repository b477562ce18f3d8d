//! Matrix Market: a banner, a line of sizes, then the entries, with their places or column by column.

use super::{vertex, whole_number, words};
use crate::graph::read::{Builder, Line, Result, Way, check_size, content, excerpt, lines, no_graph};

/// The banner, which may have a title above it.
pub(crate) fn banner(text: &str) -> Option<Line<'_>> {
    let end = content(text).nth(2).map_or(u64::MAX, |(line, _)| line);
    let is_banner =
        |text: &str| text.trim_start_matches(['%', ' ']).to_lowercase().starts_with("matrixmarket");
    lines(text).take_while(|&(line, _)| line < end).find(|(_, text)| text.starts_with('%') && is_banner(text))
}

pub(crate) fn read(builder: &mut Builder<'_>) -> Result<&'static str> {
    const EXPECTED: &str = "expected a banner like `%%MatrixMarket matrix coordinate pattern symmetric`";
    let (start, banner) = banner(builder.text).ok_or_else(no_graph)?;
    let banner = banner.trim_start_matches('%').to_lowercase();
    let [_, "matrix", storage @ ("coordinate" | "array"), field, symmetry] =
        Vec::from_iter(words(&banner))[..]
    else {
        refuse!(start, "{EXPECTED}");
    };
    // How many numbers give an entry's place, and how many its value.
    let places = if storage == "coordinate" { 2 } else { 0 };
    let width = match field {
        "pattern" if places > 0 => places,
        "real" | "double" | "integer" | "unsigned-integer" => places + 1,
        "complex" => places + 2,
        _ => refuse!(start, "{EXPECTED}"),
    };
    // A matrix may list only its lower triangle, which starts this far below the diagonal.
    let (triangle, way) = match symmetry {
        "general" => (None, Way::Unstated),
        "symmetric" | "hermitian" => (Some(0), Way::Both),
        "skew-symmetric" => (Some(1), Way::Both),
        _ => refuse!(start, "{EXPECTED}"),
    };

    let mut body = content(builder.text).filter(|&(line, text)| line > start && words(text).next().is_some());
    let (header, sizes) = body.next().ok_or_else(no_graph)?;
    let sizes = words(sizes).map(|word| whole_number(header, word)).collect::<Result<Vec<_>>>()?;
    if sizes.len() != 2 + places / 2 || sizes[0] != sizes[1] {
        refuse!(
            header,
            "expected the sizes of a square: its rows, its columns and, but for an array, its entries"
        );
    }
    let size = sizes[0];
    check_size(header, size, 0)?;
    builder.number_vertices(1, size);
    let in_an_array = triangle.map_or(size * size, |below| size * (size + 1) / 2 - below * size);
    let rows = |column| triangle.map_or(0, |below| column + below)..size;
    let mut array = (0..size).flat_map(|column| rows(column).map(move |row| (row, column)));
    let mut listed = 0;
    for (line, text) in body {
        let words: Vec<&str> = words(text).collect();
        if words.len() != width || words[places..].iter().any(|word| word.parse().map_or(true, f64::is_nan)) {
            refuse!(line, "{} is not an entry: the banner calls for {width} numbers", excerpt(text));
        }
        let place = match words[..places] {
            [row, column] => Some((vertex(line, row, size)?, vertex(line, column, size)?)),
            _ => array.next(),
        };
        listed += 1;
        let value = &words[places..];
        let is_edge = value.is_empty() || value.iter().any(|number| number.parse() != Ok(0.0));
        // A complex number is no weight, and nor is one that changes its sign on the way back.
        let weight =
            value.first().map(|&real| if value.len() > 1 || triangle == Some(1) { "+/-" } else { real });
        if let Some(place) = place.filter(|_| is_edge) {
            builder.edge(line, place, way, weight.map(|weight| ("weight", weight)))?;
        }
    }
    builder.check_count(header, sizes.get(2).copied().unwrap_or(in_an_array), listed, "entries")?;
    Ok("a Matrix Market matrix")
}

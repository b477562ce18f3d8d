//! Graphs as people type them: edge lists, CSV, adjacency lists and matrices, with names.

use unicode_normalization::UnicodeNormalization;

use super::builder::Builder;
use super::rows::{Kind, Row, split};
use super::{GraphFormat, MAX_EDGES};
use crate::text::escape::excerpt;
use crate::text::{InputError, Lines};

const HEADER_WORDS: [&str; 26] = [
    "from", "to", "source", "target", "src", "dst", "dest", "origin", "start", "end", "node", "vertex",
    "name", "id", "neighbo", "adjacent", "border", "conflict", "clash", "state", "country", "region", "city",
    "exam", "course", "student",
];

pub(super) fn read(
    lines: &mut Lines,
    format: Option<GraphFormat>,
    builder: &mut Builder,
) -> Result<(), InputError> {
    let mut texts = Vec::new();
    while let Some((line, text)) = lines.next_whole()? {
        let text =
            text.split(" #").next().unwrap_or_default().replace('\u{a0}', " ").trim_matches(' ').to_owned();
        let text = if text.is_ascii() { text } else { text.nfc().collect() };
        if texts.len() > MAX_EDGES {
            return Err(
                builder.error(line, format!("the graph has more than {MAX_EDGES} rows, which is the limit"))
            );
        } else if texts.is_empty()
            && (text.ends_with('{') || text.starts_with(['{', '[', '<']))
            && !text.contains([',', '\t'])
        {
            return Err(
                builder.error(line, "DOT, JSON and XML are not read; list the edges as `a b`, one a line")
            );
        } else if !text.starts_with(['#', '%']) && !text.starts_with("//") && !text.starts_with("sep=") {
            texts.push((line, text));
        }
    }
    let mut rows = split(&texts, builder)?;
    if format.is_none()
        && let Some(matrix) = matrix_rows(&rows)
    {
        return build(&matrix, GraphFormat::Adjacency, builder);
    }
    rows.iter_mut().for_each(|row| row.names.retain(|name| !name.is_empty()));
    let implied = drop_heading(&mut rows, builder);
    if rows.is_empty() {
        return Err(builder.error(
            None,
            "there is no graph in it; list the edges as `a b` or the neighbours as `a: b, c`, one a line",
        ));
    }
    warn_of_doubts(&rows, builder);
    let format = format.or(implied).map_or_else(|| guess_format(&rows, builder), Ok)?;
    build(&rows, format, builder)
}

/// The adjacency lists of a square table of 0 and 1, with or without names along its top and side.
fn matrix_rows(rows: &[Row]) -> Option<Vec<Row>> {
    let is_entry = |name: &String| ["0", "1", ""].contains(&name.as_str());
    let has_names = !rows.first()?.names.iter().all(is_entry);
    let body = &rows[usize::from(has_names)..];
    let entries = |row: &'_ Row| row.names[usize::from(has_names)..].to_vec();
    if body.len() < 3
        || body.iter().any(|row| {
            row.kind != Kind::Plain || entries(row).len() != body.len() || !entries(row).iter().all(is_entry)
        })
    {
        return None;
    }
    let name =
        |vertex: usize| if has_names { body[vertex].names[0].clone() } else { (vertex + 1).to_string() };
    let list = |(vertex, row): (usize, &Row)| {
        let neighbours =
            entries(row).into_iter().enumerate().filter(|(_, entry)| entry == "1").map(|(other, _)| other);
        Row {
            line: row.line,
            names: [vertex].into_iter().chain(neighbours).map(name).collect(),
            kind: Kind::List,
        }
    };
    Some(body.iter().enumerate().map(list).collect())
}

fn is_number(name: &str) -> bool {
    name.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Removes a title and a header: rows at the top whose names never come up again, and that look the part.
/// Returns the format that a header implies.
fn drop_heading(rows: &mut Vec<Row>, builder: &mut Builder) -> Option<GraphFormat> {
    let is_stranger = |index: usize| {
        let later = || rows[index + 1..].iter().flat_map(|row| &row.names);
        index < rows.len()
            && rows[index].kind == Kind::Plain
            && rows[index].names.iter().take(8).all(|name| later().all(|other| other != name))
    };
    let strangers = (0..3).take_while(|&index| is_stranger(index)).count();
    let is_header_word = |name: &String| {
        let name = name.to_lowercase();
        let stem =
            name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' ' || letter == '_');
        HEADER_WORDS.iter().any(|word| stem == *word || word.len() > 3 && name.starts_with(word))
            || stem == "u"
            || stem == "v"
    };
    // In a file of `exam1,exam2` and `exam3,exam4`, such words are just names.
    let looks_like_a_header = |index: usize| {
        rows.get(index).is_some_and(|row| row.names.len() > 1 && row.names[..2].iter().all(is_header_word))
    };
    if let Some(index) = (0..strangers).find(|&index| looks_like_a_header(index))
        && !looks_like_a_header(index + 1)
    {
        let header = rows.drain(..=index).next_back()?.names[1].to_lowercase();
        if !["neighbo", "adjacent", "border", "conflict", "clash"].iter().any(|word| header.starts_with(word))
        {
            return Some(GraphFormat::Edges);
        }
        for row in rows.iter_mut().filter(|row| row.names.len() == 2) {
            let list = row.names.pop().unwrap_or_default();
            row.names.extend(
                list.split([',', ';', '|'])
                    .map(|name| name.trim().to_owned())
                    .filter(|name| !name.is_empty()),
            );
        }
        return Some(GraphFormat::Adjacency);
    }
    if strangers > 0 && rows.len() > 1 {
        let (first, rest) = (&rows[0], &rows[1..]);
        let is_odd_one_out = !first.names.iter().all(|name| is_number(name))
            && rest.iter().all(|row| row.names.iter().all(|name| is_number(name)));
        let is_sentence = first.names.len() == 1
            && first.names[0].contains(' ')
            && rest.iter().all(|row| row.names.len() > 1 || !row.names[0].contains(' '))
            || first.names.len() > 2
                && rest.iter().filter(|row| row.names.len() > 1).count() > 2
                && rest.iter().all(|row| row.names.len() <= 2 || row.kind != Kind::Plain);
        let text = excerpt(&first.names.join(" "));
        if is_odd_one_out || is_sentence {
            builder.warn(first.line, format!("skipped {text} as a title"));
            rows.remove(0);
        } else if strangers == 1 && rest.len() > 2 {
            builder.warn(
                first.line,
                format!(
                    "{text} is read as part of the graph; if it is a title or a count, start it with `#`"
                ),
            );
        }
    }
    None
}

/// Points out readings that are possible, but probably not what was meant.
fn warn_of_doubts(rows: &[Row], builder: &mut Builder) {
    let [first, rest @ ..] = rows else { return };
    let number = |name: &String| name.parse::<usize>().ok();
    if let [vertices, edges] = &first.names[..]
        && number(edges) == Some(rest.len())
        && first.kind == Kind::Plain
        && rest
            .iter()
            .flat_map(|row| &row.names)
            .all(|name| number(name).is_some() && number(name) <= number(vertices))
    {
        builder.warn(
            first.line,
            "this row is read as an edge; if it counts the vertices and edges, start it with `#`".to_owned(),
        );
    }
    if rows.iter().all(|row| row.kind == Kind::Plain && row.names.len() == 1) {
        builder.warn(
            first.line,
            "the graph has no edges; put a space or a comma between the two ends of each".to_owned(),
        );
    }
}

/// Rows of three are either an edge with a weight, or a vertex with two neighbours.
fn guess_format(rows: &[Row], builder: &Builder) -> Result<GraphFormat, InputError> {
    let plain = || rows.iter().filter(|row| row.kind == Kind::Plain && row.names.len() > 1);
    let Some(first) =
        plain().next().filter(|_| plain().all(|row| row.names.len() == 3 && is_number(&row.names[2])))
    else {
        return Ok(GraphFormat::Adjacency);
    };
    if plain().any(|row| row.names[2].contains(['.', '-']) || !is_number(&row.names[0])) {
        return Ok(GraphFormat::Edges);
    }
    Err(builder.error(first.line, "the third number could be a weight or a second neighbour; say which with --input-format edges or --input-format adjacency"))
}

fn build(rows: &[Row], format: GraphFormat, builder: &mut Builder) -> Result<(), InputError> {
    let members = |row: &'_ Row| match (format, row.kind) {
        (GraphFormat::Edges, Kind::Plain) => 0..row.names.len().min(2),
        (GraphFormat::Groups, Kind::List) => 1..row.names.len(),
        _ => 0..row.names.len(),
    };
    // Vertices go in numeric order if they are numbers, and else with those that head a list first.
    let all = rows.iter().flat_map(|row| row.names[members(row)].iter().map(|name| (row.line, name)));
    let numbered: Option<Vec<_>> =
        all.map(|(line, name)| Some((name.parse::<i64>().ok()?, line, name))).collect();
    let mut numbered = numbered.unwrap_or_default();
    numbered.sort_unstable();
    let heads = rows
        .iter()
        .filter(|row| row.kind == Kind::List && format != GraphFormat::Groups)
        .map(|row| (row.line, &row.names[0]));
    for (line, name) in numbered.into_iter().map(|(_, line, name)| (line, name)).chain(heads) {
        builder.vertex(line, name)?;
    }

    for row in rows {
        let ends = row.names[members(row)]
            .iter()
            .map(|name| builder.vertex(row.line, name))
            .collect::<Result<Vec<_>, _>>()?;
        for (index, &to) in ends.iter().enumerate().skip(1) {
            let starts = match row.kind {
                Kind::Chain | Kind::Arrows => index - 1..index,
                _ if format == GraphFormat::Groups => 0..index,
                _ => 0..1,
            };
            ends[starts]
                .iter()
                .try_for_each(|&from| builder.edge(row.line, (from, to), row.kind == Kind::Arrows))?;
        }
    }
    Ok(())
}

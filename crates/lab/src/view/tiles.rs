//! A diagram's spots, filled in with what the search knows.

use backtrail_engine::{Arrangement, Diagram, Spot};

use super::knowledge::{Cause, Knowledge, Known};

/// What a part of a picture stands for, by which a terminal or a page colours it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpotRole {
    /// A value that the problem came with, or a note.
    Given,
    /// A value that was guessed.
    Guess,
    /// A value that followed from others.
    Forced,
    /// A place that is still open.
    Open,
    /// A choice that has been ruled out.
    Out,
    /// An aspect that has no value left.
    Failed,
    /// A wall.
    Wall,
    /// A place on a route.
    Route,
    /// A vertex, or a colour that it has left, in the colour of this value.
    Colour(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tile {
    pub role: SpotRole,
    pub text: String,
    pub value: Option<usize>,
    /// The values that it has left, and those that the latest step took.
    pub left: Vec<usize>,
    pub lost: Vec<usize>,
    /// Whether the latest step gave it its role.
    pub is_new: bool,
}

impl Tile {
    pub fn of(spot: &Spot, diagram: &Diagram, knowledge: &Knowledge) -> Self {
        let plain = |role, text: &str| Self {
            role,
            text: text.to_owned(),
            value: None,
            left: Vec::new(),
            lost: Vec::new(),
            is_new: false,
        };
        let (aspect, choice) = match spot {
            Spot::Aspect(aspect) => (*aspect, None),
            Spot::Choice { aspect, value } => (*aspect, Some(*value)),
            Spot::Note(text) => return plain(SpotRole::Given, text),
            Spot::Wall => return plain(SpotRole::Wall, ""),
            Spot::Floor(text) => return plain(SpotRole::Open, text),
            Spot::Route(text) => return plain(SpotRole::Route, text),
            _ => return plain(SpotRole::Open, ""),
        };
        let is_new = knowledge.guessed == Some(aspect) || knowledge.forced.contains_key(&aspect);
        let lost = knowledge.excluded.get(&aspect).cloned().unwrap_or_default();
        match (knowledge.aspects.get(&aspect), choice) {
            (None, _) => plain(SpotRole::Open, ""),
            (Some(&Known::Value(value, _)), Some(choice)) if value != choice => plain(SpotRole::Out, "×"),
            (Some(&Known::Value(value, cause)), _) => {
                let text = if choice.is_some() { "♛".to_owned() } else { diagram.value_name(value) };
                Self { value: Some(value), is_new, ..plain(role_of(cause), &text) }
            }
            (Some(Known::Open(left)), _) if left.is_empty() => Self { lost, ..plain(SpotRole::Failed, "×") },
            (Some(Known::Open(left)), Some(choice)) if left.contains(&choice) => plain(SpotRole::Open, ""),
            (Some(Known::Open(_)), Some(choice)) => {
                Self { is_new: lost.contains(&choice), ..plain(SpotRole::Out, "×") }
            }
            (Some(Known::Open(left)), None) => Self { left: left.clone(), lost, ..plain(SpotRole::Open, "") },
        }
    }
}

fn role_of(cause: Cause) -> SpotRole {
    match cause {
        Cause::Given => SpotRole::Given,
        Cause::Guess => SpotRole::Guess,
        Cause::Deduction => SpotRole::Forced,
    }
}

/// The `tiles` of a diagram for a terminal: lines, each in pieces that have one role.
pub(super) fn as_lines(diagram: &Diagram, tiles: &[Tile]) -> Vec<Vec<(String, SpotRole)>> {
    match &diagram.arrangement {
        Arrangement::Board { columns, boxes } => {
            board_lines(tiles, *columns, boxes.unwrap_or((usize::MAX, usize::MAX)))
        }
        Arrangement::Graph { names, .. } => {
            let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
            names
                .iter()
                .zip(tiles)
                .map(|(name, tile)| vertex_line(format!("{name:width$}  "), tile, diagram))
                .collect()
        }
    }
}

fn board_lines(
    tiles: &[Tile],
    columns: usize,
    (box_rows, box_columns): (usize, usize),
) -> Vec<Vec<(String, SpotRole)>> {
    let width = tiles.iter().map(|tile| tile.text.chars().count()).fold(1, usize::max);
    let mut lines = Vec::new();
    for (row, tiles) in tiles.chunks(columns).enumerate() {
        if row > 0 && row % box_rows == 0 {
            lines.push(Vec::new());
        }
        let piece = |(column, tile): (usize, &Tile)| {
            let text = match (tile.text.as_str(), tile.role) {
                ("", SpotRole::Wall) => "#",
                ("", SpotRole::Route) => "*",
                ("", _) => ".",
                // Not every terminal's font has these.
                ("♛", _) => "Q",
                ("×", _) => "x",
                (text, _) => text,
            };
            (
                format!("{text:>width$}{}", if (column + 1) % box_columns == 0 { "   " } else { " " }),
                tile.role,
            )
        };
        lines.push(tiles.iter().enumerate().map(piece).collect());
    }
    lines
}

fn vertex_line(name: String, tile: &Tile, diagram: &Diagram) -> Vec<(String, SpotRole)> {
    let mut line = vec![(name, tile.role)];
    match tile.value {
        Some(value) => line.push((format!("= {}", tile.text), SpotRole::Colour(value))),
        None => line.push((tile.text.clone(), tile.role)),
    }
    line.extend(tile.left.iter().map(|&value| (diagram.value_name(value) + "? ", SpotRole::Colour(value))));
    line
}

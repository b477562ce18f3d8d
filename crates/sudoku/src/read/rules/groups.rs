//! Groups of cells, as files spell them: regions, cages and thermometers.

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::lists::RawValue;

use super::{stem, words};
use crate::Shape;
use crate::read::spelling::list::is_object;
use crate::variant::Cage;

const NO_SUM: &str = "a cage lacks a sum or its cells; write it as in `cage 10 r1c1 r1c2`";

/// The row and the column of a name such as `r1c2`.
pub fn coordinates(word: &str) -> Option<(usize, usize)> {
    let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    row.parse().ok().zip(column.parse().ok())
}

/// A small number, which a data frame may write as `7.0`.
pub fn whole_number(word: &str) -> Option<usize> {
    word.strip_suffix(".0").unwrap_or(word).parse::<u16>().ok().map(usize::from)
}

/// The cells with these names, as one cage or thermometer.
pub fn named(names: &[&str], shape: Shape) -> Result<Vec<usize>, String> {
    let (size, mut cells) = (shape.size(), Vec::new());
    for name in names {
        let (row, column) = coordinates(name)
            .filter(|(row, column)| (1..=size).contains(row) && (1..=size).contains(column))
            .ok_or_else(|| format!("{} is no cell; name them from r1c1 to r{size}c{size}", excerpt(name)))?;
        if cells.contains(&((row - 1) * size + column - 1)) {
            return Err(format!("{} is listed twice; remove one", excerpt(name)));
        }
        cells.push((row - 1) * size + column - 1);
    }
    if !(1..=size).contains(&cells.len()) {
        return Err(format!("{} cells are listed; give 1 to {size}, such as r1c1 r1c2", cells.len()));
    }
    Ok(cells)
}

/// The value under one of these keys.
fn member<'a>(object: RawValue<'a>, keys: &[&str]) -> Option<RawValue<'a>> {
    object.members().into_iter().find(|member| keys.contains(&stem(&member.name()).as_str()))
}

/// Lists of cells in brackets. A cell is a name, an index, `[row, column]` or `{"row": 0, "col": 1}`. Numbers count
/// from 0 or from 1, as the cells at the grid's edges show.
fn listed(groups: &[RawValue<'_>], shape: Shape) -> Result<Vec<Vec<usize>>, String> {
    let size = shape.size();
    let name = |cell: RawValue<'_>, first: usize| {
        let number = |value: &RawValue<'_>| whole_number(&value.string())?.checked_sub(first);
        let place = match &cell.members()[..] {
            [] => number(&cell).map(|index| (index / size, index % size)),
            [row, column] if row.key.is_none() => number(row).zip(number(column)),
            _ => member(cell, &["row", "r", "y"])
                .zip(member(cell, &["column", "col", "c", "x"]))
                .and_then(|(row, column)| number(&row).zip(number(&column))),
        };
        place.map_or(cell.string(), |(row, column)| format!("r{}c{}", row + 1, column + 1))
    };
    let counted_from = |first: usize| {
        let read = |group: &RawValue<'_>| {
            let names: Vec<String> = group.members().into_iter().map(|cell| name(cell, first)).collect();
            named(&names.iter().map(String::as_str).collect::<Vec<_>>(), shape)
        };
        groups.iter().map(read).collect::<Result<Vec<_>, _>>()
    };
    match (counted_from(0), counted_from(1)) {
        (Ok(from_zero), Ok(from_one)) if from_zero != from_one => {
            Err("the cells could count from 0 or from 1; name them as in `r1c1`".to_owned())
        }
        (Err(_), Ok(from_one)) => Ok(from_one),
        (from_zero, _) => from_zero,
    }
}

/// Cages as words, such as `10 r1c1 r1c2 7 r2c1 r3c1`. The sums may also follow their cells.
pub fn cages_in_words(words: &[&str], shape: Shape) -> Result<Vec<Cage>, String> {
    let sums: Vec<usize> = words.iter().filter_map(|word| whole_number(word)).collect();
    let groups = words.split(|word| whole_number(word).is_some()).filter(|group| !group.is_empty());
    let groups = groups.map(|names| named(names, shape)).collect::<Result<Vec<_>, _>>()?;
    if sums.len() != groups.len() || sums.is_empty() {
        return Err(NO_SUM.to_owned());
    }
    Ok(sums.into_iter().zip(groups).map(|(sum, cells)| Cage { sum, cells }).collect())
}

/// Cages in brackets, each as `{"sum": 10, "cells": [...]}` or `[10, [...]]`.
pub fn cages_in_brackets(list: RawValue<'_>, shape: Shape) -> Result<Vec<Cage>, String> {
    let (mut sums, mut groups) = (Vec::new(), Vec::new());
    for cage in list.members() {
        let (mut sum, mut cells) = (None, None);
        for part in cage.members() {
            match (stem(&part.name()).as_str(), part.string().to_lowercase().as_str()) {
                ("" | "cell" | "position" | "coord" | "indice", _)
                    if part.is_bracket() && cells.is_none() =>
                {
                    cells = Some(part);
                }
                ("" | "sum" | "total" | "value" | "target", text) if sum.is_none() => {
                    sum = whole_number(text)
                }
                ("op" | "operation" | "operator" | "type", "+" | "sum" | "add" | "killer" | "cage")
                | ("unique", "true")
                | ("id" | "name" | "label" | "color" | "colour" | "outlinec" | "fontc", _) => {}
                (key, text) => {
                    let part = excerpt(if key.is_empty() { text } else { key });
                    return Err(format!("{part} in a cage is not known; give each a `sum` and its `cells`"));
                }
            }
        }
        sums.push(sum.ok_or(NO_SUM)?);
        groups.push(cells.ok_or(NO_SUM)?);
    }
    Ok(sums.into_iter().zip(listed(&groups, shape)?).map(|(sum, cells)| Cage { sum, cells }).collect())
}

/// Thermometers from the bulb on: in brackets, as lists of cells or objects with `cells` or `lines`; or else as words.
pub fn thermometers(text: &str, shape: Shape) -> Result<Vec<Vec<usize>>, String> {
    let list = RawValue::new(text.as_bytes());
    let lines = list.members().into_iter().flat_map(|thermometer| match &thermometer.members()[..] {
        [lines] if lines.name() == "lines" => lines.members(),
        [cells] if is_object(thermometer) => vec![*cells],
        _ => vec![thermometer],
    });
    let thermometers = if list.is_bracket() {
        listed(&lines.collect::<Vec<_>>(), shape)?
    } else {
        text.split_terminator([';', '|']).map(|line| named(&words(line), shape)).collect::<Result<_, _>>()?
    };
    let size = shape.size();
    let is_a_leap = |step: &[usize]| {
        (step[0] / size).abs_diff(step[1] / size).max((step[0] % size).abs_diff(step[1] % size)) > 1
    };
    if thermometers.iter().flat_map(|cells| cells.windows(2)).any(is_a_leap) {
        return Err(
            "a thermometer's cells do not touch; list them all, with `;` between thermometers".to_owned()
        );
    }
    Ok(thermometers)
}

/// The region of each cell, from a list of cells for each region.
pub fn regions_in_brackets(list: RawValue<'_>, shape: Shape) -> Result<Vec<u8>, String> {
    let mut names = vec![String::new(); shape.cells()];
    for (region, cells) in listed(&list.members(), shape)?.into_iter().enumerate() {
        cells.into_iter().for_each(|cell| names[cell] += &format!("{} ", region + 1));
    }
    regions(&names, shape)
}

/// The region of each cell, from a word for each cell, or else a character.
pub fn regions(words: &[impl AsRef<str>], shape: Shape) -> Result<Vec<u8>, String> {
    let (size, cells) = (shape.size(), shape.cells());
    let mut names: Vec<String> = words.iter().map(|word| word.as_ref().to_lowercase()).collect();
    if names.len() != cells {
        names = names.concat().chars().map(String::from).collect();
    }
    if names.len() != cells {
        return Err(format!(
            "the regions have {} cells, not {cells}; give a letter or digit for each",
            names.len()
        ));
    }
    let mut known: Vec<&String> = names.iter().collect();
    known.sort_unstable();
    if let Some(same) = known.chunk_by(|one, other| one == other).find(|same| same.len() != size) {
        let (name, count) = (excerpt(same[0]), same.len());
        return Err(format!(
            "the region {name} has {count} cells; give each {size}, or list a cage as `cage SUM CELLS`"
        ));
    }
    Ok(names.iter().map(|name| (known.partition_point(|&known| known < name) / size) as u8).collect())
}

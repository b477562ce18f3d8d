//! The flags that say what puzzles look like.

use anyhow::{Result, ensure};
use backtrail::problems::sudoku::{Format, Shape, Symbols};
use clap::ValueEnum;

use crate::cli::flags::values;
use crate::cli::session::Settings;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Variant {
    /// Rows, columns and boxes
    Classic,
    /// Also the two diagonals
    #[value(alias = "X")]
    X,
}

// What puzzles look like, whether they are read or made.
#[derive(clap::Args)]
#[command(next_help_heading = "Puzzles")]
pub struct GridFlags {
    /// The grid size: 4, 6, 8, 9, 12, 16 or 25
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<Shape>,
    /// The rows and columns of a box, such as 3x2
    #[arg(long = "box", value_name = "RxC", value_parser = boxes)]
    pub boxes: Option<Shape>,
    /// How digits are spelled: digits (1-9, A...), hex (0-9, A...), letters, numbers, or the symbols in order
    #[arg(long)]
    pub symbols: Option<Symbols>,
    /// The rules
    #[arg(long, value_enum, default_value = "classic")]
    pub variant: Variant,
    /// How to write the output
    #[arg(long, value_parser = values::named(Format::ALL, Format::name), conflicts_with = "json", help_heading = "Output")]
    format: Option<Format>,
}

fn size(text: &str) -> Result<Shape> {
    Ok(Shape::new(text.parse()?)?)
}

fn boxes(text: &str) -> Result<Shape> {
    let (rows, columns) = values::pair(text, &['x', 'X'])
        .ok_or_else(|| anyhow::anyhow!("expected rows and columns, such as 2x3"))?;
    Ok(Shape::with_boxes(rows, columns)?)
}

impl GridFlags {
    /// The shape that the flags name, if they name one.
    pub fn shape(&self) -> Result<Option<Shape>> {
        if let (Some(size), Some(boxes)) = (self.size, self.boxes) {
            ensure!(
                size.size() == boxes.size(),
                "--box makes the size {}, not {}; drop one of the two",
                boxes.size(),
                size.size()
            );
        }
        Ok(self.boxes.or(self.size))
    }

    /// The format of the output, which `settings` are made to agree with.
    pub fn resolve_format(&self, settings: &mut Settings) -> Format {
        let format = if settings.json { Format::Json } else { self.format.unwrap_or_default() };
        settings.json = format == Format::Json;
        format
    }
}

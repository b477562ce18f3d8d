//! The flags that say what puzzles look like.

use anyhow::{Result, ensure};
use backtrail_sudoku::{Format, GlobalRule, Shape, Symbols};
use clap::ValueEnum;

use crate::flags::values;
use crate::session::SessionSettings;
use crate::terminal::format::FileFormat;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum VariantFlag {
    /// Rows, columns and boxes
    Classic,
    /// Also the two diagonals
    #[value(alias = "X")]
    X,
    /// Also the windows between the boxes
    Windoku,
    /// Cells a knight's move apart differ
    AntiKnight,
    /// Cells that touch at a corner differ
    AntiKing,
}

/// A format of the library's, or a page to print.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FormatFlag {
    Line,
    Grid,
    Csv,
    Json,
    Html,
}

// What puzzles look like, whether they are read or made.
#[derive(clap::Args)]
#[command(next_help_heading = "Puzzles")]
pub struct GridFlags {
    /// The grid size: 4, 6, 8, 9, 12, 16 or 25
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<Shape>,
    /// The rows and columns of a box, such as 3x2
    #[arg(long = "box", value_name = "RxC", value_parser = boxes, hide_short_help = true)]
    pub boxes: Option<Shape>,
    /// How digits are spelled: digits (1-9, A...), hex (0-9, A...), letters, numbers, or the symbols in order
    #[arg(long, hide_short_help = true)]
    pub symbols: Option<Symbols>,
    /// The rules; a list such as x,anti-king has them all. Cages, regions and thermometers go in the file
    #[arg(long, value_enum, value_delimiter = ',', default_value = "classic")]
    variant: Vec<VariantFlag>,
    /// How to write the output [default: as the name of -o says, or else line]
    #[arg(long, value_enum, conflicts_with = "json", help_heading = "Output")]
    format: Option<FormatFlag>,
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

    pub fn has_diagonals(&self) -> bool {
        self.variant.contains(&VariantFlag::X)
    }

    /// The rules that no shape can say.
    pub fn rules(&self) -> impl Iterator<Item = GlobalRule> {
        self.variant.iter().filter_map(|variant| match variant {
            VariantFlag::Classic | VariantFlag::X => None,
            VariantFlag::Windoku => Some(GlobalRule::Windoku),
            VariantFlag::AntiKnight => Some(GlobalRule::AntiKnight),
            VariantFlag::AntiKing => Some(GlobalRule::AntiKing),
        })
    }

    /// The format of the output, which `settings` are made to agree with. A page has none of the library's.
    pub fn resolve_format(&self, settings: &mut SessionSettings) -> Format {
        settings.offer(FileFormat::Csv);
        settings.choose_format(self.format.map(|format| match format {
            FormatFlag::Line | FormatFlag::Grid => FileFormat::Text,
            FormatFlag::Csv => FileFormat::Csv,
            FormatFlag::Json => FileFormat::Json,
            FormatFlag::Html => FileFormat::Html,
        }));
        match settings.format {
            FileFormat::Json => Format::Json,
            FileFormat::Csv => Format::Csv,
            _ if self.format == Some(FormatFlag::Grid) => Format::Grid,
            _ => Format::Line,
        }
    }
}

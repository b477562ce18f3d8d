//! The format that the name of a file promises. A file gets that format, or is refused.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use backtrail_io::files::names_gzip;

use super::text::shell_word;

/// A format that some subcommand writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// What a subcommand prints unless it is told otherwise.
    Text,
    Json,
    Csv,
    Html,
    Dot,
    Markdown,
    Latex,
    Svg,
    Png,
}

/// The endings that promise something else than one of our formats.
const FOREIGN: &str = "7z arrow avro bmp br bz2 db doc docx duckdb eps feather gif h5 hdf5 jpeg jpg lz4 lzma mat mp4 \
                       npy npz ods odt orc parquet pdf pickle pkl pq ps rar rds sqlite svgz tar tgz tif tiff toml \
                       tsv webp xls xlsx xml xz yaml yml zip zst";

fn without_gz(path: &Path) -> PathBuf {
    if names_gzip(path) { path.with_extension("") } else { path.to_owned() }
}

/// The end of a name after its last dot, but for a `.gz`, in lower case.
fn ending(path: &Path) -> String {
    without_gz(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl FileFormat {
    /// The one of ours that a name promises. `.txt` promises no more than text, which nearly all of them are.
    pub fn named_by(path: &Path) -> Option<Self> {
        let ending = ending(path);
        let all =
            [Self::Json, Self::Csv, Self::Html, Self::Dot, Self::Markdown, Self::Latex, Self::Svg, Self::Png];
        all.into_iter().find(|format| format.names().1.contains(&ending.as_str()))
    }

    /// Its title, and the endings of its files, of which the first is the usual one.
    fn names(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Text => ("text", &["txt"]),
            Self::Json => ("JSON", &["jsonl", "json", "ndjson"]),
            Self::Csv => ("CSV", &["csv"]),
            Self::Html => ("HTML", &["html", "htm"]),
            Self::Dot => ("DOT", &["dot", "gv"]),
            Self::Markdown => ("Markdown", &["md", "markdown"]),
            Self::Latex => ("LaTeX", &["tex"]),
            Self::Svg => ("SVG", &["svg"]),
            Self::Png => ("PNG", &["png"]),
        }
    }

    fn ending(self) -> &'static str {
        self.names().1[0]
    }
}

/// Refuses a name that promises another format than those that its `flag` `writes`.
pub fn check_name(flag: &str, path: &Path, writes: &[FileFormat]) -> Result<()> {
    let ending = ending(path);
    let is_kept = match FileFormat::named_by(path) {
        Some(format) => writes.contains(&format),
        None if ending == "txt" => writes != [FileFormat::Png],
        None => FOREIGN.split(' ').all(|foreign| foreign != ending),
    };
    if is_kept {
        return Ok(());
    }
    let titles = either(writes.iter().map(|format| format.names().0.to_owned()));
    let remedy = conversion(path, &ending, writes).unwrap_or_else(|| {
        format!("end the name in {}", either(writes.iter().map(|format| format!(".{}", format.ending()))))
    });
    bail!("{}: {flag} writes {titles} here, not {}; {remedy}", path.display(), ending.to_uppercase())
}

/// How to get the file at `path` by way of one of the formats that can be written.
fn conversion(path: &Path, ending: &str, writes: &[FileFormat]) -> Option<String> {
    let word = |name: &Path| shell_word(&name.to_string_lossy()).into_owned();
    let by_way_of = |format: FileFormat| {
        writes.contains(&format).then(|| without_gz(path).with_extension(format.ending()))
    };
    let (plain, out) = (word(&without_gz(path).with_extension("")), word(path));
    let pack = |command: &str| {
        Some(format!("end the name in .gz, or write {plain}, and then run `{command} {plain}`"))
    };
    let draw = |format, command: &str| {
        let source = word(&by_way_of(format)?);
        Some(format!("write {source}, and then run `{command}{ending} {source} -o {out}`"))
    };
    let with_pandas = |method: &str, arguments: &str| {
        // Read as numbers, puzzles and large counts would lose digits.
        let csv = by_way_of(FileFormat::Csv).map(|csv| (csv, "csv", "dtype=str, keep_default_na=False"));
        let (source, kind, as_text) =
            csv.or(by_way_of(FileFormat::Json).map(|json| (json, "json", "lines=True, dtype=False")))?;
        let call = format!("pandas.read_{kind}({source:?}, {as_text}).to_{method}({path:?}{arguments})");
        Some(format!("write {}, and convert it with `{call}`", source.display()))
    };
    match ending {
        "xz" => pack("xz"),
        "bz2" => pack("bzip2"),
        "zst" => pack("zstd"),
        "zip" => pack(&format!("zip {out}")),
        "parquet" | "feather" => with_pandas(ending, ""),
        "xlsx" => with_pandas("excel", ", index=False"),
        "html" => with_pandas("html", ", index=False"),
        "tsv" => with_pandas("csv", ", sep=\"\\t\", index=False"),
        "pdf" if writes == [FileFormat::Html] => Some("write HTML, and print it from a browser".to_owned()),
        "pdf" | "png" | "svg" => {
            draw(FileFormat::Svg, "rsvg-convert -f ").or_else(|| draw(FileFormat::Dot, "dot -T"))
        }
        _ => None,
    }
}

/// `a, b or c`.
fn either(words: impl Iterator<Item = String>) -> String {
    let words: Vec<String> = words.collect();
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

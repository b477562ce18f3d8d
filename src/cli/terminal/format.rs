//! The format that the name of a file promises. A file gets that format, or is refused.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use backtrail::files::names_gzip;

use super::text::shell_word;

/// A format that some subcommand writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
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

/// Each format's title, and the endings of its files, of which the first is the usual one.
const FORMATS: [(Format, &str, &[&str]); 9] = [
    (Format::Text, "text", &["txt"]),
    (Format::Json, "JSON", &["jsonl", "json", "ndjson"]),
    (Format::Csv, "CSV", &["csv"]),
    (Format::Html, "HTML", &["html", "htm"]),
    (Format::Dot, "DOT", &["dot", "gv"]),
    (Format::Markdown, "Markdown", &["md", "markdown"]),
    (Format::Latex, "LaTeX", &["tex"]),
    (Format::Svg, "SVG", &["svg"]),
    (Format::Png, "PNG", &["png"]),
];

/// Tables that pandas can write, and the call that does it.
const TABLES: [(&str, &str); 11] = [
    ("parquet", "to_parquet(OUT)"),
    ("pq", "to_parquet(OUT)"),
    ("xlsx", "to_excel(OUT, index=False)"),
    ("ods", "to_excel(OUT, index=False)"),
    ("feather", "to_feather(OUT)"),
    ("arrow", "to_feather(OUT)"),
    ("pkl", "to_pickle(OUT)"),
    ("pickle", "to_pickle(OUT)"),
    ("tsv", "to_csv(OUT, sep=\"\\t\", index=False)"),
    ("html", "to_html(OUT, index=False)"),
    ("htm", "to_html(OUT, index=False)"),
];

/// Ways to pack a file, and the command that does it.
const PACKERS: [(&str, &str); 7] = [
    ("xz", "xz IN"),
    ("bz2", "bzip2 IN"),
    ("zst", "zstd IN"),
    ("zip", "zip OUT IN"),
    ("tar", "tar -caf OUT IN"),
    ("tgz", "tar -czf OUT IN"),
    ("7z", "7z a OUT IN"),
];

/// Pictures that SVG and DOT convert to.
const PICTURES: [&str; 5] = ["pdf", "png", "ps", "eps", "svg"];

/// The other endings that promise something that we never write.
const FOREIGN: [&str; 32] = [
    "avro", "bmp", "br", "db", "doc", "docx", "duckdb", "gif", "h5", "hdf5", "jpeg", "jpg", "lz4", "lzma",
    "mat", "mp4", "npy", "npz", "odt", "orc", "rar", "rds", "sqlite", "svgz", "tif", "tiff", "toml", "webp",
    "xls", "xml", "yaml", "yml",
];

/// The end of a name after its last dot, but for a `.gz`, in lower case.
fn ending(path: &Path) -> String {
    let unpacked = if names_gzip(path) { path.with_extension("") } else { path.to_owned() };
    unpacked.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Format {
    /// The one of ours that a name promises. `.txt` promises no more than text, which nearly all of them are.
    pub fn named_by(path: &Path) -> Option<Self> {
        let ending = ending(path);
        let named = FORMATS.iter().find(|(.., endings)| endings.contains(&ending.as_str()));
        named.map(|&(format, ..)| format).filter(|&format| format != Self::Text)
    }

    fn title(self) -> &'static str {
        FORMATS[self as usize].1
    }

    fn ending(self) -> &'static str {
        FORMATS[self as usize].2[0]
    }
}

/// Refuses a name that promises another format than those that its `flag` `writes`.
pub fn check_name(flag: &str, path: &Path, writes: &[Format]) -> Result<()> {
    let ending = ending(path);
    let is_kept = match Format::named_by(path) {
        Some(format) => writes.contains(&format),
        None if ending == "txt" => writes != [Format::Png],
        None => {
            let convertible = TABLES.iter().chain(&PACKERS).map(|&(ending, _)| ending);
            !convertible.chain(PICTURES).chain(FOREIGN).any(|foreign| foreign == ending)
        }
    };
    if is_kept {
        return Ok(());
    }
    let titles = either(writes.iter().map(|format| format.title().to_owned()));
    let remedy = conversion(path, &ending, writes).unwrap_or_else(|| {
        format!("end the name in {}", either(writes.iter().map(|format| format!(".{}", format.ending()))))
    });
    bail!("{}: {flag} writes {titles} here, not {}; {remedy}", path.display(), ending.to_uppercase())
}

/// How to get the file at `path` by way of one of the formats that can be written.
fn conversion(path: &Path, ending: &str, writes: &[Format]) -> Option<String> {
    let stem = if names_gzip(path) { path.with_extension("") } else { path.to_owned() };
    let by_way_of = |format: Format| writes.contains(&format).then(|| stem.with_extension(format.ending()));
    let in_the_shell = |command: &str, source: PathBuf| {
        let [source, path] = [&source, path].map(|name| shell_word(&name.to_string_lossy()).into_owned());
        let words = command.split(' ').map(|word| match word {
            "IN" => &source,
            "OUT" => &path,
            _ => word,
        });
        format!("write {source}, and then run `{}`", words.collect::<Vec<_>>().join(" "))
    };
    if let Some((_, command)) = PACKERS.iter().find(|(own, _)| *own == ending) {
        let packed = in_the_shell(command, stem.with_extension(""));
        return Some(format!("end the name in .gz, or {packed}"));
    }
    if let Some((_, call)) = TABLES.iter().find(|(own, _)| *own == ending) {
        // Read as numbers, puzzles and large counts would lose digits.
        let (source, read) = match by_way_of(Format::Csv) {
            Some(csv) => (csv.clone(), format!("read_csv({csv:?}, dtype=str, keep_default_na=False)")),
            None => by_way_of(Format::Json)
                .map(|json| (json.clone(), format!("read_json({json:?}, lines=True, dtype=False)")))?,
        };
        let call = call.replace("OUT", &format!("{path:?}"));
        return Some(format!("write {}, and convert it with `pandas.{read}.{call}`", source.display()));
    }
    if !PICTURES.contains(&ending) {
        return None;
    }
    if let Some(svg) = by_way_of(Format::Svg) {
        return Some(in_the_shell(&format!("rsvg-convert -f {ending} IN -o OUT"), svg));
    }
    if let Some(dot) = by_way_of(Format::Dot) {
        return Some(in_the_shell(&format!("dot -T{ending} IN -o OUT"), dot));
    }
    let page = by_way_of(Format::Html).filter(|_| ending == "pdf")?;
    Some(format!("write {}, and print it from a browser", page.display()))
}

/// `a, b or c`.
fn either(words: impl Iterator<Item = String>) -> String {
    let words: Vec<String> = words.collect();
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

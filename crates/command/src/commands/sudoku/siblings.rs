//! The outputs of shards are joined, so all of them must have one format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use backtrail_io::files::names_gzip;
use backtrail_jobs::Shard;
use backtrail_sudoku::Format;

use crate::flags::{MOST_SHARDS_TRIED, PLACEHOLDER};
use crate::terminal::text::shell_word;

const HEAD_BYTES: u64 = 1 << 16;

/// Refuses a shard that could not be joined with one that is there under the same `pattern` of names: one that is not
/// gzipped, or that has plain lines in place of the format that the names ask for, if that is `named`.
pub fn check(pattern: &Path, shard: Shard, named: Option<Format>) -> Result<()> {
    let Some(pattern) = pattern.to_str().filter(|pattern| pattern.contains(PLACEHOLDER)) else {
        return Ok(());
    };
    let mut others = (0..shard.count().min(MOST_SHARDS_TRIED)).filter(|&index| index != shard.index());
    let Some((name, head)) = others.find_map(|index| head(pattern.replace(PLACEHOLDER, &index.to_string())))
    else {
        return Ok(());
    };
    if names_gzip(name.as_ref()) {
        let word = shell_word(&name);
        ensure!(
            head.starts_with(&[0x1f, 0x8b]),
            "{name} is not gzipped, so this shard could not be joined with it; run `gzip -c {word} > {word}.tmp && mv {word}.tmp {word}`"
        );
        return Ok(());
    }
    let is_alike = match named {
        Some(Format::Csv) => head.contains(&b','),
        Some(Format::Json) => head.starts_with(b"{"),
        _ => true,
    };
    ensure!(
        is_alike,
        "{name} has plain lines, so this shard could not be joined with it; add --format line, or delete it to start over"
    );
    Ok(())
}

/// The first bytes of a plain file that has any.
fn head(name: String) -> Option<(String, Vec<u8>)> {
    let mut head = Vec::new();
    let file = Path::new(&name).is_file().then(|| File::open(&name))?.ok()?;
    file.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    (!head.is_empty()).then_some((name, head))
}

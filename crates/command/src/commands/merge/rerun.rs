//! Saying how to run the shards that are missing.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use backtrail_engine::TREE_PLAN;
use backtrail_jobs::{Gathering, Merged, PLACEHOLDER, Shard};
use backtrail_queens::Method;

use crate::commands::stored;
use crate::terminal::text::{shell_word, shell_words};

/// With more files to reuse than this, their folders are named instead.
const MOST_REUSED_FILES: usize = 4;

/// Some `shards` as `sbatch --array` takes them: `2,5-9`.
pub fn array_spec(shards: &[RangeInclusive<u64>]) -> String {
    let runs = shards.iter().map(|run| match (run.start(), run.end()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    });
    runs.collect::<Vec<_>>().join(",")
}

/// How to finish the count. Plain `--shard auto` would not do, since it numbers any array's tasks from 0.
pub fn advice(count: &Gathering, merged: &Merged) -> String {
    let (shards, naming) = (merged.shards, count.naming());
    if shards == 1 {
        let own = merged.files.iter().find(|(_, shard)| shard.count() == 1).map(|(file, _)| file);
        return match (own, reuse_flags(merged, |(file, _)| Some(file) == own)) {
            (Some(own), reuse) if !reuse.is_empty() => {
                format!("to go on, run the command again with {reuse}--checkpoint {}", word(own))
            }
            _ => "to go on, run the same command again".to_owned(),
        };
    }
    // No flag names this plan, but a shard that begins now follows that of a file which it reuses.
    let example = merged.files.first().filter(|_| stored::is_first_model_plan(count)).map(|(file, _)| file);
    let reuse = reuse_flags(merged, |(file, shard)| {
        shard.count() == shards && naming.number_in(file) == Some(shard.index()) && Some(file) != example
    });
    let method =
        Method::of_plan(&merged.plan).map_or(String::new(), |method| format!("--method {} ", method.name()));
    // A shard that begins now might choose a cache, and its units would not fit the others'.
    let cache = if merged.plan == TREE_PLAN { "--cache off " } else { "" };
    // A damaged record only costs the advice some words. No flag could follow a `--`.
    let words = stored::question(count).ok().flatten().filter(|words| !words.iter().any(|word| word == "--"));
    let (question, remark) = match words {
        Some(words) => (shell_words(&words), ""),
        None => ("COMMAND".to_owned(), ", with the subcommand, input and flags of the others for COMMAND"),
    };
    let (flags, checkpoint) = (format!("{method}{cache}{reuse}"), word(&naming.with(PLACEHOLDER)));
    let program = crate::invocation::words().next().unwrap_or("backtrail".into());
    let command = format!(
        "{} {question} {flags}--shard auto/{shards} --checkpoint {checkpoint}",
        shell_word(&program.to_string_lossy())
    );
    let was_campaign = count.runs().is_ok_and(|runs| runs.iter().any(|(_, run)| run.in_campaign));
    format!(
        "{}run them with {flags}--shard I/{shards} --checkpoint {checkpoint}, or under Slurm, from this folder{remark}:\n  sbatch --array={} --wrap={}",
        if was_campaign { "call the campaign again, or " } else { "" },
        array_spec(&merged.missing_shards),
        in_double_quotes(&command)
    )
}

/// The flags that keep the work of the files that no shard will go on from, as it will from those that it `continues`.
fn reuse_flags(merged: &Merged, continues: impl Fn(&(PathBuf, Shard)) -> bool) -> String {
    let others = merged.files.iter().filter(|file| !continues(file));
    let mut paths = BTreeSet::from_iter(others.map(|(file, _)| file.as_path()));
    if paths.len() > MOST_REUSED_FILES {
        let folders = paths.into_iter().map(|file| file.parent().filter(|folder| *folder != Path::new("")));
        paths = folders.map(|folder| folder.unwrap_or(Path::new("."))).collect();
    }
    paths.into_iter().map(|path| format!("--reuse {} ", word(path))).collect()
}

fn word(path: &Path) -> String {
    shell_word(&path.to_string_lossy()).into_owned()
}

/// A command as one word. Its own quotes are single ones, so double ones keep it readable where they are safe.
fn in_double_quotes(command: &str) -> String {
    if command.contains(['"', '$', '`', '\\', '!']) {
        shell_word(command).into_owned()
    } else {
        format!("\"{command}\"")
    }
}

//! Saying how to run the shards that are missing.

use std::path::Path;

use backtrail_jobs::Merged;
use backtrail_queens::Method;

use crate::flags::PLACEHOLDER;
use crate::terminal::text::shell_word;

/// The missing shards as `sbatch --array` takes them: `2,5-9`.
pub fn array_spec(merged: &Merged) -> String {
    let runs = merged.missing_shards.iter().map(|run| match (run.start(), run.end()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    });
    runs.collect::<Vec<_>>().join(",")
}

/// How to finish the count. Plain `--shard auto` would not do, since it numbers any array's tasks from 0.
pub fn advice(merged: &Merged) -> String {
    let shards = merged.shards;
    if shards == 1 {
        return "to go on, run the same command again".to_owned();
    }
    let method =
        Method::of_plan(&merged.plan).map_or(String::new(), |method| format!("--method {} ", method.name()));
    // A shard that begins now might choose a cache, and its units would not fit the others'.
    let cache = if merged.plan == "tree-1" { "--cache off " } else { "" };
    let (question, remark) = match question(merged) {
        Some(question) => (question, ""),
        None => ("COMMAND".to_owned(), ", with the subcommand, input and flags of the others for COMMAND"),
    };
    let program = crate::invocation::words().next().unwrap_or("backtrail".into());
    let command = format!(
        "{} {question} {cache}--shard auto/{shards} --checkpoint {}",
        shell_word(&program.to_string_lossy()),
        shell_word(&checkpoint_pattern(merged))
    );
    format!(
        "run them with {method}{cache}--shard I/{shards}, or under Slurm, from this folder{remark}:\n  sbatch --array={} --wrap={}",
        array_spec(merged),
        in_double_quotes(&command)
    )
}

/// The subcommand and its flags. Only the name of an N-Queens count says all that there is to know.
fn question(merged: &Merged) -> Option<String> {
    if !merged.instance.starts_with("queens ") || merged.plan.starts_with("tree-") {
        return None;
    }
    let mut words: Vec<&str> = merged.instance.split(' ').collect();
    if let Some(method) = Method::of_plan(&merged.plan) {
        words.extend(["--method", method.name()]);
    }
    Some(words.into_iter().map(shell_word).collect::<Vec<_>>().join(" "))
}

/// The name that gives each shard the file that it has already, or else a new name in the same folder.
fn checkpoint_pattern(merged: &Merged) -> String {
    let Some((first, shard)) = merged.files.first() else { return PLACEHOLDER.to_owned() };
    let in_folder = |name: &str| first.with_file_name(name).to_string_lossy().into_owned();
    let is_kept_by_all = |pattern: &String| {
        merged.files.iter().all(|(file, shard)| {
            shard.count() == merged.shards
                && *file == Path::new(&pattern.replace(PLACEHOLDER, &shard.index().to_string()))
        })
    };
    let names = with_placeholder(&first.file_name().unwrap_or_default().to_string_lossy(), shard.index());
    match &names.iter().map(|name| in_folder(name)).filter(is_kept_by_all).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        _ => in_folder(&format!("{PLACEHOLDER}-of-{}", merged.shards)),
    }
}

/// `name` with the placeholder for each whole number in it that is `index`, one at a time.
fn with_placeholder(name: &str, index: u64) -> Vec<String> {
    let (index, is_digit) = (index.to_string(), |letter: char| letter.is_ascii_digit());
    let sides = name.match_indices(&index).map(|(start, _)| (&name[..start], &name[start + index.len()..]));
    sides
        .filter(|(before, after)| !before.ends_with(is_digit) && !after.starts_with(is_digit))
        .map(|(before, after)| format!("{before}{PLACEHOLDER}{after}"))
        .collect()
}

/// A command as one word. Its own quotes are single ones, so double ones keep it readable where they are safe.
fn in_double_quotes(command: &str) -> String {
    if command.contains(['"', '$', '`', '\\', '!']) {
        shell_word(command).into_owned()
    } else {
        format!("\"{command}\"")
    }
}

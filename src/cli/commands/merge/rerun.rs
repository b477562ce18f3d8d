//! Saying how to run the shards that are missing.

use backtrail::jobs::Merged;
use backtrail::problems::queens::Method;

use crate::cli::terminal::text::shell_word;

const PLACEHOLDER: &str = "{shard}";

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
    let (question, remark) = match question(merged) {
        Some(question) => (question, ""),
        None => ("COMMAND".to_owned(), ", with your subcommand and its input for COMMAND"),
    };
    let program = std::env::args_os().next().unwrap_or("backtrail".into());
    let command = format!(
        "{} {question} --shard auto/{shards} --checkpoint {}",
        shell_word(&program.to_string_lossy()),
        shell_word(&checkpoint_pattern(merged))
    );
    format!(
        "run each with --shard I/{shards}, or under Slurm, from this folder{remark}:\n  sbatch --array={} --wrap={}",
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
    let files =
        merged.files.iter().zip(&merged.file_shards).filter(|(_, shard)| shard.count() == merged.shards);
    let named: Vec<(String, String)> =
        files.map(|(file, shard)| (file.to_string_lossy().into_owned(), shard.index().to_string())).collect();
    let Some((first, index)) = named.first() else { return PLACEHOLDER.to_owned() };
    let mut patterns = first
        .rmatch_indices(index.as_str())
        .map(|(start, _)| format!("{}{PLACEHOLDER}{}", &first[..start], &first[start + index.len()..]));
    let fits =
        |pattern: &String| named.iter().all(|(name, index)| pattern.replace(PLACEHOLDER, index) == *name);
    patterns.find(fits).unwrap_or_else(|| {
        std::path::Path::new(first)
            .with_file_name(format!("rerun-{PLACEHOLDER}"))
            .to_string_lossy()
            .into_owned()
    })
}

/// A command as one word. Its own quotes are single ones, so double ones keep it readable where they are safe.
fn in_double_quotes(command: &str) -> String {
    if command.contains(['"', '$', '`', '\\', '!']) {
        shell_word(command).into_owned()
    } else {
        format!("\"{command}\"")
    }
}

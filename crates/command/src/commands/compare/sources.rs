//! The files of a comparison: what is in its folders, and which data goes with which MiniZinc model.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use walkdir::WalkDir;

/// What one or more instances are read from.
pub enum Source {
    File(PathBuf),
    Model { model: PathBuf, data: Option<PathBuf> },
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::File(file) | Self::Model { model: file, data: None } => file.display().to_string(),
            Self::Model { model, data: Some(data) } => {
                let data = model.parent().and_then(|folder| data.strip_prefix(folder).ok()).unwrap_or(data);
                format!("{} with {}", model.display(), data.display())
            }
        }
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // A file that is packed in a way that cannot be read is taken too, so that it is reported.
    let packed = [".gz", ".xz", ".bz2", ".zst", ".lzma"].iter().find_map(|ending| name.strip_suffix(ending));
    packed.unwrap_or(&name).rsplit_once('.').is_some_and(|(_, own)| extensions.contains(&own))
}

/// The `arguments`, each folder replaced by the files under it, in order of name. Those are the ones with some `extensions`,
/// or if none is given, all but notes. Hidden ones are left out, and each comes once.
pub fn expand(arguments: &[String], extensions: &[&str]) -> Vec<Result<PathBuf>> {
    let is_note = |path: &Path| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        has_extension(path, &["md"]) || ["readme", "license", "licence"].contains(&stem.as_str())
    };
    let is_wanted =
        |path: &Path| if extensions.is_empty() { !is_note(path) } else { has_extension(path, extensions) };
    let mut files = Vec::new();
    for argument in arguments {
        if argument == "-" || !Path::new(argument).is_dir() {
            files.push(Ok(argument.into()));
            continue;
        }
        let (before, entries) =
            (files.len(), WalkDir::new(argument).follow_links(true).sort_by_file_name().into_iter());
        for entry in entries
            .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'))
        {
            match entry {
                Ok(entry) if !entry.file_type().is_file() || !is_wanted(entry.path()) => {}
                Ok(entry) => files.push(Ok(entry.into_path())),
                Err(error) => files.push(Err(anyhow!("{error}; mend it, or move it out of {argument}"))),
            }
        }
        if files.len() == before {
            let kinds = if extensions.is_empty() {
                String::new()
            } else {
                format!(" whose name ends in .{}", extensions.join(" or ."))
            };
            files.push(Err(anyhow!("{argument}: the folder has no file{kinds}; name the files themselves")));
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| file.as_ref().map_or(true, |file| seen.insert(Path::new(".").join(file))));
    files
}

/// The sources that some FlatZinc, MiniZinc and data `files` make.
///
/// Data goes with the models of the nearest folder around it that has any, or else with each model that is one of the
/// `arguments`. A model that another includes is no instance.
pub fn pair_with_models(files: Vec<PathBuf>, arguments: &[String]) -> Vec<Result<Source>> {
    let (mut models, files): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| has_extension(file, &["mzn"]));
    let (data, flat): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| has_extension(file, &["dzn", "json"]));
    let included = Vec::from_iter(models.iter().flat_map(|model| includes(model)));
    models.retain(|model| !included.contains(model));

    let mut sources = Vec::from_iter(flat.into_iter().map(Source::File).map(Ok));
    let mut data_of = vec![Vec::new(); models.len()];
    for data in data {
        let those = |is_one: &dyn Fn(&Path) -> bool| {
            Some(Vec::from_iter((0..models.len()).filter(|&model| is_one(&models[model]))))
                .filter(|found| !found.is_empty())
        };
        let nearest = data.ancestors().find_map(|folder| those(&|model| model.parent() == Some(folder)));
        let owners =
            nearest.or_else(|| those(&|model| arguments.iter().any(|argument| Path::new(argument) == model)));
        match owners.with_context(|| {
            format!("{}: no model is beside this data; name its .mzn file too", data.display())
        }) {
            Ok(owners) => owners.into_iter().for_each(|model| data_of[model].push(Some(data.clone()))),
            Err(error) => sources.push(Err(error)),
        }
    }
    for (model, data) in models.into_iter().zip(data_of) {
        let data = if data.is_empty() { vec![None] } else { data };
        sources.extend(data.into_iter().map(|data| Ok(Source::Model { model: model.clone(), data })));
    }
    sources
}

/// If it cannot be read, MiniZinc will say so.
fn includes(model: &Path) -> Vec<PathBuf> {
    let text = std::fs::read(model).unwrap_or_default();
    let named = |line: &str| {
        Some(model.parent()?.join(line.trim_start().strip_prefix("include")?.split('"').nth(1)?))
    };
    String::from_utf8_lossy(&text).lines().filter_map(named).filter(|other| other != model).collect()
}

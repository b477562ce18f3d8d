//! MiniZinc's solvers and benchmarks. Each solver is timed on its own FlatZinc, so flattening is not counted.

use std::path::{Path, PathBuf};

use crate::setup::Setup;
use crate::timing::{self, BINARY, Job, job};

const FOLDER: &str = "target/side_by_side/minizinc";
/// A model that takes longer to flatten is left out.
const FLATTENING_SECONDS: u32 = 10;

pub struct Solver {
    name: &'static str,
    configuration: PathBuf,
    command: String,
}

/// A model and its data.
pub struct Instance {
    pub name: String,
    /// MiniZinc's arguments.
    pub arguments: String,
}

/// How a search ended.
pub struct Verdict {
    pub seconds: f64,
    /// If it is proved: the optimum, `SATISFIABLE` or `UNSATISFIABLE`.
    pub answer: Option<String>,
    output: String,
}

impl Verdict {
    pub fn statistic(&self, name: &str) -> &str {
        let prefix = format!("%%%mzn-stat: {name}=");
        self.output.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap_or("?")
    }

    pub fn is_exhaustive(&self) -> bool {
        self.output.contains("==========")
    }
}

impl Solver {
    pub fn ours() -> Self {
        timing::run_ours(&format!("minizinc install --dir {FOLDER}"));
        let configuration = Path::new(FOLDER).join("backtrail.msc");
        Self { name: "backtrail", configuration, command: format!("{BINARY} fzn") }
    }

    pub fn gecode(setup: &Setup) -> Self {
        timing::run(&job(setup.path("minizinc/gecode-baseline"), FOLDER));
        let configuration = Path::new(FOLDER).join("gecode.msc");
        Self { name: "gecode", configuration, command: "fzn-gecode".to_owned() }
    }

    pub fn chuffed(setup: &Setup) -> Self {
        Self {
            name: "chuffed",
            configuration: setup.chuffed.join("share/minizinc/solvers/chuffed.msc"),
            command: setup.chuffed.join("bin/fzn-chuffed").display().to_string(),
        }
    }

    /// The file of its FlatZinc, if MiniZinc is there to write that.
    pub fn flatten(&self, Instance { name, arguments }: &Instance) -> Option<String> {
        let file = format!("{FOLDER}/{}-{}.fzn", name.replace(['/', ' '], "-"), self.name);
        let flags = format!("-c --solver {} --no-output-ozn --fzn {file}", self.configuration.display());
        let flattening = job("timeout", &format!("{FLATTENING_SECONDS} minizinc {flags} {arguments}"));
        timing::run(&flattening).filter(|ran| ran.code == 0)?;
        show_objective(&file).ok().map(|()| file)
    }

    pub fn job(&self, flags: &str, file: &str) -> Job {
        format!("{} {flags} {file}", self.command).split_whitespace().map(str::to_owned).collect()
    }

    /// One run, which is ended after so many `seconds`.
    pub fn solve(&self, flags: &str, file: &str, seconds: f64) -> Verdict {
        let limit = job("timeout", &format!("--signal KILL {seconds}"));
        let ran = timing::run(&[limit, self.job(flags, file)].concat());
        let (seconds, output) = ran.map_or((seconds, String::new()), |ran| (ran.seconds, ran.output));
        Verdict { seconds, answer: answer(file, &output), output }
    }
}

/// The last word of FlatZinc, which is `satisfy` or the objective.
fn goal(text: &str) -> &str {
    text.trim_end().trim_end_matches(';').split_whitespace().next_back().unwrap_or_default()
}

/// Has the objective printed, since not every solver has it among its statistics.
fn show_objective(file: &str) -> std::io::Result<()> {
    let mut text = std::fs::read_to_string(file)?;
    let declared = format!(": {}", goal(&text));
    let mut ends = text.match_indices(&declared).map(|(start, _)| start + declared.len());
    if let Some(end) = ends.find(|&end| text[end..].starts_with([';', ' ', ':'])) {
        text.insert_str(end, " :: output_var");
    }
    std::fs::write(file, text)
}

fn answer(file: &str, output: &str) -> Option<String> {
    match goal(&std::fs::read_to_string(file).expect("it was flattened")) {
        _ if output.contains("=====UNSATISFIABLE=====") => Some("UNSATISFIABLE".to_owned()),
        "satisfy" => output.contains("----------").then(|| "SATISFIABLE".to_owned()),
        _ if !output.contains("==========") => None,
        objective => {
            let prefix = format!("{objective} = ");
            let value = output.lines().rev().find_map(|line| line.strip_prefix(&prefix));
            // An objective that is not printed is a constant.
            Some(value.map_or(objective, |value| value.trim_end_matches(';')).to_owned())
        }
    }
}

/// The files under a folder that have an extension, by name.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found = Vec::from_iter(entries.flat_map(|path| {
        if path.is_dir() {
            files(&path, extension)
        } else {
            Vec::from_iter(path.extension().is_some_and(|own| own == extension).then_some(path))
        }
    }));
    found.sort();
    found
}

/// The names of the benchmarks' families.
pub fn families(setup: &Setup) -> Vec<String> {
    let root = &setup.minizinc_benchmarks;
    let family = |model: PathBuf| Some(model.strip_prefix(root).ok()?.iter().next()?.display().to_string());
    let mut names = Vec::from_iter(files(root, "mzn").into_iter().filter_map(family));
    names.dedup();
    names
}

/// A family's first model with each of its data files, the shortest first. If it has no data, its models.
pub fn instances(setup: &Setup, family: &str) -> Vec<Instance> {
    let (root, mut shared) = (&setup.minizinc_benchmarks, String::new());
    let is_whole = |model: &PathBuf| {
        let text = std::fs::read(model).unwrap_or_default();
        String::from_utf8_lossy(&text).lines().any(|line| line.trim_start().starts_with("solve"))
    };
    let models = Vec::from_iter(files(&root.join(family), "mzn").into_iter().filter(is_whole));
    let mut varying = files(&root.join(family), "dzn");
    match models.first() {
        Some(model) if !varying.is_empty() => shared = model.display().to_string(),
        _ => varying = models,
    }
    varying.sort_by_key(|path| path.metadata().map_or(0, |about| about.len()));
    let instance = |path: PathBuf| Instance {
        name: path.strip_prefix(root).expect("it lies under it").with_extension("").display().to_string(),
        arguments: format!("{shared} {}", path.display()),
    };
    varying.into_iter().map(instance).collect()
}

pub fn geometric_mean(ratios: &[f64]) -> Option<f64> {
    (!ratios.is_empty())
        .then(|| (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp())
}

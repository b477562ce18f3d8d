//! Files that last as long as a comparison: flattened models, and random formulas for another solver.

use std::ffi::OsString;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use backtrail_engine::Monitor;
use backtrail_model::flatzinc;
use backtrail_problems::sat::Cnf;
use tempfile::TempDir;

use super::process::{self, Ending};
use crate::invocation;

const FLATTENING_MINUTES: u64 = 5;

#[derive(Default)]
pub struct ScratchFolder {
    /// It is made when it is first needed.
    folder: Option<TempDir>,
    files: usize,
    /// Our solver configuration in it.
    configuration: Option<PathBuf>,
}

impl ScratchFolder {
    fn path(&mut self) -> Result<&Path> {
        let folder = self.folder.take().map_or_else(tempfile::tempdir, Ok);
        Ok(self.folder.insert(folder.context("cannot make a temporary folder; set TMPDIR to one")?).path())
    }

    fn new_file(&mut self, extension: &str) -> Result<PathBuf> {
        self.files += 1;
        let name = format!("{}.{extension}", self.files);
        Ok(self.path()?.join(name))
    }

    pub fn write(&mut self, cnf: &Cnf) -> Result<PathBuf> {
        let (file, mut text) =
            (self.new_file("cnf")?, format!("p cnf {} {}\n", cnf.variables(), cnf.clauses().count()));
        for clause in cnf.clauses() {
            clause.iter().try_for_each(|literal| write!(text, "{literal} "))?;
            text += "0\n";
        }
        std::fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        Ok(file)
    }

    /// Has MiniZinc write a model's FlatZinc. If that is `for_any_solver`, it has only the standard constraints, and shows
    /// every variable.
    pub fn flatten(
        &mut self,
        model: &Path,
        data: Option<&Path>,
        for_any_solver: bool,
        monitor: &Monitor,
    ) -> Result<PathBuf> {
        let configuration = match self.configuration.take() {
            Some(configuration) => configuration,
            None => flatzinc::install(self.path()?, &invocation::program()?)?,
        };
        let file = self.new_file("fzn")?;
        let mut words =
            Vec::from_iter(["minizinc", "--compile", "--no-output-ozn", "--solver"].map(OsString::from));
        words.extend([
            self.configuration.insert(configuration).clone().into(),
            "--fzn".into(),
            file.clone().into(),
        ]);
        if for_any_solver {
            words.extend(["-G", "std", "--output-mode", "dzn", "--output-objective"].map(OsString::from));
        }
        words.extend([model].into_iter().chain(data).map(|file| Path::new(".").join(file).into()));
        let limit = Duration::from_secs(60 * FLATTENING_MINUTES);
        let ran = process::run(&words, limit, monitor, &mut |_, _| ControlFlow::Continue(()));
        match ran.context("cannot run MiniZinc")?.0 {
            Ending::Exited(status, _) if status.success() => Ok(file),
            Ending::Exited(_, complaint) => bail!("MiniZinc cannot flatten it: {complaint}"),
            _ => {
                bail!("MiniZinc did not flatten it within {FLATTENING_MINUTES} minutes; flatten it yourself")
            }
        }
    }
}

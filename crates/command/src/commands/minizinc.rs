//! `backtrail minizinc`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use backtrail_model::flatzinc;

use crate::exit::Exit;
use crate::terminal::messages;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the files with which `minizinc --solver backtrail` finds this program
    Install {
        /// Where to write them; name it in MZN_SOLVER_PATH [default: MiniZinc's folder for your own solvers]
        #[arg(long, value_name = "FOLDER")]
        dir: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(&self) -> Result<Exit> {
        let Self::Install { dir } = self;
        let folder = dir
            .clone()
            .or_else(own_solvers)
            .context("there is no home folder to install into; name one with --dir")?;
        let configuration =
            flatzinc::install(&folder, &crate::invocation::program()?).with_context(|| {
                format!("cannot install into {}; name another folder with --dir", folder.display())
            })?;
        messages::note(format_args!(
            "wrote {}; install again if you move or upgrade backtrail",
            configuration.display()
        ));
        Ok(Exit::Answered)
    }
}

fn own_solvers() -> Option<PathBuf> {
    let own = if cfg!(windows) {
        PathBuf::from(std::env::var_os("APPDATA")?).join("MiniZinc")
    } else {
        std::env::home_dir()?.join(".minizinc")
    };
    Some(own.join("solvers"))
}

//! What MiniZinc needs to use backtrail as a solver.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::json;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("library/", $name)))),*] };
}

/// These tell MiniZinc which global constraints not to decompose.
const LIBRARY: &[(&str, &str)] = files![
    "fzn_all_different_int.mzn",
    "fzn_alldifferent_except.mzn",
    "fzn_bin_packing.mzn",
    "fzn_bin_packing_capa.mzn",
    "fzn_bin_packing_load.mzn",
    "fzn_circuit.mzn",
    "fzn_cumulative.mzn",
    "fzn_cumulative_opt.mzn",
    "fzn_diffn.mzn",
    "fzn_disjunctive.mzn",
    "fzn_disjunctive_opt.mzn",
    "fzn_disjunctive_strict.mzn",
    "fzn_disjunctive_strict_opt.mzn",
    "fzn_global_cardinality.mzn",
    "fzn_inverse.mzn",
    "fzn_lex_less_bool.mzn",
    "fzn_lex_less_int.mzn",
    "fzn_lex_lesseq_bool.mzn",
    "fzn_lex_lesseq_int.mzn",
    "fzn_regular.mzn",
    "fzn_regular_set.mzn",
    "fzn_subcircuit.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_int.mzn",
    "fzn_value_precede_int.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions.mzn",
];

/// Writes the solver configuration `backtrail.msc` and the folder `backtrail` of native constraints into `folder`, and
/// returns the configuration's path. MiniZinc will run `executable fzn`.
///
/// # Errors
///
/// If a file cannot be written, or the path of the executable is not Unicode.
pub fn install(folder: &Path, executable: &Path) -> io::Result<PathBuf> {
    let executable =
        executable.to_str().ok_or_else(|| io::Error::other("the program's own path is not Unicode"))?;
    let library = folder.join("backtrail");
    fs::create_dir_all(&library)?;
    LIBRARY.iter().try_for_each(|(name, text)| fs::write(library.join(name), text))?;
    let configuration = json!({
        "id": "rs.backtrail",
        "name": "backtrail",
        "description": "A parallel backtracking search engine",
        "version": env!("CARGO_PKG_VERSION"),
        "executable": [executable, "fzn"],
        "mznlib": "backtrail",
        "tags": ["cp", "int"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t", "-v"],
        "extraFlags": [
            ["--gap", "Stop when the best solution is within this share of the bound", "float", "0.0"],
            ["--conflict", "If there is no solution, name constraints that conflict", "bool", "false"],
        ],
    });
    let path = folder.join("backtrail.msc");
    fs::write(&path, format!("{configuration:#}\n"))?;
    Ok(path)
}

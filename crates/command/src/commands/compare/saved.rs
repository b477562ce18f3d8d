//! Files of runs: that of `--resume`, which grows with each run, and that of `--from`.

use std::fs::File;
use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use backtrail_io::text::Input;
use backtrail_lab::{Comparison, Report};

use crate::session::Session;
use crate::terminal::messages;
use crate::terminal::text::counted;

/// Makes the runs that the file lacks, and adds each to it.
pub fn go_on(comparison: Comparison, path: &Path, session: &Session<'_>) -> Result<Report> {
    let name = path.display();
    let mut file = File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
        .with_context(|| format!("cannot open {name}"))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    let rows = String::from_utf8_lossy(&bytes);
    let comparison = comparison.resume(&rows).map_err(|error| anyhow!("{name}: {error}"))?;

    // A process that was killed may have left half a line.
    let (mut start, mut written) = (if rows.is_empty() || rows.ends_with('\n') { "" } else { "\n" }, Ok(()));
    let mut save = |line: &str| {
        written = file.write_all(format!("{}{line}", std::mem::take(&mut start)).as_bytes());
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let report = session.search(|_| comparison.run_saving(&mut save))?;
    written.with_context(|| format!("cannot write {name}"))?;
    if !rows.trim().is_empty() {
        let reason = if report.resumed() == 0 {
            ", whose rows are for other instances, strategies or limits"
        } else {
            ""
        };
        session.summary(format_args!("{} came from {name}{reason}", counted(report.resumed(), "run")))?;
    }
    Ok(report)
}

pub fn read(mut input: Input) -> Result<Report> {
    let rows = input.read_all()?;
    let (report, left_out) = Report::from_json(&String::from_utf8_lossy(&rows))
        .map_err(|error| anyhow!("{}: {error}", input.name()))?;
    if left_out > 0 {
        messages::warning(format_args!(
            "left out {} of {}, which were made again later, or are not known to have the goal and limits of its last",
            counted(left_out, "run"),
            input.name()
        ));
    }
    Ok(report)
}

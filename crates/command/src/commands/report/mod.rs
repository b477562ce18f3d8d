//! `backtrail report`.

mod page;
mod sections;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use backtrail_io::text::escape;
use backtrail_jobs::{AuditRecord, Folder, Gathering};
use sha2::{Digest, Sha256};

use super::{merge, stored, symmetries};
use crate::exit::Exit;
use crate::session::{Destination, SessionSettings};
use crate::terminal::format::FileFormat;
use crate::terminal::messages;
use crate::terminal::output::{Closing, OutputHandle};

#[derive(clap::Args)]
pub struct Args {
    /// The folder with the checkpoints of a finished count, and any twin count and audits
    folder: PathBuf,
    /// Write the page to FILE.md or FILE.html, instead of Markdown to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where to write the subtotal of each unit [default: subtotals.csv in the folder]
    #[arg(long, value_name = "FILE")]
    subtotals: Option<PathBuf>,
    /// No summary
    #[arg(short, long, hide_short_help = true)]
    quiet: bool,
}

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let folder = stored::read_folder(&self.folder, self.quiet)?;
        let table_path = self.subtotals.clone().unwrap_or_else(|| self.folder.join("subtotals.csv"));
        let mut settings = SessionSettings::default().writing(Destination::new(self.output.clone(), None));
        settings.formats = vec![FileFormat::Markdown, FileFormat::Html];
        settings.files.inputs = stored::checkpoints(&folder);
        settings.files.add_extra("--subtotals", Some(&table_path), &[FileFormat::Csv]);
        settings.check()?;

        let verdict = merge::verdict_on(&folder, true);
        let Some(total) = verdict.total else { return Ok(verdict.exit) };
        let merged = Vec::from_iter(folder.counts.iter().map(Gathering::merged));
        let finished = folder.counts.iter().zip(&merged).filter(|(_, merged)| merged.total().is_some());
        let finished = Vec::from_iter(finished.map(|(count, _)| count));
        let symmetries = symmetries::of(finished[0], &total, self.quiet)?;
        let misfit = symmetries.filter(|own| own.classes().is_none()).map(symmetries::misfit);
        if let Some(fault) = misfit.or_else(|| lacking_audit(&folder)) {
            messages::error(fault);
            return Ok(Exit::Disagreement);
        }

        let mut page = sections::opening(finished[0], &total)?;
        sections::result(&mut page, &total, symmetries);
        folder
            .counts
            .iter()
            .filter_map(stored::caveat)
            .for_each(|caveat| page.paragraph(format!("Note that {caveat}.")));
        sections::plans(&mut page, &merged);
        for (count, merged) in folder.counts.iter().zip(&merged) {
            sections::cost(&mut page, count, merged.finished_units)?;
        }
        let is_ours = |audit: &&AuditRecord| folder.counts.iter().any(|count| count.was_subject_of(audit));
        let has_recounted =
            |audit: &&AuditRecord| audit.checks.iter().any(|check| check.units + check.parts > 0);
        sections::audits(
            &mut page,
            &Vec::from_iter(folder.audits.iter().filter(is_ours).filter(has_recounted)),
        );
        let table = subtotals(&finished);
        let sha256 = String::from_iter(Sha256::digest(&table).iter().map(|byte| format!("{byte:02x}")));
        sections::subtotals(
            &mut page,
            &finished,
            &table_path.file_name().unwrap_or_default().to_string_lossy(),
            &sha256,
        );

        write(&table_path, &table)?;
        let text = if settings.format == FileFormat::Html { page.to_html() } else { page.to_markdown() };
        write(self.output.as_deref().unwrap_or(Path::new("-")), &text)?;
        if !self.quiet {
            messages::note(format_args!("wrote the subtotals to {}", table_path.display()));
        }
        Ok(Exit::Answered)
    }
}

/// A count that has been put right must pass an audit.
fn lacking_audit(folder: &Folder) -> Option<String> {
    let has_failed = |count: &&Gathering| {
        let latest = folder.audits.iter().rfind(|audit| count.was_subject_of(audit));
        latest.is_some_and(|audit| !audit.mismatches.is_empty())
    };
    let plan = folder.counts.iter().find(has_failed)?.plan();
    Some(format!("the latest audit of {plan} found a mismatch; now that it is put right, audit again"))
}

/// A table of all units, which depends on nothing but the instance and its plans.
fn subtotals(counts: &[&Gathering]) -> String {
    let (mut table, mut counts) = ("plan,term,unit,subtotal\n".to_owned(), counts.to_vec());
    counts.sort_by_key(|count| count.plan());
    for count in counts {
        let (plan, terms) = (escape::csv(count.plan()), count.terms());
        for (unit, subtotal) in count.subtotals() {
            table +=
                &format!("{plan},{},{unit},{subtotal}\n", terms.partition_point(|&(end, _)| end <= unit));
        }
    }
    table
}

fn write(path: &Path, text: &str) -> Result<()> {
    let file = OutputHandle::open(path, None)?;
    (&file).write_all(text.as_bytes())?;
    Ok(file.close(Closing::Whole)?)
}

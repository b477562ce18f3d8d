//! Running a hunt, with or without a checkpoint.

use anyhow::{Result, ensure};
use backtrail_engine::Stop;
use backtrail_sudoku::{Hunt, HuntFormat};

use super::printer::{self, Printer};
use crate::exit::Exit;
use crate::flags::{GivenFlags, ShareFlags};
use crate::session::{Destination, Session, SessionSettings, limited, remedy};
use crate::terminal::format::FileFormat;

pub struct HuntRunner<'a> {
    pub given: &'a GivenFlags,
    pub share: &'a ShareFlags,
    pub limit: Option<u64>,
}

impl HuntRunner<'_> {
    /// The hunt is made within the session, since that may have to read.
    pub fn run(
        &self,
        mut settings: SessionSettings,
        prepare: &dyn Fn(&Session<'_>) -> Result<(Hunt, Printer)>,
    ) -> Result<Exit> {
        let advice = "give each machine its own puzzles, or for a search or a pattern its own --seed, and `sudoku dedupe` what they find";
        self.given
            .refuse(&["--shard"], &format!("a shard cannot know the puzzles of the others; {advice}"))?;
        ensure!(
            settings.format != FileFormat::Html || settings.files.checkpoint.is_none(),
            "a page cannot be resumed; write lines, and give those to `sudoku print`"
        );
        settings.files.resume_output()?;
        Session::run(&settings, |session| {
            let (hunt, printer) = prepare(session)?;
            let outcome = if let Destination::Resumable(path) = &settings.files.output {
                let format = HuntFormat {
                    name: printer.name(),
                    symbols: printer.symbols,
                    header: &printer.header(),
                    words: &|find| printer.text(&find.puzzle, &find.solution, find.rating),
                };
                let job = self.share.to_job()?;
                let run = |search| hunt.run_resumably(&job, &limited(search, self.limit), path, &format);
                session.search(run)??
            } else {
                printer.stream(session, true, &mut |search, print| {
                    Ok(hunt.run(&limited(search, self.limit), |find| {
                        print(&find.puzzle, &find.solution, find.rating)
                    })?)
                })?
            };
            printer::sum_up(session, &outcome)?;
            if outcome.is_complete() && self.limit.is_some() {
                session.summary("the search found no more")?;
            }
            let detail = if outcome.stop() == Some(Stop::GaveUp) {
                "; there may be more, so try another --seed, or relax the request"
            } else {
                remedy(&settings.files)
            };
            session.conclude(&outcome, detail, Exit::Answered)
        })
    }
}

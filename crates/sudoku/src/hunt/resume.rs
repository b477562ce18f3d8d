//! A hunt that can be killed and go on.
//!
//! The checkpoint holds the number of puzzles so far, and then the state of the search. The puzzles themselves are read
//! back from the output, so the checkpoint does not grow with them.

use std::path::Path;

use backtrail_engine::{Outcome, Run, Search, Stop};
use backtrail_io::text::Input;
use backtrail_jobs::{Error, Job, Transcript};

use super::{Find, Hunt, HuntError, Quest};
use crate::{Grid, ReadOptions, Reader, Symbols};

/// It changes whenever a search would go another way from the same state.
const VERSION: u32 = 1;

/// How the puzzles of a hunt are written. A [`Reader`] must be able to read them back.
#[doc(hidden)]
pub struct HuntFormat<'a> {
    /// All that decides the text, so that a checkpoint can refuse another.
    pub name: String,
    pub symbols: Symbols,
    /// What goes before the first puzzle.
    pub header: &'a str,
    /// The text for a puzzle, without a line's end.
    pub words: &'a (dyn Fn(&Find) -> String + Sync),
}

impl Hunt {
    /// [`run`](Self::run) into the file `output`, going on from where the job's checkpoint left off. Until the hunt has
    /// ended, the puzzles are in a file with `.partial` added to its name.
    #[doc(hidden)]
    pub fn run_resumably(
        &self,
        job: &Job,
        search: &Search,
        output: &Path,
        format: &HuntFormat<'_>,
    ) -> Result<Result<Outcome<u64>, HuntError>, Error> {
        let run = Run::start(search);
        if let Err(refusal) = self.check() {
            return Ok(Err(HuntError(refusal)));
        }
        let (name, digest) = match &self.quest {
            Quest::Vicinity(vicinity) => ("vicinity", vicinity.digest()),
            Quest::Pattern => ("pattern", Default::default()),
            Quest::Improvement(improvement) => ("search", improvement.digest()),
        };
        let digest = digest
            .with_all(self.given.iter().flat_map(Grid::cells).map(|&digit| digit.into()))
            .with_all(<[usize; 2]>::from(self.shape.boxes()).map(|lines| lines as u64))
            .with_all(run.solution_limit())
            .with_all([run.heuristics().seed, self.sieve.is_minimal.into(), self.sieve.conditions.digest()])
            .with_text(&format.name);
        let identity = (format!("sudoku {name}-{VERSION}"), digest);
        // These puzzles may take days, and are nowhere else.
        let mut transcript =
            Transcript::open(job.batch_settings()?.1, output, identity, None, run.monitor().clone())?
                .guarded();

        let saved = transcript.totals().to_vec();
        let (mut count, state) = saved.split_first().map_or((0, &[][..]), |(&count, state)| (count, state));
        let earlier =
            if count == 0 { Vec::new() } else { self.read_back(&transcript.path(), format.symbols)? };
        let (mut header, mut failure) = (saved.is_empty().then_some(format.header), None);
        let outcome = self.drive(state, earlier, &run, &mut |finds, state| {
            let mut text = header.take().unwrap_or_default().to_owned();
            text.extend(finds.iter().map(|find| (format.words)(find) + "\n"));
            count += finds.len() as u64;
            failure = transcript.append(text.as_bytes(), [vec![count], state()].concat()).err();
            if failure.is_some() { Err(Stop::Cancelled) } else { Ok(()) }
        });
        if let Some(failure) = failure {
            return Err(failure);
        }
        transcript.close(matches!(outcome.stop(), None | Some(Stop::SolutionLimit | Stop::GaveUp)))?;
        Ok(Ok(outcome))
    }

    fn read_back(&self, path: &Path, symbols: Symbols) -> Result<Vec<Grid>, Error> {
        let options = ReadOptions::new().size(self.shape.size()).boxes(self.shape).symbols(symbols);
        Input::open(path).and_then(|input| Reader::new(input, &options)?.collect()).map_err(Error::Input)
    }
}

//! Cutting a series of inputs into chunks of records.

use std::ops::Range;
use std::sync::Arc;

use super::chunking::ChunkSize;
use super::read::Records;
use super::write::Columns;
use super::{ReadOptions, Reader};
use crate::engine::{Run, Stop};
use crate::text::{Input, InputError};

/// Consecutive records of one input.
pub(super) struct Chunk {
    /// The input's name and columns.
    pub origin: Arc<(String, Columns)>,
    pub records: Records,
    /// The parts of the monitor's plan that they stand for.
    pub progress: u64,
}

pub(super) struct Source<'a, I> {
    inputs: I,
    options: ReadOptions,
    run: &'a Run,
    current: Option<(Reader, Arc<(String, Columns)>)>,
    /// The columns of the first input, which CSV output commits to.
    columns: Option<Columns>,
    /// The items that are wanted, counted from the next one, if not all are. An item is a record or a fault.
    wanted: Option<Range<u64>>,
}

impl<'a, I: Iterator<Item = Result<Input, InputError>>> Source<'a, I> {
    pub(super) fn new(inputs: I, options: ReadOptions, run: &'a Run) -> Self {
        Self { inputs, options, run, current: None, columns: None, wanted: None }
    }

    /// Keeps to a stretch of `items`, of which the first few are `done`.
    pub(super) fn only(self, items: Range<u64>, done: u64) -> Self {
        self.run.settings.monitor.plan(items.end - items.start);
        self.run.settings.monitor.advance(done);
        Self { wanted: Some(items.end.min(items.start + done)..items.end), ..self }
    }

    /// Reads up to the first item that is wanted, and says whether there were records before it.
    pub(super) fn skip(&mut self) -> Result<bool, Stop> {
        let mut has_skipped_records = false;
        while let Some(unwanted @ 1..) = self.wanted.as_ref().map(|wanted| wanted.start) {
            self.run.check()?;
            let Some(chunk) = self.next(unwanted.min(ChunkSize::MAX as u64) as usize) else { break };
            has_skipped_records |= chunk.is_ok();
        }
        Ok(has_skipped_records)
    }

    /// Up to `most` records, or the fault that ends an input.
    pub(super) fn next(&mut self, most: usize) -> Option<Result<Chunk, InputError>> {
        let Some(Range { start, end }) = self.wanted else { return self.read(most) };
        let chunk = (end > 0).then(|| self.read(end.min(most as u64) as usize))??;
        let items = chunk.as_ref().map_or(1, |chunk| chunk.records.len() as u64);
        self.wanted = Some(start.saturating_sub(items)..end - items);
        Some(chunk.map(|chunk| Chunk { progress: items, ..chunk }))
    }

    fn read(&mut self, wanted: usize) -> Option<Result<Chunk, InputError>> {
        loop {
            let Some((reader, origin)) = &mut self.current else {
                match self.inputs.next()?.and_then(|input| self.open(input)) {
                    Ok(()) => continue,
                    Err(error) => return Some(Err(error)),
                }
            };
            let before = reader.progress().0;
            match reader.next_records(wanted) {
                Ok(records) if records.len() == 0 => self.current = None,
                Ok(records) => {
                    return Some(Ok(Chunk {
                        origin: Arc::clone(origin),
                        records,
                        progress: reader.progress().0 - before,
                    }));
                }
                Err(error) => return Some(Err(error)),
            }
        }
    }

    fn open(&mut self, input: Input) -> Result<(), InputError> {
        let reader = Reader::new(input, &self.options)?;
        let columns = Columns { table: reader.columns().map(|(names, puzzles)| (names.to_vec(), puzzles)) };
        if self.options.wants_fields && *self.columns.get_or_insert_with(|| columns.clone()) != columns {
            let message = "its columns differ from those of the first input, so they cannot share one CSV; run it separately";
            return Err(InputError::new(reader.name(), None, message));
        }
        if self.wanted.is_none() {
            self.run.settings.monitor.plan(reader.progress().1.unwrap_or(0));
        }
        let origin = Arc::new((reader.name().to_owned(), columns));
        self.current = Some((reader, origin));
        Ok(())
    }
}

//! Cutting a series of inputs into chunks of records.

use std::sync::Arc;

use super::read::Record;
use super::write::Columns;
use super::{ReadOptions, Reader};
use crate::engine::Run;
use crate::text::{Input, InputError};

/// Consecutive records of one input.
pub(super) struct Chunk {
    /// The input's name and columns.
    pub origin: Arc<(String, Columns)>,
    pub records: Vec<Record>,
    /// The bytes of input that they stand for.
    pub bytes: u64,
}

pub(super) struct Source<'a, I> {
    inputs: I,
    options: ReadOptions,
    run: &'a Run,
    current: Option<(Reader, Arc<(String, Columns)>)>,
    /// The columns of the first input, which CSV output commits to.
    columns: Option<Columns>,
}

impl<'a, I: Iterator<Item = Result<Input, InputError>>> Source<'a, I> {
    pub(super) fn new(inputs: I, options: ReadOptions, run: &'a Run) -> Self {
        Self { inputs, options, run, current: None, columns: None }
    }

    /// Up to `wanted` records, or the fault that ends an input.
    pub(super) fn next(&mut self, wanted: usize) -> Option<Result<Chunk, InputError>> {
        loop {
            let Some((reader, origin)) = &mut self.current else {
                match self.inputs.next()?.and_then(|input| self.open(input)) {
                    Ok(()) => continue,
                    Err(error) => return Some(Err(error)),
                }
            };
            let before = reader.progress().0;
            match reader.next_records(wanted) {
                Ok(records) if records.is_empty() => self.current = None,
                Ok(records) => {
                    return Some(Ok(Chunk {
                        origin: Arc::clone(origin),
                        records,
                        bytes: reader.progress().0 - before,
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
        self.run.settings.monitor.plan(reader.progress().1.unwrap_or(0));
        let origin = Arc::new((reader.name().to_owned(), columns));
        self.current = Some((reader, origin));
        Ok(())
    }
}

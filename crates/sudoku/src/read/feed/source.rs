//! Opening a series of inputs in turn, and cutting each into blocks.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use backtrail_engine::Monitor;
use backtrail_io::text::{After, Block, Input, InputError};
use backtrail_message::{Remedy, message};

use crate::read::layout::InputLayout;
use crate::read::{Keep, ReadOptions, sniff};

/// The most gzipped files that inflate at once.
const MAX_INFLATING: usize = 4;

/// One input, and how it is read.
pub(crate) struct InputOrigin {
    pub name: String,
    pub layout: InputLayout,
    /// The number of the line below the heading.
    pub(super) first_line: u64,
    /// Whether a fault has ended it, so that the rest need not be read.
    pub(super) has_failed: AtomicBool,
}

/// A series of inputs, each opened when its turn is near.
pub(crate) type Inputs<'a> = Box<dyn Iterator<Item = Result<Input, InputError>> + Send + 'a>;

pub(super) struct BlockSource<'a> {
    inputs: Inputs<'a>,
    /// Inputs that were taken early, to see whether they can start to inflate.
    upcoming: VecDeque<(Result<Input, InputError>, bool)>,
    current: Option<(Input, Arc<InputOrigin>)>,
    options: ReadOptions,
    keep: Keep,
    /// The first input, whose columns all must share if their fields are kept.
    first: Option<Arc<InputOrigin>>,
    /// It is told the length of each input.
    pub monitor: Monitor,
    pub threads: usize,
    pub blocks_given: usize,
}

impl<'a> BlockSource<'a> {
    pub(super) fn new(inputs: Inputs<'a>, options: &ReadOptions, keep: Keep, monitor: Monitor) -> Self {
        let (upcoming, options) = (VecDeque::new(), options.clone());
        Self {
            inputs,
            upcoming,
            current: None,
            options,
            keep,
            first: None,
            blocks_given: 0,
            monitor,
            threads: 1,
        }
    }

    /// The next block, of up to `size` bytes, or the fault that ends an input. It takes the memory of `spare`.
    pub(super) fn next(
        &mut self,
        size: usize,
        spare: &mut Vec<u8>,
    ) -> Option<Result<(Arc<InputOrigin>, Block), InputError>> {
        self.current.take_if(|(_, origin)| origin.has_failed.load(Relaxed));
        if self.current.is_none()
            && let Err(failure) = self.open_next()?
        {
            return Some(Err(failure));
        }
        let (input, origin) = self.current.as_mut()?;
        let next = input.next_block(size, std::mem::take(spare)).map(|block| (Arc::clone(origin), block));
        self.current.take_if(|_| next.as_ref().map_or(true, |(_, block)| block.after == After::End));
        Some(next)
    }

    pub(super) fn open_next(&mut self) -> Option<Result<(), InputError>> {
        while self.upcoming.len() < self.threads.min(MAX_INFLATING)
            && self.upcoming.back().is_none_or(|&(_, is_inflating)| is_inflating)
            && let Some(mut input) = self.inputs.next()
        {
            let is_inflating = self.threads > 1 && input.as_mut().is_ok_and(Input::inflate_ahead);
            self.upcoming.push_back((input, is_inflating));
        }
        Some(self.upcoming.pop_front()?.0.and_then(|input| self.open(input)))
    }

    fn open(&mut self, mut input: Input) -> Result<(), InputError> {
        if let Some(encoding) = self.options.encoding {
            input = input.encoding(encoding);
        }
        let (mut layout, first_line) = sniff::sniff(&mut input, &self.options, self.keep)?;
        if let Some(first) = self.first.as_ref().map(|first| &first.layout) {
            // The inputs share one header.
            layout.has_rules = first.has_rules;
            if self.keep.fields && first.columns != layout.columns {
                let message = "its columns differ from those of the first input, so they cannot share one CSV; run it separately";
                return Err(InputError::new(input.name(), None, message));
            } else if self.keep.source && first.is_lists != layout.is_lists {
                let cause = "only one of it and the first input is JSON, so they cannot share one output";
                let message = message![cause, "; use ", Remedy::setting("against"), ", or convert one"];
                return Err(InputError::new(input.name(), None, message));
            }
        }
        self.monitor.plan(input.length.unwrap_or(0));
        let origin = InputOrigin {
            name: input.name().to_owned(),
            layout,
            first_line,
            has_failed: AtomicBool::new(false),
        };
        let origin = Arc::new(origin);
        self.first.get_or_insert_with(|| Arc::clone(&origin));
        self.current = Some((input, origin));
        Ok(())
    }
}

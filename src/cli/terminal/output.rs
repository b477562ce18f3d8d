//! Where answers go: stdout, a device, or a file that replaces the old one only once it is written.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use backtrail::files::Draft;
use backtrail::jobs::Shard;

use super::progress;
use super::text::printable;

const BUFFER_BYTES: usize = 1 << 14;

/// A buffered handle on an output. Clones share it, and each write goes through whole.
#[derive(Clone)]
pub struct Output(Arc<Shared>);

struct Shared {
    name: String,
    is_terminal: bool,
    written: AtomicU64,
    state: Mutex<State>,
}

struct State {
    writer: BufWriter<Sink>,
    /// Text for the terminal that waits for [`Output::release`].
    held: Option<Vec<u8>>,
}

enum Sink {
    Stream(Box<dyn Write + Send>),
    /// A file, and whether it has an older one to replace.
    File(Draft, bool),
    /// A file that gets its name only if it is whole.
    ShardFile(Draft),
}

/// How the run that wrote an output ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    /// The file takes its name.
    Whole,
    /// The file takes its name if it has answers, or has a status and replaces nothing. A shard's stays partial.
    CutShort,
    /// Any old file stays.
    Failed,
}

impl Output {
    pub fn stdout() -> Self {
        Self::new(
            "standard output".to_owned(),
            io::stdout().is_terminal(),
            Sink::Stream(Box::new(io::stdout())),
        )
    }

    /// Opens `path`, as the file of a `shard` if there is one. `-` is stdout.
    pub fn open(path: &Path, shard: Option<Shard>) -> Result<Self> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::stdout());
        }
        let name = path.display().to_string();
        let refusal = || format!("cannot write {name}");
        // These lead to a file that is open already, such as a job's log, which must not be replaced.
        let is_descriptor =
            ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start));
        if is_descriptor || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            let device = File::options().append(true).open(path).with_context(refusal)?;
            return Ok(Self::new(name, device.is_terminal(), Sink::Stream(Box::new(device))));
        }
        let sink = match shard {
            Some(shard) => Sink::ShardFile(shard.draft(path)?),
            None => Sink::File(Draft::new(path).with_context(refusal)?, path.exists()),
        };
        Ok(Self::new(name, false, sink))
    }

    fn new(name: String, is_terminal: bool, sink: Sink) -> Self {
        let state = Mutex::new(State { writer: BufWriter::with_capacity(BUFFER_BYTES, sink), held: None });
        Self(Arc::new(Shared { name, is_terminal, written: AtomicU64::new(0), state }))
    }

    pub fn is_terminal(&self) -> bool {
        self.0.is_terminal
    }

    /// The bytes written so far.
    pub fn written(&self) -> u64 {
        self.0.written.load(Relaxed)
    }

    /// Whether a write is under way, as when it waits for a slow reader.
    pub fn is_busy(&self) -> bool {
        matches!(self.0.state.try_lock(), Err(std::sync::TryLockError::WouldBlock))
    }

    /// Keeps answers off the terminal for now. Any other output is not affected.
    pub fn hold(&self) {
        self.state().held = self.is_terminal().then(Vec::new);
    }

    pub fn release(&self) -> io::Result<()> {
        let mut state = self.state();
        let held = state.held.take().unwrap_or_default();
        state.writer.write_all(&held).and_then(|()| state.writer.flush())
    }

    /// Flushes and closes the output. Whatever is written to it later is dropped.
    pub fn close(&self, ending: Closing) -> io::Result<()> {
        self.close_with("", ending)
    }

    /// [`close`](Self::close) after `last_text`, which no other thread's text can follow.
    pub fn close_with(&self, last_text: &str, ending: Closing) -> io::Result<()> {
        let mut state = self.state();
        let has_answers = self.written() > 0;
        let flushed = self.write_to(&mut state, last_text.as_bytes()).and_then(|()| state.writer.flush());
        let closed = BufWriter::with_capacity(0, Sink::Stream(Box::new(io::sink())));
        let (sink, _) = std::mem::replace(&mut state.writer, closed).into_parts();
        let finished = flushed.and_then(|()| match (sink, ending) {
            (Sink::File(draft, _) | Sink::ShardFile(draft), Closing::Whole) => draft.commit(),
            (Sink::File(draft, _), Closing::CutShort) if has_answers => draft.commit(),
            (Sink::File(draft, false), Closing::CutShort) if !last_text.is_empty() => draft.commit(),
            _ => Ok(()),
        });
        finished.map_err(|error| self.explain(&error))
    }

    fn write_to(&self, state: &mut State, bytes: &[u8]) -> io::Result<()> {
        let writer: &mut dyn Write = match &mut state.held {
            Some(held) => held,
            None => &mut state.writer,
        };
        if self.is_terminal() {
            // Answers that are scrolling past are progress enough.
            progress::clear();
            writer.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())?;
        } else {
            writer.write_all(bytes)?;
        }
        self.0.written.fetch_add(bytes.len() as u64, Relaxed);
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn explain(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.0.name))
    }
}

impl Write for &Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_to(&mut self.state(), bytes).map_err(|error| self.explain(&error))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.state().writer.flush().map_err(|error| self.explain(&error))
    }
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File(draft, _) | Self::ShardFile(draft) => draft,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

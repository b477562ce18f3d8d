//! Where answers go: stdout, a device, or a file that replaces the old one only once it is written.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use anyhow::{Context, Result};
use backtrail_engine::lock;
use backtrail_io::files::{Draft, Packer, is_closed_pipe};
use backtrail_io::text::printable;
use backtrail_jobs::Shard;

use super::{messages, progress};

const BUFFER_BYTES: usize = 1 << 14;

/// A buffered handle on an output. Clones share it, and each write goes through whole.
///
/// What goes through [`Write`] counts as an answer. Headings and statuses have methods of their own, since they
/// are no reason to replace a file.
#[derive(Clone)]
pub struct OutputHandle(Arc<SharedOutput>);

struct SharedOutput {
    name: String,
    is_file: bool,
    is_terminal: bool,
    /// A second handle on a stream, by which to see whether its reader has gone.
    probe: Option<File>,
    written: AtomicU64,
    has_answers: AtomicBool,
    /// The first write that failed.
    failure: OnceLock<io::Error>,
    state: Mutex<OutputState>,
}

struct OutputState {
    /// `None` once it is closed.
    writer: Option<BufWriter<Packer<Sink>>>,
    /// Text for the terminal that waits for [`OutputHandle::release`].
    held: Option<Vec<u8>>,
}

enum Sink {
    Stdout(io::Stdout),
    Device(File),
    File(Draft),
    /// A file that gets its name only if it is whole.
    ShardFile(Draft),
}

/// How the run that wrote an output ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    /// The file takes its name.
    Whole,
    /// The file takes its name if it has answers. A shard's stays partial.
    CutShort,
    /// Any old file stays.
    Failed,
}

impl OutputHandle {
    pub fn stdout() -> Self {
        Self::new("standard output".to_owned(), Sink::Stdout(io::stdout()))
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
        let sink = if is_descriptor || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            Sink::Device(File::options().append(true).open(path).with_context(refusal)?)
        } else if let Some(shard) = shard {
            Sink::ShardFile(shard.draft(path)?)
        } else {
            Sink::File(Draft::new(path).with_context(refusal)?)
        };
        Ok(Self::new(name, sink))
    }

    fn new(name: String, sink: Sink) -> Self {
        let (is_terminal, probe) = match &sink {
            Sink::Stdout(stdout) => (stdout.is_terminal(), stdout_as_a_file()),
            Sink::Device(device) => (device.is_terminal(), device.try_clone().ok()),
            Sink::File(_) | Sink::ShardFile(_) => (false, None),
        };
        let is_file = matches!(sink, Sink::File(_) | Sink::ShardFile(_));
        let writer = BufWriter::with_capacity(BUFFER_BYTES, Packer::new(sink, Path::new(&name)));
        Self(Arc::new(SharedOutput {
            name,
            is_file,
            is_terminal,
            probe,
            written: AtomicU64::new(0),
            has_answers: AtomicBool::new(false),
            failure: OnceLock::new(),
            state: Mutex::new(OutputState { writer: Some(writer), held: None }),
        }))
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

    /// Why nothing more can be written, if a write has failed or the reader has gone.
    pub fn failure(&self) -> Option<io::Error> {
        match self.0.failure.get() {
            Some(error) => Some(self.explain(error)),
            None => self.0.probe.as_ref().is_some_and(is_closed_pipe).then(|| ErrorKind::BrokenPipe.into()),
        }
    }

    /// Keeps answers off the terminal for now. Any other output is not affected.
    pub fn hold(&self) {
        self.state().held = self.is_terminal().then(Vec::new);
    }

    pub fn release(&self) -> io::Result<()> {
        let mut state = self.state();
        let held = state.held.take().unwrap_or_default();
        state.write_all(&held).and_then(|()| state.flush())
    }

    /// Writes what is worth keeping only beside answers, such as the header of a table.
    pub fn write_filler(&self, bytes: &[u8]) -> io::Result<()> {
        self.write_to(&mut self.state(), bytes).map_err(|error| self.note_failure(error))
    }

    /// Writes text that says how a run went. A file that has no answers will not be kept, so stderr gets it then.
    pub fn write_status(&self, text: &str) -> io::Result<()> {
        self.write_status_to(&mut self.state(), text).map_err(|error| self.note_failure(error))
    }

    /// Flushes and closes the output. Whatever is written to it later is dropped.
    pub fn close(&self, ending: Closing) -> io::Result<()> {
        self.close_with("", ending)
    }

    /// [`close`](Self::close) after a `status`, which no other thread's text can follow.
    pub fn close_with(&self, status: &str, ending: Closing) -> io::Result<()> {
        let mut state = self.state();
        let written = self.write_status_to(&mut state, status).and_then(|()| state.flush());
        let Some((packer, _)) = state.writer.take().map(BufWriter::into_parts) else { return Ok(()) };
        let closed = written.and_then(|()| match (packer.finish()?, ending) {
            (Sink::File(draft) | Sink::ShardFile(draft), Closing::Whole) => draft.commit(),
            (Sink::File(draft), Closing::CutShort) if self.0.has_answers.load(Relaxed) => draft.commit(),
            (Sink::File(_), Closing::CutShort) => {
                messages::note(format_args!("there is no answer, so {} was not written", self.0.name));
                Ok(())
            }
            _ => Ok(()),
        });
        closed.map_err(|error| self.explain(&error))
    }

    fn write_status_to(&self, state: &mut OutputState, text: &str) -> io::Result<()> {
        if text.is_empty() {
            Ok(())
        } else if self.0.is_file && !self.0.has_answers.load(Relaxed) {
            messages::note(text.trim_end());
            Ok(())
        } else {
            self.write_to(state, text.as_bytes())
        }
    }

    fn write_to(&self, state: &mut OutputState, bytes: &[u8]) -> io::Result<()> {
        if self.is_terminal() {
            // Answers that are scrolling past are progress enough.
            progress::clear();
            state.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())?;
        } else {
            state.write_all(bytes)?;
        }
        self.0.written.fetch_add(bytes.len() as u64, Relaxed);
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, OutputState> {
        lock(&self.0.state)
    }

    fn note_failure(&self, error: io::Error) -> io::Error {
        self.explain(self.0.failure.get_or_init(|| error))
    }

    fn explain(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.0.name))
    }
}

#[cfg(unix)]
fn stdout_as_a_file() -> Option<File> {
    std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().ok().map(File::from)
}

#[cfg(not(unix))]
fn stdout_as_a_file() -> Option<File> {
    None
}

impl Write for &OutputHandle {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.state();
        self.write_to(&mut state, bytes).map_err(|error| self.note_failure(error))?;
        if !bytes.is_empty() {
            self.0.has_answers.store(true, Relaxed);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.state().flush().map_err(|error| self.note_failure(error))
    }
}

impl OutputState {
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match (&mut self.held, &mut self.writer) {
            (Some(held), _) => held.write_all(bytes),
            (None, Some(writer)) => writer.write_all(bytes),
            (None, None) => Ok(()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.as_mut().map_or(Ok(()), Write::flush)
    }
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Device(device) => device,
            Self::File(draft) | Self::ShardFile(draft) => draft,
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

//! Where answers go: stdout, or a file that replaces the old one only once it is written.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use tempfile::TempPath;

const STDOUT: &str = "standard output";

/// A buffered handle on the output. Clones share it.
#[derive(Clone)]
pub struct Output(Arc<Shared>);

struct Shared {
    name: String,
    is_terminal: bool,
    writer: Mutex<BufWriter<Box<dyn Write + Send>>>,
    /// The file being written and the path that it will take. Dropping it deletes the file.
    draft: Mutex<Option<(TempPath, PathBuf)>>,
    /// Text for the terminal that waits for [`Output::release`].
    held: Mutex<Option<Vec<u8>>>,
    written: AtomicU64,
}

impl Output {
    /// Opens `path`, or stdout. `inputs` are the files that must not be overwritten; `-` is stdin.
    pub fn open(path: Option<&Path>, inputs: &[PathBuf]) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Self::new(STDOUT.to_owned(), Box::new(io::stdout()), None));
        };
        let name = path.display().to_string();
        let refusal = || format!("cannot write {name}");
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            let device = File::options().write(true).open(path).with_context(refusal)?;
            return Ok(Self::new(name, Box::new(device), None));
        }
        ensure_not_an_input(path, inputs)?;

        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        ensure!(
            folder.is_dir(),
            "cannot write {name}: there is no folder {}; create it first",
            folder.display()
        );
        let draft =
            tempfile::Builder::new().prefix(".backtrail-").make_in(folder, |path| File::create_new(path));
        let (file, draft) = draft.with_context(refusal)?.into_parts();
        if let Some(metadata) = existing {
            ensure!(!metadata.permissions().readonly(), "cannot write {name}: it is read-only");
            file.set_permissions(metadata.permissions()).with_context(refusal)?;
        }
        Ok(Self::new(name, Box::new(file), Some((draft, target))))
    }

    fn new(name: String, sink: Box<dyn Write + Send>, draft: Option<(TempPath, PathBuf)>) -> Self {
        let writer = Mutex::new(BufWriter::with_capacity(1 << 14, sink));
        let is_terminal = name == STDOUT && io::stdout().is_terminal();
        Self(Arc::new(Shared {
            name,
            is_terminal,
            writer,
            draft: Mutex::new(draft),
            held: Mutex::new(None),
            written: AtomicU64::new(0),
        }))
    }

    pub fn is_terminal(&self) -> bool {
        self.0.is_terminal
    }

    /// Keeps answers off the terminal for now. Any other output is not affected.
    pub fn hold(&self) {
        *self.held() = self.is_terminal().then(Vec::new);
    }

    pub fn release(&self) -> io::Result<()> {
        let held = self.held().take();
        let mut writer = self.writer();
        held.map_or(Ok(()), |text| writer.write_all(&text).and_then(|()| writer.flush()))
    }

    fn held(&self) -> MutexGuard<'_, Option<Vec<u8>>> {
        self.0.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The bytes written so far.
    pub fn written(&self) -> u64 {
        self.0.written.load(Relaxed)
    }

    /// Flushes, and puts the file in its place.
    pub fn commit(&self) -> io::Result<()> {
        self.writer().flush().map_err(|error| self.explain(&error))?;
        match self.take_draft() {
            Some((draft, target)) => draft.persist(target).map_err(|failure| self.explain(&failure.error)),
            None => Ok(()),
        }
    }

    /// Keeps what a run that stopped early has written, unless that is nothing or a write is stuck.
    pub fn salvage(&self) -> io::Result<()> {
        if self.written() > 0 && self.0.writer.try_lock().is_ok() {
            return self.commit();
        }
        self.discard();
        Ok(())
    }

    /// Deletes the unfinished file, and leaves the old one as it was.
    pub fn discard(&self) {
        drop(self.take_draft());
    }

    fn take_draft(&self) -> Option<(TempPath, PathBuf)> {
        self.0.draft.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn writer(&self) -> MutexGuard<'_, BufWriter<Box<dyn Write + Send>>> {
        self.0.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn explain(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.0.name))
    }
}

/// Refuses an output at `path` that would overwrite one of the `inputs`.
pub fn ensure_not_an_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Some(target) = path.is_file().then(|| Handle::from_path(path).ok()).flatten() else { return Ok(()) };
    let handle = |input: &PathBuf| match input {
        _ if input == Path::new("-") => Handle::stdin().ok(),
        _ => input.is_file().then(|| Handle::from_path(input).ok())?,
    };
    ensure!(
        inputs.iter().filter_map(handle).all(|input| input != target),
        "{} is also an input; give -o another file",
        path.display()
    );
    Ok(())
}

impl Write for &Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = match &mut *self.held() {
            Some(held) => held.write(bytes),
            None => self.writer().write(bytes).map_err(|error| self.explain(&error)),
        }?;
        self.0.written.fetch_add(length as u64, Relaxed);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush().map_err(|error| self.explain(&error))
    }
}

//! Running another program, with no shell, and ending it with all that it has started.

use std::ffi::OsString;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use backtrail_engine::Monitor;

const TICK: Duration = Duration::from_millis(2);
/// Once the program has exited, what it has started gets this long to say more.
const AFTERMATH: Duration = Duration::from_millis(50);
const LONGEST_LINE: usize = 256 << 20;
const COMPLAINT_BYTES: usize = 600;
/// Enough for a complaint that comes a byte at a time.
const WAITING_CHUNKS: usize = 1000;

pub enum Ending {
    /// With the start of what it wrote to stderr.
    Exited(ExitStatus, String),
    /// The listener had heard enough.
    Heard,
    Limit,
    Cancelled,
}

/// Runs a program and its arguments. `hear` gets each line of its stdout, with the time since it was started.
pub fn run(
    words: &[OsString],
    limit: Duration,
    monitor: &Monitor,
    hear: &mut dyn FnMut(Duration, &str) -> ControlFlow<()>,
) -> io::Result<(Ending, Duration)> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let started = Instant::now();
    let mut family = ProcessFamily(command.spawn()?);
    let stdout = chunks(family.0.stdout.take().expect("it is piped"), usize::MAX);
    let stderr = chunks(family.0.stderr.take().expect("it is piped"), COMPLAINT_BYTES);
    let (mut lines, mut closed_at, mut exit) = (LineSplitter { pending: Vec::new(), hear }, None, None);
    loop {
        let received = stdout.recv_timeout(TICK);
        match &received {
            Ok((at, _)) if *at - started > limit => return Ok((Ending::Limit, limit)),
            Ok((at, chunk)) if lines.take(*at - started, chunk)?.is_break() => {
                return Ok((Ending::Heard, *at - started));
            }
            Err(RecvTimeoutError::Disconnected) if closed_at.is_some() => thread::sleep(TICK),
            Err(RecvTimeoutError::Disconnected) => closed_at = Some(started.elapsed()),
            _ => {}
        }
        exit = exit.or(family.0.try_wait()?.map(|status| (status, started.elapsed())));
        match exit {
            _ if monitor.is_cancelled() => return Ok((Ending::Cancelled, started.elapsed())),
            Some((status, at)) if closed_at.is_some() => {
                let at = closed_at.map_or(at, |closed_at| closed_at.min(at));
                _ = lines.take(at, b"\n");
                drop(family);
                return Ok((Ending::Exited(status, complaint(&stderr)), at));
            }
            // What it has started may hold the pipe open.
            Some((_, at)) if started.elapsed() > at + AFTERMATH => family.kill(),
            _ => {}
        }
        if received.is_err() && started.elapsed() >= limit {
            return Ok((Ending::Limit, limit));
        }
    }
}

struct LineSplitter<'a> {
    pending: Vec<u8>,
    hear: &'a mut dyn FnMut(Duration, &str) -> ControlFlow<()>,
}

impl LineSplitter<'_> {
    fn take(&mut self, at: Duration, chunk: &[u8]) -> io::Result<ControlFlow<()>> {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.pending.extend(piece);
            if piece.ends_with(b"\n") {
                if (self.hear)(at, String::from_utf8_lossy(&self.pending).trim()).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                self.pending.clear();
            }
        }
        if self.pending.len() > LONGEST_LINE {
            return Err(io::Error::other("it wrote a line of over 256 MiB"));
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// On one line.
fn complaint(stderr: &Receiver<(Instant, Vec<u8>)>) -> String {
    let chunks = std::iter::from_fn(|| stderr.recv_timeout(AFTERMATH).ok());
    let bytes = Vec::from_iter(chunks.flat_map(|(_, chunk)| chunk));
    Vec::from_iter(String::from_utf8_lossy(&bytes).split_whitespace()).join(" ")
}

/// The first so many bytes of a pipe, as they come. The rest is read too, so that the writer never waits.
fn chunks(mut pipe: impl Read + Send + 'static, mut bytes_left: usize) -> Receiver<(Instant, Vec<u8>)> {
    let (sender, receiver) = mpsc::sync_channel(WAITING_CHUNKS);
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            let kept = length.min(bytes_left);
            bytes_left -= kept;
            if kept > 0 && sender.send((Instant::now(), buffer[..kept].to_vec())).is_err() {
                return;
            }
        }
    });
    receiver
}

/// A process that is killed, with its group and its descendants, when this is dropped.
struct ProcessFamily(Child);

impl Drop for ProcessFamily {
    fn drop(&mut self) {
        self.kill();
    }
}

impl ProcessFamily {
    fn kill(&mut self) {
        #[cfg(unix)]
        {
            use nix::sys::signal::{Signal, kill, killpg};
            use nix::unistd::Pid;

            let own = self.0.id() as i32;
            // Some programs, such as MiniZinc, give their children groups of their own.
            let mut members = Vec::from_iter(matches!(self.0.try_wait(), Ok(None)).then_some(own));
            let mut next = 0;
            while let Some(&parent) = members.get(next) {
                _ = kill(Pid::from_raw(parent), Signal::SIGSTOP);
                members.extend(children(parent));
                next += 1;
            }
            _ = killpg(Pid::from_raw(own), Signal::SIGKILL);
            members.into_iter().for_each(|member| _ = kill(Pid::from_raw(member), Signal::SIGKILL));
        }
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Only Linux lists them.
#[cfg(unix)]
fn children(parent: i32) -> Vec<i32> {
    let threads = std::fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists = String::from_iter(
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()),
    );
    lists.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// Whether a program is there, by its path or on the search path.
pub fn exists(program: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let is_file =
        |path: PathBuf| path.is_file() || path.with_extension(std::env::consts::EXE_EXTENSION).is_file();
    match Path::new(program).components().count() {
        1 => std::env::split_paths(&folders).any(|folder| is_file(folder.join(program))),
        _ => is_file(program.into()),
    }
}

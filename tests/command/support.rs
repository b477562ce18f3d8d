//! Running the binary.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

/// This only turns a hang into a failure.
const HANG: Duration = Duration::from_secs(120);

/// What a finished command left behind.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn is(&self, code: i32, out: &str) -> &Self {
        assert_eq!((self.code, self.out.as_str()), (code, out), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.err.contains(words), "stderr lacks {words:?}: {self:?}");
        self
    }

    pub fn json(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn run_with(folder: &Path, arguments: &[&str], stdin: impl Into<Vec<u8>>) -> Ran {
    let mut running =
        Running::of(Command::new(env!("CARGO_BIN_EXE_backtrail")).current_dir(folder).args(arguments));
    let (mut pipe, bytes) = (running.take_stdin(), stdin.into());
    std::thread::scope(|scope| {
        // A command may end without reading its input, and the write then fails.
        scope.spawn(move || pipe.write_all(&bytes));
        running.finish()
    })
}

/// Runs a command line, whose arguments have no spaces in them, in `folder`.
pub fn run_in(folder: impl AsRef<Path>, line: &str) -> Ran {
    run_with(folder.as_ref(), &line.split(' ').collect::<Vec<_>>(), "")
}

pub fn run(line: &str) -> Ran {
    feed(line, "")
}

pub fn feed(line: &str, stdin: impl Into<Vec<u8>>) -> Ran {
    run_with(Path::new(env!("CARGO_MANIFEST_DIR")), &line.split(' ').collect::<Vec<_>>(), stdin)
}

/// Polls until `condition` holds.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < HANG, "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// A command with pipes on all three streams. It is killed if it is dropped, so a failing test leaks no process.
pub struct Running(Child);

pub fn spawn(line: &str) -> Running {
    Running::start(env!("CARGO_MANIFEST_DIR"), line)
}

impl Running {
    pub fn start(folder: impl AsRef<Path>, line: &str) -> Self {
        Self::of(Command::new(env!("CARGO_BIN_EXE_backtrail")).current_dir(folder).args(line.split(' ')))
    }

    pub fn of(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Runs a command line with a terminal in place of the pipes.
    #[cfg(unix)]
    pub fn on_terminal(terminal: &std::fs::File, line: &str) -> Self {
        let stream = || terminal.try_clone().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_backtrail"));
        Self(command.args(line.split(' ')).stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap())
    }

    pub fn take_stdin(&mut self) -> ChildStdin {
        self.0.stdin.take().unwrap()
    }

    pub fn stdout(&mut self) -> &mut ChildStdout {
        self.0.stdout.as_mut().unwrap()
    }

    pub fn take_stdout(&mut self) -> ChildStdout {
        self.0.stdout.take().unwrap()
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    pub fn kill(&mut self) {
        self.0.kill().unwrap();
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }

    /// Reads the rest of its output, and waits for it, with stdin still open. The code is -1 if it was killed.
    pub fn finish(mut self) -> Ran {
        fn drain(pipe: Option<impl Read + Send + 'static>) -> std::thread::JoinHandle<String> {
            std::thread::spawn(|| {
                let mut bytes = Vec::new();
                if let Some(mut pipe) = pipe {
                    pipe.read_to_end(&mut bytes).unwrap();
                }
                String::from_utf8_lossy(&bytes).into_owned()
            })
        }
        let (out, err) = (drain(self.0.stdout.take()), drain(self.0.stderr.take()));
        wait_until(|| self.has_ended());
        Ran {
            code: self.0.wait().unwrap().code().unwrap_or(-1),
            out: out.join().unwrap(),
            err: err.join().unwrap(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The signals that stop the command. It inherits an ignored SIGINT from tests that run in the background.
#[cfg(unix)]
pub fn stopping_signals() -> Vec<&'static str> {
    let survives = Command::new("sh").args(["-c", "kill -INT $$"]).status().unwrap().success();
    if survives { vec!["TERM"] } else { vec!["INT", "TERM"] }
}

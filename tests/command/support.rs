//! Running the binary.

use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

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
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_backtrail"));
    // The timeout only turns a hang into a failure.
    let output = command
        .current_dir(folder)
        .args(arguments)
        .write_stdin(stdin)
        .timeout(Duration::from_secs(120))
        .output()
        .unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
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

/// Starts a command line with pipes on all three streams.
pub fn spawn(line: &str) -> Child {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_backtrail"));
    command
        .args(line.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[cfg(unix)]
pub fn signal(child: &Child, name: &str) {
    let script = format!("kill -{name} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

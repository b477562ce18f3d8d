//! Starting programs, and measuring their time and memory.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::time::Instant;

use crate::inputs::scratch;

/// Today's release binary.
pub const BINARY: &str = env!("CARGO_BIN_EXE_backtrail");
/// The exit codes that stand for an answer or a limit, and not for an error.
const GOOD_CODES: [i32; 5] = [0, 1, 3, 10, 20];
const MAX_ROUNDS: usize = 20;

/// A program and its arguments.
pub type Job = Vec<String>;

pub fn job(program: impl AsRef<Path>, arguments: &str) -> Job {
    let arguments = arguments.split_whitespace().map(str::to_owned);
    [program.as_ref().display().to_string()].into_iter().chain(arguments).collect()
}

pub fn backtrail(arguments: &str) -> Job {
    job(BINARY, arguments)
}

pub fn shell(script: &str) -> Job {
    ["sh", "-c", script].map(str::to_owned).into()
}

/// A job for the program in `benches/peers`, which is built on first use.
pub fn peer(arguments: &str) -> Job {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--release", "--examples", "--quiet", "--target-dir", "target"])
            .current_dir("benches/peers");
        if !cargo.status().is_ok_and(|status| status.success()) {
            eprintln!("the peers in benches/peers could not be built");
        }
    });
    job("benches/peers/target/release/examples/peers", arguments)
}

/// All solutions of one of `benches/models`, through MiniZinc.
pub fn gecode(model: &str, size: usize) -> Job {
    job("minizinc", &format!("--solver gecode -a --non-unique -D n={size} benches/models/{model}.mzn"))
}

/// The instruction sets that the binary can use on this CPU.
pub fn isas() -> Vec<&'static str> {
    let works = |isa: &&str| run(&backtrail(&format!("queens 8 --isa {isa}"))).is_some();
    ["avx512", "avx2", "neon", "portable"].into_iter().filter(works).collect()
}

/// One finished run.
pub struct Ran {
    pub seconds: f64,
    pub code: i32,
    pub output: String,
}

impl Ran {
    pub fn first_line(&self) -> &str {
        self.output.lines().next().unwrap_or_default().trim()
    }

    pub fn hit_a_limit(&self) -> bool {
        self.code == 3
    }
}

fn execute(job: &Job, stdout: Stdio) -> Option<Ran> {
    let started = Instant::now();
    let ended = Command::new(&job[0]).args(&job[1..]).stdout(stdout).stderr(Stdio::null()).output().ok()?;
    Some(Ran {
        seconds: started.elapsed().as_secs_f64(),
        code: ended.status.code().filter(|code| GOOD_CODES.contains(code))?,
        output: String::from_utf8_lossy(&ended.stdout).into_owned(),
    })
}

/// One run; `None` if the job cannot start, crashes or reports bad input.
pub fn run(job: &Job) -> Option<Ran> {
    execute(job, Stdio::piped())
}

/// One run of our own binary, which must not fail.
pub fn run_ours(arguments: &str) -> Ran {
    run(&backtrail(arguments)).unwrap_or_else(|| panic!("`backtrail {arguments}` failed"))
}

/// Each job's fastest time, with its output discarded. The jobs take turns for about `seconds`, so that they all
/// see the same machine.
pub fn race(jobs: &[Job], seconds: f64) -> Vec<Option<f64>> {
    let (started, mut best) = (Instant::now(), vec![None::<f64>; jobs.len()]);
    for _ in 0..MAX_ROUNDS {
        for (job, best) in jobs.iter().zip(&mut best) {
            *best = execute(job, Stdio::null()).map(|ran| ran.seconds.min(best.unwrap_or(f64::INFINITY)));
        }
        if started.elapsed().as_secs_f64() >= seconds {
            break;
        }
    }
    best
}

/// One run of our own binary, which must not fail, and its peak memory in MiB as GNU time reports it.
/// The arguments may go on as a shell pipeline.
pub fn run_with_memory(arguments: &str) -> (Ran, f64) {
    let report = scratch("memory", "");
    let ran = run(&shell(&format!("/usr/bin/time -f %M -o {report} {BINARY} {arguments}")));
    let kib = std::fs::read_to_string(report).ok().and_then(|text| text.lines().last()?.parse::<f64>().ok());
    ran.zip(kib.map(|kib| kib / 1024.0))
        .unwrap_or_else(|| panic!("`backtrail {arguments}` failed, or GNU time is missing"))
}

/// The CPU seconds of jobs that all run at once on one core. The machine's speed changes alike for all of
/// them, so they can be compared far more closely than jobs that take turns.
pub fn together(jobs: &[Job]) -> Vec<f64> {
    let start = |job: &Job| {
        let script = r#"TIMEFORMAT="%3U %3S"; time taskset -c 0 "$@" >/dev/null 2>&1"#;
        let mut bash = Command::new("bash");
        bash.args(["-c", script, "bash"]).args(job).stderr(Stdio::piped()).spawn().expect("bash runs")
    };
    let children: Vec<Child> = jobs.iter().map(start).collect();
    let finish = |(child, job): (Child, &Job)| {
        let ended = child.wait_with_output().expect("bash ends");
        assert!(ended.status.code().is_some_and(|code| GOOD_CODES.contains(&code)), "{job:?} failed");
        let times = String::from_utf8_lossy(&ended.stderr);
        times.split_whitespace().filter_map(|time| time.parse::<f64>().ok()).sum()
    };
    children.into_iter().zip(jobs).map(finish).collect()
}

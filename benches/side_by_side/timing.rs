//! Timing jobs, and writing one page of results.

use std::hint::black_box;
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::Job;

/// Short jobs repeat until a race has lasted this long.
const MIN_RACE: Duration = Duration::from_millis(1500);
pub const NOT_MEASURED: &str = "not measured";

pub struct Page {
    name: &'static str,
    rounds: usize,
    text: String,
}

/// The seconds that a job takes, and its exit code; `None` if it cannot start, crashes or reports bad input.
fn time(job: &Job, stdout: Stdio, mut read: impl FnMut(&mut dyn Read)) -> Option<(f64, i32)> {
    let started = Instant::now();
    let mut child =
        Command::new(&job[0]).args(&job[1..]).stdout(stdout).stderr(Stdio::null()).spawn().ok()?;
    child.stdout.iter_mut().for_each(|out| read(out));
    let code = child.wait().ok()?.code().filter(|code| [0, 1, 3, 10, 20].contains(code))?;
    Some((started.elapsed().as_secs_f64(), code))
}

/// One run's seconds, exit code and output.
pub fn run(job: &Job) -> Option<(f64, i32, String)> {
    let mut text = String::new();
    let (seconds, code) = time(job, Stdio::piped(), |out| drop(out.read_to_string(&mut text)))?;
    Some((seconds, code, text))
}

/// The seconds of one run, whose output must start with the line `expected`.
pub fn checked(job: &Job, expected: &str) -> f64 {
    let (seconds, _, text) = run(job).expect("the job runs");
    assert_eq!(text.lines().next(), Some(expected), "{job:?}");
    seconds
}

/// The seconds, the peak memory as GNU time reports it, and the first line of output of a shell pipeline
/// in which `TIMED` stands before the command to measure.
pub fn memory(pipeline: &str) -> (Option<f64>, String, String) {
    let report = crate::scratch("memory", "");
    let script = pipeline.replace("TIMED", &format!("/usr/bin/time -f %M -o {report}"));
    let ran = run(&vec!["sh".to_owned(), "-c".to_owned(), script]);
    let kib = std::fs::read_to_string(report).ok().and_then(|text| text.lines().last()?.parse::<f64>().ok());
    let first_line =
        ran.as_ref().and_then(|(.., text)| text.lines().next()).unwrap_or_default().trim().to_owned();
    (
        ran.map(|(seconds, ..)| seconds),
        kib.map_or(NOT_MEASURED.to_owned(), |kib| format!("{:.1} MiB", kib / 1024.0)),
        first_line,
    )
}

/// The CPU seconds of jobs that all run at once on one core. The machine's speed changes alike for all of
/// them, so they can be compared to a fraction of a percent.
pub fn together(jobs: &[Job]) -> Vec<f64> {
    let start = |job: &Job| {
        let script = r#"TIMEFORMAT="%3U %3S"; time taskset -c 0 "$@" >/dev/null 2>&1"#;
        Command::new("bash")
            .args(["-c", script, "bash"])
            .args(job)
            .stderr(Stdio::piped())
            .spawn()
            .expect("bash runs")
    };
    let children: Vec<Child> = jobs.iter().map(start).collect();
    let finish = |child: Child| {
        let output =
            child.wait_with_output().ok().filter(|output| output.status.success()).expect("the job runs");
        String::from_utf8_lossy(&output.stderr)
            .split_whitespace()
            .filter_map(|time| time.parse::<f64>().ok())
            .sum()
    };
    children.into_iter().map(finish).collect()
}

/// The clock cycles in a second, from a chain of multiplications. Each takes three on any recent x86-64 CPU.
pub fn clock() -> Option<f64> {
    const STEPS: u32 = 20_000_000;
    let once = |_| {
        let started = Instant::now();
        black_box((0..STEPS).fold(black_box(3_u64), |number, _| number.wrapping_mul(number)));
        3.0 * f64::from(STEPS) / started.elapsed().as_secs_f64()
    };
    (0..20).map(once).reduce(f64::max).filter(|_| cfg!(target_arch = "x86_64"))
}

/// The cycles for each of so many `items`.
pub fn cycles(time: Option<f64>, items: f64) -> String {
    time.zip(clock()).map_or(NOT_MEASURED.to_owned(), |(time, clock)| {
        let each = time * clock / items;
        format!("{each:.*}", if each < 100.0 { 1 } else { 0 })
    })
}

pub fn seconds(time: impl Into<Option<f64>>) -> String {
    time.into().map_or(NOT_MEASURED.to_owned(), |time| {
        if time < 1.0 { format!("{:.1} ms", 1e3 * time) } else { format!("{time:.2} s") }
    })
}

/// Three significant digits, in a unit that suits a long run.
pub fn long_time(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "h"), (60.0, "min")];
    let (size, name) = units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    let amount = seconds / size;
    format!("{amount:.*} {name}", (2.0 - amount.log10().floor()).max(0.0) as usize)
}

pub fn ratio(slower: Option<f64>, faster: Option<f64>) -> String {
    slower.zip(faster).map_or(NOT_MEASURED.to_owned(), |(slower, faster)| {
        format!("{:.*}x", if slower < 10.0 * faster { 2 } else { 0 }, slower / faster)
    })
}

impl Page {
    pub fn new(name: &'static str, rounds: usize) -> Self {
        let cpu = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let cpu = cpu
            .lines()
            .find_map(|line| line.strip_prefix("model name")?.split_once(": "))
            .map_or("an unknown CPU", |(_, model)| model);
        let isas: Vec<&str> = backtrail::Isa::available().map(backtrail::Isa::name).collect();
        let text = format!(
            "# Results: {name}\n\nWritten by `cargo bench --bench side_by_side -- {name}`; see [the method](../docs/performance.md).\n\
             backtrail {} on {cpu} ({}), {} cores.\n",
            env!("CARGO_PKG_VERSION"),
            isas.join(", "),
            rayon::current_num_threads(),
        );
        Self { name, rounds, text }
    }

    /// Each job's fastest time. The jobs take turns, so that they all see the same machine.
    pub fn race(&self, jobs: &[Job]) -> Vec<Option<f64>> {
        let (started, mut best, mut rounds) = (Instant::now(), vec![None::<f64>; jobs.len()], 0);
        while rounds < self.rounds || started.elapsed() < MIN_RACE {
            for (job, best) in jobs.iter().zip(&mut best) {
                *best = time(job, Stdio::null(), |_| ())
                    .map(|(seconds, _)| best.map_or(seconds, |best| best.min(seconds)));
            }
            rounds += 1;
        }
        best
    }

    /// The total time of the first jobs of these pairs, and that of the second; `None` if there are no pairs.
    pub fn totals(&self, pairs: &[[Job; 2]]) -> [Option<f64>; 2] {
        let times = self.race(pairs.as_flattened());
        [0, 1].map(|side| {
            times.iter().skip(side).step_by(2).copied().sum::<Option<f64>>().filter(|_| !pairs.is_empty())
        })
    }

    /// Each job's median CPU time over the rounds, when they all run [`together`].
    pub fn share_a_core(&self, jobs: &[Job]) -> Vec<f64> {
        let rounds: Vec<Vec<f64>> = (0..self.rounds).map(|_| together(jobs)).collect();
        let median = |job: usize| {
            let mut times: Vec<f64> = rounds.iter().map(|round| round[job]).collect();
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        };
        (0..jobs.len()).map(median).collect()
    }

    pub fn table(&mut self, title: &str, columns: &[&str]) {
        self.text +=
            &format!("\n## {title}\n\n| {} |\n|{}\n", columns.join(" | "), " --- |".repeat(columns.len()));
    }

    pub fn row(&mut self, cells: &[String]) {
        let row = format!("| {} |\n", cells.join(" | "));
        eprint!("{row}");
        self.text += &row;
    }

    /// A table of jobs, each against one other: its name, our job, the other's name and its job.
    pub fn duels(&mut self, title: &str, duels: &[(&str, Job, &str, Job)]) {
        self.table(title, &["Job", "Time", "Against", "Its time", "Speed-up"]);
        for (name, ours, peer, theirs) in duels {
            let times = self.race(&[ours.clone(), theirs.clone()]);
            self.row(&[
                name.to_string(),
                seconds(times[0]),
                peer.to_string(),
                seconds(times[1]),
                ratio(times[1], times[0]),
            ]);
        }
    }

    /// A table of named `backtrail` commands on two threads against one. Two separate processes at once show
    /// how much the machine's two cores have to give.
    pub fn scaling(&mut self, commands: &[(&str, String)]) {
        self.table(
            "Two threads against one",
            &["Job", "One thread", "Two threads", "Speed-up", "Two processes at once"],
        );
        for (name, command) in commands {
            let [one, two] = [1, 2].map(|threads| crate::backtrail(&format!("{command} -j{threads}")));
            let pair = vec!["sh".to_owned(), "-c".to_owned(), format!("{0} & {0}; wait", one.join(" "))];
            let times = self.race(&[one, two, pair]);
            let ceiling = ratio(times[0].map(|time| 2.0 * time), times[2]);
            self.row(&[
                name.to_string(),
                seconds(times[0]),
                seconds(times[1]),
                ratio(times[0], times[1]),
                ceiling,
            ]);
        }
    }

    pub fn save(self) {
        std::fs::write(format!("results/{}.md", self.name), self.text).expect("results/ is writable");
    }
}

//! Writing one page of results.

use crate::timing::{self, Job, job};

pub const NOT_MEASURED: &str = "not measured";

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

/// How far `value` is above `base`.
pub fn excess(value: f64, base: f64) -> String {
    format!("{:+.1}%", 100.0 * (value / base - 1.0))
}

pub fn mebibytes(amount: f64) -> String {
    format!("{amount:.0} MiB")
}

pub struct Page {
    name: &'static str,
    race_seconds: f64,
    text: String,
}

impl Page {
    pub fn new(name: &'static str, title: &str, race_seconds: f64) -> Self {
        let stamp = timing::run(&job("benches/stamp", "")).expect("benches/stamp runs").output;
        let text = format!(
            "# Results: {title}\n\nWritten by `cargo bench --bench side_by_side -- {name}`; see \
             [the method](../docs/performance.md#method).\n{stamp}"
        );
        Self { name, race_seconds, text }
    }

    pub fn race(&self, jobs: &[Job]) -> Vec<Option<f64>> {
        timing::race(jobs, self.race_seconds)
    }

    pub fn table(&mut self, title: &str, columns: &[&str]) {
        self.text +=
            &format!("\n## {title}\n\n| {} |\n|{}\n", columns.join(" | "), " --- |".repeat(columns.len()));
    }

    pub fn row(&mut self, cells: &[&str]) {
        let row = format!("| {} |\n", cells.join(" | "));
        eprint!("{row}");
        self.text += &row;
    }

    /// Starts a table for [`duel`](Self::duel).
    pub fn duels(&mut self, title: &str) {
        self.table(title, &["Job", "Time", "Against", "Its time", "Speed-up"]);
    }

    /// A row that sets the total time of the first jobs of these pairs against that of the second.
    pub fn duel(&mut self, name: &str, peer: &str, pairs: &[[Job; 2]]) {
        let times = self.race(pairs.as_flattened());
        let [ours, theirs] = [0, 1].map(|side| times.iter().skip(side).step_by(2).copied().sum());
        self.row(&[name, &seconds(ours), peer, &seconds(theirs), &ratio(theirs, ours)]);
    }

    /// A table of the time and the peak memory of named commands, which run once each on one thread.
    pub fn single_runs(&mut self, title: &str, commands: &[(&str, String)]) {
        self.table(title, &["Job", "Time", "Peak memory"]);
        for (name, command) in commands {
            let (ran, memory) = timing::run_with_memory(&format!("{command} -j1 >/dev/null"));
            self.row(&[name, &seconds(ran.seconds), &mebibytes(memory)]);
        }
    }

    pub fn save(self) {
        std::fs::write(format!("results/{}.md", self.name), self.text).expect("results/ is writable");
    }
}

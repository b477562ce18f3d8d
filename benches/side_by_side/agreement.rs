//! Checks of the search that learns, which need other programs or too much time to be tests.

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::encodings::{self, Graph};
use crate::page::{self, NOT_MEASURED, Page};
use crate::{Setup, backtrail, job, scratch};

const INSTANCES: u64 = 5000;
const FLAGS: [&str; 4] = ["-j1", "-j1 --learn on", "-j2 --any --learn on", "-j2 --learn on --memory 4K"];
/// Numbers of colours, each with the edges at which about half of the graphs of 60 vertices can have them.
const THRESHOLDS: [(usize, usize); 4] = [(3, 137), (4, 260), (5, 400), (6, 550)];

pub fn checks(setup: &Setup, page: &mut Page) {
    page.table("Verdicts on random instances, against CaDiCaL's", &["Kind", "Agreed", "Of which solvable"]);
    agree(page, "formulas of 50 to 150 variables", |rng| {
        let file = scratch("instance.cnf", &encodings::threshold_formula(rng.usize(50..=150), rng));
        (format!("sat {file}"), file)
    });
    agree(page, "graphs of 60 vertices, in 3 to 6 colours", |rng| {
        let (k, edges) = THRESHOLDS[rng.usize(..THRESHOLDS.len())];
        let graph = Graph::random(60, edges, rng);
        let clique: Vec<usize> = graph.greedy_clique().into_iter().take(k).collect();
        let file = scratch("instance.col", &graph.to_dimacs());
        (format!("color {file} -k {k}"), scratch("instance.cnf", &graph.colouring(k, &clique)))
    });
    proofs(setup, page);
    memory(page);
}

fn exit_code(program: &crate::Job) -> Option<i32> {
    page::run(program).map(|(_, code, _)| code)
}

/// Stops the benchmark at any disagreement. `make` gives our command for an instance, and its formula.
fn agree(page: &mut Page, kind: &str, make: impl Fn(&mut fastrand::Rng) -> (String, String)) {
    let mut solvable = 0;
    for seed in 0..INSTANCES {
        let (command, formula) = make(&mut fastrand::Rng::with_seed(seed));
        let Some(theirs) = exit_code(&job("cadical", &format!("-q {formula}"))) else {
            return page.row(&[kind.to_owned(), NOT_MEASURED.to_owned(), String::new()]);
        };
        assert!([10, 20].contains(&theirs), "CaDiCaL gives no verdict on seed {seed}");
        let right_codes = if theirs == 10 { [Some(0), Some(10)] } else { [Some(1), Some(20)] };
        for flags in FLAGS {
            assert!(
                right_codes.contains(&exit_code(&backtrail(&format!("{command} {flags}")))),
                "seed {seed}, {flags}"
            );
        }
        solvable += u64::from(theirs == 10);
    }
    page.row(&[kind.to_owned(), INSTANCES.to_string(), solvable.to_string()]);
}

fn proofs(setup: &Setup, page: &mut Page) {
    let random = (0..200).map(|seed| {
        let text = encodings::threshold_formula(100 + seed as usize / 2, &mut fastrand::Rng::with_seed(seed));
        scratch(&format!("proof-{seed}.cnf"), &text)
    });
    let public =
        setup.table("sat/expected.tsv").into_iter().map(|row| setup.path(&format!("sat/{}", row[0])));
    let public = public.chain(setup.set("satlib")).map(|file| encodings::trimmed(&file));
    let proof = scratch("proof.drat", "");
    page.table("Proofs, checked by drat-trim", &["Formulas", "Flags", "Refuted", "Accepted"]);
    for (kind, files) in [("random", Vec::from_iter(random)), ("SATLIB", public.collect())] {
        for flags in &FLAGS[1..] {
            let (mut refuted, mut accepted) = (0, Some(0));
            for file in &files {
                if exit_code(&backtrail(&format!("sat {file} {flags} --proof {proof} --timeout 5s")))
                    == Some(20)
                {
                    let verdict = page::run(&job(&setup.drat_trim, &format!("{file} {proof}")));
                    let is_accepted = verdict.map(|(.., text)| text.contains("s VERIFIED"));
                    accepted = accepted
                        .zip(is_accepted)
                        .map(|(so_far, is_accepted)| so_far + u64::from(is_accepted));
                    refuted += 1;
                }
            }
            let accepted = accepted.map_or(NOT_MEASURED.to_owned(), |accepted| accepted.to_string());
            page.row(&[kind.to_owned(), format!("`{flags}`"), refuted.to_string(), accepted]);
        }
    }
}

fn memory(page: &mut Page) {
    let file = scratch("endless.cnf", &encodings::threshold_formula(800, &mut fastrand::Rng::with_seed(0)));
    let search = backtrail(&format!("sat {file} -j1 --learn on --timeout 11m"));
    let mut child = Command::new(&search[0])
        .args(&search[1..])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .expect("the job runs");
    page.table("Memory while learning on a random formula of 800 variables", &["Minutes", "Peak so far"]);
    for minutes in 1..=10 {
        std::thread::sleep(Duration::from_secs(60));
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")).map_or(NOT_MEASURED, str::trim);
        page.row(&[minutes.to_string(), peak.to_owned()]);
    }
    child.kill().and_then(|()| child.wait()).expect("the job can be stopped");
}

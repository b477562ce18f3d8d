//! Checks of the search that learns, which need other programs and so cannot be tests.

use crate::encodings::{self, Graph};
use crate::inputs::scratch;
use crate::page::{NOT_MEASURED, Page};
use crate::setup::Setup;
use crate::timing::{self, job};

const INSTANCES: u64 = 200;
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
}

/// Stops the benchmark at any disagreement. `make` gives our command for an instance, and its formula.
fn agree(page: &mut Page, kind: &str, make: impl Fn(&mut fastrand::Rng) -> (String, String)) {
    let mut solvable = 0;
    for seed in 0..INSTANCES {
        let (command, formula) = make(&mut fastrand::Rng::with_seed(seed));
        let Some(theirs) = timing::run(&job("cadical", &format!("-q {formula}"))) else {
            return page.row(&[kind, NOT_MEASURED, ""]);
        };
        assert!([10, 20].contains(&theirs.code), "CaDiCaL gives no verdict on seed {seed}");
        let right_codes = if theirs.code == 10 { [0, 10] } else { [1, 20] };
        for flags in FLAGS {
            let ours = timing::run_ours(&format!("{command} {flags}"));
            assert!(right_codes.contains(&ours.code), "seed {seed}, {flags}");
        }
        solvable += u64::from(theirs.code == 10);
    }
    page.row(&[kind, &INSTANCES.to_string(), &solvable.to_string()]);
}

fn proofs(setup: &Setup, page: &mut Page) {
    let random = (100..120).map(encodings::random_formula);
    let public = setup.table("sat/expected.tsv").into_iter().filter(|row| row[1] == "UNSATISFIABLE");
    let public = public.map(|row| encodings::trimmed(&setup.path(&format!("sat/{}", row[0]))));
    let (files, proof) = (Vec::from_iter(random.chain(public)), scratch("proof.drat", ""));
    page.table(
        "Proofs for random formulas and SATLIB's, checked by drat-trim",
        &["Flags", "Refuted", "Accepted"],
    );
    for flags in &FLAGS[1..] {
        let mut verdicts = Vec::new();
        for file in &files {
            if timing::run_ours(&format!("sat {file} {flags} --proof {proof} --timeout 1s")).code == 20 {
                let check = timing::run(&job(&setup.drat_trim, &format!("{file} {proof}")));
                verdicts.push(check.map(|check| usize::from(check.output.contains("s VERIFIED"))));
            }
        }
        let accepted: Option<usize> = verdicts.iter().copied().sum();
        let accepted = accepted.map_or(NOT_MEASURED.to_owned(), |accepted| accepted.to_string());
        page.row(&[&format!("`{flags}`"), &verdicts.len().to_string(), &accepted]);
    }
}

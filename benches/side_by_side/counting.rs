//! Counts with a cache and exact covers, against other counters.

use crate::inputs::{self, grid_graph};
use crate::page::{Page, excess, mebibytes, ratio, seconds};
use crate::setup::Setup;
use crate::timing::{self, backtrail, job, peer};

pub fn against_counters(setup: &Setup, page: &mut Page) {
    let formula = |name: &str| setup.path(&format!("sat/{name}.cnf"));
    let on_a_file =
        |command: &str, peer: &str, file: String| (format!("{command} {file}"), format!("{peer} {file}"));
    let rectangles = inputs::word_rectangles(&std::fs::read_to_string(&setup.words).unwrap_or_default());
    let duels = [
        (
            "corner-to-corner paths on 12x12",
            "Graphillion",
            (format!("path {} --from 1 --to 144", grid_graph(12)), "graphillion-paths 12".to_owned()),
        ),
        (
            "Hamiltonian cycles on 10x10",
            "Graphillion",
            (format!("path {} --hamiltonian --cycle", grid_graph(10)), "graphillion-cycles 10".to_owned()),
        ),
        (
            "domino tilings of 16x16",
            "a sweep in Python",
            (format!("cover {}", inputs::dominoes(16)), "sweep-dominoes 16".to_owned()),
        ),
        (
            "3-colourings of 12x12",
            "a sweep in Python",
            (format!("color {} -k 3", grid_graph(12)), "sweep-colourings 12".to_owned()),
        ),
        ("models of `ssa7552-038`", "Ganak", on_a_file("sat", "ganak", formula("ssa7552-038"))),
        ("models of `logistics.a`", "Ganak", on_a_file("sat", "ganak", formula("logistics.a"))),
        ("word rectangles of 4x5", "xcover", on_a_file("cover", "xcover", rectangles)),
        ("word search grids of 5x5", "xcover", on_a_file("cover", "xcover", inputs::word_search())),
    ];
    page.table(
        "Counts against other counters, one thread, one run each",
        &["Count", "Time", "Peak memory", "Against", "Its time", "Speed-up"],
    );
    for (name, peer, (ours, theirs)) in duels {
        let (ours, memory) = timing::run_with_memory(&format!("{ours} --count -j1"));
        let theirs = format!("OMP_NUM_THREADS=1 {} benches/peers/count.py {theirs}", setup.python.display());
        let theirs = timing::run(&job("env", &theirs)).and_then(|ran| {
            let (count, seconds) = ran.output.trim().split_once('\n')?;
            assert_eq!(count, ours.first_line(), "{name}");
            seconds.parse().ok()
        });
        let speed_up = ratio(theirs, Some(ours.seconds));
        page.row(&[name, &seconds(ours.seconds), &mebibytes(memory), peer, &seconds(theirs), &speed_up]);
    }

    page.table(
        "A count that gains nothing from a cache, sharing a core",
        &["Count", "`--cache off`", "The default"],
    );
    let command = format!("cover {} --count -j1", inputs::pentominoes(6, 10));
    let times = timing::together(&[backtrail(&format!("{command} --cache off")), backtrail(&command)]);
    page.row(&["pentomino tilings of 6x10", &seconds(times[0]), &excess(times[1], times[0])]);
}

pub fn against_dancing_links(page: &mut Page) {
    page.table(
        "Exact cover counts against Rust crates, one thread",
        &["Count", "Time", "Against `dlx`", "Against `dlx-rs`", "Against `exact-covers`"],
    );
    for (name, file, count) in [
        ("pentomino tilings of 4x15", inputs::pentominoes(4, 15), "1472"),
        ("Langford 11", inputs::langford(11), "35584"),
    ] {
        let command = format!("cover {file} --count -j1");
        assert_eq!(timing::run_ours(&command).first_line(), count);
        let [dlx, dlx_rs, covers] =
            ["dlx", "dlx-rs", "exact-covers"].map(|name| peer(&format!("{name} {file}")));
        let times = page.race(&[backtrail(&command), dlx, dlx_rs, covers]);
        let against = |peer: usize| ratio(times[peer], times[0]);
        page.row(&[name, &seconds(times[0]), &against(1), &against(2), &against(3)]);
    }
}

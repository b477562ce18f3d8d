//! N-Queens: the kernel, and the general engine.

use backtrail::Isa;

use crate::page::{self, Page, ratio, seconds};
use crate::{Setup, backtrail, gecode, job, peer, problems, scratch};

pub fn kernel(setup: &Setup, page: &mut Page) {
    page::checked(&backtrail("queens 17"), "95815104");
    let isas: Vec<Isa> = Isa::available().collect();
    let mut jobs = vec![job(setup.probes.join("queens_avx2"), "17 scalar")];
    for isa in &isas {
        jobs.extend([
            backtrail(&format!("queens 17 -j1 --isa {isa}")),
            job(setup.probes.join(format!("queens_{isa}")), "17 vector"),
        ]);
    }
    let times = page.race(&jobs);
    page.table(
        "`queens 17`, one thread",
        &["Path", "Time", "Against the scalar baseline", "Against the probe"],
    );
    for (isa, pair) in isas.iter().zip(times[1..].chunks(2)) {
        page.row(&[isa.to_string(), seconds(pair[0]), ratio(times[0], pair[0]), ratio(pair[1], pair[0])]);
    }
    page.scaling(&[("`queens 17`", "queens 17".to_owned())]);
}

pub fn engine(_: &Setup, page: &mut Page) {
    // The extra item is branched on first. One of its options is a solution in itself; all the rest lies under the other.
    let tilings = problems::pentominoes::problem(6, 10);
    let items = tilings.lines().next().unwrap_or_default();
    let lopsided = scratch("lopsided.dlx", &format!("gate {tilings}gate\ngate {items}\n"));
    page::checked(&backtrail(&format!("cover {lopsided} --count")), "9357");
    page.duels(
        "The general engine",
        &[
            (
                "`queens 14 --engine generic --order static -j1`",
                backtrail("queens 14 --engine generic --order static -j1"),
                "a plain bitmask loop",
                peer("queens 14"),
            ),
            (
                "`queens 13 --engine generic -j1`",
                backtrail("queens 13 --engine generic -j1"),
                "Gecode",
                gecode("queens", 13),
            ),
        ],
    );
    page.scaling(&[(
        "a tree with all but one node under one root branch",
        format!("cover {lopsided} --count"),
    )]);
}

pub fn long(setup: &Setup, page: &mut Page) {
    page.table(
        "Counts, checked against OEIS A000170; one run each, on all cores",
        &["N", "Solutions", "Time", "Peak memory"],
    );
    for row in setup.table("queens/counts.tsv").iter().take(19).skip(15) {
        let (time, memory, count) = page::memory(&format!("TIMED {} queens {}", backtrail("")[0], row[0]));
        assert_eq!(count, row[1]);
        page.row(&[row[0].clone(), count, seconds(time), memory]);
    }
    let first = |size: usize| {
        let (time, code, _) =
            page::run(&backtrail(&format!("queens {size} --first --timeout 10s"))).expect("the job runs");
        assert_eq!(code, i32::from(size == 2 || size == 3), "queens {size} --first");
        (time, size)
    };
    let (time, size) = (1..=1000).map(first).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    page.table("`queens N --first`, for every N up to 1,000", &["Slowest N", "Time"]);
    page.row(&[size.to_string(), seconds(time)]);
}

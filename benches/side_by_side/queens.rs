//! N-Queens: the kernel, and the general engine.

use backtrail::Isa;

use crate::page::{self, Page, ratio, seconds};
use crate::{Setup, backtrail, gecode, job, peer, problems, scratch, vector_isas};

pub fn kernel(setup: &Setup, page: &mut Page) {
    page::checked(&backtrail("queens 17"), "95815104");
    let isas: Vec<Isa> = Isa::available().collect();
    let mut jobs = vec![job(setup.probes.join("queens_avx2"), "17 scalar")];
    for isa in &isas {
        jobs.extend([
            backtrail(&format!("queens 17 -j1 --isa {isa} --method search")),
            backtrail(&format!("queens 17 -j1 --isa {isa} --method join")),
            backtrail(&format!("queens 17 -j1 --isa {isa} --method colours")),
            job(setup.probes.join(format!("queens_{isa}")), "17 vector"),
        ]);
    }
    let times = page.race(&jobs);
    page.table(
        "`queens 17`, one thread",
        &["Path", "Method", "Time", "Against the scalar baseline", "Against the batched probe"],
    );
    for (isa, own) in isas.iter().zip(times[1..].chunks(4)) {
        for (method, &time) in ["search", "join", "colours"].into_iter().zip(own) {
            page.row(&[
                isa.to_string(),
                method.to_owned(),
                seconds(time),
                ratio(times[0], time),
                ratio(own[3], time),
            ]);
        }
    }
    page.scaling(&["queens 17 --method search", "queens 19"].map(|command| (command, command.to_owned())));
}

pub fn join(setup: &Setup, page: &mut Page) {
    page.table(
        "The join against the batched probe, one thread; the best of two runs around one of the probe",
        &["N", "Path", "Time", "Cycles a solution", "The probe", "Speed-up"],
    );
    for (size, solutions) in [(19, 4_968_057_848_u64), (20, 39_029_188_884)] {
        for isa in vector_isas() {
            let ours = || {
                page::checked(
                    &backtrail(&format!("queens {size} -j1 --isa {isa} --method join")),
                    &solutions.to_string(),
                )
            };
            let before = ours();
            let probe =
                page::run(&job(setup.probes.join(format!("queens_{isa}")), &format!("{size} vector")));
            let (time, probe) = (Some(before.min(ours())), probe.map(|(time, ..)| time));
            let cycles = page::cycles(time, solutions as f64);
            page.row(&[
                size.to_string(),
                isa.to_string(),
                seconds(time),
                cycles,
                seconds(probe),
                ratio(probe, time),
            ]);
        }
    }

    page.table(
        "`queens 22`, one thread, scaled up from one shard of 500 for the join and of 4,000 for the search",
        &["Path", "Join", "Cycles a solution", "Search", "Cycles a solution", "Speed-up"],
    );
    for isa in vector_isas() {
        let samples = [("join", 500), ("search", 4000)];
        let jobs = samples.map(|(method, shards)| {
            backtrail(&format!("queens 22 -j1 --isa {isa} --method {method} --shard 0/{shards}"))
        });
        let times = page.race(&jobs);
        let [join, search] = [0, 1].map(|index| times[index].map(|time| time * f64::from(samples[index].1)));
        let cycles = |time| page::cycles(time, 2_691_008_701_644.0);
        page.row(&[
            isa.to_string(),
            seconds(join),
            cycles(join),
            seconds(search),
            cycles(search),
            ratio(search, join),
        ]);
    }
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
        &["N", "Method", "Solutions", "Time", "Peak memory"],
    );
    let program = &backtrail("")[0];
    for row in setup.table("queens/counts.tsv").iter().take(20).skip(15) {
        for method in ["search", "join"] {
            let (time, memory, count) =
                page::memory(&format!("TIMED {program} queens {} --method {method}", row[0]));
            assert_eq!(count, row[1]);
            page.row(&[row[0].clone(), method.to_owned(), count, seconds(time), memory]);
        }
    }
    page.table(
        "The join's peak memory in five seconds, one thread",
        &["N", "`--memory 256M`", "`--memory 16M`"],
    );
    for size in [22, 24, 27, 32] {
        let peak = |memory| {
            page::memory(&format!(
                "TIMED {program} queens {size} --method join -j1 --timeout 5s --memory {memory}"
            ))
            .1
        };
        page.row(&[size.to_string(), peak("256M"), peak("16M")]);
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

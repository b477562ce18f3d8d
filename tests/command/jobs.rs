//! Long runs: checkpoints, shards, `merge` and estimates.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use backtrail::Isa;
use serde_json::json;

use crate::support::{Running, run, run_in, wait_until};

/// Runs `line`, and kills it at random moments until it has been killed `kills` times and has then finished.
/// Each time that it finishes, `check` gets its stdout, and it starts afresh.
fn kill_often(folder: &Path, line: &str, kills: usize, check: impl Fn(&str)) {
    let (mut rng, mut killed, mut patience) = (fastrand::Rng::with_seed(kills as u64), 0, 20_000);
    loop {
        let (isa, threads) = (rng.choice(Isa::available().collect::<Vec<_>>()).unwrap(), rng.usize(1..5));
        let kernel = if line.starts_with("game") { String::new() } else { format!(" --isa {isa}") };
        let line = format!("{line} --checkpoint saved --checkpoint-every 2ms -j{threads}{kernel}");
        let mut running = Running::start(folder, &line);
        if killed < kills {
            sleep(Duration::from_micros(rng.u64(..patience)));
            running.kill();
        }
        let ran = running.finish();
        assert!(ran.code <= 0, "{ran:?}");
        if ran.code == 0 {
            check(&ran.out);
            if killed >= kills {
                return;
            }
            fs::remove_file(folder.join("saved")).unwrap();
            patience = patience * 3 / 4 + 1;
        } else {
            (killed, patience) = (killed + 1, patience + 200);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_count_survives_being_killed() {
    for (line, kills, count) in [
        ("queens 14 --method join", 120, "365596\n"),
        ("queens 15 --method colours", 40, "2279184\n"),
        ("queens 13", 40, "73712\n"),
        ("game tictactoe", 40, "255168\n"),
    ] {
        kill_often(tempfile::tempdir().unwrap().path(), line, kills, |out| assert_eq!(out, count));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_saves_and_a_second_process_is_turned_away() {
    let folder = tempfile::tempdir().unwrap();
    let (line, file) = ("queens 21 --checkpoint saved --json", folder.path().join("saved"));
    let mut finished = 0;
    for name in crate::support::stopping_signals() {
        let before = fs::metadata(&file).map_or(200, |file| file.len());
        let running = Running::start(&folder, line);
        wait_until(|| fs::metadata(&file).is_ok_and(|file| file.len() > before));
        run_in(&folder, line).is(2, "").says("another process");
        running.signal(name);
        let ran = running.finish();
        let report = &ran.json()[0];
        assert_eq!((ran.code, &report["status"], report.get("count")), (3, &json!("interrupted"), None));
        assert_eq!(
            run_in(&folder, "merge saved --json").json()[0]["finished_units"],
            report["finished_units"]
        );
        assert!(report["finished_units"].as_u64().unwrap() > finished);
        finished = report["finished_units"].as_u64().unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_keeps_the_last_good_save() {
    let folder = tempfile::tempdir().unwrap();
    let line = "queens 15 --method join --checkpoint saved";
    run_in(&folder, &format!("{line} --node-limit 500000")).is(3, "");
    let good = fs::read(folder.path().join("saved")).unwrap();
    let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {line}");
    let output = Command::new("sh")
        .current_dir(&folder)
        .args(["-c", &script, env!("CARGO_BIN_EXE_backtrail")])
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("cannot save"),
        "{output:?}"
    );
    assert_eq!(
        (fs::read(folder.path().join("saved")).unwrap(), fs::read_dir(&folder).unwrap().count()),
        (good, 2)
    );
    run_in(&folder, line).is(0, "2279184\n").says("came from the checkpoint");
}

#[test]
fn a_run_begun_by_the_join_is_finished_by_it() {
    let folder = tempfile::tempdir().unwrap();
    let shard = |index: usize, flags: &str| {
        run_in(&folder, &format!("queens 17 --shard {index}/400 --checkpoint s{{shard}}{flags}"))
    };
    shard(0, " --method join --node-limit 1").is(3, "");
    shard(0, "").is(0, &run("queens 17 --shard 0/400 --method join").out);
    run_in(&folder, "merge .").is(3, "").says("missing shards of 400: 1-399\nrun them with --method join");
    shard(1, "").is(0, &run("queens 17 --shard 1/400 --method colours").out);
    run_in(&folder, "merge s1").is(3, "").says("run them with --method colours");
    falsify_last_count(&folder.path().join("s0"), &folder.path().join("wrong"));
    run_in(&folder, "merge s0 wrong").is(4, "").says("recount it with --method join");
    run_in(&folder, "merge s0 s0").is(3, "").says("there twice, and agree");
    let mixed = run_in(&folder, "merge s0 s1");
    mixed
        .is(2, "")
        .says("--method join (s0)")
        .says("lacks shards 1-399 of 400")
        .says("--method colours (s1)");
}

#[test]
fn counts_by_different_plans_meet_in_their_totals() {
    let folder = tempfile::tempdir().unwrap();
    for method in ["colours", "colours-twin"] {
        run_in(&folder, &format!("queens 12 --method {method} --checkpoint {method}")).is(0, "14200\n");
    }
    run_in(&folder, "merge colours colours-twin").is(0, "14200\n").says("totals agree");
    let object = &run_in(&folder, "merge colours colours-twin --json").json()[0];
    assert_eq!((&object["count"], &object["plans"][1]["plan"]), (&json!("14200"), &json!("colours-twin-1")));
    run_in(&folder, "queens 12 --shard 0/2 --checkpoint half");
    run_in(&folder, "merge half colours").is(0, "14200\n").says("only one is finished");
    run_in(&folder, "queens 11 --method join --checkpoint other");
    run_in(&folder, "merge colours other").is(2, "").says("belongs to queens 11");

    falsify_last_count(&folder.path().join("colours"), &folder.path().join("wrong"));
    run_in(&folder, "merge wrong colours-twin").is(4, "").says("totals disagree");
}

#[test]
fn a_part_of_a_unit_is_recounted() {
    let (line, label) = ("queens 20 --unit 3 --part 5", "unit 3 of ");
    let kernel = run(line);
    assert!(
        kernel.out.starts_with(label) && kernel.out.contains(", part 5 of ") && !kernel.out.ends_with(" 0\n")
    );
    run(&format!("{line} --engine generic")).is(0, &kernel.out);
    let object = &run(&format!("{line} --json")).json()[0];
    assert_eq!(
        (&object["status"], &object["complete"], &object["part"]),
        (&json!("part"), &json!(false), &json!(5))
    );
    run("queens 20 --unit 3 --part 99999").is(2, "").says("no part 99999");
    run("queens 20 --unit 3 --part 0 --method join").is(2, "").says("has no parts");
    run("queens 20 --part 0").is(2, "").says("--unit");
}

/// Copies a checkpoint with the count of its last unit changed by one, and its checksum put right.
pub fn falsify_last_count(from: &std::path::Path, to: &std::path::Path) {
    let mut bytes = fs::read(from).unwrap();
    bytes.truncate(bytes.len() - 4);
    let lowest_byte = bytes[..bytes.len() - 1].iter().rposition(|&byte| byte < 128).unwrap() + 1;
    bytes[lowest_byte] ^= 1;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    fs::write(to, bytes).unwrap();
}

#[test]
fn shards_merge_only_when_all_are_there() {
    let folder = tempfile::tempdir().unwrap();
    let shard =
        |index: usize| run_in(&folder, &format!("queens 12 --shard {index}/6 --checkpoint s{{shard}}"));
    for index in [0, 2] {
        let ran = shard(index);
        assert!(ran.code == 0 && ran.out.starts_with(&format!("shard {index}/6: subtotal ")), "{ran:?}");
    }
    run_in(&folder, "queens 12 --shard 4/6 --checkpoint s4 --node-limit 1").is(3, "");
    run_in(&folder, "merge s0 s2 s4").is(3, "").says("missing shards of 6: 1,3-5\n");
    assert_eq!(run_in(&folder, "merge s0 s2 --json").json()[0]["missing"], "1,3-5");
    [1, 3, 4, 5].into_iter().for_each(|index| assert_eq!(shard(index).code, 0));
    run_in(&folder, "merge s0 s1 s2 s3 s4 s5 s1").is(0, "14200\n").says("agree");
    run_in(&folder, "merge .").is(0, "14200\n");
    run_in(&folder, "merge . -o s1").is(2, "").says("also an input");

    falsify_last_count(&folder.path().join("s1"), &folder.path().join("wrong"));
    run_in(&folder, "merge s0 s1 wrong").is(4, "").says("recount it with --unit");

    let share = &run("queens 12 --shard 1/6 --json").json()[0];
    assert_eq!(
        (&share["status"], &share["complete"], share.get("count")),
        (&json!("shard"), &json!(false), None)
    );
    run("queens 12 --shard 0/1").is(0, "14200\n");
    run("queens 12 --unit 5 --engine generic").is(0, &run("queens 12 --unit 5").out);
}

#[cfg(unix)]
#[test]
fn merge_prints_a_command_that_runs_the_missing_shards() {
    let folder = tempfile::tempdir().unwrap();
    for index in [0, 1, 4] {
        run_in(
            &folder,
            &format!("queens 10 --unique --method join --shard {index}/5 --checkpoint it's/1-{{shard}}.0"),
        );
    }
    let advice = run_in(&folder, "merge it's").err;
    // Like Slurm, this runs the wrapped command once for each task of an array that starts at 2.
    let sbatch = r#"sbatch() {
        test "$1" = --array=2-3 || exit
        export SLURM_ARRAY_TASK_MIN=2 SLURM_ARRAY_TASK_MAX=3 SLURM_ARRAY_TASK_COUNT=2
        for id in 2 3; do SLURM_ARRAY_TASK_ID=$id sh -c "${2#--wrap=}"; done
    }"#;
    let script = format!("{sbatch}\n{}", advice.lines().last().unwrap());
    assert_eq!(Running::of(Command::new("sh").current_dir(&folder).args(["-c", &script])).finish().code, 0);
    run_in(&folder, "merge it's/1-0.0 it's/1-1.0 it's/1-2.0 it's/1-3.0 it's/1-4.0").is(0, "92\n");
}

#[test]
fn every_kind_of_count_takes_shards() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("graph", "a b\nb c\nc d\nd a\na c\n"),
        ("cnf", "p cnf 4 2\n1 2 0\n-2 3 0\n"),
        ("dlx", "a b\na\nb\na b\n"),
        ("maze", "#####\n#S  #\n# # #\n#  G#\n#####\n"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for (number, (line, count)) in [
        ("color graph -k 4", 48),
        ("path graph --from b --to d", 4),
        ("sat cnf", 8),
        ("formula a|b|c", 7),
        ("cover dlx", 2),
        ("maze maze", 2),
        ("magic 3 --unique", 1),
        ("game tictactoe", 255_168),
        ("queens 8 --place 1,1 --order static", 4),
        ("queens 3", 0),
    ]
    .into_iter()
    .enumerate()
    {
        for index in 0..2 {
            assert_eq!(
                run_in(&folder, &format!("{line} --shard {index}/2 --checkpoint {number}-{{shard}}")).code,
                0,
                "{line}"
            );
        }
        run_in(&folder, &format!("merge {number}-0 {number}-1")).is(0, &format!("{count}\n"));
        assert!(run_in(&folder, &format!("{line} --estimate=10ms")).out.starts_with("estimate"), "{line}");
    }
    fs::write(folder.path().join("cnf"), "p cnf 4 2\n1 2 0\n-2 4 0\n").unwrap();
    run_in(&folder, "sat cnf --shard 0/2 --checkpoint 2-0").is(2, "").says("other input");
}

#[test]
fn the_launcher_names_the_shard() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_backtrail"));
    command.current_dir(&folder).args(["queens", "9", "--shard", "auto", "-o", "out{shard}"]);
    assert!(
        command.env_clear().envs([("PMI_RANK", "2"), ("PMI_SIZE", "5")]).output().unwrap().status.success()
    );
    assert!(fs::read_to_string(folder.path().join("out2")).unwrap().starts_with("shard 2/5"));
    assert_eq!(command.env_clear().output().unwrap().status.code(), Some(2));
}

#[test]
fn an_estimate_is_never_a_count() {
    let estimate = &run("queens 7 --estimate --json").json()[0];
    assert_eq!(
        (
            &estimate["status"],
            &estimate["complete"],
            &estimate["solutions"]["estimate"],
            estimate.get("count")
        ),
        (&json!("estimate"), &json!(false), &json!(40.0), None)
    );
}

#[test]
fn flags_that_do_not_fit_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes"), "precious\n").unwrap();
    for (line, words) in [
        ("queens 8 --shard 4/4", "no shard 4 of 4"),
        ("queens 8 --shard 1", "I/K"),
        ("queens 8 --unit 9999", "no unit 9999"),
        ("queens 8 --first --shard 0/2", "whole counts"),
        ("queens 8 --limit 3 --checkpoint c", "whole counts"),
        ("queens 8 --checkpoint c{shard}", "add --shard"),
        ("queens 8 --checkpoint c -o ./c", "names the checkpoint"),
        ("queens 8 --checkpoint notes", "not a checkpoint"),
        ("queens 8 --checkpoint notes/c", "cannot save"),
        ("queens 8 --checkpoint .", "plain file"),
        ("queens 8 --estimate --tree t.svg", "cannot be drawn"),
        ("maze notes --shortest --shard 0/2", "cannot be used with"),
        ("color notes --shard 0/2", "add -k"),
        ("merge notes", "not a checkpoint"),
        ("merge absent", "cannot read"),
        ("sudoku solve --shard 0/2", "plain file"),
        ("sudoku solve absent --shard 0/2", "cannot open"),
        ("sudoku solve notes --checkpoint c", "add -o"),
        ("sudoku solve notes --checkpoint c -o notes", "also an input"),
    ] {
        run_in(&folder, line).is(2, "").says(words);
    }
    assert_eq!(fs::read_to_string(folder.path().join("notes")).unwrap(), "precious\n");
}

#[test]
fn the_shards_of_a_batch_join_to_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let puzzles = run("sudoku generate 7").out;
    fs::write(folder.path().join("a"), format!("# a title\n{puzzles}1234\n\n{puzzles}")).unwrap();
    fs::write(folder.path().join("b"), run("sudoku generate 3 --seed 1 --format grid").out).unwrap();
    fs::write(folder.path().join("empty"), "").unwrap();
    for format in ["line", "grid", "csv", "json"] {
        let line = format!("sudoku solve empty a b --format {format}");
        let whole = run_in(&folder, &line);
        for count in [2, 5, 23] {
            let shards: Vec<_> =
                (0..count).map(|index| run_in(&folder, &format!("{line} --shard {index}/{count}"))).collect();
            assert_eq!(
                shards.iter().map(|shard| shard.out.as_str()).collect::<String>(),
                whole.out,
                "{format}, {count}"
            );
            assert_eq!(shards.iter().map(|shard| shard.code).max(), Some(whole.code));
        }
    }
}

#[cfg(unix)]
fn kill_a_search_for_sudokus(request: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("puzzles"), run("sudoku generate 6").out).unwrap();
    fs::write(path("pattern"), run("sudoku generate 1").out).unwrap();
    let whole = run_in(&folder, &format!("sudoku {request}")).out;
    assert!(whole.lines().count() > 20);
    let line = format!("sudoku {request} -o out");
    kill_often(folder.path(), &line, 8, |_| assert!(fs::read_to_string(path("out")).unwrap() == whole));
    run_in(&folder, &format!("{line} --checkpoint saved")).is(0, "");
    run_in(&folder, &format!("{line} --checkpoint saved --seed 1")).is(2, "").says("saved:");
    assert!(fs::read_to_string(path("out")).unwrap() == whole);
}

#[cfg(unix)]
#[test]
fn a_search_for_sudokus_survives_being_killed() {
    kill_a_search_for_sudokus("vicinity puzzles --remove 2 --format csv");
    kill_a_search_for_sudokus("generate 12 --pattern pattern --format grid --rated");
    kill_a_search_for_sudokus("search --for fewest-clues --pool 32 --max-clues 22 --limit 80 --json");
    kill_a_search_for_sudokus("search puzzles --for hardest --pool 8 --limit 25");
}

#[cfg(unix)]
#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_killed_search_for_sudokus_begins_again_at_the_same_round() {
    kill_a_search_for_sudokus("search --for hardest --pool 16 --min-rating 1 --limit 3000");
}

#[test]
fn no_other_run_replaces_the_puzzles_of_an_unfinished_search() {
    let folder = tempfile::tempdir().unwrap();
    let partial = folder.path().join("out.partial");
    fs::write(folder.path().join("puzzles"), run("sudoku generate 1").out).unwrap();
    let barren = "search --for fewest-clues --max-clues 17 --node-limit 1000 --checkpoint barren";
    let own = "search --for fewest-clues --pool 16 --node-limit 500000 --checkpoint own";
    let start = |request: &str| run_in(&folder, &format!("sudoku {request} -o out"));
    assert_eq!([barren, own].map(|request| start(request).code), [3, 3]);
    let found = fs::read_to_string(&partial).unwrap();
    for other in [barren, &format!("{own}2"), "solve puzzles --checkpoint batch", "generate 3 --shard 0/2"] {
        start(other).is(2, "").says("rename it");
        assert!(!found.is_empty() && fs::read_to_string(&partial).unwrap() == found, "{other}");
    }
    assert_eq!(start(own).code, 3);
    assert!(fs::read_to_string(&partial).unwrap().starts_with(&found));
    fs::rename(&partial, folder.path().join("kept")).unwrap();
    start("solve puzzles --checkpoint batch").is(0, "");
    assert!(!folder.path().join(".out.guard").exists());
}

#[cfg(unix)]
#[test]
fn a_batch_survives_being_killed() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("puzzles"), run("sudoku generate 40").out.repeat(50)).unwrap();
    let whole = run_in(&folder, "sudoku solve puzzles --format csv").out;
    let line = "sudoku solve puzzles --format csv -o out";
    kill_often(folder.path(), line, 40, |_| {
        assert!(fs::read_to_string(path("out")).unwrap() == whole && !path("out.partial").exists())
    });

    let again = format!("{line} --checkpoint saved");
    run_in(&folder, &again).is(0, "").says("2000 puzzles");
    run_in(&folder, "sudoku check puzzles --format csv -o out --checkpoint saved")
        .is(2, "")
        .says("belongs to sudoku solve");
    run_in(&folder, "merge saved").is(2, "").says("batch");
    fs::write(path("out"), whole.replacen('1', "2", 1)).unwrap();
    run_in(&folder, &again).is(2, "").says("delete the checkpoint");
    fs::write(path("puzzles"), run("sudoku generate 40 --seed 5").out.repeat(50)).unwrap();
    run_in(&folder, &again).is(2, "").says("other input");
}

#[cfg(unix)]
#[test]
fn whatever_reaches_a_final_name_is_whole_while_shards_are_killed() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: String| folder.path().join(name);
    fs::write(path("puzzles".into()), run("sudoku generate 40").out.repeat(30)).unwrap();
    let line = |shard: usize| format!("sudoku solve puzzles --format csv --shard {shard}/3");
    let shares = [0, 1, 2].map(|shard| run_in(&folder, &line(shard)).out);
    let has_finished = |shard: usize| {
        let text = fs::read_to_string(path(format!("all/{shard}.csv")));
        text.inspect(|text| assert!(*text == shares[shard], "shard {shard} is not whole")).is_ok()
    };
    let flags = "-o all/{shard}.csv --checkpoint all/{shard}.saved --checkpoint-every 1ms";
    let (mut rng, mut kills, mut patience) = (fastrand::Rng::with_seed(3), 0, 20_000);
    while kills < 100 || ![0, 1, 2].into_iter().all(has_finished) {
        if [0, 1, 2].into_iter().all(has_finished) {
            fs::remove_dir_all(path("all".into())).unwrap();
            patience /= 2;
        }
        let mut runs = [0, 1, 2].map(|shard| Running::start(&folder, &format!("{} {flags}", line(shard))));
        for (shard, running) in runs.iter_mut().enumerate().filter(|_| kills < 100) {
            sleep(Duration::from_micros(rng.u64(..=patience)));
            has_finished(shard);
            running.kill();
        }
        for ran in runs.map(Running::finish) {
            assert!(ran.code <= 0, "{ran:?}");
            kills += usize::from(ran.code < 0);
        }
        patience += 500;
    }
}

#[test]
fn a_batch_checkpoint_of_format_1_goes_on() {
    let (folder, fixtures) =
        (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    for name in ["v1-batch.txt", "v1-batch.checkpoint", "v1-batch.csv.partial"] {
        fs::copy(fixtures.join(name), folder.path().join(name)).unwrap();
    }
    let whole = run_in(&folder, "sudoku solve v1-batch.txt --format csv").out;
    run_in(
        &folder,
        "sudoku solve v1-batch.txt --format csv -o v1-batch.csv --checkpoint v1-batch.checkpoint",
    )
    .is(0, "");
    assert_eq!(fs::read_to_string(folder.path().join("v1-batch.csv")).unwrap(), whole);
}

//! The subcommands that take a folder of checkpoints: `merge`, `status`, `audit` and `report`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::jobs::falsify_last_count;
use crate::support::run_in;

fn run_shards(
    folder: &Path,
    question: &str,
    shards: impl IntoIterator<Item = usize>,
    of: usize,
    names: &str,
) {
    for index in shards {
        let ran = run_in(folder, &format!("{question} --shard {index}/{of} --checkpoint {names}"));
        assert_eq!(ran.code, 0, "{ran:?}");
    }
}

/// Changes each record of the runs of a `checkpoint`.
fn edit_runs(checkpoint: &Path, edit: impl Fn(&mut Value)) {
    let path = checkpoint.with_file_name(format!(".{}.runs", checkpoint.file_name().unwrap().display()));
    let text = fs::read_to_string(&path).unwrap();
    let records = text.lines().skip(1).map(|line| {
        let mut record = serde_json::from_str(line).unwrap();
        edit(&mut record);
        format!("{record}\n")
    });
    fs::write(path, format!("backtrail runs 1\n{}", String::from_iter(records))).unwrap();
}

#[test]
fn merge_looks_into_subfolders_and_passes_over_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    run_shards(folder.path(), "queens 12", 0..3, 3, "run/node{shard}/saved");
    fs::write(path("run/slurm-1.out"), "shard 0/3: subtotal 1\n").unwrap();
    fs::write(path("run/node1/core"), [0xff, 0, 1]).unwrap();
    run_in(&folder, "merge run").is(0, "14200\n").says("2 other files: run/node1/core, run/slurm-1.out");
    #[cfg(unix)]
    for (link, end) in [("run/dangling", "nowhere"), ("run/node0/loop", "..")] {
        std::os::unix::fs::symlink(end, path(link)).unwrap();
    }
    for _ in 0..2 {
        run_in(&folder, "merge run run/slurm-1.out -o run/total").is(0, "");
    }

    let good = fs::read(path("run/node2/saved")).unwrap();
    let with_bad_start = [b"X", &good[1..]].concat();
    for bad in [&good[..5], &good[..good.len() - 1], &with_bad_start, &vec![0; good.len()]] {
        fs::write(path("run/node2/saved"), bad).unwrap();
        run_in(&folder, "merge run").is(2, "").says("node2/saved: it is damaged");
    }
}

#[cfg(unix)]
#[test]
fn the_advice_of_merge_keeps_the_work_of_every_number_of_shards() {
    let folder = tempfile::tempdir().unwrap();
    run_shards(folder.path(), "queens 13", [0, 1], 4, "run/a{shard}");
    run_in(&folder, "queens 13 --shard 2/4 --checkpoint run/a2 --node-limit 20000 -j1").is(3, "");
    run_shards(folder.path(), "queens 13", [3, 6], 16, "run/b{shard}");
    let (advice, before) = (run_in(&folder, "merge run").err, run_in(&folder, "merge run --json").json());
    let sbatch =
        r#"sbatch() { for id in 2 3; do SLURM_ARRAY_TASK_ID=$id sh -c "${2#--wrap=}" || exit; done; }"#;
    let script = format!("{sbatch}\n{}", advice.lines().last().unwrap());
    let rerun = Command::new("sh").current_dir(&folder).args(["-c", &script]).output().unwrap();
    assert!(advice.contains("--array=2-3 ") && rerun.status.success(), "{advice}{rerun:?}");

    let merged = &run_in(&folder, "merge run --json").json()[0];
    assert_eq!(
        (&merged["count"], &merged["repeated_units"]),
        (&json!("73712"), &before[0]["repeated_units"])
    );
    let whole_shard = run_in(&folder, "queens 13 --shard 3/4").out;
    assert!(String::from_utf8_lossy(&rerun.stdout).ends_with(&whole_shard));
    // Alone, such a shard goes on to count what it had reused.
    run_in(&folder, "queens 13 --shard 3/4 --checkpoint run/a3").is(0, &whole_shard);
    run_in(&folder, "queens 13 --reuse run --node-limit 1").is(0, "73712\n");
    fs::create_dir(folder.path().join("empty")).unwrap();
    run_in(&folder, "queens 13 --reuse empty").is(2, "").says("no checkpoint to reuse");
    run_in(&folder, "queens 12 --reuse run").is(2, "").says("belongs to queens 13");
}

/// OEIS A000170 and A002562.
#[test]
fn one_run_gives_the_total_and_the_unique_count() {
    let folder = tempfile::tempdir().unwrap();
    for (name, question) in [("a", ""), ("b", " --unique"), ("c", " --unique --order static")] {
        run_in(&folder, &format!("queens 12{question} --checkpoint {name}"));
        run_in(&folder, &format!("merge {name} --unique")).is(0, "1787\n").says("14200 solutions in all");
    }
    let merged = &run_in(&folder, "merge b --json").json()[0];
    assert_eq!([&merged["count"], &merged["total"], &merged["unique"]], ["1787", "14200", "1787"]);
    run_in(&folder, "merge a").is(0, "14200\n");

    for (name, flag) in [("a", " --unique"), ("b", "")] {
        falsify_last_count(&folder.path().join(name), &folder.path().join("wrong"));
        run_in(&folder, &format!("merge wrong{flag}")).is(4, "").says("multiple of 8");
    }
    run_in(&folder, "queens 12 --place 1,1 --checkpoint d");
    run_in(&folder, "merge d --unique").is(2, "").says("empty board");
}

#[test]
fn status_tells_how_far_a_count_is() {
    let folder = tempfile::tempdir().unwrap();
    run_shards(folder.path(), "queens 15 -j1", [0, 1], 5, "{shard}");
    run_in(&folder, "queens 15 --shard 3/5 --checkpoint 3 --node-limit 1").is(3, "");
    let status = || run_in(&folder, "status . --json").json().remove(0);
    let number = |value: &Value| value.as_f64().unwrap();
    let now = status();
    assert!((number(&now["share_done"]) - 0.4).abs() < 0.01, "{now}");
    assert!(
        (number(&now["solutions"]["low"])..number(&now["solutions"]["high"])).contains(&2_279_184.0),
        "{now}"
    );
    assert_eq!(
        (&now["quiet_shards"], &now["not_begun"], now.get("count")),
        (&json!([]), &json!("2,4"), None)
    );

    // Shard 0 ran for the last two hours on four cores. The others ran for an hour on one, and ended an hour ago.
    for (shard, cores, hours, hours_ago) in [("0", 4, 2.0, 0.0), ("1", 1, 1.0, 1.0), ("3", 1, 1.0, 1.0)] {
        edit_runs(&folder.path().join(shard), |run| {
            (run["cores"], run["seconds"]) = (json!(cores), json!(3600.0 * hours));
            run["ended"] = json!(number(&run["ended"]) - 3600.0 * hours_ago);
        });
    }
    let later = status();
    assert_eq!((&later["core_hours"], &later["quiet_shards"][0]["shard"]), (&json!(10.0), &json!("3/5")));
    assert!((number(&later["seconds_left"]) / 3600.0 - 6.0).abs() < 0.5, "{later}");
    let text = run_in(&folder, "status .").out;
    assert!(text.contains("10.0 core-hours on 1 host") && text.contains("quiet      3/5 for 60."), "{text}");

    fs::remove_file(folder.path().join(".1.runs")).unwrap();
    assert!(number(&status()["unrecorded_units"]) > 0.0);
    fs::write(folder.path().join(".1.runs"), "backtrail runs 2\n").unwrap();
    run_in(&folder, "status .").is(2, "").says("newer");
    fs::write(folder.path().join(".1.runs"), "backtrail runs 1\n{}\n").unwrap();
    run_in(&folder, "status .").is(2, "").says(".1.runs:2: this record is damaged");
}

/// OEIS A000170. The first units of this board have two pieces each, and the later ones have one.
#[test]
fn the_estimate_allows_for_units_of_different_sizes() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "queens 24 --checkpoint saved --node-limit 150000000 -j1").is(3, "");
    let estimate = &run_in(&folder, "status . --json").json()[0]["solutions"];
    let [low, high] = ["low", "high"].map(|end| estimate[end].as_f64().unwrap());
    assert!((low..high).contains(&227_514_171_973_736.0) && high < 2.0 * low, "{estimate}");
    let audit = run_in(&folder, "audit . --for 1ns").out;
    assert!(audit.contains("says nothing of the 104"), "{audit}");
}

#[test]
fn a_full_audit_finds_one_wrong_subtotal() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("graph"), "a b\nb c\nc d\nd a\na e\nb e\nc e\nd e\na f\nb f\nc f\nd f\n")
        .unwrap();
    let questions = [
        "queens 12 --method colours",
        "queens 11 --unique --method join",
        "queens 9 --order random --seed 4",
        "color graph -k 4 --count",
        "game tictactoe X........",
        "formula -a|b|c",
    ];
    for (number, question) in questions.iter().enumerate() {
        let line = format!("{question} --checkpoint {number}/saved");
        assert_eq!(run_in(&folder, &line).code, 0, "{line}");
        let ran = run_in(&folder, &format!("audit {number} --for 1h"));
        assert!(ran.code == 0 && ran.out.contains("would have caught any one wrong unit"), "{ran:?}");

        let file = folder.path().join(format!("{number}/saved"));
        let good = fs::read(&file).unwrap();
        falsify_last_count(&file, &file);
        let ran = run_in(&folder, &format!("audit {number} --for 1h --json"));
        let audit = &ran.json()[0];
        assert_eq!((ran.code, &audit["status"], &audit["seed"]), (4, &json!("disagreement"), &json!(1)));
        assert_eq!(audit["mismatches"].as_array().unwrap().len(), 1, "{audit}");
        for subcommand in ["merge", "status", "report"] {
            run_in(&folder, &format!("{subcommand} {number}")).is(4, "").says("which still stands");
        }

        fs::write(&file, good).unwrap();
        run_in(&folder, &format!("report {number}")).is(4, "").says("audit again");
        run_in(&folder, &format!("audit {number} --for 1h"));
        assert!(run_in(&folder, &format!("report {number}")).out.contains("now agree with the audit"));
    }
}

#[test]
fn a_short_audit_covers_every_host_first() {
    let folder = tempfile::tempdir().unwrap();
    run_shards(folder.path(), "queens 21", [0], 200, "big");
    for unit in 1..4 {
        run_in(&folder, &format!("queens 21 --unit {unit} --checkpoint small{unit}"));
        edit_runs(&folder.path().join(format!("small{unit}")), |run| {
            run["machine"]["host"] = json!(format!("node{unit}"))
        });
    }
    falsify_last_count(&folder.path().join("small2"), &folder.path().join("small2"));
    let audit = &run_in(&folder, "audit . --for 1s --json").json()[0];
    assert_eq!((&audit["hosts"], &audit["uncovered_hosts"]), (&json!(4), &json!([])));
    assert_eq!(
        (&audit["mismatches"][0]["unit"], &audit["mismatches"][0]["hosts"]),
        (&json!(2), &json!(["node2"]))
    );

    let hasty = run_in(&folder, "audit . --for 1ns");
    assert!(hasty.code == 3 && hasty.out.contains("too short to cover 4 of 4 hosts"), "{hasty:?}");
}

#[test]
fn on_a_large_board_the_general_engine_audits_parts() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "queens 25 --unit 7 --checkpoint saved");
    let ran = run_in(&folder, "audit . --for 1h --json");
    let checks = &ran.json()[0]["checks"];
    assert_eq!((ran.code, &checks[0]["units"], &checks[1]["parts"]), (0, &json!(1), &json!(1)));
}

#[test]
fn an_audit_takes_only_the_question_from_a_record() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), "a b\na\nb\na b\n").unwrap();
    run_in(&folder, "cover input --checkpoint run/saved").is(0, "2\n");
    edit_runs(&folder.path().join("run/saved"), |run| {
        run["question"] = json!(["cover", "input", "-o", "victim"])
    });
    assert_eq!((run_in(&folder, "audit run").code, folder.path().join("victim").exists()), (0, false));

    fs::rename(folder.path().join("input"), folder.path().join("moved")).unwrap();
    run_in(&folder, "audit run").is(2, "").says("after `--`");
    assert_eq!(run_in(&folder, "audit run -- cover moved").code, 0);
    run_in(&folder, "audit run -- queens 8").is(2, "").says("not to queens 8");
    run_in(&folder, "audit run -- merge run").is(2, "");
    run_in(&folder, "audit run/saved").is(2, "").says("name the folder");
}

#[test]
fn a_report_has_the_counts_the_machines_and_a_digest_of_the_subtotals() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    run_shards(folder.path(), "queens 13 --method colours", [0], 2, "run/main/{shard}");
    run_in(&folder, "report run").is(3, "").says("missing shards of 2: 1");
    run_shards(folder.path(), "queens 13 --method colours", [1], 2, "run/main/{shard}");
    run_in(&folder, "queens 13 --method colours-twin --checkpoint run/twin");
    edit_runs(&folder.path().join("run/twin"), |run| run["machine"]["host"] = json!("<b>|node"));
    assert_eq!(run_in(&folder, "audit run --json").json().len(), 2);

    let (page, table) = (run_in(&folder, "report run").out, read("run/subtotals.csv"));
    let digest = String::from_iter(Sha256::digest(&table).iter().map(|byte| format!("{byte:02x}")));
    // OEIS A000170, A002562, A032522 and A033148.
    for words in [
        "| 73712 |",
        "| 9233 |",
        "| 136 |",
        "| 8 |",
        "their counts agree",
        r"\<b\>\|node",
        "audited colours-twin-1",
        &digest,
    ] {
        assert!(page.contains(words), "{words} is not in {page}");
    }
    let subtotals =
        table.lines().filter(|row| row.starts_with("colours-1,")).map(|row| row.rsplit(',').next().unwrap());
    assert_eq!(subtotals.map(|subtotal| subtotal.parse::<u64>().unwrap()).sum::<u64>(), 73_712);

    run_in(&folder, "report run -o page.html --subtotals all.csv").is(0, "");
    assert!(read("page.html").contains("<td>&lt;b&gt;|node</td>") && read("all.csv") == table);
    run_in(&folder, "report run -o page.csv").is(2, "").says("Markdown or HTML");
    run_in(&folder, "report run --subtotals run/twin").is(2, "").says("also an input");
}

/// Two batches wait for their input, which takes no CPU.
#[test]
#[ignore = "takes a minute; .ci/run runs it"]
fn a_log_gets_a_line_of_progress_unless_the_run_is_quiet() {
    let [quiet, mut loud] = [&["-q"][..], &[]].map(|flags| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_backtrail"));
        command.args(["sudoku", "solve", "--timeout", "65s"]).args(flags);
        command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    });
    let line = BufReader::new(loud.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(line.contains("Z progress: 1m"), "{line}");
    loud.wait().unwrap();
    assert!(!String::from_utf8_lossy(&quiet.wait_with_output().unwrap().stderr).contains("progress"));
}

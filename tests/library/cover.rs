//! Exact cover, against brute force.

use backtrail::problems::cover::Cover;
use backtrail::{Input, Search};

use crate::support::assert_solutions;

#[test]
fn random_problems_match_brute_force() {
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (primary, secondary) = (rng.usize(..7), rng.usize(..3));
        // Unused secondary items push the problem into each width of bit set.
        let padding = [0, 70, 200, 600][seed as usize % 4];
        let name = |item: usize| item.to_string();
        let mut cover =
            Cover::new((0..primary).map(name), (primary..primary + secondary + padding).rev().map(name))
                .unwrap();
        let options: Vec<u32> = (0..rng.usize(..13))
            .map(|_| rng.u32(..) & rng.u32(..) & ((1 << (primary + secondary)) - 1))
            .collect();
        for option in &options {
            cover.add_option((0..32).filter(|item| option >> item & 1 == 1).map(name)).unwrap();
        }
        let required = (1 << primary) - 1;
        let subsets = (0..1 << options.len())
            .map(|subset: u32| Vec::from_iter((0..options.len()).filter(|index| subset >> index & 1 == 1)));
        let is_exact = |chosen: &Vec<usize>| {
            let union = chosen.iter().map(|&index| options[index]).try_fold(0, |union, option| {
                (union & option == 0 && option & required != 0).then_some(union | option)
            });
            union.is_some_and(|union| union & required == required)
        };
        let expected: Vec<Vec<usize>> = subsets.filter(is_exact).collect();
        assert!(
            expected.iter().all(|chosen| cover.is_solved_by(chosen)
                && (chosen.is_empty() || !cover.is_solved_by(&chosen[1..])))
        );
        assert_solutions(&cover, |chosen| chosen, expected, seed);
    }
}

#[test]
fn items_with_many_options_are_counted_too() {
    let text = format!("a b\n{}{}", "a\n".repeat(400), "b\n".repeat(16));
    let outcome = Search::new().count(&Cover::read(Input::from_bytes("test", text)).unwrap().0);
    assert_eq!((outcome.stats().nodes, outcome.answer().unwrap()), (16 + 6400, 6400.into()));
}

#[test]
fn faults_name_their_line_and_cause() {
    let wide = Vec::from_iter((0..5000).map(|item| item.to_string())).join(" ");
    let cases = [
        ("| note\na a\n", Some(2), "twice"),
        ("a | x\na\n\nb\n", Some(4), "not an item"),
        ("a | x\na x:red\n", Some(2), "colour"),
        ("a\na a\n", Some(2), "twice"),
        (&wide, Some(1), "limit"),
        ("\n", None, "no problem"),
    ];
    for (text, line, cause) in cases {
        let error = Cover::read(Input::from_bytes("test", text)).unwrap_err();
        assert!(error.line() == line && error.message().contains(cause), "{error}");
    }
}

#[test]
fn multiplicities_and_matrices_are_refused_by_name() {
    let cases = [
        ("a 2|b\na b\nb\n", 1, "multiplicity"),
        ("1:3|a b | x\na\n", 1, "multiplicity"),
        ("1 2 2|3\n1 2\n", 1, "multiplicity"),
        ("1 0 0 1\n0 1 1 0\n", 1, "matrix"),
        ("1;0\n0;1\n", 1, "matrix"),
        ("1001\n0110\n", 2, "matrix"),
        (",a,b\nfirst,1,0\n", 2, "matrix"),
    ];
    for (text, line, cause) in cases {
        let error = Cover::read(Input::from_bytes("test", text)).unwrap_err();
        assert!(error.line() == Some(line) && error.message().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn what_is_declared_or_used_as_an_item_is_one() {
    let cases = [
        ("a b #\n# a\nb\n", 3),
        ("# a b\n# a\nb\n", 3),
        ("# items\na b\n# options\na\nb\n", 2),
        ("1 2|3\n1 3\n2\n", 3),
        ("0 1\n1\n0\n", 2),
    ];
    for (text, items) in cases {
        let (cover, _) = Cover::read(Input::from_bytes("test", text)).unwrap();
        assert_eq!((cover.items(), cover.options()), (items, 2), "{text:?}");
        assert_eq!(Search::new().count(&cover).answer().unwrap(), 1, "{text:?}");
    }
}

#[test]
fn a_late_byte_that_is_not_utf8_is_a_fault_except_in_a_comment() {
    let padding = "| padding\n".repeat(1 << 17);
    let read = |tail: &[u8]| Cover::read(Input::from_bytes("test", [padding.as_bytes(), tail].concat()));
    let (cover, _) = read(b"| Jos\xe9\na\na\n").unwrap();
    assert_eq!(crate::support::list(&Search::new(), &cover).len(), 1);
    assert!(read(b"Jos\xe9\nJos\xe8\n").unwrap_err().message().contains(".encoding("));
}

#[test]
fn the_first_item_with_the_fewest_options_goes_first_however_many_that_is() {
    for items in [100, 500, 1024] {
        let names: Vec<String> = (0..items).map(|item| format!("i{item}")).collect();
        let mut cover = Cover::new(&names, [""; 0]).unwrap();
        for name in &names {
            for _ in 0..16 {
                cover.add_option([name]).unwrap();
            }
        }

        cover.add_option([&names[0], &names[1]]).unwrap();
        let outcome = Search::new().threads(1).first(&cover);
        assert_eq!(outcome.stats().nodes, items as u64);
        assert_eq!(outcome.answer().unwrap().unwrap(), Vec::from_iter((0..items).map(|item| 16 * item)));
    }
}

//! Exact cover, against brute force.

use backtrail::problems::cover::Cover;
use backtrail::{Input, Search};
use backtrail_testing::assert_solutions;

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
    let outcome = Search::new()
        .cache(backtrail::Switch::Off)
        .count(&Cover::read(Input::from_bytes("test", text)).unwrap().0);
    assert_eq!((outcome.stats().nodes, outcome.answer().unwrap()), (16 + 6400, 6400.into()));
}

#[test]
fn faults_name_their_line_and_cause() {
    let wide = Vec::from_iter((0..5000).map(|item| item.to_string())).join(" ");
    let cases = [
        ("| note\na a\n", Some(2), "twice"),
        ("a | x\na\n\nb\n", Some(4), "not an item"),
        ("a | x\na:red x\n", Some(2), "colour to a primary item"),
        ("a | x\na x:\n", Some(2), "no colour"),
        ("a | x\na x:red x:blue\n", Some(2), "twice"),
        ("a | 2|x\na x\n", Some(1), "not a primary item"),
        ("3:2|a\na\n", Some(1), "upper bound"),
        ("a b|c\n1 0 1\n0 1 0\n", Some(1), "neither a row nor a header"),
        (",a,b,c\np,1,x,0\nq,1,0,1\n", Some(2), "not 0 or 1"),
        ("p,1,x,0\nq,1,0,1\n", Some(1), "neither a row nor a header"),
        ("#N/A,1,0\n1,1,0\n", Some(1), "`#N/A` is not 0 or 1"),
        ("a,b,c,name\n1,0,1,p\n", Some(2), "first column"),
        ("0|a\na\n", Some(1), "upper bound"),
        ("1 0 1\n0 1\n1 1 0\n", Some(2), "2 cells"),
        ("1 0 1\n0 2 0\n1 1 0\n", Some(2), "not 0 or 1"),
        ("1 2 1\n0 1 0\n1 1 0\n", Some(1), "neither a row nor a header"),
        ("a\na a\n", Some(2), "twice"),
        (&wide, Some(1), "limit"),
        ("\n", None, "no problem"),
    ];
    for (text, line, cause) in cases {
        let error = Cover::read(Input::from_bytes("test", text)).unwrap_err();
        assert!(error.line() == line && error.message().to_string().contains(cause), "{error}");
    }
}

#[test]
fn colours_and_multiplicities_match_brute_force() {
    let mut solvable = 0;
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let bounds = Vec::from_iter(
            (0..4).map(|_| rng.choice([(1, 1), (1, 1), (0, 1), (2, 2), (1, 3), (0, 2)]).unwrap()),
        );
        // For each item 0 if an option lacks it, 1 if it has it, and more for a colour.
        let cell = |item: usize, rng: &mut fastrand::Rng| {
            if rng.u8(..3) > 0 {
                0
            } else if item < 4 {
                1
            } else {
                rng.u8(1..4)
            }
        };
        let options =
            Vec::from_iter((0..10).map(|_| Vec::from_iter((0..6).map(|item| cell(item, &mut rng)))));
        let items = Vec::from_iter(
            bounds.iter().enumerate().map(|(item, (least, most))| format!("{least}:{most}|i{item}")),
        );
        let mut cover = Cover::read(Input::from_bytes("test", items.join(" ") + " | i4 i5")).unwrap().0;
        // Options that are never chosen push the others into several words.
        let spacing = [0, 20][seed as usize % 2];
        for option in &options {
            (0..spacing).for_each(|_| cover.add_option(["i4:9"]).unwrap());
            let name = |(item, &cell): (usize, &u8)| {
                if cell == 1 { format!("i{item}") } else { format!("i{item}:{cell}") }
            };
            cover.add_option(option.iter().enumerate().filter(|(_, cell)| **cell > 0).map(name)).unwrap();
        }
        let is_solution = |chosen: &Vec<usize>| {
            let column = |item: usize| {
                Vec::from_iter(chosen.iter().map(|&index| options[index][item]).filter(|&cell| cell > 0))
            };
            chosen.iter().all(|&index| options[index][..4].contains(&1))
                && (0..4).all(|item| (bounds[item].0..=bounds[item].1).contains(&column(item).len()))
                && (4..6)
                    .map(column)
                    .all(|cells| cells.windows(2).all(|pair| pair[0] == pair[1] && pair[0] > 1))
        };
        let subsets = (0..1 << 10).map(|bits| Vec::from_iter((0..10).filter(|index| bits >> index & 1 == 1)));
        let spaced =
            |chosen: Vec<usize>| Vec::from_iter(chosen.iter().map(|index| index * (spacing + 1) + spacing));
        let expected: Vec<Vec<usize>> = subsets.filter(is_solution).map(spaced).collect();
        assert!(expected.iter().all(|chosen| cover.is_solved_by(chosen)), "seed {seed}");
        solvable += usize::from(!expected.is_empty());
        assert_solutions(&cover, |chosen| chosen, expected, seed);
    }
    assert!((25..95).contains(&solvable), "{solvable}");
}

#[test]
fn the_check_refuses_clashing_colours_and_wrong_multiplicities() {
    let cover = Cover::read(Input::from_bytes("test", "2|a | x\na x:1\na x:1\na x:2\na x\na x\n")).unwrap().0;
    assert!(cover.is_solved_by(&[0, 1]));
    assert!(
        [&[0][..], &[0, 0], &[0, 2], &[0, 3], &[3, 4], &[0, 5]]
            .iter()
            .all(|chosen| !cover.is_solved_by(chosen))
    );
}

#[test]
fn a_matrix_is_read_however_it_is_saved() {
    let bare = [
        "1 0 1\n0 1 0\n",
        "101\n010\n",
        "[[1,0,1],[0,1,0]]\n",
        "2 3\n1 0 1\n0 1 0\n",
        "1,0,1,\n0,1,0,\n",
        "My matrix\n\n1;0;1\n;;\n0;1;0\n",
        "[[1, 0, 1],\n [0, 1, 0]]\n",
        "1,,1\n,1,\n",
        "int m[2][3] = {{1, 0, 1}, {0, 1, 0}};\n",
        "| 1 | 0 | 1 |\n| 0 | 1 | 0 |\n",
        "1.0\t0.0\t1.0\nFALSE\tTRUE\tFALSE\n",
    ];
    let headed = [
        "a b c\n1 0 1\n0 1 0\n",
        "title\na,b,\"c\"\n1,0,1\n0,1,0\n",
        "a b | c\n1 0 1\n0 1 0\n",
        "ID,a,b,c\n1,1,0,1\n2,0,1,0\n",
        "a,b,|,c\n1,0,,1\n0,1,,0\n",
        "a,b,c,\n1,0,1,\n0,1,0,\n",
        "title,,\na,b,c\n1,0,1\n0,1,0\n",
    ];
    let labelled =
        [",a,b,c\np,1,0,1\nq,0,1,0\n", "a b c\np 1 0 1\nq 0 1 0\n", "name,a,b,c\np,1,0,1\nq,0,1,0\n"];
    let cases = [
        (&bare[..], "1: 1 3; 2: 2"),
        (&headed, "1: a c; 2: b"),
        (&["2 2\n1 1\n0 1\n"], "1: 1 2; 2: 2"),
        (&["[[0, 1], [1, 0]]"], "1: 2; 2: 1"),
        (&labelled, "p: a c; q: b"),
        (&[",0,1,2\n0,1,0,1\n1,0,1,0\n"], "0: 0 2; 1: 1"),
    ];
    for (texts, expected) in cases {
        for &text in texts {
            let (cover, _) = Cover::read(Input::from_bytes("test", text)).expect(text);
            let row = |index| {
                format!(
                    "{}: {}",
                    cover.row_label(index).expect(text),
                    Vec::from_iter(cover.option(index)).join(" ")
                )
            };
            assert_eq!(Vec::from_iter((0..cover.options()).map(row)).join("; "), expected, "{text:?}");
        }
    }
}

#[test]
fn what_is_declared_or_used_as_an_item_is_one() {
    let cases = [
        ("a b #\n# a\nb\n", 3),
        ("# a b\n# a\nb\n", 3),
        ("# items\na b\n# options\na\nb\n", 2),
        ("1 2|3\n1 3\n2\n", 3),
        ("//items\na b # two\n//options\na // one\nb\n", 2),
        ("(0,0) (0,1)\n(0,0)\n(0,1)\n", 2),
        ("0 1\n1\n0\n", 2),
        ("0,0 0,1 1,1\n0,0 0,1\n1,1\n", 3),
        ("1 2|3\n1 3\n3\n", 2),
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
    assert_eq!(backtrail_testing::list(&Search::new(), &cover).len(), 1);
    assert!(read(b"Jos\xe9\nJos\xe8\n").unwrap_err().message().to_string().contains(".encoding("));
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

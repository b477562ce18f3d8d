//! Clauses and formulas, against truth tables and published answers.

use backtrail::problems::sat::{Class, Cnf, CnfPart, CnfReader, Formula, Propagation};
use backtrail::{Count, Goal, Input, Search};
use backtrail_testing::{assert_solutions, tuples};

fn assignments(variables: usize) -> impl Iterator<Item = Vec<bool>> {
    tuples(2, variables).map(|bits| bits.into_iter().map(|bit| bit == 1).collect())
}

#[test]
fn random_clauses_match_truth_tables() {
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let variables = rng.usize(1..12);
        let clause = |rng: &mut fastrand::Rng| -> Vec<i32> {
            let length =
                if rng.u8(..) == 0 { 0 } else { rng.choice([1, 2, 2, 3, 3, 3, 3, 3, 4, 6]).unwrap() };
            (0..length).map(|_| rng.i32(1..=variables as i32) * if rng.bool() { 1 } else { -1 }).collect()
        };
        let clauses: Vec<Vec<i32>> = (0..rng.usize(..4 * variables)).map(|_| clause(&mut rng)).collect();
        let holds = |model: &Vec<bool>| {
            clauses.iter().all(|clause| {
                clause.iter().any(|&literal| model[literal.unsigned_abs() as usize - 1] == (literal > 0))
            })
        };
        let cnf = Cnf::new(variables, &clauses).unwrap();
        assert!(assignments(variables).all(|model| cnf.is_satisfied_by(&model) == holds(&model)));
        let cnf = if seed % 3 == 0 { cnf.propagation(Propagation::Units) } else { cnf };
        assert_solutions(&cnf, |model| model, assignments(variables).filter(holds).collect(), seed);
    }
}

/// A fully bracketed formula, and its truth table over `a` to `e` as a bit for each row.
fn random_formula(rng: &mut fastrand::Rng, depth: u32) -> (String, u32) {
    if depth == 0 || rng.u8(..6) == 0 {
        let leaves = [
            ("a", 0xaaaa_aaaa),
            ("b", 0xcccc_cccc),
            ("c", 0xf0f0_f0f0),
            ("d", 0xff00_ff00),
            ("e", 0xffff_0000),
            ("TRUE", !0),
            ("0", 0),
        ];
        return rng.choice(leaves).map(|(text, table)| (text.to_owned(), table)).unwrap();
    }
    let ((left, a), (right, b)) = (random_formula(rng, depth - 1), random_formula(rng, depth - 1));
    let operators = [
        (["&&", "and", "∧"], a & b),
        (["|", "OR", "\\/"], a | b),
        (["^", "xor", "!="], a ^ b),
        (["->", "=>", "implies"], !a | b),
        (["<->", "iff", "=="], !(a ^ b)),
    ];
    let (spellings, table) = rng.choice(operators).unwrap();
    let not = rng.choice(["", "", "", "!", "~", "not "]).unwrap();
    (
        format!("{not}({left} {} {right})", rng.choice(spellings).unwrap()),
        if not.is_empty() { table } else { !table },
    )
}

#[test]
fn random_formulas_match_truth_tables() {
    for seed in 0..150 {
        let (text, table) = random_formula(&mut fastrand::Rng::with_seed(seed), 4);
        let formula: Formula = text.parse().unwrap();
        let row = |model: &Vec<bool>| -> u32 {
            formula
                .variables()
                .iter()
                .zip(model)
                .map(|(name, &value)| u32::from(value) << (name.as_bytes()[0] - b'a'))
                .sum()
        };
        let holds = |model: &Vec<bool>| table >> row(model) & 1 == 1;
        assert!(
            assignments(formula.variables().len())
                .all(|model| formula.is_satisfied_by(&model) == holds(&model))
        );
        assert_solutions(
            &formula,
            |model| model,
            assignments(formula.variables().len()).filter(holds).collect(),
            seed,
        );
        let class = [(0, Class::Contradiction), (!0, Class::Tautology)]
            .into_iter()
            .find(|&(all, _)| all == table)
            .map_or(Class::Contingent, |(_, class)| class);
        assert_eq!(formula.classify(&Search::new()).answer(), Ok(Some(class)), "{text}");
    }
}

#[test]
fn operators_bind_in_the_usual_order() {
    for (bare, bracketed) in [
        ("!a & b ^ c | d -> e <-> f", "(((((!a) & b) ^ c) | d) -> e) <-> f"),
        ("a <-> b -> c | d ^ e & !f", "a <-> (b -> (c | (d ^ (e & !f))))"),
        ("a->b->c", "a -> (b -> c)"),
    ] {
        let same: Formula = format!("({bare}) <-> ({bracketed})").parse().unwrap();
        assert_eq!(same.classify(&Search::new()).answer(), Ok(Some(Class::Tautology)), "{bare}");
    }
}

#[test]
fn a_syntax_error_points_at_its_column() {
    let deep = "(".repeat(1_000_000);
    for (text, column) in [
        ("", 1),
        ("a &", 4),
        ("a b", 3),
        ("¬a ∧ $", 6),
        ("(a | (b)", 1),
        ("a)", 2),
        ("(a]", 3),
        ("a && || b", 6),
        (&deep, 10_001),
    ] {
        assert_eq!(text.parse::<Formula>().unwrap_err().column(), column);
    }
    let error = Formula::read(Input::from_bytes("test", "# why\na &\n  & b\n")).unwrap_err();
    assert!(error.to_string().starts_with("test:3: column 3"), "{error}");
}

#[test]
fn dimacs_is_read_as_found_in_the_wild() {
    let long_comment = format!("c {}\np cnf 3 2\n1 -2 0 2 3 0\n", "7 ".repeat(2 << 20));
    let long_line = format!("p cnf 3 2\n{}1 -2 0 2 3 0\n", " ".repeat((1 << 20) - 3));
    let texts = [
        ("p cnf 3 2\n1\n-2 0 2\nc inside\n3 0 c after\n%\n0\n", 0),
        ("A title\r\nP CNF 3 1\r\n1\t-2 0\r\n+2 3 0", 1),
        ("1 -2 0\n2 3 0", 1),
        ("p cnf 3 2\n1 -2 0\n2 3\n", 0),
        ("p cnf 3 2\n1 -2 0\n%\n0\n2 3 0\nThe end\n", 0),
        ("p cnf 3 2 3\n1 -2 0\n2 3 0\n", 0),
        (&long_comment, 0),
        (&long_line, 0),
    ];
    for (text, warnings) in texts {
        let (cnf, given) = Cnf::read(Input::from_bytes("test", text)).unwrap();
        assert_eq!(
            (cnf.clauses().collect::<Vec<_>>(), cnf.variables(), given.len()),
            (vec![&[1, -2][..], &[2, 3]], 3, warnings)
        );
    }
    for (text, line) in [
        ("p cnf 1000000000 1\n", Some(1)),
        ("p cnf 2 1\n1 x 0\n", Some(2)),
        ("p cnf 2 1\n99999999999 0\n", Some(2)),
        ("p edge 2 1\n", Some(1)),
        ("", None),
        ("hello\n1 0\n", Some(1)),
    ] {
        assert_eq!(Cnf::read(Input::from_bytes("test", text)).unwrap_err().line(), line, "{text:?}");
    }
}

#[test]
fn free_variables_and_independent_parts_multiply_out() {
    let search = Search::new().node_limit(10_000);
    assert_eq!(search.count(&Cnf::new(200, [[0; 0]; 0]).unwrap()).answer().unwrap(), Count::from(2).pow(200));
    let pairs = Cnf::new(200, (1..=100).map(|variable| [variable, variable + 100])).unwrap();
    assert_eq!(search.count(&pairs).answer().unwrap(), Count::from(3).pow(100));
}

#[test]
fn a_projected_or_weighted_count_is_not_taken_for_a_plain_one() {
    let overlong = format!("c p show {}2 0", "1 ".repeat(600_000));
    let cases = [
        (overlong.as_str(), Ok(3)),
        ("c p show 1 0", Ok(2)),
        ("C IND 1 0", Ok(2)),
        ("c p show 0", Ok(1)),
        ("c t pmc\nc p show 1 0\nc p show 2 0", Ok(3)),
        ("c t mc\nc ind is short for independent", Ok(3)),
        ("c t pmc", Err("projected")),
        ("c ind 1 -2 0", Err("not a variable")),
        ("c p weight 1 0.3 0", Err("weighted")),
        ("vp 1 0", Ok(2)),
        ("w 1 0.3", Err("weighted")),
        ("c t wmc", Err("weighted")),
    ];
    for (comments, expected) in cases {
        let (cnf, warnings) =
            Cnf::read(Input::from_bytes("test", format!("p cnf 2 1\n{comments}\n1 2 0\n"))).unwrap();
        assert_eq!((cnf.check_goal(Goal::First), warnings.len()), (Ok(()), usize::from(expected.is_err())));
        assert_eq!(cnf.check_goal(Goal::All).is_ok(), expected == Ok(3), "{comments}");
        match (cnf.check_goal(Goal::Count), expected) {
            (Err(error), Err(kind)) => {
                assert!(error.line() == Some(2) && error.message().to_string().contains(kind), "{error}")
            }
            (Ok(()), Ok(count)) => {
                assert_eq!(Search::new().count(&cnf).answer().unwrap(), count, "{comments}")
            }
            (result, _) => panic!("{comments}: {result:?}"),
        }
    }
}

#[test]
fn a_late_comment_need_not_be_utf8() {
    let padding = "c padding\n".repeat(1 << 17);
    let bytes = [b"p cnf 2 1\n", padding.as_bytes(), b"c Jos\xe9\n1 2 0\n"].concat();
    let (cnf, warnings) = Cnf::read(Input::from_bytes("test", bytes)).unwrap();
    assert!(warnings.is_empty());
    assert_eq!(backtrail_testing::list(&Search::new(), &cnf).len(), 3);
}

#[test]
fn clauses_without_zeros_and_maxsat_are_refused() {
    let read = |text: &str| Cnf::read(Input::from_bytes("test", text));
    for (text, line, cause) in [
        ("p cnf 3 2\n1 -2\n2 3\n", 2, "end each clause with 0"),
        ("1 0\n1 -2\n2 3\n", 2, "end each clause with 0"),
        ("2 2\n1 0\n-1 0\n", 1, "write counts as"),
        ("1 -2 0\n2 3", 2, ".ignore(count)"),
        ("p cnf 3 2\n1 -2 0\n2 3", 3, ".ignore(count)"),
        ("p cnf 3 2\n1 -2 0\n", 1, ".ignore(count)"),
        ("p cnf 3 1\n1 -2 0\n0\n", 1, "stray 0"),
        ("p wcnf 3 1 9\n9 1 -2 0\n", 1, "MaxSAT"),
        ("c new\nh 1 -2 0\n3 2 0\n", 2, "MaxSAT"),
        ("3 2 0\nh 1 -2 0\n", 2, "MaxSAT"),
        ("5000000 2 0\nh 1 -2 0\n", 1, "MaxSAT"),
        ("p cnf 2 1\na 1 0\n1 2 0\n", 2, "QDIMACS"),
        ("p cnf 2 1\nx-1 2 0\n", 2, "XOR"),
        ("x 1 2 0\np cnf 2 0\n", 1, "XOR"),
        ("p cnf 2 1\ncr 1 0\n1 2 0\n", 2, "not a literal"),
        ("p cnf 2 1\n1 c2 0\n2 0\n", 2, "not a literal"),
        ("p inccnf\n1 2 0\n", 1, "not supported"),
    ] {
        let error = read(text).unwrap_err();
        assert!(
            error.line() == Some(line) && error.message().to_string().contains(cause),
            "{text:?}: {error}"
        );
    }
    let lenient = CnfReader::default().ignore(CnfPart::Count);
    assert_eq!(lenient.read(Input::from_bytes("test", "p cnf 1 2\n1\n-1\n")).unwrap_err().line(), Some(2));
    assert!(read("4 1 2 0\n1 -1 0\n").unwrap_err().message().to_string().contains("MaxSAT"));
    assert!(read("p cnf 3 1\n1\n-2\n").unwrap().0.clauses().eq([[1, -2]]));
}

#[test]
fn a_long_clause_is_counted_in_one_sweep() {
    let cnf = Cnf::new(5000, &[Vec::from_iter(1..=5000)]).unwrap();
    let count = Search::new().threads(1).node_limit(200_000).count(&cnf).answer().unwrap();
    // That is 2⁵⁰⁰⁰ - 1.
    let text = count.to_string();
    assert!(text.len() == 1506 && text.starts_with("141246703213942603") && text.ends_with("9375"));
}

//! FlatZinc: each builtin against its definition, random files against Gecode, and bad files.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use backtrail::jobs::{Job, Shard};
use backtrail::problems::flatzinc::FlatZinc;
use backtrail::{Count, Input, Order, Search, Stop};
use backtrail_testing::{list, tuples};
use fastrand::Rng;

pub fn read(text: &str) -> FlatZinc {
    FlatZinc::read(Input::from_bytes("test.fzn", text)).unwrap_or_else(|error| panic!("{error}\n{text}")).0
}

fn printed(text: &str) -> Vec<String> {
    let model = read(text);
    let solutions = list(&Search::new().threads(1), &model);
    assert!(solutions.iter().all(|solution| model.is_solution(solution)), "{text}");
    solutions.iter().map(|solution| model.text(solution)).collect()
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    let power = base.pow(exponent.unsigned_abs() as u32);
    if exponent < 0 { 1_i64.checked_div(power) } else { Some(power) }
}

/// Of the integers `x`, `y` and `z`, and the Booleans `p`, `q` and `r`.
type Meaning = fn([i64; 3], [bool; 3]) -> bool;

/// Those that have a form with `_reif`.
const RELATIONS: &[(&str, Meaning)] = &[
    ("int_eq(x,y)", |[x, y, _], _| x == y),
    ("int_eq(x,2)", |[x, ..], _| x == 2),
    ("int_ne(x,y)", |[x, y, _], _| x != y),
    ("int_le(x,y)", |[x, y, _], _| x <= y),
    ("int_lt(-1,y)", |[_, y, _], _| -1 < y),
    ("int_lin_eq([2,-1,1],[x,y,z],1)", |[x, y, z], _| 2 * x - y + z == 1),
    ("int_lin_ne([1,1,-2],[x,y,z],1)", |[x, y, z], _| x + y - 2 * z != 1),
    ("int_lin_le([3,-2,1],[x,y,z],1)", |[x, y, z], _| 3 * x - 2 * y + z <= 1),
    ("set_in(x,{-2,0,1,3})", |[x, ..], _| [-2, 0, 1, 3].contains(&x)),
    ("set_in(z,-1..1)", |[.., z], _| z.abs() <= 1),
    ("bool_eq(p,q)", |_, [p, q, _]| p == q),
    ("bool_le(p,q)", |_, [p, q, _]| !p || q),
    ("bool_lt(p,q)", |_, [p, q, _]| !p && q),
    ("bool_clause([p,false],[q])", |_, [p, q, _]| p || !q),
];

const OTHERS: &[(&str, Meaning)] = &[
    ("int_abs(x,y)", |[x, y, _], _| x.abs() == y),
    ("int_plus(x,y,z)", |[x, y, z], _| x + y == z),
    ("int_times(x,y,z)", |[x, y, z], _| x * y == z),
    ("int_times(x,x,z)", |[x, _, z], _| x * x == z),
    ("int_div(x,y,z)", |[x, y, z], _| x.checked_div(y) == Some(z)),
    ("int_mod(x,y,z)", |[x, y, z], _| x.checked_rem(y) == Some(z)),
    ("int_min(x,y,z)", |[x, y, z], _| x.min(y) == z),
    ("int_max(x,y,z)", |[x, y, z], _| x.max(y) == z),
    ("array_int_minimum(x,[y,z,2])", |[x, y, z], _| y.min(z).min(2) == x),
    ("array_int_maximum(x,[y,z,-1])", |[x, y, z], _| y.max(z).max(-1) == x),
    ("array_int_element(x,[3,-1,3],y)", |[x, y, _], _| [(1, 3), (2, -1), (3, 3)].contains(&(x, y))),
    ("array_var_int_element(x,[z,1],y)", |[x, y, z], _| [(1, z), (2, 1)].contains(&(x, y))),
    ("array_bool_element(x,[true,false],p)", |[x, ..], [p, ..]| [(1, true), (2, false)].contains(&(x, p))),
    ("array_var_bool_element(x,[q,r],p)", |[x, ..], [p, q, r]| [(1, q), (2, r)].contains(&(x, p))),
    ("array_bool_and([p,q],r)", |_, [p, q, r]| (p && q) == r),
    ("array_bool_or([p,q],r)", |_, [p, q, r]| (p || q) == r),
    ("array_bool_xor([p,q,r])", |_, [p, q, r]| p ^ q ^ r),
    ("bool2int(p,x)", |[x, ..], [p, ..]| i64::from(p) == x),
    ("bool_and(p,q,r)", |_, [p, q, r]| (p && q) == r),
    ("bool_or(p,q,r)", |_, [p, q, r]| (p || q) == r),
    ("bool_xor(p,q,r)", |_, [p, q, r]| (p != q) == r),
    ("bool_not(p,q)", |_, [p, q, _]| p != q),
    ("bool_lin_eq([2,-1],[p,q],x)", |[x, ..], [p, q, _]| 2 * i64::from(p) - i64::from(q) == x),
    ("bool_lin_le([2,-1],[p,q],0)", |_, [p, ..]| !p),
];

/// Those that Gecode 6.2 does not know, and the strong forms of ours.
const OURS_ALONE: &[(&str, Meaning)] = &[
    ("int_pow(x,y,z)", |[x, y, z], _| power(x, y) == Some(z)),
    ("int_pow_fixed(x,3,z)", |[x, _, z], _| x * x * x == z),
    ("bool_xor(p,q)", |_, [p, q, _]| p != q),
    ("array_bool_and([],r)", |_, [.., r]| r),
    ("int_lin_eq([2,1,-1],[x,y,z],1) :: domain", |[x, y, z], _| 2 * x + y - z == 1),
    ("int_lin_eq([1,-3,1],[x,y,z],0) :: domain", |[x, y, z], _| x + z == 3 * y),
    ("fzn_all_different_int([x,y,z,1]) :: domain", |[x, y, z], _| {
        x != y && y != z && x != z && ![x, y, z].contains(&1)
    }),
    ("backtrail_circuit([x,y,z],-1) :: domain", |next, _| next == [0, 1, -1] || next == [1, -1, 0]),
    ("backtrail_inverse([x,y],2,[z,2],0) :: domain", |all, _| all == [1, 0, 3]),
    ("backtrail_regular([x,y],2,[2,0,2,1],1,{1})", |[x, y, _], _| (x, y) == (1, 2)),
    ("backtrail_table([x,y],[1,2,-3,0])", |[x, y, _], _| [(1, 2), (-3, 0)].contains(&(x, y))),
    ("backtrail_table([],[])", |_, _| true),
    ("fzn_count_eq([x,1,y],z,1)", |[x, y, z], _| [x, 1, y].iter().filter(|&&item| item == z).count() == 1),
    ("fzn_lex_less_bool([p,q],[r,true])", |_, [p, q, r]| [p, q] < [r, true]),
];

fn reified(call: &str) -> String {
    call.replacen('(', "_reif(", 1).trim_end_matches(')').to_owned() + ",r)"
}

/// Declares the six variables, and returns the integers' domains.
fn declarations(rng: &mut Rng) -> (String, [Vec<i64>; 3]) {
    let domains =
        [(); 3].map(|()| (-3..=4).filter(|&value| value == 1 || rng.u8(..4) > 0).collect::<Vec<i64>>());
    let listed = |values: &Vec<i64>| format!("{values:?}").replace('[', "{").replace(']', "}");
    let types = domains.iter().map(listed).chain(["bool"; 3].map(str::to_owned));
    (
        types
            .zip("xyzpqr".chars())
            .map(|(kind, name)| format!("var {kind}: {name} :: output_var;\n"))
            .collect(),
        domains,
    )
}

fn assert_means(call: &str, meaning: impl Fn([i64; 3], [bool; 3]) -> bool) {
    for seed in 0..8 {
        let (declared, domains) = declarations(&mut Rng::with_seed(seed));
        let mut expected = Vec::new();
        for (numbers, truths) in
            tuples(8, 3).flat_map(|numbers| tuples(2, 3).map(move |truths| (numbers.clone(), truths)))
        {
            let ([x, y, z], [p, q, r]) =
                ([0, 1, 2].map(|at| numbers[at] as i64 - 3), [0, 1, 2].map(|at| truths[at] == 1));
            if domains.iter().zip([x, y, z]).all(|(domain, value)| domain.contains(&value))
                && meaning([x, y, z], [p, q, r])
            {
                expected.push(format!("x = {x};\ny = {y};\nz = {z};\np = {p};\nq = {q};\nr = {r};\n"));
            }
        }
        let mut found = printed(&format!("{declared}constraint {call};\nsolve satisfy;"));
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{call}, seed {seed}");
    }
}

#[test]
fn each_builtin_means_what_the_specification_says() {
    for &(call, meaning) in [RELATIONS, OTHERS, OURS_ALONE].concat().iter() {
        assert_means(call, meaning);
    }
    for &(call, meaning) in RELATIONS {
        assert_means(&reified(call), |numbers, truths| meaning(numbers, truths) == truths[2]);
        let implied = reified(call).replace("_reif", "_imp");
        assert_means(&implied, |numbers, truths| meaning(numbers, truths) || !truths[2]);
    }
}

fn gecode(text: &str) -> String {
    let mut gecode = Command::new("fzn-gecode")
        .args(["-a", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    gecode.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = gecode.wait_with_output().unwrap();
    assert!(output.status.success(), "{text}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Gecode"]
fn random_models_agree_with_gecode() {
    let calls: Vec<String> = (RELATIONS.iter().chain(OTHERS).map(|(call, _)| call.to_string()))
        .chain(RELATIONS.iter().map(|(call, _)| reified(call)))
        .collect();
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let mut text = declarations(&mut rng).0;
        for _ in 0..rng.usize(2..=4) {
            let (name, arguments) = calls[rng.usize(..calls.len())].split_once('(').unwrap();
            let mut names = ['x', 'y', 'z'];
            rng.shuffle(&mut names);
            let renamed =
                arguments.chars().map(|letter| "xyz".find(letter).map_or(letter, |place| names[place]));
            text += &format!("constraint {name}({};\n", String::from_iter(renamed));
        }
        let all = format!("{text}solve satisfy;");
        assert_eq!(printed(&all).len(), gecode(&all).matches("----------").count(), "{all}");
        let best = format!("{text}solve {} x;", ["minimize", "maximize"][rng.usize(..2)]);
        let last_x =
            |output: String| output.lines().rfind(|line| line.starts_with("x = ")).map(str::to_owned);
        assert_eq!(last_x(printed(&best).concat()), last_x(gecode(&best)), "{best}");
    }
}

#[test]
fn any_spelling_of_a_file_gives_the_same() {
    let text = "% a title; with a semicolon\r\npredicate own(var opt int: a) :: pure;\r\n\r\nint : limit = 0xA ; float: unused = 1.5;\n\
        array[1 .. 2]of int:weights=[ 1 , 0o2 ];var 1..9:true_x::output_var :: mzn_path(\"a; \\\" % b\");\n\
        var bool: falsehood; var 0..20: é_free = 3;\n\
        array [1..2] of var bool: flags :: output_array([0..0, 1..2]) = [falsehood, true];\n\
        array [1..0] of var int: none :: output_array([1..0]) = [];\n\
        constraint int_lin_eq ( weights ,\n\t[ true_x , é_free ] , limit ) ; constraint bool_eq(falsehood, false);\n\
        solve::seq_search([ int_search( [3] , input_order , indomain_min , complete ) , seq_search([]) ])minimize true_x;";
    let expected = "true_x = 4;\nflags = array2d(0..0, 1..2, [false, true]);\nnone = array1d(1..0, []);\n";
    assert_eq!(printed(&text.replace('é', "e")), [expected]);
    assert_eq!(FlatZinc::read(Input::from_bytes("test", text)).unwrap_err().line(), Some(6));
}

#[test]
fn annotations_order_the_search() {
    let order = |annotation: &str| {
        let text = format!(
            "var {{1,2,3,7,9}}: x :: output_var; solve :: int_search([x], input_order, {annotation}, complete) satisfy;"
        );
        printed(&text).concat().replace(|letter: char| !letter.is_ascii_digit(), "")
    };
    let splits = [
        "indomain_min",
        "indomain_max",
        "indomain_median",
        "indomain_middle",
        "indomain_reverse_split",
        "outdomain_min",
    ];
    assert_eq!(splits.map(order), ["12379", "97321", "32719", "37219", "97321", "97321"]);
    let text = "var 1..3: x; solve :: relax_and_reconstruct([x], 5) :: int_search([x], impact, indomain_min, complete) satisfy;";
    assert_eq!(FlatZinc::read(Input::from_bytes("test", text)).unwrap().1.len(), 2);
}

#[test]
fn solutions_that_differ_only_in_introduced_variables_are_listed_once() {
    let text = "var 1..2: x :: output_var; var 1..3: hidden :: var_is_introduced; solve satisfy;";
    assert_eq!(printed(text), ["x = 1;\n", "x = 2;\n"]);
    assert_eq!(printed(&text.replace(":: var_is_introduced", "")).len(), 6);
    assert_eq!(printed(&text.replace("1..3", "1..1000000000000")).len(), 2);
    assert_eq!(Search::new().count(&read(text)).answer().unwrap(), 2);

    let guarded = "var 1..9: x :: output_var; var bool: b :: var_is_introduced :: is_defined_var;
        constraint int_le_imp(5, x, b); solve satisfy;";
    assert_eq!(printed(guarded).len(), 9);
    assert_eq!(Search::new().count(&read(guarded)).answer().unwrap(), 9);
}

/// Some of the six variables are hidden helpers, and the search is told to start with any of them.
#[test]
fn a_count_is_of_the_solutions_that_are_listed() {
    let calls = [RELATIONS, OTHERS].concat();
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let declared = declarations(&mut rng).0;
        let is_hidden = [(); 6].map(|()| rng.bool());
        let mut rest = String::new();
        for _ in 0..rng.usize(..4) {
            rest += &format!("constraint {};", calls[rng.usize(..calls.len())].0);
        }
        rest += "solve :: int_search([z, x], input_order, indomain_max, complete) satisfy;";

        let shown = |solution: &String| {
            let lines = solution.lines().zip(is_hidden).filter(|(_, is_hidden)| !is_hidden);
            lines.map(|(line, _)| line).collect::<String>()
        };
        let expected = BTreeSet::from_iter(printed(&format!("{declared}{rest}")).iter().map(shown)).len();
        let hide = |(line, is_hidden): (&str, bool)| {
            if is_hidden { line.replace("output_var", "var_is_introduced") } else { line.to_owned() }
        };
        let text = declared.lines().zip(is_hidden).map(hide).collect::<String>() + &rest;
        assert_eq!(printed(&text).len(), expected, "{text}");
        let order = [Order::Mrv, Order::Static, Order::DomWdeg][seed as usize % 3];
        let search = Search::new().threads(1 + seed as usize % 2).order(order);
        assert_eq!(search.count(&read(&text)).answer().unwrap(), expected as u64, "{text}");
    }
}

/// So many hidden pigeons must fit into `holes`, and nothing but a search shows whether they do.
fn hidden_pigeons(pigeons: usize, most_holes: usize) -> FlatZinc {
    let mut text = format!("var 1..{most_holes}: holes :: output_var;");
    for one in 0..pigeons {
        text += &format!("var 1..{most_holes}: p{one} :: var_is_introduced;");
        text += &format!("constraint int_le(p{one}, holes);");
        (0..one).for_each(|other| text += &format!("constraint int_ne(p{one}, p{other});"));
    }
    read(&(text + "solve satisfy;"))
}

#[test]
fn a_long_search_for_helpers_counts_once_and_can_be_stopped() {
    let model = hidden_pigeons(9, 12);
    assert_eq!(Search::new().threads(2).count(&model).answer().unwrap(), 4);
    let shard = |index| {
        let job = Job::new().shard(Shard::new(index, 3).unwrap());
        job.count(&model, &Search::new()).unwrap().answer().unwrap().subtotal
    };
    assert_eq!((0..3).map(shard).sum::<Count>(), 4);
    assert_eq!(Search::new().node_limit(100).count(&hidden_pigeons(20, 19)).stop(), Some(Stop::NodeLimit));
}

#[test]
fn arrays_of_version_1_declare_their_items() {
    let text = "int: last = 2; 1..9: gap = 1; array [1..2] of int: weights = [1, -1];
        array [1..2] of var {1, 2, 4}: p :: output_array([1..2]); var int: q :: output_var = p[last];
        array [1..0] of var set of int: none :: output_array([1..0]) = [];
        constraint int_lin_eq([weights[2], 1], [p[1], p[2]], gap); solve satisfy;";
    assert_eq!(printed(text), ["p = array1d(1..2, [1, 2]);\nq = 2;\nnone = array1d(1..0, []);\n"]);
}

#[test]
fn annotations_may_nest_and_hold_anything() {
    let text = r#"var 1..3: x :: output_var :: "a name" :: hint([a(1.5e3, "b"), {1, 2}, [[]], 1..2]);
        solve :: seq_search([int_search([x], first_fail, indomain_max, lds(3)), wait(until(x))]) satisfy;"#;
    assert_eq!(printed(text), ["x = 3;\n", "x = 2;\n", "x = 1;\n"]);
    let warnings = FlatZinc::read(Input::from_bytes("test", text)).unwrap().1;
    assert_eq!(Vec::from_iter(warnings.iter().map(|warning| warning.line())), [Some(2); 2]);
}

#[test]
fn a_variable_without_bounds_never_gives_a_false_proof() {
    let best = |constraints: &str, goal: &str| {
        let model = read(&format!("var int: x :: output_var; var int: y; {constraints} solve {goal};"));
        let outcome = Search::new().first(&model);
        (outcome.so_far().as_ref().map(|solution| model.text(solution)), outcome.stop())
    };
    let x = |value: i64| Some(format!("x = {value};\n"));
    assert_eq!(best("constraint int_le(3, y); constraint int_lt(y, x);", "minimize x"), (x(4), None));
    assert_eq!(best("constraint int_times(x, y, 35); constraint int_lt(x, y);", "maximize x"), (x(5), None));
    assert_eq!(best("constraint int_le(x, 9); constraint int_le(x, y);", "maximize x"), (x(9), None));
    assert_eq!(best("constraint int_le(3, x);", "satisfy"), (x(3), None));
    assert_eq!(best("constraint int_eq(y, 0);", "maximize x").1, Some(Stop::Unbounded));
    assert_eq!(
        best("constraint int_eq(y, 0x10000000000); constraint int_times(y, y, x);", "satisfy"),
        (None, Some(Stop::Unbounded))
    );
}

#[test]
fn bad_files_are_refused_with_the_line_and_the_cause() {
    let deep = format!("solve :: {} satisfy;", "seq_search([".repeat(9999));
    for (rest, cause) in [
        ("var 0.0..1.0: f;", "`f` is of type float"),
        ("var set of 1..3: s;", "`s` is a set variable"),
        ("constraint float_lt(1.0, 2.0);", "`float_lt` is a constraint on floats"),
        ("constraint gecode_thing(x);", "no constraint `gecode_thing`"),
        ("constraint int_le(x);", "`int_le` of arity 1"),
        ("constraint int_le(x, w);", "`w` has not been declared"),
        ("constraint bool_not(x, true);", "an integer variable where a Boolean belongs"),
        ("constraint int_lin_le([1, 2], [x], 3);", "number 2 and 1"),
        ("constraint int_times(x, 9223372036854775807, x);", "too large"),
        ("constraint x < 3;", "is not FlatZinc"),
        ("var 1..2: y var 1..2: z;", "at `var 1..2: z;`, where `;` belongs"),
        ("var 1..2: y :: name(\"open);\nsolve satisfy;", "at the end of the line"),
        ("int: n = true;", "its type does not allow"),
        ("1..3: n = 4;", "its type does not allow"),
        ("int: n;", "has no value"),
        ("array [0..1] of int: a = [1, 2];", "such as `1..8`"),
        ("array [1..1] of int: a = [1]; constraint int_le(x, a[2]);", "`a` has no item 2"),
        ("array [1..99999999999] of var bool: a;", "10000000 variables"),
        ("array [1..1] of var set of int: a;", "`a` is a set variable"),
        ("constraint int_le(x, 1000000000000000000000000000000000000000);", "a smaller number"),
        ("constraint backtrail_table([], [1]);", "do not make rows"),
        ("var 1..2: x;", "declared twice"),
        ("array [1..2] of var int: a = [x];", "declared with 2 items but has 1"),
        ("array [1..1] of var int: a :: output_array([1..2]) = [x];", "does not fit"),
        ("solve satisfy; var bool: late;", "follows the `solve` item"),
        ("solve satisfy", "no `;`"),
        (&deep, "nested"),
    ] {
        let error =
            FlatZinc::read(Input::from_bytes("test", format!("var 1..3: x;\n\n{rest}\n"))).unwrap_err();
        assert!(error.line() == Some(3) && error.message().to_string().contains(cause), "{error}");
    }
    assert!(
        FlatZinc::read(Input::from_bytes("test", ""))
            .unwrap_err()
            .message()
            .to_string()
            .contains("no `solve` item")
    );
}

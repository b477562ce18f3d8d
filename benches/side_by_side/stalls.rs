//! Easy problems on which a solver can stall, each at one size and at ten times that.

use crate::inputs::scratch;
use crate::page::{Page, mebibytes, seconds};
use crate::timing;

/// A name, a size, and what makes the command and the start of its last line of output at any size.
type Case = (&'static str, u64, fn(u64) -> (String, String));

const PROVED: &str = "==========";
const REFUTED: &str = "=====UNSATISFIABLE=====";

const CASES: [Case; 10] = [
    ("counting one variable's values, least first", 20_000_000, |width| {
        (fzn("--count", &least_first(width, "satisfy")), width.to_string())
    }),
    ("maximising it", 20_000_000, |width| (fzn("", &least_first(width, "maximize x")), PROVED.to_owned())),
    ("maximising a product of a few values that lie this far apart", 5000, |width| {
        (fzn("", &holey_product(width)), PROVED.to_owned())
    }),
    ("a flow of this much, in variables with no bounds", 1000, |supply| {
        (fzn("", &unbounded_flow(supply)), PROVED.to_owned())
    }),
    ("a remainder whose divisor has this many values", 1_000_000_000, |width| {
        (fzn("--count", &division("mod", width, 73_741_821)), "5".to_owned())
    }),
    ("a quotient, likewise", 1_000_000_000, |width| {
        (fzn("--count", &division("div", width, 2)), "0".to_owned())
    }),
    ("`all_different` on this many variables", 1000, |size| {
        (fzn("", &all_different(size, size)), "----------".to_owned())
    }),
    ("too many pigeons, by `all_different`", 11, |size| {
        (fzn("", &all_different(size, size - 1)), REFUTED.to_owned())
    }),
    ("too many pigeons, by a count of all for each hole", 11, |size| {
        (fzn("", &counted_pigeons(size)), REFUTED.to_owned())
    }),
    ("counting the models of a clause this long", 5000, |length| {
        let literals = String::from_iter((1..=length).map(|literal| format!("{literal} ")));
        let file = scratch("clause.cnf", &format!("p cnf {length} 1\n{literals}0\n"));
        (format!("sat --count {file}"), first_digits_of_power_of_two(length))
    }),
];

pub fn measure(page: &mut Page) {
    page.table(
        "Easy problems that are wide or large, on one thread",
        &["Job", "Size", "Time", "Peak memory", "Time at ten times the size", "Peak memory"],
    );
    for (name, size, make) in CASES {
        let [small, large] = [size, 10 * size].map(|size| {
            let (command, expected) = make(size);
            let (ran, memory) = timing::run_with_memory(&format!("{command} -j1 --timeout 60s"));
            assert!(
                ran.output.lines().last().is_some_and(|line| line.starts_with(&expected)),
                "{name}, {size}"
            );
            [seconds(ran.seconds), mebibytes(memory)]
        });
        page.row(&[name, &size.to_string(), &small[0], &small[1], &large[0], &large[1]]);
    }
}

fn fzn(flags: &str, text: &str) -> String {
    format!("fzn {flags} {}", scratch("stall.fzn", text))
}

fn first_digits_of_power_of_two(exponent: u64) -> String {
    (10_f64.powf((exponent as f64 * 2_f64.log10()).fract() + 5.0) as u64).to_string()
}

fn least_first(width: u64, goal: &str) -> String {
    format!(
        "var 1..{width}: x :: output_var; solve :: int_search([x], input_order, indomain_min, complete) {goal};"
    )
}

fn holey_product(width: u64) -> String {
    format!(
        "var {{-{width}, 3, 5}}: x; var {{-{width}, -2, 1, 2}}: y; var int: sum; var int: product; var int: worth;
        constraint int_plus(x, 1, sum); constraint int_times(x, y, product); constraint int_times(sum, product, worth);
        solve maximize worth;"
    )
}

fn unbounded_flow(supply: u64) -> String {
    let arcs = ["direct", "first", "second", "back"];
    format!(
        "{} var int: cost; {}
        constraint int_lin_eq([1, 1, -1], [first, direct, back], {supply});
        constraint int_lin_eq([1, -1, -1], [first, second, back], 0);
        constraint int_lin_eq([9, 2, 3, 2, -1], [{}, cost], 0);
        solve minimize cost;",
        arcs.map(|arc| format!("var int: {arc};")).concat(),
        arcs.map(|arc| format!("constraint int_le(0, {arc});")).concat(),
        arcs.join(", ")
    )
}

fn division(operation: &str, width: u64, result: u64) -> String {
    format!(
        "var 1073741824..1073741828: x; var 1000000000..{}: y; constraint int_{operation}(x, y, {result}); solve satisfy;",
        1_000_000_000 + width
    )
}

/// Their declarations, and the array of them.
fn pigeons(size: u64, holes: u64) -> String {
    let names = Vec::from_iter((0..size).map(|pigeon| format!("p{pigeon}")));
    let declarations = String::from_iter(names.iter().map(|name| format!("var 1..{holes}: {name};\n")));
    format!("{declarations}array [1..{size}] of var int: pigeons = [{}];\n", names.join(", "))
}

fn all_different(size: u64, holes: u64) -> String {
    pigeons(size, holes) + "constraint fzn_all_different_int(pigeons); solve satisfy;"
}

fn counted_pigeons(size: u64) -> String {
    let counts = (1..size).map(|hole| format!("var 0..1: c{hole};\n"));
    let constraints = (1..size).map(|hole| format!("constraint count(pigeons, {hole}, c{hole});\n"));
    pigeons(size, size - 1) + &String::from_iter(counts.chain(constraints)) + "solve satisfy;"
}

//! The problems that run on the general engine alone.

use crate::page::Page;
use crate::setup::Setup;
use crate::timing::{backtrail, gecode};
use crate::{agreement, counting, encodings, inputs, layouts, learning};

pub fn measure(setup: &Setup, page: &mut Page) {
    learning::against_cadical(setup, page);
    learning::hard_files(setup, page);
    agreement::checks(setup, page);
    counting::against_counters(setup, page);
    counting::against_dancing_links(page);

    page.duels("Magic squares, one thread");
    page.duel("`magic 4 --count`", "Gecode", &[[backtrail("magic 4 --count -j1"), gecode("magic", 4)]]);

    let maze = setup.path("mazes/perfect2k.png");
    page.single_runs(
        "Other jobs, one thread, one run each",
        &[
            ("a first magic square of order 6", "magic 6".to_owned()),
            ("a route through `perfect2k.png`", format!("maze {maze}")),
            ("the shortest route through it", format!("maze {maze} --shortest")),
            (
                "the routes across a room of 6x6, with no cache",
                format!("maze {} --count --cache off", inputs::room(6)),
            ),
            ("`game mnk 4 4 4`", "game mnk 4 4 4".to_owned()),
            (
                "learning for 5 s on a random formula of 800 variables",
                format!("sat {} --learn on --timeout 5s", encodings::random_formula(800)),
            ),
        ],
    );

    let readers = layouts::commands();
    page.single_runs(
        "Jobs that are mostly reading, such as 500,000 edges; one thread, one run each",
        &Vec::from_iter(readers.iter().map(|(name, command)| (name.as_str(), command.clone()))),
    );
}

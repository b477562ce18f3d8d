//! Minimising a model: the shortest Golomb ruler, on which no two pairs of marks are the same distance apart.
//!
//!     cargo run --release --example golomb

use std::error::Error;
use std::ops::ControlFlow;

use backtrail::model::{Model, Pick, Split, Var};
use backtrail::{Search, Sense};

fn ruler(count: usize) -> (Model, Vec<Var>) {
    let mut model = Model::new();
    let marks = model.ints(count, 0..=(count * count) as i64);
    model.require(marks[0].eq(0));
    for pair in marks.windows(2) {
        model.require(pair[0].lt(pair[1]));
    }
    let distances = (0..count).flat_map(|far| (0..far).map(move |near| (far, near)));
    model.all_different(distances.map(|(far, near)| marks[far] - marks[near]));
    // A ruler and its mirror image are one.
    model.require(marks[1].lt(marks[count - 1] - marks[count - 2]));
    model.objective(marks[count - 1]);
    model.branch(&marks, Pick::InOrder, Split::Least);
    (model, marks)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (model, marks) = ruler(10);
    let outcome = Search::new().optimise(&model.compile()?, Sense::Minimise, |better| {
        println!("{:?}", better.solution.values(&marks));
        ControlFlow::Continue(())
    });
    println!("none is shorter than {}", outcome.answer()?.ok_or("there is no ruler")?.objective);
    Ok(())
}

#[test]
fn finds_the_published_ruler() {
    let (model, marks) = ruler(8);
    let best = Search::new().minimise(&model.compile().unwrap()).answer().unwrap().unwrap();
    assert_eq!(best.solution.values(&marks), [0, 1, 4, 9, 15, 22, 32, 34]);
}

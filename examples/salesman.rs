//! A travelling salesman, with the constraints `circuit` and `element`.
//!
//!     cargo run --release --example salesman

use std::error::Error;

use backtrail::Search;
use backtrail::model::{Expr, Model, Pick, Split, Var};

/// The towns in the order of the shortest round trip, and its length. Roads run only north to south and east to west.
fn shortest_trip(towns: &[(i64, i64)]) -> Result<(Vec<usize>, i64), Box<dyn Error>> {
    let mut model = Model::new();
    let next = model.ints(towns.len(), 0..=towns.len() as i64 - 1);
    model.circuit(&next);
    let distances_from =
        |&(x, y): &(i64, i64)| towns.iter().map(move |to| (to.0 - x).abs() + (to.1 - y).abs());
    let legs: Vec<Var> =
        towns.iter().zip(&next).map(|(town, next)| model.element(distances_from(town), next)).collect();
    model.objective(legs.iter().sum::<Expr>());
    model.branch(&legs, Pick::GreatestRegret, Split::Least);

    let best = Search::new().minimise(&model.compile()?).answer()?.ok_or("there is no round trip")?;
    let trip = std::iter::successors(Some(0), |&town| Some(best.solution[next[town]] as usize));
    Ok((trip.take(towns.len()).collect(), best.objective))
}

fn main() -> Result<(), Box<dyn Error>> {
    let towns: Vec<(i64, i64)> = (0..14).map(|town| (town * 37 % 53, town * town * 11 % 47)).collect();
    let (trip, length) = shortest_trip(&towns)?;
    println!("{trip:?} has the length {length}");
    Ok(())
}

#[test]
fn goes_round_the_edge_of_a_rectangle() {
    let towns = [(0, 0), (9, 5), (4, 0), (0, 5), (9, 0), (3, 5), (0, 2), (9, 3)];
    assert_eq!(shortest_trip(&towns).unwrap().1, 2 * (9 + 5));
}

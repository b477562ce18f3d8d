//! Seeded random instances.

use anyhow::{Result, ensure};
use backtrail_problems::graph::Graph;
use backtrail_problems::sat::Cnf;
use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

const MAX_SIZE: usize = 2000;
const MAX_CLAUSES_A_VARIABLE: f64 = 1000.0;

/// Draws numbers from 0 up to 1, in a stream of its own for each size and seed.
fn uniform(size: usize, seed: u64) -> Result<impl FnMut() -> f64> {
    ensure!((1..=MAX_SIZE).contains(&size), "a random instance has a size from 1 to {MAX_SIZE}");
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    generator.set_stream(size as u64);
    Ok(move || f64::from(generator.next_u32()) / 2_f64.powi(32))
}

/// A graph in which each pair of vertices is joined with probability `density`.
pub fn graph(size: usize, density: f64, seed: u64) -> Result<Graph> {
    ensure!((0.0..=1.0).contains(&density), "a graph's --density is the chance of each edge, from 0 to 1");
    let mut draw = uniform(size, seed)?;
    Ok(Graph::from_edges(
        size,
        (0..size).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|_| draw() < density),
    ))
}

/// `density` clauses for each variable, each of `width` different variables with random signs.
pub fn cnf(size: usize, density: f64, width: usize, seed: u64) -> Result<Cnf> {
    ensure!(
        (0.0..=MAX_CLAUSES_A_VARIABLE).contains(&density),
        "a formula's --density is its clauses for each variable, from 0 to {MAX_CLAUSES_A_VARIABLE}"
    );
    ensure!(
        (1..=size.min(20)).contains(&width),
        "-k is the literals in a clause: from 1 to 20, and no more than there are variables"
    );
    let mut draw = uniform(size, seed)?;
    let mut variables: Vec<i32> = (1..=size as i32).collect();
    let mut clause = || -> Vec<i32> {
        let mut literal = |place: usize| {
            variables.swap(place, place + (draw() * (size - place) as f64) as usize);
            if draw() < 0.5 { variables[place] } else { -variables[place] }
        };
        (0..width).map(&mut literal).collect()
    };
    Ok(Cnf::new(size, (0..(density * size as f64).round() as usize).map(|_| clause()))?)
}

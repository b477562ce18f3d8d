//! Routes through mazes and graphs.
//!
//! For both a [`Maze`] and a [`Journey`], [`Search::first`](backtrail_engine::Search::first) finds one route in linear
//! time, `shortest` finds a shortest one without backtracking, and listing and counting cover every route
//! that visits no place twice. A [`Tour`] must also visit every place.
//!
//! ```
//! use backtrail::problems::route::Maze;
//! use backtrail::{Input, Search};
//!
//! let maze = Maze::read(Input::from_bytes("example", "S..\n.#.\n..G\n"))?;
//! assert_eq!(Search::new().count(&maze).answer()?, 2);
//! let route = maze.shortest(&Search::new()).answer()?.expect("the goal can be reached");
//! assert_eq!(maze.steps(&route), "EESS");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod acyclic;
mod cached;
mod gains;
mod journey;
mod lightest;
mod longest;
mod maze;
mod network;
mod search;
mod simple_paths;
mod tour;
mod wiring;

pub use journey::Journey;
pub use maze::Maze;
pub use tour::Tour;

//! Boolean satisfiability: clauses in DIMACS, or formulas with named variables.
//!
//! ```
//! use backtrail::Search;
//! use backtrail::problems::sat::{Class, Cnf, Formula};
//!
//! let cnf = Cnf::new(3, [vec![1, -2], vec![2, 3]])?;
//! assert_eq!(Search::new().count(&cnf).answer()?, 4);
//!
//! let formula: Formula = "(p -> q) and p -> q".parse()?;
//! assert_eq!(formula.classify(&Search::new()).answer()?, Some(Class::Tautology));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assignment;
mod clauses;
mod cnf;
mod count;
mod decide;
mod dimacs;
mod formula;
mod index;
mod model;
mod parse;
mod proof;
mod sweep;

pub use cnf::{Cnf, CnfError};
use cnf::{MAX_LITERALS, MAX_VARIABLES, variable};
pub use dimacs::{CnfPart, CnfReader};
pub use formula::{Class, Formula};
pub use model::Propagation;
pub use parse::SyntaxError;

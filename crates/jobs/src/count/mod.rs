//! Counting in units: a `Plan` numbers them, a `Ledger` knows which are done, and a `Dispatcher` hands the rest
//! to each thread's `Executor`.

pub(crate) mod checkpoint;
mod dispatcher;
mod executor;
mod ledger;
pub(crate) mod part;
mod plan;
mod planning;
pub(crate) mod provenance;
mod stems;

pub(crate) use self::dispatcher::Dispatcher;
pub(crate) use self::executor::Executor;
pub(crate) use self::ledger::{Ledger, OpenUnit, UnitMap};
pub(crate) use self::plan::{MAX_UNITS, Plan};
pub(crate) use self::planning::{Countable, Planned};

//! The keyword arguments that every search takes.

use std::time::Duration;

use backtrail::{Order, Restarts, Search, Switch, ValueOrder};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::watch::{Watch, bad_input};

const NAMES: &str = "threads, timeout, node_limit, seed, order, values, restarts, learn and cache";
const MOST_THREADS: u64 = 1024;

/// The one of `all` that has this name.
pub fn named<T: Copy>(setting: &str, wanted: &str, all: &[T], name: fn(T) -> &'static str) -> PyResult<T> {
    all.iter().copied().find(|&own| name(own) == wanted).ok_or_else(|| {
        let names: Vec<&str> = all.iter().map(|&own| name(own)).collect();
        bad_input(format!("{setting} cannot be {wanted:?}; choose one of {}", names.join(", ")))
    })
}

pub fn seconds(setting: &str, value: &Bound<'_, PyAny>) -> PyResult<Duration> {
    let seconds = value.extract::<f64>().ok().filter(|&seconds| seconds >= 0.0);
    let seconds =
        seconds.ok_or_else(|| bad_input(format!("{setting} must be a number of seconds, not {value:?}")))?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

pub struct Settings {
    search: Search,
    threads: Option<usize>,
}

impl Settings {
    pub fn from_keywords(keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (mut search, mut threads) = (Search::new(), None);
        for (key, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
            let key = key.to_string();
            let number = || {
                value
                    .extract::<u64>()
                    .map_err(|_| bad_input(format!("{key} must be a whole number from 0, not {value:?}")))
            };
            match key.as_str() {
                "threads" if (1..=MOST_THREADS).contains(&number()?) => threads = Some(number()? as usize),
                "threads" => return Err(bad_input(format!("threads must be from 1 to {MOST_THREADS}"))),
                "timeout" => search = search.timeout(seconds(&key, &value)?),
                "node_limit" => search = search.node_limit(number()?),
                "seed" => search = search.seed(number()?),
                "order" => search = search.order(named(&key, &value.to_string(), Order::ALL, Order::name)?),
                "values" => {
                    search =
                        search.values(named(&key, &value.to_string(), ValueOrder::ALL, ValueOrder::name)?)
                }
                "restarts" => {
                    search = search.restarts(named(&key, &value.to_string(), Restarts::ALL, Restarts::name)?)
                }
                "learn" => search = search.learn(named(&key, &value.to_string(), Switch::ALL, Switch::name)?),
                "cache" => search = search.cache(named(&key, &value.to_string(), Switch::ALL, Switch::name)?),
                _ => return Err(bad_input(format!("there is no setting {key:?}; the settings are {NAMES}"))),
            }
        }
        Ok(Self { search, threads })
    }

    pub fn limit(self, limit: Option<u64>) -> Self {
        match limit {
            Some(limit) => Self { search: self.search.limit(limit), ..self },
            None => self,
        }
    }

    /// One thread, unless the caller has asked for more.
    pub fn alone_by_default(self) -> Self {
        Self { threads: self.threads.or(Some(1)), ..self }
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    pub fn search(&self, threads: usize) -> Search {
        self.search.clone().threads(threads)
    }

    /// Runs `work` with this search, under watch.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Search, &Watch) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let (watch, threads) = (Watch::default(), self.threads());
        watch.run(py, threads, || work(&self.search(threads).monitor(&watch.monitor), &watch))
    }
}

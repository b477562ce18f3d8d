//! The keyword arguments that every search takes.

use std::time::Duration;

use backtrail::{Goal, Instance, Restarts, Search, Switch};
use backtrail_engine::Ability;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::ranking::branching_rule;
use crate::watch::{PythonLink, bad_input, known_to_python, refusal};

const NAMES: [&str; 9] =
    ["threads", "timeout", "node_limit", "seed", "order", "values", "restarts", "learn", "cache"];
const MOST_THREADS: u64 = 1024;
/// Thirty years are as good as for ever, and can still be added to a clock.
const MOST_SECONDS: f64 = 1e9;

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
    Ok(Duration::from_secs_f64(seconds.min(MOST_SECONDS)))
}

#[derive(Default)]
pub struct Keywords {
    search: Search,
    threads: Option<usize>,
    pub timeout: Option<Duration>,
    pub has_node_limit: bool,
    learn: Option<Switch>,
    cache: Option<Switch>,
    /// Whether a heuristic is a function, whose exceptions go to the `watch`.
    pub calls_python: bool,
    pub watch: PythonLink,
}

impl Keywords {
    pub fn from_keywords(keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        Self::with_watch(keywords, PythonLink::default())
    }

    pub fn with_watch(keywords: &Bound<'_, PyDict>, watch: PythonLink) -> PyResult<Self> {
        let Self {
            mut search,
            mut threads,
            mut timeout,
            mut has_node_limit,
            mut learn,
            mut cache,
            mut calls_python,
            ..
        } = Self::default();
        for (key, value) in keywords {
            let key = key.to_string();
            if value.is_none() && NAMES.contains(&key.as_str()) {
                continue;
            }
            let number = || {
                value
                    .extract::<u64>()
                    .map_err(|_| bad_input(format!("{key} must be a whole number from 0, not {value:?}")))
            };
            match key.as_str() {
                "threads" if number().is_ok_and(|threads| (1..=MOST_THREADS).contains(&threads)) => {
                    threads = Some(number()? as usize)
                }
                "threads" => return Err(bad_input(format!("threads must be from 1 to {MOST_THREADS}"))),
                "timeout" => timeout = Some(seconds(&key, &value)?),
                "node_limit" => (search, has_node_limit) = (search.node_limit(number()?), true),
                "seed" => search = search.seed(number()?),
                "order" | "values" => {
                    search = search.branch_by(branching_rule(&key, &value, &watch)?);
                    calls_python |= value.is_callable();
                }
                "restarts" => {
                    search = search.restarts(named(&key, &value.to_string(), Restarts::ALL, Restarts::name)?)
                }
                "learn" => learn = Some(named(&key, &value.to_string(), Switch::ALL, Switch::name)?),
                "cache" => cache = Some(named(&key, &value.to_string(), Switch::ALL, Switch::name)?),
                _ => {
                    return Err(bad_input(format!(
                        "there is no setting {key:?}; the settings are {}",
                        NAMES.join(", ")
                    )));
                }
            }
        }
        if let Some(timeout) = timeout {
            search = search.timeout(timeout);
        }
        search = search.learn(learn.unwrap_or_default()).cache(cache.unwrap_or_default());
        threads = threads.or(calls_python.then_some(1));
        Ok(Self { search, threads, timeout, has_node_limit, learn, cache, calls_python, watch })
    }

    /// Whether `learn` or `cache` was set to "auto".
    pub fn adapts(&self) -> bool {
        [self.learn, self.cache].contains(&Some(Switch::Auto))
    }

    /// Refuses to force a technique that the problem lacks, or that is of no use for the goal.
    pub fn check(&self, can: &dyn Fn(Ability) -> bool, goal: Goal) -> PyResult<()> {
        for (keyword, switch, ability) in
            [("learn", self.learn, Ability::Learn), ("cache", self.cache, Ability::Cache)]
        {
            if switch != Some(Switch::On) {
                continue;
            }
            if let Some(reason) =
                ability.misses(goal).or_else(|| (!can(ability)).then(|| ability.if_lacking()))
            {
                return Err(bad_input(format!(
                    "`{keyword}=\"on\"` has no effect here, since {reason}; drop it"
                )));
            }
        }
        Ok(())
    }

    /// As [`check`](Self::check), and also refuses heuristics that do not suit the instance.
    pub fn check_instance(&self, instance: &impl Instance, goal: Goal) -> PyResult<()> {
        self.check(&|ability| instance.can(ability), goal)?;
        self.search.check(instance, goal).map_err(|error| refusal(&error.to_message()))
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

    pub fn search(&self) -> Search {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.search.clone().threads(self.threads.unwrap_or_else(cores))
    }

    /// Runs `work` with this search, under watch.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Search, &PythonLink) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let search = self.search().monitor(&self.watch.monitor);
        self.watch.run(py, search.thread_count(), || {
            known_to_python(self.calls_python, || work(&search, &self.watch))
        })
    }
}

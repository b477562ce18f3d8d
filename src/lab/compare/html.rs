//! A comparison's plots, and the page that holds them.

use std::collections::{BTreeMap, BTreeSet};

use super::chart::{Axis, Chart, Series};
use super::report::LEGEND;
use super::summary::{quantile, summarise, trials};
use super::{PROFILE_NODES, Report, Row};
use crate::lab::THEME;
use crate::text::escape::markup;

const STYLE: &str = "table { border-collapse: collapse; font-variant-numeric: tabular-nums; } \
td, th { border-bottom: 1px solid var(--faint); padding: 3px 12px; text-align: right; white-space: nowrap; } \
tr > :first-child { text-align: left; } div { overflow-x: auto; } code { overflow-wrap: anywhere; } \
svg { height: auto; margin: 8px; max-width: 100%; vertical-align: top; }";

fn time_axis(title: &str) -> Axis {
    Axis { title: title.to_owned(), logarithmic: Some(round_time) }
}

/// A power of ten of seconds, in the largest unit that makes it a whole number.
fn round_time(seconds: f64) -> String {
    let exponent = seconds.log10().round() as i32;
    let (unit_exponent, unit) = match exponent {
        0.. => (0, "s"),
        -3..0 => (-3, "ms"),
        -6..-3 => (-6, "µs"),
        _ => (-9, "ns"),
    };
    format!("{:.0} {unit}", 10_f64.powi(exponent - unit_exponent))
}

fn nodes_axis(title: &str) -> Axis {
    let write = |nodes: f64| {
        let (scale, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
            .into_iter()
            .find(|&(scale, _)| nodes.round() >= scale)
            .unwrap_or((1.0, ""));
        format!("{:.0}{suffix}", nodes / scale)
    };
    Axis { title: title.to_owned(), logarithmic: Some(write) }
}

fn linear_axis(title: &str) -> Axis {
    Axis { title: title.to_owned(), logarithmic: None }
}

impl Report {
    /// One line for each strategy.
    fn lines(&self, title: String, (x, y): (Axis, Axis), points: impl Fn(usize) -> Vec<(f64, f64)>) -> Chart {
        let series = self.strategies.iter().enumerate().map(|(style, name)| Series {
            style,
            name: name.clone(),
            points: points(style),
        });
        Chart { title, x, y, series: series.collect(), is_scatter: false }
    }

    /// The median of `measure` over a strategy's runs with each `key`, where most of them finished.
    fn medians<K: Ord>(
        &self,
        strategy: usize,
        key: impl Fn(&Row) -> K,
        measure: impl Fn(&Row) -> f64,
    ) -> impl Iterator<Item = (K, f64)> {
        let mut groups = BTreeMap::<K, Vec<f64>>::new();
        for row in self.rows.iter().filter(|row| row.strategy == strategy) {
            groups.entry(key(row)).or_default().push(if row.answer.is_ok() {
                measure(row)
            } else {
                f64::INFINITY
            });
        }
        groups
            .into_iter()
            .map(|(key, values)| (key, quantile(values, 0.5)))
            .filter(|(_, median)| median.is_finite())
    }

    fn cactus(&self) -> Chart {
        self.lines(
            "Cactus plot: lower and further right is better".to_owned(),
            (linear_axis("instances solved, over all seeds"), time_axis("time for each")),
            |strategy| {
                let medians = self.medians(
                    strategy,
                    |row| (row.case, row.seed),
                    |row| row.stats.elapsed.as_secs_f64().max(1e-9),
                );
                let mut times: Vec<f64> = medians.map(|(_, time)| time).collect();
                times.sort_by(f64::total_cmp);
                (1..).map(f64::from).zip(times).collect()
            },
        )
    }

    fn scatter(&self) -> Chart {
        let (ranking, trials) = (summarise(self), trials(self));
        let best = ranking.first().map_or(0, |summary| summary.strategy);
        let against_best = |style: usize| Series {
            style,
            name: self.strategies[style].clone(),
            points: trials.iter().map(|times| (times[best], times[style])).collect(),
        };
        Chart {
            title: "Each strategy against the best: above the line is slower".to_owned(),
            x: time_axis(&format!("PAR-2 time of {}", self.strategies.get(best).map_or("", String::as_str))),
            y: time_axis("PAR-2 time of the other"),
            series: ranking.iter().skip(1).map(|summary| against_best(summary.strategy)).collect(),
            is_scatter: true,
        }
    }

    fn growth(&self) -> Chart {
        self.lines(
            "Growth with size, where most runs finished".to_owned(),
            (linear_axis("size"), nodes_axis("median nodes")),
            |strategy| {
                let medians =
                    self.medians(strategy, |row| self.cases[row.case].1, |row| row.stats.nodes.max(1) as f64);
                medians.filter_map(|(size, nodes)| Some((size? as f64, nodes))).collect()
            },
        )
    }

    fn depths(&self) -> Option<Chart> {
        let (case, profiles) = self.profiles.as_ref()?;
        let is_cut = profiles.iter().any(|profile| profile.iter().sum::<u64>() >= PROFILE_NODES);
        let axes =
            (linear_axis("depth"), nodes_axis(if is_cut { "nodes, of the first million" } else { "nodes" }));
        let points = |strategy: usize| {
            (1..).map(f64::from).zip(profiles[strategy].iter().map(|&nodes| nodes as f64)).collect()
        };
        Some(self.lines(format!("Nodes by depth on {}", self.cases[*case].0), axes, points))
    }

    /// One plot as a self-contained SVG image: growth with size if there are 3 to 20 sizes, and else the cactus plot.
    pub fn to_svg(&self) -> String {
        let sizes: BTreeSet<u64> = self.cases.iter().filter_map(|case| case.1).collect();
        if (3..=20).contains(&sizes.len()) { self.growth() } else { self.cactus() }.to_svg()
    }

    /// A self-contained page with the summary and four plots. It records the version, and the `facts` that
    /// the caller adds, such as the command and the CPU.
    pub fn to_html(&self, facts: &[(&str, &str)]) -> String {
        let runs = format!(
            "{} of {}{}",
            self.rows.len(),
            self.planned,
            if self.is_complete() { "" } else { " (interrupted)" }
        );
        let own = [("Version", concat!("backtrail ", env!("CARGO_PKG_VERSION"))), ("Runs", &runs)];
        let facts: String = facts
            .iter()
            .chain(&own)
            .map(|(name, value)| format!("{}: <code>{}</code><br>\n", markup(name), markup(value)))
            .collect();
        let alarms: String = self
            .disagreements()
            .iter()
            .map(|text| format!("<p class=\"bad\"><b>The strategies disagree: {}.</b></p>\n", markup(text)))
            .collect();
        let row = |(index, cells): (usize, &[String; 8])| {
            let tag = if index == 0 { "th" } else { "td" };
            format!(
                "<tr>{}</tr>\n",
                cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", markup(cell))).collect::<String>()
            )
        };
        let table: String = self.summary_cells().iter().enumerate().map(row).collect();
        let charts: String = [self.cactus(), self.scatter(), self.growth()]
            .into_iter()
            .chain(self.depths())
            .map(|chart| chart.to_svg())
            .collect();
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>Strategies compared</title>\n<style>{THEME}{STYLE}</style>\n<h1>Strategies compared</h1>\n<p>{facts}</p>\n{alarms}\
             <div><table>\n{table}</table></div>\n<p class=\"soft\">{}</p>\n{charts}</html>\n",
            LEGEND.replace('`', "\"")
        )
    }
}

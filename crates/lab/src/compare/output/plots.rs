//! A comparison's plots.

use std::collections::{BTreeMap, BTreeSet};

use super::chart::{self, Axis, Chart, ChartSeries, ChartStyle, ROUNDING};
use crate::compare::analysis::statistics::quantile;
use crate::compare::running::PROFILE_NODES;
use crate::compare::{Measure, Measurement, Report};

/// A kind of plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Plot {
    /// The share of cases with a solution, and the median nodes, against their [`parameter`](crate::Case::parameter).
    Phase,
    /// How many runs finish within a given cost.
    Cactus,
    /// Each strategy's cost against the best one's.
    Scatter,
    /// The median nodes against the [`size`](crate::Case::size) of the cases.
    Growth,
    /// The nodes at each depth on the largest case, which takes [`profiles`](crate::Comparison::profiles).
    Depth,
    /// The performance profile: the share of cases on which each strategy is within some factor of the best.
    Profile,
    /// An optimiser's best value against time.
    Progress,
}

impl Plot {
    /// Every kind.
    pub const ALL: &[Self] =
        &[Self::Phase, Self::Cactus, Self::Scatter, Self::Growth, Self::Depth, Self::Profile, Self::Progress];

    /// The name that `--plot-kind` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Phase => "phase",
            Self::Cactus => "cactus",
            Self::Scatter => "scatter",
            Self::Growth => "growth",
            Self::Depth => "depth",
            Self::Profile => "profile",
            Self::Progress => "progress",
        }
    }
}

pub(super) fn time_axis(title: &str) -> Axis {
    Axis { title: title.to_owned(), logarithmic: Some(round_time), spans: Vec::new() }
}

/// A round time, in the largest unit that makes it a whole number.
fn round_time(seconds: f64) -> String {
    let (exponent, unit) = match (seconds.log10() + ROUNDING).floor() as i32 {
        0.. => (0, "s"),
        -3..0 => (-3, "ms"),
        -6..-3 => (-6, "µs"),
        _ => (-9, "ns"),
    };
    format!("{:.0} {unit}", seconds / 10_f64.powi(exponent))
}

fn nodes_axis(title: &str) -> Axis {
    let write = |nodes: f64| {
        let (scale, suffix) = match nodes.round() {
            1e9.. => (1e9, "G"),
            1e6.. => (1e6, "M"),
            1e3.. => (1e3, "k"),
            _ => (1.0, ""),
        };
        format!("{:.0}{suffix}", nodes / scale)
    };
    Axis { title: title.to_owned(), logarithmic: Some(write), spans: Vec::new() }
}

pub(super) fn linear_axis(title: &str) -> Axis {
    Axis { title: title.to_owned(), logarithmic: None, spans: Vec::new() }
}

impl Report {
    /// An axis for what the strategies are ranked by, whose title goes around that word.
    fn cost_axis(&self, before: &str, after: &str) -> Axis {
        let title = format!("{before}{}{after}", self.measure.cost_name());
        match self.measure {
            Measure::Nodes => nodes_axis(&title),
            Measure::Value => linear_axis(&title),
            _ => time_axis(&title),
        }
    }

    /// One line for each strategy.
    pub(super) fn lines(
        &self,
        title: String,
        (x, y): (Axis, Axis),
        points: &dyn Fn(usize) -> Vec<(f64, f64)>,
    ) -> Chart {
        let series = self.strategies.iter().enumerate().map(|(style, name)| ChartSeries {
            style,
            name: name.clone(),
            points: points(style),
        });
        Chart { title, x, y, series: series.collect(), style: ChartStyle::Lines }
    }

    /// The median of `measure` over a strategy's runs with each `key`, where most of them are finite.
    fn medians<K: Ord>(
        &self,
        strategy: usize,
        key: impl Fn(&Measurement) -> K,
        measure: impl Fn(&Measurement) -> f64,
    ) -> impl Iterator<Item = (K, f64)> {
        let mut groups = BTreeMap::<K, Vec<f64>>::new();
        for row in self.rows.iter().filter(|row| row.strategy == strategy) {
            groups.entry(key(row)).or_default().push(measure(row));
        }
        groups
            .into_iter()
            .map(|(key, values)| (key, quantile(values, 0.5)))
            .filter(|(_, median)| median.is_finite())
    }

    fn cactus(&self) -> Chart {
        let axes = (linear_axis("instances solved, over all seeds"), self.cost_axis("", " for each"));
        self.lines("Cactus plot: lower and further right is better".to_owned(), axes, &|strategy| {
            let cost = |row: &Measurement| self.cost_or_infinity(row);
            let medians = self.medians(strategy, |row| (row.case, row.seed), cost);
            let mut times: Vec<f64> = medians.map(|(_, time)| time).collect();
            times.sort_by(f64::total_cmp);
            (1..).map(f64::from).zip(times).collect()
        })
    }

    fn scatter(&self) -> Chart {
        let (ranking, trials) = (self.ranking(), &self.trials().paired);
        let best = ranking.first().copied().unwrap_or(0);
        let name = self.strategies.get(best).map_or("", String::as_str);
        let against_best = |style: usize| ChartSeries {
            style,
            name: self.strategies[style].clone(),
            points: trials.iter().map(|trial| (trial.costs[best], trial.costs[style])).collect(),
        };
        Chart {
            title: "Each strategy against the best: above the line is worse".to_owned(),
            x: self.cost_axis("", &format!(" of {name}")),
            y: self.cost_axis("", " of the other"),
            series: ranking.iter().skip(1).copied().map(against_best).collect(),
            style: ChartStyle::Scatter,
        }
    }

    /// As Dolan and Moré draw it.
    fn performance_profile(&self) -> Chart {
        let trials = &self.trials().paired;
        let ratios = |strategy: usize| {
            let solved = trials.iter().filter(|trial| trial.successes[strategy]);
            let mut ratios = Vec::from_iter(solved.map(|trial| trial.costs[strategy] / trial.least_cost()));
            ratios.sort_by(f64::total_cmp);
            ratios
        };
        let widest = (0..self.strategies.len()).flat_map(ratios).fold(1.0, f64::max);
        let title = format!("factor of the least {}", self.measure.cost_name());
        let (x, end) = match widest {
            ..3.0 => (linear_axis(&title), 1.0 + 1.1 * (widest - 1.0).max(0.01)),
            _ => (nodes_axis(&title), 10_f64.powf(widest.log10().floor() + 1.0)),
        };
        let y = Axis { spans: vec![0.0, 100.0], ..linear_axis("percent of instances solved within it") };
        let chart = self.lines("Performance profile: higher is better".to_owned(), (x, y), &|strategy| {
            let ratios = ratios(strategy);
            let within = |factor: f64| {
                100.0 * ratios.partition_point(|&own| own <= factor) as f64 / trials.len().max(1) as f64
            };
            let mut factors = [&[1.0], &ratios[..], &[end]].concat();
            factors.dedup();
            factors.into_iter().map(|factor| (factor, within(factor))).collect()
        });
        Chart { style: ChartStyle::Steps, ..chart }
    }

    fn growth(&self) -> Chart {
        let axes = (linear_axis("size"), nodes_axis("median nodes"));
        self.lines("Growth with size, where most runs finished".to_owned(), axes, &|strategy| {
            let nodes = |row: &Measurement| {
                if row.is_outside { f64::NAN } else { row.if_finished(row.stats.nodes.max(1) as f64) }
            };
            let medians = self.medians(strategy, |row| self.cases[row.case].size, nodes);
            medians.filter_map(|(size, nodes)| Some((size? as f64, nodes))).collect()
        })
    }

    fn depths(&self) -> Option<Chart> {
        let (case, profiles) = self.profiles.as_ref()?;
        let is_cut = profiles.iter().any(|profile| profile.iter().sum::<u64>() >= PROFILE_NODES);
        let axes =
            (linear_axis("depth"), nodes_axis(if is_cut { "nodes, of the first million" } else { "nodes" }));
        let points = |strategy: usize| {
            (1..).map(f64::from).zip(profiles[strategy].iter().map(|&nodes| nodes as f64)).collect()
        };
        let mut chart = self.lines(format!("Nodes by depth on {}", self.cases[*case].name), axes, &points);
        chart.series.retain(|series| !series.points.is_empty());
        (!chart.series.is_empty()).then_some(chart)
    }

    fn phases(&self) -> Option<[Chart; 2]> {
        let (swept, curves) = self.sweep()?;
        let (mut shares, mut nodes) = (Vec::new(), Vec::new());
        for curve in &curves {
            let points =
                curve.points.iter().filter_map(|point| Some((point.at, point.percentage()?))).collect();
            let name = if curve.name.is_empty() { "all instances".to_owned() } else { curve.name.clone() };
            shares.push(ChartSeries { style: nodes.len(), name, points });
            for (strategy, name) in self.strategies.iter().enumerate() {
                let finished = curve.points.iter().filter(|point| point.nodes[strategy].is_finite());
                let points = finished.map(|point| (point.at, point.nodes[strategy].max(1.0))).collect();
                let name =
                    if curve.name.is_empty() { name.clone() } else { format!("{name}, {}", curve.name) };
                nodes.push(ChartSeries { style: nodes.len(), name, points });
            }
        }
        let places = Vec::from_iter(curves.iter().flat_map(|curve| &curve.points).map(|point| point.at));
        let chart = |title: &str, y, series| Chart {
            title: title.to_owned(),
            x: Axis { spans: places.clone(), ..linear_axis(swept) },
            y,
            series,
            style: ChartStyle::Lines,
        };
        Some([
            chart(
                "Instances that have a solution, where 95% were decided",
                Axis { spans: vec![0.0, 100.0], ..linear_axis("percent") },
                shares,
            ),
            chart("Work, where most runs finished", nodes_axis("median nodes"), nodes),
        ])
    }

    /// A plot as a self-contained SVG image; `None` if the comparison lacks what it shows.
    pub fn plot(&self, plot: Plot) -> Option<String> {
        Some(match plot {
            Plot::Phase => chart::to_svg(&self.phases()?),
            Plot::Cactus => chart::to_svg(&[self.cactus()]),
            Plot::Scatter | Plot::Profile if self.strategies.len() < 2 => return None,
            Plot::Progress
                if self.best_values.iter().all(Option::is_none) || self.runs_without_objectives() > 0 =>
            {
                return None;
            }
            Plot::Growth if self.sizes() < 2 => return None,
            Plot::Scatter => chart::to_svg(&[self.scatter()]),
            Plot::Growth => chart::to_svg(&[self.growth()]),
            Plot::Profile => chart::to_svg(&[self.performance_profile()]),
            Plot::Progress => chart::to_svg(&self.progress()),
            Plot::Depth => chart::to_svg(&[self.depths()?]),
        })
    }

    /// The plot that suits the cases: the phases if they have a parameter, growth if they have 3 to 20 sizes, and
    /// else the cactus plot.
    pub fn default_plot(&self) -> Plot {
        if !self.parameters().is_empty() {
            Plot::Phase
        } else if (3..=20).contains(&self.sizes()) {
            Plot::Growth
        } else {
            Plot::Cactus
        }
    }

    fn sizes(&self) -> usize {
        BTreeSet::from_iter(self.cases.iter().filter_map(|case| case.size)).len()
    }
}

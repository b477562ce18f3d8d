//! A comparison's tables, and the sentences that explain them.

use std::collections::BTreeMap;

use super::text_table::{TextTable, percent, seconds, times, whole};
use crate::compare::analysis::statistics::{geometric_mean, mean, quantile};
use crate::compare::analysis::trials::Trial;
use crate::compare::{Measure, Measurement, Report};

/// The letters of the longest bar.
const BAR: usize = 24;

/// A kind of table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Table {
    /// A row for each strategy, best first; another for each as an optimiser; and one for each point of a sweep.
    Summary,
    /// A row for each family of cases: those whose names agree up to the last ` with `, ` #` or `/`.
    Families,
    /// The virtual best strategy, and what each adds to it.
    Portfolio,
    /// The [`pairs`](Report::pairs).
    Pairs,
    /// A row for each case.
    Instances,
}

impl Table {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Summary, Self::Families, Self::Portfolio, Self::Pairs, Self::Instances];

    /// The name that `--table` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Summary => "summary",
            Self::Families => "families",
            Self::Portfolio => "portfolio",
            Self::Pairs => "pairs",
            Self::Instances => "instances",
        }
    }
}

/// Some tables, and the sentences that explain them.
pub(super) struct Section {
    pub tables: Vec<TextTable>,
    pub legend: Vec<String>,
}

/// A bar with this `share` of the full length, which is infinite at a limit.
fn bar(share: f64) -> String {
    let bar =
        if share.is_infinite() { ">".repeat(BAR) } else { "#".repeat((BAR as f64 * share).round() as usize) };
    format!("{bar:BAR$}")
}

impl Report {
    fn ranking_table(&self) -> TextTable {
        let has_no_answer = !self.rows.iter().any(|row| self.succeeds(row));
        let mut table = TextTable::new(&[
            "strategy",
            "solved",
            "nodes",
            "backtracks",
            "depth",
            "time",
            "quartiles",
            "ratio to best",
        ]);
        for (rank, summary) in self.summaries().into_iter().enumerate() {
            let [low, median, high] = summary.seconds.map(seconds);
            let ratio = match summary.interval {
                _ if has_no_answer => "none finished".to_owned(),
                _ if rank == 0 && !summary.ratio.is_nan() => "best".to_owned(),
                Some((low, high)) => format!("{} ({low:.2} to {high:.2})", times(summary.ratio)),
                None => times(summary.ratio),
            };
            let (name, solved) =
                (self.strategies[summary.strategy].clone(), format!("{}/{}", summary.solved, summary.runs));
            let [nodes, backtracks, depth] = [summary.nodes, summary.backtracks, summary.depth].map(whole);
            table.0.push(vec![
                name,
                solved,
                nodes,
                backtracks,
                depth,
                median,
                format!("{low} to {high}"),
                ratio,
            ]);
        }
        table
    }

    fn optimisers(&self) -> TextTable {
        let mut table = TextTable::new(&[
            "strategy",
            "best value",
            "primal gap",
            "primal integral",
            "time to best",
            "score",
        ]);
        let scores = self.scores();
        for strategy in self.ranking() {
            let rows = || self.fair_runs(strategy);
            let to_best = || rows().map(|row| self.seconds_to_best(row).unwrap_or(f64::INFINITY));
            table.0.push(vec![
                self.strategies[strategy].clone(),
                format!("{}/{}", to_best().filter(|time| time.is_finite()).count(), rows().count()),
                percent(mean(rows().map(|row| self.primal_gap(row, f64::INFINITY)))),
                seconds(mean(rows().map(|row| self.primal_integral(row)))),
                seconds(quantile(to_best(), 0.5)),
                format!("{:.2}", scores[strategy]),
            ]);
        }
        table
    }

    /// For each curve of a sweep, a row for each point. With `has_bars`, the first strategy's nodes are drawn too.
    fn curves(&self, has_bars: bool) -> Vec<TextTable> {
        let Some((swept, curves)) = self.sweep() else { return Vec::new() };
        let mut tables = Vec::new();
        for curve in curves {
            let title =
                if curve.name.is_empty() { swept.to_owned() } else { format!("{swept} ({})", curve.name) };
            let mut header = vec![title, "solvable".to_owned()];
            header.extend(self.strategies.iter().map(|name| format!("nodes of {name}")));
            if has_bars {
                header.push(String::new());
            }
            let mut rows = vec![header];
            let first_nodes = curve.points.iter().map(|point| point.nodes[0]);
            let most = first_nodes.filter(|nodes| nodes.is_finite()).fold(1.0, f64::max);
            for point in &curve.points {
                let mut solvable = format!("{}/{}", point.solvable, point.cases);
                if point.undecided > 0 {
                    solvable = format!("({} undecided) {solvable}", point.undecided);
                }
                let mut cells = vec![point.at.to_string(), solvable];
                cells.extend(point.nodes.iter().copied().map(whole));
                if has_bars {
                    cells.push(bar(point.nodes[0] / most));
                }
                rows.push(cells);
            }
            tables.push(TextTable(rows));
        }
        tables
    }

    fn summary(&self, has_bars: bool) -> Section {
        let penalty = if self.measure == Measure::Nodes { "the most nodes of any run" } else { "the limit" };
        let (mut tables, mut legend) = (vec![self.ranking_table()], Vec::new());
        legend
            .push("Nodes, backtracks and time are medians; `limit` means that most runs hit it.".to_owned());
        legend.push(format!("A run that hit its limit counts as twice {penalty} (PAR-2)."));
        let cost = self.measure.cost_name();
        legend.push(format!(
            "The ratio is of {cost}: a geometric mean over pairs, with a 95% interval by Student's t."
        ));
        if let unrecorded @ 1.. = self.runs_without_objectives() {
            legend.push(format!("Runs from a release that recorded no objectives, so that values are not compared: {unrecorded}."));
        } else if self.has_objectives() || self.measure == Measure::Score {
            tables.push(self.optimisers());
            legend.push("The best value is that of any run. The gap to it and its integral are means, and the time a median.".to_owned());
            legend.push(
                "The score is the MiniZinc Challenge's: up to 1 for each instance and rival.".to_owned(),
            );
        }
        tables.extend(self.curves(has_bars));
        Section { tables, legend }
    }

    /// A header with these first columns, and then one for each of the `strategies`.
    fn by_strategy(&self, first: &[&str], strategies: &[usize]) -> TextTable {
        let mut table = TextTable::new(first);
        table.0[0].extend(strategies.iter().map(|&strategy| self.strategies[strategy].clone()));
        table
    }

    fn families(&self) -> Section {
        let mut families = BTreeMap::<&str, Vec<&Trial>>::new();
        for trial in &self.trials().paired {
            families.entry(self.cases[trial.case].family()).or_default().push(trial);
        }
        let ranking = self.ranking();
        let mut table = self.by_strategy(&["family"], &ranking);
        for (family, trials) in families {
            let costs = Vec::from_iter(
                ranking.iter().map(|&own| geometric_mean(trials.iter().map(|trial| trial.costs[own]))),
            );
            let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
            let cells = ranking.iter().zip(costs).map(|(&own, cost)| {
                let solved = trials.iter().filter(|trial| trial.successes[own]).count();
                format!("{solved}/{}, {}", trials.len(), times(cost / least))
            });
            table.0.push([family.to_owned()].into_iter().chain(cells).collect());
        }
        let legend = format!(
            "Each cell has the instances solved, and the ratio to the family's best in {}.",
            self.measure.cost_name()
        );
        Section { tables: vec![table], legend: vec![legend] }
    }

    fn portfolio(&self) -> Section {
        let mut table = TextTable::new(&[
            "strategy",
            "solved",
            "best on",
            "solved alone",
            "ratio to virtual best",
            "virtual best without it",
        ]);
        let trials = &self.trials().paired;
        let solved = trials.iter().filter(|trial| trial.successes.contains(&true)).count();
        let share = |solved: usize| format!("{solved}/{}", trials.len());
        table.0.push(
            ["virtual best", &share(solved), &solved.to_string(), "", "1.00x", ""]
                .map(str::to_owned)
                .to_vec(),
        );
        for strategy in self.ranking() {
            let (name, own) = (self.strategies[strategy].clone(), self.contribution(strategy));
            let [best, alone] = [own.best, own.alone].map(|count| count.to_string());
            table.0.push(vec![
                name,
                share(own.solved),
                best,
                alone,
                times(own.ratio),
                times(own.ratio_without),
            ]);
        }
        let legend = format!(
            "The virtual best has the least {} on each instance. Ratios are geometric means.",
            self.measure.cost_name()
        );
        Section { tables: vec![table], legend: vec![legend] }
    }

    fn pair_table(&self) -> Section {
        let mut table =
            TextTable::new(&["strategy", "against", "wins", "losses", "ties", "ratio", "p", "corrected p"]);
        for pair in self.pairs() {
            let names = [pair.strategy, pair.other].map(|strategy| self.strategies[strategy].clone());
            let counts = [pair.wins, pair.losses, pair.ties].map(|count| count.to_string());
            let chances = [pair.p_value, pair.corrected_p_value]
                .map(|p| if p < 1e-3 { "< 0.001".to_owned() } else { format!("{p:.3}") });
            table.0.push([&names[..], &counts, &[times(pair.ratio)], &chances].concat());
        }
        let legend = vec![
            format!(
                "A win is an instance with a lower {}, and the ratio is the other's over the first's.",
                self.measure.cost_name()
            ),
            "p is by Wilcoxon's signed-rank test. Holm's correction allows for the number of pairs."
                .to_owned(),
        ];
        Section { tables: vec![table], legend }
    }

    /// The median cost of some runs on one case, after their median objective if they have one.
    fn instance_cell(&self, runs: &[&Measurement]) -> String {
        let median = quantile(runs.iter().map(|row| self.cost_or_infinity(row)), 0.5);
        let cost = match self.measure {
            Measure::Nodes => whole(median),
            Measure::Value if median.is_finite() => percent(median - 1.0),
            _ => seconds(median),
        };
        let mut objectives = Vec::from_iter(runs.iter().filter_map(|row| row.objective()));
        objectives.sort_unstable();
        objectives.get(objectives.len() / 2).map_or(cost.clone(), |objective| format!("{objective}, {cost}"))
    }

    fn instances(&self) -> Section {
        let ranking = self.ranking();
        let mut table = self.by_strategy(&["instance"], &ranking);
        for (case, blocks) in self.blocks(self.measure != Measure::Nodes, |row| row.case) {
            for block in blocks {
                let cells = ranking.iter().map(|&strategy| self.instance_cell(&block[strategy]));
                table.0.push([self.cases[case].name.clone()].into_iter().chain(cells).collect());
            }
        }
        let cost = if self.measure == Measure::Value { "primal gap" } else { self.measure.cost_name() };
        let objective = if self.has_objectives() { "objective, if any, and the median " } else { "" };
        let legend =
            format!("Each cell has the median {objective}{cost}. An instance has a row for each machine.");
        Section { tables: vec![table], legend: vec![legend] }
    }

    pub(super) fn section(&self, table: Table, has_bars: bool) -> Section {
        match table {
            Table::Summary => self.summary(has_bars),
            Table::Families => self.families(),
            Table::Portfolio => self.portfolio(),
            Table::Pairs => self.pair_table(),
            Table::Instances => self.instances(),
        }
    }

    /// What holds for every table.
    pub(super) fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        if let clashes @ 1.. = self.disagreements().len() {
            caveats.push(format!(
                "Instances on which the strategies disagree, so that one is wrong: {clashes}."
            ));
        }
        match self.measure {
            Measure::Value | Measure::Integral => {
                caveats.push("Outside the summary, any solution counts as solved.".to_owned())
            }
            Measure::TimeToBest => {
                caveats.push("Outside the summary, the best value counts as solved.".to_owned())
            }
            Measure::Score => caveats.push(
                "The score decides only the order of the strategies. All ratios are of time.".to_owned(),
            ),
            Measure::Time | Measure::Nodes => {}
        }
        if self.rows.iter().filter_map(|row| row.conditions.as_ref()).any(|own| own.setting.whole_process) {
            caveats.push("Every time includes starting a process and reading the file. For ours, that is timed beside each run.".to_owned());
        }
        if let unpaired @ 1.. = self.trials().unpaired {
            caveats.push(format!("Instances that are in the medians but in no ratio, since no one machine ran every strategy: {unpaired}."));
        }
        caveats
    }

    /// The sections that are shown, with the caveats in the last.
    fn sections(&self, has_bars: bool) -> Vec<Section> {
        let mut sections = Vec::from_iter(self.shown.iter().map(|&table| self.section(table, has_bars)));
        sections.last_mut().into_iter().for_each(|last| last.legend.extend(self.caveats()));
        sections
    }

    fn tables_above_legends(&self, has_bars: bool, write: fn(&TextTable) -> String) -> String {
        let section = |Section { tables, legend }: &Section| {
            String::from_iter(tables.iter().map(|table| write(table) + "\n")) + &legend.join("\n") + "\n"
        };
        Vec::from_iter(self.sections(has_bars).iter().map(section)).join("\n")
    }

    /// The tables that it is [`showing`](Self::showing), for a terminal.
    pub fn table(&self) -> String {
        self.tables_above_legends(true, TextTable::to_text)
    }

    /// The same in Markdown.
    pub fn to_markdown(&self) -> String {
        self.tables_above_legends(false, TextTable::to_markdown)
    }

    /// The same as LaTeX `tabular`s, which need no package. The legends are comments.
    pub fn to_latex(&self) -> String {
        let section = |Section { tables, legend }: &Section| {
            let comments = String::from_iter(legend.iter().map(|sentence| format!("% {sentence}\n")));
            comments + &Vec::from_iter(tables.iter().map(TextTable::to_latex)).join("\n")
        };
        Vec::from_iter(self.sections(false).iter().map(section)).join("\n")
    }
}

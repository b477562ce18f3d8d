//! `backtrail color`.

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};
use backtrail_engine::Goal;
use backtrail_problems::colouring::{self, Bounds, Colouring, Propagation};
use backtrail_problems::graph::Graph;
use clap::ValueEnum;
use serde_json::{Value, json};

use crate::exit::Exit;
use crate::flags::{GivenFlags, GraphFlags, SolveFlags, values};
use crate::session::{Session, Style, verify};
use crate::terminal::format::FileFormat;
use crate::terminal::messages;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FormatFlag {
    /// A vertex and its colour on each line
    Lines,
    /// The same as a table, under a header
    Csv,
    /// The same as --json
    Json,
    /// Graphviz
    Dot,
}

#[derive(clap::Args)]
pub struct Args {
    /// A graph: an edge list, CSV, adjacency lists, a matrix, JSON, DIMACS and more; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The number of colours [default: the fewest that will do, which is printed first]
    #[arg(short = 'k', long, visible_alias = "colors")]
    colours: Option<usize>,
    #[command(flatten)]
    layout: GraphFlags,
    /// How to write a colouring [default: as the name of -o says, or else lines]
    #[arg(long, value_enum, conflicts_with = "json")]
    format: Option<FormatFlag>,
    /// How much to deduce after each choice; the graph is then searched as it is
    #[arg(long, value_name = "LEVEL", requires = "colours", value_parser = values::named(Propagation::ALL, Propagation::name), hide_short_help = true)]
    propagate: Option<Propagation>,
    #[command(flatten)]
    solve: SolveFlags,
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        let (mode, mut settings) = self.solve.resolve(Goal::First)?;
        self.solve.common.check(given, Colouring::ABILITIES, mode.goal())?;
        settings.choose_format(self.format.map(|format| match format {
            FormatFlag::Lines => FileFormat::Text,
            FormatFlag::Csv => FileFormat::Csv,
            FormatFlag::Json => FileFormat::Json,
            FormatFlag::Dot => FileFormat::Dot,
        }));
        settings.offer(FileFormat::Csv);
        if mode.goal() == Goal::Count {
            ensure!(self.format != Some(FormatFlag::Dot), "a count has no graph to draw; drop --format dot");
        } else {
            settings.offer(FileFormat::Dot);
        }
        if self.colours.is_none() {
            ensure!(
                mode.goal().wants_one(),
                "listing or counting colourings needs a number of colours; add -k"
            );
            settings.unanswered.fields = json!({ "chromatic_number": null, "solution": null });
        }
        Session::run(&settings.reading(&self.file), |session| {
            let graph = self.layout.read(&self.file, None, session.settings.quiet)?;
            let (is_list, listed) = (mode.goal() == Goal::All, AtomicU64::new(0));
            if session.is_csv() && mode.goal() != Goal::Count {
                session.heading(if is_list { "solution,vertex,colour" } else { "vertex,colour" })?;
            }
            let text = |colours: &Vec<usize>| {
                let text = match session.settings.format {
                    FileFormat::Dot => colouring::to_dot(&graph, colours),
                    FileFormat::Csv => {
                        let number = is_list.then(|| listed.fetch_add(1, Relaxed) + 1);
                        colouring::to_csv_rows(&graph, colours, number)
                    }
                    _ => colouring::to_lines(&graph, colours),
                };
                text.trim_end().to_owned()
            };
            let json = |colours: &Vec<usize>| {
                graph.vertices().map(|vertex| (graph.name(vertex), colours[vertex] + 1)).collect::<Value>()
            };
            let is_right = |colours: &Vec<usize>| {
                colouring::is_proper(&graph, colours, self.colours.unwrap_or(usize::MAX))
            };
            let style = Style { text: &text, json: &json, is_right: &is_right };
            let Some(k) = self.colours else { return self.minimise(session, &graph, &style) };
            let mut question = Colouring::new(&graph, k)?;
            if let Some(level) = self.propagate {
                question = question.propagation(level);
            }
            session.answer(&question, &mode, &style)
        })
    }

    fn minimise(&self, session: &Session<'_>, graph: &Graph, style: &Style<'_, Vec<usize>>) -> Result<Exit> {
        let report = |bounds: &Bounds| {
            if bounds.at_least < bounds.at_most && !session.settings.quiet {
                messages::note(format_args!("needs from {} to {} colours", bounds.at_least, bounds.at_most));
            }
        };
        let outcome = session.search(|search| colouring::chromatic_number_with(graph, &search, report))?;
        let bounds = outcome.so_far();
        verify(colouring::is_proper(graph, &bounds.colouring, bounds.at_most))?;
        let proved = outcome.is_complete().then_some(bounds.at_most);
        if session.is_json() {
            let solution = (style.json)(&bounds.colouring);
            let fields = json!({
                "chromatic_number": proved,
                "at_least": bounds.at_least,
                "at_most": bounds.at_most,
                "solution": solution,
            });
            session.json("solved", &outcome, fields)?;
        } else {
            match proved {
                Some(number) if session.settings.format == FileFormat::Dot => {
                    session.line(format_args!("// chromatic number {number}"))?
                }
                Some(number) if session.is_csv() => {
                    session.summary(format_args!("chromatic number {number}"))?
                }
                Some(number) => session.line(number)?,
                None => {}
            }
            session.line((style.text)(&bounds.colouring))?;
        }
        session.conclude(
            &outcome,
            &format!("; the chromatic number is from {} to {}", bounds.at_least, bounds.at_most),
            Exit::Answered,
        )
    }
}

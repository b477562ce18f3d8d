//! A comparison as one web page.

use backtrail_io::text::escape::markup;

use super::tables::Section;
use super::{Plot, Table};
use crate::THEME;
use crate::compare::Report;

const STYLE: &str = "table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin-bottom: 16px; } \
td, th { border-bottom: 1px solid var(--faint); padding: 3px 12px; text-align: right; white-space: nowrap; } \
tr > :first-child { text-align: left; } div { overflow-x: auto; } code { overflow-wrap: anywhere; } \
h2 { text-transform: capitalize; } svg { height: auto; margin: 8px 0; max-width: 100%; vertical-align: top; }";

impl Report {
    /// A self-contained page with all the tables and the plots. It records the version, and the `facts` that
    /// the caller adds, such as the command and the CPU.
    pub fn to_html(&self, facts: &[(&str, &str)]) -> String {
        let runs = self.rows.len();
        let runs = if self.is_complete() {
            runs.to_string()
        } else {
            format!("{runs} of {} (interrupted)", self.planned)
        };
        let own = [("Version", concat!("backtrail ", env!("CARGO_PKG_VERSION"))), ("Runs", &runs)];
        let fact =
            |(name, value): &(&str, &str)| format!("{}: <code>{}</code><br>\n", markup(name), markup(value));
        let facts: String = facts.iter().chain(&own).map(fact).collect();
        let alarm = |text: &String| {
            format!("<p class=\"bad\"><b>The strategies disagree: {}.</b></p>\n", markup(text))
        };
        let alarms: String = self.disagreements().iter().map(alarm).collect();
        let soft = |sentences: Vec<String>| {
            format!("<p class=\"soft\">{}</p>\n", markup(&sentences.join(" ").replace('`', "\"")))
        };
        let section = |table: Table| {
            let Section { tables, legend } = self.section(table, false);
            String::from_iter(tables.iter().map(|table| table.to_html())) + &soft(legend)
        };
        let failures = self.failures().into_iter().map(|sentence| sentence + ".");
        let summary = section(Table::Summary) + &soft(self.caveats().into_iter().chain(failures).collect());
        let details: String = Table::ALL[1..]
            .iter()
            .map(|&table| format!("<h2>{}</h2>\n{}", table.name(), section(table)))
            .collect();
        let plots: String = Plot::ALL.iter().filter_map(|&plot| self.plot(plot)).collect();
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>Strategies compared</title>\n<style>{THEME}{STYLE}</style>\n\
             <h1>Strategies compared</h1>\n<p>{facts}</p>\n{alarms}{summary}{plots}{details}</html>\n"
        )
    }
}

//! A comparison as one web page.

use backtrail_io::text::escape::markup;

use super::{Plot, Report};
use crate::THEME;

const STYLE: &str = "table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin-bottom: 16px; } \
td, th { border-bottom: 1px solid var(--faint); padding: 3px 12px; text-align: right; white-space: nowrap; } \
tr > :first-child { text-align: left; } div { overflow-x: auto; } code { overflow-wrap: anywhere; } \
svg { height: auto; margin: 8px 0; max-width: 100%; vertical-align: top; }";

impl Report {
    /// A self-contained page with the summary and the plots. It records the version, and the `facts` that
    /// the caller adds, such as the command and the CPU.
    pub fn to_html(&self, facts: &[(&str, &str)]) -> String {
        let remark = if self.is_complete() { "" } else { " (interrupted)" };
        let runs = format!("{} of {}{remark}", self.rows.len(), self.planned);
        let own = [("Version", concat!("backtrail ", env!("CARGO_PKG_VERSION"))), ("Runs", &runs)];
        let fact =
            |(name, value): &(&str, &str)| format!("{}: <code>{}</code><br>\n", markup(name), markup(value));
        let facts: String = facts.iter().chain(&own).map(fact).collect();
        let alarm = |text: &String| {
            format!("<p class=\"bad\"><b>The strategies disagree: {}.</b></p>\n", markup(text))
        };
        let alarms: String = self.disagreements().iter().map(alarm).collect();
        let tables: String = self.tables().iter().map(|table| table.to_html()).collect();
        let plots: String = Plot::ALL.iter().filter_map(|&plot| self.plot(plot)).collect();
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>Strategies compared</title>\n<style>{THEME}{STYLE}</style>\n\
             <h1>Strategies compared</h1>\n<p>{facts}</p>\n{alarms}{tables}<p class=\"soft\">{}</p>\n{plots}</html>\n",
            self.legend().join(" ").replace('`', "\"")
        )
    }
}

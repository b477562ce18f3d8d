//! Reporting an audit.

use anyhow::Result;
use backtrail_jobs::AuditRecord;

use super::Session;
use crate::exit::Exit;
use crate::terminal::amounts::time;

impl Session<'_> {
    pub(super) fn report_audits(&self, audits: &[AuditRecord]) -> Result<Exit> {
        let mut exits = Vec::new();
        for audit in audits {
            let (status, exit) = if !audit.mismatches.is_empty() {
                ("disagreement", Exit::Disagreement)
            } else if !audit.uncovered_hosts.is_empty() || self.monitor.is_cancelled() {
                ("incomplete", Exit::Stopped)
            } else {
                ("agrees", Exit::Answered)
            };
            exits.push(exit);
            if self.is_json() {
                let mut object = audit.to_json();
                object["status"] = status.into();
                self.line(object)?;
            } else {
                let AuditRecord { instance, plan, seed, .. } = audit;
                self.line(format_args!(
                    "{instance}, by the plan {plan}: audited for {}, with the seed {seed}",
                    time(audit.seconds)
                ))?;
                self.line(audit.sentences().join("\n"))?;
            }
        }
        Ok(exits.into_iter().max_by_key(|&exit| exit as u8).unwrap_or(Exit::Answered))
    }
}

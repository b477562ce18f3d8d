//! A search as a stream of JSON lines.

use std::io::{self, Write};

use backtrail_engine::{Monitor, Observer, Remark, Step, View};
use serde_json::{Value, json};

use super::knowledge::{Knowledge, Known};

/// Raised when a change to the events would break a reader.
const FORMAT: u32 = 1;

/// An [`Observer`] that writes every guess, deduction, dead end and undo as a line of JSON. It keeps only the path
/// to the current node. The manual's page on the lab lists the events.
pub struct Events {
    writer: Box<dyn Write + Send>,
    /// The first error. Nothing is written after one.
    written: io::Result<()>,
    monitor: Monitor,
    knowledge: Knowledge,
    guesses: Vec<(usize, usize)>,
    instance: u64,
    source: Option<String>,
    search: u64,
}

impl Events {
    /// Writes to `writer`, which should be buffered. If that fails, it cancels the search's `monitor`.
    pub fn new(writer: impl Write + Send + 'static, monitor: &Monitor) -> Self {
        Self {
            writer: Box::new(writer),
            written: Ok(()),
            monitor: monitor.clone(),
            knowledge: Knowledge::default(),
            guesses: Vec::new(),
            instance: 0,
            source: None,
            search: 0,
        }
    }

    /// Flushes the writer.
    ///
    /// # Errors
    ///
    /// If that or an earlier write failed.
    pub fn flush(&mut self) -> io::Result<()> {
        match &self.written {
            Ok(()) => self.writer.flush(),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }

    /// The `fields` must be an object.
    fn write(&mut self, event: &str, fields: &Value) {
        if self.written.is_ok() {
            let (instance, search, depth) = (self.instance.max(1), self.search, self.knowledge.depth());
            let mut object =
                json!({ "event": event, "instance": instance, "search": search, "depth": depth });
            for (key, value) in fields.as_object().into_iter().flatten() {
                object[key] = value.clone();
            }
            let line = object.to_string() + "\n";
            self.written = self.writer.write_all(line.as_bytes()).inspect_err(|_| self.monitor.cancel());
        }
    }

    fn write_value(&mut self, event: &str, (aspect, value): (usize, usize), state: &dyn View) {
        self.write(event, &json!({ "aspect": aspect, "value": value, "label": state.label(aspect, value) }));
    }

    fn write_deductions(&mut self, state: &dyn View) {
        for forced in std::mem::take(&mut self.knowledge.forced) {
            self.write_value("force", forced, state);
        }
        for (aspect, values) in std::mem::take(&mut self.knowledge.excluded) {
            self.write("exclude", &json!({ "aspect": aspect, "values": values }));
        }
    }

    fn write_the_problem(&mut self) {
        let (mut given, mut open) = (Vec::new(), Vec::new());
        for (aspect, known) in &self.knowledge.aspects {
            match known {
                Known::Value(value, _) => given.push(json!([aspect, value])),
                Known::Open(values) => open.push(json!([aspect, values])),
            }
        }
        self.search += 1;
        self.guesses.clear();
        self.write(
            "start",
            &json!({ "format": FORMAT, "source": self.source, "given": given, "open": open }),
        );
    }
}

impl Observer for Events {
    fn step(&mut self, step: Step, state: &dyn View) {
        self.knowledge.step(step, state);
        match step {
            Step::Started => {}
            Step::Assigned { aspect, value } => {
                self.guesses.push((aspect, value));
                self.write_value("guess", (aspect, value), state);
            }
            Step::DeadEnd => self.write("dead-end", &json!({})),
            Step::Solved => self.write("solution", &json!({})),
            Step::Undone => {
                let (aspect, value) = self.guesses.pop().unzip();
                self.write("undo", &json!({ "aspect": aspect, "value": value }));
            }
        }
        self.write_deductions(state);
    }

    fn remark(&mut self, remark: Remark, state: &dyn View) {
        self.knowledge.remark(remark, state);
        match remark {
            Remark::Posed => self.write_the_problem(),
            Remark::Refuted => {
                self.write_deductions(state);
                self.write("dead-end", &json!({}));
            }
            Remark::Jumped { guesses } => self.write("backjump", &json!({ "guesses": guesses })),
            Remark::Restarted => self.write("restart", &json!({})),
            _ => {}
        }
        self.write_deductions(state);
    }

    fn next_instance(&mut self, source: &str) {
        (self.instance, self.source, self.search) = (self.instance + 1, Some(source.to_owned()), 0);
    }
}

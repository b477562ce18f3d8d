//! How the supervisor ends a run that cannot end itself.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use backtrail_engine::Stop;
use backtrail_engine::lock;
use serde_json::Value;

use super::{SessionSettings, status};
use crate::exit::Exit;
use crate::terminal::format::FileFormat;
use crate::terminal::output::{Closing, OutputHandle};
use crate::terminal::{messages, progress, screen};

/// Why the supervisor ends a run.
pub enum AbortCause {
    /// It was told to stop, and has not.
    Stop(Stop),
    /// Its answers can no longer be written.
    Output(io::Error),
}

/// What is printed, unless the output is JSON, if the search does not heed a stop in time.
pub enum LastWords {
    Nothing,
    Status(&'static str),
    /// The best solution so far.
    Answer(String),
}

/// All that it takes to end a run from another thread.
pub struct Abort {
    output: OutputHandle,
    extras: Vec<OutputHandle>,
    /// For JSON, what the last object has beside its status.
    fields: Option<Value>,
    pub last_words: Arc<Mutex<LastWords>>,
    remedy: &'static str,
    exit: Exit,
}

impl Abort {
    pub fn new(settings: &SessionSettings, output: OutputHandle, extras: Vec<OutputHandle>) -> Self {
        let last_words = settings.unanswered.text.map_or(LastWords::Nothing, LastWords::Status);
        Self {
            output,
            extras,
            fields: (settings.format == FileFormat::Json).then(|| settings.unanswered.fields.clone()),
            last_words: Arc::new(Mutex::new(last_words)),
            remedy: status::remedy(&settings.files),
            exit: settings.stopped_exit(),
        }
    }

    /// Writes the ending, and returns the exit code.
    pub fn end(self, cause: AbortCause) -> Exit {
        progress::clear();
        screen::restore();
        messages::release();
        self.extras.iter().for_each(|file| drop(file.close(Closing::Failed)));
        let (closed, exit) = match cause {
            AbortCause::Stop(stop) => {
                messages::note(format_args!("stopped early: {stop}{}", self.remedy));
                (self.write_last_words(stop), self.exit)
            }
            AbortCause::Output(error) => {
                drop(self.output.close(Closing::Failed));
                (Err(error), Exit::Answered)
            }
        };
        match closed {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                messages::error(error);
                Exit::BadInput
            }
            _ => exit,
        }
    }

    fn write_last_words(&self, stop: Stop) -> io::Result<()> {
        self.output.release()?;
        let last_words = lock(&self.last_words);
        let status = match (&self.fields, &*last_words) {
            (Some(fields), _) => format!("{}\n", status::object("", Some(stop), fields)),
            (None, LastWords::Status(text)) => format!("{text}\n"),
            (None, LastWords::Nothing) => String::new(),
            (None, LastWords::Answer(text)) => {
                (&self.output).write_all(format!("{text}\n").as_bytes())?;
                String::new()
            }
        };
        self.output.close_with(&status, Closing::CutShort)
    }
}

//! The form that records have: a line with their kind and version, and then one JSON object a line.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;

/// One kind of file.
pub(crate) struct LineFormat {
    /// How its first line starts.
    pub magic: &'static str,
    pub version: u32,
}

impl LineFormat {
    pub(crate) fn first_line(&self) -> String {
        format!("{}{}\n", self.magic, self.version)
    }

    pub(crate) fn line(record: &impl Serialize) -> String {
        serde_json::to_string(record).expect("a record is plain data") + "\n"
    }

    /// What follows the first line of `text`, which is the content of the file at `path`.
    pub(crate) fn body<'a>(&self, text: &'a str, path: &Path) -> Result<&'a str, Error> {
        let split = text.split_once('\n');
        match split
            .and_then(|(first, body)| Some((first.strip_prefix(self.magic)?.trim().parse().ok()?, body)))
        {
            Some((version, body)) if version == self.version => Ok(body),
            Some((version, _)) if version > self.version => {
                Err(Error::Newer { path: path.to_owned(), version })
            }
            _ => Err(damaged(path, 1)),
        }
    }

    /// All the records in `text`, which is the content of the file at `path`.
    pub(crate) fn parse<T: DeserializeOwned>(&self, text: &str, path: &Path) -> Result<Vec<T>, Error> {
        let lines = self.body(text, path)?.lines().zip(2..).filter(|(line, _)| !line.trim().is_empty());
        lines.map(|(line, number)| serde_json::from_str(line).map_err(|_| damaged(path, number))).collect()
    }
}

fn damaged(path: &Path, line: usize) -> Error {
    let remedy = "restore a copy of it, or delete it, which loses no counted work";
    Error::Invalid(format!("{}:{line}: this record is damaged; {remedy}", path.display()))
}

//! JSON values that are parsed one level at a time, so that each still knows its line.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::graph::read::names;
use crate::graph::read::{Result, fault};

pub(super) struct Document<'a> {
    text: &'a str,
    /// The offset of each line feed.
    breaks: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    document: &'a Document<'a>,
    pub text: &'a str,
}

impl<'a> Document<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, breaks: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    /// The values at the top: one, or one for each record of JSON Lines.
    pub(super) fn values(&'a self) -> Result<Vec<Node<'a>>> {
        let node = |value: serde_json::Result<&'a RawValue>| match value {
            Ok(value) => Ok(Node { document: self, text: value.get() }),
            Err(error) => {
                let remedy = if error.is_eof() { "check that the file is whole" } else { "correct it" };
                Err(fault(
                    error.line() as u64,
                    format!("this is not JSON or a Python list: {error}; {remedy}"),
                ))
            }
        };
        serde_json::Deserializer::from_str(self.text).into_iter().map(node).collect()
    }
}

impl<'a> Node<'a> {
    pub(super) fn line(self) -> u64 {
        let offset = self.text.as_ptr().addr() - self.document.text.as_ptr().addr();
        self.document.breaks.partition_point(|&at| at < offset) as u64 + 1
    }

    fn child(self, value: &'a RawValue) -> Self {
        Self { text: value.get(), ..self }
    }

    /// The items, if this is an array.
    pub(super) fn items(self) -> Option<Vec<Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.text).ok()?;
        Some(items.into_iter().map(|item| self.child(item)).collect())
    }

    /// The keys and values in their order, if this is an object.
    pub(super) fn members(self) -> Option<Vec<(String, Self)>> {
        let Members(members) = serde_json::from_str(self.text).ok()?;
        Some(members.into_iter().map(|(key, value)| (tidy(key), self.child(value))).collect())
    }

    pub(super) fn is_nested(self) -> bool {
        self.text.starts_with(['[', '{'])
    }

    /// The value as the cell of a table: empty for `null`, and compact JSON for an array or an object.
    pub(super) fn cell(self) -> Result<String> {
        let unreadable = |error: serde_json::Error| {
            fault(self.line(), format!("this value cannot be read: {error}; correct it"))
        };
        Ok(match self.text {
            "null" => String::new(),
            text if text.starts_with('"') => tidy(serde_json::from_str(text).map_err(unreadable)?),
            text if self.is_nested() => {
                tidy(serde_json::from_str::<serde_json::Value>(text).map_err(unreadable)?.to_string())
            }
            text => text.to_owned(),
        })
    }
}

fn tidy(text: String) -> String {
    names::normalised(text).trim().to_owned()
}

/// An object's members. A map would silently drop one of two that have the same key.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

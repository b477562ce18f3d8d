//! The members of one JSON record, left as text.

use std::fmt;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::problems::sudoku::read::brackets::{self, Member};

/// Replaces `members` with those of an object or an array, once all of it has proved to be JSON.
#[inline]
pub(super) fn split<'a>(value: &'a [u8], members: &mut Vec<Member<'a>>) -> Result<(), String> {
    members.clear();
    let text = std::str::from_utf8(value).map_err(|_| crate::text::GARBLED.to_owned())?;
    let mut parser = serde_json::Deserializer::from_str(text);
    let Err(error) = parser.deserialize_any(Collect(members)).and_then(|()| parser.end()) else {
        return Ok(());
    };
    // Python's `json` writes these two, which JSON lacks.
    if (text.contains("NaN") || text.contains("Infinity")) && brackets::value(value) == Some(value) {
        *members = brackets::members(value).collect();
        return Ok(());
    }
    let cause = error.to_string();
    let cause = cause.rsplit_once(" at line").map_or(&cause[..], |(cause, _)| cause);
    Err(format!("the record is not a JSON object or array ({cause}); correct it"))
}

struct Collect<'a, 'b>(&'b mut Vec<Member<'a>>);

impl<'a> Visitor<'a> for Collect<'a, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a bracket")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some((key, value)) = object.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((Some(key.get().as_bytes()), value.get().as_bytes()));
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<(), A::Error> {
        while let Some(value) = array.next_element::<&RawValue>()? {
            self.0.push((None, value.get().as_bytes()));
        }
        Ok(())
    }
}

//! Making sure that the keys to leave out exist. Any record may be the first to have one, so only the end can tell.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::{Fault, fault};
use backtrail_message::{Remedy, message};

use crate::ReadOptions;

/// Those that are no field of the first records, each with whether a thread has seen it since.
pub(super) struct IgnoredKeys(Vec<(String, AtomicBool)>);

impl IgnoredKeys {
    pub(super) fn new(options: &ReadOptions, fields: &[String]) -> Self {
        let unknown =
            options.ignored.iter().filter(|key| !fields.iter().any(|field| field.eq_ignore_ascii_case(key)));
        Self(unknown.map(|key| (key.clone(), AtomicBool::new(false))).collect())
    }

    pub(super) fn look_in(&self, text: &[u8]) {
        for (key, is_seen) in &self.0 {
            let last_part = key.rsplit('.').next().unwrap_or(key);
            if !is_seen.load(Relaxed) && has_word(text, last_part.as_bytes()) {
                is_seen.store(true, Relaxed);
            }
        }
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let Some((key, _)) = self.0.iter().find(|(_, is_seen)| !is_seen.load(Relaxed)) else { return Ok(()) };
        let cause = format!("there is no key {} to leave out", excerpt(key));
        Err(fault(None, message![cause, "; correct ", Remedy::setting("ignore")]))
    }
}

fn has_word(text: &[u8], word: &[u8]) -> bool {
    let is_letter = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    text.windows(word.len().max(1)).enumerate().any(|(at, part)| {
        part.eq_ignore_ascii_case(word) && (at == 0 || !is_letter(at - 1)) && !is_letter(at + word.len())
    })
}

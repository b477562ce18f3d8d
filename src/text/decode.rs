//! From an input's bytes to UTF-8: gzip first, then the text's encoding.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::{Input, InputError, signature};

/// How much of an input its encoding and its layout are told from: 1 MiB.
pub(crate) const HEAD: usize = 1 << 20;
/// Enough to tell gzip, a byte-order mark and UTF-16.
const MAGIC: usize = 4;

/// The fault of a line that is not in the encoding that the head of its input had.
pub(crate) const NOT_UTF8: &str =
    "this line is not UTF-8, as the text before it was; name the encoding, as in `.encoding(windows-1252)`";

/// A text encoding. It parses from the names that web pages use, such as `utf-8`, `utf-16le`, `windows-1252`
/// or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// Text that names no [`Encoding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an encoding such as utf-8, utf-16le, windows-1252, latin2, macintosh or shift_jis")]
#[non_exhaustive]
pub struct EncodingError;

impl FromStr for Encoding {
    type Err = EncodingError;

    fn from_str(name: &str) -> Result<Self, EncodingError> {
        encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()).map(Self).ok_or(EncodingError)
    }
}

impl Input {
    /// Removes gzip, and returns the first bytes of what is left without consuming them.
    pub(crate) fn decompress(&mut self) -> Result<&[u8], InputError> {
        if self.is_gzipped() {
            self.wrap(|bytes| Box::new(MultiGzDecoder::new(bytes)));
            self.look_ahead(MAGIC);
        }
        match self.coming_failure() {
            Some(failure) if self.ahead().is_empty() => Err(failure),
            _ => Ok(self.ahead()),
        }
    }

    /// The name of the encoding that the text is decoded from, unless that is UTF-8.
    pub(crate) fn other_encoding(&self) -> Option<&'static str> {
        self.encoding.filter(|encoding| encoding.0 != UTF_8).map(|encoding| encoding.0.name())
    }

    pub(super) fn is_gzipped(&mut self) -> bool {
        self.look_ahead(MAGIC);
        self.ahead().starts_with(&[0x1f, 0x8b])
    }

    /// From here on, reads give UTF-8. It waits for `evidence` bytes, at most, to tell the encoding from.
    pub(crate) fn decode(&mut self, evidence: usize) -> Result<(), InputError> {
        self.decompress()?;
        self.look_ahead(evidence);
        let head = &self.ahead()[..self.ahead().len().min(HEAD)];
        if let Some(refusal) = signature::refusal(head) {
            return Err(InputError::new(&self.name, None, refusal));
        }
        let encoding = match (encoding_rs::Encoding::for_bom(head), self.encoding) {
            (Some((marked, _)), _) => marked,
            (None, Some(Encoding(named))) => named,
            (None, None) => guess(head, self.has_no_more() && head.len() < HEAD),
        };
        self.encoding = Some(Encoding(encoding));
        if encoding != UTF_8 {
            self.wrap(|bytes| {
                Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes))
            });
        }
        Ok(())
    }
}

fn guess(head: &[u8], is_all: bool) -> &'static encoding_rs::Encoding {
    match head {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        // The detector would say the same, but it scores every other encoding too.
        _ if std::str::from_utf8(head).is_ok() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(head, is_all);
            detector.guess(None, Utf8Detection::Allow)
        }
    }
}

//! From an input's bytes to UTF-8: gzip first, then the text's encoding.
//!
//! Bytes that are not valid stay invalid. They are a fault only where a reader uses their text, so not in a comment.

use std::io::{self, Read};
use std::str::FromStr;

use backtrail_message::{Message, Remedy, message};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::{Fault, Input, InputError, fault, signature};

/// How much of an input its layout is told from: 1 MiB.
pub const HEAD: usize = 1 << 20;
/// Enough to tell gzip or a byte-order mark.
const MAGIC: usize = 4;

/// The fault of text that is used, but could not be decoded.
pub fn garbled() -> Message {
    let cause = "the text here is not valid in the encoding that it is read in";
    message![cause, "; name the right one, as in ", Remedy::word("encoding", "windows-1252")]
}

/// Refuses text from a [`Scan`](super::Scan) or a table in which a byte could not be decoded.
pub fn check_decoded(line: u64, text: &str) -> Result<(), Fault> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        Err(fault(line, message![garbled(), ", or if the file itself has `\u{fffd}` here, correct that"]))
    } else {
        Ok(())
    }
}

/// A text encoding. It parses from the names that web pages use, such as `utf-8`, `utf-16le`, `windows-1252`
/// or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// Text that names no [`Encoding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an encoding such as utf-8, utf-16le, windows-1252, latin1, macintosh or shift_jis")]
#[non_exhaustive]
pub struct EncodingError;

impl FromStr for Encoding {
    type Err = EncodingError;

    fn from_str(name: &str) -> Result<Self, EncodingError> {
        let label = name.to_lowercase().replace("latin-", "latin");
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or(EncodingError)
    }
}

impl Input {
    /// Removes gzip, and returns the first bytes of what is left without consuming them.
    #[doc(hidden)]
    pub fn decompress(&mut self) -> Result<&[u8], InputError> {
        if self.is_gzipped() {
            self.wrap(|bytes| Box::new(MultiGzDecoder::new(bytes)));
            self.look_ahead(MAGIC);
        }
        match self.coming_failure() {
            Some(failure) if self.ahead().is_empty() => Err(failure),
            _ => Ok(self.ahead()),
        }
    }

    pub(super) fn is_gzipped(&mut self) -> bool {
        self.look_ahead(MAGIC);
        self.ahead().starts_with(&[0x1f, 0x8b])
    }

    /// From here on, reads give UTF-8. A byte-order mark counts for more than the encoding that was named.
    #[doc(hidden)]
    pub fn decode(&mut self) -> Result<(), InputError> {
        self.decompress()?;
        let marked = encoding_rs::Encoding::for_bom(self.ahead()).map(|(encoding, _)| encoding);
        let encoding = marked.or(self.encoding.map(|named| named.0)).unwrap_or(UTF_8);
        if let Some(refusal) = signature::refusal(self.ahead(), encoding.is_ascii_compatible()) {
            return Err(InputError::new(&self.name, None, refusal));
        }
        if encoding != UTF_8 {
            let mut decoder = DecodeReaderBytesBuilder::new();
            self.wrap(|bytes| Box::new(KeepInvalid(decoder.encoding(Some(encoding)).build(bytes))));
        }
        Ok(())
    }

    /// All the text, with an ending on its last line, for a [`Scan`](super::Scan) to go through.
    #[doc(hidden)]
    pub fn read_all(&mut self) -> Result<Vec<u8>, InputError> {
        self.read_all_and_ending().map(|(text, _)| text)
    }

    /// The same, and whether the last line had its own ending, which a file that is cut short may lack.
    #[doc(hidden)]
    pub fn read_all_and_ending(&mut self) -> Result<(Vec<u8>, bool), InputError> {
        self.decode()?;
        let mut text = self.read_bytes()?;
        let has_ending = text.last().is_none_or(|last| b"\r\n".contains(last));
        if !has_ending {
            text.push(b'\n');
        }
        Ok((text, has_ending))
    }
}

/// A decoder writes U+FFFD for what it cannot decode. That is valid UTF-8, and would pass for the file's own text.
struct KeepInvalid<R>(R);

impl<R: Read> Read for KeepInvalid<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        let mut rest = &mut buffer[..length];
        while let Some(at) = memchr::memmem::find(rest, "\u{fffd}".as_bytes()) {
            rest = &mut rest[at..];
            rest[0] = 0xff;
        }
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::text::Scan;

    /// Delivers one byte a read, so that every boundary falls between reads.
    struct Trickle(std::vec::IntoIter<u8>);

    impl Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            Ok(self.0.next().map(|byte| buffer[0] = byte).map_or(0, |()| 1))
        }
    }

    fn lines(mut input: Input) -> Vec<(u64, String)> {
        Scan::new(&input.read_all().unwrap()).texts().map(|(line, text)| (line, text.into_owned())).collect()
    }

    #[test]
    fn every_marked_encoding_gives_the_same_lines() {
        let text = "one\r\n\nt\u{e9}\u{1f451}\rlast";
        let expected =
            [(1, "one"), (2, ""), (3, "t\u{e9}\u{1f451}"), (4, "last")].map(|(n, text)| (n, text.to_owned()));
        let marked = format!("\u{feff}{text}");
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(marked.as_bytes()).unwrap();
        let encodings = [
            text.into(),
            marked.clone().into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            gzip.finish().unwrap(),
        ];
        for bytes in encodings {
            assert_eq!(lines(Input::from_bytes("test", bytes.clone())), expected);
            assert_eq!(lines(Input::from_reader("test", Trickle(bytes.into_iter()))), expected);
        }
    }

    #[test]
    fn any_other_encoding_has_to_be_named() {
        let named =
            |bytes: &[u8], name: &str| Input::from_bytes("test", bytes).encoding(name.parse().unwrap());
        assert!(check_decoded(1, &lines(Input::from_bytes("test", b"Troms\xf8"))[0].1).is_err());
        assert_eq!(lines(named(b"Troms\xf8", "Latin-1"))[0].1, "Troms\u{f8}");
        let unmarked = b"a\0b\0";
        assert!(
            Input::from_bytes("test", unmarked)
                .read_all()
                .unwrap_err()
                .message()
                .to_string()
                .contains(".encoding(")
        );
        assert_eq!(lines(named(unmarked, "utf-16le"))[0].1, "ab");
        assert!(std::str::from_utf8(&named(b"a\x81 b", "shift_jis").read_all().unwrap()).is_err());
    }
}

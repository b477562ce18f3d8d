//! A file whose name ends in `.gz` is written gzipped.

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

/// Whether the name ends in `.gz`, in any letter case.
pub fn names_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// A writer that gzips if the name of its file says so.
#[derive(Debug)]
pub struct Packer<W: Write>(Packing<W>);

#[derive(Debug)]
enum Packing<W: Write> {
    Plain(W),
    Gzip(Box<GzEncoder<W>>),
}

impl<W: Write> Packer<W> {
    /// Writes to `file`, which has, or will have, the name `path`.
    pub fn new(file: W, path: &Path) -> Self {
        Self(if names_gzip(path) {
            Packing::Gzip(Box::new(GzEncoder::new(file, Compression::default())))
        } else {
            Packing::Plain(file)
        })
    }

    /// Writes the end of the compressed data, and gives the file back.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn finish(self) -> io::Result<W> {
        match self.0 {
            Packing::Plain(file) => Ok(file),
            Packing::Gzip(encoder) => encoder.finish(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.0 {
            Packing::Plain(file) => file,
            Packing::Gzip(encoder) => encoder,
        }
    }
}

impl<W: Write> Write for Packer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

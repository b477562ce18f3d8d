//! The frame that every checkpoint has: a version line, a header in text, a binary body and a checksum.

use std::io::Read;
use std::path::Path;

use crate::{Error, Shard};

const MAGIC: &str = "backtrail checkpoint ";
const VERSION: u32 = 1;
const KEYS: [&str; 4] = ["instance", "plan", "fingerprint", "shard"];

/// Which job a file belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub instance: String,
    /// The way that the work was cut up, which also decides what the body holds.
    pub plan: String,
    pub fingerprint: u64,
    pub shard: Shard,
}

impl Header {
    pub(crate) fn fingerprint_text(&self) -> String {
        format!("{:016x}", self.fingerprint)
    }

    /// Refuses the file at `path`, which has this header, unless it is of the same instance and plan as `wanted`.
    pub(crate) fn check_job(&self, wanted: &Self, path: &Path, remedy: &str) -> Result<(), Error> {
        let mut afterthought = "";
        let reason = if self.instance != wanted.instance {
            format!("it belongs to {}, not to {}", self.instance, wanted.instance)
        } else if self.plan != wanted.plan {
            format!("it follows the plan {}, not {}", self.plan, wanted.plan)
        } else if self.fingerprint != wanted.fingerprint {
            afterthought = ". If an earlier release made it, the input may now need one more setting to read as it did; \
                            a run without the checkpoint names that";
            format!("it belongs to {} with other input or options", self.instance)
        } else {
            return Ok(());
        };
        Err(Error::Mismatch { path: path.to_owned(), reason: format!("{reason}; {remedy}{afterthought}") })
    }
}

/// The content of a file.
pub(crate) struct SavedFile {
    pub header: Header,
    pub body: Vec<u8>,
}

impl SavedFile {
    pub(crate) fn to_bytes(header: &Header, body: &[u8]) -> Vec<u8> {
        let values = [&header.instance, &header.plan, &header.fingerprint_text(), &header.shard.to_string()];
        let lines: String = KEYS.iter().zip(values).map(|(key, value)| format!("{key}: {value}\n")).collect();
        let mut bytes = [format!("{MAGIC}{VERSION}\n{lines}\n").as_bytes(), body].concat();
        bytes.extend(checksum(&bytes));
        bytes
    }

    /// Reads the file that is open at `path`. An empty one is of a job that ended before its first save.
    pub(crate) fn read(mut file: impl Read, path: &Path) -> Result<Option<Self>, Error> {
        let damaged = || Error::Damaged(path.to_owned());
        // A large file of some other kind is refused without being read.
        let mut bytes = Vec::new();
        file.by_ref().take(MAGIC.len() as u64 + 12).read_to_end(&mut bytes).map_err(Error::reading(path))?;
        if bytes.is_empty() {
            return Ok(None);
        }
        let first_line = bytes.split(|&byte| byte == b'\n').next().and_then(|line| str::from_utf8(line).ok());
        match first_line.and_then(|line| line.strip_prefix(MAGIC)?.parse().ok()) {
            Some(VERSION) => file.read_to_end(&mut bytes).map_err(Error::reading(path))?,
            Some(version) if version > VERSION => {
                return Err(Error::Newer { path: path.to_owned(), version });
            }
            _ => return Err(damaged()),
        };
        Self::parse(&bytes).map(Some).ok_or_else(damaged)
    }

    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let (content, _) = bytes.split_last_chunk().filter(|&(content, sum)| checksum(content) == *sum)?;
        let end = memchr::memmem::find(content, b"\n\n")?;
        let mut lines = str::from_utf8(&content[..end]).ok()?.split('\n').skip(1);
        let [instance, plan, fingerprint, shard] =
            KEYS.map(|key| lines.next()?.strip_prefix(key)?.strip_prefix(": "));
        let header = Header {
            instance: instance?.to_owned(),
            plan: plan?.to_owned(),
            fingerprint: u64::from_str_radix(fingerprint?, 16).ok()?,
            shard: Shard::parse_plain(shard?).ok()?,
        };
        Some(Self { header, body: content[end + 2..].to_vec() })
    }
}

/// Whether a file that starts with `head` is a checkpoint, or might have been one before it was damaged.
pub(crate) fn may_be_checkpoint(head: &[u8]) -> bool {
    let has = |words: &str| memchr::memmem::find(head, words.as_bytes()).is_some();
    head.iter().zip(MAGIC.bytes()).all(|(&byte, wanted)| byte == wanted)
        || has("\nfingerprint: ") && has("\nshard: ")
        // A crash can leave zeros in place of a file's content.
        || head.iter().all(|&byte| byte == 0)
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_le_bytes()
}

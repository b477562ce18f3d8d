//! What the checkpoints of a count's shards are called, so that whoever goes on with it uses the same files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Gathering;

/// What stands for the shard's number in a file name.
pub const PLACEHOLDER: &str = "{shard}";

/// Names that differ only in the shard's number.
pub struct Naming {
    before: OsString,
    after: String,
}

impl Naming {
    /// New names in `folder` for so many `shards`.
    pub(crate) fn new(folder: &Path, shards: u64) -> Self {
        Self { before: folder.join("").into(), after: format!("-of-{shards}") }
    }

    /// The name that has this `number`, or the [`PLACEHOLDER`].
    pub fn with(&self, number: impl ToString) -> PathBuf {
        let mut name = self.before.clone();
        name.push(number.to_string() + &self.after);
        name.into()
    }

    /// The number in `path`, if it is one of these names.
    pub fn number_in(&self, path: &Path) -> Option<u64> {
        let rest = path.as_os_str().as_encoded_bytes().strip_prefix(self.before.as_encoded_bytes())?;
        let number = str::from_utf8(rest).ok()?.strip_suffix(&self.after)?.parse().ok()?;
        (self.with(number) == path).then_some(number)
    }

    /// Each way to read `path` as having the number `index`, from the end of the path on.
    fn each_of(path: &Path, index: u64) -> Vec<Self> {
        let (name, index) = (path.to_str().unwrap_or_default(), index.to_string());
        let is_digit = |letter: char| letter.is_ascii_digit();
        let sides =
            name.rmatch_indices(&index).map(|(start, _)| (&name[..start], &name[start + index.len()..]));
        let whole_numbers =
            sides.filter(|(before, after)| !before.ends_with(is_digit) && !after.starts_with(is_digit));
        whole_numbers.map(|(before, after)| Self { before: before.into(), after: after.to_owned() }).collect()
    }
}

impl Gathering {
    /// The names that most files of its main number of shards have, or else new names beside the first of those.
    pub fn naming(&self) -> Naming {
        let shards = self.shards();
        let own = Vec::from_iter(self.files.iter().filter(|(_, shard)| shard.count() == shards));
        let is_kept = |naming: &Naming| {
            let named = own.iter().filter(|(path, shard)| naming.number_in(path) == Some(shard.index()));
            let is_in_the_way = |(path, shard): &(PathBuf, crate::Shard)| {
                let number = naming.number_in(path).filter(|&number| number < shards);
                number.is_some_and(|number| (number, shards) != (shard.index(), shard.count()))
            };
            // A number in the name of a folder may be chance, unless a second folder bears it out.
            let least = if naming.after.contains(std::path::is_separator) { 2 } else { 1 };
            named.count() >= least.max(own.len() / 2 + 1) && !self.files.iter().any(is_in_the_way)
        };
        let (first, shard) = own[0];
        let kept = Naming::each_of(first, shard.index()).into_iter().find(is_kept);
        kept.unwrap_or_else(|| Naming::new(first.parent().unwrap_or(Path::new("")), shards))
    }
}

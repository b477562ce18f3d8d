//! An output file that a killed batch can go on with.
//!
//! Answers go to `FILE.partial`, which becomes `FILE` once they are all there. The checkpoint holds how many
//! bytes of it are good, and their checksum. Any after those are from a run that was killed, and are cut off.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crc32fast::Hasher;

use super::file::{Decoder, Encoder, Header, Schedule, Store, sync_folder};
use super::{Error, Shard};
use crate::engine::Digest;

pub(super) const PLAN: &str = "batch-1";

pub(crate) struct Transcript {
    store: Store,
    header: Header,
    schedule: Schedule,
    /// When the last save was, and how long after it the next is due.
    saved: (Instant, Duration),
    /// The partial file; `None` if an earlier run finished it.
    file: Option<File>,
    paths: [PathBuf; 2],
    bytes: u64,
    checksum: Hasher,
    /// The batch's own totals, which say where it goes on.
    totals: Vec<u64>,
}

impl Transcript {
    /// Opens `output` where `checkpoint` says that the batch with this `identity` left off.
    pub(crate) fn open(
        (checkpoint, save_every): (&Path, Duration),
        output: &Path,
        identity: (String, Digest),
        shard: Shard,
    ) -> Result<Self, Error> {
        if fs::metadata(output).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::Invalid(format!(
                "{}: only a plain file can be resumed; name one",
                output.display()
            )));
        }
        let mut store = Store::open(checkpoint)?;
        let header =
            Header { instance: identity.0, plan: PLAN.to_owned(), fingerprint: identity.1.finish(), shard };
        let decode = |body: Vec<u8>| {
            let input = &mut Decoder(&body);
            Some((input.number()?, input.number()?, input.list(Decoder::number)?))
        };
        let (bytes, checksum, totals) = match store.take_saved(&header)? {
            Some(body) => decode(body).ok_or_else(|| Error::Damaged(checkpoint.to_owned()))?,
            None => (0, Hasher::new().finalize(), Vec::new()),
        };

        let output = fs::canonicalize(output).unwrap_or_else(|_| output.to_owned());
        let mut partial = output.clone().into_os_string();
        partial.push(".partial");
        let mut schedule = Schedule::new(save_every);
        let mut transcript = Self {
            store,
            header,
            saved: (Instant::now(), schedule.wait_after(0)),
            schedule,
            file: None,
            paths: [partial.into(), output],
            bytes,
            checksum: Hasher::new_with_initial_len(checksum, bytes),
            totals,
        };
        transcript.reopen()?;
        Ok(transcript)
    }

    fn reopen(&mut self) -> Result<(), Error> {
        let [partial, output] = &self.paths;
        let failure = |cause| Error::Save { path: partial.clone(), cause };
        if self.bytes == 0 || self.begins(partial).is_some() {
            let mut file =
                File::options().write(true).create(true).truncate(false).open(partial).map_err(failure)?;
            file.set_len(self.bytes).and_then(|()| file.seek(io::SeekFrom::End(0))).map_err(failure)?;
            self.file = Some(file);
        } else if self.begins(output) != Some(self.bytes) {
            let reason = format!(
                "the answers that it counts are not in {}; restore that file, or delete the checkpoint to start over",
                partial.display()
            );
            return Err(Error::Mismatch { path: self.store.path.clone(), reason });
        }
        Ok(())
    }

    /// The length of the file at `path`, if it begins with the good bytes.
    fn begins(&self, path: &Path) -> Option<u64> {
        let file = File::open(path).ok()?;
        let (mut good, mut checksum, mut block) = ((&file).take(self.bytes), Hasher::new(), vec![0; 1 << 16]);
        while let length @ 1.. = good.read(&mut block).ok()? {
            checksum.update(&block[..length]);
        }
        (good.limit() == 0 && checksum.finalize() == self.checksum.clone().finalize())
            .then_some(file.metadata().ok()?.len())
    }

    /// The totals that came with the latest text; none at first.
    pub(crate) fn totals(&self) -> &[u64] {
        &self.totals
    }

    /// Adds `text`, after which the batch has these `totals`, and saves if it is time.
    pub(crate) fn append(&mut self, text: &[u8], totals: Vec<u64>) -> Result<(), Error> {
        let [partial, output] = &self.paths;
        let failure = |cause| Error::Save { path: partial.clone(), cause };
        let file = match &mut self.file {
            Some(file) => file,
            // Someone has renamed the partial file by hand.
            closed => closed.insert(
                fs::rename(output, partial)
                    .and_then(|()| File::options().append(true).open(partial))
                    .map_err(failure)?,
            ),
        };
        file.write_all(text).map_err(failure)?;
        self.checksum.update(text);
        (self.bytes, self.totals) = (self.bytes + text.len() as u64, totals);
        if self.saved.0.elapsed() >= self.saved.1 { self.save() } else { Ok(()) }
    }

    /// Saves, and gives the output its name if it `is_whole`.
    pub(crate) fn close(mut self, is_whole: bool) -> Result<(), Error> {
        self.save()?;
        let [partial, output] = &self.paths;
        if is_whole && self.file.take().is_some() {
            fs::rename(partial, output).map_err(|cause| Error::Save { path: output.clone(), cause })?;
            sync_folder(output);
        }
        Ok(())
    }

    /// The answers reach the disk before the checkpoint that counts them.
    fn save(&mut self) -> Result<(), Error> {
        let synced = self.file.iter().try_for_each(File::sync_data);
        synced.map_err(|cause| Error::Save { path: self.paths[0].clone(), cause })?;
        let mut body = Encoder::default();
        body.number(self.bytes);
        body.number(self.checksum.clone().finalize());
        body.size(self.totals.len());
        self.totals.iter().for_each(|&total| body.number(total));
        self.store.save(&self.header, &body.0)?;
        self.saved = (Instant::now(), self.schedule.wait_after(0));
        Ok(())
    }
}

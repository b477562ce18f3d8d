//! An output file that a killed batch can go on with.
//!
//! Answers go to `FILE.partial`, which becomes `FILE` once they are all there. The checkpoint holds how many
//! bytes of it are good, and their checksum. Any after those are from a run that was killed, and are cut off.
//! The partial file is always plain. If the name ends in `.gz`, it is gzipped at the end.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use backtrail_engine::{Digest, Monitor};
use backtrail_io::files::{Draft, Lock, Packer, Target, names_gzip};
use crc32fast::Hasher;
use flate2::read::MultiGzDecoder;

use super::file::{Decoder, Encoder, Header, Schedule, Store, output};
use super::{Error, Shard};

pub(super) const PLAN: &str = "batch-1";

/// A batch's output, and the checkpoint that says how much of it is good.
#[doc(hidden)]
pub struct Transcript {
    store: Store,
    header: Header,
    schedule: Schedule,
    saved_at: Instant,
    /// How long after the last save the next is due.
    wait: Duration,
    /// The partial file; `None` if an earlier run finished it.
    draft: Option<Draft>,
    output: Target,
    /// As the user gave it, which a link may make another than the target's.
    name: PathBuf,
    bytes: u64,
    checksum: Hasher,
    /// The batch's own totals, which say where it goes on.
    totals: Vec<u64>,
    is_guarded: bool,
    monitor: Monitor,
    _lock: Lock,
}

impl Transcript {
    /// Opens `output` where `checkpoint` says that the batch with this `identity` left off.
    pub fn open(
        (checkpoint, save_every): (&Path, Duration),
        output: &Path,
        identity: (String, Digest),
        shard: Option<Shard>,
        monitor: Monitor,
    ) -> Result<Self, Error> {
        if fs::metadata(output).is_ok_and(|metadata| !metadata.is_file()) {
            let reason = "only a plain file can be resumed; name one";
            return Err(Error::Invalid(format!("{}: {reason}", output.display())));
        }
        let mut store = Store::open(checkpoint)?;
        let header = Header {
            instance: identity.0,
            plan: PLAN.to_owned(),
            fingerprint: identity.1.finish(),
            shard: shard.unwrap_or(Shard::WHOLE),
        };
        let decode = |body: Vec<u8>| {
            let input = &mut Decoder(&body);
            Some((input.number()?, input.number()?, input.list(Decoder::number)?))
        };
        let (bytes, checksum, totals) = match store.take_saved(&header)? {
            Some(body) => decode(body).ok_or_else(|| Error::Damaged(checkpoint.to_owned()))?,
            None => (0, Hasher::new().finalize(), Vec::new()),
        };

        let name = output.to_owned();
        let (output, lock) = output::claim(output, shard, bytes == 0)?;
        let mut schedule = Schedule::new(save_every);
        let mut transcript = Self {
            store,
            header,
            saved_at: Instant::now(),
            wait: schedule.wait_after(0),
            schedule,
            draft: None,
            output,
            name,
            bytes,
            checksum: Hasher::new_with_initial_len(checksum, bytes),
            totals,
            is_guarded: false,
            monitor,
            _lock: lock,
        };
        transcript.draft = transcript.find_draft()?;
        Ok(transcript)
    }

    /// Makes every other run refuse to replace the partial file, once that has text.
    pub fn guarded(self) -> Self {
        Self { is_guarded: true, ..self }
    }

    fn find_draft(&self) -> Result<Option<Draft>, Error> {
        let partial = self.output.partial();
        let draft = if self.bytes == 0 {
            Draft::create(partial.clone(), &self.output).map(Draft::kept)
        } else if File::open(&partial).is_ok_and(|file| self.starts_well(file)) {
            Draft::reopen(partial.clone(), &self.output, self.bytes)
        } else if self.is_finished() {
            return Ok(None);
        } else {
            let reason = format!(
                "the answers that it counts are not in {}; restore that file, or delete the checkpoint to start over",
                partial.display()
            );
            return Err(Error::Mismatch { path: self.store.path.clone(), reason });
        };
        draft.map(Some).map_err(Error::saving(&partial))
    }

    /// Whether the output holds the good bytes and no more, plain or gzipped.
    fn is_finished(&self) -> bool {
        let is_all =
            |text: &mut dyn Read| self.starts_well(&mut *text) && matches!(text.read(&mut [0]), Ok(0));
        let open = || File::open(self.output.path());
        open().is_ok_and(|mut file| is_all(&mut file))
            || open().is_ok_and(|file| is_all(&mut MultiGzDecoder::new(file)))
    }

    /// Whether `text` begins with the good bytes.
    fn starts_well(&self, text: impl Read) -> bool {
        let (mut good, mut checksum, mut block) = (text.take(self.bytes), Hasher::new(), vec![0; 1 << 16]);
        while let Ok(length @ 1..) = good.read(&mut block) {
            checksum.update(&block[..length]);
        }
        good.limit() == 0 && checksum.finalize() == self.checksum.clone().finalize()
    }

    /// The file that has the text so far.
    pub fn path(&self) -> PathBuf {
        if self.draft.is_some() { self.output.partial() } else { self.output.path().to_owned() }
    }

    /// The totals that came with the latest text; none at first.
    pub fn totals(&self) -> &[u64] {
        &self.totals
    }

    /// Adds `text`, after which the batch has these `totals`, and saves if it is time.
    pub fn append(&mut self, text: &[u8], totals: Vec<u64>) -> Result<(), Error> {
        let _saving = self.monitor.saving();
        self.write(text).map_err(|cause| Error::Save { path: self.output.partial(), cause })?;
        self.checksum.update(text);
        let needs_guard = self.is_guarded && self.bytes == 0 && !text.is_empty();
        (self.bytes, self.totals) = (self.bytes + text.len() as u64, totals);
        if needs_guard || self.saved_at.elapsed() >= self.wait { self.save() } else { Ok(()) }
    }

    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        let draft = match &mut self.draft {
            Some(draft) => draft,
            // There is more to write, so someone has given the partial file its final name by hand.
            None => {
                fs::rename(self.output.path(), self.output.partial())?;
                self.draft.insert(Draft::reopen(self.output.partial(), &self.output, self.bytes)?)
            }
        };
        draft.write_all(text)
    }

    /// Saves, and gives the output its name if it `is_whole`.
    pub fn close(mut self, is_whole: bool) -> Result<(), Error> {
        let _saving = self.monitor.saving();
        self.save()?;
        match self.draft.take() {
            Some(draft) if is_whole => {
                let finished = self.finish(draft).and_then(|()| output::lift_guard(&self.output));
                finished.map_err(Error::saving(self.output.path()))
            }
            _ => Ok(()),
        }
    }

    fn finish(&self, partial: Draft) -> io::Result<()> {
        if !names_gzip(&self.name) {
            return partial.commit();
        }
        let mut packer = Packer::new(Draft::new(self.output.path())?, &self.name);
        io::copy(&mut File::open(self.output.partial())?, &mut packer)?;
        packer.finish()?.commit()?;
        fs::remove_file(self.output.partial())
    }

    /// Saves now. The answers reach the disk before the checkpoint that counts them.
    fn save(&mut self) -> Result<(), Error> {
        if let Some(draft) = &self.draft {
            draft.sync().map_err(Error::saving(&self.output.partial()))?;
        }
        let mut body = Encoder::default();
        body.number(self.bytes);
        body.number(self.checksum.clone().finalize());
        body.size(self.totals.len());
        self.totals.iter().for_each(|&total| body.number(total));
        self.store.save(&self.header, &body.0)?;
        // Any sooner, and a run that was killed before this save would be kept from its own file.
        if self.is_guarded && self.bytes > 0 && self.draft.is_some() {
            output::post_guard(&self.output).map_err(Error::saving(&self.output.guard()))?;
        }
        (self.saved_at, self.wait) = (Instant::now(), self.schedule.wait_after(0));
        Ok(())
    }
}

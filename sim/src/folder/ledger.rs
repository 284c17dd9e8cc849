//! What a run has written so far. The files and the totals move on together, so a checkpoint never splits them.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::FORMAT;
use crate::Error;
use crate::error::{Result, require};
use crate::figures::totals::Totals;
use crate::play::pool::Sink;
use crate::play::worker::Stretch;

/// A point that a run can go on from: cut its files back to these lengths, and play from `next_deal`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    format: u32,
    pub(crate) next_deal: u64,
    games_csv_bytes: Option<u64>,
    pub(super) log: Option<LogMark>,
    /// By cell.
    pub(crate) totals: Vec<Totals>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LogMark {
    pub(super) path: String,
    bytes: u64,
}

/// A file that only grows.
#[derive(Debug)]
pub(crate) struct Stream {
    file: File,
    path: PathBuf,
    length: u64,
}

impl Stream {
    /// A new file that starts with `header`.
    pub(super) fn create(path: PathBuf, header: &[u8]) -> Result<Self> {
        let file = File::create_new(&path).map_err(|cause| Error::cannot_write(&path, cause))?;
        let mut stream = Self { file, path, length: header.len() as u64 };
        stream.append(header)?;
        Ok(stream)
    }

    /// Opens the move log. An empty file or a device will do, but nothing is written over.
    pub(crate) fn log(path: &Path) -> Result<Self> {
        let taken = path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        require!(!taken, "{} already exists, and a log is never overwritten; choose another --log", path.display());
        let open = || {
            path.parent().map(std::fs::create_dir_all).transpose()?;
            File::options().create(true).append(true).open(path)
        };
        let file = open().map_err(|cause| Error::bad_input(Error::cannot_write(path, cause)))?;
        Ok(Self { file, path: path.to_owned(), length: 0 })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::cannot_write(&self.path, cause))
    }
}

pub(crate) struct Ledger {
    next_deal: u64,
    totals: Vec<Totals>,
    games: Option<Stream>,
    log: Option<Stream>,
}

impl Ledger {
    pub(crate) fn new(totals: Vec<Totals>, games: Option<Stream>, log: Option<Stream>) -> Self {
        Self { next_deal: 0, totals, games, log }
    }

    /// Second handles on the files, to push them to disk without holding up the threads that write.
    pub(crate) fn handles(&self) -> Vec<File> {
        self.games.iter().chain(&self.log).filter_map(|stream| stream.file.try_clone().ok()).collect()
    }
}

impl Sink for Ledger {
    type Snapshot = Checkpoint;

    fn take(&mut self, stretch: &Stretch) -> Result<()> {
        let mut streams = [(&mut self.games, &stretch.csv), (&mut self.log, &stretch.log)];
        let written = streams
            .iter_mut()
            .try_for_each(|(stream, text)| stream.as_mut().map_or(Ok(()), |stream| stream.append(text)));
        for (stream, text) in streams {
            let Some(stream) = stream else { continue };
            if written.is_ok() {
                stream.length += text.len() as u64;
            } else {
                // Leave no torn line. If even this fails, the checkpoint still says where the good part ends.
                let _ = stream.file.set_len(stream.length);
            }
        }
        written?;
        self.next_deal = stretch.deals.end;
        self.totals.iter_mut().zip(&stretch.totals).for_each(|(totals, more)| totals.absorb(more));
        Ok(())
    }

    fn snapshot(&self) -> Checkpoint {
        Checkpoint {
            format: FORMAT,
            next_deal: self.next_deal,
            games_csv_bytes: self.games.as_ref().map(|games| games.length),
            log: self.log.as_ref().map(|log| LogMark { path: log.path.display().to_string(), bytes: log.length }),
            totals: self.totals.clone(),
        }
    }
}

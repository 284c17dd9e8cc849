//! `measurements.jsonl`: the results of each tournament that a tuning or a strategy run has finished, or the review of
//! each game of a playtest.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use salad_base::files::read;
use salad_base::{Error, Result, require};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::OPTIONS;
use super::lines::BOM;

pub const JOURNAL: &str = "measurements.jsonl";

const MAX_BYTES: u64 = 1 << 31;

#[derive(Serialize, Deserialize)]
struct JournalLine {
    /// The checksum of the two other fields.
    crc32: u32,
    /// What these are the results of: a text that stands for everything that decides them.
    of: String,
    results: Value,
}

/// The file only ever grows. A line that is cut short or edited counts as missing, so its games are played again.
pub struct Journal {
    path: PathBuf,
    file: File,
    /// The results in each sound line, as JSON text, by what they are the results of.
    known: HashMap<String, String>,
    /// Whether the file ends within a line.
    is_torn: bool,
}

impl Journal {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(JOURNAL);
        require!(!path.is_symlink(), "{} is a link; remove it", path.display());
        let file = File::options().append(true).create(true).open(&path);
        let file = file.map_err(|cause| Error::cannot_write(&path, cause))?;
        let text = read(&path, "measurements", MAX_BYTES)?;
        let lines = text.strip_prefix(BOM).unwrap_or(&text).split(|&byte| byte == b'\n');
        let lines = lines.filter_map(|line| serde_json::from_slice(line).ok());
        let sound = lines.filter_map(|JournalLine { crc32, of, results }| {
            let results = results.to_string();
            (crc32 == checksum(&of, &results)).then_some((of, results))
        });
        Ok(Self { known: sound.collect(), is_torn: text.last().is_some_and(|&last| last != b'\n'), path, file })
    }

    /// Ties the journal to the `fingerprint` of its run's options, or refuses if it is tied to another. A journal of an
    /// earlier release has no fingerprint, and takes this one.
    pub fn belong_to(&mut self, fingerprint: &str) -> Result<()> {
        let Some(own) = self.get::<String>(OPTIONS) else { return self.add(OPTIONS.to_owned(), &fingerprint) };
        require!(own == fingerprint, "its {OPTIONS} or its deck has been changed since it began");
        Ok(())
    }

    pub fn get<T: for<'de> Deserialize<'de>>(&self, of: &str) -> Option<T> {
        serde_json::from_str(self.known.get(of)?).ok()
    }

    pub fn add(&mut self, of: String, results: &impl Serialize) -> Result<()> {
        let results = serde_json::to_value(results).map_err(Error::failed)?;
        let text = results.to_string();
        let line = JournalLine { crc32: checksum(&of, &text), of, results };
        let start = if std::mem::take(&mut self.is_torn) { "\n" } else { "" };
        let written = format!("{start}{}\n", serde_json::to_string(&line).map_err(Error::failed)?);
        self.file.write_all(written.as_bytes()).map_err(|cause| Error::cannot_write(&self.path, cause))?;
        self.known.insert(line.of, text);
        Ok(())
    }
}

fn checksum(of: &str, results: &str) -> u32 {
    crc32fast::hash([of, results].concat().as_bytes())
}

//! Decides whether a resumed run goes on with its move log, which is the one file that may lie outside its folder.

use std::path::{Path, PathBuf};

use salad_base::Result;
use salad_base::files::is_device;

use super::repair::{Inspector, Repair, changed};
use crate::store::checkpoint::{Checkpoint, LogMark};
use crate::store::inspect::ExpectedLines;
use crate::store::lines::{LOG_LINE, begins_like, first_line};
use crate::store::{self, Folder};

pub(super) struct Log<'a> {
    pub(super) folder: &'a Folder,
    pub(super) mark: &'a LogMark,
    /// `None` if the run has no `games.csv`. Otherwise, the last game that the file holds beyond the checkpoint, if
    /// any.
    pub(super) csv_reaches: Option<Option<u64>>,
    pub(super) has_programs: bool,
}

impl Log<'_> {
    fn path(&self) -> PathBuf {
        self.folder.path.join(&self.mark.path)
    }

    /// What the log needs, or else why the run goes on without it.
    pub(super) fn inspect<'a>(
        &self,
        inspector: &mut Inspector<'_, '_>,
        expected: ExpectedLines<'a>,
    ) -> Result<Result<Repair<'a>, String>> {
        let path = self.path();
        let without = |why: &str| Ok(Err(format!("{} {why}, so the run goes on without one", path.display())));
        let inside = self.is_inside();
        let begins_right = match &self.mark.first_line {
            _ if inside => !path.exists() || begins_like(&path, LOG_LINE),
            _ if is_device(&path) => false,
            Some(known) => first_line(&path).as_ref() == Some(known),
            None => self.mark.bytes == 0 && begins_like(&path, LOG_LINE),
        };
        if !begins_right {
            return without("is no longer the run's log");
        }
        if let Some(original) = self.original().filter(|_| !inside) {
            return without(&format!("is the log of {}, which this run is a copy of", original.display()));
        }
        match inspector.inspect(&path, expected)? {
            Some(repair) if inside || repair.cuts_to().is_none_or(|last| self.wrote_up_to(last)) => Ok(Ok(repair)),
            Some(_) => without("has games that another run added to the log"),
            None if inside => Err(changed(&self.folder.path, &path, self.has_programs)),
            None => without("has been changed, and is no longer the run's log"),
        }
    }

    /// Whether the log is in the run's own folder.
    fn is_inside(&self) -> bool {
        let path = self.path();
        let home = path.parent().and_then(|parent| parent.canonicalize().ok());
        !path.is_symlink() && home.is_some_and(|home| home.starts_with(self.folder.full_path()))
    }

    /// Whether the folder is where it was when it wrote the log, and so is no copy.
    fn is_owner(&self) -> bool {
        self.mark.owner.as_ref().is_some_and(|owner| Path::new(owner) == self.folder.full_path())
    }

    /// The run that this one was copied from, if that run still writes to the same log.
    fn original(&self) -> Option<&Path> {
        let owner = Path::new(self.mark.owner.as_ref().filter(|_| !self.is_owner())?);
        let theirs: Checkpoint = Folder::unlocked(owner).checkpoint().ok()??;
        (theirs.log?.path == self.mark.path).then_some(owner)
    }

    /// Whether lines beyond the checkpoint, up to this game, are from this run's own last moments.
    fn wrote_up_to(&self, game: u64) -> bool {
        // A game's rows are written before its line.
        let by_rows = self.csv_reaches.map(|reaches| reaches.is_some_and(|last| game <= last));
        let format_1 = self.mark.crc32.is_none();
        !store::is_complete(&self.folder.path) && (self.is_owner() || by_rows.unwrap_or(format_1))
    }
}

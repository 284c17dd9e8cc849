//! Keeps two processes, on one host or on several, from writing to one run.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use salad_base::files::sync;
use salad_base::{Error, Result, Subject, require};
use same_file::Handle;

/// The lock is on a file, because NFS shares no lock on a folder between hosts.
const LOCK: &str = ".lock";

/// The operating system releases the lock however the process ends. Where the file system has no locks, a run goes
/// without.
#[derive(Debug)]
pub(crate) struct Lock {
    path: PathBuf,
    file: Handle,
    /// Whether to remove the file when the lock is dropped. A file that a killed process left stays until the folder is
    /// changed.
    remove: bool,
}

impl Lock {
    pub(super) fn take(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK);
        require!(!path.is_symlink(), "{} is a link; remove it", path.display());
        loop {
            let remove = !path.exists();
            let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
            let file = file.and_then(Handle::from_file).map_err(|cause| Error::cannot_write(&path, cause))?;
            refuse_if_held(folder, file.as_file().try_lock())?;
            // The last holder may have removed the file after it was opened here, and before it was locked.
            if Handle::from_path(&path).is_ok_and(|named| named == file) {
                return Ok(Self { path, file, remove });
            }
        }
    }

    /// Refuses a folder that another process is writing to. It writes nothing, and holds nothing.
    pub(crate) fn check_free(folder: &Path) -> Result<()> {
        File::open(folder.join(LOCK)).map_or(Ok(()), |file| refuse_if_held(folder, file.try_lock_shared()))
    }

    /// Whether a process began to set a run up here, and did not finish.
    pub(super) fn marks_a_start(folder: &Path) -> bool {
        folder.join(LOCK).metadata().is_ok_and(|found| found.len() > 0)
    }

    /// While this mark stands, the run's files are the holder's own to make again.
    pub(super) fn mark_start(&mut self) -> Result<()> {
        self.remove = false;
        let marked = self.file.as_file().write_all(b"setting up\n").and_then(|()| sync(self.file.as_file()));
        marked.map_err(|cause| Error::cannot_write(&self.path, cause))
    }

    /// Says that the folder is a run now, or is as it was found.
    pub(super) fn clear_start(&mut self) -> Result<()> {
        self.remove = true;
        self.file.as_file().set_len(0).map_err(|cause| Error::cannot_write(&self.path, cause))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.remove {
            // A lock file that cannot be removed stands in nobody's way.
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn refuse_if_held(folder: &Path, locked: Result<(), TryLockError>) -> Result<()> {
    if !matches!(locked, Err(TryLockError::WouldBlock)) {
        return Ok(());
    }
    let message = format!("another salad is writing to {}; let it finish, or stop it", folder.display());
    Err(Error::bad_input(message).about(Subject::Run))
}

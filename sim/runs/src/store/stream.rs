//! A file of lines that only grows: `games.csv`, or the move log.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use salad_base::files::{sync, sync_folder_of};
use salad_base::{Error, ErrorKind, Result, require};

/// The length and the hash of a file's content, which are enough to know it again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Content {
    pub bytes: u64,
    pub(crate) crc32: u32,
}

impl Content {
    /// The same content with more at its end. A CRC can go on from its value, which a checkpoint needs.
    pub fn and(self, more: &[u8]) -> Self {
        let mut crc = crc32fast::Hasher::new_with_initial(self.crc32);
        crc.update(more);
        Self { bytes: self.bytes + more.len() as u64, crc32: crc.finalize() }
    }
}

pub(crate) fn check_new_log(path: &Path) -> Result<()> {
    let taken = path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
    require!(!taken, "{} already exists, and a log is never overwritten; choose another --log", path.display());
    Ok(())
}

#[derive(Debug)]
pub struct Stream {
    pub file: File,
    pub path: PathBuf,
    /// The part of the file that counts. Any bytes beyond it are from a write that has not been confirmed.
    pub content: Content,
}

impl Stream {
    /// Opens a file that holds this content, and cuts off any more. Makes the file if need be.
    pub fn open(path: PathBuf, content: Content) -> Result<Self> {
        let open = || {
            let file = File::options().create(true).append(true).open(&path)?;
            if file.metadata()?.is_file() && !salad_base::files::is_device(&path) {
                sync_folder_of(&path)?;
            }
            Ok(file)
        };
        let file = open().map_err(|cause| Error::cannot_write(&path, cause))?;
        let stream = Self { file, path, content };
        stream.cut()?;
        Ok(stream)
    }

    /// Opens a new move log. An empty file or a device will do, but nothing is written over.
    pub(crate) fn new_log(path: &Path) -> Result<Self> {
        check_new_log(path)?;
        let folder =
            path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|cause| Error::cannot_write(path, cause));
        let log = folder.and_then(|()| Self::open(path.to_owned(), Content::default()));
        log.map_err(|error| error.with_kind(ErrorKind::BadInput))
    }

    /// A file with no name in this folder, which goes when it is closed, however the process ends.
    pub(crate) fn scratch(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(|cause| Error::cannot_write(folder, cause))?;
        Ok(Self { file, path: folder.to_owned(), content: Content::default() })
    }

    /// Writes bytes that do not count until `content` says so.
    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::cannot_write(&self.path, cause))
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        self.content = self.content.and(bytes);
        Ok(())
    }

    /// Appends all that a reader of the file `from` has.
    pub fn copy(&mut self, from: &Path, reader: impl Read) -> Result<()> {
        let mut reader = BufReader::with_capacity(1 << 20, reader);
        loop {
            let bytes = reader.fill_buf().map_err(|cause| Error::cannot_read(from, cause))?;
            let length = bytes.len();
            if length == 0 {
                return Ok(());
            }
            self.append(bytes)?;
            reader.consume(length);
        }
    }

    /// Drops the bytes that do not count.
    pub fn cut(&self) -> Result<()> {
        let cut = || {
            let found = self.file.metadata()?;
            if found.is_file() && found.len() > self.content.bytes {
                // On Windows, a handle that appends may not cut.
                File::options().write(true).open(&self.path)?.set_len(self.content.bytes)?;
            }
            Ok(())
        };
        cut().map_err(|cause| Error::cannot_write(&self.path, cause))
    }

    /// A second handle, to [`sync`](Self::sync) the stream without holding up the threads that write. `None` for a pipe
    /// or a terminal, which cannot be synced and need not be.
    pub(crate) fn syncer(&self) -> Result<Option<Self>> {
        let handle = || self.file.metadata()?.is_file().then(|| self.file.try_clone()).transpose();
        let file = handle().map_err(|cause: io::Error| Error::cannot_write(&self.path, cause))?;
        Ok(file.map(|file| Self { file, path: self.path.clone(), content: self.content }))
    }

    /// Waits until all that has been written is on the disk.
    pub fn sync(&self) -> Result<()> {
        sync(&self.file).map_err(|cause| Error::cannot_write(&self.path, cause))
    }
}

//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result, Subject, require};

/// Reads a whole file that may be no larger than `limit`.
pub fn read(path: &Path, what: &str, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(|cause| {
        Error::invalid(cause)
            .within(format!("cannot read the {what} {}", path.display()))
            .and(neighbour(path))
            .about(Subject::File)
    })?;
    require!(bytes.len() as u64 <= limit, "the {what} {} is over the limit of {} MB", path.display(), limit >> 20);
    Ok(bytes)
}

/// A suggestion from the same folder, for a file that is not there.
fn neighbour(path: &Path) -> String {
    let suggest = || {
        let folder = path.parent().filter(|_| !path.exists())?;
        let entries = fs::read_dir(Path::new(".").join(folder)).ok()?.take(1000);
        let names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        let meant = salad_engine::internal::nearest(path.file_name()?.to_str()?, &names)?;
        Some(format!("; did you mean {}?", folder.join(meant).display()))
    };
    suggest().unwrap_or_default()
}

/// What becomes of a file that already has the name to be written.
#[derive(Clone, Copy)]
pub enum Existing {
    /// The new content takes the file's place.
    Replace,
    /// The file stays as it is, and the new content goes beside it, as in `me.new.toml`.
    Keep,
}

/// The one way in which salad writes a whole file. `fill` writes a temporary file, which gets its name only once it is
/// complete and on the disk. So whatever stops the program, the name has either its old content or all of the new.
///
/// Returns the path that the file got, and the open file.
pub fn write(
    path: &Path,
    existing: Existing,
    fill: &mut dyn FnMut(&mut File) -> io::Result<()>,
) -> io::Result<(PathBuf, File)> {
    let open = |draft: &Path| File::options().read(true).write(true).create_new(true).open(draft);
    let mut draft = tempfile::Builder::new().prefix(".salad-").make_in(folder_of(path), open)?;
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    let mut name = path.to_owned();
    let file = match existing {
        Existing::Replace => draft.persist(path)?,
        Existing::Keep => match draft.persist_noclobber(path) {
            Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => {
                name = free_name(path, "new");
                refusal.file.persist_noclobber(&name)?
            }
            placed => placed?,
        },
    };
    sync_folder_of(path).map(|()| (name, file))
}

/// Writes a file in place of any that has its name.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    replace_from(path, &mut { content })
}

/// The same with all that a reader has.
pub fn replace_from(path: &Path, content: &mut dyn Read) -> Result<()> {
    let written = write(path, Existing::Replace, &mut |file| io::copy(content, file).map(drop));
    written.map(drop).map_err(|cause| Error::cannot_write(path, cause))
}

/// Writes a file that replaces none, and returns the path that it got.
pub fn create(path: &Path, content: &[u8]) -> Result<PathBuf> {
    let written = write(path, Existing::Keep, &mut |file| file.write_all(content));
    written.map(|(path, _)| path).map_err(|cause| Error::cannot_write(path, cause))
}

/// Makes a new file's name last through a power cut.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    // Windows cannot open a folder, and keeps names by itself.
    if cfg!(windows) {
        return Ok(());
    }
    File::open(folder_of(path))?.sync_all()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A name beside a file that nothing has yet, such as `games.edited.csv`.
pub fn free_name(path: &Path, word: &str) -> PathBuf {
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let name = |copy: u64| {
        let number = if copy == 1 { String::new() } else { format!("-{copy}") };
        path.with_extension(format!("{word}{number}{extension}"))
    };
    (1..).map(name).find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

pub fn is_device(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|device| path.starts_with(device))
}

/// The room on the disk that a path is on, where that can be known.
#[cfg(unix)]
pub fn free_bytes(path: &Path) -> Option<u64> {
    let room = rustix::fs::statvfs(path).ok()?;
    Some(room.f_bavail.saturating_mul(room.f_frsize))
}

#[cfg(not(unix))]
pub fn free_bytes(_: &Path) -> Option<u64> {
    None
}

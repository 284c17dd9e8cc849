//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result, Subject, require};

/// Reads a whole file of at most `limit` bytes. `what` names the file in errors, as in "cannot read the deck".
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

/// For a missing file, "; did you mean ...?" with a similar name in the same folder. Otherwise the text is empty.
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

/// What to do when the file to be written already exists.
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
/// Returns the path that the file got, which [`Existing::Keep`] may change, and the open file.
pub fn write(
    path: &Path,
    existing: Existing,
    fill: &mut dyn FnMut(&mut File) -> io::Result<()>,
) -> io::Result<(PathBuf, File)> {
    let open = |draft: &Path| File::options().read(true).write(true).create_new(true).open(draft);
    let mut draft = tempfile::Builder::new().prefix(".salad-").make_in(folder_of(path), open)?;
    fill(draft.as_file_mut())?;
    if_supported(draft.as_file().sync_all())?;
    let mut name = path.to_owned();
    let file = match existing {
        Existing::Replace => {
            // On Windows, `persist` refuses to replace a file that another process is reading, and `rename` does not.
            fs::rename(draft.path(), path)?;
            draft.disable_cleanup(true);
            draft.into_file()
        }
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

/// Writes a file safely, replacing any file of that name.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    replace_from(path, &mut { content })
}

/// As [`replace`], with the content taken from a reader.
pub fn replace_from(path: &Path, content: &mut dyn Read) -> Result<()> {
    let written = write(path, Existing::Replace, &mut |file| io::copy(content, file).map(drop));
    written.map(drop).map_err(|cause| Error::cannot_write(path, cause))
}

/// Writes a file safely, under another name if the name is taken. Returns the path that the file got.
pub fn create(path: &Path, content: &[u8]) -> Result<PathBuf> {
    let written = write(path, Existing::Keep, &mut |file| file.write_all(content));
    written.map(|(path, _)| path).map_err(|cause| Error::cannot_write(path, cause))
}

/// Waits until a file's content is on the disk, so that it survives a power cut.
pub fn sync(file: &File) -> io::Result<()> {
    if_supported(file.sync_data())
}

/// On macOS a sync asks the drive to empty its cache. A network share cannot do that, which counts as no failure.
fn if_supported(synced: io::Result<()>) -> io::Result<()> {
    const ENOTSUP_ON_MACOS: i32 = 45;
    match synced {
        Err(cause) if cfg!(target_os = "macos") && cause.raw_os_error() == Some(ENOTSUP_ON_MACOS) => Ok(()),
        synced => synced,
    }
}

/// Syncs the folder that holds `path`, so that a new file's name survives a power cut.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file, and makes names durable by itself.
    if cfg!(windows) {
        return Ok(());
    }
    if_supported(File::open(folder_of(path))?.sync_all())
}

/// The folder that holds `path`, which is `.` for a bare file name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An unused name beside `path`. For `games.csv` and the word "edited" it is `games.edited.csv`, or else
/// `games.edited-2.csv`, and so on.
pub fn free_name(path: &Path, word: &str) -> PathBuf {
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let name = |copy: u64| {
        let number = if copy == 1 { String::new() } else { format!("-{copy}") };
        path.with_extension(format!("{word}{number}{extension}"))
    };
    (1..).map(name).find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

/// Whether a path names a stream such as `/dev/stdout`, and not an ordinary file.
pub fn is_device(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|device| path.starts_with(device))
}

/// The free space on the disk that holds `path`, if the system tells it.
pub fn free_bytes(path: &Path) -> Option<u64> {
    fs4::available_space(path).ok()
}

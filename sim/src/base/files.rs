//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::base::{Error, Result, Subject, require};

/// Reads a whole file that may be no larger than `limit`.
pub(crate) fn read(path: &Path, what: &str, limit: u64) -> Result<Vec<u8>> {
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

/// Whatever stops the program, the file holds either its old content or all of the new.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        let mut options = AtomicWriteFile::options();
        // What is there may be a link, whose mode lets anyone write.
        #[cfg(unix)]
        {
            use atomic_write_file::unix::OpenOptionsExt;
            options.preserve_mode(false).preserve_owner(false);
        }
        let mut file = options.open(path)?;
        file.write_all(content)?;
        file.commit()
    };
    write().map_err(|cause| Error::cannot_write(path, cause))
}

pub(crate) fn is_device(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|device| path.starts_with(device))
}

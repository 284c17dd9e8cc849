//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use crate::Error;
use crate::error::{Result, require};

/// Reads a whole file that may be no larger than `limit`.
pub(crate) fn read(path: &Path, what: &str, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(|cause| {
        Error::bad_input(format!("cannot read the {what} {}: {cause}{}", path.display(), neighbour(path)))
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
    let draft = path.with_file_name(format!(".{}.draft", path.file_name().unwrap_or_default().display()));
    let write = || {
        // A draft that is there already may be a link to some other file.
        let _ = fs::remove_file(&draft);
        let mut file = File::create_new(&draft)?;
        file.write_all(content)?;
        file.sync_data()?;
        fs::rename(&draft, path)
    };
    write().map_err(|cause| {
        let _ = fs::remove_file(&draft);
        Error::cannot_write(path, cause)
    })
}

pub(crate) fn is_device(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|device| path.starts_with(device))
}

//! Warns if a run will not fit on its disk.

use std::path::Path;

use indicatif::HumanBytes;

/// A warning, if files of these sizes will not fit where they lie. Files on one disk count together.
pub(super) fn warning(files: &[(&Path, f64)]) -> Option<String> {
    let disks: Vec<_> = files.iter().filter_map(|&(path, bytes)| Some((path, disk(path)?, bytes))).collect();
    disks.iter().find_map(|&(path, (own, free), _)| {
        let needed: f64 = disks.iter().filter(|(_, (disk, _), _)| *disk == own).map(|(.., bytes)| bytes).sum();
        (needed > free as f64).then(|| {
            format!(
                "this run will not fit: it writes about {}, and the disk of {} has {} free. It will stop when the \
                 disk is full, and can be resumed. Without --log, and with --no-csv, it needs no room",
                HumanBytes(needed as u64),
                path.display(),
                HumanBytes(free)
            )
        })
    })
}

/// Which disk a file is on, and that disk's free bytes.
#[cfg(unix)]
fn disk(file: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    let found = file.metadata().ok().filter(|found| found.is_file())?;
    Some((found.dev(), salad_base::files::free_bytes(file)?))
}

#[cfg(not(unix))]
fn disk(_: &Path) -> Option<(u64, u64)> {
    None
}

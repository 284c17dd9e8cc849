//! Warns if a run will not fit on its disk.

use std::path::Path;

use indicatif::HumanBytes;

/// A warning, if files of these sizes will not fit where they lie. Files on one disk count together.
pub(super) fn warning(files: &[(&Path, f64)]) -> Option<String> {
    let disks: Vec<_> = files.iter().filter_map(|&(path, bytes)| Some((path, disk(path)?, bytes))).collect();
    disks.iter().find_map(|&(path, (ref own, free), _)| {
        let needed: f64 = disks.iter().filter(|(_, (disk, _), _)| disk == own).map(|(.., bytes)| bytes).sum();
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
fn disk(file: &Path) -> Option<(impl PartialEq, u64)> {
    let file = file.canonicalize().ok().filter(|file| file.is_file())?;
    #[cfg(unix)]
    let disk = std::os::unix::fs::MetadataExt::dev(&file.metadata().ok()?);
    // On Windows, a full path begins with its drive or its network share.
    #[cfg(not(unix))]
    let disk = file.ancestors().last()?.to_owned();
    Some((disk, salad_base::files::free_bytes(file.parent()?)?))
}

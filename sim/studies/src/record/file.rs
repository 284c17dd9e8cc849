//! A safetensors file that grows a few rows at a time.
//!
//! The header has the count of rows, and each array lies whole in one place. So new rows wait in a temporary file for
//! each array, and a save writes the whole data set again, from the last save and those files. Memory does not grow
//! with the rows, and the file on the disk is always whole.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use indicatif::HumanBytes;
use itertools::Itertools;
use salad_base::files::{self, Existing, folder_of, free_bytes};
use salad_base::{Error, Result, Subject};
use serde_json::{Value, json};

/// The key in the file's metadata that holds the *label*: a description of the data set, in JSON.
const KEY: &str = "salad_record";

/// The time between two saves is at least a second, and at least this many times what the last save took.
const WORK_PER_SAVE: u32 = 5;

#[derive(Clone, Copy)]
pub(super) enum Dtype {
    Bool,
    U8,
    F32,
    I64,
}

impl Dtype {
    /// The type's name in the header, and its size in bytes.
    fn facts(self) -> (&'static str, usize) {
        [("BOOL", 1), ("U8", 1), ("F32", 4), ("I64", 8)][self as usize]
    }
}

pub(super) struct DataColumn {
    pub(super) name: &'static str,
    pub(super) dtype: Dtype,
    /// The shape of one row.
    pub(super) shape: Vec<usize>,
}

impl DataColumn {
    fn row_bytes(&self) -> u64 {
        (self.dtype.facts().1 * self.shape.iter().product::<usize>()) as u64
    }
}

/// One array: its rows in the last save, and the newer rows that wait in a temporary file.
struct GrowingArray {
    column: DataColumn,
    /// Where the array starts in the last save.
    start: u64,
    waiting: File,
}

/// The file that the last save made.
struct LastSave {
    /// Keeps the file readable if it loses its name. `None` while a save replaces the file.
    file: Option<File>,
    /// The file's length and time of change. They show whether another file has since taken its name.
    mark: Option<(u64, SystemTime)>,
}

fn mark_of(metadata: io::Result<fs::Metadata>) -> Option<(u64, SystemTime)> {
    metadata.ok().and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?)))
}

pub(super) struct DataFile {
    /// Where the data set is. It moves to another name if somebody else's file appears under this one.
    pub(super) path: PathBuf,
    arrays: Vec<GrowingArray>,
    saved: Option<LastSave>,
    /// The games and the rows of the last save.
    pub(super) games: u64,
    pub(super) rows: u64,
    /// One entry for each unsaved game: the number of unsaved rows up to the end of that game.
    waiting_rows: Vec<u64>,
    next_save: Instant,
}

impl DataFile {
    pub(super) fn new(path: &Path, columns: Vec<DataColumn>) -> Result<Self> {
        let folder = folder_of(path);
        let array = |column| Ok(GrowingArray { column, start: 0, waiting: tempfile::tempfile_in(folder)? });
        let arrays = fs::create_dir_all(folder).and_then(|()| columns.into_iter().map(array).collect());
        let refuse =
            |cause| Error::invalid(cause).within(format!("cannot write {}", path.display())).about(Subject::File);
        Ok(Self {
            path: path.to_owned(),
            arrays: arrays.map_err(refuse)?,
            saved: None,
            games: 0,
            rows: 0,
            waiting_rows: Vec::new(),
            next_save: Instant::now(),
        })
    }

    /// The rows that are saved and those that wait.
    pub(super) fn all_rows(&self) -> u64 {
        self.rows + self.waiting_rows.last().unwrap_or(&0)
    }

    pub(super) fn bytes_of(&self, rows: u64) -> u64 {
        self.arrays.iter().map(|array| rows * array.column.row_bytes()).sum()
    }

    /// Adds one game. `columns` has the bytes of each column, and every column has the same number of rows.
    pub(super) fn append(&mut self, columns: &[Vec<u8>]) -> Result<()> {
        for (array, bytes) in self.arrays.iter_mut().zip(columns) {
            array.waiting.write_all(bytes).map_err(|cause| Error::cannot_write(&self.path, cause))?;
        }
        let rows = columns[0].len() as u64 / self.arrays[0].column.row_bytes();
        self.waiting_rows.push(self.all_rows() - self.rows + rows);
        Ok(())
    }

    /// Fails if the disk has no room for a file of `times` the present size, and for a save of that file.
    pub(super) fn check_room(&self, times: f64) -> Result<()> {
        let bytes = self.bytes_of(self.all_rows());
        let whole = (bytes as f64 * times) as u64;
        match free_bytes(folder_of(&self.path)).map(|free| free + bytes) {
            Some(free) if free / 2 < whole => Err(Error::failure(format!(
                "the data set would be about {}, and needs twice that while it is written, but the disk has {} free",
                HumanBytes(whole),
                HumanBytes(free)
            ))),
            _ => Ok(()),
        }
    }

    pub(super) fn is_save_due(&self) -> bool {
        Instant::now() >= self.next_save
    }

    /// Saves the games that wait. `label` makes the label for a count of games.
    ///
    /// If the games do not fit on the disk, the save fails, but first keeps as many of them as it can.
    pub(super) fn save(&mut self, label: &dyn Fn(u64) -> Value) -> Result<()> {
        let began = Instant::now();
        let mut fault = None;
        while !self.waiting_rows.is_empty() {
            if let Err(cause) = self.write(label) {
                fault.get_or_insert(Error::cannot_write(&self.path, cause));
                self.waiting_rows.truncate(self.waiting_rows.len() * 3 / 4);
            }
        }
        self.next_save = Instant::now() + (WORK_PER_SAVE * began.elapsed()).max(Duration::from_secs(1));
        fault.map_or(Ok(()), Err)
    }

    fn write(&mut self, label: &dyn Fn(u64) -> Value) -> io::Result<()> {
        let (games, rows) = (self.games + self.waiting_rows.len() as u64, self.all_rows());
        // The widest numbers come first, so that every array is aligned.
        let order = (0..self.arrays.len()).sorted_by_key(|&place| Reverse(self.arrays[place].column.dtype.facts().1));
        let order = order.collect_vec();
        let mut header = json!({"__metadata__": {KEY: label(games).to_string()}});
        let mut starts = vec![0; order.len()];
        let mut end = 0;
        for &place in &order {
            let GrowingArray { column, waiting, .. } = &self.arrays[place];
            // If an earlier attempt found the disk full, fewer games are saved now. Cutting their rows from the
            // temporary file frees that space.
            waiting.set_len((rows - self.rows) * column.row_bytes())?;
            starts[place] = end;
            end += rows * column.row_bytes();
            let shape = [&[rows as usize][..], &column.shape].concat();
            header[column.name] =
                json!({"dtype": column.dtype.facts().0, "shape": shape, "data_offsets": [starts[place], end]});
        }
        let mut header = header.to_string().into_bytes();
        header.resize(header.len().next_multiple_of(8), b' ');
        let header = [&(header.len() as u64).to_le_bytes()[..], &header].concat();

        let is_own = |saved: &LastSave| saved.mark.is_some() && saved.mark == mark_of(self.path.symlink_metadata());
        let existing = if self.saved.as_ref().is_some_and(is_own) { Existing::Replace } else { Existing::Keep };
        let (path, file) = files::write(&self.path, existing, &mut |out| {
            // Windows cannot replace an open file on every kind of disk, so this handle is the only one, and is closed
            // before the new file takes the name.
            let saved = self.saved.as_mut().map(|saved| match existing {
                Existing::Replace => saved.file.take().map_or_else(|| File::open(&self.path), Ok),
                Existing::Keep => saved.file.as_ref().ok_or(io::ErrorKind::NotFound)?.try_clone(),
            });
            let saved = saved.transpose()?;
            out.write_all(&header)?;
            for GrowingArray { column, start, waiting } in order.iter().map(|&place| &self.arrays[place]) {
                let earlier = saved.iter().map(|saved| (saved, *start, self.rows));
                for (mut part, start, rows) in earlier.chain([(waiting, 0, rows - self.rows)]) {
                    part.seek(SeekFrom::Start(start))?;
                    let bytes = rows * column.row_bytes();
                    if io::copy(&mut part.take(bytes), out)? < bytes {
                        return Err(io::Error::other("another program has cut the file short"));
                    }
                }
            }
            Ok(())
        })?;
        (self.path, self.games, self.rows) = (path, games, rows);
        self.saved = Some(LastSave { mark: mark_of(file.metadata()), file: Some(file) });
        self.waiting_rows.clear();
        for (array, start) in self.arrays.iter_mut().zip(starts) {
            array.start = header.len() as u64 + start;
            array.waiting.set_len(0)?;
            array.waiting.rewind()?;
        }
        Ok(())
    }
}

//! A safetensors file that grows a few rows at a time.
//!
//! Its header needs the count of rows, and each array lies whole in one place. So each waits in a file of its own,
//! and memory does not grow with the rows.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use indicatif::HumanBytes;
use serde_json::{Value, json};

use crate::base::files::{self, folder_of, free_bytes};
use crate::base::{Error, Result, Subject};

/// The entry of the metadata that holds the label.
const KEY: &str = "salad_record";

#[derive(Clone, Copy)]
pub(super) enum Dtype {
    Bool,
    U8,
    F32,
    I64,
}

impl Dtype {
    /// Its name in the header, and its bytes.
    fn facts(self) -> (&'static str, usize) {
        [("BOOL", 1), ("U8", 1), ("F32", 4), ("I64", 8)][self as usize]
    }
}

pub(super) struct Column {
    pub(super) name: &'static str,
    pub(super) dtype: Dtype,
    /// Of one row.
    pub(super) shape: Vec<usize>,
}

impl Column {
    fn row_bytes(&self) -> u64 {
        (self.dtype.facts().1 * self.shape.iter().product::<usize>()) as u64
    }
}

pub(super) struct DataFile {
    path: PathBuf,
    columns: Vec<(Column, File)>,
    rows: u64,
}

impl DataFile {
    pub(super) fn new(path: &Path, columns: Vec<Column>) -> Result<Self> {
        let folder = folder_of(path);
        let waiting = |column| Ok((column, tempfile::tempfile_in(folder)?));
        let columns = std::fs::create_dir_all(folder).and_then(|()| columns.into_iter().map(waiting).collect());
        let refuse =
            |cause| Error::invalid(cause).within(format!("cannot write {}", path.display())).about(Subject::File);
        Ok(Self { path: path.to_owned(), columns: columns.map_err(refuse)?, rows: 0 })
    }

    pub(super) fn rows(&self) -> u64 {
        self.rows
    }

    pub(super) fn bytes(&self) -> u64 {
        self.columns.iter().map(|(column, _)| self.rows * column.row_bytes()).sum()
    }

    /// Adds the same rows to each column.
    pub(super) fn append(&mut self, columns: &[Vec<u8>]) -> Result<()> {
        for ((_, file), bytes) in self.columns.iter_mut().zip(columns) {
            file.write_all(bytes).map_err(|cause| Error::cannot_write(&self.path, cause))?;
        }
        self.rows += columns[0].len() as u64 / self.columns[0].0.row_bytes();
        Ok(())
    }

    /// Fails if the disk has no room for a file so many times the present size, and for its waiting columns.
    pub(super) fn check_room(&self, times: f64) -> Result<()> {
        let whole = (self.bytes() as f64 * times) as u64;
        match free_bytes(folder_of(&self.path)).map(|free| free + self.bytes()) {
            Some(free) if free / 2 < whole => Err(Error::failure(format!(
                "the data set would be about {}, and needs twice that while it is written, but the disk has {} free",
                HumanBytes(whole),
                HumanBytes(free)
            ))),
            _ => Ok(()),
        }
    }

    pub(super) fn finish(mut self, label: &Value) -> Result<()> {
        // The widest numbers come first, so that every array is aligned.
        self.columns.sort_by_key(|(column, _)| Reverse(column.dtype.facts().1));
        let mut header = json!({"__metadata__": {KEY: label.to_string()}});
        let mut arrays: Box<dyn Read> = Box::new(io::empty());
        let mut start = 0;
        for (column, mut file) in self.columns {
            let length = self.rows * column.row_bytes();
            let shape = [&[self.rows as usize][..], &column.shape].concat();
            header[column.name] =
                json!({"dtype": column.dtype.facts().0, "shape": shape, "data_offsets": [start, start + length]});
            start += length;
            file.rewind().map_err(|cause| Error::cannot_write(&self.path, cause))?;
            arrays = Box::new(arrays.chain(file.take(length)));
        }
        let mut header = header.to_string().into_bytes();
        header.resize(header.len().next_multiple_of(8), b' ');
        let length = (header.len() as u64).to_le_bytes();
        let mut content = io::BufReader::with_capacity(1 << 20, length.chain(&header[..]).chain(arrays));
        files::replace_from(&self.path, &mut content)
    }
}

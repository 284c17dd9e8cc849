//! `games.csv` as columns, which data frames take as they are.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use numpy::PyArray1;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::errors::guarded;

const TEXT: [&str; 5] = ["agent", "knowledge", "nutrient", "achievement", "chosen"];
const SHARES: [&str; 2] = ["win", "loss"];

enum Column {
    Whole(Vec<i64>),
    Shares(Vec<f64>),
    /// Each row's word by its number, since a few words fill the column.
    Text(Vec<u32>, HashMap<String, u32>),
}

fn read(path: &Path) -> Result<Vec<(String, Column)>, Box<dyn std::error::Error + Send + Sync>> {
    let mut table = csv::Reader::from_path(path)?;
    let empty = |name: &str| match name {
        _ if TEXT.contains(&name) => Column::Text(Vec::new(), HashMap::new()),
        _ if SHARES.contains(&name) => Column::Shares(Vec::new()),
        _ => Column::Whole(Vec::new()),
    };
    let mut columns: Vec<(String, Column)> =
        table.headers()?.iter().map(|name| (name.to_owned(), empty(name))).collect();
    let mut row = csv::StringRecord::new();
    while table.read_record(&mut row)? {
        for ((_, column), cell) in columns.iter_mut().zip(&row) {
            match column {
                Column::Whole(numbers) => numbers.push(cell.parse()?),
                Column::Shares(numbers) => numbers.push(cell.parse()?),
                Column::Text(rows, words) => {
                    let next = words.len() as u32;
                    rows.push(
                        words.get(cell).copied().unwrap_or_else(|| *words.entry(cell.to_owned()).or_insert(next)),
                    );
                }
            }
        }
    }
    Ok(columns)
}

#[pyfunction]
pub(crate) fn columns(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyDict>> {
    guarded(|| {
        let read = py
            .detach(|| read(&path))
            .map_err(|cause| PyOSError::new_err(format!("cannot read {}: {cause}", path.display())))?;
        let columns = PyDict::new(py);
        for (name, column) in read {
            match column {
                Column::Whole(numbers) => columns.set_item(name, PyArray1::from_vec(py, numbers))?,
                Column::Shares(numbers) => columns.set_item(name, PyArray1::from_vec(py, numbers))?,
                Column::Text(rows, words) => {
                    let words: HashMap<u32, _> = words
                        .iter()
                        .map(|(word, &number)| (number, PyString::new(py, salad::internal::from_cell(word))))
                        .collect();
                    columns.set_item(name, PyList::new(py, rows.iter().map(|number| &words[number]))?)?;
                }
            }
        }
        Ok(columns)
    })
}

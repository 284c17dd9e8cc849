//! Reads a run's `games.csv` into a dict of columns, from which pandas or Polars can make a data frame.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use numpy::PyArray1;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::errors::guarded;

const TEXT: [&str; 5] = ["agent", "knowledge", "nutrient", "achievement", "chosen"];
const SHARES: [&str; 2] = ["win", "loss"];

enum CsvColumn {
    Whole(Vec<i64>),
    /// Shares of a win or a loss, or whole numbers among which some are missing. A missing number is NaN.
    Floats(Vec<f64>),
    /// A number for each row, and the number of each distinct word. A few words fill the whole column.
    Text(Vec<u32>, HashMap<String, u32>),
}

fn read(path: &Path) -> Result<Vec<(String, CsvColumn)>, Box<dyn std::error::Error + Send + Sync>> {
    let mut table = csv::Reader::from_path(path)?;
    let empty = |name: &str| match name {
        _ if TEXT.contains(&name) => CsvColumn::Text(Vec::new(), HashMap::new()),
        _ if SHARES.contains(&name) => CsvColumn::Floats(Vec::new()),
        _ => CsvColumn::Whole(Vec::new()),
    };
    let mut columns: Vec<(String, CsvColumn)> =
        table.headers()?.iter().map(|name| (name.to_owned(), empty(name))).collect();
    let mut row = csv::StringRecord::new();
    while table.read_record(&mut row)? {
        for ((_, column), cell) in columns.iter_mut().zip(&row) {
            match column {
                // In a sweep, a hand's column is empty in the games of a setting that lacks that hand.
                CsvColumn::Whole(numbers) if cell.is_empty() => {
                    *column =
                        CsvColumn::Floats(numbers.iter().map(|&number| number as f64).chain([f64::NAN]).collect());
                }
                CsvColumn::Whole(numbers) => numbers.push(cell.parse()?),
                CsvColumn::Floats(numbers) => numbers.push(if cell.is_empty() { f64::NAN } else { cell.parse()? }),
                CsvColumn::Text(rows, words) => {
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
                CsvColumn::Whole(numbers) => columns.set_item(name, PyArray1::from_vec(py, numbers))?,
                CsvColumn::Floats(numbers) => columns.set_item(name, PyArray1::from_vec(py, numbers))?,
                CsvColumn::Text(rows, words) => {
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

//! A column of text that crosses between Rust, Arrow and Python without an object for each cell.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::errors::input_error;

/// Cells one after another, laid out as Arrow's `large_string`.
#[pyclass(frozen, module = "showdown._core")]
pub struct Texts {
    text: String,
    /// Where each cell starts, and where the last ends.
    offsets: Vec<usize>,
}

impl Default for Texts {
    fn default() -> Self {
        Self { text: String::new(), offsets: vec![0] }
    }
}

impl Texts {
    pub fn rows(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn cell(&self, row: usize) -> &str {
        &self.text[self.offsets[row]..self.offsets[row + 1]]
    }

    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.offsets.push(self.text.len());
    }
}

#[pymethods]
impl Texts {
    #[new]
    fn new(cells: Vec<Bound<'_, PyString>>) -> Self {
        let mut texts = Self::default();
        cells.iter().for_each(|cell| texts.push(&cell.to_string_lossy()));
        texts
    }

    /// From the buffers of a `large_string` array. The first offset is that of `text`'s start.
    #[staticmethod]
    fn from_arrow(offsets: PyReadonlyArray1<'_, i64>, text: &[u8]) -> PyResult<Self> {
        let (offsets, damaged) =
            (offsets.as_slice()?, || input_error("a column's text is not UTF-8"));
        let text = String::from_utf8(text.into()).map_err(|_| damaged())?;
        let offsets: Vec<_> =
            offsets.iter().map(|end| end.wrapping_sub(offsets[0]) as usize).collect();
        let sound = offsets.is_sorted() && offsets.iter().all(|&end| text.is_char_boundary(end));
        if sound && !offsets.is_empty() { Ok(Self { text, offsets }) } else { Err(damaged()) }
    }

    fn to_arrow<'py>(&self, py: Python<'py>) -> (Bound<'py, PyArray1<i64>>, Bound<'py, PyBytes>) {
        let offsets: Vec<_> = self.offsets.iter().map(|&end| end as i64).collect();
        (offsets.into_pyarray(py), PyBytes::new(py, self.text.as_bytes()))
    }

    fn __len__(&self) -> usize {
        self.rows()
    }

    fn to_list(&self) -> Vec<&str> {
        (0..self.rows()).map(|row| self.cell(row)).collect()
    }

    /// The first `count` cells that are not blank.
    fn sample(&self, count: usize) -> Vec<&str> {
        let cells = (0..self.rows()).map(|row| self.cell(row));
        cells.filter(|cell| !cell.trim().is_empty()).take(count).collect()
    }

    /// The cells of these rows.
    fn take(&self, rows: PyReadonlyArray1<'_, isize>) -> PyResult<Self> {
        let mut taken = Self::default();
        for &row in rows.as_slice()? {
            let row = usize::try_from(row).ok().filter(|&row| row < self.rows());
            taken.push(self.cell(row.ok_or_else(|| input_error("a row is out of range"))?));
        }
        Ok(taken)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Texts>()
}

//! Tables of text, read and written in bulk for `showdown ev --file`.

mod csv;
mod rows;
mod texts;

use pyo3::prelude::*;

pub use texts::Texts;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    csv::register(module)?;
    rows::register(module)?;
    texts::register(module)
}

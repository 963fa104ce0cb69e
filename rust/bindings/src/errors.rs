//! Every refused input reaches Python as `showdown.InputError`.

use std::fmt::Display;

use pyo3::prelude::*;

pyo3::import_exception!(showdown._base.errors, InputError);

pub fn input_error(message: impl Display) -> PyErr {
    InputError::new_err(message.to_string())
}

/// An error about one row of a batch. A caller who numbers rows otherwise can read its `row`.
pub fn error_in_row(row: usize, message: impl Display) -> PyErr {
    let error = input_error(format!("row {row}: {message}"));
    Python::attach(|py| error.value(py).setattr("row", row)).err().unwrap_or(error)
}

/// Names a value in a message: its `repr`, cut short.
pub fn describe(value: &Bound<'_, PyAny>) -> String {
    let text = value.repr().map_or("this value".into(), |repr| repr.to_string());
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

//! Writes columns as rows of CSV or of JSON Lines.

use std::io::Write;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::Texts;
use crate::errors::input_error;

#[derive(FromPyObject)]
enum Column<'py> {
    Texts(Bound<'py, Texts>),
    /// NaN is an empty cell.
    Numbers(PyReadonlyArray1<'py, f64>),
}

enum Cells<'a> {
    Texts(&'a Texts),
    Numbers(&'a [f64]),
}

/// The cells of columns that all have this many rows.
fn cells<'a>(columns: &'a [Column<'_>], rows: usize) -> PyResult<Vec<Cells<'a>>> {
    let cells = |column: &'a Column<'_>| match column {
        Column::Texts(texts) if texts.get().rows() == rows => Ok(Cells::Texts(texts.get())),
        Column::Numbers(array) if array.len()? == rows => Ok(Cells::Numbers(array.as_slice()?)),
        _ => Err(input_error("the columns differ in length")),
    };
    columns.iter().map(cells).collect()
}

/// The shortest digits that read back as the same number.
#[inline]
fn write_number(out: &mut Vec<u8>, number: f64, missing: &[u8]) {
    match number.is_finite() {
        true => out.extend_from_slice(ryu::Buffer::new().format_finite(number).as_bytes()),
        false => out.extend_from_slice(missing),
    }
}

/// Whether a spreadsheet would run the cell as a formula. A number stays a number.
fn is_formula(cell: &str) -> bool {
    let is_number = || {
        let text = cell.trim();
        let text = text.strip_prefix(['+', '-']).unwrap_or(text);
        let text = text.strip_suffix('%').unwrap_or(text);
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','))
            && digits.bytes().any(|byte| byte.is_ascii_digit())
            && exponent.parse::<i32>().is_ok()
    };
    (cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']))
        && !is_number()
}

#[inline]
fn write_csv_cell(out: &mut Vec<u8>, cell: &str, separator: u8) {
    let is_plain = |byte: u8| byte != separator && !matches!(byte, b'"' | b'\r' | b'\n');
    let starts_plainly = cell.bytes().next().is_none_or(|byte| byte.is_ascii_alphanumeric());
    let mark = if !starts_plainly && is_formula(cell) { "'" } else { "" };
    if mark.is_empty() && cell.bytes().all(is_plain) {
        return out.extend_from_slice(cell.as_bytes());
    }
    let quote = if cell.bytes().all(is_plain) { "" } else { "\"" };
    for part in [quote, mark, &cell.replace('"', "\"\""), quote] {
        out.extend_from_slice(part.as_bytes());
    }
}

/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
#[pyfunction]
fn csv_rows<'py>(
    py: Python<'py>,
    columns: Vec<Column<'py>>,
    rows: usize,
    separator: u8,
) -> PyResult<Bound<'py, PyBytes>> {
    let (columns, mut out) = (cells(&columns, rows)?, Vec::with_capacity(64 * rows));
    for row in 0..rows {
        for column in &columns {
            match column {
                Cells::Texts(texts) => write_csv_cell(&mut out, texts.cell(row), separator),
                Cells::Numbers(numbers) => write_number(&mut out, numbers[row], b""),
            }
            out.push(separator);
        }
        out.pop();
        out.extend_from_slice(b"\r\n");
    }
    Ok(PyBytes::new(py, &out))
}

fn write_json_string(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' => out.extend_from_slice(&[b'\\', byte]),
            ..b' ' => write!(out, "\\u{byte:04x}").expect("memory takes any write"),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
}

/// Each row is text from `before` and a cell, for each column in turn, and then a closing brace.
/// Texts are written as strings, unless `is_json` says that they are JSON already.
#[pyfunction]
fn json_rows<'py>(
    py: Python<'py>,
    columns: Vec<Column<'py>>,
    rows: usize,
    before: Vec<String>,
    is_json: Vec<bool>,
) -> PyResult<Bound<'py, PyBytes>> {
    let (columns, mut out) = (cells(&columns, rows)?, Vec::with_capacity(192 * rows));
    for row in 0..rows {
        for ((column, before), &is_json) in columns.iter().zip(&before).zip(&is_json) {
            out.extend_from_slice(before.as_bytes());
            match column {
                Cells::Texts(texts) if is_json => out.extend_from_slice(texts.cell(row).as_bytes()),
                Cells::Texts(texts) => write_json_string(&mut out, texts.cell(row)),
                Cells::Numbers(numbers) => write_number(&mut out, numbers[row], b"null"),
            }
        }
        out.extend_from_slice(b"}\n");
    }
    Ok(PyBytes::new(py, &out))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(csv_rows, module)?)?;
    module.add_function(wrap_pyfunction!(json_rows, module)?)
}

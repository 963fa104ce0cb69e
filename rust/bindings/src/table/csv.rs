//! Reads CSV a piece at a time into columns of text, as people save it.
//!
//! It is Python's `csv` with `strict` and `skipinitialspace`, without an object for each cell.

use std::borrow::Cow;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use super::Texts;
use crate::errors::input_error;

/// A longer row is far more likely to be a quotation mark that was never closed.
const MAX_ROW_BYTES: usize = 1 << 20;

/// Reads the rows under a header.
#[pyclass(module = "showdown._core")]
struct CsvReader {
    separator: u8,
    names: Vec<String>,
    /// The start of a row whose end has not come yet, and its line.
    pending: String,
    line: usize,
}

#[pymethods]
impl CsvReader {
    #[new]
    fn new(separator: char, names: Vec<String>, first_line: usize) -> PyResult<Self> {
        let separator = u8::try_from(separator).ok().filter(u8::is_ascii);
        let separator = separator.ok_or_else(|| input_error("the separator must be ASCII"))?;
        Ok(Self { separator, names, pending: String::new(), line: first_line })
    }

    /// The columns of the rows that this text completes, and the line of each row.
    fn feed<'py>(
        &mut self,
        py: Python<'py>,
        text: &str,
        is_last: bool,
    ) -> PyResult<(Vec<Texts>, Bound<'py, PyArray1<usize>>)> {
        let text = std::mem::take(&mut self.pending) + text;
        let mut columns: Vec<_> = self.names.iter().map(|_| Texts::default()).collect();
        let (mut rest, mut cells, mut lines) = (text.as_str(), Vec::new(), Vec::new());
        while !rest.is_empty() {
            let Some((after, line_ends)) = self.split_row(rest, is_last, &mut cells)? else {
                break;
            };
            while cells.last().is_some_and(|cell| cell.trim_start().is_empty()) {
                cells.pop();
            }
            if cells.len() > columns.len() {
                return Err(input_error(format!(
                    "line {} has {} cells under {} column names; name every column, and quote a \
                     cell that holds {:?}",
                    self.line,
                    cells.len(),
                    columns.len(),
                    char::from(self.separator)
                )));
            }
            // The header comes again where two files were joined.
            let is_header = cells.iter().map(|cell| cell.trim()).eq(&self.names);
            if !cells.is_empty() && !is_header {
                for (place, column) in columns.iter_mut().enumerate() {
                    column.push(cells.get(place).map_or("", |cell| cell));
                }
                lines.push(self.line);
            }
            (rest, self.line) = (after, self.line + line_ends);
        }
        if rest.len() > MAX_ROW_BYTES {
            return Err(self.bad_quotes(&format!("the row is over {MAX_ROW_BYTES} bytes long")));
        }
        self.pending = rest.into();
        Ok((columns, lines.into_pyarray(py)))
    }
}

impl CsvReader {
    /// Reads one row's cells. Gives the text after it and its number of line ends, or `None` if
    /// the row may go on in text still to come.
    #[inline]
    fn split_row<'a>(
        &self,
        mut text: &'a str,
        is_last: bool,
        cells: &mut Vec<Cow<'a, str>>,
    ) -> PyResult<Option<(&'a str, usize)>> {
        cells.clear();
        let mut line_ends = 1;
        loop {
            text = text.trim_start_matches(' ');
            if let Some(quoted) = text.strip_prefix('"') {
                let Some(end) = closing_quote(quoted) else {
                    return if is_last {
                        Err(self.bad_quotes("unexpected end of data"))
                    } else {
                        Ok(None)
                    };
                };
                let cell = &quoted[..end];
                line_ends += cell.matches(['\r', '\n']).count() - cell.matches("\r\n").count();
                cells.push(if cell.contains('"') {
                    cell.replace("\"\"", "\"").into()
                } else {
                    cell.into()
                });
                text = &quoted[end + 1..];
            } else {
                let ends_cell = |byte| byte == self.separator || byte == b'\n' || byte == b'\r';
                let (cell, after) =
                    text.split_at(text.bytes().position(ends_cell).unwrap_or(text.len()));
                cells.push(cell.into());
                text = after;
            }
            match text.as_bytes() {
                [] | [b'\r'] if !is_last => return Ok(None),
                [] => return Ok(Some((text, line_ends))),
                [b'\r', b'\n', ..] => return Ok(Some((&text[2..], line_ends))),
                [b'\r' | b'\n', ..] => return Ok(Some((&text[1..], line_ends))),
                [next, ..] if *next == self.separator => text = &text[1..],
                _ => return Err(self.bad_quotes("there is text after a quoted cell")),
            }
        }
    }

    fn bad_quotes(&self, fault: &str) -> PyErr {
        input_error(format!("line {}: {fault}; check its quotation marks", self.line))
    }
}

/// The place of the first quotation mark that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut start = 0;
    loop {
        let quote = start + text[start..].find('"')?;
        if !text[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        start = quote + 2;
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<CsvReader>()
}

//! Columns of cards as text or as Python objects, read into an array of card ids.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyList, PyString};
use showdown_core::{Card, Error, check_distinct, read_cards};

use crate::cards::{Cards, whole_number};
use crate::errors::{error_in_row, input_error};

/// So many rows take a few milliseconds.
const ROWS_BETWEEN_SIGNALS: usize = 1 << 16;

/// What programs write in a cell that has no value. A hyphen needs no entry: it separates cards.
const MISSING: [&str; 12] =
    ["na", "n/a", "#n/a", "<na>", "nan", "null", "(null)", "none", "nil", "\\n", "–", "—"];

enum Column<'py> {
    /// Arrow's layout: the cells one after another, and where each starts and the last ends.
    Texts { text: String, offsets: Vec<usize> },
    /// Each is text, a card's number, or a list of names or numbers.
    Objects(Bound<'py, PyList>),
}

impl<'py> Column<'py> {
    /// From a list, or from Arrow's offsets and the bytes that start at the first of them.
    fn new(column: &Bound<'py, PyAny>) -> PyResult<Self> {
        if let Ok(list) = column.cast::<PyList>() {
            return Ok(Self::Objects(list.clone()));
        }
        let (offsets, bytes): (PyReadonlyArray1<i64>, Bound<PyBytes>) = column.extract()?;
        let damaged = || input_error("a column's text is not UTF-8");
        let text = String::from_utf8(bytes.as_bytes().into()).map_err(|_| damaged())?;
        let offsets = offsets.to_vec()?;
        let offsets: Vec<_> = offsets.iter().map(|o| o.wrapping_sub(offsets[0]) as usize).collect();
        let sound = offsets.is_sorted() && offsets.iter().all(|&end| text.is_char_boundary(end));
        if sound { Ok(Self::Texts { text, offsets }) } else { Err(damaged()) }
    }

    fn rows(&self) -> usize {
        match self {
            Self::Texts { offsets, .. } => offsets.len().saturating_sub(1),
            Self::Objects(list) => list.len(),
        }
    }

    /// Appends a cell's cards. A fault in text is the inner error, which the caller may excuse.
    #[inline]
    fn read(
        &self,
        row: usize,
        missing_is_empty: bool,
        cards: &mut Vec<Card>,
    ) -> PyResult<Result<(), Error>> {
        let mut read_text = |text: &str| match read_cards(text, |card| cards.push(card)) {
            Err(_) if missing_is_empty && says_missing(text) => Ok(()),
            result => result,
        };
        let cell = match self {
            Self::Texts { text, offsets } => {
                return Ok(read_text(&text[offsets[row]..offsets[row + 1]]));
            }
            Self::Objects(list) => list.get_item(row)?,
        };
        if let Ok(text) = cell.cast::<PyString>() {
            return Ok(read_text(&text.to_string_lossy()));
        }
        if let Some(id) = whole_number(&cell) {
            return Ok(Card::from_id(id).map(|card| cards.push(card)));
        }
        if is_missing(&cell)? {
            return match missing_is_empty {
                true => Ok(Ok(())),
                false => Err(error_in_row(row, "a value is missing")),
            };
        }
        let listed =
            cell.extract::<Cards>().map_err(|error| error_in_row(row, error.value(cell.py())))?;
        cards.extend(listed.0);
        Ok(Ok(()))
    }

    /// Whether a cell that has cards gives them as numbers.
    fn has_numbers(&self, row: usize) -> bool {
        let Self::Objects(list) = self else { return false };
        list.get_item(row).is_ok_and(|cell| {
            !cell.get_item(0).is_ok_and(|first| first.is_instance_of::<PyString>())
        })
    }
}

fn says_missing(text: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
}

/// `None`, NaN, or the `NA` of pandas.
fn is_missing(cell: &Bound<'_, PyAny>) -> PyResult<bool> {
    let is_nan = cell.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan());
    Ok(cell.is_none() || is_nan || cell.get_type().name()? == "NAType")
}

/// Rows of ids padded to the longest, each row's number of cards, and the rows that name a
/// starting hand such as `AKs`, for which two cards stand in.
type CardRows<'py> =
    (Bound<'py, PyArray2<u8>>, Bound<'py, PyArray1<u8>>, Bound<'py, PyArray1<usize>>);

/// Joins the cards of columns side by side. With `first_may_be_whole`, a later cell may repeat
/// a part of a first cell of five cards, or all of a shorter one: a board, and then its streets.
#[pyfunction]
#[pyo3(signature = (
    columns, *, starting_hands = false, first_may_be_whole = false, missing_is_empty = false
))]
fn read_card_columns<'py>(
    py: Python<'py>,
    columns: Vec<Bound<'py, PyAny>>,
    starting_hands: bool,
    first_may_be_whole: bool,
    missing_is_empty: bool,
) -> PyResult<CardRows<'py>> {
    let columns = columns.iter().map(Column::new).collect::<PyResult<Vec<_>>>()?;
    let rows = columns.first().map_or(0, Column::rows);
    if columns.iter().any(|column| column.rows() != rows) {
        return Err(input_error("the columns differ in length"));
    }
    let (mut cards, mut counts, mut named) = (Vec::new(), Vec::with_capacity(rows), Vec::new());
    for row in 0..rows {
        let (start, mut first_end) = (cards.len(), None);
        for column in &columns {
            let cell_start = cards.len();
            match column.read(row, missing_is_empty, &mut cards)? {
                Err(Error::NeedsSuits(hand)) if starting_hands => {
                    cards.extend(hand.cards());
                    named.push(row);
                }
                result => result.map_err(|error| error_in_row(row, error))?,
            }
            let Some(first_end) = first_end else {
                first_end = Some(cards.len());
                continue;
            };
            let (first, cell) = (&cards[start..first_end], &cards[cell_start..]);
            let repeats = cell.iter().all(|card| first.contains(card));
            if first_may_be_whole && repeats && (first.len() == 5 || first.len() == cell.len()) {
                cards.truncate(cell_start);
            }
        }
        if columns.len() > 1 {
            check_distinct(cards[start..].iter().copied()).map_err(|e| error_in_row(row, e))?;
        }
        counts.push((cards.len() - start) as u8);
        if row % ROWS_BETWEEN_SIGNALS == 0 {
            py.check_signals()?;
        }
    }
    Ok((padded(&cards, &counts).into_pyarray(py), counts.into_pyarray(py), named.into_pyarray(py)))
}

fn padded(cards: &[Card], counts: &[u8]) -> Array2<u8> {
    let width = counts.iter().max().map_or(0, |&count| count.into());
    let mut ids: Vec<u8> = Vec::with_capacity(width * counts.len());
    let mut cards = cards.iter().map(|card| card.id());
    if cards.len() == width * counts.len() {
        ids.extend(cards);
    } else {
        for (row, &count) in counts.iter().enumerate() {
            ids.extend(cards.by_ref().take(count.into()));
            ids.resize(width * (row + 1), u8::MAX);
        }
    }
    Array2::from_shape_vec((counts.len(), width), ids).expect("every row has been padded")
}

/// The same as `CellKind` in `card_arrays.py`.
enum CellKind {
    Empty,
    Cards,
    StartingHand,
    CardNumbers,
    Mistyped,
    Other,
}

/// What each cell of a column holds, as the number of a [`CellKind`].
#[pyfunction]
fn cell_kinds<'py>(column: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<u8>>> {
    let (py, column, mut cards) = (column.py(), Column::new(column)?, Vec::new());
    let kinds = (0..column.rows()).map(|row| {
        cards.clear();
        let kind = match column.read(row, true, &mut cards) {
            Ok(Ok(())) if cards.is_empty() => CellKind::Empty,
            Ok(Ok(())) if column.has_numbers(row) => CellKind::CardNumbers,
            Ok(Ok(())) => CellKind::Cards,
            Ok(Err(Error::NeedsSuits(_))) => CellKind::StartingHand,
            Ok(Err(_)) if !cards.is_empty() => CellKind::Mistyped,
            _ => CellKind::Other,
        };
        kind as u8
    });
    Ok(kinds.collect::<Vec<_>>().into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(cell_kinds, module)?)?;
    module.add_function(wrap_pyfunction!(read_card_columns, module)?)
}

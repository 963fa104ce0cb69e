//! Columns of cards as text or as Python objects, read into an array of card ids.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyString};
use showdown_core::{Card, Error, check_distinct, read_cards};

use crate::cards::{Cards, whole_number};
use crate::errors::{error_in_row, input_error};
use crate::table::Texts;

/// So many rows take a few milliseconds.
const ROWS_BETWEEN_SIGNALS: usize = 1 << 16;

#[derive(FromPyObject)]
enum Column<'py> {
    Texts(Bound<'py, Texts>),
    /// Each is text, a card's number, or a list of names or numbers.
    Objects(Bound<'py, PyList>),
}

impl Column<'_> {
    fn rows(&self) -> usize {
        match self {
            Self::Texts(texts) => texts.get().rows(),
            Self::Objects(list) => list.len(),
        }
    }

    /// Appends a cell's cards. A fault in text is the inner error, which the caller may excuse.
    #[inline]
    fn read(&self, row: usize, cards: &mut Vec<Card>) -> PyResult<Result<(), Error>> {
        let list = match self {
            Self::Texts(texts) => return Ok(read_cards(texts.get().cell(row), |c| cards.push(c))),
            Self::Objects(list) => list,
        };
        let cell = list.get_item(row)?;
        if let Ok(text) = cell.cast::<PyString>() {
            return Ok(read_cards(&text.to_string_lossy(), |card| cards.push(card)));
        }
        if let Some(id) = whole_number(&cell) {
            return Ok(Card::from_id(id).map(|card| cards.push(card)));
        }
        if is_missing(&cell)? {
            return Err(error_in_row(row, "a value is missing"));
        }
        let listed =
            cell.extract::<Cards>().map_err(|error| error_in_row(row, error.value(cell.py())))?;
        cards.extend(listed.0);
        Ok(Ok(()))
    }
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
#[pyo3(signature = (columns, *, starting_hands = false, first_may_be_whole = false))]
fn read_card_columns<'py>(
    py: Python<'py>,
    columns: Vec<Column<'py>>,
    starting_hands: bool,
    first_may_be_whole: bool,
) -> PyResult<CardRows<'py>> {
    let rows = columns.first().map_or(0, Column::rows);
    if columns.iter().any(|column| column.rows() != rows) {
        return Err(input_error("the columns differ in length"));
    }
    let (mut cards, mut counts, mut named) = (Vec::new(), Vec::with_capacity(rows), Vec::new());
    for row in 0..rows {
        let (start, mut first_end) = (cards.len(), None);
        for column in &columns {
            let cell_start = cards.len();
            match column.read(row, &mut cards)? {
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

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(read_card_columns, module)?)
}

//! NumPy arrays of card ids, of any integer type and layout, read a few rows at a time.
//!
//! Another Python thread may write to an array while we read it. So the core never sees the array,
//! only our own copy of some rows, and the cards that it checks are the cards that it uses.

use std::ops::Range;

use numpy::ndarray::{ArrayView2, s};
use numpy::{Element, PyArray2, PyArrayMethods, PyReadonlyArray2, dtype};
use pyo3::prelude::*;
use showdown_core::batch::{BadRow, CardRows};
use showdown_core::holdem::Deck;
use showdown_core::{Card, Error, check_distinct};

use crate::errors::error_in_row;

/// A two-dimensional array, aligned and in native byte order, as the Python layer ensures.
#[derive(FromPyObject)]
pub enum CardArray<'py> {
    U8(PyReadonlyArray2<'py, u8>),
    I64(PyReadonlyArray2<'py, i64>),
    I32(PyReadonlyArray2<'py, i32>),
    I8(PyReadonlyArray2<'py, i8>),
    I16(PyReadonlyArray2<'py, i16>),
    U16(PyReadonlyArray2<'py, u16>),
    U32(PyReadonlyArray2<'py, u32>),
    U64(PyReadonlyArray2<'py, u64>),
}

/// A view of a [`CardArray`] that other threads can read.
pub trait CardView: CardRows {
    fn rows(&self) -> usize;

    /// The values of one row as they are stored, for an error to name.
    fn row(&self, row: usize) -> Vec<i128>;
}

impl CardArray<'_> {
    pub fn view(&self) -> Box<dyn CardView + '_> {
        match self {
            Self::U8(array) => Box::new(Converted(array.as_array())),
            Self::I64(array) => Box::new(Converted(array.as_array())),
            Self::I32(array) => Box::new(Converted(array.as_array())),
            Self::I8(array) => Box::new(Converted(array.as_array())),
            Self::I16(array) => Box::new(Converted(array.as_array())),
            Self::U16(array) => Box::new(Converted(array.as_array())),
            Self::U32(array) => Box::new(Converted(array.as_array())),
            Self::U64(array) => Box::new(Converted(array.as_array())),
        }
    }
}

/// An array that is copied to bytes a few rows at a time.
struct Converted<'a, T>(ArrayView2<'a, T>);

impl<T: Copy + Sync + TryInto<u8>> CardRows for Converted<'_, T> {
    fn width(&self) -> usize {
        self.0.ncols()
    }

    fn read<'a>(&'a self, rows: Range<usize>, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        let byte = |&value: &T| value.try_into().unwrap_or(u8::MAX);
        let part = self.0.slice(s![rows, ..]);
        buffer.resize(part.len(), 0);
        if let Some(values) = part.as_slice() {
            buffer.iter_mut().zip(values).for_each(|(id, value)| *id = byte(value));
            return buffer;
        }
        // By column, because rows are too short to pay for setting up a strided loop.
        for (index, column) in part.columns().into_iter().enumerate() {
            for (row, ids) in buffer.chunks_exact_mut(self.width()).enumerate() {
                ids[index] = byte(&column[row]);
            }
        }
        buffer
    }
}

impl<T: Copy + Sync + TryInto<u8> + Into<i128>> CardView for Converted<'_, T> {
    fn rows(&self) -> usize {
        self.0.nrows()
    }

    fn row(&self, row: usize) -> Vec<i128> {
        self.0.row(row).iter().map(|&value| value.into()).collect()
    }
}

/// Says what is wrong with a row, whose cards lie side by side in `arrays`.
pub fn row_error(BadRow(row): BadRow, arrays: &[&dyn CardView], deck: Deck) -> PyErr {
    let ids = arrays.iter().flat_map(|array| array.row(row));
    let cards: Result<Vec<Card>, Error> = ids.map(Card::from_id).collect();
    match cards.and_then(|cards| deck.check(cards.clone()).and(check_distinct(cards))) {
        Err(error) => error_in_row(row, error),
        Ok(()) => error_in_row(row, "it was changed while it was being read"),
    }
}

/// A new array, which is all zeros when `fill` gets it. NumPy allocates it, so that too large a
/// one is a `MemoryError`.
pub fn new_array<'py, T: Element>(
    py: Python<'py>,
    shape: [usize; 2],
    fill: impl FnOnce(&mut [T]) -> PyResult<()>,
) -> PyResult<Bound<'py, PyArray2<T>>> {
    let array = py.import("numpy")?.call_method1("zeros", (shape, dtype::<T>(py)))?;
    let array = array.cast_into::<PyArray2<T>>()?;
    fill(array.readwrite().as_slice_mut()?)?;
    Ok(array)
}

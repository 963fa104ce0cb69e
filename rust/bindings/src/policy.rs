//! The spots that a policy is asked about, as arrays.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use showdown_core::holdem::policy::{self, Stock, WeightedSpots};

use crate::cards::Cards;
use crate::holdem::Deck;
use crate::workers::Workers;

/// Hole cards, boards and chances.
type SpotArrays<'py> =
    (Bound<'py, PyArray2<u8>>, Bound<'py, PyArray2<u8>>, Bound<'py, PyArray1<f64>>);

fn arrays<const BOARD: usize>(py: Python<'_>, spots: WeightedSpots<BOARD>) -> SpotArrays<'_> {
    let (holes, boards) = (Array2::from(spots.holes), Array2::from(spots.boards));
    (holes.into_pyarray(py), boards.into_pyarray(py), spots.chances.into_pyarray(py))
}

#[pyfunction]
fn flop_spots(py: Python<'_>, deck: Deck, shown: Cards) -> SpotArrays<'_> {
    arrays(py, py.detach(|| policy::flop_spots(Stock::new(deck.0, shown.0.first().copied()))))
}

#[pyclass(frozen, module = "showdown._core")]
struct RiverSpots(policy::RiverSpots);

#[pymethods]
impl RiverSpots {
    #[new]
    fn new(
        py: Python<'_>,
        checks: PyReadonlyArray1<'_, f64>,
        deck: Deck,
        shown: Cards,
    ) -> PyResult<Self> {
        // A copy, because other threads can change the array once the GIL is released.
        let (checks, stock) = (checks.to_vec()?, Stock::new(deck.0, shown.0.first().copied()));
        Ok(Self(py.detach(|| policy::RiverSpots::new(stock, &checks))))
    }

    #[getter]
    fn boards(&self) -> usize {
        self.0.boards()
    }

    fn on_boards<'py>(
        &self,
        py: Python<'py>,
        first: usize,
        count: usize,
        workers: Workers,
    ) -> PyResult<SpotArrays<'py>> {
        Ok(arrays(py, workers.run(py, |_| self.0.on_boards(first, count))?))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<RiverSpots>()?;
    module.add_function(wrap_pyfunction!(flop_spots, module)?)
}

//! One dealt hand of Showdown Hold'em.

use pyo3::prelude::*;
use pyo3::types::PyList;
use showdown_core::holdem::{self, DEAL_CARDS};

use crate::cards::{Cards, name_list};
use crate::errors::input_error;
use crate::holdem::{Deck, Rules};

type Names<'py> = PyResult<Bound<'py, PyList>>;

/// Each list of cards that it gives is a new one, so the caller may keep it.
#[pyclass(frozen, eq, module = "showdown._core")]
#[derive(PartialEq)]
pub struct Deal(pub holdem::Deal);

#[pymethods]
impl Deal {
    #[new]
    fn new(hole: Cards, dealer: Cards, board: Cards) -> PyResult<Self> {
        let sizes = [&hole, &dealer, &board].map(|cards| cards.0.len());
        match <[_; DEAL_CARDS]>::try_from([hole.0, dealer.0, board.0].concat()) {
            Ok(cards) if sizes == [2, 2, 5] => {
                holdem::Deal::new(cards).map(Self).map_err(input_error)
            }
            _ => Err(input_error(format!("a deal has 2, 2 and 5 cards, not {sizes:?}"))),
        }
    }

    #[staticmethod]
    fn shuffled(seed: u64, hand: u64, deck: Deck) -> Self {
        Self(holdem::Deal::shuffled(seed, hand, deck.0))
    }

    /// So that an episode can be copied and pickled.
    fn __getnewargs__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyList>, Bound<'py, PyList>, Bound<'py, PyList>)> {
        Ok((self.hole(py)?, self.dealer(py)?, self.board(py)?))
    }

    #[getter]
    fn hole<'py>(&self, py: Python<'py>) -> Names<'py> {
        name_list(py, self.0.hole())
    }

    #[getter]
    fn dealer<'py>(&self, py: Python<'py>) -> Names<'py> {
        name_list(py, self.0.dealer())
    }

    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> Names<'py> {
        name_list(py, self.0.board())
    }

    fn net_chips(&self, rules: &Rules, multiple: i64) -> i64 {
        self.0.net_chips(&rules.0, multiple)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Deal>()
}

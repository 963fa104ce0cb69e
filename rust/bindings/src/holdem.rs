//! Showdown Hold'em's queries and solver.

use numpy::{Element, PyArray2};
use pyo3::prelude::*;
use showdown_core::CpuPath;
use showdown_core::batch::BadRow;
use showdown_core::holdem::batch::Spots;
use showdown_core::holdem::{self, Outcomes, Solver, Spot, StartingHand, Street};

use crate::arrays::{CardArray, new_array, row_error};
use crate::cards::Cards;
use crate::errors::input_error;
use crate::workers::Workers;

/// The stakes of a ruleset, checked once.
#[pyclass(frozen, module = "showdown._core")]
struct Rules(holdem::Rules);

#[pymethods]
impl Rules {
    #[new]
    fn new(ante: i64, blind_payouts: [i64; 10], raises: [Vec<i64>; 3]) -> PyResult<Self> {
        holdem::Rules::new(ante, blind_payouts, raises).map(Self).map_err(input_error)
    }
}

/// One checked spot. Its street is 0, 1 or 2.
#[pyclass(frozen, name = "Spot", module = "showdown._core")]
struct PySpot(Spot);

#[pymethods]
impl PySpot {
    #[new]
    fn new(hole: Cards, board: Cards) -> PyResult<Self> {
        Spot::new(&hole.0, &board.0).map(Self).map_err(input_error)
    }

    #[getter]
    fn street(&self) -> usize {
        self.0.street() as usize
    }

    #[getter]
    fn starting_hand(&self) -> usize {
        self.0.starting_hand().index()
    }

    fn chip_sums(&self, rules: &Rules) -> Vec<i64> {
        holdem::chip_sums(CpuPath::detect(), &rules.0, &self.0).to_vec()
    }

    fn outcomes(&self) -> [i64; 4] {
        columns(holdem::outcomes(CpuPath::detect(), &self.0))
    }

    fn simple_raises(&self) -> Option<bool> {
        holdem::simple_raises(&self.0)
    }
}

fn columns(outcomes: Outcomes) -> [i64; 4] {
    [outcomes.wins, outcomes.ties, outcomes.losses, outcomes.dealer_qualifies]
}

/// The arguments of every batch query: hole cards, boards and threads.
struct Batch<'py> {
    holes: CardArray<'py>,
    boards: CardArray<'py>,
    workers: Workers,
}

// Not derived, because a derived one would hide an `InputError` behind a `TypeError`.
impl<'py> FromPyObject<'_, 'py> for Batch<'py> {
    type Error = PyErr;

    fn extract(arguments: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (holes, boards, workers) = arguments.extract()?;
        Ok(Self { holes, boards, workers })
    }
}

impl<'py> Batch<'py> {
    fn query<T: Element>(
        &self,
        py: Python<'py>,
        columns: impl FnOnce(Street) -> usize,
        work: impl Fn(Spots<'_>, usize, &mut [T]) -> Result<(), BadRow> + Sync,
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        let (holes, boards) = (&*self.holes.view(), &*self.boards.view());
        let spots = Spots::new(holes, boards).map_err(input_error)?;
        if holes.rows() != boards.rows() {
            let (holes, boards) = (holes.rows(), boards.rows());
            return Err(input_error(format!("holes has {holes} rows, but boards has {boards}")));
        }
        let columns = columns(spots.street());
        let step = if spots.street() == Street::Flop { 1 << 16 } else { 1 << 20 };
        new_array(py, [holes.rows(), columns], |out| {
            self.workers
                .fill(py, out, columns, step, |first_row, out| work(spots, first_row, out))?
                .map_err(|row| row_error(row, &[holes, boards]))
        })
    }
}

#[pyfunction]
fn chip_sums_batch<'py>(
    py: Python<'py>,
    batch: Batch<'py>,
    rules: &Rules,
) -> PyResult<Bound<'py, PyArray2<i64>>> {
    let (path, rules) = (CpuPath::detect(), &rules.0);
    batch.query(
        py,
        |street| rules.actions(street),
        |spots, first_row, out| spots.chip_sums(path, rules, first_row, out, |chips| chips),
    )
}

#[pyfunction]
fn ev_batch<'py>(
    py: Python<'py>,
    batch: Batch<'py>,
    rules: &Rules,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (path, rules) = (CpuPath::detect(), &rules.0);
    batch.query(
        py,
        |street| rules.actions(street),
        |spots, first_row, out| {
            let staked = (spots.street().deals() * rules.ante()) as f64;
            spots.chip_sums(path, rules, first_row, out, |chips| chips as f64 / staked)
        },
    )
}

#[pyfunction]
fn outcomes_batch<'py>(py: Python<'py>, batch: Batch<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
    let path = CpuPath::detect();
    batch.query(
        py,
        |_| 4,
        |spots, first_row, out| {
            spots.map(first_row, out, 4, |spot, out| {
                out.copy_from_slice(&columns(holdem::outcomes(path, spot)));
            })
        },
    )
}

#[pyfunction]
fn starting_hand_batch<'py>(
    py: Python<'py>,
    batch: Batch<'py>,
) -> PyResult<Bound<'py, PyArray2<u8>>> {
    batch.query(
        py,
        |_| 1,
        |spots, first_row, out| {
            spots.map(first_row, out, 1, |spot, out| out[0] = spot.starting_hand().index() as u8)
        },
    )
}

#[pyfunction]
fn simple_raises_batch<'py>(
    py: Python<'py>,
    batch: Batch<'py>,
) -> PyResult<Bound<'py, PyArray2<bool>>> {
    batch.query(
        py,
        |_| 1,
        |spots, first_row, out| {
            spots.map(first_row, out, 1, |spot, out| {
                out[0] = holdem::simple_raises(spot) == Some(true)
            })
        },
    )
}

/// The chip sums of each starting hand.
#[pyfunction]
fn solve(
    py: Python<'_>,
    rules: &Rules,
    workers: Workers,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Vec<Vec<i64>>> {
    let mut solver = Solver::new(CpuPath::detect(), &rules.0);
    loop {
        let (done, total) = solver.progress();
        if let Some(progress) = progress {
            progress.call1((done, total))?;
        }
        if done == total {
            return Ok(workers.step(py, || solver.finish())?.iter().map(|s| s.to_vec()).collect());
        }
        workers.step(py, || solver.advance(32 * workers.threads()))?;
    }
}

#[pyfunction]
fn cpu_path() -> &'static str {
    CpuPath::detect().name()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let hands = StartingHand::all().map(|hand| (hand.to_string(), hand.combinations()));
    module.add("STARTING_HANDS", hands.collect::<Vec<_>>())?;
    module.add("DEALS", [Street::Preflop, Street::Flop, Street::River].map(Street::deals))?;
    module.add("MAX_ANTE", holdem::MAX_ANTE)?;
    module.add("MAX_RAISE", holdem::MAX_RAISE)?;
    module.add("MAX_RAISES", holdem::MAX_RAISES)?;
    module.add("MAX_BLIND_PAYOUT", holdem::MAX_BLIND_PAYOUT)?;
    module.add_class::<Rules>()?;
    module.add_class::<PySpot>()?;
    module.add_function(wrap_pyfunction!(chip_sums_batch, module)?)?;
    module.add_function(wrap_pyfunction!(ev_batch, module)?)?;
    module.add_function(wrap_pyfunction!(outcomes_batch, module)?)?;
    module.add_function(wrap_pyfunction!(starting_hand_batch, module)?)?;
    module.add_function(wrap_pyfunction!(simple_raises_batch, module)?)?;
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(cpu_path, module)?)
}

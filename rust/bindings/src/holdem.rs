//! Showdown Hold'em's queries and solver.

use std::sync::Arc;

use numpy::{Element, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyString;
use showdown_core::batch::{BadRow, CardRows};
use showdown_core::holdem::batch::{Spots, Value, Values};
use showdown_core::holdem::{self, AllFlops, Game, Opening, Shape, Solver, Spot, StartingHand};
use showdown_core::{Card, CpuPath, Error, Stop, parse_cards};

use crate::arrays::{CardArray, CardView, new_array, row_error};
use crate::cards::Cards;
use crate::errors::input_error;
use crate::workers::Workers;

/// The stakes of a ruleset, checked once.
#[pyclass(frozen, module = "showdown._core")]
pub struct Rules(pub holdem::Rules, Option<Arc<AllFlops>>);

#[pymethods]
impl Rules {
    #[new]
    fn new(ante: i64, blind_payouts: [i64; 10], raises: [Vec<i64>; 3]) -> PyResult<Self> {
        holdem::Rules::new(ante, blind_payouts, raises)
            .map(|rules| Self(rules, None))
            .map_err(input_error)
    }

    /// The same stakes with every flop counted, for batches to look up.
    fn with_all_flops(&self, py: Python<'_>, workers: Workers) -> PyResult<Self> {
        let flops = workers.run(py, |stop| AllFlops::new(CpuPath::detect(), &self.0, stop))?;
        Ok(Self(self.0.clone(), flops.map(Arc::new)))
    }
}

/// A ruleset's cards. As an argument it takes the removed ranks, one bit each from the deuce up.
#[derive(Clone, Copy)]
pub struct Deck(pub holdem::Deck);

impl FromPyObject<'_, '_> for Deck {
    type Error = PyErr;

    fn extract(removed: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        holdem::Deck::without(removed.extract()?).map(Self).map_err(input_error)
    }
}

/// Hole cards, or with no other card seen a starting hand such as `AKs`.
fn hole_cards(hole: &Bound<'_, PyAny>, nothing_else_seen: bool) -> PyResult<Vec<Card>> {
    let Ok(text) = hole.cast::<PyString>() else { return Ok(hole.extract::<Cards>()?.0) };
    match parse_cards(&text.to_string_lossy()) {
        Err(Error::NeedsSuits(hand)) if nothing_else_seen => Ok(hand.cards().into()),
        cards => cards.map_err(input_error),
    }
}

/// One checked spot. Its street is 0, 1 or 2.
#[pyclass(frozen, name = "Spot", module = "showdown._core")]
struct PySpot(Spot);

#[pymethods]
impl PySpot {
    #[new]
    fn new(
        hole: &Bound<'_, PyAny>,
        board: Cards,
        dealer: Option<Cards>,
        dead: Option<Cards>,
        deck: Deck,
    ) -> PyResult<Self> {
        let [dealer, dead] = [dealer, dead].map(|cards| cards.map_or(Vec::new(), |cards| cards.0));
        let hole = hole_cards(hole, board.0.is_empty() && dealer.is_empty() && dead.is_empty())?;
        Spot::in_deck([&hole, &board.0, &dealer, &dead], deck.0).map(Self).map_err(input_error)
    }

    #[getter]
    fn hole(&self) -> [String; 2] {
        self.0.hole().map(|card| card.to_string())
    }

    #[getter]
    fn street(&self) -> usize {
        self.0.street() as usize
    }

    #[getter]
    fn shown(&self) -> usize {
        self.0.shape().shown()
    }

    #[getter]
    fn deals(&self) -> i64 {
        self.0.shape().deals()
    }

    #[getter]
    fn starting_hand(&self) -> usize {
        self.0.starting_hand().index()
    }

    #[getter]
    fn opening(&self) -> Option<usize> {
        self.0.opening()
    }

    fn chip_sums(&self, rules: &Rules) -> Vec<i64> {
        holdem::chip_sums(CpuPath::detect(), &rules.0, &self.0).to_vec()
    }

    fn outcomes(&self) -> [i64; 4] {
        holdem::outcomes(CpuPath::detect(), &self.0).columns()
    }

    fn simple_raises(&self) -> Option<bool> {
        holdem::simple_raises(&self.0)
    }
}

/// The street and the deals of spots with so many hole, board, dealer's and dead cards.
#[pyfunction]
fn street_and_deals(widths: [usize; 4], deck: Deck) -> PyResult<(usize, i64)> {
    let shape = Shape::new(widths, deck.0).map_err(input_error)?;
    Ok((shape.street() as usize, shape.deals()))
}

/// The arguments of every batch query: hole cards, boards, the dealer's cards, dead cards,
/// the deck and threads.
struct Batch<'py> {
    cards: [CardArray<'py>; 4],
    deck: Deck,
    workers: Workers,
}

// Not derived, because a derived one would hide an `InputError` behind a `TypeError`.
impl<'py> FromPyObject<'_, 'py> for Batch<'py> {
    type Error = PyErr;

    fn extract(arguments: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (holes, boards, dealer, dead, deck, workers) = arguments.extract()?;
        Ok(Self { cards: [holes, boards, dealer, dead], deck, workers })
    }
}

/// A [`Batch`] whose shape has been checked.
struct Checked<'a> {
    spots: Spots<'a>,
    views: [&'a dyn CardView; 4],
    workers: &'a Workers,
}

impl Batch<'_> {
    fn checked<T>(&self, query: impl FnOnce(Checked<'_>) -> PyResult<T>) -> PyResult<T> {
        let views = self.cards.each_ref().map(CardArray::view);
        let views = views.each_ref().map(|view| &**view);
        let spots = Spots::with_seen(views.map(|view| view as &dyn CardRows), self.deck.0)
            .map_err(input_error)?;
        for (name, view) in ["boards", "dealer", "dead"].into_iter().zip(&views[1..]) {
            let (holes, rows) = (views[0].rows(), view.rows());
            if holes != rows {
                return Err(input_error(format!("holes has {holes} rows, but {name} has {rows}")));
            }
        }
        query(Checked { spots, views, workers: &self.workers })
    }

    fn map<'py, T: Element>(
        &self,
        py: Python<'py>,
        columns: usize,
        write: impl Fn(&Spot, &mut [T]) + Sync,
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        self.checked(|batch| {
            batch.fill(py, columns, |out, stop| batch.spots.map(out, columns, stop, &write))
        })
    }

    fn values<'py, T: Element + Value>(
        &self,
        py: Python<'py>,
        Rules(rules, all_flops): &Rules,
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        self.checked(|batch| {
            let (spots, rows) = (batch.spots, batch.views[0].rows());
            batch.fill(py, rules.actions(spots.shape().street()), |out, stop| {
                let path = CpuPath::detect();
                let values = match all_flops {
                    Some(flops) => Values::looking_up(path, rules, spots, flops.clone()),
                    None => Values::new(path, rules, spots, rows, stop),
                };
                values.fill(out, stop)
            })
        })
    }
}

impl Checked<'_> {
    fn fill<'py, T: Element>(
        &self,
        py: Python<'py>,
        columns: usize,
        work: impl FnOnce(&mut [T], &Stop) -> Result<(), BadRow> + Send,
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        new_array(py, [self.views[0].rows(), columns], |out| {
            let result = self.workers.run(py, |stop| work(out, stop))?;
            result.map_err(|row| row_error(row, &self.views, self.spots.shape().deck()))
        })
    }
}

#[pyfunction]
fn chip_sums_batch<'py>(
    py: Python<'py>,
    batch: Batch<'py>,
    rules: &Rules,
) -> PyResult<Bound<'py, PyArray2<i64>>> {
    batch.values(py, rules)
}

#[pyfunction]
fn ev_batch<'py>(
    py: Python<'py>,
    batch: Batch<'py>,
    rules: &Rules,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    batch.values(py, rules)
}

#[pyfunction]
fn outcomes_batch<'py>(py: Python<'py>, batch: Batch<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
    batch.checked(|batch| {
        batch.fill(py, 4, |out, stop| batch.spots.outcomes(CpuPath::detect(), out, stop))
    })
}

/// Each spot's row in a solution, or -1.
#[pyfunction]
fn opening_batch<'py>(py: Python<'py>, batch: Batch<'py>) -> PyResult<Bound<'py, PyArray2<i16>>> {
    batch.map(py, 1, |spot, out| out[0] = spot.opening().map_or(-1, |row| row as i16))
}

#[pyfunction]
fn simple_raises_batch<'py>(
    py: Python<'py>,
    batch: Batch<'py>,
) -> PyResult<Bound<'py, PyArray2<bool>>> {
    batch.map(py, 1, |spot, out| out[0] = holdem::simple_raises(spot) == Some(true))
}

fn game(face_up: bool) -> Game {
    if face_up { Game::FaceUp } else { Game::Standard }
}

/// The name, the starting hand and the combinations of each row of a solution.
#[pyfunction]
fn openings(face_up: bool) -> Vec<(String, String, i64)> {
    let describe = |row: Opening| (row.to_string(), row.hand.to_string(), row.combinations);
    game(face_up).openings().into_iter().map(describe).collect()
}

/// The chip sums and then the outcomes of each opening, one opening after another.
#[pyfunction]
fn solve(
    py: Python<'_>,
    rules: &Rules,
    deck: Deck,
    face_up: bool,
    workers: Workers,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Vec<i64>> {
    let mut solver =
        workers.run(py, |_| Solver::new(CpuPath::detect(), &rules.0, game(face_up), deck.0))?;
    loop {
        let (done, total) = solver.progress();
        if let Some(progress) = progress {
            progress.call1((done, total))?;
        }
        if done == total {
            let rows = workers.run(py, |_| solver.finish())?;
            let rows = rows
                .iter()
                .flat_map(|(chips, outcomes)| chips.iter().copied().chain(outcomes.columns()));
            return Ok(rows.collect());
        }
        workers.run(py, |stop| solver.advance(stop))?;
    }
}

#[pyfunction]
fn cpu_path() -> &'static str {
    CpuPath::detect().name()
}

#[pyfunction]
fn keep_to_portable(keep: bool) {
    CpuPath::keep_to_portable(keep);
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let hands = StartingHand::all().map(|hand| (hand.to_string(), hand.combinations()));
    module.add("STARTING_HANDS", hands.collect::<Vec<_>>())?;
    module.add("MAX_ANTE", holdem::MAX_ANTE)?;
    module.add("MAX_RAISE", holdem::MAX_RAISE)?;
    module.add("MAX_RAISES", holdem::MAX_RAISES)?;
    module.add("MAX_BLIND_PAYOUT", holdem::MAX_BLIND_PAYOUT)?;
    module.add("MAX_REMOVED_RANKS", holdem::MAX_REMOVED_RANKS)?;
    module.add_class::<Rules>()?;
    module.add_class::<PySpot>()?;
    module.add_function(wrap_pyfunction!(chip_sums_batch, module)?)?;
    module.add_function(wrap_pyfunction!(ev_batch, module)?)?;
    module.add_function(wrap_pyfunction!(outcomes_batch, module)?)?;
    module.add_function(wrap_pyfunction!(opening_batch, module)?)?;
    module.add_function(wrap_pyfunction!(openings, module)?)?;
    module.add_function(wrap_pyfunction!(street_and_deals, module)?)?;
    module.add_function(wrap_pyfunction!(simple_raises_batch, module)?)?;
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(keep_to_portable, module)?)?;
    module.add_function(wrap_pyfunction!(cpu_path, module)?)
}

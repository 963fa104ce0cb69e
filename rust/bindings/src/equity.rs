//! Ranges, and the equity of hands and ranges.

use numpy::PyArray2;
use pyo3::prelude::*;
use pyo3::types::PyString;
use showdown_core::batch::BadRow;
use showdown_core::equity::batch::{Batch, Seat};
use showdown_core::equity::{EquityError, HandEquity, Options, Player, Spot};
use showdown_core::holdem::Deck;
use showdown_core::{CpuPath, Error, Evaluator, Hole, Stop};

use crate::arrays::{CardArray, CardView, new_array, row_error};
use crate::cards::Cards;
use crate::errors::{error_in_row, input_error};
use crate::workers::Workers;

/// A hand, or a range that has been read.
#[pyclass(frozen, module = "showdown._core")]
struct Range(Player);

#[pymethods]
impl Range {
    #[new]
    fn new(text: &Bound<'_, PyString>) -> PyResult<Self> {
        let text = text.to_string_lossy();
        // One hand may be written in any way that cards can.
        if let Ok(&[a, b]) = showdown_core::parse_cards(&text).as_deref() {
            return Ok(Self(Hole::new(a, b).expect("the cards are distinct").into()));
        }
        text.parse().map(|range| Self(Player::from(&range))).map_err(input_error)
    }

    fn text(&self) -> String {
        showdown_core::Range::from(&self.0).to_string()
    }

    /// The hands' names, highest ranks first, and their weights.
    fn hands(&self) -> (Vec<String>, Vec<f64>) {
        self.0.hands().map(|(hole, weight)| (hole.to_string(), weight)).unzip()
    }
}

/// The exact limit, the number of samples and the seed.
type Method = (Option<f64>, u64, u64);

/// Python gets a dict.
#[derive(IntoPyObject)]
struct Equity {
    equities: Vec<f64>,
    wins: Vec<f64>,
    ties: Vec<f64>,
    standard_errors: Vec<f64>,
    samples: u64,
    /// For each player, each hand's name, equity and frequency.
    by_hand: Vec<Vec<(String, f64, f64)>>,
}

#[pyfunction]
fn equity(
    py: Python<'_>,
    players: Vec<Bound<'_, Range>>,
    board: Cards,
    dead: Cards,
    by_hand: bool,
    method: Method,
    workers: Workers,
) -> PyResult<Equity> {
    let (exact_limit, samples, seed) = method;
    let options = Options { exact_limit, samples, seed, by_hand };
    let players: Vec<_> = players.iter().map(|range| &range.get().0).collect();
    let spot = Spot::new(&players, &board.0, &dead.0).map_err(input_error)?;
    let path = prepared_path();
    let found = match spot.is_quick(&options) {
        true => spot.equity(path, &options, &Stop::default()),
        false => workers.run_prepared(py, |stop| spot.equity(path, &options, stop))?,
    };
    let showdown_core::equity::Equity { equities, wins, ties, standard_errors, samples, by_hand } =
        found.map_err(input_error)?;
    let named = |hand: &HandEquity| (hand.hole.to_string(), hand.equity, hand.frequency);
    let by_hand = by_hand.iter().map(|hands| hands.iter().map(named).collect()).collect();
    Ok(Equity { equities, wins, ties, standard_errors, samples, by_hand })
}

#[derive(FromPyObject)]
enum BatchPlayer<'py> {
    Range(Bound<'py, Range>),
    Column(CardArray<'py>),
}

/// A row has each player's equity, and then the largest standard error.
#[pyfunction]
fn equity_batch<'py>(
    py: Python<'py>,
    players: Vec<BatchPlayer<'py>>,
    boards: CardArray<'py>,
    dead: CardArray<'py>,
    method: Method,
    workers: Workers,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let holes = players.iter().filter_map(|player| match player {
        BatchPlayer::Column(array) => Some(array),
        BatchPlayer::Range(_) => None,
    });
    let views: Vec<_> = [&boards, &dead].into_iter().chain(holes).map(CardArray::view).collect();
    let views: Vec<&dyn CardView> = views.iter().map(|view| &**view).collect();
    let rows = views[0].rows();
    if let Some(other) = views.iter().find(|view| view.rows() != rows) {
        let lengths = format!("{rows} and {}", other.rows());
        return Err(input_error(format!("the columns differ in length: {lengths} rows")));
    }
    let mut columns = views[2..].iter();
    let seats = players.iter().map(|player| match player {
        BatchPlayer::Range(range) => Seat::Range(&range.get().0),
        BatchPlayer::Column(_) => Seat::Column(*columns.next().expect("each has a view")),
    });
    let (exact_limit, samples, seed) = method;
    let options = Options { exact_limit, samples, seed, by_hand: false };
    let batch = Batch::new(&seats.collect::<Vec<_>>(), views[0], views[1], options);
    let (batch, path) = (batch.map_err(input_error)?, prepared_path());
    new_array(py, [rows, batch.width()], |out| {
        workers.run_prepared(py, |stop| batch.fill(path, out, stop))?.map_err(|bad| match bad {
            // The array has the number as it was given, where the batch saw only a byte.
            (row, EquityError::Cards(Error::UnknownCardId(_))) => {
                row_error(BadRow(row), &views, Deck::FULL)
            }
            (row, error) => error_in_row(row, error),
        })
    })
}

/// Builds what takes a lock while this thread has the GIL, so that no fork comes in between.
fn prepared_path() -> CpuPath {
    Evaluator::get();
    CpuPath::detect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Range>()?;
    module.add_function(wrap_pyfunction!(equity, module)?)?;
    module.add_function(wrap_pyfunction!(equity_batch, module)?)
}

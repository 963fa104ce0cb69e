//! Dealing endgames from a seed, and their answer keys.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;
use showdown_core::endgame::{Key, Size, Story};
use showdown_core::{Card, CpuPath, Hand};

use crate::endgame::Endgame;
use crate::errors::input_error;
use crate::workers::Workers;

/// A model is asked about at most two bet sizes, and no raise but all-in.
const MOST_ACTIONS: usize = 3;

/// A hand up to the turn or the river. Python gets a dict.
#[derive(IntoPyObject)]
struct Deal {
    board: Vec<String>,
    ranges: [String; 2],
    pot: f64,
    stack: f64,
    /// For each street from here on: in chips on the first, and in pots on a later one.
    bets: Vec<Vec<f64>>,
    seats: [&'static str; 2],
    preflop: (usize, usize),
    streets: Vec<Option<(usize, f64)>>,
}

#[pyfunction]
fn deal_endgame(seed: u64, index: u64, turn: bool) -> PyResult<Deal> {
    let Story { board, ranges, stakes, seats, preflop, streets } =
        if turn { Story::turn } else { Story::river }(seed, index);
    let cards = Hand::new(&board).map_err(input_error)?;
    let amount = |&(Size::Chips(amount) | Size::Pots(amount)): &Size| amount;
    let bets =
        stakes.bets[board.len() - 3..].iter().map(|sizes| sizes.iter().map(amount).collect());
    Ok(Deal {
        ranges: ranges.map(|range| range.text_on(cards)),
        pot: stakes.pot,
        stack: stakes.stack,
        bets: bets.collect(),
        board: board.iter().map(Card::to_string).collect(),
        seats,
        preflop,
        streets,
    })
}

/// Python gets a dict.
#[derive(IntoPyObject)]
struct Solved<'py> {
    /// For each hand at each node of the first street: its error, weight, frequency, reach and
    /// equity, then three chances and three values, of which the last may be padding.
    rows: Bound<'py, PyArray2<f64>>,
    dropped: f64,
    /// Each player's whole strategy, as `EndgameProfile` takes it.
    first: Bound<'py, PyArray1<f32>>,
    second: Bound<'py, PyArray1<f32>>,
}

impl<'py> Solved<'py> {
    fn new(py: Python<'py>, key: Key) -> PyResult<Self> {
        const WIDTH: usize = 5 + 2 * MOST_ACTIONS;
        let mut cells = Vec::new();
        for (node, at) in key.prospects.iter().enumerate() {
            let actions = key.solution.game.nodes()[at.node].actions.len();
            if actions > MOST_ACTIONS {
                return Err(input_error("a key is for at most three actions at a node"));
            }
            let columns =
                [&key.errors[node], &key.weights[node], &at.frequency, &at.own_reach, &at.equity];
            for hand in 0..at.frequency.len() {
                cells.extend(columns.map(|column| column[hand]));
                for table in [&at.chances, &at.values] {
                    cells.extend(&table[hand * actions..][..actions]);
                    cells.extend(&[0.0; MOST_ACTIONS][actions..]);
                }
            }
        }
        let shape = [cells.len() / WIDTH, WIDTH];
        let [first, second] =
            [0, 1].map(|player| PyArray1::from_vec(py, key.solution.chances(player)));
        Ok(Self {
            rows: PyArray1::from_vec(py, cells).reshape(shape)?,
            dropped: key.dropped,
            first,
            second,
        })
    }
}

#[pyfunction]
fn key_endgames<'py>(
    py: Python<'py>,
    games: Vec<Bound<'py, Endgame>>,
    workers: Workers,
) -> PyResult<Vec<Solved<'py>>> {
    let games: Vec<_> = games.iter().map(|game| &game.get().0).collect();
    let keys: Vec<_> = workers.run(py, |stop| {
        let games = games.into_par_iter().with_max_len(1);
        games.map(|game| Key::new(game, CpuPath::detect(), stop)).collect()
    })?;
    keys.into_iter().flatten().map(|key| Solved::new(py, key)).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(deal_endgame, module)?)?;
    module.add_function(wrap_pyfunction!(key_endgames, module)?)
}

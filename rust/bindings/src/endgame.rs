//! River endgames: solving them, measuring a given strategy, and dealing them with their keys.

use std::sync::OnceLock;

use numpy::ndarray::Array2;
use numpy::{PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;
use showdown_core::endgame::{
    self, Key, Profile, Prospect, Solution, Solver, Stakes, Start, Story, Strategy,
};
use showdown_core::{Card, Hand, Range, RangeError};

use crate::cards::Cards;
use crate::errors::input_error;
use crate::workers::Workers;

type Column<'py> = Bound<'py, PyArray1<f64>>;

/// A checked game.
#[pyclass(frozen, module = "showdown._core")]
struct Endgame(endgame::Endgame);

#[pymethods]
impl Endgame {
    #[new]
    fn new(
        board: Cards,
        ranges: [String; 2],
        pot: f64,
        stack: f64,
        bets: Vec<f64>,
        raises: Vec<f64>,
    ) -> PyResult<Self> {
        let ranges = read_ranges(&ranges, str::parse)?;
        let stakes = Stakes { pot, stack, bets, raises };
        endgame::Endgame::new(&board.0, ranges.each_ref(), stakes).map(Self).map_err(input_error)
    }
}

fn read_ranges(
    [first, second]: &[String; 2],
    read: fn(&str) -> Result<Range, RangeError>,
) -> PyResult<[Range; 2]> {
    let read =
        |text, whose| read(text).map_err(|error| input_error(format!("{whose} range: {error}")));
    Ok([read(first, "first")?, read(second, "second")?])
}

/// Two ranges, as text that means the same whether it is read as a user's or as stored text.
/// `stored` says which these are. Text that already does is kept, unless it has a group in
/// brackets, which the prompt does not explain.
#[pyfunction]
#[pyo3(signature = (ranges, *, stored))]
fn plain_ranges(mut ranges: [String; 2], stored: bool) -> PyResult<[String; 2]> {
    let meant = read_ranges(&ranges, if stored { Range::from_stored } else { str::parse })?;
    for (text, meant) in ranges.iter_mut().zip(meant) {
        let other_reading = if stored { text.parse() } else { Range::from_stored(text) };
        if other_reading.as_ref() != Ok(&meant) || text.contains('[') {
            *text = meant.to_string();
        }
    }
    Ok(ranges)
}

/// A game with a strategy for each player.
#[pyclass(frozen, module = "showdown._core")]
struct EndgameProfile {
    solution: Solution,
    prospects: OnceLock<Vec<Vec<Prospect>>>,
}

/// One turn, with a row for each hand. Python gets a dict.
#[derive(IntoPyObject)]
struct Node<'py> {
    player: usize,
    history: Vec<String>,
    actions: Vec<String>,
    paid: [f64; 2],
    strategy: Bound<'py, PyArray2<f64>>,
    values: Bound<'py, PyArray2<f64>>,
    frequency: Column<'py>,
    equity: Column<'py>,
}

impl From<Solution> for EndgameProfile {
    fn from(solution: Solution) -> Self {
        Self { solution, prospects: OnceLock::new() }
    }
}

#[pymethods]
impl EndgameProfile {
    #[getter]
    fn board(&self) -> Vec<String> {
        self.solution.game.board().iter().map(Card::to_string).collect()
    }

    #[getter]
    fn pot(&self) -> f64 {
        self.solution.game.stakes().pot
    }

    #[getter]
    fn stack(&self) -> f64 {
        self.solution.game.stakes().stack
    }

    #[getter]
    fn first_value(&self) -> f64 {
        self.solution.profile.first_value
    }

    #[getter]
    fn best_values(&self) -> [f64; 2] {
        self.solution.profile.best_values()
    }

    #[getter]
    fn exploitability(&self) -> f64 {
        self.solution.profile.exploitability
    }

    #[getter]
    fn iterations(&self) -> u32 {
        self.solution.iterations
    }

    #[getter]
    fn turn_count(&self) -> usize {
        self.solution.game.nodes().len()
    }

    /// The names of the player's hands, weakest first, and their weights.
    fn hands(&self, second_player: bool) -> (Vec<String>, Vec<f64>) {
        let holdings = self.solution.game.holdings(second_player.into());
        holdings.iter().map(|holding| (holding.hole.to_string(), holding.weight)).unzip()
    }

    fn turn<'py>(&self, py: Python<'py>, place: usize) -> PyResult<Node<'py>> {
        let Solution { game, profile, .. } = &self.solution;
        let turn = game.nodes().get(place).ok_or_else(|| input_error("no such turn"))?;
        let prospects = &self.prospects.get_or_init(|| profile.prospects(game))[place];
        let strategy = &profile.strategies[turn.player];
        let table = |cell: &dyn Fn((usize, usize)) -> f64| {
            let cells = Array2::from_shape_fn((prospects.len(), turn.actions.len()), cell);
            PyArray2::from_owned_array(py, cells)
        };
        Ok(Node {
            player: turn.player,
            history: turn.history.iter().map(ToString::to_string).collect(),
            actions: turn.actions.iter().map(ToString::to_string).collect(),
            paid: turn.paid,
            strategy: table(&|(hand, action)| strategy.chances(turn, hand)[action]),
            values: table(&|(hand, action)| prospects[hand].values[action]),
            frequency: PyArray1::from_iter(py, prospects.iter().map(|hand| hand.frequency)),
            equity: PyArray1::from_iter(py, prospects.iter().map(|hand| hand.equity)),
        })
    }

    /// The same, but that one player plays by `tables`: one for each of their turns, in order.
    fn with_strategy(
        &self,
        second_player: bool,
        tables: Vec<PyReadonlyArray2<f64>>,
    ) -> PyResult<Self> {
        let (Solution { game, profile, .. }, player) = (&self.solution, usize::from(second_player));
        let turns: Vec<_> = game.nodes().iter().filter(|turn| turn.player == player).collect();
        let shapes = turns.iter().map(|turn| (game.holdings(player).len(), turn.actions.len()));
        if !shapes.eq(tables.iter().map(|table| table.as_array().dim())) {
            return Err(input_error(
                "a strategy has a row for each hand and a column for each action",
            ));
        }
        let strategy = Strategy::new(game, player, |turn, hand, shares| {
            let place = turns.iter().position(|own| std::ptr::eq(*own, turn));
            let table = tables[place.expect("one of the player's turns")].as_array();
            shares.iter_mut().zip(table.row(hand)).for_each(|(share, given)| *share = *given);
        });
        let mut strategies = profile.strategies.clone();
        strategies[player] = strategy.map_err(input_error)?;
        let profile = Profile::new(game, strategies);
        Ok(Solution { game: game.clone(), profile, iterations: 0 }.into())
    }
}

#[pyfunction]
fn solve_endgames(
    py: Python<'_>,
    games: Vec<Bound<'_, Endgame>>,
    target: f64,
    workers: Workers,
) -> PyResult<Vec<EndgameProfile>> {
    let games: Vec<_> = games.iter().map(|game| &game.get().0).collect();
    let solved: Result<Vec<_>, _> = workers.run(py, |stop| {
        let games = games.into_par_iter().with_max_len(1).filter(|_| !stop.is_requested());
        let solvers = games.map(|game| Solver::new(game.clone(), target, Start::Even));
        solvers.map(|solver| solver.map(|solver| solver.finish_unless(stop))).collect()
    })?;
    Ok(solved.map_err(input_error)?.into_iter().flatten().map(EndgameProfile::from).collect())
}

/// A hand up to the river. Python gets a dict.
#[derive(IntoPyObject)]
struct Deal {
    board: Vec<String>,
    ranges: [String; 2],
    pot: f64,
    stack: f64,
    bets: Vec<f64>,
    seats: [&'static str; 2],
    preflop: (usize, usize),
    streets: [Option<(usize, f64)>; 2],
}

#[pyfunction]
fn deal_endgame(seed: u64, index: u64) -> PyResult<Deal> {
    let Story { board, ranges, stakes, seats, preflop, streets } = Story::deal(seed, index);
    let (cards, Stakes { pot, stack, bets, .. }) =
        (Hand::new(&board).map_err(input_error)?, stakes);
    let ranges = ranges.map(|range| range.text_on(cards));
    let board = board.iter().map(Card::to_string).collect();
    Ok(Deal { board, ranges, pot, stack, bets, seats, preflop, streets })
}

/// The arrays have an entry for each question. Python gets a dict.
#[derive(IntoPyObject)]
struct Questions<'py> {
    profile: EndgameProfile,
    dropped: f64,
    turns: Bound<'py, PyArray1<usize>>,
    hands: Bound<'py, PyArray1<usize>>,
    weights: Column<'py>,
    errors: Column<'py>,
}

#[pyfunction]
fn key_endgames<'py>(
    py: Python<'py>,
    games: Vec<Bound<'py, Endgame>>,
    workers: Workers,
) -> PyResult<Vec<Questions<'py>>> {
    let games: Vec<_> = games.iter().map(|game| &game.get().0).collect();
    let keys: Vec<_> = workers.run(py, |stop| {
        games.into_par_iter().with_max_len(1).map(|game| Key::new(game, stop)).collect()
    })?;
    let arrays = |Key { solution, questions, dropped }| Questions {
        profile: EndgameProfile::from(solution),
        dropped,
        turns: PyArray1::from_iter(py, questions.iter().map(|question| question.node)),
        hands: PyArray1::from_iter(py, questions.iter().map(|question| question.hand)),
        weights: PyArray1::from_iter(py, questions.iter().map(|question| question.weight)),
        errors: PyArray1::from_iter(py, questions.iter().map(|question| question.error)),
    };
    Ok(keys.into_iter().flatten().map(arrays).collect())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Endgame>()?;
    module.add_class::<EndgameProfile>()?;
    module.add_function(wrap_pyfunction!(plain_ranges, module)?)?;
    module.add_function(wrap_pyfunction!(solve_endgames, module)?)?;
    module.add_function(wrap_pyfunction!(deal_endgame, module)?)?;
    module.add_function(wrap_pyfunction!(key_endgames, module)?)
}

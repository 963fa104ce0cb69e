//! Endgames: stating and solving them, and reading a solution one street at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;
use showdown_core::endgame::{self, Prospects, Size, Solution, Solver, Stakes, Start};
use showdown_core::{CpuPath, Range, RangeError};

use crate::cards::Cards;
use crate::errors::input_error;
use crate::workers::Workers;

const BETWEEN_REPORTS: Duration = Duration::from_secs(1);
const COLUMNS_IN_A_PIECE: usize = 1000;
const STOPPED: &str = "only a signal stops the work, and that is raised first";

type Column<'py> = Bound<'py, PyArray1<f64>>;

/// A checked game.
#[pyclass(frozen, module = "showdown._core")]
pub struct Endgame(pub Arc<endgame::Endgame>);

/// A point where a player acts, whatever the cards. Python gets a dict.
#[derive(IntoPyObject)]
struct Node {
    player: usize,
    history: Vec<String>,
    actions: Vec<String>,
    paid: [f64; 2],
}

fn names<T: ToString>(items: &[T]) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

#[pymethods]
impl Endgame {
    /// `bets` are for the flop, the turn and the river: each an amount, and whether it is in pots.
    #[new]
    fn new(
        py: Python<'_>,
        board: Cards,
        ranges: [String; 2],
        pot: f64,
        stack: f64,
        bets: [Vec<(f64, bool)>; 3],
        raises: Vec<f64>,
    ) -> PyResult<Self> {
        let ranges = read_ranges(&ranges, str::parse)?;
        let size = |(amount, in_pots)| if in_pots { Size::Pots } else { Size::Chips }(amount);
        let bets = bets.map(|sizes| sizes.into_iter().map(size).collect());
        let stakes = Stakes { pot, stack, bets, raises };
        let game = py.detach(|| endgame::Endgame::new(&board.0, ranges.each_ref(), stakes));
        Ok(Self(Arc::new(game.map_err(input_error)?)))
    }

    #[getter]
    fn memory(&self) -> usize {
        self.0.memory()
    }

    #[getter]
    fn share_counts(&self) -> [usize; 2] {
        [0, 1].map(|player| self.0.share_count(player))
    }

    /// All of them, or those that come after so many dealt cards.
    #[pyo3(signature = (street = None))]
    fn nodes(&self, street: Option<usize>) -> Vec<Node> {
        let plain = |node: &endgame::Node| Node {
            player: node.player,
            history: names(&node.history),
            actions: names(&node.actions),
            paid: node.paid,
        };
        let is_wanted = |node: &&endgame::Node| street.is_none_or(|street| node.street == street);
        self.0.nodes().iter().filter(is_wanted).map(plain).collect()
    }

    /// For each player, the names of the hands that these cards leave, weakest first, and their weights.
    fn hands(&self, dealt: Cards) -> PyResult<[(Vec<String>, Vec<f64>); 2]> {
        self.0.check_dealt(&dealt.0).map_err(input_error)?;
        let holdings = [0, 1].map(|player| self.0.holdings(player, &dealt.0));
        Ok(holdings.map(|hands| hands.iter().map(|h| (h.hole.to_string(), h.weight)).unzip()))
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
struct EndgameProfile(Solution);

/// One node on one board, with a row for each hand. Python gets a dict.
#[derive(IntoPyObject)]
struct Tables<'py> {
    strategy: Bound<'py, PyArray2<f64>>,
    values: Bound<'py, PyArray2<f64>>,
    frequency: Column<'py>,
    reach: Column<'py>,
    equity: Column<'py>,
}

impl<'py> Tables<'py> {
    fn new(py: Python<'py>, game: &endgame::Endgame, at: Prospects) -> PyResult<Self> {
        let shape = [at.frequency.len(), game.nodes()[at.node].actions.len()];
        Ok(Self {
            strategy: PyArray1::from_vec(py, at.chances).reshape(shape)?,
            values: PyArray1::from_vec(py, at.values).reshape(shape)?,
            frequency: PyArray1::from_vec(py, at.frequency),
            reach: PyArray1::from_vec(py, at.own_reach),
            equity: PyArray1::from_vec(py, at.equity),
        })
    }
}

#[pymethods]
impl EndgameProfile {
    /// Measures the strategies that `write_shares` gave.
    #[new]
    fn new(
        py: Python<'_>,
        game: &Endgame,
        shares: [PyReadonlyArray1<f32>; 2],
        iterations: u32,
        workers: Workers,
    ) -> PyResult<Self> {
        let (game, shares) = (game.0.clone(), [shares[0].as_slice()?, shares[1].as_slice()?]);
        let read = workers.run(py, |stop| Solution::from_shares(game, shares, iterations, stop))?;
        Ok(Self(read.map_err(input_error)?.expect(STOPPED)))
    }

    #[getter]
    fn game(&self) -> Endgame {
        Endgame(self.0.game.clone())
    }

    #[getter]
    fn first_value(&self) -> f64 {
        self.0.first_value
    }

    #[getter]
    fn best_values(&self) -> [f64; 2] {
        self.0.best_values
    }

    #[getter]
    fn exploitability(&self) -> f64 {
        self.0.exploitability
    }

    #[getter]
    fn iterations(&self) -> u32 {
        self.0.iterations
    }

    /// Gives `write` the shares as little-endian bytes, in pieces: a flop's can take gigabytes.
    fn write_shares(&self, second_player: bool, write: Bound<'_, PyAny>) -> PyResult<()> {
        let mut columns = self.0.shares(second_player.into()).peekable();
        while columns.peek().is_some() {
            let piece = columns.by_ref().take(COLUMNS_IN_A_PIECE).flatten();
            write.call1((Vec::from_iter(piece.flat_map(|share| share.to_le_bytes())),))?;
        }
        Ok(())
    }

    /// The nodes of the street on which these are the cards so far, in the game's order.
    fn street<'py>(
        &self,
        py: Python<'py>,
        dealt: Cards,
        workers: Workers,
    ) -> PyResult<Vec<Tables<'py>>> {
        let found = workers.run(py, |stop| self.0.prospects(&dealt.0, stop))?;
        found
            .map_err(input_error)?
            .into_iter()
            .map(|at| Tables::new(py, &self.0.game, at))
            .collect()
    }

    /// The bytes that `changed` takes.
    fn memory_to_change(&self, py: Python<'_>) -> usize {
        py.detach(|| self.0.draft_memory())
    }

    /// The same strategies but for `changes`: each a node, the cards dealt before it, and a table.
    fn changed(&self, changes: Bound<'_, PyAny>, workers: Workers) -> PyResult<Self> {
        let py = changes.py();
        let mut draft = workers.run(py, |stop| self.0.draft(stop))?.expect(STOPPED);
        for change in changes.try_iter()? {
            let (node, dealt, table): (usize, Cards, PyReadonlyArray2<f64>) = change?.extract()?;
            let chances: Vec<f64> = table.as_array().iter().copied().collect();
            draft.set(node, &dealt.0, &chances).map_err(input_error)?;
        }
        Ok(Self(workers.run(py, |stop| draft.finish(stop))?.expect(STOPPED)))
    }

    /// By node and action, what the player would gain by taking it wherever it is best.
    fn gains(
        &self,
        py: Python<'_>,
        second_player: bool,
        workers: Workers,
    ) -> PyResult<Vec<Vec<f64>>> {
        workers.run(py, |stop| self.0.gains(second_player.into(), stop))
    }
}

/// Calls `progress` with the iterations and the exploitability, at most once a second.
#[pyfunction]
fn solve_endgame(
    game: &Endgame,
    target: f64,
    workers: Workers,
    progress: Bound<'_, PyAny>,
) -> PyResult<EndgameProfile> {
    let (py, game, mut paused) = (progress.py(), &game.0, None);
    loop {
        let solved = workers.run(py, |stop| {
            let (started, cpu) = (Instant::now(), CpuPath::detect());
            let new = || Solver::new(game.clone(), target, Start::Even, cpu, stop);
            let mut solver = paused.take().map_or_else(new, Ok)?;
            while !(solver.is_done() || stop.is_requested()) {
                let measured = solver.advance(stop);
                if measured && started.elapsed() > BETWEEN_REPORTS {
                    paused = Some(solver);
                    return Ok(None);
                }
            }
            Ok::<_, endgame::Error>(solver.finish(stop))
        })?;
        if let Some(solution) = solved.map_err(input_error)? {
            return Ok(EndgameProfile(solution));
        }
        progress.call1(paused.as_ref().expect(STOPPED).progress())?;
    }
}

/// Each game comes with its target.
#[pyfunction]
fn solve_endgames(
    py: Python<'_>,
    games: Vec<(Bound<'_, Endgame>, f64)>,
    workers: Workers,
) -> PyResult<Vec<EndgameProfile>> {
    let games: Vec<_> =
        games.iter().map(|(game, target)| (game.get().0.clone(), *target)).collect();
    let solved: Result<Vec<_>, _> = workers.run(py, |stop| {
        let games = games.into_par_iter().with_max_len(1).filter(|_| !stop.is_requested());
        let new = |(game, target)| Solver::new(game, target, Start::Even, CpuPath::detect(), stop);
        games.map(|game| new(game).map(|solver| solver.finish(stop))).collect()
    })?;
    Ok(solved.map_err(input_error)?.into_iter().flatten().map(EndgameProfile).collect())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Endgame>()?;
    module.add_class::<EndgameProfile>()?;
    module.add_function(wrap_pyfunction!(plain_ranges, module)?)?;
    module.add_function(wrap_pyfunction!(solve_endgame, module)?)?;
    module.add_function(wrap_pyfunction!(solve_endgames, module)?)
}

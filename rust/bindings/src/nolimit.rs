//! Single-decision no-limit poker. A hand is its actions so far, one byte each, which Python keeps.

use pyo3::prelude::*;
use showdown_core::nolimit::{self, Action, Betting, Deal, Opponents, Spot, Stakes, Street};

use crate::cards::Cards;
use crate::errors::input_error;
use crate::workers::Workers;

/// Seats, stack, the two blinds, the raise and the opponents' chances.
type Arguments = (usize, i64, [i64; 2], i64, [f64; 3]);

/// The stakes and the rule opponents, checked once.
#[pyclass(frozen, module = "showdown._core")]
struct NoLimitTable {
    arguments: Arguments,
    stakes: Stakes,
    opponents: Opponents,
}

/// The betting after some actions. Python gets a dict.
#[derive(IntoPyObject)]
struct State {
    actor: Option<usize>,
    street: usize,
    board_size: usize,
    paid: Vec<i64>,
    live: Vec<usize>,
    /// Of fold, call and raise, to the seat to move.
    costs: [i64; 3],
    /// Each one's seat, street, name and chips.
    moves: Vec<(usize, usize, &'static str, i64)>,
}

#[pymethods]
impl NoLimitTable {
    #[new]
    fn new(
        seats: usize,
        stack: i64,
        blinds: [i64; 2],
        min_raise: i64,
        chances: [f64; 3],
    ) -> PyResult<Self> {
        Ok(Self {
            arguments: (seats, stack, blinds, min_raise, chances),
            stakes: Stakes::new(seats, stack, blinds, min_raise).map_err(input_error)?,
            opponents: Opponents::new(chances).map_err(input_error)?,
        })
    }

    fn __getnewargs__(&self) -> Arguments {
        self.arguments
    }

    #[getter]
    fn raise_size(&self) -> i64 {
        self.stakes.raise()
    }

    /// A row's seat, cards and actions so far.
    fn spot(&self, streets: &[u8], seed: u64, row: u64) -> PyResult<(usize, Vec<String>, Vec<u8>)> {
        let streets = decode(streets, &Street::ALL, "street")?;
        let spot = Spot::of_row(self.stakes, &self.opponents, &streets, seed, row);
        let Spot { hero, deal, actions } = spot.map_err(input_error)?;
        Ok((hero, deal.cards().map(|card| card.to_string()).collect(), encode(&actions)))
    }

    fn state(&self, actions: &[u8]) -> PyResult<State> {
        let (betting, moves) = self.replay(actions)?;
        Ok(State {
            actor: betting.actor(),
            street: betting.street() as usize,
            board_size: betting.street().board_size(),
            paid: betting.paid().to_vec(),
            live: betting.live_seats().collect(),
            costs: Action::ALL.map(|action| betting.cost(action)),
            moves: moves.iter().map(|m| (m.seat, m.street as usize, m.name, m.chips)).collect(),
        })
    }

    /// The actions that end the hand.
    fn play_out(&self, actions: &[u8], hero: usize, seed: u64, row: u64) -> PyResult<Vec<u8>> {
        Ok(encode(&self.opponents.play_out(self.replay(actions)?.0, hero, seed, row)))
    }

    fn winnings(&self, actions: &[u8], cards: Cards) -> PyResult<Vec<i64>> {
        let (betting, _) = self.replay(actions)?;
        Deal::new(&cards.0).and_then(|deal| deal.winnings(&betting)).map_err(input_error)
    }

    /// The chips of fold, call and raise, and the standard error of their differences.
    fn answer_key(
        &self,
        py: Python<'_>,
        actions: &[u8],
        hole: Cards,
        board: Cards,
        workers: Workers,
    ) -> PyResult<([f64; 3], f64)> {
        let (betting, _) = self.replay(actions)?;
        let work = || nolimit::answer_key(&betting, &self.opponents, &hole.0, &board.0);
        let key = workers.run(py, |_| work())?.map_err(input_error)?;
        Ok((key.chips, key.standard_error))
    }

    /// For each row from the first of `rows` up to the second: its street, and a rough `answer_key`.
    fn rough_keys(
        &self,
        py: Python<'_>,
        streets: &[u8],
        seed: u64,
        rows: [u64; 2],
        workers: Workers,
    ) -> PyResult<Vec<(usize, [f64; 3], f64)>> {
        let streets = decode(streets, &Street::ALL, "street")?;
        let work =
            || nolimit::rough_keys(self.stakes, &self.opponents, &streets, seed, rows[0]..rows[1]);
        let keys = workers.run(py, |_| work())?.map_err(input_error)?;
        Ok(keys
            .iter()
            .map(|(street, key)| (*street as usize, key.chips, key.standard_error))
            .collect())
    }
}

impl NoLimitTable {
    fn replay(&self, actions: &[u8]) -> PyResult<(Betting, Vec<nolimit::Move>)> {
        Betting::replay(self.stakes, &decode(actions, &Action::ALL, "action")?).map_err(input_error)
    }
}

fn encode(actions: &[Action]) -> Vec<u8> {
    actions.iter().map(|&action| action as u8).collect()
}

fn decode<T: Copy>(codes: &[u8], all: &[T], what: &str) -> PyResult<Vec<T>> {
    let unknown = |code| input_error(format!("unknown {what} {code}"));
    codes.iter().map(|&c| all.get(usize::from(c)).copied().ok_or_else(|| unknown(c))).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("NOLIMIT_MAX_SEATS", nolimit::MAX_SEATS)?;
    module.add("NOLIMIT_MAX_CHIPS", nolimit::MAX_CHIPS)?;
    module.add_class::<NoLimitTable>()
}

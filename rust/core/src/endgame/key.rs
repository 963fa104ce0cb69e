//! Answer keys: the decisions of an endgame's first street whose values can be trusted.
//!
//! An action's value is out for two reasons. The solve has not quite arrived, which shows in how far
//! the value moved over its last stretch. And a game may have many equilibria, among which the value
//! differs, which shows in a second solve from another start. The targets and the margin below are
//! those at which keys hold against far tighter solves: `benches/endgame_key.py` measures that.

use std::sync::Arc;

use super::{Action, Endgame, Node, Prospects, Solution, Solver, Start};
use crate::{CpuPath, Stop};

/// Exploitabilities, as shares of the pot.
struct Targets {
    /// Of the solve that gives the values.
    key: f64,
    /// Of that solve where its last stretch begins, and of the second solve.
    check: f64,
}

/// Many hands are all but indifferent on a river, so its values are the last to settle. Draws set a
/// turn's hands apart, and the errors of its 46 rivers mostly cancel.
const RIVER: Targets = Targets { key: 5e-7, check: 1e-5 };
const TURN: Targets = Targets { key: 5e-6, check: 3e-5 };
/// The error that is stated is this many times the one seen, because values go on moving.
const ALLOWANCE: f64 = 1.25;
/// And this share of the pot is added, because solves can also agree by chance.
const MARGIN: f64 = 0.0007;
/// A key whose error is a larger share of the pot than this is not trusted.
pub const MAX_KEY_ERROR: f64 = 0.01;

/// A decision counts as reached if the hand comes to it this often, and the opponent this often.
const LEAST_OWN_REACH: f64 = 0.05;
const LEAST_OPPONENT_REACH: f64 = 0.01;
/// An action that a solve takes this often is one of its choices, and not a remnant of its start.
const LEAST_CHANCE: f64 = 0.1;

/// A solved endgame, and what can be asked about it.
#[derive(Debug)]
pub struct Key {
    /// The first solve, which gives the values.
    pub solution: Solution,
    /// The nodes of its first street.
    pub prospects: Vec<Prospects>,
    /// By those nodes and then by hand: how many chips an action's loss may be out. NaN where the
    /// equilibrium does not come, or the error is over [`MAX_KEY_ERROR`].
    pub errors: Vec<Vec<f64>>,
    /// The same way: how often to ask, in proportion to the endgame's other questions. Zero if the
    /// error is NaN, or if every action is best, as nothing is learned by asking.
    pub weights: Vec<Vec<f64>>,
    /// By weight, the share of the reached decisions whose error is too large.
    pub dropped: f64,
}

impl Key {
    /// Solves the endgame twice. `None` if it was stopped.
    pub fn new(game: &Arc<Endgame>, cpu: CpuPath, stop: &Stop) -> Option<Self> {
        let targets = if game.board().len() == 5 { RIVER } else { TURN };
        let solver = |target, start| Solver::new(game.clone(), target, start, cpu, stop).ok();
        let first_street = |solution: &Solution| solution.prospects(&[], stop).ok();
        let other = first_street(&solver(targets.check, Start::Aggressive)?.finish(stop)?)?;
        let mut solver = solver(targets.key, Start::Even)?;
        let earlier = first_street(&solver.pause_at(targets.check, stop)?)?;
        let solution = solver.finish(stop)?;
        let (prospects, pot) = (first_street(&solution)?, game.stakes().pot);

        let (mut errors, mut weights, mut reached, mut dropped) = (vec![], vec![], 0.0, 0.0);
        for solves in (0..prospects.len()).map(|at| [&prospects[at], &earlier[at], &other[at]]) {
            let node = &game.nodes()[solves[0].node];
            let of_hand = |hand| {
                let [key, earlier, other] = solves.map(|prospects| View { node, prospects, hand });
                let weight = if key.is_reached() { key.weight() } else { 0.0 };
                let error = ALLOWANCE * key.error(&earlier).max(key.error(&other)) + MARGIN * pot;
                reached += weight;
                if !key.is_reached() || error > MAX_KEY_ERROR * pot {
                    dropped += weight;
                    return (f64::NAN, 0.0);
                }
                (error, if key.losses().any(|loss| loss > error) { weight } else { 0.0 })
            };
            let (error, weight) = (0..solves[0].frequency.len()).map(of_hand).unzip();
            errors.push(error);
            weights.push(weight);
        }
        let key = Self { solution, prospects, errors, weights, dropped: dropped / reached };
        (!stop.is_requested()).then_some(key)
    }
}

/// What one solve says of one decision.
struct View<'a> {
    node: &'a Node,
    prospects: &'a Prospects,
    hand: usize,
}

impl View<'_> {
    fn row<'a>(&self, table: &'a [f64]) -> &'a [f64] {
        &table[self.hand * self.node.actions.len()..][..self.node.actions.len()]
    }

    fn is_reached(&self) -> bool {
        self.prospects.own_reach[self.hand] >= LEAST_OWN_REACH
            && self.prospects.opponent_reach[self.hand] >= LEAST_OPPONENT_REACH
    }

    /// In real play checks far outnumber raises. Rarer moves are asked about more often,
    /// so that each kind is the answer in a fair share.
    fn weight(&self) -> f64 {
        let emphasis = |action: &Action| match action {
            Action::Check | Action::Deal => 1.0,
            Action::Bet(_) => 2.0,
            Action::Fold | Action::Call => 2.5,
            Action::Raise(_) | Action::RaiseAllIn => 8.0,
        };
        let chosen = self.node.actions.iter().zip(self.row(&self.prospects.chances));
        let emphasis: f64 = chosen.map(|(action, chance)| emphasis(action) * chance).sum();
        self.prospects.frequency[self.hand] * emphasis
    }

    fn losses(&self) -> impl Iterator<Item = f64> {
        let values = self.row(&self.prospects.values);
        let best = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        values.iter().map(move |value| best - value)
    }

    fn chooses(&self, action: usize) -> bool {
        self.is_reached() && self.row(&self.prospects.chances)[action] >= LEAST_CHANCE
    }

    /// The most that the solves differ on an action's loss, or that this one charges for an action
    /// which either of them chooses: at an exact equilibrium that would be nothing.
    fn error(&self, other: &View) -> f64 {
        if other.prospects.opponent_reach[self.hand] == 0.0 {
            return f64::INFINITY;
        }
        let errors = self.losses().zip(other.losses()).enumerate().map(|(at, (loss, others))| {
            let charged = if self.chooses(at) || other.chooses(at) { loss } else { 0.0 };
            (loss - others).abs().max(charged)
        });
        errors.fold(0.0, f64::max)
    }
}

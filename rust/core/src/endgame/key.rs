//! Answer keys: the decisions of an endgame on whose values two solves agree.
//!
//! A game has one value but may have many equilibria, and an action's value can differ among them.
//! So each endgame is solved from two different starts, and the second checks the first.

use super::{Action, Endgame, Node, Prospect, Solution, Solver, Start};
use crate::Stop;

/// The exploitability of the solve that gives the values, as a share of the pot.
const KEY_TARGET: f64 = 2e-5;
/// The check stops sooner. Solves of one length lag behind the equilibrium alike, so their
/// difference would hide most of their error.
const CHECK_TARGET: f64 = 1e-4;
/// A key whose error is a larger share of the pot than this is not trusted.
pub const MAX_KEY_ERROR: f64 = 0.01;

/// A decision counts as reached if the hand comes to it this often, and the opponent this often.
const LEAST_OWN_REACH: f64 = 0.05;
const LEAST_OPPONENT_REACH: f64 = 0.01;
/// An action that a solve takes this often is one of its choices, and not a remnant of its start.
const LEAST_CHANCE: f64 = 0.1;

/// One hand at one node that the equilibrium reaches.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    /// The place among the game's nodes.
    pub node: usize,
    /// The place among the player's holdings.
    pub hand: usize,
    /// How often to ask it, in proportion to the endgame's other questions. Zero if every action
    /// is best, as nothing is learned by asking.
    pub weight: f64,
    /// In chips, how far an action's loss may be out.
    pub error: f64,
}

/// A solved endgame, and what can be asked about it.
#[derive(Clone, Debug)]
pub struct Key {
    /// The first solve, which gives the values.
    pub solution: Solution,
    /// The questions whose error is within [`MAX_KEY_ERROR`].
    pub questions: Vec<Question>,
    /// By weight, the share of the reached decisions whose error is not.
    pub dropped: f64,
}

impl Key {
    /// Solves the endgame twice. `None` if it was stopped.
    pub fn new(game: &Endgame, stop: &Stop) -> Option<Self> {
        let solve = |target, start| {
            Solver::new(game.clone(), target, start).expect("a valid target").finish_unless(stop)
        };
        let solutions = [solve(KEY_TARGET, Start::Even)?, solve(CHECK_TARGET, Start::Aggressive)?];
        let profiles = solutions.each_ref().map(|solution| &solution.profile);
        let prospects = profiles.map(|profile| profile.prospects(game));
        let (mut questions, mut kept, mut dropped) = (Vec::new(), 0.0, 0.0);
        for (place, node) in game.nodes().iter().enumerate() {
            for (hand, both) in prospects[0][place].iter().zip(&prospects[1][place]).enumerate() {
                let [first, second] = [0, 1].map(|solve| View {
                    prospect: [both.0, both.1][solve],
                    chances: profiles[solve].strategies[node.player].chances(node, hand),
                });
                if !first.is_reached() {
                    continue;
                }
                let weight = first.weight(node);
                match first.error(&second).max(profiles[0].exploitability) {
                    error if error <= MAX_KEY_ERROR * game.stakes().pot => {
                        kept += weight;
                        let telling = first.losses().any(|loss| loss > error);
                        let weight = if telling { weight } else { 0.0 };
                        questions.push(Question { node: place, hand, weight, error });
                    }
                    _ => dropped += weight,
                }
            }
        }
        let [solution, _] = solutions;
        Some(Self { solution, questions, dropped: dropped / (kept + dropped) })
    }
}

/// What one solve says of one decision.
struct View<'a> {
    prospect: &'a Prospect,
    chances: &'a [f64],
}

impl View<'_> {
    fn is_reached(&self) -> bool {
        self.prospect.own_reach >= LEAST_OWN_REACH
            && self.prospect.opponent_reach >= LEAST_OPPONENT_REACH
    }

    /// In real play checks far outnumber raises. Rarer moves are asked about more often,
    /// so that each kind is the answer in a fair share.
    fn weight(&self, node: &Node) -> f64 {
        let emphasis = |action: &Action| match action {
            Action::Check => 1.0,
            Action::Bet(_) => 2.0,
            Action::Fold | Action::Call => 2.5,
            Action::Raise(_) | Action::RaiseAllIn => 8.0,
        };
        let chosen = node.actions.iter().zip(self.chances);
        self.prospect.frequency * chosen.map(|(a, chance)| emphasis(a) * chance).sum::<f64>()
    }

    fn losses(&self) -> impl Iterator<Item = f64> {
        let best = self.prospect.values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        self.prospect.values.iter().map(move |value| best - value)
    }

    /// The most that the solves differ on an action's loss, or that this one charges for an action
    /// which either of them chooses: at an exact equilibrium that would be nothing.
    fn error(&self, other: &View) -> f64 {
        if other.prospect.opponent_reach == 0.0 {
            return f64::INFINITY;
        }
        let chosen = |at: usize| {
            self.chances[at] >= LEAST_CHANCE
                || (other.is_reached() && other.chances[at] >= LEAST_CHANCE)
        };
        let errors =
            self.losses().zip(other.losses()).enumerate().map(|(at, (loss, other_loss))| {
                (loss - other_loss).abs().max(if chosen(at) { loss } else { 0.0 })
            });
        errors.fold(0.0, f64::max)
    }
}

//! Opponents that move by fixed chances, whatever their cards.

use super::{Action, Betting, Stream, refusal};
use crate::{Error, Generator};

/// The chances to fold, call and raise at each turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opponents([f64; 3]);

impl Opponents {
    /// The chances must add up to 1, give or take what rounding thirds to three places loses.
    pub fn new(chances: [f64; 3]) -> Result<Self, Error> {
        let total: f64 = chances.iter().sum();
        if !chances.iter().all(|chance| (0.0..=1.0).contains(chance)) {
            return Err(refusal("opp_probs must be three chances from 0 to 1"));
        }
        if (total - 1.0).abs() > 0.001_000_1 {
            return Err(refusal(format!("opp_probs must add up to 1, not {}", total as f32)));
        }
        Ok(Self(chances.map(|chance| chance / total)))
    }

    /// The chance of an action.
    pub fn chance(&self, action: Action) -> f64 {
        self.0[action as usize]
    }

    /// The rest of a row's hand, in which `hero` checks and calls.
    pub fn play_out(&self, mut betting: Betting, hero: usize, seed: u64, row: u64) -> Vec<Action> {
        let mut generator = Stream::MovesAfter.generator(seed, row);
        let mut actions = Vec::new();
        while let Some(seat) = betting.actor() {
            let action = if seat == hero { Action::Call } else { self.draw(&mut generator) };
            betting.apply(action);
            actions.push(action);
        }
        actions
    }

    pub(super) fn draw(&self, generator: &mut Generator) -> Action {
        let roll = (f64::from(generator.word()) + 0.5) / 2f64.powi(32);
        match self.0 {
            [fold, ..] if roll < fold => Action::Fold,
            [fold, call, _] if roll < fold + call => Action::Call,
            _ => Action::Raise,
        }
    }

    /// Opponents that make the same kinds of move as these, all equally often.
    pub(super) fn evened(&self) -> Self {
        let kinds = self.0.iter().filter(|&&chance| chance > 0.0).count() as f64;
        Self(self.0.map(|chance| if chance > 0.0 { 1.0 / kinds } else { 0.0 }))
    }

    /// Opponents that keep a hand going as cheaply as these ever could.
    pub(super) fn quietest(&self) -> Self {
        if self.chance(Action::Call) > 0.0 { Self([0.0, 1.0, 0.0]) } else { self.evened() }
    }
}

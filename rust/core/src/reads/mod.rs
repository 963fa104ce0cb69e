//! A river against an opponent who has one of a few stated styles, priced exactly by Bayes' rule.
//!
//! There is one bet size and no raise. A style acts on a hand's *strength*: its place in the
//! opponent's own range, from 1 to 100. [`style_chances`] weighs the styles by the opponent's earlier
//! hands, and [`River::values`] sums over those styles and every hand that the opponent may hold.

mod deal;

pub use deal::Deal;

use crate::endgame::Error;
use crate::range::matchup::holdings_on;
use crate::{Card, Hand, Holding, Hole, Range};

/// The chance that the opponent does the other thing than its style says.
const SLIP: f64 = 0.05;
/// Values that are this close, in pots, differ only by rounding.
const TIE: f64 = 1e-11;

/// Whole percentages of the opponent's range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Style {
    pub bets_top: u8,
    pub bets_bottom: u8,
    pub calls_top: u8,
}

/// A move of either player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Action {
    Check,
    Bet,
    Fold,
    Call,
}

impl Style {
    /// The chance that a hand of this strength takes the action, where it is legal.
    fn chance(self, action: Action, strength: u8) -> f64 {
        let within_top = |share: u8| u16::from(strength) + u16::from(share) > 100;
        let bets = within_top(self.bets_top) || strength <= self.bets_bottom;
        let intended = match action {
            Action::Bet => bets,
            Action::Check => !bets,
            Action::Call => within_top(self.calls_top),
            Action::Fold => !within_top(self.calls_top),
        };
        if intended { 1.0 - SLIP } else { SLIP }
    }
}

/// One of the opponent's decisions on another board, with its strength if that was shown.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Earlier {
    pub action: Action,
    pub strength: Option<u8>,
}

/// The chance of each style after these hands, from an even start.
pub fn style_chances(styles: &[Style], earlier: &[Earlier]) -> Vec<f64> {
    let likelihood = |style: &Style, hand: &Earlier| match hand.strength {
        Some(strength) => style.chance(hand.action, strength),
        None => (1..=100).map(|strength| style.chance(hand.action, strength)).sum::<f64>() / 100.0,
    };
    let of_all = |style| earlier.iter().map(|hand| likelihood(style, hand)).product();
    let weights: Vec<f64> = styles.iter().map(of_all).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// Where the player is to act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Stage {
    FirstToAct,
    CheckedTo,
    FacingBet,
    FacingBetAfterCheck,
}

impl Stage {
    /// All four.
    pub const ALL: [Self; 4] =
        [Self::FirstToAct, Self::CheckedTo, Self::FacingBet, Self::FacingBetAfterCheck];

    /// The river's betting so far.
    pub fn history(self) -> &'static [Action] {
        match self {
            Self::FirstToAct => &[],
            Self::CheckedTo => &[Action::Check],
            Self::FacingBet => &[Action::Bet],
            Self::FacingBetAfterCheck => &[Action::Check, Action::Bet],
        }
    }

    fn player(self) -> usize {
        self.history().len() % 2
    }
}

/// A board, both players' ranges, and the bet.
#[derive(Clone, Debug)]
pub struct River {
    board: Hand,
    /// Each player's hands, with their strengths in that player's range.
    hands: [Vec<(Holding, u8)>; 2],
    /// In pots.
    bet: f64,
}

impl River {
    /// `bet` is in pots.
    pub fn new(board: &[Card], ranges: [&Range; 2], bet: f64) -> Result<Self, Error> {
        let board = Hand::new(board)?;
        let hands = ranges.map(|range| with_strengths(&holdings_on(board, range)));
        let can_meet = |own: &Holding| hands[1].iter().any(|(other, _)| own.can_meet(other));
        match hands[0].iter().any(|(own, _)| can_meet(own)) {
            true => Ok(Self { board, hands, bet }),
            false => Err(Error::NoDeal),
        }
    }

    /// What checking and betting, or folding and calling, win from here on, in pots.
    ///
    /// `chances` are those of the styles before this hand's betting, which is further evidence.
    pub fn values(&self, hole: Hole, stage: Stage, styles: &[Style], chances: &[f64]) -> [f64; 2] {
        let own = (self.board + hole.hand()).strength();
        let [mut total, mut bets, mut by_calling, mut by_checking, mut by_betting] = [0.0; 5];
        let mut by_betting_after_check = 0.0;
        for (other, strength) in &self.hands[1 - stage.player()] {
            if other.hole.hand().overlaps(hole.hand()) {
                continue;
            }
            let share = (f64::from(own.cmp(&other.strength) as i8) + 1.0) / 2.0;
            let if_called = share * (1.0 + 2.0 * self.bet) - self.bet;
            for (style, chance) in styles.iter().zip(chances) {
                let weight = chance * other.weight;
                let [bet, call] = [Action::Bet, Action::Call].map(|a| style.chance(a, *strength));
                let if_we_bet = call * if_called + (1.0 - call);
                total += weight;
                bets += weight * bet;
                by_calling += weight * bet * if_called;
                by_checking += weight * (1.0 - bet) * share;
                by_betting += weight * if_we_bet;
                by_betting_after_check += weight * (1.0 - bet) * if_we_bet;
            }
        }
        match stage {
            Stage::FirstToAct => [by_checking + by_calling.max(0.0), by_betting].map(|x| x / total),
            Stage::CheckedTo => [by_checking, by_betting_after_check].map(|x| x / (total - bets)),
            Stage::FacingBet | Stage::FacingBetAfterCheck => [0.0, by_calling / bets],
        }
    }
}

/// `holdings` are weakest first. Weights are taken to 12 decimals, so that the sums are exact.
fn with_strengths(holdings: &[Holding]) -> Vec<(Holding, u8)> {
    let weight = |hands: &[Holding]| -> u64 {
        hands.iter().map(|hand| ((hand.weight * 1e12).round() as u64).max(1)).sum()
    };
    let (total, mut weaker, mut ranked) = (weight(holdings), 0, Vec::new());
    for tied in holdings.chunk_by(|a, b| a.strength == b.strength) {
        let strength = (50 * (2 * weaker + weight(tied))).div_ceil(total) as u8;
        ranked.extend(tied.iter().map(|&hand| (hand, strength)));
        weaker += weight(tied);
    }
    ranked
}

//! The Wizard of Odds' simple strategy for the flop and the river.

use super::{Spot, Street};
use crate::{Card, Category, Evaluator, Hand};

const TEN: usize = 8;
const MOST_DEALER_OUTS: usize = 20;

/// Whether the strategy raises. `None` before the flop, where it follows the solved range.
pub fn simple_raises(spot: &Spot) -> Option<bool> {
    match spot.street() {
        Street::Preflop => None,
        Street::Flop => Some(raises_flop(spot)),
        Street::River => Some(has_hidden_pair(spot) || raises_river(spot)),
    }
}

/// A pair that uses a hole card.
fn has_hidden_pair(spot: &Spot) -> bool {
    spot.hole.iter().any(|card| spot.player().rank_count(card.rank()) >= 2)
}

fn raises_flop(spot: &Spot) -> bool {
    let seen = spot.player();
    let pocket_deuces = spot.hole.iter().all(|card| card.rank() == 0);
    let high_flush_draw = |card: &Card| card.rank() >= TEN && seen.suit_count(card.suit()) == 4;
    seen.strength().category() >= Category::TwoPair
        || has_hidden_pair(spot) && !pocket_deuces
        || spot.hole.iter().any(high_flush_draw)
}

fn raises_river(spot: &Spot) -> bool {
    let evaluator = Evaluator::get();
    let seen: Hand = spot.player();
    let player = evaluator.strength(seen);
    if player.category() > evaluator.strength(spot.board).category() {
        return true;
    }
    let outs = seen.unseen().filter(|&card| evaluator.strength(spot.board + card) > player);
    outs.count() <= MOST_DEALER_OUTS
}

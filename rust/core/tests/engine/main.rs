//! The evaluator against known counts, and every CPU path against the plain enumerator.

mod boards;
mod endgame;
mod equity;
mod evaluator;
mod flops;
mod parser;
mod seen;
mod small_decks;
mod solver;

use showdown_core::batch::CardRows;
use showdown_core::holdem::batch::{Spots, Values};
use showdown_core::holdem::{Deck, Rules, Spot};
use showdown_core::{Card, CpuPath, Stop, parse_cards};

fn paths() -> [CpuPath; 2] {
    [CpuPath::detect(), CpuPath::PORTABLE]
}

fn cards(text: &str) -> Vec<Card> {
    parse_cards(text).unwrap()
}

/// The first two cards are the hole.
fn spot(cards: &[Card]) -> Spot {
    Spot::new(&cards[..2], &cards[2..]).unwrap()
}

/// The chip sums of a batch of holes, boards, the dealer's cards and dead cards, row after row.
fn batch_chips(path: CpuPath, rules: &Rules, cards: [&dyn CardRows; 4], rows: usize) -> Vec<i64> {
    let spots = Spots::with_seen(cards, Deck::FULL).unwrap();
    let mut chips = vec![0; rows * rules.actions(spots.shape().street())];
    let stop = Stop::default();
    Values::new(path, rules, spots, rows, &stop).fill(&mut chips, &stop).unwrap();
    chips
}

/// No two lines pay alike, so a hand in the wrong line shows.
fn telling_rules() -> Rules {
    let payouts = [1, 1, 1, 1, 11, 101, 1009, 20_011, 300_007, 99_999_989];
    Rules::new(7, payouts, [vec![4, 3], vec![5, 2], vec![3, 1]]).unwrap()
}

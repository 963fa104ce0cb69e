//! The cards that a flop's counts take out of the deck.

use super::table::{RUNOUT, Symbol};
use crate::hand::Pile;
use crate::holdem::Spot;

/// The ranks of the cards that are seen.
pub(super) struct Seen {
    /// Suit by suit, and then once more, so that the other three suits lie together too.
    ranks: [Symbol; 128],
    /// Where each suit starts, and where the last ends.
    starts: [usize; 5],
    shown: [Symbol; 2],
    shown_count: usize,
    rank_set: u16,
}

impl Seen {
    #[inline(always)]
    pub fn new(spot: &Spot) -> Self {
        let (mut ranks, mut starts, mut rank_set) = ([0; 128], [0; 5], 0);
        for suit in 0..4 {
            starts[suit + 1] = starts[suit] + spot.seen.ranks_in(suit).count_ones() as usize;
            rank_set |= spot.seen.ranks_in(suit);
        }
        for (at, card) in spot.seen.cards().enumerate() {
            ranks[at % 128] = card.rank() as Symbol;
            ranks[(at + starts[4]) % 128] = card.rank() as Symbol;
        }
        let mut shown = [0; 2];
        for (symbol, card) in shown.iter_mut().zip(Pile::from(spot.shown).cards()) {
            *symbol = card.rank() as Symbol;
        }
        Self { ranks, starts, shown, shown_count: spot.shown.len(), rank_set }
    }

    #[inline(always)]
    pub fn all(&self) -> &[Symbol] {
        &self.ranks[..self.starts[4]]
    }

    #[inline(always)]
    pub fn in_suit(&self, suit: usize) -> &[Symbol] {
        &self.ranks[self.starts[suit]..self.starts[suit + 1]]
    }

    #[inline(always)]
    pub fn in_other_suits(&self, suit: usize) -> &[Symbol] {
        &self.ranks[self.starts[suit + 1]..self.starts[4] + self.starts[suit]]
    }

    #[inline(always)]
    pub fn shown(&self) -> &[Symbol] {
        &self.shown[..self.shown_count]
    }

    /// The symbols of which counting the holdings needs a census.
    #[inline(always)]
    pub fn symbols(&self) -> u16 {
        match self.shown_count {
            0 => self.rank_set | 1 << RUNOUT[0] | 1 << RUNOUT[1],
            1 => 1 << self.shown[0],
            _ => 0,
        }
    }
}

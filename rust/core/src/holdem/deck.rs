//! The cards that a ruleset plays with.

use super::DEAL_CARDS;
use crate::hand::Pile;
use crate::{Card, Error};

const EVERY_RANK: u16 = 0x1fff;
/// The most ranks that can be removed and still leave a whole deal.
pub const MAX_REMOVED_RANKS: usize = (52 - DEAL_CARDS) / 4;

/// All four cards of some ranks. Only whole ranks are removed, so the suits stay alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deck {
    ranks: u16,
}

impl Deck {
    /// All 52 cards.
    pub const FULL: Deck = Deck { ranks: EVERY_RANK };

    /// The deck less the ranks in a set that has one bit for each, the deuce's lowest.
    pub fn without(removed: u16) -> Result<Self, Error> {
        let deck = Self { ranks: EVERY_RANK & !removed };
        match deck.size() {
            DEAL_CARDS.. => Ok(deck),
            size => Err(Error::Rules(format!("a deal takes {DEAL_CARDS} cards, not {size}"))),
        }
    }

    /// The number of cards.
    #[inline(always)]
    pub const fn size(self) -> usize {
        4 * self.ranks.count_ones() as usize
    }

    /// The cards, in the order of their ids.
    pub fn cards(self) -> impl Iterator<Item = Card> {
        Card::DECK.into_iter().filter(move |card| self.has_rank(card.rank()))
    }

    /// Names the first of these cards that is not in the deck.
    pub fn check(self, cards: impl IntoIterator<Item = Card>) -> Result<(), Error> {
        let removed = cards.into_iter().find(|card| !self.has_rank(card.rank()));
        removed.map_or(Ok(()), |card| Err(Error::RemovedCard(card)))
    }

    /// One bit for each rank.
    #[inline(always)]
    pub(super) fn ranks(self) -> u16 {
        self.ranks
    }

    #[inline(always)]
    pub(super) fn has_rank(self, rank: usize) -> bool {
        self.ranks >> rank & 1 == 1
    }

    /// The number of the deck's ranks that are below this one.
    #[inline(always)]
    pub(super) fn ranks_below(self, rank: usize) -> usize {
        (self.ranks & ((1 << rank) - 1)).count_ones() as usize
    }

    /// The cards that are not in the deck.
    #[inline(always)]
    pub(super) fn removed(self) -> Pile {
        Pile::of_ranks(EVERY_RANK ^ self.ranks)
    }
}

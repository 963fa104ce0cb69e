//! Any number of cards as one word.

use std::ops::{BitAnd, BitOr};

use crate::{Card, Hand, Hole};

/// The lowest of each rank's four bits.
const EACH_RANK: u64 = 0x1_1111_1111_1111;

/// A bit for each card's id, so four bits for each rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct CardSet(pub u64);

impl CardSet {
    pub const EMPTY: Self = Self(0);

    #[inline]
    pub fn of(cards: &[Card]) -> Self {
        Self(cards.iter().fold(0, |set, card| set | 1 << card.id()))
    }

    /// All four cards of this card's rank.
    pub fn rank_of(card: Card) -> Self {
        Self(0xf << (4 * card.rank()))
    }

    /// All cards of a suit.
    pub fn suit(suit: usize) -> Self {
        Self(EACH_RANK << suit)
    }

    /// The other cards of the deck.
    #[inline]
    pub fn rest(self) -> Self {
        Self(self.0 ^ (0xf * EACH_RANK))
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The number of cards of this suit.
    #[inline]
    pub fn len_in(self, suit: usize) -> usize {
        // The product sums all ranks in the four bits of the last.
        (self.counts_in(suit).wrapping_mul(EACH_RANK) >> 48 & 0xf) as usize
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self & other == other
    }

    /// Lowest first.
    #[inline]
    pub fn cards(self) -> impl Iterator<Item = Card> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let card = Card::DECK.get(bits.trailing_zeros() as usize).copied();
            bits &= bits.wrapping_sub(1);
            card
        })
    }

    /// The set must have at most seven cards.
    #[inline]
    pub fn hand(self) -> Hand {
        self.cards().fold(Hand::EMPTY, |hand, card| hand + card)
    }

    /// The set must have two cards.
    #[inline]
    pub fn hole(self) -> Hole {
        let [low, high] = [self.0.trailing_zeros(), self.0.ilog2()];
        Hole::new(Card::DECK[high as usize], Card::DECK[low as usize]).expect("two cards")
    }

    /// Four bits for each rank, holding its number of cards of this suit.
    #[inline]
    pub fn counts_in(self, suit: usize) -> u64 {
        self.0 >> suit & EACH_RANK
    }

    /// Four bits for each rank, holding its number of cards.
    #[inline]
    pub fn rank_counts(self) -> u64 {
        self.counts_in(0) + self.counts_in(1) + self.counts_in(2) + self.counts_in(3)
    }

    /// One bit for each rank held in this suit.
    #[inline]
    pub fn ranks_in(self, suit: usize) -> u16 {
        let bits = self.counts_in(suit);
        let bits = (bits | bits >> 3) & 0x0303_0303_0303_0303;
        let bits = (bits | bits >> 6) & 0x000f_000f_000f_000f;
        let bits = (bits | bits >> 12) & 0x0000_00ff_0000_00ff;
        (bits | bits >> 24) as u16
    }

    /// The same cards after two suits change places.
    #[inline]
    pub fn swapped(self, [a, b]: [usize; 2]) -> Self {
        let differing = self.counts_in(a) ^ self.counts_in(b);
        Self(self.0 ^ differing << a ^ differing << b)
    }
}

impl BitOr for CardSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for CardSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

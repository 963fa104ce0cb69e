//! A set of cards in the form that the evaluator reads.

use std::ops::Add;

use crate::{Card, Error, Evaluator, Strength};

const SUIT_COUNTS_SHIFT: usize = 52;
/// A one in each suit's three-bit counter.
const EACH_SUIT: u64 = 0o1111 << SUIT_COUNTS_SHIFT;

/// Up to seven distinct cards. Hands with no card in common add, so a board is summed once and
/// reused for every player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(16))]
pub struct Hand {
    /// Thirteen four-bit counts of the ranks, then four three-bit counts of the suits.
    counts: u64,
    /// Bit `16 * suit + rank` for each card.
    bits: u64,
}

/// The `counts` and the `bits` of each byte's one-card hand, apart so that a byte indexes them with
/// no shift. A byte that is no card has the empty hand.
static SINGLE_CARDS: [[u64; 256]; 2] = {
    let mut fields = [[0; 256]; 2];
    let mut id = 0;
    while id < 52 {
        let (rank, suit) = (id / 4, id % 4);
        fields[0][id] = 1 << (4 * rank) | 1 << (SUIT_COUNTS_SHIFT + 3 * suit);
        fields[1][id] = 1 << (16 * suit + rank);
        id += 1;
    }
    fields
};

impl Hand {
    /// No cards.
    pub const EMPTY: Hand = Hand { counts: 0, bits: 0 };

    /// The hand of at most seven distinct cards.
    pub fn new(cards: &[Card]) -> Result<Self, Error> {
        if cards.len() > 7 {
            return Err(Error::HandSize(cards.len()));
        }
        cards.iter().try_fold(Self::EMPTY, |hand, &card| match hand.contains(card) {
            true => Err(Error::RepeatedCard(card)),
            false => Ok(hand + card),
        })
    }

    /// Sums raw ids. They were distinct cards if and only if the hand's `len` is their number: an
    /// unknown id adds no bit, and a repeated one carries.
    #[inline(always)]
    pub(crate) fn from_unchecked_ids(ids: &[u8]) -> Self {
        let [counts, bits] = &SINGLE_CARDS;
        ids.iter()
            .map(|&id| usize::from(id))
            .fold(Self::EMPTY, |hand, id| hand + Hand { counts: counts[id], bits: bits[id] })
    }

    /// The number of cards.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.bits.count_ones() as usize
    }

    /// Whether there are no cards.
    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    /// Whether the hand holds this card.
    #[inline(always)]
    pub fn contains(self, card: Card) -> bool {
        self.overlaps(card.into())
    }

    /// Whether the hands have a card in common.
    #[inline(always)]
    pub fn overlaps(self, other: Hand) -> bool {
        self.bits & other.bits != 0
    }

    /// The cards of the deck that are not in the hand.
    pub fn unseen(self) -> impl Iterator<Item = Card> {
        Card::DECK.into_iter().filter(move |&card| !self.contains(card))
    }

    /// The strength of the best five cards, of five to seven. In a hot loop, keep an [`Evaluator`].
    #[inline]
    pub fn strength(self) -> Strength {
        Evaluator::get().strength(self)
    }

    /// Four bits for each rank, holding its number of cards.
    #[inline(always)]
    pub(crate) fn rank_counts(self) -> u64 {
        self.counts & ((1 << SUIT_COUNTS_SHIFT) - 1)
    }

    #[inline(always)]
    pub(crate) fn rank_count(self, rank: usize) -> u32 {
        (self.counts >> (4 * rank)) as u32 & 0xf
    }

    #[inline(always)]
    pub(crate) fn suit_count(self, suit: usize) -> u32 {
        (self.counts >> (SUIT_COUNTS_SHIFT + 3 * suit)) as u32 & 0o7
    }

    /// One bit for each rank held in this suit.
    #[inline(always)]
    pub(crate) fn ranks_in(self, suit: usize) -> u16 {
        (self.bits >> (16 * suit)) as u16 & 0x1fff
    }

    /// The suit with five or more cards.
    #[inline(always)]
    pub(crate) fn flush_suit(self) -> Option<usize> {
        // Five, six and seven are the counts with the top bit and one other.
        first_suit(self.counts & (self.counts << 1 | self.counts << 2) & EACH_SUIT << 2)
    }

    /// The suit with three or more cards of a five-card board, the only one that can make a flush,
    /// and its number of cards. If there is none, both are zero.
    #[inline(always)]
    pub(crate) fn flush_draw(self) -> (usize, usize) {
        /// The suit, plus four for each card.
        static BY_SUIT_COUNTS: [u8; 1 << 12] = {
            let mut draws = [0; 1 << 12];
            let mut entry = 0;
            while entry < 4 << 12 {
                let (counts, suit) = (entry / 4, entry % 4);
                if counts >> (3 * suit) & 0o7 >= 3 {
                    draws[counts] = (4 * (counts >> (3 * suit) & 0o7) + suit) as u8;
                }
                entry += 1;
            }
            draws
        };
        let draw = usize::from(BY_SUIT_COUNTS[(self.counts >> SUIT_COUNTS_SHIFT) as usize]);
        (draw % 4, draw / 4)
    }

    /// The cards of a hand of `N`.
    #[inline(always)]
    pub(crate) fn cards<const N: usize>(self) -> [Card; N] {
        let mut cards = Pile(self).cards();
        std::array::from_fn(|_| cards.next().unwrap_or(Card::DECK[0]))
    }
}

/// Any number of distinct cards. It is a [`Hand`] whose counts of the suits, which would overflow,
/// cannot be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pile(Hand);

impl Pile {
    /// All four cards of each rank in a set of one bit a rank.
    #[inline(always)]
    pub fn of_ranks(ranks: u16) -> Self {
        const EACH_SUIT: u64 = 0x0001_0001_0001_0001;
        Self(Hand { counts: 4 * one_of_each(ranks), bits: u64::from(ranks) * EACH_SUIT })
    }

    /// The other cards of the deck.
    #[inline(always)]
    pub fn rest(self) -> Self {
        const FOUR_OF_EACH_RANK: u64 = 0x4_4444_4444_4444;
        const EVERY_CARD: u64 = 0x1fff_1fff_1fff_1fff;
        Self(Hand {
            counts: FOUR_OF_EACH_RANK - self.rank_counts(),
            bits: EVERY_CARD ^ self.0.bits,
        })
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn rank_counts(self) -> u64 {
        self.0.rank_counts()
    }

    #[inline(always)]
    pub fn ranks_in(self, suit: usize) -> u16 {
        self.0.ranks_in(suit)
    }

    /// The cards, suit by suit.
    #[inline(always)]
    pub fn cards(self) -> impl Iterator<Item = Card> {
        let mut bits = self.0.bits;
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(Card::new(bit % 16, bit / 16))
        })
    }
}

impl From<Hand> for Pile {
    #[inline(always)]
    fn from(hand: Hand) -> Self {
        Self(hand)
    }
}

impl Add<Hand> for Pile {
    type Output = Pile;

    #[inline(always)]
    fn add(self, hand: Hand) -> Pile {
        Self(self.0 + hand)
    }
}

/// Rank counts (four bits a rank) from a set of ranks (one bit a rank).
#[inline(always)]
pub(crate) const fn one_of_each(ranks: u16) -> u64 {
    static OF_EIGHT_RANKS: [u32; 256] = {
        let mut counts = [0; 256];
        let mut ranks = 1;
        while ranks < 256 {
            counts[ranks] = counts[ranks / 2] << 4 | ranks as u32 & 1;
            ranks += 1;
        }
        counts
    };
    OF_EIGHT_RANKS[ranks as usize & 0xff] as u64
        | (OF_EIGHT_RANKS[ranks as usize >> 8 & 0x1f] as u64) << 32
}

#[inline(always)]
fn first_suit(flags: u64) -> Option<usize> {
    (flags != 0).then(|| (flags.trailing_zeros() as usize - SUIT_COUNTS_SHIFT) / 3)
}

impl From<Card> for Hand {
    #[inline(always)]
    fn from(card: Card) -> Self {
        Self::from_unchecked_ids(&[card.id()])
    }
}

impl Add for Hand {
    type Output = Hand;

    #[inline(always)]
    fn add(self, other: Hand) -> Hand {
        Hand {
            counts: self.counts.wrapping_add(other.counts),
            bits: self.bits.wrapping_add(other.bits),
        }
    }
}

impl Add<Card> for Hand {
    type Output = Hand;

    #[inline(always)]
    fn add(self, card: Card) -> Hand {
        self + Hand::from(card)
    }
}

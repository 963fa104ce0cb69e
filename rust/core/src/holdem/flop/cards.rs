//! The seven cards of a flop and its runout: which are of one suit, and in how many ways.

use fearless_simd::mask8x32;
use fearless_simd::prelude::*;

use super::table::{NO_CARD, RUNOUT, Symbol};
use crate::Card;
use crate::holdem::lanes::{Bytes, CLASS_RANKS, CLASSES, PART, PARTS, Part, load};

/// A set of the flop's three cards, the hole cards, and the runout's lower and higher card.
pub(in crate::holdem) type CardSet = u8;
pub(super) const FLOP: CardSet = 1 | 1 << 1 | 1 << 2;
pub(super) const HOLE: CardSet = 1 << 3 | 1 << 4;
const LOW: CardSet = 1 << 5;
const HIGH: CardSet = 1 << 6;
const BOTH: CardSet = LOW | HIGH;
pub(super) const BOARD: CardSet = FLOP | BOTH;

/// For each suit on the flop, which of these cards (the flop, then the hole) are of that suit.
#[inline(always)]
pub(in crate::holdem) fn flush_draws(cards: [Card; 5]) -> impl Iterator<Item = CardSet> + Clone {
    let by_suit = (0..5).fold(0u32, |sets, at| sets | 1 << (8 * cards[at].suit() + at));
    let (mut draws, mut found) = (0u32, 0);
    for set in by_suit.to_le_bytes() {
        draws = if set & FLOP != 0 { draws << 8 | u32::from(set) } else { draws };
        found += u32::from(set & FLOP != 0);
    }
    (0..found).map(move |at| (draws >> (8 * at)) as CardSet)
}

/// The sets of runout cards that bring a draw's suit to three or more on the board.
#[inline(always)]
pub(super) fn suited_runouts(draw: CardSet) -> &'static [CardSet] {
    let enough = [0, 1, 3, 4][(draw & FLOP).count_ones() as usize];
    &[BOTH, LOW, HIGH, 0][..enough]
}

/// The symbols of the seven cards, in the order of a [`CardSet`], then `NO_CARD`.
pub(super) struct Cards([Symbol; 8]);

impl Cards {
    #[inline(always)]
    pub fn new([a, b, c, d, e]: [usize; 5]) -> Self {
        Self([a, b, c, d, e, RUNOUT[0], RUNOUT[1], NO_CARD])
    }

    #[inline(always)]
    pub fn all(&self) -> [Symbol; 7] {
        let [a, b, c, d, e, ..] = self.0;
        [a, b, c, d, e, RUNOUT[0], RUNOUT[1]]
    }

    /// The symbols of some cards, padded with `NO_CARD`: a fixed length spares a branch.
    #[inline(always)]
    pub fn pick<const N: usize>(&self, mut cards: CardSet) -> [Symbol; N] {
        let mut symbols = [NO_CARD; N];
        for symbol in &mut symbols {
            *symbol = self.0[(cards | 0x80).trailing_zeros() as usize];
            cards &= cards.wrapping_sub(1);
        }
        symbols
    }

    /// One bit for each rank of some cards of the flop and the hole.
    #[inline(always)]
    pub fn rank_set(&self, cards: CardSet) -> u16 {
        (0..5).fold(0, |set, at| set | u16::from(cards >> at & 1) << self.0[at])
    }
}

/// One part of the runout classes.
struct Classes {
    /// The lower and the higher rank. The padding is a pocket pair of no rank.
    ranks: [Part<i8>; 2],
    /// The cards of each rank in one suit: one, or none in the padding.
    in_one_suit: Part<i8>,
    /// The ranks of neither card, the lower, the higher and both, as sets.
    rank_sets: [[u16; PART]; 4],
}

static CLASSES_BY_PART: [Classes; PARTS] = {
    const PADDING: Classes = Classes {
        ranks: [Part([-1; PART]); 2],
        in_one_suit: Part([0; PART]),
        rank_sets: [[0; PART]; 4],
    };
    let mut parts = [PADDING; PARTS];
    let mut class = 0;
    while class < CLASSES {
        let (part, lane, [low, high]) =
            (&mut parts[class / PART], class % PART, CLASS_RANKS[class]);
        (part.ranks[0].0[lane], part.ranks[1].0[lane]) = (low as i8, high as i8);
        part.in_one_suit.0[lane] = 1;
        (part.rank_sets[1][lane], part.rank_sets[2][lane]) = (1 << low, 1 << high);
        part.rank_sets[3][lane] = 1 << low | 1 << high;
        class += 1;
    }
    parts
};

/// Counts the ways to deal each class of runout.
pub(super) struct Runouts<S: Simd> {
    classes: &'static Classes,
    paired: mask8x32<S>,
    /// The cards left of each class's lower rank and of its higher rank.
    left: [Bytes<S>; 2],
}

impl<S: Simd> Runouts<S> {
    #[inline(always)]
    pub fn new(simd: S, seen: [usize; 5], part: usize) -> Self {
        let classes = &CLASSES_BY_PART[part];
        let paired = load(simd, &classes.ranks[0]).simd_eq(load(simd, &classes.ranks[1]));
        Self { classes, paired, left: left(classes, load(simd, &classes.in_one_suit) << 2, seen) }
    }

    #[inline(always)]
    pub fn all(&self) -> Bytes<S> {
        self.draw(self.left)
    }

    #[inline(always)]
    pub fn left_in_one_suit(&self, seen: [Symbol; 5]) -> [Bytes<S>; 2] {
        left(self.classes, load(self.left[0].token(), &self.classes.in_one_suit), seen)
    }

    /// The runouts of which just these cards are of the suit.
    #[inline(always)]
    pub fn with_suited(&self, cards: CardSet, [low, high]: [Bytes<S>; 2]) -> Bytes<S> {
        let [other_low, other_high] = [self.left[0] - low, self.left[1] - high];
        // `low` and `high` are zero or one, so their negatives are masks.
        match cards {
            BOTH => low & high & !self.paired.to_vector(),
            LOW => -low & other_high,
            // The one suited card of a pair has been counted as its lower card.
            HIGH => other_low & -high & !self.paired.to_vector(),
            _ => self.draw([other_low, other_high]),
        }
    }

    /// In each lane, one bit for each rank of the runout cards among these.
    #[inline(always)]
    pub fn rank_sets(&self, cards: CardSet) -> &'static [u16; PART] {
        &self.classes.rank_sets[usize::from((cards & BOTH) / LOW)]
    }

    /// The ways to draw each class from this many cards of its lower and of its higher rank.
    #[inline(always)]
    fn draw(&self, [low, high]: [Bytes<S>; 2]) -> Bytes<S> {
        let ordered = low * high;
        self.paired.select(((ordered - low).cast_unsigned() >> 1).cast_signed(), ordered)
    }
}

#[inline(always)]
fn left<S: Simd>(classes: &Classes, at_first: Bytes<S>, seen: [Symbol; 5]) -> [Bytes<S>; 2] {
    let mut left = [at_first; 2];
    for (left, ranks) in left.iter_mut().zip(&classes.ranks) {
        for card in seen {
            // A true comparison is -1.
            *left += load(at_first.token(), ranks).simd_eq(card as i8).to_vector();
        }
    }
    left
}

//! The two cards that follow a flop: which are of one suit, and in how many ways.

use fearless_simd::prelude::*;

use crate::holdem::flushes::STRAIGHTS;
use crate::holdem::lanes::{
    Bytes, CLASS_RANKS, CLASSES, LANES, Lanes, PARTS, UNPAIRED_CLASSES, each,
};

/// Whether the runout's lower card, and its higher card, is among some cards.
pub(super) type Which = [bool; 2];

/// The lower and the higher rank of each class. The padding has no rank.
static RANKS: [Lanes<i8>; 2] = {
    let mut ranks = [Lanes([-1; LANES]); 2];
    let mut class = 0;
    while class < CLASSES {
        ranks[0].0[class] = CLASS_RANKS[class][0] as i8;
        ranks[1].0[class] = CLASS_RANKS[class][1] as i8;
        class += 1;
    }
    ranks
};

/// A mask of the first lanes.
const fn first(count: usize) -> Lanes<i8> {
    let mut mask = Lanes([0; LANES]);
    let mut lane = 0;
    while lane < count {
        mask.0[lane] = -1;
        lane += 1;
    }
    mask
}
static ANY: Lanes<i8> = first(CLASSES);
static UNPAIRED: Lanes<i8> = first(UNPAIRED_CLASSES);

/// One bit for the rank of each of these cards of a class.
#[inline(always)]
pub(super) fn rank_set(class: usize, [low, high]: Which) -> u16 {
    static SETS: [[u16; LANES]; 4] = {
        let (mut sets, mut class) = ([[0; LANES]; 4], 0);
        while class < CLASSES {
            let [low, high] = [1 << CLASS_RANKS[class][0], 1 << CLASS_RANKS[class][1]];
            (sets[1][class], sets[2][class], sets[3][class]) = (low, high, low | high);
            class += 1;
        }
        sets
    };
    SETS[usize::from(low) + 2 * usize::from(high)][class]
}

/// The ranks of these cards in each lane, and 13 for the other cards.
#[inline(always)]
pub(super) fn ranks<S: Simd>(simd: S, cards: Which, part: usize) -> [Bytes<S>; 2] {
    each!(at in 2 => if cards[at] { RANKS[at].load(simd, part) } else { Bytes::splat(simd, 13) })
}

/// A bit for each class in which these cards and the ranks `flop` have three of some straight.
#[inline(always)]
pub(super) fn near_straight(flop: u16, [low, high]: Which) -> u128 {
    /// For each straight, the classes whose lower rank is in it, and those whose higher rank is.
    static WITHIN: [[u128; 2]; 10] = {
        let (mut classes, mut entry) = ([[0; 2]; 10], 0);
        while entry < 10 * 2 * CLASSES {
            let (straight, card, class) = (entry / 2 / CLASSES, entry % 2, entry / 2 % CLASSES);
            classes[straight][card] |=
                ((STRAIGHTS[straight] >> CLASS_RANKS[class][card] & 1) as u128) << class;
            entry += 1;
        }
        classes
    };
    let mut near = 0;
    for (straight, within) in STRAIGHTS.iter().zip(&WITHIN) {
        let (low, high) = (if low { within[0] } else { 0 }, if high { within[1] } else { 0 });
        near |=
            [0, low & high, low | high, u128::MAX][(flop & straight).count_ones().min(3) as usize];
    }
    near
}

/// The cards that are left of each class's lower rank and of its higher rank.
#[derive(Clone, Copy)]
pub(super) struct Left<S: Simd>([[Bytes<S>; PARTS]; 2]);

impl<S: Simd> Left<S> {
    /// In a deck of this many suits, less cards of the ranks `gone`.
    #[inline(always)]
    pub fn new(simd: S, suits: i8, gone: &[u8]) -> Self {
        let mut left = [each!(part in PARTS => ANY.load(simd, part) & suits); 2];
        for &rank in gone {
            for (left, ranks) in left.iter_mut().zip(&RANKS) {
                for (part, left) in left.iter_mut().enumerate() {
                    // A true comparison is -1.
                    *left += ranks.load(simd, part).simd_eq(rank as i8).to_vector();
                }
            }
        }
        Self(left)
    }

    /// The number of runouts in each class.
    #[inline(always)]
    pub fn runouts(&self, part: usize) -> Bytes<S> {
        draw(part, self.0[0][part], self.0[1][part])
    }

    /// The runouts of which just these cards are from the one suit that is `suited`.
    #[inline(always)]
    pub fn runouts_with(&self, suited: &Self, cards: Which, part: usize) -> Bytes<S> {
        let [low, high] = [suited.0[0][part], suited.0[1][part]];
        let [other_low, other_high] = [self.0[0][part] - low, self.0[1][part] - high];
        let unpaired = UNPAIRED.load(low.token(), part);
        // `low` and `high` are zero or one, so their negatives are masks.
        match cards {
            [true, true] => low & high & unpaired,
            [true, false] => -low & other_high,
            // The one suited card of a pair has been counted as its lower card.
            [false, true] => other_low & -high & unpaired,
            [false, false] => draw(part, other_low, other_high),
        }
    }
}

/// The ways to draw each class from this many cards of its lower and of its higher rank.
#[inline(always)]
fn draw<S: Simd>(part: usize, low: Bytes<S>, high: Bytes<S>) -> Bytes<S> {
    let ordered = low * high;
    let pairs = ((ordered - low).cast_unsigned() >> 1).cast_signed();
    UNPAIRED.load(low.token(), part).simd_lt(0).select(ordered, pairs)
}

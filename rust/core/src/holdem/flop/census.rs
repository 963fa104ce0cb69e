//! Counts the holdings below a place, on all runouts at once, by inclusion and exclusion.
//!
//! Take all the holdings of a full deck that are below the place. For each card that is gone, take
//! away those that hold it. Holdings of two such cards have now gone twice, so put them back. The
//! same sums serve a deck of four suits, of three, or of one, and that is how flushes are taken out.

use fearless_simd::prelude::*;

use super::runouts::Which;
use super::table::{FlopPlaces, RUNOUT, SYMBOLS, Symbol};
use crate::evaluator::ranks_of;
use crate::holdem::lanes::{
    Bytes, LANES, Lanes, PARTS, UNPAIRED_CLASSES, Words, each, widen, widen_unsigned,
};

/// A byte for each class of runout, for each of `K` places.
pub(super) type Counts<S, const K: usize> = [[Bytes<S>; PARTS]; K];

/// Numbers of rank classes below a place.
#[derive(Clone, Copy)]
pub(super) struct Census {
    pub unpaired: Lanes<i8>,
    pocket_pairs: Lanes<i8>,
    /// The classes with each symbol in them, its pocket pair included.
    holding: [Lanes<i8>; SYMBOLS],
}

/// Censuses, and the place that each counts below.
pub(super) struct Below<'a, S: Simd, const K: usize> {
    pub censuses: [&'a Census; K],
    pub limits: Counts<S, K>,
}

/// The numbers of unpaired classes below each limit. This is the longest count of a census, so the
/// flop's table has it ready for the place of every holding.
#[inline(always)]
pub(super) fn unpaired_below<S: Simd, const K: usize>(
    places: &FlopPlaces,
    limits: &Counts<S, K>,
) -> [Lanes<i8>; K] {
    let counts = count_below(&places.classes()[..UNPAIRED_CLASSES], limits);
    let mut rows = [Lanes([0; LANES]); K];
    rows.iter_mut().zip(counts).for_each(|(row, counts)| row.store(counts));
    rows
}

impl Census {
    pub const EMPTY: Self = {
        let zero = Lanes([0; LANES]);
        Self { unpaired: zero, pocket_pairs: zero, holding: [zero; SYMBOLS] }
    };

    /// Counts the pocket pairs below each limit, and the classes with each of `symbols` (one bit
    /// each). Censuses are taken together so that each row is loaded once.
    #[inline(always)]
    pub fn take<S: Simd, const K: usize>(
        censuses: &mut [Self; K],
        places: &FlopPlaces,
        limits: &Counts<S, K>,
        symbols: u16,
    ) {
        let counts = count_below(&places.classes()[UNPAIRED_CLASSES..], limits);
        censuses.iter_mut().zip(counts).for_each(|(census, row)| census.pocket_pairs.store(row));
        for symbol in ranks_of(symbols) {
            let mut taken = zero(limits[0][0].token());
            // The compiler would keep a loop, whose bookkeeping is a third of the work.
            macro_rules! with_ranks {
                ($($rank:literal)*) => {$(
                    take_below(&mut taken, places.of(symbol as Symbol, $rank), limits);
                )*};
            }
            with_ranks!(0 1 2 3 4 5 6 7 8 9 10 11 12);
            for (census, taken) in censuses.iter_mut().zip(taken) {
                census.holding[symbol % SYMBOLS].store(each!(part in PARTS => -taken[part]));
            }
        }
    }
}

/// For each of `K` censuses, the dealer's holdings below its limit that can be drawn from a deck,
/// before the runout's cards are taken out of it.
pub(super) struct Holdings<S: Simd, const K: usize> {
    all: [[Words<S>; PARTS]; K],
    /// In place of `all` for a deck of one suit, whose counts fit a byte.
    in_one_suit: Counts<S, K>,
    /// Those with the runout's lower card, those with its higher card, and the one with both.
    with_runout: [Counts<S, K>; 3],
}

impl<S: Simd, const K: usize> Holdings<S, K> {
    /// The deck has `SUITS` suits less cards of the ranks `gone`. Every holding has cards of the
    /// ranks `shown`, which are among those gone. It writes in place, as the counts are too many to
    /// move, and a later call must have as many cards shown.
    #[inline(always)]
    pub fn count<const SUITS: i16>(
        &mut self,
        simd: S,
        &Below { censuses, limits }: &Below<'_, S, K>,
        places: &FlopPlaces,
        gone: &[Symbol],
        shown: &[Symbol],
    ) {
        let [low, high] = RUNOUT;
        // The holdings of one card of a symbol with any card of the full deck, itself included.
        macro_rules! in_full_deck {
            ($symbol:expr) => {
                each!(k in K => each!(part in PARTS => {
                    let one = censuses[k].holding[usize::from($symbol) % SYMBOLS].load(simd, part);
                    let mut all = one;
                    for _ in 1..SUITS {
                        all += one;
                    }
                    all
                }))
            };
        }
        macro_rules! set_all {
            ($counts:expr) => {
                match ($counts, SUITS) {
                    (counts, 1) => self.in_one_suit = counts,
                    (counts, _) => self.all = each!(k in K => each!(part in PARTS => widen(counts[k][part]))),
                }
            };
        }
        // The holdings with one of the cards gone in this range, and none that comes before it.
        macro_rules! taken_by {
            ($cards:expr) => {{
                let mut taken = zero::<S, K>(simd);
                for at in $cards {
                    add(&mut taken, &in_full_deck!(gone[at]));
                    for &earlier in &gone[..=at] {
                        take_below(&mut taken, places.of(gone[at], earlier), &limits);
                    }
                }
                taken
            }};
        }
        match *shown {
            [] => {
                let unpaired =
                    each!(k in K => each!(part in PARTS => censuses[k].unpaired.load(simd, part)));
                if SUITS == 1 {
                    let taken = taken_by!(0..gone.len());
                    self.in_one_suit =
                        each!(k in K => each!(part in PARTS => unpaired[k][part] - taken[k][part]));
                } else {
                    self.all = each!(k in K => each!(part in PARTS => {
                        let pocket_pairs = widen(censuses[k].pocket_pairs.load(simd, part));
                        widen(unpaired[k][part]) * (SUITS * SUITS) + pocket_pairs * (SUITS * (SUITS - 1) / 2)
                    }));
                    // A card is in at most 51 holdings, so a byte can count those of five.
                    for first in (0..gone.len()).step_by(5) {
                        let taken = taken_by!(first..gone.len().min(first + 5));
                        self.all = each!(k in K => each!(part in PARTS =>
                            self.all[k][part] - widen_unsigned(taken[k][part])
                        ));
                    }
                }
                for (with_card, card) in self.with_runout.iter_mut().zip(RUNOUT) {
                    let mut counts = in_full_deck!(card);
                    take_below(&mut counts, places.of(card, card), &limits);
                    for &other in gone {
                        take_below(&mut counts, places.of(card, other), &limits);
                    }
                    *with_card = counts;
                }
                self.with_runout[2] = count_below([places.of(low, high)], &limits);
            }
            [card] => {
                let mut counts = in_full_deck!(card);
                for &other in gone {
                    take_below(&mut counts, places.of(card, other), &limits);
                }
                set_all!(counts);
                self.with_runout[0] = count_below([places.of(card, low)], &limits);
                self.with_runout[1] = count_below([places.of(card, high)], &limits);
            }
            [first, second, ..] => set_all!(count_below([places.of(first, second)], &limits)),
        }
    }

    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let all = [[Words::splat(simd, 0); PARTS]; K];
        Self { all, in_one_suit: zero(simd), with_runout: [zero(simd); 3] }
    }

    /// The holdings that are left when these cards of the runout come out of the deck.
    #[inline(always)]
    pub fn without(&self, cards: Which, part: usize) -> [Words<S>; K] {
        let taken = self.with(cards, part);
        each!(k in K => self.all[k][part] - widen(taken[k]))
    }

    /// The same for a deck of one suit.
    #[inline(always)]
    pub fn in_one_suit_without(&self, cards: Which, part: usize) -> [Words<S>; K] {
        let taken = self.with(cards, part);
        each!(k in K => widen(self.in_one_suit[k][part] - taken[k]))
    }

    #[inline(always)]
    fn with(&self, cards: Which, part: usize) -> [Bytes<S>; K] {
        let [low, high, both] = &self.with_runout;
        match cards {
            [true, true] => each!(k in K => low[k][part] + high[k][part] - both[k][part]),
            [true, false] => each!(k in K => low[k][part]),
            [false, true] => each!(k in K => high[k][part]),
            [false, false] => [Bytes::splat(low[0][0].token(), 0); K],
        }
    }
}

#[inline(always)]
fn zero<S: Simd, const K: usize>(simd: S) -> Counts<S, K> {
    [[Bytes::splat(simd, 0); PARTS]; K]
}

#[inline(always)]
fn add<S: Simd, const K: usize>(counts: &mut Counts<S, K>, more: &Counts<S, K>) {
    *counts = each!(k in K => each!(part in PARTS => counts[k][part] + more[k][part]));
}

/// Takes one from each count where the row is below its limit.
#[inline(always)]
fn take_below<S: Simd, const K: usize>(
    counts: &mut Counts<S, K>,
    row: &Lanes<i8>,
    limits: &Counts<S, K>,
) {
    for part in 0..PARTS {
        let row = row.load(limits[0][0].token(), part);
        for k in 0..K {
            // A true comparison is -1.
            counts[k][part] += row.simd_lt(limits[k][part]).to_vector();
        }
    }
}

/// In each lane, the number of rows below each limit.
#[inline(always)]
fn count_below<'a, S: Simd, const K: usize>(
    rows: impl IntoIterator<Item = &'a Lanes<i8>>,
    limits: &Counts<S, K>,
) -> Counts<S, K> {
    let mut taken = zero(limits[0][0].token());
    for row in rows {
        take_below(&mut taken, row, limits);
    }
    each!(k in K => each!(part in PARTS => -taken[k][part]))
}

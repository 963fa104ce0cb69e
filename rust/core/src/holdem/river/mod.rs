//! Counts the dealer's holdings on one river, with a lane for each rank class of the dealer.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod batch;
#[cfg(target_arch = "x86_64")]
mod locate_avx2;
mod portable;

use std::ops::{Add, Sub};

use fearless_simd::prelude::*;

pub(super) use batch::count_part;

use super::Spot;
use super::flushes::{Draws, Flushes, Suited};
use super::lanes::{Lanes, class_of, each};
use super::places::Place;
use super::showdowns::Showdowns;
use super::tables::Tables;
use crate::hand::{Pile, one_of_each};

/// Counts one river.
#[inline(always)]
pub(super) fn count(simd: impl Simd, tables: &Tables, spot: &Spot) -> Showdowns {
    let (place, tally) = place_and_tally(simd, tables, spot, spot.shape.shown());
    tally.showdowns(place, spot.shape.holdings())
}

/// `shown` is the spot's number of the dealer's cards, which a batch knows at compile time.
#[inline(always)]
fn place_and_tally(simd: impl Simd, tables: &Tables, spot: &Spot, shown: usize) -> (Place, Tally) {
    let ((suit, on_board), unseen) = (spot.board.flush_draw(), spot.seen.rest());
    let row = tables.boards.row(spot.board.rank_counts());
    let mut place = Place(row.0[class_of(spot.hole[0].rank(), spot.hole[1].rank())]);
    let board = spot.board.ranks_in(suit);
    let suited =
        Suited { board, held: spot.player().ranks_in(suit) ^ board, unseen: unseen.ranks_in(suit) };
    let mut flushes = Tally::default();
    // A weaker hand loses to every flush.
    if on_board > 0 && (suited.player_has_flush() || place > Place::FLUSH) {
        let offsuit = unseen.len() - suited.unseen.count_ones() as usize;
        let draws = Draws::new(on_board, spot.shown.ranks_in(suit), 2 - shown, offsuit);
        let counted = tables.flushes.count(simd, suited, draws);
        (place, flushes) = (place.max(counted.place), counted.into());
    }
    let deck = |pile: Pile| deck(pile.rank_counts(), pile.ranks_in(suit), on_board);
    let [tally] =
        tally_holding(simd, &[row], &[place.0], &[deck(unseen)], &[deck(spot.shown.into())], shown);
    (place, tally + flushes)
}

/// The cards from which the dealer draws no flush, as [`tally`] takes them. Decks add as their
/// cards do.
#[inline(always)]
pub(super) const fn deck(rank_counts: u64, suited: u16, on_board: usize) -> u64 {
    // By the board's cards of the suit: with three, the dealer's flushes are two suited cards; with
    // four, any holding with a suited card; with five, every holding.
    const ADDED_BY_SUITED_CARD: [i64; 8] = [0, 0, 0, SUITED as i64, -1, 0, 0, 0];
    let added = one_of_each(suited) as i64 * ADDED_BY_SUITED_CARD[on_board % 8];
    if on_board == 5 { 0 } else { rank_counts.wrapping_add_signed(added) }
}

/// [`tally`] for the holdings of all the `count` cards of `shown`, and the rest from `unseen`.
#[inline(always)]
fn tally_holding<const N: usize>(
    simd: impl Simd,
    rows: &[&Lanes<i8>; N],
    places: &[i8; N],
    unseen: &[u64; N],
    shown: &[u64; N],
    count: usize,
) -> [Tally; N] {
    match count {
        0 => tally(simd, rows, unseen, places),
        1 => {
            let with = tally(simd, rows, &each!(at in N => unseen[at] + shown[at]), places);
            let without = tally(simd, rows, unseen, places);
            each!(at in N => with[at] - without[at])
        }
        _ => tally(simd, rows, shown, places),
    }
}

/// Numbers of dealer holdings in 16-bit fields: below the player, not above, and below a pair.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally(u64);

impl Tally {
    #[inline(always)]
    pub fn counts(self) -> [i16; 3] {
        [0, 16, 32].map(|shift| (self.0 >> shift) as i16)
    }

    #[inline(always)]
    fn showdowns(self, place: Place, holdings: i16) -> Showdowns {
        let [wins, not_lost, unqualified] = self.counts();
        Showdowns { place, holdings, wins, losses: holdings - not_lost, unqualified }
    }
}

impl From<Flushes> for Tally {
    #[inline(always)]
    fn from(flushes: Flushes) -> Self {
        Self(flushes.below as u64 | (flushes.not_above as u64) << 16)
    }
}

impl Add for Tally {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Tally {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// Added to a rank's number of cards in a deck, says that one of them is of the flush suit.
const SUITED: u8 = 8;

/// On each of `N` rivers, counts the holdings that can be drawn from a deck, but for those of two
/// [`SUITED`] cards. A deck has four bits for each rank, holding its number of cards.
#[inline(always)]
pub(super) fn tally<const N: usize>(
    simd: impl Simd,
    rows: &[&Lanes<i8>; N],
    decks: &[u64; N],
    places: &[i8; N],
) -> [Tally; N] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return avx2::tally(avx2, rows, decks, places);
    }
    each!(at in N => portable::tally(simd, rows[at], decks[at], Place(places[at])))
}

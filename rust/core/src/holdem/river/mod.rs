//! Counts the dealer's holdings on one river, with a lane for each rank class of the dealer.
//!
//! There are two steps, and a batch takes the first for many rivers before the second: one river
//! alone is a long chain of dependent loads, which leaves the CPU idle. Neither branches, because a
//! third of boards allow a flush and no predictor can tell which. Both take every flush of the
//! dealer for a loss, and the few rivers on which the player has a flush or better are then redone.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::Add;

use fearless_simd::prelude::*;
use fearless_simd::{Bytes as _, u64x8};

use super::Spot;
use super::flushes::{Draws, Flushes, Suited};
use super::lanes::{Bytes, Lanes, PART, Words, class_of, set_bits};
use super::places::Place;
use super::showdowns::{Rivers, Showdowns};
use super::tables::Tables;
use crate::cpu::prefetch;
use crate::hand::Pile;

/// A river, found in the tables.
#[derive(Clone, Copy)]
pub(super) struct River<'a> {
    row: &'a Lanes<i8>,
    /// The player's place, flushes aside.
    player: &'a i8,
    /// The dealer's holdings that make no flush are those of the first deck less those of the
    /// second, as [`tally`] takes them. The second is used only with one card face up.
    decks: [u64; 2],
    /// Any place from which the dealer's flushes need not all win.
    doubtful: Place,
}

/// The cards of a rank that a deck gains for each card of the flush suit, by the board's number of
/// them: with three, the dealer's flushes are two suited cards; with four, any holding with one.
const ADDED_BY_SUITED_CARD: [i64; 8] = [0, 0, 0, SUITED as i64, -1, 0, 0, 0];

/// The cards from which the dealer draws no flush, as [`tally`] takes them.
#[inline(always)]
pub(super) fn deck(rank_counts: u64, suited: u16, on_board: usize) -> u64 {
    let added = one_of_each(suited) as i64 * ADDED_BY_SUITED_CARD[on_board % 8];
    if on_board == 5 { 0 } else { rank_counts.wrapping_add_signed(added) }
}

impl<'a> River<'a> {
    /// The first step. `shown` is the spot's number of the dealer's cards, which a batch knows at
    /// compile time.
    #[inline(always)]
    pub fn locate(tables: &'a Tables, spot: &Spot, shown: usize) -> Self {
        let (suit, on_board) = spot.board.flush_draw();
        let row = tables.boards.row(spot.board.rank_counts());
        prefetch(row);
        let deck = |pile: Pile| deck(pile.rank_counts(), pile.ranks_in(suit), on_board);
        let unseen = spot.seen.rest();
        let decks = match shown {
            0 => [deck(unseen), 0],
            1 => [deck(unseen + spot.shown), deck(unseen)],
            _ => [deck(spot.shown.into()), 0],
        };
        let doubtful = match (on_board, spot.player().suit_count(suit)) {
            (0, _) => Place::UNREACHABLE,
            (_, ..5) => Place::FLUSH,
            _ => Place::LOWEST,
        };
        let player = &row.0[class_of(spot.hole[0].rank(), spot.hole[1].rank())];
        Self { row, player, decks, doubtful }
    }

    /// The second step: the dealer's holdings that make no flush, against a place.
    #[inline(always)]
    fn count_others(self, simd: impl Simd, place: Place, shown: usize) -> Tally {
        let all = tally(simd, self.row, self.decks[0], place);
        if shown == 1 { Tally(all.0 - tally(simd, self.row, self.decks[1], place).0) } else { all }
    }
}

/// Counts one river.
#[inline(always)]
pub(super) fn count(simd: impl Simd, tables: &Tables, spot: &Spot) -> Showdowns {
    let river = River::locate(tables, spot, spot.shape.shown());
    let (place, tally) = count_located(simd, tables, spot, river, spot.shape.shown());
    tally.showdowns(place, spot.shape.holdings())
}

#[inline(always)]
fn count_located(
    simd: impl Simd,
    tables: &Tables,
    spot: &Spot,
    river: River<'_>,
    shown: usize,
) -> (Place, Tally) {
    let (mut place, mut flushes) = (Place(*river.player), Tally(0));
    if place >= river.doubtful {
        let ((suit, on_board), unseen) = (spot.board.flush_draw(), spot.seen.rest());
        let board = spot.board.ranks_in(suit);
        let suited = Suited {
            board,
            held: spot.player().ranks_in(suit) ^ board,
            unseen: unseen.ranks_in(suit),
        };
        let offsuit = unseen.len() - suited.unseen.count_ones() as usize;
        let draws = Draws::new(on_board, spot.shown.ranks_in(suit), 2 - shown, offsuit);
        let counted = tables.flushes.count(suited, draws);
        (place, flushes) = (place.max(counted.place), counted.into());
    }
    (place, river.count_others(simd, place, shown) + flushes)
}

/// Takes the second step for a part of a batch, and leaves a river in each lane. `spot` gives a
/// lane's spot again.
#[inline(always)]
pub(super) fn count_part<S: Simd, const SHOWN: usize>(
    simd: S,
    tables: &Tables,
    rivers: &[River<'_>; PART],
    holdings: i16,
    spot: impl Fn(usize) -> Option<Spot>,
) -> Rivers<S> {
    let (mut places, mut doubtful, mut tallies) = ([0; PART], [0; PART], [0; PART]);
    for (lane, river) in rivers.iter().enumerate() {
        (places[lane], doubtful[lane]) = (*river.player, river.doubtful.0);
        tallies[lane] = river.count_others(simd, Place(*river.player), SHOWN).0;
    }
    let redo = Bytes::load_array(simd, places).simd_ge(Bytes::load_array(simd, doubtful));
    for lane in set_bits(redo.to_bitmask()).map(|lane| lane % PART) {
        if let Some(spot) = spot(lane) {
            let (place, tally) = count_located(simd, tables, &spot, rivers[lane], SHOWN);
            (places[lane], tallies[lane]) = (place.0, tally.0);
        }
    }
    // From four fields a river to a vector for each field.
    let mut fields = [Words::splat(simd, 0); 4];
    for (fields, &tallies) in fields.iter_mut().zip(tallies.as_chunks().0) {
        *fields = u64x8::load_array(simd, tallies).bitcast();
    }
    let (first, second) = (fields[0].deinterleave(fields[1]), fields[2].deinterleave(fields[3]));
    let ((below, unqualified), not_above) =
        (first.0.deinterleave(second.0), first.1.unzip_low(second.1));
    Rivers::new(Bytes::load_array(simd, places), holdings, [below, not_above, unqualified])
}

/// Numbers of dealer holdings in 16-bit fields: below the player, not above, and below a pair.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally(u64);

impl Tally {
    #[inline(always)]
    pub fn showdowns(self, place: Place, holdings: i16) -> Showdowns {
        let [wins, not_lost, unqualified] = [0, 16, 32].map(|shift| (self.0 >> shift) as i16);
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

/// Added to a rank's number of cards in a deck, says that one of them is of the flush suit.
const SUITED: u8 = 8;

/// Counts the holdings that can be drawn from a deck, but for those of two [`SUITED`] cards. The
/// deck has four bits for each rank, holding its number of cards.
#[inline(always)]
pub(super) fn tally(simd: impl Simd, row: &Lanes<i8>, deck: u64, player: Place) -> Tally {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return avx2::tally(avx2, row, deck, player);
    }
    portable::tally(simd, row, deck, player)
}

/// Rank counts (four bits a rank) from a set of ranks (one bit a rank).
#[inline(always)]
pub(super) fn one_of_each(ranks: u16) -> u64 {
    static OF_EIGHT_RANKS: [u32; 256] = {
        let mut counts = [0; 256];
        let mut ranks = 1;
        while ranks < 256 {
            counts[ranks] = counts[ranks / 2] << 4 | ranks as u32 & 1;
            ranks += 1;
        }
        counts
    };
    let half = |ranks: u16| u64::from(OF_EIGHT_RANKS[usize::from(ranks)]);
    half(ranks & 0xff) | half(ranks >> 8 & 0x1f) << 32
}

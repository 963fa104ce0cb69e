//! Counts the 990 dealer holdings of one river, with a lane for each rank class of the dealer.
//!
//! There are two steps, and a batch takes the first for many rivers before the second: one river
//! alone is a long chain of dependent loads, which leaves the CPU idle. Neither branches, because a
//! third of boards allow a flush and no predictor can tell which.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use fearless_simd::prelude::*;
use fearless_simd::{Bytes as _, u32x16, u64x8};

use super::flushes::Flushes;
use super::lanes::{Bytes, Lanes, PART, Words, class_of, widen};
use super::places::Place;
use super::showdowns::{Rivers, Showdowns};
use super::tables::Tables;
use crate::Hand;
use crate::cpu::prefetch;

/// A river, found in the tables.
#[derive(Clone, Copy)]
pub(super) struct River<'a> {
    row: &'a Lanes<i8>,
    player: &'a i8,
    flushes: &'a Flushes,
    /// The cards from which the dealer draws no flush, as [`tally`] takes them.
    deck: u64,
}

impl<'a> River<'a> {
    /// The first step. The cards must be distinct, and the hole's ids must be those of cards.
    #[inline(always)]
    pub fn locate(tables: &'a Tables, hole: [u8; 2], board: Hand) -> Self {
        let hole_cards = Hand::from_unchecked_ids(&hole);
        let (suit, suited) = board.flush_draw();
        let (board_ranks, hole_ranks) = (board.ranks_in(suit), hole_cards.ranks_in(suit));
        let row = tables.boards.row(board.rank_counts());
        let flushes = tables.flushes.get(hole_ranks, board_ranks);
        prefetch(row);
        prefetch(flushes);

        // By the board's cards of the suit: with three, the dealer's flushes are two suited cards;
        // with four, any holding with a suited card; with five, every holding.
        const ADDED_BY_SUITED_CARD: [i64; 8] = [0, 0, 0, SUITED as i64, -1, 0, 0, 0];
        let left = FOUR_OF_EACH_RANK - (board + hole_cards).rank_counts();
        let suited_left = one_of_each(!(board_ranks | hole_ranks)) as i64;
        let deck = left.wrapping_add_signed(suited_left * ADDED_BY_SUITED_CARD[suited]);
        let player = &row.0[class_of(usize::from(hole[0] / 4), usize::from(hole[1] / 4))];
        Self { row, player, flushes, deck: if suited == 5 { 0 } else { deck } }
    }

    /// The second step.
    #[inline(always)]
    pub fn count(self, simd: impl Simd) -> Showdowns {
        let (place, others) = self.count_others(simd);
        let ([below, above, unqualified], flushes) = (others.fields(), *self.flushes);
        let beaten = if place >= Place::FLUSH { flushes.below() } else { 0 };
        let losses = above + flushes.above() + flushes.below() - beaten;
        Showdowns { place, wins: below + beaten, losses, unqualified }
    }

    /// The player's place, and the dealer's holdings that make no flush.
    #[inline(always)]
    fn count_others(self, simd: impl Simd) -> (Place, Tally) {
        let place = Place(*self.player).max(self.flushes.place());
        (place, tally(simd, self.row, self.deck, place))
    }
}

/// Takes the second step for a part of a batch, and leaves a river in each lane.
#[inline(always)]
pub(super) fn count_part<S: Simd>(simd: S, rivers: &[River<'_>; PART]) -> Rivers<S> {
    let (mut places, mut flushes) = ([0; PART], [[0; PART / 2]; 2]);
    let mut tallies = [[0; PART / 4]; 4];
    for (lane, river) in rivers.iter().enumerate() {
        let (place, others) = river.count_others(simd);
        places[lane] = place.0;
        tallies.as_flattened_mut()[lane] = others.0;
        flushes.as_flattened_mut()[lane] = river.flushes.0;
    }
    // From four fields a river to a vector for each field.
    let mut fields = [Words::splat(simd, 0); 4];
    for (fields, tallies) in fields.iter_mut().zip(tallies) {
        *fields = u64x8::load_array(simd, tallies).bitcast();
    }
    let (first, second) = (fields[0].deinterleave(fields[1]), fields[2].deinterleave(fields[3]));
    let ((below, unqualified), above) =
        (first.0.deinterleave(second.0), first.1.unzip_low(second.1));

    // As in `River::count`.
    let flushes = [u32x16::load_array(simd, flushes[0]), u32x16::load_array(simd, flushes[1])];
    let (_, flushes_below, flushes_above) = Flushes::unpack(flushes);
    let places = Bytes::load_array(simd, places);
    let beaten = flushes_below & widen(places).simd_ge(i16::from(Place::FLUSH.0)).to_vector();
    let losses = above + flushes_above + flushes_below - beaten;
    Rivers { places, wins: below + beaten, losses, unqualified }
}

/// Numbers of dealer holdings in 16-bit fields: below the player, above, and below a pair.
#[derive(Clone, Copy, Default)]
struct Tally(u64);

impl Tally {
    #[inline(always)]
    fn fields(self) -> [i16; 3] {
        [self.0 as i16, (self.0 >> 16) as i16, (self.0 >> 32) as i16]
    }
}

/// Added to a rank's number of cards in a deck, says that one of them is of the flush suit.
const SUITED: u8 = 8;

/// Counts the holdings that can be drawn from a deck, but for those of two [`SUITED`] cards. The
/// deck has four bits for each rank, holding its number of cards.
#[inline(always)]
fn tally(simd: impl Simd, row: &Lanes<i8>, deck: u64, player: Place) -> Tally {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return avx2::tally(avx2, row, deck, player);
    }
    portable::tally(simd, row, deck, player)
}

const FOUR_OF_EACH_RANK: u64 = 0x4_4444_4444_4444;

/// Rank counts (four bits a rank) from a set of ranks (one bit a rank).
#[inline(always)]
fn one_of_each(ranks: u16) -> u64 {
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

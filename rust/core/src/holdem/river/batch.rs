//! Counts a part of a batch of rivers.
//!
//! One river alone is a long chain of dependent loads, which leaves the CPU idle. So all the rivers
//! are found in the tables before any is counted. Neither step branches, because a third of boards
//! allow a flush and no predictor can tell which. Both take every flush of the dealer for a loss,
//! and the few rivers on which the player has a flush or better are then counted again.

use fearless_simd::prelude::*;
use fearless_simd::{Bytes as _, u64x8};

use super::{deck, place_and_tally, tally_holding};
use crate::Hand;
use crate::batch::BadRow;
use crate::cpu::prefetch;
use crate::holdem::lanes::{Bytes, LANES, Lanes, PART, Words, class_of, each, set_bits};
use crate::holdem::places::Place;
use crate::holdem::showdowns::Rivers;
use crate::holdem::tables::Tables;
use crate::holdem::{Shape, Spot};

/// A deck's four highest bits are free, and sums of `CARDS` count the flush suit in them.
const SUITED_SHIFT: u32 = 60;
const DECK: u64 = (1 << SUITED_SHIFT) - 1;

/// By the board's flush draw: the [`deck`] of each card, and last that of all the cards.
static CARDS: [[u64; 64]; 32] = {
    let (mut decks, mut entry) = ([[0; 64]; 32], 0);
    while entry < 32 * 52 {
        let (draw, id) = (entry / 52, entry % 52);
        let (on_board, suit, rank) = (draw / 4, draw % 4, id / 4);
        let is_suited = on_board > 0 && id % 4 == suit;
        let card = deck(1 << (4 * rank), (is_suited as u16) << rank, on_board);
        decks[draw][id] = card | (is_suited as u64) << SUITED_SHIFT;
        decks[draw][63] += card;
        entry += 1;
    }
    decks
};

/// Rivers found in the tables.
pub(super) struct Located<'a> {
    pub rows: [&'a Lanes<i8>; PART],
    /// The hole cards' class.
    pub classes: [u8; PART],
    /// The board's [`Hand::flush_draw_index`].
    pub draws: [u8; PART],
    /// The player's cards of that suit, board included.
    pub suited: [i8; PART],
    /// The [`deck`] of the unseen cards.
    pub decks: [u64; PART],
}

impl<'a> Located<'a> {
    /// Every lane counts an empty deck.
    const EMPTY: Self = Self {
        rows: [&Lanes([0; LANES]); PART],
        classes: [0; PART],
        draws: [0; PART],
        suited: [0; PART],
        decks: [0; PART],
    };

    /// Finds one river, unless a card is unknown or repeated.
    #[inline(always)]
    fn set_lane(
        &mut self,
        tables: &'a Tables,
        lane: usize,
        hole: &[u8; 2],
        ids: &[u8; 5],
    ) -> Option<()> {
        let board = Hand::from_unchecked_ids(ids);
        if (board + Hand::from_unchecked_ids(hole)).len() != 7 {
            return None;
        }
        let draw = board.flush_draw_index();
        let player = sum(draw, hole) + sum(draw, ids);
        self.rows[lane] = tables.boards.row(board.rank_counts());
        prefetch(self.rows[lane]);
        self.classes[lane] = class_of(usize::from(hole[0] / 4), usize::from(hole[1] / 4)) as u8;
        (self.draws[lane], self.suited[lane]) = (draw as u8, (player >> SUITED_SHIFT) as i8);
        self.decks[lane] = CARDS[draw][63] - (player & DECK);
        Some(())
    }
}

#[inline(always)]
fn sum(draw: usize, ids: &[u8]) -> u64 {
    ids.iter().fold(0, |sum, &id| sum.wrapping_add(CARDS[draw % 32][usize::from(id % 64)]))
}

/// Counts up to [`PART`] rivers and leaves one in each lane. The ids are their hole cards, boards,
/// `SHOWN` cards of the dealer, and `dead` cards. Unless `OTHERS`, the first two are all that is
/// missing from a full deck.
#[inline(always)]
pub(in crate::holdem) fn count_part<S: Simd, const SHOWN: usize, const OTHERS: bool>(
    simd: S,
    tables: &Tables,
    [holes, boards, shown, out_of_deck]: [&[u8]; 4],
    dead: usize,
    shape: Shape,
) -> Result<Rivers<S>, BadRow> {
    let (holes, boards) = (holes.as_chunks::<2>().0, boards.as_chunks::<5>().0);
    let others =
        |lane: usize| (&shown[SHOWN * lane..][..SHOWN], &out_of_deck[dead * lane..][..dead]);

    let mut located = Located::EMPTY;
    #[cfg(not(target_arch = "x86_64"))]
    let is_located = false;
    #[cfg(target_arch = "x86_64")]
    let is_located = match (simd.level().as_avx2(), holes.first_chunk(), boards.first_chunk()) {
        (Some(avx2), Some(holes), Some(boards)) => {
            super::locate_avx2::locate(avx2, tables, holes, boards, &mut located).is_some()
        }
        _ => false,
    };
    let (mut shown_decks, removed) = ([0; PART], shape.deck.removed());
    if !is_located || OTHERS {
        for (lane, (hole, board)) in (0..PART).zip(holes.iter().zip(boards)) {
            if !is_located {
                located.set_lane(tables, lane, hole, board).ok_or(BadRow(lane))?;
            }
            if OTHERS {
                let (hand, (shown, dead)) = (Hand::from_unchecked_ids, others(lane));
                if (removed + hand(hole) + hand(board) + hand(shown) + hand(dead)).len()
                    != shape.known_cards()
                {
                    return Err(BadRow(lane));
                }
                let draw = usize::from(located.draws[lane]);
                shown_decks[lane] = sum(draw, shown) & DECK;
                located.decks[lane] -= shown_decks[lane]
                    + (sum(draw, dead) & DECK)
                    + deck(removed.rank_counts(), removed.ranks_in(0), draw / 4);
            }
        }
    }

    let mut places =
        each!(lane in PART => located.rows[lane].0[usize::from(located.classes[lane])]);
    let tallies = tally_holding(simd, &located.rows, &places, &located.decks, &shown_decks, SHOWN);
    let mut tallies = each!(lane in PART => tallies[lane].0);

    let suited = Bytes::load_array(simd, located.suited);
    let strong = Bytes::load_array(simd, places).simd_gt(Place::FLUSH.0);
    for lane in set_bits((suited.simd_gt(4) | suited.simd_gt(0) & strong).to_bitmask()) {
        let (shown, dead) = others(lane);
        let spot = Spot::from_ids([&holes[lane], &boards[lane], shown, dead], shape);
        let (place, tally) = place_and_tally(simd, tables, &spot.ok_or(BadRow(lane))?, SHOWN);
        (places[lane % PART], tallies[lane % PART]) = (place.0, tally.0);
    }

    // From four fields a river to a vector for each field.
    let mut fields = [Words::splat(simd, 0); 4];
    for (fields, &tallies) in fields.iter_mut().zip(tallies.as_chunks().0) {
        *fields = u64x8::load_array(simd, tallies).bitcast();
    }
    let (first, second) = (fields[0].deinterleave(fields[1]), fields[2].deinterleave(fields[3]));
    let ((below, unqualified), not_above) =
        (first.0.deinterleave(second.0), first.1.unzip_low(second.1));
    Ok(Rivers::new(
        Bytes::load_array(simd, places),
        shape.holdings(),
        [below, not_above, unqualified],
    ))
}

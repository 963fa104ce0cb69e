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
use crate::holdem::lanes::{Bytes, LANES, Lanes, PART, Words, class_of, set_bits};
use crate::holdem::places::Place;
use crate::holdem::showdowns::Rivers;
use crate::holdem::tables::Tables;
use crate::holdem::{Shape, Spot};

/// A deck's four highest bits are free, and sums of `CARDS` count the flush suit in them.
const SUITED_SHIFT: u32 = 60;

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

/// Counts up to [`PART`] rivers and leaves one in each lane. The ids are their hole cards, boards,
/// `SHOWN` cards of the dealer, and `dead` cards.
#[inline(always)]
pub(in crate::holdem) fn count_part<S: Simd, const SHOWN: usize>(
    simd: S,
    tables: &Tables,
    [holes, boards, shown, out_of_deck]: [&[u8]; 4],
    dead: usize,
    shape: Shape,
) -> Result<Rivers<S>, BadRow> {
    let (holes, boards) = (holes.as_chunks::<2>().0, boards.as_chunks::<5>().0);
    let others =
        |lane: usize| (&shown[SHOWN * lane..][..SHOWN], &out_of_deck[dead * lane..][..dead]);

    // The lanes past the last river count an empty deck.
    let mut rows: [&Lanes<i8>; PART] = [&Lanes([0; LANES]); PART];
    let (mut classes, mut suited, mut decks) = ([0; PART], [0; PART], [[0; PART]; 2]);
    for (lane, (hole, board_ids)) in (0..PART).zip(holes.iter().zip(boards)) {
        let hand = Hand::from_unchecked_ids;
        let (board, (shown, dead)) = (hand(board_ids), others(lane));
        if (board + hand(hole) + hand(shown) + hand(dead)).len() != 7 + SHOWN + dead.len() {
            return Err(BadRow(lane));
        }
        rows[lane] = tables.boards.row(board.rank_counts());
        prefetch(rows[lane]);
        classes[lane] = class_of(usize::from(hole[0] / 4), usize::from(hole[1] / 4)) as u8;

        let cards = &CARDS[board.flush_draw_index()];
        let sum = |ids: &[u8]| {
            ids.iter().fold(0, |sum: u64, &id| sum.wrapping_add(cards[usize::from(id % 64)]))
        };
        let (player, without_suited) = (sum(hole) + sum(board_ids), |deck: u64| deck << 4 >> 4);
        suited[lane] = (player >> SUITED_SHIFT) as i8;
        decks[0][lane] =
            cards[63] - without_suited(player.wrapping_add(sum(shown)).wrapping_add(sum(dead)));
        decks[1][lane] = without_suited(sum(shown));
    }

    let (mut places, mut tallies) = ([0; PART], [0; PART]);
    for (lane, row) in rows.iter().enumerate() {
        places[lane] = row.0[usize::from(classes[lane])];
        let place = Place(places[lane]);
        tallies[lane] = tally_holding(simd, row, place, decks[0][lane], decks[1][lane], SHOWN).0;
    }

    let (suited, strong) =
        (Bytes::load_array(simd, suited), Bytes::load_array(simd, places).simd_gt(Place::FLUSH.0));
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

//! Counts a batch of rivers, 32 at a time.
//!
//! One river alone is a long chain of dependent loads, which leaves the CPU idle. So each step is
//! done for a whole part before the next, and none branches on a river's cards:
//!
//! 1. With a lane for each river, check the cards, and find the board's ranks and its flush draw.
//!    This is done one part ahead, so that the tables' entries have time to come from memory.
//! 2. Two boards in three allow no flush. If no other card is seen, `plain` has their tallies.
//! 3. Tally the rest, taking every flush of the dealer for a loss.
//! 4. On the few rivers where the player has a flush or better, add the flushes that lose or tie.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::{Tally, deck, flushes, place_and_tally, tally_holding};
use crate::Hand;
use crate::batch::BadRow;
use crate::columns::{Columns, fill_in_groups, look_up};
use crate::cpu::{CpuPath, Job, prefetch};
use crate::holdem::lanes::{Bytes, CLASSES, PART, UNPAIRED_CLASSES, each, set_bits};
use crate::holdem::places::Place;
use crate::holdem::tables::Tables;
use crate::holdem::{Shape, Spot};

/// In [`CARDS`], the entry for all the cards together.
const WHOLE_DECK: u8 = 52;
/// Above every one of [`Located::draws`].
const DRAWS: usize = 24;

/// By the board's flush draw, the [`deck`] of each card. Any byte can index a row.
static CARDS: [[u64; 256]; DRAWS] = {
    let (mut decks, mut entry) = ([[0; 256]; DRAWS], 0);
    while entry < DRAWS * 52 {
        let (draw, id) = (entry / 52, entry % 52);
        let (on_board, suit, rank) = (draw / 4, draw % 4, id / 4);
        decks[draw][id] = deck(1 << (4 * rank), ((id % 4 == suit) as u16) << rank, on_board);
        decks[draw][WHOLE_DECK as usize] += decks[draw][id];
        entry += 1;
    }
    decks
};

#[inline(always)]
fn deck_of(draw: u8, ids: &[u8]) -> u64 {
    let cards = &CARDS[usize::from(draw)];
    ids.iter().fold(0, |sum, &id| sum.wrapping_add(cards[usize::from(id)]))
}

#[inline(always)]
fn lanes(mask: u64) -> impl Iterator<Item = usize> {
    set_bits(mask).map(|lane| lane % PART)
}

/// What the cards of a part say, with a lane or a bit for each river.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Located {
    /// The board's rank index.
    boards: [u16; PART],
    /// The class of the hole cards.
    classes: [u8; PART],
    /// The board's suit of three or more cards, plus four for each of them. Zero if there is none.
    draws: [u8; PART],
    /// The place of a flush if the player has one, and else the lowest.
    flush_places: [i8; PART],
    /// The river's entry among the plain tallies, or zero if it has a draw.
    entries: [u32; PART],
    bad_rows: u64,
    with_draw: u64,
}

impl Located {
    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, holes: &[[u8; 2]; PART], boards: &[[u8; 5]; PART]) {
        /// The first class with each higher rank.
        const FIRST_CLASS: [u8; 16] = [0, 0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 0, 0, 0];
        let (hole, board) = (Columns::sorted(simd, holes), Columns::sorted(simd, boards));
        let mut bad = hole.bad_rows() | board.bad_rows();
        for card in board.0 {
            bad |= card.simd_eq(hole.0[0]) | card.simd_eq(hole.0[1]);
        }

        let ([low, high], pockets) = (hole.ranks(), u8x32::splat(simd, UNPAIRED_CLASSES as u8));
        let classes = low + low.simd_eq(high).select(pockets, look_up(FIRST_CLASS, high));

        let (counts, mut draws) = (board.suit_counts(), u8x32::splat(simd, 0));
        for suit in 0..4 {
            let by_count =
                each!(cards in 16 => if cards >= 3 { 4 * cards + suit } else { 0 } as u8);
            draws |= look_up(by_count, counts[suit / 2] >> (4 * (suit as u32 % 2)) & 0xf);
        }
        // A true comparison is -1.
        let held = each!(card in 2 => ((hole.0[card] ^ draws) & 3).simd_eq(0).to_vector());
        let suited = (draws >> 2).cast_signed() - held[0] - held[1];
        (self.boards, self.classes, self.draws) = (board.rank_indices(), *classes, *draws);
        (self.bad_rows, self.with_draw) = (bad.to_bitmask(), draws.simd_ne(0).to_bitmask());
        let [flush, lowest] =
            each!(at in 2 => Bytes::splat(simd, [Place::FLUSH, Place::LOWEST][at].0));
        self.flush_places = *suited.simd_gt(4).select(flush, lowest);
        for lane in 0..PART {
            let entry =
                u32::from(self.boards[lane]) * CLASSES as u32 + u32::from(self.classes[lane]);
            self.entries[lane] = entry & 0u32.wrapping_sub((self.draws[lane] == 0).into());
        }
    }
}

/// The tally of each of a batch's rivers, with its place, and then zeros up to a whole part.
pub(in crate::holdem) fn tally_batch(
    path: CpuPath,
    ids: [&[u8]; 4],
    shape: Shape,
) -> Result<Vec<Tally>, BadRow> {
    let rows = ids[0].len() / 2;
    let mut tallies = vec![Tally::default(); rows.next_multiple_of(PART)];
    fill_in_groups(ids, &mut tallies[..rows], |ids, out| {
        match (shape.shown, shape.out_of_play()) {
            (0, 0) => path.run(TallyParts::<0, false> { ids, shape, out }),
            (0, _) => path.run(TallyParts::<0, true> { ids, shape, out }),
            (1, _) => path.run(TallyParts::<1, true> { ids, shape, out }),
            _ => path.run(TallyParts::<2, true> { ids, shape, out }),
        }
    })?;
    Ok(tallies)
}

/// Whole parts of rivers with `SHOWN` cards of the dealer. Unless `OTHERS`, the hole cards and the
/// board are all that is missing from a full deck.
struct TallyParts<'a, const SHOWN: usize, const OTHERS: bool> {
    ids: [&'a [u8]; 4],
    shape: Shape,
    out: &'a mut [Tally],
}

impl<const SHOWN: usize, const OTHERS: bool> Job for TallyParts<'_, SHOWN, OTHERS> {
    type Output = Result<(), BadRow>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let (Self { ids: [holes, boards, shown, dead], shape, out }, tables) =
            (self, Tables::get());
        let plain = if OTHERS { &[] } else { tables.plain_rivers.get(&tables.boards) };
        let (holes, boards) =
            (holes.as_chunks().0.as_chunks().0, boards.as_chunks().0.as_chunks().0);
        let parts =
            Parts::<S, SHOWN, OTHERS> { simd, tables, plain, shape, holes, boards, shown, dead };
        // Of the even parts and the odd ones.
        let (mut located, out) = ([Located::default(); 2], out.as_chunks_mut().0);
        for next in 0..=out.len() {
            if next < out.len() {
                located[next % 2].set(simd, &holes[next], &boards[next]);
            }
            if let Some(part) = next.checked_sub(1) {
                parts.count(part, [&located[part % 2], &located[next % 2]], &mut out[part])?;
            }
        }
        Ok(())
    }
}

struct Parts<'a, S, const SHOWN: usize, const OTHERS: bool> {
    simd: S,
    tables: &'a Tables,
    plain: &'a [Tally],
    shape: Shape,
    holes: &'a [[[u8; 2]; PART]],
    boards: &'a [[[u8; 5]; PART]],
    shown: &'a [u8],
    dead: &'a [u8],
}

impl<'a, S: Simd, const SHOWN: usize, const OTHERS: bool> Parts<'a, S, SHOWN, OTHERS> {
    /// A row's hole cards, board, the dealer's cards and dead cards.
    #[inline(always)]
    fn ids(&self, part: usize, lane: usize) -> [&'a [u8]; 4] {
        let (row, dead) = (part * PART + lane, if OTHERS { self.shape.dead() } else { 0 });
        let shown = if SHOWN > 0 { &self.shown[SHOWN * row..][..SHOWN] } else { &[] };
        let dead = if dead > 0 { &self.dead[dead * row..][..dead] } else { &[] };
        [&self.holes[part][lane], &self.boards[part][lane], shown, dead]
    }

    /// Steps 2 to 4, during which the tables' entries for the `next` part are loaded.
    #[inline(always)]
    fn count(
        &self,
        part: usize,
        [located, next]: [&Located; 2],
        tallies: &mut [Tally; PART],
    ) -> Result<(), BadRow> {
        let &Self { simd, tables, shape, .. } = self;
        let (mut bad_rows, removed) = (located.bad_rows, shape.deck.removed());
        for (lane, tally) in tallies.iter_mut().enumerate() {
            if OTHERS {
                let (hand, [hole, board, shown, dead]) =
                    (Hand::from_unchecked_ids, self.ids(part, lane));
                let seen = removed + hand(hole) + hand(board) + hand(shown) + hand(dead);
                bad_rows |= u64::from(seen.len() != shape.known_cards()) << lane;
            } else {
                *tally =
                    self.plain.get(located.entries[lane] as usize).copied().unwrap_or_default();
            }
        }
        if let Some(lane) = lanes(bad_rows).next() {
            return Err(BadRow(part * PART + lane));
        }

        let (mut places, every_lane) = ([Place::LOWEST.0; PART], u32::MAX.into());
        for (done, lane) in lanes(if OTHERS { every_lane } else { located.with_draw }).enumerate() {
            // Three each time covers a usual part. Asked for all at once, they come later.
            for ahead in (0..3).filter(|_| !OTHERS) {
                let entry = next.entries[(3 * done + ahead) % PART];
                prefetch(self.plain.as_ptr().wrapping_add(entry as usize));
            }
            let (draw, [hole, board, shown, dead]) = (located.draws[lane], self.ids(part, lane));
            let mut gone = deck_of(draw, hole) + deck_of(draw, board);
            if OTHERS {
                gone += deck_of(draw, shown) + deck_of(draw, dead);
                gone += deck(removed.rank_counts(), removed.ranks_in(0), usize::from(draw / 4));
            }
            let decks = [deck_of(draw, &[WHOLE_DECK]) - gone, deck_of(draw, shown)];
            let row = tables.boards.row_by_index(located.boards[lane]);
            let place =
                Place(row.0[usize::from(located.classes[lane])].max(located.flush_places[lane]));
            tallies[lane] = tally_holding(simd, row, place, decks, SHOWN).with_place(place);
            places[lane] = place.0;
        }

        for lane in lanes(if OTHERS { every_lane } else { next.with_draw }) {
            tables.boards.prefetch(next.boards[lane]);
        }
        let strong = Bytes::load_array(simd, places).simd_ge(Place::FLUSH.0).to_bitmask();
        for lane in lanes(located.with_draw & strong) {
            let spot =
                Spot::from_ids(self.ids(part, lane), shape).ok_or(BadRow(part * PART + lane))?;
            let flushes = flushes(simd, tables, &spot, SHOWN);
            tallies[lane] = tallies[lane] + flushes.into();
            if flushes.place > Place::FLUSH {
                // The tally took a straight flush for a plain one.
                let row = tables.boards.row_by_index(located.boards[lane]);
                let (place, tally) = place_and_tally(simd, tables, row, &spot, SHOWN);
                tallies[lane] = tally.with_place(place);
            }
        }
        Ok(())
    }
}

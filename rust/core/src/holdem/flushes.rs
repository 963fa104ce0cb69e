//! The dealer's flushes against the player. They depend on the cards of one suit alone.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::lanes::{Bytes, Words};
use super::places::Place;
use crate::{Category, Evaluator, Strength};

const RANK_SETS: usize = 1 << 13;

/// The dealer holdings that make a flush, counted against the player's flush. If the player has
/// none, they are counted against a full house, so that only straight flushes are above.
#[derive(Clone, Copy, Default)]
pub(super) struct Flushes(pub u32);

impl Flushes {
    fn new(place: Place, below: u32, above: u32) -> Self {
        Self(below | above << 12 | u32::from((place.0 as u8) ^ 0x80) << 24)
    }

    /// The first place of the player's kind of flush, or the lowest place if there is none.
    #[inline(always)]
    pub fn place(self) -> Place {
        Place(((self.0 >> 24) as u8 ^ 0x80) as i8)
    }

    #[inline(always)]
    pub fn below(self) -> i16 {
        (self.0 & 0xfff) as i16
    }

    #[inline(always)]
    pub fn above(self) -> i16 {
        (self.0 >> 12 & 0xfff) as i16
    }

    /// `place`, `below` and `above` of a whole part.
    #[inline(always)]
    pub fn unpack<S: Simd>([low, high]: [u32x16<S>; 2]) -> (Bytes<S>, Words<S>, Words<S>) {
        let (first, second) = (low >> 24).narrow(high >> 24).split();
        let places = (first.narrow(second) ^ 0x80).cast_signed();
        let (below, above) = (low.narrow(high), (low >> 12).narrow(high >> 12));
        (places, (below & 0xfff).cast_signed(), (above & 0xfff).cast_signed())
    }
}

/// [`Flushes`] by the player's ranks in the suit, then by the board's.
pub(super) struct FlushTable {
    /// Sets of up to two ranks number the rows, and sets of three to five the columns. Smaller
    /// boards share a column of no flushes.
    rows: [u8; RANK_SETS],
    columns: [u16; RANK_SETS],
    entries: Vec<Flushes>,
}

const COLUMNS: usize = 1 + 286 + 715 + 1287;

impl FlushTable {
    #[inline(always)]
    pub fn get(&self, hole_ranks: u16, board_ranks: u16) -> &Flushes {
        &self.entries[self.index(hole_ranks, board_ranks)]
    }

    #[inline(always)]
    fn index(&self, hole_ranks: u16, board_ranks: u16) -> usize {
        let row = self.rows[usize::from(hole_ranks) % RANK_SETS];
        let column = self.columns[usize::from(board_ranks) % RANK_SETS];
        usize::from(row) * COLUMNS + usize::from(column)
    }

    pub fn generate(evaluator: &Evaluator) -> Self {
        let sets = |sizes: RangeInclusive<u32>| {
            (0..RANK_SETS as u16).filter(move |ranks| sizes.contains(&ranks.count_ones()))
        };
        let holdings: Vec<u16> = sets(0..=2).collect();
        let entries = vec![Flushes::default(); holdings.len() * COLUMNS];
        let mut table = Self { rows: [0; RANK_SETS], columns: [0; RANK_SETS], entries };
        (0..).zip(&holdings).for_each(|(row, &held)| table.rows[usize::from(held)] = row);
        // Smallest first, so that the common boards share cache lines.
        for (column, board) in (1..).zip((3..=5).flat_map(|size| sets(size..=size))) {
            table.columns[usize::from(board)] = column;
            let flush = |held: u16| {
                let is_flush = board & held == 0 && (board | held).count_ones() >= 5;
                is_flush.then(|| evaluator.flush_strength(board | held))
            };
            let dealers: Vec<_> = holdings.iter().filter_map(|&h| Some((h, flush(h)?))).collect();
            for &held in holdings.iter().filter(|&held| board & held == 0) {
                let index = table.index(held, board);
                table.entries[index] = count(board, held, flush(held), &dealers);
            }
        }
        table
    }
}

fn count(board: u16, held: u16, flush: Option<Strength>, dealers: &[(u16, Strength)]) -> Flushes {
    let player = flush.unwrap_or(Category::FullHouse.weakest());
    let offsuit = 45 - (13 - (board | held).count_ones());
    let (mut below, mut above) = (0, 0);
    for &(ranks, dealer) in dealers {
        let ways = match ranks {
            _ if ranks & held != 0 => 0,
            0 => offsuit * (offsuit - 1) / 2,
            _ if ranks & (ranks - 1) == 0 => offsuit,
            _ => 1,
        };
        below += ways * u32::from(dealer < player);
        above += ways * u32::from(dealer > player);
    }
    let place = flush.map_or(Place::LOWEST, |flush| Place::first(flush.category()));
    Flushes::new(place, below, above)
}

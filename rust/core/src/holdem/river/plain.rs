//! The tallies of the rivers on which no flush is possible and no other card is seen.

use fearless_simd::prelude::*;
use once_cell::race::OnceBox;

use super::{Tally, tally};
use crate::columns::rank_index;
use crate::cpu::{CpuPath, Job};
use crate::evaluator::rank_multisets;
use crate::hand::Pile;
use crate::holdem::lanes::{CLASS_RANKS, CLASSES};
use crate::holdem::places::{BOARD_INDICES, BoardPlaces, Place};

/// By the board's [`rank_index`], then by the class of the hole cards. It takes 2 MB, and is made
/// when a batch first needs it. Threads race to make it and none waits, so a child that is forked
/// meanwhile cannot hang.
pub(in crate::holdem) struct PlainRivers(OnceBox<Vec<Tally>>);

impl PlainRivers {
    pub const fn new() -> Self {
        Self(OnceBox::new())
    }

    #[inline(always)]
    pub(super) fn get(&self, boards: &BoardPlaces) -> &[Tally] {
        self.0.get_or_init(|| Box::new(CpuPath::detect().run(TallyAll(boards))))
    }
}

struct TallyAll<'a>(&'a BoardPlaces);

impl Job for TallyAll<'_> {
    type Output = Vec<Tally>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<Tally> {
        let (mut tallies, deck) =
            (vec![Tally::default(); BOARD_INDICES * CLASSES], Pile::default().rest().rank_counts());
        for board in rank_multisets(5) {
            let (row, first) = (self.0.row(board), rank_index(board) * CLASSES);
            for (class, [low, high]) in CLASS_RANKS.into_iter().enumerate() {
                // A fifth card of a rank makes nonsense, which no river looks up.
                let left = deck.wrapping_sub(board + (1 << (4 * low)) + (1 << (4 * high)));
                let place = Place(row.0[class]);
                tallies[first + class] = tally(simd, row, left, place).with_place(place);
            }
        }
        tallies
    }
}

//! Counts the 990 dealer holdings of one river by rank class.

use super::kernel::{Kernel, Tally};
use super::places::{NO_SUITED_CARD, Place, Places, UNPAIRED_CLASSES, class_of};
use crate::evaluator::ranks_of;
use crate::{Card, Hand};

const FOUR_OF_EACH_RANK: u64 = 0x4_4444_4444_4444;

/// How the player fares against the 990 dealer holdings of a river.
#[derive(Clone, Copy)]
pub(super) struct Showdowns {
    pub place: Place,
    pub tally: Tally,
}

impl Showdowns {
    #[inline(always)]
    pub fn wins(self) -> i64 {
        (self.tally.0 as u16).into()
    }

    #[inline(always)]
    pub fn losses(self) -> i64 {
        ((self.tally.0 >> 16) as u16).into()
    }

    #[inline(always)]
    pub fn unqualified(self) -> i64 {
        (self.tally.0 >> 32) as i64
    }

    /// Wins less losses against dealers who qualify.
    #[inline(always)]
    pub fn ante_margin(self) -> i64 {
        // A player with a pair beats every dealer who does not qualify. A player without one
        // loses to every dealer who does.
        let margin = if self.place >= Place::PAIR { self.wins() - self.losses() } else { 0 };
        let unqualified = self.unqualified();
        margin + if self.place >= Place::PAIR { -unqualified } else { unqualified - 990 }
    }
}

fn spread(ranks: u16) -> u64 {
    let mut x = u64::from(ranks);
    x = (x | x << 24) & 0x0000_00ff_0000_00ff;
    x = (x | x << 12) & 0x000f_000f_000f_000f;
    x = (x | x << 6) & 0x0303_0303_0303_0303;
    (x | x << 3) & 0x1111_1111_1111_1111
}

#[inline(always)]
pub(super) fn count(
    kernel: impl Kernel,
    places: &Places,
    hole: [Card; 2],
    board: Hand,
) -> Showdowns {
    let seen = board + hole[0] + hole[1];
    let left = FOUR_OF_EACH_RANK - seen.rank_counts();
    let row = places.rank_row(board.rank_counts());
    let place = row.0[class_of(hole[0].rank(), hole[1].rank())];
    let Some(suit) = board.board_flush_suit() else {
        return Showdowns { place, tally: kernel.tally(row, &kernel.weights(left), place) };
    };
    let suited_left = !seen.ranks_in(suit) & 0x1fff;
    let flush_row = places.flush_row(board.ranks_in(suit));
    let lane = match hole.map(|card| card.suit() == suit) {
        [true, true] => class_of(hole[0].rank(), hole[1].rank()),
        [true, false] => UNPAIRED_CLASSES + hole[0].rank(),
        [false, true] => UNPAIRED_CLASSES + hole[1].rank(),
        [false, false] => NO_SUITED_CARD,
    };
    let place = place.max(flush_row.0[lane]);
    let mut flushes = kernel.weights(spread(suited_left));
    let offsuit = 45 - suited_left.count_ones();
    let mut tally = Tally::default();
    if board.suit_count(suit) == 3 {
        let mut weights = kernel.weights(left);
        weights.0.iter_mut().zip(flushes.0).for_each(|(weight, flush)| *weight -= flush);
        tally = kernel.tally(row, &weights, place);
    } else {
        ranks_of(suited_left).for_each(|rank| flushes.0[UNPAIRED_CLASSES + rank] = offsuit as u8);
        if board.suit_count(suit) == 4 {
            tally = kernel.tally(row, &kernel.weights(left - spread(suited_left)), place);
        } else if flush_row.0[NO_SUITED_CARD] < place {
            tally = Tally::new(offsuit * (offsuit - 1) / 2, 0, 0);
        }
    }
    debug_assert!(Place::FLUSH > Place::PAIR);
    Showdowns { place, tally: Tally(tally.0 + kernel.tally(flush_row, &flushes, place).0) }
}

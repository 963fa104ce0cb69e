//! Sorts a flop's 1,081 runouts into groups that play alike, and counts one river for each.

use super::kernel::Kernel;
use super::places::{CLASS_RANKS, Places};
use super::river::{self, Showdowns};
use crate::{Card, Hand};

/// Calls `visit` with each group's number of runouts and its showdowns.
#[inline(always)]
pub(super) fn count(
    kernel: impl Kernel,
    places: &Places,
    hole: [Card; 2],
    flop: Hand,
    mut visit: impl FnMut(i64, Showdowns),
) {
    let seen = flop + hole[0] + hole[1];
    for [low, high] in CLASS_RANKS {
        let mut groups = [(0, Hand::EMPTY); 17];
        for a in (0..4).map(|suit| Card::new(low, suit)).filter(|&a| !seen.contains(a)) {
            for b in
                (0..4).map(|suit| Card::new(high, suit)).filter(|&b| a < b && !seen.contains(b))
            {
                let board = flop + a + b;
                let group = board.board_flush_suit().map_or(16, |suit| {
                    4 * suit + 2 * usize::from(a.suit() == suit) + usize::from(b.suit() == suit)
                });
                groups[group] = (groups[group].0 + 1, board);
            }
        }
        for (runouts, board) in groups {
            if runouts > 0 {
                visit(runouts, river::count(kernel, places, hole, board));
            }
        }
    }
}

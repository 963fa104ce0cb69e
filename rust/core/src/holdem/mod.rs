//! Exact values for Showdown Hold'em, with no loop over the dealer's hands.
//!
//! # Rank classes
//!
//! Flushes aside, two cards are one of 91 *rank classes*, and a board is one of 6,175 multisets of
//! ranks. For each board, `places` keeps the order of the 91 classes on it, a byte each. To compare
//! the player with every class is then three vector comparisons.
//!
//! Only one suit can make a flush, and only with three or more cards on the board. The holdings
//! that make it are taken out of their classes. How they fare depends on that suit's cards alone,
//! and `flushes` counts them in closed form. Seven cards with a flush hold no full house or quads,
//! which leaves one case across the two orders: a straight flush beats a full house and quads.
//!
//! # A river
//!
//! `river` has a lane for each class of the dealer. It weights the lanes by the cards left, and
//! sums those below the player, not above, and below a pair. Those three counts settle every bet,
//! as a raise's chips are linear in its size. Where no flush is possible and no other card is
//! seen, the counts depend on the ranks alone, and a batch keeps them in a table.
//!
//! # A flop
//!
//! `flop` turns the table on its side: a lane for each class of the *runout*, so that one
//! comparison serves 32 boards. Weights would differ from lane to lane, so it uses none. It counts
//! the holdings of a full deck, and takes the seen cards out by inclusion and exclusion. With a
//! deck of one suit or of three, the same sums take out the flushes. That leaves four or five
//! groups of runouts for a typical flop, by which of the two cards are of a flush suit, and
//! `settlement` plays each lane's river and adds up the chips.
//!
//! # Seen cards
//!
//! The same kernels serve. A dead card, or one of a removed rank, is one more card that is gone. On a river, the
//! holdings with a card that the dealer shows are those of the deck with it less those of the deck
//! without it. On a flop they are one term of the inclusion and exclusion. A preflop spot is the
//! sum of its flops.
//!
//! # The whole game
//!
//! A flop's totals are those of its ranks plus a change for each of its suits. For each class of
//! hole cards, [`Solver`] counts every board once, as one suit sees it, and adds it to the flops
//! inside it. It puts each of the 1,286,792 suit-distinct spots together from those pieces. In the
//! face-up game a piece has a lane for each rank that the dealer may show. A smaller [`Deck`] has
//! fewer boards and fewer classes, and is solved in the same way.
//!
//! # Every CPU
//!
//! Each kernel is written once, over the vector types of `fearless_simd`, and is compiled for each
//! [`CpuPath`](crate::CpuPath). Where vectors have 128 bits, 32 lanes take two of them.
//!
//! # Exactness
//!
//! Every value is an integer sum of chips, and [`Rules`] refuses stakes that could overflow one.
//! No table depends on the stakes or holds a spot's value, and `tables` generates them all on first
//! use. The tests hold each [`CpuPath`](crate::CpuPath) to [`mod@reference`], which plays out every deal.

pub mod batch;
mod deal;
mod deck;
mod flop;
mod flushes;
mod lanes;
mod opening;
mod places;
pub mod policy;
mod query;
pub mod reference;
mod river;
mod rules;
mod settlement;
mod showdowns;
mod simple;
mod solver;
mod spot;
mod symmetry;
mod tables;

pub use deal::{DEAL_CARDS, Deal};
pub use deck::{Deck, MAX_REMOVED_RANKS};
pub use opening::{Game, Opening, StartingHand};
pub use query::{Outcomes, chip_sums, outcomes};
pub use rules::{ChipSums, MAX_ANTE, MAX_BLIND_PAYOUT, MAX_RAISE, MAX_RAISES, Rules};
pub use simple::simple_raises;
pub use solver::{AllFlops, Solver};
pub use spot::{Shape, Spot, Street};
pub use symmetry::{Orbit, distinct_boards};

pub(crate) fn build_tables() {
    tables::Tables::get();
    crate::CpuPath::detect();
}

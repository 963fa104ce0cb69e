//! Counts the dealer's holdings on one river, with a lane for each rank class of the dealer.

mod batch;
mod plain;
mod tally;

use fearless_simd::prelude::*;

pub(super) use batch::tally_batch;
pub(super) use plain::PlainRivers;
pub(super) use tally::{Tally, deck, tally};

use super::Spot;
use super::flushes::{Draws, Flushes, Suited};
use super::lanes::{Lanes, class_of};
use super::places::Place;
use super::showdowns::Showdowns;
use super::tables::Tables;
use crate::hand::Pile;

/// Counts one river.
#[inline(always)]
pub(super) fn count(simd: impl Simd, tables: &Tables, spot: &Spot) -> Showdowns {
    let row = tables.boards.row(spot.board.rank_counts());
    let (place, tally) = place_and_tally(simd, tables, row, spot, spot.shape.shown());
    let ([wins, not_lost, unqualified], holdings) = (tally.counts(), spot.shape.holdings());
    Showdowns { place, holdings, wins, losses: holdings - not_lost, unqualified }
}

/// `shown` is the spot's number of the dealer's cards, which a batch knows at compile time.
#[inline(always)]
fn place_and_tally(
    simd: impl Simd,
    tables: &Tables,
    row: &Lanes<i8>,
    spot: &Spot,
    shown: usize,
) -> (Place, Tally) {
    let ((suit, on_board), unseen) = (spot.board.flush_draw(), spot.seen.rest());
    let mut place = Place(row.0[class_of(spot.hole[0].rank(), spot.hole[1].rank())]);
    let mut beaten = Tally::default();
    // A weaker hand loses to every flush.
    if on_board > 0 && (spot.player().suit_count(suit) >= 5 || place > Place::FLUSH) {
        let flushes = flushes(simd, tables, spot, shown);
        (place, beaten) = (place.max(flushes.place), flushes.into());
    }
    let deck = |pile: Pile| deck(pile.rank_counts(), pile.ranks_in(suit), on_board);
    (
        place,
        tally_holding(simd, row, place, [deck(unseen), deck(spot.shown.into())], shown) + beaten,
    )
}

/// The dealer's flushes, on a board that allows them, against a player who has one or better.
#[inline(always)]
fn flushes(simd: impl Simd, tables: &Tables, spot: &Spot, shown: usize) -> Flushes {
    let ((suit, on_board), unseen) = (spot.board.flush_draw(), spot.seen.rest());
    let board = spot.board.ranks_in(suit);
    let suited =
        Suited { board, held: spot.player().ranks_in(suit) ^ board, unseen: unseen.ranks_in(suit) };
    let offsuit = unseen.len() - suited.unseen.count_ones() as usize;
    let draws = Draws::new(on_board, spot.shown.ranks_in(suit), 2 - shown, offsuit);
    tables.flushes.count(simd, suited, draws)
}

/// [`tally`] for the holdings of all the `count` cards of `shown`, and the rest from `unseen`.
#[inline(always)]
fn tally_holding(
    simd: impl Simd,
    row: &Lanes<i8>,
    place: Place,
    [unseen, shown]: [u64; 2],
    count: usize,
) -> Tally {
    match count {
        0 => tally(simd, row, unseen, place),
        1 => tally(simd, row, unseen + shown, place) - tally(simd, row, unseen, place),
        _ => tally(simd, row, shown, place),
    }
}

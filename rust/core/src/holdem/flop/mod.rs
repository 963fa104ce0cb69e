//! Counts a flop's 1,081 runouts, with a lane for each rank class of the runout.

mod cards;
mod census;
mod table;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use cards::{BOARD, Cards, FLOP, HOLE, Runouts};
pub(super) use cards::{CardSet, flush_draws};
use census::Census;
use table::FlopTable;
pub(super) use table::FlopTables;

use super::flushes::Flushes;
use super::lanes::{Bytes, PART, PARTS, Words, load, set_bits, widen};
use super::places::Place;
use super::showdowns::Rivers;
use super::tables::Tables;
use crate::Card;

/// Takes rivers, and the number of runouts that each lane stands for.
pub(super) trait Sink<S: Simd> {
    fn add(&mut self, runouts: Bytes<S>, rivers: &Rivers<S>);
}

/// Gives `sink` every runout of a flop once.
#[inline(always)]
pub(super) fn count<S: Simd>(
    simd: S,
    tables: &Tables,
    hole: [Card; 2],
    flop: [Card; 3],
    sink: &mut impl Sink<S>,
) {
    let cards = [flop[0], flop[1], flop[2], hole[0], hole[1]];
    let draws = flush_draws(cards);
    let mut scratch = Scratch::new();
    for part in 0..PARTS {
        let flop = RankedFlop::new(simd, tables, cards.map(Card::rank), part, &mut scratch);
        let mut runouts = flop.runouts();
        for suited in draws.clone() {
            runouts -= flop.count_flushes(suited, sink);
        }
        sink.add(runouts, &flop.plain);
    }
}

/// Room for the censuses of a [`RankedFlop`], which are too large to clear or move each time.
pub(super) struct Scratch([Census; 2]);

impl Scratch {
    #[inline(always)]
    pub fn new() -> Self {
        Self([Census::EMPTY; 2])
    }
}

/// All that follows from the ranks of the flop and the hole cards, for one part of the runouts.
pub(super) struct RankedFlop<'a, S: Simd> {
    simd: S,
    tables: &'a Tables,
    table: &'a FlopTable,
    cards: Cards,
    runouts: Runouts<S>,
    /// Holdings below the player, holdings that are not above, and holdings that do not qualify.
    censuses: [&'a Census; 3],
    /// The rivers as they would be if no flush were possible.
    pub plain: Rivers<S>,
}

impl<'a, S: Simd> RankedFlop<'a, S> {
    /// `ranks` are the flop's, then the hole's.
    #[inline(always)]
    pub fn new(
        simd: S,
        tables: &'a Tables,
        ranks: [usize; 5],
        part: usize,
        scratch: &'a mut Scratch,
    ) -> Self {
        let cards = Cards::new(ranks);
        let table = tables.flops.get([ranks[0], ranks[1], ranks[2]], part);
        let places = load(simd, table.places.of(ranks[3], ranks[4]));
        Census::take(&mut scratch.0, &table.places, [places, places + 1], &cards.all());
        let censuses = [&scratch.0[0], &scratch.0[1], &table.below_pair];
        let [wins, not_lost, unqualified] =
            census::count(simd, censuses, &table.places, 4, cards.all());
        let plain = Rivers { places, wins, losses: -not_lost + 990, unqualified };
        Self {
            simd,
            tables,
            table,
            cards,
            runouts: Runouts::new(simd, ranks, part),
            censuses,
            plain,
        }
    }

    /// The number of runouts in each class.
    #[inline(always)]
    pub fn runouts(&self) -> Bytes<S> {
        self.runouts.all()
    }

    /// Gives `sink` the runouts that bring the suit of these cards to three or more on the board,
    /// and returns their number in each class.
    #[inline(always)]
    pub fn count_flushes(&self, suited: CardSet, sink: &mut impl Sink<S>) -> Bytes<S> {
        let suited_left = self.runouts.left_in_one_suit(self.cards.pick(suited));
        let mut total = Bytes::splat(self.simd, 0);
        for suited_runout in cards::suited_runouts(suited) {
            let runouts = self.runouts.with_suited(*suited_runout, suited_left);
            let suited = suited | suited_runout;
            let rivers = match suited.count_ones() {
                ..5 => self.without_player_flush(suited, runouts),
                _ => self.with_player_flush(suited),
            };
            sink.add(runouts, &rivers);
            total += runouts;
        }
        total
    }

    /// The rivers on which just these cards are of the flush suit, if they are too few for a flush.
    #[inline(always)]
    fn without_player_flush(&self, suited: CardSet, runouts: Bytes<S>) -> Rivers<S> {
        let plain = &self.plain;
        let all = [plain.wins, -plain.losses + 990, plain.unqualified];
        let [mut wins, mut not_lost, unqualified] = self.less_flushes(self.censuses, all, suited);

        // The dealer's flushes now count as losses. That is wrong only for a full house or quads.
        let strong = (plain.places.simd_gt(Place::FLUSH.0) & runouts.simd_gt(0)).to_bitmask();
        if strong != 0 {
            let (flushes, mut beaten) = (self.flushes(suited), [0; PART]);
            for lane in set_bits(strong) {
                beaten[lane % PART] = flushes(lane).below();
            }
            wins += Words::load_array(self.simd, beaten);
            not_lost += Words::load_array(self.simd, beaten);
        }
        Rivers { places: plain.places, wins, losses: -not_lost + 990, unqualified }
    }

    /// The rivers on which just these cards are of the flush suit, if they give the player a flush.
    #[inline(always)]
    fn with_player_flush(&self, suited: CardSet) -> Rivers<S> {
        let (simd, table) = (self.simd, self.table);
        let flushes = self.flushes(suited);
        let entries = [
            u32x16::from_fn(
                simd,
                #[inline(always)]
                |lane| flushes(lane).0,
            ),
            u32x16::from_fn(
                simd,
                #[inline(always)]
                |lane| flushes(lane + PART / 2).0,
            ),
        ];
        let (places, flushes_below, flushes_above) = Flushes::unpack(entries);

        let [all] = census::count(simd, [&table.below_flush], &table.places, 4, self.cards.all());
        let censuses = [&table.below_flush, &table.below_pair];
        let [below_flush, unqualified] =
            self.less_flushes(censuses, [all, self.plain.unqualified], suited);
        let suited_left = 13 - suited.count_ones() as i16;
        let others = Words::splat(
            simd,
            match (suited & BOARD).count_ones() {
                3 => 990 - suited_left * (suited_left - 1) / 2,
                4 => (45 - suited_left) * (44 - suited_left) / 2,
                _ => 0,
            },
        );
        // A straight flush beats a full house and quads too.
        let beaten = widen(places).simd_gt(i16::from(Place::FLUSH.0)).select(others, below_flush);
        Rivers {
            places,
            wins: beaten + flushes_below,
            losses: others - beaten + flushes_above,
            unqualified,
        }
    }

    /// Of `all` the holdings that each census counts, those that make no flush.
    #[inline(always)]
    fn less_flushes<const K: usize>(
        &self,
        censuses: [&Census; K],
        mut all: [Words<S>; K],
        suited: CardSet,
    ) -> [Words<S>; K] {
        let (simd, places) = (self.simd, &self.table.places);
        match (suited & BOARD).count_ones() {
            3 => {
                let flushes =
                    census::count(simd, censuses, places, 1, self.cards.pick::<5>(suited));
                for k in 0..K {
                    all[k] -= flushes[k];
                }
                all
            }
            4 => census::count(simd, censuses, places, 3, self.cards.pick::<3>(!suited)),
            _ => [Words::splat(simd, 0); K],
        }
    }

    /// Looks up the dealer's flushes in a lane.
    #[inline(always)]
    fn flushes(&self, suited: CardSet) -> impl Fn(usize) -> Flushes {
        let (table, runout) = (&self.tables.flushes, self.runouts.rank_sets(suited));
        let (flop, hole) = (self.cards.rank_set(suited & FLOP), self.cards.rank_set(suited & HOLE));
        #[inline(always)]
        move |lane| *table.get(hole, flop | runout[lane % PART])
    }
}

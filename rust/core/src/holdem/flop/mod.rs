//! Counts all of a flop's runouts, with a lane for each rank class of the runout.

mod census;
mod runouts;
mod seen;
mod table;

use fearless_simd::prelude::*;

use census::{Below, Census, Holdings};
use runouts::{Left, Which};
use seen::Seen;
pub(super) use table::{FLOP_RANKS, FlopTables, flop_index, sorted_flop_index};
use table::{FlopTable, below_and_not_above};

use super::flushes::{self, Draws, Suited};
use super::lanes::{Bytes, PART, PARTS, Words, class_of, each, set_bits};
use super::places::Place;
use super::settlement::{Settlement, Totals};
use super::tables::Tables;
use super::{Outcomes, Rules, Spot};
use crate::cpu::prefetch;

/// Which cards of the runout are of a suit, by how many are.
const SUITED_RUNOUTS: [&[Which]; 3] =
    [&[[false, false]], &[[true, false], [false, true]], &[[true, true]]];

/// The counts that depend on a spot's ranks alone. If the next spot has the same, they serve again.
pub(super) struct RankCounts {
    /// Of the hole cards, the flop, the dealer's cards, and all that are seen.
    ranks: [u64; 4],
    /// Below the player, and not above.
    censuses: [Census; 2],
    /// The holdings that those count and that do not qualify, as if no flush were possible.
    plain: Aligned<[[[i16; PART]; 3]; PARTS]>,
}

#[repr(align(32))]
struct Aligned<T>(T);

impl RankCounts {
    /// Of no spot.
    pub fn new() -> Self {
        let plain = Aligned([[[0; PART]; 3]; PARTS]);
        Self { ranks: [0; 4], censuses: [Census::EMPTY; 2], plain }
    }
}

/// Settles every runout of a flop once.
#[inline(always)]
pub(super) fn count<S: Simd>(
    simd: S,
    tables: &Tables,
    rules: &Rules,
    spot: &Spot,
    known: &mut RankCounts,
) -> (Totals, Outcomes) {
    let (table, seen) = (tables.flops.get(&tables.boards, spot.board), &Seen::new(spot));
    let class = class_of(spot.hole[0].rank(), spot.hole[1].rank());
    let limits @ [places, next] = below_and_not_above(simd, &table.places.classes()[class]);
    let ranks =
        [class as u64, spot.board.rank_counts(), spot.shown.rank_counts(), spot.seen.rank_counts()];
    let is_new = std::mem::replace(&mut known.ranks, ranks) != ranks;
    if is_new {
        prefetch(&table.unpaired_below[class]);
        Census::take(&mut known.censuses, &table.places, &limits, seen.symbols());
        [known.censuses[0].unpaired, known.censuses[1].unpaired] = table.unpaired_below[class];
    }
    // Holdings below the player, holdings that are not above, and holdings that do not qualify.
    let censuses = &Below {
        censuses: [&known.censuses[0], &known.censuses[1], &table.below_pair],
        limits: [places, next, [Bytes::splat(simd, Place::PAIR.0); PARTS]],
    };
    let flop = Flop { simd, tables, table, spot, seen };
    if is_new {
        let plain = flop.holdings(censuses);
        known.plain.0 = each!(part in PARTS => each!(k in 3 => *plain[part][k]));
    }
    let plain = &known.plain.0;

    let mut settlement = Settlement::new(simd, rules, spot.shape.holdings());
    let mut parts =
        [settlement.open(places[0]), settlement.open(places[1]), settlement.open(places[2])];
    let left = Left::new(simd, 4, seen.all());
    let mut plain_runouts = each!(part in PARTS => left.runouts(part));
    let mut room = Holdings::none(simd);
    let suits = (0..4).map(|suit| u64::from(spot.board.ranks_in(suit) != 0) << suit).sum();
    for suit in set_bits(suits) {
        let (on_flop, suited_left) =
            (spot.board.suit_count(suit) as usize, Left::new(simd, 1, seen.in_suit(suit)));
        for on_board in 3..on_flop + 3 {
            let draw = Draw::new(spot, suit, on_board);
            if draw.gives_player_flush {
                let left = [&left, &suited_left];
                flop.count_player_flushes(&draw, left, &mut plain_runouts, &mut settlement);
                continue;
            }
            let sorted = flop.sort_out(censuses, &draw, &mut room);
            for &suited in SUITED_RUNOUTS[on_board - on_flop] {
                for part in 0..PARTS {
                    let runouts = left.runouts_with(&suited_left, suited, part);
                    let mut counts =
                        draw.without_flush(&words(simd, &plain[part]), sorted, suited, part);
                    // The dealer's flushes now count as losses. That is wrong only for a full house
                    // or quads.
                    let strong = places[part].simd_gt(Place::FLUSH.0) & runouts.simd_gt(0);
                    if strong.any_true() {
                        let mut beaten = [0; PART];
                        for lane in set_bits(strong.to_bitmask()) {
                            let suited = draw.after(suited, part, lane);
                            beaten[lane % PART] =
                                tables.flushes.count(simd, suited, draw.dealer).below;
                        }
                        counts[0] += Words::load_array(simd, beaten);
                        counts[1] += Words::load_array(simd, beaten);
                    }
                    settlement.add(&mut parts[part], runouts, counts);
                    plain_runouts[part] -= runouts;
                }
            }
        }
    }
    for (part, lanes) in parts.iter_mut().enumerate() {
        settlement.add(lanes, plain_runouts[part], words(simd, &plain[part]));
        settlement.close(lanes);
    }
    settlement.finish(spot.shape.deals())
}

#[inline(always)]
fn words<S: Simd>(simd: S, counts: &[[i16; PART]; 3]) -> [Words<S>; 3] {
    each!(k in 3 => Words::load_array_ref(simd, &counts[k]))
}

/// The runouts that bring one suit to three, four or five cards on the board.
struct Draw {
    suit: usize,
    on_board: usize,
    gives_player_flush: bool,
    /// The suit's cards before the runout.
    suited: Suited,
    dealer: Draws,
}

impl Draw {
    #[inline(always)]
    fn new(spot: &Spot, suit: usize, on_board: usize) -> Self {
        let (board, unseen) = (spot.board.ranks_in(suit), spot.seen.rest());
        let suited = Suited {
            board,
            held: spot.player().ranks_in(suit) ^ board,
            unseen: unseen.ranks_in(suit),
        };
        let offsuit_runout = 2 - (on_board - board.count_ones() as usize);
        // With too few cards left there is no such runout, and the number does not matter.
        let offsuit =
            unseen.len().saturating_sub(suited.unseen.count_ones() as usize + offsuit_runout);
        let dealer = Draws::new(on_board, spot.shown.ranks_in(suit), 2 - spot.shown.len(), offsuit);
        let gives_player_flush = on_board + suited.held.count_ones() as usize >= 5;
        Self { suit, on_board, gives_player_flush, suited, dealer }
    }

    /// Of `all` the holdings that each census counts, those that make no flush. `sorted` is from
    /// [`Flop::sort_out`].
    #[inline(always)]
    fn without_flush<S: Simd, const K: usize>(
        &self,
        all: &[Words<S>; K],
        sorted: Option<&Holdings<S, K>>,
        suited: Which,
        part: usize,
    ) -> [Words<S>; K] {
        match (self.on_board, sorted) {
            (3, Some(flushes)) => {
                let flushes = flushes.in_one_suit_without(suited, part);
                each!(k in K => all[k] - flushes[k])
            }
            (3, None) => *all,
            (_, Some(others)) => others.without([!suited[0], !suited[1]], part),
            (_, None) => [Words::splat(all[0].token(), 0); K],
        }
    }

    /// The suit's cards after the runout of a lane.
    #[inline(always)]
    fn after(&self, suited: Which, part: usize, lane: usize) -> Suited {
        let Suited { board, held, unseen } = self.suited;
        let dealt = runouts::rank_set(part * PART + lane % PART, suited);
        Suited { board: board | dealt, held, unseen: unseen & !dealt }
    }
}

struct Flop<'a, S: Simd> {
    simd: S,
    tables: &'a Tables,
    table: &'a FlopTable,
    spot: &'a Spot,
    seen: &'a Seen,
}

impl<S: Simd> Flop<'_, S> {
    /// The holdings that each census counts, as if no flush were possible.
    #[inline(always)]
    fn holdings<const K: usize>(&self, censuses: &Below<'_, S, K>) -> [[Words<S>; K]; PARTS] {
        let (places, seen) = (&self.table.places, self.seen);
        let mut all = Holdings::none(self.simd);
        all.count::<4>(self.simd, censuses, places, seen.all(), seen.shown());
        each!(part in PARTS => all.without([true, true], part))
    }

    /// The simpler kind of holding to count, if there is any. With three cards of the suit on the
    /// board, that is the flushes: both cards are of the suit. With four it is the others: neither is.
    #[inline(always)]
    fn sort_out<'a, const K: usize>(
        &self,
        censuses: &Below<'_, S, K>,
        draw: &Draw,
        room: &'a mut Holdings<S, K>,
    ) -> Option<&'a Holdings<S, K>> {
        let (simd, places, seen) = (self.simd, &self.table.places, self.seen);
        let shown_in_suit = self.spot.shown.suit_count(draw.suit) as usize;
        match draw.on_board {
            3 if shown_in_suit == seen.shown().len() => {
                room.count::<1>(simd, censuses, places, seen.in_suit(draw.suit), seen.shown());
            }
            4 if shown_in_suit == 0 => {
                room.count::<3>(
                    simd,
                    censuses,
                    places,
                    seen.in_other_suits(draw.suit),
                    seen.shown(),
                );
            }
            _ => return None,
        }
        Some(room)
    }

    /// Settles the runouts of a draw, and takes them from `plain_runouts`.
    #[inline(always)]
    fn count_player_flushes(
        &self,
        draw: &Draw,
        [left, suited_left]: [&Left<S>; 2],
        plain_runouts: &mut [Bytes<S>; PARTS],
        settlement: &mut Settlement<'_, S>,
    ) {
        let (simd, holdings) = (self.simd, self.spot.shape.holdings());
        let censuses = &Below {
            censuses: [&self.table.below_flush, &self.table.below_pair],
            limits: [
                [Bytes::splat(simd, Place::FLUSH.0); PARTS],
                [Bytes::splat(simd, Place::PAIR.0); PARTS],
            ],
        };
        let all = match draw.on_board {
            3 => self.holdings(censuses),
            _ => [[Words::splat(simd, 0); 2]; PARTS],
        };
        let mut room = Holdings::none(simd);
        let sorted = self.sort_out(censuses, draw, &mut room);
        for &suited in SUITED_RUNOUTS[draw.on_board - draw.suited.board.count_ones() as usize] {
            // A board of five can play by itself, which the simple count does not allow for.
            let unusual = match draw.on_board {
                5 => u128::MAX,
                _ => runouts::near_straight(draw.suited.board, suited),
            };
            for part in 0..PARTS {
                let runouts = left.runouts_with(suited_left, suited, part);
                let [others, unqualified] = draw.without_flush(&all[part], sorted, suited, part);
                let dealt = runouts::ranks(simd, suited, part);
                let usual =
                    others + flushes::below_without_straights(draw.suited, draw.dealer, dealt);
                let (mut places, mut wins, mut not_lost) = ([Place::FLUSH.0; PART], *usual, *usual);
                let lanes = runouts.simd_gt(0).to_bitmask() & (unusual >> (PART * part)) as u64;
                for lane in set_bits(lanes).map(|lane| lane % PART) {
                    let suited = draw.after(suited, part, lane);
                    let flushes = self.tables.flushes.count(simd, suited, draw.dealer);
                    // A straight flush beats a full house and quads too.
                    let others = match flushes.place {
                        Place::FLUSH => others[lane],
                        _ => holdings - draw.dealer.among(suited.unseen),
                    };
                    places[lane] = flushes.place.0;
                    (wins[lane], not_lost[lane]) =
                        (others + flushes.below, others + flushes.not_above);
                }
                let counts =
                    [Words::load_array(simd, wins), Words::load_array(simd, not_lost), unqualified];
                let mut lanes = settlement.open(Bytes::load_array(simd, places));
                settlement.add(&mut lanes, runouts, counts);
                settlement.close(&lanes);
                plain_runouts[part] -= runouts;
            }
        }
    }
}

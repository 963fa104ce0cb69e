//! Counts all of a flop's runouts, with a lane for each rank class of the runout.

mod census;
mod runouts;
mod table;

use fearless_simd::prelude::*;

use census::{Census, Holdings};
use runouts::{Left, Which};
pub(super) use table::{FLOP_RANKS, FlopTables, flop_index, sorted_flop_index};
use table::{FlopTable, RUNOUT, Symbol};

use super::flushes::{Draws, Suited};
use super::lanes::{Bytes, PART, PARTS, Words, each, set_bits};
use super::places::Place;
use super::settlement::{Settlement, Totals};
use super::tables::Tables;
use super::{Outcomes, Rules, Spot};
use crate::hand::Pile;

/// Which cards of the runout are of a suit, by how many are.
const SUITED_RUNOUTS: [&[Which]; 3] =
    [&[[false, false]], &[[true, false], [false, true]], &[[true, true]]];

/// Settles every runout of a flop once.
#[inline(always)]
pub(super) fn count<S: Simd>(
    simd: S,
    tables: &Tables,
    rules: &Rules,
    spot: &Spot,
) -> (Totals, Outcomes) {
    let (table, seen) = (tables.flops.get(&tables.boards, spot.board), &Seen::new(spot));
    let player = table.places.of(spot.hole[0].rank() as Symbol, spot.hole[1].rank() as Symbol);
    let places = each!(part in PARTS => player.load(simd, part));

    let mut taken = [Census::EMPTY; 2];
    taken[0].limit.store(places);
    taken[1].limit.store(each!(part in PARTS => places[part] + 1));
    Census::take(simd, &mut taken, &table.places, seen.shown().is_empty(), seen.symbols());
    // Holdings below the player, holdings that are not above, and holdings that do not qualify.
    let censuses = [&taken[0], &taken[1], &table.below_pair];
    let flop = Flop { simd, tables, table, spot, seen };
    let plain = flop.holdings(censuses);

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
                    let mut counts = draw.without_flush(&plain[part], sorted, suited, part);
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
        settlement.add(lanes, plain_runouts[part], plain[part]);
        settlement.close(lanes);
    }
    settlement.finish(spot.shape.deals())
}

/// The ranks of the cards that are seen.
struct Seen {
    /// Suit by suit, and then once more, so that the other three suits lie together too.
    ranks: [Symbol; 128],
    /// Where each suit starts, and where the last ends.
    starts: [usize; 5],
    shown: [Symbol; 2],
    shown_count: usize,
    rank_set: u16,
}

impl Seen {
    #[inline(always)]
    fn new(spot: &Spot) -> Self {
        let (mut ranks, mut starts, mut rank_set) = ([0; 128], [0; 5], 0);
        for suit in 0..4 {
            starts[suit + 1] = starts[suit] + spot.seen.ranks_in(suit).count_ones() as usize;
            rank_set |= spot.seen.ranks_in(suit);
        }
        for (at, card) in spot.seen.cards().enumerate() {
            ranks[at % 128] = card.rank() as Symbol;
            ranks[(at + starts[4]) % 128] = card.rank() as Symbol;
        }
        let mut shown = [0; 2];
        for (symbol, card) in shown.iter_mut().zip(Pile::from(spot.shown).cards()) {
            *symbol = card.rank() as Symbol;
        }
        Self { ranks, starts, shown, shown_count: spot.shown.len(), rank_set }
    }

    #[inline(always)]
    fn all(&self) -> &[Symbol] {
        &self.ranks[..self.starts[4]]
    }

    #[inline(always)]
    fn in_suit(&self, suit: usize) -> &[Symbol] {
        &self.ranks[self.starts[suit]..self.starts[suit + 1]]
    }

    #[inline(always)]
    fn in_other_suits(&self, suit: usize) -> &[Symbol] {
        &self.ranks[self.starts[suit + 1]..self.starts[4] + self.starts[suit]]
    }

    #[inline(always)]
    fn shown(&self) -> &[Symbol] {
        &self.shown[..self.shown_count]
    }

    /// The symbols of which [`Holdings::count`] needs a census.
    #[inline(always)]
    fn symbols(&self) -> u16 {
        match self.shown_count {
            0 => self.rank_set | 1 << RUNOUT[0] | 1 << RUNOUT[1],
            1 => 1 << self.shown[0],
            _ => 0,
        }
    }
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
                let flushes = flushes.without(suited, part);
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
    fn holdings<const K: usize>(&self, censuses: [&Census; K]) -> [[Words<S>; K]; PARTS] {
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
        censuses: [&Census; K],
        draw: &Draw,
        room: &'a mut Holdings<S, K>,
    ) -> Option<&'a Holdings<S, K>> {
        let (simd, places, seen) = (self.simd, &self.table.places, self.seen);
        let shown_in_suit = self.spot.shown.suit_count(draw.suit) as usize;
        match draw.on_board {
            3 if shown_in_suit == seen.shown_count => {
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
        let censuses = [&self.table.below_flush, &self.table.below_pair];
        let all = match draw.on_board {
            3 => self.holdings(censuses),
            _ => [[Words::splat(simd, 0); 2]; PARTS],
        };
        let mut room = Holdings::none(simd);
        let sorted = self.sort_out(censuses, draw, &mut room);
        for &suited in SUITED_RUNOUTS[draw.on_board - draw.suited.board.count_ones() as usize] {
            for part in 0..PARTS {
                let runouts = left.runouts_with(suited_left, suited, part);
                let [others, unqualified] = draw.without_flush(&all[part], sorted, suited, part);
                let (mut places, mut wins, mut not_lost) =
                    ([Place::FLUSH.0; PART], *others, *others);
                for lane in set_bits(runouts.simd_gt(0).to_bitmask()).map(|lane| lane % PART) {
                    let suited = draw.after(suited, part, lane);
                    let flushes = self.tables.flushes.count(simd, suited, draw.dealer);
                    if flushes.place != Place::FLUSH {
                        // A straight flush beats a full house and quads too.
                        let others = holdings - draw.dealer.among(suited.unseen);
                        (places[lane], wins[lane], not_lost[lane]) =
                            (flushes.place.0, others, others);
                    }
                    wins[lane] += flushes.below;
                    not_lost[lane] += flushes.not_above;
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

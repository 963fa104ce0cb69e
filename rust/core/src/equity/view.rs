//! Counts the boards of one deal of hands, as they look by rank alone or with one suit marked.

use fearless_simd::prelude::*;

use super::MAX_PLAYERS;
use super::card_set::CardSet;
use super::sums::{Outcomes, add_showdown};
use super::tables::{GAPS, Lanes, Tables};
use super::tally::{Tally, Vector};
use crate::Evaluator;
use crate::cpu::{CpuPath, Job};

/// What a view sees of some cards.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shape {
    /// Four bits for each rank, holding its number of cards.
    counts: u64,
    /// The same without the marked suit.
    unmarked: u64,
    /// One bit for each rank in the marked suit.
    pub marked: u16,
    pub marked_cards: u8,
}

impl Shape {
    #[inline]
    pub fn of(cards: CardSet, suit: Option<usize>) -> Self {
        let counts = cards.rank_counts();
        let unmarked = counts - suit.map_or(0, |suit| cards.counts_in(suit));
        let marked = suit.map_or(0, |suit| cards.ranks_in(suit));
        let marked_cards = suit.map_or(0, |suit| cards.len_in(suit) as u8);
        Self { counts, unmarked, marked, marked_cards }
    }
}

/// Without a suit, it counts every board as if there were no flushes. With one, it gives the change
/// that the flushes of that suit make to those counts.
pub(super) struct View {
    pub suit: Option<usize>,
    board: Shape,
    /// All but the board and the dead cards.
    deck: Shape,
    to_come: usize,
}

impl View {
    #[inline]
    pub fn new(suit: Option<usize>, board: CardSet, dead: CardSet) -> Self {
        let deck = Shape::of((board | dead).rest(), suit);
        Self { suit, board: Shape::of(board, suit), deck, to_come: 5 - board.len() }
    }

    /// There is nothing to count unless some player holds this many cards of the marked suit.
    #[inline]
    pub fn marked_needed(&self) -> usize {
        let from_board = usize::from(self.board.marked_cards) + self.to_come;
        if self.suit.is_some() { 5usize.saturating_sub(from_board) } else { 0 }
    }

    /// The hands must have no card in common.
    #[inline]
    pub fn count(&self, path: CpuPath, hands: &[Shape], outcomes: &mut Outcomes) {
        match (self.to_come, hands.len()) {
            (0, _) => self.count_river(hands, outcomes),
            (_, 2) => path.run(Count::<2>(self, hands, outcomes)),
            (_, 3) => path.run(Count::<3>(self, hands, outcomes)),
            _ => path.run(Count::<MAX_PLAYERS>(self, hands, outcomes)),
        }
    }

    fn count_river(&self, hands: &[Shape], outcomes: &mut Outcomes) {
        let (evaluator, mut strengths) = (Evaluator::get(), [0; MAX_PLAYERS]);
        let strengths = &mut strengths[..hands.len()];
        for (strength, hand) in strengths.iter_mut().zip(hands) {
            *strength = evaluator.rank_strength(self.board.counts + hand.counts).value();
        }
        if self.suit.is_some() {
            add_showdown(outcomes, strengths, -1.0);
            for (strength, hand) in strengths.iter_mut().zip(hands) {
                if hand.marked_cards + self.board.marked_cards >= 5 {
                    *strength = evaluator.flush_strength(self.board.marked | hand.marked).value();
                }
            }
        }
        add_showdown(outcomes, strengths, 1.0);
    }
}

struct Count<'a, const SEATS: usize>(&'a View, &'a [Shape], &'a mut Outcomes);

impl<const SEATS: usize> Job for Count<'_, SEATS> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self(view, hands, outcomes) = self;
        let mut counter = Counter::<S, SEATS> {
            simd,
            tables: Tables::get(),
            tally: Tally::new(simd, hands.len()),
            counts: [0; SEATS],
            marked: [0; SEATS],
        };
        let (mut unmarked, mut marked, mut most) = (view.deck.unmarked, view.deck.marked, 0);
        for (seat, hand) in hands[..counter.tally.players()].iter().enumerate() {
            counter.counts[seat] = view.board.counts + hand.counts;
            counter.marked[seat] = view.board.marked | hand.marked;
            (unmarked, marked) = (unmarked - hand.unmarked, marked & !hand.marked);
            most = most.max(usize::from(view.board.marked_cards + hand.marked_cards));
        }
        match (view.suit, view.to_come) {
            (None, 1) => counter.add_last(unmarked),
            (None, 2) => counter.add_last_two(0, unmarked),
            (None, _) => counter.add_all_five(unmarked, outcomes),
            (Some(_), to_come) => counter.correct(to_come, most, unmarked, marked),
        }
        counter.tally.settle(outcomes, 1.0);
    }
}

/// An array with a value for each seat in play. A closure would be compiled for the wrong CPU
/// unless it were inlined, and iterator adapters here put the vectors in memory.
macro_rules! by_seat {
    ($counter:ident, $seat:ident => $value:expr) => {{
        let $seat = 0;
        let mut values = [$value; SEATS];
        #[allow(clippy::needless_range_loop)]
        for $seat in 1..$counter.tally.players() {
            values[$seat] = $value;
        }
        values
    }};
}

struct Counter<S: Simd, const SEATS: usize> {
    simd: S,
    tables: &'static Tables,
    tally: Tally<S, SEATS>,
    /// Each player's rank counts, and ranks in the marked suit, with the board so far.
    counts: [u64; SEATS],
    marked: [u16; SEATS],
}

impl<S: Simd, const SEATS: usize> Counter<S, SEATS> {
    /// Every river from a deck with these rank counts.
    #[inline(always)]
    fn add_last(&mut self, deck: u64) {
        let strengths = by_seat!(self, seat => self.load(self.tables.one_more(self.counts[seat])));
        self.tally.add(&strengths, single_cards(self.simd, deck));
    }

    /// Every turn and river, after `drawn` completes the flop.
    #[inline(always)]
    fn add_last_two(&mut self, drawn: u64, deck: u64) {
        let rows = by_seat!(self, seat => self.tables.two_more(self.counts[seat] + drawn));
        for (gap, &boards) in pairs_of_cards(self.simd, deck).iter().enumerate() {
            self.tally.add(&by_seat!(self, seat => self.load(&rows[seat][gap])), boards);
        }
    }

    /// Every flop by its ranks, and then its turns and rivers.
    #[inline(always)]
    fn add_all_five(&mut self, deck: u64, outcomes: &mut Outcomes) {
        // Any three of a board's five cards can be its flop, so each board comes ten times.
        const FLOPS_OF_A_BOARD: f64 = 10.0;
        let mut repeated = Outcomes::default();
        for flop in &self.tables.flops {
            let ways = flop.ways_from(deck);
            if ways > 0 {
                self.add_last_two(flop.counts, deck - flop.counts);
                self.tally.settle(&mut repeated, ways.into());
            }
        }
        for (outcome, repeated) in outcomes.iter_mut().zip(repeated) {
            outcome.wins += repeated.wins / FLOPS_OF_A_BOARD;
            outcome.ties += repeated.ties / FLOPS_OF_A_BOARD;
            outcome.parts += repeated.parts / FLOPS_OF_A_BOARD;
        }
    }

    /// Every way to finish the board that gives a flush to the player with the `most` marked cards.
    /// The deck has the rank counts `unmarked`, and the ranks `marked`.
    #[inline(always)]
    fn correct(&mut self, to_come: usize, most: usize, unmarked: u64, marked: u16) {
        let (simd, tables) = (self.simd, self.tables);
        // Two of the cards to come are unmarked. With three, nobody could have a flush.
        if to_come >= 2 && most + to_come - 2 >= 5 {
            let boards = pairs_of_cards(simd, unmarked);
            for set in tables.rank_sets[to_come - 2].iter().filter(|set| set.bits & !marked == 0) {
                let rows = by_seat!(self, seat => tables.two_more(self.counts[seat] + set.counts));
                let flushes = self.flushes(set.bits);
                for (gap, &boards) in boards.iter().enumerate() {
                    let ranks = by_seat!(self, seat => self.load(&rows[seat][gap]));
                    self.tally.correct(&ranks, &flushes, boards);
                }
            }
        }
        let last_unmarked = single_cards(simd, unmarked);
        for set in tables.rank_sets[to_come - 1].iter().filter(|set| set.bits & !marked == 0) {
            let ranks =
                by_seat!(self, seat => self.load(tables.one_more(self.counts[seat] + set.counts)));
            // One is unmarked.
            if most + to_come > 5 {
                self.tally.correct(&ranks, &self.flushes(set.bits), last_unmarked);
            }
            // None is. The lanes take the lowest of them, so that each board comes once.
            let lower = marked & set.bits.wrapping_sub(1) & !set.bits;
            let flushes = by_seat!(self, seat => {
                self.load(tables.flushes_with_one_more(self.marked[seat] | set.bits))
            });
            self.tally.correct(&ranks, &flushes, one_in_lanes(simd, lower));
        }
    }

    /// Each player's flush after these marked ranks are drawn, in every lane.
    #[inline(always)]
    fn flushes(&self, drawn: u16) -> [Vector<S>; SEATS] {
        by_seat!(self, seat => Vector::splat(self.simd, self.tables.flush(self.marked[seat] | drawn)))
    }

    #[inline(always)]
    fn load(&self, lanes: &Lanes) -> Vector<S> {
        Vector::load_array_ref(self.simd, &lanes.0)
    }
}

/// One in the lane of each of these ranks.
#[inline(always)]
fn one_in_lanes<S: Simd>(simd: S, ranks: u16) -> Vector<S> {
    const BITS: [i16; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 0, 0, 0];
    (Vector::splat(simd, ranks as i16) & Vector::load_array_ref(simd, &BITS)).min(1)
}

/// The ways to draw one card of each lane's rank: each four bits of `counts` get a lane.
#[inline(always)]
fn single_cards<S: Simd>(simd: S, counts: u64) -> Vector<S> {
    const TO_TOP: [i16; 16] =
        [4096, 256, 16, 1, 4096, 256, 16, 1, 4096, 256, 16, 1, 4096, 256, 16, 1];
    const WORD_OF_LANE: [u8; 32] = {
        let (mut bytes, mut at) = ([0; 32], 0);
        while at < 32 {
            bytes[at] = (at / 8 * 2 + at % 2) as u8;
            at += 1;
        }
        bytes
    };
    let words: Vector<S> = fearless_simd::u64x4::splat(simd, counts).bitcast();
    let words = words.swizzle_dyn_within_blocks(WORD_OF_LANE);
    // No count is over 4, so the sign stays clear.
    (words * Vector::load_array_ref(simd, &TO_TOP)) >> 12
}

/// The ways to draw two cards of each lane's ranks, laid out as [`GAPS`] says.
#[inline(always)]
fn pairs_of_cards<S: Simd>(simd: S, counts: u64) -> [Vector<S>; GAPS] {
    let first = single_cards(simd, counts);
    let mut pairs = [(first * (first - 1)) >> 1; GAPS];
    #[allow(clippy::needless_range_loop)] // so that it is unrolled
    for gap in 1..GAPS {
        pairs[gap] = first * single_cards(simd, counts >> (4 * gap) | counts << (52 - 4 * gap));
    }
    pairs
}

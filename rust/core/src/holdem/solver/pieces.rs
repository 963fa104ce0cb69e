//! The pieces from which every flop spot of one class of hole cards is put together.
//!
//! A river is counted once for each pattern of its board, and added to the up to ten flops inside
//! that board. A flop needs it as many times as there are runouts of the pattern. That number is
//! the ways to deal all the cards over the ways to deal those that the flop sees, so the river is
//! multiplied by the first, and the flop's sum is divided by the second at the end.

use fearless_simd::prelude::*;

use super::patterns::{BoardPattern, Deck, FLOP_PATTERNS, Patterns, flop_pattern};
use super::rivers::{Counter, Counts};
use crate::Card;
use crate::holdem::flushes::Suited;
use crate::holdem::lanes::{class_of, each};
use crate::holdem::places::Place;
use crate::holdem::settlement::Totals;
use crate::holdem::showdowns::Showdowns;
use crate::holdem::tables::Tables;
use crate::holdem::{Rules, Street};

/// [`Totals`] for each of `L` cards that the dealer may show, field by field for vector arithmetic.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Block<const L: usize>([[i64; L]; 3]);

impl<const L: usize> Block<L> {
    pub const ZERO: Self = Self([[0; L]; 3]);

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Totals {
        let [ante_and_blind, play_per_ante, decline] = each!(field in 3 => self.0[field][lane]);
        Totals { ante_and_blind, play_per_ante, decline }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, totals: Totals) {
        self.0[0][lane] = totals.ante_and_blind;
        self.0[1][lane] = totals.play_per_ante;
        self.0[2][lane] = totals.decline;
    }

    #[inline(always)]
    fn of_rivers(rules: &Rules, counts: &Counts<L>, holdings: i16) -> Self {
        let mut block = Self::ZERO;
        for lane in 0..L {
            // A lane whose card is not in the deck holds nonsense, which has no weight.
            let (wins, losses) = (counts.wins[lane], holdings - counts.not_lost[lane]);
            let unqualified = counts.unqualified[lane];
            let river = Showdowns { place: counts.place, holdings, wins, losses, unqualified };
            block.set_lane(lane, Totals::of_river(rules, river).played_best(rules, Street::River));
        }
        block
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for (sum, &chips) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *sum += chips;
        }
    }

    #[inline(always)]
    pub fn sum(blocks: [&Self; 5]) -> Self {
        let mut sum = *blocks[0];
        for block in &blocks[1..] {
            sum.add(block);
        }
        sum
    }

    /// Subtracts `less`, and multiplies each lane by its weight.
    #[inline(always)]
    pub fn weighted(mut self, less: &Self, weights: [u32; L]) -> Self {
        for (field, less) in self.0.iter_mut().zip(&less.0) {
            for lane in 0..L {
                field[lane] = (field[lane] - less[lane]) * i64::from(weights[lane]);
            }
        }
        self
    }
}

/// By flop pattern, by which hole cards are of the suit, and by whether the shown card is. A plain
/// pattern has the totals as if no flush were possible, and any other has what its suit changes.
pub(super) struct Pieces<const L: usize>(Vec<Block<L>>);

impl<const L: usize> Pieces<L> {
    #[inline(always)]
    fn index(flop_pattern: usize, hole_suited: [bool; 2], shown_suited: bool) -> usize {
        let hole = usize::from(hole_suited[0]) + 2 * usize::from(hole_suited[1]);
        (4 * flop_pattern + hole) * L.min(2) + usize::from(shown_suited)
    }

    /// Counts every board for hole cards of these ranks, the lower first.
    #[inline(always)]
    pub fn count<'a, S: Simd, C: Counter<'a, S, L>>(
        simd: S,
        rules: &Rules,
        patterns: &'a Patterns,
        [low, high]: [usize; 2],
    ) -> Self {
        const HOLE_SUITED: [[bool; 2]; 4] =
            [[false, false], [true, false], [false, true], [true, true]];
        let tables = Tables::get();
        let with_hole =
            |deck: Deck, suited: [bool; 2]| deck.deal(low, suited[0]).deal(high, suited[1]);
        let mut pieces = Self(vec![Block::ZERO; Self::index(FLOP_PATTERNS, [false; 2], false)]);
        for board in &patterns.boards {
            let deck = with_hole(board.plain.deck, [false; 2]);
            if deck.ways == 0 {
                continue;
            }
            let row = &board.row;
            let counter = C::new(simd, row, Place(row.0[class_of(low, high)]), deck.others);
            let plain = Block::of_rivers(rules, &counter.plain(), C::HOLDINGS);
            let weighted = plain.weighted(&Block::ZERO, weights::<S, C, L>(deck, false));
            pieces.add(&board.plain, [false; 2], false, &weighted);

            for hole_suited in HOLE_SUITED {
                let held = u16::from(hole_suited[0]) << low | u16::from(hole_suited[1]) << high;
                for pattern in patterns.with_flush_draw(board) {
                    let deck = with_hole(pattern.deck, hole_suited);
                    if deck.ways == 0 {
                        continue;
                    }
                    let suited = Suited { board: pattern.suited, held, unseen: deck.suited };
                    for &shown_suited in C::SHOWN_SUITED {
                        if let Some(counts) =
                            counter.with_suit(&tables.flushes, suited, shown_suited)
                        {
                            let change = Block::of_rivers(rules, &counts, C::HOLDINGS)
                                .weighted(&plain, weights::<S, C, L>(deck, shown_suited));
                            pieces.add(pattern, hole_suited, shown_suited, &change);
                        }
                    }
                }
            }
        }
        for &(pattern, deck) in &patterns.flops {
            for hole_suited in HOLE_SUITED {
                for &shown_suited in C::SHOWN_SUITED {
                    let ways = weights::<S, C, L>(with_hole(deck, hole_suited), shown_suited);
                    for field in &mut pieces.0[Self::index(pattern, hole_suited, shown_suited)].0 {
                        for (chips, ways) in
                            field.iter_mut().zip(ways).filter(|(_, ways)| *ways != 0)
                        {
                            *chips /= 2 * i64::from(ways);
                        }
                    }
                }
            }
        }
        pieces
    }

    /// Adds a board's rivers to its flops, counting each runout twice.
    #[inline(always)]
    fn add(&mut self, board: &BoardPattern, hole: [bool; 2], shown: bool, rivers: &Block<L>) {
        let mut doubled = *rivers;
        doubled.add(rivers);
        let (unlike, alike) = board.flops();
        for &flop in unlike {
            self.0[Self::index(flop.into(), hole, shown)].add(&doubled);
        }
        for &flop in alike {
            self.0[Self::index(flop.into(), hole, shown)].add(rivers);
        }
    }

    /// The pieces that add up to a flop's totals. The hole cards are in the order of their ranks.
    #[inline(always)]
    pub fn find(
        &self,
        flop: &FlopPatterns,
        hole: [Card; 2],
        shown_suit: Option<usize>,
    ) -> [&Block<L>; 5] {
        let mut pieces = [&self.0[Self::index(flop.plain, [false; 2], false)]; 5];
        for (suit, &pattern) in flop.by_suit.iter().enumerate() {
            // A suit that is not on the flop has the plain pattern, which is zero for a suited card.
            let absent = pattern == flop.plain;
            let hole_suited =
                [absent | (hole[0].suit() == suit), !absent & (hole[1].suit() == suit)];
            pieces[suit] = &self.0[Self::index(pattern, hole_suited, shown_suit == Some(suit))];
        }
        pieces
    }
}

/// The ways to deal the cards so far, and then the shown card of each lane.
#[inline(always)]
fn weights<'a, S: Simd, C: Counter<'a, S, L>, const L: usize>(
    deck: Deck,
    suited: bool,
) -> [u32; L] {
    let ways = C::ways(deck, suited);
    each!(lane in L => deck.ways * ways[lane])
}

/// Where a flop's pieces are.
pub(super) struct FlopPatterns {
    plain: usize,
    by_suit: [usize; 4],
}

impl FlopPatterns {
    #[inline(always)]
    pub fn of(flop: [Card; 3]) -> Self {
        Self {
            plain: flop_pattern(flop, None),
            by_suit: each!(suit in 4 => flop_pattern(flop, Some(suit))),
        }
    }
}

//! The pieces from which every spot before the river is put together, for one class of hole cards.
//!
//! A river is counted once for each pattern of its board, and added to the up to ten flops inside
//! that board. A flop needs it as many times as there are runouts of the pattern. That number is
//! the ways to deal all the cards over the ways to deal those that the flop sees, so the river is
//! multiplied by the first, and the flop's sum is divided by the second at the end.

use fearless_simd::prelude::*;

use super::block::Block;
use super::patterns::{BoardPattern, FlopPatterns, Patterns, Undealt};
use super::rivers::{Counter, Counts};
use crate::Card;
use crate::holdem::flushes::Suited;
use crate::holdem::lanes::{class_of, each};
use crate::holdem::places::Place;
use crate::holdem::settlement::{FOLD, Totals};
use crate::holdem::tables::Tables;
use crate::holdem::{Rules, Street};

const HOLE_SUITED: [[bool; 2]; 4] = [[false, false], [true, false], [false, true], [true, true]];

/// What the ante and the blind make, then the showdowns won, not lost, and with a dealer who does
/// not qualify.
pub(super) type ShowdownSums<const L: usize> = Block<4, L>;

/// What is to be counted.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub rules: &'a Rules,
    pub patterns: &'a Patterns,
    /// The ranks of the hole cards, the lower first.
    pub ranks: [usize; 2],
    /// The raise on the flop that a check is set against.
    pub raise: i16,
}

/// Sums by which cards are of one suit, with a lane for each of `L` cards that the dealer may show.
/// A plain pattern has them as if no flush were possible, and any other has what its suit changes.
pub(super) struct Pieces<const F: usize, const L: usize> {
    /// The first `F` of: what a check gains over the raise, what the ante and the blind make, and
    /// what a play bet of one ante makes. A solve needs only the first, and is quicker for it.
    /// The three are padded to four, a whole vector.
    flops: Vec<Block<F, L>>,
    /// Over all boards, plain and then with a flush draw.
    preflop: [ShowdownSums<L>; 16],
}

impl<const F: usize, const L: usize> Pieces<F, L> {
    #[inline(always)]
    fn index(pattern: usize, hole_suited: [bool; 2], shown_suited: bool) -> usize {
        let hole = usize::from(hole_suited[0]) + 2 * usize::from(hole_suited[1]);
        (4 * pattern + hole) * L.min(2) + usize::from(shown_suited)
    }

    /// Counts every board.
    #[inline(always)]
    pub fn count<'a, S: Simd, C: Counter<'a, S, L>>(simd: S, question: Question<'a>) -> Self {
        let (Question { patterns, ranks: [low, high], .. }, tables) = (question, Tables::get());
        let with_hole =
            |cards: Undealt, suited: [bool; 2]| cards.deal(low, suited[0]).deal(high, suited[1]);
        let flops = vec![Block::ZERO; Self::index(patterns.flop_patterns, [false; 2], false)];
        let mut pieces = Self { flops, preflop: [Block::ZERO; 16] };
        let holdings = C::holdings(patterns.deck);
        for board in &patterns.boards {
            let left = with_hole(board.plain.undealt, [false; 2]);
            if left.ways == 0 {
                continue;
            }
            let (row, deck) = (&board.row, patterns.deck);
            let counter = C::new(simd, row, Place(row.0[class_of(low, high)]), deck, left.others);
            let plain = Self::settle(question, &counter.plain(), holdings);
            pieces.add(&board.plain, [false; 2], false, plain, C::ways(left, false));

            for hole_suited in HOLE_SUITED {
                let held = u16::from(hole_suited[0]) << low | u16::from(hole_suited[1]) << high;
                for pattern in &board.with_flush_draw {
                    let left = with_hole(pattern.undealt, hole_suited);
                    if left.ways == 0 {
                        continue;
                    }
                    let suited = Suited { board: pattern.suited, held, unseen: left.suited };
                    for &shown_suited in C::SHOWN_SUITED {
                        let Some(counts) = counter.with_suit(&tables.flushes, suited, shown_suited)
                        else {
                            continue;
                        };
                        let (flop, preflop) = Self::settle(question, &counts, holdings);
                        let change = (flop.less(&plain.0), preflop.less(&plain.1));
                        let ways = C::ways(left, shown_suited);
                        pieces.add(pattern, hole_suited, shown_suited, change, ways);
                    }
                }
            }
        }
        for hole_suited in HOLE_SUITED {
            for &shown_suited in C::SHOWN_SUITED {
                let ways = |cards| C::ways(with_hole(cards, hole_suited), shown_suited);
                for &(pattern, cards) in &patterns.flops {
                    let twice = Undealt { ways: 2 * cards.ways, ..cards };
                    pieces.flops[Self::index(pattern, hole_suited, shown_suited)]
                        .divide(ways(twice));
                }
                for has_draw in [false, true] {
                    pieces.preflop[Self::index(has_draw.into(), hole_suited, shown_suited)]
                        .divide(ways(Undealt::new(patterns.deck, has_draw)));
                }
            }
        }
        pieces
    }

    /// What a river adds to its flops, and to the sums before the flop.
    #[inline(always)]
    fn settle(
        Question { rules, raise, .. }: Question<'_>,
        counts: &Counts<L>,
        holdings: i16,
    ) -> (Block<F, L>, ShowdownSums<L>) {
        let (mut flop, mut preflop) = (Block::ZERO, Block::ZERO);
        let [smallest, largest] = rules.raise_range(Street::River);
        // The stakes fit 32 bits, and vectors multiply those much more quickly than 64.
        let times = |chips: i64, count: i32| i64::from(chips as i32) * i64::from(count);
        let (ante, payout) = (rules.ante(), rules.blind_payout_at(counts.place));
        for lane in 0..L {
            // A lane whose card is not in the deck holds nonsense, which has no weight.
            let river = counts.lane(lane, holdings);
            let (wins, antes) = (i32::from(river.wins), i32::from(river.ante_and_lost_blind()));
            let play = |raise: i16| i32::from(raise) * i32::from(river.wins - river.losses);
            let ante_and_blind = times(ante, antes) + times(payout, wins);
            let raising = times(ante, play(smallest).max(play(largest)) - play(raise));
            let folding = times(ante, i32::from(FOLD * holdings) - play(raise)) - ante_and_blind;
            flop.set_lane(lane, [raising.max(folding), ante_and_blind, times(ante, play(1))]);
            let (not_lost, unqualified) = (counts.not_lost[lane].into(), river.unqualified.into());
            preflop.set_lane(lane, [ante_and_blind, wins.into(), not_lost, unqualified]);
        }
        (flop, preflop)
    }

    /// Adds a board's rivers, counting each runout of a flop twice. `ways` are those of dealing the
    /// hole cards and the shown card after the board.
    #[inline(always)]
    fn add(
        &mut self,
        board: &BoardPattern,
        hole: [bool; 2],
        shown: bool,
        (flop, preflop): (Block<F, L>, ShowdownSums<L>),
        ways: [u32; L],
    ) {
        self.preflop[Self::index((board.suited != 0).into(), hole, shown)]
            .add(&preflop.weighted(each!(lane in L => ways[lane] * u32::from(board.boards))));
        let rivers = flop.weighted(each!(lane in L => ways[lane] * u32::from(board.ordered)));
        let mut doubled = rivers;
        doubled.add(&rivers);
        let (unlike, alike) = board.flops();
        for &flop in unlike {
            self.flops[Self::index(flop.into(), hole, shown)].add(&doubled);
        }
        for &flop in alike {
            self.flops[Self::index(flop.into(), hole, shown)].add(&rivers);
        }
    }

    /// The pieces that add up to a flop's sums. The hole cards are in the order of their ranks.
    #[inline(always)]
    pub fn find(
        &self,
        flop: &FlopPatterns,
        hole: [Card; 2],
        shown_suit: Option<usize>,
    ) -> [&Block<F, L>; 5] {
        let mut pieces = [&self.flops[Self::index(flop.plain, [false; 2], false)]; 5];
        for (suit, &pattern) in flop.by_suit.iter().enumerate() {
            // A suit that is not on the flop has the plain pattern, which is zero for a suited card.
            let absent = pattern == flop.plain;
            let hole_suited =
                [absent | (hole[0].suit() == suit), !absent & (hole[1].suit() == suit)];
            pieces[suit] = &self.flops[Self::index(pattern, hole_suited, shown_suit == Some(suit))];
        }
        pieces
    }

    /// The sums over every board.
    pub fn before_flop(&self, hole: [Card; 2], shown_suit: Option<usize>) -> ShowdownSums<L> {
        let mut sums = self.preflop[Self::index(0, [false; 2], false)];
        for suit in 0..4 {
            let hole_suited = hole.map(|card| card.suit() == suit);
            sums.add(&self.preflop[Self::index(1, hole_suited, shown_suit == Some(suit))]);
        }
        sums
    }
}

/// A flop's totals, from its pieces as they were counted against a raise of nothing.
#[inline(always)]
pub(super) fn flop_totals(pieces: [&Block<4, 1>; 5]) -> Totals {
    let [gain, ante_and_blind, play_per_ante, _] = Block::sum(pieces).lane(0);
    Totals { ante_and_blind, play_per_ante, decline: ante_and_blind + gain }
}

//! Exact preflop values for all 169 starting hands.
//!
//! A flop's totals are those of its ranks without flushes, plus a correction for each suit on the
//! flop, which depends only on the ranks and on which of the five cards are of that suit. So all
//! the flops and holes of the same ranks share one count and a few corrections.

use std::collections::BTreeMap;

use rayon::prelude::*;

use fearless_simd::prelude::*;

use super::flop::{CardSet, RankedFlop, Scratch, Sink, flush_draws};
use super::lanes::{CLASS_RANKS, PARTS};
use super::settlement::{Settlement, Totals};
use super::tables::Tables;
use super::{ChipSums, Orbit, Rules, StartingHand, Street, distinct_boards};
use crate::Card;
use crate::cpu::{CpuPath, Job};

/// A solve in progress. It moves in steps, between which the caller can report or give up.
pub struct Solver<'a> {
    path: CpuPath,
    rules: &'a Rules,
    /// The suit-distinct flops, grouped by their ranks. A group is a step.
    flops: Vec<Vec<Orbit<3>>>,
    done: usize,
    sums: Vec<[i128; 3]>,
}

impl<'a> Solver<'a> {
    /// A solve with no work done.
    pub fn new(path: CpuPath, rules: &'a Rules) -> Self {
        let mut by_ranks = BTreeMap::<_, Vec<_>>::new();
        for flop in distinct_boards() {
            by_ranks.entry(flop.cards.map(Card::rank)).or_default().push(flop);
        }
        let (flops, sums) = (by_ranks.into_values().collect(), vec![[0; 3]; StartingHand::COUNT]);
        Self { path, rules, flops, done: 0, sums }
    }

    /// The steps done, and the steps in all.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.flops.len())
    }

    /// Does up to this many steps, in parallel.
    pub fn advance(&mut self, steps: usize) {
        let end = self.flops.len().min(self.done.saturating_add(steps));
        let groups = self.flops[self.done..end].par_iter().with_max_len(1);
        let results: Vec<_> = groups.map(|flops| self.path.run(Step(self.rules, flops))).collect();
        for result in results {
            for (sum, totals) in self.sums.iter_mut().zip(result) {
                sum[0] += i128::from(totals.ante_and_blind);
                sum[1] += i128::from(totals.play_per_ante);
                sum[2] += i128::from(totals.decline);
            }
        }
        self.done = end;
    }

    /// Does the remaining steps, and gives each [`StartingHand`]'s sums by its index.
    pub fn finish(mut self) -> Vec<ChipSums> {
        self.advance(usize::MAX);
        StartingHand::all()
            .map(|hand| {
                let [ante_and_blind, play_per_ante, decline] = self.sums[hand.index()]
                    .map(|sum| (sum / i128::from(hand.combinations())) as i64);
                Totals { ante_and_blind, play_per_ante, decline }
                    .chip_sums(self.rules.raises(Street::Preflop))
            })
            .collect()
    }
}

/// Sums flops of the same ranks over all hole cards, by starting hand.
struct Step<'a>(&'a Rules, &'a [Orbit<3>]);

impl Job for Step<'_> {
    type Output = Vec<Totals>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<Totals> {
        let Self(rules, flops) = self;
        let [a, b, c] = flops[0].cards.map(Card::rank);
        let mut sums = vec![Totals::default(); StartingHand::COUNT];
        let mut settlement = Settlement::new(simd, rules);
        let (tables, mut scratch) = (Tables::get(), [(); PARTS].map(|()| Scratch::new()));
        for [low, high] in CLASS_RANKS {
            if [a, b, c, high] == [low; 4] {
                continue; // five cards of one rank
            }
            let (ranks, [first, second, third]) = ([a, b, c, low, high], &mut scratch);
            let parts = [
                RankedFlop::new(simd, tables, ranks, 0, first),
                RankedFlop::new(simd, tables, ranks, 1, second),
                RankedFlop::new(simd, tables, ranks, 2, third),
            ];
            for part in &parts {
                settlement.add(part.runouts(), &part.plain);
            }
            let plain = settlement.take();
            let mut corrections = [None; 32];
            for flop in flops {
                for suits in 0..16 {
                    let hole = [Card::new(low, suits / 4), Card::new(high, suits % 4)];
                    if hole[0] >= hole[1] || hole.iter().any(|card| flop.cards.contains(card)) {
                        continue;
                    }
                    let [a, b, c] = flop.cards;
                    let mut totals = plain;
                    for suited in flush_draws([a, b, c, hole[0], hole[1]]) {
                        let known = &mut corrections[usize::from(suited)];
                        totals = totals
                            + match *known {
                                Some(correction) => correction,
                                None => *known.insert(correction(&mut settlement, &parts, suited)),
                            };
                    }
                    let sum = &mut sums[StartingHand::of(hole).index()];
                    *sum = *sum + totals.before_the_flop(rules) * flop.size;
                }
            }
        }
        sums
    }
}

/// What the flushes of one suit change in a flop's totals.
#[inline(always)]
fn correction<S: Simd>(
    settlement: &mut Settlement<'_, S>,
    parts: &[RankedFlop<'_, S>],
    suited: CardSet,
) -> Totals {
    for part in parts {
        let runouts = part.count_flushes(suited, settlement);
        settlement.add(-runouts, &part.plain);
    }
    settlement.take()
}

//! Exact preflop values for all 169 starting hands.

use rayon::prelude::*;

use super::kernel::{Job, Kernel};
use super::places::Places;
use super::rules::Totals;
use super::{
    ChipSums, CpuPath, Orbit, Rules, Spot, StartingHand, Street, chip_sums, distinct_boards,
};
use crate::{Card, Hand};

/// A solve in progress. It moves in steps, between which the caller can report or give up.
pub struct Solver<'a> {
    path: CpuPath,
    rules: &'a Rules,
    flops: Vec<Orbit<3>>,
    done: usize,
    sums: Vec<[i128; 3]>,
}

impl<'a> Solver<'a> {
    /// A solve with no work done.
    pub fn new(path: CpuPath, rules: &'a Rules) -> Self {
        let _ = chip_sums;
        Self { path, rules, flops: distinct_boards(), done: 0, sums: vec![[0; 3]; 169] }
    }

    /// The steps done, and the steps in all.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.flops.len())
    }

    /// Does up to this many steps, in parallel.
    pub fn advance(&mut self, steps: usize) {
        let end = self.flops.len().min(self.done.saturating_add(steps));
        let flops = &self.flops[self.done..end];
        let results: Vec<_> =
            flops.par_iter().map(|flop| self.path.run(Flop(self.rules, flop))).collect();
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
                self.rules
                    .chip_sums(Street::Preflop, Totals { ante_and_blind, play_per_ante, decline })
            })
            .collect()
    }
}

struct Flop<'a>(&'a Rules, &'a Orbit<3>);

impl Job for Flop<'_> {
    type Output = Vec<Totals>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Vec<Totals> {
        let Self(rules, flop) = self;
        let board = flop.cards.into_iter().fold(Hand::EMPTY, |hand, card| hand + card);
        let unseen: Vec<Card> = board.unseen().collect();
        let mut sums = vec![Totals::default(); 169];
        for (index, &a) in unseen.iter().enumerate() {
            for &b in &unseen[..index] {
                let spot = Spot { hole: [a, b], board, street: Street::Flop };
                let totals = super::query::totals(kernel, Places::get(), rules, &spot);
                let best = rules.chip_sums(Street::Flop, totals).best();
                let sum = &mut sums[spot.starting_hand().index()];
                *sum = *sum + Totals { decline: best, ..totals } * flop.size;
            }
        }
        sums
    }
}

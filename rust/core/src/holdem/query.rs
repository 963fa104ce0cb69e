//! The values and the outcomes of one spot.

use fearless_simd::prelude::*;

use super::flop::{self, Sink};
use super::lanes::{Bytes, widen};
use super::river;
use super::settlement::{Settlement, Totals};
use super::showdowns::{Rivers, Showdowns};
use super::tables::Tables;
use super::{ChipSums, Rules, Spot, Street};
use crate::cpu::{CpuPath, Job};

/// The chip sum of each legal action, a check being worth the best later play.
///
/// A preflop spot walks its flops, up to 19,600. For many of those, use the [`Solver`](super::Solver).
#[inline(never)]
pub fn chip_sums(path: CpuPath, rules: &Rules, spot: &Spot) -> ChipSums {
    let mut sum = Totals::default();
    match spot.street() {
        Street::Preflop => spot.each_next(&mut |flop| {
            sum = sum + path.run(FlopTotals(rules, flop)).played_best(rules, Street::Flop);
        }),
        Street::Flop => sum = path.run(FlopTotals(rules, spot)),
        Street::River => sum = Totals::of_river(rules, path.run(OneRiver(spot))),
    }
    sum.chip_sums(rules.raises(spot.street()))
}

struct OneRiver<'a>(&'a Spot);

impl Job for OneRiver<'_> {
    type Output = Showdowns;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Showdowns {
        river::count(simd, Tables::get(), self.0)
    }
}

struct FlopTotals<'a>(&'a Rules, &'a Spot);

impl Job for FlopTotals<'_> {
    type Output = Totals;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Totals {
        let mut sum = Settlement::new(simd, self.0);
        flop::count(simd, Tables::get(), self.1, &mut sum);
        sum.totals()
    }
}

/// How a spot's [`Shape::deals`](super::Shape::deals) deals end if the player goes to the showdown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Outcomes {
    pub wins: i64,
    pub ties: i64,
    pub losses: i64,
    pub dealer_qualifies: i64,
}

impl Outcomes {
    /// `counts` are the wins, losses and unqualified dealers of this many deals.
    #[inline(always)]
    fn add_deals(&mut self, deals: i64, counts: [i32; 3]) {
        let [wins, losses, unqualified] = counts.map(i64::from);
        self.wins += wins;
        self.ties += deals - wins - losses;
        self.losses += losses;
        self.dealer_qualifies += deals - unqualified;
    }
}

impl<S: Simd> Sink<S> for Outcomes {
    type Prepared = ();

    #[inline(always)]
    fn prepare(&self, _: Bytes<S>) {}

    #[inline(always)]
    fn add(&mut self, runouts: Bytes<S>, rivers: &Rivers<S>, (): &()) {
        let (runouts, mut counts) = (widen(runouts), [0; 3]);
        for (count, lanes) in
            counts.iter_mut().zip([rivers.wins, rivers.losses, rivers.unqualified])
        {
            *count = runouts.pairwise_dot_product(lanes).reduce_sum();
        }
        self.add_deals(i64::from(runouts.reduce_sum()) * i64::from(rivers.holdings), counts);
    }
}

/// Counts the wins, ties and losses of a spot, and the deals in which the dealer qualifies.
pub fn outcomes(path: CpuPath, spot: &Spot) -> Outcomes {
    let mut sum = Outcomes::default();
    match spot.street() {
        Street::Preflop => spot.each_next(&mut |flop| path.run(FlopOutcomes(flop, &mut sum))),
        Street::Flop => path.run(FlopOutcomes(spot, &mut sum)),
        Street::River => {
            let river = path.run(OneRiver(spot));
            sum.add_deals(
                river.holdings.into(),
                [river.wins, river.losses, river.unqualified].map(i32::from),
            );
        }
    }
    sum
}

struct FlopOutcomes<'a>(&'a Spot, &'a mut Outcomes);

impl Job for FlopOutcomes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        flop::count(simd, Tables::get(), self.0, self.1);
    }
}

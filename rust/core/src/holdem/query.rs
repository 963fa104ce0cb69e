//! The values and the outcomes of one spot.

use std::ops::Add;

use fearless_simd::prelude::*;

use super::flop::RankCounts;
use super::settlement::Totals;
use super::showdowns::Showdowns;
use super::tables::Tables;
use super::{ChipSums, Rules, Spot, Street, flop, river};
use crate::cpu::{CpuPath, Job};

/// The chip sum of each legal action, a check being worth the best later play.
///
/// A preflop spot walks its flops, up to 19,600. For many of those, use the [`Solver`](super::Solver).
pub fn chip_sums(path: CpuPath, rules: &Rules, spot: &Spot) -> ChipSums {
    count(path, rules, spot, &mut RankCounts::new()).0.chip_sums(rules.raises(spot.street()))
}

/// Counts the wins, ties and losses of a spot, and the deals in which the dealer qualifies.
pub fn outcomes(path: CpuPath, spot: &Spot) -> Outcomes {
    // The counts are the same under any rules.
    count(path, &Tables::get().default_rules, spot, &mut RankCounts::new()).1
}

/// `known` is kept from one spot to the next.
#[inline(never)]
pub(super) fn count(
    path: CpuPath,
    rules: &Rules,
    spot: &Spot,
    known: &mut RankCounts,
) -> (Totals, Outcomes) {
    match spot.street() {
        Street::Preflop => {
            let (mut flops, mut sums) = (Vec::new(), <(Totals, Outcomes)>::default());
            spot.each_next(&mut |flop| flops.push(*flop));
            flops.sort_by_cached_key(|flop| flop.board.rank_counts());
            for flop in &flops {
                let (totals, outcomes) = count(path, rules, flop, known);
                sums = (sums.0 + totals.played_best(rules, Street::Flop), sums.1 + outcomes);
            }
            sums
        }
        Street::Flop => path.run(OneFlop(rules, spot, known)),
        Street::River => {
            let river = path.run(OneRiver(spot));
            let counts = [river.wins, river.holdings - river.losses, river.unqualified];
            (
                Totals::of_river(rules, river),
                Outcomes::new(river.holdings.into(), counts.map(i64::from)),
            )
        }
    }
}

struct OneRiver<'a>(&'a Spot);

impl Job for OneRiver<'_> {
    type Output = Showdowns;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Showdowns {
        river::count(simd, Tables::get(), self.0)
    }
}

struct OneFlop<'a>(&'a Rules, &'a Spot, &'a mut RankCounts);

impl Job for OneFlop<'_> {
    type Output = (Totals, Outcomes);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        flop::count(simd, Tables::get(), self.0, self.1, self.2)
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
    /// The four counts, in the order of the fields.
    pub fn columns(self) -> [i64; 4] {
        [self.wins, self.ties, self.losses, self.dealer_qualifies]
    }

    #[inline(always)]
    pub(super) fn new(deals: i64, [wins, not_lost, unqualified]: [i64; 3]) -> Self {
        let (ties, losses) = (not_lost - wins, deals - not_lost);
        Self { wins, ties, losses, dealer_qualifies: deals - unqualified }
    }
}

impl Add for Outcomes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            ties: self.ties + other.ties,
            losses: self.losses + other.losses,
            dealer_qualifies: self.dealer_qualifies + other.dealer_qualifies,
        }
    }
}

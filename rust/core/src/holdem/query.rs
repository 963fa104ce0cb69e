//! The values and the outcomes of one spot.

use fearless_simd::prelude::*;

use super::flop::{self, Sink};
use super::lanes::{Bytes, widen};
use super::river::River;
use super::settlement::{Settlement, Totals};
use super::showdowns::{Rivers, Showdowns};
use super::tables::Tables;
use super::{ChipSums, Rules, Spot, Street};
use crate::cpu::{CpuPath, Job};
use crate::{Card, Hand};

/// The chip sum of each legal action, a check being worth the best later play.
///
/// A preflop spot walks its 19,600 flops. For many of those, use the [`Solver`](super::Solver).
pub fn chip_sums(path: CpuPath, rules: &Rules, spot: &Spot) -> ChipSums {
    let totals = |spot: &Spot| match spot.street {
        Street::River => Totals::of_river(rules, path.run(OneRiver(spot))),
        _ => path.run(FlopTotals(rules, spot)),
    };
    let sum = match spot.street {
        Street::Preflop => flops(spot.hole)
            .fold(Totals::default(), |sum, flop| sum + totals(&flop).before_the_flop(rules)),
        _ => totals(spot),
    };
    sum.chip_sums(rules.raises(spot.street))
}

struct OneRiver<'a>(&'a Spot);

impl Job for OneRiver<'_> {
    type Output = Showdowns;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Showdowns {
        River::locate(Tables::get(), self.0.hole.map(Card::id), self.0.board).count(simd)
    }
}

struct FlopTotals<'a>(&'a Rules, &'a Spot);

impl Job for FlopTotals<'_> {
    type Output = Totals;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Totals {
        let mut sum = Settlement::new(simd, self.0);
        flop::count(simd, Tables::get(), self.1.hole, self.1.board.cards(), &mut sum);
        sum.take()
    }
}

/// How a spot's [`Street::deals`] deals end if the player goes to the showdown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Outcomes {
    pub wins: i64,
    pub ties: i64,
    pub losses: i64,
    pub dealer_qualifies: i64,
}

impl Outcomes {
    /// `counts` are the wins, losses and unqualified dealers of this many rivers together.
    #[inline(always)]
    fn add_rivers(&mut self, rivers: i64, counts: [i32; 3]) {
        let [wins, losses, unqualified] = counts.map(i64::from);
        self.wins += wins;
        self.ties += 990 * rivers - wins - losses;
        self.losses += losses;
        self.dealer_qualifies += 990 * rivers - unqualified;
    }
}

impl<S: Simd> Sink<S> for Outcomes {
    #[inline(always)]
    fn add(&mut self, runouts: Bytes<S>, rivers: &Rivers<S>) {
        let (runouts, mut counts) = (widen(runouts), [0; 3]);
        for (count, lanes) in
            counts.iter_mut().zip([rivers.wins, rivers.losses, rivers.unqualified])
        {
            *count = runouts.pairwise_dot_product(lanes).reduce_sum();
        }
        self.add_rivers(runouts.reduce_sum().into(), counts);
    }
}

/// Counts the wins, ties and losses of a spot, and the deals in which the dealer qualifies.
pub fn outcomes(path: CpuPath, spot: &Spot) -> Outcomes {
    let mut sum = Outcomes::default();
    match spot.street {
        Street::Preflop => {
            flops(spot.hole).for_each(|flop| path.run(FlopOutcomes(&flop, &mut sum)))
        }
        Street::Flop => path.run(FlopOutcomes(spot, &mut sum)),
        Street::River => {
            let river = path.run(OneRiver(spot));
            sum.add_rivers(1, [river.wins, river.losses, river.unqualified].map(i32::from));
        }
    }
    sum
}

struct FlopOutcomes<'a>(&'a Spot, &'a mut Outcomes);

impl Job for FlopOutcomes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        flop::count(simd, Tables::get(), self.0.hole, self.0.board.cards(), self.1);
    }
}

/// The 19,600 flops of these hole cards.
fn flops(hole: [Card; 2]) -> impl Iterator<Item = Spot> {
    let held = Hand::EMPTY + hole[0] + hole[1];
    let below = move |card: Card| held.unseen().take_while(move |&lower| lower < card);
    held.unseen()
        .flat_map(move |a| below(a).map(move |b| (a, b)))
        .flat_map(move |(a, b)| below(b).map(move |c| Hand::EMPTY + a + b + c))
        .map(move |board| Spot { hole, board, street: Street::Flop })
}

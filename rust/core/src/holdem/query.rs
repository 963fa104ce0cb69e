//! The values and the outcomes of one spot.

use super::flop;
use super::kernel::{CpuPath, Job, Kernel};
use super::places::Places;
use super::river::{self, Showdowns};
use super::rules::Totals;
use super::{ChipSums, Rules, Spot, Street};
use crate::{Card, Hand};

/// The chip sum of each legal action, a check being worth the best later play.
///
/// A preflop spot walks its 19,600 flops. For many of those, use the [`Solver`](super::Solver).
pub fn chip_sums(path: CpuPath, rules: &Rules, spot: &Spot) -> ChipSums {
    struct Query<'a>(&'a Rules, &'a Spot);
    impl Job for Query<'_> {
        type Output = Totals;

        #[inline(always)]
        fn run(self, kernel: impl Kernel) -> Totals {
            totals(kernel, Places::get(), self.0, self.1)
        }
    }
    let totals = |spot: &Spot| path.run(Query(rules, spot));
    let sum = match spot.street {
        Street::Preflop => flops(spot.hole).fold(Totals::default(), |sum, flop| {
            let flop = totals(&flop);
            sum + Totals { decline: rules.chip_sums(Street::Flop, flop).best(), ..flop }
        }),
        _ => totals(spot),
    };
    rules.chip_sums(spot.street, sum)
}

/// The totals of a flop or a river.
#[inline(always)]
pub(super) fn totals(kernel: impl Kernel, places: &Places, rules: &Rules, spot: &Spot) -> Totals {
    if spot.street == Street::River {
        return rules.river_totals(river::count(kernel, places, spot.hole, spot.board));
    }
    let mut sum = Totals::default();
    flop::count(kernel, places, spot.hole, spot.board, |runouts, showdowns| {
        sum = sum + rules.runout_totals(showdowns) * runouts;
    });
    sum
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
    #[inline(always)]
    fn add(&mut self, runouts: i64, showdowns: Showdowns) {
        self.wins += runouts * showdowns.wins();
        self.ties += runouts * (990 - showdowns.wins() - showdowns.losses());
        self.losses += runouts * showdowns.losses();
        self.dealer_qualifies += runouts * (990 - showdowns.unqualified());
    }
}

/// Counts the wins, ties and losses of a spot, and the deals in which the dealer qualifies.
pub fn outcomes(path: CpuPath, spot: &Spot) -> Outcomes {
    struct Query<'a>(&'a Spot, &'a mut Outcomes);
    impl Job for Query<'_> {
        type Output = ();

        #[inline(always)]
        fn run(self, kernel: impl Kernel) {
            let (Self(spot, sum), places) = (self, Places::get());
            match spot.street {
                Street::River => sum.add(1, river::count(kernel, places, spot.hole, spot.board)),
                _ => flop::count(kernel, places, spot.hole, spot.board, |n, s| sum.add(n, s)),
            }
        }
    }
    let mut sum = Outcomes::default();
    match spot.street {
        Street::Preflop => flops(spot.hole).for_each(|flop| path.run(Query(&flop, &mut sum))),
        _ => path.run(Query(spot, &mut sum)),
    }
    sum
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

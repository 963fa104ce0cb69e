//! Turns counted showdowns into chips.

use std::ops::Add;

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask16x32};

use super::lanes::{Bytes, PART, Words, each, set_bits, widen};
use super::places::Place;
use super::showdowns::{Rivers, Showdowns};
use super::{ChipSums, Outcomes, Rules, Street};

/// What a fold makes, in antes: it loses the ante and the blind.
pub(super) const FOLD: i16 = -2;

/// Chip sums from which every action's follows, as a raise's sum is linear in its size.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    /// What the ante and the blind make at the showdown.
    pub ante_and_blind: i64,
    /// What a play bet of one ante makes.
    pub play_per_ante: i64,
    /// What a check or a fold makes.
    pub decline: i64,
}

impl Totals {
    #[inline(always)]
    pub fn of_river(rules: &Rules, river: Showdowns) -> Self {
        let blind = rules.blind_payout_at(river.place) * i64::from(river.wins);
        Self {
            ante_and_blind: rules.ante() * i64::from(river.ante_and_lost_blind()) + blind,
            play_per_ante: rules.ante() * i64::from(river.wins - river.losses),
            decline: rules.ante() * i64::from(FOLD * river.holdings),
        }
    }

    #[inline(always)]
    pub fn raise(self, multiple: i64) -> i64 {
        self.ante_and_blind + multiple * self.play_per_ante
    }

    pub fn chip_sums(self, raises: &[i64]) -> ChipSums {
        raises.iter().map(|&raise| self.raise(raise)).chain([self.decline]).collect()
    }

    /// A spot's totals as a part of the street before, on which to decline is to play it well.
    #[inline(always)]
    pub fn played_best(self, rules: &Rules, street: Street) -> Self {
        let [smallest, largest] = rules.raise_range(street).map(|raise| self.raise(raise.into()));
        Self { decline: self.decline.max(smallest).max(largest), ..self }
    }
}

impl Add for Totals {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            ante_and_blind: self.ante_and_blind + other.ante_and_blind,
            play_per_ante: self.play_per_ante + other.play_per_ante,
            decline: self.decline + other.decline,
        }
    }
}

/// Rivers of one part of a flop's lanes, on which the player has the same places.
pub(super) struct Part<S: Simd> {
    places: Bytes<S>,
    qualifies: mask16x32<S>,
    /// Whether the blind may pay.
    paid: Words<S>,
    /// The counts of [`Settlement::add`], each times its runouts. A lane has at most 16 of them.
    sums: [Words<S>; 3],
}

/// Sums one flop's runouts as the flop sees them: to decline is to play each river well.
///
/// All but that choice is linear in the counts, so it is settled once for each lane, and only the
/// choice for each river. The blind is left out of it, and put back on the few rivers where it
/// could turn a fold into a raise.
pub(super) struct Settlement<'a, S: Simd> {
    rules: &'a Rules,
    holdings: i16,
    /// Wins, showdowns not lost, unqualified dealers, and [`over_folding`].
    counts: [i32x16<S>; 4],
    /// Wins less losses on the rivers where they are ahead, so that the largest raise is best.
    positive_margins: i32x16<S>,
    /// What the rest of a raise gains over a fold, in antes, where it gains anything.
    gains: i32x16<S>,
    blinds: i64,
    /// Corrects `gains` and `blinds` where the blind bears on the choice, in chips.
    correction: i64,
}

/// What the ante and an unpaid blind make at the showdown, less what a fold makes, in antes. See
/// [`Showdowns::ante_and_lost_blind`]. The caller adds `not_lost`, with which a sum could overflow.
#[inline(always)]
fn over_folding<S: Simd>(qualifies: mask16x32<S>, counts: [Words<S>; 3]) -> Words<S> {
    let [wins, not_lost, unqualified] = counts;
    qualifies.select(wins + not_lost - unqualified, unqualified)
}

impl<'a, S: Simd> Settlement<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'a Rules, holdings: i16) -> Self {
        let zero = i32x16::splat(simd, 0);
        let (counts, positive_margins, gains) = ([zero; 4], zero, zero);
        Self { rules, holdings, counts, positive_margins, gains, blinds: 0, correction: 0 }
    }

    /// Starts some lanes, which must be given to `close`.
    #[inline(always)]
    pub fn open(&self, places: Bytes<S>) -> Part<S> {
        let wide = widen(places);
        Part {
            places,
            qualifies: wide.simd_gt(i16::from(Place::PAIR.0) - 1),
            paid: wide.simd_gt(i16::from(self.rules.lowest_paid().0) - 1).to_vector(),
            sums: [Words::splat(places.token(), 0); 3],
        }
    }

    /// Adds `runouts` rivers in each lane. `counts` are the dealer's holdings below the player,
    /// those not above, and those that do not qualify.
    #[inline(always)]
    pub fn add(&mut self, lanes: &mut Part<S>, runouts: Bytes<S>, counts: [Words<S>; 3]) {
        let ([wins, not_lost, _], runouts) = (counts, widen(runouts));
        let weighted = each!(k in 3 => runouts * counts[k]);
        lanes.sums = each!(k in 3 => lanes.sums[k] + weighted[k]);

        // A fold can beat only the smallest raise. The clamp keeps the choice, within 16 bits.
        let (margins, [smallest, _]) =
            (wins + not_lost - self.holdings, self.rules.raise_range(Street::River));
        let play = margins.min(0).max(self.rules.hopeless_margin()) * smallest;
        let gains = over_folding(lanes.qualifies, counts) + not_lost + play;
        self.gains += runouts.pairwise_dot_product(gains.max(0));
        self.positive_margins += runouts.pairwise_dot_product(margins.max(0));

        // A hand that pays and yet mostly loses is rare, and takes 64 bits to judge.
        let doubtful = (gains & -weighted[0] & lanes.paid).simd_lt(0);
        if doubtful.any_true() {
            let rivers = Rivers::new(lanes.places, self.holdings, counts);
            for lane in set_bits(doubtful.to_bitmask()) {
                self.correction +=
                    i64::from(runouts[lane]) * correction(self.rules, rivers.lane(lane));
            }
        }
    }

    #[inline(always)]
    pub fn close(&mut self, lanes: &Part<S>) {
        let [wins, not_lost, unqualified] = lanes.sums;
        let sums = [wins, not_lost, unqualified, over_folding(lanes.qualifies, lanes.sums)];
        self.counts = each!(k in 4 => self.counts[k] + sums[k].pairwise_widening_add());
        if lanes.places.simd_eq(lanes.places[0]).all_true() {
            let wins = wins.pairwise_widening_add().reduce_sum();
            self.blinds += self.rules.blind_payout_at(Place(lanes.places[0])) * i64::from(wins);
            return;
        }
        let (places, all_wins) = (*lanes.places, *wins);
        for lane in set_bits((wins & lanes.paid).simd_gt(0).to_bitmask()).map(|lane| lane % PART) {
            self.blinds +=
                self.rules.blind_payout_at(Place(places[lane])) * i64::from(all_wins[lane]);
        }
    }

    /// `deals` is the number of runouts added, times the dealer's holdings.
    #[inline(always)]
    pub fn finish(&self, deals: i64) -> (Totals, Outcomes) {
        let [wins, not_lost, unqualified, over] =
            each!(k in 4 => i64::from(self.counts[k].reduce_sum()));
        let (ante, [_, largest]) = (self.rules.ante(), self.rules.raise_range(Street::River));
        let gains = (self.gains + self.positive_margins * i32::from(largest)).reduce_sum();
        let fold_and_blinds = ante * i64::from(FOLD) * deals + self.blinds;
        let totals = Totals {
            ante_and_blind: fold_and_blinds + ante * (over + not_lost),
            play_per_ante: ante * (wins + not_lost - deals),
            decline: fold_and_blinds + ante * i64::from(gains) + self.correction,
        };
        (totals, Outcomes::new(deals, [wins, not_lost, unqualified]))
    }
}

/// The best that a river makes, less the fold and the blind that [`Settlement`] has assumed.
#[inline(always)]
fn correction(rules: &Rules, river: Showdowns) -> i64 {
    let totals = Totals::of_river(rules, river);
    let assumed = totals.decline + rules.blind_payout_at(river.place) * i64::from(river.wins);
    totals.played_best(rules, Street::River).decline - assumed
}

//! Turns counted showdowns into chips.

use std::ops::Add;

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::flop::Sink;
use super::lanes::{Bytes, Words, set_bits, widen};
use super::places::Place;
use super::showdowns::{Rivers, Showdowns};
use super::{ChipSums, MAX_BLIND_PAYOUT, Rules, Street};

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

/// Sums one flop's runouts as the flop sees them: to decline is to play each river well.
///
/// The sums stay in 32-bit lanes, and the ante is applied at the end. A lane of a sum stands for
/// six rank classes, so for at most 96 runouts.
pub(super) struct Settlement<'a, S: Simd> {
    rules: &'a Rules,
    antes: i32x16<S>,
    margins: i32x16<S>,
    /// The margins of rivers on which the largest raise is the best.
    positive_margins: i32x16<S>,
    /// The better of the smallest raise and a fold, in antes, as if the blind paid nothing and the
    /// margin were not positive.
    defended: i32x16<S>,
    blinds: [i32x16<S>; 2],
    /// Corrects `defended` and `blinds` on the rivers where the blind bears on the choice, in chips.
    correction: i64,
}

/// A payout is split into two digits of this many bits, to fit 16-bit multiplication.
const DIGIT_BITS: u32 = 14;
const _: () = assert!(
    MAX_BLIND_PAYOUT < 1 << (2 * DIGIT_BITS) && (96 * 990) << DIGIT_BITS <= i32::MAX as i64
);

impl<'a, S: Simd> Settlement<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'a Rules) -> Self {
        let zero = i32x16::splat(simd, 0);
        Self {
            rules,
            antes: zero,
            margins: zero,
            positive_margins: zero,
            defended: zero,
            blinds: [zero; 2],
            correction: 0,
        }
    }

    #[inline(always)]
    pub fn totals(&self) -> Totals {
        let (ante, [_, largest]) = (self.rules.ante(), self.rules.raise_range(Street::River));
        let blinds = wide_sum(self.blinds[0]) + (wide_sum(self.blinds[1]) << DIGIT_BITS);
        let best_play = self.defended + self.positive_margins * i32::from(largest);
        Totals {
            ante_and_blind: ante * i64::from(self.antes.reduce_sum()) + blinds,
            play_per_ante: ante * i64::from(self.margins.reduce_sum()),
            decline: ante * i64::from(best_play.reduce_sum()) + blinds + self.correction,
        }
    }
}

impl<S: Simd> Sink<S> for Settlement<'_, S> {
    /// The low and the high digit of what the blind pays in each lane.
    type Prepared = [Words<S>; 2];

    #[inline(always)]
    fn prepare(&self, places: Bytes<S>) -> Self::Prepared {
        let places = widen(places);
        let mut digits = [Words::splat(places.token(), 0); 2];
        for (place, steps) in self.rules.payout_steps() {
            let reached = places.simd_gt(i16::from(place.0) - 1).to_vector();
            digits = [digits[0] + (reached & steps[0]), digits[1] + (reached & steps[1])];
        }
        digits
    }

    #[inline(always)]
    fn add(&mut self, runouts: Bytes<S>, rivers: &Rivers<S>, payouts: &Self::Prepared) {
        let (rules, runouts, margins) = (self.rules, widen(runouts), rivers.wins - rivers.losses);
        let (antes, all_wins) = (rivers.ante_and_lost_blind(), runouts * rivers.wins);
        self.antes += runouts.pairwise_dot_product(antes);
        self.margins += runouts.pairwise_dot_product(margins);
        self.positive_margins += runouts.pairwise_dot_product(margins.max(0));
        self.blinds[0] += all_wins.pairwise_dot_product(payouts[0]);
        self.blinds[1] += all_wins.pairwise_dot_product(payouts[1]);

        // A fold can beat only the smallest raise. The clamp keeps the choice, within 16 bits.
        let ([smallest, _], fold) = (rules.raise_range(Street::River), FOLD * rivers.holdings);
        let raise = antes + margins.min(0).max(rules.hopeless_margin()) * smallest;
        self.defended += runouts.pairwise_dot_product(raise.max(fold));

        // A hand that pays and yet mostly loses is rare, and takes 64 bits to judge.
        let doubtful = raise.simd_lt(fold) & (payouts[0] | payouts[1]).min(all_wins).simd_gt(0);
        if doubtful.any_true() {
            for lane in set_bits(doubtful.to_bitmask()) {
                let river = rivers.lane(lane);
                self.correction += i64::from(runouts[lane]) * correction(rules, river);
            }
        }
    }
}

/// The best that a river makes, less the fold and the blind that [`Settlement`] has assumed.
#[inline(always)]
fn correction(rules: &Rules, river: Showdowns) -> i64 {
    let totals = Totals::of_river(rules, river);
    let assumed = totals.decline + rules.blind_payout_at(river.place) * i64::from(river.wins);
    totals.played_best(rules, Street::River).decline - assumed
}

/// The change in each digit of the blind's payout at each place where there may be one.
pub(super) fn payout_steps(payouts: [i64; 10]) -> [(Place, [i16; 2]); Place::PAID_APART.len()] {
    let mut last = [0; 2];
    Place::PAID_APART.map(|category| {
        let chips = payouts[category as usize];
        let digits = [(chips % (1 << DIGIT_BITS)) as i16, (chips >> DIGIT_BITS) as i16];
        let [low, high] = std::mem::replace(&mut last, digits);
        (Place::first(category), [digits[0] - low, digits[1] - high])
    })
}

#[inline(always)]
fn wide_sum<S: Simd>(lanes: i32x16<S>) -> i64 {
    lanes.pairwise_widening_add().reduce_sum()
}

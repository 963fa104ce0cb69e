//! Turns counted showdowns into chips.

use std::ops::{Add, Mul};

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::flop::Sink;
use super::lanes::{Bytes, Words, set_bits, widen};
use super::places::Place;
use super::showdowns::{Rivers, Showdowns};
use super::{ChipSums, MAX_BLIND_PAYOUT, Rules, Street};

/// What a fold loses on a river, in antes: the ante and the blind against 990 holdings.
pub(super) const FOLDED: i16 = 2 * 990;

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
            decline: rules.ante() * i64::from(-FOLDED),
        }
    }

    #[inline(always)]
    pub fn raise(self, multiple: i64) -> i64 {
        self.ante_and_blind + multiple * self.play_per_ante
    }

    pub fn chip_sums(self, raises: &[i64]) -> ChipSums {
        raises.iter().map(|&raise| self.raise(raise)).chain([self.decline]).collect()
    }

    /// A flop's totals as a part of a starting hand's, for which to decline is to play it well.
    #[inline(always)]
    pub fn before_the_flop(self, rules: &Rules) -> Self {
        let raises = rules.raises(Street::Flop).iter();
        Self { decline: raises.fold(self.decline, |best, &r| best.max(self.raise(r))), ..self }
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

impl Mul<i64> for Totals {
    type Output = Self;

    #[inline(always)]
    fn mul(self, times: i64) -> Self {
        Self {
            ante_and_blind: self.ante_and_blind * times,
            play_per_ante: self.play_per_ante * times,
            decline: self.decline * times,
        }
    }
}

/// Sums runouts as the flop sees them: to decline is to play each river well.
///
/// The sums stay in 32-bit lanes, and the ante is applied at the end. A lane of a sum stands for
/// six rank classes, so for at most 96 runouts.
pub(super) struct Settlement<'a, S: Simd> {
    rules: &'a Rules,
    /// The last places seen, and what the blind pays at each. Most rivers of a flop share them.
    places: Bytes<S>,
    payouts: [Words<S>; 2],
    sums: Sums<S>,
}

/// A payout is split into two digits of this many bits, to fit 16-bit multiplication.
const DIGIT_BITS: u32 = 14;
const _: () = assert!(
    MAX_BLIND_PAYOUT < 1 << (2 * DIGIT_BITS) && (96 * 990) << DIGIT_BITS <= i32::MAX as i64
);

#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    antes: i32x16<S>,
    margins: i32x16<S>,
    /// The margins of rivers on which the largest raise is better than the smallest.
    positive_margins: i32x16<S>,
    blinds: [i32x16<S>; 2],
    /// What folding spares on the rivers that the blind does not pay for.
    folded_antes: i32x16<S>,
    folded_margins: i32x16<S>,
    /// The chips that folding spares on the other rivers.
    spared: i64,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = i32x16::splat(simd, 0);
        Self {
            antes: zero,
            margins: zero,
            positive_margins: zero,
            blinds: [zero; 2],
            folded_antes: zero,
            folded_margins: zero,
            spared: 0,
        }
    }
}

impl<'a, S: Simd> Settlement<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'a Rules) -> Self {
        let places = Bytes::splat(simd, Place::LOWEST.0);
        Self { rules, places, payouts: payouts(rules, places), sums: Sums::new(simd) }
    }

    /// The totals of the runouts added since the last call: at most one flop's, and less as many.
    #[inline(always)]
    pub fn take(&mut self) -> Totals {
        let sums = std::mem::replace(&mut self.sums, Sums::new(self.places.token()));
        let (ante, [smallest, largest]) =
            (self.rules.ante(), self.rules.river_raise_range().map(i32::from));
        let [low, high] = sums.blinds;
        let blinds = wide_sum(low) + (wide_sum(high) << DIGIT_BITS);
        let ante_and_blind = ante * i64::from(sums.antes.reduce_sum()) + blinds;
        let best_play = (sums.margins - sums.folded_margins) * smallest
            + sums.positive_margins * (largest - smallest)
            - sums.folded_antes;
        Totals {
            ante_and_blind,
            play_per_ante: ante * i64::from(sums.margins.reduce_sum()),
            decline: ante_and_blind + ante * i64::from(best_play.reduce_sum()) + sums.spared,
        }
    }
}

impl<S: Simd> Sink<S> for Settlement<'_, S> {
    /// A negative number of runouts takes them away.
    #[inline(always)]
    fn add(&mut self, runouts: Bytes<S>, rivers: &Rivers<S>) {
        let Rivers { places, wins, losses, .. } = *rivers;
        let (rules, sums) = (self.rules, &mut self.sums);
        if places.simd_eq(self.places).any_false() {
            (self.places, self.payouts) = (places, payouts(rules, places));
        }
        let (runouts, margins) = (widen(runouts), wins - losses);
        let antes = rivers.ante_and_lost_blind();
        sums.antes += runouts.pairwise_dot_product(antes);
        sums.margins += runouts.pairwise_dot_product(margins);
        sums.positive_margins += runouts.pairwise_dot_product(margins.max(0));
        let all_wins = runouts * wins;
        sums.blinds[0] += all_wins.pairwise_dot_product(self.payouts[0]);
        sums.blinds[1] += all_wins.pairwise_dot_product(self.payouts[1]);

        // A fold can beat only the smallest raise. The clamp keeps the sign, within 16 bits.
        let [smallest, _] = rules.river_raise_range();
        let over_folding = antes + FOLDED;
        let clamped = margins.min(0).max(rules.hopeless_margin());
        let folds = (over_folding + clamped * smallest).simd_lt(0);
        let unpaid = (self.payouts[0] | self.payouts[1]).min(all_wins.abs()).simd_eq(0);
        let folded = runouts & (folds & unpaid).to_vector();
        sums.folded_antes += folded.pairwise_dot_product(over_folding);
        sums.folded_margins += folded.pairwise_dot_product(margins);

        // A hand that pays and yet mostly loses is rare, and takes 64 bits to judge.
        let doubtful = folds & !unpaid;
        if doubtful.any_true() {
            for lane in set_bits(doubtful.to_bitmask()) {
                let river = Totals::of_river(rules, rivers.lane(lane));
                sums.spared += i64::from(runouts[lane])
                    * (river.decline - river.raise(smallest.into())).max(0);
            }
        }
    }
}

/// The low and the high digit of what the blind pays in each lane.
#[inline(always)]
fn payouts<S: Simd>(rules: &Rules, places: Bytes<S>) -> [Words<S>; 2] {
    let places = widen(places);
    let mut digits = [Words::splat(places.token(), 0); 2];
    let mut last = [0; 2];
    for category in Place::PAID_APART {
        let chips = rules.blind_payout(category);
        let next = [(chips % (1 << DIGIT_BITS)) as i16, (chips >> DIGIT_BITS) as i16];
        let reached = places.simd_ge(i16::from(Place::first(category).0)).to_vector();
        digits = [
            digits[0] + (reached & (next[0] - last[0])),
            digits[1] + (reached & (next[1] - last[1])),
        ];
        last = next;
    }
    digits
}

#[inline(always)]
fn wide_sum<S: Simd>(lanes: i32x16<S>) -> i64 {
    lanes.pairwise_widening_add().reduce_sum()
}

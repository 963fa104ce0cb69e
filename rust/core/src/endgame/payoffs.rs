//! What every hand wins against a whole range, in linear time and with exact card removal.
//!
//! Eight endings share one walk of a [`Matchup`], each in a lane of a vector.

use fearless_simd::prelude::*;

use super::lanes::{LANES, Lanes, Real, Table, transpose};
use crate::range::matchup::{self, SLOTS_PER_HAND, Slot, Sums};

pub(super) type Matchup = matchup::Matchup<LANES>;

impl Slot {
    /// The number of slots is a power of two, so the mask changes no index. It lets the compiler
    /// drop a bounds check that took a quarter of the solver's time.
    #[inline(always)]
    fn read<S: Simd, T: Real>(self, simd: S, slots: &[Lanes<T>]) -> T::Vector<S> {
        debug_assert!(self.index() < slots.len() && slots.len().is_power_of_two());
        assert!(!slots.is_empty());
        slots[self.index() & (slots.len() - 1)].load(simd)
    }
}

/// Adds to the player's column `to`, for each hand in the opponent's column `from` that it can
/// meet, that hand's weight times `always`, plus or minus `if_better` as it wins or loses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Term {
    pub from: usize,
    pub to: usize,
    pub always: f64,
    pub if_better: f64,
}

/// Eight terms, one to a lane.
#[derive(Clone, Debug)]
struct Group<T> {
    from: [usize; LANES],
    to: [usize; LANES],
    always: Lanes<T>,
    if_better: Lanes<T>,
}

/// Some terms, and the room to sum them.
#[derive(Clone, Debug)]
pub(super) struct Payoffs<T> {
    matchup: Matchup,
    groups: Vec<Group<T>>,
    slots: Vec<Lanes<T>>,
}

impl<T: Real> Payoffs<T> {
    pub fn new(matchup: &Matchup, terms: &[Term]) -> Self {
        let group = |terms: &[Term]| {
            let terms: [Term; LANES] =
                std::array::from_fn(|lane| terms.get(lane).copied().unwrap_or_default());
            Group {
                from: terms.map(|term| term.from),
                to: terms.map(|term| term.to),
                always: Lanes(terms.map(|term| T::from_f64(term.always))),
                if_better: Lanes(terms.map(|term| T::from_f64(term.if_better))),
            }
        };
        let needed = SLOTS_PER_HAND * (1 + LANES * matchup.extends.len());
        let slots = vec![Lanes::default(); needed.next_power_of_two()];
        Self { matchup: matchup.clone(), groups: terms.chunks(LANES).map(group).collect(), slots }
    }

    /// Overwrites `values` with the sums of the terms over the opponent's `weights`.
    #[inline(always)]
    pub fn sum<S: Simd>(&mut self, simd: S, weights: &Table<T>, values: &mut Table<T>) {
        values.clear();
        for group in &self.groups {
            group.write_sums(simd, &self.matchup, weights, &mut self.slots);
            group.read_sums(simd, &self.matchup, &self.slots, values);
        }
    }
}

impl<T: Real> Group<T> {
    #[inline(always)]
    fn write_sums<S: Simd>(
        &self,
        simd: S,
        matchup: &Matchup,
        weights: &Table<T>,
        slots: &mut [Lanes<T>],
    ) {
        let zero = slots[0].load(simd);
        let (mut total, mut slot) = (zero, 0);
        for (block, extends) in weights.blocks().zip(&matchup.extends) {
            let mut by_term = [zero; LANES];
            for (weights, &from) in by_term.iter_mut().zip(&self.from) {
                *weights = block[from].load(simd);
            }
            for (weight, &[a, b]) in transpose(by_term).into_iter().zip(extends) {
                let with_a = a.read(simd, slots) + weight;
                let with_b = b.read(simd, slots) + weight;
                total += weight;
                slot += SLOTS_PER_HAND;
                let written = &mut slots[slot..slot + SLOTS_PER_HAND];
                written[0].store::<S>(weight);
                written[1].store::<S>(total);
                written[2].store::<S>(with_a);
                written[3].store::<S>(with_b);
            }
        }
    }

    #[inline(always)]
    fn read_sums<S: Simd>(
        &self,
        simd: S,
        matchup: &Matchup,
        slots: &[Lanes<T>],
        values: &mut Table<T>,
    ) {
        let (always, if_better) = (self.always.load(simd), self.if_better.load(simd));
        for (block, reads) in values.blocks_mut().zip(&matchup.reads) {
            let mut by_hand = [always; LANES];
            for (value, reads) in by_hand.iter_mut().zip(reads) {
                let all = unblocked(simd, slots, reads.all);
                // The twin ties, so it is missing from both `no_stronger` and `all`, and cancels.
                let stronger = all - unblocked(simd, slots, reads.no_stronger);
                let lead = unblocked(simd, slots, reads.weaker) - stronger;
                let met = all + reads.twin.read(simd, slots);
                *value = always * met + if_better * lead;
            }
            for (value, &to) in transpose(by_hand).into_iter().zip(&self.to) {
                block[to].add::<S>(value);
            }
        }
    }
}

#[inline(always)]
fn unblocked<S: Simd, T: Real>(simd: S, slots: &[Lanes<T>], [all, a, b]: Sums) -> T::Vector<S> {
    all.read(simd, slots) - (a.read(simd, slots) + b.read(simd, slots))
}

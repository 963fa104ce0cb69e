//! What every hand wins against a whole range, in linear time and with exact card removal.
//!
//! Eight endings share one walk of a [`Matchup`], each in a lane of a vector.

use fearless_simd::prelude::*;

use super::lanes::{LANES, Lanes, Real, Table};
use crate::range::HOLES;
use crate::range::matchup::{self, SLOTS_PER_HAND, Slot, Sums};

pub(super) type Matchup = matchup::Matchup<LANES>;

/// Room for a matchup's running sums. Any `u16` is a place in it, so no read needs a bounds check.
/// Those took a third of the time that is spent here.
#[repr(C, align(64))]
pub(super) struct Slots<T>([T; (1 << 16) + LANES]);

impl<T: Real> Slots<T> {
    pub fn new() -> Box<Self> {
        // SAFETY: zeros are floats. `Box::new` would first put half a megabyte on the stack.
        unsafe {
            let mut slots = Box::<Self>::new_uninit();
            slots.as_mut_ptr().write_bytes(0, 1);
            slots.assume_init()
        }
    }

    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, slot: Slot) -> T::Vector<S> {
        SimdBase::from_slice(simd, &self.0[slot.start()..][..LANES])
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
pub(super) struct Group {
    terms: [Term; LANES],
    has_showdown: bool,
}

/// Adds the terms' sums over the opponent's `weights` to `values`. `slots` is room to work in.
#[inline(always)]
pub(super) fn add_payoffs<S: Simd, T: Real>(
    simd: S,
    (groups, matchup): (&[Group], &Matchup),
    weights: &Table<T>,
    values: &mut Table<T>,
    slots: &mut Slots<T>,
) {
    for group in groups {
        group.write_sums(simd, matchup, weights, slots);
        if group.has_showdown {
            group.read_sums::<S, T, true>(simd, matchup, slots, values);
        } else {
            group.read_sums::<S, T, false>(simd, matchup, slots, values);
        }
    }
}

impl Group {
    /// Showdowns go together, because a group of folds alone is quicker to sum.
    pub fn all_of(mut terms: Vec<Term>) -> Vec<Self> {
        terms.sort_by_key(|term| term.if_better == 0.0);
        let group = |terms: &[Term]| Self {
            terms: std::array::from_fn(|lane| terms.get(lane).copied().unwrap_or_default()),
            has_showdown: terms[0].if_better != 0.0,
        };
        terms.chunks(LANES).map(group).collect()
    }

    #[inline(always)]
    fn write_sums<S: Simd, T: Real>(
        &self,
        simd: S,
        matchup: &Matchup,
        weights: &Table<T>,
        slots: &mut Slots<T>,
    ) {
        const OF_HAND: usize = SLOTS_PER_HAND * LANES;
        let zero = slots.read(simd, Slot::default());
        let (mut total, extends) = (zero, &matchup.extends[..weights.blocks]);
        let columns: [_; LANES] = std::array::from_fn(|lane| weights.run(self.terms[lane].from, 1));
        assert!(extends.len() <= HOLES.div_ceil(LANES));
        for (block, extends) in extends.iter().enumerate() {
            let mut by_term = [zero; LANES];
            for (of_term, column) in by_term.iter_mut().zip(columns) {
                *of_term = column[block].load(simd);
            }
            let by_hand = T::transpose::<S>(by_term);
            for hand in 0..LANES {
                let (weight, [a, b]) = (by_hand[hand], extends[hand]);
                total += weight;
                let sums =
                    [weight, total, slots.read(simd, a) + weight, slots.read(simd, b) + weight];
                let written = &mut slots.0[OF_HAND * (1 + block * LANES + hand)..][..OF_HAND];
                for (sum, slot) in sums.iter().zip(written.chunks_exact_mut(LANES)) {
                    sum.store_slice(slot);
                }
            }
        }
    }

    #[inline(always)]
    fn read_sums<S: Simd, T: Real, const SHOWDOWN: bool>(
        &self,
        simd: S,
        matchup: &Matchup,
        slots: &Slots<T>,
        values: &mut Table<T>,
    ) {
        let always = Lanes(self.terms.map(|term| T::from_f64(term.always))).load(simd);
        let if_better = Lanes(self.terms.map(|term| T::from_f64(term.if_better))).load(simd);
        let starts = self.terms.map(|term| term.to * values.blocks);
        let (total, cells) = (slots.read(simd, matchup.total), &mut values.cells[..]);
        for (block, reads) in matchup.reads.iter().enumerate() {
            let mut by_hand = [always; LANES];
            for (value, reads) in by_hand.iter_mut().zip(reads) {
                let [a, b] = reads.blocked;
                let all = total - slots.read(simd, a) - slots.read(simd, b);
                *value = always * (all + slots.read(simd, reads.twin));
                if SHOWDOWN {
                    // The twin ties, so it is missing from both of these sums, and cancels.
                    let stronger = all - unblocked(simd, slots, &reads.no_stronger);
                    *value += if_better * (unblocked(simd, slots, &reads.weaker) - stronger);
                }
            }
            for (value, start) in T::transpose::<S>(by_hand).into_iter().zip(starts) {
                cells[start + block].add::<S>(value);
            }
        }
    }
}

#[inline(always)]
fn unblocked<S: Simd, T: Real>(simd: S, slots: &Slots<T>, [all, a, b]: &Sums) -> T::Vector<S> {
    slots.read(simd, *all) - slots.read(simd, *a) - slots.read(simd, *b)
}

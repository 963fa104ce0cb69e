//! What happens at one node, for eight hands at a time.
//!
//! A strategy is a table of *shares*: a hand takes each action in proportion to its share.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::lanes::{Lanes, Real, Table};
use super::layout::Step;

/// A hand with no shares takes its actions equally often, with no division by zero.
pub(super) const LEAST_SHARE: f32 = 1e-18;

/// Gives the usual numbers of actions loops of their own, which the compiler unrolls.
macro_rules! unrolled {
    ($step:ident, $work:expr) => {
        match $step.actions {
            2 => {
                let $step = Step { actions: 2, ..*$step };
                $work
            }
            3 => {
                let $step = Step { actions: 3, ..*$step };
                $work
            }
            _ => {
                let $step = *$step;
                $work
            }
        }
    };
}
pub(super) use unrolled;

#[inline(always)]
fn share<S: Simd, T: Real>(simd: S, cell: &Lanes<f32>) -> T::Vector<S> {
    cell.load_as::<S, T>(simd).max(T::from(LEAST_SHARE))
}

/// The sum of one block's shares.
#[inline(always)]
fn total<S: Simd, T: Real>(
    simd: S,
    shares: &[Lanes<f32>],
    (actions, blocks, block): (usize, usize, usize),
) -> T::Vector<S> {
    let mut total = share::<S, T>(simd, &shares[block]);
    for action in 1..actions {
        total += share::<S, T>(simd, &shares[action * blocks + block]);
    }
    total
}

/// Splits the reach before a node among its actions.
#[inline(always)]
pub(super) fn spread<S: Simd, T: Real>(
    simd: S,
    step: Step,
    shares: &Table<f32>,
    reach: &mut Table<T>,
) {
    let (before, after) = reach.split(step.before, step.first, step.actions);
    let (shares, blocks) = (shares.run(step.kept, step.actions), before.len());
    for (block, before) in before.iter().enumerate() {
        let total = total::<S, T>(simd, shares, (step.actions, blocks, block));
        let scale = before.load(simd).max(T::LEAST_REACH) / total;
        for action in 0..step.actions {
            let cell = action * blocks + block;
            after[cell].store::<S>(share::<S, T>(simd, &shares[cell]) * scale);
        }
    }
}

/// Adds the reach of a node's actions to their average.
#[inline(always)]
pub(super) fn add_to_average<S: Simd>(
    simd: S,
    step: Step,
    reach: &Table<f32>,
    weight: f32,
    average: &mut Table<f32>,
) {
    let reach = reach.run(step.first, step.actions);
    for (average, reach) in average.run_mut(step.kept, step.actions).iter_mut().zip(reach) {
        average.add::<S>(reach.load(simd) * weight);
    }
}

/// The mean of one block's values, by its shares.
#[inline(always)]
fn mean<S: Simd, T: Real>(
    simd: S,
    (shares, values): (&[Lanes<f32>], &[Lanes<T>]),
    (actions, blocks, block): (usize, usize, usize),
) -> T::Vector<S> {
    let mut total = share::<S, T>(simd, &shares[block]);
    let mut sum = total * values[block].load(simd);
    for action in 1..actions {
        let share = share::<S, T>(simd, &shares[action * blocks + block]);
        total += share;
        sum += share * values[action * blocks + block].load(simd);
    }
    sum / total
}

/// Backs up the value of playing by `shares`.
#[inline(always)]
pub(super) fn follow<S: Simd, T: Real>(
    simd: S,
    step: Step,
    shares: &Table<f32>,
    values: &mut Table<T>,
) {
    let (before, values) = values.split(step.before, step.first, step.actions);
    let (shares, blocks) = (shares.run(step.kept, step.actions), before.len());
    for (block, before) in before.iter_mut().enumerate() {
        before.add::<S>(mean::<S, T>(simd, (shares, values), (step.actions, blocks, block)));
    }
}

/// Backs up the value of the best action.
#[inline(always)]
pub(super) fn choose_best<S: Simd, T: Real>(simd: S, step: Step, values: &mut Table<T>) {
    let (before, values) = values.split(step.before, step.first, step.actions);
    let blocks = before.len();
    for (block, before) in before.iter_mut().enumerate() {
        let mut best = values[block].load(simd);
        for action in 1..step.actions {
            best = best.max(values[action * blocks + block].load(simd));
        }
        before.add::<S>(best);
    }
}

/// What is left of a regret after an iteration.
#[derive(Clone, Copy)]
pub(super) struct Discounts {
    pub positive: f32,
    /// The smaller of the two.
    pub negative: f32,
}

/// Backs up the value of playing by the regrets, and adds to each what its action would have gained.
#[inline(always)]
pub(super) fn learn<S: Simd>(
    simd: S,
    step: Step,
    discounts: Discounts,
    regrets: &mut Table<f32>,
    values: &mut Table<f32>,
) {
    let (before, values) = values.split(step.before, step.first, step.actions);
    let (regrets, blocks) = (regrets.run_mut(step.kept, step.actions), before.len());
    for (block, before) in before.iter_mut().enumerate() {
        let mean = mean::<S, f32>(simd, (regrets, values), (step.actions, blocks, block));
        for action in 0..step.actions {
            let cell = action * blocks + block;
            let regret: f32x8<S> = regrets[cell].load(simd) + (values[cell].load(simd) - mean);
            regrets[cell]
                .store::<S>((regret * discounts.positive).max(regret * discounts.negative));
        }
        before.add::<S>(mean);
    }
}

/// Moves the regrets a `share` of the way to those of the same size that would play the average.
#[inline(always)]
pub(super) fn damp<S: Simd>(
    simd: S,
    step: Step,
    share: f32,
    average: &Table<f32>,
    regrets: &mut Table<f32>,
) {
    let (average, blocks) = (average.run(step.kept, step.actions), regrets.blocks);
    let regrets = regrets.run_mut(step.kept, step.actions);
    for block in 0..blocks {
        let at = (step.actions, blocks, block);
        let size = total::<S, f32>(simd, regrets, at);
        let to_chance = f32x8::splat(simd, 1.0) / total::<S, f32>(simd, average, at);
        for action in 0..step.actions {
            let cell = action * blocks + block;
            let aim = average[cell].load(simd) * to_chance * size;
            let regret = regrets[cell].load(simd);
            regrets[cell].store::<S>(regret + (aim - regret) * share);
        }
    }
}

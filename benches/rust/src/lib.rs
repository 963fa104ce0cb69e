//! What the engine is measured against, as a library that `benches/test_engine.py` loads.
//!
//! # Safety
//!
//! Each function takes `rows` rows of card ids, hole cards first, and room for as many results.

#![allow(clippy::missing_safety_doc)]

mod brute_force;
mod evaluators;

use std::hint::black_box;
use std::slice::{from_raw_parts, from_raw_parts_mut};

use brute_force::BruteForce;
use evaluators::{AyaPoker, Evaluate, RsPoker, Showdown};
use showdown_core::Evaluator;

/// The chip sums of a raise and of declining.
type Sums = [i64; 2];

fn brute_force(evaluator: impl Evaluate, ids: &[u8], out: &mut [Sums]) {
    let force = BruteForce::new(evaluator);
    match ids.len() / out.len() {
        5 => out.iter_mut().zip(ids.as_chunks().0).for_each(|(out, ids)| *out = force.flop(ids)),
        _ => out.iter_mut().zip(ids.as_chunks().0).for_each(|(out, ids)| *out = force.river(ids)),
    }
}

/// `method` is our evaluator, aya_poker's, or else rs_poker's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chip_sums(
    method: usize,
    ids: *const u8,
    width: usize,
    rows: usize,
    out: *mut Sums,
) {
    // SAFETY: the caller gives arrays of these sizes.
    let (ids, out) = unsafe { (from_raw_parts(ids, width * rows), from_raw_parts_mut(out, rows)) };
    match method {
        0 => brute_force(Showdown(Evaluator::get()), ids, out),
        1 => brute_force(AyaPoker, ids, out),
        _ => brute_force(RsPoker, ids, out),
    }
}

fn strengths(evaluator: impl Evaluate, hands: &[[u8; 7]]) {
    let force = BruteForce::new(evaluator);
    let mut strengths = [force.strength(&hands[0]); 4096];
    for hands in hands.chunks(strengths.len()) {
        strengths.iter_mut().zip(hands).for_each(|(out, ids)| *out = force.strength(ids));
        black_box(&strengths);
    }
}

/// Evaluates hands with aya_poker (`method` 1) or rs_poker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn evaluate(method: usize, hands: *const [u8; 7], rows: usize) {
    // SAFETY: the caller gives an array of this size.
    let hands = unsafe { from_raw_parts(hands, rows) };
    if method == 1 { strengths(AyaPoker, hands) } else { strengths(RsPoker, hands) }
}

/// Arithmetic alone, shared among threads: the most that they can gain on this machine. Like the
/// engine it keeps the vector units busy, so that two threads of one core gain little.
#[unsafe(no_mangle)]
pub extern "C" fn pure_compute(steps: usize, threads: usize) {
    let work = || {
        let mut states: [u32; 32] = black_box(std::array::from_fn(|lane| lane as u32 + 1));
        for _ in 0..steps / threads {
            for state in &mut states {
                *state ^= *state << 13;
                *state ^= *state >> 17;
                *state ^= *state << 5;
            }
        }
        black_box(states);
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
}

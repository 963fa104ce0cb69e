//! The kernel in AVX2: a row is three vectors.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Job, Kernel, Tally};
use crate::holdem::places::{CLASS_RANKS, CLASSES, LANES, Lanes, Place, UNPAIRED_CLASSES};

/// Proof that the CPU has the instructions used here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        supported.then_some(Self(()))
    }

    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn run_with_features<J: Job>(kernel: Avx2, job: J) -> J::Output {
            job.run(kernel)
        }
        // SAFETY: `self` exists only if `detect` found these features.
        unsafe { run_with_features(self, job) }
    }
}

/// Shuffle controls that pick one rank of each class. A set top bit gives zero.
const fn rank_picker(which: usize, classes: usize) -> [__m256i; 3] {
    let mut control = [0x80u8; LANES];
    let mut class = 0;
    while class < classes {
        control[class] = CLASS_RANKS[class][which] as u8;
        class += 1;
    }
    // SAFETY: the sizes agree, and any bytes are a valid vector.
    unsafe { transmute(control) }
}
const LOW_RANKS: [__m256i; 3] = rank_picker(0, CLASSES);
const HIGH_RANKS: [__m256i; 3] = rank_picker(1, CLASSES);
const POCKET_PAIRS: __m256i = {
    let mut mask = [0u8; 32];
    let mut class = UNPAIRED_CLASSES;
    while class < CLASSES {
        mask[class - 64] = 0xff;
        class += 1;
    }
    // SAFETY: the sizes agree, and any bytes are a valid vector.
    unsafe { transmute(mask) }
};

#[inline(always)]
fn table(bytes: [u8; 16]) -> __m256i {
    // SAFETY: the sizes agree, and any bytes are a valid vector.
    unsafe { transmute([bytes, bytes]) }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn weights(self, cards_left: u64) -> Lanes<u8> {
        // SAFETY: `self` proves AVX2, and any three vectors are valid lanes of bytes.
        unsafe {
            let nibbles = _mm256_set1_epi64x(cards_left as i64);
            let left = _mm256_and_si256(
                _mm256_unpacklo_epi8(nibbles, _mm256_srli_epi64(nibbles, 4)),
                _mm256_set1_epi8(0xf),
            );
            // There is no byte multiplication, so add logarithms: one step for each factor of two
            // and five for a factor of three.
            let logs = _mm256_shuffle_epi8(
                table([0x80, 0, 1, 5, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
                left,
            );
            let powers = table([1, 2, 4, 8, 16, 3, 6, 12, 0, 0, 9, 0, 0, 0, 0, 0]);
            let mut weights = [_mm256_setzero_si256(); 3];
            for vector in 0..3 {
                let low = _mm256_shuffle_epi8(logs, LOW_RANKS[vector]);
                let high = _mm256_shuffle_epi8(logs, HIGH_RANKS[vector]);
                weights[vector] = _mm256_shuffle_epi8(powers, _mm256_adds_epu8(low, high));
            }
            let pairs = _mm256_shuffle_epi8(
                table([0, 0, 1, 3, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
                _mm256_shuffle_epi8(left, LOW_RANKS[2]),
            );
            let special = _mm256_or_si256(POCKET_PAIRS, LOW_RANKS[2]);
            weights[2] = _mm256_blendv_epi8(weights[2], pairs, special);
            transmute::<[__m256i; 3], Lanes<u8>>(weights)
        }
    }

    #[inline(always)]
    fn tally(self, row: &Lanes<Place>, weights: &Lanes<u8>, player: Place) -> Tally {
        // SAFETY: `self` proves AVX2, and lanes of bytes are three valid vectors.
        unsafe {
            let row = transmute::<Lanes<Place>, [__m256i; 3]>(*row);
            let weights = transmute::<Lanes<u8>, [__m256i; 3]>(*weights);
            let (player, pair) = (_mm256_set1_epi8(player.0), _mm256_set1_epi8(Place::PAIR.0));
            let zero = _mm256_setzero_si256();
            let mut sums = [zero; 3];
            for (places, weights) in row.into_iter().zip(weights) {
                let tests = [
                    _mm256_cmpgt_epi8(player, places),
                    _mm256_cmpgt_epi8(places, player),
                    _mm256_cmpgt_epi8(pair, places),
                ];
                for (sum, test) in sums.iter_mut().zip(tests) {
                    *sum = _mm256_add_epi8(*sum, _mm256_and_si256(test, weights));
                }
            }
            let fields = _mm256_or_si256(
                _mm256_sad_epu8(sums[0], zero),
                _mm256_or_si256(
                    _mm256_slli_epi64(_mm256_sad_epu8(sums[1], zero), 16),
                    _mm256_slli_epi64(_mm256_sad_epu8(sums[2], zero), 32),
                ),
            );
            let half =
                _mm_add_epi64(_mm256_castsi256_si128(fields), _mm256_extracti128_si256(fields, 1));
            Tally(_mm_cvtsi128_si64(_mm_add_epi64(half, _mm_unpackhi_epi64(half, half))) as u64)
        }
    }
}

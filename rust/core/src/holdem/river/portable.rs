//! The river's tally for any CPU. It needs no byte shuffle, which SSE2 lacks.

use fearless_simd::prelude::*;
use fearless_simd::{i8x16, u8x16};

use super::{SUITED, Tally};
use crate::holdem::lanes::{LANES, Lanes, UNPAIRED_CLASSES};
use crate::holdem::places::Place;

#[inline(always)]
pub(super) fn tally<S: Simd>(simd: S, row: &Lanes<i8>, deck: u64, player: Place) -> Tally {
    let weights = weights(simd, deck);
    let mut sums = [u8x16::splat(simd, 0); 3];
    for (places, weights) in row.0.as_chunks().0.iter().zip(weights.as_chunks().0) {
        let (places, weights) =
            (i8x16::load_array(simd, *places), u8x16::load_array(simd, *weights));
        let tests =
            [places.simd_lt(player.0), places.simd_lt(player.0 + 1), places.simd_lt(Place::PAIR.0)];
        for (sum, test) in sums.iter_mut().zip(tests) {
            *sum += weights & test.to_vector().cast_unsigned();
        }
    }
    let mut fields = 0;
    for (field, sum) in sums.into_iter().enumerate() {
        fields |= u64::from(sum.pairwise_widening_add().reduce_sum()) << (16 * field);
    }
    Tally(fields)
}

/// The number of holdings in each class.
#[inline(always)]
fn weights<S: Simd>(simd: S, deck: u64) -> [u8; LANES] {
    let nibbles: u8x16<S> = fearless_simd::u64x2::splat(simd, deck).bitcast();
    let deck = nibbles.zip_low(nibbles >> 4);
    let (left, suited) =
        (deck & (SUITED - 1), (deck & SUITED).simd_eq(SUITED).to_vector().cast_unsigned());
    // No product passes 16, so one 16-bit multiplication multiplies two bytes.
    let left_in_twos: fearless_simd::u16x8<S> = left.bitcast();
    let mut weights = [0; LANES];
    for high in 1..13 {
        // The classes of one higher rank lie together. Each write overwrites the last one's excess.
        let products: u8x16<S> = (left_in_twos * u16::from(left[high])).bitcast();
        // A true comparison is -1, which takes the flush away.
        (products + (suited & suited[high]))
            .store_slice(&mut weights[high * (high - 1) / 2..][..16]);
    }
    ((left * left - left) >> 1).store_slice(&mut weights[UNPAIRED_CLASSES..][..16]);
    weights
}

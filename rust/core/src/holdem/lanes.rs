//! Two cards without their suits are one of 91 rank classes. Vectors have a lane for each.

use fearless_simd::prelude::*;
use fearless_simd::{i8x32, i16x32};

pub(super) use crate::cpu::each;

/// The pairs of different ranks come first among the classes, then the 13 pocket pairs.
pub(super) const UNPAIRED_CLASSES: usize = 78;
pub(super) const CLASSES: usize = 91;
/// The classes, padded to whole vectors.
pub(super) const LANES: usize = 96;

/// One value for each rank class.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Lanes<T>(pub [T; LANES]);

/// The lanes come in parts of one vector of bytes.
pub(super) const PART: usize = 32;
pub(super) const PARTS: usize = LANES / PART;

/// A part in registers, at 8 and at 16 bits a lane. Their arithmetic wraps.
pub(super) type Bytes<S> = i8x32<S>;
pub(super) type Words<S> = i16x32<S>;

impl Lanes<i8> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, part: usize) -> Bytes<S> {
        Bytes::load_array_ref(simd, &self.0.as_chunks().0[part])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, parts: [Bytes<S>; PARTS]) {
        for (lanes, part) in self.0.as_chunks_mut().0.iter_mut().zip(parts) {
            *lanes = *part;
        }
    }
}

#[inline(always)]
pub(super) fn widen<S: Simd>(bytes: Bytes<S>) -> Words<S> {
    let (low, high) = bytes.widen();
    low.combine(high)
}

/// Widens counts from 0 to 255.
#[inline(always)]
pub(super) fn widen_unsigned<S: Simd>(bytes: Bytes<S>) -> Words<S> {
    let (low, high) = bytes.cast_unsigned().widen();
    low.combine(high).cast_signed()
}

/// The lanes of a mask.
#[inline(always)]
pub(super) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The two ranks of each class, the lower first.
pub(super) const CLASS_RANKS: [[usize; 2]; CLASSES] = {
    let mut ranks = [[0; 2]; CLASSES];
    let mut pair = 0;
    while pair < 13 * 13 {
        let (low, high) = (pair / 13, pair % 13);
        if low < high {
            ranks[high * (high - 1) / 2 + low] = [low, high];
        } else if low == high {
            ranks[UNPAIRED_CLASSES + low] = [low, low];
        }
        pair += 1;
    }
    ranks
};

/// The class of two ranks, in either order.
#[inline(always)]
pub(super) fn class_of(a: usize, b: usize) -> usize {
    static CLASS: [u8; 256] = {
        let mut table = [0; 256];
        let mut class = 0;
        while class < CLASSES {
            let [low, high] = CLASS_RANKS[class];
            table[16 * low + high] = class as u8;
            table[16 * high + low] = class as u8;
            class += 1;
        }
        table
    };
    CLASS[(16 * a + b) % 256].into()
}

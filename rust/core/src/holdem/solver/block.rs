//! The solver's sums, laid out for vector arithmetic.

use crate::holdem::lanes::each;

/// `F` sums for each of `L` cards that the dealer may show.
///
/// The limits on the stakes rule out an overflow. The arithmetic wraps all the same, because a build
/// that checks for one could use no vectors.
#[derive(Clone, Copy)]
pub(super) struct Block<const F: usize, const L: usize>([[i64; L]; F]);

/// The inverse modulo 2^64 of each odd number up to 3^6. A flop sees six cards, and each can be
/// dealt in at most four ways.
static INVERSES: [i64; 730] = {
    let (mut inverses, mut odd) = ([0; 730], 1i64);
    while odd < 730 {
        // Newton's method, each step of which doubles the bits that are right.
        let mut inverse = odd;
        while odd.wrapping_mul(inverse) != 1 {
            inverse = inverse.wrapping_mul(2i64.wrapping_sub(odd.wrapping_mul(inverse)));
        }
        inverses[odd as usize] = inverse;
        odd += 2;
    }
    inverses
};

impl<const F: usize, const L: usize> Block<F, L> {
    pub const ZERO: Self = Self([[0; L]; F]);

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [i64; F] {
        each!(field in F => self.0[field][lane])
    }

    /// Takes the first `F` of the sums.
    #[inline(always)]
    pub fn set_lane<const N: usize>(&mut self, lane: usize, sums: [i64; N]) {
        for (field, sum) in self.0.iter_mut().zip(sums) {
            field[lane] = sum;
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for (sum, &more) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *sum = sum.wrapping_add(more);
        }
    }

    #[inline(always)]
    pub fn less(mut self, other: &Self) -> Self {
        for (sum, &less) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *sum = sum.wrapping_sub(less);
        }
        self
    }

    #[inline(always)]
    pub fn max(mut self, other: &Self) -> Self {
        for (sum, &other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *sum = other.max(*sum);
        }
        self
    }

    #[inline(always)]
    pub fn sum(blocks: [&Self; 5]) -> Self {
        let mut sum = *blocks[0];
        for block in &blocks[1..] {
            sum.add(block);
        }
        sum
    }

    /// Multiplies each lane by its weight.
    #[inline(always)]
    pub fn weighted(mut self, weights: [u32; L]) -> Self {
        for field in &mut self.0 {
            for lane in 0..L {
                field[lane] = field[lane].wrapping_mul(weights[lane].into());
            }
        }
        self
    }

    /// Divides each lane by its ways to deal some cards. That leaves no remainder, so a shift and a
    /// multiplication do it, many times more quickly than a division.
    #[inline(always)]
    pub fn divide(&mut self, ways: [u32; L]) {
        for (lane, ways) in ways.into_iter().enumerate() {
            let twos = ways.max(1).trailing_zeros();
            for field in &mut self.0 {
                field[lane] = (field[lane] >> twos).wrapping_mul(INVERSES[ways as usize >> twos]);
            }
        }
    }
}

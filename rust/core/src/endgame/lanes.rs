//! Tables of numbers with eight hands to a vector.

use std::cell::RefCell;
use std::thread::LocalKey;

use fearless_simd::prelude::*;
use fearless_simd::{SimdFloatElement, f32x8, f64x8};

use super::payoffs::Slots;

pub(super) const LANES: usize = 8;

/// Iterations use `f32` for speed. All that is reported is computed again in `f64`.
pub(super) trait Real:
    SimdFloatElement + From<f32> + Into<f64> + Send + Sync + 'static
{
    type Vector<S: Simd>: SimdFloat<S, Element = Self>;

    /// A hand's reach is kept above this, because CPUs are very slow on the tiniest floats.
    const LEAST_REACH: Self;

    fn from_f64(value: f64) -> Self;

    /// Swaps the rows and columns of eight vectors.
    #[inline(always)]
    fn transpose<S: Simd>(rows: [Self::Vector<S>; LANES]) -> [Self::Vector<S>; LANES] {
        transpose(rows)
    }

    /// This thread's room for running sums.
    fn slots() -> &'static LocalKey<RefCell<Box<Slots<Self>>>>;
}

impl Real for f32 {
    type Vector<S: Simd> = f32x8<S>;

    const LEAST_REACH: Self = 1e-12;

    fn from_f64(value: f64) -> Self {
        value as f32
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn transpose<S: Simd>(rows: [f32x8<S>; LANES]) -> [f32x8<S>; LANES] {
        let simd = rows[0].token();
        match simd.level().as_avx2() {
            Some(avx2) => transpose_avx2(avx2, rows.map(f32x8::to_array))
                .map(|row| f32x8::load_array(simd, row)),
            None => transpose(rows),
        }
    }

    fn slots() -> &'static LocalKey<RefCell<Box<Slots<Self>>>> {
        thread_local!(static SLOTS: RefCell<Box<Slots<f32>>> = RefCell::new(Slots::new()));
        &SLOTS
    }
}

impl Real for f64 {
    type Vector<S: Simd> = f64x8<S>;

    const LEAST_REACH: Self = 1e-200;

    fn from_f64(value: f64) -> Self {
        value
    }

    fn slots() -> &'static LocalKey<RefCell<Box<Slots<Self>>>> {
        thread_local!(static SLOTS: RefCell<Box<Slots<f64>>> = RefCell::new(Slots::new()));
        &SLOTS
    }
}

/// A vector in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub(super) struct Lanes<T>(pub [T; LANES]);

impl<T: Real> Lanes<T> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> T::Vector<S> {
        SimdBase::from_slice(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: T::Vector<S>) {
        vector.store_slice(&mut self.0);
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, vector: T::Vector<S>) {
        self.store::<S>(self.load(vector.token()) + vector);
    }
}

impl Lanes<f32> {
    #[inline(always)]
    pub fn load_as<S: Simd, T: Real>(&self, simd: S) -> T::Vector<S> {
        let mut widened = Lanes::<T>::default();
        for (wide, &narrow) in widened.0.iter_mut().zip(&self.0) {
            *wide = narrow.into();
        }
        widened.load(simd)
    }
}

#[inline(always)]
fn transpose<S: Simd, V: SimdBase<S>>(mut rows: [V; LANES]) -> [V; LANES] {
    for _ in 0..3 {
        let before = rows;
        for row in 0..4 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + 4]);
        }
    }
    rows
}

// AVX2 shuffles within halves of a vector, so the portable way takes it twice the instructions.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn transpose_avx2(avx2: Avx2, rows: [[f32; LANES]; LANES]) -> [[f32; LANES]; LANES] {
        use std::arch::x86_64::*;
        let mut wide = [_mm256_setzero_ps(); LANES];
        for (wide, row) in wide.iter_mut().zip(rows) {
            *wide = f32x8::load_array(avx2, row).into();
        }
        for row in 0..4 {
            let (a, b) = (wide[row], wide[row + 4]);
            wide[row] = _mm256_permute2f128_ps::<0x20>(a, b);
            wide[row + 4] = _mm256_permute2f128_ps::<0x31>(a, b);
        }
        for (a, b) in [(0, 2), (1, 3), (4, 6), (5, 7), (0, 1), (2, 3), (4, 5), (6, 7)] {
            (wide[a], wide[b]) =
                (_mm256_unpacklo_ps(wide[a], wide[b]), _mm256_unpackhi_ps(wide[a], wide[b]));
        }
        let mut columns = rows;
        for (column, wide) in columns.iter_mut().zip(wide) {
            *column = f32x8::simd_from(avx2, wide).to_array();
        }
        columns
    }
);

/// A number for each hand and column. A column is a run of blocks, each of eight hands.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Table<T> {
    pub blocks: usize,
    pub cells: Vec<Lanes<T>>,
}

impl<T: Real> Table<T> {
    pub fn zeros(hands: usize, columns: usize) -> Self {
        let blocks = hands.div_ceil(LANES);
        Self { blocks, cells: vec![Lanes::default(); blocks * columns] }
    }

    pub fn of_column(numbers: &[f64]) -> Self {
        let mut table = Self::zeros(numbers.len(), 1);
        table.column_mut(0).iter_mut().zip(numbers).for_each(|(cell, &n)| *cell = T::from_f64(n));
        table
    }

    /// Makes room for a table of this size, and leaves in it whatever was there.
    #[inline(always)]
    pub fn reshape(&mut self, hands: usize, columns: usize) {
        self.blocks = hands.div_ceil(LANES);
        self.cells.resize(self.cells.len().max(self.blocks * columns), Lanes::default());
    }

    /// Becomes a table of zeros, in the memory that it has.
    #[inline(always)]
    pub fn reset(&mut self, hands: usize, columns: usize) {
        self.blocks = hands.div_ceil(LANES);
        self.cells.clear();
        self.cells.resize(self.blocks * columns, Lanes::default());
    }

    #[inline(always)]
    pub fn run(&self, first: usize, columns: usize) -> &[Lanes<T>] {
        &self.cells[first * self.blocks..][..columns * self.blocks]
    }

    #[inline(always)]
    pub fn run_mut(&mut self, first: usize, columns: usize) -> &mut [Lanes<T>] {
        &mut self.cells[first * self.blocks..][..columns * self.blocks]
    }

    /// The column `before`, and a run of later ones.
    #[inline(always)]
    pub fn split(
        &mut self,
        before: usize,
        first: usize,
        columns: usize,
    ) -> (&mut [Lanes<T>], &mut [Lanes<T>]) {
        let (earlier, later) = self.cells.split_at_mut(first * self.blocks);
        (&mut earlier[before * self.blocks..][..self.blocks], &mut later[..columns * self.blocks])
    }

    /// A number for each hand, and then the padding of the last block.
    #[inline(always)]
    pub fn column(&self, column: usize) -> &[T] {
        let blocks = self.run(column, 1);
        // SAFETY: `Lanes` is `repr(C)` around an array of 32 or 64 bytes, so it has no padding.
        unsafe { std::slice::from_raw_parts(blocks.as_ptr().cast(), blocks.len() * LANES) }
    }

    #[inline(always)]
    pub fn column_mut(&mut self, column: usize) -> &mut [T] {
        let blocks = self.run_mut(column, 1);
        // SAFETY: as in `column`, and the result borrows the table for as long as `blocks` did.
        unsafe { std::slice::from_raw_parts_mut(blocks.as_mut_ptr().cast(), blocks.len() * LANES) }
    }
}

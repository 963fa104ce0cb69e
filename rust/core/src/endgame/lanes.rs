//! Tables of numbers with eight hands to a vector.

use fearless_simd::prelude::*;
use fearless_simd::{SimdFloatElement, f32x8, f64x8};

pub(super) const LANES: usize = 8;

/// Iterations use `f32` for speed. All that is reported is computed again in `f64`.
pub(super) trait Real: SimdFloatElement + Default {
    type Vector<S: Simd>: SimdFloat<S, Element = Self>;

    fn from_f64(value: f64) -> Self;
}

impl Real for f32 {
    type Vector<S: Simd> = f32x8<S>;

    fn from_f64(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    type Vector<S: Simd> = f64x8<S>;

    fn from_f64(value: f64) -> Self {
        value
    }
}

/// A vector in memory.
#[derive(Clone, Copy, Debug, Default)]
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

/// Swaps the rows and columns of eight vectors.
#[inline(always)]
pub(super) fn transpose<S: Simd, V: SimdBase<S>>(mut rows: [V; LANES]) -> [V; LANES] {
    for _ in 0..3 {
        let before = rows;
        for row in 0..4 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + 4]);
        }
    }
    rows
}

/// A number for each hand and column. A block holds all the columns of eight hands.
#[derive(Clone, Debug)]
pub(super) struct Table<T> {
    columns: usize,
    cells: Vec<Lanes<T>>,
}

impl<T: Real> Table<T> {
    pub fn zeros(hands: usize, columns: usize) -> Self {
        Self { columns, cells: vec![Lanes::default(); hands.div_ceil(LANES) * columns] }
    }

    pub fn clear(&mut self) {
        self.cells.fill(Lanes::default());
    }

    pub fn get(&self, hand: usize, column: usize) -> T {
        self.cells[hand / LANES * self.columns + column].0[hand % LANES]
    }

    pub fn set(&mut self, hand: usize, column: usize, value: T) {
        self.cells[hand / LANES * self.columns + column].0[hand % LANES] = value;
    }

    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = &[Lanes<T>]> {
        self.cells.chunks_exact(self.columns)
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut [Lanes<T>]> {
        self.cells.chunks_exact_mut(self.columns)
    }
}

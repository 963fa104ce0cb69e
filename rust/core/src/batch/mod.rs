//! Work on many rows at once, in parallel.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::ops::Range;

use fearless_simd::Simd;
use rayon::prelude::*;

use crate::cpu::{CpuPath, Job};
use crate::{Error, Evaluator, Hand, Stop};

/// A table of card ids in any storage. It is read a few rows at a time, so it is never copied whole.
pub trait CardRows: Sync {
    /// The number of cards in a row.
    fn width(&self) -> usize;

    /// The ids of these rows, one row after another, borrowed or written to `buffer`. A value that
    /// is no card must come back as a byte above 51.
    fn read<'a>(&'a self, rows: Range<usize>, buffer: &'a mut Vec<u8>) -> &'a [u8];
}

impl<const WIDTH: usize> CardRows for Vec<[u8; WIDTH]> {
    fn width(&self) -> usize {
        WIDTH
    }

    fn read<'a>(&'a self, rows: Range<usize>, _: &'a mut Vec<u8>) -> &'a [u8] {
        self[rows].as_flattened()
    }
}

/// Rows of no cards.
impl CardRows for () {
    fn width(&self) -> usize {
        0
    }

    fn read<'a>(&'a self, _: Range<usize>, _: &'a mut Vec<u8>) -> &'a [u8] {
        &[]
    }
}

/// The first row of a batch that holds an unknown or repeated card, or has the wrong width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BadRow(pub usize);

/// Calls `fill` in parallel on chunks of `out`, which has `columns` values for each row. `fill`
/// names a bad row by its place in the chunk, and may keep buffers between chunks.
pub fn fill_chunks<T: Send, Buffers: Default>(
    out: &mut [T],
    columns: usize,
    chunk_rows: usize,
    stop: &Stop,
    fill: impl Fn(Range<usize>, &mut [T], &mut Buffers) -> Result<(), BadRow> + Sync,
) -> Result<(), BadRow> {
    // The first chunk that ends the work gives its result, and later chunks are skipped.
    out.par_chunks_mut(chunk_rows * columns)
        .enumerate()
        .map_init(Default::default, |buffers, (index, chunk)| {
            if stop.is_requested() {
                return Some(Ok(()));
            }
            let start = index * chunk_rows;
            let result = fill(start..start + chunk.len() / columns, chunk, buffers);
            result.err().map(|BadRow(row)| Err(BadRow(start + row)))
        })
        .find_map_first(|ending| ending)
        .unwrap_or(Ok(()))
}

/// Refuses rows that are too short or too long to evaluate.
pub fn check_hand_size(cards: &dyn CardRows) -> Result<(), Error> {
    if (5..=7).contains(&cards.width()) { Ok(()) } else { Err(Error::HandSize(cards.width())) }
}

/// Writes the strength of each row of five to seven cards, until `out` is full.
pub fn evaluate(cards: &dyn CardRows, out: &mut [i16], stop: &Stop) -> Result<(), BadRow> {
    fill_chunks(out, 1, 4096, stop, |rows, out, buffer| {
        let (path, ids) = (CpuPath::detect(), cards.read(rows, buffer));
        match cards.width() {
            5 => path.run(Evaluate::<5>(ids, out)),
            6 => path.run(Evaluate::<6>(ids, out)),
            7 => path.run(Evaluate::<7>(ids, out)),
            _ => Err(BadRow(0)),
        }
    })
}

/// A job so that checking a row, which counts its cards, has an instruction for that.
struct Evaluate<'a, const WIDTH: usize>(&'a [u8], &'a mut [i16]);

impl<const WIDTH: usize> Job for Evaluate<'_, WIDTH> {
    type Output = Result<(), BadRow>;

    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let (Self(ids, out), evaluator) = (self, Evaluator::get());
        #[cfg(not(target_arch = "x86_64"))]
        let done = 0;
        #[cfg(target_arch = "x86_64")]
        let done = match simd.level().as_avx2() {
            Some(avx2) => avx2::evaluate::<WIDTH>(avx2, evaluator, ids, out),
            None => 0,
        };
        for (row, (ids, strength)) in
            ids.as_chunks::<WIDTH>().0.iter().zip(out).enumerate().skip(done)
        {
            let hand = Hand::from_unchecked_ids(ids);
            if hand.len() != WIDTH {
                return Err(BadRow(row));
            }
            *strength = evaluator.strength(hand).value() as i16;
        }
        Ok(())
    }
}

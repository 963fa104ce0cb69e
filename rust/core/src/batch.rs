//! Work on many rows at once, in parallel.

use std::ops::Range;

use fearless_simd::prelude::*;
use once_cell::race::OnceBox;
use rayon::prelude::*;

use crate::columns::{Columns, ROWS, fill_in_groups, rank_index};
use crate::cpu::{CpuPath, Job};
use crate::evaluator::rank_multisets;
use crate::{Error, Evaluator, Hand, Stop};

/// A table of card ids in any storage. It is read a few rows at a time, so it is never copied whole.
pub trait CardRows: Sync {
    /// The number of cards in a row.
    fn width(&self) -> usize;

    /// The ids of these rows, one row after another, borrowed or written to `buffer`. A value that
    /// is no card must come back as a byte above 51. Storage that can change must not be borrowed.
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
pub fn evaluate(
    path: CpuPath,
    cards: &dyn CardRows,
    out: &mut [i16],
    stop: &Stop,
) -> Result<(), BadRow> {
    fill_chunks(out, 1, 4096, stop, |rows, out, buffer| {
        fill_in_groups([cards.read(rows, buffer)], out, |[ids], out| match cards.width() {
            5 => path.run(Evaluate::<5>(ids, out)),
            6 => path.run(Evaluate::<6>(ids, out)),
            7 => path.run(Evaluate::<7>(ids, out)),
            _ => Err(BadRow(0)),
        })
    })
}

/// The strength of hands of five, six or seven cards without a flush, by their [`rank_index`].
fn strengths_by_index(cards: usize) -> &'static [i16; 1 << 16] {
    static TABLES: [OnceBox<[i16; 1 << 16]>; 3] = [const { OnceBox::new() }; 3];
    TABLES[cards - 5].get_or_init(|| {
        let (mut table, evaluator) = (Box::new([0; 1 << 16]), Evaluator::get());
        for counts in rank_multisets(cards as u64) {
            table[rank_index(counts)] = evaluator.rank_strength(counts).value() as i16;
        }
        table
    })
}

/// Evaluates 32 hands at a time by their sorted ranks. The few flushes are looked up apart.
struct Evaluate<'a, const WIDTH: usize>(&'a [u8], &'a mut [i16]);

impl<const WIDTH: usize> Job for Evaluate<'_, WIDTH> {
    type Output = Result<(), BadRow>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let (evaluator, strengths) = (Evaluator::get(), strengths_by_index(WIDTH));
        let groups = self.0.as_chunks::<WIDTH>().0.as_chunks().0;
        for (group, (hands, out)) in groups.iter().zip(self.1.as_chunks_mut::<ROWS>().0).enumerate()
        {
            let cards = Columns::sorted(simd, hands);
            if cards.bad_rows().any_true() {
                let lane = cards.bad_rows().to_bitmask().trailing_zeros() as usize;
                return Err(BadRow(group * ROWS + lane));
            }
            let (indices, mut flushes) = (cards.rank_indices(), cards.flushes());
            // Without this the indices are taken from their vectors one by one, which is slower.
            for (out, &index) in out.iter_mut().zip(std::hint::black_box(&indices)) {
                *out = strengths[usize::from(index)];
            }
            while flushes != 0 {
                let lane = flushes.trailing_zeros() as usize % ROWS;
                let hand = Hand::from_unchecked_ids(&hands[lane]);
                out[lane] = evaluator.strength(hand).value() as i16;
                flushes &= flushes - 1;
            }
        }
        Ok(())
    }
}

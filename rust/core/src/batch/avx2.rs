//! Evaluates 32 hands at a time by their sorted ranks. The few flushes are looked up apart.

use fearless_simd::x86::Avx2;
use once_cell::race::OnceBox;

use crate::columns::{Columns, ROWS, rank_index};
use crate::evaluator::rank_multisets;
use crate::{Evaluator, Hand};

/// The strength of hands of five, six or seven cards without a flush, by their index.
fn strengths(evaluator: &Evaluator, cards: usize) -> &'static [i16; 1 << 16] {
    static TABLES: [OnceBox<[i16; 1 << 16]>; 3] = [const { OnceBox::new() }; 3];
    TABLES[cards - 5].get_or_init(|| {
        let mut table = Box::new([0; 1 << 16]);
        for counts in rank_multisets(cards as u64) {
            table[rank_index(counts)] = evaluator.rank_strength(counts).value() as i16;
        }
        table
    })
}

/// Evaluates whole groups of 32 rows until one has a bad row, and gives the number of rows done.
#[inline(always)]
pub(super) fn evaluate<const WIDTH: usize>(
    avx2: Avx2,
    evaluator: &Evaluator,
    ids: &[u8],
    out: &mut [i16],
) -> usize {
    let (strengths, mut done) = (strengths(evaluator, WIDTH), 0);
    let groups = ids.as_chunks::<WIDTH>().0.as_chunks::<ROWS>().0;
    for (hands, out) in groups.iter().zip(out.as_chunks_mut::<ROWS>().0) {
        let Some(cards) = Columns::sorted(avx2, hands) else { break };
        let (indices, mut flushes) = (cards.rank_indices(), cards.flushes());
        // Without this the indices are taken from their vectors one by one, which is slower.
        for (out, &index) in out.iter_mut().zip(std::hint::black_box(&indices)) {
            *out = strengths[usize::from(index)];
        }
        while flushes != 0 {
            let lane = flushes.trailing_zeros() as usize;
            out[lane] = evaluator.strength(Hand::from_unchecked_ids(&hands[lane])).value() as i16;
            flushes &= flushes - 1;
        }
        done += ROWS;
    }
    done
}

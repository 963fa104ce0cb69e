//! [`Located::set_lane`] for a whole part at once, with a lane for each river.

use std::arch::x86_64::*;
use std::mem::transmute;

use fearless_simd::x86::Avx2;

use super::batch::Located;
use super::deck;
use crate::columns::{Columns, table};
use crate::cpu::prefetch;
use crate::holdem::lanes::{PART, UNPAIRED_CLASSES};
use crate::holdem::tables::Tables;

/// By the board's cards of the flush suit, in both halves of a byte: what these cards of a rank add
/// to a [`deck`].
const fn added_by(cards: u64, suited: u16) -> __m256i {
    let (mut bytes, mut on_board) = ([0; 16], 0);
    while on_board <= 5 {
        bytes[on_board] = 0x11 * deck(cards, suited, on_board) as u8;
        on_board += 1;
    }
    table(bytes)
}
const SUITED_CARD: __m256i = added_by(1, 1);
const OTHER_CARD: __m256i = added_by(1, 0);
const WHOLE_RANK: __m256i = added_by(4, 1);

/// The half of a deck's byte that a card's rank has, by the card's low four bits.
const HALF: __m256i =
    table([15, 15, 15, 15, 240, 240, 240, 240, 15, 15, 15, 15, 240, 240, 240, 240]);
/// The first class with each higher rank.
const FIRST_CLASS: __m256i = table([0, 0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 0, 0, 0]);

/// Finds the rivers, unless a card is unknown or repeated.
#[inline(always)]
pub(super) fn locate<'a>(
    avx2: Avx2,
    tables: &'a Tables,
    holes: &[[u8; 2]; PART],
    boards: &[[u8; 5]; PART],
    located: &mut Located<'a>,
) -> Option<()> {
    let (hole, board) = (Columns::sorted(avx2, holes)?, Columns::sorted(avx2, boards)?);
    // Without `black_box` the indices are taken from their vectors one by one, which is slower.
    for (row, &index) in located.rows.iter_mut().zip(std::hint::black_box(&board.rank_indices())) {
        *row = tables.boards.row_by_rank_index(index);
        prefetch(*row);
    }
    // SAFETY: an `Avx2` proves that the CPU has AVX2. The transmutations are between plain numbers
    // of the same size, and each store is to two whole pairs of decks.
    unsafe {
        let (zero, low_half) = (_mm256_setzero_si256(), _mm256_set1_epi8(0xf));
        let mut repeated = zero;
        for held in hole.ids() {
            for card in board.ids() {
                repeated = _mm256_or_si256(repeated, _mm256_cmpeq_epi8(held, card));
            }
        }
        if _mm256_movemask_epi8(repeated) != 0 {
            return None;
        }

        let [low, high] = hole.ranks();
        let pockets = _mm256_set1_epi8(UNPAIRED_CLASSES as i8);
        let first = _mm256_blendv_epi8(
            _mm256_shuffle_epi8(FIRST_CLASS, high),
            pockets,
            _mm256_cmpeq_epi8(low, high),
        );
        located.classes = transmute::<__m256i, [u8; PART]>(_mm256_add_epi8(first, low));

        let (counts, mut on_board, mut suit) = (board.suit_counts(), zero, zero);
        for candidate in 0..4 {
            let both = counts[candidate / 2];
            let count = _mm256_and_si256(
                if candidate % 2 == 0 { both } else { _mm256_srli_epi16(both, 4) },
                low_half,
            );
            let is_draw = _mm256_cmpgt_epi8(count, _mm256_set1_epi8(2));
            on_board = _mm256_or_si256(on_board, _mm256_and_si256(is_draw, count));
            suit =
                _mm256_or_si256(suit, _mm256_and_si256(is_draw, _mm256_set1_epi8(candidate as i8)));
        }
        located.draws =
            transmute::<__m256i, [u8; PART]>(_mm256_or_si256(_mm256_slli_epi16(on_board, 2), suit));

        // A vector for each byte of the decks, which is two ranks.
        let mut bytes = [_mm256_shuffle_epi8(WHOLE_RANK, on_board); 8];
        (bytes[6], bytes[7]) = (_mm256_and_si256(bytes[6], low_half), zero);
        let added =
            [_mm256_shuffle_epi8(OTHER_CARD, on_board), _mm256_shuffle_epi8(SUITED_CARD, on_board)];
        let ([a, b], [c, d, e, f, g], mut suited) = (hole.ids(), board.ids(), zero);
        for card in [a, b, c, d, e, f, g] {
            let is_suited = _mm256_cmpeq_epi8(_mm256_and_si256(card, _mm256_set1_epi8(3)), suit);
            suited = _mm256_sub_epi8(suited, is_suited);
            let taken = _mm256_and_si256(
                _mm256_blendv_epi8(added[0], added[1], is_suited),
                _mm256_shuffle_epi8(HALF, card),
            );
            let first_of_byte = _mm256_and_si256(card, _mm256_set1_epi8(!7));
            for (at, byte) in (0..7).zip(&mut bytes) {
                let is_here = _mm256_cmpeq_epi8(first_of_byte, _mm256_set1_epi8(8 * at));
                *byte = _mm256_sub_epi8(*byte, _mm256_and_si256(is_here, taken));
            }
        }
        located.suited = transmute::<__m256i, [i8; PART]>(_mm256_and_si256(
            suited,
            _mm256_cmpgt_epi8(on_board, zero),
        ));

        // Three rounds of interleaving give each river its eight bytes.
        for _ in 0..3 {
            let before = bytes;
            for at in 0..4 {
                bytes[2 * at] = _mm256_unpacklo_epi8(before[at], before[4 + at]);
                bytes[2 * at + 1] = _mm256_unpackhi_epi8(before[at], before[4 + at]);
            }
        }
        let pairs = located.decks.as_chunks_mut::<2>().0;
        for (at, decks) in bytes.into_iter().enumerate() {
            let [first, second] = pairs.get_disjoint_mut([at, 8 + at]).ok()?;
            _mm256_storeu2_m128i(second.as_mut_ptr().cast(), first.as_mut_ptr().cast(), decks);
        }
    }
    Some(())
}

//! Evaluates 32 hands at a time, with a lane for each hand.
//!
//! Sorting a hand's cards does two jobs. A repeated card ends up beside its twin, and sorted ranks
//! have a dense index, a sum of binomial coefficients, which needs no hash. Flushes are looked up apart.

use std::arch::x86_64::*;
use std::mem::transmute;

use fearless_simd::x86::Avx2;
use once_cell::race::OnceBox;

use crate::evaluator::{rank_multisets, ranks_of};
use crate::{Evaluator, Hand};

const LANES: usize = 32;

/// A table for a shuffle, which looks each half of a vector up in its own 16 bytes.
const fn table(bytes: [u8; 16]) -> __m256i {
    // SAFETY: the sizes agree, and any bytes are a valid vector.
    unsafe { transmute([bytes; 2]) }
}

/// What a rank adds to the index as the card in this place, counted from the lowest.
const fn index_term(place: usize, rank: usize) -> usize {
    let (mut ways, mut chosen) = (1, 0);
    while chosen <= place {
        ways = ways * (rank + chosen) / (chosen + 1);
        chosen += 1;
    }
    ways
}

/// The low and the high byte of each place's [`index_term`].
const INDEX_TERMS: [[__m256i; 2]; 7] = {
    let (mut tables, mut place) = ([[table([0; 16]); 2]; 7], 0);
    while place < 7 {
        let (mut low, mut high, mut rank) = ([0; 16], [0; 16], 0);
        while rank < 13 {
            [low[rank], high[rank]] = (index_term(place, rank) as u16).to_le_bytes();
            rank += 1;
        }
        tables[place] = [table(low), table(high)];
        place += 1;
    }
    tables
};

/// Four-bit counters for clubs and diamonds, and for hearts and spades, by a card's low four bits.
const SUIT_COUNTERS: [__m256i; 2] = [
    table([1, 16, 0, 0, 1, 16, 0, 0, 1, 16, 0, 0, 1, 16, 0, 0]),
    table([0, 0, 1, 16, 0, 0, 1, 16, 0, 0, 1, 16, 0, 0, 1, 16]),
];

/// Sixteen rows are `WIDTH` blocks of 16 bytes. These pick each column's cards from each block.
const fn column_pickers<const WIDTH: usize>() -> [[__m256i; WIDTH]; WIDTH] {
    // A shuffle looks up zero for an index with the top bit.
    let (mut bytes, mut card) = ([[[0x80; 16]; WIDTH]; WIDTH], 0);
    while card < 16 * WIDTH {
        bytes[card % WIDTH][card / 16][card / WIDTH] = (card % 16) as u8;
        card += 1;
    }
    let (mut pickers, mut entry) = ([[table([0; 16]); WIDTH]; WIDTH], 0);
    while entry < WIDTH * WIDTH {
        pickers[entry / WIDTH][entry % WIDTH] = table(bytes[entry / WIDTH][entry % WIDTH]);
        entry += 1;
    }
    pickers
}

/// The strength of hands of five, six or seven cards without a flush, by their index.
fn strengths(evaluator: &Evaluator, cards: usize) -> &'static [i16; 1 << 16] {
    static TABLES: [OnceBox<[i16; 1 << 16]>; 3] = [const { OnceBox::new() }; 3];
    TABLES[cards - 5].get_or_init(|| {
        let mut table = Box::new([0; 1 << 16]);
        for counts in rank_multisets(cards as u64) {
            let copies = |rank| std::iter::repeat_n(rank, (counts >> (4 * rank) & 0xf) as usize);
            let terms =
                (0..).zip(ranks_of(0x1fff).flat_map(copies)).map(|(at, rank)| index_term(at, rank));
            table[terms.sum::<usize>()] = evaluator.rank_strength(counts).value() as i16;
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
    let groups = ids.as_chunks::<WIDTH>().0.as_chunks::<LANES>().0;
    for (hands, out) in groups.iter().zip(out.as_chunks_mut::<LANES>().0) {
        let Some((indices, mut flushes)) = index(avx2, hands) else { break };
        // Without this the indices are taken from their vectors one by one, which is slower.
        for (out, &index) in out.iter_mut().zip(std::hint::black_box(&indices)) {
            *out = strengths[usize::from(index)];
        }
        while flushes != 0 {
            let lane = flushes.trailing_zeros() as usize;
            out[lane] = evaluator.strength(Hand::from_unchecked_ids(&hands[lane])).value() as i16;
            flushes &= flushes - 1;
        }
        done += LANES;
    }
    done
}

/// Each hand's index and a mask of the flushes, unless a card is unknown or repeated.
#[inline(always)]
fn index<const WIDTH: usize>(_: Avx2, hands: &[[u8; WIDTH]; LANES]) -> Option<([u16; LANES], u32)> {
    let blocks = hands.as_flattened().as_chunks::<16>().0;
    // SAFETY: an `Avx2` proves that the CPU has AVX2. Each load is of one whole block, and the
    // transmutation is between plain numbers of the same size.
    unsafe {
        let mut cards = [_mm256_setzero_si256(); WIDTH];
        for block in 0..WIDTH {
            let bytes = _mm256_loadu2_m128i(
                blocks[WIDTH + block].as_ptr().cast(),
                blocks[block].as_ptr().cast(),
            );
            for (card, pickers) in cards.iter_mut().zip(&const { column_pickers::<WIDTH>() }) {
                *card = _mm256_or_si256(*card, _mm256_shuffle_epi8(bytes, pickers[block]));
            }
        }

        // The shortest sorting network for seven. Its steps among the first five or six sort those.
        macro_rules! order {
            ($($low:literal $high:literal),*) => {$(
                if let (Some(&low), Some(&high)) = (cards.get($low), cards.get($high)) {
                    cards[$low % WIDTH] = _mm256_min_epu8(low, high);
                    cards[$high % WIDTH] = _mm256_max_epu8(low, high);
                }
            )*};
        }
        order!(0 6, 2 3, 4 5, 0 2, 1 4, 3 6, 0 1, 2 5, 3 4, 1 2, 4 6, 2 3, 4 5, 1 2, 3 4, 5 6);

        // The top bit of a lane says that its row is bad.
        let mut bad = _mm256_adds_epu8(cards[WIDTH - 1], _mm256_set1_epi8(127 - 51));
        for pair in cards.windows(2) {
            bad = _mm256_or_si256(bad, _mm256_cmpeq_epi8(pair[0], pair[1]));
        }
        if _mm256_movemask_epi8(bad) != 0 {
            return None;
        }

        // The counters start at three, so that a fifth card sets their top bit.
        let (mut suits, mut sums) = ([_mm256_set1_epi8(0x33); 2], [_mm256_setzero_si256(); 2]);
        for (card, [low, high]) in cards.into_iter().zip(INDEX_TERMS) {
            for (suits, counters) in suits.iter_mut().zip(SUIT_COUNTERS) {
                *suits = _mm256_add_epi8(*suits, _mm256_shuffle_epi8(counters, card));
            }
            let rank = _mm256_and_si256(_mm256_srli_epi16(card, 2), _mm256_set1_epi8(0xf));
            let (low, high) = (_mm256_shuffle_epi8(low, rank), _mm256_shuffle_epi8(high, rank));
            sums[0] = _mm256_add_epi16(sums[0], _mm256_unpacklo_epi8(low, high));
            sums[1] = _mm256_add_epi16(sums[1], _mm256_unpackhi_epi8(low, high));
        }
        let fives = _mm256_or_si256(suits[0], suits[1]);
        let flushes = _mm256_movemask_epi8(_mm256_or_si256(fives, _mm256_slli_epi16(fives, 4)));
        let in_order = [
            _mm256_permute2x128_si256(sums[0], sums[1], 0x20),
            _mm256_permute2x128_si256(sums[0], sums[1], 0x31),
        ];
        Some((transmute::<[__m256i; 2], [u16; LANES]>(in_order), flushes as u32))
    }
}

//! The river's tally in AVX2: a row is three vectors.

use std::arch::x86_64::*;
use std::mem::transmute;

use fearless_simd::x86::Avx2;

use super::{SUITED, Tally};
use crate::holdem::lanes::{CLASS_RANKS, CLASSES, LANES, Lanes, each};
use crate::holdem::places::Place;

// There is no byte multiplication, so the number of holdings in a class comes from adding a code
// for each of its ranks. The code's low four bits are a logarithm: one for each factor of two, and
// six for a factor of three. A pocket pair adds `PAIRED` in place of its second rank.
const LOGARITHMS: [u8; 5] = [NO_CARDS, 0, 1, 6, 2];
const PAIRED: u8 = 9;
/// A shuffle looks up zero for an index with the top bit.
const NO_CARDS: u8 = 0x80;
const SUITED_CODE: u8 = 0x20;
/// Past the ace, the deck is given one more rank, with a number of cards whose code is `PAIRED`.
const PAIRED_RANK: u8 = 13;
const PAIRED_CARDS: u8 = 5;

/// The code of each four bits of a deck, and the holdings for each sum of two codes.
const CODES_AND_WEIGHTS: [__m256i; 2] = {
    let (mut codes, mut weights) = ([0; 16], [0; 16]);
    (codes[0], codes[PAIRED_CARDS as usize]) = (NO_CARDS, PAIRED);
    let mut pair = 0;
    while pair < 16 {
        let (a, b) = (1 + pair / 4, 1 + pair % 4);
        (codes[a], codes[a + SUITED as usize]) = (LOGARITHMS[a], LOGARITHMS[a] + SUITED_CODE);
        weights[(LOGARITHMS[a] + LOGARITHMS[b]) as usize] = (a * b) as u8;
        weights[(LOGARITHMS[a] + PAIRED) as usize] = (a * (a - 1) / 2) as u8;
        pair += 1;
    }
    // SAFETY: the sizes agree, and any bytes are valid vectors.
    unsafe { transmute([codes, codes, weights, weights]) }
};

/// Shuffle controls that pick the two ranks of each class. The padding picks a rank with no cards.
const RANKS: [[__m256i; 3]; 2] = {
    let mut controls = [[15; LANES]; 2];
    let mut class = 0;
    while class < CLASSES {
        let [low, high] = CLASS_RANKS[class];
        controls[0][class] = low as u8;
        controls[1][class] = if low == high { PAIRED_RANK } else { high as u8 };
        class += 1;
    }
    // SAFETY: the sizes agree, and any bytes are valid vectors.
    unsafe { transmute(controls) }
};

/// The number of holdings in each class.
#[inline(always)]
fn weights(_: Avx2, deck: u64) -> [__m256i; 3] {
    let [codes, weights_by_sum] = CODES_AND_WEIGHTS;
    // SAFETY: an `Avx2` proves that the CPU has AVX2.
    unsafe {
        let paired = _mm256_set1_epi64x(i64::from(PAIRED_CARDS) << (4 * PAIRED_RANK));
        let nibbles = _mm256_add_epi8(_mm256_set1_epi64x(deck as i64), paired);
        let bytes = _mm256_unpacklo_epi8(nibbles, _mm256_srli_epi64(nibbles, 4));
        let codes = _mm256_shuffle_epi8(codes, _mm256_and_si256(bytes, _mm256_set1_epi8(0xf)));
        let mut weights = [_mm256_setzero_si256(); 3];
        for (vector, weights) in weights.iter_mut().enumerate() {
            let sum = _mm256_adds_epu8(
                _mm256_shuffle_epi8(codes, RANKS[0][vector]),
                _mm256_shuffle_epi8(codes, RANKS[1][vector]),
            );
            // A true comparison is -1, which takes the flush away.
            let suited = _mm256_cmpgt_epi8(sum, _mm256_set1_epi8(2 * SUITED_CODE as i8 - 1));
            *weights = _mm256_add_epi8(_mm256_shuffle_epi8(weights_by_sum, sum), suited);
        }
        weights
    }
}

/// A river's steps are one long chain. With a loop for each step, the CPU overlaps more rivers.
#[inline(always)]
pub(super) fn tally<const N: usize>(
    avx2: Avx2,
    rows: &[&Lanes<i8>; N],
    decks: &[u64; N],
    places: &[i8; N],
) -> [Tally; N] {
    let weights = each!(at in N => weights(avx2, decks[at]));
    let quarters = each!(at in N => quarters(avx2, rows[at], weights[at], Place(places[at])));
    each!(at in N => Tally(quarters[at].iter().sum()))
}

/// Four numbers that add up to a river's [`Tally`].
#[inline(always)]
fn quarters(_: Avx2, row: &Lanes<i8>, weights: [__m256i; 3], player: Place) -> [u64; 4] {
    // SAFETY: an `Avx2` proves that the CPU has AVX2. The transmutations are between plain numbers
    // of the same size.
    unsafe {
        let row = transmute::<Lanes<i8>, [__m256i; 3]>(*row);
        let (player, pair) = (_mm256_set1_epi8(player.0), _mm256_set1_epi8(Place::PAIR.0));
        let next = _mm256_add_epi8(player, _mm256_set1_epi8(1));
        let zero = _mm256_setzero_si256();
        let mut sums = [zero; 3];
        for (places, weights) in row.into_iter().zip(weights) {
            let tests = [
                _mm256_cmpgt_epi8(player, places),
                _mm256_cmpgt_epi8(next, places),
                _mm256_cmpgt_epi8(pair, places),
            ];
            for (sum, test) in sums.iter_mut().zip(tests) {
                *sum = _mm256_add_epi8(*sum, _mm256_and_si256(test, weights));
            }
        }
        // The three sums finish together, as 16-bit fields of one integer.
        transmute::<__m256i, [u64; 4]>(_mm256_or_si256(
            _mm256_sad_epu8(sums[0], zero),
            _mm256_or_si256(
                _mm256_slli_epi64(_mm256_sad_epu8(sums[1], zero), 16),
                _mm256_slli_epi64(_mm256_sad_epu8(sums[2], zero), 32),
            ),
        ))
    }
}

//! Rows of card ids turned on their side for AVX2: a vector for each column, and a lane for each row.
//!
//! Sorting a row's cards does two jobs. A repeated card ends up beside its twin, and sorted ranks
//! have a dense index, a sum of binomial coefficients, which needs no hash.

use std::arch::x86_64::*;
use std::mem::transmute;

use fearless_simd::x86::Avx2;

pub(crate) const ROWS: usize = 32;

/// A table for a shuffle, which looks each half of a vector up in its own 16 bytes.
pub(crate) const fn table(bytes: [u8; 16]) -> __m256i {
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

/// What [`Columns::rank_indices`] gives for these rank counts.
pub(crate) fn rank_index(rank_counts: u64) -> usize {
    let copies = |rank| std::iter::repeat_n(rank, (rank_counts >> (4 * rank) & 0xf) as usize);
    (0..).zip((0..13).flat_map(copies)).map(|(place, rank)| index_term(place, rank)).sum()
}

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

/// Up to seven columns. Only an `Avx2` can make them, so they prove that the CPU has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Columns<const WIDTH: usize>([__m256i; WIDTH]);

impl<const WIDTH: usize> Columns<WIDTH> {
    /// Reads the rows and sorts the cards of each, unless a card is unknown or repeated in its row.
    #[inline(always)]
    pub fn sorted(_: Avx2, rows: &[[u8; WIDTH]; ROWS]) -> Option<Self> {
        let blocks = rows.as_flattened().as_chunks::<16>().0;
        // SAFETY: an `Avx2` proves that the CPU has AVX2, and each load is of one whole block.
        unsafe {
            let mut cards = [_mm256_setzero_si256(); WIDTH];
            for block in 0..WIDTH {
                let (first, second) = (blocks[block].as_ptr(), blocks[WIDTH + block].as_ptr());
                let bytes = _mm256_loadu2_m128i(second.cast(), first.cast());
                for (card, pickers) in cards.iter_mut().zip(&const { column_pickers::<WIDTH>() }) {
                    *card = _mm256_or_si256(*card, _mm256_shuffle_epi8(bytes, pickers[block]));
                }
            }

            // The shortest sorting network for seven. Its steps among the first few sort those.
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
            (_mm256_movemask_epi8(bad) == 0).then_some(Self(cards))
        }
    }

    #[inline(always)]
    pub fn ids(self) -> [__m256i; WIDTH] {
        self.0
    }

    #[inline(always)]
    pub fn ranks(self) -> [__m256i; WIDTH] {
        let mut ranks = self.0;
        for rank in &mut ranks {
            // SAFETY: `self` proves that the CPU has AVX2.
            *rank = unsafe { _mm256_and_si256(_mm256_srli_epi16(*rank, 2), _mm256_set1_epi8(0xf)) };
        }
        ranks
    }

    /// Each row's number of clubs and diamonds, and of hearts and spades, in four bits each.
    #[inline(always)]
    pub fn suit_counts(self) -> [__m256i; 2] {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe {
            let mut suits = [_mm256_setzero_si256(); 2];
            for card in self.0 {
                for (suits, counters) in suits.iter_mut().zip(SUIT_COUNTERS) {
                    *suits = _mm256_add_epi8(*suits, _mm256_shuffle_epi8(counters, card));
                }
            }
            suits
        }
    }

    /// A number for each row's ranks: below 6,188 for five cards, and below 50,388 for seven.
    #[inline(always)]
    pub fn rank_indices(self) -> [u16; ROWS] {
        // SAFETY: `self` proves that the CPU has AVX2, and any bytes are valid numbers.
        unsafe {
            let mut sums = [_mm256_setzero_si256(); 2];
            for (rank, [low, high]) in self.ranks().into_iter().zip(INDEX_TERMS) {
                let (low, high) = (_mm256_shuffle_epi8(low, rank), _mm256_shuffle_epi8(high, rank));
                sums[0] = _mm256_add_epi16(sums[0], _mm256_unpacklo_epi8(low, high));
                sums[1] = _mm256_add_epi16(sums[1], _mm256_unpackhi_epi8(low, high));
            }
            transmute::<[__m256i; 2], [u16; ROWS]>([
                _mm256_permute2x128_si256(sums[0], sums[1], 0x20),
                _mm256_permute2x128_si256(sums[0], sums[1], 0x31),
            ])
        }
    }

    /// A bit for each row that has five cards of a suit.
    #[inline(always)]
    pub fn flushes(self) -> u32 {
        let [first, second] = self.suit_counts();
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe {
            // Three more make a count of five set its top bit.
            let three = _mm256_set1_epi8(0x33);
            let fives =
                _mm256_or_si256(_mm256_add_epi8(first, three), _mm256_add_epi8(second, three));
            _mm256_movemask_epi8(_mm256_or_si256(fives, _mm256_slli_epi16(fives, 4))) as u32
        }
    }
}

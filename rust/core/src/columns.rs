//! Rows of card ids turned on their side: a vector for each column, and a lane for each row.
//!
//! Sorting a row's cards does two jobs. A repeated card ends up beside its twin, and sorted ranks
//! have a dense index, a sum of binomial coefficients, which needs no hash.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x16, u8x32, u16x16};

use crate::batch::BadRow;
use crate::cpu::each;

pub(crate) const ROWS: usize = 32;

/// Each lane's entry of a table. An index past the table gives some value that means nothing.
#[inline(always)]
pub(crate) fn look_up<S: Simd>(table: [u8; 16], indices: u8x32<S>) -> u8x32<S> {
    u8x32::block_splat(u8x16::load_array(indices.token(), table)).swizzle_dyn_within_blocks(indices)
}

/// Calls `fill` on whole groups of [`ROWS`] rows of some tables of ids, with a value of `out` for
/// each row. The last rows are made up to a group with copies of themselves. There must be a row.
pub(crate) fn fill_in_groups<T: Copy + Default, const TABLES: usize>(
    ids: [&[u8]; TABLES],
    out: &mut [T],
    fill: impl Fn([&[u8]; TABLES], &mut [T]) -> Result<(), BadRow>,
) -> Result<(), BadRow> {
    let rows = out.len();
    let grouped = rows - rows % ROWS;
    let (out, last_out) = out.split_at_mut(grouped);
    fill(ids.map(|ids| &ids[..ids.len() / rows * grouped]), out)?;
    if grouped < rows {
        let padded = ids.map(|ids| {
            let (width, last) = (ids.len() / rows, &ids[ids.len() / rows * grouped..]);
            last.iter().copied().cycle().take(ROWS * width).collect::<Vec<_>>()
        });
        let mut values = [T::default(); ROWS];
        fill(padded.each_ref().map(Vec::as_slice), &mut values)
            .map_err(|BadRow(row)| BadRow(grouped + row))?;
        last_out.copy_from_slice(&values[..last_out.len()]);
    }
    Ok(())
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
const INDEX_TERMS: [[[u8; 16]; 2]; 7] = {
    let (mut tables, mut entry) = ([[[0; 16]; 2]; 7], 0);
    while entry < 7 * 13 {
        let (place, rank) = (entry / 13, entry % 13);
        [tables[place][0][rank], tables[place][1][rank]] =
            (index_term(place, rank) as u16).to_le_bytes();
        entry += 1;
    }
    tables
};

/// What [`Columns::rank_indices`] gives for these rank counts.
pub(crate) fn rank_index(mut rank_counts: u64) -> usize {
    let (mut terms, mut index) = (INDEX_TERMS.iter(), 0);
    while let Some([low, high]) = terms.next().filter(|_| rank_counts != 0) {
        let rank = rank_counts.trailing_zeros() as usize / 4;
        index += usize::from(u16::from_le_bytes([low[rank], high[rank]]));
        rank_counts -= 1 << (4 * rank);
    }
    index
}

/// Interleaves each 128-bit half of one vector with the same half of another, which no CPU finds
/// harder than interleaving halves alone.
#[inline(always)]
fn interleave_halves<S: Simd, V: SimdSplit<S>>(first: V, second: V) -> [V; 2] {
    let ((a, b), (c, d)) = (first.split(), second.split());
    [a.zip_low(c).combine(b.zip_low(d)), a.zip_high(c).combine(b.zip_high(d))]
}

/// Where to read 16 bytes that hold this row and the next. The last reads start early, so as to
/// stay within the rows.
const fn window(row: usize, width: usize) -> usize {
    if row * width + 16 <= ROWS * width { row * width } else { ROWS * width - 16 }
}

/// For each vector of two windows, the shuffle that puts two rows' cards of a column together.
const fn pairings<const WIDTH: usize>() -> [[u8; 32]; 8] {
    let (mut shuffles, mut card) = ([[0; 32]; 8], 0);
    while card < ROWS * WIDTH {
        let (row, column) = (card / WIDTH, card % WIDTH);
        shuffles[row / 2 % 8][row / 16 * 16 + 2 * column + row % 2] =
            (card - window(row / 2 * 2, WIDTH)) as u8;
        card += 1;
    }
    shuffles
}

/// Up to seven columns, in which each row's cards ascend.
#[derive(Clone, Copy)]
pub(crate) struct Columns<S: Simd, const WIDTH: usize>(pub [u8x32<S>; WIDTH]);

impl<S: Simd, const WIDTH: usize> Columns<S, WIDTH> {
    /// Reads the rows and sorts the cards of each.
    #[inline(always)]
    pub fn sorted(simd: S, rows: &[[u8; WIDTH]; ROWS]) -> Self {
        let mut cards = Self::transposed(simd, rows.as_flattened());
        // The shortest sorting network for seven. Its steps among the first few sort those.
        macro_rules! order {
            ($($low:literal $high:literal),*) => {$(
                if let (Some(&low), Some(&high)) = (cards.get($low), cards.get($high)) {
                    (cards[$low % WIDTH], cards[$high % WIDTH]) = (low.min(high), low.max(high));
                }
            )*};
        }
        order!(0 6, 2 3, 4 5, 0 2, 1 4, 3 6, 0 1, 2 5, 3 4, 1 2, 4 6, 2 3, 4 5, 1 2, 3 4, 5 6);
        Self(cards)
    }

    #[inline(always)]
    fn transposed(simd: S, ids: &[u8]) -> [u8x32<S>; WIDTH] {
        if WIDTH == 2 {
            let (first, second) = u8x32::from_slice(simd, &ids[..32])
                .deinterleave(u8x32::from_slice(simd, &ids[32..]));
            return each!(column in WIDTH => [first, second][column % 2]);
        }
        // Each half of these vectors is two rows, with a 16-bit lane for each column.
        let mut pairs: [u16x16<S>; 8] = each!(pair in 8 => {
            let low = u8x16::from_slice(simd, &ids[window(2 * pair, WIDTH)..][..16]);
            let high = u8x16::from_slice(simd, &ids[window(2 * pair + 16, WIDTH)..][..16]);
            let pairing = u8x32::load_array(simd, const { pairings::<WIDTH>() }[pair]);
            low.combine(high).swizzle_dyn_within_blocks(pairing).bitcast()
        });
        // Three rounds of interleaving transpose eight by eight.
        for _ in 0..3 {
            pairs = each!(at in 8 => interleave_halves(pairs[at / 2], pairs[at / 2 + 4])[at % 2]);
        }
        each!(column in WIDTH => pairs[column].bitcast())
    }

    /// The rows with an unknown or repeated card.
    #[inline(always)]
    pub fn bad_rows(self) -> mask8x32<S> {
        let mut bad = self.0[WIDTH - 1].simd_gt(51);
        for column in 1..WIDTH {
            bad |= self.0[column - 1].simd_eq(self.0[column]);
        }
        bad
    }

    #[inline(always)]
    pub fn ranks(self) -> [u8x32<S>; WIDTH] {
        each!(column in WIDTH => self.0[column] >> 2)
    }

    /// Each row's number of clubs and diamonds, and of hearts and spades, in four bits each.
    #[inline(always)]
    pub fn suit_counts(self) -> [u8x32<S>; 2] {
        const COUNTERS: [[u8; 16]; 2] = [0x1001u128.to_le_bytes(), 0x1001_0000u128.to_le_bytes()];
        let mut counts = [u8x32::splat(self.0[0].token(), 0); 2];
        for card in self.0 {
            counts = each!(at in 2 => counts[at] + look_up(COUNTERS[at], card & 3));
        }
        counts
    }

    /// A number for each row's ranks: below 6,188 for five cards, and below 50,388 for seven.
    #[inline(always)]
    pub fn rank_indices(self) -> [u16; ROWS] {
        let ranks = self.ranks();
        let mut sums = [u16x16::splat(ranks[0].token(), 0); 2];
        // The terms of the two lowest cards fit one byte together.
        let lowest = ranks[0] + look_up(INDEX_TERMS[1][0], ranks[1]);
        for place in 1..WIDTH {
            let [low, high] = match place {
                1 => [lowest, u8x32::splat(lowest.token(), 0)],
                _ => each!(byte in 2 => look_up(INDEX_TERMS[place][byte], ranks[place])),
            };
            let terms = interleave_halves(low, high);
            sums = each!(at in 2 => sums[at] + terms[at].bitcast::<u16x16<S>>());
        }
        let ((a, c), (b, d)) = (sums[0].split(), sums[1].split());
        *a.combine(b).combine(c.combine(d))
    }

    /// A bit for each row that has five cards of a suit.
    #[inline(always)]
    pub fn flushes(self) -> u64 {
        // Three more make a count of five set its top bit.
        let [first, second] = self.suit_counts();
        (((first + 0x33) | (second + 0x33)) & 0x88).simd_ne(0).to_bitmask()
    }
}

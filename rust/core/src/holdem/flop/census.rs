//! Counts the holdings below a place, on many runouts at once, by inclusion and exclusion.
//!
//! Take all the holdings of a full deck that are below the place. For each card that is seen, take
//! away those that hold it. Holdings of two seen cards have now gone twice, so put them back. The
//! same sums serve a deck of four suits, of three, or of one, and that is how flushes are taken out.

use fearless_simd::prelude::*;

use super::table::{FlopPlaces, SYMBOLS, Symbol};
use crate::holdem::lanes::{Bytes, PART, Part, UNPAIRED_CLASSES, Words, load, widen};

/// Numbers of rank classes below a place.
#[derive(Clone, Copy)]
pub(super) struct Census {
    limit: Part<i8>,
    unpaired: Part<i8>,
    pocket_pairs: Part<i8>,
    /// The classes with each symbol in them, its pocket pair included.
    holding: [Part<i8>; SYMBOLS],
}

impl Census {
    pub const EMPTY: Self = {
        let zero = Part([0; PART]);
        Self { limit: zero, unpaired: zero, pocket_pairs: zero, holding: [zero; SYMBOLS] }
    };

    /// Takes a census for each limit, from which any of `symbols` can be left out. They are taken
    /// together so that each row is loaded once.
    #[inline(always)]
    pub fn take<S: Simd, const K: usize>(
        censuses: &mut [Self; K],
        places: &FlopPlaces,
        limits: [Bytes<S>; K],
        symbols: &[Symbol],
    ) {
        let (unpaired, pocket_pairs) = places.classes().split_at(UNPAIRED_CLASSES);
        let unpaired = count_below(unpaired.iter(), limits);
        let pocket_pairs = count_below(pocket_pairs.iter(), limits);
        for (k, census) in censuses.iter_mut().enumerate() {
            census.limit.0 = *limits[k];
            census.unpaired.0 = *unpaired[k];
            census.pocket_pairs.0 = *pocket_pairs[k];
        }
        for &symbol in symbols {
            let holding = count_below((0..13).map(|rank| places.of(symbol, rank)), limits);
            for (census, holding) in censuses.iter_mut().zip(holding) {
                census.holding[symbol % SYMBOLS].0 = *holding;
            }
        }
    }
}

/// For each census, the holdings below its limit in a deck of this many suits less the cards `seen`.
#[inline(always)]
pub(super) fn count<S: Simd, const K: usize, const N: usize>(
    simd: S,
    censuses: [&Census; K],
    places: &FlopPlaces,
    suits: i16,
    seen: [Symbol; N],
) -> [Words<S>; K] {
    let mut limits = [Bytes::splat(simd, 0); K];
    for (limit, census) in limits.iter_mut().zip(censuses) {
        *limit = load(simd, &census.limit);
    }
    // `with_one` lets a card pair with itself, so those pairs go back too.
    let pairs = PAIRS_OF_SEVEN[..N * (N + 1) / 2].iter().map(|&[a, b]| places.of(seen[a], seen[b]));
    let with_two = count_below(pairs, limits);
    let mut counts = [Words::splat(simd, 0); K];
    for (k, census) in censuses.into_iter().enumerate() {
        let mut with_one = Bytes::splat(simd, 0);
        for card in seen {
            with_one += load(simd, &census.holding[card % SYMBOLS]);
        }
        let (unpaired, pocket_pairs) =
            (load(simd, &census.unpaired), load(simd, &census.pocket_pairs));
        counts[k] = match suits {
            1 => widen(unpaired - with_one + with_two[k]),
            _ => {
                widen(unpaired) * (suits * suits) + widen(pocket_pairs) * (suits * (suits - 1) / 2)
                    - widen(with_one) * suits
                    + widen(with_two[k])
            }
        };
    }
    counts
}

/// The pairs among seven cards, a card with itself included. Those among the first `n` come first.
const PAIRS_OF_SEVEN: [[usize; 2]; 28] = {
    let mut pairs = [[0; 2]; 28];
    let mut index = 1;
    while index < pairs.len() {
        let [a, b] = pairs[index - 1];
        pairs[index] = if b < a { [a, b + 1] } else { [a + 1, 0] };
        index += 1;
    }
    pairs
};

/// In each lane, the number of rows below each limit.
#[inline(always)]
fn count_below<'a, S: Simd, const K: usize>(
    rows: impl Iterator<Item = &'a Part<i8>>,
    limits: [Bytes<S>; K],
) -> [Bytes<S>; K] {
    let simd = limits[0].token();
    let mut counts = [Bytes::splat(simd, 0); K];
    for row in rows {
        let row = load(simd, row);
        for k in 0..K {
            // A true comparison is -1.
            counts[k] -= row.simd_lt(limits[k]).to_vector();
        }
    }
    counts
}

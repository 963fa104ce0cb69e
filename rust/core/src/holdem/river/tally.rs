//! Counts the dealer's holdings on one river from its row of places, flushes aside.

use std::ops::{Add, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Bytes as _, u8x16, u32x16, u64x2};

use crate::Category;
use crate::columns::look_up;
use crate::hand::one_of_each;
use crate::holdem::flushes::Flushes;
use crate::holdem::lanes::{Bytes, CLASS_RANKS, CLASSES, LANES, Lanes, PART, Words, each};
use crate::holdem::places::Place;

/// Numbers of dealer holdings: in ten bits those below the player, in ten those not above, and in
/// nine those below a pair, of which there are at most 448. The top three bits are free for a place.
#[derive(Clone, Copy, Default)]
pub(in crate::holdem) struct Tally(u32);

/// The places that a [`Tally`] can hold: the first of each kind of hand that pays differently.
const FIRST_PLACES: [u8; 16] = {
    let (mut places, mut code) = ([Place::LOWEST.0 as u8; 16], 1);
    while code < 8 {
        places[code] = Place::first(Category::ALL[code + 2]).0 as u8;
        code += 1;
    }
    places
};

impl Tally {
    #[inline(always)]
    pub fn counts(self) -> [i16; 3] {
        [self.0 & 0x3ff, self.0 >> 10 & 0x3ff, self.0 >> 20 & 0x1ff].map(|count| count as i16)
    }

    /// Adds as much of the player's place as the settlement needs.
    #[inline(always)]
    pub(super) fn with_place(self, place: Place) -> Self {
        static CODES: [u32; Place::BANDS] = {
            let (mut codes, mut entry) = ([0; Place::BANDS], 0);
            while entry < Place::BANDS * 8 {
                let (band, code) = (entry / 8, entry % 8);
                if FIRST_PLACES[code] as i8 <= (8 * band) as i8 {
                    codes[band] = (code as u32) << 29;
                }
                entry += 1;
            }
            codes
        };
        Self(self.0 | CODES[place.band()])
    }

    /// The places and the counts of some tallies, with a lane for each.
    #[inline(always)]
    pub fn unpack<S: Simd>(simd: S, tallies: &[Self; PART]) -> (Bytes<S>, [Words<S>; 3]) {
        let tallies = each!(lane in PART => tallies[lane].0);
        let [first, second]: [<Words<S> as SimdInt<S>>::Unsigned; 2] = each!(half in 2 => u32x16::load_array_ref(simd, &tallies.as_chunks().0[half]).bitcast());
        let (low, high) = first.deinterleave(second);
        let counts = [low & 0x3ff, (low >> 10 | high << 6) & 0x3ff, high >> 4 & 0x1ff];
        let (codes, more_codes) = (high >> 13).split();
        let places = look_up(FIRST_PLACES, codes.saturating_narrow(more_codes));
        (places.cast_signed(), each!(k in 3 => counts[k].cast_signed()))
    }
}

impl From<Flushes> for Tally {
    #[inline(always)]
    fn from(flushes: Flushes) -> Self {
        Self(flushes.below as u32 | (flushes.not_above as u32) << 10)
    }
}

impl Add for Tally {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Tally {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// Added to a rank's number of cards in a deck, says that one of them is of the flush suit.
const SUITED: u8 = 8;

/// The cards from which the dealer draws no flush, as [`tally`] takes them: four bits for each rank,
/// holding its number of cards. Decks add as their cards do.
#[inline(always)]
pub(in crate::holdem) const fn deck(rank_counts: u64, suited: u16, on_board: usize) -> u64 {
    // By the board's cards of the suit: with three, the dealer's flushes are two suited cards; with
    // four, any holding with a suited card; with five, every holding.
    const ADDED_BY_SUITED_CARD: [i64; 8] = [0, 0, 0, SUITED as i64, -1, 0, 0, 0];
    let added = one_of_each(suited) as i64 * ADDED_BY_SUITED_CARD[on_board % 8];
    if on_board == 5 { 0 } else { rank_counts.wrapping_add_signed(added) }
}

// x86 cannot multiply bytes, so the number of holdings in a class comes from adding a code for each
// of its ranks. The code's low four bits are a logarithm: one for each factor of two, and six for a
// factor of three. A pocket pair adds `PAIRED` in place of its second rank.
const LOGARITHMS: [u8; 5] = [NO_CARDS, 0, 1, 6, 2];
const PAIRED: u8 = 9;
const NO_CARDS: u8 = 0x80;
const SUITED_CODE: u8 = 0x20;
/// Past the ace, the deck is given one more rank, with a number of cards whose code is `PAIRED`.
const PAIRED_RANK: u8 = 13;
const PAIRED_CARDS: u8 = 5;

/// The code of each four bits of a deck, and the holdings for each sum of two codes.
const CODES_AND_WEIGHTS: [[u8; 16]; 2] = {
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
    [codes, weights]
};

/// The two ranks of each class. The padding has a rank with no cards.
const RANKS: [[u8; LANES]; 2] = {
    let (mut ranks, mut class) = ([[15; LANES]; 2], 0);
    while class < CLASSES {
        let [low, high] = CLASS_RANKS[class];
        ranks[0][class] = low as u8;
        ranks[1][class] = if low == high { PAIRED_RANK } else { high as u8 };
        class += 1;
    }
    ranks
};

/// The entry for each code's low four bits, or zero if it has `NO_CARDS`.
#[inline(always)]
fn weights_of<S: Simd>(table: S::u8s, codes: S::u8s) -> S::u8s {
    match cfg!(target_arch = "x86_64") {
        true => table.swizzle_dyn_within_blocks(codes), // which does just that there
        false => table.swizzle_dyn_precise(codes & (NO_CARDS | 0xf)),
    }
}

/// Counts the holdings that can be drawn from a [`deck`], but for those of two `SUITED` cards.
#[inline(always)]
pub(in crate::holdem) fn tally<S: Simd>(
    simd: S,
    row: &Lanes<i8>,
    deck: u64,
    player: Place,
) -> Tally {
    let [codes, weights] =
        each!(at in 2 => S::u8s::block_splat(u8x16::load_array(simd, CODES_AND_WEIGHTS[at])));
    let deck = deck.wrapping_add(u64::from(PAIRED_CARDS) << (4 * PAIRED_RANK));
    let nibbles = u64x2::splat(simd, deck);
    let cards = nibbles.bitcast::<u8x16<S>>().zip_low((nibbles >> 4).bitcast::<u8x16<S>>()) & 0xf;
    let codes = codes.swizzle_dyn_within_blocks(S::u8s::block_splat(cards));

    let (width, player) = (S::u8s::LEN, S::i8s::splat(simd, player.0));
    let limits = [player, player + 1, S::i8s::splat(simd, Place::PAIR.0)];
    let mut sums = [S::i8s::splat(simd, 0); 3];
    for first in (0..LANES / width).map(|vector| vector * width) {
        let [low, high] = each!(card in 2 =>
            codes.swizzle_dyn_within_blocks(S::u8s::from_slice(simd, &RANKS[card][first..][..width]))
        );
        let class = low.saturating_add(high);
        // A true comparison is -1, which takes the flush away.
        let flush = class.cast_signed().simd_gt(2 * SUITED_CODE as i8 - 1).to_vector();
        let holdings = weights_of::<S>(weights, class).cast_signed() + flush;
        let places = S::i8s::from_slice(simd, &row.0[first..][..width]);
        sums = each!(k in 3 => sums[k] + (holdings & places.simd_lt(limits[k]).to_vector()));
    }
    // The three sums finish together, as fields of one integer.
    let [below, not_above, unqualified] =
        each!(k in 3 => sums[k].cast_unsigned().pairwise_widening_add().cast_signed());
    let fields = below.pairwise_widening_add()
        + not_above.pairwise_dot_product(S::i16s::splat(simd, 1 << 10))
        + (unqualified.pairwise_widening_add() << 20);
    Tally(fields.reduce_sum() as u32)
}

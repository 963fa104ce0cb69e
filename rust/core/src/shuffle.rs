//! Seeded randomness that never changes between releases. `docs/queries.md` specifies it.

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::Card;

/// A ChaCha20 keystream, read as little-endian 32-bit words.
#[derive(Clone, Debug)]
pub struct Generator(ChaCha20Rng);

impl Generator {
    /// The stream keyed by `seed` and `purpose`, with `index` as its nonce. Streams that differ in
    /// any of the three are independent. Purpose 0 belongs to [`deal`].
    pub fn new(seed: u64, purpose: u64, index: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&purpose.to_le_bytes());
        let mut stream = ChaCha20Rng::from_seed(key);
        stream.set_stream(index);
        Self(stream)
    }

    /// The next 32 bits.
    #[inline]
    pub fn word(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// An unbiased draw from `0..bound` by Lemire's method. `bound` must not be zero.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        loop {
            let product = u64::from(self.word()) * u64::from(bound);
            let low = product as u32;
            // The first test spares nearly every draw the division.
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    /// The first `count` steps of a Fisher-Yates shuffle, which settle the first `count` items.
    #[inline]
    pub fn shuffle_front<T>(&mut self, items: &mut [T], count: usize) {
        for position in 0..count {
            let chosen = position + self.below((items.len() - position) as u32) as usize;
            items.swap(position, chosen);
        }
    }
}

/// The top `N` cards of the shuffle of this seed and hand.
pub fn deal<const N: usize>(seed: u64, hand: u64) -> [Card; N] {
    deal_from(&mut Card::DECK.clone(), seed, hand)
}

/// The same shuffle of any cards.
pub(crate) fn deal_from<const N: usize>(deck: &mut [Card], seed: u64, hand: u64) -> [Card; N] {
    Generator::new(seed, 0, hand).shuffle_front(deck, N);
    std::array::from_fn(|position| deck[position])
}

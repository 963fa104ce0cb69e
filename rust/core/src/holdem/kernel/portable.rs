//! The kernel in plain Rust, shaped so that the compiler vectorises it for SSE2 or NEON.

use super::{Kernel, Tally};
use crate::holdem::places::{CLASS_RANKS, LANES, Lanes, Place};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn weights(self, cards_left: u64) -> Lanes<u8> {
        let left = |rank: usize| (cards_left >> (4 * rank) & 0xf) as u8;
        let mut weights = Lanes([0; LANES]);
        for (weight, [low, high]) in weights.0.iter_mut().zip(CLASS_RANKS) {
            *weight = match low == high {
                true => left(low) * left(low).saturating_sub(1) / 2,
                false => left(low) * left(high),
            };
        }
        weights
    }

    #[inline(always)]
    fn tally(self, row: &Lanes<Place>, weights: &Lanes<u8>, player: Place) -> Tally {
        let (mut below, mut above, mut unqualified) = (0u16, 0u16, 0u16);
        for (&place, &weight) in row.0.iter().zip(&weights.0) {
            below += u16::from(if place < player { weight } else { 0 });
            above += u16::from(if place > player { weight } else { 0 });
            unqualified += u16::from(if place < Place::PAIR { weight } else { 0 });
        }
        Tally::new(below.into(), above.into(), unqualified.into())
    }
}

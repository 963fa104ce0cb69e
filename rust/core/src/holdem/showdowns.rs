//! What the counting gives, and the settlement takes: for one river, and for a vector of them.

use fearless_simd::prelude::*;

use super::lanes::{Bytes, Words, widen};
use super::places::Place;

/// How the player fares against the 990 dealer holdings of a river.
#[derive(Clone, Copy)]
pub(super) struct Showdowns {
    pub place: Place,
    pub wins: i16,
    pub losses: i16,
    pub unqualified: i16,
}

impl Showdowns {
    /// What the ante makes and the blind loses, in antes.
    #[inline(always)]
    pub fn ante_and_lost_blind(self) -> i16 {
        // A player with a pair beats every dealer who does not qualify. A player without one
        // loses to every dealer who does.
        let ante = match self.place >= Place::PAIR {
            true => self.wins - self.unqualified - self.losses,
            false => self.unqualified - 990,
        };
        ante - self.losses
    }
}

/// The [`Showdowns`] of one river in each lane.
#[derive(Clone, Copy)]
pub(super) struct Rivers<S: Simd> {
    pub places: Bytes<S>,
    pub wins: Words<S>,
    pub losses: Words<S>,
    pub unqualified: Words<S>,
}

impl<S: Simd> Rivers<S> {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Showdowns {
        let (place, unqualified) = (Place(self.places[lane]), self.unqualified[lane]);
        Showdowns { place, wins: self.wins[lane], losses: self.losses[lane], unqualified }
    }

    /// [`Showdowns::ante_and_lost_blind`] in each lane.
    #[inline(always)]
    pub fn ante_and_lost_blind(&self) -> Words<S> {
        let unpaired = widen(self.places).simd_lt(i16::from(Place::PAIR.0));
        unpaired.select(self.unqualified - 990, self.wins - self.unqualified - self.losses)
            - self.losses
    }
}

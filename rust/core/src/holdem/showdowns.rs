//! What the counting gives, and the settlement takes: for one river, and for a vector of them.

use fearless_simd::prelude::*;

use super::lanes::{Bytes, Words, widen};
use super::places::Place;

/// How the player fares against the hands that the dealer may hold on a river.
#[derive(Clone, Copy)]
pub(super) struct Showdowns {
    pub place: Place,
    pub holdings: i16,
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
            false => self.unqualified - self.holdings,
        };
        ante - self.losses
    }
}

/// The [`Showdowns`] of one river in each lane.
#[derive(Clone, Copy)]
pub(super) struct Rivers<S: Simd> {
    pub places: Bytes<S>,
    pub holdings: i16,
    pub wins: Words<S>,
    pub losses: Words<S>,
    pub unqualified: Words<S>,
}

impl<S: Simd> Rivers<S> {
    /// From the holdings below the player, those not above, and those that do not qualify.
    #[inline(always)]
    pub fn new(places: Bytes<S>, holdings: i16, counts: [Words<S>; 3]) -> Self {
        let [wins, not_lost, unqualified] = counts;
        let losses = Words::splat(places.token(), holdings) - not_lost;
        Self { places, holdings, wins, losses, unqualified }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Showdowns {
        Showdowns {
            place: Place(self.places[lane]),
            holdings: self.holdings,
            wins: self.wins[lane],
            losses: self.losses[lane],
            unqualified: self.unqualified[lane],
        }
    }

    /// [`Showdowns::ante_and_lost_blind`] in each lane.
    #[inline(always)]
    pub fn ante_and_lost_blind(&self) -> Words<S> {
        let unpaired = widen(self.places).simd_lt(i16::from(Place::PAIR.0));
        let paired = self.wins - self.unqualified - self.losses;
        unpaired.select(self.unqualified - self.holdings, paired) - self.losses
    }
}

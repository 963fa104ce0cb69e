//! The stakes, and what they make of counted showdowns.

use std::ops::Deref;

use super::places::Place;
use super::{Deck, Shape, Street};
use crate::{Category, Error};

/// The largest ante, in chips.
pub const MAX_ANTE: i64 = 1_000_000;
/// The largest raise, in antes.
pub const MAX_RAISE: i64 = 100;
/// The most raise sizes on one street.
pub const MAX_RAISES: usize = 7;
/// The most that the blind may pay, in chips.
pub const MAX_BLIND_PAYOUT: i64 = 100_000_000;

// The limits exist so that the largest sum, a starting hand's, fits 64 bits.
const _: () = {
    let largest_win = MAX_ANTE * (1 + MAX_RAISE) + MAX_BLIND_PAYOUT;
    let most_deals = Shape { street: Street::Preflop, shown: 0, dead: 0, deck: Deck::FULL }.deals();
    assert!(largest_win.checked_mul(most_deals).is_some());
};

/// The part of a ruleset that values depend on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    ante: i64,
    blind_payouts: [i64; 10],
    blind_payouts_by_band: [i64; Place::BANDS],
    hopeless_margin: i16,
    raises: [Vec<i64>; 3],
    raise_ranges: [[i16; 2]; 3],
    lowest_paid: Place,
}

impl Rules {
    /// `blind_payouts` is in chips, by [`Category`]; `raises` is in antes, by [`Street`].
    pub fn new(ante: i64, blind_payouts: [i64; 10], raises: [Vec<i64>; 3]) -> Result<Self, Error> {
        let within = |name: &str, value: i64, low: i64, high: i64| match value {
            _ if (low..=high).contains(&value) => Ok(()),
            _ => Err(Error::Rules(format!("{name} must be from {low} to {high}, not {value}"))),
        };
        within("the ante", ante, 1, MAX_ANTE)?;
        for payout in blind_payouts {
            within("a blind payout", payout, 0, MAX_BLIND_PAYOUT)?;
        }
        for street in &raises {
            within("a street's number of raises", street.len() as i64, 1, MAX_RAISES as i64)?;
            street.iter().try_for_each(|&raise| within("a raise", raise, 1, MAX_RAISE))?;
        }
        if blind_payouts[..Category::Straight as usize].iter().any(|&p| p != blind_payouts[0]) {
            return Err(Error::Rules("all hands below a straight must pay alike".into()));
        }
        let raise_ranges = raises.each_ref().map(|street| {
            let raises = street.iter().map(|&raise| raise as i16);
            [raises.clone().fold(i16::MAX, i16::min), raises.fold(1, i16::max)]
        });
        let [smallest, _] = raise_ranges[Street::River as usize];
        let by_band = Place::band_categories().map(|category| blind_payouts[category as usize]);
        let paid = Category::ALL.into_iter().find(|&category| blind_payouts[category as usize] > 0);
        Ok(Self {
            ante,
            blind_payouts,
            blind_payouts_by_band: by_band,
            hopeless_margin: -(3 * 990 / smallest + 1),
            raise_ranges,
            lowest_paid: paid.map_or(Place::UNREACHABLE, Place::first),
            raises,
        })
    }

    /// The ante in chips. The blind equals it.
    pub fn ante(&self) -> i64 {
        self.ante
    }

    /// The chips that the blind wins with a hand of this category.
    pub fn blind_payout(&self, category: Category) -> i64 {
        self.blind_payouts[category as usize]
    }

    /// The raises of a street, in antes.
    #[inline(always)]
    pub fn raises(&self, street: Street) -> &[i64] {
        &self.raises[street as usize]
    }

    /// The number of legal actions: each raise, then the check or fold.
    pub fn actions(&self, street: Street) -> usize {
        self.raises(street).len() + 1
    }

    #[inline(always)]
    pub(super) fn blind_payout_at(&self, place: Place) -> i64 {
        self.blind_payouts_by_band[place.band()]
    }

    /// Wins less losses at which no ante makes up for the smallest river raise.
    #[inline(always)]
    pub(super) fn hopeless_margin(&self) -> i16 {
        self.hopeless_margin
    }

    /// The smallest and the largest raise. One between them is never the only best.
    #[inline(always)]
    pub(super) fn raise_range(&self, street: Street) -> [i16; 2] {
        self.raise_ranges[street as usize]
    }

    /// The blind pays nothing below this place.
    #[inline(always)]
    pub(super) fn lowest_paid(&self) -> Place {
        self.lowest_paid
    }
}

impl Default for Rules {
    /// The casino game, with an ante of 10 chips.
    fn default() -> Self {
        Self::new(10, [0, 0, 0, 0, 10, 15, 30, 100, 500, 5000], [vec![4, 3], vec![2], vec![1]])
            .expect("the default is within the limits")
    }
}

/// The net chips of each legal action, summed over [`Shape::deals`] deals: the raises in the
/// order of the rules, then the check or fold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChipSums {
    chips: [i64; MAX_RAISES + 1],
    actions: usize,
}

impl ChipSums {
    /// The sum of the best action.
    pub fn best(&self) -> i64 {
        self.iter().copied().fold(i64::MIN, i64::max)
    }
}

impl Deref for ChipSums {
    type Target = [i64];

    #[inline(always)]
    fn deref(&self) -> &[i64] {
        &self.chips[..self.actions]
    }
}

impl FromIterator<i64> for ChipSums {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = i64>>(chips: I) -> Self {
        let mut sums = Self::default();
        for sum in chips {
            sums.chips[sums.actions] = sum;
            sums.actions += 1;
        }
        sums
    }
}

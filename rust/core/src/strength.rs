//! How good a hand is.

use crate::Error;

/// The place of a hand among the 7,462 distinct five-card hands: 1 is 7-5-4-3-2, 7,462 a royal flush.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Strength(pub(crate) u16);

impl Strength {
    /// The strength with this number.
    pub fn new(value: impl Into<i128>) -> Result<Self, Error> {
        match value.into() {
            value @ 1..=7462 => Ok(Self(value as u16)),
            value => Err(Error::UnknownStrength(value)),
        }
    }

    /// 1 to 7,462; higher is better.
    #[inline]
    pub const fn value(self) -> u16 {
        self.0
    }

    /// The kind of hand.
    #[inline]
    pub fn category(self) -> Category {
        Category::ALL[WEAKEST[1..].iter().filter(|&&weakest| weakest <= self.0).count()]
    }
}

/// The kinds of poker hand, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Category {
    HighCard,
    Pair,
    TwoPair,
    ThreeOfAKind,
    Straight,
    Flush,
    FullHouse,
    FourOfAKind,
    StraightFlush,
    RoyalFlush,
}

/// The lowest strength of each category, from the number of distinct hands in those below it.
const WEAKEST: [u16; 10] = {
    let distinct = [1277, 2860, 858, 858, 10, 1277, 156, 156, 9];
    let mut weakest = [1; 10];
    let mut category = 0;
    while category < distinct.len() {
        weakest[category + 1] = weakest[category] + distinct[category];
        category += 1;
    }
    weakest
};

impl Category {
    /// Every category, weakest first.
    pub const ALL: [Category; 10] = [
        Self::HighCard,
        Self::Pair,
        Self::TwoPair,
        Self::ThreeOfAKind,
        Self::Straight,
        Self::Flush,
        Self::FullHouse,
        Self::FourOfAKind,
        Self::StraightFlush,
        Self::RoyalFlush,
    ];

    /// The lowest strength in the category.
    #[inline]
    pub const fn weakest(self) -> Strength {
        Strength(WEAKEST[self as usize])
    }

    /// The name that rulesets use, such as `full_house`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::HighCard => "high_card",
            Self::Pair => "pair",
            Self::TwoPair => "two_pair",
            Self::ThreeOfAKind => "three_of_a_kind",
            Self::Straight => "straight",
            Self::Flush => "flush",
            Self::FullHouse => "full_house",
            Self::FourOfAKind => "four_of_a_kind",
            Self::StraightFlush => "straight_flush",
            Self::RoyalFlush => "royal_flush",
        }
    }
}

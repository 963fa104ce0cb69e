//! One playing card.

use std::fmt;

use crate::Error;

pub(crate) const RANK_NAMES: &[u8; 13] = b"23456789TJQKA";
pub(crate) const SUIT_NAMES: &[u8; 4] = b"cdhs";

/// One of the 52 cards. Its id is `4 * rank + suit`, with ranks 2 to A and suits c, d, h, s.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    /// The deck in the order of the ids.
    pub const DECK: [Card; 52] = {
        let mut deck = [Card(0); 52];
        let mut id = 0;
        while id < 52 {
            deck[id] = Card(id as u8);
            id += 1;
        }
        deck
    };

    /// The card with this id.
    pub fn from_id(id: impl Into<i128>) -> Result<Self, Error> {
        match id.into() {
            id @ 0..52 => Ok(Self(id as u8)),
            id => Err(Error::UnknownCardId(id)),
        }
    }

    pub(crate) const fn new(rank: usize, suit: usize) -> Self {
        debug_assert!(rank < 13 && suit < 4);
        Self((4 * rank + suit) as u8)
    }

    /// 0 to 51.
    pub const fn id(self) -> u8 {
        self.0
    }

    /// 0 for a deuce, up to 12 for an ace.
    pub const fn rank(self) -> usize {
        (self.0 / 4) as usize
    }

    /// 0 to 3: clubs, diamonds, hearts, spades.
    pub const fn suit(self) -> usize {
        (self.0 % 4) as usize
    }

    /// The two letters of its name, such as `A` and `h`.
    pub fn letters(self) -> [char; 2] {
        [rank_name(self.rank()), SUIT_NAMES[self.suit()].into()]
    }
}

/// Names the first card that comes twice.
pub fn check_distinct(cards: impl IntoIterator<Item = Card>) -> Result<(), Error> {
    let mut seen = 0u64;
    for card in cards {
        if seen >> card.0 & 1 != 0 {
            return Err(Error::RepeatedCard(card));
        }
        seen |= 1 << card.0;
    }
    Ok(())
}

pub(crate) fn rank_name(rank: usize) -> char {
    RANK_NAMES[rank].into()
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rank, suit] = self.letters();
        write!(f, "{rank}{suit}")
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

//! What the player sees before the flop, up to a renaming of the suits.

use std::fmt;

use crate::Card;
use crate::card::rank_name;

/// One of the 169 starting hands, such as `AKs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StartingHand(u8);

impl StartingHand {
    /// How many there are.
    pub const COUNT: usize = 169;

    /// Every starting hand, in the order of their indices.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The starting hand of two distinct cards.
    #[inline]
    pub fn of([a, b]: [Card; 2]) -> Self {
        // The usual chart: aces first, suited hands above the diagonal.
        let (high, low) = (12 - a.rank().max(b.rank()), 12 - a.rank().min(b.rank()));
        Self(if a.suit() == b.suit() { 13 * high + low } else { 13 * low + high } as u8)
    }

    /// The hand's place in the 13 by 13 chart, row by row.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Two cards that make the hand, the higher first.
    pub const fn cards(self) -> [Card; 2] {
        let (row, column) = (self.0 as usize / 13, self.0 as usize % 13);
        match row < column {
            true => [Card::new(12 - row, 0), Card::new(12 - column, 0)],
            false => [Card::new(12 - column, 0), Card::new(12 - row, 1)],
        }
    }

    /// How many of the 1,326 pairs of cards make the hand.
    pub fn combinations(self) -> i64 {
        match self.cards() {
            [a, b] if a.rank() == b.rank() => 6,
            [a, b] if a.suit() == b.suit() => 4,
            _ => 12,
        }
    }
}

impl fmt::Display for StartingHand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [high, low] = self.cards().map(|card| rank_name(card.rank()));
        let suffix = match self.combinations() {
            6 => "",
            4 => "s",
            _ => "o",
        };
        write!(f, "{high}{low}{suffix}")
    }
}

/// The two games that can be solved whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    /// Both of the dealer's cards are hidden.
    Standard,
    /// One of the dealer's cards is seen from the start.
    FaceUp,
}

/// Hole cards, and the dealer's card in the face-up game, that stand for all that differ from them
/// only in the names of the suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Opening {
    pub hand: StartingHand,
    /// Its suit is relative to those of [`StartingHand::cards`].
    pub shown: Option<Card>,
    /// How many deals of those cards it stands for.
    pub combinations: i64,
}

impl Game {
    /// The rows of the game's solution: 169, or 5,083 with a card face up.
    pub fn openings(self) -> Vec<Opening> {
        let mut openings = Vec::new();
        for hand in StartingHand::all() {
            let (hole, combinations) = (hand.cards(), hand.combinations());
            if self == Game::Standard {
                openings.push(Opening { hand, shown: None, combinations });
                continue;
            }
            // The cards that stand for others come first among them, so each is pushed in order.
            for card in Card::DECK.into_iter().filter(|card| !hole.contains(card)) {
                match openings.get_mut(opening(hole, Some(card))) {
                    Some(known) => known.combinations += combinations,
                    None => openings.push(Opening { hand, shown: Some(card), combinations }),
                }
            }
        }
        openings
    }
}

impl fmt::Display for Opening {
    /// `AKo`, or with a card face up `AcKd 2c`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.hand.cards(), self.shown) {
            ([high, low], Some(shown)) => write!(f, "{high}{low} {shown}"),
            (_, None) => self.hand.fmt(f),
        }
    }
}

/// The place of distinct cards among [`Game::openings`].
#[inline]
pub(super) fn opening(hole: [Card; 2], shown: Option<Card>) -> usize {
    /// By starting hand, the shown card's rank, and its `relation` to the hole cards.
    static INDEX: [[[u16; 3]; 13]; StartingHand::COUNT] = {
        let mut table = [[[0; 3]; 13]; StartingHand::COUNT];
        let (mut entry, mut next) = (0, 0);
        while entry < StartingHand::COUNT * 13 * 3 {
            let (hand, rank, relation) = (entry / 39, entry / 3 % 13, entry % 3);
            let [high, low] = StartingHand(hand as u8).cards();
            let possible = match relation {
                0 => rank != high.rank() && (rank != low.rank() || high.suit() != low.suit()),
                1 => rank != low.rank() && high.suit() != low.suit() && high.rank() != low.rank(),
                _ => true,
            };
            table[hand][rank][relation] = next;
            next += possible as u16;
            entry += 1;
        }
        table
    };
    let (hand, [high, low]) =
        (StartingHand::of(hole), [hole[0].max(hole[1]), hole[0].min(hole[1])]);
    let Some(shown) = shown else { return hand.index() };
    let relation = match shown.suit() {
        suit if suit == high.suit() => 0,
        suit if suit == low.suit() => usize::from(high.rank() != low.rank()),
        _ => 2,
    };
    INDEX[hand.index()][shown.rank()][relation].into()
}

//! What the player sees at a decision.

use std::fmt;

use crate::card::rank_name;
use crate::{Card, Error, Hand};

/// The three points at which the player decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Street {
    Preflop,
    Flop,
    River,
}

impl Street {
    /// The street on which this many board cards are seen.
    pub fn with_board(cards: usize) -> Result<Self, Error> {
        match cards {
            0 => Ok(Self::Preflop),
            3 => Ok(Self::Flop),
            5 => Ok(Self::River),
            _ => Err(Error::BoardSize(cards)),
        }
    }

    /// The number of equally likely ways to finish the deal, which a chip sum is taken over.
    pub const fn deals(self) -> i64 {
        match self {
            Self::Preflop => 19_600 * 1_081 * 990,
            Self::Flop => 1_081 * 990,
            Self::River => 990,
        }
    }
}

/// Two hole cards and a board of none, three or five, all distinct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub(super) hole: [Card; 2],
    pub(super) board: Hand,
    pub(super) street: Street,
}

impl Spot {
    /// Checks the cards.
    pub fn new(hole: &[Card], board: &[Card]) -> Result<Self, Error> {
        let hole: [Card; 2] = hole.try_into().map_err(|_| Error::HoleSize(hole.len()))?;
        let street = Street::with_board(board.len())?;
        let board = Hand::new(board)?;
        match hole.into_iter().find(|&card| board.contains(card) || hole[0] == hole[1]) {
            Some(card) => Err(Error::RepeatedCard(card)),
            None => Ok(Self { hole, board, street }),
        }
    }

    /// The same check for a row of a batch, without the reason.
    #[inline(always)]
    pub(super) fn from_ids(hole: [u8; 2], board_ids: &[u8], street: Street) -> Option<Self> {
        let board = Hand::from_unchecked_ids(board_ids);
        let hole = [Card::from_id(hole[0]).ok()?, Card::from_id(hole[1]).ok()?];
        let spot = Self { hole, board, street };
        (spot.seen().len() == 2 + board_ids.len()).then_some(spot)
    }

    /// The street of the decision.
    pub fn street(&self) -> Street {
        self.street
    }

    /// The hole cards up to suit symmetry.
    pub fn starting_hand(&self) -> StartingHand {
        StartingHand::of(self.hole)
    }

    /// The hole cards and the board together.
    #[inline(always)]
    pub(super) fn seen(&self) -> Hand {
        self.board + self.hole[0] + self.hole[1]
    }
}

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
    pub fn cards(self) -> [Card; 2] {
        let (row, column) = (self.index() / 13, self.index() % 13);
        let second_suit = usize::from(row >= column);
        [Card::new(12 - row.min(column), 0), Card::new(12 - row.max(column), second_suit)]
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

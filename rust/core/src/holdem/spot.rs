//! What the player sees at a decision.

use super::opening::opening;
use super::{DEAL_CARDS, Deck, StartingHand};
use crate::hand::Pile;
use crate::{Card, Error, Hand, check_distinct};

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

    /// The number of board cards that are seen.
    pub const fn board_size(self) -> usize {
        match self {
            Self::Preflop => 0,
            Self::Flop => 3,
            Self::River => 5,
        }
    }
}

/// How many cards of each kind are seen, and of which deck. The rows of a batch have one shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(super) street: Street,
    pub(super) shown: u8,
    pub(super) dead: u8,
    pub(super) deck: Deck,
}

impl Shape {
    /// Checks the numbers of hole cards, board cards, the dealer's cards and dead cards.
    pub fn new([hole, board, shown, dead]: [usize; 4], deck: Deck) -> Result<Self, Error> {
        let most = deck.size() - DEAL_CARDS;
        if hole != 2 {
            return Err(Error::HoleSize(hole));
        }
        match (Street::with_board(board)?, shown, dead) {
            (street, ..=2, _) if dead <= most => {
                Ok(Self { street, shown: shown as u8, dead: dead as u8, deck })
            }
            (_, 3.., _) => Err(Error::DealerSize(shown)),
            _ => Err(Error::TooManyDead { dead, most }),
        }
    }

    /// The street of the decision.
    pub fn street(self) -> Street {
        self.street
    }

    /// The number of the dealer's cards that are seen.
    pub fn shown(self) -> usize {
        self.shown.into()
    }

    /// The number of cards that are known to be out of the deck.
    pub fn dead(self) -> usize {
        self.dead.into()
    }

    /// The deck that the cards are dealt from.
    pub fn deck(self) -> Deck {
        self.deck
    }

    /// The dead cards, and those of the removed ranks.
    #[inline(always)]
    pub(super) const fn out_of_play(self) -> usize {
        self.dead as usize + 52 - self.deck.size()
    }

    /// The number of equally likely ways to finish the deal, which a chip sum is taken over.
    pub const fn deals(self) -> i64 {
        let (dealt, holdings) =
            (self.out_of_play() as i64 + self.shown as i64, self.holdings() as i64);
        match self.street {
            Street::Preflop => choose(50 - dealt, 3) * choose(47 - dealt, 2) * holdings,
            Street::Flop => choose(47 - dealt, 2) * holdings,
            Street::River => holdings,
        }
    }

    /// The number of hands that the dealer may hold on a river: 990 if nothing more is seen.
    #[inline(always)]
    pub(super) const fn holdings(self) -> i16 {
        choose(45 - self.out_of_play() as i64 - self.shown as i64, 2 - self.shown as i64) as i16
    }

    /// The number of cards that can no longer be dealt.
    #[inline(always)]
    pub(super) fn known_cards(self) -> usize {
        2 + self.street.board_size() + self.shown() + self.out_of_play()
    }
}

/// The ways to choose up to three of `n`.
#[inline(always)]
pub(super) const fn choose(n: i64, k: i64) -> i64 {
    match k {
        0 => 1,
        1 => n,
        2 => n * (n - 1) / 2,
        3 => n * (n - 1) * (n - 2) / 6,
        _ => 0,
    }
}

/// Two hole cards, a board of none, three or five, and any other cards that are seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub(super) hole: [Card; 2],
    pub(super) board: Hand,
    /// The dealer's cards that are face up.
    pub(super) shown: Hand,
    /// All of those, the dead cards and those of the removed ranks.
    pub(super) seen: Pile,
    pub(super) shape: Shape,
}

impl Spot {
    /// A spot in which no other card is seen.
    pub fn new(hole: &[Card], board: &[Card]) -> Result<Self, Error> {
        Self::with_seen(hole, board, &[], &[])
    }

    /// A spot with up to two of the dealer's cards, and cards that are known to be out of the deck.
    pub fn with_seen(
        hole: &[Card],
        board: &[Card],
        dealer: &[Card],
        dead: &[Card],
    ) -> Result<Self, Error> {
        Self::in_deck([hole, board, dealer, dead], Deck::FULL)
    }

    /// The same four groups of cards, from any deck.
    pub fn in_deck(
        groups @ [hole, board, dealer, dead]: [&[Card]; 4],
        deck: Deck,
    ) -> Result<Self, Error> {
        let shape = Shape::new(groups.map(<[Card]>::len), deck)?;
        deck.check(groups.into_iter().flatten().copied())?;
        check_distinct(groups.into_iter().flatten().copied())?;
        let sum = |cards: &[Card]| cards.iter().fold(Hand::EMPTY, |hand, &card| hand + card);
        let (board, shown) = (sum(board), sum(dealer));
        let seen = deck.removed() + sum(dead) + sum(hole) + board + shown;
        Ok(Self { hole: [hole[0], hole[1]], board, shown, seen, shape })
    }

    /// The same check for a row of a batch, without the reason. The widths must fit the shape.
    #[inline(always)]
    pub(super) fn from_ids([hole, board, shown, dead]: [&[u8]; 4], shape: Shape) -> Option<Self> {
        let (board, shown) = (Hand::from_unchecked_ids(board), Hand::from_unchecked_ids(shown));
        let hole = [Card::from_id(hole[0]).ok()?, Card::from_id(hole[1]).ok()?];
        let seen = shape.deck.removed()
            + Hand::from_unchecked_ids(dead)
            + (board + hole[0] + hole[1])
            + shown;
        (seen.len() == shape.known_cards()).then_some(Self { hole, board, shown, seen, shape })
    }

    /// The player's two cards.
    pub fn hole(&self) -> [Card; 2] {
        self.hole
    }

    /// How many cards of each kind are seen.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The street of the decision.
    pub fn street(&self) -> Street {
        self.shape.street
    }

    /// The hole cards up to suit symmetry.
    pub fn starting_hand(&self) -> StartingHand {
        StartingHand::of(self.hole)
    }

    /// The spot's row in a solution, if it comes before the flop of a game that can be solved.
    pub fn opening(&self) -> Option<usize> {
        match self.shape {
            Shape { street: Street::Preflop, shown: 0, dead: 0, .. } => {
                Some(opening(self.hole, None))
            }
            Shape { street: Street::Preflop, shown: 1, dead: 0, .. } => {
                Some(opening(self.hole, Some(self.shown.cards::<1>()[0])))
            }
            _ => None,
        }
    }

    /// The hole cards and the board together.
    #[inline(always)]
    pub(super) fn player(&self) -> Hand {
        self.board + self.hole[0] + self.hole[1]
    }

    /// Gives `visit` each spot of the next street. There must be one.
    pub(super) fn each_next(&self, visit: &mut dyn FnMut(&Spot)) {
        fn deal(cards: &[Card], count: usize, dealt: Hand, visit: &mut dyn FnMut(Hand)) {
            if count == 0 {
                return visit(dealt);
            }
            for (index, &card) in cards.iter().enumerate() {
                deal(&cards[..index], count - 1, dealt + card, visit);
            }
        }
        let (street, count) = match self.street() {
            Street::Preflop => (Street::Flop, 3),
            _ => (Street::River, 2),
        };
        let unseen: Vec<Card> = self.seen.rest().cards().collect();
        let shape = Shape { street, ..self.shape };
        deal(&unseen, count, Hand::EMPTY, &mut |dealt| {
            visit(&Spot { board: self.board + dealt, seen: self.seen + dealt, shape, ..*self });
        });
    }
}

//! Everything that a caller can get wrong.

use crate::Card;
use crate::holdem::StartingHand;

/// A refused input. The message names it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Text that is not a card.
    #[error(
        "unknown card {0:?}: write a rank (2-9, T, J, Q, K, A) and a suit (c, d, h, s), as in Ah"
    )]
    UnknownCard(String),
    /// A starting hand such as `AKs`, where only actual cards will do.
    #[error(
        "{0} names no suits, which are needed unless no other card is seen: write cards, as in {cards}",
        cards = .0.cards().map(|card| card.to_string()).concat()
    )]
    NeedsSuits(StartingHand),
    /// A number that is not a card.
    #[error("unknown card {0}: card numbers run from 0 to 51")]
    UnknownCardId(i128),
    /// One card in two places.
    #[error("the card {0} appears twice")]
    RepeatedCard(Card),
    /// A card of a rank that the ruleset removes.
    #[error("the card {0} is not in the deck: its rank is among the ruleset's removed_ranks")]
    RemovedCard(Card),
    /// Too few or too many cards to evaluate.
    #[error("a hand has 5 to 7 cards, not {0}")]
    HandSize(usize),
    /// Other than two hole cards.
    #[error("there must be 2 hole cards, not {0}")]
    HoleSize(usize),
    /// A board that belongs to no street.
    #[error("a board has 0, 3 or 5 cards, not {0}")]
    BoardSize(usize),
    /// More than the dealer holds.
    #[error("the dealer shows at most 2 cards, not {0}")]
    DealerSize(usize),
    /// So many dead cards that the deal cannot be finished.
    #[error("{dead} dead cards leave too few to finish the deal: this spot allows at most {most}")]
    #[allow(missing_docs)]
    TooManyDead { dead: usize, most: usize },
    /// A number that is not the strength of a hand.
    #[error("unknown strength {0}: strengths run from 1 to 7462")]
    UnknownStrength(i128),
    /// Stakes outside the engine's limits.
    #[error("{0}")]
    Rules(String),
}

//! What can be wrong with a question about equity.

use super::MAX_PLAYERS;

/// A refused spot. The message names the cause, and counts players from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum EquityError {
    #[error(transparent)]
    Cards(#[from] crate::Error),
    #[error("equity takes 2 to {MAX_PLAYERS} players, not {0}")]
    PlayerCount(usize),
    #[error("a board has 0, 3, 4 or 5 cards, not {0}")]
    BoardSize(usize),
    #[error(
        "no deal is possible: every hand of player {0} has a card that is known to be elsewhere"
    )]
    NoHand(usize),
    #[error("no deal is possible: these ranges always need some card twice")]
    NoDeal,
    #[error(
        "these ranges block each other so often that a sample cannot be trusted: raise the exact \
         limit, or drop the hands that can hardly be dealt"
    )]
    TooFewDeals,
}

//! What can be wrong with an endgame.

use super::{MAX_ACTIONS, MAX_CHIPS, MAX_STACK_TO_POT, MAX_STREET_ACTIONS, MIN_TARGET};

/// A refused endgame. The message names the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Cards(#[from] crate::Error),
    #[error("an endgame's board has 3, 4 or 5 cards, not {0}")]
    BoardSize(usize),
    #[error("the board leaves the {0} player's range empty: each hand holds one of its cards")]
    BlockedRange(&'static str),
    #[error("no hands can be dealt: each in one range shares a card with each in the other")]
    NoDeal,
    #[error("{0} must be from 0.001 to {MAX_CHIPS} chips, not {1:?}")]
    Chips(&'static str, f64),
    #[error("the stack may be at most {MAX_STACK_TO_POT} times the pot")]
    StackTooDeep,
    #[error("a raise is to a multiple of the bet, of 2 or more, not {0:?}")]
    RaiseSize(f64),
    #[error(
        "the tree has more than {MAX_STREET_ACTIONS} actions in one round of betting, or \
         {MAX_ACTIONS} in all: give fewer bet or raise sizes"
    )]
    TreeTooLarge,
    #[error("the target is a share of the pot from {MIN_TARGET} to 1, not {0:?}")]
    Target(f64),
    #[error("{0}")]
    Strategy(String),
}

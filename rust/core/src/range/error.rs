//! What can be wrong with the text of a range.

use super::Hole;

/// A refused range. The message names the cause, and the caller adds whose range it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum RangeError {
    #[error("cannot read {entry:?}: {reason}")]
    Syntax { entry: String, reason: String },
    #[error(
        "{first:?} and {second:?} give {0} different weights, and neither is a narrower part of \
         the other: name that hand in only one",
        first = .1[0],
        second = .1[1]
    )]
    TwoWeights(Hole, [String; 2]),
    #[error("it holds no hands: write them as in \"TT+,AQs+,AhKd:0.5\"")]
    Empty,
}

//! No-limit hold'em with equal stacks and one raise size, and the value of a single decision in it.
//!
//! Seats are numbered clockwise from the left of the button, so the last seat is the button.
//! [`Betting`] knows no cards and [`Deal`] knows no bets. They meet only at the showdown.
//!
//! That split is also how a decision is valued. Rule opponents ignore their cards, so
//!
//! ```text
//! value = sum over k of (pot when k opponents stay) * (share of a pot against k hands) - own bets
//! ```
//!
//! The pots and bets are summed exactly over every line of play. Only the shares are sampled, with
//! the same deals for all three actions.
//!
//! ```
//! use showdown_core::nolimit::{Action, Betting, Opponents, Stakes, answer_key};
//! use showdown_core::parse_cards;
//!
//! // Heads-up, checked down to the river, where the big blind holds a royal flush.
//! let mut betting = Betting::new(Stakes::new(2, 10_000, [50, 100], 500)?);
//! for _ in 0..6 {
//!     betting.play(Action::Call)?;
//! }
//! let always_call = Opponents::new([0.0, 1.0, 0.0])?;
//! let key = answer_key(&betting, &always_call, &parse_cards("AhKh")?, &parse_cards("QhJhTh2c3d")?)?;
//! assert_eq!(key.chips, [100.0, 100.0, 600.0]);
//! # Ok::<(), showdown_core::Error>(())
//! ```

mod betting;
mod deal;
mod key;
mod opponents;
mod pots;
mod spot;

pub use betting::{Action, Betting, MAX_CHIPS, MAX_RAISES, MAX_SEATS, Move, Stakes, Street};
pub use deal::Deal;
pub use key::{AnswerKey, answer_key, rough_keys};
pub use opponents::Opponents;
pub use spot::Spot;

/// What each of this game's random streams is for: the `purpose` of a [`crate::Generator`].
///
/// Any five numbers would deal as fairly. These start at 500 because calling a bet is the only best
/// action in just 0.7% of spots (11 of the first 1,600 rows), so one start in four would leave the
/// 200 default rows with none. This one gives them two, as `benches/poker_key.py` shows. It cannot
/// change now: every stored run and dataset was dealt with it.
#[derive(Clone, Copy)]
enum Stream {
    HoleCards = 500,
    OtherCards,
    MovesBefore,
    MovesAfter,
    KeyDeals,
}

impl Stream {
    fn generator(self, seed: u64, index: u64) -> crate::Generator {
        crate::Generator::new(seed, self as u64, index)
    }
}

fn refusal(message: impl Into<String>) -> crate::Error {
    crate::Error::Rules(message.into())
}

//! Cards, a hand evaluator, a seeded shuffle and exact expected values for Showdown's games.
//!
//! [`holdem`] explains how the values are counted. Batch functions run on the current rayon pool,
//! and give the same results on any number of threads.
//!
//! ```
//! use showdown_core::{Category, Hand, parse_cards};
//!
//! let hand = Hand::new(&parse_cards("AhKhQhJhTh2c3d")?)?;
//! assert_eq!(hand.strength().category(), Category::RoyalFlush);
//! # Ok::<(), showdown_core::Error>(())
//! ```

pub mod batch;
mod card;
mod columns;
mod cpu;
pub mod endgame;
pub mod equity;
mod error;
mod evaluator;
mod hand;
pub mod holdem;
mod holding;
pub mod nolimit;
mod perfect_hash;
mod range;
pub mod reads;
mod shuffle;
mod stop;
mod strength;
mod text;

pub use card::{Card, check_distinct};
pub use cpu::CpuPath;
pub use error::Error;
pub use evaluator::{Evaluator, evaluate};
pub use hand::Hand;
pub use holding::{holding, holding_without};
pub use range::{Holding, Hole, Range, RangeError};
pub use shuffle::{Generator, deal};
pub use stop::Stop;
pub use strength::{Category, Strength};
pub use text::{parse_cards, read_cards};

/// Builds the lookup tables now, not on first use. A process that forks while another of its
/// threads is building them would leave the child waiting for ever, so embedders call this first.
pub fn build_tables() {
    holdem::build_tables();
}

//! Heads-up no-limit river games, solved to an equilibrium.
//!
//! An [`Endgame`] is a board, two weighted [`Range`](crate::Range)s and [`Stakes`]. A pair of hands is dealt in
//! proportion to the product of their weights, among pairs that share no card.
//!
//! The [`Solver`] runs discounted CFR with regrets floored at zero, and alternating updates. Each iteration
//! values every action of every hand against the other player's whole range, adds to each action's
//! regret what it would have gained, and plays actions in proportion to their regrets. Old regrets
//! fade, and the average strategy weights iteration `t` by `t³`. Valuing the hands is the cost, and
//! `payoffs.rs` does it in time linear in the ranges. The solve ends when a best response to each
//! average strategy, computed in `f64`, gains no more than the target.
//!
//! A solve uses one thread, and only arithmetic that IEEE 754 fixes to the bit, in a fixed order. So
//! it gives the same result on every CPU. [`Story`] deals endgames from a seed, and [`Key`] finds
//! the decisions in one whose values can be trusted.
//!
//! ```
//! use showdown_core::endgame::{Endgame, Solver, Stakes, Start};
//!
//! let board = showdown_core::parse_cards("2c2d2h7s8s")?;
//! let stakes = Stakes { pot: 100.0, stack: 100.0, bets: vec![100.0], raises: vec![] };
//! let game = Endgame::new(&board, [&"AA,33".parse()?, &"KK".parse()?], stakes)?;
//! let solution = Solver::new(game, 1e-4, Start::Even)?.finish();
//! assert!((solution.profile.first_value - 75.0).abs() < 0.02);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod game;
mod key;
mod lanes;
mod payoffs;
mod solver;
mod story;
mod strategy;
mod tree;

pub use error::Error;
pub use game::Endgame;
pub use key::{Key, MAX_KEY_ERROR, Question};
pub use solver::{Solution, Solver, Start};
pub use story::Story;
pub use strategy::{Profile, Prospect, Strategy};
pub use tree::{Action, Node, Stakes};

/// The most actions in a tree, over all nodes of both players.
pub const MAX_ACTIONS: usize = 1000;
/// The most chips in a pot, a stack or a bet.
pub const MAX_CHIPS: f64 = 1e9;
/// The deepest stack, in pots.
pub const MAX_STACK_TO_POT: f64 = 100.0;
/// The lowest exploitability that can be asked for, as a share of the pot.
pub const MIN_TARGET: f64 = 1e-6;
/// A solve stops here, and reports the exploitability that it has reached.
pub const MAX_ITERATIONS: u32 = 100_000;

//! Heads-up no-limit flops, turns and rivers, solved to an equilibrium.
//!
//! An [`Endgame`] is a board, two weighted [`Range`](crate::Range)s and [`Stakes`]. A pair of hands is dealt in
//! proportion to the product of their weights, among pairs that share no card.
//!
//! The [`Solver`] runs discounted CFR with alternating updates. Each iteration values every action
//! of every hand against the other player's whole range, adds to each action's regret what it would
//! have gained, and plays actions in proportion to their positive regrets. Old regrets fade, and the
//! average strategy weights iteration `t` by `t⁴`. The solve ends when a best response to each average
//! strategy, computed in `f64`, gains no more than the target.
//!
//! | File | Job |
//! |---|---|
//! | `tree`, `layout` | The betting, built once for all cards, and its columns in the solver's tables |
//! | `boards` | The cards to come. Suits that neither the board nor a range tells apart share a board |
//! | `walk` | One pass over the boards, in parallel. A river is the case of one board |
//! | `steps`, `payoffs` | The vector kernels: nodes, and folds and showdowns in time linear in the ranges |
//! | `solver`, `solution`, `prospects` | The iterations, their result, and what it says of one board |
//! | `story`, `key` | Endgames dealt from a seed, and the decisions in one whose values can be trusted |
//!
//! Only regrets and averages are kept for every board: eight bytes for each hand and action. All
//! arithmetic is that which IEEE 754 fixes to the bit, in a fixed order, so a solve gives the same
//! result on every CPU and any number of threads.
//!
//! ```
//! use showdown_core::endgame::{Endgame, Size, Solver, Stakes, Start};
//! use showdown_core::{CpuPath, Stop};
//!
//! let (board, stop) = (showdown_core::parse_cards("2c2d2h7s8s")?, Stop::default());
//! let stakes = Stakes::new(100.0, 100.0, &[Size::Pots(1.0)]);
//! let game = Endgame::new(&board, [&"AA,33".parse()?, &"KK".parse()?], stakes)?;
//! let solver = Solver::new(game.into(), 1e-4, Start::Even, CpuPath::detect(), &stop)?;
//! assert!((solver.finish(&stop).unwrap().first_value - 75.0).abs() < 0.02);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boards;
mod error;
mod game;
mod key;
mod lanes;
mod layout;
mod payoffs;
mod prospects;
mod solution;
mod solver;
mod steps;
mod story;
mod strategy;
mod tree;
mod walk;

pub use error::Error;
pub use game::Endgame;
pub use key::{Key, MAX_KEY_ERROR};
pub use prospects::Prospects;
pub use solution::{Draft, Solution};
pub use solver::{Solver, Start};
pub use story::Story;
pub use tree::{Action, Node, Size, Stakes};

/// The most actions in one round of betting, over all nodes of both players.
pub const MAX_STREET_ACTIONS: usize = 1000;
/// The most actions in a tree, counting each line once whatever the cards.
pub const MAX_ACTIONS: usize = 100_000;
/// The most chips in a pot, a stack or a bet.
pub const MAX_CHIPS: f64 = 1e9;
/// The deepest stack, in pots.
pub const MAX_STACK_TO_POT: f64 = 100.0;
/// The lowest exploitability that can be asked for, as a share of the pot.
pub const MIN_TARGET: f64 = 1e-9;
/// A solve stops here, and reports the exploitability that it has reached.
pub const MAX_ITERATIONS: u32 = 100_000;

//! Exact values for Showdown Hold'em.

pub mod batch;
mod flop;
mod kernel;
mod places;
pub mod policy;
mod query;
pub mod reference;
mod river;
mod rules;
mod simple;
mod solver;
mod spot;
mod symmetry;

pub use kernel::CpuPath;
pub use query::{Outcomes, chip_sums, outcomes};
pub use rules::{ChipSums, MAX_ANTE, MAX_BLIND_PAYOUT, MAX_RAISE, MAX_RAISES, Rules};
pub use simple::simple_raises;
pub use solver::Solver;
pub use spot::{Spot, StartingHand, Street};
pub use symmetry::{Orbit, distinct_boards};

pub(crate) fn build_tables() {
    places::Places::get();
    CpuPath::detect();
}

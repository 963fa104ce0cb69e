//! What both methods add up, and how it becomes an [`Equity`].

use std::ops::Range;

use rayon::prelude::*;

use super::{Equity, HandEquity, MAX_PLAYERS, Spot};
use crate::range::HOLES;

/// A pot in parts that any number of players can split evenly, so that counts stay whole.
pub(super) const POT: i64 = 2520;

/// One player's results on some boards.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    pub wins: f64,
    pub ties: f64,
    /// The parts of pots taken, in wins and ties together.
    pub parts: f64,
}

impl Outcome {
    #[inline]
    pub fn add(&mut self, other: &Outcome, weight: f64) {
        self.wins += weight * other.wins;
        self.ties += weight * other.ties;
        self.parts += weight * other.parts;
    }
}

pub(super) type Outcomes = [Outcome; MAX_PLAYERS];

/// Counts one showdown `times` times.
#[inline]
pub(super) fn add_showdown(outcomes: &mut Outcomes, strengths: &[u16], times: f64) {
    const SHARES: [f64; 10] = [0., 2520., 1260., 840., 630., 504., 420., 360., 315., 280.];
    let best = strengths.iter().fold(0, |best, &strength| best.max(strength));
    let winners = strengths.iter().filter(|&&strength| strength == best).count();
    let [wins, ties] = [winners == 1, winners > 1].map(f64::from);
    let share = Outcome { wins, ties, parts: SHARES[winners] };
    for (outcome, &strength) in outcomes.iter_mut().zip(strengths) {
        outcome.add(&share, times * f64::from(strength == best));
    }
}

/// The weight of the deals in which a player has some hand, and the parts taken in them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct HandSums {
    pub weight: f64,
    pub parts: f64,
}

impl HandSums {
    #[inline]
    pub fn add(&mut self, other: &HandSums, scale: f64) {
        self.weight += scale * other.weight;
        self.parts += scale * other.parts;
    }
}

/// Sums over deals of hands, each of which was played on the same number of boards.
#[derive(Clone, Debug)]
pub(super) struct Sums {
    pub weight: f64,
    pub outcomes: Outcomes,
    /// By player and by the hole's index. It is empty unless it was asked for.
    pub by_hand: Vec<Vec<HandSums>>,
}

impl Sums {
    pub fn new(spot: &Spot, by_hand: bool) -> Self {
        let players = spot.players.iter().filter(|_| by_hand);
        let by_hand = players.map(|_| vec![HandSums::default(); HOLES]).collect();
        Self { weight: 0.0, outcomes: Outcomes::default(), by_hand }
    }

    pub fn add(&mut self, other: &Sums) {
        self.weight += other.weight;
        self.outcomes.iter_mut().zip(&other.outcomes).for_each(|(sum, more)| sum.add(more, 1.0));
        let hands = self.by_hand.iter_mut().flatten().zip(other.by_hand.iter().flatten());
        hands.for_each(|(sum, more)| sum.add(more, 1.0));
    }

    /// As if it were exact.
    pub fn equity(&self, spot: &Spot, boards: f64) -> Equity {
        // A correction for flushes can round a sum to just outside its bounds.
        let mean = |sum: f64, weight: f64| (sum / (weight * boards)).clamp(0.0, 1.0);
        let outcomes = self.outcomes[..spot.players.len()].iter();
        let by_hand = self.by_hand.iter().zip(&spot.players).map(|(sums, player)| {
            let dealt = player
                .hands()
                .map(|(hole, _)| (hole, sums[hole.index()]))
                .filter(|(_, s)| s.weight > 0.);
            let equity = |(hole, sums): (_, HandSums)| HandEquity {
                hole,
                equity: mean(sums.parts, sums.weight * POT as f64),
                frequency: sums.weight / self.weight,
            };
            dealt.map(equity).collect()
        });
        Equity {
            equities: outcomes.clone().map(|o| mean(o.parts, self.weight * POT as f64)).collect(),
            wins: outcomes.clone().map(|outcome| mean(outcome.wins, self.weight)).collect(),
            ties: outcomes.map(|outcome| mean(outcome.ties, self.weight)).collect(),
            standard_errors: vec![0.0; spot.players.len()],
            samples: 0,
            by_hand: by_hand.collect(),
        }
    }
}

/// Does `work` on pieces of `0..count`, of at least `least` each, and gives the results in order.
/// The pieces do not depend on the threads, so sums of floats over them do not either.
pub(super) fn in_pieces<T: Send>(
    count: u64,
    least: u64,
    work: impl Fn(Range<u64>) -> T + Sync,
) -> Vec<T> {
    const MOST_PIECES: u64 = 128;
    if count <= least {
        return vec![work(0..count)];
    }
    let size = count.div_ceil(MOST_PIECES).max(least);
    let starts = (0..count.div_ceil(size) as usize).into_par_iter().map(|at| at as u64 * size);
    starts.with_max_len(1).map(|start| work(start..count.min(start + size))).collect()
}

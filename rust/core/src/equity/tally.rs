//! Counts showdowns in vectors, a board in each lane.

use fearless_simd::i16x16;
use fearless_simd::prelude::*;

use super::sums::{Outcome, Outcomes, POT};

pub(super) type Vector<S> = i16x16<S>;

/// Running counts for up to `SEATS` players. Heads-up, `SEATS` is 2, and ties need no count of
/// their own. A lane must stay within 16 bits until the tally is settled.
pub(super) struct Tally<S: Simd, const SEATS: usize> {
    players: usize,
    zero: Vector<S>,
    boards: Vector<S>,
    wins: [Vector<S>; SEATS],
    ties: [Vector<S>; SEATS],
    /// How many parts less than half a pot the ties of three or more gave.
    shortfall: [i64; SEATS],
}

impl<S: Simd, const SEATS: usize> Tally<S, SEATS> {
    #[inline(always)]
    pub fn new(simd: S, players: usize) -> Self {
        let zero = Vector::splat(simd, 0);
        let (wins, ties) = ([zero; SEATS], [zero; SEATS]);
        Self { players, zero, boards: zero, wins, ties, shortfall: [0; SEATS] }
    }

    /// For two or three players this is known when compiling, which keeps the tally in registers.
    #[inline(always)]
    pub fn players(&self) -> usize {
        if SEATS <= 3 { SEATS } else { self.players.min(SEATS) }
    }

    /// Counts each lane's showdown as many times as `boards` has in that lane.
    #[inline(always)]
    pub fn add(&mut self, strengths: &[Vector<S>; SEATS], boards: Vector<S>) {
        let (zero, players) = (self.zero, self.players());
        if SEATS == 2 {
            self.boards += boards;
            self.wins[0] += strengths[0].simd_gt(strengths[1]).select(boards, zero);
            self.wins[1] += strengths[1].simd_gt(strengths[0]).select(boards, zero);
            return;
        }
        let (strengths, mut best, mut winners) = (&strengths[..players], zero, zero);
        for &strength in strengths {
            best = best.max(strength);
        }
        for &strength in strengths {
            winners += strength.simd_eq(best).select(zero + 1, zero);
        }
        let split = winners.simd_gt(1).select(boards, zero);
        for (seat, &strength) in strengths.iter().enumerate() {
            self.wins[seat] += strength.simd_eq(best).select(boards - split, zero);
            self.ties[seat] += strength.simd_eq(best).select(split, zero);
        }
        for sharing in 3..=players as i16 {
            if winners.simd_ge(sharing).select(boards, zero).simd_eq(zero).all_true() {
                break;
            }
            let crowded = winners.simd_eq(sharing).select(boards, zero);
            for (seat, &strength) in strengths.iter().enumerate() {
                let count = strength.simd_eq(best).select(crowded, zero).reduce_sum();
                self.shortfall[seat] += i64::from(count) * SHORTFALLS[sharing as usize];
            }
        }
    }

    /// Takes back showdowns that were counted by `ranks` alone, and counts them with `flushes`.
    #[inline(always)]
    pub fn correct(
        &mut self,
        ranks: &[Vector<S>; SEATS],
        flushes: &[Vector<S>; SEATS],
        boards: Vector<S>,
    ) {
        let mut strengths = [self.zero; SEATS];
        for seat in 0..self.players() {
            strengths[seat] = ranks[seat].max(flushes[seat]);
        }
        if SEATS == 2 {
            // The masks are -1 where a player wins.
            for (seat, other) in [(0, 1), (1, 0)] {
                let won = ranks[seat].simd_gt(ranks[other]).to_vector();
                let wins = strengths[seat].simd_gt(strengths[other]).to_vector();
                self.wins[seat] += (won - wins) * boards;
            }
            return;
        }
        self.add(&strengths, boards);
        self.add(ranks, self.zero - boards);
    }

    /// Moves the counts to `outcomes`, `times` times each.
    #[inline(always)]
    pub fn settle(&mut self, outcomes: &mut Outcomes, times: f64) {
        if SEATS == 2 {
            self.ties = [self.boards - self.wins[0] - self.wins[1]; SEATS];
            self.boards = self.zero;
        }
        #[allow(clippy::needless_range_loop)] // so that it is unrolled
        for seat in 0..self.players() {
            let (wins, ties) = (sum(self.wins[seat]), sum(self.ties[seat]));
            let parts = wins * POT + ties * (POT / 2) - self.shortfall[seat];
            outcomes[seat]
                .add(&Outcome { wins: wins as f64, ties: ties as f64, parts: parts as f64 }, times);
            (self.wins[seat], self.ties[seat], self.shortfall[seat]) = (self.zero, self.zero, 0);
        }
    }
}

/// By the number of players who split the pot.
const SHORTFALLS: [i64; 10] = {
    let (mut shortfalls, mut sharing) = ([0; 10], 3);
    while sharing < 10 {
        shortfalls[sharing] = POT / 2 - POT / sharing as i64;
        sharing += 1;
    }
    shortfalls
};

#[inline(always)]
fn sum<S: Simd>(lanes: Vector<S>) -> i64 {
    lanes.iter().fold(0i32, |sum, &lane| sum.wrapping_add(lane.into())).into()
}

//! Discounted CFR+: the players take turns to move toward the actions that they regret not taking.

use std::ops;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::lanes::{Lanes, Table};
use super::payoffs::Payoffs;
use super::{Endgame, Error, MAX_ITERATIONS, MIN_TARGET, Profile, Strategy};
use crate::cpu::Job;
use crate::{CpuPath, Stop};

/// A hand with no regrets takes its actions equally often, with no division by zero.
const LEAST_SHARE: f32 = 1e-15;
/// How much of its last gain an action is expected to repeat. A little damps the cycles of small
/// games. The whole of it, as in predictive CFR+, doubles the iterations that real ranges need.
const OPTIMISM: f32 = 0.1;
/// A few milliseconds of [`Solver::advance`].
const WORK_BETWEEN_STOPS: usize = 2_000_000;

/// The strategy of the first iteration. Different starts can lead to different equilibria.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Every action is equally likely.
    Even,
    /// Every hand takes its most aggressive action, and is slow to give it up.
    Aggressive,
}

/// What a solve ends with.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Solution {
    pub game: Endgame,
    pub profile: Profile,
    pub iterations: u32,
}

/// A solve in progress. It can be run a little at a time, and ends the same however it is cut up.
#[derive(Clone, Debug)]
pub struct Solver {
    game: Endgame,
    players: [Player; 2],
    target: f64,
    iterations: u32,
    next_check: u32,
    /// The sum of the iterations' weights in the average.
    total_weight: f64,
    result: Option<Profile>,
}

/// Each table has a column for each of the player's moves.
#[derive(Clone, Debug)]
struct Player {
    /// For each node, the move before it and its own moves.
    nodes: Vec<(usize, ops::Range<usize>)>,
    payoffs: Payoffs<f32>,
    values: Table<f32>,
    regrets: Table<f32>,
    chances: Table<f32>,
    /// The hand's weight, times its chance of making the move and all before it.
    reach: Table<f32>,
    /// The weighted sum of `reach` over the iterations. This is what nears an equilibrium.
    average: Table<f32>,
}

impl Solver {
    /// Prepares to solve until the exploitability is at most `target` times the pot.
    pub fn new(game: Endgame, target: f64, start: Start) -> Result<Self, Error> {
        if !(MIN_TARGET..=1.0).contains(&target) {
            return Err(Error::Target(target));
        }
        let players = [0, 1].map(|player| Player::new(&game, player, start));
        let (iterations, next_check, total_weight, result) = (0, 16, 0.0, None);
        Ok(Self { game, players, target, iterations, next_check, total_weight, result })
    }

    /// Whether the target is reached, or [`MAX_ITERATIONS`] are spent.
    pub fn is_done(&self) -> bool {
        self.result.is_some()
    }

    /// Goes on for about `work` updates of one hand at one ending, each a nanosecond or two.
    pub fn advance(&mut self, cpu: CpuPath, work: usize) {
        let hands = self.game.holdings(0).len() + self.game.holdings(1).len();
        let iterations = work.div_ceil((hands + 32) * self.game.tree.endings.len());
        cpu.run(Iterate { solver: self, iterations });
    }

    /// Runs to the end, unless it is stopped.
    pub fn finish_unless(mut self, stop: &Stop) -> Option<Solution> {
        while !self.is_done() && !stop.is_requested() {
            self.advance(CpuPath::detect(), WORK_BETWEEN_STOPS);
        }
        self.is_done().then(|| self.finish())
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Solution {
        self.advance(CpuPath::detect(), usize::MAX);
        let profile = self.result.expect("the iterations are limited");
        Solution { game: self.game, profile, iterations: self.iterations }
    }

    #[inline(always)]
    fn iterate<S: Simd>(&mut self, simd: S) {
        self.iterations += 1;
        // No `powf`, whose last bit differs between platforms.
        let t = f64::from(self.iterations);
        let discount = (t * t.sqrt() / (t * t.sqrt() + 1.5)) as f32;
        let weight = t * t * t;
        self.total_weight += weight;
        let [first, second] = &mut self.players;
        first.update(simd, &second.reach, discount, weight as f32);
        second.update(simd, &first.reach, discount, weight as f32);
    }

    /// Of the average strategies, as a share of the pot, in the rough arithmetic of the iterations.
    #[inline(always)]
    fn rough_exploitability<S: Simd>(&mut self, simd: S) -> f64 {
        let [first, second] = &mut self.players;
        let gains =
            first.best_value(simd, &second.average) + second.best_value(simd, &first.average);
        gains / self.total_weight / self.game.deals / 2.0
    }

    fn check(&mut self, rough_exploitability: f64) {
        let last = self.iterations == MAX_ITERATIONS;
        if rough_exploitability <= self.target || last {
            let strategies = [0, 1].map(|player| self.players[player].strategy(&self.game, player));
            let profile = Profile::new(&self.game, strategies);
            let reached = profile.exploitability <= self.target * self.game.stakes().pot;
            self.result = (reached || last).then_some(profile);
        }
        // A check costs most of an iteration, so they are fewer while the target is far off.
        let parts = if rough_exploitability > 2.0 * self.target { 4 } else { 24 };
        self.next_check = MAX_ITERATIONS.min(self.iterations + (self.iterations / parts).max(4));
    }
}

struct Iterate<'a> {
    solver: &'a mut Solver,
    iterations: usize,
}

impl Job for Iterate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { solver, iterations } = self;
        for _ in 0..iterations {
            if solver.is_done() {
                return;
            }
            solver.iterate(simd);
            if solver.iterations == solver.next_check {
                let rough_exploitability = solver.rough_exploitability(simd);
                solver.check(rough_exploitability);
            }
        }
    }
}

impl Player {
    fn new(game: &Endgame, player: usize, start: Start) -> Self {
        let holdings = game.holdings(player);
        let nodes: Vec<_> = game
            .tree
            .nodes_of(player)
            .map(|node| (node.after[player], node.moves.clone()))
            .collect();
        let zeros = Table::zeros(holdings.len(), game.tree.moves[player]);
        let [values, mut regrets, mut chances, mut reach, average] =
            [(); 5].map(|()| zeros.clone());
        // Regrets are in pots, summed over the opponent's range.
        let one_pot =
            game.holdings(1 - player).iter().map(|other| other.weight).sum::<f64>() as f32;
        for (hand, holding) in holdings.iter().enumerate() {
            reach.set(hand, 0, holding.weight as f32);
            for (before, moves) in &nodes {
                for chosen in moves.clone() {
                    let (chance, regret) = match start {
                        Start::Even => (1.0 / moves.len() as f32, 0.0),
                        Start::Aggressive if chosen + 1 == moves.end => (1.0, one_pot),
                        Start::Aggressive => (0.0, 0.0),
                    };
                    chances.set(hand, chosen, chance);
                    regrets.set(hand, chosen, regret);
                    reach.set(hand, chosen, reach.get(hand, *before) * chance);
                }
            }
        }
        let payoffs = Payoffs::new(&game.matchups[player], &game.ending_terms(player));
        Self { nodes, payoffs, values, regrets, chances, reach, average }
    }

    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, faced: &Table<f32>, discount: f32, weight: f32) {
        self.payoffs.sum(simd, faced, &mut self.values);
        // Node by node and not block by block: the blocks do not wait for each other.
        for (before, moves) in self.nodes.iter().rev() {
            let tables = (&mut self.values, &mut self.regrets, &mut self.chances);
            // The usual numbers of actions get loops of their own, which the compiler unrolls.
            match moves.len() {
                2 => learn(simd, tables, *before, moves.start, 2, discount),
                3 => learn(simd, tables, *before, moves.start, 3, discount),
                count => learn(simd, tables, *before, moves.start, count, discount),
            }
        }
        for (before, moves) in &self.nodes {
            for chosen in moves.clone() {
                let tables = self.reach.blocks_mut().zip(self.average.blocks_mut());
                for ((reach, average), chances) in tables.zip(self.chances.blocks()) {
                    let reached = reach[*before].load(simd) * chances[chosen].load(simd);
                    reach[chosen].store::<S>(reached);
                    average[chosen].add::<S>(reached * weight);
                }
            }
        }
    }

    /// What a best response wins, in pots, summed over the deals.
    #[inline(always)]
    fn best_value<S: Simd>(&mut self, simd: S, faced: &Table<f32>) -> f64 {
        self.payoffs.sum(simd, faced, &mut self.values);
        let mut total = 0.0;
        for (values, reach) in self.values.blocks_mut().zip(self.reach.blocks()) {
            for (before, moves) in self.nodes.iter().rev() {
                let mut best = f32x8::splat(simd, f32::MIN);
                for value in &values[moves.clone()] {
                    best = best.max(value.load(simd));
                }
                values[*before].add::<S>(best);
            }
            let weighted = values[0].load(simd) * reach[0].load(simd);
            total += f64::from(weighted.as_slice().iter().sum::<f32>());
        }
        total
    }

    fn strategy(&self, game: &Endgame, player: usize) -> Strategy {
        let strategy = Strategy::new(game, player, |node, hand, shares| {
            // A hand that never comes to a node has no average there, and plays as it last did.
            let reached = node.moves.clone().any(|chosen| self.average.get(hand, chosen) > 0.0);
            let table = if reached { &self.average } else { &self.chances };
            for (share, chosen) in shares.iter_mut().zip(node.moves.clone()) {
                *share = table.get(hand, chosen).into();
            }
        });
        strategy.expect("chances add up to one")
    }
}

/// Updates the regrets and chances at one node, and adds its value to the move before it.
#[inline(always)]
fn learn<S: Simd>(
    simd: S,
    (values, regrets, chances): (&mut Table<f32>, &mut Table<f32>, &mut Table<f32>),
    before: usize,
    first: usize,
    count: usize,
    discount: f32,
) {
    let zero = f32x8::splat(simd, 0.0);
    let blocks = values.blocks_mut().zip(regrets.blocks_mut()).zip(chances.blocks_mut());
    for ((values, regrets), chances) in blocks {
        let of_actions: &[Lanes<f32>] = &values[first..][..count];
        let (regrets, chances) = (&mut regrets[first..][..count], &mut chances[first..][..count]);
        let (mut mean, mut total) = (zero, zero);
        for action in 0..count {
            mean += of_actions[action].load(simd) * chances[action].load(simd);
        }
        for action in 0..count {
            let gain = of_actions[action].load(simd) - mean;
            let regret = ((regrets[action].load(simd) + gain) * discount).max(zero);
            let share = (regret + gain * OPTIMISM).max(f32x8::splat(simd, LEAST_SHARE));
            regrets[action].store::<S>(regret);
            chances[action].store::<S>(share);
            total += share;
        }
        let scale = f32x8::splat(simd, 1.0) / total;
        for chance in chances {
            chance.store::<S>(chance.load(simd) * scale);
        }
        values[before].add::<S>(mean);
    }
}

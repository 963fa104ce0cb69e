//! Discounted CFR: the players take turns to move toward the actions that they regret not taking.

use std::sync::{Arc, Mutex};

use fearless_simd::Simd;

use super::lanes::Table;
use super::layout::Step;
use super::steps::{self, Discounts, unrolled};
use super::strategy::{Strategy, best_values, nodes_of};
use super::walk::{Context, Pass, Place, Rooms, Walk};
use super::{Endgame, Error, MAX_ITERATIONS, MIN_TARGET, Solution};
use crate::{CpuPath, Stop};

const FIRST_CHECK: u32 = 12;
/// Every so many iterations, each strategy is drawn toward its average. That damps the cycles of
/// CFR, and more than halves the iterations of the slowest rivers.
const DAMPING_PERIOD: u32 = 4;
/// An exploitability under this share of the pot is lost in the rounding of `f32`.
const LEAST_IN_F32: f64 = 5e-7;

/// The strategy of the first iteration. Different starts can lead to different equilibria.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Every action is equally likely.
    Even,
    /// Every hand takes its most aggressive action, and is slow to give it up.
    Aggressive,
}

/// A solve in progress. It runs on the current rayon pool, and ends the same on any.
#[derive(Debug)]
pub struct Solver {
    game: Arc<Endgame>,
    cpu: CpuPath,
    target: f64,
    /// They are also the current strategies.
    regrets: [Strategy; 2],
    /// The weighted sum of each action's reach over the iterations. This is what nears an equilibrium.
    averages: [Strategy; 2],
    rooms: Rooms<f32>,
    iterations: u32,
    next_check: u32,
    exploitability: Option<f64>,
    /// Once it is done, what each player's best response wins.
    best_values: Option<[f64; 2]>,
}

impl Solver {
    /// Takes the memory to solve until the exploitability is at most `target` times the pot.
    /// After a stop, here or later, the solver is of no more use.
    pub fn new(
        game: Arc<Endgame>,
        target: f64,
        start: Start,
        cpu: CpuPath,
        stop: &Stop,
    ) -> Result<Self, Error> {
        if !(MIN_TARGET..=1.0).contains(&target) {
            return Err(Error::Target(target));
        }
        let context = Context { game: &game, cpu, stop };
        let [mut regrets, averages] = [(); 2].map(|()| [0, 1].map(|p| Strategy::even(context, p)));
        if start == Start::Aggressive && !stop.is_requested() {
            for (player, regrets) in regrets.iter_mut().enumerate() {
                // Regrets are in pots, summed over the opponent's range.
                let one_pot: f32 = game.weights::<f32>(1 - player).column(0).iter().sum();
                for (board, node) in nodes_of(&game, player) {
                    regrets.shares_mut(board, node, node.actions.len() - 1).fill(one_pot);
                }
            }
        }
        let (rooms, iterations, exploitability, best_values) = Default::default();
        let next_check = FIRST_CHECK;
        Ok(Self {
            game,
            cpu,
            target,
            regrets,
            averages,
            rooms,
            iterations,
            next_check,
            exploitability,
            best_values,
        })
    }

    /// Whether the target is reached, or [`MAX_ITERATIONS`] are spent.
    pub fn is_done(&self) -> bool {
        self.best_values.is_some()
    }

    /// The iterations so far, and the exploitability in chips when it was last measured.
    pub fn progress(&self) -> (u32, Option<f64>) {
        (self.iterations, self.exploitability.map(|pots| pots * self.game.stakes().pot))
    }

    /// Runs one iteration, and says whether it measured the result, as it does now and then.
    pub fn advance(&mut self, stop: &Stop) -> bool {
        self.iterations += 1;
        let t = f64::from(self.iterations);
        // No `powf`, whose last bit differs between platforms.
        let positive = (t * t.sqrt() / (t * t.sqrt() + 1.5)) as f32;
        let (discounts, weight) =
            (Discounts { positive, negative: 2.0 / 3.0 }, (t * t * t * t) as f32);
        let is_damped = self.iterations >= 16 && self.iterations.is_multiple_of(DAMPING_PERIOD);
        let damping = is_damped.then_some((1.5 * f64::from(DAMPING_PERIOD) / t) as f32);
        let context = Context { game: &self.game, cpu: self.cpu, stop };
        for player in 0..2 {
            let both = [player, 1 - player];
            let [regrets, faced] = self.regrets.get_disjoint_mut(both).expect("two players");
            let [own_average, average] = self.averages.get_disjoint_mut(both).expect("two players");
            let (regrets, average) = (lockable(regrets), lockable(average));
            let damping = damping.map(|share| (share, &*own_average));
            let pass = Learning { player, faced, average, weight, regrets, discounts, damping };
            Walk { context, layout: &self.game.tree.layout, player, pass, rooms: &self.rooms }
                .value();
        }
        let is_due = self.iterations == self.next_check;
        if is_due {
            self.check(stop);
        }
        is_due
    }

    /// Runs to the end. `None` if it was stopped.
    pub fn finish(mut self, stop: &Stop) -> Option<Solution> {
        while !self.is_done() && !stop.is_requested() {
            self.advance(stop);
        }
        drop(self.regrets);
        let context = (self.cpu, stop);
        Solution::measured(self.game, self.averages, self.best_values?, self.iterations, context)
    }

    /// Runs until a check finds an exploitability of at most `share` of the pot, and gives the
    /// strategies as they then stand. `None` if it was stopped.
    pub(super) fn pause_at(&mut self, share: f64, stop: &Stop) -> Option<Solution> {
        while self.exploitability.is_none_or(|found| found > share) && !self.is_done() {
            (!stop.is_requested()).then(|| self.advance(stop))?;
        }
        Solution::new(self.game.clone(), self.averages.clone(), self.iterations, (self.cpu, stop))
    }

    fn check(&mut self, stop: &Stop) {
        let context = Context { game: &self.game, cpu: self.cpu, stop };
        let mean = |[first, second]: [f64; 2]| (first + second) / 2.0;
        let mut found = mean(best_values(context, &self.averages, &self.rooms));
        let is_last = self.iterations == MAX_ITERATIONS;
        if found <= self.target.max(LEAST_IN_F32) || is_last {
            let exact = best_values::<f64>(context, &self.averages, &Rooms::default());
            found = mean(exact);
            self.best_values = (found <= self.target || is_last).then_some(exact);
        }
        self.exploitability = Some(found.max(0.0));
        // A check costs most of an iteration. So the next is where the target would be met if the
        // exploitability fell with the square of the iterations, which is as fast as it ever does.
        let growth = (found / self.target).max(1.0).sqrt().clamp(1.04, 1.4);
        let next = (f64::from(self.iterations) * growth) as u32;
        self.next_check = next.max(self.iterations + 4).min(MAX_ITERATIONS);
    }
}

/// Each board is visited by one thread, so no lock is ever waited for.
fn lockable(strategy: &mut Strategy) -> Vec<Mutex<&mut Vec<Table<f32>>>> {
    strategy.0.iter_mut().map(Mutex::new).collect()
}

/// Updates one player's regrets, and adds the strategy that they face to the opponent's average.
struct Learning<'a> {
    player: usize,
    faced: &'a Strategy,
    average: Vec<Mutex<&'a mut Vec<Table<f32>>>>,
    weight: f32,
    regrets: Vec<Mutex<&'a mut Vec<Table<f32>>>>,
    discounts: Discounts,
    /// How far to draw the player's strategy toward their own average.
    damping: Option<(f32, &'a Strategy)>,
}

impl Pass for Learning<'_> {
    type Real = f32;

    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, at: Place, reach: &mut Table<f32>) {
        let shares = &self.faced.0[at.board][at.number];
        let average = &mut self.average[at.board].lock().expect("no panic")[at.number];
        for step in &at.part.steps[1 - self.player] {
            unrolled!(step, steps::spread(simd, step, shares, reach));
            steps::add_to_average(simd, *step, reach, self.weight, average);
        }
    }

    #[inline(always)]
    fn back_up<S: Simd>(&self, simd: S, at: Place, values: &mut Table<f32>) {
        let regrets = &mut self.regrets[at.board].lock().expect("no panic")[at.number];
        for step in at.part.steps[self.player].iter().rev() {
            unrolled!(step, steps::learn(simd, step, self.discounts, regrets, values));
            if let Some((share, average)) = self.damping {
                unrolled!(
                    step,
                    steps::damp(simd, step, share, &average.0[at.board][at.number], regrets)
                );
            }
        }
    }
}

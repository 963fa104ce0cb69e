//! Exact values for the whole game, from work that many spots share.
//!
//! A flop's totals are those of its ranks without flushes, plus a change for each of its suits,
//! which depends only on the ranks and on which cards are of that suit. `pieces` counts those for
//! one class of hole cards, which is a step of the work. A [`Solver`] puts every flop together from
//! them and keeps the sums, and [`AllFlops`] keeps the pieces.

mod patterns;
mod pieces;
mod rivers;

use fearless_simd::prelude::*;
use rayon::prelude::*;

use patterns::Patterns;
use pieces::{Block, FlopPatterns, Pieces};
use rivers::{Hidden, OneShown};

use super::lanes::{CLASS_RANKS, CLASSES, class_of, each};
use super::opening::opening;
use super::settlement::Totals;
use super::{ChipSums, Game, Opening, Orbit, Rules, Spot, StartingHand, Street, distinct_boards};
use crate::cpu::{CpuPath, Job, prefetch};
use crate::{Card, Stop};

/// A solve in progress. It moves in steps, between which the caller can report.
pub struct Solver<'a> {
    path: CpuPath,
    rules: &'a Rules,
    game: Game,
    patterns: Patterns,
    flops: Vec<Orbit<3>>,
    openings: Vec<Opening>,
    /// The ranks of the hole cards of each step.
    steps: Vec<[usize; 2]>,
    done: usize,
    /// Over all of an opening's combinations, which can pass 64 bits.
    sums: Vec<[i128; 3]>,
}

impl<'a> Solver<'a> {
    /// A solve with no work done.
    pub fn new(path: CpuPath, rules: &'a Rules, game: Game) -> Self {
        let (patterns, flops, openings) = (Patterns::new(), distinct_boards(), game.openings());
        let sums = vec![[0; 3]; openings.len()];
        Self {
            path,
            rules,
            game,
            patterns,
            flops,
            openings,
            steps: CLASS_RANKS.into(),
            done: 0,
            sums,
        }
    }

    /// Solves only for hole cards of the same ranks as these. Other openings' sums will be zero.
    pub fn only(mut self, hands: &[StartingHand]) -> Self {
        let ranks = |hand: &StartingHand| hand.cards().map(Card::rank);
        self.steps.retain(|&[low, high]| hands.iter().any(|hand| ranks(hand) == [high, low]));
        self
    }

    /// The steps done, and the steps in all.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.steps.len())
    }

    /// Works in parallel for a small part of a second. If it is stopped, no step counts as done.
    pub fn advance(&mut self, stop: &Stop) {
        let steps_per_thread = match self.game {
            Game::Standard => 32,
            Game::FaceUp => 6,
        };
        self.take_steps(steps_per_thread * rayon::current_num_threads(), stop);
    }

    fn take_steps(&mut self, steps: usize, stop: &Stop) {
        let end = self.steps.len().min(self.done + steps);
        let classes = self.steps[self.done..end].par_iter().with_max_len(1);
        let results = classes.map(|&ranks| (!stop.is_requested()).then(|| self.step(ranks)));
        let Some(results) = results.collect::<Option<Vec<_>>>() else { return };
        for (opening, totals) in results.into_iter().flatten() {
            let sum = &mut self.sums[opening];
            sum[0] += i128::from(totals.ante_and_blind);
            sum[1] += i128::from(totals.play_per_ante);
            sum[2] += i128::from(totals.decline);
        }
        self.done = end;
    }

    fn step(&self, ranks: [usize; 2]) -> Vec<(usize, Totals)> {
        let count = Count { rules: self.rules, patterns: &self.patterns, ranks };
        match self.game {
            Game::Standard => self.path.run(SumFlops(self, ranks, &self.path.run(count))),
            Game::FaceUp => {
                self.path.run(SumFlops(self, ranks, &self.path.run(CountFaceUp(count))))
            }
        }
    }

    /// Does the remaining steps, and gives the sums of each of [`Game::openings`].
    pub fn finish(mut self) -> Vec<ChipSums> {
        self.take_steps(CLASSES, &Stop::default());
        let solve = |(opening, sums): (&Opening, &[i128; 3])| {
            let [ante_and_blind, play_per_ante, decline] =
                sums.map(|sum| (sum / i128::from(opening.combinations)) as i64);
            Totals { ante_and_blind, play_per_ante, decline }
                .chip_sums(self.rules.raises(Street::Preflop))
        };
        self.openings.iter().zip(&self.sums).map(solve).collect()
    }
}

/// Every flop of the standard game, ready to look up.
pub struct AllFlops(Vec<Pieces<1>>);

impl AllFlops {
    /// Takes most of the time of a solve, and 42 MB. `None` if it was stopped.
    pub fn new(path: CpuPath, rules: &Rules, stop: &Stop) -> Option<Self> {
        let (patterns, classes) = (&Patterns::new(), CLASS_RANKS.par_iter().with_max_len(1));
        let count = |ranks| path.run(Count { rules, patterns, ranks });
        let pieces = classes.map(|&ranks| (!stop.is_requested()).then(|| count(ranks)));
        pieces.collect::<Option<_>>().map(Self)
    }

    /// The spot must be a flop with no other card seen.
    #[inline(always)]
    pub(super) fn find(&self, spot: &Spot) -> FoundFlop<'_> {
        let hole = [spot.hole[0].min(spot.hole[1]), spot.hole[0].max(spot.hole[1])];
        let pieces = &self.0[class_of(hole[0].rank(), hole[1].rank())];
        let found = pieces.find(&FlopPatterns::of(spot.board.cards()), hole, None);
        found.into_iter().for_each(prefetch);
        FoundFlop(found)
    }
}

pub(super) struct FoundFlop<'a>([&'a Block<1>; 5]);

impl FoundFlop<'_> {
    #[inline(always)]
    pub fn totals(&self) -> Totals {
        Block::sum(self.0).lane(0)
    }
}

struct Count<'a> {
    rules: &'a Rules,
    patterns: &'a Patterns,
    ranks: [usize; 2],
}

impl Job for Count<'_> {
    type Output = Pieces<1>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        Pieces::count::<S, Hidden<'_, S>>(simd, self.rules, self.patterns, self.ranks)
    }
}

struct CountFaceUp<'a>(Count<'a>);

impl Job for CountFaceUp<'_> {
    type Output = Pieces<13>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        Pieces::count::<S, OneShown<S>>(simd, self.0.rules, self.0.patterns, self.0.ranks)
    }
}

/// Sums all flops for each pair of hole cards of two ranks and each shown card, with its opening.
struct SumFlops<'a, const L: usize>(&'a Solver<'a>, [usize; 2], &'a Pieces<L>);

impl<const L: usize> Job for SumFlops<'_, L> {
    type Output = Vec<(usize, Totals)>;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Self::Output {
        let Self(Solver { rules, flops, game, .. }, [low, high], pieces) = self;
        let shown_suits = match game {
            Game::Standard => vec![None],
            Game::FaceUp => (0..4).map(Some).collect(),
        };
        let holes = (0..16).map(|suits| [Card::new(low, suits / 4), Card::new(high, suits % 4)]);
        let mut sums: Vec<_> = (holes.filter(|hole| hole[0] < hole[1]))
            .flat_map(|hole| shown_suits.iter().map(move |&suit| (hole, suit, Block::<L>::ZERO)))
            .collect();
        let set = |cards: &[Card]| cards.iter().fold(0u64, |set, card| set | 1 << card.id());
        for flop in flops {
            let (patterns, on_flop) = (FlopPatterns::of(flop.cards), set(&flop.cards));
            for (hole, shown_suit, sum) in sums.iter_mut().filter(|sum| set(&sum.0) & on_flop == 0)
            {
                let mut totals = Block::sum(pieces.find(&patterns, *hole, *shown_suit));
                for lane in 0..L {
                    totals.set_lane(lane, totals.lane(lane).played_best(rules, Street::Flop));
                }
                let taken = shown_suit.map_or(0, |suit| (on_flop | set(hole)) >> suit);
                let weights =
                    each!(rank in L => (!taken >> (4 * rank) & 1) as u32 * flop.size as u32);
                sum.add(&totals.weighted(&Block::ZERO, weights));
            }
        }
        let mut totals = Vec::new();
        for (hole, shown_suit, sum) in sums {
            for lane in 0..L {
                let shown = shown_suit.map(|suit| Card::new(lane, suit));
                if !shown.is_some_and(|card| hole.contains(&card)) {
                    totals.push((opening(hole, shown), sum.lane(lane)));
                }
            }
        }
        totals
    }
}

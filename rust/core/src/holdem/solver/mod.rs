//! Exact values for the whole game, from work that many spots share.
//!
//! A flop's totals are those of its ranks without flushes, plus a change for each of its suits,
//! which depends only on the ranks and on which cards are of that suit. `pieces` counts those for
//! one class of hole cards, which is a step of the work. A [`Solver`] puts every flop together from
//! them and keeps the sums, and [`AllFlops`] keeps the pieces.
//!
//! A raise before the flop is a plain sum over the boards. So is a check that is followed by the
//! smallest raise on every flop, and to that the solver adds what each flop gains by playing better.

mod block;
mod patterns;
mod pieces;
mod rivers;

use fearless_simd::prelude::*;
use rayon::prelude::*;

use block::Block;
use patterns::{FlopPatterns, Patterns};
use pieces::{Pieces, Question, flop_totals};
use rivers::{Hidden, OneShown, SHOWN_LANES};

use super::lanes::{CLASS_RANKS, CLASSES, class_of, each};
use super::opening::opening;
use super::settlement::Totals;
use super::symmetry::orbits;
use super::{ChipSums, Deck, Game, Opening, Outcomes, Rules, Shape, Spot, StartingHand, Street};
use crate::cpu::{CpuPath, Job, prefetch};
use crate::{Card, Hand, Stop};

/// Any three of a board's five cards may be the flop.
const FLOPS_IN_A_BOARD: i64 = 10;

/// A solve in progress. It moves in steps, between which the caller can report.
pub struct Solver<'a> {
    path: CpuPath,
    rules: &'a Rules,
    game: Game,
    patterns: Patterns,
    flops: Vec<Flop>,
    /// The ranks of the hole cards of each step.
    steps: Vec<[usize; 2]>,
    done: usize,
    openings: Vec<(Opening, Option<Sums>)>,
}

/// One flop for each class of suits.
struct Flop {
    cards: Hand,
    patterns: FlopPatterns,
    stands_for: u32,
}

/// What is known of an opening.
#[derive(Clone, Copy)]
struct Sums {
    /// Over the boards of one combination: see [`pieces::ShowdownSums`].
    showdowns: [i64; 4],
    /// What best play on the flop gains over the smallest raise, over all the combinations.
    gain: i128,
}

impl<'a> Solver<'a> {
    /// A solve with no work done.
    pub fn new(path: CpuPath, rules: &'a Rules, game: Game, deck: Deck) -> Self {
        let flops = || {
            let flops = orbits::<3>(deck, 0).into_iter().map(|flop| Flop {
                cards: flop.cards.into_iter().fold(Hand::EMPTY, |hand, card| hand + card),
                patterns: FlopPatterns::in_deck(flop.cards, deck),
                stands_for: flop.size as u32,
            });
            flops.collect()
        };
        let (flops, patterns) = rayon::join(flops, || Patterns::new(deck));
        let mut steps = Vec::from(CLASS_RANKS);
        steps.retain(|ranks| ranks.iter().all(|&rank| deck.has_rank(rank)));
        let openings = game.openings().into_iter().map(|row| (row, None)).collect();
        Self { path, rules, game, patterns, flops, steps, done: 0, openings }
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
            Game::Standard => 48,
            Game::FaceUp => 12,
        };
        self.take_steps(steps_per_thread * rayon::current_num_threads(), stop);
    }

    fn take_steps(&mut self, steps: usize, stop: &Stop) {
        let end = self.steps.len().min(self.done + steps);
        let classes = self.steps[self.done..end].par_iter().with_max_len(1);
        let step = |ranks| match self.game {
            Game::Standard => self.step(ranks, |question| self.path.run(Count::<1>(question))),
            Game::FaceUp => self.step(ranks, |question| self.path.run(CountFaceUp(question))),
        };
        let results = classes.map(|&ranks| (!stop.is_requested()).then(|| step(ranks)));
        let Some(results) = results.collect::<Option<Vec<_>>>() else { return };
        for (opening, more) in results.into_iter().flatten() {
            let (_, sums) = &mut self.openings[opening];
            *sums = Some(Sums { gain: more.gain + sums.map_or(0, |sums| sums.gain), ..more });
        }
        self.done = end;
    }

    /// The sums of each pair of hole cards of two ranks and each shown card, with its opening.
    fn step<const F: usize, const L: usize>(
        &self,
        ranks @ [low, high]: [usize; 2],
        count: impl Fn(Question<'_>) -> Pieces<F, L>,
    ) -> Vec<(usize, Sums)> {
        let Self { rules, patterns, .. } = self;
        let against = |raise| count(Question { rules, patterns, ranks, raise });
        let [smallest, largest] = rules.raise_range(Street::Flop);
        let (pieces, larger) = (against(smallest), (largest > smallest).then(|| against(largest)));
        let holes = (0..16).map(|suits| [Card::new(low, suits / 4), Card::new(high, suits % 4)]);
        let holes: Vec<_> = holes.filter(|hole| hole[0] < hole[1]).collect();
        let shown_suits = match self.game {
            Game::Standard => vec![None],
            Game::FaceUp => (0..4).map(Some).collect(),
        };
        let sum = SumFlops {
            flops: &self.flops,
            holes: &holes,
            shown_suits: &shown_suits,
            pieces: &pieces,
            larger: larger.as_ref(),
        };
        let mut found = Vec::new();
        for (hole, gains) in holes.iter().copied().zip(self.path.run(sum)) {
            for (&shown_suit, gains) in shown_suits.iter().zip(gains) {
                let showdowns = pieces.before_flop(hole, shown_suit);
                for lane in 0..L.min(13) {
                    let shown = shown_suit.map(|suit| Card::new(lane, suit));
                    if shown
                        .is_none_or(|card| patterns.deck.has_rank(lane) && !hole.contains(&card))
                    {
                        let (showdowns, gain) = (showdowns.lane(lane), gains.lane(lane)[0].into());
                        found.push((opening(hole, shown), Sums { showdowns, gain }));
                    }
                }
            }
        }
        found
    }

    /// Does the remaining steps, and gives the chip sums and the outcomes of each of
    /// [`Game::openings`]. They are all zero for an opening with a card that is not in the deck.
    pub fn finish(mut self) -> Vec<(ChipSums, Outcomes)> {
        self.take_steps(CLASSES, &Stop::default());
        let (rules, shown) = (self.rules, (self.game == Game::FaceUp).into());
        let deals =
            Shape { street: Street::Preflop, shown, dead: 0, deck: self.patterns.deck }.deals();
        let raises = rules.raises(Street::Preflop);
        let solve = |(opening, sums): &(Opening, Option<Sums>)| {
            let Some(sums) = sums else {
                return (Totals::default().chip_sums(raises), Outcomes::default());
            };
            let [ante_and_blind, counts @ ..] = sums.showdowns.map(|sum| FLOPS_IN_A_BOARD * sum);
            let outcomes = Outcomes::new(deals, counts);
            let play_per_ante = rules.ante() * (outcomes.wins - outcomes.losses);
            let mut totals = Totals { ante_and_blind, play_per_ante, decline: 0 };
            totals.decline = totals.raise(rules.raise_range(Street::Flop)[0].into())
                + (sums.gain / i128::from(opening.combinations)) as i64;
            (totals.chip_sums(raises), outcomes)
        };
        self.openings.iter().map(solve).collect()
    }
}

/// Every flop of the standard game, ready to look up.
pub struct AllFlops(Vec<Pieces<4, 1>>);

impl AllFlops {
    /// Takes most of the time of a solve, and 42 MB. `None` if it was stopped.
    pub fn new(path: CpuPath, rules: &Rules, stop: &Stop) -> Option<Self> {
        let (patterns, classes) =
            (&Patterns::new(Deck::FULL), CLASS_RANKS.par_iter().with_max_len(1));
        let count = |ranks| path.run(Count(Question { rules, patterns, ranks, raise: 0 }));
        let pieces = classes.map(|&ranks| (!stop.is_requested()).then(|| count(ranks)));
        pieces.collect::<Option<_>>().map(Self)
    }

    /// The spot must be a flop from the full deck, with no other card seen.
    #[inline(always)]
    pub(super) fn find(&self, spot: &Spot) -> FoundFlop<'_> {
        let hole = [spot.hole[0].min(spot.hole[1]), spot.hole[0].max(spot.hole[1])];
        let pieces = &self.0[class_of(hole[0].rank(), hole[1].rank())];
        let found = pieces.find(&FlopPatterns::of(spot.board.cards()), hole, None);
        found.into_iter().for_each(|piece| prefetch(piece));
        FoundFlop(found)
    }
}

pub(super) struct FoundFlop<'a>([&'a Block<4, 1>; 5]);

impl FoundFlop<'_> {
    #[inline(always)]
    pub fn totals(&self) -> Totals {
        flop_totals(self.0)
    }
}

struct Count<'a, const F: usize>(Question<'a>);

impl<const F: usize> Job for Count<'_, F> {
    type Output = Pieces<F, 1>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        Pieces::count::<S, Hidden<'_, S>>(simd, self.0)
    }
}

struct CountFaceUp<'a>(Question<'a>);

impl Job for CountFaceUp<'_> {
    type Output = Pieces<1, SHOWN_LANES>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        Pieces::count::<S, OneShown<S>>(simd, self.0)
    }
}

/// Sums what best play gains over the smallest raise on all flops, by hole cards and shown suit.
struct SumFlops<'a, const F: usize, const L: usize> {
    flops: &'a [Flop],
    holes: &'a [[Card; 2]],
    shown_suits: &'a [Option<usize>],
    /// Counted against the smallest raise, and against the largest if that is another.
    pieces: &'a Pieces<F, L>,
    larger: Option<&'a Pieces<F, L>>,
}

impl<const F: usize, const L: usize> Job for SumFlops<'_, F, L> {
    type Output = Vec<[Block<F, L>; 4]>;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Self::Output {
        let mut sums = vec![[Block::ZERO; 4]; self.holes.len()];
        for Flop { cards, patterns, stands_for } in self.flops {
            for (at, &suit) in self.shown_suits.iter().enumerate() {
                let on_flop = u32::from(suit.map_or(0, |suit| cards.ranks_in(suit)));
                let weights = each!(rank in L => (!on_flop >> rank & 1) * stands_for);
                for (&hole, sums) in self.holes.iter().zip(&mut sums) {
                    if cards.contains(hole[0]) || cards.contains(hole[1]) {
                        continue;
                    }
                    let check = Block::sum(self.pieces.find(patterns, hole, suit));
                    let mut best = check.max(&Block::ZERO);
                    if let Some(larger) = self.larger {
                        best =
                            best.max(&check.less(&Block::sum(larger.find(patterns, hole, suit))));
                    }
                    sums[at].add(&best.weighted(weights));
                }
            }
        }
        sums
    }
}

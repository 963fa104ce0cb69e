//! The value of each action against rule opponents, from what the seat to move can see.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;

use super::pots::Pots;
use super::{Action, Betting, MAX_SEATS, Opponents, Spot, Stakes, Stream, Street, refusal};
use crate::{Card, Error, Evaluator, Hand};

/// Sampling stops once every difference has a standard error below this, in big blinds.
const TARGET_ERROR: f64 = 0.05;
/// Each block of deals has its own random stream, so it does not matter which thread takes it.
const BLOCK_DEALS: u64 = 4096;
/// Enough to meet a rare bad card, without which the error would look too small.
const FIRST_BLOCKS: u64 = 8;
const MAX_BLOCKS: u64 = 512;
const ROUGH_DEALS: u64 = 512;

/// The expected chip change over the whole hand, if the seat checks and calls after this action.
///
/// A split pot counts as split evenly: its odd chips are left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AnswerKey {
    /// For fold, call and raise.
    pub chips: [f64; 3],
    /// The largest standard error of a difference between two of them, in chips.
    pub standard_error: f64,
}

/// Values the decision of the seat to move, which holds `hole`. Runs on the current rayon pool.
pub fn answer_key(
    betting: &Betting,
    opponents: &Opponents,
    hole: &[Card],
    board: &[Card],
) -> Result<AnswerKey, Error> {
    let showdown = Showdown::new(betting, opponents, hole, board)?;
    Ok(match (showdown.opponents, board.len()) {
        (1, 5) => showdown.enumerate(),
        _ => showdown.sample(TARGET_ERROR * betting.stakes().big_blind() as f64),
    })
}

/// The street and a rough key of each of these rows, for choosing among many spots.
pub fn rough_keys(
    stakes: Stakes,
    opponents: &Opponents,
    streets: &[Street],
    seed: u64,
    rows: Range<u64>,
) -> Result<Vec<(Street, AnswerKey)>, Error> {
    let of_row = |row| {
        let spot = Spot::of_row(stakes, opponents, streets, seed, row)?;
        let (betting, _) = Betting::replay(stakes, &spot.actions)?;
        let cards: Vec<Card> = spot.deal.cards().collect();
        let hole = &cards[2 * spot.hero..][..2];
        let board = &cards[cards.len() - 5..][..betting.street().board_size()];
        // No exact key reaches this block, so its errors are independent of theirs.
        let sums = Showdown::new(&betting, opponents, hole, board)?.block(MAX_BLOCKS, ROUGH_DEALS);
        Ok((
            betting.street(),
            AnswerKey { chips: sums.means(), standard_error: sums.standard_error() },
        ))
    };
    rows.into_par_iter().map(of_row).collect()
}

struct Showdown {
    hole: Hand,
    board: Hand,
    unseen: Vec<Card>,
    opponents: usize,
    pots: [Pots; 3],
}

impl Showdown {
    fn new(
        betting: &Betting,
        opponents: &Opponents,
        hole: &[Card],
        board: &[Card],
    ) -> Result<Self, Error> {
        let hero = betting.actor().ok_or_else(|| refusal("the hand is over"))?;
        if hole.len() != 2 {
            return Err(Error::HoleSize(hole.len()));
        }
        if board.len() != betting.street().board_size() {
            return Err(refusal(format!("this street does not have {} board cards", board.len())));
        }
        let seen = Hand::new(&[hole, board].concat())?;
        let pots_after = |action| Pots::after(action, betting, hero, opponents);
        let (call, raise) = rayon::join(|| pots_after(Action::Call), || pots_after(Action::Raise));
        let checks = betting.legal(Action::Fold) == Action::Call;
        Ok(Self {
            hole: Hand::new(hole)?,
            board: Hand::new(board)?,
            unseen: seen.unseen().collect(),
            opponents: betting.live_count() - 1,
            pots: [if checks { call } else { pots_after(Action::Fold) }, call, raise],
        })
    }

    /// A heads-up river has only 990 deals.
    fn enumerate(&self) -> AnswerKey {
        let mut sums = Sums::default();
        for (place, &first) in self.unseen.iter().enumerate() {
            for &second in &self.unseen[..place] {
                sums.add(self.values(Evaluator::get(), &[first, second]));
            }
        }
        AnswerKey { chips: sums.means(), standard_error: 0.0 }
    }

    fn sample(&self, target_error: f64) -> AnswerKey {
        let (mut sums, mut done, mut wanted) = (Sums::default(), 0, FIRST_BLOCKS);
        loop {
            let blocks: Vec<Sums> =
                (done..wanted).into_par_iter().map(|b| self.block(b, BLOCK_DEALS)).collect();
            // Added in order, so that rounding is the same on any number of threads.
            blocks.iter().for_each(|block| sums.absorb(block));
            done = wanted;
            let standard_error = sums.standard_error();
            if standard_error < target_error || done == MAX_BLOCKS {
                return AnswerKey { chips: sums.means(), standard_error };
            }
            let excess = standard_error / target_error;
            wanted = ((done as f64 * excess * excess) as u64 + 2).min(MAX_BLOCKS);
        }
    }

    fn block(&self, index: u64, deals: u64) -> Sums {
        // Seeded by the cards in view: one spot has one key, and two spots have independent errors.
        let seed = self.unseen.iter().map(|card| 1 << card.id()).sum();
        let mut generator = Stream::KeyDeals.generator(seed, index);
        let (mut deck, mut sums) = (self.unseen.clone(), Sums::default());
        let (evaluator, needed) = (Evaluator::get(), 5 - self.board.len() + 2 * self.opponents);
        for _ in 0..deals {
            generator.shuffle_front(&mut deck, needed);
            sums.add(self.values(evaluator, &deck[..needed]));
        }
        sums
    }

    /// Each action's value if these are the opponents' cards and the rest of the board. Who folds
    /// does not depend on the cards, so the first `k` hands can stand for any `k` opponents.
    #[inline]
    fn values(&self, evaluator: &Evaluator, cards: &[Card]) -> [f64; 3] {
        let (holes, runout) = cards.split_at(2 * self.opponents);
        let board = runout.iter().fold(self.board, |board, &card| board + card);
        let own = evaluator.strength(board + self.hole);
        let (mut shares, mut winners) = ([0.0; MAX_SEATS], 1.0);
        shares[0] = 1.0;
        for (share, &[first, second]) in shares[1..].iter_mut().zip(holes.as_chunks().0) {
            match evaluator.strength(board + first + second).cmp(&own) {
                Ordering::Greater => break,
                Ordering::Equal => winners += 1.0,
                Ordering::Less => {}
            }
            *share = 1.0 / winners;
        }
        std::array::from_fn(|action| self.pots[action].value(&shares[..=self.opponents]))
    }
}

#[derive(Default)]
struct Sums {
    deals: f64,
    values: [f64; 3],
    /// Of each value less the next one.
    squared_gaps: [f64; 3],
}

impl Sums {
    #[inline]
    fn add(&mut self, values: [f64; 3]) {
        self.absorb(&Self { deals: 1.0, values, squared_gaps: gaps(values).map(|gap| gap * gap) });
    }

    #[inline]
    fn absorb(&mut self, other: &Self) {
        self.deals += other.deals;
        for action in 0..3 {
            self.values[action] += other.values[action];
            self.squared_gaps[action] += other.squared_gaps[action];
        }
    }

    fn means(&self) -> [f64; 3] {
        self.values.map(|sum| sum / self.deals)
    }

    fn standard_error(&self) -> f64 {
        let pairs = gaps(self.means()).into_iter().zip(self.squared_gaps);
        let variances = pairs.map(|(mean, squares)| squares / self.deals - mean * mean);
        (variances.fold(0.0, f64::max) / (self.deals - 1.0)).sqrt()
    }
}

#[inline]
fn gaps([fold, call, raise]: [f64; 3]) -> [f64; 3] {
    [fold - call, call - raise, raise - fold]
}

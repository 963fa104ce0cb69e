//! Lists every flop and river spot up to suit symmetry, with the chance of getting there.
//!
//! The value of a policy is a sum over these. A river is reached by way of any of the ten flops
//! inside its board, so its chance is the mean of the chances of checking on those ten.
//!
//! In the face-up game the lists are for one rank of the shown card. That card is a club, and the
//! chances are those given that it is shown.

use rayon::prelude::*;

use super::spot::choose;
use super::symmetry::orbits;
use super::{Deck, Orbit};
use crate::Card;

const HOLES: usize = 1326;

/// The cards that the player and the board are dealt from: a deck less any card that is face up.
#[derive(Clone, Copy)]
pub struct Stock {
    deck: Deck,
    shown: Option<Card>,
}

impl Stock {
    /// The club of the same rank stands for a card that is shown.
    pub fn new(deck: Deck, shown: Option<Card>) -> Self {
        Self { deck, shown: shown.map(|card| Card::new(card.rank(), 0)) }
    }

    fn size(self) -> i64 {
        self.deck.size() as i64 - i64::from(self.shown.is_some())
    }

    /// Beside a club, only the other three suits can be renamed.
    fn boards<const N: usize>(self) -> Vec<Orbit<N>> {
        let mut boards = orbits(self.deck, self.shown.is_some().into());
        boards.retain(|board| self.shown.is_none_or(|card| !board.cards.contains(&card)));
        boards
    }

    /// The ways to deal the hole cards and the flop.
    fn flop_deals(self) -> f64 {
        (choose(self.size(), 2) * choose(self.size() - 2, 3)) as f64
    }

    /// The ways to deal the hole cards, the flop and the runout.
    fn river_deals(self) -> f64 {
        self.flop_deals() * choose(self.size() - 5, 2) as f64
    }

    fn holes_beside(self, board: &[Card]) -> impl Iterator<Item = [Card; 2]> + use<> {
        let taken = board.iter().chain(&self.shown).copied().chain(self.deck.removed().cards());
        let taken = taken.fold(0u64, |taken, card| taken | 1 << card.id());
        let free = move |ids: u8| {
            Card::DECK[..ids.into()].iter().filter(move |card| taken >> card.id() & 1 == 0)
        };
        free(52).flat_map(move |&high| free(high.id()).map(move |&low| [high, low]))
    }

    fn suit_renamings(self) -> Vec<[usize; 4]> {
        let maps = (0..256).map(|digits| [0, 2, 4, 6].map(|shift| digits >> shift & 3));
        let renamings = maps.filter(|suits| (0..4).all(|suit| suits.contains(&suit)));
        renamings.filter(|suits| self.shown.is_none() || suits[0] == 0).collect()
    }
}

/// Spots, as card ids from high to low, and the chance that a hand comes to each or to one that
/// differs only in the names of the suits.
#[derive(Default)]
#[allow(missing_docs)]
pub struct WeightedSpots<const BOARD: usize> {
    pub holes: Vec<[u8; 2]>,
    pub boards: Vec<[u8; BOARD]>,
    pub chances: Vec<f64>,
}

impl<const BOARD: usize> WeightedSpots<BOARD> {
    fn push(&mut self, hole: [Card; 2], board: [Card; BOARD], chance: f64) {
        self.holes.push(hole.map(Card::id));
        self.boards.push(board.map(Card::id));
        self.chances.push(chance);
    }
}

/// Every flop spot, for a player who always checks before the flop.
pub fn flop_spots(stock: Stock) -> WeightedSpots<3> {
    let mut spots = WeightedSpots::default();
    for flop in stock.boards::<3>() {
        for hole in stock.holes_beside(&flop.cards) {
            spots.push(hole, flop.cards, flop.size as f64 / stock.flop_deals());
        }
    }
    spots
}

/// The river spots of one policy.
pub struct RiverSpots {
    stock: Stock,
    boards: Vec<Orbit<5>>,
    /// For each of the 22,100 flops, its orbit and the renaming of suits that leads to that flop.
    flops: Vec<(usize, usize)>,
    /// For each renaming and hole, the hole that it came from.
    original_holes: Vec<[u16; HOLES]>,
    /// For each flop orbit and hole, the chance of checking twice.
    checks: Vec<[f64; HOLES]>,
}

impl RiverSpots {
    /// `checks` is the chance of checking before the flop and on it, for each of [`flop_spots`].
    pub fn new(stock: Stock, checks: &[f64]) -> Self {
        let renamings = stock.suit_renamings();
        let mut spots = Self {
            stock,
            boards: stock.boards(),
            flops: vec![(0, 0); 22_100],
            original_holes: vec![[0; HOLES]; renamings.len()],
            checks: Vec::new(),
        };
        for (originals, &suits) in spots.original_holes.iter_mut().zip(&renamings) {
            for hole in stock.holes_beside(&[]) {
                originals[index(rename(hole, suits))] = index(hole) as u16;
            }
        }
        let mut checks = checks.iter();
        for (orbit, flop) in stock.boards::<3>().into_iter().enumerate() {
            for (renaming, &suits) in renamings.iter().enumerate() {
                spots.flops[index(rename(flop.cards, suits))] = (orbit, renaming);
            }
            let mut by_hole = [0.0; HOLES];
            for (hole, &check) in stock.holes_beside(&flop.cards).zip(&mut checks) {
                by_hole[index(hole)] = check;
            }
            spots.checks.push(by_hole);
        }
        spots
    }

    /// The number of suit-distinct boards.
    pub fn boards(&self) -> usize {
        self.boards.len()
    }

    /// The spots that the policy can reach on up to `count` boards from `first` on.
    pub fn on_boards(&self, first: usize, count: usize) -> WeightedSpots<5> {
        let boards = self.boards.par_iter().skip(first).take(count);
        let parts: Vec<_> = boards.map(|board| self.on_board(board)).collect();
        let mut spots = WeightedSpots::default();
        for part in parts {
            spots.holes.extend(part.holes);
            spots.boards.extend(part.boards);
            spots.chances.extend(part.chances);
        }
        spots
    }

    fn on_board(&self, board: &Orbit<5>) -> WeightedSpots<5> {
        let mut checks = [0.0; HOLES];
        for [a, b, c] in triples_of_five() {
            let (orbit, renaming) = self.flops[index([a, b, c].map(|at| board.cards[at]))];
            for (sum, &hole) in checks.iter_mut().zip(&self.original_holes[renaming]) {
                *sum += self.checks[orbit][usize::from(hole)];
            }
        }
        let scale = board.size as f64 / self.stock.river_deals();
        let mut spots = WeightedSpots::default();
        for hole in self.stock.holes_beside(&board.cards).filter(|&hole| checks[index(hole)] > 0.0)
        {
            spots.push(hole, board.cards, checks[index(hole)] * scale);
        }
        spots
    }
}

fn triples_of_five() -> impl Iterator<Item = [usize; 3]> {
    (0..5).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])))
}

/// The cards with their suits renamed, highest first.
fn rename<const N: usize>(cards: [Card; N], suits: [usize; 4]) -> [Card; N] {
    let mut renamed = cards.map(|card| Card::new(card.rank(), suits[card.suit()]));
    renamed.sort_unstable_by(|a, b| b.cmp(a));
    renamed
}

/// The place of two or three cards, highest first, among all sets of their size.
#[inline]
fn index<const N: usize>(cards: [Card; N]) -> usize {
    let choose =
        |n: usize, k: usize| (0..k).fold(1, |ways, i| ways * n.saturating_sub(i) / (i + 1));
    (0..N).map(|at| choose(cards[at].id().into(), N - at)).sum()
}

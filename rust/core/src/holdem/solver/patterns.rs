//! Boards and flops as one suit sees them: each card is a rank, and is of that suit or not.

use rayon::prelude::*;

use crate::Card;
use crate::evaluator::{rank_multisets, ranks_of};
use crate::hand::one_of_each;
use crate::holdem::Deck;
use crate::holdem::flop::sorted_flop_index;
use crate::holdem::lanes::{Lanes, each};
use crate::holdem::tables::Tables;

/// Twice a card's rank, plus one if it is of the suit.
type Kind = usize;

/// Numbers the ranks with no gap for those that are removed, so that a small deck's sums are few.
fn without_gaps(kind: Kind, deck: Deck) -> Kind {
    2 * deck.ranks_below(kind / 2) + kind % 2
}

/// A flop's pattern. Those of the same ranks lie together, as they are used together.
#[inline(always)]
fn index([a, b, c]: [Kind; 3]) -> usize {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let middle = a + b + c - low - high;
    8 * sorted_flop_index([low / 2, middle / 2, high / 2])
        + low % 2
        + 2 * (middle % 2)
        + 4 * (high % 2)
}

/// Where a flop's pieces are: its pattern with no suit told apart, and that for each suit.
pub(super) struct FlopPatterns {
    pub plain: usize,
    pub by_suit: [usize; 4],
}

impl FlopPatterns {
    /// In the full deck.
    #[inline(always)]
    pub fn of(flop: [Card; 3]) -> Self {
        let kind = |card: Card, suit| 2 * card.rank() + usize::from(card.suit() == suit);
        Self {
            plain: index(flop.map(|card| 2 * card.rank())),
            by_suit: each!(suit in 4 => index(flop.map(|card| kind(card, suit)))),
        }
    }

    pub fn in_deck(flop: [Card; 3], deck: Deck) -> Self {
        Self::of(flop.map(|card| Card::new(deck.ranks_below(card.rank()), card.suit())))
    }
}

/// The cards that are left, of which only the one suit is told from the others.
#[derive(Clone, Copy)]
pub(super) struct Undealt {
    /// One bit for each rank that is left in the suit.
    pub suited: u16,
    /// Four bits for each rank, holding its number of other cards.
    pub others: u64,
    /// The number of ways to deal, in order, the cards that have been dealt.
    pub ways: u32,
}

impl Undealt {
    /// A whole deck. Unless one suit is told apart, all four are others.
    #[inline(always)]
    pub fn new(deck: Deck, one_suit_apart: bool) -> Self {
        let (suited, others) = if one_suit_apart { (deck.ranks(), 3) } else { (0, 4) };
        Self { suited, others: others * one_of_each(deck.ranks()), ways: 1 }
    }

    /// The deck after some cards. If none is of the suit, the pattern is plain.
    fn after(deck: Deck, cards: &[Kind]) -> Self {
        let whole = Self::new(deck, cards.iter().any(|kind| kind % 2 == 1));
        cards.iter().fold(whole, |left, kind| left.deal(kind / 2, kind % 2 == 1))
    }

    #[inline(always)]
    pub fn left(self, rank: usize, suited: bool) -> u32 {
        if suited {
            u32::from(self.suited >> rank & 1)
        } else {
            (self.others >> (4 * rank) & 0xf) as u32
        }
    }

    /// If there is no such card, `ways` becomes zero and the rest means nothing.
    #[inline(always)]
    pub fn deal(self, rank: usize, suited: bool) -> Self {
        Self {
            suited: self.suited & !(u16::from(suited) << rank),
            others: self.others.wrapping_sub(u64::from(!suited) << (4 * rank)),
            ways: self.ways * self.left(rank, suited),
        }
    }
}

/// A board's pattern, and those of the flops inside it.
pub(super) struct BoardPattern {
    /// The cards after the board, with the ways to deal it set aside.
    pub undealt: Undealt,
    /// The ways to deal the cards of the pattern in order, and the number of boards that have it.
    pub ordered: u16,
    pub boards: u16,
    /// The ranks that are of the suit: none, or three and more.
    pub suited: u16,
    flops: [u16; 10],
    /// Where the two lists of [`BoardPattern::flops`] end.
    ends: [u8; 2],
}

impl BoardPattern {
    fn new(deck: Deck, rank_counts: u64, suited: u16) -> Self {
        let mut cards = (0..13).flat_map(|rank| {
            let copies = 0..rank_counts >> (4 * rank) & 0xf;
            copies.map(move |copy| 2 * rank + usize::from(copy == 0 && suited >> rank & 1 == 1))
        });
        let cards: [Kind; 5] = std::array::from_fn(|_| cards.next().expect("there are five"));
        let undealt = Undealt::after(deck, &cards);
        let orders = |alike: &[Kind]| (1..=alike.len() as u32).product::<u32>();
        let boards = undealt.ways / cards.chunk_by(Kind::eq).map(orders).product::<u32>();
        let mut board = Self {
            undealt: Undealt { ways: 1, ..undealt },
            ordered: undealt.ways as u16,
            boards: boards as u16,
            suited,
            flops: [0; 10],
            ends: [0; 2],
        };
        let cards = cards.map(|kind| without_gaps(kind, deck));
        const FLOP_THEN_RUNOUT: [[usize; 5]; 10] = [
            [0, 1, 2, 3, 4],
            [0, 1, 3, 2, 4],
            [0, 1, 4, 2, 3],
            [0, 2, 3, 1, 4],
            [0, 2, 4, 1, 3],
            [0, 3, 4, 1, 2],
            [1, 2, 3, 0, 4],
            [1, 2, 4, 0, 3],
            [1, 3, 4, 0, 2],
            [2, 3, 4, 0, 1],
        ];
        let mut found = 0;
        for alike in [false, true] {
            for order in FLOP_THEN_RUNOUT {
                let [a, b, c, turn, river] = order.map(|at| cards[at]);
                let flop = index([a, b, c]) as u16;
                if (turn == river) == alike && !board.flops[..found].contains(&flop) {
                    board.flops[found] = flop;
                    found += 1;
                }
            }
            board.ends[usize::from(alike)] = found as u8;
        }
        board
    }

    /// The flops whose runouts are of two kinds, and those whose runouts are of one. For the second
    /// list, dealing the cards in order has counted each runout twice.
    #[inline(always)]
    pub fn flops(&self) -> (&[u16], &[u16]) {
        self.flops[..self.ends[1].into()].split_at(self.ends[0].into())
    }
}

/// One multiset of five ranks.
pub(super) struct RankedBoard {
    /// A copy of the board's row, so that all of a solve's reading is in order.
    pub row: Lanes<i8>,
    pub plain: BoardPattern,
    /// The patterns with three or more cards of the suit.
    pub with_flush_draw: Vec<BoardPattern>,
}

/// All the patterns of one deck.
pub(super) struct Patterns {
    pub deck: Deck,
    pub boards: Vec<RankedBoard>,
    /// Each flop pattern's number, and the cards after it.
    pub flops: Vec<(usize, Undealt)>,
    /// Above the number of every flop pattern.
    pub flop_patterns: usize,
}

impl Patterns {
    pub fn new(deck: Deck) -> Self {
        let board = |rank_counts: u64| {
            let ranks: u16 =
                (0..13).map(|r| u16::from(rank_counts >> (4 * r) & 0xf != 0) << r).sum();
            let subsets =
                std::iter::successors(Some(ranks), |&set| Some(set.checked_sub(1)? & ranks));
            let draws = subsets.filter(|&set| set.count_ones() >= 3);
            (ranks & !deck.ranks() == 0).then(|| RankedBoard {
                row: *Tables::get().boards.row(rank_counts),
                plain: BoardPattern::new(deck, rank_counts, 0),
                with_flush_draw: draws
                    .map(|set| BoardPattern::new(deck, rank_counts, set))
                    .collect(),
            })
        };
        let boards = rank_multisets(5).into_par_iter().filter_map(board).collect();
        let kinds: Vec<_> = ranks_of(deck.ranks()).flat_map(|r| [2 * r, 2 * r + 1]).collect();
        let triples = (0..kinds.len())
            .flat_map(|c| (0..=c).flat_map(move |b| (0..=b).map(move |a| [a, b, c])));
        let flop =
            |triple: [usize; 3]| (index(triple), Undealt::after(deck, &triple.map(|at| kinds[at])));
        let flop_patterns = index([kinds.len() - 1; 3]) + 1;
        Self { deck, boards, flops: triples.map(flop).collect(), flop_patterns }
    }
}

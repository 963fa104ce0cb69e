//! Boards and flops as one suit sees them: each card is a rank, and is of that suit or not.

use crate::Card;
use crate::evaluator::{rank_multisets, ranks_of};

/// Twice a card's rank, plus one if it is of the suit.
type Kind = usize;

/// The multisets of three kinds.
pub(super) const FLOP_PATTERNS: usize = 26 * 27 * 28 / 6;

#[inline(always)]
fn index([a, b, c]: [Kind; 3]) -> usize {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let middle = a + b + c - low - high;
    low + middle * (middle + 1) / 2 + high * (high + 1) * (high + 2) / 6
}

/// A number below [`FLOP_PATTERNS`]. With no suit it is the plain pattern of the flop's ranks.
#[inline(always)]
pub(super) fn flop_pattern(flop: [Card; 3], suit: Option<usize>) -> usize {
    index(flop.map(|card| 2 * card.rank() + usize::from(Some(card.suit()) == suit)))
}

/// A deck in which only the one suit is told from the others.
#[derive(Clone, Copy)]
pub(super) struct Deck {
    /// One bit for each rank that is left in the suit.
    pub suited: u16,
    /// Four bits for each rank, holding its number of other cards.
    pub others: u64,
    /// The number of ways to deal, in order, the cards that have been dealt.
    pub ways: i64,
}

impl Deck {
    /// The deck after some cards. If none is of the suit the pattern is plain, and all four suits
    /// are others.
    fn after(cards: &[Kind]) -> Self {
        let full = match cards.iter().all(|kind| kind % 2 == 0) {
            true => Self { suited: 0, others: 0x4_4444_4444_4444, ways: 1 },
            false => Self { suited: 0x1fff, others: 0x3_3333_3333_3333, ways: 1 },
        };
        cards.iter().fold(full, |deck, kind| deck.deal(kind / 2, kind % 2 == 1))
    }

    #[inline(always)]
    pub fn left(self, rank: usize, suited: bool) -> i64 {
        if suited {
            i64::from(self.suited >> rank & 1)
        } else {
            (self.others >> (4 * rank) & 0xf) as i64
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
    pub deck: Deck,
    /// The ranks that are of the suit: none, or three and more.
    pub suited: u16,
    flops: [FlopInBoard; 10],
    flop_count: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct FlopInBoard {
    pub pattern: u16,
    /// Whether the other two cards are of different kinds. If they are alike, dealing them in order
    /// has counted each runout twice.
    pub unlike_runout: bool,
}

impl BoardPattern {
    fn new(rank_counts: u64, suited: u16) -> Self {
        let mut cards = (0..13).flat_map(|rank| {
            let copies = 0..rank_counts >> (4 * rank) & 0xf;
            copies.map(move |copy| 2 * rank + usize::from(copy == 0 && suited >> rank & 1 == 1))
        });
        let cards: [Kind; 5] = std::array::from_fn(|_| cards.next().expect("there are five"));
        let mut board =
            Self { deck: Deck::after(&cards), suited, flops: Default::default(), flop_count: 0 };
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
        for order in FLOP_THEN_RUNOUT {
            let [a, b, c, turn, river] = order.map(|at| cards[at]);
            let flop =
                FlopInBoard { pattern: index([a, b, c]) as u16, unlike_runout: turn != river };
            if !board.flops().contains(&flop) {
                board.flops[board.flop_count] = flop;
                board.flop_count += 1;
            }
        }
        board
    }

    #[inline(always)]
    pub fn flops(&self) -> &[FlopInBoard] {
        &self.flops[..self.flop_count]
    }
}

/// The patterns of one multiset of five ranks.
pub(super) struct RankedBoard {
    pub rank_counts: u64,
    pub plain: BoardPattern,
    pub with_flush_draw: Vec<BoardPattern>,
}

pub(super) struct Patterns {
    pub boards: Vec<RankedBoard>,
    /// The deck after each flop pattern.
    pub flops: Vec<Deck>,
}

impl Patterns {
    pub fn new() -> Self {
        let board = |rank_counts: u64| {
            let ranks: u16 =
                (0..13).map(|r| u16::from(rank_counts >> (4 * r) & 0xf != 0) << r).sum();
            let subsets =
                std::iter::successors(Some(ranks), |&set| Some(set.checked_sub(1)? & ranks));
            let draws = subsets.filter(|&set| ranks_of(set).count() >= 3);
            RankedBoard {
                rank_counts,
                plain: BoardPattern::new(rank_counts, 0),
                with_flush_draw: draws.map(|set| BoardPattern::new(rank_counts, set)).collect(),
            }
        };
        // In the order of `index`.
        let flops =
            (0..26).flat_map(|c| (0..=c).flat_map(move |b| (0..=b).map(move |a| [a, b, c])));
        Self {
            boards: rank_multisets(5).into_iter().map(board).collect(),
            flops: flops.map(|flop| Deck::after(&flop)).collect(),
        }
    }
}

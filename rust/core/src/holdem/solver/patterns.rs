//! Boards and flops as one suit sees them: each card is a rank, and is of that suit or not.

use std::ops::Range;

use crate::Card;
use crate::evaluator::rank_multisets;
use crate::holdem::flop::{FLOP_RANKS, sorted_flop_index};
use crate::holdem::lanes::Lanes;
use crate::holdem::tables::Tables;

/// Twice a card's rank, plus one if it is of the suit.
type Kind = usize;

/// Each multiset of three ranks, with each set of its cards in the suit.
pub(super) const FLOP_PATTERNS: usize = 8 * FLOP_RANKS;

/// The patterns of the same ranks lie together, as they are used together.
#[inline(always)]
fn index([a, b, c]: [Kind; 3]) -> usize {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let middle = a + b + c - low - high;
    8 * sorted_flop_index([low / 2, middle / 2, high / 2])
        + low % 2
        + 2 * (middle % 2)
        + 4 * (high % 2)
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
    pub ways: u32,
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
    pub deck: Deck,
    /// The ranks that are of the suit: none, or three and more.
    pub suited: u16,
    flops: [u16; 10],
    /// Where the two lists of [`BoardPattern::flops`] end.
    ends: [u8; 2],
}

impl BoardPattern {
    fn new(rank_counts: u64, suited: u16) -> Self {
        let mut cards = (0..13).flat_map(|rank| {
            let copies = 0..rank_counts >> (4 * rank) & 0xf;
            copies.map(move |copy| 2 * rank + usize::from(copy == 0 && suited >> rank & 1 == 1))
        });
        let cards: [Kind; 5] = std::array::from_fn(|_| cards.next().expect("there are five"));
        let mut board = Self { deck: Deck::after(&cards), suited, flops: [0; 10], ends: [0; 2] };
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
    with_flush_draw: Range<usize>,
}

pub(super) struct Patterns {
    pub boards: Vec<RankedBoard>,
    with_flush_draw: Vec<BoardPattern>,
    /// Each flop pattern's number, and the deck after it.
    pub flops: Vec<(usize, Deck)>,
}

impl Patterns {
    pub fn new() -> Self {
        let mut with_flush_draw = Vec::new();
        let board = |rank_counts: u64| {
            let ranks: u16 =
                (0..13).map(|r| u16::from(rank_counts >> (4 * r) & 0xf != 0) << r).sum();
            let subsets =
                std::iter::successors(Some(ranks), |&set| Some(set.checked_sub(1)? & ranks));
            let (first, draws) =
                (with_flush_draw.len(), subsets.filter(|&set| set.count_ones() >= 3));
            with_flush_draw.extend(draws.map(|set| BoardPattern::new(rank_counts, set)));
            RankedBoard {
                row: *Tables::get().boards.row(rank_counts),
                plain: BoardPattern::new(rank_counts, 0),
                with_flush_draw: first..with_flush_draw.len(),
            }
        };
        let boards = rank_multisets(5).into_iter().map(board).collect();
        let flops =
            (0..26).flat_map(|c| (0..=c).flat_map(move |b| (0..=b).map(move |a| [a, b, c])));
        Self {
            boards,
            with_flush_draw,
            flops: flops.map(|flop| (index(flop), Deck::after(&flop))).collect(),
        }
    }

    /// A board's patterns with three or more cards of the suit.
    #[inline(always)]
    pub fn with_flush_draw(&self, board: &RankedBoard) -> &[BoardPattern] {
        &self.with_flush_draw[board.with_flush_draw.clone()]
    }
}

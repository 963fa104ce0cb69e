//! For each board, the order of all holdings on it, flushes aside: one byte a rank class.

use super::lanes::{CLASS_RANKS, CLASSES, LANES, Lanes};
use crate::columns::rank_index;
use crate::cpu::prefetch;
use crate::evaluator::rank_multisets;
use crate::perfect_hash::PerfectHash;
use crate::{Category, Evaluator, Strength};

/// How a holding ranks among all holdings on one board. Each category starts at a fixed place, so
/// a place also tells what the blind pays. It is signed because x86 compares signed bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(super) struct Place(pub i8);

impl Place {
    pub const LOWEST: Place = Place(i8::MIN);
    /// The lowest place with which the dealer qualifies.
    pub const PAIR: Place = Place::first(Category::Pair);
    pub const FLUSH: Place = Place::first(Category::Flush);
    /// Above every hand.
    pub const UNREACHABLE: Place = Place(i8::MAX);
    /// Places come in bands of eight, and the places of a band pay alike.
    pub const BANDS: usize = 32;

    /// Each gap has room for the most distinct hands that one board allows, which `rank` checks.
    pub const fn first(category: Category) -> Place {
        Place(match category {
            Category::HighCard => -128,
            Category::Pair | Category::TwoPair | Category::ThreeOfAKind => -96,
            Category::Straight => 0,
            Category::Flush => 16,
            Category::FullHouse => 64,
            Category::FourOfAKind => 96,
            Category::StraightFlush => 112,
            Category::RoyalFlush => 120,
        })
    }

    #[inline(always)]
    pub fn band(self) -> usize {
        usize::from(self.0 as u8 / 8)
    }

    /// A category that pays as each band does.
    pub fn band_categories() -> [Category; Self::BANDS] {
        std::array::from_fn(|band| {
            let place = Place((8 * band) as i8);
            Category::ALL[Category::ALL[1..].iter().filter(|&&c| Self::first(c) <= place).count()]
        })
    }
}

const SLOTS: usize = 1 << 13;
/// Above the [`rank_index`] of every board.
pub(super) const BOARD_INDICES: usize = 6188;

/// A row of places for each of the 6,175 rank multisets of a board.
pub(super) struct BoardPlaces {
    hash: PerfectHash<{ 1 << 11 }, SLOTS>,
    index_by_slot: [u16; SLOTS],
    rows: Vec<Lanes<i8>>,
}

impl BoardPlaces {
    /// The place of each rank class on a board with these rank counts.
    #[inline(always)]
    pub fn row(&self, board_rank_counts: u64) -> &Lanes<i8> {
        self.row_by_index(self.index_by_slot[self.hash.slot(board_rank_counts)])
    }

    /// The same by the board's [`rank_index`].
    #[inline(always)]
    pub fn row_by_index(&self, index: u16) -> &Lanes<i8> {
        &self.rows[usize::from(index)]
    }

    /// Starts to load a row, if there is one of this index.
    #[inline(always)]
    pub fn prefetch(&self, index: u16) {
        prefetch(self.rows.as_ptr().wrapping_add(index.into()));
    }

    pub fn generate(evaluator: &Evaluator) -> Self {
        let boards = rank_multisets(5);
        let (hash, mut index_by_slot) = (PerfectHash::new(&boards), [0; SLOTS]);
        let mut rows = vec![Lanes([Place::LOWEST.0; LANES]); BOARD_INDICES];
        for board in boards {
            index_by_slot[hash.slot(board)] = rank_index(board) as u16;
            rows[rank_index(board)] = rank(CLASS_RANKS.map(|[low, high]| {
                let counts = board + (1 << (4 * low)) + (1 << (4 * high));
                let possible = [low, high].iter().all(|rank| counts >> (4 * rank) & 0xf <= 4);
                possible.then(|| evaluator.rank_strength(counts))
            }));
        }
        Self { hash, index_by_slot, rows }
    }
}

/// Turns strengths into places that keep their order and their ties.
fn rank(strengths: [Option<Strength>; CLASSES]) -> Lanes<i8> {
    let mut sorted: [u32; CLASSES] = std::array::from_fn(|lane| {
        u32::from(strengths[lane].map_or(0, Strength::value)) << 8 | lane as u32
    });
    sorted.sort_unstable();
    let mut row = Lanes([Place::LOWEST.0; LANES]);
    let (mut first, mut next) = (Place::LOWEST, Place::LOWEST);
    for ties in sorted.chunk_by(|a, b| a >> 8 == b >> 8).filter(|ties| ties[0] >> 8 != 0) {
        let category_start = Place::first(Strength((ties[0] >> 8) as u16).category());
        if category_start != first {
            assert!(next <= category_start, "a category has outgrown its places");
            (first, next) = (category_start, category_start);
        }
        ties.iter().for_each(|entry| row.0[(entry & 0xff) as usize] = next.0);
        next.0 += 1;
    }
    row
}

//! For each board, the order of all holdings on it, flushes aside: one byte a rank class.

use super::lanes::{CLASS_RANKS, CLASSES, LANES, Lanes};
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

/// A row of places for each of the 6,175 rank multisets of a board.
pub(super) struct BoardPlaces {
    hash: PerfectHash<{ 1 << 11 }, SLOTS>,
    rows: Box<[Lanes<i8>; SLOTS]>,
    #[cfg(target_arch = "x86_64")]
    slot_by_rank_index: [u16; SLOTS],
}

impl BoardPlaces {
    /// The place of each rank class on a board with these rank counts.
    #[inline(always)]
    pub fn row(&self, board_rank_counts: u64) -> &Lanes<i8> {
        &self.rows[self.hash.slot(board_rank_counts)]
    }

    /// The same by the board's [`rank_index`](crate::columns::rank_index).
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn row_by_rank_index(&self, index: u16) -> &Lanes<i8> {
        &self.rows[usize::from(self.slot_by_rank_index[usize::from(index) % SLOTS]) % SLOTS]
    }

    pub fn generate(evaluator: &Evaluator) -> Self {
        let boards = rank_multisets(5);
        let hash = PerfectHash::new(&boards);
        let mut rows = vec![Lanes([Place::LOWEST.0; LANES]); SLOTS];
        for &board in &boards {
            rows[hash.slot(board)] = rank(CLASS_RANKS.map(|[low, high]| {
                let counts = board + (1 << (4 * low)) + (1 << (4 * high));
                let possible = [low, high].iter().all(|rank| counts >> (4 * rank) & 0xf <= 4);
                possible.then(|| evaluator.rank_strength(counts))
            }));
        }
        Self {
            #[cfg(target_arch = "x86_64")]
            slot_by_rank_index: {
                let mut slots = [0; SLOTS];
                for &board in &boards {
                    slots[crate::columns::rank_index(board)] = hash.slot(board) as u16;
                }
                slots
            },
            hash,
            rows: rows.try_into().unwrap_or_else(|_| unreachable!("the length is right")),
        }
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

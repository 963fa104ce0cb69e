//! For each board, the order of all holdings on it, one byte a rank class.

use std::sync::LazyLock;

use crate::evaluator::rank_multisets;
use crate::perfect_hash::PerfectHash;
use crate::{Category, Evaluator, Strength};

/// The pairs of different ranks come first among the classes, then the 13 pocket pairs.
pub(super) const UNPAIRED_CLASSES: usize = 78;
pub(super) const CLASSES: usize = 91;
/// The classes, padded to whole vectors.
pub(super) const LANES: usize = 96;
/// In a flush row, the lane of a holding with no card of the suit.
pub(super) const NO_SUITED_CARD: usize = CLASSES;

/// The two ranks of each class, the lower first.
pub(super) const CLASS_RANKS: [[usize; 2]; CLASSES] = {
    let mut ranks = [[0; 2]; CLASSES];
    let mut pair = 0;
    while pair < 13 * 13 {
        let (low, high) = (pair / 13, pair % 13);
        if low < high {
            ranks[high * (high - 1) / 2 + low] = [low, high];
        } else if low == high {
            ranks[UNPAIRED_CLASSES + low] = [low, low];
        }
        pair += 1;
    }
    ranks
};

/// The class of two ranks, in either order.
#[inline(always)]
pub(super) fn class_of(a: usize, b: usize) -> usize {
    static CLASS: [u8; 256] = {
        let mut table = [0; 256];
        let mut class = 0;
        while class < CLASSES {
            let [low, high] = CLASS_RANKS[class];
            table[16 * low + high] = class as u8;
            table[16 * high + low] = class as u8;
            class += 1;
        }
        table
    };
    CLASS[(16 * a + b) % 256].into()
}

/// How a holding ranks among all holdings on one board. Each category starts at a fixed place, so
/// a place also tells what the blind pays, and places from a rank row and a flush row compare.
/// It is signed because x86 compares signed bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(super) struct Place(pub i8);

impl Place {
    pub const LOWEST: Place = Place(i8::MIN);
    /// The lowest place with which the dealer qualifies.
    pub const PAIR: Place = Place::first(Category::Pair);
    pub const FLUSH: Place = Place::first(Category::Flush);
    /// Places come in bands of eight, and the places of a band pay alike.
    pub const BANDS: usize = 32;

    /// Each gap has room for the most distinct hands that one board allows, which `rank` checks.
    const fn first(category: Category) -> Place {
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

/// One value for each rank class.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Lanes<T>(pub [T; LANES]);

const RANK_SLOTS: usize = 1 << 13;

/// The rows of places of every board.
pub(super) struct Places {
    hash: PerfectHash<{ 1 << 11 }, RANK_SLOTS>,
    rank_rows: Box<[Lanes<Place>; RANK_SLOTS]>,
    flush_rows: Box<[Lanes<Place>; RANK_SLOTS]>,
}

impl Places {
    #[inline]
    pub fn get() -> &'static Places {
        static PLACES: LazyLock<Places> = LazyLock::new(Places::generate);
        &PLACES
    }

    /// The place of each rank class on a board with these rank counts, flushes aside.
    #[inline(always)]
    pub fn rank_row(&self, board_rank_counts: u64) -> &Lanes<Place> {
        &self.rank_rows[self.hash.slot(board_rank_counts)]
    }

    /// The place of each flush on a board with these three to five ranks in one suit. An unpaired
    /// class stands for two cards of the suit, and a pocket pair's lane for one card of the suit.
    /// A holding that makes no flush has the lowest place.
    #[inline(always)]
    pub fn flush_row(&self, suited_ranks: u16) -> &Lanes<Place> {
        &self.flush_rows[usize::from(suited_ranks) % RANK_SLOTS]
    }

    fn generate() -> Self {
        let evaluator = Evaluator::get();
        let empty_rows = || {
            let rows = vec![Lanes([Place::LOWEST; LANES]); RANK_SLOTS];
            rows.try_into().unwrap_or_else(|_| unreachable!("the length is right"))
        };
        let boards = rank_multisets(5);
        let mut places = Self {
            hash: PerfectHash::new(&boards),
            rank_rows: empty_rows(),
            flush_rows: empty_rows(),
        };
        for board in boards {
            places.rank_rows[places.hash.slot(board)] = rank(CLASS_RANKS.map(|[low, high]| {
                let counts = board + (1 << (4 * low)) + (1 << (4 * high));
                let possible = [low, high].iter().all(|rank| counts >> (4 * rank) & 0xf <= 4);
                possible.then(|| evaluator.rank_strength(counts))
            }));
        }
        for board in (0..RANK_SLOTS as u16).filter(|ranks| matches!(ranks.count_ones(), 3..=5)) {
            let strengths: [_; CLASSES + 1] = std::array::from_fn(|lane| {
                let held = CLASS_RANKS.get(lane).map_or(0, |[low, high]| 1 << low | 1 << high);
                let is_flush = board & held == 0 && (board | held).count_ones() >= 5;
                is_flush.then(|| evaluator.flush_strength(board | held))
            });
            places.flush_rows[usize::from(board)] = rank(strengths);
        }
        places
    }
}

/// Turns strengths into places that keep their order and their ties.
fn rank<const N: usize>(strengths: [Option<Strength>; N]) -> Lanes<Place> {
    let mut sorted: [u32; N] = std::array::from_fn(|lane| {
        u32::from(strengths[lane].map_or(0, Strength::value)) << 8 | lane as u32
    });
    sorted.sort_unstable();
    let mut row = Lanes([Place::LOWEST; LANES]);
    let (mut first, mut next) = (Place::LOWEST, Place::LOWEST);
    for ties in sorted.chunk_by(|a, b| a >> 8 == b >> 8).filter(|ties| ties[0] >> 8 != 0) {
        let category_start = Place::first(Strength((ties[0] >> 8) as u16).category());
        if category_start != first {
            assert!(next <= category_start, "a category has outgrown its places");
            (first, next) = (category_start, category_start);
        }
        ties.iter().for_each(|entry| row.0[(entry & 0xff) as usize] = next);
        next.0 += 1;
    }
    row
}

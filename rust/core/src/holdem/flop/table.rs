//! For each flop, the place of every holding on every runout, with a lane for each runout class.

use fearless_simd::prelude::*;

use super::census::Census;
use crate::cpu::{CpuPath, Job};
use crate::evaluator::rank_multisets;
use crate::holdem::lanes::{Bytes, CLASS_RANKS, CLASSES, PART, PARTS, Part, class_of};
use crate::holdem::places::{BoardPlaces, Place};
use crate::perfect_hash::PerfectHash;

/// A card without its suit: one of the 13 ranks, or one of the three below.
pub(super) type Symbol = usize;
/// The lower and the higher card of the runout, whose ranks differ from lane to lane.
pub(super) const RUNOUT: [Symbol; 2] = [13, 14];
/// Pads a list of cards. No holding with it is below any place, so it is never counted.
pub(super) const NO_CARD: Symbol = 15;
pub(super) const SYMBOLS: usize = 16;

/// The rank classes, each runout card with each rank and with the runout, and all with `NO_CARD`.
const ROWS: usize = 128;

/// The row of each pair of symbols.
static ROW: [[u8; SYMBOLS]; SYMBOLS] = {
    let mut table = [[ROWS as u8 - 1; SYMBOLS]; SYMBOLS];
    let (mut row, mut symbol, mut runout) = (0, 0, RUNOUT[0]);
    while runout < NO_CARD {
        let [a, b] = if row < CLASSES { CLASS_RANKS[row] } else { [symbol, runout] };
        (table[a][b], table[b][a]) = (row as u8, row as u8);
        if row >= CLASSES {
            (symbol, runout) = if symbol < runout { (symbol + 1, runout) } else { (0, runout + 1) };
        }
        row += 1;
    }
    table
};

/// The places on one multiset of flop ranks and one part of the runouts, flushes aside.
pub(super) struct FlopPlaces([Part<i8>; ROWS]);

impl FlopPlaces {
    /// The place of two cards on each runout.
    #[inline(always)]
    pub fn of(&self, a: Symbol, b: Symbol) -> &Part<i8> {
        &self.0[usize::from(ROW[a % SYMBOLS][b % SYMBOLS]) % ROWS]
    }

    /// The row of each rank class.
    #[inline(always)]
    pub fn classes(&self) -> &[Part<i8>] {
        &self.0[..CLASSES]
    }

    #[inline(always)]
    fn generate(boards: &BoardPlaces, flop: u64, runouts: &[[usize; 2]]) -> Self {
        let mut rows = [Part([Place::UNREACHABLE.0; PART]); ROWS];
        for (lane, &[low, high]) in (0..PART).zip(runouts) {
            // Five cards of a rank find some other board's row, but no runout is of that class.
            let board = &boards.row(flop + (1 << (4 * low)) + (1 << (4 * high))).0;
            rows.iter_mut().zip(&board[..CLASSES]).for_each(|(row, &place)| row.0[lane] = place);
            for (symbol, rank) in (0..13).chain([low, high]).enumerate() {
                rows[usize::from(ROW[symbol][RUNOUT[0]])].0[lane] = board[class_of(rank, low)];
                rows[usize::from(ROW[symbol][RUNOUT[1]])].0[lane] = board[class_of(rank, high)];
            }
        }
        Self(rows)
    }
}

/// What is known of a flop's ranks before any hole card, for one part of the runouts.
pub(super) struct FlopTable {
    pub places: FlopPlaces,
    pub below_pair: Census,
    pub below_flush: Census,
}

const SLOTS: usize = 1 << 10;

/// The tables of the 455 rank multisets of a flop.
pub(in crate::holdem) struct FlopTables {
    hash: PerfectHash<{ 1 << 8 }, SLOTS>,
    index_by_slot: [u16; SLOTS],
    tables: Vec<FlopTable>,
}

impl FlopTables {
    /// A number below 455 for the ranks of a flop.
    #[inline(always)]
    pub fn index(&self, rank_counts: u64) -> usize {
        self.index_by_slot[self.hash.slot(rank_counts)].into()
    }

    #[inline(always)]
    pub(super) fn get(&self, [a, b, c]: [usize; 3], part: usize) -> &FlopTable {
        let rank_counts = (1 << (4 * a)) + (1 << (4 * b)) + (1 << (4 * c));
        &self.tables[PARTS * self.index(rank_counts) + part]
    }

    pub fn generate(boards: &BoardPlaces) -> Self {
        let flops = rank_multisets(3);
        let hash = PerfectHash::new(&flops);
        let mut index_by_slot = [0; SLOTS];
        (0..).zip(&flops).for_each(|(index, &flop)| index_by_slot[hash.slot(flop)] = index);
        Self { hash, index_by_slot, tables: CpuPath::PORTABLE.run(Generate(boards, &flops)) }
    }
}

struct Generate<'a>(&'a BoardPlaces, &'a [u64]);

impl Job for Generate<'_> {
    type Output = Vec<FlopTable>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<FlopTable> {
        let Self(boards, flops) = self;
        let limits = [Place::PAIR, Place::FLUSH].map(|place| Bytes::splat(simd, place.0));
        let symbols: [Symbol; NO_CARD] = std::array::from_fn(|symbol| symbol);
        let mut tables = Vec::with_capacity(PARTS * flops.len());
        for &flop in flops {
            for runouts in CLASS_RANKS.chunks(PART) {
                let places = FlopPlaces::generate(boards, flop, runouts);
                let mut censuses = [Census::EMPTY; 2];
                Census::take(&mut censuses, &places, limits, &symbols);
                let [below_pair, below_flush] = censuses;
                tables.push(FlopTable { places, below_pair, below_flush });
            }
        }
        tables
    }
}

//! For each flop, the place of every holding on every runout, with a lane for each runout class.

use fearless_simd::prelude::*;
use once_cell::race::OnceBox;

use super::census::{Census, Counts, unpaired_below};
use crate::cpu::{CpuPath, Job};
use crate::holdem::lanes::{Bytes, CLASS_RANKS, CLASSES, LANES, Lanes, PARTS, class_of, each};
use crate::holdem::places::{BoardPlaces, Place};
use crate::{Card, Hand};

/// A card without its suit: one of the 13 ranks, or one of the two below.
pub(super) type Symbol = u8;
/// The lower and the higher card of the runout, whose ranks differ from lane to lane.
pub(super) const RUNOUT: [Symbol; 2] = [13, 14];
/// Rounded up to a power of two, so that a mask can stand in for a bounds check.
pub(super) const SYMBOLS: usize = 16;

/// The rank classes, then each runout card with each rank and with the runout, rounded up likewise.
const ROWS: usize = 128;

/// The row of each pair of symbols.
static ROW: [[u8; SYMBOLS]; SYMBOLS] = {
    let mut table = [[0; SYMBOLS]; SYMBOLS];
    let (mut row, mut symbol, mut runout) = (0, 0, RUNOUT[0] as usize);
    while runout <= RUNOUT[1] as usize {
        let [a, b] = if row < CLASSES { CLASS_RANKS[row] } else { [symbol, runout] };
        (table[a][b], table[b][a]) = (row as u8, row as u8);
        if row >= CLASSES {
            (symbol, runout) = if symbol < runout { (symbol + 1, runout) } else { (0, runout + 1) };
        }
        row += 1;
    }
    table
};

#[inline(always)]
fn row(a: Symbol, b: Symbol) -> usize {
    usize::from(ROW[usize::from(a) % SYMBOLS][usize::from(b) % SYMBOLS]) % ROWS
}

/// The places on one multiset of flop ranks, flushes aside.
pub(super) struct FlopPlaces([Lanes<i8>; ROWS]);

impl FlopPlaces {
    /// The place of two cards on each runout.
    #[inline(always)]
    pub fn of(&self, a: Symbol, b: Symbol) -> &Lanes<i8> {
        &self.0[row(a, b)]
    }

    /// The row of each rank class.
    #[inline(always)]
    pub fn classes(&self) -> &[Lanes<i8>] {
        &self.0[..CLASSES]
    }

    fn generate(boards: &BoardPlaces, flop: u64) -> Self {
        let mut rows = [Lanes([Place::UNREACHABLE.0; LANES]); ROWS];
        for (lane, [low, high]) in CLASS_RANKS.into_iter().enumerate() {
            // Five cards of a rank find some other board's row, but no runout is of that class.
            let board = &boards.row(flop + (1 << (4 * low)) + (1 << (4 * high))).0;
            rows.iter_mut().zip(&board[..CLASSES]).for_each(|(row, &place)| row.0[lane] = place);
            for (symbol, rank) in (0..).zip((0..13).chain([low, high])) {
                rows[row(symbol, RUNOUT[0])].0[lane] = board[class_of(rank, low)];
                rows[row(symbol, RUNOUT[1])].0[lane] = board[class_of(rank, high)];
            }
        }
        Self(rows)
    }
}

/// What is known of a flop's ranks before any other card.
pub(super) struct FlopTable {
    pub places: FlopPlaces,
    pub below_pair: Census,
    pub below_flush: Census,
    /// For each class, the unpaired classes below it, and those not above it.
    pub unpaired_below: [[Lanes<i8>; 2]; CLASSES],
}

/// The rank multisets of a flop.
pub(in crate::holdem) const FLOP_RANKS: usize = 455;

/// A number below [`FLOP_RANKS`] for the ranks of three cards.
#[inline(always)]
pub(in crate::holdem) fn flop_index([a, b, c]: [usize; 3]) -> usize {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    sorted_flop_index([low, a + b + c - low - high, high])
}

#[inline(always)]
pub(in crate::holdem) fn sorted_flop_index([low, middle, high]: [usize; 3]) -> usize {
    low + middle * (middle + 1) / 2 + high * (high + 1) * (high + 2) / 6
}

/// Each is made when a flop first needs it. Threads race to make it and none waits, so a child
/// that is forked meanwhile cannot hang.
pub(in crate::holdem) struct FlopTables([OnceBox<FlopTable>; FLOP_RANKS]);

impl FlopTables {
    pub fn new() -> Self {
        Self([const { OnceBox::new() }; FLOP_RANKS])
    }

    #[inline(always)]
    pub(super) fn get(&self, boards: &BoardPlaces, flop: Hand) -> &FlopTable {
        self.0[flop_index(flop.cards().map(Card::rank))].get_or_init(|| generate(boards, flop))
    }
}

#[cold]
#[inline(never)]
fn generate(boards: &BoardPlaces, flop: Hand) -> Box<FlopTable> {
    CpuPath::detect().run(Generate(FlopPlaces::generate(boards, flop.rank_counts())))
}

struct Generate(FlopPlaces);

impl Job for Generate {
    type Output = Box<FlopTable>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Box<FlopTable> {
        let (places, mut censuses) = (self.0, [Census::EMPTY; 2]);
        let limits = [
            [Bytes::splat(simd, Place::PAIR.0); PARTS],
            [Bytes::splat(simd, Place::FLUSH.0); PARTS],
        ];
        Census::take(&mut censuses, &places, &limits, (2 << RUNOUT[1]) - 1);
        [censuses[0].unpaired, censuses[1].unpaired] = unpaired_below(&places, &limits);
        let [below_pair, below_flush] = censuses;
        let mut below = [[Lanes([0; LANES]); 2]; CLASSES];
        for (below, class) in below.iter_mut().zip(places.classes()) {
            *below = unpaired_below(&places, &below_and_not_above(simd, class));
        }
        Box::new(FlopTable { places, below_pair, below_flush, unpaired_below: below })
    }
}

/// The limits that count what is below these places, and what is not above them.
#[inline(always)]
pub(super) fn below_and_not_above<S: Simd>(simd: S, places: &Lanes<i8>) -> Counts<S, 2> {
    each!(k in 2 => each!(part in PARTS => places.load(simd, part) + k as i8))
}

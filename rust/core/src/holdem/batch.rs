//! Queries on many spots of one shape, in parallel.

use std::sync::Arc;

use fearless_simd::prelude::*;

use super::flop::{FLOP_RANKS, flop_index};
use super::lanes::{PART, each, set_bits};
use super::places::Place;
use super::settlement::FOLD;
use super::solver::AllFlops;
use super::tables::Tables;
use super::{Deck, Rules, Shape, Spot, Street, query, river};
use crate::batch::{BadRow, CardRows, fill_chunks};
use crate::cpu::{CpuPath, Job};
use crate::{Error, Stop};

const CHUNK_ROWS: usize = 4096;
/// The more flops are sorted together, the more of them share a table while it is in the cache.
const FLOP_CHUNK_ROWS: usize = 1 << 15;
/// Counting every flop of the game takes as long as about this many, one by one.
const FLOPS_WORTH_SOLVING: usize = 300_000;
const PLAIN_FLOP: Shape = Shape { street: Street::Flop, shown: 0, dead: 0, deck: Deck::FULL };

/// Rows of hole cards, boards, the dealer's cards and dead cards. Each query fills `out` with the
/// values of the first rows.
#[derive(Clone, Copy)]
pub struct Spots<'a> {
    columns: [&'a dyn CardRows; 4],
    shape: Shape,
}

/// The ids of some rows of [`Spots`].
#[derive(Clone, Copy)]
struct Chunk<'a> {
    ids: [&'a [u8]; 4],
    shape: Shape,
}

impl Chunk<'_> {
    /// The widths are arguments so that a caller who knows them gets a loop without branches.
    #[inline(always)]
    fn spot(&self, row: usize, board: usize, shown: usize, dead: usize) -> Option<Spot> {
        let widths = [2, board, shown, dead];
        Spot::from_ids(
            each!(at in 4 => &self.ids[at][row * widths[at]..][..widths[at]]),
            self.shape,
        )
    }
}

impl<'a> Spots<'a> {
    /// Spots in which no other card is seen.
    pub fn new(holes: &'a dyn CardRows, boards: &'a dyn CardRows) -> Result<Self, Error> {
        Self::with_seen([holes, boards, &(), &()], Deck::FULL)
    }

    /// Checks the widths. The cards are checked as they are read.
    pub fn with_seen(columns: [&'a dyn CardRows; 4], deck: Deck) -> Result<Self, Error> {
        Ok(Self { columns, shape: Shape::new(columns.map(CardRows::width), deck)? })
    }

    /// The shape of every row.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Calls `write` with each spot and its `columns` values of `out`.
    pub fn map<T: Send>(
        &self,
        out: &mut [T],
        columns: usize,
        stop: &Stop,
        write: impl Fn(&Spot, &mut [T]) + Sync,
    ) -> Result<(), BadRow> {
        let Shape { street, shown, dead, .. } = self.shape;
        // Spots before the river are slow enough that even a small batch is worth sharing out.
        let threads = rayon::current_num_threads();
        let share = out.len() / columns / if threads == 1 { 1 } else { 4 * threads };
        let chunk_rows = match street {
            Street::Preflop => share.clamp(1, CHUNK_ROWS),
            Street::Flop => share.clamp(32, FLOP_CHUNK_ROWS),
            Street::River => CHUNK_ROWS,
        };
        self.fill(out, columns, chunk_rows, stop, |chunk, out| {
            let spot = |row| chunk.spot(row, street.board_size(), shown.into(), dead.into());
            let rows = 0..out.len() / columns;
            let mut tables = Vec::with_capacity(rows.len());
            for row in rows.take_while(|_| !stop.is_requested()) {
                let spot = spot(row).ok_or(BadRow(row))?;
                match street {
                    Street::Flop => tables.push(flop_index(spot.board) as u16),
                    _ => write(&spot, &mut out[row * columns..][..columns]),
                }
            }
            // Flops of the same ranks read the same table, so together they find it in the cache.
            for row in sorted_rows(&tables).take_while(|_| !stop.is_requested()) {
                write(&spot(row).ok_or(BadRow(row))?, &mut out[row * columns..][..columns]);
            }
            Ok(())
        })
    }

    fn fill<T: Send>(
        &self,
        out: &mut [T],
        columns: usize,
        chunk_rows: usize,
        stop: &Stop,
        fill: impl Fn(Chunk<'_>, &mut [T]) -> Result<(), BadRow> + Sync,
    ) -> Result<(), BadRow> {
        fill_chunks(out, columns, chunk_rows, stop, |rows, out, buffers: &mut [_; 4]| {
            let mut buffers = buffers.iter_mut();
            let ids =
                self.columns.map(|cards| cards.read(rows.clone(), buffers.next().expect("four")));
            fill(Chunk { ids, shape: self.shape }, out)
        })
    }
}

/// A counting sort of the rows by their [`flop_index`].
fn sorted_rows(tables: &[u16]) -> impl Iterator<Item = usize> {
    let mut starts = [0u32; FLOP_RANKS + 1];
    tables.iter().for_each(|&table| starts[usize::from(table) + 1] += 1);
    (1..FLOP_RANKS).for_each(|table| starts[table] += starts[table - 1]);
    let mut rows = vec![0u32; tables.len()];
    for (row, &table) in (0..).zip(tables) {
        rows[starts[usize::from(table)] as usize] = row;
        starts[usize::from(table)] += 1;
    }
    rows.into_iter().map(|row| row as usize)
}

/// An action's worth: `i64` for its sum of chips, or `f64` for its mean in antes.
pub trait Value: Copy + Send {
    /// `staked` is the ante times the number of deals.
    fn from_chips(chips: i64, staked: f64) -> Self;
    /// The same for a river, whose chips a float holds exactly.
    fn from_few_chips(chips: f64, staked: f64) -> Self;
}

impl Value for i64 {
    #[inline(always)]
    fn from_chips(chips: i64, _: f64) -> Self {
        chips
    }

    #[inline(always)]
    fn from_few_chips(chips: f64, _: f64) -> Self {
        chips as i64
    }
}

impl Value for f64 {
    #[inline(always)]
    fn from_chips(chips: i64, staked: f64) -> Self {
        chips as f64 / staked
    }

    #[inline(always)]
    fn from_few_chips(chips: f64, staked: f64) -> Self {
        chips / staked
    }
}

/// The value of each action of some spots.
pub struct Values<'a> {
    path: CpuPath,
    rules: &'a Rules,
    spots: Spots<'a>,
    all_flops: Option<Arc<AllFlops>>,
}

impl<'a> Values<'a> {
    /// Prepares to value this many rows. For a great many plain flops, that is most of the work.
    pub fn new(
        path: CpuPath,
        rules: &'a Rules,
        spots: Spots<'a>,
        rows: usize,
        stop: &Stop,
    ) -> Self {
        let solve = spots.shape == PLAIN_FLOP && rows >= FLOPS_WORTH_SOLVING;
        let all_flops = solve.then(|| AllFlops::new(path, rules, stop)).flatten().map(Arc::new);
        Self { path, rules, spots, all_flops }
    }

    /// For a caller who has many batches. `flops` must be of the same rules.
    pub fn looking_up(
        path: CpuPath,
        rules: &'a Rules,
        spots: Spots<'a>,
        flops: Arc<AllFlops>,
    ) -> Self {
        Self { path, rules, spots, all_flops: (spots.shape == PLAIN_FLOP).then_some(flops) }
    }

    /// Writes [`Rules::actions`] values for each row, until `out` is full.
    pub fn fill<T: Value>(&self, out: &mut [T], stop: &Stop) -> Result<(), BadRow> {
        let Self { path, rules, spots, .. } = *self;
        let (shape, columns) = (spots.shape, rules.actions(spots.shape.street));
        let staked = (shape.deals() * rules.ante()) as f64;
        let write = |out: &mut [T], sums: &[i64]| {
            out.iter_mut().zip(sums).for_each(|(out, &chips)| *out = T::from_chips(chips, staked));
        };
        match (&self.all_flops, shape.street) {
            (Some(flops), _) => spots.fill(out, columns, CHUNK_ROWS, stop, |chunk, out| {
                // The pieces of many rows are on their way from memory at once.
                let mut found = Vec::with_capacity(PART);
                for (part, out) in out.chunks_mut(PART * columns).enumerate() {
                    for row in (part * PART..).take(out.len() / columns) {
                        found.push(flops.find(&chunk.spot(row, 3, 0, 0).ok_or(BadRow(row))?));
                    }
                    for (out, pieces) in out.chunks_exact_mut(columns).zip(found.drain(..)) {
                        write(out, &pieces.totals().chip_sums(rules.raises(Street::Flop)));
                    }
                }
                Ok(())
            }),
            (_, Street::River) => spots.fill(out, columns, CHUNK_ROWS, stop, |chunk, out| {
                match (shape.shown, shape.out_of_play()) {
                    (0, 0) => path.run(RiverChunk::<T, 0, false> { rules, chunk, out }),
                    (0, _) => path.run(RiverChunk::<T, 0, true> { rules, chunk, out }),
                    (1, _) => path.run(RiverChunk::<T, 1, true> { rules, chunk, out }),
                    _ => path.run(RiverChunk::<T, 2, true> { rules, chunk, out }),
                }
            }),
            _ => spots.map(out, columns, stop, |spot, out| {
                write(out, &query::chip_sums(path, rules, spot));
            }),
        }
    }
}

/// Rivers with `SHOWN` of the dealer's cards, which have those or dead or removed cards only if `OTHERS`.
struct RiverChunk<'a, T, const SHOWN: usize, const OTHERS: bool> {
    rules: &'a Rules,
    chunk: Chunk<'a>,
    out: &'a mut [T],
}

impl<T: Value, const SHOWN: usize, const OTHERS: bool> Job for RiverChunk<'_, T, SHOWN, OTHERS> {
    type Output = Result<(), BadRow>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { rules, chunk, out } = self;
        let (tables, raises, ante) =
            (Tables::get(), rules.raises(Street::River), rules.ante() as f64);
        let (columns, holdings) = (raises.len() + 1, chunk.shape.holdings());
        let (dead, staked) =
            (if OTHERS { chunk.shape.dead() } else { 0 }, ante * f64::from(holdings));
        let fold = T::from_few_chips(staked * f64::from(FOLD), staked);
        for (part, out) in out.chunks_mut(PART * columns).enumerate() {
            let (first, widths) = (part * PART, [2, 5, SHOWN, dead]);
            let ids = each!(at in 4 => &chunk.ids[at][first * widths[at]..]);
            let rivers =
                river::count_part::<S, SHOWN, OTHERS>(simd, tables, ids, dead, chunk.shape)
                    .map_err(|BadRow(lane)| BadRow(first + lane))?;
            let (places, wins) = (*rivers.places, *rivers.wins);
            let (antes, margins) = (*rivers.ante_and_lost_blind(), *(rivers.wins - rivers.losses));
            let mut blinds = [0.0; PART];
            let paid = rivers.places.simd_ge(rules.lowest_paid().0).to_bitmask();
            for lane in set_bits(paid).map(|lane| lane % PART) {
                blinds[lane] =
                    (rules.blind_payout_at(Place(places[lane])) * i64::from(wins[lane])) as f64;
            }
            for (column, &raise) in raises.iter().enumerate() {
                let mut values = [fold; PART];
                for (lane, value) in values.iter_mut().enumerate() {
                    let antes = i32::from(antes[lane]) + raise as i32 * i32::from(margins[lane]);
                    let chips = ante * f64::from(antes) + blinds[lane];
                    *value = T::from_few_chips(chips, staked);
                }
                if columns == 2 {
                    // The usual case, in which whole vectors can be stored.
                    out.as_chunks_mut()
                        .0
                        .iter_mut()
                        .zip(&values)
                        .for_each(|(out, &value)| *out = [value, fold]);
                    break;
                }
                for (out, value) in out.chunks_exact_mut(columns).zip(values) {
                    (out[column], out[columns - 1]) = (value, fold);
                }
            }
        }
        Ok(())
    }
}

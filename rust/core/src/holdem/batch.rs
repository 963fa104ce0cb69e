//! Queries on many spots of one shape, in parallel.

use std::sync::Arc;

use fearless_simd::prelude::*;

use super::flop::{FLOP_RANKS, RankCounts, flop_index};
use super::lanes::{CLASSES, PART, class_of, each, set_bits};
use super::places::Place;
use super::river::{Tally, tally_batch};
use super::settlement::{FOLD, Totals};
use super::showdowns::Rivers;
use super::solver::AllFlops;
use super::tables::Tables;
use super::{Deck, Outcomes, Rules, Shape, Spot, Street, query};
use crate::batch::{BadRow, CardRows, fill_chunks};
use crate::cpu::{CpuPath, Job, prefetch};
use crate::{Error, Stop};

const CHUNK_ROWS: usize = 4096;
/// The more flops are sorted together, the more of them have the same ranks.
const FLOP_CHUNK_ROWS: usize = 1 << 17;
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
    #[inline(always)]
    fn spot(&self, row: usize) -> Result<Spot, BadRow> {
        match self.shape {
            // With widths that are known, there are no loops.
            PLAIN_FLOP => self.spot_of_widths(row, [2, 3, 0, 0]),
            shape => self
                .spot_of_widths(row, [2, shape.street.board_size(), shape.shown(), shape.dead()]),
        }
    }

    #[inline(always)]
    fn spot_of_widths(&self, row: usize, widths: [usize; 4]) -> Result<Spot, BadRow> {
        let ids = each!(at in 4 => &self.ids[at][row * widths[at]..][..widths[at]]);
        Spot::from_ids(ids, self.shape).ok_or(BadRow(row))
    }

    /// The order in which to count the rows. Flops of the same ranks find their table in the cache,
    /// and with hole cards of the same ranks too they share a part of the counting.
    fn rows_by_ranks(&self, rows: usize) -> Vec<u32> {
        let order = (0..rows as u32).collect();
        if self.shape.street != Street::Flop {
            return order;
        }
        // The cards are checked later, as they are counted.
        let rank = |id: u8| usize::from(id.min(51) / 4);
        let (holes, flops) = (self.ids[0].as_chunks().0, self.ids[1].as_chunks().0);
        let order = sorted(&order, CLASSES, holes.iter().map(|&[a, b]| class_of(rank(a), rank(b))));
        sorted(&order, FLOP_RANKS, flops.iter().map(|flop| flop_index(flop.map(rank))))
    }

    fn prefetch(&self, row: usize) {
        prefetch(self.ids[0].as_ptr().wrapping_add(2 * row));
        prefetch(self.ids[1].as_ptr().wrapping_add(self.shape.street.board_size() * row));
    }

    #[cold]
    fn first_bad_row(&self, BadRow(known): BadRow) -> BadRow {
        BadRow((0..known).find(|&row| self.spot(row).is_err()).unwrap_or(known))
    }
}

/// A stable counting sort. `keys` has one for each row, from row 0 up, and all are below `limit`.
fn sorted(rows: &[u32], limit: usize, keys: impl Iterator<Item = usize>) -> Vec<u32> {
    let keys: Vec<u16> = keys.map(|key| key as u16).collect();
    let (mut starts, mut sorted) = (vec![0; limit + 1], vec![0; rows.len()]);
    for &key in &keys {
        starts[usize::from(key) + 1] += 1;
    }
    for key in 0..limit {
        starts[key + 1] += starts[key];
    }
    for &row in rows {
        let start = &mut starts[usize::from(keys[row as usize])];
        sorted[*start] = row;
        *start += 1;
    }
    sorted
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

    /// Calls `write`, which must be quick, with each spot and its `columns` values of `out`.
    pub fn map<T: Send>(
        &self,
        out: &mut [T],
        columns: usize,
        stop: &Stop,
        write: impl Fn(&Spot, &mut [T]) + Sync,
    ) -> Result<(), BadRow> {
        self.fill(out, columns, CHUNK_ROWS, stop, |chunk, out| {
            for (row, out) in out.chunks_exact_mut(columns).enumerate() {
                write(&chunk.spot(row)?, out);
            }
            Ok(())
        })
    }

    /// Writes the wins, ties, losses and qualifying dealers of each spot.
    pub fn outcomes(&self, path: CpuPath, out: &mut [i64], stop: &Stop) -> Result<(), BadRow> {
        if self.shape.street == Street::River {
            return self.fill(out, 4, CHUNK_ROWS, stop, |chunk, out| {
                let tallies = tally_batch(path, chunk.ids, self.shape)?;
                for (out, tally) in out.as_chunks_mut().0.iter_mut().zip(tallies) {
                    *out =
                        Outcomes::new(self.shape.deals(), tally.counts().map(i64::from)).columns();
                }
                Ok(())
            });
        }
        // The counts are the same under any rules.
        self.count(path, &Tables::get().default_rules, out, 4, stop, |(_, outcomes), out| {
            out.copy_from_slice(&outcomes.columns());
        })
    }

    /// Counts spots before the river, one by one.
    fn count<T: Send>(
        &self,
        path: CpuPath,
        rules: &Rules,
        out: &mut [T],
        columns: usize,
        stop: &Stop,
        write: impl Fn((Totals, Outcomes), &mut [T]) + Sync,
    ) -> Result<(), BadRow> {
        // They are slow enough that even a small batch is worth sharing out.
        let share = (out.len() / columns).div_ceil(rayon::current_num_threads());
        let is_flop = self.shape.street == Street::Flop;
        let chunk_rows = if is_flop { share.clamp(32, FLOP_CHUNK_ROWS) } else { 1 };
        self.fill(out, columns, chunk_rows, stop, |chunk, out| {
            let (rows, mut known) = (chunk.rows_by_ranks(out.len() / columns), RankCounts::new());
            for (at, &row) in rows.iter().enumerate().take_while(|_| !stop.is_requested()) {
                let (row, next) = (row as usize, rows.get(at + 1).map_or(0, |&next| next as usize));
                chunk.prefetch(next);
                prefetch(&out[next * columns]);
                let spot = chunk.spot(row).map_err(|bad| chunk.first_bad_row(bad))?;
                let counted = query::count(path, rules, &spot, &mut known);
                write(counted, &mut out[row * columns..][..columns]);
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

/// An action's worth: `i64` for its sum of chips, or `f64` for its mean in antes.
pub trait Value: Copy + Default + Send {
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
                        found.push(flops.find(&chunk.spot(row)?));
                    }
                    for (out, pieces) in out.chunks_exact_mut(columns).zip(found.drain(..)) {
                        write(out, &pieces.totals().chip_sums(rules.raises(Street::Flop)));
                    }
                }
                Ok(())
            }),
            (_, Street::River) => spots.fill(out, columns, CHUNK_ROWS, stop, |chunk, out| {
                let tallies = &tally_batch(path, chunk.ids, shape)?;
                path.run(SettleRivers { rules, holdings: shape.holdings(), tallies, out });
                Ok(())
            }),
            _ => spots.count(path, rules, out, columns, stop, |(totals, _), out| {
                write(out, &totals.chip_sums(rules.raises(shape.street)));
            }),
        }
    }
}

/// Turns the tallies of [`tally_batch`] into the values of their rivers.
struct SettleRivers<'a, T> {
    rules: &'a Rules,
    holdings: i16,
    tallies: &'a [Tally],
    out: &'a mut [T],
}

impl<T: Value> Job for SettleRivers<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { rules, holdings, tallies, out } = self;
        let (raises, ante) = (rules.raises(Street::River), rules.ante() as f64);
        let (columns, staked) = (raises.len() + 1, ante * f64::from(holdings));
        let fold = T::from_few_chips(staked * f64::from(FOLD), staked);
        for (tallies, out) in tallies.as_chunks().0.iter().zip(out.chunks_mut(PART * columns)) {
            let (places, counts) = Tally::unpack(simd, tallies);
            let rivers = Rivers::new(places, holdings, counts);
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
    }
}

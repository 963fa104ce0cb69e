//! Queries on many spots of one street, in parallel.

use fearless_simd::prelude::*;

use super::lanes::PART;
use super::places::Place;
use super::river::{self, River};
use super::settlement::FOLDED;
use super::tables::Tables;
use super::{Rules, Spot, Street, query};
use crate::batch::{BadRow, CardRows, fill_chunks};
use crate::cpu::{CpuPath, Job};
use crate::{Error, Hand};

const CHUNK_ROWS: usize = 4096;

/// Rows of hole cards and of boards. Each query fills `out` with the rows from `first_row` on.
#[derive(Clone, Copy)]
pub struct Spots<'a> {
    holes: &'a dyn CardRows,
    boards: &'a dyn CardRows,
    street: Street,
}

impl<'a> Spots<'a> {
    /// Checks the widths. The cards are checked as they are read.
    pub fn new(holes: &'a dyn CardRows, boards: &'a dyn CardRows) -> Result<Self, Error> {
        match holes.width() {
            2 => Ok(Self { holes, boards, street: Street::with_board(boards.width())? }),
            width => Err(Error::HoleSize(width)),
        }
    }

    /// The street of every row.
    pub fn street(&self) -> Street {
        self.street
    }

    /// Writes `convert` of each action's chip sum: [`Rules::actions`] values a row.
    pub fn chip_sums<T: Copy + Send>(
        &self,
        path: CpuPath,
        rules: &Rules,
        first_row: usize,
        out: &mut [T],
        convert: impl Fn(i64) -> T + Sync + Copy,
    ) -> Result<(), BadRow> {
        let columns = rules.actions(self.street);
        if self.street != Street::River {
            return self.map(first_row, out, columns, |spot, out| {
                let sums = query::chip_sums(path, rules, spot);
                out.iter_mut().zip(sums.iter()).for_each(|(out, &sum)| *out = convert(sum));
            });
        }
        fill_chunks(out, columns, first_row, CHUNK_ROWS, |rows, out, [holes, boards]| {
            let holes = self.holes.read(rows.clone(), holes).as_chunks().0;
            let boards = self.boards.read(rows, boards).as_chunks().0;
            path.run(RiverChunk { rules, holes, boards, out, convert })
        })
    }

    /// Calls `write` with each spot and its `columns` values of `out`.
    pub fn map<T: Send>(
        &self,
        first_row: usize,
        out: &mut [T],
        columns: usize,
        write: impl Fn(&Spot, &mut [T]) + Sync,
    ) -> Result<(), BadRow> {
        let (width, is_flop) = (self.boards.width(), self.street == Street::Flop);
        // Flops are slow enough that even a small batch is worth sharing out.
        let share = out.len() / columns / (4 * rayon::current_num_threads());
        let chunk_rows = if is_flop { share.clamp(32, CHUNK_ROWS) } else { CHUNK_ROWS };
        fill_chunks(out, columns, first_row, chunk_rows, |rows, out, [holes, boards]| {
            let holes = self.holes.read(rows.clone(), holes).as_chunks().0;
            let boards = self.boards.read(rows, boards);
            let mut spots = Vec::with_capacity(holes.len());
            for (row, &hole) in holes.iter().enumerate() {
                let spot = Spot::from_ids(hole, &boards[row * width..][..width], self.street);
                spots.push(spot.ok_or(BadRow(row))?);
            }
            let mut order: Vec<_> = (0..spots.len()).map(|row| (0, row as u16)).collect();
            if is_flop {
                // Flops of the same ranks read the same table, so together they find it in the cache.
                let flops = &Tables::get().flops;
                order
                    .iter_mut()
                    .zip(&spots)
                    .for_each(|(key, spot)| key.0 = flops.index(spot.board.rank_counts()) as u16);
                order.sort_unstable_by_key(|&(table, _)| table);
            }
            for row in order.into_iter().map(|(_, row)| usize::from(row)) {
                write(&spots[row], &mut out[row * columns..][..columns]);
            }
            Ok(())
        })
    }
}

struct RiverChunk<'a, T, F> {
    rules: &'a Rules,
    holes: &'a [[u8; 2]],
    boards: &'a [[u8; 5]],
    out: &'a mut [T],
    convert: F,
}

impl<T: Copy, F: Fn(i64) -> T> Job for RiverChunk<'_, T, F> {
    type Output = Result<(), BadRow>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { rules, holes, boards, out, convert } = self;
        let (tables, raises, ante) = (Tables::get(), rules.raises(Street::River), rules.ante());
        let (columns, fold) = (raises.len() + 1, convert(-ante * i64::from(FOLDED)));
        // The last part may be short. Its other lanes count some river, and are not written.
        let mut located =
            [River::locate(tables, [0, 1], Hand::from_unchecked_ids(&[2, 3, 4, 5, 6])); PART];
        let parts = holes.chunks(PART).zip(boards.chunks(PART)).zip(out.chunks_mut(PART * columns));
        for (part, ((holes, boards), out)) in parts.enumerate() {
            for (lane, (&hole, board)) in (0..PART).zip(holes.iter().zip(boards)) {
                let board = Hand::from_unchecked_ids(board);
                if (board + Hand::from_unchecked_ids(&hole)).len() != 7 {
                    return Err(BadRow(part * PART + lane));
                }
                located[lane] = River::locate(tables, hole, board);
            }
            let rivers = river::count_part(simd, &located);
            let (places, wins) = (rivers.places.to_array(), rivers.wins.to_array());
            let antes = rivers.ante_and_lost_blind().to_array();
            let margins = (rivers.wins - rivers.losses).to_array();
            for (column, &raise) in raises.iter().enumerate() {
                for (lane, out) in (0..PART).zip(out.chunks_exact_mut(columns)) {
                    let blind = rules.blind_payout_at(Place(places[lane])) * i64::from(wins[lane]);
                    let chips =
                        ante * (i64::from(antes[lane]) + raise * i64::from(margins[lane])) + blind;
                    (out[column], out[columns - 1]) = (convert(chips), fold);
                }
            }
        }
        Ok(())
    }
}

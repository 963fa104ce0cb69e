//! Queries on many spots of one street, in parallel.

use super::kernel::{Job, Kernel};
use super::places::Places;
use super::{CpuPath, Rules, Spot, Street, query};
use crate::Error;
use crate::batch::{BadRow, CardRows, fill_chunks};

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
    pub fn chip_sums<T: Send>(
        &self,
        path: CpuPath,
        rules: &Rules,
        first_row: usize,
        out: &mut [T],
        convert: impl Fn(i64) -> T + Sync + Copy,
    ) -> Result<(), BadRow> {
        let columns = rules.actions(self.street);
        if self.street == Street::Preflop {
            return self.map(first_row, out, columns, |spot, out| {
                let sums = query::chip_sums(path, rules, spot);
                out.iter_mut().zip(sums.iter()).for_each(|(out, &sum)| *out = convert(sum));
            });
        }
        fill_chunks(out, columns, first_row, self.chunk_rows(), |rows, out, [holes, boards]| {
            let (holes, boards) =
                (self.holes.read(rows.clone(), holes), self.boards.read(rows, boards));
            match self.street {
                Street::River => path.run(Chunk::<_, _, 5> { rules, holes, boards, out, convert }),
                _ => path.run(Chunk::<_, _, 3> { rules, holes, boards, out, convert }),
            }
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
        let width = self.boards.width();
        fill_chunks(out, columns, first_row, self.chunk_rows(), |rows, out, [holes, boards]| {
            let (holes, boards) =
                (self.holes.read(rows.clone(), holes), self.boards.read(rows, boards));
            for (row, (&hole, out)) in
                holes.as_chunks().0.iter().zip(out.chunks_mut(columns)).enumerate()
            {
                let board = &boards[row * width..][..width];
                write(&Spot::from_ids(hole, board, self.street).ok_or(BadRow(row))?, out);
            }
            Ok(())
        })
    }

    fn chunk_rows(&self) -> usize {
        if self.street == Street::Flop { 32 } else { 2048 }
    }
}

struct Chunk<'a, T, F, const BOARD: usize> {
    rules: &'a Rules,
    holes: &'a [u8],
    boards: &'a [u8],
    out: &'a mut [T],
    convert: F,
}

impl<T, F: Fn(i64) -> T, const BOARD: usize> Job for Chunk<'_, T, F, BOARD> {
    type Output = Result<(), BadRow>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Self::Output {
        let street = if BOARD == 5 { Street::River } else { Street::Flop };
        let (places, raises) = (Places::get(), self.rules.raises(street));
        let spots = self.holes.as_chunks().0.iter().zip(self.boards.as_chunks::<BOARD>().0);
        for (row, ((&hole, board), out)) in
            spots.zip(self.out.chunks_exact_mut(raises.len() + 1)).enumerate()
        {
            let spot = Spot::from_ids(hole, board, street).ok_or(BadRow(row))?;
            let totals = query::totals(kernel, places, self.rules, &spot);
            for (out, &raise) in out.iter_mut().zip(raises) {
                *out = (self.convert)(totals.raise(raise));
            }
            out[raises.len()] = (self.convert)(totals.decline);
        }
        Ok(())
    }
}

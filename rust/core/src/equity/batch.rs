//! The equities of many rows, in parallel.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use rayon::prelude::*;

use super::card_set::CardSet;
use super::known::{self, PreflopPairs};
use super::sums::POT;
use super::{EquityError, MAX_PLAYERS, Options, Player, Spot, check_sizes, exact};
use crate::batch::CardRows;
use crate::{Card, CpuPath, Error, Stop};

/// One player of a batch.
#[derive(Clone, Copy)]
pub enum Seat<'a> {
    /// Two cards in each row.
    Column(&'a dyn CardRows),
    /// The same hands in every row.
    Range(&'a Player),
}

/// Each player's cards, or none if they have a range. The board and the dead cards come last.
type Row = [CardSet; MAX_PLAYERS + 2];
const BOARD: usize = MAX_PLAYERS;
const DEAD: usize = MAX_PLAYERS + 1;

/// Rows that all have the same numbers of cards.
pub struct Batch<'a> {
    players: usize,
    /// Each with its place in a [`Row`].
    columns: Vec<(usize, &'a dyn CardRows)>,
    /// The hands that are the same in every row.
    shared: Row,
    /// The players who have more than one hand.
    ranges: Vec<&'a Player>,
    is_preflop: bool,
    ignores_suits: bool,
    /// The parts of the pots of all ways to finish a board.
    parts: f64,
    options: Options,
    /// Set if every row is two hands and no other card.
    pairs: Option<PreflopPairs>,
    /// Other preflop rows are slow and few of them differ, so their answers are kept.
    answers: RwLock<HashMap<Row, Box<[f64]>>>,
}

impl<'a> Batch<'a> {
    /// Checks the numbers of players and of cards.
    pub fn new(
        seats: &[Seat<'a>],
        boards: &'a dyn CardRows,
        dead: &'a dyn CardRows,
        options: Options,
    ) -> Result<Self, EquityError> {
        check_sizes(seats.len(), boards.width(), dead.width())?;
        let (mut columns, mut ranges) = (vec![(BOARD, boards), (DEAD, dead)], Vec::new());
        let mut shared = Row::default();
        for (place, seat) in seats.iter().enumerate() {
            match *seat {
                Seat::Column(cards) if cards.width() == 2 => columns.push((place, cards)),
                Seat::Column(cards) => return Err(Error::HoleSize(cards.width()).into()),
                Seat::Range(player) => match player.known() {
                    Some(cards) => shared[place] = cards,
                    None => ranges.push(player),
                },
            }
        }
        crate::check_distinct(shared.iter().flat_map(|cards| cards.cards()))?;
        let ignores_suits = ranges.iter().all(|range| (1..4).all(|s| range.ignores_swap([0, s])));
        let are_pairs = seats.len() == 2 && ranges.is_empty() && boards.width() + dead.width() == 0;
        Ok(Self {
            pairs: are_pairs.then(PreflopPairs::new),
            is_preflop: boards.width() == 0,
            parts: POT as f64 * exact::boards(seats.len(), boards.width(), dead.width()),
            answers: RwLock::default(),
            players: seats.len(),
            columns,
            shared,
            ranges,
            ignores_suits,
            options,
        })
    }

    /// A row of the output has each player's equity, and then the largest standard error.
    pub fn width(&self) -> usize {
        self.players + 1
    }

    /// Writes rows until `out` is full. An error comes with the number of the first bad row.
    pub fn fill(
        &self,
        path: CpuPath,
        out: &mut [f64],
        stop: &Stop,
    ) -> Result<(), (usize, EquityError)> {
        let chunk_rows = if self.ranges.is_empty() { 1024 } else { 8 };
        let chunks = out.par_chunks_mut(chunk_rows * self.width()).enumerate();
        let chunks =
            chunks.map(|(chunk, out)| self.fill_chunk(path, chunk * chunk_rows, out, stop));
        // The first chunk that ends the work gives its result, and later chunks are skipped.
        chunks.find_first(|result| result.is_err() || stop.is_requested()).unwrap_or(Ok(()))
    }

    fn fill_chunk(
        &self,
        path: CpuPath,
        start: usize,
        out: &mut [f64],
        stop: &Stop,
    ) -> Result<(), (usize, EquityError)> {
        let rows = start..start + out.len() / self.width();
        let mut buffers = vec![Vec::new(); self.columns.len()];
        let columns = self.columns.iter().zip(&mut buffers);
        let columns: Vec<_> = columns
            .map(|(&(at, cards), buffer)| (at, cards.width(), cards.read(rows.clone(), buffer)))
            .collect();
        for (number, out) in
            out.chunks_mut(self.width()).enumerate().take_while(|_| !stop.is_requested())
        {
            let cells =
                columns.iter().map(|&(at, width, ids)| (at, &ids[number * width..][..width]));
            let answered = self.read(cells).and_then(|row| match &self.pairs {
                Some(pairs) => {
                    let (taken, all) = (pairs.first_parts(path, [row[0], row[1]]), self.parts);
                    out.copy_from_slice(&[taken / all, (all - taken) / all, 0.0]);
                    Ok(())
                }
                None if self.is_preflop => self.recall_or_answer(path, row, out, stop),
                None => self.answer(path, &row, out, stop),
            });
            answered.map_err(|error| (start + number, error))?;
        }
        Ok(())
    }

    #[inline]
    fn read<'b>(&self, cells: impl Iterator<Item = (usize, &'b [u8])>) -> Result<Row, EquityError> {
        let mut row = self.shared;
        let mut seen = row.iter().fold(CardSet::EMPTY, |seen, &cards| seen | cards);
        for (place, ids) in cells {
            for &id in ids {
                let card = Card::from_id(id)?;
                let one = CardSet::of(&[card]);
                if seen.meets(one) {
                    return Err(Error::RepeatedCard(card).into());
                }
                (seen, row[place]) = (seen | one, row[place] | one);
            }
        }
        Ok(row)
    }

    /// An answer depends only on the row, so it does not matter which thread found it first.
    fn recall_or_answer(
        &self,
        path: CpuPath,
        row: Row,
        out: &mut [f64],
        stop: &Stop,
    ) -> Result<(), EquityError> {
        // About 20 MB.
        const MOST_ANSWERS: usize = 100_000;
        let row = if self.ignores_suits { with_suits_in_order(row) } else { row };
        if let Some(answer) = self.answers.read().unwrap_or_else(PoisonError::into_inner).get(&row)
        {
            out.copy_from_slice(answer);
            return Ok(());
        }
        self.answer(path, &row, out, stop)?;
        let mut answers = self.answers.write().unwrap_or_else(PoisonError::into_inner);
        if answers.len() < MOST_ANSWERS {
            answers.insert(row, out.as_ref().into());
        }
        Ok(())
    }

    #[inline]
    fn answer(
        &self,
        path: CpuPath,
        row: &Row,
        out: &mut [f64],
        stop: &Stop,
    ) -> Result<(), EquityError> {
        let players = self.players;
        let (equities, error) = out.split_at_mut(players);
        if self.ranges.is_empty() {
            let outcomes = known::count(path, &row[..players], row[BOARD], row[DEAD]);
            for (equity, outcome) in equities.iter_mut().zip(&outcomes) {
                *equity = outcome.parts / self.parts;
            }
            error[0] = 0.0;
            return Ok(());
        }
        let known = |cards: &CardSet| (cards.len() == 2).then(|| Player::from(cards.hole()));
        let known: Vec<_> = row[..players].iter().map(known).collect();
        let mut ranges = self.ranges.iter().copied();
        let players: Vec<_> =
            known.iter().filter_map(|hand| hand.as_ref().or_else(|| ranges.next())).collect();
        let [board, dead] = [BOARD, DEAD].map(|place| row[place].cards().collect::<Vec<_>>());
        let found = Spot::new(&players, &board, &dead)?.equity(path, &self.options, stop)?;
        equities.copy_from_slice(&found.equities);
        error[0] = found.standard_errors.into_iter().fold(0.0, f64::max);
        Ok(())
    }
}

/// Renames the suits so that rows which differ only in those names become the same.
fn with_suits_in_order(row: Row) -> Row {
    let mut suits = [0, 1, 2, 3];
    let cards_in = |suit: usize| row.iter().map(move |cards| cards.counts_in(suit));
    suits.sort_by(|&a, &b| cards_in(a).cmp(cards_in(b)));
    row.map(|cards| CardSet((0..4).map(|to| cards.counts_in(suits[to]) << to).sum()))
}

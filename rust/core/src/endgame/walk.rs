//! One pass over every board, for one player: the opponent's reach goes down, and values come up.
//!
//! A hand's *reach* is its weight times its chance of taking the actions so far. A *value* is what
//! one of the player's hands wins, in pots, summed over the opponent's hands by their reach.

use std::ops;
use std::sync::Mutex;

use fearless_simd::Simd;

use super::Endgame;
use super::boards::Board;
use super::lanes::{Lanes, Real, Table};
use super::layout::{Layout, Part};
use super::payoffs::{Group, Matchup, Slots, add_payoffs};
use crate::cpu::Job;
use crate::{CpuPath, Stop};

/// Boards are summed in runs of at most this many, and the runs in pairs. No thread count changes
/// that order, so none changes a bit of the result.
const BOARDS_PER_TASK: usize = 3;

/// One part of one board.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub board: usize,
    pub number: usize,
    pub part: &'a Part,
}

/// What a walk does at the nodes. Both methods must be `#[inline(always)]`.
pub(super) trait Pass: Sync {
    type Real: Real;

    /// Fills in the opponent's reach after each action, from that at the entries.
    fn spread<S: Simd>(&self, simd: S, at: Place, reach: &mut Table<Self::Real>);

    /// Adds the value of each of the player's nodes to the column before it, from the last back.
    fn back_up<S: Simd>(&self, simd: S, at: Place, values: &mut Table<Self::Real>);
}

/// The tables of one part while it is worked on.
#[derive(Debug, Default)]
pub(super) struct Room<T> {
    pub reach: Table<T>,
    pub values: Table<T>,
}

/// Rooms that no thread is using.
pub(super) type Rooms<T> = Mutex<Vec<Room<T>>>;

/// How a walk is run. After a stop, what it returns means nothing.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub game: &'a Endgame,
    pub cpu: CpuPath,
    pub stop: &'a Stop,
}

pub(super) struct Walk<'a, P: Pass> {
    pub context: Context<'a>,
    pub layout: &'a Layout,
    pub player: usize,
    pub pass: P,
    pub rooms: &'a Rooms<P::Real>,
}

impl<P: Pass> Walk<'_, P> {
    /// Walks the whole game, and gives what the player wins in pots, beyond an even split.
    pub fn value(&self) -> f64 {
        let (game, player) = (self.context.game, self.player);
        let values = self.sum(0..1, &game.weights(1 - player), game.boards[0].hands(player));
        game.mean(player, values.column(0))
    }

    /// The value of each entry, over these boards, for the `hands` of the board before them.
    fn sum(
        &self,
        boards: ops::Range<usize>,
        above: &Table<P::Real>,
        hands: usize,
    ) -> Table<P::Real> {
        if boards.len() > BOARDS_PER_TASK {
            let middle = boards.start + boards.len() / 2;
            let (mut sums, others) = rayon::join(
                || self.sum(boards.start..middle, above, hands),
                || self.sum(middle..boards.end, above, hands),
            );
            add_to(&mut sums.cells, &others.cells);
            return sums;
        }
        let all = &self.context.game.boards;
        let street = all[boards.start].street();
        let mut sums = Table::zeros(hands, self.layout.entries(street).count());
        let mut room = self.rooms.lock().expect("no panic").pop().unwrap_or_default();
        for board in boards.take_while(|_| !self.context.stop.is_requested()) {
            let (places, chance) = (&all[board].places[self.player], all[board].chance);
            let mut sum = 0;
            for (number, part) in self.layout.parts(street).iter().enumerate() {
                self.work_on(Place { board, number, part }, above, &mut room);
                for entry in &part.entries {
                    let values = room.values.column(entry.columns[self.player]);
                    scatter(values, P::Real::from_f64(chance), places, sums.column_mut(sum));
                    sum += 1;
                }
            }
        }
        self.rooms.lock().expect("no panic").push(room);
        sums
    }

    /// Leaves in the room the opponent's reach and the player's values, at every column.
    pub fn work_on(&self, at: Place, above: &Table<P::Real>, room: &mut Room<P::Real>) {
        let Context { game, cpu, .. } = self.context;
        enter(&game.boards[at.board], at.part, 1 - self.player, above, &mut room.reach);
        cpu.run(Spread(&self.pass, at, &mut room.reach));
        self.settle(at, at.part.columns[self.player], room);
        cpu.run(BackUp(&self.pass, at, &mut room.values));
    }

    /// Sets the values to what is won where this street's betting ends.
    pub fn settle(&self, at: Place, columns: usize, room: &mut Room<P::Real>) {
        let (Context { game, cpu, .. }, player) = (self.context, self.player);
        let board = &game.boards[at.board];
        room.values.reset(board.hands(player), columns);
        let endings = (&at.part.groups[player][..], board.matchup(&game.ranges, player));
        P::Real::slots().with_borrow_mut(|slots| cpu.run(Payoffs(endings, room, slots)));
        if board.next.is_empty() {
            return;
        }
        let sums = self.sum(board.next.clone(), &room.reach, board.hands(player));
        for (sum, entry) in self.layout.entries(board.street() + 1).enumerate() {
            add_to(room.values.run_mut(entry.above[player], 1), sums.run(sum, 1));
        }
        // One card stood for all that play like it. Taking the mean over hands that play alike
        // gives each its share of the others, and keeps their strategies equal to the bit.
        for column in 0..columns {
            let values = room.values.column_mut(column);
            for class in &board.alike[player] {
                let total: P::Real = class.iter().map(|&hand| values[hand]).sum();
                let mean = total / P::Real::from_f64(class.len() as f64);
                class.iter().for_each(|&hand| values[hand] = mean);
            }
        }
    }
}

/// Starts a table of the player's reach, by copying each entry's from the board before.
pub(super) fn enter<T: Real>(
    board: &Board,
    part: &Part,
    player: usize,
    above: &Table<T>,
    reach: &mut Table<T>,
) {
    let places = &board.places[player];
    reach.reshape(places.len(), part.columns[player]);
    for entry in &part.entries {
        let (hands, padding) = reach.column_mut(entry.columns[player]).split_at_mut(places.len());
        let above = above.column(entry.above[player]);
        hands.iter_mut().zip(places).for_each(|(hand, &place)| *hand = above[usize::from(place)]);
        padding.fill(T::default());
    }
}

fn scatter<T: Real>(values: &[T], chance: T, places: &[u16], sums: &mut [T]) {
    for (&value, &place) in values.iter().zip(places) {
        sums[usize::from(place)] += value * chance;
    }
}

fn add_to<T: Real>(sums: &mut [Lanes<T>], others: &[Lanes<T>]) {
    for (sum, other) in sums.iter_mut().zip(others) {
        sum.0 = std::array::from_fn(|lane| sum.0[lane] + other.0[lane]);
    }
}

pub(super) struct Spread<'a, P: Pass>(pub &'a P, pub Place<'a>, pub &'a mut Table<P::Real>);

impl<P: Pass> Job for Spread<'_, P> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.0.spread(simd, self.1, self.2);
    }
}

struct BackUp<'a, P: Pass>(&'a P, Place<'a>, &'a mut Table<P::Real>);

impl<P: Pass> Job for BackUp<'_, P> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.0.back_up(simd, self.1, self.2);
    }
}

struct Payoffs<'a, T>((&'a [Group], &'a Matchup), &'a mut Room<T>, &'a mut Slots<T>);

impl<T: Real> Job for Payoffs<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self(endings, room, slots) = self;
        add_payoffs(simd, endings, &room.reach, &mut room.values, slots);
    }
}

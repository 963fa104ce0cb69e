//! A player's strategy, and walks that value play against it.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::lanes::{Real, Table};
use super::layout::Step;
use super::steps::{self, LEAST_SHARE, unrolled};
use super::walk::{Context, Pass, Place, Rooms, Walk};
use super::{Endgame, Node};

/// One player's shares, by board and then by part.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Strategy(pub Vec<Vec<Table<f32>>>);

impl Strategy {
    /// Every action is equally likely. After a stop, boards are missing.
    pub fn even(Context { game, stop, .. }: Context, player: usize) -> Self {
        let boards = game.boards.par_iter().with_min_len(8).filter(|_| !stop.is_requested());
        let tables = boards.map(|board| {
            let parts = game.tree.layout.parts(board.street()).iter();
            parts.map(|part| Table::zeros(board.hands(player), part.kept_columns[player])).collect()
        });
        Self(tables.collect())
    }

    /// The shares of one action, by hand.
    pub fn shares(&self, board: usize, node: &Node, action: usize) -> &[f32] {
        self.0[board][node.part].column(node.step.kept + action)
    }

    pub fn shares_mut(&mut self, board: usize, node: &Node, action: usize) -> &mut [f32] {
        self.0[board][node.part].column_mut(node.step.kept + action)
    }

    /// The chance of each of a hand's actions.
    pub fn chances(&self, board: usize, node: &Node, hand: usize) -> impl Iterator<Item = f64> {
        let share =
            move |action| f64::from(self.shares(board, node, action)[hand].max(LEAST_SHARE));
        let total: f64 = (0..node.actions.len()).map(share).sum();
        (0..node.actions.len()).map(move |action| share(action) / total)
    }
}

/// Play against a fixed strategy.
pub(super) struct Against<'a, T> {
    player: usize,
    faced: &'a Strategy,
    /// `None` for a best response.
    own: Option<&'a Strategy>,
    precision: std::marker::PhantomData<T>,
}

impl<'a, T: Real> Against<'a, T> {
    pub fn walk(
        context: Context<'a>,
        player: usize,
        (faced, own): (&'a Strategy, Option<&'a Strategy>),
        rooms: &'a Rooms<T>,
    ) -> Walk<'a, Self> {
        let pass = Self { player, faced, own, precision: std::marker::PhantomData };
        Walk { context, layout: &context.game.tree.layout, player, pass, rooms }
    }
}

impl<T: Real> Pass for Against<'_, T> {
    type Real = T;

    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, at: Place, reach: &mut Table<T>) {
        for step in &at.part.steps[1 - self.player] {
            let shares = &self.faced.0[at.board][at.number];
            unrolled!(step, steps::spread(simd, step, shares, reach));
        }
    }

    #[inline(always)]
    fn back_up<S: Simd>(&self, simd: S, at: Place, values: &mut Table<T>) {
        for step in at.part.steps[self.player].iter().rev() {
            match self.own {
                Some(own) => steps::follow(simd, *step, &own.0[at.board][at.number], values),
                None => unrolled!(step, steps::choose_best(simd, step, values)),
            }
        }
    }
}

/// What each player's best response wins, in pots, beyond an even split.
pub(super) fn best_values<T: Real>(
    context: Context,
    strategies: &[Strategy; 2],
    rooms: &Rooms<T>,
) -> [f64; 2] {
    [0, 1].map(|player| {
        Against::walk(context, player, (&strategies[1 - player], None), rooms).value()
    })
}

/// Each of a player's nodes on each board, in the order in which a strategy is saved.
pub(super) fn nodes_of(game: &Endgame, player: usize) -> impl Iterator<Item = (usize, &Node)> {
    game.boards.iter().enumerate().flat_map(move |(at, board)| {
        let is_here = move |node: &&Node| node.player == player && node.street == board.street();
        game.nodes().iter().filter(is_here).map(move |node| (at, node))
    })
}

//! A strategy for each player, what they are worth, and other strategies measured against them.

use std::sync::Arc;

use super::boards::places_of;
use super::steps::LEAST_SHARE;
use super::strategy::{Against, Strategy, best_values, nodes_of};
use super::walk::{Context, Rooms};
use super::{Endgame, Error};
use crate::{Card, CpuPath, Stop};

/// Both players' strategies, and how near they are to an equilibrium.
#[derive(Debug)]
pub struct Solution {
    /// What was solved.
    pub game: Arc<Endgame>,
    /// The chips that the first player expects to take out, less those they put in.
    pub first_value: f64,
    /// The same for each player's best response to the other's strategy.
    pub best_values: [f64; 2],
    /// The mean of the chips that each player would gain by a best response.
    pub exploitability: f64,
    /// How many the solve took.
    pub iterations: u32,
    pub(super) strategies: [Strategy; 2],
}

impl Solution {
    /// Measures two strategies. `None` if it was stopped.
    pub(super) fn new(
        game: Arc<Endgame>,
        strategies: [Strategy; 2],
        iterations: u32,
        (cpu, stop): (CpuPath, &Stop),
    ) -> Option<Self> {
        let context = Context { game: &game, cpu, stop };
        let best = best_values::<f64>(context, &strategies, &Rooms::default());
        Self::measured(game, strategies, best, iterations, (cpu, stop))
    }

    /// The same, where what each best response wins is known, in pots beyond an even split.
    pub(super) fn measured(
        game: Arc<Endgame>,
        strategies: [Strategy; 2],
        best: [f64; 2],
        iterations: u32,
        (cpu, stop): (CpuPath, &Stop),
    ) -> Option<Self> {
        let (context, pot) = (Context { game: &game, cpu, stop }, game.stakes().pot);
        let both = (&strategies[1], Some(&strategies[0]));
        let first = Against::<f64>::walk(context, 0, both, &Rooms::default()).value();
        (!stop.is_requested()).then(|| Self {
            first_value: (first + 0.5) * pot,
            best_values: best.map(|value| (value + 0.5) * pot),
            exploitability: (best[0] + best[1]).max(0.0) / 2.0 * pot,
            game,
            iterations,
            strategies,
        })
    }

    /// A player's strategy, by board, then node, then action, as columns with a share for each hand.
    /// A hand takes each action in proportion to its share.
    pub fn shares(&self, player: usize) -> impl Iterator<Item = &[f32]> {
        nodes_of(&self.game, player).flat_map(move |(board, node)| {
            let (strategy, hands) =
                (&self.strategies[player], self.game.boards[board].hands(player));
            (0..node.actions.len())
                .map(move |action| &strategy.shares(board, node, action)[..hands])
        })
    }

    /// The same in one list, with each hand's shares scaled to add up to one, so that they can be
    /// rounded.
    pub fn chances(&self, player: usize) -> Vec<f32> {
        let mut chances = Vec::from_iter(self.shares(player).flatten().map(|s| s.max(LEAST_SHARE)));
        let mut rest = chances.as_mut_slice();
        for (board, node) in nodes_of(&self.game, player) {
            let hands = self.game.boards[board].hands(player);
            let table = rest.split_off_mut(..hands * node.actions.len()).expect("they were listed");
            for hand in 0..hands {
                let total: f32 = table[hand..].iter().step_by(hands).sum();
                table[hand..].iter_mut().step_by(hands).for_each(|share| *share /= total);
            }
        }
        chances
    }

    /// The solution that gave these [`Solution::shares`], measured anew. `None` if it was stopped.
    pub fn from_shares(
        game: Arc<Endgame>,
        shares: [&[f32]; 2],
        iterations: u32,
        stop: &Stop,
    ) -> Result<Option<Self>, Error> {
        let context = Context { game: &game, cpu: CpuPath::detect(), stop };
        let mut strategies = [0, 1].map(|player| Strategy::even(context, player));
        for (player, mut shares) in shares.into_iter().enumerate() {
            let is_sound = |share: &f32| (0.0..1e32).contains(share);
            if shares.len() != game.share_count(player) || !shares.iter().all(is_sound) {
                return Err(Error::Strategy("the strategies do not fit the game".into()));
            }
            for (board, node) in nodes_of(&game, player).take_while(|_| !stop.is_requested()) {
                let hands = game.boards[board].hands(player);
                for action in 0..node.actions.len() {
                    let column = shares.split_off(..hands).expect("they were counted");
                    strategies[player].shares_mut(board, node, action)[..hands]
                        .copy_from_slice(column);
                }
            }
        }
        let cpu = context.cpu;
        Ok(Self::new(game, strategies, iterations, (cpu, stop)))
    }

    /// About how many bytes [`Solution::draft`] takes.
    pub fn draft_memory(&self) -> usize {
        self.game.with_every_board().memory() / 2
    }

    /// A copy of the strategies that can be changed on any card. `None` if it was stopped.
    pub fn draft(&self, stop: &Stop) -> Option<Draft> {
        let game = Arc::new(self.game.with_every_board());
        let context = Context { game: &game, cpu: CpuPath::detect(), stop };
        let mut strategies = [0, 1].map(|player| Strategy::even(context, player));
        for (at, board) in game.boards.iter().enumerate().take_while(|_| !stop.is_requested()) {
            let (source, rows) = self.rows_on(&board.dealt).expect("a board of the game");
            for node in game.nodes().iter().filter(|node| node.street == board.street()) {
                for action in 0..node.actions.len() {
                    let known = self.strategies[node.player].shares(source, node, action);
                    let shares = strategies[node.player].shares_mut(at, node, action);
                    shares.iter_mut().zip(&rows[node.player]).for_each(|(s, &row)| *s = known[row]);
                }
            }
        }
        (!stop.is_requested()).then_some(Draft { game, strategies })
    }

    /// The board that stands for these cards, and the row there of each hand that they leave.
    pub(super) fn rows_on(&self, dealt: &[Card]) -> Result<(usize, [Vec<usize>; 2]), Error> {
        let (path, renaming) = self.game.path_to(dealt)?;
        let board = path[dealt.len()];
        let rows = [0, 1].map(|player| {
            let places = places_of(&self.game.holdings(player, &self.game.boards[board].dealt));
            let hands = self.game.holdings(player, dealt).into_iter();
            hands.map(|hand| places[renaming.hole(hand.hole).index()].into()).collect()
        });
        Ok((board, rows))
    }
}

impl Endgame {
    /// The length of a player's [`Solution::shares`].
    pub fn share_count(&self, player: usize) -> usize {
        let counts = self.boards.iter().map(|board| {
            let parts = self.tree.layout.parts(board.street()).iter();
            board.hands(player) * parts.map(|part| part.kept_columns[player]).sum::<usize>()
        });
        counts.sum()
    }
}

/// Strategies that are being changed, node by node.
#[derive(Debug)]
pub struct Draft {
    game: Arc<Endgame>,
    strategies: [Strategy; 2],
}

impl Draft {
    /// Sets the strategy at a node after these cards. `chances` has a row for each of the player's
    /// [`Endgame::holdings`], and each row is scaled to add up to one.
    pub fn set(&mut self, node: usize, dealt: &[Card], chances: &[f64]) -> Result<(), Error> {
        let (node, (path, _)) = (&self.game.nodes()[node], self.game.path_to(dealt)?);
        let (board, actions) = (path[node.street], node.actions.len());
        assert_eq!(chances.len(), self.game.boards[board].hands(node.player) * actions);
        for (hand, row) in chances.chunks_exact(actions).enumerate() {
            let total: f64 = row.iter().sum();
            if !(total > 0.0 && total.is_finite() && row.iter().all(|&chance| chance >= 0.0)) {
                let hole = self.game.holdings(node.player, dealt)[hand].hole;
                let reason = "must be finite, none negative and not all zero";
                return Err(Error::Strategy(format!("the chances of {hole} {reason}")));
            }
            for (action, chance) in row.iter().enumerate() {
                let shares = self.strategies[node.player].shares_mut(board, node, action);
                shares[hand] = (chance / total) as f32;
            }
        }
        Ok(())
    }

    /// Measures the strategies against each other. `None` if it was stopped.
    pub fn finish(self, stop: &Stop) -> Option<Solution> {
        Solution::new(self.game, self.strategies, 0, (CpuPath::detect(), stop))
    }
}

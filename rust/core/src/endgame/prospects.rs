//! How each hand stands at the nodes of one board, worked out when it is asked for.

use rayon::prelude::*;

use super::lanes::Table;
use super::layout::Layout;
use super::strategy::Against;
use super::walk::{Context, Place, Room, Rooms, Spread, Walk, enter};
use super::{Error, Node, Solution};
use crate::{Card, CpuPath, Stop};

/// One node, with an entry for each of its player's [`holdings`](super::Endgame::holdings), or a
/// row of its actions. Where no hand of the opponent comes to meet a hand, its equity and values are NaN.
#[derive(Clone, Debug, Default)]
pub struct Prospects {
    /// The place among the game's nodes.
    pub node: usize,
    /// The chance of each action.
    pub chances: Vec<f64>,
    /// For each action, the chips that the hand takes out less those that it puts in from here on,
    /// with best play afterwards. A fold is worth zero.
    pub values: Vec<f64>,
    /// Of the deals that this board allows, the share in which the hand comes to this node.
    pub frequency: Vec<f64>,
    /// The chance that the hand takes the player's actions that lead here.
    pub own_reach: Vec<f64>,
    /// The chance that the opponent takes theirs, against this hand.
    pub opponent_reach: Vec<f64>,
    /// Its share of a showdown against the hands with which the opponent comes here.
    pub equity: Vec<f64>,
}

/// One player's tables for one part of a board, against the opponent's strategy.
struct Standing {
    /// The opponent's reach, and the values with best play.
    room: Room<f64>,
    own_reach: Table<f64>,
}

impl Solution {
    /// Every node of the street on which `dealt` are the cards so far. After a stop, they mean nothing.
    pub fn prospects(&self, dealt: &[Card], stop: &Stop) -> Result<Vec<Prospects>, Error> {
        let context = Context { game: &self.game, cpu: CpuPath::detect(), stop };
        let ((path, _), (board, rows)) = (self.game.path_to(dealt)?, self.rows_on(dealt)?);
        let mut found = Vec::new();
        for (player, rows) in rows.iter().enumerate() {
            let weights = [0, 1].map(|player| self.weights_on(&path, player));
            let room = Room { reach: weights[1 - player].clone(), ..Room::default() };
            let at_deal = self.showdowns(context, board, player, &[0], room);
            let (weights, at_deal) = (weights[player].column(0), at_deal.column(0));
            let deals: f64 = rows.iter().map(|&row| weights[row] * at_deal[row]).sum();
            for (part, standing) in self.standings(context, &path, player).enumerate() {
                let nodes = self.nodes_in(board, part, player);
                let columns: Vec<usize> =
                    nodes.iter().map(|(_, node)| node.after[1 - player]).collect();
                let room = Room { reach: standing.room.reach.clone(), ..Room::default() };
                let sums = self.showdowns(context, board, player, &columns, room);
                for (at, &(place, node)) in nodes.iter().enumerate() {
                    let mut prospects = Prospects { node: place, ..Prospects::default() };
                    for &row in rows {
                        let (met, lead) = (sums.column(2 * at)[row], sums.column(2 * at + 1)[row]);
                        // Below this, what is left of the opponent's range is the rounding of the sums.
                        let met = if met > 1e-10 * at_deal[row].max(1e-5) { met } else { 0.0 };
                        let share = |sum: f64, of: f64| if met > 0.0 { sum / of } else { 0.0 };
                        let mean = |sum: f64| if met > 0.0 { sum / met } else { f64::NAN };
                        let own = standing.own_reach.column(node.after[player])[row];
                        prospects.chances.extend(self.strategies[player].chances(board, node, row));
                        prospects.values.extend((0..node.actions.len()).map(|action| {
                            let pots =
                                mean(standing.room.values.column(node.step.first + action)[row]);
                            (pots + 0.5) * self.game.stakes().pot + node.paid[player]
                        }));
                        prospects.frequency.push(share(own * met, deals));
                        prospects.own_reach.push(own / weights[row]);
                        prospects.opponent_reach.push(share(met, at_deal[row]));
                        prospects.equity.push((0.5 + mean(lead) / 2.0).clamp(0.0, 1.0));
                    }
                    found.push(prospects);
                }
            }
        }
        found.sort_by_key(|prospects| prospects.node);
        Ok(found)
    }

    /// By node and action, the chips that `player` gains by taking it wherever it is best, over all
    /// cards. The values assume best play afterwards, so these add up to a best response's whole gain.
    pub fn gains(&self, player: usize, stop: &Stop) -> Vec<Vec<f64>> {
        let context = Context { game: &self.game, cpu: CpuPath::detect(), stop };
        let nodes = self.game.nodes().iter();
        let mut gains: Vec<_> = nodes.map(|node| vec![0.0; node.actions.len()]).collect();
        for (node, action, gain) in self.gains_from(context, &[0], player) {
            gains[node][action] += gain * self.game.stakes().pot / self.game.deals;
        }
        gains
    }

    fn gains_from(
        &self,
        context: Context,
        path: &[usize],
        player: usize,
    ) -> Vec<(usize, usize, f64)> {
        let (at, boards) = (path[path.len() - 1], &self.game.boards);
        let chance: f64 = path.iter().map(|&board| boards[board].chance).product();
        let mut gains = Vec::new();
        for (part, Standing { room, own_reach }) in
            self.standings(context, path, player).enumerate()
        {
            for (place, node) in self.nodes_in(at, part, player) {
                let mut by_action = vec![0.0; node.actions.len()];
                for hand in 0..boards[at].hands(player) {
                    let value = |action: usize| room.values.column(node.step.first + action)[hand];
                    let better = |best, next| if value(next) > value(best) { next } else { best };
                    let best = (1..node.actions.len()).fold(0, better);
                    let chances = self.strategies[player].chances(at, node, hand).enumerate();
                    let gain: f64 =
                        chances.map(|(a, chance)| chance * (value(best) - value(a))).sum();
                    by_action[best] += chance * own_reach.column(node.after[player])[hand] * gain;
                }
                gains.extend(by_action.into_iter().enumerate().map(|(a, gain)| (place, a, gain)));
            }
        }
        let next = boards[at].next.clone().into_par_iter().filter(|_| !context.stop.is_requested());
        gains.par_extend(
            next.flat_map_iter(|next| self.gains_from(context, &[path, &[next]].concat(), player)),
        );
        gains
    }

    fn nodes_in(&self, board: usize, part: usize, player: usize) -> Vec<(usize, &Node)> {
        let here = (self.game.boards[board].street(), part, player);
        let nodes = self.game.nodes().iter().enumerate();
        nodes.filter(|(_, node)| (node.street, node.part, node.player) == here).collect()
    }

    /// For each part of the last board of `path`.
    fn standings(
        &self,
        context: Context,
        path: &[usize],
        player: usize,
    ) -> impl Iterator<Item = Standing> {
        let (street, rooms) = (path.len() - 1, Rooms::default());
        let above = [0, 1].map(|player| {
            let earlier = path[..street].iter();
            earlier.fold(self.game.weights(player), |above, &board| {
                self.reach(context, (board, 0), player, &above)
            })
        });
        self.game.tree.layout.parts(street).iter().enumerate().map(move |(number, part)| {
            let (board, mut room) = (path[street], Room::default());
            let walk = Against::walk(context, player, (&self.strategies[1 - player], None), &rooms);
            walk.work_on(Place { board, number, part }, &above[1 - player], &mut room);
            Standing {
                room,
                own_reach: self.reach(context, (board, number), player, &above[player]),
            }
        })
    }

    /// The player's reach in one part of a board, from that on the board before.
    fn reach(
        &self,
        context: Context,
        (board, number): (usize, usize),
        player: usize,
        above: &Table<f64>,
    ) -> Table<f64> {
        let part = &self.game.tree.layout.parts(self.game.boards[board].street())[number];
        let (mut reach, rooms) = (Table::default(), Rooms::default());
        enter(&self.game.boards[board], part, player, above, &mut reach);
        let facing = Against::walk(context, 1 - player, (&self.strategies[player], None), &rooms);
        context.cpu.run(Spread(&facing.pass, Place { board, number, part }, &mut reach));
        reach
    }

    /// The weights of the player's hands on the last board of `path`.
    fn weights_on(&self, path: &[usize], player: usize) -> Table<f64> {
        path.iter().fold(self.game.weights(player), |above, &board| {
            let places = self.game.boards[board].places[player].iter();
            Table::of_column(&Vec::from_iter(places.map(|&at| above.column(0)[usize::from(at)])))
        })
    }

    /// For each of these columns of the opponent's reach, two: the weight that each of the player's
    /// hands meets, and how much more of that it beats than it loses to, once the board is complete.
    fn showdowns(
        &self,
        context: Context,
        board: usize,
        player: usize,
        columns: &[usize],
        mut room: Room<f64>,
    ) -> Table<f64> {
        // A game in which nobody acts, and each column ends in a fold or a showdown for one pot.
        let (street, mut layout) =
            (self.game.boards[board].street(), Layout::new(6 - self.game.board().len()));
        for (at, &from) in columns.iter().enumerate() {
            let after = |to| if player == 0 { [to, from] } else { [from, to] };
            layout.add_fold(street, after(2 * at), [1.0, -1.0][player]);
            layout.add_showdown(street, after(2 * at + 1), 1.0);
        }
        let (layout, rooms) = (layout.finish(), Rooms::default());
        let walk = Against::walk(context, player, (&self.strategies[1 - player], None), &rooms);
        let at = Place { board, number: 0, part: &layout.parts(street)[0] };
        Walk { layout: &layout, ..walk }.settle(at, 2 * columns.len(), &mut room);
        room.values
    }
}

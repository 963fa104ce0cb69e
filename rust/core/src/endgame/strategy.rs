//! A player's strategy, what it is worth, and the best response to it.

use fearless_simd::Simd;

use super::lanes::Table;
use super::payoffs::{Payoffs, Term};
use super::{Endgame, Error, Node};
use crate::CpuPath;
use crate::cpu::Job;

/// The chance of each action, for each of one player's hands at each of their nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Strategy {
    player: usize,
    moves: usize,
    /// By hand, then move.
    chances: Vec<f64>,
}

impl Strategy {
    /// `fill` gets each of the player's nodes with each hand, and writes a share for each action.
    /// Shares are scaled to add up to one.
    pub fn new(
        game: &Endgame,
        player: usize,
        mut fill: impl FnMut(&Node, usize, &mut [f64]),
    ) -> Result<Self, Error> {
        let moves = game.tree.moves[player];
        let mut chances = vec![1.0; moves * game.holdings(player).len()];
        for node in game.tree.nodes_of(player) {
            for (hand, row) in chances.chunks_exact_mut(moves).enumerate() {
                let shares = &mut row[node.moves.clone()];
                fill(node, hand, shares);
                let total: f64 = shares.iter().sum();
                if !(total > 0.0 && total.is_finite() && shares.iter().all(|&share| share >= 0.0)) {
                    let hole = game.holdings(player)[hand].hole;
                    let reason = "must be finite, none negative and not all zero";
                    return Err(Error::Strategy(format!("the chances of {hole} {reason}")));
                }
                shares.iter_mut().for_each(|share| *share /= total);
            }
        }
        Ok(Self { player, moves, chances })
    }

    /// The chance of each action at one of this player's nodes.
    pub fn chances(&self, node: &Node, hand: usize) -> &[f64] {
        assert_eq!(node.player, self.player);
        &self.chances[hand * self.moves..][node.moves.clone()]
    }

    /// Each hand's weight, times its chance of making each move.
    fn reach(&self, game: &Endgame) -> Table<f64> {
        let holdings = game.holdings(self.player);
        let mut reach = Table::zeros(holdings.len(), self.moves);
        holdings.iter().enumerate().for_each(|(hand, held)| reach.set(hand, 0, held.weight));
        for node in game.tree.nodes_of(self.player) {
            for hand in 0..holdings.len() {
                let before = reach.get(hand, node.after[self.player]);
                for (chosen, chance) in node.moves.clone().zip(self.chances(node, hand)) {
                    reach.set(hand, chosen, before * chance);
                }
            }
        }
        reach
    }
}

/// What one player can do against a fixed strategy of the other.
#[derive(Clone, Debug)]
struct Response {
    player: usize,
    /// The opponent's reach.
    faced: Table<f64>,
    /// In pots, summed over the opponent's hands: what each move wins where it ends the player's
    /// part, and what it wins in all with best play afterwards.
    at_endings: Table<f64>,
    best: Table<f64>,
    /// The chips that a best response expects to take out, less those it puts in.
    value: f64,
}

impl Response {
    /// Values every move of the other player against `strategy`.
    fn to(game: &Endgame, strategy: &Strategy) -> Self {
        let (player, faced) = (1 - strategy.player, strategy.reach(game));
        let terms = game.ending_terms(player);
        let at_endings = sum_terms(game, player, &terms, game.tree.moves[player], &faced);
        let mut best = at_endings.clone();
        let value = back_up(game, player, &mut best, |_, _, values| {
            values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
        });
        Self { player, faced, at_endings, best, value }
    }

    /// The chips that `strategy` expects, in place of a best response.
    fn value_of(&self, game: &Endgame, strategy: &Strategy) -> f64 {
        back_up(game, self.player, &mut self.at_endings.clone(), |node, hand, values| {
            values.iter().zip(strategy.chances(node, hand)).map(|(v, chance)| v * chance).sum()
        })
    }

    /// How each hand stands at each of the responder's nodes, having played `strategy` to get there.
    fn prospects(&self, game: &Endgame, strategy: &Strategy) -> Vec<(usize, Vec<Prospect>)> {
        let (player, pot) = (self.player, game.stakes().pot);
        let nodes: Vec<_> =
            game.nodes().iter().enumerate().filter(|t| t.1.player == player).collect();
        // Column 0 is the weight that a hand meets at the deal. Each node then has the weight that
        // it meets there, and the part of that which it beats.
        let mut terms = vec![Term { from: 0, to: 0, always: 1.0, if_better: 0.0 }];
        for (_, node) in &nodes {
            let (from, to) = (node.after[1 - player], terms.len());
            terms.push(Term { from, to, always: 1.0, if_better: 0.0 });
            terms.push(Term { from, to: to + 1, always: 0.5, if_better: 0.5 });
        }
        let sums = sum_terms(game, player, &terms, terms.len(), &self.faced);
        let own = strategy.reach(game);
        let prospect = |place: usize, node: &Node, hand: usize| {
            let (dealt, met) = (sums.get(hand, 0), sums.get(hand, 1 + 2 * place));
            // Below this, what is left of the opponent's range is the rounding of the sums.
            let met = if met > 1e-10 * dealt { met } else { 0.0 };
            let mean = |sum: f64| if met > 0.0 { sum / met } else { f64::NAN };
            let chips =
                |chosen| (mean(self.best.get(hand, chosen)) + 0.5) * pot + node.paid[player];
            let own = own.get(hand, node.after[player]);
            Prospect {
                frequency: own * met / game.deals,
                own_reach: own / game.holdings(player)[hand].weight,
                opponent_reach: met / dealt,
                equity: mean(sums.get(hand, 2 + 2 * place)).clamp(0.0, 1.0),
                values: node.moves.clone().map(chips).collect(),
            }
        };
        let hands = 0..game.holdings(player).len();
        let of_node = |place, node| hands.clone().map(|hand| prospect(place, node, hand)).collect();
        nodes.iter().enumerate().map(|(place, &(at, node))| (at, of_node(place, node))).collect()
    }
}

/// How one hand stands at one node. Where no hand of the opponent comes here to meet it, its
/// equity and values are NaN.
#[derive(Clone, Debug)]
pub struct Prospect {
    /// The share of all deals in which this hand comes to this node.
    pub frequency: f64,
    /// The chance that the hand makes the player's moves that lead here.
    pub own_reach: f64,
    /// The chance that the opponent makes theirs, against this hand.
    pub opponent_reach: f64,
    /// Its share of a showdown against the hands with which the opponent comes here.
    pub equity: f64,
    /// For each action, the chips that the hand takes out less those that it puts in from here on,
    /// with best play afterwards. A fold is worth zero.
    pub values: Vec<f64>,
}

/// Adds each node's value to the move before it, from the last node back. Gives the game's value.
fn back_up(
    game: &Endgame,
    player: usize,
    values: &mut Table<f64>,
    node_value: impl Fn(&Node, usize, &[f64]) -> f64,
) -> f64 {
    let (holdings, mut of_actions) = (game.holdings(player), Vec::new());
    for node in game.tree.nodes_of(player).rev() {
        for hand in 0..holdings.len() {
            of_actions.clear();
            of_actions.extend(node.moves.clone().map(|chosen| values.get(hand, chosen)));
            let before = node.after[player];
            values.set(
                hand,
                before,
                values.get(hand, before) + node_value(node, hand, &of_actions),
            );
        }
    }
    let pots: f64 = holdings.iter().enumerate().map(|(at, h)| h.weight * values.get(at, 0)).sum();
    (pots / game.deals + 0.5) * game.stakes().pot
}

fn sum_terms(
    game: &Endgame,
    player: usize,
    terms: &[Term],
    columns: usize,
    weights: &Table<f64>,
) -> Table<f64> {
    struct Sum<'a>(Payoffs<f64>, &'a Table<f64>, &'a mut Table<f64>);

    impl Job for Sum<'_> {
        type Output = ();

        #[inline(always)]
        fn run<S: Simd>(mut self, simd: S) {
            self.0.sum(simd, self.1, self.2);
        }
    }

    let mut sums = Table::zeros(game.holdings(player).len(), columns);
    CpuPath::detect().run(Sum(Payoffs::new(&game.matchups[player], terms), weights, &mut sums));
    sums
}

/// A strategy for each player, and how near they are to an equilibrium.
#[derive(Clone, Debug)]
pub struct Profile {
    /// By player.
    pub strategies: [Strategy; 2],
    /// What each player can do against the other's strategy.
    responses: [Response; 2],
    /// The chips that the first player expects to take out, less those they put in.
    pub first_value: f64,
    /// The mean of the chips that each player would gain by a best response.
    pub exploitability: f64,
}

impl Profile {
    /// Measures the first player's strategy and the second's against each other.
    pub fn new(game: &Endgame, strategies: [Strategy; 2]) -> Self {
        let responses = [1, 0].map(|other| Response::to(game, &strategies[other]));
        let first_value = responses[0].value_of(game, &strategies[0]);
        let gains = responses[0].value + responses[1].value - game.stakes().pot;
        Self { strategies, responses, first_value, exploitability: gains.max(0.0) / 2.0 }
    }

    /// The chips that each player would expect from a best response to the other's strategy.
    pub fn best_values(&self) -> [f64; 2] {
        self.responses.each_ref().map(|response| response.value)
    }

    /// How each hand stands, by node and then by hand.
    pub fn prospects(&self, game: &Endgame) -> Vec<Vec<Prospect>> {
        let mut by_node = vec![Vec::new(); game.nodes().len()];
        for (response, strategy) in self.responses.iter().zip(&self.strategies) {
            for (node, prospects) in response.prospects(game, strategy) {
                by_node[node] = prospects;
            }
        }
        by_node
    }
}

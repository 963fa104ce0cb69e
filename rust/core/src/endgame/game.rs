//! An endgame, checked and laid out for solving.

use super::payoffs::{Matchup, Term};
use super::tree::Tree;
use super::{Error, Node, Stakes};
use crate::range::matchup::holdings_on;
use crate::{Card, Hand, Holding, Range};

/// A board, two ranges and the betting.
#[derive(Clone, Debug)]
pub struct Endgame {
    board: [Card; 5],
    stakes: Stakes,
    holdings: [Vec<Holding>; 2],
    pub(super) tree: Tree,
    pub(super) matchups: [Matchup; 2],
    /// The sum of the products of weights, over all pairs of hands that can be dealt together.
    pub(super) deals: f64,
}

impl Endgame {
    /// The first player acts first, and holds the first range.
    pub fn new(board: &[Card], ranges: [&Range; 2], stakes: Stakes) -> Result<Self, Error> {
        let board: [Card; 5] = board.try_into().map_err(|_| Error::BoardSize(board.len()))?;
        let (tree, cards) = (Tree::new(&stakes)?, Hand::new(&board)?);
        let mut holdings = ranges.map(|range| holdings_on(cards, range));
        if let Some(player) = holdings.iter().position(Vec::is_empty) {
            return Err(Error::BlockedRange(["first", "second"][player]));
        }
        let [first, second] = &mut holdings;
        first.retain(|holding| second.iter().any(|other| holding.can_meet(other)));
        second.retain(|holding| first.iter().any(|other| holding.can_meet(other)));
        if first.is_empty() {
            return Err(Error::NoDeal);
        }
        let matchups = [Matchup::new(first, second), Matchup::new(second, first)];
        let deals = total_of_deals(first, second);
        Ok(Self { board, stakes, holdings, tree, matchups, deals })
    }

    /// The five cards.
    pub fn board(&self) -> [Card; 5] {
        self.board
    }

    /// The chips.
    pub fn stakes(&self) -> &Stakes {
        &self.stakes
    }

    /// The hands that a player can be dealt, weakest first.
    pub fn holdings(&self, player: usize) -> &[Holding] {
        &self.holdings[player]
    }

    /// Both players' nodes, each before those that it leads to.
    pub fn nodes(&self) -> &[Node] {
        &self.tree.nodes
    }

    /// What each ending adds to the value of the player's last move, in pots.
    pub(super) fn ending_terms(&self, player: usize) -> Vec<Term> {
        let terms = self.tree.endings.iter().map(|ending| Term {
            from: ending.after[1 - player],
            to: ending.after[player],
            always: [1.0, -1.0][player] * ending.first_wins / self.stakes.pot,
            if_better: ending.better_wins / self.stakes.pot,
        });
        terms.collect()
    }
}

fn total_of_deals(first: &[Holding], second: &[Holding]) -> f64 {
    let (mut total, mut with_card, mut with_both) = (0.0, [0.0; 52], Range::empty());
    for holding in second {
        total += holding.weight;
        with_both.set(holding.hole, holding.weight);
        for card in holding.hole.cards() {
            with_card[usize::from(card.id())] += holding.weight;
        }
    }
    let met = |holding: &Holding| {
        let [a, b] = holding.hole.cards().map(|card| with_card[usize::from(card.id())]);
        holding.weight * (total - a - b + with_both.weight(holding.hole))
    };
    first.iter().map(met).sum()
}

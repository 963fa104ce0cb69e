//! An endgame, checked and laid out for solving.

use super::boards::{Board, Renaming};
use super::lanes::{LANES, Lanes, Real, Table};
use super::tree::Tree;
use super::{Error, Node, Stakes};
use crate::range::matchup::{Reads, Slot, holdings_on};
use crate::{Card, Hand, Holding, Range};

/// A board, two ranges and the betting.
#[derive(Debug)]
pub struct Endgame {
    board: Vec<Card>,
    stakes: Stakes,
    /// Only the hands that can be dealt.
    pub(super) ranges: [Range; 2],
    pub(super) tree: Tree,
    pub(super) boards: Vec<Board>,
    /// The weights of the first board's hands, scaled so that each player's heaviest is 1.
    weights: [Vec<f64>; 2],
    /// The sum of the products of those, over all pairs of hands that can be dealt together.
    pub(super) deals: f64,
}

impl Endgame {
    /// The first player acts first, and holds the first range.
    pub fn new(board: &[Card], ranges: [&Range; 2], stakes: Stakes) -> Result<Self, Error> {
        if !(3..=5).contains(&board.len()) {
            return Err(Error::BoardSize(board.len()));
        }
        let (tree, cards) = (Tree::new(&stakes, 6 - board.len())?, Hand::new(board)?);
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
        let mut ranges = [Range::empty(), Range::empty()];
        for (range, hands) in ranges.iter_mut().zip(&mut holdings) {
            hands.iter().for_each(|hand| range.set(hand.hole, hand.weight));
            let heaviest = hands.iter().map(|hand| hand.weight).fold(0.0, f64::max);
            hands.iter_mut().for_each(|hand| hand.weight /= heaviest);
        }
        let renamings = match board.len() {
            5 => vec![Renaming::NONE],
            _ => Renaming::all_that_keep(board, &ranges),
        };
        Ok(Self {
            board: board.to_vec(),
            stakes,
            boards: Board::all_from(cards, &ranges, renamings),
            ranges,
            tree,
            weights: holdings.each_ref().map(|hands| hands.iter().map(|h| h.weight).collect()),
            deals: total_of_deals(&holdings[0], &holdings[1]),
        })
    }

    /// The same game with a board for every card, for strategies that tell all suits apart.
    pub(super) fn with_every_board(&self) -> Self {
        Self {
            board: self.board.clone(),
            stakes: self.stakes.clone(),
            ranges: self.ranges.clone(),
            tree: self.tree.clone(),
            boards: Board::all_from(self.boards[0].cards, &self.ranges, vec![Renaming::NONE]),
            weights: self.weights.clone(),
            deals: self.deals,
        }
    }

    /// The three to five cards that it starts with.
    pub fn board(&self) -> &[Card] {
        &self.board
    }

    /// The chips.
    pub fn stakes(&self) -> &Stakes {
        &self.stakes
    }

    /// Refuses cards that cannot follow the board.
    pub fn check_dealt(&self, dealt: &[Card]) -> Result<(), Error> {
        crate::check_distinct(self.board.iter().chain(dealt).copied())?;
        let size = self.board.len() + dealt.len();
        if size > 5 { Err(Error::BoardSize(size)) } else { Ok(()) }
    }

    /// The hands that a player can hold once these cards are dealt, weakest first.
    pub fn holdings(&self, player: usize, dealt: &[Card]) -> Vec<Holding> {
        let cards = dealt.iter().fold(self.boards[0].cards, |cards, &card| cards + card);
        holdings_on(cards, &self.ranges[player])
    }

    /// Both players' nodes, each before those that it leads to. One serves for all dealt cards.
    pub fn nodes(&self) -> &[Node] {
        &self.tree.nodes
    }

    /// About how many bytes a solve takes. A solution keeps a little over half of them.
    pub fn memory(&self) -> usize {
        let of_hand = size_of::<Reads>() + size_of::<[Slot; 2]>() + size_of::<u16>();
        let of_player = |board: &Board, player: usize| {
            let parts = self.tree.layout.parts(board.street());
            let columns: usize = parts.iter().map(|part| part.kept_columns[player]).sum();
            let of_block = 2 * columns * size_of::<Lanes<f32>>() + LANES * of_hand;
            board.hands(player).div_ceil(LANES) * of_block
                + parts.len() * 2 * size_of::<Table<f32>>()
        };
        let of_board = |board| size_of::<Board>() + of_player(board, 0) + of_player(board, 1);
        self.boards.iter().map(of_board).sum()
    }

    /// The reach with which a player enters the first street.
    pub(super) fn weights<T: Real>(&self, player: usize) -> Table<T> {
        Table::of_column(&self.weights[player])
    }

    /// The mean over all deals of what the player's hands win, given their sums over the opponent's.
    pub(super) fn mean<T: Real>(&self, player: usize, values: &[T]) -> f64 {
        let weighted = self.weights[player].iter().zip(values).map(|(w, &v)| w * v.into());
        weighted.sum::<f64>() / self.deals
    }

    /// The boards that stand for these cards, from the first on, and the renaming that leads there.
    pub(super) fn path_to(&self, dealt: &[Card]) -> Result<(Vec<usize>, Renaming), Error> {
        self.check_dealt(dealt)?;
        let (mut path, mut renaming) = (vec![0], Renaming::NONE);
        for (street, &card) in dealt.iter().enumerate() {
            let board = &self.boards[path[street]];
            let ways = board.renamings.iter().map(|&next| renaming.then(next));
            renaming = ways.min_by_key(|way| way.card(card)).expect("one renames nothing");
            let is_it = |&next: &usize| self.boards[next].dealt[street] == renaming.card(card);
            path.push(board.next.clone().find(is_it).expect("the lowest card of each class"));
        }
        Ok((path, renaming))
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

//! The boards that an endgame can come to, with one for each class of suits that play alike.

use std::ops;

use once_cell::race::OnceBox;

use super::payoffs::Matchup;
use crate::range::HOLES;
use crate::range::matchup::holdings_on;
use crate::{Card, Hand, Holding, Hole, Range};

/// A new name for each suit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Renaming([usize; 4]);

impl Renaming {
    pub const NONE: Self = Self([0, 1, 2, 3]);

    /// Those that change neither the board nor the ranges.
    pub fn all_that_keep(board: &[Card], ranges: &[Range; 2]) -> Vec<Self> {
        let all = (0..256).map(|digits| Self([0, 2, 4, 6].map(|shift| digits >> shift & 3)));
        all.filter(|renaming| (0..4).all(|suit| renaming.0.contains(&suit)))
            .filter(|renaming| board.iter().all(|&card| board.contains(&renaming.card(card))))
            .filter(|renaming| ranges.iter().all(|range| renaming.keeps(range)))
            .collect()
    }

    fn keeps(self, range: &Range) -> bool {
        range.holes().all(|(hole, weight)| range.weight(self.hole(hole)) == weight)
    }

    pub fn card(self, card: Card) -> Card {
        Card::new(card.rank(), self.0[card.suit()])
    }

    pub fn hole(self, hole: Hole) -> Hole {
        let [a, b] = hole.cards().map(|card| self.card(card));
        Hole::new(a, b).expect("two cards stay two")
    }

    pub fn then(self, next: Self) -> Self {
        Self(self.0.map(|suit| next.0[suit]))
    }
}

#[derive(Debug)]
pub(super) struct Board {
    pub cards: Hand,
    /// The cards that were dealt since the start.
    pub dealt: Vec<Card>,
    /// Given both hands and the board before, the chance of this card or one that plays alike.
    pub chance: f64,
    pub renamings: Vec<Renaming>,
    /// The boards with one card more.
    pub next: ops::Range<usize>,
    /// For each of a player's hands, weakest first, its place on the board before.
    pub places: [Vec<u16>; 2],
    /// Each player's hands that `renamings` turn into each other. Empty on the river.
    pub alike: [Vec<Vec<usize>>; 2],
    /// Built on first use, so that a game can say what memory it needs before it takes any.
    matchups: OnceBox<[Matchup; 2]>,
}

impl Board {
    /// Every board from `cards` on, the first first.
    pub fn all_from(cards: Hand, ranges: &[Range; 2], renamings: Vec<Renaming>) -> Vec<Self> {
        let holdings = ranges.each_ref().map(|range| holdings_on(cards, range));
        let places = holdings.each_ref().map(|hands| (0..hands.len() as u16).collect());
        let mut boards = vec![Self::new(cards, Vec::new(), 1.0, renamings, places)];
        let mut at = 0;
        while boards.get(at).is_some_and(|board| board.cards.len() < 5) {
            let next = boards[at].deal(ranges);
            boards[at].next = boards.len()..boards.len() + next.len();
            boards.extend(next);
            at += 1;
        }
        boards
    }

    fn new(
        cards: Hand,
        dealt: Vec<Card>,
        chance: f64,
        renamings: Vec<Renaming>,
        places: [Vec<u16>; 2],
    ) -> Self {
        let (next, alike, matchups) = Default::default();
        Self { cards, dealt, chance, renamings, next, places, alike, matchups }
    }

    /// Finds the hands that play alike here, and gives the boards with one card more.
    fn deal(&mut self, ranges: &[Range; 2]) -> Vec<Self> {
        let holdings = ranges.each_ref().map(|range| holdings_on(self.cards, range));
        let places = holdings.each_ref().map(|hands| places_of(hands));
        self.alike = [0, 1].map(|player| self.alike_hands(&holdings[player], &places[player]));
        let unseen = (48 - self.cards.len()) as f64;
        let is_lowest = |card: &Card| self.renamings.iter().all(|way| way.card(*card) >= *card);
        let with = |card: Card| {
            let (cards, mut renamings) = (self.cards + card, self.renamings.clone());
            renamings.retain(|renaming| renaming.card(card) == card);
            let chance = (self.renamings.len() / renamings.len()) as f64 / unseen;
            let places = [0, 1].map(|player| {
                let hands = holdings_on(cards, &ranges[player]);
                hands.iter().map(|hand| places[player][hand.hole.index()]).collect()
            });
            Self::new(cards, [&self.dealt[..], &[card]].concat(), chance, renamings, places)
        };
        self.cards.unseen().filter(is_lowest).map(with).collect()
    }

    fn alike_hands(&self, hands: &[Holding], places: &[u16; HOLES]) -> Vec<Vec<usize>> {
        let class_led_by = |(place, hand): (usize, &Holding)| {
            let renamed = self.renamings.iter().map(|renaming| renaming.hole(hand.hole));
            let mut class: Vec<usize> = renamed.map(|hole| places[hole.index()].into()).collect();
            class.sort_unstable();
            class.dedup();
            (class.len() > 1 && class[0] == place).then_some(class)
        };
        hands.iter().enumerate().filter_map(class_led_by).collect()
    }

    pub fn street(&self) -> usize {
        self.dealt.len()
    }

    pub fn hands(&self, player: usize) -> usize {
        self.places[player].len()
    }

    pub fn matchup(&self, ranges: &[Range; 2], player: usize) -> &Matchup {
        let both = || {
            let [first, second] = ranges.each_ref().map(|range| holdings_on(self.cards, range));
            Box::new([Matchup::new(&first, &second), Matchup::new(&second, &first)])
        };
        &self.matchups.get_or_init(both)[player]
    }
}

/// The place of each hole among `hands`.
pub(super) fn places_of(hands: &[Holding]) -> [u16; HOLES] {
    let mut places = [0; HOLES];
    hands.iter().zip(0..).for_each(|(hand, place)| places[hand.hole.index()] = place);
    places
}

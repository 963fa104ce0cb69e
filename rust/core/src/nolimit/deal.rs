//! The cards of one hand, and who wins its pot.

use super::{Betting, MAX_SEATS, Stream, refusal};
use crate::{Card, Error, Hand};

/// The number of ways to hold two cards.
const HOLDINGS: usize = 1326;

/// Every seat's hole cards, and the whole board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deal {
    holes: Vec<[Card; 2]>,
    board: [Card; 5],
}

impl Deal {
    /// Two cards for each seat in turn, then five for the board.
    pub fn new(cards: &[Card]) -> Result<Self, Error> {
        let wrong_size = || refusal("a deal is two cards for each of 2 to 9 seats, and then five");
        let (holes, &board) = cards.split_last_chunk().ok_or_else(wrong_size)?;
        let (holes, rest) = holes.as_chunks();
        if !rest.is_empty() || !(2..=MAX_SEATS).contains(&holes.len()) {
            return Err(wrong_size());
        }
        match (0..cards.len()).find(|&place| cards[..place].contains(&cards[place])) {
            Some(place) => Err(Error::RepeatedCard(cards[place])),
            None => Ok(Self { holes: holes.to_vec(), board }),
        }
    }

    /// The cards of a row. `hero` draws from a shuffle of all holdings, so that no two of 1,326
    /// rows are the same spot. Independent deals would often repeat a preflop spot.
    pub(super) fn of_row(seed: u64, row: u64, seats: usize, hero: usize) -> Self {
        let (round, place) = (row / HOLDINGS as u64, (row % HOLDINGS as u64) as usize);
        let mut holdings: Vec<[Card; 2]> = (0..52)
            .flat_map(|high| (0..high).map(move |low| [Card::DECK[high], Card::DECK[low]]))
            .collect();
        Stream::HoleCards.generator(seed, round).shuffle_front(&mut holdings, place + 1);
        let hole = holdings[place];

        let mut deck: Vec<Card> = Card::DECK.into_iter().filter(|c| !hole.contains(c)).collect();
        Stream::OtherCards.generator(seed, row).shuffle_front(&mut deck, 5 + 2 * (seats - 1));
        let mut holes = deck[5..].as_chunks().0[..seats - 1].to_vec();
        holes.insert(hero, hole);
        Self { holes, board: std::array::from_fn(|place| deck[place]) }
    }

    /// The cards in the order that [`Self::new`] takes.
    pub fn cards(&self) -> impl Iterator<Item = Card> {
        self.holes.iter().flatten().chain(&self.board).copied()
    }

    /// Each seat's chip change over a finished hand. Odd chips go to the first winner left of the
    /// button.
    pub fn winnings(&self, betting: &Betting) -> Result<Vec<i64>, Error> {
        if betting.actor().is_some() {
            return Err(refusal("the hand is not over"));
        }
        if self.holes.len() != betting.stakes().seats() {
            return Err(refusal("the deal is for another number of seats"));
        }
        let board = Hand::new(&self.board)?;
        let strength = |seat: usize| (board + self.holes[seat][0] + self.holes[seat][1]).strength();
        let best = betting.live_seats().map(strength).max();
        let winners: Vec<_> = betting.live_seats().filter(|&s| Some(strength(s)) == best).collect();

        let pot: i64 = betting.paid().iter().sum();
        let mut winnings: Vec<i64> = betting.paid().iter().map(|paid| -paid).collect();
        for &seat in &winners {
            winnings[seat] += pot / winners.len() as i64;
        }
        winnings[winners[0]] += pot % winners.len() as i64;
        Ok(winnings)
    }
}

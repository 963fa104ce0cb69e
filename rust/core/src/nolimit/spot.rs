//! Seeded spots: a hand played up to the one decision that is graded.

use super::{Action, Betting, Deal, Opponents, Stakes, Stream, Street, refusal};
use crate::{Error, Generator};

/// Hands tried in each style of play before a kind of spot counts as out of reach.
const ATTEMPTS: usize = 1000;
/// Or this many moves, since one raising war between deep stacks can last for thousands.
const MOVES: usize = 200_000;

/// One row of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    /// The seat to move.
    pub hero: usize,
    /// All the cards, seen or not.
    pub deal: Deal,
    /// The hand so far.
    pub actions: Vec<Action>,
}

impl Spot {
    /// The seat goes round the table, the streets take turns, and two rows in three face a bet.
    ///
    /// Where no hand leads to such a spot, the street gives way first, then the bet, then the seat.
    /// For example, only the big blind can owe nothing before the flop.
    pub fn of_row(
        stakes: Stakes,
        opponents: &Opponents,
        streets: &[Street],
        seed: u64,
        row: u64,
    ) -> Result<Self, Error> {
        let seats = stakes.seats() as u64;
        // Both are offset by the rounds played, or at some tables they would follow from the seat.
        let faces_bet = (row / seats + row % seats) % 3 != 2;
        let street_turn = row / (3 * seats) + row % (3 * seats);
        let in_turn = |count: usize| (street_turn % count.max(1) as u64) as usize;

        let mut generator = Stream::MovesBefore.generator(seed, row);
        for hero in (0..seats).map(|step| ((row % seats + step) % seats) as usize) {
            for faces_bet in [faces_bet, !faces_bet] {
                let mut reach = |&street: &Street| {
                    Goal { hero, street, faces_bet }.reach(stakes, opponents, &mut generator)
                };
                let found =
                    streets.get(in_turn(streets.len())).and_then(&mut reach).or_else(|| {
                        let others: Vec<_> = streets.iter().filter_map(&mut reach).collect();
                        others.get(in_turn(others.len())).cloned()
                    });
                if let Some(actions) = found {
                    let deal = Deal::of_row(seed, row, stakes.seats(), hero);
                    return Ok(Self { hero, deal, actions });
                }
            }
        }
        Err(refusal(
            "with this starting_stack and these opp_probs, every hand is all-in or over before a \
             decision on one of these streets",
        ))
    }
}

/// A kind of spot.
struct Goal {
    hero: usize,
    street: Street,
    faces_bet: bool,
}

impl Goal {
    /// A hand that leads here. If the opponents seldom play one, they are steered to it, though
    /// never by a move that they have no chance of making.
    fn reach(
        &self,
        stakes: Stakes,
        opponents: &Opponents,
        generator: &mut Generator,
    ) -> Option<Vec<Action>> {
        let styles = [[*opponents; 2], [opponents.quietest(), opponents.evened()]];
        styles.iter().find_map(|style| {
            let mut moves_left = MOVES;
            (0..ATTEMPTS)
                .find_map(|_| self.attempt(Betting::new(stakes), style, generator, &mut moves_left))
        })
    }

    fn attempt(
        &self,
        mut betting: Betting,
        [on_earlier_streets, on_this_street]: &[Opponents; 2],
        generator: &mut Generator,
        moves_left: &mut usize,
    ) -> Option<Vec<Action>> {
        let mut actions = Vec::new();
        while betting.street() <= self.street {
            *moves_left = moves_left.checked_sub(1)?;
            let arrived = betting.street() == self.street;
            let action = if betting.actor()? != self.hero {
                if arrived { on_this_street } else { on_earlier_streets }.draw(generator)
            } else if arrived && (betting.cost(Action::Call) > 0) == self.faces_bet {
                return Some(actions);
            } else if arrived && !self.faces_bet {
                return None; // any later turn on this street faces a bet too
            } else {
                Action::Call
            };
            betting.apply(action);
            actions.push(action);
        }
        None
    }
}

//! The betting of one hand, without its cards.
//!
//! Stacks start equal. So there are no side pots, and once one seat is all-in nobody can raise.

use super::refusal;
use crate::Error;

/// The most seats at a table.
pub const MAX_SEATS: usize = 9;
/// The largest stack, blind or raise.
pub const MAX_CHIPS: i64 = 1_000_000_000;
/// The most raises that a stack may hold. It bounds the length of a hand.
pub const MAX_RAISES: i64 = 10_000;

/// A round of betting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Street {
    Preflop,
    Flop,
    Turn,
    River,
}

impl Street {
    /// In the order of play.
    pub const ALL: [Street; 4] = [Self::Preflop, Self::Flop, Self::Turn, Self::River];

    /// How many community cards are face up.
    pub const fn board_size(self) -> usize {
        [0, 3, 4, 5][self as usize]
    }
}

/// What a seat asks for. Each is allowed at every turn, and becomes the nearest legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Checks when nothing is owed.
    Fold,
    /// Checks when nothing is owed.
    Call,
    /// Calls when no raise is legal.
    Raise,
}

impl Action {
    /// In the order of every array of chances or values.
    pub const ALL: [Action; 3] = [Self::Fold, Self::Call, Self::Raise];
}

/// What an action came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The seat that moved.
    pub seat: usize,
    /// The street that it moved on.
    pub street: Street,
    /// "fold", "check", "call", "bet" or "raise".
    pub name: &'static str,
    /// The chips that it added to the pot.
    pub chips: i64,
}

/// The size of a table and of its bets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stakes {
    seats: usize,
    stack: i64,
    blinds: [i64; 2],
    raise: i64,
}

impl Stakes {
    /// `blinds` are the small and the big one. A raise below the big blind is lifted to it.
    pub fn new(seats: usize, stack: i64, blinds: [i64; 2], raise: i64) -> Result<Self, Error> {
        let [small, big] = blinds;
        if !(2..=MAX_SEATS).contains(&seats) {
            return Err(refusal(format!("a table has 2 to {MAX_SEATS} seats, not {seats}")));
        }
        if [stack, small, big, raise].iter().any(|chips| !(1..=MAX_CHIPS).contains(chips)) {
            return Err(refusal(format!("stacks, blinds and raises run from 1 to {MAX_CHIPS}")));
        }
        if small > big {
            return Err(refusal(format!("small_blind ({small}) is above big_blind ({big})")));
        }
        if stack < big {
            return Err(refusal(format!("starting_stack ({stack}) is below big_blind ({big})")));
        }
        // Every full raise has this size, so none is ever smaller than the one before it.
        let raise = raise.max(big);
        if stack > MAX_RAISES * raise {
            return Err(refusal(format!(
                "starting_stack ({stack}) may be at most {MAX_RAISES} times min_raise ({raise})"
            )));
        }
        Ok(Self { seats, stack, blinds, raise })
    }

    /// The number of seats.
    pub fn seats(&self) -> usize {
        self.seats
    }

    /// The big blind.
    pub fn big_blind(&self) -> i64 {
        self.blinds[1]
    }

    /// What a full raise adds to the bet.
    pub fn raise(&self) -> i64 {
        self.raise
    }
}

/// The state of the betting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Betting {
    stakes: Stakes,
    street: Street,
    paid: [i64; MAX_SEATS],
    /// What a seat must have paid over the whole hand to stay in it.
    level: i64,
    /// A bit for each seat that has not folded.
    live: u16,
    actor: usize,
    /// How many seats must still move before the street ends. Zero once the hand is over.
    waiting: usize,
}

impl Betting {
    /// A hand with its blinds posted. Heads-up, the button posts the small one.
    pub fn new(stakes: Stakes) -> Self {
        let Stakes { seats, stack, blinds, .. } = stakes;
        let [small_seat, big_seat] = if seats == 2 { [1, 0] } else { [0, 1] };
        let mut paid = [0; MAX_SEATS];
        [paid[small_seat], paid[big_seat]] = blinds;
        Self {
            stakes,
            street: Street::Preflop,
            paid,
            level: stakes.big_blind(),
            live: (1 << seats) - 1,
            actor: (big_seat + 1) % seats,
            // The blinds move last, so one that is all-in is simply never reached.
            waiting: paid[..seats].iter().filter(|&&chips| chips < stack).count(),
        }
    }

    /// The hand after these actions, and each action as it was played.
    pub fn replay(stakes: Stakes, actions: &[Action]) -> Result<(Self, Vec<Move>), Error> {
        let mut betting = Self::new(stakes);
        let moves: Result<_, _> = actions.iter().map(|&action| betting.play(action)).collect();
        Ok((betting, moves?))
    }

    /// The table.
    pub fn stakes(&self) -> &Stakes {
        &self.stakes
    }

    /// The street being bet, or the last one that was.
    pub fn street(&self) -> Street {
        self.street
    }

    /// The seat to move, until the hand is over.
    pub fn actor(&self) -> Option<usize> {
        (self.waiting > 0).then_some(self.actor)
    }

    /// What each seat has put in the pot.
    pub fn paid(&self) -> &[i64] {
        &self.paid[..self.stakes.seats]
    }

    /// The seats that have not folded, from the left of the button.
    pub fn live_seats(&self) -> impl Iterator<Item = usize> + use<> {
        let live = self.live;
        (0..self.stakes.seats).filter(move |seat| live >> seat & 1 == 1)
    }

    /// The chips that this action would cost the seat to move.
    pub fn cost(&self, action: Action) -> i64 {
        match action {
            Action::Fold => 0,
            Action::Call => self.level - self.paid[self.actor],
            Action::Raise => {
                (self.level + self.stakes.raise).min(self.stakes.stack) - self.paid[self.actor]
            }
        }
    }

    /// Plays an action for the seat to move.
    pub fn play(&mut self, action: Action) -> Result<Move, Error> {
        self.actor().map(|_| self.apply(action)).ok_or_else(|| refusal("the hand is over"))
    }

    pub(super) fn level(&self) -> i64 {
        self.level
    }

    pub(super) fn waiting(&self) -> usize {
        self.waiting
    }

    pub(super) fn live_count(&self) -> usize {
        self.live.count_ones() as usize
    }

    /// How many live seats come before this one.
    pub(super) fn place(&self, seat: usize) -> usize {
        (self.live & ((1 << seat) - 1)).count_ones() as usize
    }

    /// The action that this one is played as.
    pub(super) fn legal(&self, action: Action) -> Action {
        match action {
            Action::Fold if self.cost(Action::Call) == 0 => Action::Call,
            Action::Raise if self.level == self.stakes.stack => Action::Call,
            action => action,
        }
    }

    /// [`Self::play`], for callers that have just seen that there is a seat to move.
    pub(super) fn apply(&mut self, action: Action) -> Move {
        let (seat, street, action) = (self.actor, self.street, self.legal(action));
        let (owed, chips) = (self.cost(Action::Call), self.cost(action));
        self.paid[seat] += chips;
        self.waiting -= 1;
        let name = match action {
            Action::Fold => {
                self.live ^= 1 << seat;
                "fold"
            }
            Action::Call if owed == 0 => "check",
            Action::Call => "call",
            Action::Raise => {
                self.level = self.paid[seat];
                self.waiting = self.live_count() - 1;
                if owed == 0 && street != Street::Preflop { "bet" } else { "raise" }
            }
        };
        self.pass_turn();
        Move { seat, street, name, chips }
    }

    fn pass_turn(&mut self) {
        let first_of = |seats: u16| seats.trailing_zeros() as usize;
        if self.live_count() == 1 {
            self.waiting = 0;
        } else if self.waiting > 0 {
            let later = self.live & !((2 << self.actor) - 1);
            self.actor = first_of(if later == 0 { self.live } else { later });
        } else if self.street != Street::River && self.level < self.stakes.stack {
            self.street = Street::ALL[self.street as usize + 1];
            self.actor = first_of(self.live);
            self.waiting = self.live_count();
        }
    }
}

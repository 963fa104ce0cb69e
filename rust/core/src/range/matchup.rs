//! Two ranges on one board, laid out so that a showdown takes time linear in their hands.
//!
//! The opponent's hands are walked from the weakest up, keeping running sums: one of all hands, and
//! one for each card of the hands that hold it. The weight that a hand beats is then the first sum,
//! less those of its own two cards, each read at its strength. Which sums to read depends only on
//! the cards, so it is worked out once.

use super::{HOLES, Hole, Range};
use crate::{Hand, Strength};

/// A hand that a player can be dealt.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Holding {
    pub hole: Hole,
    pub weight: f64,
    pub strength: Strength,
}

impl Holding {
    /// Whether the two hands have no card in common.
    pub fn can_meet(&self, other: &Holding) -> bool {
        !self.hole.hand().overlaps(other.hole.hand())
    }
}

/// The hands of a range that the board leaves, weakest first.
pub fn holdings_on(board: Hand, range: &Range) -> Vec<Holding> {
    let mut holdings: Vec<Holding> = range
        .holes()
        .filter(|(hole, _)| !hole.hand().overlaps(board))
        .map(|(hole, weight)| Holding { hole, weight, strength: (board + hole.hand()).strength() })
        .collect();
    holdings.sort_by_key(|holding| holding.strength);
    holdings
}

/// Each of the opponent's hands writes four slots: its own weight, the running sum of all hands,
/// and those of its two cards. The first four slots stay zero, for sums of no hands.
pub const SLOTS_PER_HAND: usize = 4;

/// A place among the slots that a walk of its [`Matchup`] writes, each of which holds eight numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot(u16);

impl Slot {
    /// The place of its first number.
    #[inline(always)]
    pub fn start(self) -> usize {
        self.0.into()
    }
}

/// The slots of the sums of all hands, and of those with each of two cards.
pub type Sums = [Slot; 3];

/// Where one of the player's hands finds its sums.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reads {
    pub weaker: Sums,
    pub no_stronger: Sums,
    /// The sums of all the hands with each of its two cards.
    pub blocked: [Slot; 2],
    /// The opponent's hand of the same two cards, which their two sums take away twice.
    pub twin: Slot,
}

/// One player's hands against the other's. Both lists are padded to whole blocks of `LANES`.
#[derive(Clone, Debug)]
pub struct Matchup<const LANES: usize> {
    /// For each of the opponent's hands, the slots of its two cards' sums just before it.
    pub extends: Vec<[[Slot; 2]; LANES]>,
    pub reads: Vec<[Reads; LANES]>,
    /// The sum of all the opponent's hands.
    pub total: Slot,
}

/// The slots of the latest sums, part of the way through the opponent's hands.
struct Walk<'a> {
    hands: &'a [Holding],
    taken: usize,
    by_card: [Slot; 52],
}

impl<'a> Walk<'a> {
    fn new(hands: &'a [Holding]) -> Self {
        Self { hands, taken: 0, by_card: [Slot(0); 52] }
    }

    fn step(&mut self) {
        let cards = self.hands[self.taken].hole.cards();
        self.taken += 1;
        for (card, offset) in cards.into_iter().zip([2, 3]) {
            self.by_card[usize::from(card.id())] = self.slot(offset);
        }
    }

    fn take_while(&mut self, wanted: impl Fn(&Holding) -> bool) -> &Self {
        while self.hands.get(self.taken).is_some_and(&wanted) {
            self.step();
        }
        self
    }

    /// One of the four slots of the last hand taken.
    fn slot(&self, offset: usize) -> Slot {
        Slot(8 * (SLOTS_PER_HAND * self.taken + offset) as u16)
    }

    fn of_cards(&self, holding: &Holding) -> [Slot; 2] {
        holding.hole.cards().map(|card| self.by_card[usize::from(card.id())])
    }

    fn sums(&self, holding: &Holding) -> Sums {
        let [a, b] = self.of_cards(holding);
        [self.slot(1), a, b]
    }
}

impl<const LANES: usize> Matchup<LANES> {
    /// Both lists must be in ascending order of strength.
    pub fn new(hands: &[Holding], opponents: &[Holding]) -> Self {
        let mut extends = vec![[[Slot(0); 2]; LANES]; opponents.len().div_ceil(LANES)];
        let (mut all, mut twins) = (Walk::new(opponents), [Slot(0); HOLES]);
        for (holding, extended) in opponents.iter().zip(extends.as_flattened_mut()) {
            *extended = all.of_cards(holding);
            all.step();
            twins[holding.hole.index()] = all.slot(0);
        }
        let mut reads = vec![[Reads::default(); LANES]; hands.len().div_ceil(LANES)];
        let (mut weaker, mut no_stronger) = (Walk::new(opponents), Walk::new(opponents));
        for (hand, reads) in hands.iter().zip(reads.as_flattened_mut()) {
            *reads = Reads {
                weaker: weaker.take_while(|other| other.strength < hand.strength).sums(hand),
                no_stronger: no_stronger.take_while(|o| o.strength <= hand.strength).sums(hand),
                blocked: all.of_cards(hand),
                twin: twins[hand.hole.index()],
            };
        }
        Self { extends, reads, total: all.slot(1) }
    }
}

//! Shorter ways for known hands, which need no classes.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::card_set::CardSet;
use super::sums::{Outcomes, POT, Sums, add_showdown};
use super::view::{Shape, View};
use super::{MAX_PLAYERS, Spot};
use crate::{CpuPath, Evaluator, Hand};

/// The outcomes of one deal of hands, over all boards.
#[inline]
pub(super) fn count(path: CpuPath, hands: &[CardSet], board: CardSet, dead: CardSet) -> Outcomes {
    let mut outcomes = Outcomes::default();
    if board.len() == 5 {
        let strengths = strengths(hands.iter().copied(), board.hand());
        add_showdown(&mut outcomes, &strengths[..hands.len()], 1.0);
        return outcomes;
    }
    count_view(path, &View::new(None, board, dead), hands, &mut outcomes);
    let to_come = 5 - board.len();
    for suit in 0..4 {
        if hands.iter().any(|&hand| (hand | board).len_in(suit) + to_come >= 5) {
            count_view(path, &View::new(Some(suit), board, dead), hands, &mut outcomes);
        }
    }
    outcomes
}

#[inline]
fn count_view(path: CpuPath, view: &View, hands: &[CardSet], outcomes: &mut Outcomes) {
    let mut shapes = [Shape::default(); MAX_PLAYERS];
    shapes.iter_mut().zip(hands).for_each(|(shape, &hand)| *shape = Shape::of(hand, view.suit));
    view.count(path, &shapes[..hands.len()], outcomes);
}

#[inline]
fn strengths(hands: impl Iterator<Item = CardSet>, board: Hand) -> [u16; MAX_PLAYERS] {
    let (evaluator, mut strengths) = (Evaluator::get(), [0; MAX_PLAYERS]);
    for (strength, hand) in strengths.iter_mut().zip(hands) {
        *strength = evaluator.strength(board + hand.hole().hand()).value();
    }
    strengths
}

/// A river on which all players but one have known hands. Each hand of that one's range is weaker
/// than the best of the others, level with it, or stronger.
pub(super) fn count_river_against(spot: &Spot, seat: usize) -> Sums {
    let (evaluator, board) = (Evaluator::get(), spot.board.hand());
    let mut strengths = strengths(spot.players.iter().map(|player| player.0[0].cards), board);
    strengths[seat] = 0;
    let (best, mut weights) = (strengths.into_iter().fold(0, u16::max), [0.0; 3]);
    // The board may have cut a range to one hand, whose cards are then still in the other ranges.
    let others = spot.players.iter().enumerate().filter(|&(other, _)| other != seat);
    let held = others.fold(CardSet::EMPTY, |held, (_, player)| held | player.0[0].cards);
    for hand in spot.players[seat].0.iter().filter(|hand| !hand.cards.meets(held)) {
        let strength = evaluator.strength(board + hand.cards.hole().hand()).value();
        weights[usize::from(strength >= best) + usize::from(strength > best)] += hand.weight;
    }
    let mut sums = Sums::new(spot, false);
    for (strength, weight) in (best - 1..).zip(weights) {
        strengths[seat] = strength;
        add_showdown(&mut sums.outcomes, &strengths[..spot.players.len()], weight);
        sums.weight += weight;
    }
    sums
}

/// Counts two hands preflop with no dead cards, and keeps each view's count for later rows. All
/// 812,175 pairs of hands look like one of some 50,000 in any view.
pub(super) struct PreflopPairs(Vec<AtomicI32>);

impl PreflopPairs {
    /// The pairs of cards, when a card is a rank that is marked or not.
    const LOOKS: usize = 26 * 27 / 2;
    const UNKNOWN: i32 = i32::MIN;

    pub fn new() -> Self {
        Self((0..2 * Self::LOOKS.pow(2)).map(|_| AtomicI32::new(Self::UNKNOWN)).collect())
    }

    /// The parts of pots that the first hand takes, over all boards.
    #[inline]
    pub fn first_parts(&self, path: CpuPath, hands: [CardSet; 2]) -> f64 {
        let views = [None, Some(0), Some(1), Some(2), Some(3)];
        let halves: i32 = views.into_iter().map(|suit| self.half_pots(path, hands, suit)).sum();
        f64::from(halves) * (POT / 2) as f64
    }

    /// Two threads may count one view at once, and then both store the same.
    #[inline]
    fn half_pots(&self, path: CpuPath, hands: [CardSet; 2], suit: Option<usize>) -> i32 {
        let [first, second] = hands.map(|hand| {
            let cards = hand.hole().cards();
            let [a, b] = cards.map(|card| 2 * card.rank() + usize::from(suit == Some(card.suit())));
            a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
        });
        let table = &self.0[usize::from(suit.is_some()) * Self::LOOKS.pow(2)..];
        let slots = [&table[first * Self::LOOKS + second], &table[second * Self::LOOKS + first]];
        if slots[0].load(Relaxed) == Self::UNKNOWN {
            let mut outcomes = Outcomes::default();
            count_view(
                path,
                &View::new(suit, CardSet::EMPTY, CardSet::EMPTY),
                &hands,
                &mut outcomes,
            );
            for (slot, outcome) in slots.iter().zip(outcomes) {
                slot.store((outcome.parts / (POT / 2) as f64) as i32, Relaxed);
            }
        }
        slots[0].load(Relaxed)
    }
}

//! A player's hands in the classes that one view cannot tell apart, and the weight of a deal of them.

use std::ops::Range;

use super::card_set::CardSet;
use super::view::Shape;
use super::{Player, Weighted};
use crate::Stop;

/// Hands of the same two ranks, and with the same cards in the marked suit.
pub(super) struct Class {
    pub shape: Shape,
    /// All cards of the higher rank, and of the lower.
    ranks: [CardSet; 2],
    /// Only a card of a rank that another player has too can clash. So the hands are listed four
    /// times, merged by neither card, the higher, the lower and both. These index `entries`.
    lists: [Range<usize>; 4],
}

impl Class {
    #[inline]
    pub fn ranks(&self) -> CardSet {
        self.ranks[0] | self.ranks[1]
    }

    /// The shortest list that tells the cards of the `contested` ranks.
    #[inline]
    pub fn list(&self, contested: CardSet) -> Range<usize> {
        let [high, low] = self.ranks.map(|rank| usize::from(rank.meets(contested)));
        self.lists[high + 2 * low].clone()
    }

    pub fn hands(&self) -> Range<usize> {
        self.lists[3].clone()
    }

    pub fn all_lists(&self) -> Range<usize> {
        self.lists[3].start..self.lists[2].end
    }
}

pub(super) struct Classes {
    pub classes: Vec<Class>,
    pub entries: Vec<Weighted>,
}

impl Classes {
    /// `shared` has every rank that can be contested. Hands with under `least_marked` cards of the
    /// suit are left out.
    pub fn new(player: &Player, suit: Option<usize>, least_marked: usize, shared: CardSet) -> Self {
        let entries = Vec::with_capacity(2 * player.0.len());
        let mut found = Self { classes: Vec::with_capacity(player.0.len().min(128)), entries };
        let marked = suit.map_or(CardSet::EMPTY, CardSet::suit);
        for hands in player.by_ranks() {
            let ranks @ [high, low] = hands[0].cards.hole().cards().map(CardSet::rank_of);
            let patterns = [CardSet::EMPTY, high & marked, low & marked, (high | low) & marked];
            for (place, &pattern) in patterns.iter().enumerate() {
                if pattern.len() < least_marked || patterns[..place].contains(&pattern) {
                    continue;
                }
                let start = found.entries.len();
                found.entries.extend(hands.iter().filter(|hand| hand.cards & marked == pattern));
                let all = start..found.entries.len();
                if !all.is_empty() {
                    let [neither, higher, lower] = [CardSet::EMPTY, high, low]
                        .map(|kept| found.merge(all.clone(), kept, shared));
                    let shape = Shape::of(found.entries[start].cards, suit);
                    found.classes.push(Class {
                        shape,
                        ranks,
                        lists: [neither, higher, lower, all],
                    });
                }
            }
        }
        found
    }

    /// Adds a list of some hands, merged by their cards among `kept`, if it can be needed.
    #[inline]
    fn merge(&mut self, hands: Range<usize>, kept: CardSet, shared: CardSet) -> Range<usize> {
        let start = self.entries.len();
        for place in hands.filter(|_| shared.contains(kept)) {
            let Weighted { cards, weight } = self.entries[place];
            match self.entries[start..].iter_mut().find(|entry| entry.cards == cards & kept) {
                Some(entry) => entry.weight += weight,
                None => self.entries.push(Weighted { cards: cards & kept, weight }),
            }
        }
        start..self.entries.len()
    }
}

/// What one player may be dealt.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice<'a> {
    pub entries: &'a [Weighted],
    /// Whether a later player has one of the same ranks.
    pub affects_later: bool,
}

/// The weight of all ways to give each player an entry, with no card twice and none of `used`.
#[inline]
pub(super) fn weight_of_deals(choices: &[Choice], used: CardSet, stop: &Stop) -> f64 {
    let mut product = 1.0;
    for (seat, choice) in choices.iter().enumerate() {
        if choice.affects_later {
            return product * branch(choice.entries, &choices[seat + 1..], used, stop);
        }
        // A product, because the CPU could not predict a branch.
        let if_free = |entry: &Weighted| entry.weight * f64::from(!entry.cards.meets(used));
        product *= choice.entries.iter().map(if_free).sum::<f64>();
    }
    product
}

fn branch(entries: &[Weighted], later: &[Choice], used: CardSet, stop: &Stop) -> f64 {
    let mut sum = 0.0;
    for entry in entries {
        if !entry.cards.meets(used) && !stop.is_requested() {
            sum += entry.weight * weight_of_deals(later, used | entry.cards, stop);
        }
    }
    sum
}

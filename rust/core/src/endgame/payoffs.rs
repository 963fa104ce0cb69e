//! What every hand wins against a whole range, in linear time and with exact card removal.
//!
//! The opponent's hands are walked from the weakest up, keeping running sums: one of all hands, and
//! one for each card of the hands that hold it. The weight that a hand beats is then the first sum,
//! less those of its own two cards, each read at its strength. Which sums to read depends only on
//! the cards, so it is worked out once. Eight endings share one walk, each in a lane of a vector.

use fearless_simd::prelude::*;

use super::Holding;
use super::lanes::{LANES, Lanes, Real, Table, transpose};
use super::range::HOLES;

/// Each of the opponent's hands writes four slots: its own weight, the running sum of all hands,
/// and those of its two cards. The first four slots stay zero, for sums of no hands.
const SLOTS_PER_HAND: usize = 4;

/// A place among the slots of the [`Payoffs`] that hold its [`Matchup`].
#[derive(Clone, Copy, Debug, Default)]
struct Slot(u32);

impl Slot {
    /// Bounds checks here took a quarter of the solver's time.
    #[inline(always)]
    fn read<S: Simd, T: Real>(self, simd: S, slots: &[Lanes<T>]) -> T::Vector<S> {
        debug_assert!((self.0 as usize) < slots.len());
        // SAFETY: only `Walk` makes a slot other than 0, for a hand of the opponent's list, and
        // `Payoffs::new` makes room for all of those. Only `Payoffs::sum` pairs slots with a matchup.
        unsafe { slots.get_unchecked(self.0 as usize) }.load(simd)
    }
}

/// The slots of the sums of all hands, and of those with each of two cards.
type Sums = [Slot; 3];

/// Where one of the player's hands finds its sums.
#[derive(Clone, Copy, Debug, Default)]
struct Reads {
    weaker: Sums,
    no_stronger: Sums,
    all: Sums,
    /// The opponent's hand of the same two cards, which their two sums take away twice.
    twin: Slot,
}

/// One player's hands against the other's. Both lists are padded to whole blocks.
#[derive(Clone, Debug)]
pub(super) struct Matchup {
    /// For each of the opponent's hands, the slots of its two cards' sums just before it.
    extends: Vec<[[Slot; 2]; LANES]>,
    reads: Vec<[Reads; LANES]>,
}

/// Adds to the player's column `to`, for each hand in the opponent's column `from` that it can
/// meet, that hand's weight times `always`, plus or minus `if_better` as it wins or loses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Term {
    pub from: usize,
    pub to: usize,
    pub always: f64,
    pub if_better: f64,
}

/// Eight terms, one to a lane.
#[derive(Clone, Debug)]
struct Group<T> {
    from: [usize; LANES],
    to: [usize; LANES],
    always: Lanes<T>,
    if_better: Lanes<T>,
}

/// Some terms, and the room to sum them.
#[derive(Clone, Debug)]
pub(super) struct Payoffs<T> {
    matchup: Matchup,
    groups: Vec<Group<T>>,
    slots: Vec<Lanes<T>>,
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
        Slot((SLOTS_PER_HAND * self.taken + offset) as u32)
    }

    fn sums(&self, holding: &Holding) -> Sums {
        let [a, b] = holding.hole.cards().map(|card| self.by_card[usize::from(card.id())]);
        [self.slot(1), a, b]
    }
}

impl Matchup {
    /// Both lists must be in ascending order of strength.
    pub fn new(hands: &[Holding], opponents: &[Holding]) -> Self {
        let mut extends = vec![[[Slot(0); 2]; LANES]; opponents.len().div_ceil(LANES)];
        let (mut all, mut twins) = (Walk::new(opponents), [Slot(0); HOLES]);
        for (holding, extended) in opponents.iter().zip(extends.as_flattened_mut()) {
            let [_, a, b] = all.sums(holding);
            *extended = [a, b];
            all.step();
            twins[holding.hole.index()] = all.slot(0);
        }
        let mut reads = vec![[Reads::default(); LANES]; hands.len().div_ceil(LANES)];
        let (mut weaker, mut no_stronger) = (Walk::new(opponents), Walk::new(opponents));
        for (hand, reads) in hands.iter().zip(reads.as_flattened_mut()) {
            *reads = Reads {
                weaker: weaker.take_while(|other| other.strength < hand.strength).sums(hand),
                no_stronger: no_stronger.take_while(|o| o.strength <= hand.strength).sums(hand),
                all: all.sums(hand),
                twin: twins[hand.hole.index()],
            };
        }
        Self { extends, reads }
    }
}

impl<T: Real> Payoffs<T> {
    pub fn new(matchup: &Matchup, terms: &[Term]) -> Self {
        let group = |terms: &[Term]| {
            let terms: [Term; LANES] =
                std::array::from_fn(|lane| terms.get(lane).copied().unwrap_or_default());
            Group {
                from: terms.map(|term| term.from),
                to: terms.map(|term| term.to),
                always: Lanes(terms.map(|term| T::from_f64(term.always))),
                if_better: Lanes(terms.map(|term| T::from_f64(term.if_better))),
            }
        };
        let slots = vec![Lanes::default(); SLOTS_PER_HAND * (1 + LANES * matchup.extends.len())];
        Self { matchup: matchup.clone(), groups: terms.chunks(LANES).map(group).collect(), slots }
    }

    /// Overwrites `values` with the sums of the terms over the opponent's `weights`.
    #[inline(always)]
    pub fn sum<S: Simd>(&mut self, simd: S, weights: &Table<T>, values: &mut Table<T>) {
        values.clear();
        for group in &self.groups {
            group.write_sums(simd, &self.matchup, weights, &mut self.slots);
            group.read_sums(simd, &self.matchup, &self.slots, values);
        }
    }
}

impl<T: Real> Group<T> {
    #[inline(always)]
    fn write_sums<S: Simd>(
        &self,
        simd: S,
        matchup: &Matchup,
        weights: &Table<T>,
        slots: &mut [Lanes<T>],
    ) {
        let zero = slots[0].load(simd);
        let (mut total, mut slot) = (zero, 0);
        for (block, extends) in weights.blocks().zip(&matchup.extends) {
            let mut by_term = [zero; LANES];
            for (weights, &from) in by_term.iter_mut().zip(&self.from) {
                *weights = block[from].load(simd);
            }
            for (weight, &[a, b]) in transpose(by_term).into_iter().zip(extends) {
                let with_a = a.read(simd, slots) + weight;
                let with_b = b.read(simd, slots) + weight;
                total += weight;
                slot += SLOTS_PER_HAND;
                let written = &mut slots[slot..slot + SLOTS_PER_HAND];
                written[0].store::<S>(weight);
                written[1].store::<S>(total);
                written[2].store::<S>(with_a);
                written[3].store::<S>(with_b);
            }
        }
    }

    #[inline(always)]
    fn read_sums<S: Simd>(
        &self,
        simd: S,
        matchup: &Matchup,
        slots: &[Lanes<T>],
        values: &mut Table<T>,
    ) {
        let (always, if_better) = (self.always.load(simd), self.if_better.load(simd));
        for (block, reads) in values.blocks_mut().zip(&matchup.reads) {
            let mut by_hand = [always; LANES];
            for (value, reads) in by_hand.iter_mut().zip(reads) {
                let all = unblocked(simd, slots, reads.all);
                // The twin ties, so it is missing from both `no_stronger` and `all`, and cancels.
                let stronger = all - unblocked(simd, slots, reads.no_stronger);
                let lead = unblocked(simd, slots, reads.weaker) - stronger;
                let met = all + reads.twin.read(simd, slots);
                *value = always * met + if_better * lead;
            }
            for (value, &to) in transpose(by_hand).into_iter().zip(&self.to) {
                block[to].add::<S>(value);
            }
        }
    }
}

#[inline(always)]
fn unblocked<S: Simd, T: Real>(simd: S, slots: &[Lanes<T>], [all, a, b]: Sums) -> T::Vector<S> {
    all.read(simd, slots) - (a.read(simd, slots) + b.read(simd, slots))
}

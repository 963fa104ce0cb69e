//! Exact equity: every view, and in it every choice of a class for each player.

use std::ops::Range;

use super::card_set::CardSet;
use super::classes::{Choice, Classes, weight_of_deals};
use super::sums::{HandSums, Outcomes, Sums, in_pieces};
use super::view::{Shape, View};
use super::{Equity, Options, Player, Spot, known};
use crate::{CpuPath, Stop};

pub(super) fn count(spot: &Spot, path: CpuPath, options: &Options, stop: &Stop) -> Equity {
    let mut ranges = (0..spot.players.len()).filter(|&seat| spot.players[seat].known().is_none());
    let (first_range, second_range) = (ranges.next(), ranges.next());
    if spot.board.len() == 5 && second_range.is_none() && !options.by_hand {
        return known::count_river_against(spot, first_range.unwrap_or(0)).equity(spot, 1.0);
    }
    // The choices in a piece of parallel work. Preflop, each takes far longer.
    let least = match (spot.is_quick(options), spot.board.len()) {
        (true, _) => u64::MAX,
        (_, 0) => 16,
        _ => 2048,
    };
    let shared_ranks = shared_ranks(spot);
    let count_view = |view: View| {
        let players = classes_in(&view, spot, shared_ranks);
        let choices = players.iter().map(|player| player.classes.len() as u64).product();
        let pass = Pass { spot, view, players: &players, path, by_hand: options.by_hand, stop };
        let mut sums = Sums::new(spot, options.by_hand);
        if choices > 0 {
            in_pieces(choices, least, |piece| pass.count(piece)).iter().for_each(|s| sums.add(s));
        }
        sums
    };
    let view = |suit| View::new(suit, spot.board, spot.dead);
    let mut total = count_view(view(None));
    let mut counted: Vec<(usize, Sums)> = Vec::new();
    for suit in (0..4).filter(|&suit| view(Some(suit)).marked_needed() <= 2) {
        match counted.iter().find(|(earlier, _)| ignores_swap(spot, [*earlier, suit])) {
            Some((earlier, sums)) => total.add(&swapped(sums, spot, [*earlier, suit])),
            None => {
                counted.push((suit, count_view(view(Some(suit)))));
                total.add(&counted[counted.len() - 1].1);
            }
        }
    }
    total.equity(spot, boards(spot.players.len(), spot.board.len(), spot.dead.len()))
}

/// The number of ways to finish the board.
pub(super) fn boards(players: usize, board: usize, dead: usize) -> f64 {
    let deck = 52 - 2 * players - board - dead;
    (0..5 - board).fold(1, |ways, drawn| ways * (deck - drawn) / (drawn + 1)) as f64
}

/// If only one player can make the view's flush, their hands that cannot are left out.
fn classes_in(view: &View, spot: &Spot, shared_ranks: CardSet) -> Vec<Classes> {
    let needed = view.marked_needed();
    let can_flush = |player: &Player| {
        view.suit.is_some_and(|suit| player.0.iter().any(|hand| hand.cards.len_in(suit) >= needed))
    };
    let flushing = spot.players.iter().filter(|player| can_flush(player)).count();
    let classes = |player| {
        let another_can = flushing > usize::from(can_flush(player));
        Classes::new(player, view.suit, if another_can { 0 } else { needed }, shared_ranks)
    };
    spot.players.iter().map(classes).collect()
}

/// All cards of each rank that more than one player may hold.
fn shared_ranks(spot: &Spot) -> CardSet {
    let (mut once, mut twice) = (CardSet::EMPTY, CardSet::EMPTY);
    for player in &spot.players {
        let cards = player.0.iter().fold(CardSet::EMPTY, |all, hand| all | hand.cards).cards();
        let ranks = cards.fold(CardSet::EMPTY, |ranks, card| ranks | CardSet::rank_of(card));
        (once, twice) = (once | ranks, twice | (once & ranks));
    }
    twice
}

fn ignores_swap(spot: &Spot, suits: [usize; 2]) -> bool {
    [spot.board, spot.dead].iter().all(|&cards| cards.swapped(suits) == cards)
        && spot.players.iter().all(|player| player.ignores_swap(suits))
}

/// The sums of one suit's view as those of another's.
fn swapped(sums: &Sums, spot: &Spot, suits: [usize; 2]) -> Sums {
    let mut other = sums.clone();
    for ((from, to), player) in sums.by_hand.iter().zip(&mut other.by_hand).zip(&spot.players) {
        for hand in &player.0 {
            to[hand.cards.swapped(suits).hole().index()] = from[hand.cards.hole().index()];
        }
    }
    other
}

/// The work of one view.
struct Pass<'a> {
    spot: &'a Spot,
    view: View,
    players: &'a [Classes],
    path: CpuPath,
    by_hand: bool,
    stop: &'a Stop,
}

/// What a piece of a pass keeps for each player between choices.
struct Scratch<'a> {
    /// The places of the chosen classes.
    picks: Vec<usize>,
    shapes: Vec<Shape>,
    choices: Vec<Choice<'a>>,
    outcomes: Outcomes,
    /// A sum for each entry of [`Classes`]. It is empty unless sums by hand were asked for.
    by_entry: Vec<Vec<HandSums>>,
}

impl<'a> Pass<'a> {
    /// The choices of classes are numbered like an odometer, on which the last player turns fastest.
    fn count(&self, numbers: Range<u64>) -> Sums {
        let (mut sums, players) = (Sums::new(self.spot, self.by_hand), self.players);
        let by_entry = players.iter().filter(|_| self.by_hand);
        let mut scratch = Scratch {
            picks: vec![0; players.len()],
            shapes: vec![Shape::default(); players.len()],
            choices: vec![Choice::default(); players.len()],
            outcomes: Outcomes::default(),
            by_entry: by_entry.map(|p| vec![HandSums::default(); p.entries.len()]).collect(),
        };
        let mut rest = numbers.start;
        for (pick, player) in scratch.picks.iter_mut().zip(players).rev() {
            let size = player.classes.len() as u64;
            (*pick, rest) = ((rest % size) as usize, rest / size);
        }
        for _ in numbers.take_while(|_| !self.stop.is_requested()) {
            self.count_choice(&mut scratch, &mut sums);
            for (pick, player) in scratch.picks.iter_mut().zip(players).rev() {
                *pick = if *pick + 1 == player.classes.len() { 0 } else { *pick + 1 };
                if *pick != 0 {
                    break;
                }
            }
        }
        for (seat, by_entry) in scratch.by_entry.iter().enumerate() {
            share_among_hands(&players[seat], by_entry, &mut sums.by_hand[seat]);
        }
        sums
    }

    #[inline]
    fn count_choice(&self, scratch: &mut Scratch<'a>, sums: &mut Sums) {
        let Scratch { picks, shapes, choices, outcomes, by_entry } = scratch;
        let class = |seat: usize| &self.players[seat].classes[picks[seat]];
        let seats = 0..picks.len();
        let needed = self.view.marked_needed();
        if seats.clone().all(|seat| usize::from(class(seat).shape.marked_cards) < needed) {
            return;
        }
        let (mut later, mut contested) = (CardSet::EMPTY, CardSet::EMPTY);
        for seat in seats.clone().rev() {
            let ranks = class(seat).ranks();
            (shapes[seat], choices[seat].affects_later) = (class(seat).shape, ranks.meets(later));
            (contested, later) = (contested | (ranks & later), later | ranks);
        }
        for seat in seats.clone() {
            choices[seat].entries = &self.players[seat].entries[class(seat).list(contested)];
        }
        let weight = weight_of_deals(choices, CardSet::EMPTY, self.stop);
        if weight == 0.0 {
            return;
        }
        self.view.count(self.path, shapes, outcomes);
        // The other views only correct the deals that this one counts.
        let deals = f64::from(self.view.suit.is_none());
        sums.weight += weight * deals;

        for seat in seats {
            let outcome = std::mem::take(&mut outcomes[seat]);
            sums.outcomes[seat].add(&outcome, weight);
            let Some(by_entry) = by_entry.get_mut(seat) else { continue };
            let (all, each) = (choices[seat], HandSums { weight: deals, parts: outcome.parts });
            for (entry, sum) in
                all.entries.chunks(1).zip(&mut by_entry[class(seat).list(contested)])
            {
                choices[seat].entries = entry;
                sum.add(&each, weight_of_deals(choices, CardSet::EMPTY, self.stop));
            }
            choices[seat] = all;
        }
    }
}

/// Gives each hand its share, by weight, of the sums of every entry that it was merged into.
fn share_among_hands(player: &Classes, by_entry: &[HandSums], by_hand: &mut [HandSums]) {
    for class in &player.classes {
        for entry in
            class.all_lists().filter(|&at| by_entry[at].weight != 0.0 || by_entry[at].parts != 0.0)
        {
            let merged = player.entries[entry];
            for hand in
                player.entries[class.hands()].iter().filter(|h| h.cards.contains(merged.cards))
            {
                by_hand[hand.cards.hole().index()]
                    .add(&by_entry[entry], hand.weight / merged.weight);
            }
        }
    }
}

//! Boards up to a renaming of the suits.

use super::Deck;
use crate::Card;
use crate::evaluator::ranks_of;

/// A board that stands for all those that differ from it only in the names of the suits.
#[derive(Clone, Copy, Debug)]
pub struct Orbit<const N: usize> {
    /// The cards, highest first.
    pub cards: [Card; N],
    /// How many boards it stands for.
    pub size: i64,
}

/// The suit-distinct boards of `N` cards: 1,755 of three and 134,459 of five.
pub fn distinct_boards<const N: usize>() -> Vec<Orbit<N>> {
    orbits(Deck::FULL, 0)
}

/// The same from any deck. The first `fixed` suits keep their names.
pub(super) fn orbits<const N: usize>(deck: Deck, fixed: usize) -> Vec<Orbit<N>> {
    let mut sets_by_size = vec![Vec::new(); 14];
    for ranks in (0..1 << 13).filter(|ranks| ranks & !deck.ranks() == 0) {
        sets_by_size[ranks.count_ones() as usize].push(ranks);
    }
    let mut orbits = Vec::new();
    extend(&sets_by_size, fixed, &mut Vec::new(), N, &mut orbits);
    orbits
}

/// Chooses each suit's set of ranks in descending order, which picks one board of each orbit.
fn extend<const N: usize>(
    sets_by_size: &[Vec<u16>],
    fixed: usize,
    suits: &mut Vec<u16>,
    cards_left: usize,
    orbits: &mut Vec<Orbit<N>>,
) {
    if suits.len() == 4 {
        return orbits.push(orbit(suits, fixed));
    }
    let fewest = if suits.len() == 3 { cards_left } else { 0 };
    let highest = suits.last().copied().filter(|_| suits.len() > fixed).unwrap_or(u16::MAX);
    for size in fewest..=cards_left {
        for &ranks in sets_by_size[size].iter().take_while(|&&ranks| ranks <= highest) {
            suits.push(ranks);
            extend(sets_by_size, fixed, suits, cards_left - size, orbits);
            suits.pop();
        }
    }
}

fn orbit<const N: usize>(suits: &[u16], fixed: usize) -> Orbit<N> {
    let mut cards = [Card::DECK[0]; N];
    let held = (0..4).flat_map(|suit| ranks_of(suits[suit]).map(move |rank| Card::new(rank, suit)));
    cards.iter_mut().zip(held).for_each(|(slot, card)| *slot = card);
    cards.sort_unstable_by(|a, b| b.cmp(a));
    // Swapping suits that hold the same ranks gives the same board.
    let orders = |suits: &[u16]| (1..=suits.len() as i64).product::<i64>();
    let repeats: i64 = suits[fixed..].chunk_by(u16::eq).map(orders).product();
    Orbit { cards, size: orders(&suits[fixed..]) / repeats }
}

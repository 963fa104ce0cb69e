//! Whether every player can be given a hand, with no card twice.
//!
//! A search would try billions of kickers before it saw that nine players cannot each hold an ace
//! or a king. So each card gets a random vector, with an entry for each card of a deal. The
//! determinant of a deal's vectors is zero if a card comes twice, and almost surely not otherwise.
//! The sum of all deals' determinants can be found a player at a time, in milliseconds. It misses a
//! deal with a chance of about 1e-17.

use super::Player;
use super::card_set::CardSet;
use crate::Generator;

const PRIME: u64 = (1 << 61) - 1;
const PURPOSE: u64 = u64::from_be_bytes(*b"equity\0\x02");

pub(super) fn can_be_dealt(players: &[Player]) -> bool {
    let first_free = |used: CardSet, player: &Player| {
        player.0.iter().find(|hand| !hand.cards.meets(used)).map(|hand| used | hand.cards)
    };
    players.iter().try_fold(CardSet::EMPTY, first_free).is_some()
        || sum_of_determinants(players) != 0
}

fn sum_of_determinants(players: &[Player]) -> u64 {
    let mut generator = Generator::new(0, PURPOSE, 0);
    let mut random = || (u64::from(generator.word()) << 32 | u64::from(generator.word())) % PRIME;
    let size = 2 * players.len();
    let vectors = [(); 52].map(|_| (0..size).map(|_| random()).collect::<Vec<_>>());
    let pairs: Vec<_> = (0..size).flat_map(|j| (0..j).map(move |i| (i, j))).collect();

    // Each player's 2 by 2 determinants, for each pair of columns. A random factor keeps one hand
    // from cancelling another.
    let mut minors = vec![vec![0; pairs.len()]; players.len()];
    for (player, minors) in players.iter().zip(&mut minors) {
        for (hole, _) in player.hands() {
            let [a, b] = hole.cards().map(|card| &vectors[usize::from(card.id())]);
            let factor = random();
            for (sum, &(i, j)) in minors.iter_mut().zip(&pairs) {
                let minor = times(a[i], b[j]) + PRIME - times(a[j], b[i]);
                *sum = (*sum + times(factor, minor)) % PRIME;
            }
        }
    }

    // Laplace's expansion, two rows at a time, by the set of columns that earlier players took.
    let mut sums = vec![0; 1 << size];
    sums[0] = 1;
    for taken in (0..sums.len() - 1).filter(|taken| taken.count_ones() % 2 == 0) {
        let (earlier, minors) = (sums[taken], &minors[taken.count_ones() as usize / 2]);
        for (&minor, &(i, j)) in minors.iter().zip(&pairs) {
            let columns = 1 << i | 1 << j;
            if taken & columns == 0 {
                let between = (taken & ((1 << j) - (1 << i))).count_ones();
                let term = times(earlier, if between % 2 == 0 { minor } else { PRIME - minor });
                sums[taken | columns] = (sums[taken | columns] + term) % PRIME;
            }
        }
    }
    sums[sums.len() - 1]
}

fn times(a: u64, b: u64) -> u64 {
    // 2^61 is 1 modulo the prime, which spares a 128-bit division.
    let product = u128::from(a) * u128::from(b);
    ((product >> 61) as u64 + (product as u64 & PRIME)) % PRIME
}

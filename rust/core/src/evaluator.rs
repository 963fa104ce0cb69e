//! The strength of five to seven cards, by table lookup.
//!
//! A hand with a flush is looked up by the ranks in that suit: seven cards cannot also hold a full
//! house or quads. Any other hand is looked up by its rank counts, through a perfect hash. The
//! tables are generated on first use: five-card hands are sorted by the rules of poker, and a
//! larger hand takes the best of the hands with one card fewer.

use std::sync::LazyLock;

use crate::perfect_hash::PerfectHash;
use crate::{Card, Category, Error, Hand, Strength};

const SLOTS: usize = 1 << 17;
const RANK_SETS: usize = 1 << 13;

/// The evaluator's tables.
pub struct Evaluator {
    hash: PerfectHash<{ 1 << 14 }, SLOTS>,
    by_rank_counts: [u16; SLOTS],
    by_flush_ranks: [u16; RANK_SETS],
}

/// The strength of the best five of five to seven distinct cards.
pub fn evaluate(cards: &[Card]) -> Result<Strength, Error> {
    match cards.len() {
        5..=7 => Ok(Hand::new(cards)?.strength()),
        size => Err(Error::HandSize(size)),
    }
}

impl Evaluator {
    /// The one evaluator of the process.
    #[inline]
    pub fn get() -> &'static Evaluator {
        static EVALUATOR: LazyLock<Box<Evaluator>> = LazyLock::new(Evaluator::generate);
        &EVALUATOR
    }

    /// The strength of the best five cards. It is meaningless for fewer than five.
    #[inline(always)]
    pub fn strength(&self, hand: Hand) -> Strength {
        match hand.flush_suit() {
            Some(suit) => self.flush_strength(hand.ranks_in(suit)),
            None => self.rank_strength(hand.rank_counts()),
        }
    }

    /// The strength of five to seven cards as if they held no flush.
    #[inline(always)]
    pub(crate) fn rank_strength(&self, rank_counts: u64) -> Strength {
        Strength(self.by_rank_counts[self.hash.slot(rank_counts)])
    }

    /// The strength of five to seven cards of one suit.
    #[inline(always)]
    pub(crate) fn flush_strength(&self, ranks: u16) -> Strength {
        Strength(self.by_flush_ranks[usize::from(ranks) % RANK_SETS])
    }

    fn generate() -> Box<Self> {
        let keys: Vec<u64> = (5..=7).flat_map(rank_multisets).collect();
        let mut tables = Box::new(Self {
            hash: PerfectHash::new(&keys),
            by_rank_counts: [0; SLOTS],
            by_flush_ranks: [0; RANK_SETS],
        });

        let fives = rank_multisets(5);
        let mut hands: Vec<_> = fives.iter().map(|&counts| (counts, false)).collect();
        hands.extend(fives.iter().filter(|&&c| rank_set(c).count_ones() == 5).map(|&c| (c, true)));
        hands.sort_by_cached_key(|&(counts, suited)| five_card_order(counts, suited));
        for (strength, (counts, suited)) in (1..).zip(hands) {
            match suited {
                true => tables.by_flush_ranks[usize::from(rank_set(counts))] = strength,
                false => tables.by_rank_counts[tables.hash.slot(counts)] = strength,
            }
        }

        for &counts in &keys[fives.len()..] {
            let smaller = ranks_of(rank_set(counts)).map(|rank| counts - (1 << (4 * rank)));
            let best = smaller.fold(0, |best, counts| best.max(tables.rank_strength(counts).0));
            tables.by_rank_counts[tables.hash.slot(counts)] = best;
        }
        for ranks in (0..RANK_SETS as u16).filter(|ranks| matches!(ranks.count_ones(), 6 | 7)) {
            let smaller = ranks_of(ranks).map(|rank| ranks ^ 1 << rank);
            let best = smaller.fold(0, |best, ranks| best.max(tables.flush_strength(ranks).0));
            tables.by_flush_ranks[usize::from(ranks)] = best;
        }
        tables
    }
}

/// The rank counts (four bits a rank) of every way to hold this many cards.
pub(crate) fn rank_multisets(cards: u64) -> Vec<u64> {
    fn extend(counts: u64, rank: usize, cards: u64, found: &mut Vec<u64>) {
        if cards == 0 {
            found.push(counts);
        } else if rank < 13 {
            for count in 0..=cards.min(4) {
                extend(counts | count << (4 * rank), rank + 1, cards - count, found);
            }
        }
    }
    let mut found = Vec::new();
    extend(0, 0, cards, &mut found);
    found
}

/// The ranks in a set of one bit a rank, lowest first.
#[inline(always)]
pub(crate) fn ranks_of(mut ranks: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let rank = (ranks != 0).then(|| ranks.trailing_zeros() as usize);
        ranks &= ranks.wrapping_sub(1);
        rank
    })
}

fn rank_set(counts: u64) -> u16 {
    (0..13).map(|rank| u16::from(counts >> (4 * rank) & 0xf != 0) << rank).sum()
}

/// The rules of poker as a sort key: the category, then the ranks, largest group first.
fn five_card_order(counts: u64, suited: bool) -> (Category, [(u8, u8); 5]) {
    const WHEEL: u16 = 0b1_0000_0000_1111;
    let ranks = rank_set(counts);
    let mut groups = [(0, 0); 5];
    for (group, rank) in groups.iter_mut().zip(ranks_of(ranks)) {
        let ace_is_low = ranks == WHEEL && rank == 12;
        *group = ((counts >> (4 * rank) & 0xf) as u8, if ace_is_low { 1 } else { rank as u8 + 2 });
    }
    groups.sort_unstable_by(|a, b| b.cmp(a));
    let straight = ranks == WHEEL || ranks >> ranks.trailing_zeros() == 0b11111;
    let category = match (groups[0].0, groups[1].0) {
        (4, _) => Category::FourOfAKind,
        (3, 2) => Category::FullHouse,
        (3, _) => Category::ThreeOfAKind,
        (2, 2) => Category::TwoPair,
        (2, _) => Category::Pair,
        _ if straight && suited => Category::StraightFlush,
        _ if suited => Category::Flush,
        _ if straight => Category::Straight,
        _ => Category::HighCard,
    };
    (category, groups)
}

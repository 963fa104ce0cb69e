//! The baseline: the tightest loop over runouts and dealer hands, for any evaluator.

use showdown_core::Card;

use crate::evaluators::Evaluate;

/// The default ruleset's blind payouts in chips, from a straight up.
const BLIND_PAYOUTS: [i64; 6] = [10, 15, 30, 100, 500, 5000];
const ANTE: i64 = 10;
const FOLD: i64 = -2 * ANTE * 990;

/// Evaluates every dealer hand of a spot under the default ruleset.
pub struct BruteForce<E: Evaluate> {
    evaluator: E,
    deck: [E::Card; 52],
    /// The weakest pair, then the weakest hand of each line of the paytable.
    pair: E::Strength,
    paying: [E::Strength; 6],
}

impl<E: Evaluate> BruteForce<E> {
    pub fn new(evaluator: E) -> Self {
        let deck = Card::DECK.map(|card| evaluator.card(card));
        let strength = |text: &str| {
            let cards = showdown_core::parse_cards(text).expect("these are cards").into_iter();
            let add = |hand, card| evaluator.add(hand, evaluator.card(card));
            evaluator.strength(cards.fold(evaluator.empty(), add))
        };
        let weakest =
            ["Ac2d3h4s5c", "7c5c4c3c2c", "2c2d2h3c3d", "2c2d2h2s3c", "Ac2c3c4c5c", "AcKcQcJcTc"];
        let (pair, paying) = (strength("2c2d3h4s5c"), weakest.map(strength));
        Self { evaluator, deck, pair, paying }
    }

    /// The evaluator's own number for a hand of card ids.
    #[inline(always)]
    pub fn strength(&self, ids: &[u8]) -> E::Strength {
        self.evaluator.strength(self.sum(self.evaluator.empty(), ids))
    }

    /// The chip sums of a raise and of a fold. The first two cards are the hole.
    pub fn river(&self, ids: &[u8; 7]) -> [i64; 2] {
        let board = self.sum(self.evaluator.empty(), &ids[2..]);
        let [ante_and_blind, play] = self.showdowns(board, &ids[..2], &self.unseen::<45>(ids));
        [ante_and_blind + play, FOLD]
    }

    /// The chip sums of a raise and of a check.
    pub fn flop(&self, ids: &[u8; 5]) -> [i64; 2] {
        let (flop, unseen) = (self.sum(self.evaluator.empty(), &ids[2..]), self.unseen::<47>(ids));
        let (mut raise, mut check) = (0, 0);
        for turn in 0..47 {
            let with_turn = self.evaluator.add(flop, unseen[turn]);
            for river in 0..turn {
                let board = self.evaluator.add(with_turn, unseen[river]);
                let mut left = unseen;
                left[turn] = left[46];
                left[river] = left[45];
                let left = left.first_chunk().expect("45 are left");
                let [ante_and_blind, play] = self.showdowns(board, &ids[..2], left);
                raise += ante_and_blind + 2 * play;
                check += FOLD.max(ante_and_blind + play);
            }
        }
        [raise, check]
    }

    /// The chips of the ante and the blind, and of a play bet of one ante.
    #[inline(always)]
    fn showdowns(&self, board: E::Hand, hole: &[u8], unseen: &[E::Card; 45]) -> [i64; 2] {
        let player = self.evaluator.strength(self.sum(board, hole));
        // Evaluating first and counting afterwards lets the counting use vector instructions.
        let mut dealers = [player; 990];
        for first in 1..45 {
            let with_first = self.evaluator.add(board, unseen[first]);
            let dealers = &mut dealers[first * (first - 1) / 2..][..first];
            for (dealer, &second) in dealers.iter_mut().zip(unseen) {
                *dealer = self.evaluator.strength(self.evaluator.add(with_first, second));
            }
        }
        let (mut wins, mut losses, mut unqualified) = (0i16, 0i16, 0i16);
        for dealer in dealers {
            wins += i16::from(dealer < player);
            losses += i16::from(dealer > player);
            unqualified += i16::from(dealer < self.pair);
        }
        let [wins, losses, unqualified] = [wins, losses, unqualified].map(i64::from);
        let antes =
            if player >= self.pair { wins - unqualified - losses } else { unqualified - 990 };
        let line = self.paying.iter().rposition(|&weakest| player >= weakest);
        let blind = line.map_or(0, |line| BLIND_PAYOUTS[line]);
        [ANTE * (antes - losses) + blind * wins, ANTE * (wins - losses)]
    }

    #[inline(always)]
    fn sum(&self, hand: E::Hand, ids: &[u8]) -> E::Hand {
        ids.iter().fold(hand, |hand, &id| self.evaluator.add(hand, self.deck[usize::from(id)]))
    }

    #[inline(always)]
    fn unseen<const N: usize>(&self, seen: &[u8]) -> [E::Card; N] {
        let mut left = seen.iter().fold((1u64 << 52) - 1, |left, id| left & !(1 << id));
        std::array::from_fn(|_| {
            let card = self.deck[left.trailing_zeros() as usize];
            left &= left - 1;
            card
        })
    }
}

//! Equity from a seeded sample of deals.
//!
//! Dealing every player at once and starting again after a clash would almost never finish a table
//! of tight ranges. So each player in turn draws from the hands that are left, and the deal is
//! weighted by how much of each range was left. That gives every deal its true share.

use std::ops::Range;

use super::card_set::CardSet;
use super::sums::{HandSums, Outcomes, POT, Sums, add_showdown, in_pieces};
use super::{Equity, EquityError, MAX_PLAYERS, Options, Player, Spot};
use crate::{Card, Evaluator, Generator, Hole, Stop};

const PURPOSE: u64 = u64::from_be_bytes(*b"equity\0\x01");
/// A board costs less than a deal of hands, and varies the result more.
const BOARDS_PER_DEAL: usize = 8;

pub(super) fn sample(spot: &Spot, options: &Options, stop: &Stop) -> Result<Equity, EquityError> {
    let mut seats: Vec<_> = spot.players.iter().map(Dealer::new).enumerate().collect();
    // The weights vary least if the narrowest ranges draw first.
    seats.sort_by_key(|(_, dealer)| dealer.holes.len());
    let boards = if spot.board.len() == 5 { 1 } else { BOARDS_PER_DEAL };
    let sampler = Sampler { spot, options, seats, boards, stop };
    let (mut sums, mut spreads) = (Sums::new(spot, options.by_hand), Spreads::default());
    for (more_sums, more_spreads) in in_pieces(options.samples, 2048, |piece| sampler.sample(piece))
    {
        sums.add(&more_sums);
        let pairs = spreads.as_flattened_mut().iter_mut().zip(more_spreads.as_flattened());
        pairs.for_each(|(sum, more)| *sum += more);
    }
    // Unequal weights make the sample worth fewer deals, and a few deals misjudge their own error.
    let effective = sums.weight * sums.weight / spreads[0][0];
    if effective.is_nan() || effective < 100f64.min(options.samples as f64 / 10.0) {
        return Err(EquityError::TooFewDeals);
    }
    let found = sums.equity(spot, boards as f64);
    let error = |(mean, [ones, shares, squares]): (&f64, [f64; 3])| {
        let seen = (squares - 2.0 * mean * shares + mean * mean * ones).max(0.0).sqrt();
        // What n deals never showed can still have a chance of 3 / n, which is to be two errors.
        (seen / sums.weight).max(1.5 / effective)
    };
    let standard_errors = found.equities.iter().zip(spreads).map(error).collect();
    Ok(Equity { standard_errors, samples: options.samples, ..found })
}

/// For each player, the sums of a deal's squared weight times 1, the share and the squared share.
type Spreads = [[f64; 3]; MAX_PLAYERS];

struct Sampler<'a> {
    spot: &'a Spot,
    options: &'a Options,
    /// In the order in which they draw.
    seats: Vec<(usize, Dealer)>,
    boards: usize,
    stop: &'a Stop,
}

impl Sampler<'_> {
    fn sample(&self, deals: Range<u64>) -> (Sums, Spreads) {
        let mut generator = Generator::new(self.options.seed, PURPOSE, deals.start);
        let (mut sums, mut spreads) =
            (Sums::new(self.spot, self.options.by_hand), Spreads::default());
        let mut holes = vec![self.seats[0].1.holes[0]; self.seats.len()];
        let mut drawn = Vec::with_capacity(2 * holes.len());
        for _ in deals.take_while(|_| !self.stop.is_requested()) {
            drawn.clear();
            let weight = self.seats.iter().try_fold(1.0, |weight, (seat, dealer)| {
                let (hole, share_left) = dealer.draw(&drawn, &mut generator)?;
                holes[*seat] = hole;
                drawn.extend(hole.cards());
                Some(weight * share_left)
            });
            let Some(weight) = weight else { continue };
            let outcomes = self.play(&holes, CardSet::of(&drawn), &mut generator);
            sums.weight += weight;
            for (seat, (outcome, hole)) in outcomes.iter().zip(&holes).enumerate() {
                sums.outcomes[seat].add(outcome, weight);
                let share = outcome.parts / (POT as f64 * self.boards as f64);
                for (sum, power) in spreads[seat].iter_mut().zip([1.0, share, share * share]) {
                    *sum += weight * weight * power;
                }
                if let Some(by_hand) = sums.by_hand.get_mut(seat) {
                    by_hand[hole.index()]
                        .add(&HandSums { weight: 1.0, parts: outcome.parts }, weight);
                }
            }
        }
        (sums, spreads)
    }

    fn play(&self, holes: &[Hole], held: CardSet, generator: &mut Generator) -> Outcomes {
        let (evaluator, mut outcomes) = (Evaluator::get(), Outcomes::default());
        let shown = self.spot.board.hand();
        let (mut deck, mut size) = (Card::DECK, 0);
        for card in (held | self.spot.board | self.spot.dead).rest().cards() {
            deck[size] = card;
            size += 1;
        }
        let (to_come, mut strengths) = (5 - self.spot.board.len(), [0; MAX_PLAYERS]);
        for _ in 0..self.boards {
            generator.shuffle_front(&mut deck[..size], to_come);
            let board = deck[..to_come].iter().fold(shown, |board, &card| board + card);
            for (strength, hole) in strengths.iter_mut().zip(holes) {
                *strength = evaluator.strength(board + hole.hand()).value();
            }
            add_showdown(&mut outcomes, &strengths[..holes.len()], 1.0);
        }
        outcomes
    }
}

/// Draws from one range. Its weights are integers, so that taking some away leaves no rounding.
struct Dealer {
    holes: Vec<Hole>,
    /// The weight of each hole and all before it.
    running: Vec<u64>,
    by_card: [u64; 52],
    by_cards: Vec<[u64; 52]>,
}

impl Dealer {
    fn new(player: &Player) -> Self {
        let heaviest = player.0.iter().fold(0.0, |most, hand| hand.weight.max(most));
        let holes = player.hands().map(|(hole, _)| hole).collect();
        let mut dealer =
            Self { holes, running: Vec::new(), by_card: [0; 52], by_cards: vec![[0; 52]; 52] };
        for (hand, hole) in player.0.iter().zip(&dealer.holes) {
            let weight = (hand.weight / heaviest * (1u64 << 52) as f64) as u64;
            let [a, b] = hole.cards().map(|card| usize::from(card.id()));
            dealer.running.push(dealer.running.last().unwrap_or(&0) + weight);
            for (card, other) in [(a, b), (b, a)] {
                dealer.by_card[card] += weight;
                dealer.by_cards[card][other] = weight;
            }
        }
        dealer
    }

    /// A hole without the `used` cards, and the share of the range that those leave, if any.
    fn draw(&self, used: &[Card], generator: &mut Generator) -> Option<(Hole, f64)> {
        let total = self.running[self.running.len() - 1];
        let mut left = total;
        for (place, card) in used.iter().enumerate() {
            let with = &self.by_cards[usize::from(card.id())];
            left += used[..place].iter().map(|other| with[usize::from(other.id())]).sum::<u64>();
            left -= self.by_card[usize::from(card.id())];
        }
        let used = CardSet::of(used);
        let is_free = |hole: &Hole| !CardSet::of(&hole.cards()).meets(used);
        let mut below = |bound: u64| {
            let bits = u64::from(generator.word()) << 32 | u64::from(generator.word());
            ((u128::from(bits) * u128::from(bound)) >> 64) as u64
        };
        let hole = if left > total / 16 {
            let mut any = || {
                let point = below(total);
                self.holes[self.running.partition_point(|&sum| sum <= point)]
            };
            std::iter::repeat_with(&mut any).find(is_free)?
        } else {
            // Most draws would be refused, so walk along the free holes.
            let (mut point, mut before) = (below(left), 0);
            let mut holes = self.holes.iter().zip(&self.running);
            *holes.find_map(|(hole, &sum)| {
                point += if is_free(hole) { 0 } else { sum - before };
                before = sum;
                (sum > point).then_some(hole)
            })?
        };
        Some((hole, left as f64 / total as f64))
    }
}

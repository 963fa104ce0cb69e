//! Seeded endgames whose ranges come from a hand played up to the turn or the river.
//!
//! Each starts from the ranges of a common preflop pot. On the flop and the turn, a rule of thumb
//! then keeps the hands that would have bet, checked or called: strong hands and draws go on, and
//! weak ones fold or sometimes bluff. The rule need not be good poker, as the prompt shows the result.

use super::{Size, Stakes};
use crate::range::matchup::holdings_on;
use crate::range::{Class, Suits};
use crate::{Card, Generator, Hand, Hole, Range};

/// Apart from the purposes of the other games.
const RIVER_PURPOSE: u64 = 0x656e_6467_616d_6501;
const TURN_PURPOSE: u64 = 0x656e_6467_616d_6502;
const BIG_BLIND: f64 = 10.0;
/// Fewer hands than this leave nothing to read.
const FEWEST_HANDS: usize = 24;
/// In both ranges of a turn, whose key takes time in proportion to them.
const MOST_TURN_HANDS: usize = 400;

#[derive(Clone, Copy)]
struct Preflop {
    /// The first to act after the flop, then the second.
    seats: [&'static str; 2],
    ranges: [&'static str; 2],
    /// 1 for a raise and a call, 2 for a three-bet, 3 for a four-bet.
    raises: usize,
    last_raiser: usize,
    /// In big blinds.
    pot: f64,
}

const EARLY_OPEN: &str = "55+,A3s+,K9s+,QTs+,JTs,T9s,AJo+,KQo,ATo:0.5,98s:0.5,87s:0.5";
const CUTOFF_OPEN: &str = "22+,A2s+,K6s+,Q8s+,J8s+,T8s+,97s+,87s,76s,65s,A9o+,KTo+,QTo+,JTo";
const BUTTON_OPEN: &str =
    "22+,A2s+,K3s+,Q5s+,J7s+,T7s+,96s+,86s+,75s+,65s,54s,A5o+,K9o+,Q9o+,J9o+,T9o";
const BUTTON_CALL: &str = "TT-33,JJ:0.5,AQs-A9s,A5s,KTs+,QTs+,JTs,T9s,98s,87s,76s:0.5,AQo,KQo:0.5";
const TIGHT_DEFENCE: &str =
    "JJ-22,AQs-A2s,K7s+,Q8s+,J8s+,T8s+,97s+,86s+,75s+,64s+,54s,AQo-ATo,KJo+,QJo";
const WIDE_DEFENCE: &str = "99-22,ATs-A2s,KJs-K2s,QTs-Q4s,J9s-J6s,T8s-T6s,96s+,85s+,74s+,64s+,53s+,AJo-A7o,KJo-K9o,Q9o+,J9o+,T9o,98o";
const BLIND_THREE_BET: &str = "88+,A9s+,A5s-A4s,KTs+,QTs+,JTs,T9s,AJo+,KQo,77:0.5,87s:0.5,76s:0.5";
const BUTTON_THREE_BET: &str = "TT+,AJs+,A5s-A3s,KTs+,QJs,AQo+,99:0.5,KQo:0.5,AJo:0.5,65s:0.5";
const CALL_THREE_BET: &str =
    "JJ-44,QQ:0.5,AQs-A8s,A5s,KTs+,QTs+,J9s+,T9s,98s,87s,76s,65s,AQo,KQo:0.5";
const FOUR_BET: &str = "QQ+,AK,JJ:0.5,AQs:0.5,A5s-A4s,KQs:0.5,AQo:0.5";
const CALL_FOUR_BET: &str = "QQ-88,AA:0.25,AQs-ATs,KJs+,JTs,AK:0.5,T9s:0.5";

#[rustfmt::skip]
const PREFLOPS: [Preflop; 10] = {
    const fn pot(seats: [&'static str; 2], ranges: [&'static str; 2], raises: usize, last_raiser: usize, pot: f64) -> Preflop {
        Preflop { seats, ranges, raises, last_raiser, pot }
    }
    [
        pot(["big blind", "button"], [WIDE_DEFENCE, BUTTON_OPEN], 1, 1, 5.5),
        pot(["big blind", "cutoff"], [WIDE_DEFENCE, CUTOFF_OPEN], 1, 1, 5.5),
        pot(["big blind", "lojack"], [TIGHT_DEFENCE, EARLY_OPEN], 1, 1, 5.5),
        pot(["small blind", "big blind"], [BUTTON_OPEN, WIDE_DEFENCE], 1, 0, 6.0),
        pot(["lojack", "button"], [EARLY_OPEN, BUTTON_CALL], 1, 0, 6.5),
        pot(["cutoff", "button"], [CUTOFF_OPEN, BUTTON_CALL], 1, 0, 6.5),
        pot(["small blind", "button"], [BLIND_THREE_BET, CALL_THREE_BET], 2, 0, 21.0),
        pot(["big blind", "cutoff"], [BLIND_THREE_BET, CALL_THREE_BET], 2, 0, 22.5),
        pot(["cutoff", "button"], [CALL_THREE_BET, BUTTON_THREE_BET], 2, 1, 16.5),
        pot(["cutoff", "button"], [FOUR_BET, CALL_FOUR_BET], 3, 0, 41.5),
    ]
};

/// The share of hands that take an action: of weak, middling, good and strong hands, then of draws.
type Shares = [f64; 5];
const BETS: Shares = [0.35, 0.25, 0.7, 1.0, 0.85];
const CHECKS: Shares = [0.75, 1.0, 0.7, 0.3, 0.5];
const CALLS: Shares = [0.0, 0.6, 1.0, 0.85, 1.0];

/// A hand up to the turn or the river.
#[derive(Clone, Debug)]
pub struct Story {
    /// The flop, the turn and perhaps the river, in that order.
    pub board: Vec<Card>,
    /// The first player's, then the second's. They say nothing of holes that the board blocks.
    pub ranges: [Range; 2],
    /// The chips from here on.
    pub stakes: Stakes,
    /// Where each player sits.
    pub seats: [&'static str; 2],
    /// The number of raises before the flop, and who made the last.
    pub preflop: (usize, usize),
    /// On each street since: who bet and how much, to be called. `None` if both checked.
    pub streets: Vec<Option<(usize, f64)>>,
}

impl Story {
    /// The river of this seed and index.
    pub fn river(seed: u64, index: u64) -> Self {
        Self::deal(Generator::new(seed, RIVER_PURPOSE, index), 5)
    }

    /// The turn of this seed and index.
    pub fn turn(seed: u64, index: u64) -> Self {
        Self::deal(Generator::new(seed, TURN_PURPOSE, index), 4)
    }

    fn deal(mut generator: Generator, board_size: usize) -> Self {
        loop {
            if let Some(story) = Self::try_deal(&mut generator, board_size) {
                return story;
            }
        }
    }

    fn try_deal(generator: &mut Generator, board_size: usize) -> Option<Self> {
        let preflop = pick(generator, &PREFLOPS);
        let mut ranges = preflop.ranges.map(|text| text.parse().expect("a valid range"));
        let mut deck = Card::DECK;
        generator.shuffle_front(&mut deck, 5);
        let board = deck[..board_size].to_vec();

        let (mut pot, mut leader) = (preflop.pot * BIG_BLIND, preflop.last_raiser);
        let streets = (3..board_size).map(|seen| {
            let bettor =
                pick(generator, &[Some(leader), Some(leader), Some(1 - leader), None, None]);
            let bet = whole_chips(pot * pick(generator, &[0.33, 0.5, 0.75]));
            ranges = after_street(&ranges, &board[..seen], leader, bettor, bet / pot);
            leader = bettor?;
            pot += 2.0 * bet;
            Some((leader, bet))
        });
        let streets = streets.collect();

        let stakes = if board_size == 5 { river_stakes } else { turn_stakes }(generator, pot);
        let ranges = ranges.map(|range| in_quarters(&range, cards(&board)));
        let [first, second] =
            ranges.each_ref().map(|range| holdings_on(cards(&board), range).len());
        let started_with = (stakes.stack + pot / 2.0) / BIG_BLIND;
        let is_fit = first.min(second) >= FEWEST_HANDS
            && (board_size == 5 || first + second <= MOST_TURN_HANDS)
            && (18.0..=200.0).contains(&started_with);
        let (seats, preflop) = (preflop.seats, (preflop.raises, preflop.last_raiser));
        is_fit.then_some(Self { board, ranges, stakes, seats, preflop, streets })
    }
}

fn river_stakes(generator: &mut Generator, pot: f64) -> Stakes {
    let stack = whole_chips(pot * pick(generator, &[0.75, 1.0, 1.5, 2.0, 2.0, 2.5, 3.0, 3.0]));
    let small = pick(generator, &[0.33, 0.5, 0.66]);
    let large = pick(generator, &[0.75, 1.0, 1.25, 1.5]);
    let both = [small, large];
    let sizes = pick(generator, &[&both[..1], &both[1..], &both, &both]);
    Stakes::new(pot, stack, &in_chips(sizes, pot, stack))
}

/// One or two sizes on the turn, and one on the river.
fn turn_stakes(generator: &mut Generator, pot: f64) -> Stakes {
    let stack = whole_chips(pot * pick(generator, &[1.25, 1.5, 2.0, 2.0, 2.5, 3.0]));
    let both = [pick(generator, &[0.33, 0.5]), pick(generator, &[0.75, 1.0, 1.25])];
    let sizes = pick(generator, &[&both[..1], &both[1..], &both]);
    let mut stakes = Stakes::new(pot, stack, &in_chips(sizes, pot, stack));
    stakes.bets[2] = vec![Size::Pots(pick(generator, &[0.5, 0.75, 1.0]))];
    stakes
}

fn in_chips(pots: &[f64], pot: f64, stack: f64) -> Vec<Size> {
    pots.iter().map(|size| Size::Chips(whole_chips(pot * size).min(stack))).collect()
}

fn pick<T: Copy>(generator: &mut Generator, choices: &[T]) -> T {
    choices[generator.below(choices.len() as u32) as usize]
}

fn whole_chips(chips: f64) -> f64 {
    (chips / 5.0).round() * 5.0
}

fn cards(board: &[Card]) -> Hand {
    Hand::new(board).expect("cards of one deck")
}

/// The ranges after a street on which `bettor` bet `size` pots and was called, or both checked.
fn after_street(
    ranges: &[Range; 2],
    board: &[Card],
    leader: usize,
    bettor: Option<usize>,
    size: f64,
) -> [Range; 2] {
    [0, 1].map(|player| {
        // The first player checks their whole range to a leader who acts after them.
        let declined = (player == 0 && leader == 0) || (player == 1 && bettor.is_none());
        let shares: Shares = std::array::from_fn(|kind| {
            let checks = if declined { CHECKS[kind] } else { 1.0 };
            match bettor {
                Some(bettor) if bettor == player => BETS[kind],
                Some(_) => checks * CALLS[kind],
                None => checks,
            }
        });
        // A larger bet takes a better hand to make or to call.
        let bar = if bettor.is_some() { 0.15 + 0.35 * size } else { 0.3 };
        narrowed(&ranges[player], &ranges[1 - player], board, shares, [bar, bar + 0.3, 0.87])
    })
}

/// `bars` are the shares of the opponent's range that a middling, good and strong hand beats.
fn narrowed(range: &Range, other: &Range, board: &[Card], shares: Shares, bars: [f64; 3]) -> Range {
    let (seen, mut narrowed) = (cards(board), Range::empty());
    let others = holdings_on(seen, other);
    let mut weaker = vec![0.0];
    others.iter().for_each(|other| weaker.push(weaker[weaker.len() - 1] + other.weight));
    let share = |hole: Hole, flush_draw: bool| {
        let strength = (seen + hole.hand()).strength();
        let beaten = weaker[others.partition_point(|other| other.strength < strength)];
        let kind = bars.iter().filter(|&&bar| beaten >= bar * weaker[others.len()]).count();
        if kind < 2 && (flush_draw || straight_draw(hole, board)) {
            shares[4]
        } else {
            shares[kind]
        }
    };
    let two_of_suit = |hole: &Hole| {
        let [a, b] = hole.cards().map(Card::suit);
        a == b && board.iter().filter(|card| card.suit() == a).count() >= 2
    };
    // Holes of a class play alike, which keeps the text short, unless both cards go toward a flush.
    for class in classes() {
        let mut plain = None;
        let live = |hole: &Hole| range.weight(*hole) > 0.0 && !hole.hand().overlaps(seen);
        for hole in class.holes().filter(live) {
            let share = match two_of_suit(&hole) {
                true => share(hole, true),
                false => *plain.get_or_insert_with(|| share(hole, false)),
            };
            narrowed.set(hole, range.weight(hole) * share);
        }
    }
    narrowed
}

fn classes() -> impl Iterator<Item = Class> {
    (0..169).map(|cell| {
        let (row, column) = (cell / 13, cell % 13);
        let suits = match row.cmp(&column) {
            std::cmp::Ordering::Less => Suits::Suited,
            std::cmp::Ordering::Equal => Suits::Any,
            std::cmp::Ordering::Greater => Suits::Offsuit,
        };
        Class { high: row.max(column), low: row.min(column), suits }
    })
}

/// Whether two or more ranks would give the hole a straight that the board would not have alone.
fn straight_draw(hole: Hole, board: &[Card]) -> bool {
    let ranks = |cards: &[Card]| cards.iter().fold(0u32, |ranks, card| ranks | 1 << card.rank());
    let straight = |ranks: u32| {
        let with_low_ace = ranks << 1 | ranks >> 12;
        (0..10).any(|lowest| with_low_ace >> lowest & 0b11111 == 0b11111)
    };
    let (shared, own) = (ranks(board), ranks(&hole.cards()));
    let outs = |rank: &u32| straight(shared | own | 1 << rank) && !straight(shared | 1 << rank);
    (0..13).filter(outs).count() >= 2
}

/// Scales the heaviest hole to 1, and rounds each weight to a quarter.
fn in_quarters(range: &Range, board: Hand) -> Range {
    let live = || range.holes().filter(|(hole, _)| !hole.hand().overlaps(board));
    let heaviest = live().map(|(_, weight)| weight).fold(0.0, f64::max);
    let mut rounded = Range::empty();
    live().for_each(|(hole, weight)| rounded.set(hole, (4.0 * weight / heaviest).round() / 4.0));
    rounded
}

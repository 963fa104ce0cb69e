//! The dealer's flushes against the player's hand. They depend on the cards of one suit alone.
//!
//! Two flushes share the board's cards and no others, so the highest card that plays decides, and
//! the dealer's lower flushes are those drawn from the cards below the player's highest. That is
//! one binomial coefficient, less the few holdings that make a straight flush.

use fearless_simd::prelude::*;
use fearless_simd::u16x8;

use super::lanes::{Bytes, Words, widen};
use super::places::Place;
use super::spot::choose;
use crate::evaluator::ranks_of;
use crate::{Category, Evaluator};

const RANK_SETS: usize = 1 << 13;
/// The ranks of each straight, from the wheel up.
pub(super) const STRAIGHTS: [u16; 10] =
    [0x100f, 0x1f, 0x3e, 0x7c, 0xf8, 0x1f0, 0x3e0, 0x7c0, 0xf80, 0x1f00];

/// The cards of the flush suit on a river, as one bit for each rank.
#[derive(Clone, Copy)]
pub(super) struct Suited {
    /// Three or more.
    pub board: u16,
    pub held: u16,
    pub unseen: u16,
}

impl Suited {
    #[inline(always)]
    pub fn player_has_flush(self) -> bool {
        (self.board | self.held).count_ones() >= 5
    }
}

/// The ways in which the dealer can make a flush.
#[derive(Clone, Copy)]
pub(super) struct Draws {
    /// The dealer's cards of the suit that are face up.
    shown: u16,
    /// Whether the dealer can hold two cards of the suit.
    can_hold_two: bool,
    /// For none, one and two hidden cards of the suit, the ways to complete a holding with a flush.
    ways: [i16; 3],
}

impl Draws {
    /// `on_board` and `shown` are of the suit. `hidden` of the dealer's cards are still to be drawn,
    /// from the unseen cards of the suit and from `offsuit` others.
    #[inline(always)]
    pub fn new(on_board: usize, shown: u16, hidden: usize, offsuit: usize) -> Self {
        let (suited, offsuit) = (shown.count_ones() as usize, offsuit as i64);
        let ways = |drawn: usize| match on_board + suited + drawn >= 5 {
            true => choose(offsuit, hidden as i64 - drawn as i64) as i16,
            false => 0,
        };
        Self { shown, can_hold_two: suited + hidden == 2, ways: [ways(0), ways(1), ways(2)] }
    }

    /// The flushes whose hidden cards of the suit are among these ranks.
    #[inline(always)]
    pub fn among(self, ranks: u16) -> i16 {
        let cards = ranks.count_ones() as i16;
        self.ways[0] + self.ways[1] * cards + self.ways[2] * ((cards * (cards - 1)) >> 1)
    }
}

/// The dealer's holdings that make a flush, counted against the player's hand.
#[derive(Clone, Copy)]
pub(super) struct Flushes {
    /// The first place of the player's kind of flush, or the lowest place if there is none.
    pub place: Place,
    pub below: i16,
    pub not_above: i16,
}

/// The holdings that make a straight flush with one board, as sets of ranks. The last entry is the
/// ranks that do it alone, and has `BOARD_PLAYS` if the board needs none. The others are two ranks
/// of which neither does it alone, or `NO_PAIR`.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
struct StraightFlushes([u16; 8]);

// Neither is in any set of ranks.
const NO_PAIR: u16 = 1 << 15;
const BOARD_PLAYS: u16 = 1 << 13;

impl StraightFlushes {
    fn new(board: u16) -> Self {
        let missing = STRAIGHTS.into_iter().map(|five| five & !board);
        let singles = missing.clone().fold(0, |singles, ranks| match ranks.count_ones() {
            0 => singles | BOARD_PLAYS,
            1 => singles | ranks,
            _ => singles,
        });
        let (mut pairs, mut found) = ([NO_PAIR; 8], 0);
        for pair in missing.filter(|ranks| ranks.count_ones() == 2 && ranks & singles == 0) {
            if !pairs.contains(&pair) {
                pairs[found] = pair;
                found += 1;
            }
        }
        // With `NO_PAIR` in it, the last entry is never taken for a pair.
        pairs[7] = singles | NO_PAIR;
        Self(pairs)
    }

    #[inline(always)]
    fn singles(&self) -> u16 {
        self.0[7]
    }

    /// The pairs that hold all of `required` and lie within `allowed`.
    #[inline(always)]
    fn pairs_between(&self, simd: impl Simd, required: u16, allowed: u16) -> i16 {
        let decided = u16x8::load_array(simd, self.0) & (required | !allowed);
        decided.simd_eq(required).to_bitmask().count_ones() as i16
    }
}

/// The straight flushes of each set of ranks on the board.
pub(super) struct FlushTable(Box<[StraightFlushes; RANK_SETS]>);

impl FlushTable {
    pub fn generate() -> Self {
        let mut table = vec![StraightFlushes::default(); RANK_SETS];
        for board in (0..RANK_SETS).filter(|board| matches!(board.count_ones(), 3..=5)) {
            table[board] = StraightFlushes::new(board as u16);
        }
        Self(table.try_into().unwrap_or_else(|_| unreachable!("the length is right")))
    }

    /// Counts against a player who has a flush or better.
    #[inline(always)]
    pub fn count(&self, simd: impl Simd, suited: Suited, draws: Draws) -> Flushes {
        let Suited { board, held, unseen } = suited;
        let straights = &self.0[usize::from(board) % RANK_SETS];
        if (held | BOARD_PLAYS) & straights.singles() != 0
            || straights.pairs_between(simd, 0, held) != 0
        {
            return against_straight_flush(suited, draws);
        }
        let (place, beaten, plays_board) = match suited.player_has_flush() {
            true => {
                // On a board of five, a card plays only if it is above the lowest of them.
                let lowest = if board.count_ones() == 5 { board & board.wrapping_neg() } else { 0 };
                (Place::FLUSH, (1 << (held | lowest | 1).ilog2()) - 1, held < lowest)
            }
            false => (Place::LOWEST, (1 << 13) - 1, false),
        };
        let allowed = beaten & !straights.singles();
        let straight = straights.pairs_between(simd, draws.shown, draws.shown | unseen & allowed);
        let flushes = draws.among(unseen & allowed) - i16::from(draws.can_hold_two) * straight;
        let not_above = if draws.shown & !allowed == 0 { flushes } else { 0 };
        Flushes { place, below: if plays_board { 0 } else { not_above }, not_above }
    }
}

/// [`FlushTable::count`] against a flush, in each lane, where the board has three or four cards of
/// the suit and allows no straight flush. Then nothing ties. `suited` is before the ranks `dealt`
/// come to the board, and a rank of 13 is no card.
#[inline(always)]
pub(super) fn below_without_straights<S: Simd>(
    suited: Suited,
    draws: Draws,
    dealt: [Bytes<S>; 2],
) -> Words<S> {
    let highest = (suited.held | 1).ilog2();
    let beaten = (1 << highest) - 1;
    // A true comparison is -1.
    let taken =
        dealt[0].simd_lt(highest as i8).to_vector() + dealt[1].simd_lt(highest as i8).to_vector();
    let cards = widen(taken + (suited.unseen & beaten).count_ones() as i8);
    let [none, one, two] = if draws.shown & !beaten == 0 { draws.ways } else { [0; 3] };
    cards * one + ((cards * (cards - 1)) >> 1) * two + none
}

/// One river in 3,000, so each holding is simply looked up.
#[cold]
fn against_straight_flush(Suited { board, held, unseen }: Suited, draws: Draws) -> Flushes {
    let evaluator = Evaluator::get();
    let player = evaluator.flush_strength(board | held);
    debug_assert!(player.category() >= Category::StraightFlush);
    let mut flushes = Flushes { place: Place::first(player.category()), below: 0, not_above: 0 };
    let mut add = |drawn: u16, ways: i16| {
        let dealer = evaluator.flush_strength(board | draws.shown | drawn);
        flushes.below += ways * i16::from(dealer < player);
        flushes.not_above += ways * i16::from(dealer <= player);
    };
    add(0, draws.ways[0]);
    for high in ranks_of(unseen).map(|rank| 1 << rank) {
        add(high, draws.ways[1]);
        ranks_of(unseen & (high - 1)).for_each(|low| add(high | 1 << low, draws.ways[2]));
    }
    flushes
}

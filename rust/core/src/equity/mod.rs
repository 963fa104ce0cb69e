//! Each player's share of the pot, if all hands go to the showdown.
//!
//! Neither boards nor hands are visited one by one:
//!
//! 1. Without flushes, only ranks matter. So all boards are first counted as if there were no
//!    flushes, a set of ranks at a time. Then each suit corrects the boards on which it makes a
//!    flush. No board has three cards of two suits, so the corrections add. Each of these five
//!    passes is a *view* of the deck, and the last card or two of a board lie in a vector's lanes.
//! 2. In one view many hands look alike: the 16 hands of ace-king are one *class* where only ranks
//!    matter, and four where one suit does. Boards are counted once for each choice of a class for
//!    every player, and weighted by the deals of those classes in which no card comes twice.
//! 3. Suits that nothing in the spot tells apart share one view.
//!
//! ```
//! use showdown_core::equity::{Options, Player, Spot};
//! use showdown_core::{CpuPath, Range, Stop, parse_cards};
//!
//! let [first, second] = ["AhKh", "QsQd"].map(|text| Player::from(&text.parse::<Range>().unwrap()));
//! let spot = Spot::new(&[&first, &second], &parse_cards("Qh7h2c")?, &[])?;
//! let found = spot.equity(CpuPath::detect(), &Options::default(), &Stop::default())?;
//! assert_eq!(found.equities[0], 253.0 / 990.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod batch;
mod card_set;
mod classes;
mod error;
mod exact;
mod known;
mod possible;
mod sampling;
mod sums;
mod tables;
mod tally;
mod view;

pub use error::EquityError;

use crate::range::{Class, Suits};
use crate::{Card, CpuPath, Hole, Range, Stop, check_distinct};
use card_set::CardSet;

/// The most players of a spot.
pub const MAX_PLAYERS: usize = 9;

/// A hand, or the part of some hands that they have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Weighted {
    cards: CardSet,
    weight: f64,
}

/// The hands that a player may hold. Those of the same two ranks lie together.
#[derive(Clone, Debug)]
pub struct Player(Vec<Weighted>);

impl From<Hole> for Player {
    fn from(hole: Hole) -> Self {
        Self(vec![Weighted { cards: CardSet::of(&hole.cards()), weight: 1.0 }])
    }
}

impl From<&Range> for Player {
    fn from(range: &Range) -> Self {
        let class = |high, low| Class { high, low, suits: Suits::Any };
        let classes =
            (0..13).rev().flat_map(|high| (0..=high).rev().map(move |low| class(high, low)));
        let mut hands = Vec::new();
        classes.flat_map(Class::holes).for_each(|hole| {
            if range.weight(hole) > 0.0 {
                let cards = CardSet::of(&hole.cards());
                hands.push(Weighted { cards, weight: range.weight(hole) });
            }
        });
        Self(hands)
    }
}

impl From<&Player> for Range {
    fn from(player: &Player) -> Self {
        let mut range = Range::empty();
        player.hands().for_each(|(hole, weight)| range.set(hole, weight));
        range
    }
}

impl Player {
    /// Each hand with its weight, highest ranks first.
    pub fn hands(&self) -> impl Iterator<Item = (Hole, f64)> {
        self.0.iter().map(|hand| (hand.cards.hole(), hand.weight))
    }

    /// The cards, if the player has only one hand.
    fn known(&self) -> Option<CardSet> {
        (self.0.len() == 1).then(|| self.0[0].cards)
    }

    fn by_ranks(&self) -> impl Iterator<Item = &[Weighted]> {
        self.0.chunk_by(|a, b| a.cards.rank_counts() == b.cards.rank_counts())
    }

    /// Whether the range stays the same if two suits change places.
    fn ignores_swap(&self, suits: [usize; 2]) -> bool {
        let swapped = |hand: &Weighted| Weighted { cards: hand.cards.swapped(suits), ..*hand };
        self.by_ranks().all(|hands| hands.iter().all(|hand| hands.contains(&swapped(hand))))
    }
}

/// How to find an equity.
#[derive(Clone, Debug)]
pub struct Options {
    /// Three or more players are sampled if the product of their numbers of hands is over this.
    /// `None` is a limit for each street, within which ordinary ranges take about a second.
    pub exact_limit: Option<f64>,
    /// How many deals of hands to sample.
    pub samples: u64,
    /// Fixes the sample.
    pub seed: u64,
    /// Whether to find [`Equity::by_hand`].
    pub by_hand: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { exact_limit: None, samples: 200_000, seed: 0, by_hand: false }
    }
}

/// What a spot is worth. Each list has an entry for each player.
#[derive(Clone, Debug, PartialEq)]
pub struct Equity {
    /// The expected share of the pot.
    pub equities: Vec<f64>,
    /// The chance of taking the whole pot.
    pub wins: Vec<f64>,
    /// The chance of splitting it.
    pub ties: Vec<f64>,
    /// Those of `equities`. They are zero just if the answer is exact.
    pub standard_errors: Vec<f64>,
    /// Zero if the answer is exact.
    pub samples: u64,
    /// The hands that can be dealt, best ranks first. It is empty unless it was asked for.
    pub by_hand: Vec<Vec<HandEquity>>,
}

/// One hand of a range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct HandEquity {
    pub hole: Hole,
    pub equity: f64,
    /// The chance that the player holds it, given the other ranges.
    pub frequency: f64,
}

/// Players, a board and dead cards.
#[derive(Clone, Debug)]
pub struct Spot {
    /// Without the hands that a known card rules out.
    players: Vec<Player>,
    board: CardSet,
    dead: CardSet,
}

fn check_sizes(players: usize, board: usize, dead: usize) -> Result<(), EquityError> {
    if !(2..=MAX_PLAYERS).contains(&players) {
        return Err(EquityError::PlayerCount(players));
    }
    if !matches!(board, 0 | 3..=5) {
        return Err(EquityError::BoardSize(board));
    }
    match 52 - 5 - 2 * players {
        most if dead > most => Err(crate::Error::TooManyDead { dead, most }.into()),
        _ => Ok(()),
    }
}

impl Spot {
    /// Checks the numbers of players and cards, and that no known card comes twice.
    pub fn new(players: &[&Player], board: &[Card], dead: &[Card]) -> Result<Self, EquityError> {
        check_sizes(players.len(), board.len(), dead.len())?;
        let held = players.iter().filter_map(|player| player.known()).flat_map(CardSet::cards);
        let known: Vec<Card> = held.chain([board, dead].concat()).collect();
        check_distinct(known.iter().copied())?;
        let known = CardSet::of(&known);
        let live = |(seat, player): (usize, &&Player)| {
            let is_live = |hand: &&Weighted| player.0.len() == 1 || !hand.cards.meets(known);
            let hands: Vec<_> = player.0.iter().filter(is_live).copied().collect();
            if hands.is_empty() { Err(EquityError::NoHand(seat + 1)) } else { Ok(Player(hands)) }
        };
        let players = players.iter().enumerate().map(live).collect::<Result<_, _>>()?;
        Ok(Self { players, board: CardSet::of(board), dead: CardSet::of(dead) })
    }

    /// Runs on the current rayon pool, unless the spot [is quick](Self::is_quick). The result has
    /// the same bits on every path and any number of threads.
    pub fn equity(
        &self,
        path: CpuPath,
        options: &Options,
        stop: &Stop,
    ) -> Result<Equity, EquityError> {
        if !possible::can_be_dealt(&self.players) {
            return Err(EquityError::NoDeal);
        }
        match self.is_exact(options) {
            true => Ok(exact::count(self, path, options, stop)),
            false => sampling::sample(self, options, stop),
        }
    }

    /// Whether the work is over in about a millisecond, and so stays on the caller's thread.
    pub fn is_quick(&self, options: &Options) -> bool {
        let most = if self.board.len() == 0 { 12.0 } else { 2000.0 };
        self.is_exact(options) && self.combinations() <= most
    }

    fn is_exact(&self, options: &Options) -> bool {
        let limit = options.exact_limit.unwrap_or(match self.board.len() {
            0 => 1e5,
            3 => 1e7,
            _ => 1e8,
        });
        // The upper bound keeps the numbering of the choices within 64 bits.
        self.players.len() == 2 || self.combinations() <= limit.clamp(1.0, 1e18)
    }

    fn combinations(&self) -> f64 {
        self.players.iter().map(|player| player.0.len() as f64).product()
    }
}

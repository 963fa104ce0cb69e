//! Two hole cards, and a weighted set of them that prints itself.

mod error;
pub(crate) mod matchup;
mod parser;

use std::fmt;

pub use error::RangeError;
pub use matchup::Holding;

use crate::card::rank_name;
use crate::{Card, Hand};

pub(crate) const HOLES: usize = 1326;

/// Two different cards, the higher first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hole([Card; 2]);

impl Hole {
    /// The hole of two cards in either order, unless they are the same card.
    pub fn new(a: Card, b: Card) -> Option<Self> {
        (a != b).then(|| Self([a.max(b), a.min(b)]))
    }

    /// All 1,326, in ascending order.
    pub fn all() -> impl Iterator<Item = Hole> {
        (1..52).flat_map(|high| (0..high).map(move |low| Self([Card::DECK[high], Card::DECK[low]])))
    }

    /// The higher card, then the lower.
    pub fn cards(self) -> [Card; 2] {
        self.0
    }

    /// The cards, to be added to a board.
    pub fn hand(self) -> Hand {
        Hand::from(self.0[0]) + self.0[1]
    }

    pub(crate) fn index(self) -> usize {
        let [high, low] = self.0.map(|card| usize::from(card.id()));
        high * (high - 1) / 2 + low
    }
}

impl fmt::Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0[0], self.0[1])
    }
}

/// Which of the holes of two ranks are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suits {
    Any,
    Suited,
    Offsuit,
    /// The suit of the higher card, and of the lower.
    Exactly(usize, usize),
}

/// Holes of two ranks: `TT`, `AK`, `AKs`, `AKo` or `AhKh`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub high: usize,
    pub low: usize,
    pub suits: Suits,
}

impl Class {
    pub fn holes(self) -> impl Iterator<Item = Hole> {
        let wanted = move |&(a, b): &(usize, usize)| match self.suits {
            Suits::Any => self.high != self.low || a > b,
            Suits::Suited => a == b,
            Suits::Offsuit => a != b,
            Suits::Exactly(high, low) => (a, b) == (high, low),
        };
        (0..16)
            .rev()
            .map(|suits| (suits / 4, suits % 4))
            .filter(wanted)
            .map(move |(a, b)| Hole([Card::new(self.high, a), Card::new(self.low, b)]))
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = match self.suits {
            Suits::Any => "",
            Suits::Suited => "s",
            Suits::Offsuit => "o",
            Suits::Exactly(high, low) => {
                return Hole([Card::new(self.high, high), Card::new(self.low, low)]).fmt(f);
            }
        };
        write!(f, "{}{}{suffix}", rank_name(self.high), rank_name(self.low))
    }
}

/// A weight from 0 to 1 for each hole.
///
/// ```
/// use showdown_core::Range;
///
/// let range: Range = "aa, kk, QQ : 0.5, AKs, AKo, 7h6h".parse()?;
/// assert_eq!(range.to_string(), "KK+,QQ:0.5,AK,7h6h");
/// # Ok::<(), showdown_core::RangeError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Range(Box<[f64; HOLES]>);

impl Range {
    pub(crate) fn empty() -> Self {
        Self(Box::new([0.0; HOLES]))
    }

    pub(crate) fn set(&mut self, hole: Hole, weight: f64) {
        self.0[hole.index()] = weight;
    }

    /// Zero for a hole that is not in the range.
    pub fn weight(&self, hole: Hole) -> f64 {
        self.0[hole.index()]
    }

    /// The holes in the range, with their weights.
    pub fn holes(&self) -> impl Iterator<Item = (Hole, f64)> {
        Hole::all().zip(self.0.iter().copied()).filter(|&(_, weight)| weight > 0.0)
    }

    /// Short text that is right for every hole that holds no card of `board`. No hole is named twice.
    pub fn text_on(&self, board: Hand) -> String {
        let mut printer = Printer { range: self, board, entries: Vec::new() };
        let pairs = (0..13).rev().map(|rank| Class { high: rank, low: rank, suits: Suits::Any });
        printer.row(pairs, |_| true);
        for high in (1..13).rev() {
            let row = |suits| (0..high).rev().map(move |low| Class { high, low, suits });
            let whole: Vec<bool> =
                row(Suits::Any).rev().map(|class| printer.shared_weight(class).is_some()).collect();
            printer.row(row(Suits::Any), |class| whole[class.low]);
            printer.row(row(Suits::Suited), |class| !whole[class.low]);
            printer.row(row(Suits::Offsuit), |class| !whole[class.low]);
        }
        printer.entries.join(",")
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text_on(Hand::EMPTY))
    }
}

impl fmt::Debug for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Range({self})")
    }
}

struct Printer<'a> {
    range: &'a Range,
    board: Hand,
    entries: Vec<String>,
}

impl Printer<'_> {
    fn live(&self, class: Class) -> impl Iterator<Item = Hole> + use<> {
        let board = self.board;
        class.holes().filter(move |hole| !hole.hand().overlaps(board))
    }

    /// The weight of the class, if all its holes have the same.
    fn shared_weight(&self, class: Class) -> Option<f64> {
        let mut weights = self.live(class).map(|hole| self.range.weight(hole));
        let first = weights.next().unwrap_or(0.0);
        weights.all(|weight| weight == first).then_some(first)
    }

    /// Prints the `wanted` of a row of classes, best first, joining neighbours of one weight.
    fn row(&mut self, classes: impl Iterator<Item = Class>, wanted: impl Fn(Class) -> bool) {
        let weight = |class| if wanted(class) { self.shared_weight(class) } else { Some(0.0) };
        let row: Vec<_> = classes.map(|class| (class, weight(class))).collect();
        for run in row.chunk_by(|a, b| a.1.is_some() && a.1 == b.1) {
            let (best, worst) = (run[0].0, run[run.len() - 1].0);
            match run[0].1 {
                None => self.live(best).for_each(|hole| self.push(hole, self.range.weight(hole))),
                Some(weight) if best == worst => self.push(best, weight),
                Some(weight) if best == row[0].0 => self.push(format_args!("{worst}+"), weight),
                Some(weight) => self.push(format_args!("{best}-{worst}"), weight),
            }
        }
    }

    fn push(&mut self, hands: impl fmt::Display, weight: f64) {
        if weight == 1.0 {
            self.entries.push(hands.to_string());
        } else if weight > 0.0 {
            self.entries.push(format!("{hands}:{weight}"));
        }
    }
}

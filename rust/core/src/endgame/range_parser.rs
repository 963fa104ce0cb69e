//! Reads the range syntax that solvers share.

use std::str::FromStr;

use super::range::{Class, Suits};
use super::{Error, Hole, Range};
use crate::Card;

/// Smaller weights would be lost in the rounding of sums over the range.
const MIN_WEIGHT: f64 = 1e-9;

const NOT_A_HAND: &str = "write hands as AA, AKs, AKo, AK, TT+, A2s+, JJ-55, AQs-A8s or AhKh";
const BAD_WEIGHT: &str = "a weight is 0, or a number from 1e-9 to 1, as in QQ:0.5";
const BAD_SPAN: &str = "a span runs between hands of one kind, as in JJ-55, AQs-A8s or T9s-65s";

/// The reason that an entry cannot be read.
type Parsed<T> = Result<T, &'static str>;

impl FromStr for Range {
    type Err = Error;

    /// Where entries name the same hole, the last one gives its weight.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut range = Range::empty();
        for entries in text.split(',') {
            let mut parser = Parser { rest: entries };
            while !parser.skip_spaces().is_empty() {
                let from_entry = parser.rest.trim_end();
                let (holes, weight) = parser.entry().map_err(|reason| Error::RangeSyntax {
                    entry: from_entry.chars().take(24).collect(),
                    reason,
                })?;
                holes.into_iter().for_each(|hole| range.set(hole, weight));
            }
        }
        if range.holes().next().is_none() { Err(Error::EmptyRange) } else { Ok(range) }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn entry(&mut self) -> Parsed<(Vec<Hole>, f64)> {
        let holes = self.holes()?;
        let weight = if self.take(":").is_some() { self.weight()? } else { 1.0 };
        // A space may stand for a comma, but `AAKK` is no two entries.
        if self.rest.starts_with(|next| !is_space(next)) {
            return Err(NOT_A_HAND);
        }
        Ok((holes, weight))
    }

    fn holes(&mut self) -> Parsed<Vec<Hole>> {
        let start = self.rest;
        if let Some(first) = self.card() {
            let hole = Hole::new(first, self.card().ok_or(NOT_A_HAND)?);
            return Ok(vec![hole.ok_or("a hand cannot hold one card twice")?]);
        }
        self.rest = start;
        let first = self.class()?;
        let last = match self.take("+-") {
            None => first,
            Some(0) if first.high == first.low => Class { high: 12, low: 12, ..first },
            Some(0) => Class { low: first.high - 1, ..first },
            Some(_) => self.class()?,
        };
        Ok(span(first, last)?.flat_map(Class::holes).collect())
    }

    fn class(&mut self) -> Parsed<Class> {
        let (a, b) = (self.rank().ok_or(NOT_A_HAND)?, self.rank().ok_or(NOT_A_HAND)?);
        let suits = self.take("so").map_or(Suits::Any, |at| [Suits::Suited, Suits::Offsuit][at]);
        if a == b && suits != Suits::Any {
            return Err("a pair is neither suited nor offsuit");
        }
        Ok(Class { high: a.max(b), low: a.min(b), suits })
    }

    fn card(&mut self) -> Option<Card> {
        Some(Card::new(self.rank()?, self.take("cdhs♣♦♥♠")? % 4))
    }

    fn rank(&mut self) -> Option<usize> {
        if let Some(rest) = self.skip_spaces().strip_prefix("10") {
            self.rest = rest;
            return Some(8);
        }
        self.take("23456789tjqka")
    }

    fn weight(&mut self) -> Parsed<f64> {
        let end = self.skip_spaces().find(is_space).unwrap_or(self.rest.len());
        let (number, rest) = self.rest.split_at(end);
        self.rest = rest;
        let allowed = |weight: &f64| *weight == 0.0 || (MIN_WEIGHT..=1.0).contains(weight);
        number.parse().ok().filter(allowed).ok_or(BAD_WEIGHT)
    }

    /// Takes the next character if it is among `choices`, and gives its place there.
    fn take(&mut self, choices: &str) -> Option<usize> {
        let mut characters = self.rest.trim_start_matches(is_space).chars();
        let next = characters.next()?.to_ascii_lowercase();
        let place = choices.chars().position(|choice| choice == next)?;
        self.rest = characters.as_str();
        Some(place)
    }

    fn skip_spaces(&mut self) -> &'a str {
        self.rest = self.rest.trim_start_matches(is_space);
        self.rest
    }
}

fn is_space(character: char) -> bool {
    // Pasted text brings a byte order mark, or a variation selector after a suit symbol.
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{fe0e}' | '\u{fe0f}')
}

/// The classes from one to another, which have the same top card or the same gap.
fn span(a: Class, b: Class) -> Parsed<impl Iterator<Item = Class>> {
    let (gap, other_gap) = (a.high - a.low, b.high - b.low);
    let same_top = a.high == b.high && gap > 0 && other_gap > 0;
    if a.suits != b.suits || !(same_top || gap == other_gap) {
        return Err(BAD_SPAN);
    }
    let class = move |low| Class { high: if same_top { a.high } else { low + gap }, low, ..a };
    Ok((a.low.min(b.low)..=a.low.max(b.low)).map(class))
}

//! Reads the range syntax that solvers share, and refuses what they read in different ways.

use std::collections::HashMap;
use std::str::FromStr;

use super::{Class, HOLES, Hole, Range, RangeError, Suits};
use crate::Card;

/// Smaller weights would be lost in the rounding of sums over the range.
const MIN_WEIGHT: f64 = 1e-9;

/// Every hand.
const RANDOM: &str = "random";

const NOT_A_HAND: &str = "write hands as AA, AKs, AKo, AK, TT+, A2s+, JJ-55, AQs-A8s or AhKh";
const BAD_WEIGHT: &str = "a weight is 0, or a number from 1e-9 to 1, as in QQ:0.5";
const BAD_SPAN: &str =
    "a span runs between hands of one kind, as in JJ-55, AQs-A8s, T9s-65s or AhKh-AhTh";
const BAD_GROUP: &str =
    "a group has one weight, a percentage that opens and closes it, as in [50]AKs,AQs[/50]";

/// The reason that an entry cannot be read.
type Parsed<T> = Result<T, String>;

impl FromStr for Range {
    type Err = RangeError;

    /// Where entries name the same hole, the one that lies within the others gives its weight.
    fn from_str(text: &str) -> Result<Self, RangeError> {
        let mut entries = entries(text)?;
        if let Some(error) = entries.iter_mut().find_map(|entry| entry.ambiguity.take()) {
            return Err(error);
        }
        entries.sort_by_key(|entry| entry.holes.len());
        // For each hole, the entries that name it and contain no other that does. Most have one.
        let mut first: Vec<Option<&Entry>> = vec![None; HOLES];
        let mut others: HashMap<Hole, Vec<&Entry>> = HashMap::new();
        let mut range = Range::empty();
        for entry in &entries {
            for &hole in &entry.holes {
                let Some(first) = first[hole.index()] else {
                    first[hole.index()] = Some(entry);
                    range.set(hole, entry.weight);
                    continue;
                };
                let others = others.entry(hole).or_default();
                if first.overrides(entry) || others.iter().any(|other| other.overrides(entry)) {
                    continue;
                }
                if first.weight != entry.weight {
                    return Err(RangeError::TwoWeights(
                        hole,
                        [first.text, entry.text].map(excerpt),
                    ));
                }
                others.push(entry);
            }
        }
        range.unless_empty()
    }
}

impl Range {
    /// Reads text as stored runs and dataset rows mean it: the last entry for a hole gives its
    /// weight, `98s+` is 98s alone, and every comma ends an entry.
    pub fn from_stored(text: &str) -> Result<Self, RangeError> {
        let mut range = Range::empty();
        for entry in entries(text)? {
            entry.holes.into_iter().for_each(|hole| range.set(hole, entry.weight));
        }
        range.unless_empty()
    }

    fn unless_empty(self) -> Result<Self, RangeError> {
        if self.holes().next().is_none() { Err(RangeError::Empty) } else { Ok(self) }
    }
}

struct Entry<'a> {
    text: &'a str,
    holes: Vec<Hole>,
    /// The same, as a bit for each hole's index.
    bits: [u64; HOLES.div_ceil(64)],
    weight: f64,
    /// Set if the writer may have meant something else.
    ambiguity: Option<RangeError>,
}

impl Entry<'_> {
    /// Whether this is a part of `other`, or says just the same.
    fn overrides(&self, other: &Entry) -> bool {
        (self.holes.len() < other.holes.len() || self.weight == other.weight)
            && self.bits.iter().zip(&other.bits).all(|(own, others)| own & !others == 0)
    }
}

fn entries(text: &str) -> Result<Vec<Entry<'_>>, RangeError> {
    let mut parser = Parser { rest: text, group: None, ambiguity: None };
    let mut entries = Vec::new();
    loop {
        parser.rest = parser.rest.trim_start_matches(is_separator);
        let start = parser.rest;
        if start.is_empty() {
            return match parser.group {
                Some((opening, _)) => Err(syntax_error(opening, BAD_GROUP.into())),
                None => Ok(entries),
            };
        }
        if start.starts_with('[') {
            parser.group_tag().map_err(|reason| syntax_error(start, reason))?;
            continue;
        }
        let (holes, weight) = parser.entry().map_err(|reason| syntax_error(start, reason))?;
        let mut bits = [0; _];
        holes.iter().for_each(|hole| bits[hole.index() / 64] |= 1 << (hole.index() % 64));
        let text = &start[..start.len() - parser.rest.len()];
        let ambiguity = parser.ambiguity.take().map(|reason| syntax_error(text, reason));
        entries.push(Entry { text, holes, bits, weight, ambiguity });
    }
}

fn syntax_error(from_entry: &str, reason: String) -> RangeError {
    RangeError::Syntax { entry: excerpt(from_entry), reason }
}

fn excerpt(from_entry: &str) -> String {
    from_entry.trim_end().chars().take_while(|&next| next != ',').take(24).collect()
}

struct Parser<'a> {
    rest: &'a str,
    /// Between `[50]` and `[/50]`: the text from the opening on, and the weight.
    group: Option<(&'a str, f64)>,
    /// Why the entry just read has two meanings.
    ambiguity: Option<String>,
}

impl<'a> Parser<'a> {
    fn entry(&mut self) -> Parsed<(Vec<Hole>, f64)> {
        let holes = self.holes()?;
        let weight = match (self.take(":"), self.group) {
            (None, None) => 1.0,
            (None, Some((_, weight))) => weight,
            (Some(_), None) => self.weight()?,
            (Some(_), Some(_)) => return Err(BAD_GROUP.into()),
        };
        // A space may stand for a comma, but `AAKK` is no two entries.
        if self.rest.starts_with(|next| !ends_entry(next)) {
            return Err(NOT_A_HAND.into());
        }
        Ok((holes, weight))
    }

    /// Reads `[50]` or `[/50]`.
    fn group_tag(&mut self) -> Parsed<()> {
        let start = self.rest;
        self.take("[");
        let closes = self.take("/").is_some();
        let (percent, rest) = self.rest.split_once(']').ok_or(BAD_GROUP)?;
        self.rest = rest;
        if percent.contains(',') {
            return Err("write a point in place of a decimal comma, as in [12.5]".into());
        }
        // Not a division, after which 33.3 would print as 0.33299999999999996.
        let weight = weight_from(&format!("{}e-2", percent.trim())).ok_or(BAD_GROUP)?;
        self.group = match self.group {
            None if !closes => Some((start, weight)),
            Some((_, opened)) if closes && opened == weight => None,
            _ => return Err(BAD_GROUP.into()),
        };
        Ok(())
    }

    fn holes(&mut self) -> Parsed<Vec<Hole>> {
        if self.rest.get(..RANDOM.len()).is_some_and(|word| word.eq_ignore_ascii_case(RANDOM)) {
            self.rest = &self.rest[RANDOM.len()..];
            return Ok(Hole::all().collect());
        }
        let first = self.class()?;
        let last = match self.take("+-") {
            None => first,
            Some(0) => self.top_of(first),
            Some(_) => self.class()?,
        };
        let mut holes = Vec::with_capacity(64);
        span(first, last)?.flat_map(Class::holes).for_each(|hole| holes.push(hole));
        Ok(holes)
    }

    /// The class that a `+` reaches.
    fn top_of(&mut self, class: Class) -> Class {
        if class.high == class.low {
            return Class { high: 12, low: 12, ..class };
        }
        if class.high == class.low + 1 && class.high < 12 {
            let top = Class { high: 12, low: 11, ..class };
            self.ambiguity = Some(format!(
                "programs disagree on what it means, so write {class} for that hand alone, \
                 or {top}-{class} for the connectors from there up"
            ));
        }
        Class { low: class.high - 1, ..class }
    }

    fn class(&mut self) -> Parsed<Class> {
        let start = self.rest;
        if let Some(first) = self.card() {
            let hole = Hole::new(first, self.card().ok_or(NOT_A_HAND)?);
            let [high, low] = hole.ok_or("a hand cannot hold one card twice")?.cards();
            let suits = Suits::Exactly(high.suit(), low.suit());
            return Ok(Class { high: high.rank(), low: low.rank(), suits });
        }
        self.rest = start;
        let (a, b) = (self.rank().ok_or(NOT_A_HAND)?, self.rank().ok_or(NOT_A_HAND)?);
        let suits = self.take("so").map_or(Suits::Any, |at| [Suits::Suited, Suits::Offsuit][at]);
        if a == b && suits != Suits::Any {
            return Err("a pair is neither suited nor offsuit".into());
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
        let (number, rest) = first_word(self.skip_spaces());
        self.rest = rest;
        let digits = rest.strip_prefix(',').map_or("", |rest| first_word(rest).0);
        let decimal = format!("{number}.{digits}");
        let are_digits = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        if are_digits && weight_from(&decimal).is_some() {
            let fix = format!("\"{number},{digits}\" looks like a decimal comma: write {decimal}");
            if Range::from_stored(digits).is_err() {
                return Err(fix);
            }
            self.ambiguity = Some(format!("{fix}, or put a space before the hand {digits}"));
        }
        Ok(weight_from(number).ok_or(BAD_WEIGHT)?)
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

fn weight_from(number: &str) -> Option<f64> {
    number.parse().ok().filter(|weight| *weight == 0.0 || (MIN_WEIGHT..=1.0).contains(weight))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(ends_entry).unwrap_or(text.len()))
}

fn ends_entry(character: char) -> bool {
    is_separator(character) || character == '['
}

fn is_separator(character: char) -> bool {
    is_space(character) || character == ','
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
        return Err(BAD_SPAN.into());
    }
    let class = move |low| Class { high: if same_top { a.high } else { low + gap }, low, ..a };
    Ok((a.low.min(b.low)..=a.low.max(b.low)).map(class))
}

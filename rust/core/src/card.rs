//! One playing card, and cards as text.

use std::fmt;

use crate::Error;

const RANK_NAMES: &[u8; 13] = b"23456789TJQKA";
const SUIT_NAMES: &[u8; 4] = b"cdhs";

/// One of the 52 cards. Its id is `4 * rank + suit`, with ranks 2 to A and suits c, d, h, s.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    /// The deck in the order of the ids.
    pub const DECK: [Card; 52] = {
        let mut deck = [Card(0); 52];
        let mut id = 0;
        while id < 52 {
            deck[id] = Card(id as u8);
            id += 1;
        }
        deck
    };

    /// The card with this id.
    pub fn from_id(id: impl Into<i128>) -> Result<Self, Error> {
        match id.into() {
            id @ 0..52 => Ok(Self(id as u8)),
            id => Err(Error::UnknownCardId(id)),
        }
    }

    pub(crate) const fn new(rank: usize, suit: usize) -> Self {
        debug_assert!(rank < 13 && suit < 4);
        Self((4 * rank + suit) as u8)
    }

    /// 0 to 51.
    pub const fn id(self) -> u8 {
        self.0
    }

    /// 0 for a deuce, up to 12 for an ace.
    pub const fn rank(self) -> usize {
        (self.0 / 4) as usize
    }

    /// 0 to 3: clubs, diamonds, hearts, spades.
    pub const fn suit(self) -> usize {
        (self.0 % 4) as usize
    }
}

pub(crate) fn rank_name(rank: usize) -> char {
    RANK_NAMES[rank].into()
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", rank_name(self.rank()), char::from(SUIT_NAMES[self.suit()]))
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads distinct cards from text such as `AhKd`, `ah kd`, `Ah,Kd`, `10h` or `A♥`.
pub fn parse_cards(text: &str) -> Result<Vec<Card>, Error> {
    let mut cards = Vec::new();
    let mut rest = text.trim_start_matches(is_separator);
    while !rest.is_empty() {
        let (card, after) = split_card(rest).ok_or_else(|| unknown_card(rest))?;
        if cards.contains(&card) {
            return Err(Error::RepeatedCard(card));
        }
        cards.push(card);
        rest = after.trim_start_matches(is_separator);
    }
    Ok(cards)
}

fn is_separator(character: char) -> bool {
    // Keyboards put a variation selector after a suit symbol to ask for its emoji or text form.
    character.is_whitespace() || matches!(character, ',' | '\u{fe0e}' | '\u{fe0f}')
}

fn split_card(text: &str) -> Option<(Card, &str)> {
    let (rank_letter, rest) = match text.strip_prefix("10") {
        Some(rest) => (b'T', rest),
        None => (text.bytes().next()?.to_ascii_uppercase(), text.get(1..)?),
    };
    let rank = RANK_NAMES.iter().position(|&name| name == rank_letter)?;
    let mut characters = rest.chars();
    let suit = match characters.next()?.to_ascii_lowercase() {
        'c' | '♣' | '♧' => 0,
        'd' | '♦' | '♢' => 1,
        'h' | '♥' | '♡' => 2,
        's' | '♠' | '♤' => 3,
        _ => return None,
    };
    Some((Card::new(rank, suit), characters.as_str()))
}

fn unknown_card(text: &str) -> Error {
    let two_digits = text.bytes().take_while(u8::is_ascii_digit).count() > 1;
    let length = if two_digits { 3 } else { 2 };
    Error::UnknownCard(text.chars().take_while(|&c| !is_separator(c)).take(length).collect())
}

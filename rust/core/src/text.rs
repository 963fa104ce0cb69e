//! Cards as people and their programs write them.

use crate::card::{RANK_NAMES, SUIT_NAMES};
use crate::holdem::StartingHand;
use crate::{Card, Error};

const RANK_WORDS: [&str; 13] = [
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen",
    "king", "ace",
];
const SUIT_WORDS: [&str; 4] = ["club", "diamond", "heart", "spade"];

/// Reads distinct cards.
///
/// ```
/// # use showdown_core::parse_cards;
/// for text in ["7h 2c", "[7H,2C]", "['7h', '2c']", "H7 C2", "7♥2♣", "🂷🃒", "seven of hearts, 2 of clubs"] {
///     assert_eq!(parse_cards(text), parse_cards("7h2c"));
/// }
/// ```
pub fn parse_cards(text: &str) -> Result<Vec<Card>, Error> {
    let mut cards = Vec::with_capacity(8);
    read_cards(text, |card| cards.push(card))?;
    Ok(cards)
}

/// [`parse_cards`] without the list: it gives `found` each card in turn.
#[inline]
pub fn read_cards(text: &str, mut found: impl FnMut(Card)) -> Result<(), Error> {
    let (mut rest, mut seen) = (text, 0u64);
    while !rest.is_empty() {
        let card;
        (card, rest) = match usual_card(rest) {
            Some(usual) => usual,
            None if rest.starts_with(is_separator) => {
                rest = rest.trim_start_matches(is_separator);
                continue;
            }
            None => unusual_card(rest).ok_or_else(|| refusal(text, rest))?,
        };
        if seen >> card.id() & 1 != 0 {
            return Err(Error::RepeatedCard(card));
        }
        seen |= 1 << card.id();
        found(card);
    }
    Ok(())
}

fn is_separator(character: char) -> bool {
    // Keyboards put a variation selector after a suit symbol to ask for its emoji or text form.
    character.is_whitespace() || ",;|/-_[](){}'\"‘’“”\u{fe0e}\u{fe0f}".contains(character)
}

/// The place of each byte among some letters in either case, or 255.
const fn places(letters: &[u8]) -> [u8; 256] {
    let (mut places, mut at) = ([u8::MAX; 256], 0);
    while at < letters.len() {
        places[letters[at].to_ascii_lowercase() as usize] = at as u8;
        places[letters[at].to_ascii_uppercase() as usize] = at as u8;
        at += 1;
    }
    places
}
static RANKS: [u8; 256] = places(RANK_NAMES);
static SUITS: [u8; 256] = places(SUIT_NAMES);

/// `Ah`, which has to be quick.
#[inline(always)]
fn usual_card(text: &str) -> Option<(Card, &str)> {
    let [rank, suit, after @ ..] = text.as_bytes() else { return None };
    let (rank, suit) = (RANKS[usize::from(*rank)], SUITS[usize::from(*suit)]);
    // The words "ace" and "three" start like cards.
    let is_word = matches!(after.first(), Some(b'e' | b'E' | b'r' | b'R'));
    (rank < 13 && suit < 4 && !is_word).then(|| (Card::new(rank.into(), suit.into()), &text[2..]))
}

fn unusual_card(text: &str) -> Option<(Card, &str)> {
    let rank_first = || {
        let (rank, rest) = split_rank(text)?;
        split_suit(rest).map(|(suit, rest)| (Card::new(rank, suit), rest))
    };
    let suit_first = || {
        let (suit, rest) = split_suit(text)?;
        let (rank, rest) = split_rank(rest.trim_start_matches(['\u{fe0e}', '\u{fe0f}']))?;
        Some((Card::new(rank, suit), rest))
    };
    in_words(text).or_else(rank_first).or_else(suit_first).or_else(|| playing_card(text))
}

fn split_rank(text: &str) -> Option<(usize, &str)> {
    let (letter, rest) = match text.strip_prefix("10") {
        Some(rest) => (b'T', rest),
        None => (text.bytes().next()?, text.get(1..)?),
    };
    Some((RANKS[usize::from(letter)].into(), rest)).filter(|&(rank, _)| rank < 13)
}

fn split_suit(text: &str) -> Option<(usize, &str)> {
    let mut characters = text.chars();
    let suit = match characters.next()?.to_ascii_lowercase() {
        'c' | '♣' | '♧' => 0,
        'd' | '♦' | '♢' => 1,
        'h' | '♥' | '♡' => 2,
        's' | '♠' | '♤' => 3,
        _ => return None,
    };
    Some((suit, characters.as_str()))
}

/// `seven of hearts` or `7 of hearts`, and an `and` after it.
fn in_words(text: &str) -> Option<(Card, &str)> {
    fn word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
        let (start, rest) = text.trim_start_matches(is_separator).split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    }
    let one_of =
        |words: &[&str], text| (0..).zip(words).find_map(|(at, w)| Some((at, word(text, w)?)));
    let (rank, rest) = one_of(&RANK_WORDS, text)
        .or_else(|| one_of(&["deuce", "trey"], text))
        .or_else(|| split_rank(text))?;
    let (suit, rest) = one_of(&SUIT_WORDS, word(rest, "of")?)?;
    let rest = rest.strip_prefix(['s', 'S']).unwrap_or(rest);
    Some((Card::new(rank, suit), word(rest, "and").unwrap_or(rest)))
}

/// Unicode has a row of sixteen for each suit, from the ace up, with a knight after the jack.
fn playing_card(text: &str) -> Option<(Card, &str)> {
    let mut characters = text.chars();
    let code = (characters.next()? as usize).checked_sub(0x1f0a0).filter(|&code| code < 64)?;
    let rank = match code % 16 {
        1 => 12,
        value @ 2..=11 => value - 2,
        value @ 13..=14 => value - 3,
        _ => return None,
    };
    Some((Card::new(rank, 3 - code / 16), characters.as_str()))
}

/// `AKs`, `72o` or `TT`.
fn starting_hand(text: &str) -> Option<StartingHand> {
    let (first, rest) = split_rank(text.trim_matches(is_separator))?;
    let (second, suffix) = split_rank(rest)?;
    let second_suit = match (first == second, suffix) {
        (false, "s" | "S") => 0,
        (true, "") | (_, "o" | "O") => 1,
        _ => return None,
    };
    Some(StartingHand::of([Card::new(first, 0), Card::new(second, second_suit)]))
}

#[cold]
fn refusal(text: &str, rest: &str) -> Error {
    if let Some(hand) = starting_hand(text) {
        return Error::NeedsSuits(hand);
    }
    let word: String = rest.chars().take_while(|&c| !is_separator(c)).take(12).collect();
    // In a run of cards the bad one is the first two characters, or three with a number like 11.
    let length = match word.bytes().take_while(u8::is_ascii_digit).count() {
        _ if word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) => word.len(),
        2.. => 3,
        _ => 2,
    };
    Error::UnknownCard(word.chars().take(length).collect())
}

//! One dealt hand, and what it pays.

use std::cmp::Ordering;

use super::{Deck, Rules};
use crate::card::check_distinct;
use crate::shuffle::deal_from;
use crate::{Card, Category, Error, Hand, Strength};

/// A deal is two cards for the player, two for the dealer, and the board.
pub const DEAL_CARDS: usize = 9;

/// All the cards of one hand, in the order that they are dealt.
///
/// ```
/// use showdown_core::holdem::{Deal, Rules};
/// use showdown_core::parse_cards;
///
/// let deal = Deal::new(parse_cards("AhAd KhKd 2c7s9dJc3h")?.try_into().unwrap())?;
/// assert_eq!(deal.net_chips(&Rules::default(), 4), 50);
/// # Ok::<(), showdown_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal([Card; DEAL_CARDS]);

impl Deal {
    /// Refuses a card that comes twice.
    pub fn new(cards: [Card; DEAL_CARDS]) -> Result<Self, Error> {
        check_distinct(cards).map(|()| Self(cards))
    }

    /// The hand with this number among those of a seed.
    pub fn shuffled(seed: u64, hand: u64, deck: Deck) -> Self {
        let mut cards = Card::DECK;
        cards.iter_mut().zip(deck.cards()).for_each(|(place, card)| *place = card);
        Self(deal_from(&mut cards[..deck.size()], seed, hand))
    }

    /// All nine cards.
    pub fn cards(&self) -> [Card; DEAL_CARDS] {
        self.0
    }

    /// The player's two cards.
    pub fn hole(&self) -> &[Card] {
        &self.0[..2]
    }

    /// The dealer's two cards.
    pub fn dealer(&self) -> &[Card] {
        &self.0[2..4]
    }

    /// The five shared cards.
    pub fn board(&self) -> &[Card] {
        &self.0[4..]
    }

    /// What the player makes at the showdown, after a raise of so many antes.
    pub fn net_chips(&self, rules: &Rules, raise: i64) -> i64 {
        let board = Hand::new(self.board()).expect("a deal's cards are distinct");
        let strength = |hole: &[Card]| (board + hole[0] + hole[1]).strength();
        settle(rules, raise, strength(self.hole()), strength(self.dealer()))
    }
}

pub(super) fn qualifies(dealer: Strength) -> bool {
    dealer >= Category::Pair.weakest()
}

/// The player's net chips at one showdown.
pub(super) fn settle(rules: &Rules, raise: i64, player: Strength, dealer: Strength) -> i64 {
    let ante = if qualifies(dealer) { rules.ante() } else { 0 };
    let play = raise * rules.ante();
    match player.cmp(&dealer) {
        Ordering::Greater => ante + play + rules.blind_payout(player.category()),
        Ordering::Equal => 0,
        Ordering::Less => -ante - play - rules.ante(),
    }
}

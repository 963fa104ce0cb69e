//! Each evaluator through its own fastest interface: a hand that is summed a card at a time.

use aya_poker::base as aya;
use rs_poker::core as rs;
use showdown_core::{Card, Evaluator, Hand};

pub trait Evaluate {
    type Card: Copy;
    type Hand: Copy;
    /// Higher is better.
    type Strength: Copy + Ord;

    fn card(&self, card: Card) -> Self::Card;
    fn empty(&self) -> Self::Hand;
    fn add(&self, hand: Self::Hand, card: Self::Card) -> Self::Hand;
    fn strength(&self, hand: Self::Hand) -> Self::Strength;
}

pub struct Showdown(pub &'static Evaluator);

impl Evaluate for Showdown {
    type Card = Hand;
    type Hand = Hand;
    type Strength = u16;

    fn card(&self, card: Card) -> Hand {
        card.into()
    }

    #[inline(always)]
    fn empty(&self) -> Hand {
        Hand::EMPTY
    }

    #[inline(always)]
    fn add(&self, hand: Hand, card: Hand) -> Hand {
        hand + card
    }

    #[inline(always)]
    fn strength(&self, hand: Hand) -> u16 {
        self.0.strength(hand).value()
    }
}

pub struct AyaPoker;

impl Evaluate for AyaPoker {
    type Card = aya::Card;
    type Hand = aya::Hand;
    type Strength = u16;

    fn card(&self, card: Card) -> aya::Card {
        card.to_string().parse().expect("the names are the same")
    }

    #[inline(always)]
    fn empty(&self) -> aya::Hand {
        aya::Hand::new()
    }

    #[inline(always)]
    fn add(&self, mut hand: aya::Hand, card: aya::Card) -> aya::Hand {
        hand.insert_unchecked(&card);
        hand
    }

    #[inline(always)]
    fn strength(&self, hand: aya::Hand) -> u16 {
        aya_poker::poker_rank(&hand).0
    }
}

pub struct RsPoker;

impl Evaluate for RsPoker {
    type Card = rs::Card;
    type Hand = rs::SevenCardAccum;
    type Strength = rs::Rank;

    fn card(&self, card: Card) -> rs::Card {
        card.to_string().as_str().try_into().expect("the names are the same")
    }

    #[inline(always)]
    fn empty(&self) -> rs::SevenCardAccum {
        rs::SevenCardAccum::new()
    }

    #[inline(always)]
    fn add(&self, hand: rs::SevenCardAccum, card: rs::Card) -> rs::SevenCardAccum {
        hand + card
    }

    #[inline(always)]
    fn strength(&self, hand: rs::SevenCardAccum) -> rs::Rank {
        hand.rank()
    }
}

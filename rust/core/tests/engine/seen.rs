//! Spots with the dealer's cards shown, or with dead cards.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rayon::prelude::*;
use showdown_core::batch::CardRows;
use showdown_core::holdem::{self, Rules, Spot, reference};
use showdown_core::{Card, Error, Generator};

use crate::flops::rules;
use crate::{batch_chips, cards, paths, telling_rules};

/// The deck with the cards of one of several narrow decks on top. Those are rich in flushes,
/// straight flushes, full houses and quads.
pub fn shuffled(seed: u64) -> Vec<Card> {
    let narrow: [fn(&Card) -> bool; 7] = [
        |_| true,
        |card| card.suit() < 2,
        |card| card.suit() == 1 || card.rank() == 5,
        |card| card.rank() >= 10,
        |card| card.suit() > 1 && card.rank() >= 7,
        |card| card.suit() == 0 || card.suit() == 3 && card.rank() < 4,
        |card| card.suit() % 3 == 0 && (card.rank() + 1) % 13 < 6,
    ];
    let mut deck = Card::DECK.to_vec();
    Generator::new(0, 3, seed).shuffle_front(&mut deck, 51);
    deck.sort_by_key(|card| !narrow[seed as usize % narrow.len()](card));
    deck
}

/// Hole cards, board, the dealer's cards and dead cards. Dead cards come from the top of the deck
/// or from its bottom, so that they deplete the narrow deck or all the rest.
fn deal(seed: u64, [board, shown, dead]: [usize; 3]) -> [Vec<Card>; 4] {
    let mut deck = shuffled(seed);
    let [hole, board, shown] = [2, board, shown].map(|count| deck.drain(..count).collect());
    if seed.is_multiple_of(2) {
        deck.reverse();
    }
    [hole, board, shown, deck[..dead].to_vec()]
}

fn spot([hole, board, shown, dead]: &[Vec<Card>; 4]) -> Spot {
    Spot::with_seen(hole, board, shown, dead).unwrap()
}

struct Column(usize, Vec<u8>);

impl CardRows for Column {
    fn width(&self) -> usize {
        self.0
    }

    fn read<'a>(&'a self, rows: Range<usize>, _: &'a mut Vec<u8>) -> &'a [u8] {
        &self.1[rows.start * self.0..rows.end * self.0]
    }
}

/// Checks deals of one shape, one at a time and as a batch.
fn check(rules: &Rules, deals: &[[Vec<Card>; 4]]) {
    let [a, b, c, d] = [0, 1, 2, 3].map(|at| {
        let ids = deals.iter().flat_map(|deal| &deal[at]).map(|card| card.id());
        Column(deals[0][at].len(), ids.collect())
    });
    let batches = paths().map(|path| batch_chips(path, rules, [&a, &b, &c, &d], deals.len()));
    for (row, deal) in deals.iter().enumerate() {
        let spot = spot(deal);
        let (chips, outcomes) = (reference::chip_sums(rules, &spot), reference::outcomes(&spot));
        assert_eq!(outcomes.wins + outcomes.ties + outcomes.losses, spot.shape().deals());
        for (path, batch) in paths().into_iter().zip(&batches) {
            assert_eq!(holdem::chip_sums(path, rules, &spot), chips, "{deal:?} {path:?}");
            assert_eq!(holdem::outcomes(path, &spot), outcomes, "{deal:?} {path:?}");
            assert_eq!(batch[chips.len() * row..][..chips.len()], *chips, "{deal:?} {path:?}");
        }
    }
}

/// Checks as many deals of each shape as `rows` says.
fn check_shapes(board: usize, dead: Range<usize>, rows: fn(usize, usize) -> u64) {
    let shapes: Vec<_> =
        dead.flat_map(|dead| (0..3).map(move |shown| [board, shown, dead])).collect();
    shapes.par_iter().enumerate().for_each(|(index, &shape)| {
        let seeds = (0..rows(shape[1], shape[2])).map(|row| 100_003 * index as u64 + row);
        check(&telling_rules(), &seeds.map(|seed| deal(seed, shape)).collect::<Vec<_>>());
    });
}

#[test]
fn rivers_of_every_shape_equal_the_reference() {
    check_shapes(5, 0..44, |_, _| 1001);
}

#[test]
fn flops_of_every_shape_equal_the_reference() {
    check_shapes(3, 0..44, |shown, dead| if shown == 0 && dead < 20 { 4 } else { 35 });
}

#[test]
fn preflop_spots_on_a_thin_deck_equal_the_reference() {
    check_shapes(0, 37..44, |_, _| 3);
}

proptest! {
    #![proptest_config(Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn seen_cards_equal_the_reference_under_random_paytables(
        rules in rules(),
        seed: u64,
        board in prop::sample::select(&[3, 5]),
        shown in 0..=2usize,
        dead in 0..=43usize,
    ) {
        check(&rules, &[deal(seed, [board, shown, dead])]);
    }

    /// An unseen card is equally likely to be the dealer's, or to be out of the deck.
    #[test]
    fn a_raise_is_the_mean_over_one_more_seen_card(
        seed: u64,
        board in prop::sample::select(&[3, 5]),
        shown in 0..2usize,
        dead in 0..43usize,
        group in 2..4usize,
    ) {
        let ([path, _], rules, deal) = (paths(), telling_rules(), deal(seed, [board, shown, dead]));
        let (mut chips, mut deals) = (0, 0);
        for card in Card::DECK.into_iter().filter(|card| !deal.concat().contains(card)) {
            let mut more = deal.clone();
            more[group].push(card);
            chips += i128::from(holdem::chip_sums(path, &rules, &spot(&more))[0]);
            deals += i128::from(spot(&more).shape().deals());
        }
        let whole = i128::from(holdem::chip_sums(path, &rules, &spot(&deal))[0]);
        prop_assert_eq!(chips * i128::from(spot(&deal).shape().deals()), whole * deals);
    }
}

#[test]
fn impossible_spots_are_refused() {
    let (hole, rest) = Card::DECK.split_at(2);
    for (board, shown) in [(0, 0), (3, 1), (5, 2)] {
        let (board, (shown, dead)) = (&rest[..board], rest[board..].split_at(shown));
        assert!(Spot::with_seen(hole, board, shown, &dead[..43]).is_ok());
    }
    let too_many = Spot::with_seen(hole, &[], &[], &rest[..44]);
    assert_eq!(too_many, Err(Error::TooManyDead { dead: 44, most: 43 }));
    assert_eq!(Spot::with_seen(hole, &[], &rest[..3], &[]), Err(Error::DealerSize(3)));
    let ace = cards("Ah");
    assert_eq!(Spot::with_seen(hole, &[], &ace, &ace), Err(Error::RepeatedCard(ace[0])));
}

//! Decks with ranks removed, against the full deck with the same cards dead.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rayon::prelude::*;
use showdown_core::batch::BadRow;
use showdown_core::holdem::batch::{Spots, Values};
use showdown_core::holdem::{self, Deal, Deck, Game, Opening, Solver, Spot, reference};
use showdown_core::{Card, Error, Generator, Stop};

use crate::flops::rules;
use crate::solver::walked;
use crate::{cards, paths, telling_rules};

/// A deck of this many random ranks, and the cards that it lacks.
fn random_deck(seed: u64, ranks: usize) -> (Deck, Vec<Card>) {
    let mut order: [usize; 13] = std::array::from_fn(|rank| rank);
    Generator::new(0, 4, seed).shuffle_front(&mut order, 12);
    let removed = &order[ranks..];
    let deck = Deck::without(removed.iter().map(|rank| 1 << rank).sum()).unwrap();
    (deck, Card::DECK.into_iter().filter(|card| removed.contains(&card.rank())).collect())
}

/// `None` if one of the opening's own cards is dead.
fn with_dead(opening: &Opening, dead: &[Card]) -> Option<Spot> {
    Spot::with_seen(&opening.hand.cards(), &[], opening.shown.as_slice(), dead).ok()
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn flops_and_rivers_equal_the_reference(rules in rules(), seed: u64, ranks in 3..=12usize) {
        let (deck, removed) = random_deck(seed, ranks);
        let deals: Vec<_> = (0..70).map(|hand| Deal::shuffled(seed, hand, deck).cards()).collect();
        let holes: Vec<_> = deals.iter().map(|deal| [deal[0].id(), deal[1].id()]).collect();
        let shown: Vec<_> = deals.iter().map(|deal| [deal[2].id()]).collect();
        let boards: Vec<[u8; 5]> =
            deals.iter().map(|deal| std::array::from_fn(|at| deal[4 + at].id())).collect();
        for (face_up, path) in [0, 1].into_iter().flat_map(|shown| paths().map(|path| (shown, path))) {
            let columns = [&holes as _, &boards as _, if face_up == 1 { &shown as _ } else { &() as _ }, &() as _];
            let (spots, stop) = (Spots::with_seen(columns, deck).unwrap(), Stop::default());
            let mut batch = vec![0; deals.len() * rules.actions(spots.shape().street())];
            Values::new(path, &rules, spots, deals.len(), &stop).fill(&mut batch, &stop).unwrap();
            for (row, (deal, batch)) in deals.iter().zip(batch.chunks(batch.len() / deals.len())).enumerate() {
                let (hole, shown) = (&deal[..2], &deal[2..2 + face_up]);
                // The reference is slow on a flop.
                for board in [&deal[4..], &deal[4..7]].into_iter().take(if row < 2 { 2 } else { 1 }) {
                    let spot = Spot::in_deck([hole, board, shown, &[]], deck).unwrap();
                    let dead = Spot::with_seen(hole, board, shown, &removed).unwrap();
                    let chips = reference::chip_sums(&rules, &dead);
                    prop_assert_eq!(holdem::chip_sums(path, &rules, &spot), chips);
                    prop_assert_eq!(holdem::outcomes(path, &spot), reference::outcomes(&dead));
                    prop_assert!(board.len() == 3 || batch == &*chips);
                }
            }
        }
    }

    /// The walk is held to the reference on every flop, and the reference itself is slow.
    #[test]
    fn a_solution_equals_a_walk_over_every_flop(
        rules in rules(),
        seed: u64,
        ranks in 3..=9usize,
        game in prop::sample::select(&[Game::Standard, Game::FaceUp]),
    ) {
        let ((deck, removed), path) = (random_deck(seed, ranks), paths()[seed as usize % 2]);
        let table = Solver::new(path, &rules, game, deck).finish();
        let mut possible = Vec::new();
        for (opening, row) in game.openings().iter().zip(table) {
            match with_dead(opening, &removed) {
                Some(spot) => possible.push((spot, row)),
                None => prop_assert!(row.0.iter().all(|&chips| chips == 0) && row.1 == Default::default()),
            }
        }
        Generator::new(0, 5, seed).shuffle_front(&mut possible, 8);
        for (spot, row) in &possible[..8] {
            prop_assert_eq!(*row, walked(path, &rules, spot));
        }
    }
}

#[test]
fn solutions_equal_the_reference() {
    let rules = telling_rules();
    // The wheel's ranks and Broadway's allow straight flushes.
    let decks = [(0x1ff8, Game::FaceUp), (0x0ff0, Game::FaceUp), (0x00ff, Game::Standard)];
    for ((ranks, game), path) in decks.into_iter().zip(paths().into_iter().cycle()) {
        let deck = Deck::without(ranks).unwrap();
        let removed: Vec<_> =
            Card::DECK.into_iter().filter(|&c| deck.check([c]).is_err()).collect();
        let table = Solver::new(path, &rules, game, deck).finish();
        let rows = game.openings().into_iter().zip(table);
        let rows: Vec<_> =
            rows.filter_map(|(row, sums)| Some((with_dead(&row, &removed)?, sums))).collect();
        rows.par_iter().step_by(rows.len() / 7).for_each(|(spot, row)| {
            assert_eq!(*row, (reference::chip_sums(&rules, spot), reference::outcomes(spot)));
        });
    }
}

#[test]
fn removed_cards_and_tiny_decks_are_refused() {
    let deck = Deck::without(0b101).unwrap();
    let spot = Spot::in_deck([&cards("AhKd"), &cards("9c4d3s"), &[], &[]], deck);
    assert_eq!(spot, Err(Error::RemovedCard(cards("4d")[0])));
    assert!(Deck::without(0x3ff).is_ok() && Deck::without(0x7ff).is_err());

    let (holes, mut boards) = (vec![[50, 51]; 64], vec![[20, 25, 30, 35, 40]; 64]);
    boards[41][2] = 9;
    let (rules, stop) = (telling_rules(), Stop::default());
    for path in paths() {
        let spots = Spots::with_seen([&holes, &boards, &(), &()], deck).unwrap();
        let filled = Values::new(path, &rules, spots, 64, &stop).fill(&mut [0i64; 3 * 64], &stop);
        assert_eq!(filled, Err(BadRow(41)));
    }
}

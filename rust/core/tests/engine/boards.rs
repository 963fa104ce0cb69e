use rayon::prelude::*;
use showdown_core::holdem::{self, Orbit, distinct_boards, reference};
use showdown_core::{Card, Generator, Hand};

use crate::{batch_chips, paths, spot, telling_rules};

/// Checks one board's rivers, one at a time and as a batch.
fn check(board: &Orbit<5>, holes: &[[Card; 2]]) {
    let rules = telling_rules();
    let hole_ids: Vec<_> = holes.iter().map(|hole| hole.map(Card::id)).collect();
    let board_ids = vec![board.cards.map(Card::id); holes.len()];
    let batches = paths()
        .map(|path| batch_chips(path, &rules, [&hole_ids, &board_ids, &(), &()], holes.len()));
    for (row, hole) in holes.iter().enumerate() {
        let cards = [hole.as_slice(), &board.cards].concat();
        let spot = spot(&cards);
        let (chips, outcomes) = (reference::chip_sums(&rules, &spot), reference::outcomes(&spot));
        for (path, batch) in paths().into_iter().zip(&batches) {
            assert_eq!(holdem::chip_sums(path, &rules, &spot), chips, "{cards:?} {path:?}");
            assert_eq!(holdem::outcomes(path, &spot), outcomes, "{cards:?} {path:?}");
            assert_eq!(batch[3 * row..][..3], *chips, "{cards:?} {path:?}");
        }
    }
}

fn unseen(board: &Orbit<5>) -> Vec<Card> {
    Hand::new(&board.cards).unwrap().unseen().collect()
}

#[test]
fn suit_distinct_boards_stand_for_every_board() {
    let (flops, boards) = (distinct_boards::<3>(), distinct_boards::<5>());
    assert_eq!((flops.len(), boards.len()), (1_755, 134_459));
    assert_eq!(flops.iter().map(|flop| flop.size).sum::<i64>(), 22_100);
    assert_eq!(boards.iter().map(|board| board.size).sum::<i64>(), 2_598_960);
}

#[test]
fn every_board_with_sampled_hole_cards() {
    distinct_boards::<5>().par_iter().enumerate().for_each(|(index, board)| {
        // The listed boards favour some suits, so turn them.
        let turn = |card: Card| Card::DECK[4 * card.rank() + (card.suit() + index) % 4];
        let board = Orbit { cards: board.cards.map(turn), ..*board };
        let mut deck = unseen(&board);
        Generator::new(0, 1, index as u64).shuffle_front(&mut deck, 47);

        // Two, one and no cards of the board's longest suit, and a card that pairs the board.
        let length = |suit: &usize| board.cards.iter().filter(|card| card.suit() == *suit).count();
        let longest = (0..4).max_by_key(length).unwrap();
        let (suited, other): (Vec<Card>, Vec<Card>) =
            deck.iter().partition(|card| card.suit() == longest);
        let pairs = |card: &&Card| board.cards.iter().any(|seen| seen.rank() == card.rank());
        let pairing = *deck[1..].iter().find(pairs).unwrap();
        check(
            &board,
            &[
                [suited[0], suited[1]],
                [other[0], suited[2]],
                [other[1], other[2]],
                [pairing, deck[0]],
            ],
        );
    });
}

#[test]
#[ignore = "takes minutes: cargo test --release -- --ignored"]
fn every_board_with_all_hole_cards() {
    distinct_boards::<5>().par_iter().for_each(|board| {
        let deck = unseen(board);
        let pairs = (0..47).flat_map(|high| (0..high).map(move |low| [high, low]));
        check(board, &pairs.map(|pair| pair.map(|at| deck[at])).collect::<Vec<_>>());
    });
}

use rayon::prelude::*;
use showdown_core::holdem::policy::{RiverSpots, Stock, flop_spots};
use showdown_core::holdem::{
    self, ChipSums, Deck, Game, MAX_ANTE, MAX_BLIND_PAYOUT, MAX_RAISE, Rules, Solver, Spot,
    StartingHand,
};
use showdown_core::{Card, Category, CpuPath, deal, evaluate};

use crate::{batch_chips, paths, spot, telling_rules};

/// A preflop spot's row of a solution, by a walk over its flops.
pub fn walked(path: CpuPath, rules: &Rules, spot: &Spot) -> (ChipSums, holdem::Outcomes) {
    (holdem::chip_sums(path, rules, spot), holdem::outcomes(path, spot))
}

#[test]
fn best_play_has_its_known_value() {
    for path in paths() {
        let table = Solver::new(path, &Rules::default(), Game::Standard, Deck::FULL).finish();
        let hands = StartingHand::all().zip(table);
        let chips: i64 = hands.map(|(hand, (sums, _))| hand.combinations() * sums.best()).sum();
        assert_eq!(chips, -6_077_237_876_760);
    }
}

#[test]
fn the_solver_equals_a_walk_over_every_flop() {
    let largest = Rules::new(MAX_ANTE, [MAX_BLIND_PAYOUT; 10], [(); 3].map(|()| vec![MAX_RAISE]));
    for (rules, path) in [telling_rules(), largest.unwrap()].iter().zip(paths()) {
        // Pairs, suited hands and offsuit hands.
        let hands: Vec<_> = StartingHand::all().step_by(8).collect();
        let table = Solver::new(path, rules, Game::Standard, Deck::FULL).only(&hands).finish();
        for hand in hands {
            let expected = walked(path, rules, &spot(&hand.cards()));
            assert_eq!(table[hand.index()], expected, "{hand}");
        }
    }
}

#[test]
fn the_face_up_solver_equals_a_walk_over_every_flop() {
    let largest = Rules::new(MAX_ANTE, [MAX_BLIND_PAYOUT; 10], [(); 3].map(|()| vec![MAX_RAISE]));
    let openings = Game::FaceUp.openings();
    assert_eq!(openings.len(), 5_083);
    assert_eq!(openings.iter().map(|opening| opening.combinations).sum::<i64>(), 1326 * 50);
    // The Python tests hold the whole solution to its published value.
    let names = ["AKs", "AKo", "65s", "65o", "22"];
    let hands: Vec<_> =
        StartingHand::all().filter(|hand| names.contains(&&*hand.to_string())).collect();
    for (rules, path) in [telling_rules(), largest.unwrap()].iter().zip(paths()) {
        let table = Solver::new(path, rules, Game::FaceUp, Deck::FULL).only(&hands).finish();
        openings.par_iter().enumerate().for_each(|(index, opening)| {
            let spot = Spot::with_seen(&opening.hand.cards(), &[], opening.shown.as_slice(), &[]);
            let spot = spot.unwrap();
            assert_eq!(spot.opening(), Some(index));
            if hands.contains(&opening.hand) && index % 5 == 0 {
                assert_eq!(table[index], walked(path, rules, &spot), "{opening}");
            }
        });
    }
}

#[test]
fn a_batch_that_looks_its_flops_up_equals_one_that_counts_them() {
    let deals: Vec<_> = (0..300_000).map(|hand| deal::<5>(3, hand).map(Card::id)).collect();
    let holes: Vec<_> = deals.iter().map(|&[a, b, ..]| [a, b]).collect();
    let flops: Vec<_> = deals.iter().map(|&[_, _, flop @ ..]| flop).collect();
    let chips =
        |rows| batch_chips(CpuPath::detect(), &telling_rules(), [&holes, &flops, &(), &()], rows);
    let counted = chips(100_000);
    assert!(chips(deals.len())[..counted.len()] == counted);
}

/// Every river that best play comes to with each bet, weighted by its chance.
#[test]
#[ignore = "takes a minute: cargo test --release -- --ignored"]
fn best_play_has_its_known_frequencies_and_standard_deviation() {
    let (path, rules) = (CpuPath::detect(), Rules::default());
    let preflop = Solver::new(path, &rules, Game::Standard, Deck::FULL).finish();
    assert!(preflop.iter().all(|(sums, _)| sums[1] < sums.best()), "3x is never best");
    let read = |hole: &[u8], board: &[u8]| {
        let mut cards = [Card::DECK[0]; 7];
        cards
            .iter_mut()
            .zip(hole.iter().chain(board))
            .for_each(|(card, &id)| *card = Card::DECK[usize::from(id)]);
        (spot(&cards[..2 + board.len()]), cards)
    };
    let flops = flop_spots(Stock::new(Deck::FULL, None));
    let bets: Vec<i64> = (flops.holes.par_iter().zip(&flops.boards))
        .map(|(hole, board)| {
            let (spot, _) = read(hole, board);
            let raises = |sums: ChipSums| sums[0] > sums[sums.len() - 1];
            match raises(preflop[spot.starting_hand().index()].0) {
                true => 4,
                false => 1 + i64::from(raises(holdem::chip_sums(path, &rules, &spot))),
            }
        })
        .collect();

    // The chance of raising, and the sum of squared results in chips.
    let moments = |bet: i64, hole: &[u8], board: &[u8]| {
        let (spot, cards) = read(hole, board);
        let (counts, category) =
            (holdem::outcomes(path, &spot), evaluate(&cards).unwrap().category());
        let unqualified = 990 - counts.dealer_qualifies;
        let (wins, losses) = match category {
            Category::HighCard => (counts.wins, counts.losses - counts.dealer_qualifies),
            _ => (unqualified, 0),
        };
        let (won, lost) = (10 * bet + rules.blind_payout(category), -10 * bet - 10);
        let results = [
            (wins, won),
            (counts.wins - wins, won + 10),
            (losses, lost),
            (counts.losses - losses, lost - 10),
        ];
        let sum =
            |power: u32| results.iter().map(|(deals, chips)| deals * chips.pow(power)).sum::<i64>();
        if bet == 1 && sum(1) <= -20 * 990 { [0.0, 400.0] } else { [1.0, sum(2) as f64 / 990.0] }
    };
    let add = |a: [f64; 2], b: [f64; 2]| [a[0] + b[0], a[1] + b[1]];
    let [four, two, one] = [4, 2, 1].map(|bet| {
        let rivers = RiverSpots::new(
            Stock::new(Deck::FULL, None),
            &Vec::from_iter(bets.iter().map(|&b| f64::from(u8::from(b == bet)))),
        );
        let on_board = |board| {
            let spots = rivers.on_boards(board, 1);
            let each = spots.holes.iter().zip(&spots.boards).zip(spots.chances);
            each.map(|((hole, board), chance)| moments(bet, hole, board).map(|m| m * chance))
                .fold([0.0; 2], add)
        };
        (0..rivers.boards()).into_par_iter().map(on_board).reduce(|| [0.0; 2], add)
    });

    let folds = 1.0 - four[0] - two[0] - one[0];
    let percentages = [four[0], two[0], one[0], folds].map(|share| format!("{:.4}", 100.0 * share));
    assert_eq!(percentages, ["37.7074", "21.2846", "21.8221", "19.1858"]);
    let variance = (four[1] + two[1] + one[1]) / 100.0 - 0.021849713763f64.powi(2);
    assert_eq!(format!("{:.4}", variance.sqrt()), "4.9393");
}

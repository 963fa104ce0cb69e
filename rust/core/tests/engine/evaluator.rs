use std::collections::BTreeSet;

use showdown_core::batch::{self, BadRow};
use showdown_core::{Card, Category, CpuPath, Evaluator, Hand, Stop, Strength, deal, evaluate};

use crate::{cards, paths};

/// The number of hands of each strength.
fn walk(size: usize) -> Vec<u64> {
    fn extend(evaluator: &Evaluator, hand: Hand, deck: &[Card], more: usize, counts: &mut [u64]) {
        for (index, &card) in deck.iter().enumerate() {
            match more {
                1 => counts[usize::from(evaluator.strength(hand + card).value())] += 1,
                _ => extend(evaluator, hand + card, &deck[..index], more - 1, counts),
            }
        }
    }
    let mut counts = vec![0; 7463];
    extend(Evaluator::get(), Hand::EMPTY, &Card::DECK, size, &mut counts);
    counts
}

fn by_category(counts: &[u64]) -> [u64; 10] {
    let mut sums = [0; 10];
    for (value, count) in (1u16..).zip(&counts[1..]) {
        sums[Strength::new(value).unwrap().category() as usize] += count;
    }
    sums
}

fn distinct(counts: &[u64]) -> usize {
    counts.iter().filter(|&&count| count > 0).count()
}

#[test]
fn all_seven_card_hands_have_the_known_frequencies() {
    let counts = walk(7);
    assert_eq!(counts.iter().sum::<u64>(), 133_784_560);
    assert_eq!(
        by_category(&counts),
        [
            23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184,
            224_848, 37_260, 4_324
        ]
    );
    assert_eq!(distinct(&counts), 4_824);
}

#[test]
fn all_five_and_six_card_hands_have_the_known_strengths() {
    let fives = walk(5);
    assert_eq!(
        by_category(&fives),
        [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 36, 4]
    );
    assert_eq!((distinct(&fives), distinct(&walk(6))), (7_462, 6_075));
}

#[test]
fn seven_cards_are_worth_their_best_five() {
    for hand in 0..20_000 {
        let seven = deal::<7>(0, hand);
        let fives = (0..7).flat_map(|a| (0..a).map(move |b| [a, b])).map(|dropped| {
            let kept: Vec<_> =
                (0..7).filter(|at| !dropped.contains(at)).map(|at| seven[at]).collect();
            evaluate(&kept).unwrap()
        });
        assert_eq!(evaluate(&seven).ok(), fives.max(), "{seven:?}");
    }
}

fn check_batch<const WIDTH: usize>(path: CpuPath) {
    // Not a whole number of vectors.
    let hands: Vec<_> = (0..50_001).map(|hand| deal::<WIDTH>(1, hand)).collect();
    let (mut ids, mut out): (Vec<_>, _) =
        (hands.iter().map(|hand| hand.map(Card::id)).collect(), vec![0; hands.len()]);
    batch::evaluate(path, &ids, &mut out, &Stop::default()).unwrap();
    assert!(hands.iter().map(|hand| evaluate(hand).unwrap().value() as i16).eq(out));

    ids.truncate(64);
    for (row, (a, b)) in (0..WIDTH).flat_map(|a| (0..WIDTH).map(move |b| (a, b))).enumerate() {
        let mut bad = ids.clone();
        bad[row][a] = if a == b { [52, 128, 255][a % 3] } else { bad[row][b] };
        assert_eq!(batch::evaluate(path, &bad, &mut [0; 64], &Stop::default()), Err(BadRow(row)));
    }
}

#[test]
fn a_batch_equals_single_hands_and_finds_a_bad_card_in_any_place() {
    for path in paths() {
        check_batch::<5>(path);
        check_batch::<6>(path);
        check_batch::<7>(path);
    }
}

#[test]
fn each_category_starts_at_its_weakest_hand() {
    let weakest = [
        "7c5d4h3s2c",
        "2c2d3h4s5c",
        "3c3d2h2s4c",
        "2c2d2h3s4c",
        "Ac2d3h4s5c",
        "7c5c4c3c2c",
        "2c2d2h3c3d",
        "2c2d2h2s3c",
        "Ac2c3c4c5c",
        "AcKcQcJcTc",
    ];
    let strengths: BTreeSet<_> =
        weakest.iter().map(|text| evaluate(&cards(text)).unwrap()).collect();
    assert!(strengths.into_iter().eq(Category::ALL.map(Category::weakest)));
}

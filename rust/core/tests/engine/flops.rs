use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::{Config, RngSeed};
use rayon::prelude::*;
use showdown_core::holdem::{
    self, MAX_ANTE, MAX_BLIND_PAYOUT, MAX_RAISE, MAX_RAISES, Rules, distinct_boards, reference,
};
use showdown_core::{Card, CpuPath, Generator, Hand};

use crate::{batch_chips, cards, paths, spot, telling_rules};

/// Small stakes make close decisions, and large ones come near the limits.
pub fn rules() -> impl Strategy<Value = Rules> {
    let ante = prop_oneof![1..=20i64, 1..=MAX_ANTE, Just(MAX_ANTE)];
    let payout = prop_oneof![Just(0), 0..=60i64, 0..=MAX_BLIND_PAYOUT, Just(MAX_BLIND_PAYOUT)];
    let raise = prop_oneof![1..=4i64, 1..=MAX_RAISE, Just(MAX_RAISE)];
    let raises = prop::array::uniform3(prop::collection::vec(raise, 1..=MAX_RAISES));
    (ante, prop::array::uniform7(payout), raises).prop_map(|(ante, lines, raises)| {
        let payouts = std::array::from_fn(|category| lines[category.saturating_sub(3)]);
        Rules::new(ante, payouts, raises).unwrap()
    })
}

/// Narrow decks are rich in flushes, straight flushes, full houses and quads.
fn five_cards() -> impl Strategy<Value = Vec<Card>> {
    let from = |keep: fn(&Card) -> bool| {
        subsequence(Card::DECK.into_iter().filter(keep).collect::<Vec<_>>(), 5).prop_shuffle()
    };
    prop_oneof![
        from(|_| true),
        from(|card| card.suit() < 2),
        from(|card| card.rank() >= 10),
        from(|card| card.suit() > 1 && card.rank() >= 7),
        from(|card| card.suit() % 3 == 0 && (card.rank() + 1) % 13 < 6),
    ]
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn flops_equal_the_reference_under_random_paytables(rules in rules(), cards in five_cards()) {
        let spot = spot(&cards);
        let (chips, outcomes) = (reference::chip_sums(&rules, &spot), reference::outcomes(&spot));
        for path in paths() {
            prop_assert_eq!(holdem::chip_sums(path, &rules, &spot), chips);
            prop_assert_eq!(holdem::outcomes(path, &spot), outcomes);
        }
    }
}

#[test]
fn the_largest_stakes_do_not_overflow() {
    let raises = [(); 3].map(|()| vec![MAX_RAISE, 1]);
    let rules = Rules::new(MAX_ANTE, [MAX_BLIND_PAYOUT; 10], raises.clone()).unwrap();
    let full_digits = Rules::new(MAX_ANTE, [(1 << 26) - 1; 10], raises).unwrap();
    for text in ["AsKs QsJsTs", "2c2d 2h2s3c", "3c2d AhKhQh"] {
        let spot = spot(&cards(text));
        for (rules, path) in
            [&rules, &full_digits].into_iter().flat_map(|r| paths().map(|p| (r, p)))
        {
            assert_eq!(holdem::chip_sums(path, rules, &spot), reference::chip_sums(rules, &spot));
        }
    }
    // A royal flush wins every deal, and the dealer's pair is all that is left to chance.
    let royal = spot(&cards("AsKs QsJsTs"));
    let qualifies = holdem::outcomes(CpuPath::detect(), &royal).dealer_qualifies;
    assert_eq!(
        holdem::chip_sums(CpuPath::detect(), &rules, &royal)[0],
        1081 * 990 * (MAX_BLIND_PAYOUT + MAX_RAISE * MAX_ANTE) + qualifies * MAX_ANTE
    );
}

#[test]
fn stakes_past_the_limits_are_refused() {
    let raises = |river: Vec<i64>| [vec![4], vec![2], river];
    assert!(Rules::new(1, [0; 10], raises(vec![1])).is_ok());
    assert!(Rules::new(0, [0; 10], raises(vec![1])).is_err());
    assert!(Rules::new(MAX_ANTE + 1, [0; 10], raises(vec![1])).is_err());
    assert!(Rules::new(1, [MAX_BLIND_PAYOUT + 1; 10], raises(vec![1])).is_err());
    assert!(Rules::new(1, [-1; 10], raises(vec![1])).is_err());
    for river in [vec![], vec![0], vec![MAX_RAISE + 1], vec![1; MAX_RAISES + 1]] {
        assert!(Rules::new(1, [0; 10], raises(river)).is_err());
    }
}

/// A flop and a river are counted in different ways, so each checks the other.
fn check_against_rivers(hole: [Card; 2], flop: [Card; 3]) {
    let (rules, cards) = (telling_rules(), [hole.as_slice(), &flop].concat());
    let deck: Vec<_> = Hand::new(&cards).unwrap().unseen().collect();
    let runouts = (0..47).flat_map(|high| (0..high).map(move |low| [high, low]));
    let boards: Vec<_> =
        runouts.map(|[a, b]| [flop[0], flop[1], flop[2], deck[a], deck[b]].map(Card::id)).collect();
    let holes = vec![hole.map(Card::id); 1081];
    let rivers = batch_chips(CpuPath::detect(), &rules, [&holes, &boards, &(), &()], 1081);

    // The flop's raises are 5 and 2, and the river's 3 and 1.
    let sum =
        |value: fn([i64; 3]) -> i64| rivers.as_chunks().0.iter().copied().map(value).sum::<i64>();
    let expected = [
        sum(|[three, one, _]| 2 * three - one),
        sum(|[three, one, _]| (three + one) / 2),
        sum(|[three, one, fold]| three.max(one).max(fold)),
    ];
    for path in paths() {
        assert_eq!(*holdem::chip_sums(path, &rules, &spot(&cards)), expected, "{cards:?} {path:?}");
    }
}

#[test]
fn every_flop_with_sampled_hole_cards_is_the_sum_of_its_rivers() {
    distinct_boards::<3>().par_iter().enumerate().for_each(|(index, flop)| {
        let mut deck: Vec<_> = Hand::new(&flop.cards).unwrap().unseen().collect();
        Generator::new(0, 2, index as u64).shuffle_front(&mut deck, 48);
        deck.as_chunks().0.iter().for_each(|&hole| check_against_rivers(hole, flop.cards));
    });
}

#[test]
#[ignore = "takes minutes: cargo test --release -- --ignored"]
fn every_flop_with_all_hole_cards_is_the_sum_of_its_rivers() {
    distinct_boards::<3>().par_iter().for_each(|flop| {
        let deck: Vec<_> = Hand::new(&flop.cards).unwrap().unseen().collect();
        for (index, &first) in deck.iter().enumerate() {
            deck[..index]
                .iter()
                .for_each(|&second| check_against_rivers([first, second], flop.cards));
        }
    });
}

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use showdown_core::{Card, parse_cards};

proptest! {
    #![proptest_config(Config {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn text_is_refused_or_read_as_cards_that_read_back(
        text in r"(([2-9TJQKAtjqka]|10)[cdhsCDHS♣♦♥♠][ ,]?){0,6}(.|[01♥é]{1,3})?"
    ) {
        if let Ok(cards) = parse_cards(&text) {
            let names: String = cards.iter().map(Card::to_string).collect();
            prop_assert_eq!(parse_cards(&names), Ok(cards));
        }
    }
}

//! Any bytes, as card text and as rows of card ids, are answered rightly or refused.
//!
//! `cargo fuzz run --sanitizer none cards -- -max_total_time=60 -max_len=64`

#![no_main]

use showdown_core::holdem::{self, Rules, Spot, batch::Spots, batch::Values, reference};
use showdown_core::{Card, CpuPath, Stop, batch, evaluate, parse_cards};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match parse_cards(&String::from_utf8_lossy(bytes)) {
        Ok(cards) => {
            let names: String = cards.iter().map(Card::to_string).collect();
            assert_eq!(parse_cards(&names).as_ref(), Ok(&cards));
            assert_eq!(evaluate(&cards).is_ok(), (5..=7).contains(&cards.len()));
            if cards.len() == 5 {
                let spot = Spot::new(&cards[..2], &cards[2..]).unwrap();
                let counts = holdem::outcomes(CpuPath::detect(), &spot);
                assert!(counts.wins >= 0 && counts.ties >= 0 && counts.losses >= 0);
            }
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    if let Some(&ids) = bytes.first_chunk() {
        check_row(ids);
    }
    if let [shown, ids @ ..] = bytes {
        check_seen_cards(usize::from(shown % 3), ids);
    }
});

fn check_row(ids: [u8; 7]) {
    let [a, b, board @ ..] = ids;
    let cards: Result<Vec<_>, _> = ids.into_iter().map(Card::from_id).collect();
    let spot = cards.and_then(|cards| Spot::new(&cards[..2], &cards[2..])).ok();
    let stop = Stop::default();
    assert_eq!(
        batch::evaluate(CpuPath::detect(), &vec![ids], &mut [0], &stop).is_ok(),
        spot.is_some()
    );

    let (rules, holes, boards, mut chips) =
        (Rules::default(), vec![[a, b]], vec![board], [0i64; 2]);
    let spots = Spots::new(&holes, &boards).unwrap();
    let result = Values::new(CpuPath::detect(), &rules, spots, 1, &stop).fill(&mut chips, &stop);
    let expected = spot.map(|spot| reference::chip_sums(&rules, &spot).to_vec());
    assert_eq!(result.ok().map(|()| chips.to_vec()), expected);
}

/// The distinct cards among the bytes are a river, the dealer's cards, and then dead cards.
fn check_seen_cards(shown: usize, bytes: &[u8]) {
    let mut cards = Vec::new();
    for card in bytes.iter().map(|&byte| Card::DECK[usize::from(byte % 52)]) {
        if !cards.contains(&card) {
            cards.push(card);
        }
    }
    let Some((dealer, dead)) = cards.get(7..).and_then(|rest| rest.split_at_checked(shown)) else {
        return;
    };
    match Spot::with_seen(&cards[..2], &cards[2..7], dealer, dead) {
        Ok(spot) => {
            assert_eq!(holdem::outcomes(CpuPath::detect(), &spot), reference::outcomes(&spot))
        }
        Err(_) => assert!(dead.len() > 43),
    }
}

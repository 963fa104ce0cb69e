//! Any text is refused as a range, or prints as text that reads back the same and can be solved.
//!
//! `cargo fuzz run --sanitizer none ranges -- -max_total_time=60 -max_len=64`

#![no_main]

use showdown_core::Range;
use showdown_core::endgame::{Endgame, Solver, Stakes, Start};
use showdown_core::parse_cards;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match String::from_utf8_lossy(bytes).parse::<Range>() {
        Ok(range) => {
            assert_eq!(range.to_string().parse().as_ref(), Ok(&range));
            assert_eq!(Range::from_stored(&range.to_string()).as_ref(), Ok(&range));
            assert!(range.holes().all(|(_, weight)| weight <= 1.0));
            // Solving is slow, so most inputs are spared it.
            if bytes.len().is_multiple_of(8) {
                solve(&range);
            }
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

fn solve(range: &Range) {
    let stakes = Stakes { pot: 10.0, stack: 20.0, bets: vec![5.0], raises: Vec::new() };
    if let Ok(game) = Endgame::new(&parse_cards("AhKh7h7d2c").unwrap(), [range, range], stakes) {
        let profile = Solver::new(game, 1.0, Start::Even).unwrap().finish().profile;
        assert!((-20.0..=30.0).contains(&profile.first_value));
    }
}

//! Any text is refused as a range, or prints as text that reads back the same and can be solved.
//!
//! `cargo fuzz run --sanitizer none ranges -- -max_total_time=60 -max_len=64`

#![no_main]

use showdown_core::endgame::{Endgame, Size, Solver, Stakes, Start};
use showdown_core::{CpuPath, Range, Stop, parse_cards};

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
    let (stakes, stop) = (Stakes::new(10.0, 20.0, &[Size::Chips(5.0)]), Stop::default());
    if let Ok(game) = Endgame::new(&parse_cards("AhKh7h7d2c").unwrap(), [range, range], stakes) {
        let solver = Solver::new(game.into(), 1.0, Start::Even, CpuPath::detect(), &stop).unwrap();
        assert!((-20.0..=30.0).contains(&solver.finish(&stop).unwrap().first_value));
    }
}

//! Ranges, the solver's sameness on every CPU path, and dealt endgames.

use std::sync::Arc;

use proptest::prelude::*;
use showdown_core::endgame::{Endgame, Key, Solver, Start, Story};
use showdown_core::{CpuPath, Hand, Hole, Range, Stop};

fn range(text: &str) -> Range {
    text.parse().unwrap()
}

fn game(story: &Story) -> Arc<Endgame> {
    Endgame::new(&story.board, story.ranges.each_ref(), story.stakes.clone()).unwrap().into()
}

#[test]
fn each_form_names_its_holes() {
    for (text, holes, spelled_out) in [
        ("AK", 16, "AKs,AKo"),
        ("TT+", 30, "TT,JJ,QQ,KK,AA"),
        ("K9s+", 16, "K9s,KTs,KJs,KQs"),
        ("AKo+", 12, "AKo"),
        ("AhKh-AhTh", 4, "AhKh,AhQh,AhJh,AhTh"),
        ("6d5c-8d7c", 3, "8d7c,7d6c,6d5c"),
        ("AhAs-QsQh,KdTc+", 6, "AsAh,KsKh,QsQh,KdQc,KdJc,KdTc"),
        ("QQ+,[50]AKs,AQs[/50]", 26, "QQ+,AKs:0.5,AQs:0.5"),
        ("[33.3] AA KK [/33.30][100]QQ[/100]JJ", 24, "KK+:0.333,QQ,JJ"),
        ("QQ:0.5,TT+", 30, "KK+,QQ:0.5,JJ-TT"),
        ("AsKs,AKs:0.25,AK:0.5,AKs:0.25", 16, "AsKs,AhKh:0.25,AdKd:0.25,AcKc:0.25,AKo:0.5"),
        ("QQ+:0.5,KK-JJ,KK-QQ:0.25", 24, "AA:0.5,KK-QQ:0.25,JJ"),
        ("AA:0, 75,KK:0,64s,QQ:1,22", 32, "75,64s,QQ,22"),
        ("77-JJ", 30, "JJ,TT,99,88,77"),
        ("AQs-ATs", 12, "AQs,AJs,ATs"),
        ("T8s-75s", 16, "T8s,97s,86s,75s"),
        ("AKs", 4, "AcKc,AdKd,KhAh,AsKs"),
        ("QQ+:0.5,AA,KK:0", 12, "QQ:0.5,AA"),
        ("\u{feff} aks ,\n k a O : .25 ,, 10♥ 9♥ 22,", 23, "AKs,AKo:0.25,Th9h,22"),
    ] {
        assert_eq!(range(text), range(spelled_out));
        assert_eq!(range(text).holes().count(), holes, "{text}");
    }
}

#[test]
fn doubtful_text_is_refused() {
    let texts = "|A|AAs|AKx|AhAh|AhK|AKh|AAKK|AK++|AhKh++|AK-|AKs-AQo|AK-QT|AA-AK|AA:|AA:-1|AA:1.5|\
                 AA:nan|AA:50%|AA:0,5|AA:1e-30|AA:0|AA;KK|98s+|KQ+|9h8h+|AA:0,75,KK|AA:1,0|\
                 AA:0.5,AA|QQ+:0.5,KK-JJ|AK:0.5,AQs+|AhKh-AsTs|AhKh-ATs|[50]AA|AA[/50]|[50]AA[/25]|\
                 [150]AA[/150]|[50][50]AA[/50][/50]|[50]AA:0.5[/50]|[2,5]AA[/2,5]|[]AA[/]";
    for text in texts.split('|') {
        assert!(text.parse::<Range>().is_err(), "{text}");
    }
}

proptest! {
    #[test]
    fn a_range_prints_as_text_that_reads_back(
        text in "(([2-9TJQKA]{2}\\+?|[JQKA][2-9T][so]\\+?|[JQKA][cdhs][2-9T][cdhs])(:0\\.[257])?,){1,30}"
    ) {
        let meant = Range::from_stored(&text).unwrap();
        prop_assert_eq!(range(&meant.to_string()), meant.clone());
        prop_assert_eq!(Range::from_stored(&meant.to_string()), Ok(meant));
    }

    #[test]
    fn the_order_of_entries_does_not_matter(
        text in "(([AKQ]{2}\\+?|A[KQJ][so]\\+?|AsKs)(:0\\.5)?,){1,6}"
    ) {
        let reversed = text.rsplit(',').collect::<Vec<_>>().join(",");
        prop_assert_eq!(text.parse::<Range>().ok(), reversed.parse().ok());
    }
}

#[test]
fn a_key_is_the_same_on_every_path_and_any_number_of_threads() {
    for story in [Story::river(1, 0), Story::turn(7, 2)] {
        let key = |cpu, threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let key = pool.install(|| Key::new(&game(&story), cpu, &Stop::default())).unwrap();
            let shares = Vec::from_iter(key.solution.shares(0).flatten().copied());
            (format!("{:?}", (key.prospects, key.errors, key.weights)), shares)
        };
        assert!(key(CpuPath::detect(), 1) == key(CpuPath::PORTABLE, 3));
    }
}

#[test]
fn the_text_of_a_dealt_range_is_the_range_that_is_solved() {
    for story in (0..100).flat_map(|index| [Story::river(3, index), Story::turn(3, index)]) {
        let board = Hand::new(&story.board).unwrap();
        for dealt in &story.ranges {
            let read = range(&dealt.text_on(board));
            let mut live = Hole::all().filter(|hole| !hole.hand().overlaps(board));
            assert!(live.all(|hole| read.weight(hole) == dealt.weight(hole)), "{dealt}");
        }
    }
}

#[test]
fn keys_hold_against_a_far_longer_solve() {
    let (stop, mut asked, mut wrong) = (Stop::default(), 0.0, 0.0);
    for game in (0..12).map(|index| game(&Story::river(5, index))) {
        let key = Key::new(&game, CpuPath::detect(), &stop).unwrap();
        let longer = Solver::new(game.clone(), 2e-8, Start::Even, CpuPath::detect(), &stop);
        let longer = longer.unwrap().finish(&stop).unwrap().prospects(&[], &stop).unwrap();
        for (at, node) in game.nodes().iter().enumerate() {
            for (hand, weight) in key.weights[at].iter().enumerate() {
                let [ours, theirs] = [&key.prospects[at], &longer[at]].map(|prospects| {
                    let values = prospects.values.chunks(node.actions.len()).nth(hand).unwrap();
                    let best = values.iter().copied().fold(f64::MIN, f64::max);
                    values.iter().map(move |value| best - value)
                });
                asked += weight;
                if ours.zip(theirs).any(|(a, b)| (a - b).abs() > key.errors[at][hand]) {
                    wrong += weight;
                }
            }
        }
    }
    assert!(wrong < 0.05 * asked, "{wrong} of {asked}");
}

//! Ranges, the solver's sameness on every CPU path, and dealt endgames.

use proptest::prelude::*;
use showdown_core::endgame::{Endgame, Hole, Key, MAX_KEY_ERROR, Range, Solver, Start, Story};
use showdown_core::{CpuPath, Hand};

fn range(text: &str) -> Range {
    text.parse().unwrap()
}

fn game(story: &Story) -> Endgame {
    Endgame::new(&story.board, story.ranges.each_ref(), story.stakes.clone()).unwrap()
}

#[test]
fn each_form_names_its_holes() {
    for (text, holes, spelled_out) in [
        ("AK", 16, "AKs,AKo"),
        ("TT+", 30, "TT,JJ,QQ,KK,AA"),
        ("K9s+", 16, "K9s,KTs,KJs,KQs"),
        ("T9o+", 12, "T9o"),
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
    let texts = "|A|AAs|AKx|AhAh|AhK|AKh|AAKK|AK++|AhKh+|AK-|AKs-AQo|AK-QT|AA-AK|AA:|AA:-1|AA:1.5|\
                 AA:nan|AA:50%|AA:0,5|AA:1e-30|AA:0|AA;KK";
    for text in texts.split('|') {
        assert!(text.parse::<Range>().is_err(), "{text}");
    }
}

proptest! {
    #[test]
    fn a_range_prints_as_text_that_reads_back(
        text in "(([2-9TJQKA]{2}\\+?|[JQKA][2-9T][so]\\+?|[JQKA][cdhs][2-9T][cdhs])(:0\\.[257])?,){1,30}"
    ) {
        prop_assert_eq!(range(&range(&text).to_string()), range(&text));
    }
}

#[test]
fn a_solve_is_the_same_on_every_path_however_it_is_cut_up() {
    let game = game(&Story::deal(1, 0));
    let solve = |cpu, work| {
        let mut solver = Solver::new(game.clone(), 1e-4, Start::Even).unwrap();
        while !solver.is_done() {
            solver.advance(cpu, work);
        }
        solver.finish().profile.strategies
    };
    assert_eq!(solve(CpuPath::detect(), usize::MAX), solve(CpuPath::PORTABLE, 1));
}

#[test]
fn the_text_of_a_dealt_range_is_the_range_that_is_solved() {
    for story in (0..200).map(|index| Story::deal(3, index)) {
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
    let (mut asked, mut wrong, mut dropped) = (0.0, 0.0, 0.0);
    for story in (0..12).map(|index| Story::deal(5, index)) {
        let game = game(&story);
        let key = Key::new(&game);
        let longer = Solver::new(game.clone(), 2e-6, Start::Aggressive).unwrap().finish().profile;
        let solves = [&key.solution.profile, &longer].map(|profile| profile.prospects(&game));
        for question in &key.questions {
            let [ours, theirs] = solves.each_ref().map(|solve| {
                let values = &solve[question.turn][question.hand].values;
                let best = values.iter().copied().fold(f64::MIN, f64::max);
                values.iter().map(move |value| best - value)
            });
            asked += question.weight;
            if ours.zip(theirs).any(|(a, b)| (a - b).abs() > MAX_KEY_ERROR * story.stakes.pot) {
                wrong += question.weight;
            }
        }
        dropped += key.dropped / 12.0;
    }
    assert!(wrong < 0.05 * asked, "{wrong} of {asked}");
    assert!((0.01..0.4).contains(&dropped), "{dropped}");
}

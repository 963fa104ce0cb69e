//! Equity against a plain enumerator, which plays every deal of hands on every board.

use std::collections::HashMap;

use showdown_core::equity::{Equity, EquityError, Options, Player, Spot};
use showdown_core::{Card, CpuPath, Generator, Hand, Hole, Range, Stop};

use crate::seen::shuffled;
use crate::{cards, paths};

#[derive(Debug)]
struct Case {
    ranges: Vec<Range>,
    board: Vec<Card>,
    dead: Vec<Card>,
}

impl Case {
    fn new(ranges: &[&str], board: &str, dead: &str) -> Self {
        let ranges = ranges.iter().map(|text| text.parse().unwrap()).collect();
        Self { ranges, board: cards(board), dead: cards(dead) }
    }

    /// Ranges of up to `hands` weighted hands, and a deck from which the dead cards leave `live`.
    /// The cards come from a narrow deck, so clashes, flushes and split pots are common.
    fn random(seed: u64, players: usize, hands: u32, board: usize, live: usize) -> Self {
        let (mut deck, mut generator) = (shuffled(seed), Generator::new(seed, 4, 0));
        let dead = deck.split_off(board + live);
        let board = deck.drain(..board).collect();
        let mut range = |seat: usize| {
            let mut entries = HashMap::new();
            // One hand of each player is theirs alone, so that there is a deal.
            let mut hole = [deck[2 * seat], deck[2 * seat + 1]];
            for _ in 0..=generator.below(hands) {
                let weight = ["1", "1", "0.5", "0.37", "0.001"][generator.below(5) as usize];
                entries.insert(Hole::new(hole[0], hole[1]).unwrap(), weight);
                let mut near = deck[..live.min(2 * players + 12)].to_vec();
                generator.shuffle_front(&mut near, 2);
                hole = [near[0], near[1]];
            }
            let entries = entries.iter().map(|(hole, weight)| format!("{hole}:{weight} "));
            entries.collect::<String>().parse().unwrap()
        };
        Self { ranges: (0..players).map(&mut range).collect(), board, dead }
    }

    fn equity(&self, path: CpuPath, options: &Options) -> Result<Equity, EquityError> {
        let players: Vec<_> = self.ranges.iter().map(Player::from).collect();
        let spot = Spot::new(&players.iter().collect::<Vec<_>>(), &self.board, &self.dead)?;
        spot.equity(path, options, &Stop::default())
    }

    /// For each player and hand, the weight of its showdowns, its shares, its wins and its ties.
    fn enumerate(&self) -> Vec<HashMap<Hole, [f64; 4]>> {
        let mut sums = vec![HashMap::new(); self.ranges.len()];
        let known = [&self.board[..], &self.dead].concat();
        self.each_deal(&mut Vec::new(), 1.0, &known, &mut |holes, weight, used| {
            let deck: Vec<_> = Card::DECK.into_iter().filter(|card| !used.contains(card)).collect();
            let mut counts = vec![[0.0; 4]; holes.len()];
            let board = Hand::new(&self.board).unwrap();
            each_board(board, 5 - self.board.len(), &deck, &mut |board| {
                let strengths = holes.iter().map(|hole| (board + hole.hand()).strength());
                let best = strengths.clone().max().unwrap();
                let winners = strengths.clone().filter(|&strength| strength == best).count();
                for (strength, counts) in strengths.zip(&mut counts) {
                    counts[0] += 1.0;
                    if strength == best {
                        counts[1] += 1.0 / winners as f64;
                        counts[if winners == 1 { 2 } else { 3 }] += 1.0;
                    }
                }
            });
            for ((sums, &hole), counts) in sums.iter_mut().zip(holes).zip(counts) {
                let sums: &mut [f64; 4] = sums.entry(hole).or_default();
                sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += weight * count);
            }
        });
        sums
    }

    fn each_deal(
        &self,
        holes: &mut Vec<Hole>,
        weight: f64,
        used: &[Card],
        visit: &mut impl FnMut(&[Hole], f64, &[Card]),
    ) {
        let Some(range) = self.ranges.get(holes.len()) else { return visit(holes, weight, used) };
        for (hole, own) in range.holes() {
            if !hole.cards().iter().any(|card| used.contains(card)) {
                holes.push(hole);
                self.each_deal(holes, weight * own, &[used, &hole.cards()].concat(), visit);
                holes.pop();
            }
        }
    }

    fn check(&self) {
        let options = Options { by_hand: true, exact_limit: Some(1e18), ..Options::default() };
        let [found, portable] = paths().map(|path| self.equity(path, &options).unwrap());
        assert_eq!(found, portable, "{self:?}");
        let totals =
            self.equity(CpuPath::detect(), &Options { by_hand: false, ..options }).unwrap();
        let close = |a: f64, b: f64| assert!((a - b).abs() < 1e-10, "{a} and {b} in {self:?}");
        for (seat, by_hand) in self.enumerate().iter().enumerate() {
            let total = |at: usize| by_hand.values().map(|sums| sums[at]).sum::<f64>();
            for found in [&found, &totals] {
                close(found.equities[seat], total(1) / total(0));
                close(found.wins[seat], total(2) / total(0));
                close(found.ties[seat], total(3) / total(0));
            }
            assert_eq!(found.by_hand[seat].len(), by_hand.len(), "{self:?}");
            for hand in &found.by_hand[seat] {
                let [weight, shares, ..] = by_hand[&hand.hole];
                close(hand.equity, shares / weight);
                close(hand.frequency, weight / total(0));
            }
        }
    }
}

fn each_board(board: Hand, to_come: usize, deck: &[Card], visit: &mut impl FnMut(Hand)) {
    if to_come == 0 {
        return visit(board);
    }
    for (place, &card) in deck.iter().enumerate() {
        each_board(board + card, to_come - 1, &deck[place + 1..], visit);
    }
}

#[test]
fn random_ranges_agree_with_the_enumerator() {
    // With more players, each has fewer hands.
    for (players, hands) in [(2, 1), (2, 30), (3, 1), (3, 8), (4, 5), (6, 3), (9, 1), (9, 2)] {
        for seed in 0..14 {
            for board in [3, 4, 5] {
                let live = if seed % 2 == 0 { 52 - board } else { 2 * players + 8 };
                Case::random(seed, players, hands, board, live).check();
            }
            Case::random(seed, players, hands, 0, 2 * players + 5 + seed as usize % 9).check();
        }
    }
}

#[test]
fn whole_decks_preflop_agree_with_the_enumerator() {
    for (seed, players) in [(0, 2), (2, 2), (4, 3), (6, 5), (3, 9)] {
        Case::random(seed, players, 1, 0, 52).check();
    }
}

#[test]
fn suits_that_look_alike_agree_with_the_enumerator() {
    let low = "2c2d2h2s3c3d3h3s4c4d4h4s5c5d5h5s6c6d6h6s7c7d7h7s8c8d8h8s9c9d9h9s";
    for board in ["", "AhKhQh", "AhAdTs", "JhJdJs", "AhKdQsJc", "AhAdKhKd", "AhKhQhJhTh"] {
        Case::new(&["AK,QQ:0.5", "KQs,JTs:0.3,AJo"], board, low).check();
        Case::new(&["ATs,KK", "QJs:0.2,QhTd,QdTh", "TT+"], board, low).check();
    }
    for board in ["7h6h2c", "7h6h2h2c", "7h6h5h4h2c", "7h7d7s7cAh"] {
        Case::new(&["22+,A2s+,T9s-54s:0.5,KQ", "TT-55:0.7,A7+,98,K2s+"], board, "").check();
    }
    Case::new(&["random", "random"], "7h6h2h2cKs", "Ah").check();
}

#[test]
fn a_range_that_is_cut_to_one_hand_still_blocks_the_others() {
    for board in ["KhKd7c", "KhKd7c8s", "KhKd7c8s9h"] {
        Case::new(&["KK", "K2+,JTs:0.5"], board, "").check();
        Case::new(&["Q2s+,JT:0.5", "QQ", "JhTh"], board, "QhQd").check();
    }
}

#[test]
fn a_deal_is_found_if_there_is_one() {
    let (mut possible, mut impossible) = (0, 0);
    for seed in 0..2000 {
        let mut case = Case::random(seed, 5, 4, 5, 10);
        // Another deal's ranges, so that no player has a hand to themselves.
        case.ranges[0] = Case::random(seed, 5, 9, 5, 10).ranges.swap_remove(1);
        let mut deals = 0;
        case.each_deal(&mut Vec::new(), 1.0, &[], &mut |_, _, _| deals += 1);
        let found = case.equity(CpuPath::detect(), &Options::default());
        assert_eq!(found.is_ok(), deals > 0, "{case:?}");
        *if deals > 0 { &mut possible } else { &mut impossible } += 1;
    }
    assert!(possible > 100 && impossible > 100, "{possible} and {impossible}");
}

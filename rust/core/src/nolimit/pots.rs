//! The exact expected pots and bets of the rest of a hand, summed over every line of play.
//!
//! There are far too many lines to walk one by one. But what can happen next depends only on a
//! state's [`Shape`], and chips enter the result linearly. So lines of one shape are merged, with
//! their chips weighted by their chances, and each shape is expanded once.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Action, Betting, MAX_SEATS, Opponents, Street};

/// Shapes that are less likely than this are dropped. It ends the raising wars of deep stacks.
const NEGLIGIBLE: f64 = 1e-14;

/// What an action leads to, if its seat then checks and calls to the end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pots {
    /// At `k`: the pot times the chance that the seat plays for it against `k` opponents.
    pub by_opponents: [f64; MAX_SEATS],
    /// What the seat pays over the whole hand.
    pub paid: f64,
}

impl Pots {
    /// `betting` must have a seat to move, and `hero` must be that seat.
    pub fn after(action: Action, betting: &Betting, hero: usize, opponents: &Opponents) -> Self {
        if betting.legal(action) == Action::Fold {
            return Self { paid: betting.paid()[hero] as f64, ..Self::default() };
        }
        let mut walk = Walk { hero, open: BTreeMap::new(), pots: Self::default() };
        walk.add(Lines::only(betting).then(action, 1.0));
        while let Some((_, lines)) = walk.open.pop_first() {
            if lines.chance < NEGLIGIBLE {
                continue;
            }
            let mut chances = [0.0; 3];
            for action in Action::ALL {
                chances[lines.betting.legal(action) as usize] += opponents.chance(action);
            }
            if lines.betting.actor() == Some(hero) {
                chances = [0.0, 1.0, 0.0];
            }
            for (action, chance) in Action::ALL.into_iter().zip(chances) {
                if chance > 0.0 {
                    walk.add(lines.then(action, chance));
                }
            }
        }
        walk.pots
    }

    /// The expected chip change, given the seat's share of a pot against each number of opponents.
    #[inline]
    pub fn value(&self, shares: &[f64]) -> f64 {
        let won: f64 = self.by_opponents.iter().zip(shares).map(|(pot, share)| pot * share).sum();
        won - self.paid
    }
}

/// All that the rest of a hand depends on. Seats count by their place among the live ones.
///
/// Every move leads to a later shape in this order, so the first open shape has all its lines.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    street: Street,
    level: i64,
    waiting: Reverse<u8>,
    live: u8,
    actor: u8,
    hero: u8,
    /// A bit for each place that owes chips.
    owing: u16,
}

impl Shape {
    fn of(betting: &Betting, actor: usize, hero: usize) -> Self {
        let owes = |seat: usize| u16::from(betting.paid()[seat] < betting.level());
        Self {
            street: betting.street(),
            level: betting.level(),
            waiting: Reverse(betting.waiting() as u8),
            live: betting.live_count() as u8,
            actor: betting.place(actor) as u8,
            hero: betting.place(hero) as u8,
            owing: betting.live_seats().fold(0, |owing, seat| owing << 1 | owes(seat)),
        }
    }
}

/// The lines of play that share a shape. Chips are sums weighted by each line's chance.
struct Lines {
    /// The state after any one of them.
    betting: Betting,
    chance: f64,
    /// By the live seats, in their order.
    paid: [f64; MAX_SEATS],
    /// By the seats that folded.
    forfeited: f64,
}

impl Lines {
    fn only(betting: &Betting) -> Self {
        let mut paid = [0.0; MAX_SEATS];
        for (place, seat) in betting.live_seats().enumerate() {
            paid[place] = betting.paid()[seat] as f64;
        }
        let forfeited = betting.paid().iter().sum::<i64>() as f64 - paid.iter().sum::<f64>();
        Self { betting: *betting, chance: 1.0, paid, forfeited }
    }

    fn then(&self, action: Action, chance: f64) -> Self {
        let mut next = Self {
            betting: self.betting,
            chance: self.chance * chance,
            paid: self.paid.map(|paid| paid * chance),
            forfeited: self.forfeited * chance,
        };
        let place = self.betting.place(next.betting.apply(action).seat);
        if next.betting.live_count() < self.betting.live_count() {
            next.forfeited += std::mem::take(&mut next.paid[place]);
            next.paid[place..].rotate_left(1);
        } else {
            next.paid[place] = next.chance * next.betting.level() as f64;
        }
        next
    }

    fn absorb(&mut self, other: &Self) {
        self.chance += other.chance;
        self.forfeited += other.forfeited;
        for (paid, more) in self.paid.iter_mut().zip(other.paid) {
            *paid += more;
        }
    }
}

struct Walk {
    hero: usize,
    open: BTreeMap<Shape, Box<Lines>>,
    pots: Pots,
}

impl Walk {
    fn add(&mut self, lines: Lines) {
        let betting = &lines.betting;
        if let Some(actor) = betting.actor() {
            self.open
                .entry(Shape::of(betting, actor, self.hero))
                .and_modify(|known| known.absorb(&lines))
                .or_insert_with(|| Box::new(lines));
        } else {
            let pot = lines.forfeited + lines.paid.iter().sum::<f64>();
            self.pots.by_opponents[betting.live_count() - 1] += pot;
            self.pots.paid += lines.paid[betting.place(self.hero)];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nolimit::{Spot, Stakes};

    fn walk_each_line(at: Betting, hero: usize, rule: &Opponents, chance: f64, pots: &mut Pots) {
        let Some(seat) = at.actor() else {
            let pot: i64 = at.paid().iter().sum();
            pots.by_opponents[at.live_count() - 1] += chance * pot as f64;
            pots.paid += chance * at.paid()[hero] as f64;
            return;
        };
        let drawn = Action::ALL.map(|action| (action, rule.chance(action)));
        for &(action, share) in if seat == hero { &[(Action::Call, 1.0)][..] } else { &drawn } {
            let mut next = at;
            next.apply(action);
            walk_each_line(next, hero, rule, chance * share, pots);
        }
    }

    #[test]
    fn merged_lines_give_what_walking_each_line_gives() {
        let rule = Opponents::new([0.25, 0.45, 0.3]).unwrap();
        let tables = [(2, 10_000, 0), (3, 1_150, 0), (4, 1_700, 2), (6, 1_300, 3), (5, 100, 0)];
        for (seats, stack, first_street) in tables {
            let stakes = Stakes::new(seats, stack, [50, 100], 500).unwrap();
            for row in 0..24 {
                let spot = Spot::of_row(stakes, &rule, &Street::ALL[first_street..], 1, row);
                let Spot { hero, actions, .. } = spot.unwrap();
                let mut betting = Betting::new(stakes);
                for action in actions {
                    betting.apply(action);
                }
                for action in [Action::Call, Action::Raise] {
                    let (mut next, mut plain) = (betting, Pots::default());
                    next.apply(action);
                    walk_each_line(next, hero, &rule, 1.0, &mut plain);
                    let merged = Pots::after(action, &betting, hero, &rule);
                    assert!((merged.paid - plain.paid).abs() < 1e-5, "{merged:?} {plain:?}");
                    for (ours, theirs) in merged.by_opponents.iter().zip(plain.by_opponents) {
                        assert!((ours - theirs).abs() < 1e-5, "{merged:?} {plain:?}");
                    }
                }
            }
        }
    }
}

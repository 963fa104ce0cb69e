//! The betting, which is the same whatever cards are dealt.

use std::fmt;

use super::layout::{Columns, Layout, Step};
use super::{Error, MAX_ACTIONS, MAX_CHIPS, MAX_STACK_TO_POT, MAX_STREET_ACTIONS};

/// The size of a street's first bet. One above the stack is all-in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// So many chips.
    Chips(f64),
    /// So many times the pot at the start of the street.
    Pots(f64),
}

/// The chips of an endgame.
#[derive(Clone, Debug, PartialEq)]
pub struct Stakes {
    /// What is in the middle at the start.
    pub pot: f64,
    /// What each player has behind.
    pub stack: f64,
    /// The sizes on the flop, the turn and the river.
    pub bets: [Vec<Size>; 3],
    /// The raises besides all-in, as multiples of the bet or raise that is faced.
    pub raises: Vec<f64>,
}

/// What a player does, or the dealer. The chips are the player's total on this street.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Action {
    Check,
    Bet(f64),
    Fold,
    Call,
    Raise(f64),
    RaiseAllIn,
    /// Any card.
    Deal,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Check => f.write_str("check"),
            Self::Bet(chips) => write!(f, "bet_{chips}"),
            Self::Fold => f.write_str("fold"),
            Self::Call => f.write_str("call"),
            Self::Raise(chips) => write!(f, "raise_{chips}"),
            Self::RaiseAllIn => f.write_str("raise"),
            Self::Deal => f.write_str("*"),
        }
    }
}

/// A point where a player acts.
#[derive(Clone, Debug)]
pub struct Node {
    /// 0 for the first player, 1 for the second.
    pub player: usize,
    /// The number of cards dealt since the start.
    pub street: usize,
    /// The actions that lead here.
    pub history: Vec<Action>,
    /// The choices, from the most passive to the most aggressive.
    pub actions: Vec<Action>,
    /// What each player has put in since the start.
    pub paid: [f64; 2],
    /// Each player's last column, in the tables of this node's part.
    pub(super) after: Columns,
    pub(super) part: usize,
    pub(super) step: Step,
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// Each comes before those that it leads to.
    pub nodes: Vec<Node>,
    pub layout: Layout,
}

impl Tree {
    /// The tree of the last `streets` streets.
    pub fn new(stakes: &Stakes, streets: usize) -> Result<Self, Error> {
        stakes.check()?;
        let tree = Self { nodes: Vec::new(), layout: Layout::new(streets) };
        let mut builder = Builder { tree, stakes, bets: &stakes.bets[3 - streets..], actions: 0 };
        builder.add_round(0, 0.0, Vec::new(), [0; 2])?;
        Ok(Self { nodes: builder.tree.nodes, layout: builder.tree.layout.finish() })
    }
}

struct Builder<'a> {
    tree: Tree,
    stakes: &'a Stakes,
    bets: &'a [Vec<Size>],
    actions: usize,
}

/// One street's betting, after one line of the streets before it.
struct Round {
    street: usize,
    /// What each player put in on earlier streets, and what that left them.
    earlier: f64,
    behind: f64,
    actions: usize,
}

impl Builder<'_> {
    fn add_round(
        &mut self,
        street: usize,
        earlier: f64,
        history: Vec<Action>,
        above: Columns,
    ) -> Result<(), Error> {
        let behind = rounded(self.stakes.stack - earlier);
        let after = self.tree.layout.enter(street, above);
        self.add_node(
            &mut Round { street, earlier, behind, actions: 0 },
            history,
            0,
            [0.0; 2],
            after,
        )
    }

    /// `bet` is what each player has put in during this round.
    fn add_node(
        &mut self,
        round: &mut Round,
        history: Vec<Action>,
        player: usize,
        bet: [f64; 2],
        after: Columns,
    ) -> Result<(), Error> {
        let (street, faced) = (round.street, bet[1 - player]);
        let actions = self.actions_facing(round, faced);
        round.actions += actions.len();
        self.actions += actions.len();
        if round.actions > MAX_STREET_ACTIONS || self.actions > MAX_ACTIONS {
            return Err(Error::TreeTooLarge);
        }
        let (part, step) = self.tree.layout.add_step(street, player, after[player], actions.len());
        let paid = bet.map(|chips| round.earlier + chips);
        let node = Node { player, street, history, actions, paid, after, part, step };
        self.tree.nodes.push(node.clone());
        for (action, column) in node.actions.into_iter().zip(step.first..) {
            let (mut bet, mut after) = (bet, after);
            after[player] = column;
            bet[player] = match action {
                Action::Call => faced,
                Action::Bet(chips) | Action::Raise(chips) => chips,
                Action::RaiseAllIn => round.behind,
                _ => bet[player],
            };
            let paid = round.earlier + bet[player];
            let at_risk = 0.5 + paid / self.stakes.pot;
            let then = |more: &[Action]| [&node.history[..], more].concat();
            let layout = &mut self.tree.layout;
            match (action, player) {
                (Action::Fold, _) => layout.add_fold(street, after, [-at_risk, at_risk][player]),
                (Action::Call, _) | (Action::Check, 1) => {
                    if layout.is_river(street) || bet[player] == round.behind {
                        layout.add_showdown(street, after, at_risk);
                    } else {
                        self.add_round(street + 1, paid, then(&[action, Action::Deal]), after)?;
                    }
                }
                _ => self.add_node(round, then(&[action]), 1 - player, bet, after)?,
            }
        }
        Ok(())
    }

    fn actions_facing(&self, round: &Round, bet: f64) -> Vec<Action> {
        if bet == 0.0 {
            let sizes = self.bets[round.street].iter().map(|size| match *size {
                Size::Chips(chips) => chips,
                Size::Pots(pots) => pots * (self.stakes.pot + 2.0 * round.earlier),
            });
            let bets = ascending(sizes.map(|chips| rounded(chips).min(round.behind)));
            return [Action::Check].into_iter().chain(bets.map(Action::Bet)).collect();
        }
        let sizes = self.stakes.raises.iter().map(|multiple| rounded(multiple * bet));
        let raises = ascending(sizes.filter(|&chips| chips < round.behind)).map(Action::Raise);
        let all_in = (bet < round.behind).then_some(Action::RaiseAllIn);
        [Action::Fold, Action::Call].into_iter().chain(raises).chain(all_in).collect()
    }
}

impl Stakes {
    /// The same sizes on every street, and no raise but all-in.
    pub fn new(pot: f64, stack: f64, bets: &[Size]) -> Self {
        Self { pot, stack, bets: [(); 3].map(|()| bets.to_vec()), raises: Vec::new() }
    }

    fn check(&self) -> Result<(), Error> {
        let bets = self.bets.iter().flatten().map(|size| match *size {
            Size::Chips(chips) => ("a bet", chips),
            Size::Pots(pots) => ("a bet", pots * self.pot),
        });
        for (name, chips) in
            [("the pot", self.pot), ("the stack", self.stack)].into_iter().chain(bets)
        {
            if !(0.001..=MAX_CHIPS).contains(&chips) {
                return Err(Error::Chips(name, chips));
            }
        }
        if self.stack > MAX_STACK_TO_POT * self.pot {
            return Err(Error::StackTooDeep);
        }
        if self.bets.iter().any(|bets| bets.len() + self.raises.len() > MAX_STREET_ACTIONS) {
            return Err(Error::TreeTooLarge);
        }
        match self.raises.iter().find(|raise| !(2.0..f64::INFINITY).contains(*raise)) {
            Some(&raise) => Err(Error::RaiseSize(raise)),
            None => Ok(()),
        }
    }
}

/// To 12 digits, so that 16.4 times 0.7 is the same amount as 11.48, and has that name.
fn rounded(chips: f64) -> f64 {
    format!("{chips:.11e}").parse().expect("a number")
}

fn ascending(sizes: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
    let mut sizes: Vec<f64> = sizes.collect();
    sizes.sort_by(f64::total_cmp);
    sizes.dedup();
    sizes.into_iter()
}

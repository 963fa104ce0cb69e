//! The betting, as each player's nodes and the ways that a hand can end.
//!
//! A player's *moves* are numbered from 1, one for each action at each of their nodes. Move 0
//! stands for the start, before they have acted. A move implies all their earlier ones.

use std::{fmt, ops};

use super::{Error, MAX_ACTIONS, MAX_CHIPS, MAX_STACK_TO_POT};

/// The chips of an endgame.
#[derive(Clone, Debug, PartialEq)]
pub struct Stakes {
    /// What is in the middle when the river is dealt.
    pub pot: f64,
    /// What each player has behind.
    pub stack: f64,
    /// The sizes of a first bet. One above the stack is all-in.
    pub bets: Vec<f64>,
    /// The raises besides all-in, as multiples of the bet or raise that is faced.
    pub raises: Vec<f64>,
}

/// What a player does. The chips are their total on the river.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Action {
    Check,
    Bet(f64),
    Fold,
    Call,
    Raise(f64),
    RaiseAllIn,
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
        }
    }
}

/// A point where a player acts.
#[derive(Clone, Debug)]
pub struct Node {
    /// 0 for the first player, 1 for the second.
    pub player: usize,
    /// The actions that lead here.
    pub history: Vec<Action>,
    /// The choices, from the most passive to the most aggressive.
    pub actions: Vec<Action>,
    /// What each player has put in on the river.
    pub paid: [f64; 2],
    /// Each player's last move.
    pub(super) after: [usize; 2],
    /// The move of each action.
    pub(super) moves: ops::Range<usize>,
}

/// A fold or a showdown. Its chips are counted from an even split of the pot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ending {
    pub after: [usize; 2],
    /// What the first player wins whatever the cards.
    pub first_wins: f64,
    /// What the better hand wins.
    pub better_wins: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// Each comes before those that it leads to.
    pub nodes: Vec<Node>,
    pub endings: Vec<Ending>,
    /// Each player's number of moves, with move 0.
    pub moves: [usize; 2],
}

impl Tree {
    pub fn new(stakes: &Stakes) -> Result<Self, Error> {
        stakes.check()?;
        let mut tree = Self { nodes: Vec::new(), endings: Vec::new(), moves: [1, 1] };
        tree.grow(stakes, Vec::new(), [0.0; 2], [0; 2])?;
        Ok(tree)
    }

    pub fn nodes_of(&self, player: usize) -> impl DoubleEndedIterator<Item = &Node> {
        self.nodes.iter().filter(move |node| node.player == player)
    }

    fn grow(
        &mut self,
        stakes: &Stakes,
        history: Vec<Action>,
        paid: [f64; 2],
        after: [usize; 2],
    ) -> Result<(), Error> {
        let player = history.len() % 2;
        let faced = paid[1 - player];
        let actions = stakes.actions_facing(faced);
        let moves = self.moves[player]..self.moves[player] + actions.len();
        self.moves[player] = moves.end;
        if self.moves[0] + self.moves[1] - 2 > MAX_ACTIONS {
            return Err(Error::TreeTooLarge);
        }
        let node = Node { player, history, actions, paid, after, moves };
        self.nodes.push(node.clone());
        for (action, chosen) in node.actions.into_iter().zip(node.moves) {
            let (mut paid, mut after) = (paid, after);
            after[player] = chosen;
            paid[player] = match action {
                Action::Check | Action::Fold => paid[player],
                Action::Call => faced,
                Action::Bet(chips) | Action::Raise(chips) => chips,
                Action::RaiseAllIn => rounded(stakes.stack),
            };
            let at_risk = stakes.pot / 2.0 + paid[player];
            match (action, player) {
                (Action::Fold, _) => {
                    let first_wins = [-at_risk, at_risk][player];
                    self.endings.push(Ending { after, first_wins, better_wins: 0.0 });
                }
                (Action::Call, _) | (Action::Check, 1) => {
                    self.endings.push(Ending { after, first_wins: 0.0, better_wins: at_risk });
                }
                _ => self.grow(stakes, [&node.history[..], &[action]].concat(), paid, after)?,
            }
        }
        Ok(())
    }
}

impl Stakes {
    fn check(&self) -> Result<(), Error> {
        let bets = self.bets.iter().map(|&bet| ("a bet", bet));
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
        if self.bets.len() + self.raises.len() > MAX_ACTIONS {
            return Err(Error::TreeTooLarge);
        }
        match self.raises.iter().find(|raise| !(2.0..f64::INFINITY).contains(*raise)) {
            Some(&raise) => Err(Error::RaiseSize(raise)),
            None => Ok(()),
        }
    }

    fn actions_facing(&self, bet: f64) -> Vec<Action> {
        let stack = rounded(self.stack);
        if bet == 0.0 {
            let bets = ascending(self.bets.iter().map(|&bet| rounded(bet).min(stack)));
            return [Action::Check].into_iter().chain(bets.map(Action::Bet)).collect();
        }
        let sizes = self.raises.iter().map(|multiple| rounded(multiple * bet));
        let raises = ascending(sizes.filter(|&chips| chips < stack)).map(Action::Raise);
        let all_in = (bet < stack).then_some(Action::RaiseAllIn);
        [Action::Fold, Action::Call].into_iter().chain(raises).chain(all_in).collect()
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

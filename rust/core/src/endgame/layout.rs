//! The betting as the solver sees it: columns of tables, and no poker.
//!
//! Each player has a column for each of their actions, which implies all their earlier ones. A
//! street is entered once for each way that the street before it can end, and each entry has a
//! column too. The same layout serves every board of its street.

use super::payoffs::{Group, Term};

/// The river is cut into parts of about this many endings, whose tables fit in a core's cache.
const ENDINGS_PER_PART: usize = 40;

/// Each player's column.
pub(super) type Columns = [usize; 2];

/// A node, in its player's tables.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// The column of the player's last action, or of the entry.
    pub before: usize,
    /// The column of the first action.
    pub first: usize,
    /// The same in the tables that are kept between iterations, which have no entries.
    pub kept: usize,
    pub actions: usize,
}

/// A way into a street.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// Where the street before it ended.
    pub above: Columns,
    pub columns: Columns,
}

/// A fold or a showdown. Its payoffs are in pots, counted from an even split.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ending {
    pub after: Columns,
    /// What the first player wins whatever the cards.
    pub first_wins: f64,
    /// What the better hand wins.
    pub better_wins: f64,
}

/// Some entries of a street, and all the betting that follows them on it.
#[derive(Clone, Debug, Default)]
pub(super) struct Part {
    pub entries: Vec<Entry>,
    /// By player, each before those that it leads to.
    pub steps: [Vec<Step>; 2],
    pub columns: [usize; 2],
    pub kept_columns: [usize; 2],
    /// The endings as each player sums them.
    pub groups: [Vec<Group>; 2],
    endings: Vec<Ending>,
}

/// The parts of each street, from the first. Only the river has more than one.
#[derive(Clone, Debug)]
pub(super) struct Layout(Vec<Vec<Part>>);

impl Layout {
    pub fn new(streets: usize) -> Self {
        Self(vec![vec![Part::default()]; streets])
    }

    pub fn parts(&self, street: usize) -> &[Part] {
        &self.0[street]
    }

    pub fn entries(&self, street: usize) -> impl Iterator<Item = &Entry> {
        self.0[street].iter().flat_map(|part| &part.entries)
    }

    pub fn is_river(&self, street: usize) -> bool {
        street + 1 == self.0.len()
    }

    /// Begins a round of betting. All of it must be added before its street is entered again.
    pub fn enter(&mut self, street: usize, above: Columns) -> Columns {
        if self.is_river(street) && self.open_part(street).endings.len() >= ENDINGS_PER_PART {
            self.0[street].push(Part::default());
        }
        let part = self.open_part(street);
        let columns = part.columns;
        part.entries.push(Entry { above, columns });
        part.columns = columns.map(|column| column + 1);
        columns
    }

    /// Adds a node, and gives its part and its step.
    pub fn add_step(
        &mut self,
        street: usize,
        player: usize,
        before: usize,
        actions: usize,
    ) -> (usize, Step) {
        let part = self.open_part(street);
        let (first, kept) = (part.columns[player], part.kept_columns[player]);
        let step = Step { before, first, kept, actions };
        part.steps[player].push(step);
        part.columns[player] += actions;
        part.kept_columns[player] += actions;
        (self.0[street].len() - 1, step)
    }

    pub fn add_fold(&mut self, street: usize, after: Columns, first_wins: f64) {
        self.open_part(street).endings.push(Ending { after, first_wins, better_wins: 0.0 });
    }

    /// The rest of the board is dealt, with no more betting.
    pub fn add_showdown(&mut self, street: usize, after: Columns, better_wins: f64) {
        if self.is_river(street) {
            self.open_part(street).endings.push(Ending { after, first_wins: 0.0, better_wins });
        } else {
            let columns = self.enter(street + 1, after);
            self.add_showdown(street + 1, columns, better_wins);
        }
    }

    pub fn finish(mut self) -> Self {
        for part in self.0.iter_mut().flatten() {
            part.groups = [0, 1].map(|player| {
                let terms = part.endings.iter().map(|ending| Term {
                    from: ending.after[1 - player],
                    to: ending.after[player],
                    always: [1.0, -1.0][player] * ending.first_wins,
                    if_better: ending.better_wins,
                });
                Group::all_of(terms.collect())
            });
        }
        self
    }

    fn open_part(&mut self, street: usize) -> &mut Part {
        self.0[street].last_mut().expect("a street starts with a part")
    }
}

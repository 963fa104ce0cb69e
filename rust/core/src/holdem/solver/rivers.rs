//! The rivers of one multiset of board ranks and one class of hole cards, under each suit pattern.

use fearless_simd::prelude::*;
use fearless_simd::{i8x16, i8x64};

use super::patterns::Undealt;
use crate::evaluator::ranks_of;
use crate::holdem::Deck;
use crate::holdem::flushes::{Draws, FlushTable, Suited};
use crate::holdem::lanes::{Lanes, class_of, each};
use crate::holdem::places::Place;
use crate::holdem::river::{self, Tally};
use crate::holdem::showdowns::Showdowns;
use crate::holdem::spot::choose;

/// A lane for each rank that the dealer may show, padded to whole vectors.
pub(super) const SHOWN_LANES: usize = 16;

/// A river for each of `L` cards that the dealer may show.
pub(super) struct Counts<const L: usize> {
    pub place: Place,
    pub wins: [i16; L],
    pub not_lost: [i16; L],
    pub unqualified: [i16; L],
}

impl<const L: usize> Counts<L> {
    #[inline(always)]
    pub fn lane(&self, lane: usize, holdings: i16) -> Showdowns {
        let (wins, losses) = (self.wins[lane], holdings - self.not_lost[lane]);
        Showdowns { place: self.place, holdings, wins, losses, unqualified: self.unqualified[lane] }
    }
}

/// The cards that the player has not seen on a river, one that the dealer shows among them.
#[inline(always)]
fn unseen(deck: Deck) -> usize {
    deck.size() - 7
}

/// Counts rivers in one of the two games. The shown card's rank is the lane.
pub(super) trait Counter<'a, S: Simd, const L: usize> {
    /// Whether the shown card is of the suit, for each case that needs a count.
    const SHOWN_SUITED: &'static [bool];

    /// The number of hands that the dealer may hold on a river.
    fn holdings(deck: Deck) -> i16;

    /// `place` is the player's, flushes aside, and `left` has the counts of the unseen ranks.
    fn new(simd: S, row: &'a Lanes<i8>, place: Place, deck: Deck, left: u64) -> Self;

    /// The ways to deal the cards so far, and then the shown card of each lane.
    fn ways(cards: Undealt, shown_suited: bool) -> [u32; L];

    /// The rivers as they would be if no flush were possible.
    fn plain(&self) -> Counts<L>;

    /// The rivers with these cards of the suit, or `None` if they are as the plain ones.
    fn with_suit(
        &self,
        table: &FlushTable,
        suited: Suited,
        shown_suited: bool,
    ) -> Option<Counts<L>>;
}

/// The standard game, in which nothing is shown.
pub(super) struct Hidden<'a, S> {
    simd: S,
    row: &'a Lanes<i8>,
    place: Place,
    deck: Deck,
    left: u64,
}

impl<S: Simd> Hidden<'_, S> {
    #[inline(always)]
    fn count(&self, deck: u64, place: Place, flushes: Tally) -> Counts<1> {
        let tally = river::tally(self.simd, self.row, deck, place) + flushes;
        let [wins, not_lost, unqualified] = tally.counts();
        Counts { place, wins: [wins], not_lost: [not_lost], unqualified: [unqualified] }
    }
}

impl<'a, S: Simd> Counter<'a, S, 1> for Hidden<'a, S> {
    const SHOWN_SUITED: &'static [bool] = &[false];

    #[inline(always)]
    fn holdings(deck: Deck) -> i16 {
        choose(unseen(deck) as i64, 2) as i16
    }

    #[inline(always)]
    fn new(simd: S, row: &'a Lanes<i8>, place: Place, deck: Deck, left: u64) -> Self {
        Self { simd, row, place, deck, left }
    }

    #[inline(always)]
    fn ways(cards: Undealt, _: bool) -> [u32; 1] {
        [cards.ways]
    }

    #[inline(always)]
    fn plain(&self) -> Counts<1> {
        self.count(self.left, self.place, Tally::default())
    }

    #[inline(always)]
    fn with_suit(&self, table: &FlushTable, suited: Suited, _: bool) -> Option<Counts<1>> {
        let on_board = suited.board.count_ones() as usize;
        let (mut place, mut flushes) = (self.place, Tally::default());
        if suited.player_has_flush() || place > Place::FLUSH {
            let offsuit = unseen(self.deck) - suited.unseen.count_ones() as usize;
            let counted = table.count(self.simd, suited, Draws::new(on_board, 0, 2, offsuit));
            (place, flushes) = (place.max(counted.place), counted.into());
        }
        Some(self.count(river::deck(self.left, suited.unseen, on_board), place, flushes))
    }
}

/// The face-up game. A vector has four blocks with a lane for each rank of the shown card. They
/// count the hidden cards that leave the dealer below the player, not above, below a pair, and
/// below a flush.
pub(super) struct OneShown<S: Simd> {
    place: Place,
    deck: Deck,
    /// One hidden card of each rank.
    of_rank: [i8x64<S>; 13],
    /// A hidden card of the shown card's own rank.
    of_own_rank: i8x64<S>,
    /// All the unseen cards, the shown one among them.
    of_unseen: i8x64<S>,
    /// The same less a whole suit.
    of_unseen_less_suit: i8x64<S>,
}

impl<S: Simd> OneShown<S> {
    #[inline(always)]
    fn counts(place: Place, blocks: i8x64<S>) -> Counts<SHOWN_LANES> {
        let (low, high) = blocks.widen();
        let ([below, not_above], [unqualified, below_flush]) = (halves(*low), halves(*high));
        match place == Place::FLUSH {
            true => Counts { place, wins: below_flush, not_lost: below_flush, unqualified },
            false => Counts { place, wins: below, not_lost: not_above, unqualified },
        }
    }
}

#[inline(always)]
fn halves(lanes: [i16; 32]) -> [[i16; SHOWN_LANES]; 2] {
    each!(half in 2 => lanes.as_chunks().0[half])
}

impl<S: Simd> Counter<'_, S, SHOWN_LANES> for OneShown<S> {
    const SHOWN_SUITED: &'static [bool] = &[false, true];

    #[inline(always)]
    fn holdings(deck: Deck) -> i16 {
        unseen(deck) as i16 - 1
    }

    #[inline(always)]
    fn new(simd: S, row: &Lanes<i8>, place: Place, deck: Deck, left: u64) -> Self {
        let limits = [place.0, place.0 + 1, Place::PAIR.0, Place::FLUSH.0];
        let limits = i8x64::load_array(simd, each!(lane in 64 => limits[lane / 16]));
        // The last entry is for a hidden card of the lane's own rank.
        let places = each!(hidden in 14 => each!(shown in 16 =>
            row.0[class_of(if hidden < 13 { hidden } else { shown }, shown)]
        ));
        let [of_rank @ .., of_own_rank] = each!(hidden in 14 =>
            -i8x64::block_splat(i8x16::load_array(simd, places[hidden])).simd_lt(limits).to_vector()
        );
        let [mut of_unseen, mut of_suit] = [i8x64::splat(simd, 0); 2];
        for rank in ranks_of(deck.ranks()) {
            of_unseen += -of_rank[rank] & (left >> (4 * rank) & 0xf) as i8;
            of_suit += of_rank[rank];
        }
        Self {
            place,
            deck,
            of_rank,
            of_own_rank,
            of_unseen,
            of_unseen_less_suit: of_unseen - of_suit,
        }
    }

    #[inline(always)]
    fn ways(cards: Undealt, shown_suited: bool) -> [u32; SHOWN_LANES] {
        match shown_suited {
            true => each!(rank in SHOWN_LANES => cards.ways * cards.left(rank, true)),
            false => each!(rank in SHOWN_LANES => cards.ways * cards.left(rank, false)),
        }
    }

    #[inline(always)]
    fn plain(&self) -> Counts<SHOWN_LANES> {
        Self::counts(self.place, self.of_unseen - self.of_own_rank)
    }

    #[inline(always)]
    fn with_suit(
        &self,
        table: &FlushTable,
        suited: Suited,
        shown_suited: bool,
    ) -> Option<Counts<SHOWN_LANES>> {
        let (on_board, has_flush) = (suited.board.count_ones() as usize, suited.player_has_flush());
        let mut of_other_suits = self.of_unseen_less_suit;
        for rank in ranks_of(suited.board | suited.held) {
            of_other_suits += self.of_rank[rank];
        }
        let without_flush = match (on_board, shown_suited) {
            (3, false) if !has_flush => return None,
            (3, false) => self.of_unseen - self.of_own_rank,
            (3, true) => of_other_suits,
            (4, false) => of_other_suits - self.of_own_rank,
            _ => i8x64::splat(of_other_suits.token(), 0),
        };
        let mut counts =
            Self::counts(if has_flush { Place::FLUSH } else { self.place }, without_flush);
        if counts.place < Place::FLUSH {
            return Some(counts);
        }
        let holdings = Self::holdings(self.deck);
        let offsuit =
            unseen(self.deck) - suited.unseen.count_ones() as usize - usize::from(!shown_suited);
        // A shown card of another suit bears on no flush, so one count serves every lane.
        for shown in ranks_of(if shown_suited { suited.unseen } else { 1 }) {
            let (lanes, shown) =
                if shown_suited { (shown..shown + 1, 1 << shown) } else { (0..SHOWN_LANES, 0) };
            let (draws, unseen) = (Draws::new(on_board, shown, 1, offsuit), suited.unseen & !shown);
            let flushes = table.count(without_flush.token(), Suited { unseen, ..suited }, draws);
            if flushes.place > Place::FLUSH {
                // A straight flush beats a full house and quads too.
                counts.place = flushes.place;
                counts.wins[lanes.clone()].fill(holdings - draws.among(unseen));
                counts.not_lost[lanes.clone()].fill(holdings - draws.among(unseen));
            }
            for lane in lanes {
                counts.wins[lane] += flushes.below;
                counts.not_lost[lane] += flushes.not_above;
            }
        }
        Some(counts)
    }
}

//! The strengths that one or two more cards make, with a lane for each rank.

use once_cell::race::OnceBox;

use crate::Evaluator;
use crate::evaluator::{rank_multisets, ranks_of};
use crate::perfect_hash::PerfectHash;

/// A value for each rank. The last three lanes are padding.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Lanes(pub [i16; 16]);

/// Two ranks lie at most six apart on a circle of 13. So the 91 pairs of ranks fill seven vectors:
/// lane `rank` of vector `gap` stands for `rank` and `(rank + gap) % 13`.
pub(super) const GAPS: usize = 7;

const FIVES: usize = 1 << 13;
const SIXES: usize = 1 << 15;
const RANK_SETS: usize = 1 << 13;

/// Different ranks, as one bit a rank and as counts of four bits a rank.
#[derive(Clone, Copy)]
pub(super) struct RankSet {
    pub bits: u16,
    pub counts: u64,
}

/// The ranks of a flop.
pub(super) struct Flop {
    pub counts: u64,
    /// Where each card's rank has its four bits.
    shifts: [u8; 3],
    /// How many earlier cards have each card's rank.
    repeats: [u8; 3],
}

impl Flop {
    fn new(ranks: [u8; 3]) -> Self {
        let repeats =
            [0, 1, 2].map(|at| ranks[..at].iter().filter(|&&r| r == ranks[at]).count() as u8);
        let shifts = ranks.map(|rank| 4 * rank);
        Self { counts: shifts.iter().map(|shift| 1 << shift).sum(), shifts, repeats }
    }

    /// The number of such flops in a deck with these rank counts.
    #[inline(always)]
    pub fn ways_from(&self, deck: u64) -> u32 {
        let left = |at: usize| (deck >> self.shifts[at] & 0xf) as u32;
        let left = |at: usize| left(at).saturating_sub(self.repeats[at].into());
        match (left(0) * left(1) * left(2), self.repeats[1] + self.repeats[2]) {
            (in_order, 0) => in_order,
            (in_order, 1) => in_order / 2,
            (in_order, _) => in_order / 6,
        }
    }
}

pub(super) struct Tables {
    fives: PerfectHash<{ 1 << 12 }, FIVES>,
    sixes: PerfectHash<{ 1 << 13 }, SIXES>,
    two_more: Box<[[Lanes; GAPS]; FIVES]>,
    one_more: Box<[Lanes; SIXES]>,
    flushes: Box<[Lanes; RANK_SETS]>,
    /// Every set of up to four ranks, by its size.
    pub rank_sets: [Vec<RankSet>; 5],
    pub flops: Vec<Flop>,
}

impl Tables {
    /// No lock is held while they are made, so a process can fork at any time.
    #[inline]
    pub fn get() -> &'static Tables {
        static TABLES: OnceBox<Tables> = OnceBox::new();
        TABLES.get_or_init(Self::generate)
    }

    /// The strengths, flushes aside, of five cards with these rank counts and two more.
    #[inline(always)]
    pub fn two_more(&self, rank_counts: u64) -> &[Lanes; GAPS] {
        &self.two_more[self.fives.slot(rank_counts)]
    }

    /// The same for six cards and one more.
    #[inline(always)]
    pub fn one_more(&self, rank_counts: u64) -> &Lanes {
        &self.one_more[self.sixes.slot(rank_counts)]
    }

    /// The flushes of up to six cards of one suit and one more, or zero for none.
    #[inline(always)]
    pub fn flushes_with_one_more(&self, ranks: u16) -> &Lanes {
        &self.flushes[usize::from(ranks) % RANK_SETS]
    }

    /// The flush of up to six cards of one suit, or zero. It is kept in a lane of the padding.
    #[inline(always)]
    pub fn flush(&self, ranks: u16) -> i16 {
        self.flushes_with_one_more(ranks).0[13]
    }

    #[cold]
    fn generate() -> Box<Self> {
        let (fives, sixes, evaluator) = (rank_multisets(5), rank_multisets(6), Evaluator::get());
        let mut tables = Box::new(Self {
            fives: PerfectHash::new(&fives),
            sixes: PerfectHash::new(&sixes),
            two_more: zeroed(),
            one_more: zeroed(),
            flushes: zeroed(),
            rank_sets: Default::default(),
            flops: (0..13)
                .flat_map(|a| (0..=a).flat_map(move |b| (0..=b).map(move |c| Flop::new([a, b, c]))))
                .collect(),
        });
        let one = |rank: usize| 1u64 << (4 * rank);
        let has_room = |counts: u64, rank: &usize| counts >> (4 * rank) & 0xf < 4;
        for counts in sixes {
            let lanes = &mut tables.one_more[tables.sixes.slot(counts)].0;
            for rank in (0..13).filter(|rank| has_room(counts, rank)) {
                lanes[rank] = evaluator.rank_strength(counts + one(rank)).value() as i16;
            }
        }
        for counts in fives {
            let vectors = &mut tables.two_more[tables.fives.slot(counts)];
            for rank in (0..13).filter(|rank| has_room(counts, rank)) {
                let last = tables.one_more[tables.sixes.slot(counts + one(rank))].0;
                for (gap, lanes) in vectors.iter_mut().enumerate() {
                    lanes.0[rank] = last[(rank + gap) % 13];
                }
            }
        }
        for bits in (0..RANK_SETS as u16).filter(|bits| bits.count_ones() <= 6) {
            for lane in 0..=13 {
                let ranks = (bits | 1 << lane) % RANK_SETS as u16;
                if ranks.count_ones() >= 5 {
                    let strength = evaluator.flush_strength(ranks).value();
                    tables.flushes[usize::from(bits)].0[lane] = strength as i16;
                }
            }
            if let Some(sets) = tables.rank_sets.get_mut(bits.count_ones() as usize) {
                sets.push(RankSet { bits, counts: ranks_of(bits).map(one).sum() });
            }
        }
        tables
    }
}

/// Without passing through the stack.
fn zeroed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().ok().expect("the length is N")
}

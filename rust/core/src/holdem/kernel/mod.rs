//! The two operations that the counting is built from, for each kind of CPU.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::sync::LazyLock;

use super::places::{Lanes, Place};

/// Numbers of dealer holdings, in three 16-bit fields so that tallies add as one integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally(pub u64);

impl Tally {
    #[inline(always)]
    pub fn new(below: u32, above: u32, unqualified: u32) -> Self {
        Self(u64::from(below) | u64::from(above) << 16 | u64::from(unqualified) << 32)
    }
}

pub(super) trait Kernel: Copy {
    /// The number of holdings in each class, given the cards left of each rank (four bits a rank).
    fn weights(self, cards_left: u64) -> Lanes<u8>;

    /// The total weight of the lanes below `player`, above it, and below a pair.
    fn tally(self, row: &Lanes<Place>, weights: &Lanes<u8>, player: Place) -> Tally;
}

/// Work that is compiled once for each kernel. `run` must be `#[inline(always)]`, as must all that
/// it calls, or it is compiled without the kernel's instructions.
pub(super) trait Job {
    type Output;

    fn run(self, kernel: impl Kernel) -> Self::Output;
}

/// The instructions to count with. Every path gives the same integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CpuPath {
    /// Plain Rust, for any CPU.
    Portable,
    /// Only [`CpuPath::detect`] makes this one.
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl CpuPath {
    /// The fastest path of this CPU, or the portable one if `SHOWDOWN_PORTABLE` is `1`.
    pub fn detect() -> Self {
        static DETECTED: LazyLock<CpuPath> = LazyLock::new(|| {
            if std::env::var_os("SHOWDOWN_PORTABLE").is_some_and(|value| value == "1") {
                return CpuPath::Portable;
            }
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = avx2::Avx2::detect() {
                return CpuPath::Avx2(avx2);
            }
            CpuPath::Portable
        });
        *DETECTED
    }

    /// `portable` or `avx2`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
        }
    }

    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        match self {
            Self::Portable => job.run(portable::Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.run(job),
        }
    }
}

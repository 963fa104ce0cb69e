//! The choice of vector instructions, made at run time.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::{Level, Simd};

/// Work that is compiled once for each path. `run` must be `#[inline(always)]`, as must all that
/// it calls, or it is compiled without the path's instructions.
pub(crate) trait Job {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// An array of a value for each index. Unlike `array::from_fn`, it is sure to be inlined, without
/// which the expression would be compiled for the wrong CPU.
macro_rules! each {
    ($index:ident in $count:expr => $value:expr) => {{
        let $index = 0;
        let mut values = [$value; $count];
        #[allow(clippy::needless_range_loop)]
        for $index in 1..$count {
            values[$index] = $value;
        }
        values
    }};
}
pub(crate) use each;

/// Starts to bring a value into the cache. The pointer need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    for offset in (0..size_of::<T>()).step_by(64) {
        let _line = value.cast::<i8>().wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has the instruction, and it has no effect but on timing.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
        #[cfg(target_arch = "aarch64")]
        // SAFETY: the same holds on Arm, where stable Rust has no function for it.
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _line, options(nostack, readonly, preserves_flags));
        }
    }
}

/// The vectors to count with. Every path gives the same integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuPath {
    avx2: bool,
}

static LEVEL: LazyLock<Level> = LazyLock::new(Level::new);
static KEEP_TO_PORTABLE: LazyLock<AtomicBool> = LazyLock::new(|| {
    AtomicBool::new(std::env::var_os("SHOWDOWN_PORTABLE").is_some_and(|value| value == "1"))
});

impl CpuPath {
    /// 128-bit vectors: SSE4.2 on x86-64 and NEON on 64-bit Arm. Elsewhere, plain integers.
    pub const PORTABLE: CpuPath = CpuPath { avx2: false };

    /// AVX2 if this CPU has it and `SHOWDOWN_PORTABLE` is not `1`, or else the portable path.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if !KEEP_TO_PORTABLE.load(Ordering::Relaxed) {
            return Self { avx2: LEVEL.as_avx2().is_some() };
        }
        Self::PORTABLE
    }

    /// Overrides `SHOWDOWN_PORTABLE`, so that one benchmark run can time both paths.
    pub fn keep_to_portable(keep: bool) {
        KEEP_TO_PORTABLE.store(keep, Ordering::Relaxed);
    }

    /// Whether the CPU can run any path. An x86-64 without SSE4.2 cannot, and work on it panics.
    pub fn is_supported() -> bool {
        #[cfg(target_arch = "x86_64")]
        return LEVEL.as_sse4_2().is_some();
        #[cfg(not(target_arch = "x86_64"))]
        true
    }

    /// `avx2` or `portable`.
    pub fn name(self) -> &'static str {
        if self.avx2 { "avx2" } else { "portable" }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(never)] // or each caller would get its own copy of the job
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        // Not `dispatch!`, which would compile every job for two more levels.
        if let Some(avx2) = LEVEL.as_avx2().filter(|_| self.avx2) {
            return avx2.vectorize(
                #[inline(always)]
                || job.run(avx2),
            );
        }
        let sse = LEVEL.as_sse4_2().expect("the CPU must have SSE4.2");
        sse.vectorize(
            #[inline(always)]
            || job.run(sse),
        )
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline(never)]
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        fearless_simd::dispatch!(*LEVEL, simd => job.run(simd))
    }
}

//! The choice of vector instructions, made at run time.

use std::sync::LazyLock;

use fearless_simd::{Level, Simd};

/// Work that is compiled once for each path. `run` must be `#[inline(always)]`, as must all that
/// it calls, or it is compiled without the path's instructions.
pub(crate) trait Job {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// Starts to bring a value into the cache, on the CPUs where stable Rust can ask for that.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let line = std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 CPU has the instruction, and it has no effect but on timing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line) };
    }
}

/// The instructions to count with. Every path gives the same integers.
#[derive(Clone, Copy, Debug)]
pub struct CpuPath(Level);

impl CpuPath {
    /// What every CPU of the target has: SSE2 on x86-64, NEON on 64-bit Arm, else plain integers.
    pub const PORTABLE: CpuPath = CpuPath(Level::baseline());

    /// AVX2 if this CPU has it and `SHOWDOWN_PORTABLE` is not `1`, or else the portable path.
    pub fn detect() -> Self {
        static DETECTED: LazyLock<CpuPath> = LazyLock::new(|| {
            let switched_off =
                std::env::var_os("SHOWDOWN_PORTABLE").is_some_and(|value| value == "1");
            if switched_off { CpuPath::PORTABLE } else { CpuPath(Level::new()) }
        });
        *DETECTED
    }

    /// `avx2` or `portable`.
    pub fn name(self) -> &'static str {
        #[cfg(target_arch = "x86_64")]
        if self.0.as_avx2().is_some() {
            return "avx2";
        }
        "portable"
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(never)] // or each caller would get its own copy of the job
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        // Not `dispatch!`, which would compile every job for two more levels.
        match (self.0.as_avx2(), self.0.as_sse2()) {
            (Some(avx2), _) => avx2.vectorize(
                #[inline(always)]
                || job.run(avx2),
            ),
            (_, sse2) => job.run(sse2.expect("x86-64 has SSE2")),
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        fearless_simd::dispatch!(self.0, simd => job.run(simd))
    }
}

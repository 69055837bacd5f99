//! The choice of vector instructions, made at run time.

use fearless_simd::Level;

/// A set of vector instructions that this processor has. The default is the widest.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    pub(crate) level: Level,
    name: &'static str,
}

impl SimdLevel {
    /// Every level that this processor has, widest first.
    pub fn available() -> Vec<SimdLevel> {
        let best = Level::new();
        let levels = [
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", best.as_avx512().map(Level::Avx512)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", best.as_avx2().map(Level::Avx2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse2", best.as_sse2().map(Level::Sse2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", best.as_neon().map(Level::Neon)),
            ("scalar", Some(Level::fallback())),
        ];
        levels.into_iter().filter_map(|(name, level)| Some(SimdLevel { level: level?, name })).collect()
    }

    /// Asks for `values` to be brought to the cache, where the processor can.
    #[inline]
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(crate) fn prefetch<T>(self, values: &[T]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse2) = self.level.as_sse2() {
            prefetch(sse2, values.as_ptr().cast(), size_of_val(values));
        }
    }

    /// `avx512`, `avx2`, `sse2`, `neon` or `scalar`.
    pub fn name(self) -> &'static str {
        self.name
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::available()[0]
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline]
    fn prefetch(sse2: Sse2, start: *const i8, bytes: usize) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        for line in (0..bytes).step_by(64) {
            _mm_prefetch::<_MM_HINT_T1>(start.wrapping_add(line));
        }
    }
);

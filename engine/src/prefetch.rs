//! Asking the CPU early for memory that will be read soon.

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn fetch_line(_sse2: Sse2, byte: *const i8) {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(byte);
    }
);

/// Starts to load the first `lines` cache lines of a state.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn prefetch<State>(state: &State, lines: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        for line in 0..lines {
            fetch_line(sse2, std::ptr::from_ref(state).cast::<i8>().wrapping_add(64 * line));
        }
    }
}

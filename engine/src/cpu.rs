//! Helpers that use the CPU's special instructions: finding the set bits of a mask, and loading memory early.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use crate::Rng;

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut mask: u128) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        (mask != 0).then(|| {
            let position = mask.trailing_zeros() as usize;
            mask &= mask - 1;
            position
        })
    })
}

/// Like `ones`, but for a mask of 64 bits, which is faster.
#[inline(always)]
pub fn few_ones(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(position)
    })
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn deposit(_avx2: Avx2, bit: u64, mask: u64) -> u64 {
        core::arch::x86_64::_pdep_u64(bit, mask)
    }
);

/// A mask that keeps only the `n`th set bit of `mask`, counting from 0 at the lowest.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn nth<S: Simd>(simd: S, mut mask: u64, n: usize) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return deposit(avx2, 1 << (n % 64), mask);
    }
    for _ in 0..n {
        mask &= mask.wrapping_sub(1);
    }
    mask & mask.wrapping_neg()
}

/// A mask that keeps one set bit of `mask` at random. If bit `i` stands for move `i` of a game, this function picks the
/// same move that [`Moves::choose`](crate::Moves::choose) would pick with an `rng` in the same state.
#[inline(always)]
pub fn pick<S: Simd>(simd: S, mask: u128, rng: &mut Rng) -> u128 {
    let low = mask as u64;
    let high = (mask >> 64) as u64;
    let n = rng.below(mask.count_ones() as usize);
    if high == 0 {
        return nth(simd, low, n).into();
    }
    // The CPU cannot predict which half holds the chosen bit, so this code has no branch on that.
    let (past, is_low) = n.overflowing_sub(low.count_ones() as usize);
    let bit = nth(simd, select_unpredictable(is_low, low, high), select_unpredictable(is_low, n, past));
    u128::from(select_unpredictable(is_low, 0, bit)) << 64 | u128::from(select_unpredictable(is_low, bit, 0))
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn fetch_line(_sse2: Sse2, byte: *const i8) {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(byte);
    }
);

/// Asks the CPU to start loading the first `lines` cache lines of a state that will be read soon.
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

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use crate::{Moves, Rng};

    #[test]
    fn every_cpu_picks_the_move_that_plain_code_picks() {
        let mut masks = Rng::new(1);
        for round in 0..3000 {
            let high = if round % 2 == 0 { 0 } else { masks.next_u64() };
            let low = if round % 6 == 1 { 0 } else { masks.next_u64() & masks.next_u64() };
            let mask = u128::from(high) << 64 | u128::from(low);
            let plain = Moves::from_bits(mask).choose(&mut Rng::new(round)).unwrap();
            for level in [Level::new(), Level::baseline()] {
                let fast = dispatch!(level, simd => super::pick(simd, mask, &mut Rng::new(round)));
                assert_eq!(fast, 1 << plain.index());
            }
        }
    }
}

//! Arithmetic on many games at once, in the CPU's vector registers.
//!
//! A register is divided into 8, 16 or 32 **lanes** of 16 bits. Each lane belongs to one game, and holds either a
//! number or one suit of a set of cards, with a bit for each rank.
//!
//! Vector code is fast only when it is inlined into a **kernel**: a function that is compiled for one CPU level, such
//! as AVX2. That is why it is marked `inline(always)` and avoids closures, which would be compiled on their own.

use fearless_simd::Level;
use fearless_simd::prelude::*;

const _: () = assert!(cfg!(target_endian = "little"), "`look_up` relies on the order of a lane's bytes");

/// The most lanes that any CPU has.
pub(crate) const MAX_LANES: usize = 32;

/// All 13 ranks of a suit.
pub(crate) const SUIT: i16 = 0x1FFF;

/// Whether it pays to play whole hands in lanes on this CPU. Plain SSE2 has no byte shuffle, so it must look up
/// tables and count bits one lane at a time, and it is faster to play a move at a time.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[inline(always)]
pub(crate) fn has_fast_lanes(cpu: Level) -> bool {
    matches!(cpu, Level::Sse4_2(_) | Level::Avx2(_) | Level::Avx512(_))
}

/// Other kinds of CPU always play whole hands in lanes.
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
#[inline(always)]
pub(crate) fn has_fast_lanes(_: Level) -> bool {
    true
}

/// Like `fearless_simd::dispatch!`, but compiles the kernel only for the CPU levels that [`has_fast_lanes`] accepts.
/// On any other CPU it does nothing.
macro_rules! dispatch_fast_lanes {
    ($cpu:expr, $simd:ident => $kernel:expr) => {{
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        match $cpu {
            fearless_simd::Level::Avx512($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $kernel),
            fearless_simd::Level::Avx2($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $kernel),
            fearless_simd::Level::Sse4_2($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $kernel),
            _ => {}
        }
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        fearless_simd::dispatch!($cpu, $simd => $kernel);
    }};
}
pub(crate) use dispatch_fast_lanes;

/// One number for all lanes. It is stored eight times, since a plain load can fill a register from such a block,
/// whereas a single number would need a shuffle as well.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(crate) struct Constant([i16; 8]);

impl Constant {
    pub(crate) fn new(number: i16) -> Self {
        Self([number; _])
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> i16 {
        self.0[0]
    }
}

/// A function of the numbers 0 to 15, stored as a table of signed bytes. One byte-shuffle instruction looks it up for
/// every lane.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    /// Each entry plus [`BIAS`]. None is then negative, so a lookup need not extend a sign to 16 bits.
    biased: [u8; 16],
    /// What must be subtracted after a shuffle: the bias, and entry 0 in the upper byte. The shuffle looks up both
    /// bytes of a lane, and the upper byte of an index is 0.
    excess: Constant,
}

const BIAS: i16 = 128;

impl Curve {
    pub(crate) fn new(entries: [i8; 16]) -> Self {
        let biased = entries.map(|entry| (i16::from(entry) + BIAS) as u8);
        Self { biased, excess: Constant::new(i16::from(biased[0]) << 8 | BIAS) }
    }
}

/// A curve with `value(index)`, rounded to a signed byte.
pub(crate) fn curve(value: impl Fn(f32) -> f32) -> Curve {
    Curve::new(std::array::from_fn(|index| libm::roundf(value(index as f32)) as i8))
}

/// Operations on a vector of 16-bit lanes. Each acts on every lane separately.
pub(crate) trait Lanes<S: Simd>: SimdInt<S, Element = i16> {
    /// A vector with `value` in every lane. Here and in `constant`, `self` only supplies the type and the CPU level.
    #[inline(always)]
    fn all(self, value: i16) -> Self {
        Self::splat(self.token(), value)
    }

    #[inline(always)]
    fn constant(self, constant: &Constant) -> Self {
        Self::block_splat(Self::Block::from_slice(self.token(), &constant.0))
    }

    #[inline(always)]
    fn times(self, factor: &Constant) -> Self {
        self * self.constant(factor)
    }

    #[inline(always)]
    fn is_zero(self) -> Self::Mask {
        self.simd_eq(0)
    }

    /// This mask where it has any bit, and `other` elsewhere.
    #[inline(always)]
    fn or_else(self, other: Self) -> Self {
        self.is_zero().select(other, self)
    }

    /// This value where `mask` has any bit, and 0 elsewhere.
    #[inline(always)]
    fn if_any(self, mask: Self) -> Self {
        mask.is_zero().select(self.all(0), self)
    }

    /// The lowest bit, alone.
    #[inline(always)]
    fn lowest(self) -> Self {
        self & (self.all(0) - self)
    }

    /// The highest bit and all below it.
    #[inline(always)]
    fn fill_down(self) -> Self {
        let filled = self | (self >> 1);
        let filled = filled | (filled >> 2);
        let filled = filled | (filled >> 4);
        filled | (filled >> 8)
    }

    /// The highest bit, alone.
    #[inline(always)]
    fn highest(self) -> Self {
        let filled = self.fill_down();
        filled ^ (filled >> 1)
    }

    /// How many bits are set.
    #[inline(always)]
    fn count_bits(self) -> Self {
        if has_fast_lanes(self.token().level()) { self.count_ones() } else { self.count_bits_out_of_line() }
    }

    /// Plain SSE2 takes over a hundred instructions for this, which would be slow to compile at every use.
    #[inline(never)]
    fn count_bits_out_of_line(self) -> Self {
        self.count_ones()
    }

    /// The place of the one bit that is set. A lane with no bit gets some number from 0 to 15.
    #[inline(always)]
    fn rank(self) -> Self {
        ((self - 1) & SUIT).count_bits()
    }

    #[inline(always)]
    fn within(self, low: i16, high: i16) -> Self {
        self.max(low).min(high)
    }

    /// The curve's signed entry at each lane's index, which must be from 0 to 15.
    #[inline(always)]
    fn look_up(self, curve: &Curve) -> Self {
        self.shuffle(curve) - self.constant(&curve.excess)
    }

    /// Like `look_up`, but each lane's `suit` picks one of four curves.
    #[inline(always)]
    fn look_up_by(self, suit: Self, [c, d, h, s]: [&Curve; 4]) -> Self {
        let even = (suit & 1).is_zero();
        let minor = even.select(self.shuffle(c), self.shuffle(d));
        let major = even.select(self.shuffle(h), self.shuffle(s));
        (suit.simd_gt(1).select(major, minor) & 0xFF) - BIAS
    }

    /// The curve's biased entry for each byte.
    #[inline(always)]
    fn shuffle(self, curve: &Curve) -> Self {
        if has_fast_lanes(self.token().level()) { self.shuffle_inline(curve) } else { self.shuffle_out_of_line(curve) }
    }

    /// Plain SSE2 does this a byte at a time, which would be slow to compile at every use.
    #[inline(never)]
    fn shuffle_out_of_line(self, curve: &Curve) -> Self {
        self.shuffle_inline(curve)
    }

    #[inline(always)]
    fn shuffle_inline(self, curve: &Curve) -> Self {
        let block = <Self::ByteVector as SimdBase<S>>::Block::from_slice(self.token(), &curve.biased);
        Self::from_bytes(Self::ByteVector::block_splat(block).swizzle_dyn_within_blocks(self.to_bytes()))
    }
}

impl<S: Simd, V: SimdInt<S, Element = i16>> Lanes<S> for V {}

/// Every CPU level that this machine can run.
#[cfg(test)]
pub(crate) fn every_cpu() -> Vec<Level> {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels
        .extend(Level::new().as_avx2().map(Level::Avx2).into_iter().chain(Level::new().as_sse4_2().map(Level::Sse4_2)));
    levels
}

//! Bit tricks on many games at once: each 16-bit lane holds one game's number, or one suit of its cards.
//!
//! All of it must inline into a function compiled for the CPU, so it uses no closures.

use fearless_simd::prelude::*;

const _: () = assert!(cfg!(target_endian = "little"), "`look_up` relies on the order of a lane's bytes");

/// The most lanes that any CPU has.
pub(crate) const MAX_LANES: usize = 32;

/// All 13 ranks of a suit.
pub(crate) const SUIT: i16 = 0x1FFF;

/// A number for every lane. One plain load spreads a block of them, where a single number would take a shuffle too.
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

/// A table of 16 signed bytes, which one shuffle instruction can index in every lane.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    /// Each is [`BIAS`] more than its entry, so that no sign needs to be extended.
    biased: [u8; 16],
    /// What a shuffle adds to an entry: the bias, and the first entry in the upper byte, whose index is 0.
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

pub(crate) trait Lanes<S: Simd>: SimdInt<S, Element = i16> {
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

    /// The rank of a single bit. Any index from 0 to 15 for none.
    #[inline(always)]
    fn rank(self) -> Self {
        ((self - 1) & SUIT).count_ones()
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

    /// The same, with a curve for each suit.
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
        let block = <Self::ByteVector as SimdBase<S>>::Block::from_slice(self.token(), &curve.biased);
        Self::from_bytes(Self::ByteVector::block_splat(block).swizzle_dyn_within_blocks(self.to_bytes()))
    }
}

impl<S: Simd, V: SimdInt<S, Element = i16>> Lanes<S> for V {}

/// Every path that this CPU can run.
#[cfg(test)]
pub(crate) fn every_cpu() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;

    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels
        .extend(Level::new().as_avx2().map(Level::Avx2).into_iter().chain(Level::new().as_sse4_2().map(Level::Sse4_2)));
    levels
}

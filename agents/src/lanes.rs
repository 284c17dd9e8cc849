//! Arithmetic on many games at once, in the CPU's vector registers.
//!
//! A register is divided into 8, 16 or 32 **lanes** of 16 bits. Each lane belongs to one game, and holds either a
//! number or one suit of a set of cards, with a bit for each rank.
//!
//! Vector code is fast only when it is inlined into a **kernel**: a function that is compiled for one CPU level, such
//! as AVX2. That is why it is marked `inline(always)` and avoids closures, which would be compiled on their own.

use fearless_simd::{Level, f32x16, mask32x16, prelude::*};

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

/// Other kinds of CPU always play whole hands in lanes. On Arm, the lanes are NEON's.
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

    /// Turns a function of the 13 ranks into a function of their [keys](Lanes::rank_key). No card gives 0.
    pub(crate) fn by_rank_key(self) -> Self {
        let mut entries = [0; 16];
        for (rank, &biased) in self.biased[..13].iter().enumerate() {
            entries[usize::from(RANK_KEYS << rank >> 12)] = (i16::from(biased) - BIAS) as i8;
        }
        Self::new(entries)
    }
}

/// A de Bruijn sequence: shifted left by each rank, this number has different top four bits, which are never all 0.
const RANK_KEYS: u16 = 0x135E;

/// A curve with `value(index)`, rounded to a signed byte.
pub(crate) fn curve(value: impl Fn(f32) -> f32) -> Curve {
    Curve::new(std::array::from_fn(|index| rounded(value(index as f32)) as i8))
}

/// A number that a cast to an integer turns into the nearest one, with halves rounded away from 0. This is several times
/// as fast as `roundf`.
#[inline]
fn rounded(value: f32) -> f32 {
    value + 0.5_f32.next_down().copysign(value)
}

/// The nearest number that a lane can hold.
pub(crate) fn whole(value: f32) -> i16 {
    rounded(value) as i16
}

/// The same number, for all lanes.
pub(crate) fn constant(value: f32) -> Constant {
    Constant::new(whole(value))
}

/// Puts `new` in the lanes of `mask`, in a vector that lies in memory.
///
/// The compiler would use AVX2's masked store, which is very slow on AMD's processors. It cannot, if it does not know
/// that the old value comes from the same address.
#[inline(always)]
pub(crate) fn overwrite<S: Simd>(target: &mut f32x16<S>, mask: mask32x16<S>, new: f32x16<S>) {
    let old = if S::f32s::LEN == 8 { *std::hint::black_box(&*target) } else { *target };
    *target = mask.select(new, old);
}

/// Operations on a vector of 16-bit lanes. Each acts on every lane separately.
pub(crate) trait Lanes: SimdInt<<Self as Lanes>::Cpu, Element = i16> {
    /// The CPU level whose instructions the vector uses.
    type Cpu: Simd;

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

    /// How many of the four lowest bits are set.
    #[inline(always)]
    fn count_low_bits(self) -> Self {
        (self & 0xF).shuffle(&[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4])
    }

    /// The place of the one bit that is set. A lane with no bit gets some number from 0 to 15.
    #[inline(always)]
    fn rank(self) -> Self {
        ((self - 1) & SUIT).count_bits()
    }

    /// Like `rank`, but faster, and in no useful order: an index for a curve that is [`Curve::by_rank_key`].
    #[inline(always)]
    fn rank_key(self) -> Self {
        ((self * RANK_KEYS as i16).cast_unsigned() >> 12).bitcast()
    }

    /// 2 to the power of a number from 0 to 7. Only AVX-512 can shift each lane of 16 bits by its own distance.
    #[inline(always)]
    fn power_of_two(self) -> Self {
        self.shuffle(&[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]) & 0xFF
    }

    #[inline(always)]
    fn within(self, low: i16, high: i16) -> Self {
        self.max(low).min(high)
    }

    /// The curve's signed entry at each lane's index, which must be from 0 to 15.
    #[inline(always)]
    fn look_up(self, curve: &Curve) -> Self {
        self.shuffle(&curve.biased) - self.constant(&curve.excess)
    }

    /// Like `look_up`, but each lane's `suit` picks one of four curves.
    #[inline(always)]
    fn look_up_by(self, suit: Self, [c, d, h, s]: [&Curve; 4]) -> Self {
        let even = (suit & 1).is_zero();
        let minor = even.select(self.shuffle(&c.biased), self.shuffle(&d.biased));
        let major = even.select(self.shuffle(&h.biased), self.shuffle(&s.biased));
        (suit.simd_gt(1).select(major, minor) & 0xFF) - BIAS
    }

    /// The table's entry for each byte.
    #[inline(always)]
    fn shuffle(self, table: &[u8; 16]) -> Self {
        if has_fast_lanes(self.token().level()) { self.shuffle_inline(table) } else { self.shuffle_out_of_line(table) }
    }

    /// Plain SSE2 does this a byte at a time, which would be slow to compile at every use.
    #[inline(never)]
    fn shuffle_out_of_line(self, table: &[u8; 16]) -> Self {
        self.shuffle_inline(table)
    }

    #[inline(always)]
    fn shuffle_inline(self, table: &[u8; 16]) -> Self {
        let block = <Self::ByteVector as SimdBase<Self::Cpu>>::Block::from_slice(self.token(), table);
        Self::from_bytes(Self::ByteVector::block_splat(block).swizzle_dyn_within_blocks(self.to_bytes()))
    }
}

impl<S: Simd, V: SimdInt<S, Element = i16> + ExtractToken<S = S>> Lanes for V {
    type Cpu = S;
}

/// Every CPU level that this machine can run.
#[cfg(test)]
pub(crate) fn every_cpu() -> Vec<Level> {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels
        .extend(Level::new().as_avx2().map(Level::Avx2).into_iter().chain(Level::new().as_sse4_2().map(Level::Sse4_2)));
    #[cfg(target_arch = "aarch64")]
    levels.push(Level::fallback());
    levels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rank_key_finds_the_entry_of_its_rank() {
        let points = curve(|rank| 9.0 * rank - 50.0).by_rank_key();
        for cpu in every_cpu() {
            fearless_simd::dispatch!(cpu, simd => {
                let of = |bit: i16| fearless_simd::i16x8::splat(simd, bit).rank_key().look_up(&points)[0];
                (0..13).for_each(|rank| assert_eq!(of(1 << rank), 9 * rank - 50));
                assert_eq!(of(0), 0);
            });
        }
    }

    #[test]
    fn numbers_are_rounded_as_libm_rounds_them() {
        for half in (-66_000..=66_000).map(|halves| halves as f32 / 2.0) {
            for value in [half.next_down(), half, half.next_up()] {
                assert_eq!(whole(value), libm::roundf(value) as i16, "{value}");
            }
        }
    }
}

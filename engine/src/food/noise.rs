//! The random errors in a seat's guesses about a food: one standard normal number for each of the four nutrients.
//!
//! Random bits go through the inverse of the normal distribution, in plain arithmetic. That runs in vector registers,
//! and gives the same bits on every platform. The usual ziggurat method calls the system's `exp`, which may differ.

use fearless_simd::{Level, dispatch, f32x4, f32x16, i32x4, i32x16, prelude::*};

use crate::Rng;

/// The coefficients of Giles's approximation of the inverse error function (GPU Computing Gems, 2011).
const CENTRE: [f32; 9] = [
    2.8102264e-8,
    3.4327394e-7,
    -3.5233877e-6,
    -4.3915065e-6,
    2.1858087e-4,
    -1.253725e-3,
    -4.1776816e-3,
    0.24664073,
    1.5014094,
];
const TAIL: [f32; 9] = [
    -2.0021426e-4,
    1.0095056e-4,
    1.3493432e-3,
    -3.6734284e-3,
    5.7395077e-3,
    -7.6224613e-3,
    9.43887e-3,
    1.001674,
    2.8329768,
];

/// One standard normal number for each nutrient.
#[inline(always)]
pub(super) fn errors(rng: Rng) -> [f32; 4] {
    normal(random_bits(rng))
}

/// The random bits behind a food's four errors.
#[inline(always)]
pub(super) fn random_bits(mut rng: Rng) -> [i32; 4] {
    let first = rng.next_u64();
    let second = rng.next_u64();
    [first as i32, (first >> 32) as i32, second as i32, (second >> 32) as i32]
}

#[inline(always)]
fn normal(bits: [i32; 4]) -> [f32; 4] {
    dispatch!(Level::baseline(), simd => normal_x4(i32x4::from_slice(simd, &bits)).to_array())
}

/// Declares the function from random bits to normal numbers, for one width of vector.
macro_rules! normal {
    ($name:ident, $ints:ident, $floats:ident) => {
        /// The top 24 bits of each number pick one of 2^24 equally likely values, from -5.4 to 5.4.
        #[inline(always)]
        pub(super) fn $name<S: Simd>(bits: $ints<S>) -> $floats<S> {
            let x = ((bits >> 7) | 1).to_float::<$floats<S>>() * (1.0 / (1 << 24) as f32);
            // This finds w = -ln(1 - x * x). The argument is split into a power of two and a factor from 0.71 to 1.41,
            // and a short series gives the factor's logarithm.
            let bits: $ints<S> = ((-x + 1.0) * (x + 1.0)).bitcast();
            let power = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
            let rest: $floats<S> = (bits - (power << 23)).bitcast();
            let s = (rest - 1.0) / (rest + 1.0);
            let series = s * polynomial(s * s, [2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
            let w = -(power.to_float::<$floats<S>>() * std::f32::consts::LN_2 + series);

            let mut inverse_erf = polynomial(w - 2.5, CENTRE);
            let central = w.simd_lt(5.0);
            if central.any_false() {
                inverse_erf = central.select(inverse_erf, polynomial(w.abs().sqrt() - 3.0, TAIL));
            }
            x * inverse_erf * std::f32::consts::SQRT_2
        }
    };
}

normal!(normal_x4, i32x4, f32x4);
normal!(normal_x16, i32x16, f32x16);

#[inline(always)]
fn polynomial<S: Simd, V: SimdFloat<S, Element = f32>, const N: usize>(x: V, highest_first: [f32; N]) -> V {
    let mut sum = V::splat(x.token(), highest_first[0]);
    for &coefficient in &highest_first[1..] {
        sum = sum * x + coefficient;
    }
    sum
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_value_sits_at_its_quantile() {
        for bits in (i32::MIN..=i32::MAX).step_by(65_521).chain([i32::MIN + 256, -1, 0, i32::MAX - 256, i32::MAX]) {
            let found = f64::from(super::normal([bits; 4])[0]);
            let tail = (f64::from(1 << 24) - f64::from((bits >> 7 | 1).abs())) / f64::from(1 << 25);
            let tail_found = libm::erfc(found.abs() / std::f64::consts::SQRT_2) / 2.0;
            assert!((tail_found / tail - 1.0).abs() < 1e-4 && (found < 0.0) == (bits < 0), "{bits}: {found}");
        }
    }
}

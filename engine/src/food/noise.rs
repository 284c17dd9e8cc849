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
    dispatch!(Level::baseline(), simd => normal_x4([i32x4::from_slice(simd, &bits)])[0].to_array())
}

/// Declares the function from random bits to normal numbers, for one width of vector.
macro_rules! normal {
    ($name:ident, $ints:ident, $floats:ident) => {
        /// The top 24 bits of each number pick one of 2^24 equally likely values, from -5.4 to 5.4.
        ///
        /// Each vector takes a long chain of operations. They go through it together, a stage at a time, so that the
        /// CPU can work on one while it waits for another.
        #[inline(always)]
        pub(super) fn $name<S: Simd, const N: usize>(bits: [$ints<S>; N]) -> [$floats<S>; N] {
            // This finds w = -ln(1 - x * x). The argument is split into a power of two and a factor from 0.71 to 1.41,
            // and a short series gives the factor's logarithm.
            let [mut x, mut s, mut squares, mut w] = [[$floats::splat(bits[0].simd, 0.0); N]; 4];
            for n in 0..N {
                x[n] = ((bits[n] >> 7) | 1).to_float::<$floats<S>>() * (1.0 / (1 << 24) as f32);
                let bits: $ints<S> = ((-x[n] + 1.0) * (x[n] + 1.0)).bitcast();
                let power = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
                let rest: $floats<S> = (bits - (power << 23)).bitcast();
                s[n] = (rest - 1.0) / (rest + 1.0);
                squares[n] = s[n] * s[n];
                w[n] = power.to_float::<$floats<S>>() * std::f32::consts::LN_2;
            }
            let mut centred = polynomial(squares, [2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
            for n in 0..N {
                w[n] = -(w[n] + s[n] * centred[n]);
                centred[n] = w[n] - 2.5;
            }

            let mut results = polynomial(centred, CENTRE);
            for n in 0..N {
                let central = w[n].simd_lt(5.0);
                if central.any_false() {
                    results[n] = central.select(results[n], polynomial([w[n].abs().sqrt() - 3.0], TAIL)[0]);
                }
                results[n] = x[n] * results[n] * std::f32::consts::SQRT_2;
            }
            results
        }
    };
}

normal!(normal_x4, i32x4, f32x4);
normal!(normal_x16, i32x16, f32x16);

#[inline(always)]
fn polynomial<S: Simd, V: SimdFloat<S, Element = f32>, const N: usize, const TERMS: usize>(
    variables: [V; N],
    highest_first: [f32; TERMS],
) -> [V; N] {
    let mut sums = [V::splat(variables[0].token(), highest_first[0]); N];
    for &coefficient in &highest_first[1..] {
        for n in 0..N {
            sums[n] = sums[n] * variables[n] + coefficient;
        }
    }
    sums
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

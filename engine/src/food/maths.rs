//! The exponential and the complementary error function, for sixteen numbers at once.
//!
//! Both give exactly the bits of `libm`'s `expf` and `erfcf`, on every CPU, because seeded games depend on those bits.
//! So both use the approximations and the coefficients of Sun's fdlibm, as `libm` does, and round in the same order.
//! Where fdlibm branches on the size of its argument, each lane (element) of a vector selects its own result.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::{f32x4, f32x16, i32x16, prelude::*};

use crate::cpu::few_ones;

/// `e` to the power `x`, where `x` is from -87 to 87.
#[inline(always)]
pub(super) fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let size = x.abs();
    let [zero, one] = [f32x16::splat(x.simd, 0.0), f32x16::splat(x.simd, 1.0)];
    let small_power = size.simd_gt(LN_2 / 2.0).select(one, zero);
    let power = size.simd_gt(1.0397208).select(size * LOG2_E + 0.5, small_power);
    size.simd_gt(1.0 / 8192.0).select(exp_by_power(x, power.copysign(x).to_int()), x + 1.0)
}

/// [`exp`], given the `power` of two that is nearest to the result.
#[inline(always)]
fn exp_by_power<S: Simd>(x: f32x16<S>, power: i32x16<S>) -> f32x16<S> {
    // The logarithm of 2, in two parts. The first has so few digits that its multiples are exact.
    const PARTS: [f32; 2] = [0.69314575, 1.4286068e-6];
    let multiple: f32x16<S> = power.to_float();
    let rest = exp_near_zero(x - multiple * PARTS[0], multiple * PARTS[1]);
    (rest.bitcast::<i32x16<S>>() + (power << 23)).bitcast()
}

/// [`exp`] of `high - low`, which is within half of ln 2 from 0.
#[inline(always)]
fn exp_near_zero<S: Simd>(high: f32x16<S>, low: f32x16<S>) -> f32x16<S> {
    let x = high - low;
    let square = x * x;
    let series = x - square * (square * -0.0027667333 + 0.16666625);
    x * series / (f32x16::splat(x.simd, 2.0) - series) - low + high + 1.0
}

/// The complementary error function is worked out from a ratio of two polynomials, which differ between four ranges of
/// its argument. These are the ends of the first three ranges.
const RANGE_ENDS: [f32; 3] = [0.84375, 1.25, 2.8571427];

/// The polynomials' coefficients, with a row for each power from the highest down, and a column for each range.
const NUMERATOR: [[f32; 4]; 8] = [
    [0.0, 0.0, -9.814329, 0.0],
    [0.0, -0.0021663755, -81.28744, -483.5192],
    [0.0, 0.035478305, -184.60509, -1025.0951],
    [-2.3763017e-5, -0.110894695, -162.39667, -637.56647],
    [-0.0057702702, 0.31834662, -62.37533, -160.63638],
    [-0.02848175, -0.37220788, -10.558626, -17.757956],
    [-0.3250421, 0.4148561, -0.69385856, -0.79928327],
    [0.12837917, -0.0023621186, -0.009864944, -0.009864943],
];
const DENOMINATOR: [[f32; 4]; 9] = [
    [0.0, 0.0, -0.060424414, 0.0],
    [0.0, 0.0, 6.5702496, -22.440952],
    [0.0, 0.0119845, 108.635, 474.52853],
    [-3.9602282e-6, 0.013637084, 429.00815, 2553.0503],
    [0.00013249474, 0.12617122, 645.38727, 3199.8582],
    [0.005081306, 0.071828656, 434.5659, 1536.7296],
    [0.06502225, 0.54039794, 137.65776, 325.7925],
    [0.3979172, 0.10642088, 19.651272, 30.33806],
    [1.0; 4],
];

/// The second range's polynomials give the difference from this value, which is near `erf(1)`.
const NEAR_ERF_1: f32 = 0.8450629;

/// Between these arguments, `erfc` falls through the subnormal numbers to 0. That is rare, and is left to `libm`.
const UNDERFLOW: [f32; 2] = [9.0, 11.0];

/// `erfc(size)` and `erfc(-size)` for each vector of `sizes`, which are not negative and may be infinite.
///
/// Each vector takes a long chain of operations. They go through it together, a stage at a time, so that the CPU can
/// work on one while it waits for another.
#[inline(always)]
pub fn erfc_of_both_signs<S: Simd, const N: usize>(sizes: [f32x16<S>; N]) -> [[f32x16<S>; 2]; N] {
    let simd = sizes[0].simd;
    let one = f32x16::splat(simd, 1.0);
    let mut arguments = sizes;
    let mut variables = sizes;
    // The indices of the four bytes of each lane's column in a row of coefficients.
    let mut columns = [i32x16::splat(simd, 0x0302_0100); N];
    for n in 0..N {
        let x = sizes[n].min(UNDERFLOW[0]);
        for end in RANGE_ENDS {
            columns[n] = x.simd_lt(end).select(columns[n], columns[n] + 0x0404_0404);
        }
        arguments[n] = x;
        variables[n] = x.simd_lt(RANGE_ENDS[0]).select(x * x, x.simd_lt(RANGE_ENDS[1]).select(x - 1.0, one / (x * x)));
    }
    let mut ratios = polynomial(variables, columns, &NUMERATOR);
    for (ratio, denominator) in ratios.iter_mut().zip(polynomial(variables, columns, &DENOMINATOR)) {
        *ratio /= denominator;
    }

    // The square of a shortened argument is exact, and a second exponential makes up for the shortening. Where
    // these results are used, the first exponent is below -2, and the second is from -0.25 to -0.01.
    let mut shortened = arguments;
    let mut far = arguments;
    for n in 0..N {
        shortened[n] = (arguments[n].bitcast::<i32x16<S>>() & !0x1FFF).bitcast();
        let exponent = f32x16::splat(simd, -0.5625) - shortened[n] * shortened[n];
        far[n] = exp_by_power(exponent, (exponent * LOG2_E - 0.5).to_int());
    }
    for n in 0..N {
        let exponent = (shortened[n] - arguments[n]) * (shortened[n] + arguments[n]) + ratios[n];
        far[n] *= exp_near_zero(exponent, f32x16::splat(simd, 0.0));
    }

    let mut results = [[one; 2]; N];
    for n in 0..N {
        let [size, x, ratio] = [sizes[n], arguments[n], ratios[n]];
        let outer = x.simd_lt(RANGE_ENDS[1]).select(f32x16::splat(simd, 1.0 - NEAR_ERF_1) - ratio, far[n] / x);
        let erf = x + x * ratio;
        let inner = x.simd_lt(0.25).select(one - erf, f32x16::splat(simd, 0.5) - (x - 0.5 + x * ratio));
        let [is_inner, is_tiny] = [x.simd_lt(RANGE_ENDS[0]), size.simd_gt(UNDERFLOW[0])];
        let mut positive = is_tiny.select(f32x16::splat(simd, 0.0), is_inner.select(inner, outer));
        let underflowing = (is_tiny & size.simd_lt(UNDERFLOW[1])).to_bitmask();
        if underflowing != 0 {
            positive = f32x16::load_array(simd, one_at_a_time(size.to_array(), underflowing, positive.to_array()));
        }
        results[n] = [positive, is_inner.select(one + erf, f32x16::splat(simd, 2.0) - outer)];
    }
    results
}

/// Replaces the `results` of the `lanes` in a bit mask with `erfc` of their arguments.
#[cold]
fn one_at_a_time(arguments: [f32; 16], lanes: u64, mut results: [f32; 16]) -> [f32; 16] {
    few_ones(lanes).for_each(|lane| results[lane] = libm::erfcf(arguments[lane]));
    results
}

/// In each lane of each vector, the polynomial whose coefficients are in that lane's column of the rows.
#[inline(always)]
fn polynomial<S: Simd, const N: usize, const ROWS: usize>(
    variables: [f32x16<S>; N],
    columns: [i32x16<S>; N],
    rows: &[[f32; 4]; ROWS],
) -> [f32x16<S>; N] {
    let mut sums = variables;
    for (index, row) in rows.iter().enumerate() {
        let row = f32x16::block_splat(f32x4::load_array_ref(variables[0].simd, row));
        for n in 0..N {
            let coefficient = row.swizzle_dyn_within_blocks(columns[n].to_bytes());
            sums[n] = if index == 0 { coefficient } else { sums[n] * variables[n] + coefficient };
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// Numbers from 0 to `most`: a spread of all sizes, and every number near a point where the method changes.
    fn sizes(most: f32) -> Vec<f32> {
        let halves_of_ln_2 = (1..250).map(|halves| halves as f32 * LN_2 / 2.0);
        let points = [1.0 / 8192.0, 0.25].into_iter().chain(RANGE_ENDS).chain(UNDERFLOW).chain(halves_of_ln_2);
        let near = points.flat_map(|point| point.to_bits() - 8..point.to_bits() + 8);
        let spread = (1e-18_f32.to_bits()..most.to_bits()).step_by(1009);
        [0; 16].into_iter().chain(near).chain([most.to_bits()]).chain(spread).map(f32::from_bits).collect()
    }

    #[test]
    fn exp_has_the_bits_of_libm() {
        let arguments: Vec<f32> = sizes(87.0).into_iter().flat_map(|size| [size, -size]).collect();
        for level in [Level::new(), Level::baseline()] {
            for &x in arguments.as_chunks().0 {
                let found = dispatch!(level, simd => exp(f32x16::load_array(simd, x)).to_array());
                assert_eq!(found, x.map(libm::expf), "{x:?}");
            }
        }
    }

    #[test]
    fn erfc_has_the_bits_of_libm() {
        for level in [Level::new(), Level::baseline()] {
            for &x in sizes(f32::INFINITY).as_chunks().0 {
                let found = dispatch!(level, simd => {
                    erfc_of_both_signs([f32x16::load_array(simd, x)])[0].map(|half| half.to_array())
                });
                assert_eq!(found, [x.map(libm::erfcf), x.map(|x| libm::erfcf(-x))], "{x:?}");
            }
        }
    }
}

//! Powers of a whole vector, which the SIMD library lacks.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{Simd, SimdBase, SimdFloat};

/// Adding this leaves the nearest integer in a float's low bits.
const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

const ONE: u64 = 1.0_f64.to_bits();

/// `xᵖ` for `x ≥ 0` and `p > 0`, to about 15 digits. What is below 2⁻⁵⁰⁰ is not told from 0.
#[inline(always)]
pub(super) fn power<S: Simd>(simd: S, x: S::f64s, p: f64) -> S::f64s {
    if p <= 8.0 && p == f64::from(p as u8) {
        let mut product = x;
        for _ in 1..p as u8 {
            product *= x;
        }
        return product;
    }
    // x = m · 2ᵉ with m between √½ and √2, and ln m = 2 artanh((m − 1) / (m + 1)).
    let bits = x.to_bits() + (ONE - FRAC_1_SQRT_2.to_bits());
    let e = S::f64s::from_bits((bits >> 52) + ROUNDER.to_bits()) - (ROUNDER + 1023.0);
    let m = S::f64s::from_bits((bits & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    let s = (m - 1.0) / (m + 1.0);
    let mut series = S::f64s::splat(simd, 0.0);
    for odd in [19.0, 17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series.mul_add(s * s, 2.0 * LOG2_E / odd);
    }
    let exponent = (series.mul_add(s, e) * p).max(-500.0);

    let whole = exponent + ROUNDER;
    let rest = (exponent - (whole - ROUNDER)) * LN_2;
    let (mut series, mut coefficient) = (S::f64s::splat(simd, 0.0), 1.0 / 479_001_600.0);
    for order in [12.0, 11.0, 10.0, 9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.0] {
        series = series.mul_add(rest, coefficient);
        coefficient *= order;
    }
    series * S::f64s::from_bits((whole.to_bits() << 52) + ONE)
}

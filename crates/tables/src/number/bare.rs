//! Numbers as programs write them.

use std::ops::Range;

use super::Value;
use crate::Decimal;

/// Reads a cell of digits with at most a sign, one mark and an exponent, as nearly every number is written.
///
/// It is quicker where `text` goes on past the cell.
#[inline(always)]
pub fn bare(text: &[u8], cell: Range<usize>) -> Option<Value> {
    let (rest, cell) = (&text[cell.start..], &text[cell]);
    let (value, mark) = match short(rest, cell.len()) {
        Some(found) => found,
        None => long(cell)?,
    };
    Some(match mark.map(|at| (cell[at], could_group(cell, at))) {
        None => Value::Certain(value),
        Some((b'.', false)) => Value::Only(Decimal::Point, value),
        Some((_, false)) => Value::Only(Decimal::Comma, value),
        Some((b'.', true)) => Value::Either { point: value, comma: (value * 1e3).round() },
        Some((_, true)) => Value::Either { point: (value * 1e3).round(), comma: value },
    })
}

/// The value and the place of the mark, for up to 15 digits: they and a power of ten are both exact in a
/// double, so their quotient is rounded correctly.
///
/// The digits are taken all at once, because a loop over them mispredicts its end in every other cell.
#[inline(always)]
fn short(rest: &[u8], length: usize) -> Option<(f64, Option<usize>)> {
    const POWERS: [f64; 16] =
        [1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1e0];
    const EACH: u128 = u128::MAX / 0xff;
    let negative = *rest.first()? == b'-';
    let count = length.wrapping_sub(usize::from(negative));
    if !(1..=15).contains(&count) {
        return None;
    }
    let bytes = u128::from_le_bytes(*rest[usize::from(negative)..].first_chunk()?);
    // The last digit is now the top byte, with zeros below the first.
    let digits = (bytes ^ (EACH * 0x30)) << (8 * (16 - count));
    let others = (digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80);
    let signed = |size: f64| f64::from_bits(size.to_bits() | u64::from(negative) << 63);
    if others == 0 {
        return Some((signed(whole(digits)), None));
    }
    let place = others.trailing_zeros() as usize / 8;
    let mark = length + place - 16;
    if others & (others - 1) != 0 || place == 15 || !matches!(rest[mark], b'.' | b',') {
        return None;
    }
    let before = (others >> 7) - 1;
    let closed_up = (digits & before) << 8 | digits & !before << 8;
    Some((signed(whole(closed_up) / POWERS[place]), Some(mark)))
}

/// The number whose decimal digits are these bytes, the lowest first.
#[inline(always)]
fn whole(digits: u128) -> f64 {
    let eight = |digits: u64| {
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
    };
    (eight(digits as u64) * 100_000_000 + eight((digits >> 64) as u64)) as f64
}

#[inline]
fn long(cell: &[u8]) -> Option<(f64, Option<usize>)> {
    if !matches!(cell.last()?, b'0'..=b'9' | b'.') || cell[0] > b'9' {
        return None;
    }
    let mark = cell.iter().position(|byte| matches!(byte, b'.' | b','));
    let value = match mark {
        Some(at) if cell[at] == b',' => {
            let mut room = [0; 64];
            let pointed = room.get_mut(..cell.len())?;
            pointed.copy_from_slice(cell);
            pointed[at] = b'.';
            fast_float2::parse(pointed)
        }
        _ => fast_float2::parse(cell),
    };
    Some((value.ok()?, mark))
}

/// Whether the only mark in a bare number, at `at`, could as well separate thousands.
#[inline(always)]
fn could_group(number: &[u8], at: usize) -> bool {
    let signs = usize::from(number[0] == b'-') + usize::from(number[0] == b'+');
    number.len() == at + 4
        && (1..=3).contains(&(at - signs))
        && number[signs] != b'0'
        && number[at + 1..].iter().all(u8::is_ascii_digit)
}

//! Numbers as programs write them.

use super::Value;
use crate::Decimal;

/// Reads digits with at most a sign, one mark and an exponent, as nearly every number is written.
#[inline(always)]
pub fn bare(cell: &[u8]) -> Option<Value> {
    let (value, mark) = short(cell).or_else(|| long(cell))?;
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
#[inline(always)]
fn short(cell: &[u8]) -> Option<(f64, Option<usize>)> {
    const POWERS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    if cell.len() > 15 || !cell.last()?.is_ascii_digit() {
        return None;
    }
    let negative = cell[0] == b'-';
    let (mut digits, mut mark) = (0, None);
    for (at, &byte) in cell.iter().enumerate().skip(usize::from(negative)) {
        match byte {
            b'0'..=b'9' => digits = 10 * digits + i64::from(byte - b'0'),
            b'.' | b',' if mark.is_none() => mark = Some(at),
            _ => return None,
        }
    }
    let size = mark.map_or(digits as f64, |at| digits as f64 / POWERS[cell.len() - 1 - at]);
    Some((f64::from_bits(size.to_bits() | u64::from(negative) << 63), mark))
}

#[inline]
fn long(cell: &[u8]) -> Option<(f64, Option<usize>)> {
    if !cell.last()?.is_ascii_digit() && cell.last() != Some(&b'.') || cell[0] > b'9' {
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
    let signs = usize::from(matches!(number[0], b'-' | b'+'));
    number.len() == at + 4
        && (1..=3).contains(&(at - signs))
        && number[signs] != b'0'
        && number[at + 1..].iter().all(u8::is_ascii_digit)
}

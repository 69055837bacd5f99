//! Numbers as people and spreadsheets write them, and the marks of a missing value.

use super::{Token, Value};
use crate::Decimal;

const MISSING: [&str; 22] = [
    "", "na", "n/a", "#n/a", "n.a.", "<na>", "nan", "-nan", "null", "#null!", "none", "\\n", "?", ".", "..",
    "...", "…", "-", "--", "–", "—", "——",
];

/// Reads a number with separators, signs or a unit, as spreadsheets and people write them.
pub fn read(cell: &str) -> Token {
    // Letters start only NA, NaN, NULL, infinity and currencies such as US$, so most text is told at once.
    let is_letter =
        |c: char| c.is_ascii_alphabetic() && !"NnIi".contains(c) || ('\u{4e00}'..='\u{9fff}').contains(&c);
    if cell.starts_with(is_letter) && !cell.bytes().take(3).any(|byte| byte == b'$') {
        return Token::Word;
    }
    let narrowed: String;
    let mut cell = cell;
    if !cell.is_ascii() {
        narrowed = cell.chars().map(narrow).collect();
        cell = &narrowed;
    }
    let Some(first) = cell.find(|c: char| c.is_ascii_digit()) else {
        return match cell.trim_start_matches(['+', '-']) {
            rest if ["∞", "inf", "infinity"].iter().any(|name| rest.eq_ignore_ascii_case(name)) => {
                Token::Number { value: Value::Certain(f64::INFINITY), unit: None }
            }
            // The accounting format shows zero as a currency sign and a dash.
            _ if cell.strip_suffix('-').is_some_and(|sign| unit(sign.trim()).is_some()) => {
                Token::Number { value: Value::Certain(0.0), unit: None }
            }
            _ if MISSING.iter().any(|mark| cell.eq_ignore_ascii_case(mark)) => Token::Missing,
            _ => Token::Word,
        };
    };

    let start = first - usize::from(cell[..first].ends_with(['.', ',']));
    let end = cell.rfind(|c: char| c.is_ascii_digit()).unwrap_or(first) + 1;
    let Some((sign, unit)) = dressing(&cell[..start], &cell[end..]) else { return Token::Word };
    let digits = &cell[start..end];
    let value = match (grouped(digits, b'.', b','), grouped(digits, b',', b'.')) {
        (Some(point), Some(comma)) if point == comma => Value::Certain(sign * point),
        (Some(point), Some(comma)) => Value::Either { point: sign * point, comma: sign * comma },
        (Some(point), None) => Value::Only(Decimal::Point, sign * point),
        (None, Some(comma)) => Value::Only(Decimal::Comma, sign * comma),
        (None, None) => return Token::Word,
    };
    Token::Number { value, unit }
}

/// The ASCII form of full-width and typographic characters.
fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        '−' | '–' | '‐' | '‑' => '-',
        '’' => '\'',
        '￥' => '¥',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

/// The sign and the unit, from what stands before and after the digits.
fn dressing(before: &str, after: &str) -> Option<(f64, Option<char>)> {
    if matches!((before, after), ("" | "-", "")) {
        return Some((if before.is_empty() { 1.0 } else { -1.0 }, None));
    }
    // A leading apostrophe is how a spreadsheet is told to keep a number as text.
    let before = before.strip_prefix('\'').unwrap_or(before);
    let is_sign = |c: &char| "+-()".contains(*c);
    let signs = |side: &str| side.chars().filter(is_sign).collect::<String>();
    let sign = match (signs(before).as_str(), signs(after).as_str()) {
        ("" | "+", "") => 1.0,
        ("-", "") | ("", "-") | ("(", ")") => -1.0,
        _ => return None,
    };
    let rest = |side| str::trim_matches(side, |c| c == ' ' || is_sign(&c));
    match (rest(before), rest(after)) {
        ("", "") => Some((sign, None)),
        (text, "") | ("", text) => Some((sign, Some(unit(text)?))),
        _ => None,
    }
}

fn unit(text: &str) -> Option<char> {
    match text {
        "US$" | "R$" | "HK$" | "NT$" | "A$" | "C$" => Some('$'),
        "元" => Some('¥'),
        _ => text.parse().ok().filter(|sign| "%‰$€£¥₹₩₽₺₪₫฿₱₴".contains(*sign)),
    }
}

/// Reads unsigned digits with this decimal mark, whose whole part may be in groups.
fn grouped(digits: &str, decimal: u8, grouping: u8) -> Option<f64> {
    let digits = digits.as_bytes();
    let whole =
        digits.iter().position(|&byte| byte == decimal || byte | 0x20 == b'e').unwrap_or(digits.len());
    let separator = digits[..whole].iter().copied().find(|byte| !byte.is_ascii_digit());
    if let Some(separator) = separator {
        let known = [grouping, b' ', b'\''].contains(&separator);
        if !known || !is_grouped(&digits[..whole], separator) {
            return None;
        }
    }
    let mut plain = [0; 128];
    let mut length = 0;
    for (at, &byte) in digits.iter().enumerate() {
        if at >= whole && byte == grouping {
            return None;
        }
        if at >= whole || Some(byte) != separator {
            *plain.get_mut(length)? = if byte == decimal { b'.' } else { byte };
            length += 1;
        }
    }
    fast_float2::parse(&plain[..length]).ok()
}

/// Groups of three, or India's groups of two before a last group of three.
fn is_grouped(whole: &[u8], separator: u8) -> bool {
    let sizes = || whole.split(|&byte| byte == separator).map(<[u8]>::len);
    let in_groups_of = |size| {
        sizes().next().is_some_and(|first| (1..=size).contains(&first))
            && sizes().rev().skip(1).take(sizes().count() - 2).all(|inner| inner == size)
    };
    whole[0] != b'0'
        && sizes().next_back() == Some(3)
        && (in_groups_of(3) || separator == b',' && in_groups_of(2))
}

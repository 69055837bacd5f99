//! Delimited text.

use std::{borrow::Cow, collections::HashSet};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::{dialect, split};
use crate::{Container, Error, Problem, ReadOptions, Reading, Spot, Table, interpret, threads::Threads};

/// How files that get mistaken for tables begin, in lower case.
const FOREIGN: [(&[u8], &str); 12] = [
    (b"\x1f\x8b", "a gzip archive"),
    (b"rar!", "a RAR archive"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"%pdf", "a PDF document"),
    (b"$fl2", "an SPSS file"),
    (b"matlab 5", "a MATLAB file"),
    (b"<!doctype", "a web page (HTML)"),
    (b"<html", "a web page (HTML)"),
    (b"<table", "a web page (HTML)"),
    (b"<?xml", "an XML document"),
    (b"{\"", "JSON"),
    (b"[{", "JSON"),
];

pub fn table(bytes: &[u8], options: &ReadOptions, mut reading: Reading) -> Result<Table, Error> {
    let opening = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let opens_with =
        |start: &[u8]| opening.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    if let Some((_, what)) = FOREIGN.iter().find(|(start, _)| opens_with(start)) {
        return Err(reading.error(Problem::Foreign(what)));
    }
    let (text, encoding) = decode(bytes, options.encoding.as_deref(), &reading)?;
    let delimiter = options.delimiter.unwrap_or_else(|| dialect::delimiter(&text));
    reading.container = Container::Text { encoding: encoding.name(), delimiter };
    let (text, mark) = dialect::regular(&text, delimiter);
    match split::rows(&text, mark, Threads::new(options.threads)) {
        (grid, None) => interpret::table(&grid, options, reading),
        (_, Some((line, problem))) => Err(problem.at(reading.at(Spot::Row(line)))),
    }
}

fn decode<'a>(
    bytes: &'a [u8],
    label: Option<&str>,
    reading: &Reading,
) -> Result<(Cow<'a, str>, &'static Encoding), Error> {
    let encoding = match label {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| reading.error(Problem::UnknownEncoding(label.into())))?,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&sample(bytes), true);
            // A Western domain as the hint makes Windows-1252 win over its Central European twins.
            detector.guess(Some(b"fr"), Utf8Detection::Allow)
        }
    };
    let (text, encoding, malformed) = encoding.decode(bytes);
    // Fixed-width exports pad cells with NULs, but only other data has them inside a cell.
    let opening = &text.as_bytes()[..text.len().min(4096)];
    if opening.windows(3).any(|bytes| matches!(bytes, [0, 1..=255, 0]) && !b",;\t|\n".contains(&bytes[1])) {
        return Err(reading.error(Problem::NotText));
    }
    if malformed {
        let line = 1 + text.chars().take_while(|&c| c != '\u{fffd}').filter(|&c| c == '\n').count();
        return Err(Problem::WrongEncoding(encoding.name()).at(reading.at(Spot::Row(line))));
    }
    Ok((text, encoding))
}

/// Some words for the detector, which is slow. Each comes once, so that IDs with one prefix do not
/// outvote the rest.
fn sample(bytes: &[u8]) -> Vec<u8> {
    let first = Encoding::ascii_valid_up_to(bytes);
    let words =
        bytes[first.saturating_sub(64)..].split_inclusive(|byte| *byte < b'@' && !byte.is_ascii_digit());
    let mut seen = HashSet::new();
    let is_new =
        |word: &&[u8]| seen.insert(word.iter().copied().filter(|&byte| byte >= b'@').collect::<Vec<_>>());
    words.take(1 << 15).filter(|word| !word.is_ascii()).filter(is_new).flatten().copied().collect()
}

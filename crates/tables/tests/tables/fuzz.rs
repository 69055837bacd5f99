//! Text and files that nobody meant.

use geodesica_tables::Format;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use crate::{assert_says, read_with, seeded, table};

/// Tables with most of what the reader has rules for.
const TABLES: [&str; 4] = [
    "Survey of 2024;;\n\n编号;a;b\n007;1.234,5;12 %\n008;-2,5;(3 %)\n009;1e3;4 %\n合计;2.232,0;13 %\n\nSource: ours",
    "\u{feff}\"\",\"x\",\"y\",\"note\"\r\n\"a\",\"$1,200\",2,\"one\ntwo\"\r\n\"b\",$3,4,\"say \"\"so\"\"\"\r\n",
    "# x y z\n1.5  2 3\n4.5  5 6\n7.25 8 9\n",
    "sep=|\ndate|2020|2021\n2020-01-02|1|2\n2020-01-03|3|4\n2020-01-04|5|6",
];

const PIECES: [&str; 32] = [
    "",
    "\n",
    "\r",
    "\"",
    ",",
    ";",
    "\t",
    " ",
    "|",
    ".",
    "-",
    "−",
    "%",
    "(",
    ")",
    "e",
    "€",
    "'",
    "\0",
    "\u{a0}",
    "\u{feff}",
    "１",
    "é",
    "NA",
    "Total",
    "#",
    "0",
    "1e999",
    "99999999999999999999999",
    "12345678",
    "\n\n",
    ",,,,",
];

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn an_edited_table_gives_a_sound_table_or_a_remedy(
        text in select(&TABLES[..]),
        edits in vec((any::<Index>(), 0..6_usize, select(&PIECES[..])), 1..6),
        header_row in proptest::option::weighted(0.2, 0..6),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (at, removed, piece) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed / 2), piece.bytes());
        }
        check_sound(&bytes, header_row);
    }

    #[test]
    fn any_text_gives_a_sound_table_or_a_remedy(
        pieces in vec(select(&["1", "2.5", "0", "a", "id", "Total", "NA", "é", "#", ",", ",", ";", "\t", " ", "\"", "\n", "\n", "\r", "-", "%"][..]), 0..40),
        header_row in proptest::option::of(0..4),
    ) {
        check_sound(pieces.concat().as_bytes(), header_row);
    }

    #[test]
    fn a_damaged_file_gives_a_sound_table_or_a_remedy(
        format in select(&[Format::Npy, Format::Parquet, Format::Xlsx][..]),
        at: Index,
        byte: Option<u8>,
    ) {
        let mut bytes = crate::output::written(&table("n,x,y\na,1.5,2\nb,3,4\n"), format);
        let at = at.index(bytes.len());
        match byte {
            Some(byte) => bytes[at] = byte,
            None => bytes.truncate(at),
        }
        check_sound(&bytes, None);
    }
}

fn check_sound(bytes: &[u8], header_row: Option<i32>) {
    match read_with(bytes, json!({"header_row": header_row})) {
        Ok(table) => {
            assert!(!table.values.is_empty() && table.values.iter().all(|value| value.is_finite()));
            assert_eq!(table.values.dim(), (table.reading.rows.len(), table.feature_names.len()));
        }
        Err(error) => assert_says(error, &["data", "\n  "]),
    }
}

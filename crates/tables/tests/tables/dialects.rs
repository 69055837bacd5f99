//! Tables written in a random dialect and read back, and files that are damaged at random.

use std::num::NonZeroUsize;

use geodesica_tables::{ReadOptions, Source, read};
use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::json;

use crate::{assert_says, ids, read_with, refusal, seeded, table};

#[derive(Clone, Debug)]
struct Dialect {
    encoding: &'static str,
    delimiter: &'static str,
    line_end: &'static str,
    /// The decimal mark and the thousands separator.
    marks: (&'static str, &'static str),
    unit: (&'static str, &'static str),
    quote_all: bool,
    title: bool,
    total: bool,
    footer: bool,
    empty_column: bool,
    empty_row: bool,
}

fn dialects() -> impl Strategy<Value = Dialect> {
    (
        select(&["utf-8", "utf-8-bom", "utf-16le", "utf-16be", "gbk", "windows-1252"][..]),
        select(&[",", ";", "\t", "|", ", "][..]),
        select(&["\n", "\r\n", "\r"][..]),
        select(&[(".", ""), (",", ""), (".", ","), (",", "."), (",", " "), (".", "'")][..]),
        select(&[("", ""), ("$", ""), ("", "%")][..]),
        any::<[bool; 6]>(),
    )
        .prop_map(|(encoding, delimiter, line_end, marks, unit, flags)| {
            let [quote_all, title, total, footer, empty_column, empty_row] = flags;
            Dialect {
                encoding,
                delimiter,
                line_end,
                marks,
                unit,
                quote_all,
                title,
                total,
                footer,
                empty_column,
                empty_row,
            }
        })
}

impl Dialect {
    fn id(&self, row: usize) -> String {
        let names = match self.encoding {
            "windows-1252" => ["Gabès", "Zürich, Altstadt", "São \"Paulo\"", "Orléans; Loiret"],
            _ => ["样本", "北京, 海淀", "上海 \"浦东\"", "广州\n天河"],
        };
        format!("{}{row}", names[row % 4])
    }

    fn number(&self, cents: i64) -> String {
        let whole = (cents.abs() / 100).to_string();
        let groups: Vec<_> =
            whole.as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap()).collect();
        let sign = if cents < 0 { "-" } else { "" };
        let ((decimal, thousands), (before, after)) = (self.marks, self.unit);
        format!("{sign}{before}{}{decimal}{:02}{after}", groups.join(thousands), cents.abs() % 100)
    }

    fn write(&self, cents: &[Vec<i64>]) -> Vec<u8> {
        let row = |lead: String, cells: Vec<String>| [vec![lead], cells].concat();
        let numbers = |cents: &[i64]| cents.iter().map(|&cents| self.number(cents)).collect();
        let mut rows = vec![row("place".into(), (0..cents[0].len()).map(|at| format!("f {at}")).collect())];
        rows.extend(cents.iter().enumerate().map(|(at, cents)| row(self.id(at), numbers(cents))));
        rows.extend(self.total.then(|| row("Total".into(), numbers(&cents[0]))));
        rows.extend(self.footer.then(|| vec!["Source: survey of 2020, table 3".into()]));
        if self.empty_row {
            rows.insert(2, vec![String::new(); cents[0].len() + 1]);
        }
        if self.title {
            rows.splice(0..0, [vec!["Results, 2020".into()], vec![]]);
        }
        let quote = |cell: &String| match self.quote_all
            || cell.contains(['"', '\n'])
            || cell.contains(&self.delimiter[..1])
        {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.clone(),
        };
        let margin = if self.empty_column { self.delimiter } else { "" };
        let line = |row: &Vec<String>| {
            margin.to_owned() + &row.iter().map(quote).collect::<Vec<_>>().join(self.delimiter)
        };
        encode(&rows.iter().map(|row| line(row) + self.line_end).collect::<String>(), self.encoding)
    }
}

fn encode(text: &str, encoding: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        "utf-8-bom" => marked.into(),
        "utf-16le" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding_rs::Encoding::for_label(encoding.as_bytes()).unwrap().encode(text).0.into(),
    }
}

fn amounts() -> impl Strategy<Value = Vec<Vec<i64>>> {
    let amount = || prop_oneof![-999..999_i64, -999_999_999..999_999_999_i64];
    (1..7_usize).prop_flat_map(move |columns| vec(vec(amount(), columns), 4..12))
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_table_in_any_dialect_reads_back(dialect in dialects(), cents in amounts()) {
        let table = table(dialect.write(&cents));
        let expected: Vec<f64> = cents.concat().iter().map(|&cents| cents as f64 / 100.0).collect();
        prop_assert_eq!(table.values.as_slice().unwrap(), expected);
        prop_assert_eq!(ids(&table), (0..cents.len()).map(|row| dialect.id(row)).collect::<Vec<_>>());
        prop_assert_eq!(table.feature_names, (0..cents[0].len()).map(|at| format!("f {at}")).collect::<Vec<_>>());
    }

    #[test]
    fn digits_are_rounded_as_the_standard_library_rounds_them(cell in "-?[0-9]{1,17}(\\.([0-9]{1,2}|[0-9]{4,12}))?(e-?[0-9]{1,2})?") {
        let expected = cell.parse::<f64>().unwrap().to_bits();
        for cell in [cell.clone(), cell.replace('.', ",")] {
            // Short numbers are read another way near the end of the text.
            let table = table(format!("n;x\na;{cell}\na long name for a sample;{cell}\n"));
            prop_assert_eq!(table.values.mapv(f64::to_bits), ndarray::array![[expected], [expected]]);
        }
    }

}

#[test]
fn a_large_file_reads_the_same_on_any_number_of_threads() {
    // Most line ends are inside quotes, so the file is cut there too.
    let rows = (0..400_000).map(|row| format!("s{row},{row}.5,\"one\ntwo,3\nfour,5\nsix and seven\"\r\n"));
    let source = Source::Bytes {
        name: "large".into(),
        bytes: format!("id,x,note\r\n{}", rows.collect::<String>()).into(),
    };
    let on = |threads| {
        read(&source, &ReadOptions { threads: NonZeroUsize::new(threads), ..ReadOptions::default() }).unwrap()
    };
    let table = on(3);
    assert!(table.values.iter().copied().eq((0..400_000).map(|row| f64::from(row) + 0.5)));
    assert!(table.reading.rows.iter().copied().eq((0..400_000).map(|row| 2 + 4 * row)));
    assert!(table == on(1));
}

#[test]
fn the_encoding_and_the_delimiter_can_be_given() {
    let polish = read_with(
        encode("n:x\nŁódź:1\n", "windows-1250"),
        json!({"encoding": "cp1250", "delimiter": {"char": ":"}}),
    );
    assert_eq!(ids(&polish.unwrap()), ["Łódź"]);
    let unmarked = &encode("n,x\na,1\n", "utf-16le")[2..];
    assert_says(refusal(unmarked), &["--encoding utf-16le"]);
    assert_eq!(ids(&read_with(unmarked, json!({"encoding": "utf-16le"})).unwrap()), ["a"]);
    let wrong = read_with(encode("n,x\na,1\né,2\n", "windows-1252"), json!({"encoding": "utf-8"}));
    assert_says(wrong.unwrap_err(), &["row 3", "not UTF-8"]);
}

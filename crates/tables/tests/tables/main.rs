//! Tests of reading and writing, through the public interface.

mod arrays;
mod columns;
mod dialects;
mod fuzz;
mod layouts;
mod numbers;
mod output;
mod real_files;
mod workbooks;

use geodesica_tables::{Error, ReadOptions, Source, Table, read};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use serde_json::json;

/// Options as they are written in a settings file.
fn options(json: serde_json::Value) -> ReadOptions {
    serde_json::from_value(json).unwrap()
}

fn read_with(bytes: impl AsRef<[u8]>, json: serde_json::Value) -> Result<Table, Error> {
    read(&Source::Bytes { name: "data".into(), bytes: bytes.as_ref().into() }, &options(json))
}

#[track_caller]
fn table(bytes: impl AsRef<[u8]>) -> Table {
    read_with(bytes, json!({})).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_with(bytes, json!({})).unwrap_err().to_string()
}

#[track_caller]
fn assert_says(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}

fn ids(table: &Table) -> Vec<&str> {
    table.ids.iter().flatten().map(String::as_str).collect()
}

fn seeded(cases: u32) -> ProptestConfig {
    let cases = cases * std::env::var("GEODESICA_TEST_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

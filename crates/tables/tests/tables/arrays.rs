//! NumPy's `.npy`.

use geodesica_tables::Kind;
use ndarray::array;
use serde_json::json;

use crate::{assert_says, ids, read_with, refusal, table};

fn npy(element: &str, fortran: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{element}', 'fortran_order': {fortran}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes()]
        .concat()
        .into_iter()
        .chain(data)
        .collect()
}

fn doubles(shape: &str, values: &[f64]) -> Vec<u8> {
    npy("<f8", "False", shape, values.iter().flat_map(|value| value.to_le_bytes()))
}

#[test]
fn every_type_and_order_gives_the_same_rows() {
    let (rows, columns) = ([1_u8, 2, 3, 4, 5, 6], [1_u8, 4, 2, 5, 3, 6]);
    let halves = [0x3c00_u16, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600];
    for bytes in [
        npy("|u1", "False", "(2, 3)", rows),
        npy("|i1", "True", "(2, 3)", columns),
        npy(">i2", "False", "(2, 3)", rows.map(|v| i16::from(v).to_be_bytes()).concat()),
        npy("<u4", "False", "(2, 3)", rows.map(|v| u32::from(v).to_le_bytes()).concat()),
        npy("<i8", "True", "(2, 3)", columns.map(|v| i64::from(v).to_le_bytes()).concat()),
        npy("<f2", "False", "(2, 3)", halves.map(u16::to_le_bytes).concat()),
        npy("<f4", "False", "(2, 3)", rows.map(|v| f32::from(v).to_le_bytes()).concat()),
        npy(">f8", "True", "(2, 3)", columns.map(|v| f64::from(v).to_be_bytes()).concat()),
    ] {
        let table = table(bytes);
        assert_eq!(table.values.as_slice().unwrap(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
        assert_eq!((table.values.dim(), table.kind, table.ids), ((2, 3), Kind::Array, None));
    }
    assert_eq!(table(npy("|b1", "False", "(2,)", [1, 0])).values, array![[1.0], [0.0]]);
}

#[test]
fn columns_are_chosen_by_position() {
    let bytes = doubles("(2, 4)", &[7.0, 1.0, f64::NAN, 0.0, 8.0, 2.0, 5.0, 1.0]);
    let table = read_with(bytes, json!({"id": {"named": "1"}, "exclude": ["3"], "labels": ["V4"]})).unwrap();
    assert_eq!((ids(&table), &table.values), (vec!["7", "8"], &array![[1.0], [2.0]]));
    assert_eq!(table.text_columns[0].cells, ["0", "1"]);
}

#[test]
fn unusable_arrays_are_refused_with_the_cause() {
    assert_says(refusal(doubles("(2, 2)", &[1.0, 2.0, f64::NAN, 4.0])), &["row 2, column 1", "NaN"]);
    assert_says(
        refusal(doubles("(2, 2)", &[1.0, f64::INFINITY, 3.0, 4.0])),
        &["row 1, column 2", "infinite"],
    );
    assert_says(refusal(doubles("(1, 1, 1)", &[1.0])), &["[1, 1, 1]", "reshape"]);
    assert_says(refusal(doubles("(1000000000, 1000)", &[1.0])), &["cut short"]);
    assert_says(refusal(doubles("(0, 3)", &[])), &["empty"]);
    assert_says(refusal(npy("<c16", "False", "(1,)", [0; 16])), &["<c16", "not real numbers"]);
}

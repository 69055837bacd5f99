//! The ID rule, and choosing columns.

use geodesica_tables::Remark;
use serde_json::json;

use crate::{assert_says, ids, read_with, refusal, table};

fn first_column(header: &str, cells: &str) -> String {
    cells.split(' ').fold(format!("{header},v\n"), |text, cell| format!("{text}{cell},0.5\n"))
}

#[test]
fn a_first_column_of_ids_comes_back_as_written() {
    for (header, cells) in [
        ("city", "Oslo NA Rome"),
        ("day", "06/25/2024 06/24/2024"),
        ("day", "20010601 20010930"),
        ("stock", "000737 300572"),
        ("", "1.50 7"),
        ("Unnamed: 0", "5 9"),
        ("学号", "5 9"),
        ("CustomerID", "12345678901234567891 12345678901234567892"),
        ("Sample No.", "5 9"),
        ("n", "1 2 3"),
        ("n", "0 1 2"),
    ] {
        let table = table(first_column(header, cells));
        assert_eq!((table.id_name.as_deref(), ids(&table).join(" ")), (Some(header), cells.into()));
        assert_eq!(table.feature_names, ["v"]);
    }
}

#[test]
fn a_first_column_of_measurements_is_a_feature() {
    for (header, cells) in
        [("w", "1.5 2"), ("w", "3 3 4"), ("x", "1 2 3"), ("Time", "0 1 2"), ("price index", "1.5 2")]
    {
        let table = table(first_column(header, cells));
        assert_eq!((table.ids, table.feature_names), (None, vec![header.into(), "v".into()]));
    }
}

#[test]
fn distinct_whole_numbers_are_asked_about() {
    let text = first_column("w", "10 25 7");
    assert_says(refusal(&text), &["--id w", "--id none"]);
    assert_eq!(ids(&read_with(&text, json!({"id": {"named": "w"}})).unwrap()), ["10", "25", "7"]);
    assert_eq!(read_with(&text, json!({"id": "none"})).unwrap().feature_names, ["w", "v"]);
    assert_eq!(read_with(&text, json!({"features": ["w:v"]})).unwrap().feature_names, ["w", "v"]);
}

#[test]
fn an_id_that_occurs_twice_is_refused_with_both_rows() {
    assert_says(refusal(first_column("name", "a b c b")), &["\"b\"", "row 3", "row 5"]);
}

#[test]
fn a_first_column_that_mostly_repeats_is_a_label() {
    let table = table(first_column("species", "a a b b"));
    assert_eq!((table.id_name.as_deref(), ids(&table)), (None, vec!["1", "2", "3", "4"]));
    assert_eq!(table.text_columns[0].cells, ["a", "a", "b", "b"]);
}

const WIDE: &str = "id,age,2019,2020,note,net pay,class\na,1,2,3,p,4,01\nb,5,6,7,q,8,02\n";

#[test]
fn features_are_chosen_by_name_position_or_range() {
    for (json, names) in [
        (json!({"features": ["AGE", "net pay"]}), "age|net pay"),
        (json!({"features": ["age,2020"]}), "age|2020"),
        (json!({"features": ["2019-2020"]}), "2019|2020"),
        (json!({"features": ["1-3"]}), "age|2019"),
        (json!({"features": ["D:F"]}), "2020|net pay"),
        (json!({"exclude": ["age..2020"]}), "net pay|class"),
        (json!({"features": ["age:class"], "exclude": ["2019"], "labels": ["class"]}), "age|2020|net pay"),
    ] {
        let table = read_with(WIDE, json).unwrap();
        assert_eq!((table.feature_names.join("|"), ids(&table)), (names.into(), vec!["a", "b"]));
        assert_eq!(table.text_columns[0].name, "note");
    }
}

#[test]
fn a_label_keeps_its_cells_as_written() {
    let table = read_with(WIDE, json!({"labels": ["class"]})).unwrap();
    assert_eq!(table.text_columns[1].cells, ["01", "02"]);
}

#[test]
fn a_wrong_choice_is_refused() {
    let fails = |json| read_with(WIDE, json).unwrap_err();
    assert_says(fails(json!({"exclude": ["aeg"]})), &["no column \"aeg\"", "\"age\""]);
    assert_says(fails(json!({"features": ["note"]})), &["row 2, column 5", "not a number"]);
    assert_says(fails(json!({"exclude": ["2-7"]})), &["no numeric column"]);
}

#[test]
fn doubtful_columns_are_pointed_out() {
    let table = table("id,Year,2017年,weight,blank,x,x\na,2001,1,12 kg,,1,2\nb,2002,2,14 kg,,3,4\n");
    assert_eq!(table.feature_names, ["Year", "2017年", "x", "x_2"]);
    let expected = [
        Remark::EmptyColumns(vec!["blank".into()]),
        Remark::DoubtfulFeatures(vec!["Year".into()]),
        Remark::NumbersAmongText(vec!["weight".into()]),
    ];
    assert_eq!(table.reading.remarks, expected);
}

//! Finding the header and the samples.

use geodesica_tables::Remark;
use ndarray::array;
use serde_json::json;

use crate::{assert_says, ids, read_with, refusal, table};

#[test]
fn what_surrounds_a_table_leaves_it_unchanged() {
    let (header, a, b) = ("name,x,y\n", "a,1.5,2\n", "b,3,4\n");
    for text in [
        format!("Survey, 2020, wave 2\n{header}{a}{b}"),
        format!("Rows,2\nVersion,3\n{header}{a}{b}Count:,2\n"),
        format!("Title,,\n,,\n{header}{a},,\n{b},,\nSource: us,,\n"),
        format!("# exported today\n{header}{a}# checked\n{b}"),
        format!("sep=,\n{header}{a}{b}"),
        format!("```csv\n{header}{a}{b}```\n"),
        format!("Who,Measures,\n{header}{a}{b}"),
        format!("{header},(cm),(kg)\n{a}{b}"),
        format!("{header},-,-\n{a}{b}"),
        format!("{header}姓名,身高,体重\n{a}{b}"),
        format!("{header}{a}{header}{b}"),
        format!("{header}{a}{b}合  计,4.5,6\n制表人：张三,,日期：2020\n"),
        format!("{header}Total,4.5,6\n{a}{b}Mean,2.25,3\n"),
        ",name,,x,y,\n,a,,1.5,2,\n,b,,3,4,\n".into(),
        "name, x, y\r\r\n\"a\", \"1.5\", 2\r\r\nb, 3, 4\r\r\n".into(),
        "name，x，y\na，1.5，2\nb，3，4\n\u{1a}".into(),
        "| name | x | y |\n|---|---|---|\n| a | 1.5 | 2 |\n| b | 3 | 4 |\n".into(),
        "  name    x  y\n     a  1.5  2\n     b    3  4\n".into(),
        "name\tx\ty\na\t\t1.5\t2\nb\t3\t4\n".into(),
    ] {
        let table = table(&text);
        assert_eq!(table.values, array![[1.5, 2.0], [3.0, 4.0]], "{text}");
        assert_eq!(table.feature_names, ["x", "y"], "{text}");
        assert_eq!((table.id_name.as_deref(), ids(&table)), (Some("name"), vec!["a", "b"]), "{text}");
    }
}

#[test]
fn the_reading_names_every_row_left_out() {
    let table = table("Rain\n\ncity;mm\nOslo;76,3\nRome;79,9\nTotal;156,2\nSource: us\n");
    assert_eq!(
        table.reading.to_string(),
        "Read data (UTF-8, semicolon-separated, decimal comma, header in row 3): 2 rows, 1 feature, IDs from \
         \"city\".\nLeft out as totals: row 6 (\"Total\"). Left out as titles or notes: rows 1, 7."
    );
    assert_eq!(table.place(1, 0), "data, row 5, column 2 (\"mm\")");
}

#[test]
fn a_sum_is_left_out_if_unnamed_and_pointed_out_if_named() {
    let rows = "n,x,y\na,1,2\nb,3,4\nc,3,4\n";
    assert_eq!(ids(&table(format!("{rows},7,10\n"))), ["a", "b", "c"]);
    assert_eq!(table(format!("{rows}World,7,10\n")).reading.remarks, [Remark::LooksLikeTotal { row: 5 }]);
}

#[test]
fn numbers_can_be_column_names() {
    for (header, names) in [
        ("Country,2019,2020,2021", ["2019", "2020", "2021"]),
        ("Country,2019,2020,Growth", ["2019", "2020", "Growth"]),
        ("id,400,410,425", ["400", "410", "425"]),
        ("gene,1,2,3", ["1", "2", "3"]),
        (",0,1,2", ["0", "1", "2"]),
        ("n,A,,B\n,2019,2020,2019", ["A 2019", "2020", "B 2019"]),
        ("n,A,,B\n,mean,sd,mean", ["A mean", "sd", "B mean"]),
    ] {
        let table = table(format!("{header}\na,.1,.5,.2\nb,.3,.1,.3\n"));
        assert_eq!(
            (ids(&table), table.feature_names.clone()),
            (vec!["a", "b"], names.map(String::from).to_vec())
        );
    }
    assert_eq!(table("0,1,2\n.1,.5,.2\n.3,.1,.3\n").values.nrows(), 2);
    assert_eq!(table("Country,2019\nA,1.5\nB,3\n").feature_names, ["2019"]);
}

#[test]
fn a_first_row_that_could_be_either_is_asked_about() {
    for text in ["0,1\n0.5,0.8\n0.9,0.4\n", "1.5,abc\n1,2\n2.5,3\n", "id,3,1,2\na,.1,.5,.2\nb,.3,.1,.3\n"] {
        assert_says(refusal(text), &["row 1", "--header-row 1", "--header-row 0"]);
    }
    let rows =
        |line| read_with("0,1\n0.5,0.8\n0.9,0.4\n", json!({"header_row": line})).unwrap().values.nrows();
    assert_eq!((rows(0), rows(1)), (3, 2));
}

#[test]
fn without_a_header_the_first_row_is_a_sample() {
    let table = table("1.5 2 3\n4 5 6\n");
    assert_eq!(table.values, array![[1.5, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!(table.feature_names, ["V1", "V2", "V3"]);
    assert_says(refusal("1.5,,\n4,5,6\n7.5,1,2\n"), &["row 1, column 2", "missing"]);
}

#[test]
fn headers_of_r_and_numpy_line_up_with_their_columns() {
    let from_r = table("\"x\" \"y\"\n\"a b\" 1.5 2\n\"c\" 3 4\n");
    assert_eq!((ids(&from_r), from_r.values[[0, 0]]), (vec!["a b", "c"], 1.5));
    assert_eq!(from_r.feature_names, ["x", "y"]);
    assert_eq!(table("# x y\n1.5 2\n3 4\n").feature_names, ["x", "y"]);
    assert_eq!(table("# x,y\n1.5,2\n3,4\n").feature_names, ["x", "y"]);
}

#[test]
fn one_column_is_not_cut_at_its_decimal_commas() {
    assert_eq!(table("x\n1,5\n2,25\n").values, array![[1.5], [2.25]]);
}

#[test]
fn a_sample_without_numbers_is_not_taken_for_a_note() {
    let table =
        read_with("name,x,y\nAnn,,\nBob,1,3\nCy,,\nDi,2,4\nEd,,\n", json!({"missing": "keep"})).unwrap();
    assert_eq!(ids(&table), ["Ann", "Bob", "Cy", "Di", "Ed"]);
}

#[test]
fn broken_layouts_are_refused_with_their_row() {
    for (text, parts) in [
        ("name,x,y\nA,1,3\nB,2,5,4\nC,1,1\n", ["row 3", "4 cells"]),
        ("name,x,y\nA,1,5,3\nB,2,5,4\n", ["row 2", "4 cells"]),
        ("x y z\n1.5 2 3\n4 5\n6 7 8\n", ["row 3", "2 cells"]),
        ("name,x,y\nA,1,3\n\"B,2,4\nC,1,1\n\"D\",2,2\n", ["row 3", "quotation mark"]),
        ("x,y\n1.5,2\n2.5,3\n\nu,v\n1,2\n3,4\n", ["row 5", "another section or table"]),
        ("n,x,y\na,1,2\n\nRegions,,\nb,3,4\n", ["row 4", "another section or table"]),
        ("name,x,y\n", ["data", "no rows of numbers"]),
        (" \n", ["data", "empty"]),
        ("<html><table><tr><td>1</td></tr></table>", ["web page", ".xlsx"]),
    ] {
        assert_says(refusal(text), &parts);
    }
}

//! Writing tables, and putting files in place.

use std::{fs, io::Write, path::Path};

use geodesica_tables::{Format, Staged, Table, TextColumn, refuse_overwrite};
use ndarray::array;
use serde_json::json;

use crate::{assert_says, read_with};

pub fn written(table: &Table, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write(format, &mut bytes).unwrap();
    bytes
}

fn awkward() -> Table {
    Table {
        id_name: Some("编号".into()),
        ids: Some(["007", "=1+1", "a,\"b\""].map(String::from).into()),
        feature_names: vec!["Dim1".into(), "Dim2".into()],
        values: array![[0.1 + 0.2, -1e-300], [f64::NAN, f64::NAN], [3.0, 1.234]],
        text_columns: vec![TextColumn {
            name: "@note".into(),
            cells: ["-x", "", "two\nlines"].map(String::from).into(),
        }],
        ..Table::default()
    }
}

#[test]
fn csv_is_marked_and_guarded_for_excel() {
    let expected = "\u{feff}编号,Dim1,Dim2,'@note\n007,0.30000000000000004,-1e-300,'-x\n'=1+1,,,\n\
                    \"a,\"\"b\"\"\",3,1.234,\"two\nlines\"\n";
    assert_eq!(String::from_utf8(written(&awkward(), Format::Csv)).unwrap(), expected);
    assert_eq!(written(&Table::from_array(array![[1.0, -2.5]]), Format::Tsv), b"V1\tV2\n1\t-2.5\n");
}

#[test]
fn every_format_reads_back_exactly() {
    let table = awkward();
    for format in [Format::Csv, Format::Tsv, Format::Xlsx, Format::Parquet, Format::Npy] {
        let back = read_with(written(&table, format), json!({"missing": "keep"})).unwrap();
        assert_eq!(back.values.mapv(f64::to_bits), table.values.mapv(f64::to_bits), "{format:?}");
        if format != Format::Npy {
            assert_eq!((&back.id_name, &back.ids), (&table.id_name, &table.ids), "{format:?}");
            assert_eq!(
                (&back.feature_names, &back.text_columns),
                (&table.feature_names, &table.text_columns)
            );
        }
    }
}

#[test]
fn a_later_run_writes_the_same_bytes() {
    let all = || [Format::Xlsx, Format::Parquet].map(|format| written(&awkward(), format));
    let first = all();
    // Workbooks record times to the second.
    std::thread::sleep(std::time::Duration::from_millis(1100));
    assert!(first == all());
}

#[test]
fn tables_that_cannot_be_written_are_refused() {
    let wide = Table::from_array(ndarray::Array2::zeros((1, 16_385)));
    assert_says(wide.write(Format::Xlsx, &mut Vec::new()).unwrap_err(), &["16,384", ".csv"]);
    let uneven = Table { ids: Some(vec![]), ..awkward() };
    assert_says(uneven.write(Format::Csv, &mut Vec::new()).unwrap_err(), &["0 cells for 3 rows"]);
}

#[test]
fn the_extension_names_the_format() {
    assert_eq!(Format::of_path(Path::new("out.XLSX")).unwrap(), Format::Xlsx);
    assert_says(Format::of_path(Path::new("out.xls")).unwrap_err(), &["out.xls", ".xlsx"]);
}

#[test]
fn a_staged_file_appears_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("out.csv");
    fs::write(&target, "old").unwrap();
    for (commit, expected) in [(false, "old"), (true, "new")] {
        let mut file = Staged::beside(&target).unwrap();
        file.write_all(b"new").and_then(|()| file.flush()).unwrap();
        assert_eq!(fs::read(file.temporary_path().unwrap()).unwrap(), b"new");
        assert_eq!(fs::read(&target).unwrap(), b"old");
        if commit {
            file.commit().unwrap()
        } else {
            drop(file)
        }
        assert_eq!(fs::read_to_string(&target).unwrap(), expected);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
    assert_says(
        Staged::beside(&folder.path().join("no/out.csv")).unwrap_err(),
        &["out.csv", "folder exists"],
    );
}

#[cfg(unix)]
#[test]
fn a_staged_file_is_an_ordinary_file_and_respects_links_and_pipes() {
    use std::{io::Read, os::fd::AsRawFd};

    let folder = tempfile::tempdir().unwrap();
    let [plain, staged, link] = ["plain", "staged", "link"].map(|name| folder.path().join(name));
    let put = |path: &Path| {
        let mut file = Staged::beside(path).unwrap();
        file.write_all(b"new").unwrap();
        file.commit().unwrap();
    };
    fs::write(&plain, "old").unwrap();
    put(&staged);
    assert_eq!(staged.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());

    std::os::unix::fs::symlink(&plain, &link).unwrap();
    put(&link);
    assert!(link.is_symlink() && fs::read(&plain).unwrap() == b"new");

    let (mut reader, writer) = std::io::pipe().unwrap();
    put(Path::new(&format!("/dev/fd/{}", writer.as_raw_fd())));
    let mut received = [0; 3];
    reader.read_exact(&mut received).unwrap();
    assert_eq!(&received, b"new");
}

#[test]
fn the_input_is_not_overwritten_under_another_name() {
    let folder = tempfile::tempdir().unwrap();
    let [input, link, other] = ["in.csv", "link.csv", "other.csv"].map(|name| folder.path().join(name));
    fs::write(&input, "x").unwrap();
    fs::hard_link(&input, &link).unwrap();
    assert_says(refuse_overwrite(&link, &input).unwrap_err(), &["link.csv", "replace the input"]);
    assert!(refuse_overwrite(&other, &input).is_ok());
}

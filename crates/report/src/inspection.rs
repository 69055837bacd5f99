//! What a file holds, before anything is done with it.

use std::fmt;

use geodesica_tables::Table;
use serde::Serialize;

use crate::words::digits;

/// A table as it was read. It serialises in full, and displays a line for each column.
#[derive(Serialize)]
#[allow(missing_docs, reason = "the command line's manual describes each field")]
pub struct Inspection<'a> {
    pub sheet: Option<&'a str>,
    pub rows: usize,
    pub id_column: Option<&'a str>,
    pub ids: Option<&'a [String]>,
    pub numeric_columns: &'a [String],
    pub text_columns: &'a [String],
    pub missing_cells: usize,
    pub remarks: Vec<String>,
    #[serde(rename = "values", serialize_with = "values")]
    table: &'a Table,
}

/// The range of a numeric column, and its missing cells.
#[derive(Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct ColumnSummary<'a> {
    pub name: &'a str,
    pub least: f64,
    pub greatest: f64,
    pub missing: usize,
}

fn values<S: serde::Serializer>(table: &Table, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(table.values.rows().into_iter().map(|row| row.to_vec()))
}

impl<'a> Inspection<'a> {
    /// `table` may have missing cells.
    pub fn of(table: &'a Table) -> Self {
        let reading = &table.reading;
        Inspection {
            sheet: reading.sheet(),
            rows: table.values.nrows(),
            id_column: reading.id_column.as_deref(),
            ids: table.ids.as_deref(),
            numeric_columns: &table.feature_names,
            text_columns: &reading.text_columns,
            missing_cells: reading.missing_cells,
            remarks: reading.remarks.iter().map(ToString::to_string).collect(),
            table,
        }
    }

    /// A summary of each numeric column.
    pub fn columns(&self) -> Vec<ColumnSummary<'a>> {
        let blank =
            |name: &'a String| ColumnSummary { name, least: f64::NAN, greatest: f64::NAN, missing: 0 };
        let mut columns: Vec<_> = self.numeric_columns.iter().map(blank).collect();
        for row in self.table.values.rows() {
            for (column, &x) in columns.iter_mut().zip(row) {
                (column.least, column.greatest) = (column.least.min(x), column.greatest.max(x));
                column.missing += usize::from(x.is_nan());
            }
        }
        columns
    }
}

impl fmt::Display for Inspection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.table.reading)?;
        if let Some([first, .., last]) = self.ids {
            writeln!(f, "The IDs run from {first:?} to {last:?}.")?;
        }
        write!(f, "\n{:>12} {:>12} {:>8}  Feature", "Least", "Greatest", "Missing")?;
        let shown = |value: f64| {
            if value.fract() == 0.0 && value.abs() < 1e11 { value.to_string() } else { digits(value, 5) }
        };
        self.columns().iter().try_for_each(|column| {
            let name = column.name.replace(char::is_control, " ");
            write!(
                f,
                "\n{:>12} {:>12} {:>8}  {name}",
                shown(column.least),
                shown(column.greatest),
                column.missing
            )
        })
    }
}

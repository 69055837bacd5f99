//! A table together with its embedding.

use std::borrow::Cow;

use geodesica::{Context, Model};
use geodesica_tables::Table;
use ndarray::{Array2, ArrayView2, Axis, s};

use crate::error::{Error, Result};
use crate::settings::Settings;

/// Two rows have one distance and nothing to learn from.
const FEWEST_ROWS: usize = 3;

/// The outcome of embedding a table.
pub struct Analysis {
    /// The input.
    pub table: Table,
    /// The settings, with nothing left unsaid about the method.
    pub settings: Settings,
    /// The fit.
    pub model: Model,
    /// The table's row for each of the model's: those that were not dropped for missing cells.
    pub rows: Vec<usize>,
}

impl Analysis {
    /// Embeds `table`, and measures how well that went.
    pub fn new(table: Table, mut settings: Settings, context: &Context) -> Result<Analysis> {
        let (rows, values) = complete_rows(&table);
        if rows.len() < FEWEST_ROWS {
            return Err(geodesica::Error::TooFewRows { rows: rows.len(), needed: FEWEST_ROWS }.into());
        }
        let model = settings
            .isomap_for(&table)
            .fit_in(values.view(), context)
            .map_err(|error| located(error, &table, &rows))?;
        settings.standardize = Some(model.params().standardize);
        Ok(Analysis { table, settings, model, rows })
    }

    /// The table's IDs and text, with the coordinates in place of its features.
    pub fn embedding(&self) -> Table {
        with_coordinates(&self.table, &self.rows, self.model.coordinates(), &self.model)
    }
}

/// The rows that were not dropped for missing cells, and their values.
fn complete_rows(table: &Table) -> (Vec<usize>, Cow<'_, Array2<f64>>) {
    let values = &table.values;
    let rows: Vec<usize> =
        (0..values.nrows()).filter(|&row| values.get((row, 0)).is_none_or(|x| !x.is_nan())).collect();
    let values = if rows.len() == values.nrows() {
        Cow::Borrowed(values)
    } else {
        Cow::Owned(values.select(Axis(0), &rows))
    };
    (rows, values)
}

/// Replaces the engine's row and column by the place in the user's file.
fn located(error: geodesica::Error, table: &Table, rows: &[usize]) -> Error {
    match error {
        geodesica::Error::BadValue { row, column, value } => {
            Error::Cell { place: table.place(rows[row], column), value }
        }
        error => error.into(),
    }
}

/// Axes of zeros are left out, unless there is no other.
fn with_coordinates(table: &Table, rows: &[usize], coordinates: ArrayView2<f64>, model: &Model) -> Table {
    let axes = model.embedding().axes().max(1);
    let mut values = Array2::from_elem((table.values.nrows(), axes), f64::NAN);
    for (&row, found) in rows.iter().zip(coordinates.slice(s![.., ..axes]).rows()) {
        values.row_mut(row).assign(&found);
    }
    Table {
        id_name: table.id_name.clone(),
        ids: table.ids.clone(),
        feature_names: (1..=axes).map(|axis| format!("Dim{axis}")).collect(),
        values,
        text_columns: table.text_columns.clone(),
        ..Table::default()
    }
}

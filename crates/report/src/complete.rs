//! From a table's rows to the engine's and back. Rows that were dropped for missing cells never reach it.

use geodesica::{Data, Model, Sparse};
use geodesica_tables::Table;
use ndarray::{Array2, ArrayView2, Axis, CowArray, Ix2, s};

use crate::error::Result;

pub(crate) struct Complete<'a> {
    pub table: &'a Table,
    /// The table's row for each of the engine's.
    pub rows: Vec<usize>,
    values: CowArray<'a, f64, Ix2>,
    sparse: Option<Sparse>,
}

impl<'a> Complete<'a> {
    pub fn of(table: &'a Table) -> Result<Self> {
        let all = &table.values;
        let rows: Vec<usize> =
            (0..all.nrows()).filter(|&row| all.get((row, 0)).is_none_or(|x| !x.is_nan())).collect();
        let values =
            if rows.len() == all.nrows() { all.view().into() } else { all.select(Axis(0), &rows).into() };
        let sparse = (table.sparse.as_ref()).map(|sparse| {
            Sparse::from_rows(sparse.columns, sparse.rows.iter().map(|row| row.iter().copied()))
        });
        Ok(Complete { table, rows, values, sparse: sparse.transpose()? })
    }

    /// The class of each row, by the order of their names, if the table has a column of classes. A blank is none.
    pub fn labels(&self) -> Option<Vec<Option<u32>>> {
        let cells = self.table.column(self.table.reading.classes.as_ref()?)?;
        let name = |&row: &usize| Some(cells[row].0.as_str()).filter(|name| !name.is_empty());
        let names: std::collections::BTreeSet<&str> = self.rows.iter().filter_map(name).collect();
        let names = Vec::from_iter(names);
        Some(self.rows.iter().map(|row| Some(names.binary_search(&name(row)?).ok()? as u32)).collect())
    }

    pub fn data(&self) -> Data<'_, f64> {
        self.sparse.as_ref().map_or(self.values.view().into(), Data::from)
    }
}

/// Evaluates `$work` with the rows of a [`Complete`], whichever their type. Errors come back with places in the user's file.
macro_rules! with_rows {
    ($complete:expr, $data:ident => $work:expr) => {{
        use geodesica_tables::MappedValues;
        match $complete.table.mapped.as_ref().map(|mapped| mapped.values()) {
            Some(MappedValues::Doubles($data)) => $work,
            Some(MappedValues::Singles($data)) => $work,
            Some(MappedValues::Bytes($data)) => $work,
            None => {
                let $data = $complete.data();
                $work
            }
        }
        .map_err(|error| $crate::Error::located(error, $complete.table, &$complete.rows))
    }};
}
pub(crate) use with_rows;

/// Axes of zeros are left out, unless there is no other.
pub(crate) fn with_coordinates(
    table: &Table,
    rows: &[usize],
    coordinates: ArrayView2<f64>,
    model: &Model,
) -> Table {
    let axes = model.axes().ncols();
    let values = spread(coordinates.slice(s![.., ..axes]), rows, table.values.nrows());
    table.with_features(axis_names(model), values)
}

pub(crate) fn axis_names(model: &Model) -> Vec<String> {
    (1..=model.axes().ncols()).map(|axis| format!("Dim{axis}")).collect()
}

/// Puts `values` at `rows`, among `count` rows of NaN.
pub(crate) fn spread(values: ArrayView2<f64>, rows: &[usize], count: usize) -> Array2<f64> {
    let mut all = Array2::from_elem((count, values.ncols()), f64::NAN);
    rows.iter().zip(values.rows()).for_each(|(&row, values)| all.row_mut(row).assign(&values));
    all
}

//! NumPy's `.npy`.

use std::io::{self, Write};

use ndarray::Array2;
use npyz::WriterBuilder;

pub fn write(values: &Array2<f64>, output: &mut impl Write) -> io::Result<()> {
    let shape = [values.nrows() as u64, values.ncols() as u64];
    let mut writer = npyz::WriteOptions::new().default_dtype().shape(&shape).writer(output).begin_nd()?;
    writer.extend(values.iter().copied())?;
    writer.finish()
}

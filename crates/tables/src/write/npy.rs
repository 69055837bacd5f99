//! NumPy's `.npy`, of doubles in row-major order.

use std::io::{self, BufWriter, Write};

use npyz::{WriteOptions, WriterBuilder};

/// Writes an array of this shape from its values, row after row, as they come.
pub fn write_npy(
    shape: (usize, usize),
    values: impl IntoIterator<Item = f64>,
    output: &mut impl Write,
) -> io::Result<()> {
    let shape = [shape.0 as u64, shape.1 as u64];
    let mut output = BufWriter::with_capacity(1 << 20, output);
    let mut writer = WriteOptions::new().default_dtype().shape(&shape).writer(&mut output).begin_nd()?;
    values.into_iter().try_for_each(|value| writer.push(&value))?;
    writer.finish()?;
    output.flush()
}

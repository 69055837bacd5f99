//! Times a fit of a `.npy` of `f64` with each set of vector instructions: `levels FILE`.

use std::error::Error;
use std::time::Instant;

use geodesica::{Context, Isomap, SimdLevel};
use ndarray::Array2;

fn main() -> Result<(), Box<dyn Error>> {
    let bytes = std::fs::read(std::env::args().nth(1).ok_or("name a .npy file")?)?;
    let file = npyz::NpyFile::new(&bytes[..])?;
    let &[rows, columns] = file.shape() else { return Err("the array must have two dimensions".into()) };
    let rows = Array2::from_shape_vec((rows as usize, columns as usize), file.into_vec::<f64>()?)?;
    for simd in SimdLevel::available() {
        let (began, mut best) = (Instant::now(), f64::INFINITY);
        while began.elapsed().as_secs() < 2 {
            let start = Instant::now();
            Isomap::new().neighbors(10).fit_in(&rows, &Context::new().simd(simd))?;
            best = best.min(start.elapsed().as_secs_f64());
        }
        println!("{} {best}", simd.name());
    }
    Ok(())
}

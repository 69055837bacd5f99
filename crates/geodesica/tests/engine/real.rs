//! Public data with published results. `GEODESICA_TEST_DATA` names the folder that holds it.

use std::io::Write;
use std::path::PathBuf;

use geodesica::{Context, Isomap, Quality};
use ndarray::{Array2, ArrayView1, s};

use crate::compare::assert_close;

pub fn sets() -> Option<PathBuf> {
    let folder = std::env::var_os("GEODESICA_TEST_DATA").map(|data| PathBuf::from(data).join("sets"));
    if folder.is_none() {
        // Written past the harness, which hides what passing tests print.
        std::io::stderr()
            .write_all(b"skipped a test on real data: GEODESICA_TEST_DATA is not set\n")
            .unwrap();
    }
    folder
}

pub fn load<T: npyz::Deserialize + Into<f64>>(path: PathBuf) -> Array2<f64> {
    let file = npyz::NpyFile::new(std::io::BufReader::new(std::fs::File::open(path).unwrap())).unwrap();
    let rows = file.shape()[0] as usize;
    let values: Vec<f64> = file.into_vec::<T>().unwrap().into_iter().map(Into::into).collect();
    Array2::from_shape_vec((rows, values.len() / rows), values).unwrap()
}

fn correlation(a: ArrayView1<f64>, b: ArrayView1<f64>) -> f64 {
    let (a, b) = (&a - a.mean().unwrap(), &b - b.mean().unwrap());
    a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt()
}

#[test]
fn the_frey_faces_give_vegans_published_coordinates() {
    let Some(sets) = sets() else { return };
    let model =
        Isomap::new().neighbors(12).components(6).fit(load::<u8>(sets.join("frey.npy")).view()).unwrap();
    let published = load::<f64>(sets.join("frey_vegan_points.npy"));
    for (ours, theirs) in model.coordinates().columns().into_iter().zip(published.columns()) {
        let sign = ours.dot(&theirs).signum();
        ours.iter().zip(theirs).for_each(|(&x, &y)| assert_close(x * sign, y, 1e-6 * theirs.std(0.0)));
    }
    for (ours, theirs) in
        model.eigenvalues().into_iter().zip(load::<f64>(sets.join("frey_vegan_eigenvalues.npy")))
    {
        assert_close(ours / theirs, 1.0, 1e-10);
    }
}

#[test]
fn tenenbaums_faces_give_pose_and_light() {
    let Some(sets) = sets() else { return };
    let model =
        Isomap::new().neighbors(6).components(5).fit(load::<f64>(sets.join("faces.npy")).view()).unwrap();
    let text = std::fs::read_to_string(sets.join("faces_truth.csv")).unwrap();
    let truth =
        text.lines().skip(1).flat_map(|line| line.split(',')).map(|cell| cell.parse().unwrap()).collect();
    let (light_pan_tilt, found) = (Array2::from_shape_vec((698, 3), truth).unwrap(), model.coordinates());
    for (axis, (column, expected)) in [(1, 0.9876), (2, 0.9068), (0, 0.9264)].into_iter().enumerate() {
        assert_close(correlation(found.column(axis), light_pan_tilt.column(column)).abs(), expected, 5e-5);
    }
    let leading: Vec<_> = (1..=5).map(|axes| found.slice(s![.., ..axes])).collect();
    let qualities = Quality::of_each(model.geodesics(), &leading, &Context::new()).unwrap();
    for (quality, expected) in qualities.into_iter().zip([0.2009, 0.0868, 0.0260, 0.0216, 0.0165]) {
        assert_close(quality.residual_variance.unwrap(), expected, 5e-5);
    }
    for (value, expected) in model.eigenvalues().into_iter().zip([266493.525, 77450.253, 48962.136]) {
        assert_close(value, expected, 5e-4);
    }
    assert_eq!(model.profile(&Context::new()).unwrap().intrinsic_dimension(), 3);
}

#[test]
fn coil_20_falls_into_its_known_pieces() {
    let Some(sets) = sets() else { return };
    let rows = load::<u16>(sets.join("coil20.npy"));
    let pieces = |k| Isomap::new().neighbors(k).fit(rows.view()).unwrap().graph().piece_sizes().len();
    assert_eq!((pieces(5), pieces(10)), (9, 6));
}

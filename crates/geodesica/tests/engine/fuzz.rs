//! Model files that have a right checksum and wrong contents.

use ciborium::Value;
use geodesica::{Context, Disconnected, Error, Isomap, Metric, Model, Quality, reconstruction_error};
use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::metrics::sparse;
use crate::plain::euclidean;
use crate::properties::{Shape, config, draw};

const HEAD: usize = 16;

/// Models of every kind, each with rows that it can place.
fn models() -> Vec<(Vec<u8>, Array2<f64>)> {
    let (isomap, rows) = (Isomap::new().neighbors(3), draw(Shape::Clusters, 30, 2, 0));
    let dense = [
        (isomap.clone().standardize(true).quality(true).profile(true), rows.clone()),
        (isomap.clone().disconnected(Disconnected::Largest).landmarks(4), rows.clone()),
        (isomap.clone().radius(0.4).density(0.5).refine(true), rows.clone()),
        (isomap.clone().centers(9).pca(2), draw(Shape::Copies, 30, 4, 0)),
        (isomap.clone().neighbors(12).repair(true), draw(Shape::Roll, 200, 3, 0)),
        (isomap.clone().metric(Metric::Mahalanobis { inverse_covariance: None }), rows.clone()),
        (isomap.clone().metric(Metric::Haversine), &rows / 30.0),
        (isomap.clone().metric(Metric::Precomputed), euclidean(rows.view())),
    ];
    let thin = draw(Shape::Cube, 20, 200, 0).mapv(|x| if x < 0.05 { x } else { 0.0 });
    let of_thin = isomap.metric(Metric::Cosine).fit(&sparse(thin.view())).unwrap().to_bytes();
    let fitted = dense.map(|(isomap, rows)| (isomap.fit(&rows).unwrap().to_bytes(), rows));
    fitted.into_iter().chain([(of_thin, thin)]).collect()
}

fn damage(value: &mut Value, random: &mut Xoshiro256PlusPlus) {
    let mut pick = |count: usize| random.random_range(0..count);
    let float = [0.0, -0.0, -1.0, 0.5, 3.0, 1e-320, 1e300, f64::MAX, f64::INFINITY, f64::NAN][pick(10)];
    match value {
        _ if pick(40) == 0 => *value = Value::Null,
        Value::Map(fields) if !fields.is_empty() => {
            let at = pick(fields.len());
            damage(&mut fields[at].1, random);
        }
        Value::Array(items) if !items.is_empty() => match (pick(4), pick(items.len())) {
            (0, at) => items.truncate(at),
            (1, at) => items.push(items[at].clone()),
            (_, at) => damage(&mut items[at], random),
        },
        Value::Bytes(bytes) if bytes.len() >= 8 => match (pick(4), 8 * pick(bytes.len() / 8)) {
            (0, at) => bytes.truncate(at),
            (1, at) => bytes[at..at + 8].copy_from_slice(&float.to_le_bytes()),
            (2, at) => bytes[at + 4 * pick(2)] = pick(40) as u8,
            (_, at) => bytes[at + pick(8)] ^= 1 << pick(8),
        },
        Value::Integer(_) => *value = [0, 1, 2, 3, 29, 30, 1 << 31, u64::MAX][pick(8)].into(),
        Value::Bool(flag) => *flag ^= true,
        Value::Text(_) => {
            *value = ["precomputed", "correlation", "sphere", "largest", "factor"][pick(5)].into()
        }
        _ => *value = float.into(),
    }
}

/// Calls all that reads the model. Errors are fine; a panic or a hang is not.
fn exercise(model: &Model, rows: &Array2<f64>, context: &Context) {
    let _ = model.transform_in(&(rows * 1.01), context);
    let _ = model.inverse_transform(model.coordinates(), context);
    let _ = Quality::of(model.geodesics(), model.coordinates(), context);
    let _ = reconstruction_error(model.geodesics(), model.embedding(), context);
    let _ = (model.profile(context), model.short_circuits(context), model.graph().path(0, 9));
    model.notes().iter().for_each(|note| assert!(!note.to_string().is_empty()));
    assert!(Model::from_bytes(&model.to_bytes(), context).is_ok());
}

#[test]
fn wrong_contents_are_refused_or_harmless() {
    let (models, context) = (models(), Context::new().memory(100 << 20).threads(1));
    let (mut refused, mut panics) = (0, Vec::new());
    models
        .iter()
        .for_each(|(bytes, rows)| exercise(&Model::from_bytes(bytes, &context).unwrap(), rows, &context));
    for seed in 0..config(6000).cases {
        let (bytes, rows) = &models[seed as usize % models.len()];
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.into());
        let mut body: Value = ciborium::from_reader(&bytes[HEAD..]).unwrap();
        (0..random.random_range(1..3)).for_each(|_| damage(&mut body, &mut random));
        let mut file = bytes[..HEAD].to_vec();
        ciborium::into_writer(&body, &mut file).unwrap();
        file.extend(crc32fast::hash(&file).to_le_bytes());
        let open = || Model::from_bytes(&file, &context).map(|model| exercise(&model, rows, &context));
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(open)) {
            Ok(outcome) => {
                refused +=
                    outcome.inspect_err(|error| assert_eq!(*error, Error::DamagedModel)).is_err() as u32
            }
            Err(_) => panics.push(seed),
        }
    }
    assert_eq!(panics, [0_u32; 0]);
    assert!((1..config(6000).cases).contains(&refused));
}

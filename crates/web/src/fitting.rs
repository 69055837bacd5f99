//! Fitting, and what the scatter plot asks of a fit. Rows are always the table's.

use axum::Json;
use axum::extract::State;
use geodesica::{Edge, Note, Remedy};
use geodesica_report::{Analysis, Lang, Settings, Shades, describe_approximations};
use geodesica_tables::Table;
use ndarray::{Array2, ArrayView2, s};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::state::{Shared, aside};

const MOST_LINKS: usize = 60_000;

pub struct Fit {
    pub data: u32,
    pub analysis: Analysis,
    pub embedding: Table,
    /// The first three axes, turned to lie over those that were shown before.
    shown: Array2<f64>,
}

/// The first three columns, flat, within ±1, and 0 where there are fewer.
pub fn drawable(coordinates: ArrayView2<f64>) -> Vec<f32> {
    let largest = coordinates.iter().fold(f64::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
    let cell = |row: usize, axis: usize| (coordinates.get((row, axis)).unwrap_or(&0.0) / largest) as f32;
    (0..coordinates.nrows()).flat_map(|row| [0, 1, 2].map(|axis| cell(row, axis))).collect()
}

#[derive(Deserialize)]
pub struct Asked {
    data: u32,
    settings: Settings,
    previous: Option<u32>,
}

pub async fn fit(State(app): Shared, Json(asked): Json<Asked>) -> Result<Json<u32>> {
    let (data, owner) = (app.data.get(asked.data)?, app.clone());
    let previous = asked.previous.and_then(|id| app.fits.get(id).ok()).filter(|fit| fit.data == asked.data);
    app.job(move |context| {
        let analysis = Analysis::new(data.table(&asked.settings.reading)?, asked.settings, context)?;
        let embedding = analysis.embedding();
        let mut shown = embedding.values.slice(s![.., ..embedding.values.ncols().min(3)]).to_owned();
        if let Some(previous) = previous {
            // The third axis stays apart, or it would leak into the flat picture.
            for (first, end) in [(0, 2), (2, 3)].into_iter().filter(|axes| axes.0 < previous.shown.ncols()) {
                let part = |all: &Array2<f64>| s![.., first.min(all.ncols())..end.min(all.ncols())];
                let (own, target) = (part(&shown), previous.shown.slice(part(&previous.shown)));
                if let Some(aligned) = geodesica::align(shown.slice(own), target) {
                    shown.slice_mut(own).assign(&aligned.coordinates);
                }
            }
        }
        Ok(Json(owner.fits.put(Fit { data: asked.data, analysis, embedding, shown })))
    })
    .await
}

#[derive(Deserialize)]
pub struct About {
    fit: u32,
    #[serde(default)]
    column: String,
    #[serde(default)]
    ends: [usize; 2],
    #[serde(default)]
    lang: Lang,
}

fn ends(analysis: &Analysis, edges: impl Iterator<Item = Edge>) -> Vec<usize> {
    edges.take(MOST_LINKS).flat_map(|edge| [analysis.rows[edge.from], analysis.rows[edge.to]]).collect()
}

pub async fn result(State(app): Shared, Json(about): Json<About>) -> Result<Json<Value>> {
    let fit = app.fits.get(about.fit)?;
    aside(move || {
        let (analysis, table) = (&fit.analysis, &fit.analysis.table);
        let remedy = analysis.model.notes().into_iter().find_map(|note| match note {
            Note::LeftOut(split) | Note::Bridged(split) => Some(split.remedy),
            _ => None,
        });
        let label = |lang| describe_approximations(&analysis.model.approximations(), lang);
        let columns =
            fit.embedding.feature_names.iter().chain(table.text_columns.iter().map(|column| &column.name));
        Ok(Json(json!({
            "summary": analysis.summary(),
            "points": drawable(fit.shown.view()),
            "ids": table.ids,
            "columns": columns.chain(&table.feature_names).collect::<Vec<_>>(),
            "suspects": ends(analysis, analysis.short_circuits.links.iter().copied()),
            "connectingK": if let Some(Remedy::Neighbors(k)) = remedy { Some(k) } else { None },
            "approximate": { "en": label(Lang::En), "zh": label(Lang::Zh) },
        })))
    })
    .await
}

pub async fn colors(State(app): Shared, Json(about): Json<About>) -> Result<Json<Shades>> {
    let fit = app.fits.get(about.fit)?;
    let of = move |table: &Table| Shades::of(table, &about.column, about.lang);
    aside(move || of(&fit.analysis.table).or_else(|| of(&fit.embedding)).map(Json).ok_or_else(Failure::gone))
        .await
}

pub async fn links(State(app): Shared, Json(about): Json<About>) -> Result<Json<Vec<usize>>> {
    let fit = app.fits.get(about.fit)?;
    let graph = fit.analysis.model.graph();
    Ok(Json(ends(&fit.analysis, graph.edges().step_by(graph.edge_count().div_ceil(MOST_LINKS).max(1)))))
}

/// The rows along the shortest path, each with its distance from the first; or null.
pub async fn path(State(app): Shared, Json(about): Json<About>) -> Result<Json<Option<Vec<(usize, f64)>>>> {
    let fit = app.fits.get(about.fit)?;
    aside(move || {
        let Analysis { rows, model, .. } = &fit.analysis;
        let [Ok(from), Ok(to)] = about.ends.map(|row| rows.binary_search(&row)) else {
            return Ok(Json(None));
        };
        let path = model.graph().path(from, to)?;
        Ok(Json(path.map(|path| path.into_iter().map(|(row, distance)| (rows[row], distance)).collect())))
    })
    .await
}

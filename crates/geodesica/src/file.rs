//! A model as bytes: a signature, the format's version, one CBOR map, and a CRC-32 of all that.
//!
//! Stored files must open for ever. A new field needs a default, and any other change a new version.

use std::collections::BTreeMap;

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::context::{Buffer, Context};
use crate::data::Sparse;
use crate::error::{Error, Result};
use crate::graph::{Graph, ShortCircuits};
use crate::lists::{Link, Lists};
use crate::mds::{Embedding, LandmarkMap};
use crate::model::Model;
use crate::note::Note;
use crate::params::{Neighborhood, Params};
use crate::paths::Geodesics;
use crate::prepare::{Copies, Matrix, Points, Recipe, Rows, Store};
use crate::quality::{Profile, Quality};

const SIGNATURE: &[u8; 12] = b"\x89geodesica\r\n";

/// The version of the model files that are written, and the newest that can be read.
pub const MODEL_FORMAT: u32 = 1;

/// Byte strings hold little-endian numbers: `f64` for values and `u32` for indices.
#[derive(Serialize, Deserialize)]
struct Stored {
    params: Params,
    column_names: Option<Vec<String>>,
    attachments: BTreeMap<String, String>,
    recipe: Recipe,
    vertex_of_row: ByteBuf,
    points: Option<StoredRows>,
    unmapped: Option<StoredRows>,
    neighborhood: Neighborhood,
    /// From the end with the lower number.
    links: StoredLists,
    bridges: StoredLists,
    notes: Vec<Note>,
    coordinates: ByteBuf,
    scaled_eigenvalues: Vec<f64>,
    mean_squares: ByteBuf,
    unit: f64,
    quality: Option<Quality>,
    #[serde(default)]
    short_circuits: Option<ShortCircuits>,
    #[serde(default)]
    spacings: ByteBuf,
    #[serde(default)]
    refined: Option<ByteBuf>,
    #[serde(default)]
    landmarks: Option<LandmarkMap>,
    #[serde(default)]
    recall: Option<f64>,
    #[serde(default)]
    profile: Option<Profile>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StoredRows {
    Dense { columns: usize, values: ByteBuf },
    Sparse { columns: usize, entries: StoredLists },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredLists {
    sizes: ByteBuf,
    indices: ByteBuf,
    values: ByteBuf,
}

impl Model {
    /// The model as a file's contents, whose size is linear in the number of rows.
    ///
    /// ```
    /// use geodesica::{Context, Isomap, Model, Sample};
    ///
    /// let model = Isomap::new().fit(&Sample::SCurve.generate(500, 0).points)?;
    /// let restored = Model::from_bytes(&model.to_bytes(), &Context::new())?;
    /// assert_eq!(restored.coordinates(), model.coordinates());
    /// # Ok::<(), geodesica::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let Model { points, graph, embedding, .. } = self;
        let piece = |vertex: u32| graph.pieces.of_vertex[vertex as usize];
        let links =
            graph.lists.pairs().filter(|(from, link)| *from < link.to && piece(*from) == piece(link.to));
        let stored = Stored {
            params: self.params.clone(),
            column_names: self.column_names.clone(),
            attachments: self.attachments.clone(),
            recipe: points.recipe.clone(),
            vertex_of_row: pack(points.copies.vertex_of.iter().map(|vertex| vertex.to_le_bytes())),
            points: if let Store::Features(rows) = &points.store { Some(rows.into()) } else { None },
            unmapped: points.unmapped.as_ref().map(Into::into),
            neighborhood: graph.neighborhood,
            links: (&Lists::grouped(points.distinct(), links)).into(),
            bridges: (&Lists::grouped(points.distinct(), graph.bridges.iter().copied())).into(),
            notes: graph.notes.clone(),
            coordinates: pack_values(&embedding.coordinates),
            scaled_eigenvalues: embedding.scaled_eigenvalues.clone(),
            mean_squares: pack_values(&embedding.mean_squares),
            unit: embedding.unit,
            short_circuits: graph.short_circuits.clone(),
            spacings: pack_values(&graph.spacings),
            refined: self.moved.as_ref().map(pack_values),
            landmarks: embedding.landmarks.clone(),
            recall: graph.recall,
            quality: self.quality,
            profile: self.profile.get().cloned(),
        };
        let mut bytes = [&SIGNATURE[..], &MODEL_FORMAT.to_le_bytes()].concat();
        ciborium::into_writer(&stored, &mut bytes).expect("a vector takes any bytes");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this or any earlier release.
    pub fn from_bytes(bytes: &[u8], context: &Context) -> Result<Model> {
        let rest = bytes.strip_prefix(SIGNATURE).ok_or(Error::NotAModel)?;
        let (version, rest) = rest.split_first_chunk().ok_or(Error::DamagedModel)?;
        if u32::from_le_bytes(*version) > MODEL_FORMAT {
            return Err(Error::NewerModel { version: u32::from_le_bytes(*version) });
        }
        let (body, checksum) = rest.split_last_chunk::<4>().ok_or(Error::DamagedModel)?;
        sound(crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum))?;
        let stored: Stored = ciborium::from_reader(body).map_err(|_| Error::DamagedModel)?;

        let vertex_of: Vec<u32> = unpack(&stored.vertex_of_row).map(u32::from_le_bytes).collect();
        let (rows, count) = (vertex_of.len(), stored.links.sizes.len() / 4);
        sound(vertex_of.iter().max().is_some_and(|&last| last as usize + 1 == count))?;
        let copies =
            Copies { are_clusters: stored.params.centers.is_some(), ..Copies::of_vertices(vertex_of) };
        let store = stored.points.map(|points| points.restore(count)).transpose()?;
        let unmapped = stored.unmapped.map(|unmapped| unmapped.restore(rows)).transpose()?;

        let mut graph =
            Graph::of_links(stored.links.restore(count, count)?, copies.clone(), stored.neighborhood);
        graph.add_bridges(stored.bridges.restore(count, count)?.pairs().collect());
        (graph.notes, graph.short_circuits, graph.spacings) =
            (stored.notes, stored.short_circuits, values(&stored.spacings));
        graph.recall = stored.recall;
        let components = (stored.coordinates.len() / 8 / rows).max(1);
        let matrix = |bytes: &ByteBuf| {
            Array2::from_shape_vec((rows, components), values(bytes)).map_err(|_| Error::DamagedModel)
        };
        let embedding = Embedding {
            coordinates: matrix(&stored.coordinates)?,
            scaled_eigenvalues: stored.scaled_eigenvalues,
            mean_squares: values(&stored.mean_squares),
            unit: stored.unit,
            landmarks: stored.landmarks,
        };
        sound(
            (embedding.mean_squares.len() == rows || embedding.landmarks.is_some())
                && embedding.axes() <= components,
        )?;
        Ok(Model {
            geodesics: Geodesics::on_request(&graph, stored.params.paths, context)?,
            params: stored.params,
            points: Points {
                store: store.map_or(Store::Nothing, Store::Features),
                copies,
                recipe: stored.recipe,
                unmapped,
                approximate: None,
            },
            graph,
            embedding,
            moved: stored.refined.as_ref().map(matrix).transpose()?,
            quality: stored.quality,
            profile: stored.profile.map_or_else(Default::default, Into::into),
            suspects: Default::default(),
            timings: Default::default(),
            placing: Default::default(),
            scales: Default::default(),
            column_names: stored.column_names,
            attachments: stored.attachments,
        })
    }
}

fn sound(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::DamagedModel) }
}

fn pack<const N: usize>(numbers: impl Iterator<Item = [u8; N]>) -> ByteBuf {
    numbers.collect::<Vec<_>>().into_flattened().into()
}

fn pack_values<'a>(values: impl IntoIterator<Item = &'a f64>) -> ByteBuf {
    pack(values.into_iter().map(|value| value.to_le_bytes()))
}

fn unpack<const N: usize>(bytes: &[u8]) -> impl Iterator<Item = [u8; N]> {
    bytes.as_chunks().0.iter().copied()
}

fn values(bytes: &[u8]) -> Vec<f64> {
    unpack(bytes).map(f64::from_le_bytes).collect()
}

impl From<&Lists> for StoredLists {
    fn from(lists: &Lists) -> Self {
        StoredLists {
            sizes: pack(lists.starts.windows(2).map(|range| ((range[1] - range[0]) as u32).to_le_bytes())),
            indices: pack(lists.links.iter().map(|link| link.to.to_le_bytes())),
            values: pack_values(lists.links.iter().map(|link| &link.length)),
        }
    }
}

impl StoredLists {
    fn restore(&self, count: usize, columns: usize) -> Result<Lists> {
        let link = |(to, length)| Link { to: u32::from_le_bytes(to), length: f64::from_le_bytes(length) };
        let mut links = unpack(&self.indices).zip(unpack(&self.values)).map(link);
        let mut lists = Lists::with_capacity(count, self.indices.len() / 4);
        unpack(&self.sizes)
            .for_each(|size| lists.push(links.by_ref().take(u32::from_le_bytes(size) as usize)));
        sound(lists.len() == count && lists.links.iter().all(|link| (link.to as usize) < columns))?;
        Ok(lists)
    }
}

impl Serialize for Lists {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredLists::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Lists {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Lists, D::Error> {
        let stored = StoredLists::deserialize(deserializer)?;
        stored.restore(stored.sizes.len() / 4, stored.sizes.len() / 4).map_err(serde::de::Error::custom)
    }
}

impl From<&Rows> for StoredRows {
    fn from(rows: &Rows) -> Self {
        match rows {
            Rows::Dense(matrix) => {
                StoredRows::Dense { columns: matrix.columns, values: pack_values(&*matrix.values()) }
            }
            Rows::Sparse(sparse) => {
                StoredRows::Sparse { columns: sparse.columns, entries: (&sparse.lists).into() }
            }
        }
    }
}

impl StoredRows {
    pub fn restore(self, count: usize) -> Result<Rows> {
        Ok(match self {
            StoredRows::Dense { columns, values: bytes } => {
                sound(columns > 0 && columns.checked_mul(count) == Some(bytes.len() / 8))?;
                let mut values = Buffer::zeroed(columns * count)?;
                values.iter_mut().zip(unpack(&bytes)).for_each(|(to, from)| *to = f64::from_le_bytes(from));
                Rows::Dense(Matrix::wide(values, columns))
            }
            StoredRows::Sparse { columns, entries } => {
                Rows::Sparse(Sparse { lists: entries.restore(count, columns)?, columns })
            }
        })
    }
}

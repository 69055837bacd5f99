//! Placing new rows in a fitted embedding.

use ndarray::Array2;

use crate::context::Context;
use crate::data::{Data, Number};
use crate::error::{Error, Result};
use crate::lists::{Link, Lists};
use crate::mds::Placing;
use crate::model::Model;
use crate::neighbors::{Search, Seekers, trim_for_copies};
use crate::params::{Disconnected, Neighborhood};
use crate::prepare::{MAX_ROWS, Store};

/// Where new rows went.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// A row for each new row, and a column for each component.
    pub coordinates: Array2<f64>,
    /// The rows with no training row within the radius, each of which was linked to its nearest.
    pub linked_far: Vec<usize>,
    /// The rows with no neighbour in the embedded piece. Their coordinates are NaN.
    pub left_out: Vec<usize>,
}

impl Model {
    /// Places new rows by their geodesics to the training rows. A training row returns its own coordinates.
    ///
    /// ```
    /// use geodesica::{Isomap, Sample};
    ///
    /// let model = Isomap::new().neighbors(10).fit(&Sample::SwissRoll.generate(1000, 0).points)?;
    /// let placed = model.transform(&Sample::SwissRoll.generate(50, 1).points)?;
    /// assert_eq!(placed.coordinates.dim(), (50, 2));
    /// # Ok::<(), geodesica::Error>(())
    /// ```
    pub fn transform<'a, A: Number>(&self, rows: impl Into<Data<'a, A>>) -> Result<Placed> {
        self.transform_in(rows, &Context::new())
    }

    /// [`transform`](Self::transform), with a say in threads, memory, progress and cancellation.
    pub fn transform_in<'a, A: Number>(
        &self,
        rows: impl Into<Data<'a, A>>,
        context: &Context,
    ) -> Result<Placed> {
        let data = rows.into();
        match data.dim().0 {
            0 => Err(Error::TooFewRows { rows: 0, needed: 1 }),
            rows if rows > MAX_ROWS => Err(Error::TooManyRows { rows, limit: MAX_ROWS }),
            rows => self.place(&self.points.prepare_new(data, context)?, rows, context),
        }
    }

    fn place(&self, store: &Store, count: usize, context: &Context) -> Result<Placed> {
        let points = &self.points;
        let link = |rows: &[u32], neighborhood| {
            let edit = |_, links: &mut Vec<Link>| {
                if let Neighborhood::Nearest(k) = neighborhood {
                    trim_for_copies(links, k, 0, &points.copies.counts);
                }
            };
            Search { points, seekers: Seekers::New { store, rows }, neighborhood, edit: &edit, context }.run()
        };
        let mut rows: Vec<u32> = (0..count as u32).collect();
        let mut links = link(&rows, self.graph.neighborhood)?;

        rows.retain(|&row| {
            links.of(row as usize).is_empty() && self.params.disconnected != Disconnected::Largest
        });
        if !rows.is_empty() {
            let nearest = link(&rows, Neighborhood::Nearest(1))?;
            let added = nearest.pairs().map(|(seeker, link)| (rows[seeker as usize], link));
            links = Lists::grouped(count, links.pairs().chain(added));
        }
        let (lonely, linked_far): (Vec<usize>, _) =
            rows.iter().map(|&row| row as usize).partition(|&row| links.of(row).is_empty());
        if let (Store::Features(_), Some(&row)) = (store, lonely.first()) {
            return Err(Error::TooFar { row });
        }

        let placing = self.placing.get_or_init(|| Placing::new(&self.geodesics, &self.embedding));
        let coordinates = placing.place(&self.geodesics, &links, context)?;
        let left_out = (0..count).filter(|&row| coordinates[[row, 0]].is_nan()).collect();
        Ok(Placed { coordinates, linked_far, left_out })
    }
}

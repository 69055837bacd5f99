//! Setting the parameters of an [`Isomap`].

use crate::isomap::Isomap;
use crate::metric::Metric;
use crate::params::{Choice, Convergence, Disconnected, LandmarkMethod, Neighborhood, Params, Paths};

impl Isomap {
    /// 5 neighbours, 2 components, no standardising, and pieces bridged.
    pub fn new() -> Self {
        Self::default()
    }

    /// Links each row to its `k` nearest other rows, and to any tied with the last of them.
    pub fn neighbors(self, k: usize) -> Self {
        self.neighborhood(Neighborhood::Nearest(k))
    }

    /// Links each row to all rows within `radius`.
    pub fn radius(self, radius: f64) -> Self {
        self.neighborhood(Neighborhood::Within(radius))
    }

    /// [`neighbors`](Self::neighbors) or [`radius`](Self::radius); or, as [`Choice::Auto`], the k of least residual variance.
    pub fn neighborhood(self, neighborhood: impl Into<Choice<Neighborhood>>) -> Self {
        Params { neighborhood: neighborhood.into(), ..self.params }.into()
    }

    /// The number of axes; or, as [`Choice::Auto`], as many as lower the residual variance.
    pub fn components(self, components: impl Into<Choice<usize>>) -> Self {
        Params { components: components.into(), ..self.params }.into()
    }

    /// How the distance between two rows is measured.
    pub fn metric(self, metric: Metric) -> Self {
        Params { metric, ..self.params }.into()
    }

    /// Whether each column is first given mean 0 and population standard deviation 1.
    pub fn standardize(self, standardize: bool) -> Self {
        Params { standardize, ..self.params }.into()
    }

    /// The parameters as they are now.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// Measures distances along this many principal axes only, after any standardising.
    pub fn pca(self, pca: impl Into<Option<usize>>) -> Self {
        Params { pca: pca.into(), ..self.params }.into()
    }

    /// Whether links that seem to be short circuits are dropped.
    pub fn repair(self, repair: bool) -> Self {
        Params { repair, ..self.params }.into()
    }

    /// Gives each link its length in the space of a Gaussian kernel of this width.
    pub fn edge_kernel(self, edge_kernel: impl Into<Option<f64>>) -> Self {
        Params { edge_kernel: edge_kernel.into(), ..self.params }.into()
    }

    /// Shortens links where rows are sparse: 0 not at all, and 1 as C-Isomap does.
    pub fn density(self, density: f64) -> Self {
        Params { density, ..self.params }.into()
    }

    /// Whether the classes given to [`fit_labelled`](Self::fit_labelled) are pushed apart.
    pub fn supervised(self, supervised: bool) -> Self {
        Params { supervised, ..self.params }.into()
    }

    /// Whether the embedding is then fitted to short distances alone, for flat sheets with holes or bays.
    pub fn refine(self, refine: bool) -> Self {
        Params { refine, ..self.params }.into()
    }

    /// Approximates the embedding from the geodesics of this many rows, in about linear time.
    pub fn landmarks(self, landmarks: impl Into<Option<usize>>) -> Self {
        Params { landmarks: landmarks.into(), ..self.params }.into()
    }

    /// How those rows are chosen.
    pub fn landmark_method(self, landmark_method: LandmarkMethod) -> Self {
        Params { landmark_method, ..self.params }.into()
    }

    /// Embeds this many k-means centres in place of the rows, and then places each row among them.
    pub fn centers(self, centers: impl Into<Option<usize>>) -> Self {
        Params { centers: centers.into(), ..self.params }.into()
    }

    /// Whether neighbours among many long rows are found by NN-descent, which may miss a few.
    pub fn approximate_neighbors(self, approximate_neighbors: bool) -> Self {
        Params { approximate_neighbors, ..self.params }.into()
    }

    /// Seeds the choices that the approximations make.
    pub fn seed(self, seed: u64) -> Self {
        Params { seed, ..self.params }.into()
    }

    /// What to do if the neighbour graph is in pieces.
    pub fn disconnected(self, disconnected: Disconnected) -> Self {
        Params { disconnected, ..self.params }.into()
    }

    /// How shortest paths are found.
    pub fn paths(self, paths: Paths) -> Self {
        Params { paths, ..self.params }.into()
    }

    /// When the eigensolver stops.
    pub fn convergence(self, convergence: Convergence) -> Self {
        Params { convergence, ..self.params }.into()
    }

    /// Whether residual variance and stress are measured, which takes one more pass over the geodesics.
    pub fn quality(self, quality: bool) -> Self {
        Params { quality, ..self.params }.into()
    }

    /// Whether [`Model::profile`](crate::Model::profile) is found during the fit, which is faster than afterwards.
    pub fn profile(self, profile: bool) -> Self {
        Params { profile, ..self.params }.into()
    }
}

impl From<Params> for Isomap {
    fn from(params: Params) -> Self {
        Isomap { params }
    }
}

//! Guesses how a candidate rule set would do from how similar ones did, so that few games are spent on poor ones. The
//! method is kernel ridge regression. A *miss* is how far one of a candidate's figures is from a goal.

use itertools::Itertools;
use ndarray::Array2;
use salad_stats::linear::{Cholesky, dot};

use super::score::Miss;
use super::space::{Candidate, Space};

/// The guesses go by this many of the latest measurements.
const LATEST: usize = 160;

/// The noise of a measurement, as a share of the variance that the kernel allows.
const RIDGE: f64 = 0.01;

pub(super) struct Surrogate<'a> {
    space: &'a Space,
    known: Vec<&'a Candidate>,
    /// The kernel's width, as a squared distance. Candidates that are much closer than this are taken to have similar
    /// misses.
    reach: f64,
    /// For each miss: its mean, and the weight of each known candidate.
    fits: Vec<(Miss, Vec<f64>)>,
}

impl<'a> Surrogate<'a> {
    /// Learns from the measurements in `history` whose misses are for the same goals as `like`, in the same order.
    pub(super) fn new(space: &'a Space, history: &'a [(Candidate, Vec<Miss>)], like: &[Miss]) -> Self {
        let lines_up = |misses: &[Miss]| misses.iter().map(|miss| miss.goal).eq(like.iter().map(|miss| miss.goal));
        let latest = history.iter().rev().filter(|(_, misses)| lines_up(misses)).take(LATEST).collect_vec();
        let count = latest.len();
        let distances = Array2::from_shape_fn((count, count), |(a, b)| space.distance(&latest[a].0, &latest[b].0));
        let reach = (4.0 * distances.iter().sum::<f64>() / distances.len() as f64).max(1e-12);
        let kernel =
            Cholesky::new(distances.mapv(|distance| libm::exp(-distance / reach)) + RIDGE * Array2::eye(count));
        let fits = like.iter().enumerate().map(|(place, miss)| {
            let mean = latest.iter().map(|(_, misses)| misses[place].by).sum::<f64>() / count as f64;
            let offsets = latest.iter().map(|(_, misses)| misses[place].by - mean).collect_vec();
            (Miss { by: mean, ..*miss }, kernel.solve(&offsets))
        });
        Self { space, fits: fits.collect(), known: latest.iter().map(|(candidate, _)| candidate).collect(), reach }
    }

    pub(super) fn misses(&self, candidate: &Candidate) -> Vec<Miss> {
        let nearness = |known: &&Candidate| libm::exp(-self.space.distance(candidate, known) / self.reach);
        let nearness = self.known.iter().map(nearness).collect_vec();
        self.fits.iter().map(|(mean, weights)| Miss { by: mean.by + dot(weights, &nearness), ..*mean }).collect()
    }
}

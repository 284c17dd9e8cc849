//! Decides which of two candidate rule sets is better. A goal is a limit (`--keep`) or a target (`--target`), and
//! keeping within the limits comes before nearing the targets.

use std::cmp::Ordering;

use salad_play::games::figures::catalogue::Described;

use super::goal::{Reading, Relation};

/// A goal that is met by this many standard errors counts as surely met, and a wider margin earns nothing more.
const SAFE: f64 = 2.0;

/// When a small change is preferred, a goal that is met by this many standard errors is met well enough.
pub(super) const LIKELY: f64 = 1.0;

/// How far one figure is from what a goal wants. For a target, the unit is `--tolerance`. For a limit, the unit is
/// 0.01, or 1% of the limit if the limit is above 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Miss {
    /// The goal's index in the list of goals.
    pub(super) goal: usize,
    pub(super) is_limit: bool,
    /// The distance. For a limit, it is above 0 when the limit is broken.
    pub(super) by: f64,
    /// About one standard error of that distance.
    pub(super) error: f64,
}

impl Miss {
    pub(super) fn new(goal: usize, reading: &Reading, tolerance: f64) -> Self {
        let hundredth = 0.01 * if reading.figure.is_share() { 1.0 } else { reading.wanted.abs().max(1.0) };
        let unit = match reading.relation {
            Relation::Near => tolerance,
            Relation::AtMost => hundredth,
            Relation::AtLeast => -hundredth,
        };
        let error = reading.figure.ci.map_or(0.0, |[low, high]| (high - low) / 4.0 / unit.abs());
        let by = (reading.figure.value - reading.wanted) / unit;
        Self { goal, is_limit: reading.relation != Relation::Near, by, error }
    }

    /// Whether noise cannot explain that the goal is missed.
    pub(super) fn is_clear(&self) -> bool {
        -self.room() > SAFE * self.error
    }

    /// By how much the goal is met. The result is below 0 if the goal is missed.
    fn room(&self) -> f64 {
        if self.is_limit { -self.by } else { 1.0 - self.by.abs() }
    }
}

/// How good a candidate is. Scores are compared field by field, in order, and the lower one is better.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Score {
    /// By how much the limits are broken, in all.
    pub(super) excess: f64,
    /// The margin of the goal that is most narrowly met, in standard errors and negated. It is 0 except in the search's
    /// last round.
    risk: f64,
    /// How much the candidate changes the rules, if it meets every goal and a small change is preferred.
    change: f64,
    /// The sum of the squared distances from the targets.
    pub(super) loss: f64,
}

impl Score {
    /// A limit counts as kept if it is broken by at most `slack` standard errors.
    pub(super) fn new<'a>(misses: impl IntoIterator<Item = &'a Miss>, slack: f64) -> Self {
        misses.into_iter().fold(Self { excess: 0.0, risk: 0.0, change: 0.0, loss: 0.0 }, |score, miss| {
            match miss.is_limit {
                true => Self { excess: score.excess + (miss.by - slack * miss.error).max(0.0), ..score },
                false => Self { loss: score.loss + miss.by * miss.by, ..score },
            }
        })
    }

    /// A score that puts first the smallest `change` that meets every goal by a `margin` of so many standard errors.
    pub(super) fn of_change(misses: &[Miss], change: f64, margin: f64) -> Self {
        match misses.iter().all(|miss| miss.room() >= margin * miss.error) {
            true => Self { excess: 0.0, change, ..Self::new(misses, 0.0) },
            false => Self { change: f64::INFINITY, ..Self::new(misses, 0.0) },
        }
    }

    /// The score for the last round. Of the candidates that meet every goal, it prefers those that are likely to do so
    /// again on fresh deals, and of those the smallest `change`.
    pub(super) fn of_finalist(misses: &[Miss], change: Option<f64>) -> Self {
        let enough = if change.is_some() { LIKELY } else { SAFE };
        let margin = |miss: &Miss| match miss.room() {
            ..0.0 => -1.0,
            room if room >= enough * miss.error => enough,
            room => room / miss.error,
        };
        let risk = -misses.iter().map(margin).fold(enough, f64::min);
        Self { risk, change: change.filter(|_| risk <= 0.0).unwrap_or(0.0), ..Self::new(misses, 0.0) }
    }

    pub(super) fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

//! Confidence intervals for any statistic that can be computed from counters, by the jackknife.
//!
//! The deals (shuffles of the cards) are split into groups, and each group has a row of counters, such as games, wins
//! and ties. A figure is a statistic computed from the counters, and it may have several items, such as one for each
//! seat. Each figure is computed again with each group left out in turn, and the scatter of those values gives its
//! variance.

use itertools::Itertools;

use crate::interval::{hull, rate_difference, share_interval, skewed_interval, student};
use crate::summary::{Figure, Interval};

/// The number of groups. The choice of agents at the table repeats in a cycle of deals, and a prime number spreads each
/// choice evenly over the groups.
pub const GROUPS: u64 = 41;

/// Collects the figures that are computed from one row of counters. Every row must give the same list of figures, with
/// NaN for a figure that has nothing to divide by.
#[derive(Default)]
pub struct Readings {
    /// The name of the figure whose values are being added. The caller sets it before adding them.
    pub figure: &'static str,
    list: Vec<FigureReading>,
}

/// The value of one item of a figure, with what is needed to make its interval.
#[derive(Default)]
struct FigureReading {
    figure: &'static str,
    item: Option<String>,
    /// For a figure about one agent, the agent's index. When two runs are compared, their agents are paired by this
    /// index, since an agent's label may differ between the runs.
    agent: Option<usize>,
    value: f64,
    /// For a rate, a lower bound on the number of independent chances that its event had.
    chances: Option<f64>,
    /// The fair share that has been subtracted from a rate, such as 0.25 from the wins of one seat in four. It is 0 for
    /// any other figure.
    par: f64,
    /// For an Elo rating, the smallest variance that its interval may use. Unlike the items of other figures, ratings
    /// get ordinary 95% intervals, which are not widened to hold all at once.
    least_variance: Option<f64>,
    /// With fewer deals than this the figure gets no interval, since the interval would miss too often.
    fewest_deals: u64,
}

impl FigureReading {
    /// The interval of a rate, and `None` for any other figure.
    fn rate_interval(&self, variance: f64, deals: u64, t: f64) -> Option<Interval> {
        let chances = self.chances?;
        let rate = (self.value + self.par).clamp(0.0, 1.0);
        Some(share_interval(rate, variance, chances, chances.min(deals as f64), t).map(|end| end - self.par))
    }
}

impl Readings {
    fn plain(&self, item: Option<&str>, value: f64) -> FigureReading {
        FigureReading { figure: self.figure, item: item.map(str::to_owned), value, ..Default::default() }
    }

    pub fn mean(&mut self, item: Option<&str>, value: f64) {
        self.list.push(self.plain(item, value));
    }

    /// Adds a share of a variance. It needs 20 deals for an interval, since a few deals estimate a variance badly.
    pub fn share_of_variance(&mut self, item: &str, value: f64) {
        self.list.push(FigureReading { fewest_deals: 20, ..self.plain(Some(item), value) });
    }

    pub fn rate(&mut self, item: Option<&str>, events: f64, chances: f64) {
        self.rate_against(item, events, chances, 0.0);
    }

    /// Adds a rate minus `par`, the rate that a fair game would give. Its interval is the rate's, shifted by as much.
    pub fn rate_against(&mut self, item: Option<&str>, events: f64, chances: f64, par: f64) {
        self.list.push(FigureReading { chances: Some(chances), par, ..self.plain(item, events / chances - par) });
    }

    pub fn rating(&mut self, item: Option<&str>, (value, least_variance): (f64, f64)) {
        self.list.push(FigureReading { least_variance: Some(least_variance), ..self.plain(item, value) });
    }

    /// Adds one agent's figure. It is used only by [`Jackknife::differences`], since a run's table of agents already
    /// has a better interval for the figure itself.
    pub fn agent(&mut self, agent: usize, label: &str, value: f64) {
        self.list.push(FigureReading { agent: Some(agent), ..self.plain(Some(label), value) });
    }
}

/// Every figure of a run, computed from all the deals and again without each group.
pub struct Jackknife {
    /// The values from all the deals.
    whole: Vec<FigureReading>,
    /// `without[group][reading]` is a reading's value when that group is left out.
    without: Vec<Vec<f64>>,
}

impl Jackknife {
    /// `groups` has each group's row of counters, and `read` computes the figures from one row.
    pub fn new(groups: &[Vec<i128>], read: impl Fn(&[f64], &mut Readings)) -> Self {
        let groups: Vec<&Vec<i128>> = groups.iter().filter(|row| !row.is_empty()).collect();
        let Some(first) = groups.first() else { return Self { whole: Vec::new(), without: Vec::new() } };
        let total: Vec<i128> = (0..first.len()).map(|counter| groups.iter().map(|row| row[counter]).sum()).collect();
        let less = |row: &[i128]| {
            let mut readings = Readings::default();
            read(&total.iter().zip(row).map(|(total, own)| (total - own) as f64).collect_vec(), &mut readings);
            // Sorts the figures about agents first, agent by agent, and the figures about the game last.
            readings.list.sort_by_key(|reading| reading.agent.unwrap_or(usize::MAX));
            readings.list
        };
        let without = groups.iter().map(|row| less(row).iter().map(|reading| reading.value).collect()).collect();
        Self { whole: less(&vec![0; total.len()]), without }
    }

    fn scatter(&self, reading: usize) -> Option<Scatter> {
        scatter(self.without.iter().map(|values| values[reading]))
    }

    /// Every figure with its interval. The intervals of one figure's items are widened so that they all hold together.
    pub fn figures(&self, deals: u64) -> Vec<Figure> {
        let known =
            self.whole.iter().enumerate().filter(|(_, reading)| reading.agent.is_none() && reading.value.is_finite());
        let claims = known.clone().counts_by(|(_, reading)| reading.figure);
        let figures = known.map(|(index, reading)| {
            let FigureReading { figure, ref item, value, least_variance, .. } = *reading;
            let ci =
                self.scatter(index).filter(|_| deals >= reading.fewest_deals).and_then(|Scatter { variance, jump }| {
                    let variance = variance.max(least_variance.unwrap_or(0.0));
                    let t = student(self.without.len() as u64 - 1, least_variance.map_or(claims[figure], |_| 1));
                    let rate = reading.rate_interval(variance, deals, t);
                    rate.or((variance > 0.0).then(|| skewed_interval(value, variance, jump, t)))
                });
            Figure { figure: figure.to_owned(), item: item.clone(), value, ci }
        });
        figures.collect()
    }

    /// Each figure minus the same figure of `first`, a run on the same deals. Each interval holds at 95% by itself.
    pub fn differences(&self, first: &Self, deals: u64) -> Vec<Figure> {
        let t = student(self.without.len().max(2) as u64 - 1, 1);
        let differences = self.whole.iter().enumerate().filter_map(|(index, own)| {
            let same = |other: &FigureReading| {
                other.figure == own.figure
                    && other.agent == own.agent
                    && (own.agent.is_some() || other.item == own.item)
            };
            let (place, other) = first.whole.iter().find_position(|other| same(other))?;
            let value = Some(own.value - other.value).filter(|value| value.is_finite())?;
            let apart = self.without.iter().zip(&first.without).map(|(own, other)| own[index] - other[place]);
            let least_variance = [own, other].iter().filter_map(|reading| reading.least_variance).sum();
            let of_rates = |variance: f64| {
                let [own_variance, other_variance] = [self.scatter(index)?.variance, first.scatter(place)?.variance];
                let product = (own_variance * other_variance).sqrt();
                let covariance = (own_variance + other_variance - variance) / 2.0;
                Some(rate_difference(
                    (own.value, own.rate_interval(own_variance, deals, t)?),
                    (other.value, other.rate_interval(other_variance, deals, t)?),
                    if product > 0.0 { covariance / product } else { 0.0 },
                ))
            };
            let ci = scatter(apart).filter(|_| deals >= own.fewest_deals).and_then(|Scatter { variance, jump }| {
                let variance = Some(variance.max(least_variance)).filter(|&variance| variance > 0.0)?;
                let ci = skewed_interval(value, variance, jump, t);
                Some(of_rates(variance).map_or(ci, |rates| hull(ci, rates)))
            });
            Some(Figure { figure: own.figure.to_owned(), item: own.item.clone(), value, ci })
        });
        differences.unique_by(|figure| (figure.figure.clone(), figure.item.clone())).collect()
    }
}

/// How a figure varies from run to run.
struct Scatter {
    variance: f64,
    /// The figure's skew: roughly how far one unusual group moves the figure, with its sign.
    jump: f64,
}

/// The scatter of a figure, from its values without each group. Rounding errors count as no variance.
fn scatter(values: impl ExactSizeIterator<Item = f64> + Clone) -> Option<Scatter> {
    let groups = values.len() as f64;
    let mean = values.clone().sum::<f64>() / groups;
    // A group that raises the figure leaves a lower value when it is left out.
    let effects = values.map(|value| mean - value);
    let squares = effects.clone().map(|effect| effect * effect).sum::<f64>();
    let variance = squares * (groups - 1.0) / groups;
    (groups > 1.0 && variance.is_finite()).then(|| match variance > 1e-22 * (1.0 + mean * mean) {
        true => Scatter { variance, jump: effects.map(|effect| effect * effect * effect).sum::<f64>() / squares },
        false => Scatter { variance: 0.0, jump: 0.0 },
    })
}

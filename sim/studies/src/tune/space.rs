//! The *candidates* that `salad tune` may try, and how evolution makes one from others.
//!
//! A candidate has one value for each *axis*, which is a key of `--vary`. Each of an axis's listed values is a
//! *pattern*, which may have ranges in it, such as `3..8`. Under `--pick`, a candidate also has a deck, chosen from a
//! table of foods.

use itertools::Itertools;
use salad_base::Result;
use salad_engine::Rng;
use salad_engine::food::{Deck, FoodCard};
use salad_runs::config::Config;
use salad_runs::config::grid::Axis;
use salad_runs::config::ranges::Pattern;
use serde_json::{Map, Value};

pub(super) struct Space {
    axes: Vec<(Axis, Vec<Pattern>)>,
    /// Under `--pick`: the table, and how many of its foods make a deck.
    table: Vec<FoodCard>,
    pick: usize,
    /// The rules as they are, with the number of players, if the search is to prefer the smallest change to them.
    pub(super) unchanged: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Candidate {
    /// The value of each axis.
    values: Vec<AxisValue>,
    /// The index in the table of each food of the deck, in rising order.
    foods: Vec<usize>,
}

/// One value of an axis: the index of a pattern, and an index into each of that pattern's ranges. For example, the
/// place 2 in the range `3..8` means 5.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct AxisValue {
    pattern: usize,
    places: Vec<usize>,
}

impl Space {
    pub(super) fn new(axes: &[Axis], table: Vec<FoodCard>, pick: usize) -> Result<Self> {
        let axes = axes.iter().map(|axis| Ok((axis.clone(), axis.patterns()?))).collect::<Result<_>>()?;
        Ok(Self { axes, table, pick, unchanged: None })
    }

    /// Every candidate, unless they are more than `most`.
    pub(super) fn all(&self, most: usize) -> Option<Vec<Candidate>> {
        let sizes = self.axes.iter().map(|(_, own)| own.iter().map(Pattern::size).fold(0, usize::saturating_add));
        let spare = self.table.len() - self.pick;
        let more_decks = |decks: usize, food: usize| Some(decks.checked_mul(self.table.len() - food)? / (food + 1));
        let decks = (0..self.pick.min(spare)).try_fold(1, more_decks)?;
        (sizes.fold(decks, usize::saturating_mul) <= most).then_some(())?;
        let choices = |(_, patterns): &(Axis, Vec<Pattern>)| {
            let of = |pattern: usize| patterns[pattern].places().map(move |places| AxisValue { pattern, places });
            (0..patterns.len()).flat_map(of).unique_by(|own| patterns[own.pattern].at(&own.places)).collect_vec()
        };
        let values = self.axes.iter().map(choices).multi_cartesian_product();
        let decks = (0..self.table.len()).combinations(self.pick).collect_vec();
        Some(values.cartesian_product(decks).map(|(values, foods)| Candidate { values, foods }).collect())
    }

    /// Each listed value by itself, and both ends of each range.
    pub(super) fn extremes(&self) -> impl Iterator<Item = (&Axis, String)> {
        self.axes.iter().flat_map(|(axis, patterns)| {
            let ends = |pattern: &Pattern| {
                let last = pattern.counts().map(|count| count - 1).collect_vec();
                [pattern.at(&vec![0; last.len()]), pattern.at(&last)]
            };
            patterns.iter().flat_map(ends).dedup().map(move |value| (axis, value))
        })
    }

    fn values<'a>(&'a self, candidate: &'a Candidate) -> impl Iterator<Item = (&'a Axis, String)> {
        self.axes
            .iter()
            .zip(&candidate.values)
            .map(|((axis, patterns), own)| (axis, patterns[own.pattern].at(&own.places)))
    }

    pub(super) fn config(&self, base: &Config, candidate: &Candidate) -> Result<Config> {
        let config = self.deck(candidate)?.iter().fold(base.clone(), Config::foods);
        self.values(candidate).try_fold(config, |config, (axis, value)| axis.apply(config, &value))
    }

    pub(super) fn deck(&self, candidate: &Candidate) -> Result<Option<Deck>> {
        let foods = candidate.foods.iter().map(|&place| self.table[place].clone()).collect();
        Ok((self.pick > 0).then(|| Deck::new(foods)).transpose()?)
    }

    /// The keys that a candidate sets, with their values.
    pub(super) fn set(&self, candidate: &Candidate) -> Map<String, Value> {
        let settings = self.values(candidate).flat_map(|(axis, value)| axis.settings(&value));
        settings.map(|(key, value)| (key, serde_json::json!(value))).collect()
    }

    /// How much a candidate changes the rules, if the search is to prefer the smallest change.
    pub(super) fn size_of_change(&self, candidate: &Candidate) -> Option<f64> {
        let unchanged = self.unchanged.as_ref()?;
        let change = |(key, value): (&String, &Value)| {
            // A hand that has no entry of its own, as in `hands.all.points.kings`, takes the game's.
            let path = key.split('.').collect_vec();
            let now =
                entry(unchanged, &path).or_else(|| entry(unchanged, path.get(2..).filter(|rest| !rest.is_empty())?))?;
            Some(difference(now, value))
        };
        Some(self.set(candidate).iter().filter_map(change).sum())
    }

    pub(super) fn random(&self, rng: &mut Rng) -> Candidate {
        let values = self.axes.iter().map(|(_, patterns)| any_of(patterns, rng)).collect();
        let mut foods = Vec::new();
        while foods.len() < self.pick {
            self.add_food(&mut foods, rng);
        }
        Candidate { values, foods }
    }

    fn add_food(&self, foods: &mut Vec<usize>, rng: &mut Rng) {
        // Take the nth of the foods that are not in the deck.
        let nth = rng.below(self.table.len() - foods.len());
        let food = foods.iter().fold(nth, |food, &taken| food + usize::from(taken <= food));
        foods.insert(foods.partition_point(|&other| other < food), food);
    }

    /// A candidate near `parent`, with some values of its `mate`.
    pub(super) fn child(&self, parent: &Candidate, mate: &Candidate, rng: &mut Rng) -> Candidate {
        let mut child = parent.clone();
        for (own, theirs) in child.values.iter_mut().zip(&mate.values) {
            if rng.below(4) == 0 {
                own.clone_from(theirs);
            }
        }
        // Make one change, and after each change another with a chance of one half.
        loop {
            let axis = rng.below(self.axes.len() + usize::from(self.pick > 0));
            match self.axes.get(axis) {
                Some((_, patterns)) => change(&mut child.values[axis], patterns, rng),
                None => (0..1 + rng.below(4)).for_each(|_| {
                    child.foods.remove(rng.below(self.pick));
                    self.add_food(&mut child.foods, rng);
                }),
            }
            if rng.below(2) == 0 {
                return child;
            }
        }
    }

    /// The squared distance between two candidates. The two ends of a range are about 1 apart, and so are two patterns,
    /// or two decks with no food in common.
    pub(super) fn distance(&self, first: &Candidate, second: &Candidate) -> f64 {
        let of_axis = |((_, patterns), own, other): (&(Axis, Vec<Pattern>), &AxisValue, &AxisValue)| {
            let ranges = itertools::izip!(patterns[own.pattern].counts(), &own.places, &other.places);
            let gaps = ranges.map(|(count, own, other)| own.abs_diff(*other) as f64 / count as f64);
            if own.pattern == other.pattern { gaps.map(|gap| gap * gap).sum() } else { 1.0 }
        };
        let apart = first.foods.iter().merge(&second.foods).dedup().count() - self.pick;
        let values: f64 = itertools::izip!(&self.axes, &first.values, &second.values).map(of_axis).sum();
        values + apart as f64 / self.pick.max(1) as f64
    }
}

/// The entry at a `path` within the rules. The path goes through a list by an index or by a name.
fn entry<'a>(rules: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(rules, |value, &key| match value.as_array() {
        Some(items) => items.iter().find(|item| item["name"] == key).or_else(|| items.get(key.parse::<usize>().ok()?)),
        None => value.get(key),
    })
}

/// 0 for equal values. A changed value counts from 1 to 2, by how far a number moves, so that changing fewer values
/// comes before changing them less.
fn difference(now: &Value, other: &Value) -> f64 {
    match (now.as_f64().zip(other.as_f64()), now.as_array().zip(other.as_array())) {
        _ if now == other => 0.0,
        (Some((now, other)), _) => 1.0 + (now - other).abs() / (now.abs() + (now - other).abs() + 1.0),
        (_, Some((now, other))) if now.len() == other.len() => {
            now.iter().zip(other).map(|(a, b)| difference(a, b)).sum()
        }
        _ => 1.5,
    }
}

fn any_of(patterns: &[Pattern], rng: &mut Rng) -> AxisValue {
    let pattern = rng.below(patterns.len());
    AxisValue { pattern, places: patterns[pattern].counts().map(|count| rng.below(count)).collect() }
}

fn change(choice: &mut AxisValue, patterns: &[Pattern], rng: &mut Rng) {
    let counts = patterns[choice.pattern].counts().collect_vec();
    if counts.is_empty() || (patterns.len() > 1 && rng.below(4) == 0) {
        *choice = any_of(patterns, rng);
        return;
    }
    let range = rng.below(counts.len());
    // The step is uniform on a log scale, so a step of 1 to 10 is as likely as one of 10 to 100.
    let step = libm::pow(counts[range] as f64 / 2.0, rng.unit()).round().max(1.0) as usize;
    let place = &mut choice.places[range];
    *place = if rng.below(2) == 0 { place.saturating_sub(step) } else { (*place + step).min(counts[range] - 1) };
}

//! Gives each agent whose handicap `salad tune` varies one name for the whole search.
//!
//! An agent without a `label` goes by its whole text, and so by another name in each candidate: `mc:handicap=-10`,
//! `mc:handicap=-20` and so on. A goal such as `win_rate.mc=25%` has to mean all of them.

use itertools::Itertools;
use salad_play::roster::HANDICAP;
use salad_runs::config::grid::Axis;
use salad_runs::plan::entrant::label_of;
use salad_stats::summary::Figure;
use serde_json::{Map, Value};

use super::goal::TuningGoal;
use crate::experiment::Measurement;

/// The figures whose items are agents.
const OF_AGENTS: [&str; 4] = ["mean", "win_rate", "loss_rate", "rating"];

/// The agents whose handicaps vary.
pub(super) struct Handicapped(Vec<NamedAgent>);

struct NamedAgent {
    /// The agent's place in the user's list.
    place: usize,
    /// The label that the user listed it with, or `agent.0` and so on if that label would mislead.
    name: String,
    /// What else a goal may call it, in lower case.
    aliases: Vec<String>,
}

/// The place of the agent whose handicap a `key` such as `agent.0.handicap` sets.
fn place_in(key: &str) -> Option<usize> {
    let (agent, place, option) = key.split('.').collect_tuple()?;
    place.parse().ok().filter(|_| ["agent", "agents"].contains(&agent) && option == HANDICAP)
}

impl Handicapped {
    pub(super) fn new<'a>(agents: &[String], axes: impl Iterator<Item = &'a Axis>) -> Self {
        let labels = agents.iter().map(|agent| label_of(agent)).collect_vec();
        let places = axes.flat_map(Axis::keys).filter_map(|key| place_in(&key)).unique();
        let named = places.filter_map(|place| {
            let label =
                Some(labels.get(place)?).filter(|&own| labels.iter().filter(|other| *other == own).count() == 1);
            let by_place = format!("agent.{place}");
            let name = label.filter(|own| !own.contains(&format!("{HANDICAP}="))).unwrap_or(&by_place).clone();
            let number = Some(place.to_string()).filter(|number| !labels.contains(number));
            let aliases = [Some(by_place), number, label.map(|own| own.to_lowercase())].into_iter().flatten();
            Some(NamedAgent { place, name, aliases: aliases.collect() })
        });
        Self(named.collect())
    }

    /// Makes a goal about one of these agents use the agent's name.
    pub(super) fn resolve(&self, goal: &mut TuningGoal) {
        let item = goal.item.as_ref().filter(|_| OF_AGENTS.contains(&goal.figure.as_str()));
        if let Some(agent) = item.and_then(|item| self.0.iter().find(|agent| agent.aliases.contains(item))) {
            goal.item = Some(agent.name.to_lowercase());
        }
    }

    /// The results of a tournament, with these agents under their names. `labels` has the label that the tournament gave
    /// to each place in the list.
    pub(super) fn renamed(&self, mut measured: Measurement, labels: &[String]) -> Measurement {
        let figures = measured.figures.into_iter().flat_map(|figure| {
            // Places with the same agent share one figure, which then stands under each of their names.
            let places = labels.iter().positions(|label| figure.item.as_ref() == Some(label));
            let places = places.filter(|_| OF_AGENTS.contains(&figure.figure.as_str()));
            let names = places.map(|place| self.name(place).unwrap_or(&labels[place])).unique();
            let renamed = names.map(|name| Figure { item: Some(name.clone()), ..figure.clone() }).collect_vec();
            if renamed.is_empty() { vec![figure] } else { renamed }
        });
        measured.figures = figures.collect();
        measured
    }

    /// The handicaps among the keys that a candidate sets, by the names of their agents.
    pub(super) fn points(&self, set: &Map<String, Value>) -> Map<String, Value> {
        set.iter().filter_map(|(key, points)| Some((self.name(place_in(key)?)?.clone(), points.clone()))).collect()
    }

    fn name(&self, place: usize) -> Option<&String> {
        self.0.iter().find(|agent| agent.place == place).map(|agent| &agent.name)
    }
}

//! What decides how a seed is played, apart from the options: the versions of the engine and the agents, and the
//! hashes of the models and the profiles. A run stores these, and cannot be resumed once one has changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Versions {
    pub engine: u32,
    /// The behaviour version of each agent, by its label. It rises whenever the agent would play a seed differently. A
    /// user's own agent has none, nor has an outside bot in a run from the first release.
    #[serde(default)]
    pub agents: BTreeMap<String, u32>,
    /// What is remembered of each model, by its path as the user wrote it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub models: BTreeMap<String, ModelMark>,
    /// The hash of each profile, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub profiles: BTreeMap<String, String>,
}

/// What a run remembers of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelMark {
    pub sha256: String,
    /// Where the file was, whichever folder the run is opened from.
    pub path: Option<String>,
}

impl Versions {
    /// Adds the agents, models and profiles of another part of the same run.
    pub fn extend(&mut self, other: Self) {
        self.agents.extend(other.agents);
        self.models.extend(other.models);
        self.profiles.extend(other.profiles);
    }

    /// A phrase for each of these stored versions that is different `now`.
    pub fn changes(&self, now: &Self) -> Vec<String> {
        let agents =
            self.agents.iter().filter_map(|(label, &then)| Some((label.as_str(), then, *now.agents.get(label)?)));
        let versions = [("the engine", self.engine, now.engine)].into_iter().chain(agents);
        let versions = versions.filter(|(_, then, now)| then != now);
        let is_other = |name, then: &ModelMark| now.models.get(name).is_some_and(|now| now.sha256 != then.sha256);
        let models = self.models.iter().filter(|&(name, then)| is_other(name, then));
        let profiles =
            self.profiles.iter().filter(|(name, then)| now.profiles.get(*name).is_some_and(|now| now != *then));
        versions
            .map(|(what, then, now)| format!("{what} was at version {then} and is now at {now}"))
            .chain(models.map(|(name, _)| format!("the model {name} is not the one that the run began with")))
            .chain(profiles.map(|(name, _)| format!("the profile {name} is not the one that the run began with")))
            .collect()
    }
}

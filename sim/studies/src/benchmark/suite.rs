//! The frozen suite `rules-1`: its tasks, and the opponent that they are played against.
//!
//! People cite scores on this suite, so nothing here may ever change. Other tasks would make a suite with another name.

use std::sync::Arc;

use salad_agents::internal::SUITE_OPPONENT;
use salad_agents::{Learned, Model};
use salad_base::{Error, Result};
use salad_engine::internal::unknown;
use salad_engine::tricks::{Rules, Tricks};
use salad_runs::config::Config;
use serde::Deserialize;

pub const SUITE: &str = "rules-1";

/// The name and the label of the frozen opponent.
pub(super) const OPPONENT: &str = "frozen_opponent";

/// One set of rules at one table, with its deals.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Task {
    pub(super) name: String,
    pub(super) players: usize,
    pub(super) games: u64,
    seed: u64,
    /// How many more points a game a random player takes than the opponents do. The task's score is measured in this unit.
    pub(super) scale: f64,
    #[serde(default)]
    rules: Rules,
}

/// The tasks with these `names`, in the suite's order. No names stand for every task.
pub(super) fn tasks(names: &[String]) -> Result<Vec<Task>> {
    #[derive(Deserialize)]
    struct Suite {
        task: Vec<Task>,
    }
    let Suite { task: mut tasks } = toml::from_str(include_str!("rules-1.toml")).map_err(Error::failed)?;
    let known: Vec<&str> = tasks.iter().map(|task| task.name.as_str()).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(Error::bad_input(unknown("task", name, &known)));
    }
    tasks.retain(|task| names.is_empty() || names.contains(&task.name));
    Ok(tasks)
}

/// The config with the frozen opponent in every seat but the first agent's.
pub(super) fn against_opponent(config: Config) -> Result<Config> {
    let model = Arc::new(Model::from_bytes(SUITE_OPPONENT).map_err(Error::failed)?);
    let config = config.define(OPPONENT, move |game: &Tricks| Learned::unchecked(game, model.clone()));
    Ok(config.with(|config| config.lineup.agents.push(OPPONENT.to_owned())))
}

impl Task {
    /// Whether the task's rules were drawn at random, from seeds that training never draws.
    pub(super) fn is_unseen(&self) -> bool {
        self.name.starts_with("unseen-")
    }

    /// The task's tournament between the agents of a config.
    pub(super) fn tournament(&self, config: &Config) -> Result<Config> {
        let config = config.clone().rules(&self.rules)?.players(self.players);
        Ok(config.games(self.games).seed(self.seed))
    }
}

#[cfg(test)]
mod tests {
    use salad_base::text::sha256;
    use salad_engine::Game;
    use salad_runs::run::Run;

    use super::*;

    /// If this test fails, published scores no longer hold. Mend the cause, and leave the hashes as they are.
    #[test]
    fn the_tasks_their_deals_and_the_opponents_moves_never_change() {
        let config = against_opponent(Config::default()).unwrap();
        let mut totals = Vec::new();
        for task in tasks(&[]).unwrap() {
            let games = task.games.div_ceil(100);
            let summary = Run::in_memory(&task.tournament(&config).unwrap().games(games)).unwrap().play().unwrap();
            let salad_stats::summary::Summary::Tournament(results) = summary else { unreachable!() };
            totals.extend(results.seats.iter().map(|seat| (seat.standing.mean.unwrap() * games as f64).round() as i64));
            totals.push(results.decisions as i64);
        }
        let file = include_str!("rules-1.toml").replace('\r', "");
        let hashes = [sha256(file.as_bytes()), sha256(format!("{totals:?}").as_bytes())];
        assert_eq!(hashes.map(|hash| hash[..16].to_owned()), ["de3a45a8680b8af4", "f2a4de0dabb62cbf"]);
    }

    #[test]
    fn training_never_draws_the_rules_of_a_task() {
        let tasks = tasks(&[]).unwrap();
        for game in (1_000_000..).take(3000).map(Tricks::sample) {
            assert!(tasks.iter().all(|task| task.players != game.players() || task.rules != *game.rules()));
        }
    }
}

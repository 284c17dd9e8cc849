//! How a model does against `heuristic`, on deals that training never sees.

use std::sync::Arc;

use salad_agents::{Learned, Model, Playable};
use salad_engine::Rng;
use serde::{Deserialize, Serialize};

use super::Course;
use crate::error::Result;
use crate::setup::config::{Command, Figures};
use crate::setup::grid::variants;
use crate::{Config, Error, Run, Summary};

/// A model's figure against `heuristic`: points in `tricks`, win rate in `master`, and score in `solo`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exam {
    /// The model's mean.
    pub mean: f64,
    /// Half the width of its 95% interval.
    pub reach: f64,
    /// The mean of `heuristic` in the same games.
    pub heuristic: f64,
}

/// The name of a game's figure.
pub(crate) fn metric(game: &str) -> &'static str {
    match game {
        "tricks" => "points",
        "master" => "win_rate",
        _ => "score",
    }
}

impl Course {
    /// Plays the same deals every time. With several settings, it is the mean over them, each on deals of its own.
    pub fn examine<G: Playable>(&self, model: &Arc<Model>) -> Result<Exam> {
        let (variants, mut seeds) = (variants(&self.config)?, Rng::new(!self.seed()));
        let (mut exam, share) = (Exam::default(), 1.0 / variants.len() as f64);
        let games = self.config.games.unwrap_or(1).div_ceil(variants.len() as u64);
        for variant in variants {
            let config =
                Config { command: Command::Tournament, vary: Vec::new(), wishes: <_>::default(), ..variant.config };
            let model = model.clone();
            let config = config.define("learned", move |game: &G| Learned::unchecked(game, model.clone()));
            let config =
                config.agents(["learned", "heuristic"]).figures(Figures::None).games(games).seed(seeds.next_u64());
            let Summary::Tournament(results) = Run::new(config)?.play()? else {
                return Err(Error::failure("a tournament gave no standings"));
            };
            let [(mean, interval), (heuristic, _)] = [0, 1].map(|agent| {
                let figures = &results.agents[agent].figures;
                if G::NAME == "master" {
                    (figures.win_rate, figures.win_rate_ci)
                } else {
                    (figures.mean, figures.mean_ci)
                }
            });
            exam.mean += share * mean.unwrap_or(0.0);
            exam.reach = exam.reach.hypot(share * interval.map_or(0.0, |[low, high]| (high - low) / 2.0));
            exam.heuristic += share * heuristic.unwrap_or(0.0);
        }
        Ok(exam)
    }
}

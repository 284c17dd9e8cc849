//! How a model does against `heuristic`, on deals that training never sees.

use std::collections::BTreeMap;
use std::sync::Arc;

use salad_agents::{Learned, Model};
use salad_engine::Rng;
use salad_engine::food::Profile;

use super::{Point, TrainPlan};
use crate::base::{Error, Result};
use crate::config::grid::variants;
use crate::config::{Command, Config, Figures};
use crate::games::SimGame;
use crate::profiles;
use crate::run::Run;
use crate::stats::summary::Summary;

impl TrainPlan {
    /// A point of the curve with its figures filled in. It plays the same deals every time. With several settings,
    /// it is the mean over them, each on deals of its own.
    pub fn evaluate<G: SimGame>(&self, model: &Arc<Model>) -> Result<Point> {
        let variants = variants(&self.config)?;
        let mut seeds = Rng::new(!self.seed());
        let mut point = Point::new(G::FACTS.metric);
        let mut reach = 0_f64;
        let share = 1.0 / variants.len() as f64;
        let games = self.config.games.unwrap_or(1).div_ceil(variants.len() as u64);
        let content = |profile: &Profile| (profile.knowledge().to_string(), profiles::to_toml(profile).into_bytes());
        let profiles: BTreeMap<String, Vec<u8>> = self.outline.profiles.iter().map(content).collect();
        for (variant, deck) in variants.into_iter().zip(&self.decks) {
            let config =
                Config { command: Command::Tournament, vary: Vec::new(), training: <_>::default(), ..variant.config };
            // The foods and profiles as they were read: a file may have moved, and another seed would draw another sample.
            let config = Config { profile_contents: profiles.clone(), ..deck.iter().fold(config, Config::foods) };
            let model = model.clone();
            let config = config.define("learned", move |game: &G| Learned::unchecked(game, model.clone()));
            let config =
                config.agents(["learned", "heuristic"]).figures(Figures::None).games(games).seed(seeds.next_u64());
            let Summary::Tournament(results) = Run::new(config)?.play()? else {
                return Err(Error::failure("a tournament gave no standings"));
            };
            let [(mean, interval), (heuristic, _)] = [0, 1].map(|agent| {
                let own = &results.agents[agent].standing;
                if point.is_share() { (own.win_rate, own.win_rate_ci) } else { (own.mean, own.mean_ci) }
            });
            point.mean += share * mean.unwrap_or(0.0);
            point.heuristic += share * heuristic.unwrap_or(0.0);
            reach = reach.hypot(share * interval.map_or(0.0, |[low, high]| (high - low) / 2.0));
        }
        if reach > 0.0 {
            let (least, most) = if point.is_share() { (0.0, 1.0) } else { (f64::MIN, f64::MAX) };
            point.low = Some((point.mean - reach).max(least));
            point.high = Some((point.mean + reach).min(most));
        }
        Ok(point)
    }
}

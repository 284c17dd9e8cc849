//! How a model does against `heuristic`, on deals that training never sees.

use std::sync::Arc;

use salad_agents::{Learned, Model, Playable};
use salad_engine::Rng;

use super::{Course, Point};
use crate::decks::{self, DeckOptions};
use crate::error::Result;
use crate::folder::DECK;
use crate::setup::config::{Command, Figures};
use crate::setup::grid::variants;
use crate::summary::Metric;
use crate::{Config, Error, Run, Summary};

impl Course {
    /// A point of the curve with its figures filled in. It plays the same deals every time. With several settings,
    /// it is the mean over them, each on deals of its own.
    pub fn examine<G: Playable>(&self, model: &Arc<Model>) -> Result<Point> {
        let variants = variants(&self.config)?;
        let mut seeds = Rng::new(!self.seed());
        let mut point = Point::new(Metric::usual(G::NAME));
        let mut reach = 0_f64;
        let share = 1.0 / variants.len() as f64;
        let games = self.config.games.unwrap_or(1).div_ceil(variants.len() as u64);
        for (variant, deck) in variants.into_iter().zip(&self.decks) {
            let config = Config {
                command: Command::Tournament,
                vary: Vec::new(),
                wishes: <_>::default(),
                // The lesson's own foods: the file may have moved, and another seed would draw another sample.
                deck: deck.as_ref().map(|_| DECK.into()),
                deck_content: deck.as_ref().map(decks::to_csv),
                reading: DeckOptions::default(),
                ..variant.config
            };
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

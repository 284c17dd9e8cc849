//! How a model does against an agent, on deals that training never sees.
//!
//! A *setting* is one combination of the values of `--vary`. The model plays a tournament in each, and its result is
//! the mean of them all.

use std::sync::Arc;

use salad_agents::{Learned, Model};
use salad_base::text::grouped;
use salad_base::{Error, Result};
use salad_engine::Rng;
use salad_play::games::{SimGame, for_game};
use salad_runs::config::grid::variants;
use salad_runs::config::training::HEURISTIC;
use salad_runs::config::{Config, Figures};
use salad_runs::run::Run;
use salad_stats::numbers::shown;
use salad_stats::summary::{Interval, Metric, Summary};

use super::curve::{LOSS_RATE, WIN_RATE};
use super::{Point, TrainPlan, random_rules};

/// The name of the agent that plays the model.
const MODEL: &str = "the model";

/// After training, the best model is measured once more on fresh deals, with this many times the usual number of games.
const FRESH_GAMES: u64 = 5;

/// One agent's mean over the settings, and how far its 95% interval reaches to each side.
#[derive(Clone, Copy, Default)]
struct MeanResult {
    mean: f64,
    reach: f64,
}

impl TrainPlan {
    /// The agent that models are judged against.
    pub fn eval_opponent(&self) -> &str {
        self.recipe.eval_opponent.as_deref().unwrap_or(HEURISTIC)
    }

    fn blank_point(&self) -> Point {
        // Points cannot be averaged over rule sets, since each has a scale of its own.
        Point::new(if self.recipe.random_rules { Metric::Wins } else { self.facts.metric }, self.recipe.goal())
    }

    /// Plays the model against the opponent, and returns the results as a point of the learning curve. Every evaluation
    /// plays the same deals.
    pub fn evaluate<G: SimGame>(&self, model: &Arc<Model>) -> Result<Point> {
        let [own, opponent] = self.play::<G>(Some(model), !self.seed(), 1)?;
        let mut point = self.blank_point();
        point.mean = own.mean;
        point.opponent = Some(opponent.mean);
        point.heuristic = point.opponent.filter(|_| self.eval_opponent() == HEURISTIC);
        if own.reach > 0.0 {
            let (least, most) = if point.is_share() { (0.0, 1.0) } else { (f64::MIN, f64::MAX) };
            point.low = Some((own.mean - own.reach).max(least));
            point.high = Some((own.mean + own.reach).min(most));
        }
        Ok(point)
    }

    /// A sentence on how much better the model does against the opponent than the opponent does against itself.
    /// The deals are ones that neither training nor any evaluation has seen.
    pub fn gain<G: SimGame>(&self, model: &Arc<Model>) -> Result<String> {
        let [own, opponent] = self.fresh_figures::<G>(model)?;
        let point = self.blank_point();
        let (gain, interval) = self.lead(own, opponent);
        let show = |value: f64, interval| shown(point.is_share(), value, interval).join(" ").trim_end().to_owned();
        Ok(format!(
            "On {} fresh games: {} {}, where {} itself has {}. Gain: {}",
            grouped(FRESH_GAMES * self.config.run.games.unwrap_or(1)),
            point.metric.replace('_', " "),
            show(own.mean, None),
            self.eval_opponent(),
            show(opponent.mean, None),
            show(gain, interval),
        ))
    }

    /// The figure of the model, and the figure of the opponent in the model's place, on the same fresh deals.
    fn fresh_figures<G: SimGame>(&self, model: &Arc<Model>) -> Result<[MeanResult; 2]> {
        let seed = Rng::new(self.seed()).next_u64();
        Ok([self.play::<G>(Some(model), seed, FRESH_GAMES)?[0], self.play::<G>(None, seed, FRESH_GAMES)?[0]])
    }

    /// How much better one figure is than another, with the interval of that lead.
    fn lead(&self, own: MeanResult, other: MeanResult) -> (f64, Option<Interval>) {
        let lead = self.blank_point().lead(own.mean, other.mean);
        let reach = own.reach.hypot(other.reach);
        (lead, (reach > 0.0).then_some([lead - reach, lead + reach]))
    }

    /// Makes sure that a chosen opponent can play every setting, and notes the versions that the opponent depends on.
    pub(super) fn check_evaluation(&mut self) -> Result<()> {
        if self.recipe.eval_opponent.is_none() {
            return Ok(());
        }
        for config in self.tournaments()? {
            let run = Run::in_memory(&config.seed(self.seed())).map_err(|error| error.within("--eval-opponent"))?;
            // The tournament's notices are dropped: each is either about its number of games, or one that the user has
            // already been given.
            self.outline.extend_quietly(run.into_outline());
        }
        Ok(())
    }

    /// A tournament for each setting, with the opponent in every seat. `--random-rules` adds some sampled rule sets.
    fn tournaments(&self) -> Result<Vec<Config>> {
        let mut base = self.config.clone();
        let named_in = std::mem::take(&mut base.job).training()?.eval_opponent.take().and_then(|agent| agent.file);
        let tournaments = variants(&base)?.into_iter().zip(&self.decks).map(|(variant, deck)| {
            // The foods and the profiles of knowledge come from memory, and their files are not read again. A file may
            // have moved, and under `--sample` another seed would draw other foods.
            let mut config = deck.iter().fold(variant.config, Config::foods);
            config.setting.profile_contents = self.outline.profile_contents();
            let config = config.agents_from(vec![self.eval_opponent().to_owned()], named_in.clone());
            config.grid(Vec::new()).figures(Figures::None)
        });
        let mut tournaments: Vec<Config> = tournaments.collect();
        if self.recipe.random_rules {
            tournaments.extend(for_game!(Some(self.game()), G => random_rules::evaluations::<G>(&tournaments[0]))?);
        }
        Ok(tournaments)
    }

    /// The results of the model and of the opponent, with the model in one seat and the opponent in the rest. With no
    /// model, the first result is the opponent's. Each setting has deals of its own.
    fn play<G: SimGame>(&self, model: Option<&Arc<Model>>, seed: u64, times: u64) -> Result<[MeanResult; 2]> {
        let tournaments = self.tournaments()?;
        let mut seeds = Rng::new(seed);
        let metric = self.blank_point().metric;
        let share = 1.0 / tournaments.len() as f64;
        let games = (times * self.config.run.games.unwrap_or(1)).div_ceil(tournaments.len() as u64);
        let mut figures = [MeanResult::default(); 2];
        for mut config in tournaments {
            if let Some(model) = model.cloned() {
                config = config.define(MODEL, move |game: &G| Learned::unchecked(game, model.clone()));
                config.lineup.agents.insert(0, MODEL.to_owned());
            }
            let Summary::Tournament(results) = Run::new(config.games(games).seed(seeds.next_u64()))?.play()? else {
                return Err(Error::failure("a tournament gave no standings"));
            };
            for (figure, own) in figures.iter_mut().zip(results.agents.iter().map(|agent| &agent.standing)) {
                let (mean, interval) = match metric.as_str() {
                    WIN_RATE => (own.win_rate, own.win_rate_ci),
                    LOSS_RATE => own.losses.as_ref().map_or((None, None), |own| (own.loss_rate, own.loss_rate_ci)),
                    _ => (own.mean, own.mean_ci),
                };
                figure.mean += share * mean.unwrap_or(0.0);
                // The interval of a rare result is lopsided, so its longer side is taken.
                let reach = mean.zip(interval).map_or(0.0, |(mean, [low, high])| (high - mean).max(mean - low));
                figure.reach = figure.reach.hypot(share * reach);
            }
        }
        Ok(figures)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use salad_engine::solo::Solo;
    use salad_stats::coverage::{assert_covers, seeds, with_their_mean};

    use super::*;

    #[test]
    fn the_intervals_of_an_evaluation_and_of_the_gain_cover() {
        let model = Arc::new(Model::small::<Solo>().unwrap());
        let judge = |seed: u64| {
            let config = Config::tournament("solo").games(40).threads(1).seed(seed);
            let plan = TrainPlan::new(config, None, false).unwrap();
            let point = plan.evaluate::<Solo>(&model).unwrap();
            let [own, opponent] = plan.fresh_figures::<Solo>(&model).unwrap();
            ((point.mean, point.low.zip(point.high).map(Into::into)), plan.lead(own, opponent))
        };
        let (evaluations, gains): (Vec<_>, Vec<_>) = seeds(200).map(judge).multiunzip();
        assert_covers("an evaluation of 40 games", &with_their_mean(&evaluations));
        assert_covers("the gain of a training run", &with_their_mean(&gains));
    }
}

//! Training under `--random-rules`, where half of the batches of games have rules of their own, drawn by the game's sampler.
//!
//! The sampler's seeds are split three ways, so that a model can be judged on rules that it never met. Seeds below
//! 1,000,000 are left for judging, the next few are for the evaluations that pick the best model, and training draws
//! from the seeds far above those.

use std::ops::Range;

use itertools::Itertools;
use salad_base::{Result, require};
use salad_engine::Rng;
use salad_play::environment::LEAST_TRAINING_SEED;
use salad_play::games::SimGame;
use salad_runs::config::Config;
use salad_runs::plan::plan;

use super::TrainPlan;

const EVALUATION_SEEDS: Range<u64> = 1_000_000..1_000_024;

/// Gives a run its own settings, unless the user has: the default game at each size of table, and every preset.
pub(super) fn with_usual_settings<G: SimGame>(config: Config) -> Result<Config> {
    let setting = &config.setting;
    let has_own_rules = setting.rules.preset.is_some() || setting.rules.of::<G>()? != Default::default();
    if has_own_rules || setting.players.is_some() || !setting.hands.is_empty() || !config.run.vary.is_empty() {
        return Ok(config);
    }
    let tables = (G::FACTS.usual_players..=G::FACTS.most_players).map(|players| format!("{{players={players}}}"));
    let presets = G::FACTS.presets.iter().map(|preset| format!("{{preset={:?}}}", preset.name));
    config.vary("variant", &tables.chain(presets).join(","))
}

/// A tournament like `usual` under each of the rule sets that evaluations play.
pub(super) fn evaluations<G: SimGame>(usual: &Config) -> Result<Vec<Config>> {
    let tournament = |game: G| {
        let blank = usual.clone().grid(Vec::new()).with(|config| config.setting = Default::default());
        blank.players(game.players()).rules(game.rules())
    };
    EVALUATION_SEEDS.filter_map(G::sampled).map(tournament).collect()
}

/// Refuses an opponent that cannot play every rule set. The opponent is the agent of the config.
pub(super) fn check_opponent<G: SimGame>(against: &Config) -> Result<()> {
    require!(
        !against.has_programs(),
        "--random-rules cannot train against an outside bot, which would have to start again for each rule set"
    );
    let check = |config: &Config| plan::<G>(config).map(drop).map_err(|error| error.within("--random-rules"));
    evaluations::<G>(against)?.iter().try_for_each(check)
}

impl TrainPlan {
    /// The game for a batch, if that batch is to have rules drawn at random. Half of the batches do, and the others
    /// play the run's own settings.
    pub fn random_game<G: SimGame>(&self, rng: &mut Rng) -> Option<G> {
        let is_random = self.recipe.random_rules && rng.below(2) == 0;
        is_random.then(|| G::sampled(rng.next_u64() | LEAST_TRAINING_SEED))?
    }
}

//! Loads a stored run's rules for its report. The run's agents, models and profiles are not needed, and may be gone.

use std::collections::HashMap;
use std::path::Path;

use salad_base::Result;
use salad_play::games::figures::ItemGroup;
use salad_play::games::{SimGame, for_game};
use salad_runs::config::{Config, grid};
use salad_runs::plan::one_cell;

/// For each item of a figure, such as `no_kings TD`, the group of items that the rules treat alike, such as all tens.
pub(super) type Pools = HashMap<String, ItemGroup>;

/// The rules of a config file in words, line by line, and their pools. If the config varies the rules, as a sweep does,
/// these are the rules of its first setting.
pub(super) fn in_force(config: &Path) -> Result<(Vec<String>, Pools)> {
    let config = Config::load(config)?;
    let first = grid::variants(&config)?.into_iter().next().map_or(config, |variant| variant.config);
    let nutrient = first.setting.nutrients.iter().copied().min();
    let mut config = Config::default().with(|config| config.setting = first.setting).sources([]).nutrients(nutrient);
    // The seed picks the sample of a large deck, and the run has accepted its deck's values already.
    config.run.seed = first.run.seed;
    if config.setting.deck.path.is_some() {
        config.setting.deck.reading = config.setting.deck.reading.any_values();
    }
    for_game!(config.game_name(), G => one_cell::<G>(&config).map(|(cell, ..)| of_game(&cell.game)))
}

fn of_game<G: SimGame>(game: &G) -> (Vec<String>, Pools) {
    (game.rules_with_titles(), game.pools())
}

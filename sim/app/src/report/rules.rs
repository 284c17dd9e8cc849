//! What a report needs of a run's rules. It takes no agent, model or profile to find that out.

use std::collections::HashMap;
use std::path::Path;

use salad_base::Result;
use salad_play::games::figures::Pool;
use salad_play::games::{SimGame, for_game};
use salad_runs::config::training::TrainOptions;
use salad_runs::config::tuning::TuneOptions;
use salad_runs::config::{Config, grid};
use salad_runs::plan::one_cell;

/// By item.
pub(super) type Pools = HashMap<String, Pool>;

#[derive(Default)]
pub(super) struct RulesInForce {
    /// How to play.
    pub(super) lines: Vec<String>,
    pub(super) pools: Pools,
}

impl RulesInForce {
    /// Those of a config, or of the first cell of its grid.
    pub(super) fn of(config: &Path) -> Result<Self> {
        let config = Config::load(config)?;
        let first = grid::variants(&config)?.into_iter().next().map_or(config, |variant| variant.config);
        let config = Config {
            agents: Vec::new(),
            people: Vec::new(),
            knowledge: Vec::new(),
            nutrients: first.nutrients.iter().copied().min().into_iter().collect(),
            vary: Vec::new(),
            ladder: None,
            training: TrainOptions::default(),
            tuning: TuneOptions::default(),
            ..first
        };
        for_game!(config.game_name(), G => one_cell::<G>(&config).map(|(cell, ..)| Self::of_game(&cell.game)))
    }

    fn of_game<G: SimGame>(game: &G) -> Self {
        Self { lines: game.rules_with_titles(), pools: game.pools() }
    }
}

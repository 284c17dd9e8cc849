//! Plays games of `solo` with a profile that exists only in memory. A profile's figures describe how a person guesses
//! the foods' nutrients, and a title is the award that a score earns in `solo`.

use std::ops::Range;

use salad_agents::{Agent, BATCH, Table};
use salad_base::{Error, Result};
use salad_engine::food::{Deck, Guessing, Knowledge, Nutrient};
use salad_engine::solo::{Achievement, NutrientRule, Rules, Solo};
use salad_engine::{Deal, Game, Seat};
use salad_tables::profiles;
use serde::Serialize;

/// A game of `solo` that is scored by one nutrient, and the knowledge of its player.
pub(super) struct SoloTrial {
    pub(super) game: Solo,
    pub(super) knowledge: Knowledge,
}

/// The running totals of finished games.
#[derive(Clone, Copy, Default)]
pub(super) struct Scores {
    games: u64,
    total: i64,
    titles: [u64; Achievement::ALL.len()],
}

/// The average results of some games.
#[derive(Clone, Copy, Serialize)]
pub struct Means {
    pub score: f64,
    /// The share of games that earned each title, from the lowest title.
    pub titles: [f64; Achievement::ALL.len()],
}

impl SoloTrial {
    pub(super) fn new(rules: &Rules, deck: &Deck, nutrient: Nutrient, figures: Guessing) -> Result<Self> {
        let mut rules = rules.clone();
        rules.nutrient = nutrient.name().parse::<NutrientRule>()?;
        let profile = profiles::completed("trial.toml", [(nutrient, figures)])?;
        Ok(Self { game: Solo::new(&rules, deck)?.with_profile(&profile)?, knowledge: profile.knowledge() })
    }

    /// Plays one game on each of these deals, and adds the results to `scores`.
    pub(super) fn play(
        &self,
        agent: &mut dyn Agent<Solo>,
        seed: u64,
        deals: Range<u64>,
        scores: &mut Scores,
    ) -> Result<()> {
        let table = |deal: u64| Table::new(self.game.start(Deal::new(seed, deal), &[self.knowledge]), &[0]);
        for first in deals.clone().step_by(BATCH) {
            let mut tables: Vec<Table<Solo>> = (first..deals.end).take(BATCH).map(table).collect();
            salad_agents::play(&self.game, &mut tables, &mut [&mut *agent]).map_err(Error::failed)?;
            for score in tables.iter().map(|table| self.game.score(&table.state, Seat::new(0))) {
                scores.games += 1;
                scores.total += i64::from(score);
                scores.titles[self.game.achievement(score) as usize] += 1;
            }
        }
        Ok(())
    }
}

impl Scores {
    pub(super) fn means(&self) -> Means {
        let games = self.games.max(1) as f64;
        Means { score: self.total as f64 / games, titles: self.titles.map(|count| count as f64 / games) }
    }
}

//! Solo games under figures that are not in any file.

use std::ops::Range;

use salad_agents::{Agent, BATCH, Table};
use salad_base::{Error, Result};
use salad_engine::food::{Deck, Guessing, Knowledge, Nutrient};
use salad_engine::solo::{Achievement, NutrientRule, Rules, Solo};
use salad_engine::{Deal, Game, Seat};
use salad_tables::profiles;
use serde::Serialize;

/// A game of solo by one nutrient, and who plays it.
pub(super) struct Trial {
    pub(super) game: Solo,
    knowledge: Knowledge,
}

/// How games ended.
#[derive(Clone, Copy, Default)]
pub(super) struct Scores {
    games: u64,
    total: i64,
    titles: [u64; Achievement::ALL.len()],
}

#[derive(Clone, Copy, Serialize)]
pub struct Means {
    pub score: f64,
    /// The share of games with each title, from the lowest.
    pub titles: [f64; Achievement::ALL.len()],
}

impl Trial {
    pub(super) fn new(rules: &Rules, deck: &Deck, nutrient: Nutrient, figures: Guessing) -> Result<Self> {
        let mut rules = rules.clone();
        rules.nutrient = nutrient.name().parse::<NutrientRule>()?;
        let profile = profiles::completed("trial.toml", [(nutrient, figures)])?;
        Ok(Self { game: Solo::new(&rules, deck)?.with_profile(&profile)?, knowledge: profile.knowledge() })
    }

    /// The same game, played with a level of knowledge in place of the figures.
    pub(super) fn at_level(self, knowledge: Knowledge) -> Self {
        Self { knowledge, ..self }
    }

    /// Adds these deals to the scores.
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

//! What the simulator needs to know about `solo`. This file has its defaults, and sets up a game and its agents.

mod bot;
mod choices;
mod events;
mod figures;
mod habits;
mod narration;
mod position;
mod records;

use std::sync::Arc;

use salad_agents::Naive;
use salad_base::toml::to_table;
use salad_base::{Result, require};
use salad_engine::food::Deck;
use salad_engine::solo::{Achievement, NutrientRule, Rules, Solo};
use salad_engine::{Game, RuleSet};
use salad_stats::summary::Metric;

use super::facts::{Facts, Method, ScoreFacts, TrainingFacts};
use super::food_setup::food_setup;
use super::{Setup, SetupOptions, SimGame};
use crate::spec::{Builder, Spec};

impl SimGame for Solo {
    const FACTS: Facts = Facts {
        name: Self::NAME,
        title: "Salad Master solo",
        usual_players: 1,
        most_players: 1,
        usual_agent: "naive",
        newcomer: "naive",
        has_food: true,
        has_hands: false,
        has_nutrient: true,
        rule_keys: Rules::KEYS,
        default_rules: || to_table(&Rules::default()),
        presets: &[],
        whole_tables: &[],
        score: ScoreFacts {
            name: "score",
            meaning: "The score is the length of the row.",
            digits: 2,
            metric: Metric::Score,
            margin: 0.05,
            fixed_total: false,
        },
        metric: Metric::Score,
        sweep_figure: None,
        agent_versions: &[],
        prefers_learned: false,
        topics: habits::TOPICS,
        training: TrainingFacts {
            method: Method::Search,
            width: 48,
            evaluation_games: 16_000,
            batch_games: 128,
            reward_scale: 0.1,
        },
    };
}

impl Setup for Solo {
    type Rules = Rules;

    fn set_up(rules: &Rules, setting: &SetupOptions<'_>) -> Result<Self> {
        require!(setting.players == 1, "solo seats 1 player, not {}", setting.players);
        let mut rules = rules.clone();
        rules.nutrient = setting.nutrient;
        Ok(Self::new(&rules, &setting.deck.cloned().unwrap_or_else(Deck::default))?)
    }

    food_setup!(|game, deck| Self::new(game.rules(), deck));

    fn naive(_: &mut Spec<'_>) -> Result<Option<Builder<Self>>> {
        Ok(Some(Arc::new(|_| Box::new(Naive))))
    }

    fn title_starts(&self) -> Vec<i32> {
        [i32::from(self.rules().count_start)].into_iter().chain(self.rules().titles.iter().copied()).collect()
    }

    fn notices(&self) -> Vec<String> {
        let most = self.foods() as i32 - i32::from(!self.rules().count_start);
        let own = self.rules().titles != Rules::default().titles;
        let beyond = self.rules().titles.iter().find(|&&from| own && from > most);
        Vec::from_iter(
            beyond.map(|from| format!("no score can reach the title at {from}, since this deck allows {most}")),
        )
    }

    fn achievement(&self, score: i32) -> Option<Achievement> {
        Some(self.achievement(score))
    }

    fn nutrient(&self) -> Option<NutrientRule> {
        Some(self.rules().nutrient)
    }
}

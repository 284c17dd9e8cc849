//! What the simulator needs to know about `master`. This file has its defaults, and sets up a game and its agents.

mod bot;
mod choices;
mod events;
mod figures;
mod habits;
mod narration;
mod position;
mod records;
mod talk;

use std::sync::Arc;

use salad_agents::{Heuristic, Naive};
use salad_base::Result;
use salad_base::toml::to_table;
use salad_engine::food::Deck;
use salad_engine::master::{Master, Rules};
use salad_engine::{Game, RuleSet};
use salad_stats::summary::Metric;

use super::facts::{Facts, Method, ScoreFacts, TrainingFacts};
use super::food_setup::food_setup;
use super::{Setup, SetupOptions, SimGame};
use crate::spec::{Builder, OptionHelp, Spec};

impl SimGame for Master {
    const FACTS: Facts = Facts {
        name: Self::NAME,
        title: "Salad Master",
        usual_players: 4,
        most_players: 5,
        usual_agent: "naive",
        newcomer: "naive",
        has_food: true,
        has_hands: false,
        has_nutrient: false,
        rule_keys: Rules::KEYS,
        default_rules: || to_table(&Rules::default()),
        presets: &[],
        whole_tables: &[],
        score: ScoreFacts {
            name: "objectives",
            meaning: "The most objectives win.",
            digits: 3,
            metric: Metric::Score,
            margin: 0.05,
            fixed_total: false,
        },
        metric: Metric::Wins,
        sweep_figure: Some(("rounds", "rounds")),
        agent_versions: &[("naive", 2), ("heuristic", 2), ("mc", 2), ("ismcts", 2), ("cheater", 2)],
        prefers_learned: false,
        topics: habits::TOPICS,
        training: TrainingFacts {
            method: Method::Ppo,
            width: 48,
            evaluation_games: 16_000,
            batch_games: 64,
            reward_scale: 1.0,
        },
    };
}

impl Setup for Master {
    type Rules = Rules;

    fn set_up(rules: &Rules, setting: &SetupOptions<'_>) -> Result<Self> {
        Ok(Self::new(rules, setting.players, &setting.deck.cloned().unwrap_or_else(Deck::default))?)
    }

    fn notices(&self) -> Vec<String> {
        let offered = self.rules().offered;
        let used = self.objectives_used();
        let idle = offered > used && offered != Rules::default().offered;
        Vec::from_iter(idle.then(|| format!("offered is {offered}, but a game has only {used} objectives")))
    }

    fn naive_options() -> Vec<OptionHelp> {
        vec![OptionHelp::new(
            "trust",
            Naive::TRUST,
            "master with talk: its chance of playing the food that it is told to",
        )]
    }

    fn naive(spec: &mut Spec<'_>) -> Result<Option<Builder<Self>>> {
        let trust = spec.number("trust", 0.0..=1.0)?.unwrap_or(Naive::TRUST);
        Ok(Some(Arc::new(move |_| Box::new(Naive.trust(trust)))))
    }

    fn heuristic_options() -> Vec<OptionHelp> {
        vec![
            OptionHelp::new("honesty", "by the scores", "master with talk: its chance of telling the truth"),
            OptionHelp::new("trust", "by the record", "master with talk: its chance of believing a claim"),
        ]
    }

    fn heuristic(spec: &mut Spec<'_>) -> Result<Builder<Self>> {
        let honesty = spec.number("honesty", 0.0..=1.0)?;
        let trust = spec.number("trust", 0.0..=1.0)?;
        Ok(Arc::new(move |game| {
            let agent = honesty.into_iter().fold(Heuristic::new(game), Heuristic::honesty);
            Box::new(trust.into_iter().fold(agent, Heuristic::trust))
        }))
    }

    food_setup!(|game, deck| Self::new(game.rules(), game.players(), deck));
}

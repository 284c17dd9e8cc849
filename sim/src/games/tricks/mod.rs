//! `tricks`: its facts, and how to set it up.

mod bot;
mod figures;
mod handicap;
mod narration;
mod records;

use salad_engine::internal::{SOLITAIRE, nearest};
use salad_engine::tricks::{Rules, Tricks};
use salad_engine::{Game, RuleSet, View};

use super::facts::{Facts, Method, ScoreFacts, TrainingFacts};
use super::{Setting, Setup, SimGame};
use crate::base::Result;
use crate::base::toml::to_table;
use crate::spec::{Builder, OptionHelp, Spec};
use crate::stats::summary::Metric;

impl SimGame for Tricks {
    const FACTS: Facts = Facts {
        name: Self::NAME,
        title: "Salad",
        usual_players: 4,
        has_food: false,
        has_hands: true,
        has_nutrient: false,
        rule_keys: Rules::KEYS,
        default_rules: || to_table(&Rules::default()),
        score: ScoreFacts {
            name: "points",
            meaning: "The lowest total wins and the highest loses.",
            digits: 1,
            metric: Metric::Points,
            margin: 2.0,
            fixed_total: true,
        },
        metric: Metric::Points,
        sweep_figure: Some(("last_hand_changes_winner", "last hand decides")),
        agent_versions: &[],
        training: TrainingFacts {
            method: Method::Search,
            width: 96,
            evaluation_games: 2000,
            batch_games: 16,
            observation_bound: 1e8,
            reward_scale: 1.0,
        },
    };

    fn reward_part(view: View<'_, Self>) -> usize {
        view.hand_index()
    }
}

impl Setup for Tricks {
    type Rules = Rules;

    fn set_up(rules: &Rules, setting: &Setting<'_>) -> Result<Self> {
        Ok(Self::new(rules, setting.players)?.only_hands(setting.hands)?)
    }

    fn rules(&self) -> &Rules {
        self.rules()
    }

    fn notices(rules: &Rules) -> Vec<String> {
        let uncounted = rules
            .uncounted()
            .map(|penalty| format!("points.{penalty} changes nothing, because no hand counts {penalty}"));
        let empty = rules.hands.iter().filter(|hand| hand.counts.is_empty() && hand.name != SOLITAIRE).map(|hand| {
            let meant =
                nearest(&hand.name, &[SOLITAIRE]).map(|name| format!("; did you mean {name:?}?")).unwrap_or_default();
            format!("the hand {:?} counts nothing, so nobody scores in it{meant}", hand.name)
        });
        empty.chain(uncounted).collect()
    }

    fn handicap_options() -> Vec<OptionHelp> {
        vec![OptionHelp::new("slough", "chosen", "tricks: with slough=random it passes any cards")]
    }

    fn handicap(spec: &mut Spec<'_>, build: Builder<Self>) -> Result<Builder<Self>> {
        handicap::slough(spec, build)
    }
}

//! One record of each game's facts, so that nothing else has to test a game's name.

use salad_base::toml::{from_value, to_table};
use salad_base::{Result, require};
use salad_stats::duel::Duel;
use salad_stats::summary::Metric;
use serde::{Deserialize, Serialize};

use super::habits::Topic;
use super::{Preset, Setup, for_game};

/// Wins are compared to within this share, unless the user says otherwise.
const WINS_MARGIN: f64 = 0.01;

#[derive(Clone, Copy)]
pub struct Facts {
    /// The game's name on the command line, such as `tricks`.
    pub name: &'static str,
    /// The game's name in results, such as "Salad".
    pub title: &'static str,
    pub usual_players: usize,
    pub most_players: usize,
    /// The agent that plays when the user names none. In the food games it is a newcomer, so that results are about
    /// real people.
    pub usual_agent: &'static str,
    /// The agent that plays as a newcomer does, written as on the command line.
    pub newcomer: &'static str,
    /// Whether it takes `--deck` and `--knowledge`.
    pub has_food: bool,
    /// Whether it takes `--hand`.
    pub has_hands: bool,
    /// Whether it takes `--nutrient`, and so is the game of `salad solo`.
    pub has_nutrient: bool,
    /// Each rule key, with its meaning.
    pub rule_keys: &'static [(&'static str, &'static str)],
    pub(crate) default_rules: fn() -> toml::Table,
    pub presets: &'static [Preset],
    /// The rule keys, such as `points`, for which a hand's own table replaces the game's table whole. So when a user
    /// sets one entry in a hand, the game's other entries are copied into that hand first.
    pub whole_tables: &'static [&'static str],
    pub score: ScoreFacts,
    /// What a seat plays for.
    pub metric: Metric,
    /// The name and the heading of the figure that a sweep shows beside the winner's lead.
    pub sweep_figure: Option<(&'static str, &'static str)>,
    /// The built-in agents whose behaviour version in this game has risen above 1. An agent's version rises when
    /// it would play a seed differently. A search plays games out with the heuristic, so its version rises with that one.
    pub(crate) agent_versions: &'static [(&'static str, u32)],
    /// Whether `learned` is the default wherever a strong player is wanted: in hints, reviews, ladders and the browser.
    pub prefers_learned: bool,
    /// The questions that `salad strategy` answers about an agent's play.
    pub topics: &'static [Topic],
    pub training: TrainingFacts,
}

#[derive(Clone, Copy)]
pub struct ScoreFacts {
    /// What the score counts, such as "points".
    pub name: &'static str,
    /// A sentence on how to read the score.
    pub meaning: &'static str,
    /// The decimals that a mean is shown with.
    pub digits: usize,
    /// [`Metric::Points`] if the lowest wins, and else [`Metric::Score`].
    pub metric: Metric,
    /// By default, `salad compare` treats a smaller difference in score than this as none.
    pub margin: f64,
    /// Whether the scores of all seats add up to about the same total however the game is played.
    pub fixed_total: bool,
}

#[derive(Clone, Copy)]
pub struct TrainingFacts {
    pub method: Method,
    /// The default width of the network's layers.
    pub width: usize,
    /// The games of each evaluation.
    pub evaluation_games: u64,
    /// The games of one batch, which make a few thousand decisions.
    pub batch_games: usize,
    /// Scales a game's rewards to about the size of a decision's `stake`, which is the unit that the network predicts
    /// them in.
    pub reward_scale: f32,
}

/// What a model learns from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The value of every legal move, which mc estimates from simulated endings
    Search,
    /// The results of its own games, by proximal policy optimisation
    Ppo,
}

impl Facts {
    pub fn lowest_wins(&self) -> bool {
        self.score.metric == Metric::Points
    }

    pub fn has_opponents(&self) -> bool {
        self.usual_players > 1
    }

    /// A fast agent that plays unlike this `agent`, to see whether a conclusion depends on who plays.
    pub fn unlike(&self, agent: &str) -> &'static str {
        let rests_on_heuristic = matches!(agent.split(':').next(), Some("heuristic" | "mc" | "ismcts" | "cheater"));
        if rests_on_heuristic { self.newcomer } else { "heuristic" }
    }

    /// The rules that are not the defaults.
    pub fn house_rules<'a>(&self, rules: &'a toml::Table) -> Vec<(&'a String, &'a toml::Value)> {
        let usual = (self.default_rules)();
        rules.iter().filter(|(key, value)| usual.get(*key) != Some(value)).collect()
    }

    /// Stored rules, with the default of each key that their version did not have.
    pub fn completed(&self, rules: &toml::Table) -> toml::Table {
        let mut all = (self.default_rules)();
        all.extend(rules.clone());
        all
    }

    /// A preset's rules as a run stores them, with every default written out, even those within a hand.
    pub fn rules_of(&self, preset: &Preset) -> toml::Table {
        fn written_out<G: Setup>(rules: &toml::Table) -> Result<toml::Table> {
            from_value::<G::Rules>(rules.clone().into()).map(|rules| to_table(&rules))
        }
        let rules = self.completed(&preset.rules());
        for_game!(Some(self.name), G => written_out::<G>(&rules)).unwrap_or(rules)
    }

    /// The name of the preset that has exactly these rules, if there is one.
    pub fn preset_of(&self, rules: &toml::Table) -> Option<&'static str> {
        let rules = self.completed(rules);
        self.presets.iter().find(|preset| self.rules_of(preset) == rules).map(|preset| preset.name)
    }

    /// The question that a comparison asks, with this game's defaults.
    pub fn duel(&self, metric: Option<Metric>, margin: Option<f64>) -> Result<Duel> {
        if metric.unwrap_or(self.metric) != Metric::Wins {
            return Duel::new(self.score.metric, margin.unwrap_or(self.score.margin));
        }
        require!(self.has_opponents(), "{} has no wins to compare; leave --metric out", self.name);
        Duel::new(Metric::Wins, margin.unwrap_or(WINS_MARGIN))
    }
}

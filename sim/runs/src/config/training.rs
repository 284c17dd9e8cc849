//! How to train: the flags and config keys of `salad train`, and their defaults.
//!
//! A model learns either from its own games (`ppo`), or from a search. The search tries each move in several *worlds*,
//! which are guesses at the hidden cards, and plays each world to its end.

use std::path::PathBuf;

use salad_agents::Goal;
use salad_agents::internal::Format;
use salad_base::{Result, require};
use salad_play::games::{Facts, Method, those_that};
use serde::{Deserialize, Serialize, Serializer};

#[cfg(feature = "clap")]
const TRAINING: &str = "Training";

/// The opponent that stands for self-play.
pub const SELF: &str = "self";

/// Whom a model is evaluated against, unless the user says.
pub const HEURISTIC: &str = "heuristic";

/// The copy of the starting model, in a run's folder.
pub const INIT: &str = "init.safetensors";

const NEWEST_FORMAT: u32 = salad_agents::internal::Format::NEWEST as u32;

const MAX_OPPONENTS: usize = 32;

/// A month.
const MAX_MINUTES: f64 = 43_200.0;

/// Where the gradients are worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Device {
    /// A GPU, if libtorch has one
    Auto,
    /// The CPU
    Cpu,
    /// An NVIDIA GPU
    Cuda,
}

/// Which foods a model meets in training.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Decks {
    /// Made-up decks of many sizes and shapes
    Varied,
    /// The game's own deck
    Fixed,
}

/// Who plays on in a search's worlds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum PlayoutPolicy {
    /// The heuristic, which is fast, and teaches one step past itself
    Heuristic,
    /// The model as it stands, so that each round teaches a step past the last
    Model,
}

/// What a model of `tricks` is rewarded for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum), value(rename_all = "snake_case"))]
#[serde(rename_all = "snake_case")]
enum Reward {
    /// As few points as it can
    Points,
    /// The lowest total at the table
    Win,
    /// Anything but the highest total
    AvoidLast,
}

/// An agent or a model, and the config that named it. Paths are relative to that config, whose author may be a
/// stranger.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub text: String,
    pub file: Option<PathBuf>,
}

impl From<String> for Named {
    fn from(text: String) -> Self {
        Self { text, file: None }
    }
}

/// The options of training, as the user gave them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct TrainOptions {
    /// How long to train [default: 10, unless --steps is given]
    #[cfg_attr(feature = "clap", arg(long, value_name = "M", help_heading = TRAINING, allow_negative_numbers = true))]
    minutes: Option<f64>,

    /// How many decisions to train on, as in 5M. Unlike --minutes, it gives the same model twice
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = salad_base::count::parse_count, help_heading = TRAINING, allow_negative_numbers = true))]
    #[serde(skip)]
    pub steps: Option<u64>,

    /// Start from a model: a file, or learned with any of its options [default: from nothing]
    #[cfg_attr(feature = "clap", arg(long, value_name = "MODEL", help_heading = TRAINING))]
    #[serde(skip)]
    pub init: Option<Named>,

    /// Any agent to fill the other seats, or self: the model, and a pool of its past selves. Repeat it to meet each in
    /// turn [default: self]
    #[cfg_attr(feature = "clap", arg(long, value_name = "AGENT", help_heading = TRAINING))]
    #[serde(skip)]
    pub opponent: Vec<String>,

    /// The agent to be judged against. The run then ends with the gain over it, on fresh deals [default: heuristic]
    #[cfg_attr(feature = "clap", arg(long, value_name = "AGENT", help_heading = TRAINING))]
    #[serde(skip)]
    pub eval_opponent: Option<Named>,

    /// In tricks, draw new rules for half of the batches of games, so that the model can play any house rules
    #[cfg_attr(feature = "clap", arg(long, help_heading = TRAINING))]
    #[serde(default)]
    random_rules: bool,

    /// In tricks, what to play for [default: points]
    #[cfg_attr(feature = "clap", arg(long, help_heading = TRAINING))]
    goal: Option<Reward>,

    /// What to learn from [default: ppo, but search in solo, and in tricks with --worlds or --playouts]
    #[cfg_attr(feature = "clap", arg(long, help_heading = TRAINING))]
    pub method: Option<Method>,

    /// Where to work out gradients [default: auto]
    #[cfg_attr(feature = "clap", arg(long, help_heading = TRAINING))]
    device: Option<Device>,

    /// In master and solo, the foods to train on [default: varied, unless --deck is given]
    #[cfg_attr(feature = "clap", arg(long, help_heading = TRAINING))]
    decks: Option<Decks>,

    /// Units in each hidden layer [default: 64 in tricks, else 48]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", help_heading = TRAINING))]
    pub width: Option<usize>,

    /// With search, the worlds that each move is tried in [default: 16]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", help_heading = TRAINING))]
    worlds: Option<u32>,

    /// With search, who plays on in those worlds [default: heuristic]
    #[cfg_attr(feature = "clap", arg(long, help_heading = TRAINING))]
    playouts: Option<PlayoutPolicy>,

    /// The first step size, which falls to nothing over the run [default: 0.002, or 0.0004 with --init]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X", help_heading = TRAINING, allow_negative_numbers = true))]
    pub learning_rate: Option<f64>,

    /// The first weight of the reward for keeping moves open [default: 0.2 with search, 0.02 with ppo]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X", help_heading = TRAINING, allow_negative_numbers = true))]
    entropy: Option<f64>,

    /// The format of the run's models. A stored run names it, and so do the recipes of the small embedded models.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub model_format: Option<u32>,
}

/// The options of training, checked and with their defaults filled in.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recipe {
    /// Training ends at whichever of the two budgets comes first.
    pub minutes: Option<f64>,
    /// The other budget, in decisions.
    pub steps: Option<u64>,
    /// The starting model's file in the run's folder.
    pub init: Option<&'static str>,
    /// Each an agent, or `self`.
    #[serde(serialize_with = "one_or_list")]
    pub opponent: Vec<String>,
    /// The agent that the user chose to judge against.
    pub eval_opponent: Option<String>,
    /// Whether half of the batches of games have rules that are drawn at random.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub random_rules: bool,
    goal: Option<Reward>,
    /// What to learn from.
    pub method: Method,
    /// Where to work out gradients.
    pub device: Device,
    /// In the food games, what to train on.
    pub decks: Option<Decks>,
    /// Units in each hidden layer.
    pub width: usize,
    /// The worlds that the search tries each move in.
    pub worlds: u32,
    /// Who plays on in those worlds, if the user chose.
    pub playouts: Option<PlayoutPolicy>,
    /// The first step size of the weights.
    pub learning_rate: f64,
    /// The first weight of the entropy bonus.
    pub entropy: f64,
    /// The number of the file format of the run's models, from 1 to 3.
    pub model_format: u32,
}

impl Recipe {
    /// The file format of the run's models.
    pub fn format(&self) -> Format {
        Format::of(self.model_format.into()).unwrap_or(Format::NEWEST)
    }

    /// What the model plays for.
    pub fn goal(&self) -> Goal {
        match self.goal {
            None | Some(Reward::Points) => Goal::Points,
            Some(Reward::Win) => Goal::Win,
            Some(Reward::AvoidLast) => Goal::AvoidLast,
        }
    }
}

fn one_or_list<S: Serializer>(items: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    match items {
        [only] => only.serialize(serializer),
        _ => items.serialize(serializer),
    }
}

impl TrainOptions {
    /// The flags of training, each of which is a config key too.
    pub(super) const KEYS: [&str; 15] = [
        "minutes",
        "steps",
        "init",
        "opponent",
        "eval_opponent",
        "random_rules",
        "goal",
        "method",
        "device",
        "decks",
        "width",
        "worlds",
        "playouts",
        "learning_rate",
        "entropy",
    ];

    /// Does what [`and`](Self::and) does, but if these options have `minutes` or `steps`, both of the others' are
    /// dropped.
    pub fn over(self, others: Self) -> Self {
        let budget = if self.minutes.is_some() || self.steps.is_some() { &self } else { &others };
        Self { minutes: budget.minutes, steps: budget.steps, ..self.and(others) }
    }

    /// These options, and the `others` where these are silent.
    pub fn and(self, others: Self) -> Self {
        Self {
            minutes: self.minutes.or(others.minutes),
            steps: self.steps.or(others.steps),
            init: self.init.or(others.init),
            opponent: if self.opponent.is_empty() { others.opponent } else { self.opponent },
            eval_opponent: self.eval_opponent.or(others.eval_opponent),
            random_rules: self.random_rules || others.random_rules,
            goal: self.goal.or(others.goal),
            method: self.method.or(others.method),
            device: self.device.or(others.device),
            decks: self.decks.or(others.decks),
            width: self.width.or(others.width),
            worlds: self.worlds.or(others.worlds),
            playouts: self.playouts.or(others.playouts),
            learning_rate: self.learning_rate.or(others.learning_rate),
            entropy: self.entropy.or(others.entropy),
            model_format: self.model_format.or(others.model_format),
        }
    }

    /// Takes the width of the model that training starts from, and refuses a model that cannot be trained further.
    pub fn match_model(&mut self, width: usize, format: u32) -> Result<()> {
        let own = *self.width.get_or_insert(width);
        require!(own == width, "the model of --init has a width of {width}, so leave out --width {own}");
        let own = self.model_format.unwrap_or(NEWEST_FORMAT);
        // Format 3 only adds features to format 2.
        require!(
            own == format || (format, own) == (2, 3),
            "the model of --init has format {format}, and cannot become a model of format {own}; it still plays as \
             learned:model=FILE, so you can train against it with --opponent"
        );
        Ok(())
    }

    pub fn settle(&self, game: &Facts, has_deck: bool) -> Result<Recipe> {
        require!(
            game.has_food || self.decks.is_none(),
            "--decks is for {}, not {}",
            those_that(|game| game.has_food),
            game.name
        );
        require!(
            game.lowest_wins() || self.goal.is_none(),
            "--goal is for {}; {} has only one",
            those_that(|game| game.lowest_wins()),
            game.name
        );
        require!(
            game.has_hands || !self.random_rules,
            "--random-rules is for {}, not {}",
            those_that(|game| game.has_hands),
            game.name
        );
        let searches = game.lowest_wins() && (self.worlds.is_some() || self.playouts.is_some());
        let method = self.method.unwrap_or(if searches { Method::Search } else { game.training.method });
        let recipe = Recipe {
            minutes: self.minutes.or(self.steps.is_none().then_some(10.0)),
            steps: self.steps,
            init: self.init.as_ref().map(|_| INIT),
            opponent: if self.opponent.is_empty() { vec![SELF.to_owned()] } else { self.opponent.clone() },
            eval_opponent: self.eval_opponent.as_ref().map(|agent| agent.text.clone()),
            random_rules: self.random_rules,
            goal: self.goal,
            method,
            device: self.device.unwrap_or(Device::Auto),
            decks: game.has_food.then(|| self.decks.unwrap_or(if has_deck { Decks::Fixed } else { Decks::Varied })),
            width: self.width.unwrap_or(game.training.width),
            worlds: self.worlds.unwrap_or(16),
            playouts: self.playouts,
            learning_rate: self.learning_rate.unwrap_or(if self.init.is_some() { 0.0004 } else { 0.002 }),
            entropy: self.entropy.unwrap_or(if method == Method::Search { 0.2 } else { 0.02 }),
            model_format: self.model_format.unwrap_or(NEWEST_FORMAT),
        };
        require!(
            recipe.minutes.is_none_or(|minutes| minutes > 0.0 && minutes <= MAX_MINUTES),
            "--minutes must be above 0, and at most {MAX_MINUTES}"
        );
        require!(recipe.steps.is_none_or(|steps| (1..=1 << 50).contains(&steps)), "--steps must be from 1 to 2^50");
        require!((1..=1024).contains(&recipe.width), "--width must be from 1 to 1024");
        require!((1..=4096).contains(&recipe.worlds), "--worlds must be from 1 to 4096");
        require!(
            recipe.learning_rate > 0.0 && recipe.learning_rate <= 0.1,
            "--learning-rate must be above 0, and at most 0.1"
        );
        require!((0.0..=10.0).contains(&recipe.entropy), "--entropy must be from 0 to 10");
        require!((1..=3).contains(&recipe.model_format), "model_format must be 2 or 3");
        require!(
            game.has_opponents() || recipe.opponent == [SELF],
            "{} has no other seats, so it takes no --opponent",
            game.name
        );
        require!(recipe.opponent.len() <= MAX_OPPONENTS, "the limit is {MAX_OPPONENTS} opponents");
        require!(recipe.eval_opponent.as_deref() != Some(SELF), "--eval-opponent is an agent, and cannot be {SELF}");
        require!(recipe.playouts.is_none() || method == Method::Search, "--playouts is for --method search");
        Ok(recipe)
    }
}

#[cfg(all(test, feature = "clap"))]
mod tests {
    use clap::Args;

    use super::TrainOptions;

    #[test]
    fn every_flag_is_a_config_key() {
        let command = TrainOptions::augment_args(clap::Command::default());
        assert_eq!(command.get_arguments().map(|flag| flag.get_id().as_str()).collect::<Vec<_>>(), TrainOptions::KEYS);
    }
}

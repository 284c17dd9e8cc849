//! What to play, as the user wrote it: a config file, flags or keywords.

pub mod file;
pub mod grid;
mod keywords;
pub mod ladder;
mod position;
pub mod ranges;
mod rules;
pub mod shard;
pub mod training;
pub mod tuning;
pub mod versions;

use std::any::Any;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use salad_agents::Agent;
use salad_base::toml::from_value;
use salad_base::{DECK, Error, OPTIONS, Result, Subject};
use salad_engine::food::{Deck, Knowledge};
use salad_engine::solo::NutrientRule;
use salad_engine::{Game, RuleSet};
use salad_play::bots;
use salad_play::games;
use salad_play::spec::{Builder, Spec};
use salad_stats::summary::Metric;
use salad_tables::decks::{self, DeckOptions};
use salad_tables::profiles::Source;
use serde::{Deserialize, Serialize};

use self::grid::Axis;
use self::ladder::Ladder;
use self::rules::RuleChanges;
use self::shard::Shard;
use self::training::TrainOptions;
use self::tuning::TuneOptions;
use self::versions::Versions;

/// The kind of run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Agents against each other, under one setting.
    #[default]
    Tournament,
    /// The solo game, over a grid of knowledge levels and nutrients.
    Solo,
    /// Two agents, until one is known to be stronger.
    Compare,
    /// A tournament in each cell of a grid.
    Sweep,
    /// Training a model.
    Train,
    /// A search for rules, or one of its tournaments.
    Tune,
    /// An account of how one agent plays, or one of its tournaments.
    Strategy,
    /// Games with people in them.
    Playtest,
}

/// How many balance figures a tournament gathers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Figures {
    /// Only the standings.
    None,
    /// All of them, but cards and foods from a sample of the deals, and not in a sweep.
    #[default]
    Sampled,
    /// All of them, from every deal.
    All,
}

/// What to play: a config file, the flags of the command line, or both.
///
/// Each method does what the flag of the same name does, and overrides what was set before.
/// [`Run::new`](crate::run::Run::new) checks the whole.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub command: Command,
    pub game: Option<String>,
    pub agents: Vec<String>,
    /// The file that the agents came from, whose author may not be the user.
    pub agents_file: Option<PathBuf>,
    /// In a playtest, the name of each `person` among the agents.
    pub people: Vec<String>,
    pub allow_exec: bool,
    pub players: Option<usize>,
    pub games: Option<u64>,
    pub seed: Option<u64>,
    pub threads: Option<usize>,
    pub hands: Vec<String>,
    pub deck: Option<PathBuf>,
    /// What the user called the deck's file, if `deck` is a run's copy of that file.
    pub deck_name: Option<String>,
    /// Stand-ins for the files of the deck and of each `model=`, where those are on another machine.
    pub deck_content: Option<Vec<u8>>,
    pub model_files: BTreeMap<String, PathBuf>,
    /// Whether the games have all been played, so that no model or program need be at hand.
    pub played: bool,
    pub reading: DeckOptions,
    /// How many of the table's foods to play with.
    pub sample: Option<usize>,
    pub shard: Option<Shard>,
    pub knowledge: Vec<Source>,
    /// Stand-ins for the files of profiles, by name.
    pub profile_contents: BTreeMap<String, Vec<u8>>,
    pub nutrients: Vec<NutrientRule>,
    pub no_csv: bool,
    pub json: bool,
    pub rules: RuleChanges,
    pub figures: Option<Figures>,
    pub ladder: Option<Ladder>,
    pub metric: Option<Metric>,
    pub margin: Option<f64>,
    pub vary: Vec<Axis>,
    pub training: TrainOptions,
    pub tuning: TuneOptions,
    pub out: Option<Out>,
    pub log: Option<PathBuf>,
    /// The behaviour versions that a saved run was played with.
    pub saved_versions: Option<Versions>,
    /// The whole `run.toml` that the config was read from, if it was read from one.
    pub stored: Option<Arc<toml::Table>>,
    /// Whether every model may play under rules that it was not trained for. Only a stored run has this.
    pub any_rules: bool,
    /// The user's own agents. Each is a [`Builder`] for one game.
    pub defined: BTreeMap<String, Arc<dyn Any + Send + Sync>>,
}

/// Where a run's folder goes.
#[derive(Clone, Debug)]
pub enum Out {
    At(PathBuf),
    Under(PathBuf),
}

impl Config {
    /// A tournament of `tricks`, `master` or `solo`.
    pub fn tournament(game: &str) -> Self {
        Self::default().game(game)
    }

    /// The solo game at every nutrient. Left to itself, it plays a newcomer and then better players. Named
    /// [`agents`](Self::agents) play as `people` and at every level, unless the [`knowledge`](Self::knowledge) is given.
    pub fn solo() -> Self {
        Self { command: Command::Solo, ..Self::tournament("solo") }
    }

    /// Two [`agents`](Self::agents) on mirrored deals, until one is known to be stronger, they are known to differ by
    /// less than the [`margin`](Self::margin), or the [`games`](Self::games) run out.
    pub fn compare(game: &str) -> Self {
        Self { command: Command::Compare, ..Self::tournament(game) }
    }

    /// A tournament in each cell of the grid that [`vary`](Self::vary) lays out, all on the same deals.
    pub fn sweep(game: &str) -> Self {
        Self { command: Command::Sweep, ..Self::tournament(game) }
    }

    /// Reads a TOML config, or the `run.toml` of a run to repeat. Paths in it are relative to it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        file::parse(path.as_ref(), &salad_base::files::read(path.as_ref(), "config", file::MAX_CONFIG_BYTES)?)
    }

    /// The game: `tricks`, `master` or `solo`.
    pub fn game(self, game: &str) -> Self {
        Self { game: Some(game.to_owned()), ..self }
    }

    /// The agents, each `name` or `name:key=value,key=value`. By default, `heuristic` in `tricks` and `naive` in the
    /// food games.
    pub fn agents<S: Into<String>>(self, agents: impl IntoIterator<Item = S>) -> Self {
        Self { agents: agents.into_iter().map(Into::into).collect(), agents_file: None, ..self }
    }

    /// Lets the `exec` agents of a [`load`](Self::load)ed file start their programs.
    pub fn allow_exec(self) -> Self {
        Self { allow_exec: true, ..self }
    }

    /// Makes `name` stand for an agent of your own in [`agents`](Self::agents). `build` makes each thread's copy.
    pub fn define<G: Game, A: Agent<G> + 'static>(
        mut self,
        name: &str,
        build: impl Fn(&G) -> A + Send + Sync + 'static,
    ) -> Self {
        let builder: Builder<G> = Arc::new(move |game| Box::new(build(game)));
        self.defined.insert(name.to_owned(), Arc::new(builder));
        self
    }

    /// The number of seats. By default, 4.
    pub fn players(self, players: usize) -> Self {
        Self { players: Some(players), ..self }
    }

    /// How many games to play, rounded up to whole rotations. By default, 10,000.
    pub fn games(self, games: u64) -> Self {
        Self { games: Some(games), ..self }
    }

    /// The seed of every deal. By default, a fresh one below 2^53.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// How many threads play. By default, one a core. It changes no result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Plays only these hands of `tricks`.
    pub fn hands<S: Into<String>>(self, hands: impl IntoIterator<Item = S>) -> Self {
        Self { hands: hands.into_iter().map(Into::into).collect(), ..self }
    }

    /// The file of foods for `master` and `solo`.
    pub fn deck(self, path: impl Into<PathBuf>) -> Self {
        Self { deck: Some(path.into()), deck_name: None, deck_content: None, ..self }
    }

    /// Plays with these foods, in place of a [`deck`](Self::deck) file and any options for reading it.
    pub fn foods(self, deck: &Deck) -> Self {
        let reading = DeckOptions::default().any_values();
        Self { deck_content: Some(decks::to_csv(deck)), reading, sample: None, ..self.deck(DECK) }
    }

    /// Which column of the deck's table is the `name` or a nutrient, by its header or its number from 1.
    pub fn column(self, field: &str, header: &str) -> Self {
        Self { reading: self.reading.column(field, header), ..self }
    }

    /// The sheet of the deck's workbook.
    pub fn sheet(self, name: &str) -> Self {
        Self { reading: self.reading.sheet(name), ..self }
    }

    /// How to read the [`deck`](Self::deck), in place of any [`column`](Self::column) or [`sheet`](Self::sheet) so far.
    pub fn deck_options(self, options: DeckOptions) -> Self {
        Self { reading: options, ..self }
    }

    /// How to read the deck at `path`. A stored run's copy of its deck has been accepted once, so its values stand.
    pub fn reading_of(&self, path: &Path) -> DeckOptions {
        let is_copy = self.stored.is_some() && path.with_file_name(OPTIONS).exists();
        if is_copy { self.reading.clone().any_values() } else { self.reading.clone() }
    }

    /// Plays with this many of the table's foods, drawn by the seed.
    pub fn sample(mut self, foods: usize) -> Self {
        self.sample = Some(foods);
        self
    }

    /// Plays only this part, from 1, of so many. [`Run::merge`](crate::run::Run::merge) joins them.
    pub fn shard(self, part: u64, parts: u64) -> Result<Self, Error> {
        Ok(Self { shard: Some(Shard::new(part, parts)?), ..self })
    }

    /// What the seats know about food: one level for a tournament, or any number for [`solo`](Self::solo).
    /// By default, `people`.
    pub fn knowledge(self, levels: impl IntoIterator<Item = Knowledge>) -> Self {
        self.sources(levels.into_iter().map(Source::from))
    }

    /// Adds the profile in this file to the [`knowledge`](Self::knowledge).
    pub fn profile(mut self, path: impl Into<PathBuf>) -> Self {
        self.knowledge.push(Source::File(path.into()));
        self
    }

    pub fn sources(self, knowledge: impl IntoIterator<Item = Source>) -> Self {
        Self { knowledge: knowledge.into_iter().collect(), ..self }
    }

    /// The nutrient of the solo game: one for a tournament, or any number for [`solo`](Self::solo).
    pub fn nutrients(self, nutrients: impl IntoIterator<Item = NutrientRule>) -> Self {
        Self { nutrients: nutrients.into_iter().collect(), ..self }
    }

    /// Starts from an embedded rule set, which may also set the game and the number of players. Any rule key that
    /// is set changes it further.
    ///
    /// # Errors
    ///
    /// [`Subject::Rules`], if there is no such preset.
    pub fn preset(mut self, name: &str) -> Result<Self, Error> {
        let (game, preset) = games::preset(name.trim()).map_err(|error| error.about(Subject::Rules))?;
        self.game.get_or_insert_with(|| game.to_owned());
        self.rules.preset = Some((game, preset));
        Ok(self)
    }

    /// The number of seats, if the user or the preset gives one.
    pub fn seats(&self) -> Option<usize> {
        self.players.or_else(|| self.rules.preset?.1.players())
    }

    /// Sets every rule key, from a game's own type. Under the `solo` rule `choose`, the
    /// [`nutrients`](Self::nutrients) stay as they are.
    ///
    /// # Errors
    ///
    /// [`Subject::Rules`], if they are another game's.
    pub fn rules<R: RuleSet>(mut self, rules: &R) -> Result<Self, Error> {
        let refuse = |error: Error| error.about(Subject::Rules);
        let game = self.game.get_or_insert_with(|| R::GAME.to_owned());
        if game != R::GAME {
            return Err(refuse(Error::bad_input(format!("these are the rules of {}, not of {game}", R::GAME))));
        }
        for (key, value) in toml::Table::try_from(rules).map_err(|cause| refuse(Error::invalid(cause)))? {
            match key.as_str() {
                "nutrient" if value.as_str() == Some(NutrientRule::Choose.name()) => {}
                "nutrient" => self.nutrients = vec![from_value(value)?],
                _ => self.rules.replace(key, value, "the rules".to_owned()),
            }
        }
        Ok(self)
    }

    /// Sets one rule key. The value is TOML or a bare word, and a dotted key changes one entry of a table
    /// or of a hand, as in `hands.all.points.kings`.
    pub fn set(self, key: &str, value: &str) -> Result<Self, Error> {
        self.set_by("--set", key, value)
    }

    /// `flag` is what a message calls the place where the user set it.
    pub fn set_by(mut self, flag: &str, key: &str, value: &str) -> Result<Self> {
        let key = key.trim();
        let value = value.trim();
        let parsed = value.parse().unwrap_or_else(|_| toml::Value::String(value.to_owned()));
        // These two are rule keys and flags alike.
        Ok(match key {
            "deck" => self.deck(parsed.as_str().unwrap_or(value)),
            "nutrient" => self.nutrients([parsed.as_str().unwrap_or(value).parse()?]),
            "preset" => return Err(Error::bad_input(format!("{flag} takes rule keys; choose a preset with --preset"))),
            _ => {
                self.rules.set(flag, key, parsed);
                self
            }
        })
    }

    /// Adds a key to the grid, with its values between commas: a rule key, `players`, `knowledge`, an agent
    /// such as `agent.0`, or an agent's option such as `agent.0.worlds`.
    pub fn vary(mut self, key: &str, values: &str) -> Result<Self, Error> {
        let axis = Axis::new(key.trim(), values)?;
        match self.vary.iter_mut().find(|other| other.key == axis.key) {
            Some(other) => *other = axis,
            None => self.vary.push(axis),
        }
        Ok(self)
    }

    /// Takes a key out of the grid, since a flag has given it one value.
    pub fn fixed(mut self, key: &str) -> Self {
        self.vary.retain(|axis| axis.key != key);
        self
    }

    /// Whether any agent is an outside bot.
    pub fn has_programs(&self) -> bool {
        self.agents
            .iter()
            .chain(&self.tuning.check)
            .any(|agent| Spec::parse(agent).is_ok_and(|spec| spec.name == bots::NAME))
    }

    pub fn varies(&self, key: &str) -> bool {
        self.vary.iter().any(|axis| axis.key == key)
    }

    /// What a comparison goes by. By default, points in `tricks`, wins in `master` and the score in `solo`.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric: Some(metric), ..self }
    }

    /// The difference that is too small to matter in a comparison. By default 2 points, 0.01 of the wins, or 0.05
    /// of a score.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin: Some(margin), ..self }
    }

    /// How many balance figures to gather.
    pub fn figures(self, figures: Figures) -> Self {
        Self { figures: Some(figures), ..self }
    }

    /// Keeps the run in this folder. Without one, nothing is written.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(Out::At(folder.into())), ..self }
    }

    /// Keeps the run in a new folder under `parent`, named by the time and the game.
    pub fn out_under(self, parent: impl Into<PathBuf>) -> Self {
        Self { out: Some(Out::Under(parent.into())), ..self }
    }

    /// Leaves `games.csv` out of the run's folder.
    pub fn no_csv(self) -> Self {
        Self { no_csv: true, ..self }
    }

    /// Also writes every move to this file, as JSON Lines.
    pub fn log(self, path: impl Into<PathBuf>) -> Self {
        Self { log: Some(path.into()), ..self }
    }
}

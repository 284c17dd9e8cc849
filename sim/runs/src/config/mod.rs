//! What to play, as the user wrote it in a config file, in flags or in Python's keywords.
//!
//! Nothing here is checked as a whole, and no default is filled in. The module `plan` does both.

mod command;
pub mod file;
pub mod grid;
pub mod keywords;
pub mod ladder;
pub mod position;
pub mod ranges;
mod rules;
mod setting;
pub mod shard;
pub mod training;
pub mod tuning;
pub mod versions;

use std::any::Any;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use salad_agents::Agent;
use salad_base::toml::from_value;
use salad_base::{DECK, Error, OPTIONS, RUNS, Result, Subject};
use salad_engine::food::{Deck, Knowledge};
use salad_engine::solo::NutrientRule;
use salad_engine::{Game, RuleSet};
use salad_play::bots;
use salad_play::games;
use salad_play::spec::{Builder, Spec};
use salad_stats::summary::Metric;
use salad_tables::decks::{self, DeckOptions};
use salad_tables::profiles::KnowledgeSource;
use serde::{Deserialize, Serialize};

pub use self::command::{Command, Job};
use self::grid::Axis;
use self::ladder::Ladder;
pub use self::setting::{DeckNotices, DeckSource, Setting};
use self::shard::Shard;
use self::versions::Versions;

/// How many balance figures a tournament gathers. They describe the game itself, such as each seat's advantage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Figures {
    /// Only the standings.
    None,
    /// All of them. The figures of single cards and foods come from a sample of the deals, and a sweep has none.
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
    #[doc(hidden)]
    pub job: Job,
    #[doc(hidden)]
    pub setting: Setting,
    #[doc(hidden)]
    pub lineup: AgentLineup,
    #[doc(hidden)]
    pub run: RunOptions,
    pub(crate) stored: StoredRun,
}

/// The agents of a run, and what building them takes.
#[derive(Clone, Debug, Default)]
pub struct AgentLineup {
    /// Each as the user wrote it, such as `mc:worlds=64`.
    pub agents: Vec<String>,
    /// The config file that named the agents. Their paths are relative to it, and its author may not be the user.
    pub file: Option<PathBuf>,
    /// Whether that file may start outside programs.
    pub allow_exec: bool,
    /// Where to read each `model=` instead, if the path that the user wrote is on another machine.
    pub(crate) model_files: BTreeMap<String, PathBuf>,
    /// The user's own agents, by name. Each is a [`Builder`] for one game.
    pub(crate) defined: BTreeMap<String, Arc<dyn Any + Send + Sync>>,
}

/// The options of the commands that play tournaments: how much is played and measured, and where the results go.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    pub games: Option<u64>,
    pub seed: Option<u64>,
    pub threads: Option<usize>,
    pub shard: Option<Shard>,
    /// The grid: each key of `--vary`, with the values to try for it.
    pub vary: Vec<Axis>,
    pub figures: Option<Figures>,
    pub ladder: Option<Ladder>,
    /// Whether a sweep or a tuning checks its conclusion with a second, unlike player.
    pub second_player: Option<bool>,
    pub metric: Option<Metric>,
    pub margin: Option<f64>,
    pub out: Option<Out>,
    pub log: Option<PathBuf>,
    pub no_csv: bool,
    pub json: bool,
}

/// What is known of the stored run that a config repeats or goes on with. A user writes none of this.
#[derive(Clone, Debug, Default)]
pub(crate) struct StoredRun {
    /// The whole `run.toml` that the config was read from.
    pub options: Option<Arc<toml::Table>>,
    /// The versions of the engine, the agents and the models that the run was played with.
    pub versions: Option<Versions>,
    /// Whether every model may play under rules that it was not trained for, as earlier releases allowed.
    pub any_rules: bool,
    /// Whether the games have all been played, so that no model or outside program need be at hand.
    pub is_played: bool,
}

/// Where a run's folder goes.
#[derive(Clone, Debug)]
pub enum Out {
    At(PathBuf),
    /// In a new folder inside this one.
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
        Self { job: Job::Plain(Command::Solo), ..Self::tournament("solo") }
    }

    /// Two [`agents`](Self::agents), which play each deal twice and swap seats in between. The run ends when one is
    /// known to be stronger, when they are known to differ by less than the [`margin`](Self::margin), or when the
    /// [`games`](Self::games) run out.
    pub fn compare(game: &str) -> Self {
        Self { job: Job::Plain(Command::Compare), ..Self::tournament(game) }
    }

    /// A tournament for each combination of the values given to [`vary`](Self::vary), all on the same deals.
    pub fn sweep(game: &str) -> Self {
        Self { job: Job::Plain(Command::Sweep), ..Self::tournament(game) }
    }

    /// Reads a TOML config, or the `run.toml` of a run to repeat. Paths in it are relative to it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        file::parse(path.as_ref(), &salad_base::files::read(path.as_ref(), "config", file::MAX_CONFIG_BYTES)?)
    }

    /// The game: `tricks`, `master` or `solo`.
    pub fn game(self, game: &str) -> Self {
        self.with(|config| config.setting.game = Some(game.to_owned()))
    }

    /// The agents, each `name` or `name:key=value,key=value`. By default, `heuristic` in `tricks` and `naive` in the
    /// food games.
    pub fn agents<S: Into<String>>(self, agents: impl IntoIterator<Item = S>) -> Self {
        self.agents_from(agents.into_iter().map(Into::into).collect(), None)
    }

    /// Lets the `exec` agents of a [`load`](Self::load)ed file start their programs.
    pub fn allow_exec(self) -> Self {
        self.with(|config| config.lineup.allow_exec = true)
    }

    /// Makes `name` stand for an agent of your own in [`agents`](Self::agents). `build` makes each thread's copy.
    pub fn define<G: Game, A: Agent<G> + 'static>(
        mut self,
        name: &str,
        build: impl Fn(&G) -> A + Send + Sync + 'static,
    ) -> Self {
        let builder: Builder<G> = Arc::new(move |game| Box::new(build(game)));
        self.lineup.defined.insert(name.to_owned(), Arc::new(builder));
        self
    }

    /// The number of seats. By default, 4.
    pub fn players(self, players: usize) -> Self {
        self.with(|config| config.setting.players = Some(players))
    }

    /// How many games to play, rounded up so that the last deal is played with the agents in every position. By
    /// default, 10,000.
    pub fn games(self, games: u64) -> Self {
        self.with(|config| config.run.games = Some(games))
    }

    /// The seed of every deal. By default, a fresh one below 2^53.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|config| config.run.seed = Some(seed))
    }

    /// How many threads play. By default, one a core. It changes no result.
    pub fn threads(self, threads: usize) -> Self {
        self.with(|config| config.run.threads = Some(threads))
    }

    /// Plays only these hands of `tricks`.
    pub fn hands<S: Into<String>>(self, hands: impl IntoIterator<Item = S>) -> Self {
        self.with(|config| config.setting.hands = hands.into_iter().map(Into::into).collect())
    }

    /// The file of foods for `master` and `solo`.
    pub fn deck(mut self, path: impl Into<PathBuf>) -> Self {
        self.setting.deck = DeckSource { path: Some(path.into()), name: None, content: None, ..self.setting.deck };
        self
    }

    /// Plays with these foods, in place of a [`deck`](Self::deck) file and any options for reading it.
    pub fn foods(self, deck: &Deck) -> Self {
        let mut config = self.deck(DECK).deck_options(DeckOptions::default().any_values());
        config.setting.deck.content = Some(decks::to_csv(deck));
        config.setting.deck.sample = None;
        config
    }

    /// Which column of the deck's table is the `name` or a nutrient, by its header or its number from 1.
    pub fn column(self, field: &str, header: &str) -> Self {
        self.with(|config| config.setting.deck.reading = config.setting.deck.reading.clone().column(field, header))
    }

    /// The sheet of the deck's workbook.
    pub fn sheet(self, name: &str) -> Self {
        self.with(|config| config.setting.deck.reading = config.setting.deck.reading.clone().sheet(name))
    }

    /// How to read the [`deck`](Self::deck), in place of any [`column`](Self::column) or [`sheet`](Self::sheet) so far.
    pub fn deck_options(self, options: DeckOptions) -> Self {
        self.with(|config| config.setting.deck.reading = options)
    }

    /// Plays with this many of the table's foods, drawn by the seed.
    pub fn sample(self, foods: usize) -> Self {
        self.with(|config| config.setting.deck.sample = Some(foods))
    }

    /// Splits the run into `parts`, and plays only one `part`, counted from 1. [`Run::merge`](crate::run::Run::merge)
    /// joins the parts.
    pub fn shard(self, part: u64, parts: u64) -> Result<Self, Error> {
        Shard::new(part, parts).map(|shard| self.with(|config| config.run.shard = Some(shard)))
    }

    /// What the seats know about food: one level for a tournament, or any number for [`solo`](Self::solo).
    /// By default, `people`.
    pub fn knowledge(self, levels: impl IntoIterator<Item = Knowledge>) -> Self {
        self.sources(levels.into_iter().map(KnowledgeSource::from))
    }

    /// Adds the profile in this file to the [`knowledge`](Self::knowledge).
    pub fn profile(self, path: impl Into<PathBuf>) -> Self {
        self.with(|config| config.setting.knowledge.push(KnowledgeSource::File(path.into())))
    }

    /// The nutrient of the solo game: one for a tournament, or any number for [`solo`](Self::solo).
    pub fn nutrients(self, nutrients: impl IntoIterator<Item = NutrientRule>) -> Self {
        self.with(|config| config.setting.nutrients = nutrients.into_iter().collect())
    }

    /// Starts from an embedded rule set, which may also set the game and the number of players. Any rule key that
    /// is set changes it further.
    ///
    /// # Errors
    ///
    /// [`Subject::Rules`], if there is no such preset.
    pub fn preset(mut self, name: &str) -> Result<Self, Error> {
        let (game, preset) = games::preset(name.trim()).map_err(|error| error.about(Subject::Rules))?;
        self.setting.game.get_or_insert_with(|| game.to_owned());
        self.setting.rules.preset = Some((game, preset));
        Ok(self)
    }

    /// Sets every rule key, from a game's own type. Under the `solo` rule `choose`, the
    /// [`nutrients`](Self::nutrients) stay as they are.
    ///
    /// # Errors
    ///
    /// [`Subject::Rules`], if they are another game's.
    pub fn rules<R: RuleSet>(mut self, rules: &R) -> Result<Self, Error> {
        let refuse = |error: Error| error.about(Subject::Rules);
        let game = self.setting.game.get_or_insert_with(|| R::GAME.to_owned());
        if game != R::GAME {
            return Err(refuse(Error::bad_input(format!("these are the rules of {}, not of {game}", R::GAME))));
        }
        for (key, value) in toml::Table::try_from(rules).map_err(|cause| refuse(Error::invalid(cause)))? {
            match key.as_str() {
                "nutrient" if value.as_str() == Some(NutrientRule::Choose.name()) => {}
                "nutrient" => self.setting.nutrients = vec![from_value(value)?],
                _ => self.setting.rules.replace(key, value, "the rules".to_owned()),
            }
        }
        Ok(self)
    }

    /// Sets one rule key. The value is TOML or a bare word, and a dotted key changes one entry of a table
    /// or of a hand, as in `hands.all.points.kings`.
    pub fn set(self, key: &str, value: &str) -> Result<Self, Error> {
        self.set_by("--set", key, value)
    }

    /// Adds a key to the grid, with its values between commas: a rule key, `players`, `knowledge`, an agent
    /// such as `agent.0`, or an agent's option such as `agent.0.worlds`.
    pub fn vary(self, key: &str, values: &str) -> Result<Self, Error> {
        Ok(self.with_axis(Axis::new(key.trim(), values)?))
    }

    /// What a comparison goes by. By default, points in `tricks`, wins in `master` and the score in `solo`.
    pub fn metric(self, metric: Metric) -> Self {
        self.with(|config| config.run.metric = Some(metric))
    }

    /// The difference that is too small to matter in a comparison. By default 2 points, 0.01 of the wins, or 0.05
    /// of a score.
    pub fn margin(self, margin: f64) -> Self {
        self.with(|config| config.run.margin = Some(margin))
    }

    /// How many balance figures to gather.
    pub fn figures(self, figures: Figures) -> Self {
        self.with(|config| config.run.figures = Some(figures))
    }

    /// Keeps the run in this folder. Without one, nothing is written.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        self.with(|config| config.run.out = Some(Out::At(folder.into())))
    }

    /// Leaves `games.csv` out of the run's folder.
    pub fn no_csv(self) -> Self {
        self.with(|config| config.run.no_csv = true)
    }

    /// Also writes every move to this file, as JSON Lines.
    pub fn log(self, path: impl Into<PathBuf>) -> Self {
        self.with(|config| config.run.log = Some(path.into()))
    }
}

/// For this project's own crates.
#[doc(hidden)]
impl Config {
    /// The config after a `change`.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn command(&self) -> Command {
        self.job.command()
    }

    /// The same config for `command`. It is an error if the config has the options of another command.
    pub fn for_command(mut self, command: Command) -> Result<Self> {
        self.job.set_command(command).map(|()| self)
    }

    /// Replaces the agents. `file` is the config file that named them, if any.
    pub fn agents_from(self, agents: Vec<String>, file: Option<PathBuf>) -> Self {
        Self { lineup: AgentLineup { agents, file, ..self.lineup }, ..self }
    }

    /// Replaces the knowledge, with levels or profiles.
    pub fn sources(self, knowledge: impl IntoIterator<Item = KnowledgeSource>) -> Self {
        self.with(|config| config.setting.knowledge = knowledge.into_iter().collect())
    }

    /// Lets every model play under rules that it was not trained for.
    pub fn under_any_rules(self) -> Self {
        self.with(|config| config.stored.any_rules = true)
    }

    /// Replaces every key of `--vary`.
    pub fn grid(self, axes: Vec<Axis>) -> Self {
        self.with(|config| config.run.vary = axes)
    }

    /// Adds a key to the grid, or gives it other values.
    fn with_axis(mut self, axis: Axis) -> Self {
        match self.run.vary.iter_mut().find(|other| other.key == axis.key) {
            Some(other) => *other = axis,
            None => self.run.vary.push(axis),
        }
        self
    }

    /// Takes a key out of the grid, since a flag has given it one value.
    pub fn fixed(self, key: &str) -> Self {
        self.with(|config| config.run.vary.retain(|axis| axis.key != key))
    }

    /// Keeps the run in a new folder under `parent`, named by the time and the game.
    pub fn out_under(self, parent: impl Into<PathBuf>) -> Self {
        self.with(|config| config.run.out = Some(Out::Under(parent.into())))
    }

    /// Where the folder goes, for a command that always has one.
    pub fn out_or_usual(&self) -> Out {
        self.run.out.clone().unwrap_or_else(|| Out::Under(RUNS.into()))
    }

    /// Does what [`set`](Self::set) does. `flag` is what a message calls the place where the user set the key.
    pub fn set_by(self, flag: &str, key: &str, value: &str) -> Result<Self> {
        let key = key.trim();
        let value = value.trim();
        let parsed = rules::typed_value(value);
        Ok(match key {
            // These two are rule keys and flags alike.
            "deck" => self.deck(parsed.as_str().unwrap_or(value)),
            "nutrient" => self.nutrients([parsed.as_str().unwrap_or(value).parse()?]),
            "preset" => return Err(Error::bad_input(format!("{flag} takes rule keys; choose a preset with --preset"))),
            _ => self.with(|config| config.setting.rules.set(flag, key, parsed)),
        })
    }

    pub fn game_name(&self) -> Option<&str> {
        self.setting.game.as_deref()
    }

    pub fn varies(&self, key: &str) -> bool {
        self.run.vary.iter().any(|axis| axis.key == key)
    }

    /// Whether the config was read from a run's own `run.toml`.
    pub fn is_stored(&self) -> bool {
        self.stored.options.is_some()
    }

    /// Whether a second, unlike player checks the conclusion of a sweep or a tuning. That needs one agent in every
    /// seat, since a conclusion is otherwise about the agents. A stored run has a second player only if it began with one.
    pub fn has_second_player(&self) -> bool {
        let across = if let Job::Tune(options) = &self.job { &options.across[..] } else { &[] };
        let mut varied = self.run.vary.iter().chain(across).flat_map(Axis::keys);
        self.run.second_player.unwrap_or(!self.is_stored())
            && self.lineup.agents.iter().all_equal()
            && !varied.any(|key| key.starts_with("agent"))
    }

    /// Whether any agent is an outside bot, which is another program.
    pub fn has_programs(&self) -> bool {
        let checkers = if let Job::Tune(options) = &self.job { &options.check[..] } else { &[] };
        let mut agents = self.lineup.agents.iter().chain(checkers);
        agents.any(|agent| Spec::parse(agent).is_ok_and(|spec| spec.name == bots::NAME))
    }

    /// In a playtest, the name of each `person` among the agents.
    pub fn people(&self) -> &[String] {
        if let Job::Playtest(people) = &self.job { people } else { &[] }
    }

    /// How to read the deck at `path`. A stored run's copy of its deck has been accepted once, so its values stand.
    pub fn reading_of(&self, path: &Path) -> DeckOptions {
        let reading = self.setting.deck.reading.clone();
        let is_copy = self.stored.options.is_some() && path.with_file_name(OPTIONS).exists();
        if is_copy { reading.any_values() } else { reading }
    }

    /// The file of the deck, and the files of the profiles.
    pub fn files(&self) -> (Option<PathBuf>, Vec<PathBuf>) {
        let profiles = self.setting.knowledge.iter().filter_map(|source| match source {
            KnowledgeSource::File(path) => Some(path.clone()),
            KnowledgeSource::BuiltIn(_) => None,
        });
        (self.setting.deck.path.clone(), profiles.collect())
    }
}

//! The flags that commands share, and how they change a config.

use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use salad_base::count::parse_count;
use salad_base::{RUNS, Result};
use salad_engine::internal::nearest;
use salad_engine::solo::NutrientRule;
use salad_play::games::{self, SimGame};
use salad_play::roster::parse_budget;
use salad_play::session::judge::{Judge, JudgePolicy};
use salad_runs::config::ladder::Ladder;
use salad_runs::config::shard::Shard;
use salad_runs::config::{Config, DeckSource, Figures};
use salad_tables::decks::{Decimal, DeckOptions};
use salad_tables::profiles::KnowledgeSource;
use serde::de::DeserializeOwned;

// The headings under which `--help` groups the flags.
pub(super) const GAME: &str = "The game";
pub(super) const RUN: &str = "The run";
const READING: &str = "Reading a deck";
pub(super) const OUTPUT: &str = "Output";

/// The config file, and changes to the rules.
#[derive(Debug, Args)]
pub(super) struct RuleFlags {
    /// In master and solo, a CSV, TSV or XLSX table of foods; salad deck shows how it is read [default: 60 plant foods]
    #[arg(long, value_name = "FILE", help_heading = GAME)]
    deck: Option<PathBuf>,

    /// Start from a named set of rules, such as hearts; salad rules lists them
    #[arg(long, value_name = "NAME", help_heading = GAME)]
    preset: Option<String>,

    /// Change one rule, as in slough=0, points.kings=100 or hands.all.points.kings=20; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value, help_heading = GAME)]
    set: Vec<(String, String)>,

    /// A TOML file with the game, agents, rules and flags, or the run.toml of a run to repeat. The command
    /// line overrides it
    #[arg(long, value_name = "FILE", help_heading = GAME)]
    pub(super) config: Option<PathBuf>,

    #[command(flatten)]
    reading: DeckFlags,
}

#[derive(Debug, Default, Args)]
pub(super) struct DeckFlags {
    /// Say which column holds the name or a nutrient, by its header or number, as in calorie="Energie (kcal)"; may be repeated
    #[arg(long, value_name = "FIELD=HEADER", help_heading = READING)]
    column: Vec<String>,

    /// The unit of a nutrient's numbers, as in calorie=kJ or fiber=mg; may be repeated
    #[arg(long, value_name = "FIELD=UNIT", help_heading = READING)]
    unit: Vec<String>,

    /// Which sheet of an XLSX workbook to read
    #[arg(long, value_name = "NAME", help_heading = READING)]
    sheet: Option<String>,

    /// Use only this many of the table's foods, picked at random; --seed fixes which
    #[arg(long, value_name = "N", help_heading = READING)]
    pub(super) sample: Option<usize>,

    /// Whether decimals follow a point or a comma, for a table in which numbers such as 1,234 could be either
    #[arg(long, help_heading = READING, hide_possible_values = true, value_name = "point|comma")]
    #[arg(value_parser = one_of::<Decimal>(&["point", "comma"]))]
    decimal: Option<Decimal>,

    /// The character set of a text file that is not UTF-8, as in windows-1250
    #[arg(long, value_name = "NAME", help_heading = READING)]
    encoding: Option<String>,

    /// Accept the table even if most foods' calories do not fit their nutrients, as with invented foods
    #[arg(long, help_heading = READING, overrides_with = "any_values")]
    any_values: bool,
}

impl DeckFlags {
    pub(super) fn options(self) -> DeckOptions {
        let mut options = DeckOptions::choosing(self.column, self.unit);
        options = self.sheet.as_deref().into_iter().fold(options, DeckOptions::sheet);
        options = self.decimal.into_iter().fold(options, DeckOptions::decimal);
        options = self.encoding.as_deref().into_iter().fold(options, DeckOptions::encoding);
        if self.any_values { options.any_values() } else { options }
    }
}

impl RuleFlags {
    /// Removes and returns the flags for reading a table of foods. `salad fit` applies these flags to its table of
    /// people's guesses, and not to the deck. `--sample` and `--any-values` stay in place for the deck.
    pub(super) fn take_reading(&mut self) -> DeckOptions {
        let left =
            DeckFlags { sample: self.reading.sample, any_values: self.reading.any_values, ..DeckFlags::default() };
        std::mem::replace(&mut self.reading, left).options()
    }

    pub(super) fn config(self) -> Result<Config> {
        self.file().and_then(|config| self.apply(config))
    }

    /// The config as `--config` gives it, before any other flag changes it.
    pub(super) fn file(&self) -> Result<Config> {
        self.config.as_ref().map_or_else(|| Ok(Config::default()), Config::load)
    }

    pub(super) fn apply(self, mut config: Config) -> Result<Config> {
        config = self.preset.iter().map(String::as_str).try_fold(config, Config::preset)?;
        for (key, value) in &self.set {
            config = config.fixed(key).set(key, value)?;
        }
        // `--deck` replaces the config's deck, so the config's options for reading that deck no longer apply.
        let deck = &mut config.setting.deck;
        if self.deck.is_some() && deck.path.is_some() {
            *deck = DeckSource::default();
        }
        deck.sample = self.reading.sample.or(deck.sample);
        deck.reading = self.reading.options().over(deck.reading.clone());
        Ok(given(config, self.deck, |config, deck| config.fixed("deck").deck(deck)))
    }
}

/// Who sits at the table, and what they play.
#[derive(Debug, Args)]
pub(super) struct TableFlags {
    /// Seats at the table: 4 to 8 in tricks under the default rules, 2 to 5 in master [default: 4]
    #[arg(long, value_name = "N", help_heading = GAME)]
    players: Option<usize>,

    #[command(flatten)]
    play: PlayFlags,
}

impl TableFlags {
    pub(super) fn apply(self, config: Config) -> Config {
        self.play.apply(given(config, self.players, |config, players| config.fixed("players").players(players)))
    }
}

/// What is played at a table of any size, and what its players know.
#[derive(Debug, Args)]
pub(super) struct PlayFlags {
    /// In tricks, play only this hand; may be repeated
    #[arg(long, value_name = "NAME", help_heading = GAME)]
    hand: Vec<String>,

    /// In master and solo, how well the players know food: people (as in published studies), a level (blind, novice,
    /// casual, keen, expert, perfect), a sigma (the size of their errors; casual is 0.5), or a .toml profile from
    /// salad fit or salad quiz [default: people]
    #[arg(long, value_name = "K", value_delimiter = ',', value_parser = trimmed::<KnowledgeSource>, help_heading = GAME, allow_negative_numbers = true)]
    knowledge: Vec<KnowledgeSource>,

    /// In solo, sort foods by calorie, protein, carbohydrate or fiber; choose lets the player pick [default: choose]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = trimmed::<NutrientRule>, help_heading = GAME)]
    nutrient: Vec<NutrientRule>,
}

impl PlayFlags {
    pub(super) fn apply(self, mut config: Config) -> Config {
        config = given(config, listed(self.hand), Config::hands);
        config = given(config, listed(self.knowledge), |config, levels| config.fixed("knowledge").sources(levels));
        given(config, listed(self.nutrient), |config, nutrients| config.fixed("nutrient").nutrients(nutrients))
    }
}

/// The values to vary. Every combination of them is one setting.
#[derive(Debug, Args)]
pub(super) struct GridFlags {
    /// Values to try for a rule key, players, knowledge, an agent (agent.0) or its option (agent.0.handicap). 3..8 is a range,
    /// and 0..100:5 has steps of 5; may be repeated
    #[arg(long, value_name = "KEY=A,B", value_parser = key_and_value, help_heading = GAME)]
    vary: Vec<(String, String)>,
}

impl GridFlags {
    pub(super) fn apply(self, config: Config) -> Result<Config> {
        for (index, (key, _)) in self.vary.iter().enumerate() {
            let twice = self.vary[..index].iter().any(|(other, _)| other == key);
            salad_base::require!(!twice, "--vary {key} is given twice; list all of its values at once");
        }
        self.vary.iter().try_fold(config, |config, (key, values)| config.vary(key, values))
    }
}

#[derive(Debug, Args)]
pub(super) struct FigureFlags {
    /// How much to measure about the game itself, beyond who wins; sampled measures each card and food on only some
    /// deals, which is faster [default: sampled]
    #[arg(long, help_heading = OUTPUT, value_parser = one_of::<Figures>(&["none", "sampled", "all"]))]
    figures: Option<Figures>,

    #[command(flatten)]
    ladder: LadderFlag,
}

impl FigureFlags {
    pub(super) fn apply(self, config: Config) -> Config {
        given(self.ladder.apply(config), self.figures, Config::figures)
    }
}

#[derive(Debug, Args)]
pub(super) struct LadderFlag {
    /// Also measure how much skill counts, by playing agents from random up to heuristic (quick), mc (search) or the
    /// embedded model (learned) [default: none in a tournament; else learned in tricks, and quick in the food games]
    #[arg(long, help_heading = OUTPUT, value_parser = one_of::<Ladder>(Ladder::WORDS))]
    ladder: Option<Ladder>,
}

impl LadderFlag {
    pub(super) fn apply(self, config: Config) -> Config {
        config.with(|config| config.run.ladder = self.ladder.or(config.run.ladder))
    }
}

#[derive(Debug, Args)]
pub(super) struct SecondPlayerFlag {
    /// Do not check the conclusion with a second agent, which plays unlike the first
    #[arg(long, help_heading = RUN)]
    no_second_player: bool,
}

impl SecondPlayerFlag {
    pub(super) fn apply(self, config: Config) -> Config {
        if self.no_second_player { config.with(|config| config.run.second_player = Some(false)) } else { config }
    }
}

#[derive(Debug, Args)]
pub(super) struct CoachFlags {
    /// How many simulated endings to judge each move by [default: for a hint, as many as take about a second]
    #[arg(long, value_name = "N", value_parser = parse_budget, allow_negative_numbers = true)]
    pub(super) worlds: Option<u32>,

    /// The agent for the simulated endings [default: learned in tricks, if trained for the rules; else heuristic]
    #[arg(long)]
    pub(super) policy: Option<JudgePolicy>,
}

impl CoachFlags {
    pub(super) fn judge<G: SimGame>(&self, game: &G) -> Result<Judge> {
        Judge::new(game, self.policy, self.worlds)
    }
}

/// The flags of every command that plays games.
#[derive(Debug, Args)]
pub(super) struct RunFlags {
    /// The same seed gives the same results [default: a fresh one, printed and saved]
    #[arg(long, value_name = "S", help_heading = RUN, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Threads to play on; it changes no result [default: all cores]
    #[arg(long, value_name = "T", help_heading = RUN, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// Let a config file start the outside programs that its exec agents name
    #[arg(long, help_heading = RUN)]
    allow_exec: bool,
}

impl RunFlags {
    pub(super) fn apply(self, mut config: Config) -> Config {
        config = given(config, self.seed, Config::seed);
        config = given(config, self.threads, Config::threads);
        if self.allow_exec { config.allow_exec() } else { config }
    }
}

/// The flags of every command that plays games in bulk.
#[derive(Debug, Args)]
pub(super) struct BulkFlags {
    /// Games to play, as in 50000, 50k, 2M or 1e6; solo and sweep play this many in each setting, and compare at most this many [default: 10000]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = RUN, allow_negative_numbers = true)]
    games: Option<u64>,

    #[command(flatten)]
    run: RunFlags,

    /// Split the run into N parts and play only part I, as in 1/4; salad merge joins the parts
    #[arg(long, value_name = "I/N", help_heading = RUN)]
    shard: Option<Shard>,

    /// The run's folder [default: a new one under results/runs]
    #[arg(long, value_name = "DIR", help_heading = OUTPUT)]
    out: Option<PathBuf>,

    /// Keep the summary only, without games.csv
    #[arg(long, help_heading = OUTPUT)]
    no_csv: bool,

    /// Also write every move, as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    log: Option<PathBuf>,

    /// Print the summary as JSON, in place of the tables
    #[arg(long, help_heading = OUTPUT)]
    json: bool,
}

impl BulkFlags {
    pub(super) fn apply(self, mut config: Config) -> Config {
        config = given(self.run.apply(config), self.games, Config::games);
        config = given(config.out_under(RUNS), self.out, Config::out);
        config = given(config, self.log, Config::log);
        config.run.shard = self.shard.or(config.run.shard);
        config.run.no_csv |= self.no_csv;
        config.run.json |= self.json;
        config
    }
}

/// Reads `words` as the game and then the agents. If the config already names the game, the words may start with an
/// agent. A first word that is close to a game's name still counts as a game, so that the error says it is misspelt.
pub(super) fn game_and_agents(mut config: Config, mut words: Vec<String>) -> Config {
    if words.first().is_some_and(|first| config.setting.game.is_none() || nearest(first, &games::names()).is_some()) {
        config = config.game(&words.remove(0));
    }
    given(config, listed(words), Config::agents)
}

/// A parser that takes one of `words`, and reads it as a config file would. The library's own types do not implement
/// clap's traits, because that would tie their users to clap's version.
pub(super) fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    words: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(|word| toml::Value::from(word).try_into())
}

/// Parses one item of a comma-separated list, and ignores any spaces round the item.
pub(super) fn trimmed<T: FromStr>(text: &str) -> Result<T, T::Err> {
    text.trim().parse()
}

pub(super) fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in slough=0")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

/// Applies `set` to the config if the flag was given.
pub(super) fn given<T>(config: Config, value: Option<T>, set: impl FnOnce(Config, T) -> Config) -> Config {
    match value {
        Some(value) => set(config, value),
        None => config,
    }
}

/// `None` for a list that the user left empty.
pub(super) fn listed<T>(list: Vec<T>) -> Option<Vec<T>> {
    Some(list).filter(|list| !list.is_empty())
}

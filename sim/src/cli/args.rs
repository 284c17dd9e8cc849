//! The command line, and how it turns into a config.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use salad::engine::food::Knowledge;
use salad::engine::internal::nearest;
use salad::engine::solo::NutrientRule;
use salad::internal::{Command, GAMES, parse_count};
use salad::{Config, Error};

const RUNS: &str = "results/runs";

/// A laboratory for the card games Salad and Salad Master
#[derive(Debug, Parser)]
#[command(name = "salad", version, max_term_width = 100, after_help = include_str!("help/main.txt"))]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Subcommands,
}

#[derive(Debug, Subcommand)]
enum Subcommands {
    /// Play agents against each other, on the same deals in every seat
    #[command(after_help = concat!(include_str!("help/agents.txt"), include_str!("help/tournament.txt")))]
    #[command(
        override_usage = "salad tournament [OPTIONS] <GAME> [AGENT]...\n       salad tournament --config <FILE> [OPTIONS] [AGENT]..."
    )]
    Tournament {
        /// The game (tricks, master or solo), then the agents. The last agent fills the seats that are left
        #[arg(value_name = "GAME AGENT")]
        words: Vec<String>,

        /// Seats at the table: 4 to 8 in tricks, 2 to 5 in master [default: 4]
        #[arg(long, value_name = "N", help_heading = GAME)]
        players: Option<usize>,

        /// In tricks, play only this hand; may be repeated
        #[arg(long, value_name = "NAME", help_heading = GAME)]
        hand: Vec<String>,

        /// In master and solo, how well the seats know food: blind, novice, casual, keen, expert, perfect, or
        /// a sigma [default: casual]
        #[arg(long, value_name = "K", value_delimiter = ',', help_heading = GAME, allow_negative_numbers = true)]
        knowledge: Vec<Knowledge>,

        /// In solo, the nutrient: choose, calorie, protein, carbohydrate or fiber [default: choose]
        #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = GAME)]
        nutrient: Vec<NutrientRule>,

        #[command(flatten)]
        bulk: Bulk,
    },

    /// Measure how often each title of solo Salad Master is earned, by knowledge and nutrient
    #[command(after_help = concat!(include_str!("help/agents.txt"), include_str!("help/solo.txt")))]
    Solo {
        /// The agents, which all play the same deals [default: heuristic]
        #[arg(value_name = "AGENT")]
        agents: Vec<String>,

        /// Levels or sigmas, as in keen,0.3 [default: blind,novice,casual,keen,expert,perfect]
        #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = GAME, allow_negative_numbers = true)]
        knowledge: Vec<Knowledge>,

        /// Nutrients; choose is the real game [default: choose,calorie,protein,carbohydrate,fiber]
        #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = GAME)]
        nutrient: Vec<NutrientRule>,

        #[command(flatten)]
        bulk: Bulk,
    },
}

const GAME: &str = "The game";
const RUN: &str = "The run";
const OUTPUT: &str = "Output";

/// The flags of every command that plays games in bulk.
#[derive(Debug, Args)]
struct Bulk {
    /// In master and solo, a CSV file of foods: name, calorie, protein, carbohydrate, fiber [default: 60 plant foods]
    #[arg(long, value_name = "FILE", help_heading = GAME)]
    deck: Option<PathBuf>,

    /// Change one rule, as in slough=0 or points.kings=100; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value, help_heading = GAME)]
    set: Vec<(String, String)>,

    /// A TOML file with the game, agents, rules and flags, or the run.toml of a run to repeat. The command
    /// line overrides it
    #[arg(long, value_name = "FILE", help_heading = GAME)]
    config: Option<PathBuf>,

    /// Games to play, as in 50000, 50k, 2M or 1e6; for the solo command, in each cell [default: 10000]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = RUN, allow_negative_numbers = true)]
    games: Option<u64>,

    /// The same seed gives the same results [default: a fresh one, printed and saved]
    #[arg(long, value_name = "S", help_heading = RUN, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Threads to play on; it changes no result [default: all cores]
    #[arg(long, value_name = "T", help_heading = RUN, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// Let exec agents that come from a config file start their programs
    #[arg(long, help_heading = RUN)]
    allow_exec: bool,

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

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in slough=0")?;
    Ok((key.to_owned(), value.to_owned()))
}

impl Cli {
    /// What to play, and whether to print JSON.
    pub(crate) fn config(self) -> Result<(Config, bool), Error> {
        let (Subcommands::Tournament { bulk, .. } | Subcommands::Solo { bulk, .. }) = &self.command;
        let mut config = bulk.config.as_ref().map_or_else(|| Ok(Config::default()), Config::load)?;
        for (key, value) in &bulk.set {
            config = config.set(key, value)?;
        }
        let (mut config, agents, knowledge, nutrient, bulk) = match self.command {
            Subcommands::Tournament { mut words, players, hand, knowledge, nutrient, bulk } => {
                if words.first().is_some_and(|first| config.game_name().is_none() || looks_like_a_game(first)) {
                    config = config.game(&words.remove(0));
                }
                config = given(config.command(Command::Tournament), players, Config::players);
                (given(config, listed(hand), Config::hands), words, knowledge, nutrient, bulk)
            }
            Subcommands::Solo { agents, knowledge, nutrient, bulk } => {
                let game = config.game_name().unwrap_or("solo").to_owned();
                (config.game(&game).command(Command::Solo), agents, knowledge, nutrient, bulk)
            }
        };
        config = given(config, listed(agents), Config::agents);
        config = given(config, listed(knowledge), Config::knowledge);
        config = given(config, listed(nutrient), Config::nutrients);
        config = given(config, bulk.deck, Config::deck);
        config = given(config, bulk.games, Config::games);
        config = given(config, bulk.seed, Config::seed);
        config = given(config, bulk.threads, Config::threads);
        config = given(config.out_under(RUNS), bulk.out, Config::out);
        config = given(config, bulk.log, Config::log);
        if bulk.no_csv {
            config = config.no_csv();
        }
        if bulk.allow_exec {
            config = config.allow_exec();
        }
        let json = bulk.json || config.wants_json();
        Ok((config, json))
    }
}

/// With a config that names the game, the first word may be a game or an agent. A misspelt game is a game.
fn looks_like_a_game(word: &str) -> bool {
    nearest(word, &GAMES).is_some()
}

fn given<T>(config: Config, value: Option<T>, set: impl FnOnce(Config, T) -> Config) -> Config {
    match value {
        Some(value) => set(config, value),
        None => config,
    }
}

fn listed<T>(list: Vec<T>) -> Option<Vec<T>> {
    Some(list).filter(|list| !list.is_empty())
}

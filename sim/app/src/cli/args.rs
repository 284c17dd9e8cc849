//! The commands, and the config that each one asks for.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use salad_base::Result;
use salad_base::count::parse_count;
use salad_engine::solo::NutrientRule;
use salad_runs::config::{Command, Config};
use salad_stats::summary::Metric;
use salad_tables::profiles::Source;

use super::advise::AdviseArgs;
use super::deck::DeckArgs;
use super::fit::FitArgs;
use super::flags::{
    Bulk, FigureFlags, GAME, GridFlags, RUN, RuleFlags, TableFlags, game_and_agents, given, listed, one_of, trimmed,
};
use super::lists::agent_list;
use super::play::PlayArgs;
use super::quiz::QuizArgs;
use super::record::RecordArgs;
use super::replay::ReplayArgs;
use super::train::TrainArgs;
use super::tune::{StrategyArgs, TuneArgs};

/// The end of the help of a command that takes agents.
fn with_agents(page: &str) -> String {
    format!("{}`salad agents` lists their options, and `salad rules GAME` the keys for --set.\n\n{page}", agent_list())
}

/// A laboratory for the card games Salad and Salad Master
#[derive(Debug, Parser)]
#[command(name = "salad", bin_name = "salad", version, max_term_width = 100, after_help = include_str!("help/main.txt"))]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Subcommands,
}

#[derive(Debug, Subcommand)]
pub(super) enum Subcommands {
    #[command(flatten)]
    Bulk(Box<BulkCommand>),

    /// Search for the rules that bring figures to their targets, under limits
    #[command(after_help = with_agents(include_str!("help/tune.txt")))]
    #[command(override_usage = "salad tune [OPTIONS] <GAME> [AGENT]... --vary <KEY=A,B>... --target <FIGURE=VALUE>...")]
    Tune(Box<TuneArgs>),

    /// Say what an agent does, and what each kind of decision is worth
    #[command(after_help = with_agents(include_str!("help/strategy.txt")), override_usage = "salad strategy [OPTIONS] <GAME> [AGENT]")]
    Strategy(Box<StrategyArgs>),

    /// Value the moves of a position that you have typed, with reasons
    #[command(after_help = include_str!("help/advise.txt"))]
    Advise(Box<AdviseArgs>),

    /// Take a seat yourself, with hints and a review afterwards
    #[command(after_help = with_agents(include_str!("help/play.txt")), override_usage = "salad play [OPTIONS] <GAME> [AGENT]...")]
    Play(Box<PlayArgs>),

    /// Open tables in a browser, for people with phones, and browse your runs
    #[cfg(feature = "serve")]
    Serve(super::serve::ServeArgs),

    /// Show one game of a run, move by move
    #[command(after_help = include_str!("help/replay.txt"))]
    Replay(ReplayArgs),

    /// Turn a run into one page of charts, RUN/report.html
    Report {
        /// The folder of any run, or a model from salad train
        run: PathBuf,

        /// The page's title [default: the game, and the kind of run]
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        title: Option<String>,

        /// A paragraph of your own, below the title; may be repeated
        #[arg(long, alias = "note", value_name = "TEXT", allow_hyphen_values = true)]
        notes: Vec<String>,

        /// Also write each chart as an SVG file, in this folder
        #[arg(long, value_name = "DIR")]
        charts: Option<PathBuf>,
    },

    /// Go on with a run that stopped, or extend one
    Resume {
        /// The run's folder
        run: PathBuf,

        /// The new size of the whole run
        #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
        games: Option<u64>,

        /// Threads to play on; it changes no result [default: all cores]
        #[arg(long, value_name = "T")]
        threads: Option<usize>,

        /// Let the run's exec agents start their programs
        #[arg(long)]
        allow_exec: bool,

        /// Print the summary as JSON, in place of the tables
        #[arg(long)]
        json: bool,
    },

    /// Join the shards of a run into the run that one machine would have played
    Merge {
        /// The folders of all the shards, in any order
        #[arg(required = true, value_name = "RUN")]
        shards: Vec<PathBuf>,

        /// The new run's folder [default: a new one under results/runs]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,

        /// Also join their move logs, into this file
        #[arg(long, value_name = "FILE")]
        log: Option<PathBuf>,

        /// Print the summary as JSON, in place of the tables
        #[arg(long)]
        json: bool,
    },

    /// Show how a table of foods is read
    Deck(DeckArgs),

    /// Make a knowledge profile from a table of people's guesses
    #[command(after_help = include_str!("help/fit.txt"))]
    Fit(Box<FitArgs>),

    /// Guess some foods, and learn your level and the solo titles that you can expect
    #[command(after_help = include_str!("help/quiz.txt"))]
    Quiz(Box<QuizArgs>),

    /// Train a bot, to play as learned:model=FILE
    #[command(after_help = include_str!("help/train.txt"))]
    Train(Box<TrainArgs>),

    /// Save agents' decisions as a data set, with what they saw and the value of each move
    #[command(after_help = with_agents(include_str!("help/record.txt")))]
    #[command(override_usage = "salad record [OPTIONS] <GAME> [AGENT]... --out <FILE>")]
    Record(Box<RecordArgs>),

    /// List the agents, and their options with the defaults
    Agents,

    /// Show how to play a game, its rule keys with the defaults, and the presets
    Rules {
        /// tricks, master or solo, or a preset [default: all three games]
        game: Option<String>,

        /// Print this preset, as a config
        #[arg(long, value_name = "NAME")]
        preset: Option<String>,
    },

    /// Print a script that lets a shell complete salad's commands
    #[command(after_help = include_str!("help/completions.txt"))]
    Completions {
        /// Which shell
        shell: clap_complete::Shell,
    },
}

/// The commands that start a run.
#[derive(Debug, Subcommand)]
pub(super) enum BulkCommand {
    /// Play agents against each other, on the same deals in every seat
    #[command(after_help = with_agents(include_str!("help/tournament.txt")))]
    #[command(
        override_usage = "salad tournament [OPTIONS] <GAME> [AGENT]...\n       salad tournament --config <FILE> [OPTIONS] [AGENT]..."
    )]
    Tournament {
        #[command(flatten)]
        tournament: TournamentArgs,

        #[command(flatten)]
        figures: FigureFlags,
    },

    /// Measure how often each title of solo Salad Master is earned, by knowledge and nutrient
    #[command(after_help = with_agents(include_str!("help/solo.txt")))]
    Solo(SoloArgs),

    /// Find which of two agents is stronger, and stop as soon as that is known
    #[command(after_help = with_agents(include_str!("help/compare.txt")))]
    #[command(override_usage = "salad compare [OPTIONS] <GAME> <AGENT> <AGENT>")]
    Compare {
        #[command(flatten)]
        tournament: TournamentArgs,

        /// What to go by [default: points in tricks, wins in master, score in solo]
        #[arg(long, help_heading = RUN, value_parser = one_of::<Metric>(&["points", "score", "wins"]))]
        metric: Option<Metric>,

        /// The difference that is too small to matter [default: 2 points, 0.01 of the wins, or 0.05 of a score]
        #[arg(long, value_name = "X", help_heading = RUN, allow_negative_numbers = true)]
        margin: Option<f64>,
    },

    /// Play a tournament for every setting of a grid, all on the same deals
    #[command(after_help = with_agents(include_str!("help/sweep.txt")))]
    #[command(override_usage = "salad sweep [OPTIONS] <GAME> [AGENT]... --vary <KEY=A,B>...")]
    Sweep {
        #[command(flatten)]
        grid: GridFlags,

        #[command(flatten)]
        tournament: TournamentArgs,

        #[command(flatten)]
        figures: FigureFlags,
    },
}

impl BulkCommand {
    pub(super) fn config(self) -> Result<Config> {
        match self {
            Self::Tournament { tournament, figures } => Ok(figures.apply(tournament.config(Command::Tournament)?)),
            Self::Solo(asked) => asked.config(),
            Self::Compare { tournament, metric, margin } => {
                Ok(given(given(tournament.config(Command::Compare)?, metric, Config::metric), margin, Config::margin))
            }
            Self::Sweep { grid, tournament, figures } => grid.apply(figures.apply(tournament.config(Command::Sweep)?)),
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct TournamentArgs {
    /// The game (tricks, master or solo), then the agents. The last agent fills the seats that are left [default:
    /// heuristic in tricks, else naive]
    #[arg(value_name = "GAME AGENT")]
    words: Vec<String>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    bulk: Bulk,
}

impl TournamentArgs {
    fn config(self, command: Command) -> Result<Config> {
        let config = game_and_agents(Config { command, ..self.rules.config()? }, self.words);
        Ok(self.bulk.apply(self.table.apply(config)))
    }
}

#[derive(Debug, Args)]
pub(super) struct SoloArgs {
    /// The agents, which all play the same deals [default: naive, and with no --knowledge, better players to compare]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,

    /// Levels, sigmas or profiles, as in keen,0.3,club.toml [default: people, and for named agents every level too]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = trimmed::<Source>, help_heading = GAME, allow_negative_numbers = true)]
    knowledge: Vec<Source>,

    /// Nutrients; choose is the real game [default: choose,calorie,protein,carbohydrate,fiber]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = trimmed::<NutrientRule>, help_heading = GAME)]
    nutrient: Vec<NutrientRule>,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    bulk: Bulk,
}

impl SoloArgs {
    pub(super) fn config(self) -> Result<Config> {
        let mut config = Config { command: Command::Solo, ..self.rules.config()? };
        config.game.get_or_insert_with(|| "solo".to_owned());
        config = given(config, listed(self.agents), Config::agents);
        config = given(config, listed(self.knowledge), Config::sources);
        Ok(self.bulk.apply(given(config, listed(self.nutrient), Config::nutrients)))
    }
}

//! The commands, and the config that each one asks for.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use salad_base::Result;
use salad_base::count::parse_count;
use salad_engine::solo::NutrientRule;
use salad_runs::config::{Command, Config};
use salad_stats::summary::Metric;
use salad_tables::profiles::KnowledgeSource;

use super::advise::AdviseArgs;
use super::benchmark::BenchmarkArgs;
use super::deck::DeckArgs;
use super::experiment_args::{CheckArgs, StrategyArgs, TuneArgs};
use super::fit::FitArgs;
use super::flags::{
    BulkFlags, FigureFlags, GAME, GridFlags, RUN, RuleFlags, SecondPlayerFlag, TableFlags, game_and_agents, given,
    listed, one_of, trimmed,
};
use super::lists::agent_list;
use super::play::PlayArgs;
use super::quiz::QuizArgs;
use super::record::RecordArgs;
use super::replay::ReplayArgs;
use super::train::TrainArgs;

/// Puts the list of agents before `page`, the examples that end a command's help.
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
    /// Find what is wrong with a game, whoever plays it, and what would cure it
    #[command(after_help = include_str!("help/check.txt"), override_usage = "salad check [OPTIONS] <GAME> [AGENT]...")]
    Check(Box<CheckArgs>),

    #[command(flatten)]
    Bulk(Box<BulkCommand>),

    /// Search for rules that meet your goals, such as fair seats and few ties
    #[command(after_help = with_agents(include_str!("help/tune.txt")))]
    #[command(override_usage = "salad tune [OPTIONS] <GAME> [AGENT]... --vary <KEY=A,B>... --target <FIGURE=VALUE>...")]
    Tune(Box<TuneArgs>),

    /// Describe how an agent plays, and how much each kind of decision matters
    #[command(after_help = with_agents(include_str!("help/strategy.txt")), override_usage = "salad strategy [OPTIONS] <GAME> [AGENT]")]
    Strategy(Box<StrategyArgs>),

    /// Score an agent on a frozen suite of rule sets, most of which no training sees
    #[command(after_help = with_agents(include_str!("help/benchmark.txt")))]
    Benchmark(BenchmarkArgs),

    /// Rank the moves in a position that you have written in a file, with reasons
    #[command(after_help = include_str!("help/advise.txt"))]
    Advise(Box<AdviseArgs>),

    /// Play a game yourself in the terminal, with hints and a review afterwards
    #[command(after_help = with_agents(include_str!("help/play.txt")), override_usage = "salad play [OPTIONS] <GAME> [AGENT]...")]
    Play(Box<PlayArgs>),

    /// Host games that people join from a browser or a phone, and browse your runs
    #[cfg(feature = "serve")]
    Serve(super::serve::ServeArgs),

    /// Show one game of a run, move by move
    #[command(after_help = include_str!("help/replay.txt"))]
    Replay(ReplayArgs),

    /// Write a run's results as a web page with charts, RUN/report.html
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

    /// Continue a run that stopped, or add games to a finished one
    Resume {
        /// The run's folder
        run: PathBuf,

        /// The new total number of games, counting those already played
        #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
        games: Option<u64>,

        /// Threads to play on; it changes no result [default: all cores]
        #[arg(long, value_name = "T")]
        threads: Option<usize>,

        /// Let the run start the outside programs that its exec agents name
        #[arg(long)]
        allow_exec: bool,

        /// Print the summary as JSON, in place of the tables
        #[arg(long)]
        json: bool,
    },

    /// Join the parts of a run that was split with --shard into one run
    Merge {
        /// The folders of all the parts, in any order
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

    /// Check a table of foods: show which columns and rows salad would use as a deck
    Deck(DeckArgs),

    /// Turn people's guesses about foods into a profile, so that agents can guess as they do
    #[command(after_help = include_str!("help/fit.txt"))]
    Fit(Box<FitArgs>),

    /// Take a quiz on foods, and see how well you could expect to do in the solo game
    #[command(after_help = include_str!("help/quiz.txt"))]
    Quiz(Box<QuizArgs>),

    /// Train a neural network, which then plays as the agent learned:model=FILE
    #[command(after_help = include_str!("help/train.txt"))]
    Train(Box<TrainArgs>),

    /// Save agents' decisions as a data set, with what they saw and the value of each move
    #[command(after_help = with_agents(include_str!("help/record.txt")))]
    #[command(override_usage = "salad record [OPTIONS] <GAME> [AGENT]... --out <FILE>")]
    Record(Box<RecordArgs>),

    /// List the agents, and their options with the defaults
    Agents,

    /// Explain a game's rules, and list the ones that you can change
    Rules {
        /// tricks, master or solo, or a preset (a named set of rules, such as hearts) [default: all three games]
        game: Option<String>,

        /// Print this preset as a file that --config can read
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

/// The commands that play many games between agents, and keep the results in a run's folder.
#[derive(Debug, Subcommand)]
pub(super) enum BulkCommand {
    /// Play many games between agents (computer players), and show who wins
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

    /// Measure how often players earn each title in solo Salad Master
    #[command(after_help = with_agents(include_str!("help/solo.txt")))]
    Solo(SoloArgs),

    /// Find which of two agents is stronger, and stop as soon as that is known
    #[command(after_help = with_agents(include_str!("help/compare.txt")))]
    #[command(override_usage = "salad compare [OPTIONS] <GAME> <AGENT> <AGENT>")]
    Compare {
        #[command(flatten)]
        tournament: TournamentArgs,

        /// What to compare the agents by [default: points in tricks, wins in master, score in solo]
        #[arg(long, help_heading = RUN, value_parser = one_of::<Metric>(&["points", "score", "wins"]))]
        metric: Option<Metric>,

        /// Call the agents equal if they differ by less than this [default: 2 points, 0.01 of the wins, or 0.05 of a score]
        #[arg(long, value_name = "X", help_heading = RUN, allow_negative_numbers = true)]
        margin: Option<f64>,
    },

    /// See what a change does: play a tournament for each value of a rule, on the same deals
    #[command(after_help = with_agents(include_str!("help/sweep.txt")))]
    #[command(override_usage = "salad sweep [OPTIONS] <GAME> [AGENT]... --vary <KEY=A,B>...")]
    Sweep {
        #[command(flatten)]
        grid: GridFlags,

        #[command(flatten)]
        tournament: TournamentArgs,

        #[command(flatten)]
        figures: FigureFlags,

        #[command(flatten)]
        second: SecondPlayerFlag,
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
            Self::Sweep { grid, tournament, figures, second } => {
                grid.apply(second.apply(figures.apply(tournament.config(Command::Sweep)?)))
            }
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
    bulk: BulkFlags,
}

impl TournamentArgs {
    fn config(self, command: Command) -> Result<Config> {
        let config = game_and_agents(self.rules.config()?.for_command(command)?, self.words);
        Ok(self.bulk.apply(self.table.apply(config)))
    }
}

#[derive(Debug, Args)]
pub(super) struct SoloArgs {
    /// The agents, which all play the same deals [default: naive; without --knowledge, some better players too]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,

    /// How well the player knows food: levels, sigmas (sizes of error) or profile files, as in keen,0.3,club.toml
    /// [default: people; if you name agents, every level too]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = trimmed::<KnowledgeSource>, help_heading = GAME, allow_negative_numbers = true)]
    knowledge: Vec<KnowledgeSource>,

    /// The nutrients that order the row; with choose the player picks one, as in the real game [default: choose,calorie,protein,carbohydrate,fiber]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = trimmed::<NutrientRule>, help_heading = GAME)]
    nutrient: Vec<NutrientRule>,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    bulk: BulkFlags,
}

impl SoloArgs {
    pub(super) fn config(self) -> Result<Config> {
        let mut config = self.rules.config()?.for_command(Command::Solo)?;
        config.setting.game.get_or_insert_with(|| "solo".to_owned());
        config = given(config, listed(self.agents), Config::agents);
        config = given(config, listed(self.knowledge), Config::sources);
        Ok(self.bulk.apply(given(config, listed(self.nutrient), Config::nutrients)))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_prose_at_the_end_of_a_help_page_is_wrapped_twice() {
        for file in std::fs::read_dir("src/cli/help").unwrap() {
            let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
            assert_eq!(text.lines().find(|line| line.len() > 100 && !line.starts_with(' ')), None);
        }
    }
}

//! The flags of `salad check`, `salad tune` and `salad strategy`.

use std::path::PathBuf;

use clap::Args;
use salad_base::Result;
use salad_base::count::parse_count;
use salad_runs::config::tuning::TuneOptions;
use salad_runs::config::{Command, Config};

use super::flags::{
    GAME, GridFlags, LadderFlag, OUTPUT, PlayFlags, RUN, RuleFlags, RunFlags, SecondPlayerFlag, TableFlags,
    game_and_agents, given,
};

#[derive(Debug, Args)]
pub(super) struct CheckArgs {
    /// The game (tricks, master or solo), then any agents to use as the panel [default: heuristic, mc:worlds=64,
    /// learned and a newcomer]
    #[arg(value_name = "GAME AGENT")]
    words: Vec<String>,

    /// Seats at the table, or several sizes to check, as in 3..6 or 2,4 [default: 4]
    #[arg(long, value_name = "N", help_heading = GAME)]
    players: Option<String>,

    #[command(flatten)]
    play: PlayFlags,

    /// The most games that a fast agent plays for one question; a network gets an 8th of them, and a search a 64th [default: 64000]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = RUN, allow_negative_numbers = true)]
    games: Option<u64>,

    #[command(flatten)]
    common: CommonFlags,
}

impl CheckArgs {
    pub(super) fn config(self) -> Result<Config> {
        let config = given(self.play.apply(self.common.config(Command::Check, self.words)?), self.games, Config::games);
        let Some(sizes) = self.players else { return Ok(config) };
        match sizes.trim().parse() {
            Ok(players) => Ok(config.fixed("players").players(players)),
            Err(_) => config.vary("players", &sizes),
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct TuneArgs {
    /// The game (tricks, master or solo), then the agents. The last agent fills the seats that are left
    #[arg(value_name = "GAME AGENT")]
    words: Vec<String>,

    #[command(flatten)]
    tuning: TuneOptions,

    #[command(flatten)]
    grid: GridFlags,

    /// Games for each of the last few candidates, and again to confirm the best; earlier rounds play fewer [default: 20000]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = RUN, allow_negative_numbers = true)]
    games: Option<u64>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    common: CommonFlags,

    #[command(flatten)]
    ladder: LadderFlag,

    #[command(flatten)]
    second: SecondPlayerFlag,
}

impl TuneArgs {
    pub(super) fn config(self) -> Result<Config> {
        let config = given(self.table.apply(self.common.config(Command::Tune, self.words)?), self.games, Config::games);
        let mut config = self.grid.apply(self.second.apply(self.ladder.apply(config)))?;
        let options = config.job.tuning()?;
        *options = self.tuning.over(options.clone());
        Ok(config)
    }
}

#[derive(Debug, Args)]
pub(super) struct StrategyArgs {
    /// The game (tricks, master or solo), then the agent [default: heuristic]
    #[arg(value_name = "GAME AGENT")]
    words: Vec<String>,

    /// Games to watch the agent for, and to test each rule of thumb that could replace the agent [default: 2000]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = RUN, allow_negative_numbers = true)]
    games: Option<u64>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    common: CommonFlags,
}

impl StrategyArgs {
    pub(super) fn config(self) -> Result<Config> {
        Ok(given(self.table.apply(self.common.config(Command::Strategy, self.words)?), self.games, Config::games))
    }
}

#[derive(Debug, Args)]
struct CommonFlags {
    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    run: RunFlags,

    /// The run's folder [default: a new one under results/runs]
    #[arg(long, value_name = "DIR", help_heading = OUTPUT)]
    out: Option<PathBuf>,

    /// Print the summary as JSON, in place of the tables
    #[arg(long, help_heading = OUTPUT)]
    json: bool,
}

impl CommonFlags {
    fn config(self, command: Command, words: Vec<String>) -> Result<Config> {
        let config = game_and_agents(self.rules.config()?.for_command(command)?, words);
        let config = given(self.run.apply(config), self.out, Config::out);
        Ok(config.with(|config| config.run.json |= self.json))
    }
}

//! The flags of `salad tune` and `salad strategy`.

use std::path::PathBuf;

use clap::Args;
use salad_base::Result;
use salad_base::count::parse_count;
use salad_runs::config::tuning::TuneOptions;
use salad_runs::config::{Command, Config};

use super::flags::{GridFlags, LadderFlag, OUTPUT, RUN, RuleFlags, RunFlags, TableFlags, game_and_agents, given};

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
    common: CommonFlags,

    #[command(flatten)]
    ladder: LadderFlag,
}

impl TuneArgs {
    pub(super) fn config(self) -> Result<Config> {
        let config = given(self.common.config(Command::Tune, self.words)?, self.games, Config::games);
        let mut config = self.grid.apply(self.ladder.apply(config))?;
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
    common: CommonFlags,
}

impl StrategyArgs {
    pub(super) fn config(self) -> Result<Config> {
        Ok(given(self.common.config(Command::Strategy, self.words)?, self.games, Config::games))
    }
}

#[derive(Debug, Args)]
struct CommonFlags {
    #[command(flatten)]
    table: TableFlags,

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
        let config = given(self.run.apply(self.table.apply(config)), self.out, Config::out);
        Ok(config.with(|config| config.run.json |= self.json))
    }
}

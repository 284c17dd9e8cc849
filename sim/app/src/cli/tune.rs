//! The flags of `salad tune` and `salad strategy`.

use std::path::PathBuf;

use clap::Args;
use salad_base::Result;
use salad_base::count::{parse_count, parse_number};
use salad_runs::config::grid::Axis;
use salad_runs::config::{Command, Config};

use super::flags::{
    GridFlags, LadderFlag, OUTPUT, RUN, RuleFlags, RunFlags, TableFlags, game_and_agents, given, key_and_value,
};

const GOALS: &str = "The search";

#[derive(Debug, Args)]
pub(super) struct TuneArgs {
    /// The game (tricks, master or solo), then the agents. The last agent fills the seats that are left
    #[arg(value_name = "GAME AGENT")]
    words: Vec<String>,

    /// A figure and the value to aim for, as in seat_wins.0=0 (seat 0 wins no more than its share) or hand_spread=equal; may be repeated
    #[arg(long, value_name = "FIGURE=VALUE", help_heading = GOALS)]
    target: Vec<String>,

    /// A limit that the rules must stay within, as in "ties<=5%" or "rounds<=now"; may be repeated
    #[arg(long, value_name = "LIMIT", help_heading = GOALS)]
    keep: Vec<String>,

    /// How far from its target a figure may be [default: 0.01]
    #[arg(long, value_name = "X", value_parser = parse_number, help_heading = GOALS, allow_negative_numbers = true)]
    tolerance: Option<f64>,

    /// Also search for the best deck of this many foods, out of those in --deck
    #[arg(long, value_name = "N", help_heading = GOALS)]
    pick: Option<usize>,

    /// Require the goals in several settings, as in players=4,5; may be repeated
    #[arg(long, value_name = "KEY=A,B", value_parser = key_and_value, help_heading = GOALS)]
    across: Vec<(String, String)>,

    /// The most rule sets to try [default: 300]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = GOALS, allow_negative_numbers = true)]
    candidates: Option<u64>,

    /// At the end, check the best rules with this agent instead of the search's agents; may be repeated
    #[arg(long, value_name = "AGENT", help_heading = GOALS)]
    check: Vec<String>,

    /// Games for the final check that --check asks for [default: 4000]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = GOALS, allow_negative_numbers = true)]
    check_games: Option<u64>,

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
        let options = config.options.tuning()?;
        if !self.check.is_empty() {
            options.check_file = None;
        }
        for (given, own) in
            [(self.target, &mut options.target), (self.keep, &mut options.keep), (self.check, &mut options.check)]
        {
            if !given.is_empty() {
                *own = given;
            }
        }
        if !self.across.is_empty() {
            options.across = self.across.iter().map(|(key, values)| Axis::new(key, values)).collect::<Result<_>>()?;
        }
        options.tolerance = self.tolerance.or(options.tolerance);
        options.pick = self.pick.or(options.pick);
        options.candidates = self.candidates.or(options.candidates);
        options.check_games = self.check_games.or(options.check_games);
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
        let config = game_and_agents(self.rules.config()?.for_command(command), words);
        let config = given(self.run.apply(self.table.apply(config)), self.out, Config::out);
        Ok(config.with(|config| config.run.json |= self.json))
    }
}

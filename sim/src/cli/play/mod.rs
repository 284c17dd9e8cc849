//! `salad play`: a person takes a seat.

mod terminal;

use clap::Args;
use salad_engine::Seat;

use self::terminal::Terminal;
use super::flags::{CoachFlags, GAME, RUN, RuleFlags, TableFlags, game_and_agents, given};
use super::{Stop, screen, tell};
use crate::base::{Result, require};
use crate::config::Config;
use crate::games::narration::counted;
use crate::games::{SimGame, for_game};
use crate::plan::one_cell;

#[derive(Debug, Args)]
pub(super) struct PlayArgs {
    /// The game (tricks, master or solo), then the agents from your left; the last fills the seats that remain. In
    /// solo, they play the same deal after you [default: heuristic]
    #[arg(value_name = "GAME AGENT")]
    words: Vec<String>,

    /// Your seat, from 0
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = GAME, allow_negative_numbers = true)]
    seat: usize,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    rules: RuleFlags,

    /// The same seed deals the same game: deal 0 of a run with that seed [default: a fresh one, printed]
    #[arg(long, value_name = "S", help_heading = RUN, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Let exec agents that come from a config file start their programs
    #[arg(long, help_heading = RUN)]
    allow_exec: bool,

    #[command(flatten)]
    coach: CoachFlags,
}

pub(super) fn play(asked: PlayArgs) -> Result<u8> {
    let mut config = game_and_agents(asked.rules.config()?, asked.words);
    config = given(asked.table.apply(config), asked.seed, Config::seed);
    config.allow_exec = asked.allow_exec;
    for_game!(config.game.as_deref(), G => play_as::<G>(&config, asked.seat, &asked.coach))
}

fn play_as<G: SimGame>(config: &Config, seat: usize, coach: &CoachFlags) -> Result<u8> {
    require!(
        config.knowledge.len() <= 1 && config.nutrients.len() <= 1 && config.vary.is_empty(),
        "one game has one setting. An agent may have its own knowledge, as in mc:knowledge=keen"
    );
    let (cell, seed, notices) = one_cell::<G>(config)?;
    let players = cell.game.players();
    let listed = cell.listed.len();
    require!(seat < players, "--seat {seat} is not at the table, whose last seat is {}", players - 1);
    require!(
        players == 1 || listed < players,
        "{listed} agents are listed, but a table of {players} has {} beside yours",
        counted(players - 1, "seat")
    );
    let judge = coach.judge(&cell.game)?;
    notices.iter().for_each(|notice| tell(&format!("note: {notice}")));
    Stop::at_once();
    screen::status(Terminal::new(&cell, seed, Seat::new(seat), judge).play())
}

//! `salad replay`: one game of a run, move by move.

use std::path::PathBuf;

use clap::Args;
use salad_engine::Seat;

use super::flags::CoachFlags;
use super::screen::{self, Left, say};
use super::{print, tell};
use crate::Config;
use crate::error::Result;
use crate::games::for_game;
use crate::run::recall::{Recalled, recall};
use crate::text::{json_line, printable, toml_text};
use crate::told::Told;
use crate::told::coach::Coach;

#[derive(Debug, Args)]
pub(super) struct ReplayArgs {
    /// The run's folder
    run: PathBuf,

    /// The game's number, as in games.csv, from 0
    #[arg(value_name = "NUMBER", allow_negative_numbers = true)]
    game: u64,

    /// At each decision, add what mc expects of each move, from that seat's view
    #[arg(long, conflicts_with = "json")]
    explain: bool,

    /// Print the game as its line of a move log
    #[arg(long)]
    json: bool,

    /// The run's move log, if it has been moved
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// Let the run's exec agents start their programs, to play a game that no log has
    #[arg(long)]
    allow_exec: bool,

    #[command(flatten)]
    coach: CoachFlags,
}

pub(super) fn replay(asked: ReplayArgs) -> Result<u8> {
    let config = Config { allow_exec: asked.allow_exec, log: asked.log.clone(), ..Config::of_run(&asked.run)? };
    for_game!(config, G => replay_as::<G>(&asked, &config))
}

fn replay_as<G: Told>(asked: &ReplayArgs, config: &Config) -> Result<u8> {
    let game = recall::<G>(&asked.run, config, asked.game)?;
    game.notices.iter().for_each(|notice| tell(&format!("note: {notice}")));
    if asked.json {
        return print(&json_line(&game.line)).map(|()| 0);
    }
    screen::status(read_out(asked, game))
}

fn read_out<G: Told>(
    asked: &ReplayArgs,
    Recalled { cell, setting, deal, start, table, .. }: Recalled<G>,
) -> Result<(), Left> {
    let game = &cell.game;
    let voice = screen::voice(None);
    let mut state = start;
    let title = format!("Game {} of {}: {}, deal {deal}", asked.game, asked.run.display(), G::NAME);
    say([voice.bold(printable(&title))])?;
    say(setting.iter().map(|(key, value)| printable(&format!("With {key} = {}", toml_text(value)))))?;
    say(Seat::all(game.players()).map(|seat| {
        let entrant = &cell.entrants[table.agent(seat)];
        let level = cell.knowledge[table.agent(seat)];
        let level = if G::HAS_FOOD { format!(", with knowledge {level}") } else { String::new() };
        format!("Seat {seat} is {}{level}.", entrant.label)
    }))?;
    let mut coach = asked.explain.then(|| Coach::new(game, asked.coach.worlds, voice));
    say(coach.iter().map(|coach| {
        format!("Indented lines give each move's {}, best first.\nThey go by what the seat could see, and the move made is in brackets.", coach.legend())
    }))?;

    say(game.scene(&state, voice))?;
    for &step in table.moves() {
        if let Some(coach) = coach.as_mut().filter(|_| game.legal(&state).forced().is_none()) {
            say([coach.explain(&state, step)?])?;
        }
        say(game.play_aloud(&mut state, step, voice)?)?;
    }
    Ok(())
}

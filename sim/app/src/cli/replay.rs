//! `salad replay`: shows one game of a stored run, move by move.

use std::path::PathBuf;

use clap::Args;
use salad_base::text::{json_line, printable, toml_text};
use salad_base::{Result, require};
use salad_engine::Move;
use salad_play::games::narration::mover;
use salad_play::games::{SimGame, for_game};
use salad_play::session::Session;
use salad_play::session::judge::Judge;
use salad_play::session::words;
use salad_runs::config::Config;
use salad_runs::run::replay::Replay;
use serde_json::{Value, json};

use super::advise::json_value;
use super::flags::CoachFlags;
use super::screen::{self, Left, say};
use super::{note, print};

#[derive(Debug, Args)]
pub(super) struct ReplayArgs {
    /// The run's folder
    run: PathBuf,

    /// The game's number, as in games.csv, from 0
    #[arg(value_name = "NUMBER", allow_negative_numbers = true)]
    game: u64,

    /// At each decision, add each move's value, estimated by simulating endings from what that seat can see
    #[arg(long)]
    explain: bool,

    /// Print the game as one line of JSON, as in a move log; --explain adds the moves' values under "explain"
    #[arg(long)]
    json: bool,

    /// The run's move log, if it has been moved
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// Let the run's exec agents start their outside programs, to play the game again if no move log has it
    #[arg(long)]
    allow_exec: bool,

    #[command(flatten)]
    coach: CoachFlags,
}

pub(super) fn replay(asked: ReplayArgs) -> Result<u8> {
    require!(asked.explain || asked.coach.policy.is_none(), "--policy is for --explain");
    require!(asked.explain || asked.coach.worlds.is_none(), "--worlds is for --explain");
    let mut config = Config::of_run(&asked.run)?;
    config.lineup.allow_exec = asked.allow_exec;
    config.run.log.clone_from(&asked.log);
    for_game!(config.game_name(), G => replay_as::<G>(&asked, &config))
}

fn replay_as<G: SimGame>(asked: &ReplayArgs, config: &Config) -> Result<u8> {
    let replay = Replay::<G>::open(&asked.run, config, asked.game)?;
    note(replay.notices());
    let judge = asked.explain.then(|| asked.coach.judge(replay.game())).transpose()?.as_ref().map(Judge::of_game);
    if !asked.json {
        return screen::status(read_out(asked, &replay, judge));
    }
    let mut line = replay.about.line.clone();
    if let Some(judge) = judge {
        line["explain"] = explanation(&replay, &judge)?;
    }
    print(&json_line(&line)).map(|()| 0)
}

/// Lists each turn that had more than one legal move, with the judge's estimate of every move's value, best first.
fn explanation<G: SimGame>(replay: &Replay<G>, judge: &Judge) -> Result<Value> {
    let game = replay.game();
    let mut session = Session::without_agents(game, replay.start().clone());
    let mut decisions = Vec::new();
    for (number, &step) in replay.moves().iter().enumerate() {
        if session.forced().is_none() {
            let state = session.state();
            let view = mover(game, state);
            let valued = |(step, value): (Move, f32)| {
                let value = json_value::<G>(value);
                json!({"move": game.move_name(state, step), "action": G::action(view, step), "value": value})
            };
            let mut decision = json!({
                "number": number,
                "seat": view.seat().index(),
                "move": game.move_name(state, step),
                "moves": session.values(judge)?.into_iter().map(valued).collect::<Value>(),
            });
            if game.value_name(state) != G::MOVE_VALUE.name {
                decision["value"] = game.value_name(state).into();
            }
            decisions.push(decision);
        }
        session.play(step)?;
    }
    Ok(
        json!({"judge": judge.to_string(), "worlds": judge.worlds(), "value": G::MOVE_VALUE.name, "decisions": decisions}),
    )
}

fn read_out<G: SimGame>(asked: &ReplayArgs, replay: &Replay<G>, judge: Option<Judge>) -> Result<(), Left> {
    let game = replay.game();
    let voice = screen::voice(None);
    let title = format!("Game {} of {}: {}, deal {}", asked.game, asked.run.display(), G::NAME, replay.about.deal);
    say([voice.bold(printable(&title))])?;
    say(replay.about.setting.iter().map(|(key, value)| printable(&format!("With {key} = {}", toml_text(value)))))?;
    say(replay.agents().iter().zip(&replay.about.knowledge).enumerate().map(|(seat, (label, level))| {
        let level = if G::FACTS.has_food { format!(", with knowledge {level}") } else { String::new() };
        format!("Seat {seat} is {label}{level}.")
    }))?;
    if let Some(judge) = &judge {
        say([
            &format!("Indented lines give each move's {}, best first.", words::legend(G::MOVE_VALUE.name, judge)),
            "They go by what the seat could see, and the move made is in brackets.",
        ])?;
    }

    let mut session = Session::without_agents(game, replay.start().clone());
    say(game.scene(session.state(), voice))?;
    let mut names_told = vec![G::MOVE_VALUE.name];
    for &step in replay.moves() {
        let before = session.state().clone();
        if let Some(judge) = judge.as_ref().filter(|_| session.forced().is_none()) {
            let name = game.value_name(&before);
            if !names_told.contains(&name) {
                names_told.push(name);
                say([format!("    At this kind of decision, a value is the {name}.")])?;
            }
            say([words::explanation(game, &before, &session.values(judge)?, step, voice)])?;
        }
        session.play(step)?;
        say(game.narrate(&before, step, session.state(), voice))?;
    }
    Ok(())
}

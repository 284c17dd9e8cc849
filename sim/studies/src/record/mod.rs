//! `salad record`: plays a tournament, and saves the agents' decisions as a data set for machine learning. Each row has
//! what a seat saw, the move that it made, and its agent's value of every legal move.

mod file;
mod game;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use salad_agents::internal::Tensor;
use salad_base::{Error, Result, Subject, require};
use salad_play::environment::check_tensor;
use salad_play::games::{SimGame, for_game};
use salad_play::spec::Spec;
use salad_runs::config::{Command, Config};
use salad_runs::plan::cell::Cell;
use salad_runs::plan::description::describe;
use salad_runs::plan::plan;
use serde::Serialize;
use serde_json::json;

use self::file::DataFile;
use self::game::Recorder;

/// The version of a data set's file.
const FORMAT: u32 = 2;

/// The default number of games is small, because one game of `tricks` adds about 2 MB to the file.
const DEFAULT_GAMES: u64 = 100;

/// How many games each thread plays between two writes.
const GAMES_A_TURN: usize = 4;

/// How far a recording has come.
#[derive(Clone, Debug, Serialize)]
pub struct Recorded {
    /// The path of the data set's file. The path differs from the one asked for if another file appeared there during
    /// the recording.
    pub out: PathBuf,
    /// The seed from which the recorded games were dealt.
    pub seed: u64,
    /// The games that are finished.
    pub games: u64,
    /// The games that were asked for, rounded up so that each deal is played with the agents in every position.
    pub planned: u64,
    /// The number of rows, one for each decision.
    pub decisions: u64,
    /// The size in bytes of all the rows recorded so far.
    pub bytes: u64,
    /// One line that gives the agents, their knowledge of food, the deck and the changed rules.
    pub setting: String,
    /// What the user should know.
    pub notices: Vec<String>,
}

/// Plays the config's tournament, and records it in a new file at `out`. `observe` names the arrays that describe the
/// seat's position in each row, such as `observation` or `features`. `watch` is called before each group of games, and
/// may stop the recording. The file is saved as the games are played, so whatever stops the recording leaves a valid
/// file.
pub fn record(
    config: &Config,
    observe: &[String],
    out: &Path,
    watch: &mut dyn FnMut(&Recorded) -> ControlFlow<()>,
) -> Result<Recorded> {
    let tensors = observe.iter().map(|name| name.trim().parse().map_err(Error::bad_input));
    let tensors: Vec<Tensor> = tensors.collect::<Result<_>>()?;
    let tensors = tensors.into_iter().unique_by(|tensor| tensor.name()).collect_vec();
    require!(out.symlink_metadata().is_err(), "{} is there already; choose another name", out.display());
    let config = config.clone().for_command(Command::Tournament)?.games(config.run.games.unwrap_or(DEFAULT_GAMES));
    for_game!(config.game_name(), G => record_as::<G>(&config, &tensors, out, watch))
}

fn record_as<G: SimGame>(
    config: &Config,
    tensors: &[Tensor],
    out: &Path,
    watch: &mut dyn FnMut(&Recorded) -> ControlFlow<()>,
) -> Result<Recorded> {
    let (outline, cells) = plan::<G>(config)?;
    let cell = &cells[0];
    tensors.iter().try_for_each(|&tensor| check_tensor(&cell.game, tensor))?;
    let seed = outline.options.seed;
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(outline.options.threads).build().map_err(Error::failed)?;
    let mut recorders = (0..threads.current_num_threads()).map(|_| Recorder::new(cell, seed, tensors)).collect_vec();
    let file = DataFile::new(out, recorders[0].columns())?;
    let so_far = Recorded {
        out: out.to_owned(),
        seed,
        games: 0,
        planned: outline.games,
        decisions: 0,
        bytes: 0,
        setting: describe(&outline.options.to_table()),
        notices: outline.notices,
    };

    let label = label(cell, &so_far);
    let mut games = cell.schedule.games(outline.deals.clone());
    let mut play_some = || {
        let turn = games.by_ref().take(recorders.len() * GAMES_A_TURN).collect_vec();
        let shares = recorders.par_iter_mut().zip(turn.par_chunks(GAMES_A_TURN));
        let played = shares
            .flat_map_iter(|(recorder, games)| games.iter().map(|&(deal, rotation)| recorder.play(deal, rotation)));
        threads.install(|| played.collect())
    };
    write(file, so_far, &label, &mut play_some, watch)
}

/// Appends games until all are played or `watch` stops the recording. `play_some` plays the next group of games, and
/// returns for each game one buffer of bytes for each column of the data set.
fn write(
    mut file: DataFile,
    mut so_far: Recorded,
    label: &serde_json::Value,
    play_some: &mut dyn FnMut() -> Vec<Result<Vec<Vec<u8>>>>,
    watch: &mut dyn FnMut(&Recorded) -> ControlFlow<()>,
) -> Result<Recorded> {
    let out = so_far.out.clone();
    let with_games = |games: u64| {
        let mut label = label.clone();
        label["games"] = games.into();
        label
    };
    let mut play = || -> Result<()> {
        while so_far.games < so_far.planned && watch(&so_far).is_continue() {
            for rows in play_some() {
                file.append(&rows?)?;
                so_far.games += 1;
                so_far.decisions = file.all_rows();
                so_far.bytes = file.bytes_of(so_far.decisions);
            }
            if file.is_save_due() {
                file.save(&with_games)?;
            }
            file.check_room(so_far.planned as f64 / so_far.games as f64)?;
        }
        Ok(())
    };
    let played = play();
    let ended = played.and(file.save(&with_games));
    if file.path != out {
        so_far.notices.push(format!("another file has appeared as {}, and is left as it is", out.display()));
    }
    let kept = format!("\nThe {} finished games are in {}", file.games, file.path.display());
    ended.map_err(|error| if file.games == 0 { error } else { error.and(kept).about(Subject::Run) })?;
    Ok(Recorded { out: file.path, ..so_far })
}

/// The unit of the values that an agent gives to moves. `agent` is written as users write it, such as `mc:worlds=64`.
fn unit_of_values<G: SimGame>(game: &G, agent: &str) -> &'static str {
    let spec = Spec::parse(agent).ok();
    match spec.map(|spec| (spec.name, spec.get("goal"))) {
        Some(("mc" | "ismcts" | "cheater", Some("win"))) => "the chance of winning the game",
        Some(("mc" | "ismcts" | "cheater", Some("avoid_last"))) => "minus the chance of coming last",
        Some(("mc" | "ismcts" | "cheater", _)) => game.value_unit(),
        Some(("learned", _)) => "logit",
        _ => "1 for the move that was made, and 0 for the others",
    }
}

/// The description of the data set that is stored in the file's metadata.
fn label<G: SimGame>(cell: &Cell<G>, recorded: &Recorded) -> serde_json::Value {
    let encoding = cell.game.full_encoding();
    json!({
        "format": FORMAT,
        "game": G::NAME,
        "encoding": encoding,
        "players": cell.game.players(),
        "rules": cell.game.rules(),
        "agents": cell.entrants.iter().map(|entrant| &entrant.label).collect_vec(),
        "setting": recorded.setting,
        "seed": recorded.seed,
        "games": recorded.games,
        "values": {
            "better": "higher",
            "illegal": "-inf",
            "units": cell.entrants.iter().map(|entrant| unit_of_values(&cell.game, &entrant.text)).collect_vec(),
        },
        "parts": cell.game.layout_in(encoding),
        "actions": (0..G::actions_in(encoding)).map(G::action_name).collect_vec(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_that_is_named_twice_is_recorded_once() {
        let folder = tempfile::tempdir().unwrap();
        let config = Config::tournament("solo").games(2).seed(1).threads(1);
        let [once, twice] = [("once", "features"), ("twice", "features, features")].map(|(file, names)| {
            let observe = names.split(',').map(str::to_owned).collect_vec();
            let recorded = record(&config, &observe, &folder.path().join(file), &mut |_| ControlFlow::Continue(()));
            std::fs::read(recorded.unwrap().out).unwrap()
        });
        assert!(once == twice);
    }
}

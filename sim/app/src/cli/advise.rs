//! `salad advise`: the value of each move in a position that a person has typed.

use std::path::{Path, PathBuf};

use clap::Args;
use salad_base::text::json;
use salad_base::{Error, Result, require};
use salad_engine::Rng;
use salad_play::games::narration::mover;
use salad_play::games::{SimGame, for_game};
use salad_play::session::advice::{self, Advice};
use salad_play::session::asking::game_over;
use salad_play::session::words;
use salad_runs::config::Config;
use salad_runs::config::position::read_position;
use salad_runs::plan::one_cell;
use serde_json::{Value, json};

use super::flags::{CoachFlags, OUTPUT, RUN, RuleFlags, TableFlags};
use super::screen::{self, say};
use super::{Stop, note, print};

#[derive(Debug, Args)]
pub(super) struct AdviseArgs {
    /// A TOML file of what one seat knows
    position: PathBuf,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    coach: CoachFlags,

    /// The seed for the search's guesses at the hidden cards, and in the food games for the seat's guesses at foods
    #[arg(long, value_name = "S", default_value_t = 0, help_heading = RUN, allow_negative_numbers = true)]
    seed: u64,

    /// Threads to play on; it changes no result [default: all cores]
    #[arg(long, value_name = "T", help_heading = RUN, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// Print the moves as JSON
    #[arg(long, help_heading = OUTPUT)]
    json: bool,
}

pub(super) fn run(asked: AdviseArgs) -> Result<u8> {
    let AdviseArgs { position, table, rules, coach, seed, threads, json } = asked;
    let (config, keys) = read_position(rules.file()?, &position)?;
    let mut config = table.apply(rules.apply(config)?).seed(seed);
    config.run.threads = threads;
    config.run.json |= json;
    // Any agents in a config file are ignored, since only the search gives advice.
    config.lineup.agents.clear();
    require!(config.setting.game.is_some(), "{} names no game; add a line such as game = 'solo'", position.display());
    Stop::at_once();
    for_game!(config.game_name(), G => advise_as::<G>(&config, keys.clone(), &coach, &position))
}

/// `keys` describe the position, and come from the file at `path`.
fn advise_as<G: SimGame>(config: &Config, keys: toml::Table, coach: &CoachFlags, path: &Path) -> Result<u8> {
    let in_file = |error: Error| error.within(path.display());
    let (cell, seed, notices) = one_cell::<G>(config)?;
    let written_seat = keys.get("seat").and_then(toml::Value::as_integer);
    let (game, state) = cell.game.load(keys.into(), cell.level, &mut Rng::new(seed)).map_err(in_file)?;
    let seat = game.turn(&state).ok_or_else(|| in_file(game_over()))?;
    if let Some(own) = written_seat.filter(|&own| own != seat.index() as i64) {
        let fault = format!("it is the turn of seat {seat}, and not of seat {own}; check `first` and `plays`");
        return Err(in_file(Error::bad_input(fault)));
    }
    let judge = coach.judge(&game)?;
    note(notices);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(config.run.threads.unwrap_or(0).min(64)).build();
    let moves = threads.map_err(Error::failed)?.install(|| advice::advise(&game, &state, &judge, seed))?;

    if config.run.json {
        let moves: Value =
            moves.iter().enumerate().map(|(place, own)| to_json(&game, &state, own, place == 0)).collect();
        let about = json!({
            "game": G::NAME,
            "seat": seat.index(),
            "judge": judge.to_string(),
            "worlds": judge.worlds(),
            "value": game.value_name(&state),
            "moves": moves,
        });
        return print(&json(&about)).map(|()| 0);
    }
    let voice = screen::voice(Some(seat));
    let mut lines = game.table(&state, seat, voice);
    lines.extend([format!("You are to {}.", game.task(&state, voice)), String::new()]);
    lines.extend(words::hint(&game, &state, &moves, &judge, voice, true));
    lines.extend(words::caveat::<G>(cell.level));
    screen::status(say(lines).map_err(Into::into))
}

/// A move's value as the JSON shows it: in the game's own unit, such as penalty points, and to four decimals.
pub(super) fn json_value<G: SimGame>(value: impl Into<f64>) -> f64 {
    let sign = if G::LOWEST_WINS { -1.0 } else { 1.0 };
    // Adding zero turns -0 into 0.
    (sign * value.into() * 1e4).round() / 1e4 + 0.0
}

fn to_json<G: SimGame>(game: &G, state: &G::State, own: &Advice, is_best: bool) -> Value {
    let ci = own.ci.map(|ends| ends.map(json_value::<G>)).map(|[a, b]| [a.min(b), a.max(b)]);
    json!({
        "move": game.move_name(state, own.step),
        "action": G::action(mover(game, state), own.step),
        "value": json_value::<G>(own.value),
        "ci": ci,
        "reason": own.reason.as_ref().map(|reason| words::reason(reason, is_best)),
        "against": own.reason.as_ref().and_then(|reason| game.move_name(state, reason.other)),
    })
}

#[cfg(test)]
mod tests {
    use salad_engine::tricks::Tricks;

    #[test]
    fn no_points_are_shown_without_a_minus_sign() {
        assert_eq!([0.0, 1e-6, -2.5].map(|value| super::json_value::<Tricks>(value).to_string()), ["0", "0", "2.5"]);
    }
}

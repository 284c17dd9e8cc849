//! The agent `exec`, which gives a seat to an outside program (a *bot*) in any language. For each turn the bot gets one
//! line of JSON, and answers with a move.

mod observer;
mod pool;
mod process;

use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use salad_agents::internal::{Seating, TensorWriter};
use salad_agents::{Agent, AgentError, Sight, Turn};
use salad_base::{Error, Result, require};
use salad_engine::{Move, Seat};
use serde_json::json;
use sha2::{Digest, Sha256};

use self::observer::Observer;
pub use self::pool::MAX_PROCESSES;
use self::pool::{ProcessPool, Role};
pub use self::process::kill_all;
use self::process::{Bot, lock};
use crate::games::SimGame;
use crate::spec::{Builder, OptionHelp, Spec};

pub const NAME: &str = "exec";

const PROTOCOL: u32 = 1;

/// Seconds to answer in. Generous, since the first answer includes the program's start.
const TIMEOUT: f64 = 30.0;

pub fn options() -> Vec<OptionHelp> {
    vec![
        OptionHelp::new("timeout", TIMEOUT, "seconds to answer in"),
        OptionHelp::new("shared", false, "one process a thread, which could remember cards; results mark it"),
        OptionHelp::new("observe", "nothing", "an array for each request, with its mask: observation or features"),
        OptionHelp::new("cmd", "none", "the command; it comes last and takes the rest"),
    ]
}

/// Reads the options of `exec`, apart from `shared`. No program starts until it has a move to make.
pub fn builder<G: SimGame>(spec: &mut Spec<'_>, shared: bool, must_exist: bool) -> Result<Builder<G>> {
    let array = observer::take_array(spec)?;
    let timeout = Duration::from_secs_f64(spec.number("timeout", 0.001..=86_400.0)?.unwrap_or(TIMEOUT));
    let command = spec.take("cmd", |text| command(text, must_exist))?;
    let command = command.ok_or_else(|| Error::bad_input("it needs a command, as in \"exec:cmd=python3 bot.py\""))?;
    // All copies of the agent share one pool of processes, which ends when the last copy is dropped.
    let current: Mutex<Weak<ProcessPool>> = Mutex::default();
    Ok(Arc::new(move |game| {
        let mut current = lock(&current);
        let pool = current.upgrade().unwrap_or_else(|| Arc::new(ProcessPool::new(command.clone(), timeout)));
        *current = Arc::downgrade(&pool);
        Box::new(Exec {
            pool,
            shared,
            // Outside a run, a deal is played once.
            seating: Seating { cell: 0, rotation: 0, seats: u8::MAX },
            rules: json!(game.rules()).to_string(),
            observer: array.map(|array| (array, TensorWriter::new(game, array))),
        })
    }))
}

/// Splits a command into words as a shell would. No shell runs the command.
fn command(text: &str, must_exist: bool) -> Result<Vec<String>> {
    // On Windows a backslash separates folders, and escapes nothing.
    let escaped = text.replace('\\', if cfg!(windows) { r"\\" } else { r"\" });
    let words = shlex::split(&escaped).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| Error::bad_input(format!("{text:?} is not a command; check its quotes")))?;
    require!(
        !must_exist || which::which(&words[0]).is_ok(),
        "there is no program {:?} to run, or it is not executable",
        words[0]
    );
    Ok(words)
}

struct Exec<G: SimGame> {
    pool: Arc<ProcessPool>,
    shared: bool,
    seating: Seating,
    rules: String,
    observer: Option<Observer<G>>,
}

impl<G: SimGame> Exec<G> {
    fn role(&self, seat: Seat) -> Role {
        if self.shared {
            return Role::Thread(thread::current().id());
        }
        let Seating { cell, rotation, seats } = self.seating;
        let earlier = (1 << seat.index()) - 1;
        Role::Seat { cell, rotation, place: (seats & earlier).count_ones() }
    }
}

impl<G: SimGame> Agent<G> for Exec<G> {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (index, (turn, step)) in turns.iter().zip(moves).enumerate() {
            let role = self.role(turn.view().seat());
            let answer = self.pool.with(role, |bot| ask(bot, &self.rules, self.observer.as_mut(), turn));
            *step = answer.map_err(|error| AgentError::caused_by(index, error))?;
        }
        Ok(())
    }

    fn sight(&self) -> Sight {
        if G::FACTS.has_food { Sight::Names } else { Sight::View }
    }

    fn sit(&mut self, seating: Seating) {
        self.seating = seating;
    }
}

fn ask<G: SimGame>(bot: &mut Bot, rules: &str, observer: Option<&mut Observer<G>>, turn: &Turn<'_, G>) -> Result<Move> {
    let named = turn.legal().iter().map(|step| (G::word(turn, step).unwrap_or_default(), step));
    let (words, legal): (Vec<String>, Vec<Move>) = named.unique_by(|(word, _)| word.clone()).unzip();
    if let [forced] = legal[..] {
        return Ok(forced);
    }

    let view = turn.view();
    // A bot could work back from the generator's own output to the deal, so its seed is a hash of that output.
    let hash = Sha256::digest(turn.rng().next_u64().to_le_bytes());
    let seed = u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) >> 1;
    let game = G::NAME;
    let players = view.players();
    let seat = view.seat();
    let options = json!(words);
    let arrays = observer.map(|observer| observer::fields(observer, view, &legal));
    let view = G::view_json(view, G::names(turn));
    let fields = format!(
        r#""protocol":{PROTOCOL},"game":"{game}","players":{players},"seat":{seat},"rules":{rules},"legal":{options},"seed":{seed},"view":{view}"#
    );
    let request = format!("{{{fields}{}}}", arrays.unwrap_or_default());

    let chosen = bot.ask(&request).and_then(|answer| {
        words.iter().position(|word| word.trim() == answer.trim()).map(|place| legal[place]).ok_or_else(|| {
            let shown: String = answer.trim().chars().take(200).collect();
            let advice = format!("It must answer with one of these, bare: {}", words.join(", "));
            Error::failure(format!("it answered {shown:?}, which is not legal. {advice}"))
        })
    });
    chosen.map_err(|problem| {
        bot.kill();
        // The request is shown without its arrays, which would fill the screen.
        problem.and(format!("\nThe command was: {}\nThe request was: {{{fields}}}", bot.command()))
    })
}

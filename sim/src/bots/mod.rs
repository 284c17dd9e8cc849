//! `exec`: a seat for a program in any language, which gets a line of JSON and answers with a move.

mod process;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, ThreadId};
use std::time::Duration;

use salad_agents::{Agent, AgentError, Sight, Turn};
use salad_engine::Move;
use serde_json::json;
use sha2::{Digest, Sha256};

use self::process::Bot;
pub use self::process::kill_all;
use crate::base::{Error, Result, require};
use crate::games::SimGame;
use crate::spec::{Builder, OptionHelp, Spec};

pub(crate) const NAME: &str = "exec";

const PROTOCOL: u32 = 1;

/// Seconds to answer in. Generous, since the first answer includes the program's start.
const TIMEOUT: f64 = 30.0;

pub(crate) fn options() -> Vec<OptionHelp> {
    vec![
        OptionHelp::new("timeout", TIMEOUT, "seconds to answer in"),
        OptionHelp::new("cmd", "none", "the command; it comes last and takes the rest"),
    ]
}

/// Reads the options of `exec`. No program starts until it has a move to make.
pub(crate) fn builder<G: SimGame>(spec: &mut Spec<'_>, must_exist: bool) -> Result<Builder<G>> {
    let timeout = Duration::from_secs_f64(spec.number("timeout", 0.001..=86_400.0)?.unwrap_or(TIMEOUT));
    let command = spec.take("cmd", |text| command(text, must_exist))?;
    let command = command.ok_or_else(|| Error::bad_input("it needs a command, as in \"exec:cmd=python3 bot.py\""))?;
    // A thread has an agent for each cell of a run, and they all share one program.
    let bots: Mutex<HashMap<ThreadId, Weak<Mutex<Bot>>>> = Mutex::default();
    Ok(Arc::new(move |game| {
        let mut bots = bots.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = bots.entry(thread::current().id()).or_default();
        let bot = slot.upgrade().unwrap_or_else(|| Arc::new(Mutex::new(Bot::new(command.clone(), timeout))));
        *slot = Arc::downgrade(&bot);
        Box::new(Exec {
            bot,
            rules: json!(game.rules()).to_string(),
            sight: if G::FACTS.has_food { Sight::Names } else { Sight::View },
        })
    }))
}

/// Splits a command as a shell would, though none runs it.
fn command(text: &str, must_exist: bool) -> Result<Vec<String>> {
    let words = shlex::split(text).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| Error::bad_input(format!("{text:?} is not a command; check its quotes")))?;
    require!(
        !must_exist || which::which(&words[0]).is_ok(),
        "there is no program {:?} to run, or it is not executable",
        words[0]
    );
    Ok(words)
}

struct Exec {
    bot: Arc<Mutex<Bot>>,
    rules: String,
    sight: Sight,
}

impl<G: SimGame> Agent<G> for Exec {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        let mut bot = self.bot.lock().unwrap_or_else(PoisonError::into_inner);
        for (index, (turn, step)) in turns.iter().zip(moves).enumerate() {
            *step = ask(&mut bot, &self.rules, turn).map_err(|error| AgentError::caused_by(index, error))?;
        }
        Ok(())
    }

    fn sight(&self) -> Sight {
        self.sight
    }
}

fn ask<G: SimGame>(bot: &mut Bot, rules: &str, turn: &Turn<'_, G>) -> Result<Move> {
    let mut legal: Vec<(String, Move)> = Vec::new();
    for step in turn.legal().iter() {
        let name = G::word(turn, step).unwrap_or_default();
        if legal.iter().all(|(other, _)| *other != name) {
            legal.push((name, step));
        }
    }
    if let [(_, forced)] = legal[..] {
        return Ok(forced);
    }

    let view = turn.view();
    let words: Vec<&str> = legal.iter().map(|(name, _)| name.as_str()).collect();
    // The streams' own mixing could be undone, and would then give away the deal. A hash cannot.
    let hash = Sha256::digest(turn.rng().next_u64().to_le_bytes());
    let seed = u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) >> 1;
    let game = G::NAME;
    let players = view.players();
    let seat = view.seat();
    let options = json!(words);
    let view = G::view_json(turn);
    let request = format!(
        r#"{{"protocol":{PROTOCOL},"game":"{game}","players":{players},"seat":{seat},"rules":{rules},"legal":{options},"seed":{seed},"view":{view}}}"#
    );

    let chosen = bot.ask(&request).and_then(|answer| {
        let found = legal.iter().find(|(name, _)| name.trim() == answer.trim());
        found.map(|&(_, step)| step).ok_or_else(|| {
            let shown: String = answer.trim().chars().take(200).collect();
            Error::failure(format!(
                "it answered {shown:?}, which is not legal. It must answer with one of these, bare: {}",
                words.join(", ")
            ))
        })
    });
    chosen.map_err(|problem| {
        bot.kill();
        problem.and(format!("\nThe command was: {}\nThe request was: {request}", bot.command()))
    })
}

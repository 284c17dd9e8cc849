//! Plays games on until each waits for the caller: forced moves, and those of one opponent.

use arrayvec::ArrayVec;
use salad_agents::{Agent, BATCH, Turn};
use salad_engine::{Encoded, Move};

use super::episode::Episode;
use super::queue::{Due, Queue};
use crate::base::{Cause, Error, Result, Subject};

/// `end` gets each game that is over, with its place, and says whether it has put another there.
#[inline(always)]
pub(super) fn advance<G: Encoded>(
    game: &G,
    episodes: &mut [Episode<G>],
    opponent: Option<&mut Box<dyn Agent<G>>>,
    mut end: impl FnMut(&mut Episode<G>, usize) -> bool,
) -> Result<()> {
    let Some(opponent) = opponent else {
        for index in 0..episodes.len() {
            play_forced(game, episodes, index, false, &mut end);
        }
        return Ok(());
    };

    let sight = opponent.sight();
    let in_step = opponent.decides_in_step();
    let mut queue = Queue::new();
    let point = |episode: &Episode<G>| if in_step { game.decisions(&episode.state) as usize } else { 0 };
    for index in 0..episodes.len() {
        let waits = play_forced(game, episodes, index, true, &mut end);
        queue.push(index, point(&episodes[index]), waits);
    }
    let mut moves = [Move::default(); BATCH];
    let mut due = Due::new();
    loop {
        queue.fill(&mut due);
        if due.is_empty() {
            return Ok(());
        }
        let mut turns = ArrayVec::<_, BATCH>::new();
        turns.extend(due.iter().map(|&index| Turn::new(game, &episodes[usize::from(index)].state, sight)));
        opponent.decide(&turns, &mut moves[..turns.len()]).map_err(opponent_failed)?;
        drop(turns);
        // Whose turn comes next cannot be predicted, so the games are only sorted here, without a branch.
        let [mut staying, mut stopped] = [[0; BATCH]; 2];
        let [mut stay, mut stop] = [0; 2];
        for (&index, &step) in due.iter().zip(&moves) {
            let episode = &mut episodes[usize::from(index)];
            game.play(&mut episode.state, step).map_err(opponent_failed)?;
            let turn = game.turn(&episode.state);
            let is_forced = game.legal(&episode.state).forced().is_some() & episode.begun;
            // An opponent in step is built in, and makes the caller's forced moves as well as anyone.
            let waits = turn.is_some() & ((turn != Some(episode.own)) | (in_step & is_forced));
            staying[stay % BATCH] = index;
            stay += usize::from(waits);
            stopped[stop % BATCH] = index;
            stop += usize::from(!waits & (turn.is_none() | is_forced));
        }
        for index in stopped[..stop].iter().map(|&index| usize::from(index)) {
            let waits = play_forced(game, episodes, index, true, &mut end);
            queue.push(index, point(&episodes[index]), waits);
        }
        due = Due::from(staying);
        due.truncate(stay);
        queue.move_on(&mut due, in_step);
    }
}

/// Makes a game's forced moves. Returns whether it now waits for the opponent.
#[inline(always)]
fn play_forced<G: Encoded>(
    game: &G,
    episodes: &mut [Episode<G>],
    index: usize,
    opposed: bool,
    end: &mut impl FnMut(&mut Episode<G>, usize) -> bool,
) -> bool {
    let episode = &mut episodes[index];
    loop {
        match game.turn(&episode.state) {
            None if end(episode, index) => {}
            None => return false,
            Some(seat) if opposed && seat != episode.own => return true,
            Some(_) => match game.legal(&episode.state).forced().filter(|_| episode.begun) {
                Some(step) => game.play_unchecked(&mut episode.state, step),
                None => return false,
            },
        }
    }
}

#[cold]
pub(super) fn opponent_failed(cause: impl Into<Cause>) -> Error {
    Error::failed(cause).within("the opponent failed").about(Subject::Agent)
}

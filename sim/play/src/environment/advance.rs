//! Plays games on until each waits for the caller, by making the forced moves and the moves of a single opponent.
//!
//! The caller is the program that steps the environment. A move is forced if it is the only legal one.

use arrayvec::ArrayVec;
use salad_agents::internal::{Episodes, Opposed};
use salad_agents::{Agent, BATCH, Turn};
use salad_base::{Cause, Error, Result, Subject};
use salad_engine::{Encoded, Move};

use super::episode::Episode;

/// The most games that [`advance`] takes at once.
pub(super) const MAX_SHARD: usize = 1024;

/// The indices of games that wait for the opponent, which decides them together.
type Due = ArrayVec<u16, BATCH>;

/// `end` is called with each game that is over, and its index. It returns whether it has started a new game there,
/// under the same rules.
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

    if opponent.decides_in_step() {
        let mut all = ArrayVec::<_, MAX_SHARD>::new();
        all.extend(episodes.iter_mut().map(|episode| Opposed::new(&mut episode.state, episode.own, episode.begun)));
        opponent.play_episodes(Episodes::new(game, &mut all));
    }
    let mut due = Due::new();
    for index in 0..episodes.len() {
        if play_forced(game, episodes, index, true, &mut end) {
            due.push(index as u16);
        }
        if due.is_full() || index + 1 == episodes.len() {
            play_opponent(game, episodes, opponent, &mut due, &mut end)?;
        }
    }
    Ok(())
}

/// Plays the `due` games a move at a time, until none waits for the opponent.
#[inline(always)]
fn play_opponent<G: Encoded>(
    game: &G,
    episodes: &mut [Episode<G>],
    opponent: &mut Box<dyn Agent<G>>,
    due: &mut Due,
    end: &mut impl FnMut(&mut Episode<G>, usize) -> bool,
) -> Result<()> {
    let sight = opponent.sight();
    let mut moves = [Move::default(); BATCH];
    while !due.is_empty() {
        let mut turns = ArrayVec::<_, BATCH>::new();
        turns.extend(due.iter().map(|&index| Turn::new(game, &episodes[usize::from(index)].state, sight)));
        opponent.decide(&turns, &mut moves[..turns.len()]).map_err(opponent_failed)?;
        drop(turns);
        // The CPU cannot predict whose turn comes next, so the games are sorted into two lists without a branch.
        // `staying` games still wait for the opponent. `stopped` games are over, or the caller's move is forced.
        let [mut staying, mut stopped] = [[0; BATCH]; 2];
        let [mut stay, mut stop] = [0; 2];
        for (&index, &step) in due.iter().zip(&moves) {
            let episode = &mut episodes[usize::from(index)];
            game.play(&mut episode.state, step).map_err(opponent_failed)?;
            let turn = game.turn(&episode.state);
            let is_forced = game.legal(&episode.state).forced().is_some() & episode.begun;
            let waits = turn.is_some() & (turn != Some(episode.own));
            staying[stay % BATCH] = index;
            stay += usize::from(waits);
            stopped[stop % BATCH] = index;
            stop += usize::from(!waits & (turn.is_none() | is_forced));
        }
        *due = Due::from(staying);
        due.truncate(stay);
        for &index in &stopped[..stop] {
            if play_forced(game, episodes, index.into(), true, end) {
                due.push(index);
            }
        }
    }
    Ok(())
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

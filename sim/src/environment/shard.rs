//! One thread's share of an environment's games, for one step.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};
use salad_agents::{Agent, BATCH, Turn};
use salad_engine::{Encoded, Move, Seat};

use super::arrays::Rows;
use super::episode::{Episode, Setup};
use super::queue::{Due, Queue};
use crate::base::{Cause, Error, Result, Subject};

pub(super) struct Shard<'a, G: Encoded> {
    pub(super) setup: &'a Setup<G>,
    pub(super) episodes: &'a mut [Episode<G>],
    /// The caller's.
    pub(super) moves: &'a [Move],
    pub(super) opponent: Option<&'a mut Box<dyn Agent<G>>>,
    pub(super) rows: Rows<'a>,
}

impl<G: Encoded> Shard<'_, G> {
    /// Makes the caller's actions again, in episodes that have just begun.
    pub(super) fn restore(mut self, history: &[(u64, Vec<u8>)]) -> Result<()> {
        let game = &self.setup.game;
        self.advance(&[])?;
        for turn in 0..history.iter().take(self.episodes.len()).map(|(_, actions)| actions.len()).max().unwrap_or(0) {
            for (episode, (_, actions)) in self.episodes.iter_mut().zip(history) {
                let Some(&action) = actions.get(turn) else { continue };
                let step = G::move_of(episode.view(game), action.into());
                let step = step.ok_or_else(|| Error::bad_input("the history is not of these games"))?;
                game.play(&mut episode.state, step)?;
                episode.begun = true;
            }
            self.advance(&[])?;
        }
        self.observe();
        self.rows.rewards.fill(0.0);
        self.rows.done.fill(false);
        Ok(())
    }

    pub(super) fn step(mut self) -> Result<()> {
        self.rows.done.fill(false);
        dispatch!(Level::new(), _ => {
            self.advance(self.moves)?;
            self.observe();
            Ok(())
        })
    }

    /// Makes any moves of the caller's, and plays on until every game waits for it again.
    #[inline(always)]
    fn advance(&mut self, moves: &[Move]) -> Result<()> {
        let game = &self.setup.game;
        for (episode, &step) in self.episodes.iter_mut().zip(moves) {
            game.play_unchecked(&mut episode.state, step);
            episode.begun = true;
        }
        let Some(opponent) = self.opponent.take() else {
            for index in 0..self.episodes.len() {
                self.play_forced(index, false);
            }
            return Ok(());
        };

        let sight = opponent.sight();
        let in_step = opponent.decides_in_step();
        let mut queue = Queue::new();
        let point = |episode: &Episode<G>| if in_step { game.decisions(&episode.state) as usize } else { 0 };
        for index in 0..self.episodes.len() {
            let waits = self.play_forced(index, true);
            queue.push(index, point(&self.episodes[index]), waits);
        }
        let mut moves = [Move::default(); BATCH];
        let mut due = Due::new();
        loop {
            queue.fill(&mut due);
            if due.is_empty() {
                self.opponent = Some(opponent);
                return Ok(());
            }
            let mut turns = ArrayVec::<_, BATCH>::new();
            turns.extend(due.iter().map(|&index| Turn::new(game, &self.episodes[usize::from(index)].state, sight)));
            opponent.decide(&turns, &mut moves[..turns.len()]).map_err(opponent_failed)?;
            drop(turns);
            // Whose turn comes next cannot be predicted, so the games are only sorted here, without a branch.
            let [mut staying, mut ended] = [[0; BATCH]; 2];
            let [mut stay, mut end] = [0; 2];
            for (&index, &step) in due.iter().zip(&moves) {
                let episode = &mut self.episodes[usize::from(index)];
                game.play(&mut episode.state, step).map_err(opponent_failed)?;
                let turn = game.turn(&episode.state);
                let is_forced = game.legal(&episode.state).forced().is_some() & episode.begun;
                // An opponent in step is built in, and makes the caller's forced moves as well as anyone.
                let waits = turn.is_some() & ((turn != Some(episode.own)) | (in_step & is_forced));
                staying[stay % BATCH] = index;
                stay += usize::from(waits);
                ended[end % BATCH] = index;
                end += usize::from(!waits & (turn.is_none() | is_forced));
            }
            for index in ended[..end].iter().map(|&index| usize::from(index)) {
                let waits = self.play_forced(index, true);
                queue.push(index, point(&self.episodes[index]), waits);
            }
            due = Due::from(staying);
            due.truncate(stay);
            queue.move_on(&mut due, in_step);
        }
    }

    /// Makes a game's forced moves, and replaces it if it ends. Returns whether it now waits for the opponent.
    #[inline(always)]
    fn play_forced(&mut self, index: usize, opposed: bool) -> bool {
        let game = &self.setup.game;
        let episode = &mut self.episodes[index];
        loop {
            match game.turn(&episode.state) {
                None => end(self.setup, episode, index, &mut self.rows),
                Some(seat) if opposed && seat != episode.own => return true,
                Some(_) => match game.legal(&episode.state).forced().filter(|_| episode.begun) {
                    Some(step) => game.play_unchecked(&mut episode.state, step),
                    None => return false,
                },
            }
        }
    }

    #[inline(always)]
    fn observe(&mut self) {
        let game = &self.setup.game;
        let rows = &mut self.rows;
        let size = rows.observations.len() / self.episodes.len();
        let players = game.players();
        let actions = game.actions();
        for (index, episode) in self.episodes.iter_mut().enumerate() {
            // A new episode's row holds the last rewards of the one before.
            if episode.begun {
                episode.pay(game, &mut rows.rewards[index * players..][..players]);
            }
            let view = episode.view(game);
            G::encode(view, &mut rows.observations[index * size..][..size]);
            G::mask(view, &mut rows.masks[index * actions..][..actions]);
            rows.seats[index] = view.seat().index() as u8;
        }
    }
}

#[cold]
fn opponent_failed(cause: impl Into<Cause>) -> Error {
    Error::failed(cause).within("the opponent failed").about(Subject::Agent)
}

/// Pays a finished episode, keeps what its seats saw last, and starts the next.
#[cold]
fn end<G: Encoded>(setup: &Setup<G>, episode: &mut Episode<G>, index: usize, rows: &mut Rows<'_>) {
    let game = &setup.game;
    let players = setup.game.players();
    let size = rows.observations.len() / rows.done.len();
    episode.pay(game, &mut rows.rewards[index * players..][..players]);
    for (seat, row) in Seat::all(players).zip(rows.final_observations[index * players * size..].chunks_exact_mut(size))
    {
        G::encode(game.view(&episode.state, seat), row);
    }
    rows.done[index] = true;
    *episode = Episode::new(setup, episode.deal.wrapping_add(setup.games));
}

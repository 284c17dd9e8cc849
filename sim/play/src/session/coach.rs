//! What a search makes of a decision: the value of each move, and what a choice of moves loses against the best.
//!
//! The search tries each move in many *worlds*. A world is a guess at the hidden cards that fits all that the seat to
//! move has seen. The search uses only that seat's view.

use std::collections::BTreeMap;

use itertools::Itertools;
use salad_agents::{Agent, Search, Table, Turn, play};
use salad_base::{Error, Result};
use salad_engine::food::Knowledge;
use salad_engine::{Move, Rng, Seat, Worlds};

use super::asking::{decide, game_over};
use super::judge::Judge;
use crate::games::SimGame;
use crate::games::narration::mover;

pub(super) struct Coach<'a, G: SimGame> {
    game: &'a G,
    search: Search<G>,
    player: Box<dyn Agent<G>>,
    worlds: u32,
}

impl<'a, G: SimGame> Coach<'a, G> {
    pub(super) fn new(game: &'a G, judge: &Judge) -> Self {
        Self { game, search: judge.search(game), player: judge.player(game), worlds: judge.worlds() }
    }

    /// Each legal move with its value, the best first. Each number for `sample` gives another sample of worlds.
    pub(super) fn values(&mut self, state: &G::State, sample: u64) -> Result<Vec<(Move, f32)>> {
        let mut rng = stream(self.game, state, sample);
        let mut values = self.search.appraise(mover(self.game, state), &mut rng).map_err(Error::failed)?;
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(values)
    }

    /// The next `count` moves that the search itself would make. It picks them in worlds of its own, so no sample of
    /// [`compare`](Self::compare) flatters them.
    pub(super) fn best(&mut self, state: &G::State, count: usize) -> Result<Vec<Move>> {
        choice_of(self.game, &mut self.search, state, count)
    }

    /// The value of each choice, all in the same sample of worlds. A choice is the moves of one decision.
    pub(super) fn compare(&mut self, state: &G::State, choices: &[&[Move]], sample: u64) -> Result<Vec<f32>> {
        if choices.iter().all(|steps| steps.len() == 1) {
            let values = self.values(state, sample)?;
            return Ok(choices.iter().map(|steps| worth(&values, steps[0])).collect());
        }
        let worlds = sample_worlds(self.game, state, sample, self.worlds)?;
        let distinct = choices.iter().unique().map(|&steps| Ok((steps, self.play_out(&worlds, steps)?)));
        let values: BTreeMap<&[Move], f32> = distinct.collect::<Result<_>>()?;
        Ok(choices.iter().map(|steps| values[steps]).collect())
    }

    /// How far ahead of the table's mean the seat to move ends these worlds after making the `steps`, on average.
    fn play_out(&mut self, worlds: &[G::State], steps: &[Move]) -> Result<f32> {
        let game = self.game;
        let seat = worlds.first().and_then(|world| game.turn(world)).ok_or_else(game_over)?;
        let mut tables = tables_after(game, worlds, steps);
        play(game, &mut tables, std::slice::from_mut(&mut self.player)).map_err(Error::failed)?;
        let total = |seat: Seat| tables.iter().map(|table| f64::from(game.score(&table.state, seat))).sum::<f64>();
        let lead = total(seat) - Seat::all(game.players()).map(total).sum::<f64>() / game.players() as f64;
        Ok((if G::LOWEST_WINS { -lead } else { lead } / worlds.len() as f64) as f32)
    }
}

/// The random numbers of a search in this state. Each `sample` gives other numbers, and none depends on the deal.
pub(super) fn stream<G: SimGame>(game: &G, state: &G::State, sample: u64) -> Rng {
    Rng::new(sample.rotate_left(32) ^ u64::from(game.decisions(state)))
}

pub(super) fn sample_worlds<G: SimGame>(game: &G, state: &G::State, sample: u64, count: u32) -> Result<Vec<G::State>> {
    let mut rng = stream(game, state, sample);
    let mut sampler = mover(game, state).worlds(&mut rng).ok_or_else(game_over)?;
    Ok((0..count).map(|_| sampler.draw(&mut rng).clone()).collect())
}

/// A table for each world, at which these `steps` have been made.
pub(super) fn tables_after<G: SimGame>(game: &G, worlds: &[G::State], steps: &[Move]) -> Vec<Table<G>> {
    let mut tables = worlds.iter().map(|world| Table::new(world.clone(), &[])).collect_vec();
    for table in &mut tables {
        steps.iter().for_each(|&step| game.play_unchecked(&mut table.state, step));
    }
    tables
}

/// The next `count` moves of an agent, which must all belong to one decision, in the order of their numbers.
pub(super) fn choice_of<G: SimGame>(
    game: &G,
    agent: &mut dyn Agent<G>,
    state: &G::State,
    count: usize,
) -> Result<Vec<Move>> {
    let mut state = state.clone();
    let mut steps = Vec::new();
    for _ in 0..count {
        let turn = Turn::new(game, &state, agent.sight());
        let step = decide(agent, &turn)?;
        game.play_unchecked(&mut state, step);
        steps.push(step);
    }
    steps.sort();
    Ok(steps)
}

/// The value of one move among those that were valued.
pub(super) fn worth(values: &[(Move, f32)], step: Move) -> f32 {
    values.iter().find(|(own, _)| *own == step).map_or(0.0, |found| found.1)
}

/// The same position, but the seat to move has a new player with this `knowledge`, and so new guesses about the foods.
pub(super) fn reseated<G: SimGame>(game: &G, state: &G::State, knowledge: Knowledge, rng: &mut Rng) -> G::State {
    let mut reseated = state.clone();
    game.reseat(&mut reseated, mover(game, state).seat(), knowledge, rng);
    reseated
}

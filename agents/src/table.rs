//! Plays a batch of games in step, so that an agent is called once for all the games in which it is to move.

use std::any::Any;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use salad_engine::internal::few_ones;
use salad_engine::{Game, MAX_PLAYERS, Move, Seat};

use crate::agent::error::Source;
use crate::agent::interrupt::check_interrupt;
use crate::agent::{Seated, Style};
use crate::games::tricks::playouts::play_styles;
use crate::per_game::compiled_once;
use crate::{Agent, Alone, Fault, Sight, Turn};

/// How many games [`play`] runs in step.
pub const BATCH: usize = 64;

/// Stands in for the agent to move once a game is over.
const NOBODY: u8 = u8::MAX;

/// How many agents can have a number.
pub(crate) const MAX_AGENTS: usize = NOBODY as usize;

/// A game, and who sits where.
#[derive(Clone, Debug)]
// The fields stay in this order, so that `agents` lies in memory next to the part of the state that every move reads.
#[repr(C)]
pub struct Table<G: Game> {
    agents: [u8; MAX_PLAYERS],
    moves: Option<Vec<Move>>,
    /// The game as it stands.
    pub state: G::State,
}

impl<G: Game> Table<G> {
    /// A table at which seat `s` is filled by agent number `agents[s]`. Seats past the end get agent 0.
    #[inline]
    pub fn new(state: G::State, agents: &[u8]) -> Self {
        Self { agents: by_seat(agents), moves: None, state }
    }

    /// Seats other agents and stops recording. Returns the state, for the caller to [restart](Game::restart).
    #[doc(hidden)]
    #[inline]
    pub fn reseat(&mut self, agents: &[u8]) -> &mut G::State {
        self.agents = by_seat(agents);
        self.moves = None;
        &mut self.state
    }

    /// Keeps every move from now on.
    pub fn record(&mut self) {
        self.moves = Some(Vec::new());
    }

    /// Makes one move, and keeps it if the table is [recording](Self::record).
    pub fn play(&mut self, game: &G, step: Move) -> Result<(), salad_engine::Error> {
        game.play(&mut self.state, step)?;
        self.moves.iter_mut().for_each(|moves| moves.push(step));
        Ok(())
    }

    /// The moves made since [`record`](Self::record).
    pub fn moves(&self) -> &[Move] {
        self.moves.as_deref().unwrap_or_default()
    }

    /// The number of the agent in a seat.
    #[inline(always)]
    pub fn agent(&self, seat: Seat) -> usize {
        self.agents[seat.index()].into()
    }

    /// The number of the agent that is to move.
    #[inline(always)]
    fn mover(&self, game: &G) -> u8 {
        game.turn(&self.state).map_or(NOBODY, |seat| self.agents[seat.index()])
    }
}

#[inline]
fn by_seat(agents: &[u8]) -> [u8; MAX_PLAYERS] {
    std::array::from_fn(|seat| agents.get(seat).map_or(0, |&agent| agent.min(NOBODY - 1)))
}

/// Plays every table to the end of its game. No result depends on which tables share a call.
///
/// # Errors
///
/// The first agent that fails or makes an illegal move stops them all.
pub fn play<G: Game, A: Agent<G>>(game: &G, tables: &mut [Table<G>], mut agents: &mut [A]) -> Result<(), Fault> {
    compiled_once!(play_all: fn(&G, &mut [Table<G>], &mut dyn Lineup<G>) -> Result<(), Fault>)(
        game,
        tables,
        &mut agents,
    )
}

/// A slice of agents with their type hidden, so that one copy of the loop serves agents of every type.
trait Lineup<G: Game> {
    fn agent(&mut self, number: u8) -> Option<&mut dyn Agent<G>>;

    /// The style of each agent that has one, by the agent's number.
    fn styles(&self) -> ArrayVec<Option<Style<'_>>, MAX_AGENTS>;
}

impl<G: Game, A: Agent<G>> Lineup<G> for &mut [A] {
    fn agent(&mut self, number: u8) -> Option<&mut dyn Agent<G>> {
        Some(self.get_mut(usize::from(number))?)
    }

    fn styles(&self) -> ArrayVec<Option<Style<'_>>, MAX_AGENTS> {
        self.iter().take(MAX_AGENTS).map(A::style).collect()
    }
}

fn play_all<G: Game>(game: &G, tables: &mut [Table<G>], agents: &mut dyn Lineup<G>) -> Result<(), Fault> {
    for (batch, tables) in tables.chunks_mut(BATCH).enumerate() {
        // Only `tricks` has styles. `G` may be any game, so its type is the only way to tell.
        if let Some(tricks) = (game as &dyn Any).downcast_ref() {
            let unrecorded = tables.iter_mut().filter(|table| table.moves.is_none());
            let games =
                unrecorded.filter_map(|table| Some(((&mut table.state as &mut dyn Any).downcast_mut()?, table.agents)));
            play_styles(tricks, &agents.styles(), games);
        }
        offer_fast_paths(game, tables, agents);
        dispatch!(Level::new(), simd => play_batch(simd, game, tables, agents))
            .map_err(|fault| Fault { table: batch * BATCH + fault.table, ..fault })?;
    }
    Ok(())
}

/// Lets each agent play, by its own fast path, the games in which it holds every seat that `random` does not.
fn offer_fast_paths<G: Game>(game: &G, tables: &mut [Table<G>], agents: &mut dyn Lineup<G>) {
    let mut is_random = [false; NOBODY as usize + 1];
    for number in 0..NOBODY {
        let Some(agent) = agents.agent(number) else { break };
        is_random[usize::from(number)] = agent.is_random();
    }
    // For each table: the agent to offer it to, and a bit for each seat that `random` holds.
    let mut offers = [(NOBODY, 0); BATCH];
    let is_open = |table: &Table<G>| table.moves.is_none() && game.turn(&table.state).is_some();
    for (offer, table) in offers.iter_mut().zip(&*tables).filter(|(_, table)| is_open(table)) {
        let seats = &table.agents[..game.players()];
        let random = seats.iter().rev().fold(0, |seats, &agent| seats << 1 | u8::from(is_random[usize::from(agent)]));
        let owner = *seats.get(random.trailing_ones() as usize).unwrap_or(&seats[0]);
        if seats.iter().all(|&agent| agent == owner || is_random[usize::from(agent)]) {
            *offer = (owner, random);
        }
    }
    for number in 0..NOBODY {
        let Some(agent) = agents.agent(number) else { break };
        let own = tables.iter_mut().zip(&offers).filter(|(_, (owner, _))| *owner == number);
        let mut tables: ArrayVec<_, BATCH> =
            own.map(|(table, &(_, random))| Seated { state: &mut table.state, random }).collect();
        if !tables.is_empty() {
            agent.play_alone(Alone { game, tables: &mut tables });
        }
    }
}

#[inline(always)]
fn play_batch<S: Simd, G: Game>(
    simd: S,
    game: &G,
    tables: &mut [Table<G>],
    agents: &mut dyn Lineup<G>,
) -> Result<(), Fault> {
    let mut movers = [NOBODY; BATCH];
    for (mover, table) in movers.iter_mut().zip(&*tables) {
        *mover = table.mover(game);
    }
    let mut moves = [Move::default(); BATCH];
    loop {
        // Every game makes one move in each round. That keeps games of `tricks` at the same point of a trick, so the
        // CPU can predict their branches.
        let round = u8x64::from_slice(simd, &movers);
        let mut waiting = !round.simd_eq(NOBODY).to_bitmask();
        if waiting == 0 {
            return Ok(());
        }
        check_interrupt().map_err(|error| Fault::new(0, 0, Source::new(error)))?;
        while waiting != 0 {
            let number = round[waiting.trailing_zeros() as usize];
            let due = round.simd_eq(number).to_bitmask();
            waiting &= !due;
            let fault = |turn, source| Fault::new(number.into(), few_ones(due).nth(turn).unwrap_or(0), source);

            let agent = agents.agent(number).ok_or_else(|| fault(0, Source::new("there is no such agent")))?;
            let moves = &mut moves[..due.count_ones() as usize];
            let sight = agent.sight();
            agent
                .decide(&turns(game, tables, due, sight), moves)
                .map_err(|error| fault(error.turn, Source::new(error)))?;
            for (turn, (index, &step)) in few_ones(due).zip(&*moves).enumerate() {
                let table = &mut tables[index];
                game.play(&mut table.state, step).map_err(|error| fault(turn, Source::new(error)))?;
                if let Some(moves) = &mut table.moves {
                    moves.push(step);
                }
                movers[index] = table.mover(game);
            }
        }
    }
}

/// A turn for each table whose bit is set in `due`.
#[inline(always)]
fn turns<'a, G: Game>(game: &'a G, tables: &'a [Table<G>], due: u64, sight: Sight) -> ArrayVec<Turn<'a, G>, BATCH> {
    let mut turns = ArrayVec::new();
    turns.extend(few_ones(due).map(|index| Turn::new(game, &tables[index].state, sight)));
    turns
}

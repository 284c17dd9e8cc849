//! Plays a batch of games in step, so that an agent is called once for all the games in which it is to move.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use salad_engine::internal::few_ones;
use salad_engine::tricks::MAX_PICKED;
use salad_engine::{Game, MAX_PLAYERS, Move, Seat};

use crate::agent::error::Source;
use crate::agent::interrupt::check_interrupt;
use crate::per_game::compiled_once;
use crate::simple::style::{Chooser, Style};
use crate::{Agent, Fault, Playable, Sight, Turn};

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
    pub(crate) agents: [u8; MAX_PLAYERS],
    moves: Option<Vec<Move>>,
    pub(crate) points_by_deal: Option<Vec<[i32; MAX_PLAYERS]>>,
    /// The game as it stands.
    pub state: G::State,
}

impl<G: Game> Table<G> {
    /// A table at which seat `s` is filled by agent number `agents[s]`. Seats past the end get agent 0.
    #[inline]
    pub fn new(state: G::State, agents: &[u8]) -> Self {
        Self { agents: by_seat(agents), moves: None, points_by_deal: None, state }
    }

    /// Seats other agents and stops recording. Returns the state, for the caller to [restart](Game::restart).
    #[doc(hidden)]
    #[inline]
    pub fn reseat(&mut self, agents: &[u8]) -> &mut G::State {
        self.agents = by_seat(agents);
        self.moves = None;
        self.points_by_deal = None;
        &mut self.state
    }

    /// Keeps every move from now on.
    pub fn record(&mut self) {
        self.moves = Some(Vec::new());
    }

    /// Has [`play`] keep each seat's points in each deal of a game of `tricks` that has yet to begin. The state cannot
    /// give them, because it adds up the repeats of a hand. Unlike [`record`](Self::record), this keeps the fast paths.
    #[doc(hidden)]
    pub fn keep_points_by_deal(&mut self) {
        self.points_by_deal = Some(Vec::with_capacity(MAX_PICKED));
    }

    /// Each seat's points in each deal, in the order of play, if they have been [kept](Self::keep_points_by_deal).
    #[doc(hidden)]
    #[inline]
    pub fn points_by_deal(&self) -> Option<&[[i32; MAX_PLAYERS]]> {
        self.points_by_deal.as_deref()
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

    /// Whether a fast path may play the game: it is not over, and its moves need not be recorded.
    #[inline]
    pub(crate) fn is_open(&self, game: &G) -> bool {
        self.moves.is_none() && game.turn(&self.state).is_some()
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
pub fn play<G: Game, A: Agent<G>>(game: &G, tables: &mut [Table<G>], agents: &mut [A]) -> Result<(), Fault> {
    let mut lineup = ArrayVec::<_, MAX_AGENTS>::new();
    lineup.extend(agents.iter_mut().take(MAX_AGENTS).map(|agent| agent as &mut dyn Agent<G>));
    let play_all = compiled_once!(play_all: fn(&G, &mut [Table<G>], &mut Lineup<'_, G>, bool) -> Result<(), Fault>);
    play_all(game, tables, &mut lineup, true)
}

/// Like [`play`] with the heuristic in every seat, but an interrupt does not stop it, so it cannot fail. It is for an
/// agent's own short trials.
pub(crate) fn play_trials<G: Playable + FastPaths>(game: &G, tables: &mut [Table<G>], policy: &mut G::Policy) {
    play_all(game, tables, &mut [policy], false).expect("the heuristic makes legal moves");
}

/// The agents by number, with their type hidden, so that one copy of the loop serves agents of every type.
type Lineup<'a, G> = [&'a mut dyn Agent<G>];

/// The style of each agent that has one, by the agent's number.
pub(crate) type Styles<'a, G> = [Option<Style<'a, G>>];

/// What each game adds to [`play`].
pub(crate) trait FastPaths: Game {
    /// Plays, in the lanes of vector registers, the [open](Table::is_open) tables at which every agent has a style. It
    /// may play any part of up to [`BATCH`] games, but must make the moves that the agents would.
    fn play_styles(&self, styles: &mut Styles<'_, Self>, tables: &mut [Table<Self>]);

    /// Plays a game to its end with `random` in every seat.
    fn play_randomly(&self, state: &mut Self::State) {
        self.finish_at_random(state);
    }

    /// Follows a move, and brings the table's [points by deal](Table::points_by_deal) up to date.
    #[inline(always)]
    fn note_points(&self, _: &mut Table<Self>) {}
}

fn play_all<G: FastPaths>(
    game: &G,
    tables: &mut [Table<G>],
    agents: &mut Lineup<'_, G>,
    heeds_interrupts: bool,
) -> Result<(), Fault> {
    let mut asked_last = ArrayVec::<u8, MAX_AGENTS>::new();
    asked_last.extend((0..NOBODY).zip(&*agents).filter(|(_, agent)| agent.wants_full_batches()).map(|(own, _)| own));
    for (batch, tables) in tables.chunks_mut(BATCH).enumerate() {
        take_fast_paths(game, tables, agents);
        dispatch!(Level::new(), simd => play_batch(simd, game, tables, agents, &asked_last, heeds_interrupts))
            .map_err(|fault| Fault { table: batch * BATCH + fault.table, ..fault })?;
    }
    Ok(())
}

/// Plays as much of each game as can be played without asking the agents for moves.
fn take_fast_paths<G: FastPaths>(game: &G, tables: &mut [Table<G>], agents: &mut Lineup<'_, G>) {
    let mut styles = ArrayVec::<_, MAX_AGENTS>::new();
    styles.extend(agents.iter_mut().map(|agent| agent.style()));
    game.play_styles(&mut styles, tables);
    let is_random = |&agent: &u8| {
        matches!(styles.get(usize::from(agent)), Some(Some(Style { chooser: Chooser::Random, departures: None })))
    };
    for table in tables.iter_mut().filter(|table| table.is_open(game) && table.points_by_deal.is_none()) {
        if table.agents[..game.players()].iter().all(is_random) {
            game.play_randomly(&mut table.state);
        }
    }
}

/// `asked_last` has the numbers of the agents that [want full batches](Agent::wants_full_batches).
#[inline(always)]
fn play_batch<S: Simd, G: FastPaths>(
    simd: S,
    game: &G,
    tables: &mut [Table<G>],
    agents: &mut Lineup<'_, G>,
    asked_last: &[u8],
    heeds_interrupts: bool,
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
        // A game that waits for an agent that wants full batches sits out until all the others wait for one too.
        let held_back = asked_last.iter().fold(0, |games, &number| games | round.simd_eq(number).to_bitmask());
        if waiting != held_back {
            waiting &= !held_back;
        }
        if heeds_interrupts {
            check_interrupt().map_err(|error| Fault::new(0, 0, Source::new(error)))?;
        }
        while waiting != 0 {
            let number = round[waiting.trailing_zeros() as usize];
            let due = round.simd_eq(number).to_bitmask();
            waiting &= !due;
            let fault = |turn, source| Fault::new(number.into(), few_ones(due).nth(turn).unwrap_or(0), source);

            let Some(agent) = agents.get_mut(usize::from(number)) else {
                return Err(fault(0, Source::new("there is no such agent")));
            };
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
                game.note_points(table);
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

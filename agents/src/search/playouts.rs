//! Plays worlds (guesses at the hidden state) to their ends, with the heuristic or a network in every seat, and says
//! what each ending is worth to the searching seat. `root` is always that seat's view at the real decision.

use arrayvec::ArrayVec;
use salad_engine::{Game, Move, Rng, View};

use crate::{Agent, AgentError, Learned, Playable, Sight, Table, Turn, play};

/// How many worlds are played together. The number is fixed, so that the width of the CPU's vectors changes no move.
pub(crate) const ROUND: usize = 32;

/// When a search knows the true state, each other seat may slip into a random move for about its next four turns, and
/// does so one time in four.
const SLIPPERY_ROUNDS: usize = 4;
const SLIP_ONE_IN: usize = 4;

pub struct Playouts<G: Playable> {
    pub(crate) policy: G::Policy,
    /// The network that plays in place of the heuristic, if any.
    pub(super) network: Option<Learned<G>>,
    pub(crate) utility: G::Utility,
    pub(crate) scratch: G::Scratch,
    tables: Vec<Table<G>>,
    states: Vec<G::State>,
}

impl<G: Playable> Playouts<G> {
    pub(crate) fn new(game: &G) -> Self {
        Self {
            policy: game.policy(),
            network: None,
            utility: G::Utility::default(),
            scratch: G::Scratch::default(),
            tables: Vec::new(),
            states: Vec::new(),
        }
    }

    /// The agent that plays the worlds out.
    pub(super) fn player(&mut self) -> &mut dyn Agent<G> {
        match &mut self.network {
            Some(network) => network,
            None => &mut self.policy,
        }
    }

    /// Fills `values` with the value of each move in each world. All the worlds of the first move come first.
    pub(crate) fn weigh(
        &mut self,
        root: View<'_, G>,
        worlds: &[G::State],
        moves: &[Move],
        values: &mut [f32],
    ) -> Result<(), AgentError> {
        self.finish(root, worlds, worlds, &moves.iter().copied().map(Some).collect::<ArrayVec<_, 128>>(), values)
    }

    /// Like `weigh`, but the worlds are all copies of the true state. The heuristic would play every copy alike, and
    /// the search would come to rely on each of its moves. So for a while the other seats sometimes slip into a random
    /// move.
    pub(super) fn weigh_with_slips(
        &mut self,
        root: View<'_, G>,
        worlds: &[G::State],
        moves: &[Move],
        values: &mut [f32],
        rng: &mut Rng,
    ) -> Result<(), AgentError> {
        let game = root.game();
        let seed = rng.next_u64();
        let mut states = std::mem::take(&mut self.states);
        for (&step, values) in moves.iter().zip(values.chunks_mut(worlds.len())) {
            after(game, worlds, step, &mut states);
            let mut rng = Rng::new(seed);
            for _ in 0..SLIPPERY_ROUNDS * (game.players() - 1) {
                let advice = self.advise(game, &states)?;
                for (state, advice) in states.iter_mut().zip(advice) {
                    // These numbers are drawn whether or not they are used, so that every move meets the same slips.
                    let slips = rng.below(SLIP_ONE_IN) == 0;
                    let random = game.legal(state).choose(&mut rng);
                    let slip = random.filter(|_| slips && game.turn(state) != Some(root.seat()));
                    slip.or(advice).into_iter().for_each(|step| game.play_unchecked(state, step));
                }
            }
            self.finish(root, &[], &states, &[None], values)?;
        }
        self.states = states;
        Ok(())
    }

    /// The policy's move in each state, or `None` for a state whose game is over.
    pub(super) fn advise(&mut self, game: &G, states: &[G::State]) -> Result<[Option<Move>; ROUND], AgentError> {
        let live = |state: &&G::State| game.turn(state).is_some();
        let turns: ArrayVec<_, ROUND> =
            states.iter().filter(live).map(|state| Turn::new(game, state, Sight::View)).collect();
        let mut moves = [Move::default(); ROUND];
        self.player().decide(&turns, &mut moves[..turns.len()])?;
        let mut moves = moves.into_iter();
        Ok(std::array::from_fn(|index| states.get(index).filter(live).and_then(|_| moves.next())))
    }

    /// Plays each world to its end, once after each opening move. Fills `values` by opening, then world.
    ///
    /// `sampled` holds the worlds as they were first drawn. It is empty when the worlds are copies of the true state.
    pub(super) fn finish(
        &mut self,
        root: View<'_, G>,
        sampled: &[G::State],
        worlds: &[G::State],
        openings: &[Option<Move>],
        values: &mut [f32],
    ) -> Result<(), AgentError> {
        if self.network.is_none() && G::finish_quickly(self, root, worlds, openings, values) {
            return Ok(());
        }
        let game = root.game();
        for (opening, values) in openings.iter().zip(values.chunks_mut(worlds.len())) {
            self.tables.clear();
            self.tables.extend(worlds.iter().map(|world| Table::new(world.clone(), &[])));
            if let Some(step) = *opening {
                self.tables.iter_mut().for_each(|table| game.play_unchecked(&mut table.state, step));
            }
            let mut tables = std::mem::take(&mut self.tables);
            play(game, &mut tables, &mut [self.player()]).map_err(|fault| AgentError::caused_by(0, fault))?;
            for (world, (value, table)) in values.iter_mut().zip(&tables).enumerate() {
                let luck = sampled.get(world).map_or(0.0, |start| G::luck(self, game, start, &table.state));
                *value = G::value(root, &self.utility, &table.state) - luck;
            }
            self.tables = tables;
        }
        Ok(())
    }
}

/// Fills `states` with the worlds after one move.
pub(super) fn after<G: Game>(game: &G, worlds: &[G::State], step: Move, states: &mut Vec<G::State>) {
    states.clear();
    states.extend_from_slice(worlds);
    states.iter_mut().for_each(|state| game.play_unchecked(state, step));
}

//! Plays one game, and turns each decision in it into a row of a data set.

use salad_agents::internal::{Seating, Tensor, TensorWriter};
use salad_agents::{Agent, Turn};
use salad_base::{Result, Subject};
use salad_engine::{Deal, Move, Seat};
use salad_play::games::SimGame;
use salad_play::session::asking::{action_values, decide};
use salad_runs::plan::cell::Cell;

use super::file::{DataColumn, Dtype};

/// What one thread needs to record games: its own agents, and a writer for each array that describes a position.
pub(super) struct Recorder<'a, G: SimGame> {
    cell: &'a Cell<G>,
    seed: u64,
    /// How many actions the game has, which is the length of a row of masks or of values.
    actions: usize,
    agents: Vec<Box<dyn Agent<G>>>,
    writers: Vec<(Tensor, TensorWriter<G>)>,
}

/// One row: a turn with more than one legal move, and what the seat saw and chose.
struct DecisionRow {
    tensors: Vec<Vec<f32>>,
    values: Vec<(usize, f32)>,
    action: usize,
    seat: Seat,
    /// The sum of the seat's rewards before the move.
    earned: f32,
}

impl<'a, G: SimGame> Recorder<'a, G> {
    pub(super) fn new(cell: &'a Cell<G>, seed: u64, tensors: &[Tensor]) -> Self {
        let writers = tensors.iter().map(|&tensor| (tensor, TensorWriter::new(&cell.game, tensor))).collect();
        Self { cell, seed, actions: G::actions_in(cell.game.full_encoding()), agents: cell.agents(), writers }
    }

    /// The columns, in the order in which [`play`](Self::play) returns them.
    pub(super) fn columns(&self) -> Vec<DataColumn> {
        let column = |name, dtype, shape: &[usize]| DataColumn { name, dtype, shape: shape.to_vec() };
        let name = |tensor: Tensor| match tensor {
            Tensor::Observation => "observations",
            Tensor::State => "states",
            _ => tensor.name(),
        };
        let own = [
            column("masks", Dtype::Bool, &[self.actions]),
            column("values", Dtype::F32, &[self.actions]),
            column("actions", Dtype::I64, &[]),
            column("returns", Dtype::F32, &[]),
            column("games", Dtype::I64, &[]),
            column("seats", Dtype::U8, &[]),
            column("agents", Dtype::U8, &[]),
        ];
        let tensors = self.writers.iter().map(|(tensor, writer)| column(name(*tensor), Dtype::F32, writer.shape()));
        own.into_iter().chain(tensors).collect()
    }

    /// Plays the deal with this `number`, in one `rotation` of the agents round the table. Returns each column's bytes.
    pub(super) fn play(&mut self, number: u64, rotation: usize) -> Result<Vec<Vec<u8>>> {
        let Cell { game, schedule, entrants, .. } = self.cell;
        let deal = Deal::new(self.seed, number);
        let seats = schedule.seats(&schedule.order(number, deal), rotation);
        for (entrant, agent) in (0..).zip(&mut self.agents) {
            let own = seats.iter().enumerate().filter(|(_, seated)| **seated == entrant);
            agent.sit(Seating { cell: 0, rotation, seats: own.map(|(seat, _)| 1 << seat).sum() });
        }
        let number = schedule.games_in(number) + rotation as u64;
        let mut state = self.cell.start(deal, &seats);
        let mut decisions = Vec::new();
        while let Some(seat) = game.turn(&state) {
            let entrant = usize::from(seats[seat.index()]);
            let step = match game.legal(&state).forced() {
                Some(step) => Ok(step),
                None => self.decide(entrant, &state, &mut decisions),
            };
            let place = || format!("agent {:?} failed in {} game {number}", entrants[entrant].label, G::NAME);
            game.play_unchecked(&mut state, step.map_err(|error| error.within(place()).about(Subject::Agent))?);
        }

        let mut own: [Vec<u8>; 7] = Default::default();
        let mut tensors = vec![Vec::new(); self.writers.len()];
        for decision in decisions {
            let [masks, values, actions, returns, games, places, agents] = &mut own;
            let value_of = |action| decision.values.iter().find(|(own, _)| *own == action).map(|(_, value)| *value);
            masks.extend((0..self.actions).map(|action| u8::from(value_of(action).is_some())));
            values.extend(
                (0..self.actions).flat_map(|action| value_of(action).unwrap_or(f32::NEG_INFINITY).to_le_bytes()),
            );
            actions.extend((decision.action as u64).to_le_bytes());
            returns.extend((G::earned(game.view(&state, decision.seat)) - decision.earned).to_le_bytes());
            games.extend(number.to_le_bytes());
            places.push(decision.seat.index() as u8);
            agents.push(seats[decision.seat.index()]);
            for (bytes, numbers) in tensors.iter_mut().zip(&decision.tensors) {
                bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
            }
        }
        Ok(own.into_iter().chain(tensors).collect())
    }

    fn decide(&mut self, entrant: usize, state: &G::State, decisions: &mut Vec<DecisionRow>) -> Result<Move> {
        let game = &self.cell.game;
        let agent = self.agents[entrant].as_mut();
        let turn = Turn::new(game, state, agent.sight());
        let view = turn.view();
        let step = decide(agent, &turn)?;
        let tensors = self.writers.iter_mut().map(|(_, writer)| {
            let mut numbers = vec![0.0; writer.size()];
            writer.write(game, state, view.seat(), &mut numbers);
            numbers
        });
        decisions.push(DecisionRow {
            tensors: tensors.collect(),
            values: action_values(agent, &turn, |_| Ok(step))?,
            action: G::action(view, step),
            seat: view.seat(),
            earned: G::earned(view),
        });
        Ok(step)
    }
}

//! Plays one game, and turns each decision in it into a row of a data set.

use salad_agents::internal::{Seating, Tensor, TensorWriter};
use salad_agents::{Agent, Turn};
use salad_base::{Error, Result, Subject};
use salad_engine::Deal;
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
        let mut own: [Vec<u8>; 7] = Default::default();
        let [masks, values, actions, returns, games, places, agents] = &mut own;
        let mut tensors = vec![Vec::new(); self.writers.len()];
        // For each row: the seat, and the sum of its rewards before the move.
        let mut earned = Vec::new();
        while let Some(seat) = game.turn(&state) {
            // Only a turn with more than one legal move gets a row.
            if let Some(step) = game.legal(&state).forced() {
                game.play_unchecked(&mut state, step);
                continue;
            }
            let entrant = seats[seat.index()];
            let blame = |error: Error| {
                let label = &entrants[usize::from(entrant)].label;
                error.within(format!("agent {label:?} failed in {} game {number}", G::NAME)).about(Subject::Agent)
            };
            let agent = self.agents[usize::from(entrant)].as_mut();
            let turn = Turn::new(game, &state, agent.sight());
            let step = decide(agent, &turn).map_err(blame)?;
            let legal = action_values(agent, &turn, |_| Ok(step)).map_err(blame)?;
            for action in 0..self.actions {
                let value = legal.iter().find(|(own, _)| *own == action).map(|(_, value)| *value);
                masks.push(u8::from(value.is_some()));
                values.extend(value.unwrap_or(f32::NEG_INFINITY).to_le_bytes());
            }
            actions.extend((G::action(turn.view(), step) as u64).to_le_bytes());
            earned.push((seat, G::earned(turn.view())));
            games.extend(number.to_le_bytes());
            places.push(seat.index() as u8);
            agents.push(entrant);
            for (bytes, (_, writer)) in tensors.iter_mut().zip(&mut self.writers) {
                let mut numbers = vec![0.0; writer.size()];
                writer.write(game, &state, seat, &mut numbers);
                bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
            }
            game.play_unchecked(&mut state, step);
        }
        for (seat, before) in earned {
            returns.extend((G::earned(game.view(&state, seat)) - before).to_le_bytes());
        }
        Ok(own.into_iter().chain(tensors).collect())
    }
}

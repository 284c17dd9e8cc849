//! A state with its game, for a program that plays, copies and resamples it freely.

use std::collections::HashMap;
use std::sync::Arc;

use salad_agents::{Agent, Sight, Turn};
use salad_base::{Error, Result, Subject};
use salad_engine::food::Knowledge;
use salad_engine::{Deal, MAX_PLAYERS, Move, Rng, Seat, View, Worlds};
use serde_json::{Map, Value};

use crate::environment::legal_actions;
use crate::games::SimGame;

/// One game in progress, hidden cards and all.
#[derive(Clone)]
pub struct GameState<G: SimGame> {
    game: Arc<G>,
    state: G::State,
    /// In a sampled world: its viewer, and each food that it had seen, by name. A world draws all other guesses
    /// afresh, but a seat remembers its own.
    remembered: Option<Arc<(Seat, Foods)>>,
}

type Foods = HashMap<String, Map<String, Value>>;

impl<G: SimGame> GameState<G> {
    /// The start of a deal.
    pub fn start(game: Arc<G>, knowledge: Knowledge, deal: Deal) -> Self {
        Self { state: game.start(deal, &[knowledge; MAX_PLAYERS]), game, remembered: None }
    }

    /// From a JSON object of the game's own keys of a position. The seed draws what that leaves open.
    pub fn load(game: &G, knowledge: Knowledge, keys: &str, seed: u64) -> Result<Self> {
        let keys = serde_json::from_str(keys).map_err(Error::invalid)?;
        let (game, state) = game.load(keys, knowledge, &mut Rng::new(seed))?;
        Ok(Self { game: Arc::new(game), state, remembered: None })
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The engine's state.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// What the seat to move may know.
    #[inline]
    pub fn mover(&self) -> View<'_, G> {
        Turn::new(self.game(), &self.state, Sight::View).view()
    }

    /// The legal move that an action is, or an error that lists the legal ones.
    #[inline]
    pub fn move_of(&self, action: i64) -> Result<Move> {
        let view = self.mover();
        usize::try_from(action)
            .ok()
            .and_then(|action| G::move_of(view, action))
            .ok_or_else(|| illegal(self.game(), &self.state, action))
    }

    /// Makes a legal action. Any other changes nothing.
    #[inline]
    pub fn play(&mut self, action: i64) -> Result<()> {
        let step = self.move_of(action)?;
        self.game.play_unchecked(&mut self.state, step);
        Ok(())
    }

    /// What an outside bot in this seat would be sent as its view.
    pub fn view_json(&self, seat: Seat) -> Value {
        let names = G::names(&Turn::new(self.game(), &self.state, Sight::Names));
        let mut view = G::view_json(self.game.view(&self.state, seat), names);
        if let Some((_, foods)) = self.remembered.as_deref().filter(|(viewer, _)| *viewer == seat) {
            each_seen_food(&mut view, &mut |name, food| food.extend(foods.get(name).cloned().unwrap_or_default()));
        }
        view
    }

    /// A state that the seat to move cannot tell from this one.
    pub fn sample_world(&self, seed: u64) -> Result<Self> {
        let view = self.mover();
        let mut rng = Rng::new(seed);
        let mut worlds = view.worlds(&mut rng).ok_or_else(over)?;
        let remembered = G::FACTS.has_food.then(|| {
            let mut foods = HashMap::new();
            each_seen_food(&mut self.view_json(view.seat()), &mut |name, food| {
                foods.insert(name.to_owned(), food.clone());
            });
            Arc::new((view.seat(), foods))
        });
        Ok(Self { game: self.game.clone(), state: worlds.draw_whole(view, &mut rng), remembered })
    }

    /// The action that an agent makes here.
    pub fn action_of(&self, agent: &mut dyn Agent<G>) -> Result<usize> {
        let turn = self.turn_for(agent)?;
        Ok(G::action(turn.view(), decide(agent, &turn)?))
    }

    /// What an agent makes of each legal action.
    pub fn values_of(&self, agent: &mut dyn Agent<G>) -> Result<Vec<(usize, f32)>> {
        let turn = self.turn_for(agent)?;
        action_values(agent, &turn, |agent| decide(agent, &turn))
    }

    fn turn_for(&self, agent: &dyn Agent<G>) -> Result<Turn<'_, G>> {
        self.game.turn(&self.state).map(|_| Turn::new(self.game(), &self.state, agent.sight())).ok_or_else(over)
    }
}

/// What `seat` may know, as a few lines of text.
pub fn render<G: SimGame>(game: &G, state: &G::State, seat: Seat) -> String {
    game.render(state, seat)
}

/// An agent's move, which must be legal.
pub fn decide<G: SimGame>(agent: &mut dyn Agent<G>, turn: &Turn<'_, G>) -> Result<Move> {
    let mut step = [Move::default()];
    agent.decide(&[*turn], &mut step).map_err(Error::failed)?;
    Some(step[0]).filter(|&step| turn.legal().contains(step)).ok_or_else(|| Error::failure("it made an illegal move"))
}

/// Each legal action in order, with its value. An agent that has none gives 1 to its `chosen` move, and 0 to the rest.
pub fn action_values<G: SimGame>(
    agent: &mut dyn Agent<G>,
    turn: &Turn<'_, G>,
    chosen: impl FnOnce(&mut dyn Agent<G>) -> Result<Move>,
) -> Result<Vec<(usize, f32)>> {
    let values = match agent.move_values(turn).map_err(Error::failed)? {
        Some(values) => values,
        None => {
            let chosen = chosen(agent)?;
            turn.legal().iter().map(|step| (step, f32::from(step == chosen))).collect()
        }
    };
    let mut values: Vec<_> = values.into_iter().map(|(step, value)| (G::action(turn.view(), step), value)).collect();
    values.sort_by_key(|(action, _)| *action);
    Ok(values)
}

fn over() -> Error {
    Error::bad_input("the game is over, so no seat is to move")
}

#[cold]
fn illegal<G: SimGame>(game: &G, state: &G::State, action: i64) -> Error {
    let view = Turn::new(game, state, Sight::View).view();
    let message = match view.turn() {
        None => format!("action {action} is not legal, since the game is over"),
        Some(_) => format!("action {action} is not legal; the legal ones are {}", legal_actions(view, state)),
    };
    Error::bad_input(message).about(Subject::Move)
}

fn each_seen_food(value: &mut Value, visit: &mut impl FnMut(&str, &mut Map<String, Value>)) {
    match value {
        Value::Object(fields) => match fields.get("name").filter(|_| fields.contains_key("values")).cloned() {
            Some(Value::String(name)) => visit(&name, fields),
            _ => fields.values_mut().for_each(|value| each_seen_food(value, visit)),
        },
        Value::Array(items) => items.iter_mut().for_each(|value| each_seen_food(value, visit)),
        _ => {}
    }
}

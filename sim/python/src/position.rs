//! The position inside a `saladsim.State`: the rules, and the engine's state with all of its hidden cards.
//!
//! A position is not a `Session`, which owns its agents, its rules and its first state. Programs copy positions by the
//! million, so a position shares its rules, keeps no earlier states and has no undo. Both ask agents through `asking`.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use salad::agents::internal::Tensor;
use salad::agents::{Agent, Sight, Turn};
use salad::engine::{Move, Rng, Seat, View, Worlds};
use salad::internal::{SimGame, legal_actions};
use salad::serde_json::{Map, Value};
use salad::{Error, Subject};
use salad_play::games::narration::mover;
use salad_play::session::asking::{action_values, decide, game_over};

use crate::rules::SharedRules;
use crate::tensors::Shaped;

/// A position in any of the games, since a Python class cannot be generic. An `agent` must be a `Box<dyn Agent<G>>`
/// for the same game.
pub(crate) trait AnyPosition: Send + Sync {
    fn copy(&self) -> Box<dyn AnyPosition>;
    fn players(&self) -> usize;
    fn turn(&self) -> Option<Seat>;
    fn legal_actions(&self) -> Vec<u32>;
    /// Makes a legal action. Any other action is an error, and changes nothing.
    fn play(&mut self, action: i64) -> Result<(), Error>;
    fn move_name(&self, action: i64) -> Result<String, Error>;
    fn score(&self, seat: Seat) -> i32;
    fn earned(&self, seat: Seat) -> f32;
    /// What an outside bot in this seat would be sent as its view.
    fn view(&self, seat: Seat) -> Value;
    fn render(&self, seat: Seat) -> String;
    fn tensor(&self, tensor: Tensor, seat: Seat) -> Result<Shaped, Error>;
    /// A position that the seat to move cannot tell from this one.
    fn sample_world(&self, seed: u64) -> Result<Box<dyn AnyPosition>, Error>;
    fn action_of(&self, agent: &mut dyn Any) -> Result<usize, Error>;
    fn values_of(&self, agent: &mut dyn Any) -> Result<Vec<(usize, f32)>, Error>;
}

#[derive(Clone)]
pub(crate) struct GamePosition<G: SimGame> {
    shared: Arc<SharedRules<G>>,
    /// The shared game, unless this position was loaded and the loading made a game of its own.
    game: Arc<G>,
    state: G::State,
    /// In a sampled position: the seat that it was sampled for, and the foods that this seat had seen. Sampling draws
    /// every guess about a food afresh, but the seat must still see the guesses that it had made.
    remembered: Option<Arc<(Seat, SeenFoods)>>,
}

/// The JSON fields of each food, by its name.
type SeenFoods = HashMap<String, Map<String, Value>>;

impl<G: SimGame> GamePosition<G> {
    pub(crate) fn boxed(shared: Arc<SharedRules<G>>, game: Arc<G>, state: G::State) -> Box<dyn AnyPosition> {
        Box::new(Self { shared, game, state, remembered: None })
    }

    /// What the seat to move may know.
    #[inline]
    fn mover(&self) -> View<'_, G> {
        mover(&*self.game, &self.state)
    }

    /// The legal move that an action stands for, or an error that lists the legal actions.
    #[inline]
    fn move_of(&self, action: i64) -> Result<Move, Error> {
        let step = usize::try_from(action).ok().and_then(|action| G::move_of(self.mover(), action));
        step.ok_or_else(|| self.illegal(action))
    }

    #[cold]
    fn illegal(&self, action: i64) -> Error {
        let view = self.mover();
        let message = match view.turn() {
            None => format!("action {action} is not legal, since the game is over"),
            Some(_) => format!("action {action} is not legal; the legal ones are {}", legal_actions(view, &self.state)),
        };
        Error::bad_input(message).about(Subject::Move)
    }

    /// The agent as its own type, and the turn as that agent may see it.
    fn turn_for<'a>(&self, agent: &'a mut dyn Any) -> Result<(&'a mut dyn Agent<G>, Turn<'_, G>), Error> {
        let agent = agent.downcast_mut::<Box<dyn Agent<G>>>();
        let agent = agent.ok_or_else(|| Error::bad_input("the agent was made for another game"))?;
        self.game.turn(&self.state).ok_or_else(game_over)?;
        let turn = Turn::new(&*self.game, &self.state, agent.sight());
        Ok((agent.as_mut(), turn))
    }
}

impl<G: SimGame> AnyPosition for GamePosition<G> {
    fn copy(&self) -> Box<dyn AnyPosition> {
        Box::new(self.clone())
    }

    fn players(&self) -> usize {
        self.game.players()
    }

    fn turn(&self) -> Option<Seat> {
        self.mover().turn()
    }

    fn legal_actions(&self) -> Vec<u32> {
        let view = self.mover();
        view.legal().iter().map(|step| G::action(view, step) as u32).collect()
    }

    fn play(&mut self, action: i64) -> Result<(), Error> {
        let step = self.move_of(action)?;
        self.game.play_unchecked(&mut self.state, step);
        Ok(())
    }

    fn move_name(&self, action: i64) -> Result<String, Error> {
        Ok(self.game.move_name(&self.state, self.move_of(action)?).unwrap_or_default())
    }

    fn score(&self, seat: Seat) -> i32 {
        self.mover().score(seat)
    }

    fn earned(&self, seat: Seat) -> f32 {
        G::earned(self.game.view(&self.state, seat))
    }

    fn view(&self, seat: Seat) -> Value {
        let names = G::names(&Turn::new(&*self.game, &self.state, Sight::Names));
        let mut view = G::view_json(self.game.view(&self.state, seat), names);
        if let Some((_, foods)) = self.remembered.as_deref().filter(|(viewer, _)| *viewer == seat) {
            each_seen_food(&mut view, &mut |name, food| food.extend(foods.get(name).cloned().unwrap_or_default()));
        }
        view
    }

    fn render(&self, seat: Seat) -> String {
        self.game.render(&self.state, seat)
    }

    fn tensor(&self, tensor: Tensor, seat: Seat) -> Result<Shaped, Error> {
        let Shaped(numbers, shape) =
            self.shared.writers().rows(&self.game, tensor, &[(&self.game, &self.state, seat)])?;
        Ok(Shaped(numbers, shape[1..].to_vec()))
    }

    fn sample_world(&self, seed: u64) -> Result<Box<dyn AnyPosition>, Error> {
        let view = self.mover();
        let mut rng = Rng::new(seed);
        let mut worlds = view.worlds(&mut rng).ok_or_else(game_over)?;
        let remembered = G::FACTS.has_food.then(|| {
            let mut foods = HashMap::new();
            each_seen_food(&mut self.view(view.seat()), &mut |name, food| {
                foods.insert(name.to_owned(), food.clone());
            });
            Arc::new((view.seat(), foods))
        });
        let state = worlds.draw_whole(view, &mut rng);
        Ok(Box::new(Self { shared: self.shared.clone(), game: self.game.clone(), state, remembered }))
    }

    fn action_of(&self, agent: &mut dyn Any) -> Result<usize, Error> {
        let (agent, turn) = self.turn_for(agent)?;
        Ok(G::action(turn.view(), decide(agent, &turn)?))
    }

    fn values_of(&self, agent: &mut dyn Any) -> Result<Vec<(usize, f32)>, Error> {
        let (agent, turn) = self.turn_for(agent)?;
        action_values(agent, &turn, |agent| decide(agent, &turn))
    }
}

/// Visits each food in a view's JSON whose values the seat has seen, with the food's name and fields.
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

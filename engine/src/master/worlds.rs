//! Draws worlds for a search: whole states of `master` that agree with all that one seat knows. Each world has new
//! values for the seat's own foods and for the piles, and a new order for the objectives to come.

use super::{Master, Phase, State};
use crate::chance::Purpose;
use crate::food::{Nutrient, ValueSampler};
use crate::{Deal, Rng, View};

/// Draws worlds for one seat. A neighbour's advice on which food to play is never taken as evidence of the values,
/// since the advice may be a lie.
///
/// Under the rule `simultaneous`, a world undoes the other seats' face-down plays, so that they play after this seat.
/// No seat sees another's play, so the order of play cannot matter.
#[derive(Clone, Debug)]
pub struct MasterWorlds {
    world: State,
    values: ValueSampler,
}

impl crate::game::sealed::Sealed for MasterWorlds {}

impl crate::Worlds<Master> for MasterWorlds {
    fn new(view: View<'_, Master>, rng: &mut Rng) -> Option<Self> {
        view.turn().filter(|&turn| turn == view.seat)?;
        let mut world = view.state.clone();
        world.objectives.sort_unstable();
        if view.game.rules.simultaneous
            && world.phase == Phase::Play
            && let Some(round) = world.rounds.last_mut()
        {
            round.plays = Default::default();
        }
        let showing = world.showing(view.seat);
        let values = ValueSampler::new(&view.game.table, &mut world.shuffled, view.seat, showing, rng);
        Some(Self { world, values })
    }

    fn draw(&mut self, rng: &mut Rng) -> &State {
        self.values.draw(&mut self.world.shuffled, Nutrient::ALL, rng);
        // Before a reshuffle, nobody has seen the buried cards, so giving them new values has already shuffled them.
        if self.world.piles.reshuffled {
            self.world.piles.shuffle_buried(rng);
        }
        rng.shuffle(&mut self.world.objectives);
        let future = Deal::random(rng);
        self.world.piles.reshuffle = future.key(Purpose::Reshuffle);
        self.world.streams = future.key(Purpose::Decisions);
        &self.world
    }

    fn draw_whole(&mut self, view: View<'_, Master>, rng: &mut Rng) -> State {
        let mut world = self.draw(rng).clone();
        world.shuffled.name_as(&view.game.table, &view.state.shuffled, view.state.showing(view.seat), rng);
        world
    }
}

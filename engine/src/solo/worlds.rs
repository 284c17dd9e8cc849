//! Draws worlds for a search: whole states of `solo` that agree with all that the player knows. Each world has new
//! values for the hand and the pile.

use super::{PLAYER, Solo, State};
use crate::chance::Purpose;
use crate::food::{Nutrient, ValueSampler};
use crate::{Deal, Rng, View};

/// Draws worlds for the player. Once the nutrient is settled, only that nutrient's values change between worlds.
#[derive(Clone, Debug)]
pub struct SoloWorlds {
    world: State,
    values: ValueSampler,
}

impl crate::game::sealed::Sealed for SoloWorlds {}

impl crate::Worlds<Solo> for SoloWorlds {
    fn new(view: View<'_, Solo>, rng: &mut Rng) -> Option<Self> {
        view.turn().filter(|&turn| turn == view.seat)?;
        let mut world = view.state.clone();
        let values = ValueSampler::new(&view.game.table, &mut world.shuffled, PLAYER, world.hand, rng);
        Some(Self { world, values })
    }

    fn draw(&mut self, rng: &mut Rng) -> &State {
        let nutrients = self.world.nutrient.as_ref().map_or(Nutrient::ALL, std::slice::from_ref);
        self.values.draw(&mut self.world.shuffled, nutrients, rng);
        self.world.streams = Deal::random(rng).key(Purpose::Decisions);
        &self.world
    }

    fn draw_whole(&mut self, view: View<'_, Solo>, rng: &mut Rng) -> State {
        let mut world = self.draw(rng).clone();
        world.shuffled.name_as(&view.game.table, &view.state.shuffled, view.state.hand, rng);
        world
    }
}

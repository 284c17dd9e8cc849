//! What a search needs to know about `solo`.

use std::hash::{Hash, Hasher};

use salad_engine::solo::Solo;
use salad_engine::{Game, View};

use super::control_variate::ControlVariate;
use crate::search::{Playouts, Searchable};

impl Searchable for Solo {
    const USUAL_WORLDS: u32 = 256;
    const USUAL_ITERATIONS: u32 = 1024;

    type Utility = ();
    type Scratch = ControlVariate;

    fn start_decision(playouts: &mut Playouts<Self>, _: View<'_, Self>) {
        playouts.scratch = ControlVariate::default();
    }

    fn luck(playouts: &mut Playouts<Self>, game: &Self, start: &Self::State, end: &Self::State) -> f32 {
        playouts.scratch.of(game, &mut playouts.policy, start, end)
    }

    fn value(root: View<'_, Self>, (): &(), end: &Self::State) -> f32 {
        root.game().score(end, root.seat()) as f32
    }

    fn observe(view: View<'_, Self>, digest: &mut impl Hasher) {
        view.chosen().hash(digest);
        view.row().for_each(|food| view.nutrient().and_then(|nutrient| food.place(nutrient)).hash(digest));
    }
}

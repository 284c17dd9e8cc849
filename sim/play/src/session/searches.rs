//! The searches behind hints and reviews, as this crate has compiled them. See [`crate::compiled`].

use std::any::Any;

use salad_base::Result;
use salad_engine::Move;
use salad_engine::food::Knowledge;

use super::advice::{self, Advice};
use super::coach::{Coach, Decision};
use super::judge::Judge;
use super::review::{self, Review};
use crate::compiled::unbox;
use crate::games::{SimGame, for_game};

#[expect(clippy::type_complexity, reason = "each field has the type of the function that it points to")]
pub struct CompiledSearches<G: SimGame> {
    /// Every legal move with its value and a reason, the best first. The last argument is a seed.
    pub advise: fn(&G, &G::State, &Judge, u64) -> Result<Vec<Advice>>,
    pub(super) values: fn(&G, &G::State, &Judge) -> Result<Vec<(Move, f32)>>,
    pub(super) review: fn(&G, &[Decision<G>], Knowledge, &Judge) -> Result<Review<G>>,
}

pub fn searches<G: SimGame>() -> Result<CompiledSearches<G>> {
    searches_by_name(G::NAME).map(unbox)
}

#[inline(never)]
fn searches_by_name(game: &str) -> Result<Box<dyn Any>> {
    for_game!(Some(game), G => Ok(Box::new(CompiledSearches::<G> {
        advise: advice::advise,
        values: |game, state, judge| Coach::new(game, judge).values(state, 0),
        review: review::review,
    }) as _))
}

//! A deck laid out for play.

use super::{Deck, Nutrient, Scale};

/// Which food has which values. Only the engine may look this up.
#[derive(Clone)]
pub(crate) struct FoodTable {
    /// Sorted, so that the order of a deck's rows changes no deal.
    pub(super) names: Vec<String>,
    /// Each food's place on each scale.
    pub(super) places: Vec<[u8; 4]>,
    pub(super) scales: [Scale; 4],
}

impl FoodTable {
    pub(crate) fn new(deck: &Deck) -> Self {
        let mut foods: Vec<_> = deck.foods().iter().collect();
        foods.sort_by_key(|food| &food.name);
        let values = |nutrient: usize| foods.iter().map(move |food| food.value(Nutrient::ALL[nutrient]));
        let scales: [Scale; 4] = std::array::from_fn(|nutrient| Scale::new(values(nutrient).collect()));
        let places = foods.iter().map(|food| std::array::from_fn(|n| scales[n].place(food.value(Nutrient::ALL[n]))));
        Self { names: foods.iter().map(|food| food.name.clone()).collect(), places: places.collect(), scales }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    #[inline(always)]
    pub(crate) fn scale(&self, nutrient: Nutrient) -> &Scale {
        &self.scales[nutrient as usize]
    }
}

/// Every view leads to its game, so printing a game must not give the table away.
impl std::fmt::Debug for FoodTable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FoodTable").field("foods", &self.len()).finish_non_exhaustive()
    }
}

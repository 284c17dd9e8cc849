//! A deck laid out for play.

use super::population::Population;
use super::{Deck, Knowledge, Nutrient, Profile, Scale};
use crate::Error;
use crate::error::require;

/// A state numbers them in a byte.
const MAX_PROFILES: usize = 255;

/// Which food has which values. Only the engine may look this up.
#[derive(Clone)]
pub(crate) struct FoodTable {
    /// Sorted, so that the order of a deck's rows changes no deal.
    pub(super) names: Vec<String>,
    /// Each food's place on each scale.
    pub(super) places: Vec<[u8; 4]>,
    pub(super) scales: [Scale; 4],
    /// `people` comes first.
    pub(super) populations: Vec<Population>,
}

impl FoodTable {
    pub(crate) fn new(deck: &Deck) -> Self {
        let mut foods: Vec<_> = deck.foods().iter().collect();
        foods.sort_by_key(|food| &food.name);
        let values = |nutrient: usize| foods.iter().map(move |food| food.value(Nutrient::ALL[nutrient]));
        let scales: [Scale; 4] = std::array::from_fn(|nutrient| Scale::new(values(nutrient).collect()));
        let places = foods.iter().map(|food| std::array::from_fn(|n| scales[n].place(food.value(Nutrient::ALL[n]))));
        let names: Vec<String> = foods.iter().map(|food| food.name.clone()).collect();
        let populations = vec![Population::new(Profile::people(), &names, &scales)];
        Self { names, places: places.collect(), scales, populations }
    }

    /// Takes the place of any profile of the same name.
    pub(crate) fn add_profile(&mut self, profile: &Profile) -> Result<(), Error> {
        let population = Population::new(profile.clone(), &self.names, &self.scales);
        match self.place_of(&profile.knowledge()) {
            Some(place) => self.populations[place] = population,
            None => {
                require!(Value, self.populations.len() < MAX_PROFILES, "a game holds at most {MAX_PROFILES} profiles");
                self.populations.push(population);
            }
        }
        Ok(())
    }

    pub(crate) fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.populations.iter().map(|population| &population.profile)
    }

    #[inline(never)]
    pub(super) fn place_of(&self, knowledge: &Knowledge) -> Option<usize> {
        self.profiles().position(|profile| profile.knowledge() == *knowledge)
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

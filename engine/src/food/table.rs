//! A deck prepared for play: its foods' names and values, and the profiles that seats may have. A profile is a model of
//! how some group of people guess the values.

use super::population::Population;
use super::{Deck, Knowledge, MAX_FOODS, Nutrient, Profile, Scale};
use crate::Error;
use crate::error::require;

/// A state stores the index of a seat's profile in one byte.
const MAX_PROFILES: usize = 255;

/// Which food has which values. Only the engine may look this up.
#[derive(Clone)]
pub(crate) struct FoodTable {
    /// The names are sorted, so that the order of a deck's rows changes no deal.
    pub(super) names: Vec<String>,
    /// For each food and nutrient, the index of the food's value in that nutrient's scale.
    pub(super) places: [[u8; 4]; MAX_FOODS],
    /// For each food and nutrient, the log value at that index.
    pub(super) levels: Box<[[f32; 4]; MAX_FOODS]>,
    pub(super) scales: [Scale; 4],
    /// The profiles that seats may have. The first is always `people`.
    pub(super) populations: Vec<Population>,
}

impl FoodTable {
    pub(crate) fn new(deck: &Deck) -> Self {
        let mut foods: Vec<_> = deck.foods().iter().collect();
        foods.sort_by_key(|food| &food.name);
        let values = |nutrient: usize| foods.iter().map(move |food| food.value(Nutrient::ALL[nutrient]));
        let scales: [Scale; 4] = std::array::from_fn(|nutrient| Scale::new(values(nutrient).collect()));
        let mut places = [[0; 4]; MAX_FOODS];
        for (places, food) in places.iter_mut().zip(&foods) {
            *places = std::array::from_fn(|n| scales[n].place(food.value(Nutrient::ALL[n])));
        }
        let levels = Box::new(places.map(|places| std::array::from_fn(|n| scales[n].levels[usize::from(places[n])])));
        let names: Vec<String> = foods.iter().map(|food| food.name.clone()).collect();
        let populations = vec![Population::new(Profile::people(), &names, &scales)];
        Self { names, places, levels, scales, populations }
    }

    /// Adds a profile, or replaces the profile of the same name.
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

/// Declares the methods that `Master` and `Solo` have in common. Each game has a [`FoodTable`] called `table`.
macro_rules! food_game_methods {
    () => {
        /// The same game, in which a seat may be given this profile's [`knowledge`](Profile::knowledge).
        ///
        /// The profile replaces any other of the same name. A seat that is given a profile which the game does not
        /// hold guesses with plain noise, of the profile's typical sigma.
        ///
        /// # Errors
        ///
        /// [`Value`](crate::ErrorKind::Value), past 255 profiles.
        pub fn with_profile(mut self, profile: &Profile) -> Result<Self, Error> {
            self.table.add_profile(profile)?;
            Ok(self)
        }

        /// The profiles that the game holds.
        #[doc(hidden)]
        pub fn profiles(&self) -> impl Iterator<Item = &Profile> {
            self.table.profiles()
        }

        /// Puts another person in a seat, with guesses of their own.
        #[doc(hidden)]
        pub fn reseat(&self, state: &mut State, seat: Seat, knowledge: Knowledge, rng: &mut Rng) {
            state.shuffled.reseat(&self.table, seat, knowledge, rng);
        }

        /// The rules as given.
        #[inline(always)]
        pub fn rules(&self) -> &Rules {
            &self.rules
        }

        /// How many foods the deck has.
        #[inline(always)]
        pub fn foods(&self) -> usize {
            self.table.len()
        }

        /// A nutrient's values in the deck.
        #[inline(always)]
        pub fn scale(&self, nutrient: Nutrient) -> &Scale {
            self.table.scale(nutrient)
        }
    };
}

pub(crate) use food_game_methods;

/// An agent can reach the game through its view, and print it. So this output must not show which food has which
/// values.
impl std::fmt::Debug for FoodTable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FoodTable").field("foods", &self.len()).finish_non_exhaustive()
    }
}

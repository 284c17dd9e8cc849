//! One shuffle of a food deck, and what each seat has learnt of it.
//!
//! A value's place is its index among a nutrient's sorted, distinct values, and a `level` is a log value. A seat's
//! sigma is the standard deviation of the error in its guesses. A sampled world is a state that a search has made up to
//! agree with what one seat knows.

use fearless_simd::{Level, dispatch, f32x4, prelude::*};

use super::population::{self, ByNutrient, Person, Population, UNLISTED};
use super::{FoodTable, Knowledge, MAX_FOODS, Nutrient, noise};
use crate::chance::{Dice, Purpose, StreamKey};
use crate::error::require;
use crate::rule_set::words;
use crate::{Deal, Error, MAX_PLAYERS, Rng, Seat};

/// The most seats at a food game.
pub(crate) const MAX_SEATS: usize = 5;

/// The most foods whose names a seat can be looking at without having seen their values.
pub(super) const MAX_NAMED: usize = 8;

/// The cards whose names a seat can read: its hand by slot, then in `master` the tops of the piles.
pub(crate) type Showing = [Option<u8>; MAX_NAMED];

/// The entry of `profiles` for a seat whose guesses are the true log value plus normal noise. Other seats follow a
/// profile, which is a model of how real people guess.
const PLAIN: u8 = u8::MAX;

/// The cards of one game. A card is its position in the first shuffle, which says nothing of its food.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ShuffledDeck {
    /// The index of each card's food in the [`FoodTable`].
    pub(super) foods: [u8; MAX_FOODS],
    /// The place of each card's value, by nutrient.
    pub(super) places: [[u8; 4]; MAX_FOODS],
    /// For each card, a bit for each seat that has seen its values.
    pub(super) seen: [u8; MAX_FOODS],
    /// Each seat's sigma, which is infinite for a seat without guesses.
    pub(super) sigmas: [f32; MAX_PLAYERS],
    /// The index of each seat's profile in the [`FoodTable`], or [`PLAIN`].
    profiles: [u8; MAX_SEATS],
    /// Whether the cards stand for no food in particular, as in a sampled world. The errors that a profile lists for
    /// named foods then do not apply, and a card's values need not be those of its food.
    pub(super) nameless: bool,
    /// The seed of all errors in guesses. A guess is worked out only when it is asked for, since most never are.
    pub(super) noise: StreamKey,
    cached: [GuessCache; MAX_SEATS],
}

/// A seat's estimates for the foods in its hand, which it asks for again and again. In a sampled world, this also keeps
/// the searching seat's guesses as they are in the real game.
#[derive(Clone, Copy, Debug, PartialEq)]
struct GuessCache {
    cards: [u8; MAX_NAMED],
    guesses: [[f32; 4]; MAX_NAMED],
    /// The person in a seat that has a profile, once drawn. The person comes from `noise`, and must go when that does.
    person: Option<Person<ByNutrient>>,
}

impl GuessCache {
    const NONE: Self = Self { cards: [u8::MAX; MAX_NAMED], guesses: [[0.0; 4]; MAX_NAMED], person: None };

    /// The first slot that has the card. All eight bytes are compared at once, because a branch could not be predicted.
    #[inline(always)]
    fn slot_of(&self, card: u8) -> Option<usize> {
        const ONES: u64 = u64::MAX / 0xFF;
        let differences = u64::from_le_bytes(self.cards) ^ (ONES * u64::from(card));
        let zeros = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        if zeros == 0 { None } else { Some(zeros.trailing_zeros() as usize / 8 % MAX_NAMED) }
    }
}

impl ShuffledDeck {
    /// A deck that has yet to be shuffled.
    pub(crate) fn blank() -> Self {
        Self {
            foods: [0; MAX_FOODS],
            places: [[0; 4]; MAX_FOODS],
            seen: [0; MAX_FOODS],
            sigmas: [0.0; MAX_PLAYERS],
            profiles: [PLAIN; MAX_SEATS],
            nameless: false,
            noise: StreamKey::default(),
            cached: [GuessCache::NONE; MAX_SEATS],
        }
    }

    pub(crate) fn shuffle(&mut self, table: &FoodTable, deal: Deal, knowledge: &[Knowledge]) {
        let Self { foods, places, seen, sigmas, profiles, nameless, noise, cached } = self;
        *foods = std::array::from_fn(|food| food as u8);
        shuffle_first(foods, table.len(), deal.key(Purpose::Shuffle).rng(), |card, food| {
            places[card] = table.places[usize::from(food) % MAX_FOODS];
        });
        *seen = [0; MAX_FOODS];
        // A seat that is given no knowledge has that of `people`, the first profile of every table.
        *sigmas = [sigma_of(&table.populations[0].profile.knowledge()); MAX_PLAYERS];
        *profiles = [0; MAX_SEATS];
        *nameless = false;
        *noise = deal.key(Purpose::Guesses);
        for cached in cached {
            cached.cards = GuessCache::NONE.cards;
            cached.person = None;
        }
        for (seat, knowledge) in knowledge.iter().enumerate().take(MAX_SEATS) {
            self.set_knowledge(table, seat, knowledge);
        }
    }

    /// Sets how a seat guesses. If the knowledge names a profile that `table` lacks, the seat guesses with plain noise,
    /// of that profile's typical sigma.
    #[inline(always)]
    fn set_knowledge(&mut self, table: &FoodTable, seat: usize, knowledge: &Knowledge) {
        self.sigmas[seat] = sigma_of(knowledge);
        self.profiles[seat] = PLAIN;
        if knowledge.is_profile()
            && let Some(place) = table.place_of(knowledge)
        {
            self.profiles[seat] = place as u8;
            self.sigmas[seat] = sigma_of(&table.populations[place].profile.knowledge());
        }
    }

    /// Puts another person in a seat, with guesses of their own.
    pub(crate) fn reseat(&mut self, table: &FoodTable, seat: Seat, knowledge: Knowledge, rng: &mut Rng) {
        self.set_knowledge(table, seat.index(), &knowledge);
        self.nameless = true;
        self.noise = Deal::random(rng).key(Purpose::Guesses);
        self.cached.iter_mut().for_each(|cached| cached.person = None);
        self.cached[seat.index()] = GuessCache::NONE;
    }

    /// The people whom the seat is drawn from, or `None` if it has no profile.
    #[inline(always)]
    pub(super) fn population<'a>(&self, table: &'a FoodTable, seat: Seat) -> Option<&'a Population> {
        table.populations.get(usize::from(*self.profiles.get(seat.index())?))
    }

    #[inline(always)]
    pub(crate) fn place(&self, card: u8, nutrient: Nutrient) -> u8 {
        self.places[usize::from(card) % MAX_FOODS][nutrient as usize]
    }

    #[inline(always)]
    pub(super) fn level(&self, table: &FoodTable, card: u8, nutrient: Nutrient) -> f32 {
        table.scale(nutrient).levels[usize::from(self.place(card, nutrient)) % MAX_FOODS]
    }

    #[inline(always)]
    pub(super) fn levels(&self, table: &FoodTable, card: u8) -> [f32; 4] {
        if !self.nameless {
            return table.levels[usize::from(self.foods[usize::from(card) % MAX_FOODS]) % MAX_FOODS];
        }
        let mut levels = [0.0; 4];
        for (level, &nutrient) in levels.iter_mut().zip(Nutrient::ALL) {
            *level = self.level(table, card, nutrient);
        }
        levels
    }

    #[inline(always)]
    pub(crate) fn show(&mut self, card: u8, seat: Seat) {
        self.seen[usize::from(card) % MAX_FOODS] |= 1 << seat.index();
    }

    /// Shows a card to the first `players` seats, except its holder.
    #[inline(always)]
    pub(crate) fn show_others(&mut self, card: u8, holder: Seat, players: usize) {
        self.seen[usize::from(card) % MAX_FOODS] |= ((1 << players) - 1) & !(1 << holder.index());
    }

    #[inline(always)]
    pub(crate) fn has_seen(&self, seat: Seat, card: u8) -> bool {
        self.seen[usize::from(card) % MAX_FOODS] >> seat.index() & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn sigma(&self, seat: Seat) -> Option<f32> {
        let sigma = self.sigmas[seat.index()];
        if sigma < f32::INFINITY { Some(sigma) } else { None }
    }

    /// The noise in the seat's estimates of each nutrient.
    #[inline(always)]
    pub(crate) fn nutrient_sigmas(&self, table: &FoodTable, seat: Seat) -> Option<[f32; 4]> {
        let sigma = self.sigma(seat)?;
        Some(self.population(table, seat).map_or([sigma; 4], |population| population.sigmas))
    }

    /// The log values that the seat guesses for a card.
    #[inline(always)]
    pub(super) fn guesses(&self, table: &FoodTable, seat: Seat, card: u8) -> Option<[f32; 4]> {
        let estimates = self.estimates(table, seat, card)?;
        let Some(population) = self.population(table, seat) else { return Some(estimates) };
        let [centre, slope, bias, ..] = population.typical(self.nameless);
        Some(std::array::from_fn(|n| population::guess([centre[n], slope[n], bias[n]], estimates[n])))
    }

    /// The seat's guesses, corrected for its profile so that they are right on average.
    #[inline(always)]
    pub(super) fn estimates(&self, table: &FoodTable, seat: Seat, card: u8) -> Option<[f32; 4]> {
        let sigma = self.sigma(seat)?;
        if let Some(&cached) = self.cached_estimates(seat, card) {
            return Some(cached);
        }
        if let Some(population) = self.population(table, seat) {
            return Some(self.estimates_of_person(table, population, seat, card));
        }
        let mut guesses = self.levels(table, card);
        for (guess, error) in guesses.iter_mut().zip(noise::errors(self.stream(seat, card))) {
            *guess += sigma * error;
        }
        Some(guesses)
    }

    #[inline(never)]
    fn estimates_of_person(&self, table: &FoodTable, population: &Population, seat: Seat, card: u8) -> [f32; 4] {
        let person = self.cached[seat.index()].person.unwrap_or_else(|| population.person(self.noise, seat.index()));
        let own = noise::errors(self.stream(seat, card));
        let shared = noise::errors(population::shared_stream(self.noise, card));
        let errors = [own, shared, self.listed(population, card)];
        dispatch!(Level::baseline(), simd => {
            let load = |numbers| f32x4::load_array(simd, numbers);
            let typical = population.typical(self.nameless).map(load);
            population::estimate(typical, person.map(load), load(self.levels(table, card)), errors.map(load)).to_array()
        })
    }

    /// The errors about a card that a profile lists.
    #[inline(always)]
    pub(super) fn listed(&self, population: &Population, card: u8) -> ByNutrient {
        if self.nameless { UNLISTED } else { population.listed(self.foods[usize::from(card) % MAX_FOODS]) }
    }

    /// The generator of a seat's own errors about a card.
    #[inline(always)]
    pub(super) fn stream(&self, seat: Seat, card: u8) -> Rng {
        self.noise.stream((seat.index() << 8 | usize::from(card)) as u64)
    }

    #[inline(always)]
    pub(super) fn cached_estimates(&self, seat: Seat, card: u8) -> Option<&ByNutrient> {
        let cached = self.cached.get(seat.index())?;
        Some(&cached.guesses[cached.slot_of(card)?])
    }

    /// Works out a seat's estimates for the card in one of its slots, and caches them, with the person in that seat.
    #[inline(always)]
    pub(crate) fn cache_guesses(&mut self, table: &FoodTable, seat: Seat, slot: usize, card: u8) {
        if let Some(population) = self.population(table, seat) {
            self.cached[seat.index()].person.get_or_insert_with(|| population.person(self.noise, seat.index()));
        }
        let guesses = self.estimates(table, seat, card).unwrap_or_default();
        let cached = &mut self.cached[seat.index()];
        cached.cards[slot] = card;
        cached.guesses[slot] = guesses;
    }

    /// Caches one seat's estimates for these cards, and forgets all others. Changing the values or the noise afterwards
    /// leaves the cached estimates as they are.
    pub(super) fn keep_only(&mut self, table: &FoodTable, seat: Seat, cards: Showing) {
        let mut kept = GuessCache::NONE;
        for (slot, card) in cards.into_iter().enumerate() {
            let Some(card) = card.filter(|&card| !self.has_seen(seat, card)) else { continue };
            kept.cards[slot] = card;
            kept.guesses[slot] = self.estimates(table, seat, card).unwrap_or_default();
        }
        self.cached = [GuessCache::NONE; MAX_SEATS];
        self.cached[seat.index()] = kept;
    }

    /// The card of the food with this name. If no name matches exactly, letter case and outer spaces are ignored.
    pub(crate) fn card_of(&self, table: &FoodTable, name: &str) -> Result<u8, Error> {
        let is = |exact: bool| {
            move |known: &String| if exact { known == name } else { known.to_lowercase() == name.trim().to_lowercase() }
        };
        let food = table.names.iter().position(is(true)).or_else(|| table.names.iter().position(is(false)));
        let card = food.and_then(|food| self.foods.iter().position(|&own| usize::from(own) == food));
        card.map(|card| card as u8).ok_or_else(|| {
            let meant = words::nearest(name, &table.names).map(|meant| format!("; did you mean {meant:?}?"));
            Error::value(format!("the deck has no food {name:?}{}", meant.unwrap_or_default()))
        })
    }

    /// Makes these foods the first cards, in a deck that has just been shuffled.
    pub(crate) fn put_first<'a>(
        &mut self,
        table: &FoodTable,
        names: impl Iterator<Item = &'a String>,
    ) -> Result<(), Error> {
        for (place, name) in names.enumerate() {
            let card = usize::from(self.card_of(table, name)?);
            require!(Value, card >= place, "{name:?} is listed twice, but the deck has it once");
            self.foods.swap(place, card);
            self.places.swap(place, card);
        }
        Ok(())
    }

    /// Gives each card of a sampled world its name from the real game, `truth`, if that name has been in sight. The
    /// other cards get the remaining names at random.
    pub(crate) fn name_as(&mut self, table: &FoodTable, truth: &Self, showing: Showing, rng: &mut Rng) {
        let has_shown = |card: &usize| truth.seen[*card] != 0 || showing.contains(&Some(*card as u8));
        let buried: Vec<usize> = (0..table.len()).filter(|card| !has_shown(card)).collect();
        let mut foods: Vec<u8> = buried.iter().map(|&card| truth.foods[card]).collect();
        foods.sort_unstable();
        rng.shuffle(&mut foods);
        self.foods = truth.foods;
        for (card, food) in buried.into_iter().zip(foods) {
            self.foods[card] = food;
        }
    }

    /// How many foods at each place of a scale the seat has not seen. To save time, only the first `out` cards are
    /// checked, so the seat must have seen no later card.
    #[inline(always)]
    pub(crate) fn unseen(&self, table: &FoodTable, seat: Seat, nutrient: Nutrient, out: usize) -> [u8; MAX_FOODS] {
        let mut copies = table.scale(nutrient).copies;
        for (places, seen) in self.places.iter().zip(&self.seen).take(out) {
            copies[usize::from(places[nutrient as usize]) % MAX_FOODS] -= seen >> seat.index() & 1;
        }
        copies
    }
}

/// Puts the first `count` foods in the order that [`Rng::shuffle`] would. This is faster, because it checks no
/// bounds, and has no branch within a draw. `settled` is told of each position, once it has its final food.
#[inline(always)]
fn shuffle_first(foods: &mut [u8; MAX_FOODS], count: usize, mut rng: Rng, mut settled: impl FnMut(usize, u8)) {
    let mut settle = |open: usize, dice: &mut Dice<'_>| {
        let last = (open - 1) % MAX_FOODS;
        foods.swap(last, dice.roll(open) % MAX_FOODS);
        settled(last, foods[last]);
    };
    let mut open = count.min(MAX_FOODS);
    while open >= Dice::ROLLS {
        let mut dice = Dice::new(&mut rng);
        (0..Dice::ROLLS).for_each(|roll| settle(open - roll, &mut dice));
        open -= Dice::ROLLS;
    }
    // The last roll swaps the one open food with itself.
    let mut dice = Dice::new(&mut rng);
    (0..open).for_each(|roll| settle(open - roll, &mut dice));
}

#[inline(always)]
fn sigma_of(knowledge: &Knowledge) -> f32 {
    knowledge.sigma().map_or(f32::INFINITY, |sigma| sigma as f32)
}

#[cfg(test)]
impl ShuffledDeck {
    /// Swaps the cards that `seat` has not seen, and changes every guess but its own of the `named` cards.
    pub(crate) fn scramble(&mut self, table: &FoodTable, seat: Seat, named: Showing, rng: &mut Rng) {
        let hidden: Vec<u8> = (0..table.len() as u8).filter(|&card| !self.has_seen(seat, card)).collect();
        self.keep_only(table, seat, named);
        self.noise = Deal::random(rng).key(Purpose::Guesses);
        for &card in &hidden {
            let other = hidden[rng.below(hidden.len())];
            self.places.swap(card.into(), other.into());
            self.foods.swap(card.into(), other.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deck_of_any_size_is_shuffled_as_the_generator_shuffles_it() {
        for count in 0..=MAX_FOODS {
            let [mut fast, mut told, mut plain] = [std::array::from_fn(|food| food as u8); 3];
            shuffle_first(&mut fast, count, Rng::new(count as u64), |card, food| told[card] = food);
            Rng::new(count as u64).shuffle(&mut plain[..count]);
            assert_eq!([fast, told], [plain; 2]);
        }
    }
}

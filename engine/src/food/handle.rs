//! A food as one seat sees it, and the look-up of its name.
//!
//! Seats guess a food's log value, `ln(value + floor)`. The methods called `level` give that number.

use std::fmt;

use super::{FoodTable, MAX_FOODS, Nutrient, ShuffledDeck};
use crate::Seat;

/// A food card whose name is in sight, as one seat knows it. The seat guesses the card's values until it has seen them.
/// Two are equal when they are the same card of a game.
#[derive(Clone, Copy)]
pub struct Food<'a> {
    pub(crate) table: &'a FoodTable,
    pub(crate) shuffled: &'a ShuffledDeck,
    pub(crate) seat: Seat,
    pub(crate) card: u8,
}

impl Food<'_> {
    /// Whether the seat has seen the food's values.
    #[inline(always)]
    pub fn is_seen(self) -> bool {
        self.shuffled.has_seen(self.seat, self.card)
    }

    /// The index of the food's value on the nutrient's [`Scale`](super::Scale), once the seat has seen it.
    #[inline(always)]
    pub fn place(self, nutrient: Nutrient) -> Option<usize> {
        self.is_seen().then(|| self.shuffled.place(self.card, nutrient).into())
    }

    /// The food's value, once the seat has seen it.
    #[inline]
    pub fn value(self, nutrient: Nutrient) -> Option<f64> {
        self.place(nutrient).map(|place| self.table.scale(nutrient).values()[place])
    }

    /// The food's log value: exact once seen, and the seat's guess until then. A blind seat has no guess.
    #[inline(always)]
    pub fn level(self, nutrient: Nutrient) -> Option<f32> {
        Some(self.levels()?[nutrient as usize])
    }

    /// The food's [`level`](Self::level) for each nutrient.
    #[inline(always)]
    pub fn levels(self) -> Option<[f32; 4]> {
        match self.seen_levels() {
            None => self.shuffled.guesses(self.table, self.seat, self.card),
            seen => seen,
        }
    }

    /// The food's [`level`](Self::level), corrected for the way in which the seat's [`Profile`](super::Profile) guesses
    /// too high, too low or too near the middle.
    ///
    /// An estimate is right on average, and the view's `nutrient_sigmas` gives the standard deviation of its error. For
    /// a seat without a profile, the estimate is just the guess.
    #[inline(always)]
    pub fn estimate(self, nutrient: Nutrient) -> Option<f32> {
        Some(self.estimates()?[nutrient as usize])
    }

    /// The food's [`estimate`](Self::estimate) for each nutrient.
    #[inline(always)]
    pub fn estimates(self) -> Option<[f32; 4]> {
        match self.seen_levels() {
            None => self.shuffled.estimates(self.table, self.seat, self.card),
            seen => seen,
        }
    }

    /// The [`estimates`](Self::estimates) as z-scores, which are standard deviations from the deck's mean and lie from
    /// -5 to 5, or zeros for a seat without guesses.
    #[inline(always)]
    pub fn z_scores(self) -> [f32; 4] {
        let Some(mut numbers) = self.estimates() else { return [0.0; 4] };
        for (number, scale) in numbers.iter_mut().zip(&self.table.scales) {
            *number = scale.z_score(*number);
        }
        numbers
    }

    /// The food's true log value for each nutrient, once the seat has seen them.
    #[inline(always)]
    pub fn seen_levels(self) -> Option<[f32; 4]> {
        if self.is_seen() { Some(self.shuffled.levels(self.table, self.card)) } else { None }
    }
}

impl PartialEq for Food<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.card == other.card
    }
}

impl fmt::Debug for Food<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(Nutrient::ALL.iter().map(|&nutrient| (self.value(nutrient), self.level(nutrient))))
            .finish()
    }
}

/// Looks up the name of a food, for people, outside bots and logs.
///
/// Anyone who knows a name can look the food up in a nutrition table, so built-in agents never get this. A `Names`
/// belongs to the state that it came from. If a search made that state up, its names say nothing about the real game's
/// foods.
#[derive(Clone, Copy, Debug)]
pub struct Names([u8; MAX_FOODS]);

impl Names {
    pub(crate) fn new(shuffled: &ShuffledDeck) -> Self {
        Self(shuffled.foods)
    }

    /// The food's name.
    pub fn of<'a>(self, food: Food<'a>) -> &'a str {
        food.table.names.get(usize::from(self.0[usize::from(food.card)])).map_or("", String::as_str)
    }

    /// The index of the food's name among the deck's names, in sorted order.
    #[doc(hidden)]
    #[inline]
    pub fn place(self, food: Food<'_>) -> usize {
        self.0[usize::from(food.card)].into()
    }

    /// What the seat guessed from the name, whether or not it has seen the values since.
    #[doc(hidden)]
    pub fn guesses(self, food: Food<'_>) -> Option<[f32; 4]> {
        food.shuffled.guesses(food.table, food.seat, food.card)
    }

    /// The [`guesses`](Self::guesses) corrected as [`Food::estimates`] are, or `None` if the seat has no profile.
    #[doc(hidden)]
    pub fn estimates(self, food: Food<'_>) -> Option<[f32; 4]> {
        food.shuffled.population(food.table, food.seat)?;
        food.shuffled.estimates(food.table, food.seat, food.card)
    }

    /// The food's value, seen or not: what a nutrition table says of its name.
    #[doc(hidden)]
    pub fn value(self, food: Food<'_>, nutrient: Nutrient) -> f64 {
        food.table.scale(nutrient).values()[usize::from(food.shuffled.place(food.card, nutrient))]
    }
}

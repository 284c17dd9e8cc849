//! One shuffle of a food deck, and what each seat has learnt of it.

use arrayvec::ArrayVec;

use super::{Knowledge, Larder, MAX_FOODS, Nutrient};
use crate::chance::{Key, Purpose};
use crate::{Deal, Seat, bits};

/// The most seats at a food game.
pub(crate) const MAX_SEATS: usize = 5;

/// The most foods whose names a seat can be looking at without having seen their values.
pub(super) const MAX_NAMED: usize = 6;

/// The cards of one game. A card is its position in the first shuffle, which says nothing of its food.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spread {
    /// Each card's food in the larder.
    pub(super) foods: [u8; MAX_FOODS],
    pub(super) places: [[u8; 4]; MAX_FOODS],
    /// The cards whose values each seat has seen.
    pub(super) seen: [u128; MAX_SEATS],
    /// Infinite for a seat without guesses.
    pub(super) sigmas: [f32; MAX_SEATS],
    /// Guesses are worked out from this when asked for, since most never are.
    pub(super) noise: Key,
    /// In a sampled world, the guesses that its viewer really has.
    pub(super) kept: ArrayVec<(Seat, u8, [f32; 4]), MAX_NAMED>,
}

impl Spread {
    #[inline]
    pub(crate) fn new(larder: &Larder, deal: Deal, knowledge: &[Knowledge]) -> Self {
        let mut foods: [u8; MAX_FOODS] = std::array::from_fn(|food| food as u8);
        deal.key(Purpose::Shuffle).rng().shuffle(&mut foods[..larder.len()]);
        let mut places = [[0; 4]; MAX_FOODS];
        for (places, &food) in places.iter_mut().zip(&foods[..larder.len()]) {
            *places = larder.places[usize::from(food)];
        }
        let sigma = |seat: usize| knowledge.get(seat).copied().unwrap_or_default().sigma().unwrap_or(f64::INFINITY);
        let sigmas = std::array::from_fn(|seat| sigma(seat) as f32);
        Self { foods, places, seen: [0; MAX_SEATS], sigmas, noise: deal.key(Purpose::Guesses), kept: ArrayVec::new() }
    }

    #[inline(always)]
    pub(crate) fn place(&self, card: u8, nutrient: Nutrient) -> u8 {
        self.places[usize::from(card) % MAX_FOODS][nutrient as usize]
    }

    #[inline(always)]
    pub(crate) fn show(&mut self, card: u8, seat: Seat) {
        self.seen[seat.index()] |= 1 << card;
    }

    #[inline(always)]
    pub(crate) fn has_seen(&self, seat: Seat, card: u8) -> bool {
        self.seen.get(seat.index()).is_some_and(|seen| seen >> card & 1 == 1)
    }

    #[inline(always)]
    pub(crate) fn sigma(&self, seat: Seat) -> Option<f32> {
        self.sigmas.get(seat.index()).copied().filter(|sigma| sigma.is_finite())
    }

    #[inline(always)]
    pub(super) fn guess(&self, larder: &Larder, seat: Seat, card: u8, nutrient: Nutrient) -> Option<f32> {
        let sigma = self.sigma(seat)?;
        if let Some((.., guesses)) = self.kept.iter().find(|kept| (kept.0, kept.1) == (seat, card)) {
            return Some(guesses[nutrient as usize]);
        }
        let level = larder.scale(nutrient).levels()[usize::from(self.place(card, nutrient))];
        let index = (seat.index() as u64) << 16 | u64::from(card) << 2 | nutrient as u64;
        Some(level + sigma * self.noise.branch(index).rng().normal() as f32)
    }

    /// How many foods at each place of a scale the seat has not seen.
    #[inline(always)]
    pub(crate) fn unseen(&self, larder: &Larder, seat: Seat, nutrient: Nutrient) -> [u8; MAX_FOODS] {
        let mut copies = larder.scale(nutrient).copies;
        for card in bits::ones(self.seen.get(seat.index()).copied().unwrap_or(0)) {
            copies[usize::from(self.place(card as u8, nutrient)) % MAX_FOODS] -= 1;
        }
        copies
    }
}

#[cfg(test)]
impl Spread {
    /// Swaps the cards that `seat` has not seen, and changes every guess but its own of the `named` cards.
    pub(crate) fn scramble(&mut self, larder: &Larder, seat: Seat, named: &[u8], rng: &mut crate::Rng) {
        let hidden: Vec<u8> = (0..larder.len() as u8).filter(|&card| !self.has_seen(seat, card)).collect();
        let guesses = |card| std::array::from_fn(|n| self.guess(larder, seat, card, Nutrient::ALL[n]).unwrap_or(0.0));
        self.kept =
            named.iter().filter(|card| hidden.contains(card)).map(|&card| (seat, card, guesses(card))).collect();
        self.noise = Deal::imagined(rng).key(Purpose::Guesses);
        for &card in &hidden {
            let other = hidden[rng.below(hidden.len())];
            self.places.swap(card.into(), other.into());
            self.foods.swap(card.into(), other.into());
        }
    }
}

//! Works out seats' estimates of sixteen foods at once, one in each lane (element) of a vector.
//!
//! An estimate is a seat's guess at a food's nutrient, corrected for any known bias. The agents' vector playouts, which
//! simulate sixteen games at once, use this file. They act as the engine for those games, so they may read true values
//! too. A `level` is a log value, `ln(value + floor)`: the scale on which seats guess.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::population::{self, ByNutrient, Person, Typical, Variation};
use super::{FoodTable, Nutrient, ShuffledDeck, maths, noise};
use crate::Seat;

/// How many foods are looked at together.
pub const LOOKS: usize = 16;

/// The cards of one game, with every true value. Only a state gives this out, and never a view.
#[derive(Clone, Copy)]
pub struct TrueDeck<'a> {
    pub(crate) table: &'a FoodTable,
    pub(crate) shuffled: &'a ShuffledDeck,
}

impl TrueDeck<'_> {
    /// A card's true log value.
    #[inline(always)]
    pub fn level(self, card: u8, nutrient: Nutrient) -> f32 {
        self.shuffled.level(self.table, card, nutrient)
    }

    /// The index of a card's value among the nutrient's sorted, distinct values.
    #[inline(always)]
    pub fn place(self, card: u8, nutrient: Nutrient) -> u8 {
        self.shuffled.place(card, nutrient)
    }
}

/// A number for each lane and nutrient. A lane's four numbers lie together, so that one instruction can write them. The
/// arithmetic takes a *quarter* of the lanes at a time, and only its results are sorted [`by_nutrient`].
///
/// Where each lane needs only one nutrient, the numbers are *narrow*: the first quarter holds one number for each lane.
type Numbers<T = f32> = [[T; 4]; LOOKS];

/// In each lane, how one seat guesses. A seat with plain noise counts as a person with no bias and no shared errors.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Guessers {
    typical: Typical<Numbers>,
    persons: Person<Numbers>,
    has_people: bool,
}

impl Guessers {
    /// Puts one `seat` of each of up to sixteen games in a lane, and draws the people in those seats.
    #[inline(always)]
    pub fn draw<'a, S: Simd>(&mut self, simd: S, decks: impl Iterator<Item = TrueDeck<'a>>, seat: Seat) {
        let mut variation = Variation::<Numbers>::default();
        let mut bits = <[Numbers<i32>; 3]>::default();
        for (lane, TrueDeck { table, shuffled }) in (0..LOOKS).zip(decks) {
            if let Some(population) = shuffled.population(table, seat) {
                self.has_people = true;
                set_each(&mut self.typical, lane, population.typical(shuffled.nameless));
                set_each(&mut variation, lane, &population.variation);
                set_each(&mut bits, lane, &population::person_bits(shuffled.noise, seat.index()));
            } else {
                let spread = shuffled.sigma(seat).unwrap_or(0.0);
                set_each(&mut self.typical, lane, &[[0.0; 4], [1.0; 4], [0.0; 4], [spread; 4], [0.0; 4]]);
                set_each(&mut variation, lane, &[[0.0; 4], [0.0; 4], [0.0; 4], [1.0; 4]]);
                set_each(&mut self.persons, lane, &[[0.0; 4], [0.0; 4], [1.0; 4]]);
            }
        }
        for quarter in 0..if self.has_people { 4 } else { 0 } {
            let [slopes, biases, spreads] = &bits;
            let normals = normals(simd, [(slopes, quarter), (biases, quarter), (spreads, quarter)]);
            let [_, typical_slope, ..] = load_each(simd, &self.typical, quarter);
            let [slope, bias, log_error_factor, log_bias_factor] =
                population::traits(load_each(simd, &variation, quarter), typical_slope, normals);
            let person = [slope, bias * maths::exp(log_bias_factor), maths::exp(log_error_factor)];
            for (numbers, figure) in self.persons.iter_mut().zip(person) {
                figure.store_slice(numbers[4 * quarter..][..4].as_flattened_mut());
            }
        }
    }

    /// Puts in one narrow lane how the seat that `other` has in its lane `from` guesses one nutrient.
    #[inline(always)]
    pub fn copy_narrow(&mut self, lane: usize, other: &Self, from: usize, nutrient: Nutrient) {
        for (own, other) in self.typical.iter_mut().zip(&other.typical) {
            own.as_flattened_mut()[lane % LOOKS] = other[from % LOOKS][nutrient as usize];
        }
        for (own, other) in self.persons.iter_mut().zip(&other.persons) {
            own.as_flattened_mut()[lane % LOOKS] = other[from % LOOKS][nutrient as usize];
        }
        self.has_people |= other.has_people;
    }

    /// Whether any lane has had a seat with a profile.
    #[inline(always)]
    pub fn has_people(&self) -> bool {
        self.has_people
    }
}

/// In each lane, a seat that looks at a card whose values it has not seen.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Looks {
    levels: Numbers,
    /// The random bits behind the seat's own errors, and behind the errors that all people share.
    own_bits: Numbers<i32>,
    shared_bits: Numbers<i32>,
    /// The shared errors that the seat's profile lists, or NaN where it lists none.
    listed: Numbers,
    /// Estimates that come from the state's cache, or zeros for a seat that makes no guesses. The rest are NaN.
    given: Numbers,
}

impl Looks {
    /// Has `seat` look at `card` in one lane. The other lanes stay as they are.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, deck: TrueDeck<'_>, seat: Seat, card: u8) {
        self.turn_up(lane, deck, card, deck.shuffled.population(deck.table, seat).is_some());
        self.show_to(lane, deck, seat, card);
    }

    /// Has `seat` look at one nutrient of `card` in one narrow lane. The other narrow lanes stay as they are.
    #[inline(always)]
    pub fn set_narrow(&mut self, lane: usize, deck: TrueDeck<'_>, seat: Seat, card: u8, nutrient: Nutrient) {
        // This lane lies outside the first quarter, so it is free to hold the whole card for a moment.
        const SPARE: usize = LOOKS - 1;
        self.set(SPARE, deck, seat, card);
        let Self { levels, own_bits, shared_bits, listed, given } = self;
        for numbers in [levels, listed, given] {
            numbers.as_flattened_mut()[lane % LOOKS] = numbers[SPARE][nutrient as usize];
        }
        for bits in [own_bits, shared_bits] {
            bits.as_flattened_mut()[lane % LOOKS] = bits[SPARE][nutrient as usize];
        }
    }

    /// The part of [`set`](Self::set) that is the same for every seat. `for_people` says whether any seat with a
    /// profile will look at the card.
    #[inline(always)]
    pub fn turn_up(&mut self, lane: usize, TrueDeck { table, shuffled }: TrueDeck<'_>, card: u8, for_people: bool) {
        self.levels[lane % LOOKS] = shuffled.levels(table, card);
        if for_people {
            self.shared_bits[lane % LOOKS] = noise::random_bits(population::shared_stream(shuffled.noise, card));
        }
    }

    /// The rest of [`set`](Self::set), for a card that has been turned up in this lane.
    #[inline(always)]
    pub fn show_to(&mut self, lane: usize, TrueDeck { table, shuffled }: TrueDeck<'_>, seat: Seat, card: u8) {
        let lane = lane % LOOKS;
        let given =
            if shuffled.sigma(seat).is_some() { shuffled.cached_estimates(seat, card) } else { Some(&[0.0; 4]) };
        if let Some(&given) = given {
            self.given[lane] = given;
            return;
        }
        self.given[lane] = [f32::NAN; 4];
        self.own_bits[lane] = noise::random_bits(shuffled.stream(seat, card));
        self.listed[lane] = match shuffled.population(table, seat) {
            Some(population) => shuffled.listed(population, card),
            None => ByNutrient::default(),
        };
    }

    /// The cards' true log values, by nutrient.
    #[inline(always)]
    pub fn levels<S: Simd>(&self, simd: S) -> [f32x16<S>; 4] {
        let levels = &self.levels;
        by_nutrient([load(simd, levels, 0), load(simd, levels, 1), load(simd, levels, 2), load(simd, levels, 3)])
    }

    /// What [`Food::estimates`](super::Food::estimates) gives, or 0 for a blind seat. With `at_face_value`, it is what
    /// [`Food::levels`](super::Food::levels) gives instead: the guesses, with no correction.
    #[inline(always)]
    pub fn beliefs<S: Simd>(&self, simd: S, guessers: &Guessers, at_face_value: bool) -> [f32x16<S>; 4] {
        let mut quarters = [f32x16::splat(simd, 0.0); 4];
        for first in [0, 2] {
            let own = normals(simd, [(&self.own_bits, first), (&self.own_bits, first + 1)]);
            let mut shared = own;
            if guessers.has_people {
                shared = normals(simd, [(&self.shared_bits, first), (&self.shared_bits, first + 1)]);
            }
            for n in 0..2 {
                quarters[first + n] = self.quarter(guessers, first + n, [own[n], shared[n]], at_face_value);
            }
        }
        by_nutrient(quarters)
    }

    /// The same for narrow lanes: each lane's belief about its one nutrient.
    #[inline(always)]
    pub fn narrow_beliefs<S: Simd>(&self, simd: S, guessers: &Guessers, at_face_value: bool) -> f32x16<S> {
        let errors = match guessers.has_people {
            true => normals(simd, [(&self.own_bits, 0), (&self.shared_bits, 0)]),
            false => [normals(simd, [(&self.own_bits, 0)])[0]; 2],
        };
        self.quarter(guessers, 0, errors, at_face_value)
    }

    /// The seat's `own` errors and the `shared` ones are standard normal numbers. Only people have shared errors.
    #[inline(always)]
    fn quarter<S: Simd>(
        &self,
        guessers: &Guessers,
        quarter: usize,
        [own, shared]: [f32x16<S>; 2],
        at_face_value: bool,
    ) -> f32x16<S> {
        let simd = own.simd;
        let typical @ [centre, slope, bias, spread, _] = load_each(simd, &guessers.typical, quarter);
        let levels = load(simd, &self.levels, quarter);
        let estimates = if guessers.has_people {
            let errors = [own, shared, load(simd, &self.listed, quarter)];
            population::estimate(typical, load_each(simd, &guessers.persons, quarter), levels, errors)
        } else {
            levels + spread * own
        };
        let given = load(simd, &self.given, quarter);
        let estimates = given.is_nan().select(estimates, given);
        if at_face_value { population::guess([centre, slope, bias], estimates) } else { estimates }
    }
}

#[inline(always)]
fn set_each<T: Copy, const N: usize>(figures: &mut [Numbers<T>; N], lane: usize, values: &[[T; 4]; N]) {
    for (numbers, &value) in figures.iter_mut().zip(values) {
        numbers[lane] = value;
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, numbers: &Numbers, quarter: usize) -> f32x16<S> {
    f32x16::from_slice(simd, numbers[4 * quarter..][..4].as_flattened())
}

#[inline(always)]
fn load_each<S: Simd, const N: usize>(simd: S, figures: &[Numbers; N], quarter: usize) -> [f32x16<S>; N] {
    let mut loaded = [f32x16::splat(simd, 0.0); N];
    for (loaded, numbers) in loaded.iter_mut().zip(figures) {
        *loaded = load(simd, numbers, quarter);
    }
    loaded
}

/// The standard normal numbers for one quarter of each of some sets of random bits.
#[inline(always)]
fn normals<S: Simd, const N: usize>(simd: S, sources: [(&Numbers<i32>, usize); N]) -> [f32x16<S>; N] {
    let mut loaded = [i32x16::splat(simd, 0); N];
    for (loaded, (bits, quarter)) in loaded.iter_mut().zip(sources) {
        *loaded = i32x16::from_slice(simd, bits[4 * quarter..][..4].as_flattened());
    }
    noise::normal_x16(loaded)
}

/// Turns four quarters into a vector for each nutrient.
#[inline(always)]
fn by_nutrient<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> [f32x16<S>; 4] {
    let ((even_low, odd_low), (even_high, odd_high)) = (a.deinterleave(b), c.deinterleave(d));
    let ((first, third), (second, fourth)) = (even_low.deinterleave(even_high), odd_low.deinterleave(odd_high));
    [first, second, third, fourth]
}

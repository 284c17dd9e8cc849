//! Draws the values that a seat has not seen, at random but in keeping with its guesses. A search plays on from them.
//!
//! A place is an index into a nutrient's sorted, distinct values. A card is named if the seat can read its name.

use arrayvec::ArrayVec;

use super::shuffled::MAX_NAMED;
use super::{FoodTable, MAX_FOODS, Nutrient, Showing, ShuffledDeck};
use crate::chance::Purpose;
use crate::{Deal, Rng, Seat, cpu};

/// A *clash* is two cards drawing the same value, after which all the cards draw again. After this many clashes in a
/// row, which takes wildly unlucky guesses, a card gets the nearest free value instead.
const TRIES: usize = 1000;

/// Shares out each nutrient's unseen values among the unseen cards. Nutrients are independent, because a seat knows the
/// deck's list of values for each nutrient, but not which values belong to the same food.
#[derive(Clone, Debug)]
pub(crate) struct ValueSampler {
    /// Unseen cards whose names show, so that the seat has guesses for them.
    named: ArrayVec<u8, MAX_NAMED>,
    unnamed: ArrayVec<u8, MAX_FOODS>,
    unseen: [UnseenValues; 4],
}

/// The values of one nutrient that the seat has not seen.
#[derive(Clone, Debug)]
struct UnseenValues {
    /// The place of each unseen value, ascending, and then padding.
    places: [u8; 2 * MAX_FOODS],
    count: usize,
    /// For each named card, the running total of the likelihoods of the unseen values, given the seat's guess.
    likelihoods: [[f32; MAX_FOODS]; MAX_NAMED],
}

impl ValueSampler {
    /// Prepares to draw values for `seat`, and wipes from `shuffled` all that the seat cannot know.
    pub(crate) fn new(
        table: &FoodTable,
        shuffled: &mut ShuffledDeck,
        seat: Seat,
        showing: Showing,
        rng: &mut Rng,
    ) -> Self {
        let named: ArrayVec<u8, MAX_NAMED> =
            showing.into_iter().flatten().filter(|&card| !shuffled.has_seen(seat, card)).collect();
        let unnamed = (0..table.len()).map(|card| card as u8);
        let unnamed = unnamed.filter(|card| !shuffled.has_seen(seat, *card) && !named.contains(card)).collect();
        shuffled.keep_only(table, seat, showing);
        shuffled.foods = std::array::from_fn(|card| card as u8);
        shuffled.nameless = true;
        let unseen =
            std::array::from_fn(|nutrient| UnseenValues::new(table, shuffled, seat, &named, Nutrient::ALL[nutrient]));
        let sampler = Self { named, unnamed, unseen };
        sampler.draw(shuffled, Nutrient::ALL, rng);
        sampler
    }

    /// Draws new values for these nutrients. Every guess changes too, except the seat's own guesses of the named cards.
    pub(crate) fn draw(&self, shuffled: &mut ShuffledDeck, nutrients: &[Nutrient], rng: &mut Rng) {
        shuffled.noise = Deal::random(rng).key(Purpose::Guesses);
        for &nutrient in nutrients {
            let values = &self.unseen[nutrient as usize];
            let (picks, taken) = values.pick(self.named.len(), rng);
            // Copies the values that were not taken, a run at a time. Each copy has a fixed length, which is faster.
            let mut rest = [0; 2 * MAX_FOODS];
            let mut from = 0;
            for (gone, index) in cpu::ones(taken | 1 << values.count).enumerate() {
                rest[from - gone..][..MAX_FOODS].copy_from_slice(&values.places[from..][..MAX_FOODS]);
                from = index + 1;
            }
            let rest = &mut rest[..self.unnamed.len()];
            rng.shuffle(rest);
            for (&card, index) in self.named.iter().zip(picks) {
                shuffled.places[usize::from(card)][nutrient as usize] = values.places[index];
            }
            for (&card, &place) in self.unnamed.iter().zip(&*rest) {
                shuffled.places[usize::from(card)][nutrient as usize] = place;
            }
        }
    }
}

impl UnseenValues {
    fn new(table: &FoodTable, shuffled: &ShuffledDeck, seat: Seat, named: &[u8], nutrient: Nutrient) -> Self {
        let copies = shuffled.unseen(table, seat, nutrient, table.len()).into_iter().enumerate();
        let places: ArrayVec<u8, MAX_FOODS> =
            copies.flat_map(|(place, copies)| std::iter::repeat_n(place as u8, copies.into())).collect();
        let levels = table.scale(nutrient).levels();
        let sharpness =
            shuffled.nutrient_sigmas(table, seat).map_or(0.0, |sigmas| 1.0 / sigmas[nutrient as usize].max(1e-9));
        let mut likelihoods = [[0.0; MAX_FOODS]; MAX_NAMED];
        for (likelihoods, &card) in likelihoods.iter_mut().zip(named) {
            let mut total = 0.0;
            let estimate = shuffled.estimates(table, seat, card).unwrap_or_default()[nutrient as usize];
            let error = |place: u8| (estimate - levels[usize::from(place)]) * sharpness;
            for (running, &place) in likelihoods.iter_mut().zip(&places) {
                total += libm::expf(-0.5 * error(place) * error(place));
                *running = total;
            }
            // Guesses that imitate real people can be so far from every value that all the likelihoods round to 0. The
            // nearest value is then taken.
            if total == 0.0 {
                let distance = |index: &usize| error(places[*index]).abs();
                let nearest = (0..places.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
                likelihoods[nearest.unwrap_or(0)..].fill(1.0);
            }
        }
        Self {
            places: std::array::from_fn(|index| places.get(index).copied().unwrap_or(0)),
            count: places.len(),
            likelihoods,
        }
    }

    /// Picks a different value for each named card. Returns their indices in `places`, as a list and as a bit mask.
    ///
    /// Each card draws alone, and all start over if two clash. That gives exactly their joint distribution.
    fn pick(&self, cards: usize, rng: &mut Rng) -> ([usize; MAX_NAMED], u128) {
        let count = self.count;
        let mut tries = 0;
        'again: loop {
            tries += 1;
            let mut picks = [0; MAX_NAMED];
            let mut taken = 0_u128;
            for (pick, likelihoods) in picks.iter_mut().zip(&self.likelihoods).take(cards) {
                let target = rng.unit() * f64::from(likelihoods[count - 1]);
                // Counting the totals up to the target runs in vectors, and is faster than a binary search.
                let nearest = target as f32;
                let target = if f64::from(nearest) > target { nearest.next_down() } else { nearest };
                let passed = likelihoods[..count - 1].iter().map(|&total| u32::from(total <= target));
                let wanted = passed.sum::<u32>() as usize;
                *pick = wanted;
                if taken >> wanted & 1 == 1 {
                    if tries < TRIES {
                        continue 'again;
                    }
                    let free = (0..count).filter(|index| taken >> index & 1 == 0);
                    *pick = free.min_by_key(|index| index.abs_diff(wanted)).unwrap_or(wanted);
                }
                taken |= 1 << *pick;
            }
            return (picks, taken);
        }
    }
}

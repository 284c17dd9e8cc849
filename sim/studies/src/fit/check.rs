//! Checks a fitted profile by playing `solo`: do players drawn from the profile score as the real people's own guesses
//! do? A profile is a statistical model of how people guess the foods' nutrients.

use itertools::Itertools;
use salad_agents::Naive;
use salad_base::Result;
use salad_engine::Rng;
use salad_engine::food::{Deck, Guessing};
use salad_engine::solo::Rules;
use salad_tables::decks::Guess;
use serde::Serialize;

use super::games::{Means, Scores, SoloTrial};
use super::{Fit, Truth, stored_error};

/// A check plays this many games with people's own guesses, divided among the people, and as many with the profile.
const GAMES: u64 = 60_000;

/// A check uses at most this many people. More would add time, and little else.
const MOST_PEOPLE: usize = 300;

/// Each person plays with a deck of the foods that they guessed, and must have guessed at least this many.
const FEWEST_FOODS: usize = 12;

/// With fewer people than this, the second check is skipped, since a fit to half of them would be mostly noise.
const FEWEST_TO_HALVE: usize = 8;

/// The results of the agent `naive` on the same foods and deals, once with people's own guesses and once with a
/// profile.
#[derive(Serialize)]
pub struct Check {
    pub people: usize,
    /// Whether the profile was fitted to other people only.
    pub held_out: bool,
    pub own_guesses: Means,
    pub profile: Means,
}

/// Checks the fit on all the people. If there are enough people, a second check fits a profile to a random half of them
/// and tests it on the other half.
pub fn checks(rules: &Rules, truth: &Truth<'_>, guesses: &[Guess], fit: &Fit, seed: u64) -> Result<Vec<Check>> {
    let mut people = guesses.chunk_by(|a, b| a.person == b.person).collect_vec();
    Rng::new(seed).shuffle(&mut people);
    let check = |people: &[&[Guess]], figures, held_out| check(rules, truth, people, figures, held_out, seed);
    let mut checks = Vec::from_iter(check(&people, &fit.figures, false)?);
    let (known, unknown) = people.split_at(people.len() / 2);
    if let Some(half) = (fit.people >= FEWEST_TO_HALVE).then(|| Fit::new(truth, &known.concat()).ok()).flatten() {
        checks.extend(check(unknown, &half.figures, true)?);
    }
    Ok(checks)
}

/// Plays one check: first with each person's own guesses, and then with the profile's `figures`. Returns `None` if
/// nobody guessed enough foods.
fn check(
    rules: &Rules,
    truth: &Truth<'_>,
    people: &[&[Guess]],
    figures: &Guessing,
    held_out: bool,
    seed: u64,
) -> Result<Option<Check>> {
    let people = people.iter().filter(|guesses| guesses.len() >= FEWEST_FOODS).take(MOST_PEOPLE).collect_vec();
    let each = GAMES.div_ceil(people.len().max(1) as u64);
    let mut own_guesses = Scores::default();
    let mut profile = Scores::default();
    for (guesses, first) in people.iter().zip((0..).step_by(each as usize)) {
        let deck = Deck::new(guesses.iter().map(|guess| truth.deck.foods()[guess.food].clone()).collect())?;
        let exact = exactly(&Truth::new(&deck, truth.nutrient), guesses);
        for (figures, scores) in [(exact, &mut own_guesses), (figures.clone(), &mut profile)] {
            let trial = SoloTrial::new(rules, &deck, truth.nutrient, figures)?;
            trial.play(&mut Naive, seed, first..first + each, scores)?;
        }
    }
    let check = Check { people: people.len(), held_out, own_guesses: own_guesses.means(), profile: profile.means() };
    Ok((!people.is_empty()).then_some(check))
}

/// A profile's figures that reproduce exactly these guesses. There is one guess for each food, in the deck's order.
pub(super) fn exactly(truth: &Truth<'_>, guesses: &[Guess]) -> Guessing {
    let error = |(food, guess): (usize, &Guess)| {
        (truth.name(food).to_owned(), stored_error(truth.log(guess.value) - truth.log(truth.value(food))))
    };
    let mut figures = Guessing::new(1.0, 0.0);
    figures.foods = guesses.iter().enumerate().map(error).collect();
    figures
}

//! Whether a profile plays solo as the guesses behind it do.

use itertools::Itertools;
use salad_agents::Naive;
use salad_base::Result;
use salad_engine::Rng;
use salad_engine::food::{Deck, Guessing};
use salad_engine::solo::Rules;
use salad_tables::decks::Guess;
use serde::Serialize;

use super::games::{Means, Scores, Trial};
use super::{Fit, Truth, stored_error};

/// The games of each side of a check, shared out among its people.
const GAMES: u64 = 60_000;

/// More people than this would add time, and little else.
const MOST_PEOPLE: usize = 300;

/// A person plays with the foods that they guessed, and needs so many.
const FEWEST_FOODS: usize = 12;

/// With fewer people, a half says nothing.
const FEWEST_TO_HALVE: usize = 8;

/// `naive` on the same foods and deals, with some people's own guesses and with a profile.
#[derive(Serialize)]
pub struct Check {
    pub people: usize,
    /// Whether the profile was fitted to other people only.
    pub held_out: bool,
    pub own_guesses: Means,
    pub profile: Means,
}

/// One on all the people, and if they are enough, one on a half whom the seed draws.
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
            Trial::new(rules, &deck, truth.nutrient, figures)?.play(&mut Naive, seed, first..first + each, scores)?;
        }
    }
    let check = Check { people: people.len(), held_out, own_guesses: own_guesses.means(), profile: profile.means() };
    Ok((!people.is_empty()).then_some(check))
}

/// Figures that give just these guesses, which are for the deck's foods in turn.
pub(super) fn exactly(truth: &Truth<'_>, guesses: &[Guess]) -> Guessing {
    let error = |(food, guess): (usize, &Guess)| {
        (truth.name(food).to_owned(), stored_error(truth.level(guess.value) - truth.level(truth.value(food))))
    };
    let mut figures = Guessing::new(1.0, 0.0);
    figures.foods = guesses.iter().enumerate().map(error).collect();
    figures
}

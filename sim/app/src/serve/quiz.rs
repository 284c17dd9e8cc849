//! The food quiz in a browser: a person guesses one nutrient of some foods, and is told how well they know food.

use maud::{Markup, html};
use salad_base::{Error, Result, fresh_seed};
use salad_engine::Rng;
use salad_engine::food::{Deck, Nutrient};
use salad_engine::solo::{Achievement, Rules};
use salad_play::games::narration::food::{amount, unit};
use salad_studies::fit::Truth;
use salad_studies::fit::quiz::{self, SoloForecast};
use salad_tables::decks::{Guess, typed_value};
use salad_tables::profiles;

use super::fields::FormFields;

pub(super) const TITLE: &str = "The food quiz";

const FOODS: usize = 16;

struct Quiz<'a> {
    deck: &'a Deck,
    nutrient: Nutrient,
    seed: u64,
    /// The foods that are asked about, as indices into the deck.
    foods: Vec<usize>,
}

impl<'a> Quiz<'a> {
    fn new(deck: &'a Deck, fields: &FormFields) -> Result<Self> {
        let nutrient = fields.get("nutrient").map_or(Ok(Nutrient::Calorie), str::parse)?;
        let seed = fields.number("seed")?.map_or_else(fresh_seed, Ok)?;
        let foods = quiz::questions(&Truth::new(deck, nutrient), FOODS.min(deck.foods().len()), &mut Rng::new(seed));
        Ok(Self { deck, nutrient, seed, foods })
    }

    /// The form, with any answers so far. `fault` says what is wrong with them.
    fn form(&self, fields: &FormFields, fault: Option<String>) -> Markup {
        let mut answers = fields.all("answer");
        let basis = if *self.deck == Deck::default() { "in 100 g" } else { "in the deck's serving" };
        html! {
            nav.tabs aria-label="Nutrient" { @for &nutrient in Nutrient::ALL {
                a href=(format!("quiz?nutrient={nutrient}")) aria-current=[(nutrient == self.nutrient).then_some("page")] { (nutrient) }
            } }
            @if let Some(fault) = fault { p.error role="alert" { (fault) } }
            p { "Guess the " (self.nutrient) @if self.nutrient == Nutrient::Calorie { "s" } " " (basis) " of each food. Leave out any that you do not know at all." }
            form.quiz method="post" action="quiz" {
                input type="hidden" name="nutrient" value=(self.nutrient);
                input type="hidden" name="seed" value=(self.seed);
                @for &food in &self.foods {
                    label {
                        span { (self.deck.foods()[food].name) }
                        input name="answer" inputmode="decimal" autocomplete="off" value=[answers.next()];
                        (unit(self.nutrient))
                    }
                }
                p.actions { button.primary { "See how you did" } }
            }
        }
    }

    fn guesses(&self, fields: &FormFields) -> Result<Vec<Guess>> {
        let typed = self.foods.iter().zip(fields.all("answer")).filter(|(_, typed)| !typed.is_empty());
        let guesses = typed.map(|(&food, typed)| {
            let refuse = |why| Error::bad_input(format!("{}: that is {typed:?}, {why}", self.deck.foods()[food].name));
            Ok(Guess { person: 0, food, value: typed_value(typed, self.nutrient).map_err(refuse)? })
        });
        guesses.collect()
    }
}

pub(super) fn questions(deck: &Deck, fields: &FormFields) -> Result<Markup> {
    Ok(Quiz::new(deck, fields)?.form(fields, None))
}

pub(super) fn mark(deck: &Deck, fields: &FormFields) -> Result<Markup> {
    let quiz = Quiz::new(deck, fields)?;
    let Quiz { nutrient, seed, .. } = quiz;
    let marked = quiz.guesses(fields).and_then(|guesses| {
        Ok((SoloForecast::new(&Rules::default(), &Truth::new(deck, nutrient), &guesses, seed)?, guesses))
    });
    let (SoloForecast { fit, grade, solo, .. }, guesses) = match marked {
        Ok(marked) => marked,
        Err(error) => return Ok(quiz.form(fields, Some(error.to_string()))),
    };
    let profile = profiles::completed("me.toml", [(nutrient, fit.figures.clone())])?;
    Ok(html! {
        p.status.urgent { (grade.verdict(fit.guesses)) }
        p { "The levels are blind, novice, casual, keen, expert and perfect. On average, people score about as a novice does." }
        p { (grade.reasons()) }
        @if let Some(newcomer) = solo.first() {
            table.sheet {
                caption { "The titles that you can expect as a newcomer to solo, by " (nutrient) }
                @for (title, share) in Achievement::ALL.iter().zip(newcomer.mean.titles) {
                    tr { th scope="row" { (title) } td { (format!("{:.1}%", 100.0 * share)) } }
                }
            }
        }
        table.sheet {
            caption { "Your answers" }
            tr { td {} th scope="col" { "you said" } th scope="col" { "it is" } }
            @for Guess { food, value, .. } in guesses {
                @let food = &deck.foods()[food];
                tr { th scope="row" { (food.name) } td { (amount(value, nutrient)) } td { (amount(food.value(nutrient), nutrient)) } }
            }
        }
        details { summary { "Your profile, for the command line" } p { "Save this text as me.toml, and give that file to the flag " code { "--knowledge" } "." } pre { (profiles::to_toml(&profile)) } }
        p.actions { a.button href=(format!("quiz?nutrient={nutrient}")) { "Another quiz" } }
    })
}

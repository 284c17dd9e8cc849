//! `salad quiz`: asks one person about some foods, and fits a profile, a model of how that person guesses.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use salad_base::text::{json, printable};
use salad_base::{Result, require};
use salad_engine::Rng;
use salad_engine::food::{Deck, Nutrient};
use salad_play::games::narration::food::unit;
use salad_runs::config::Config;
use salad_studies::fit::quiz::{SoloForecast, questions};
use salad_studies::fit::{FEWEST_GUESSES, Truth};
use salad_tables::decks::{Guess, typed_value};

use super::flags::{GAME, OUTPUT, RUN, RuleFlags, given, trimmed};
use super::profile_file::{ProfileFile, solo_game};
use super::screen::{self, Left};
use super::{Stop, note, print, tell};
use crate::report;

const USUAL_FOODS: usize = 24;

#[derive(Debug, Args)]
pub(super) struct QuizArgs {
    /// What to ask about each food: calorie, protein, carbohydrate or fiber, or several [default: calorie]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = trimmed::<Nutrient>, help_heading = GAME)]
    nutrient: Vec<Nutrient>,

    /// How many foods to ask about; more give narrower intervals [default: 24]
    #[arg(long, value_name = "N", help_heading = GAME, allow_negative_numbers = true)]
    foods: Option<usize>,

    #[command(flatten)]
    rules: RuleFlags,

    /// The same seed asks about the same foods [default: a fresh one, printed]
    #[arg(long, value_name = "S", help_heading = RUN, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// A new file for your profile, which ends in .toml
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    out: Option<PathBuf>,

    /// Print the results as JSON, and the questions on standard error
    #[arg(long, help_heading = OUTPUT)]
    json: bool,
}

pub(super) fn quiz(asked: QuizArgs) -> Result<(), Left> {
    let file = ProfileFile::check(asked.out)?;
    let config = given(asked.rules.config()?, asked.seed, Config::seed);
    let in_config = config.setting.nutrients.iter().filter_map(|rule| rule.fixed()).collect_vec();
    let nutrients = [asked.nutrient, in_config, vec![Nutrient::Calorie]].into_iter().find(|list| !list.is_empty());
    let nutrients = nutrients.into_iter().flatten().unique().collect_vec();
    let (cell, deck, seed) = solo_game(&config, &nutrients)?;
    let count = asked.foods.unwrap_or(USUAL_FOODS.min(deck.foods().len()));
    check(&deck, &nutrients, count)?;

    Stop::at_once();
    let serving = cell.serving.map(|serving| format!(" Values are {serving}.")).unwrap_or_default();
    let opening = format!("A quiz of {count} foods, seed {seed}.{serving}");
    let foods = questions(&Truth::new(&deck, nutrients[0]), count, &mut Rng::new(seed));
    let answers = match asked.json {
        true => ask_all(io::stderr(), &opening, &deck, &foods, &nutrients)?,
        false => ask_all(io::stdout(), &opening, &deck, &foods, &nutrients)?,
    };

    let outlook = |(&nutrient, answers): (&Nutrient, &Vec<Guess>)| {
        SoloForecast::new(cell.game.rules(), &Truth::new(&deck, nutrient), answers, seed)
    };
    let (outlooks, mut refusals): (Vec<_>, Vec<_>) = nutrients.iter().zip(&answers).map(outlook).partition_result();
    if outlooks.is_empty() {
        return Err(refusals.remove(0).within("there are too few answers").into());
    }
    note(refusals.iter().map(|refusal| format!("{refusal}, so it is left out")));
    // The results are shown even if the file cannot be written.
    let saved = file.save(outlooks.iter().map(|outlook| &outlook.fit), &config);
    print(&if asked.json {
        json(&serde_json::json!({"seed": seed, "nutrients": outlooks}))
    } else {
        outlooks.iter().map(|outlook| format!("\n{}", report::fit::quiz(outlook).text())).join("")
    })?;
    tell(&format!("\n{}", saved?));
    Ok(())
}

fn check(deck: &Deck, nutrients: &[Nutrient], count: usize) -> Result<()> {
    let foods = deck.foods().len();
    require!((FEWEST_GUESSES..=foods).contains(&count), "--foods must be from {FEWEST_GUESSES} to the deck's {foods}");
    for &nutrient in nutrients {
        let varies = !deck.foods().iter().map(|food| food.value(nutrient)).all_equal();
        require!(varies, "every food of the deck has the same {nutrient}, so there is nothing to ask");
    }
    Ok(())
}

/// Asks the questions on `out`. Returns the answers for each of the nutrients, up to where the person stops.
fn ask_all(
    mut out: impl Write + IsTerminal,
    opening: &str,
    deck: &Deck,
    foods: &[usize],
    nutrients: &[Nutrient],
) -> io::Result<Vec<Vec<Guess>>> {
    writeln!(out, "{opening}\nType your best guess, or skip, or quit to stop early.")?;
    let mut answers = vec![Vec::new(); nutrients.len()];
    for ((number, &food), (place, &nutrient)) in (1..).zip(foods).cartesian_product(nutrients.iter().enumerate()) {
        let name = printable(&deck.foods()[food].name);
        writeln!(out, "\n{number} of {}. {name}: {nutrient}, in {}?", foods.len(), unit(nutrient))?;
        let value = loop {
            let Some(typed) = screen::ask(&mut out)? else { return Ok(answers) };
            match (typed.to_lowercase().as_str(), typed_value(&typed, nutrient)) {
                ("quit" | "exit" | "q", _) => return Ok(answers),
                ("skip" | "s" | "?", _) => break None,
                (_, Ok(value)) => break Some(value),
                ("", _) => writeln!(out, "Type a number, skip or quit.")?,
                (_, Err(why)) => writeln!(out, "That is {:?}, {why}. Type a number, skip or quit.", printable(&typed))?,
            }
        };
        answers[place].extend(value.map(|value| Guess { person: 0, food, value }));
    }
    Ok(answers)
}

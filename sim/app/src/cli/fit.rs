//! `salad fit`: turns a table of people's guesses about foods into a profile, a model of how those people guess.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use salad_base::text::json;
use salad_base::{Result, require};
use salad_engine::food::{Deck, Nutrient};
use salad_studies::fit::check::{Check, checks};
use salad_studies::fit::{FEWEST_GUESSES, Fit, Truth};
use salad_tables::decks::Guesses;
use serde::Serialize;

use super::flags::{GAME, OUTPUT, RUN, RuleFlags, trimmed};
use super::profile_file::{ProfileFile, deck_with, solo_game};
use super::{print, tell};
use crate::report;

#[derive(Debug, Args)]
pub(super) struct FitArgs {
    /// A CSV, TSV or XLSX table of what people guessed about the deck's foods
    guesses: PathBuf,

    /// The nutrient that was guessed, if no header names it, or the only one to fit [default: all that the table has]
    #[arg(long, value_name = "NAME", value_parser = trimmed::<Nutrient>, help_heading = GAME)]
    nutrient: Option<Nutrient>,

    #[command(flatten)]
    rules: RuleFlags,

    /// The seed of the games that check the fit; it does not change the profile [default: 0]
    #[arg(long, value_name = "S", help_heading = RUN, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// A new file for the profile, which ends in .toml
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    out: Option<PathBuf>,

    /// Print the fit as JSON, in place of the tables
    #[arg(long, help_heading = OUTPUT)]
    json: bool,
}

/// One nutrient's fit, with the solo games that check it.
#[derive(Serialize)]
struct CheckedFit {
    #[serde(flatten)]
    fit: Fit,
    checks: Vec<Check>,
}

pub(super) fn fit(mut asked: FitArgs) -> Result<u8> {
    let file = ProfileFile::check(asked.out)?;
    let reading = asked.rules.take_reading();
    let mut config = asked.rules.config()?;
    config.run.seed = asked.seed.or(config.run.seed).or(Some(0));
    require!(
        config.setting.nutrients.is_empty(),
        "leave nutrient out of the config; the table or --nutrient says which is fitted"
    );
    let read = |deck: &Deck| Guesses::read(&asked.guesses, &reading, asked.nutrient, deck);
    // The deck needs only the nutrients that were guessed, and a first reading with any deck's foods finds those.
    let mut guessed = Nutrient::ALL.to_vec();
    if config.setting.deck.path.is_some() {
        let first = read(&deck_with(&config, &[])?)?;
        guessed.retain(|&nutrient| !first.by_nutrient[nutrient as usize].is_empty());
    }
    let (cell, deck, seed) = solo_game(&config, &guessed)?;
    let guesses = read(&deck)?;
    let note = |notice: &str| super::note([format!("{}: {notice}", asked.guesses.display())]);
    guesses.notices.iter().for_each(|notice| note(notice));

    let mut nutrients = Vec::new();
    let mut refusals = Vec::new();
    for (&nutrient, guesses) in Nutrient::ALL.iter().zip(&guesses.by_nutrient).filter(|(_, own)| !own.is_empty()) {
        let truth = Truth::new(&deck, nutrient);
        match Fit::new(&truth, guesses) {
            Ok(fit) => {
                nutrients.push(CheckedFit { checks: checks(cell.game.rules(), &truth, guesses, &fit, seed)?, fit })
            }
            Err(refusal) => refusals.push(refusal),
        }
    }
    if nutrients.is_empty() && !refusals.is_empty() {
        return Err(refusals.remove(0).within(asked.guesses.display()));
    }
    refusals.iter().for_each(|refusal| note(&format!("{refusal}, so it is left out")));
    for Fit { nutrient, people, people_left_out, .. } in nutrients.iter().map(|checked| &checked.fit) {
        if *people_left_out > 0 {
            let all = people + people_left_out;
            note(&format!(
                "left out: {people_left_out} of {all} people, who guessed the {nutrient} of under {FEWEST_GUESSES} foods that differ in it"
            ));
        }
    }

    let saved = file.save(nutrients.iter().map(|checked| &checked.fit), &config)?;
    print(&if asked.json {
        json(&serde_json::json!({"seed": seed, "nutrients": nutrients}))
    } else {
        nutrients.iter().map(|CheckedFit { fit, checks }| report::fit::document(fit, checks).text()).join("\n")
    })?;
    tell(&format!("\n{saved}"));
    Ok(0)
}

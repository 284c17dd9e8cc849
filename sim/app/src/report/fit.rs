//! The documents of `salad fit` and `salad quiz`, one for each nutrient.
//!
//! Both commands fit a profile to guesses about foods. A profile is a model of how people guess, with which agents can
//! play as those people would. Its sigma is the size of the errors that put foods in the wrong order.

use itertools::Itertools;
use salad_base::text::grouped;
use salad_engine::food::Profile;
use salad_engine::solo::Achievement;
use salad_play::games::narration::food::amount;
use salad_stats::numbers::{estimate, number, rate};
use salad_studies::fit::check::Check;
use salad_studies::fit::games::Means;
use salad_studies::fit::quiz::{ExpectedScore, SoloForecast};
use salad_studies::fit::{Fit, Percentiles};

use super::phrases::brief;
use crate::document::{DataTable, Document, Entry, Section, row};

fn two_places(figure: f64) -> String {
    number(Some(figure), 2)
}

/// A column for [`scores_table`]: the mean score and the share of each title, with the two ends of their intervals.
fn column(means: &Means, ends: Option<[&Means; 2]>) -> Vec<Entry> {
    let score = estimate(Some(means.score), ends.map(|ends| ends.map(|end| end.score)), 2);
    let titles = means.titles.iter().enumerate();
    let titles = titles.map(|(title, &share)| rate(Some(share), ends.map(|ends| ends.map(|end| end.titles[title]))));
    [score].into_iter().chain(titles).map(Entry::Estimate).collect()
}

/// A table with a row for the mean score in solo and a row for each title. Each column comes with its heading.
fn scores_table(columns: Vec<(String, Vec<Entry>)>) -> DataTable {
    let names = ["mean score"].into_iter().chain(Achievement::ALL.iter().map(|title| title.name()));
    let rows = names.enumerate().map(|(place, name)| row(name, columns.iter().map(|(_, own)| own[place].clone())));
    DataTable::new([""].into_iter().chain(columns.iter().map(|(heading, _)| heading.as_str())), rows)
}

pub(crate) fn document(fit: &Fit, checks: &[Check]) -> Document {
    let Fit { nutrient, people, figures: own, variance, .. } = fit;
    let usual = Profile::people();
    let usual = usual.nutrient(*nutrient);
    let centre = amount((own.centre.unwrap_or(0.0) * 10.0).round() / 10.0, *nutrient);
    let bias = format!("how much too high a food of {centre} is guessed; 0.7 is double");
    let rows = [
        ("slope", own.slope, Some(own.slope_sd), usual.slope, "how much of a true difference shows in the guesses"),
        ("bias", own.bias, Some(own.bias_sd), usual.bias, &bias),
        ("spread", own.spread, Some(own.spread * own.spread_sd), usual.spread, "the size of a person's own errors"),
        ("shared", own.shared, None, usual.shared, "the size of the errors that everyone makes about a food"),
        ("sigma", own.sigma(), None, usual.sigma(), "both errors, divided by the slope; casual is 0.5 and novice 1"),
    ];
    let rows = rows.into_iter().map(|(name, own, between, usual, meaning)| {
        let numbers =
            [Some(own), between, Some(usual)].map(|own| Entry::number(own.map(two_places).unwrap_or_default()));
        row(name, numbers.into_iter().chain([Entry::words(meaning)]))
    });
    let mut profile = Section::new("The profile")
        .table(DataTable::new(["figure", "fitted", "sd between people", "people", "meaning"], rows))
        .say("The column \"people\" is the built-in profile, for comparison.");
    if *people > 1 {
        let [slope, sigma] = [fit.slope, fit.sigma].map(|Percentiles { median, low, high }| {
            format!("{} ({} to {})", two_places(median), two_places(low), two_places(high))
        });
        let shares = [variance.true_values, variance.slopes_and_biases, variance.shared_errors, variance.own_errors];
        let [truth, slopes, shared, own] = shares.map(|share| brief(true, share));
        profile = profile
            .say(format!("The median person has slope {slope} and sigma {sigma}; the ranges hold the middle 80%."))
            .say(format!(
                "Of the variance of the guesses, {truth} comes from the true values, {slopes} from people's slopes and \
                 biases, {shared} from shared errors and {own} from their own errors."
            ));
    }
    let who = if *people == 1 { "1 person".to_owned() } else { format!("{} people", grouped(*people as u64)) };
    Document {
        title: format!("{nutrient}: {} guesses by {who}", grouped(fit.guesses as u64)),
        sections: vec![profile, checked(checks), most_wrong(fit, if *people > 1 { "median guess" } else { "guess" })],
        ..Document::default()
    }
}

/// Whether the profile plays solo about as well as the guesses that it was fitted to.
fn checked(checks: &[Check]) -> Section {
    let section = Section::new("A check in solo games, played by naive");
    if checks.is_empty() {
        return section.say("Nobody guessed enough foods to play solo with them, so the fit is not checked in play.");
    }
    let columns = checks.iter().flat_map(|check| {
        let [own, profile] =
            if check.held_out { ["one half's guesses", "fit to the other"] } else { ["their guesses", "the profile"] };
        [(own, &check.own_guesses), (profile, &check.profile)].map(|(name, means)| (name.into(), column(means, None)))
    });
    let held_out = checks.iter().find(|check| check.held_out).map(|Check { people, .. }| {
        format!("The last two columns also differ by the chance of which {people} people were left out of that fit.")
    });
    section
        .table(scores_table(columns.collect()))
        .say("Each person plays the foods that they guessed, and the profile plays the same deals.")
        .say(held_out.unwrap_or_default())
}

/// `guess` is the heading for the guesses.
fn most_wrong(fit: &Fit, guess: &str) -> Section {
    let rows = fit.most_wrong.iter().map(|food| {
        let ratio = if food.value > 0.0 { two_places(food.guess / food.value) } else { "-".to_owned() };
        row(&food.name, [amount(food.value, fit.nutrient), amount(food.guess, fit.nutrient), ratio].map(Entry::number))
    });
    Section::new("The foods guessed worst").table(DataTable::new(["food", "true", guess, "ratio"], rows))
}

/// One person's level of knowledge, and the solo titles that they can expect.
pub(crate) fn quiz(outlook: &SoloForecast) -> Document {
    let SoloForecast { fit, sigma_ci, grade, solo } = outlook;
    let people = Profile::people();
    let usual = people.nutrient(fit.nutrient);
    let sigma = format!(
        "Your sigma, the size of the errors that put foods in the wrong order, is {}{}. The typical person's is {}{}.",
        two_places(fit.sigma.median),
        sigma_ci.map_or(String::new(), |ends| format!(" [{}]", ends.map(two_places).iter().join(", "))),
        if usual.assumed { "assumed to be " } else { "" },
        two_places(usual.sigma()),
    );
    let columns = solo
        .iter()
        .map(|ExpectedScore { agent, mean, low, high }| (format!("as {agent}"), column(mean, Some([low, high]))));
    let expected = Section::new(format!("What you can expect in solo, by {}", fit.nutrient))
        .table(scores_table(columns.collect()))
        .say("naive plays as a newcomer does, and heuristic as someone who knows the range of values in the deck.")
        .say("Brackets hold 95% intervals, which allow for how few the answers are.");
    Document {
        title: format!("Your knowledge of {}", fit.nutrient),
        findings: vec![grade.verdict(fit.guesses), grade.reasons(), sigma],
        sections: vec![expected, most_wrong(fit, "your guess")],
        ..Document::default()
    }
}

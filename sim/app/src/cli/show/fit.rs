//! A fitted profile, and the results of a quiz.

use itertools::Itertools;
use salad_base::text::{grouped, tabulated};
use salad_engine::food::Profile;
use salad_engine::solo::Achievement;
use salad_play::games::narration::food::amount;
use salad_stats::numbers::number;
use salad_studies::fit::check::Check;
use salad_studies::fit::games::Means;
use salad_studies::fit::quiz::{Expected, Outlook};
use salad_studies::fit::{Fit, Range};

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn two(figure: f64) -> String {
    number(Some(figure), 2)
}

/// The mean score, and the share of each title.
fn figures(means: &Means) -> impl Iterator<Item = String> {
    [two(means.score)].into_iter().chain(means.titles.map(percent))
}

/// A table with a row for each of those figures.
fn titles(header: &[String], columns: Vec<Vec<String>>) -> String {
    let names = ["mean score"].into_iter().chain(Achievement::ALL.iter().map(|title| title.name()));
    let row = |(place, name): (usize, &str)| {
        [name.to_owned()].into_iter().chain(columns.iter().map(|column| column[place].clone())).collect()
    };
    tabulated(header, names.enumerate().map(row))
}

pub(in crate::cli) fn fit(fit: &Fit, checks: &[Check]) -> Vec<String> {
    let Fit { nutrient, people, figures: own, variance, .. } = fit;
    let who = if *people == 1 { "1 person".to_owned() } else { format!("{} people", grouped(*people as u64)) };
    let mut sections = vec![format!("{nutrient}: {} guesses by {who}", grouped(fit.guesses as u64))];

    let usual = Profile::people();
    let usual = usual.nutrient(*nutrient);
    let centre = amount((own.centre.unwrap_or(0.0) * 10.0).round() / 10.0, *nutrient);
    let rows = [
        ("slope", own.slope, Some(own.slope_sd), usual.slope, "how much of a difference between foods shows"),
        ("bias", own.bias, Some(own.bias_sd), usual.bias, &format!("how much too high at {centre}; 0.7 is double")),
        ("spread", own.spread, Some(own.spread * own.spread_sd), usual.spread, "a person's own errors"),
        ("shared", own.shared, None, usual.shared, "the errors that all make about a food"),
        ("sigma", own.sigma(), None, usual.sigma(), "both, over the slope; casual is 0.5 and novice 1"),
    ];
    let rows = rows.into_iter().map(|(name, own, between, usual, meaning)| {
        vec![name.to_owned(), two(own), between.map(two).unwrap_or_default(), two(usual), meaning.to_owned()]
    });
    sections.push(tabulated(&["figure", "fitted", "sd between people", "people", "meaning"], rows));

    if *people > 1 {
        let range = |range: Range| format!("{} ({} to {})", two(range.median), two(range.low), two(range.high));
        sections.push(format!(
            "The median person, and the middle 80%: slope {}, sigma {}.\n\
             Of the variance of the guesses, true values give {}, people's slopes and biases {},\n\
             shared errors {} and their own errors {}.",
            range(fit.slope),
            range(fit.sigma),
            percent(variance.true_values),
            percent(variance.slopes_and_biases),
            percent(variance.shared_errors),
            percent(variance.own_errors),
        ));
    }
    sections.extend(checked(checks));
    sections.extend(most_wrong(fit, if *people > 1 { "median guess" } else { "guess" }));
    sections
}

fn checked(checks: &[Check]) -> Vec<String> {
    let mut header = vec!["solo, played by naive".to_owned()];
    let mut columns = Vec::new();
    let mut words = "Each person plays the foods that they guessed, and the profile plays the same deals.".to_owned();
    for check in checks {
        let names =
            if check.held_out { ["one half's guesses", "fit to the other"] } else { ["their guesses", "the profile"] };
        header.extend(names.map(str::to_owned));
        columns.extend([&check.own_guesses, &check.profile].map(|means| figures(means).collect()));
        if check.held_out {
            words +=
                &format!("\nThe last two also differ by the chance of which {} people are held out.", check.people);
        }
    }
    if checks.is_empty() {
        return vec![
            "Nobody guessed enough foods to play solo with them, so the fit is not checked in play.".to_owned(),
        ];
    }
    vec![titles(&header, columns), words]
}

fn most_wrong(fit: &Fit, guess: &str) -> Option<String> {
    let rows = fit.most_wrong.iter().map(|food| {
        let ratio = if food.value > 0.0 { format!("{:.2}", food.guess / food.value) } else { "-".to_owned() };
        vec![food.name.clone(), amount(food.value, fit.nutrient), amount(food.guess, fit.nutrient), ratio]
    });
    (!fit.most_wrong.is_empty()).then(|| tabulated(&["most wrong", "true", guess, "ratio"], rows))
}

pub(in crate::cli) fn outlook(outlook: &Outlook) -> Vec<String> {
    let Outlook { fit, sigma_ci, grade, solo } = outlook;
    let Fit { nutrient, guesses, .. } = fit;
    let people = Profile::people();
    let usual = people.nutrient(*nutrient);
    let verdict = format!(
        "{nutrient}: {}\n{}\n\
         Your sigma, the error that mixes up the order of foods, is {}{}. The typical person's is {}{}.",
        grade.verdict(*guesses),
        grade.reasons(),
        two(fit.sigma.median),
        sigma_ci.map_or(String::new(), |[low, high]| format!(" [{}, {}]", two(low), two(high))),
        if usual.assumed { "assumed to be " } else { "" },
        two(usual.sigma()),
    );

    let column = |Expected { mean, low, high, .. }: &Expected| {
        let ends = figures(low).zip(figures(high)).map(|(low, high)| format!("[{low}, {high}]").replace('%', ""));
        [figures(mean).collect_vec(), ends.collect_vec()]
    };
    let agents = solo.iter().flat_map(|expected| [format!("as {}", expected.agent), String::new()]);
    let header = [format!("solo by {nutrient}")].into_iter().chain(agents).collect_vec();
    let words = "naive plays as a newcomer does, and heuristic as one who knows the deck's range.\n\
        Brackets hold 95% intervals, which allow for how few the answers are.";
    let table = titles(&header, solo.iter().flat_map(column).collect());
    [verdict, table, words.to_owned()].into_iter().chain(most_wrong(fit, "your guess")).collect()
}

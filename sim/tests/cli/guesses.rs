//! The shapes in which `salad fit` takes guesses.

use serde_json::Value;

use crate::Sandbox;
use crate::bad_input::assert_refused;

const FIXTURES: &str = "$ROOT/sim/tests/fixtures/guesses";

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/guesses/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn fit(sandbox: &Sandbox, guesses: &str, flags: &str) -> Value {
    sandbox.write("guesses.csv", guesses);
    sandbox.summary(&format!("fit guesses.csv {flags}"))["nutrients"].take()
}

#[test]
fn surveys_give_the_fit_of_the_plain_table() {
    let sandbox = Sandbox::new();
    let deck = format!("--deck {FIXTURES}/foods.csv");
    let expected = fit(&sandbox, &sample("guesses-long.csv"), &deck);
    assert_eq!(expected[0]["guesses"], 32);

    let wide = sample("guesses-wide.csv");
    let rows: Vec<Vec<&str>> = wide.lines().map(|line| line.split(',').collect()).collect();
    let turned = (0..9).map(|column| rows.iter().map(|row| row[column]).collect::<Vec<_>>().join(","));
    let turned = turned.collect::<Vec<_>>().join("\n").replace("person", "Food");
    let (_, people) = wide.split_once('\n').unwrap();
    let asked =
        |question: &str| rows[0][1..].iter().map(|food| question.replace("FOOD", food)).collect::<Vec<_>>().join(",");
    let truths = ["true kcal", "28", "654", "116", "57", "76", "389", "115", "61"];
    let stamped: String = people.lines().map(|row| format!("2024/05/01 10:00,{row},31\n")).collect();
    for survey in [
        wide.clone(),
        turned.clone(),
        turned.replace(",p", ","),
        turned.lines().zip(truths).map(|(row, truth)| format!("{row},{truth}\n")).collect(),
        format!("{wide}{}\nAverage,1,2,3,4,5,6,7,8", truths.join(",")),
        format!("Our quiz\n\n{}", wide.replace(',', ";").to_uppercase()),
        format!("Timestamp,Your name,{},Age\n{stamped}", asked("How many calories are in 100 g of FOOD?")),
        format!("Timestamp,Name,{},Olive Oil\n{stamped}", asked("FOOD")),
        format!("Q1,{}\nName,{}\nimport,{}\n{people}", asked("Q"), asked("Guess the kcal - FOOD"), asked("import")),
        format!("nutrient,{}", wide.replace("\np", "\ncalories,p")),
    ] {
        assert_eq!(fit(&sandbox, &survey, &deck), expected, "{survey}");
    }
    assert_eq!(fit(&sandbox, &wide, &format!("{deck} --nutrient protein"))[0]["nutrient"], "protein");
}

#[test]
fn a_deck_needs_only_the_nutrients_that_were_guessed() {
    let sandbox = Sandbox::new();
    let guesses = sample("guesses-long.csv");
    let expected = fit(&sandbox, &guesses, &format!("--deck {FIXTURES}/foods.csv"));
    let only_calories = format!("--deck {FIXTURES}/calories-only.csv");
    sandbox.write("gaps.csv", sample("foods.csv").replace(",1.8", ",n/a"));
    for (guesses, deck) in
        [(&guesses, "--deck gaps.csv"), (&guesses, &only_calories), (&sample("guesses-wide.csv"), &only_calories)]
    {
        assert_eq!(fit(&sandbox, guesses, deck), expected, "{deck}");
    }
    sandbox.write("guesses.csv", guesses.replace("calorie", "protein"));
    assert_refused(&sandbox, &format!("fit guesses.csv {only_calories}"), "no column is the protein");
}

#[test]
fn true_values_are_never_taken_for_the_guesses() {
    let sandbox = Sandbox::new();
    let both = sample("true-and-guess.csv");
    let expected = fit(&sandbox, &both, "--column calorie=guess");
    assert!((expected[0]["sigma"]["median"].as_f64().unwrap() - 0.39).abs() < 0.05, "{expected}");
    for header in ["calories,guess", "kcal,Energy", "actual,answer", "calories,My estimate"] {
        assert_eq!(fit(&sandbox, &both.replace("calories,guess", header), ""), expected, "{header}");
    }
    sandbox.write("guesses.csv", both.replace("guess", "said"));
    assert_refused(&sandbox, "fit guesses.csv", "could each be the calorie. Give --column calorie=COLUMN");
}

#[test]
fn a_guess_that_is_only_a_limit_is_left_out() {
    let sandbox = Sandbox::new();
    let guesses = sample("under-100.csv");
    assert_eq!(fit(&sandbox, &guesses.replace("<100", ""), ""), fit(&sandbox, &guesses, ""));
    assert!(sandbox.exits(0, "fit guesses.csv").1.contains("\"<100\", which is too high a limit"));
}

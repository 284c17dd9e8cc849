//! `salad fit` and `salad quiz`.

use salad::engine::Rng;
use salad::engine::food::Deck;
use serde_json::Value;

use crate::Sandbox;
use crate::bad_input::assert_refused;
use crate::play::transcript;

/// Ten people's guesses for 30 foods: person, food and calories. All guess five times too high for Kale.
fn guesses() -> Vec<(String, String, f64)> {
    let mut rng = Rng::new(1);
    let deck = Deck::default();
    let foods: Vec<_> = deck.foods().iter().take(30).collect();
    assert!(foods.iter().any(|food| food.name == "Kale"));
    let mut guess = |person: usize, food: usize| {
        let factor = if foods[food].name == "Kale" { 5.0 } else { 1.0 } * (rng.unit() - 0.5).exp();
        (format!("P{person}"), foods[food].name.clone(), (foods[food].calorie * factor).round() + 0.5)
    };
    (0..300).map(|row| guess(row / 30, row % 30)).collect()
}

fn table(header: &str, row: impl Fn(&str, &str, f64) -> String) -> String {
    let rows = guesses().into_iter().map(|(person, food, value)| row(&person, &food, value) + "\n");
    format!("{header}\n{}", rows.collect::<String>())
}

fn clean() -> String {
    table("person,name,calorie", |person, food, value| format!("{person},{food},{value}"))
}

#[test]
fn a_fit_names_the_misconception_and_its_profile_plays_it() {
    let sandbox = Sandbox::new();
    sandbox.write("guesses.csv", clean());
    let (shown, said) = sandbox.exits(0, "fit guesses.csv --out club.toml");
    assert!(shown.contains("300 guesses by 10 people") && shown.contains("fit to the other"), "{shown}");
    assert!(shown.split("guessed worst").nth(1).unwrap().lines().nth(2).unwrap().starts_with("Kale"), "{shown}");
    let suggested = said.trim().rsplit("salad ").next().unwrap();
    let played = sandbox.summary(&format!("{suggested} --nutrient calorie --games 5k --seed 1"));
    assert_eq!(played["cells"][1]["last_foods"][0]["name"], "Kale");

    let fit = &sandbox.summary("fit guesses.csv")["nutrients"][0];
    for check in fit["checks"].as_array().unwrap() {
        let [own, profile] = ["own_guesses", "profile"].map(|side| check[side]["score"].as_f64().unwrap());
        assert!(own > 4.0 && (own - profile).abs() < 0.6, "{check}");
    }
    assert_eq!([&fit["checks"][0]["people"], &fit["checks"][1]["people"]], [10, 5]);
}

#[test]
fn guesses_as_people_save_them_give_the_profile_of_a_clean_table() {
    let profile = |content: &[u8], flags: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("guesses", content);
        sandbox.exits(0, &format!("fit guesses --out club.toml {flags}"));
        sandbox.read("club.toml")
    };
    let comma = |value: f64| value.to_string().replace('.', ",");
    let first_food = guesses()[0].1.clone();
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Read me first").unwrap();
    let sheet = book.add_worksheet().write_row(0, 0, ["Player", "Food", "kcal"]).unwrap();
    for (row, (person, food, value)) in (1..).zip(guesses()) {
        sheet.write_row(row, 0, [person, food]).unwrap().write(row, 2, value).unwrap();
    }

    let expected = profile(clean().as_bytes(), "");
    assert_eq!(profile(&book.save_to_buffer().unwrap(), ""), expected);
    for (text, flags) in [
        (
            table("Calorie guesses, by person and food\n\nName;Food;Energy (kcal)", |p, f, v| {
                format!("{p};{f};{}\n", comma(v))
            }),
            "",
        ),
        (table("ITEM\tTrue kcal\tGuessed kcal\tID", |p, f, v| format!("{}\t7\t{v} kcal\t{p}\r", f.to_uppercase())), ""),
        (table("who,food,kJ", |p, f, v| format!("{},{f},{}", if f == first_food { p } else { "" }, v * 4.184)), ""),
        (table("a,b,c,d", |p, f, v| format!("x,{p},{f},{v}")), "--column person=b --column calorie=d"),
        (table("", |p, f, v| format!("{p},{f},{v}")), "--column calorie=3"),
        (clean().lines().take(1).chain(clean().lines().rev()).collect::<Vec<_>>().join("\n"), ""),
        (clean() + "P1,Gravel,3\nP2,Mango,\nP3,Mango,lots\nP4,Mango,1\nP4,Mango,2\n", ""),
    ] {
        assert_eq!(profile(text.as_bytes(), flags), expected, "{}", &text[..80]);
    }
}

#[test]
fn what_is_left_out_of_a_fit_is_told() {
    let sandbox = Sandbox::new();
    sandbox.write("guesses.csv", clean() + "P1,Gravel,3\nP3,Mango,lots\nlate,Kale,40\n");
    let said = sandbox.exits(0, "fit guesses.csv").1;
    for expected in ["row 302 \"Gravel\" (the deck has no such food)", "row 303 \"Mango\"", "1 of 11 people"] {
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn guesses_that_cannot_be_fitted_are_refused() {
    let sandbox = Sandbox::new();
    for (content, expected) in [
        (String::new(), "it is empty"),
        ("person,name,calorie\n1,Gravel,3".to_owned(), "--deck gives the table of their true values"),
        ("person,name,calorie\n1,Kale,3".to_owned(), "5 or more foods"),
        ("person,Kale,Pear,Tofu\n1,a,b,c".to_owned(), "a column for each food, but no row of guesses"),
        (
            table("person,name,guess", |p, f, _| format!("{p},{f},{}", 9000 + p.len() + usize::from(p == "P1"))),
            "give --nutrient",
        ),
        (table("person,name,x", |p, f, v| format!("{p},{f},{v}")), "--column calorie=COLUMN"),
        (table("name,calorie", |_, f, v| format!("{f},{v}")), "--column person="),
        (table("a,b,name,calorie", |p, f, v| format!("{p},x,{f},{v}")), "could each be the person"),
        (table("person,name,calorie", |p, f, _| format!("{p},{f},many")), "gives no calorie"),
    ] {
        sandbox.write("guesses.csv", content);
        assert_refused(&sandbox, "fit guesses.csv --out club.toml", expected);
    }
    sandbox.write("guesses.csv", clean());
    sandbox.write("kept.toml", "mine");
    for (line, expected) in [
        ("fit guesses.csv --out kept.toml", "never overwritten"),
        ("fit guesses.csv --out club.csv", "ends in .toml"),
        ("fit guesses.csv --unit fiber=mg", "has no column"),
        ("fit guesses.csv --column person=nobody", "no column \"nobody\""),
        ("quiz --out kept.toml", "never overwritten"),
        ("quiz --out nowhere/me.toml", "cannot write"),
        ("quiz --foods 61", "from 5 to the deck's 60"),
        ("quiz --out me.toml", "too few answers"),
    ] {
        assert!(sandbox.refuses(line).contains(expected), "{line}");
    }
}

/// The true calories of the foods that the quiz of seed 1 asks about.
fn right_answers(sandbox: &Sandbox) -> Vec<f64> {
    let questions = transcript(sandbox.command("quiz --seed 1"), "1\n2\n".repeat(12).as_bytes());
    let names = questions.lines().filter_map(|line| line.split_once(" of 24. ")?.1.split(':').next());
    let deck = Deck::default();
    names.map(|name| deck.foods().iter().find(|food| food.name == name).unwrap().calorie).collect()
}

#[test]
fn a_quiz_is_graded_by_play_and_by_error() {
    let sandbox = Sandbox::new();
    let right = right_answers(&sandbox);
    let grade = |answers: usize, answer: fn(f64) -> f64| {
        let typed: String = right.iter().take(answers).map(|&value| format!("{}\n", answer(value))).collect();
        let json = transcript(sandbox.command("quiz --seed 1 --json"), typed.as_bytes());
        let outlook = serde_json::from_str::<Value>(&json).unwrap()["nutrients"][0].take();
        ["level", "level_in_play", "too_few"].map(|key| outlook[key].to_string().replace('"', ""))
    };
    assert_eq!(grade(24, |value| value), ["perfect", "perfect", "false"]);
    assert_eq!(grade(24, |_| 100.0), ["blind", "blind", "false"]);
    assert_eq!(grade(24, |value| 10_000.0 / value), ["blind", "blind", "false"]);
    assert_eq!(grade(24, |value| 2.0 * value), ["casual", "casual", "false"]);
    assert_eq!(grade(5, |value| value)[2], "true");
    let shown = transcript(sandbox.command("quiz --seed 1"), b"20\n50\n90\n10\n300\n");
    assert!(shown.contains("5 answers are too few to tell your level") && !shown.contains("Your level is"), "{shown}");
}

#[test]
fn a_quiz_tells_a_level_and_titles_with_their_uncertainty() {
    let sandbox = Sandbox::new();
    let right = right_answers(&sandbox);
    assert!(right.len() == 24 && right.iter().any(|&value| value < 17.0) && right.iter().any(|&value| value > 600.0));
    let typed = |factor: f64| {
        let answers = right.iter().zip([factor, 1.0 / factor].into_iter().cycle());
        answers.map(|(value, factor)| format!("what?\n{} kcal\n", (value * factor).round())).collect::<String>()
    };
    let outlook = |input: &str| {
        let json = transcript(sandbox.command("quiz --seed 1 --json"), input.as_bytes());
        serde_json::from_str::<Value>(&json).unwrap()["nutrients"][0].take()
    };
    let [good, poor] = [1.1, 3.0].map(|factor| outlook(&typed(factor)));
    assert_eq!([&good["level"], &poor["level"]], ["expert", "novice"]);
    let scores =
        |outlook: &Value| ["low", "mean", "high"].map(|end| outlook["solo"][1][end]["score"].as_f64().unwrap());
    let [good, poor] = [scores(&good), scores(&poor)];
    assert!([poor, good].as_flattened().is_sorted_by(|a, b| a < b), "{poor:?} {good:?}");

    let early = typed(1.1).lines().take(16).collect::<Vec<_>>().join("\n") + "\nskip\nquit\n";
    assert_eq!(outlook(&early)["guesses"], 8);
    let shown = transcript(sandbox.command("quiz --seed 1 --out me.toml"), typed(1.1).as_bytes());
    assert!(shown.contains("per 100 g") && shown.contains("Your level is expert") && shown.contains("Salad Master"));
    let played = sandbox.summary("solo heuristic --knowledge me.toml --nutrient calorie --games 5k");
    assert!((played["cells"][0]["mean"].as_f64().unwrap() - good[1]).abs() < 0.4);
}

#[test]
fn a_quiz_shows_no_title_as_impossible() {
    let shown = crate::play::transcript(Sandbox::new().command("quiz --seed 1"), "100\n".repeat(30).as_bytes());
    assert!(shown.contains("0.00% [0.00, 0.01]") && !shown.contains("[0.0, 0.0]"), "{shown}");
}

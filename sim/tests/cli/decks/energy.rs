//! The check of a table's energy against its nutrients.

use salad::engine::food::Deck;

use super::{FIXTURES, HEADER, names, notices};
use crate::Sandbox;
use crate::bad_input::assert_refused;

/// The built-in foods under a `header`. `row` gets each food's kcal, protein, carbohydrate, fiber and fat.
fn table(header: &str, row: impl Fn([f64; 5]) -> Vec<f64>) -> String {
    let deck = Deck::default();
    let rows = deck.foods().iter().map(|food| {
        let fat = (food.calorie - 4.0 * (food.protein + food.carbohydrate) + 2.0 * food.fiber).max(0.0) / 9.0;
        let values = row([food.calorie, food.protein, food.carbohydrate, food.fiber, fat]);
        format!("{}{}\n", food.name, values.iter().map(|value| format!(",{value:.2}")).collect::<String>())
    });
    header.to_owned() + &rows.collect::<String>()
}

#[test]
fn a_misread_table_is_refused_with_its_cause_and_plays_on_request() {
    let sandbox = Sandbox::new();
    let with_fat = HEADER.replace('\n', ",fat\n");
    let whole = |value: f64| (value * 100.0).round();
    for (table, cause) in [
        (table(HEADER, |[e, p, c, f, _]| vec![c, p, e, f]), "\"calorie\" and column 4 \"carbohydrate\" are swapped"),
        (table(HEADER, |[e, p, c, f, _]| vec![p, e, c, f]), "\"calorie\" and column 3 \"protein\" are swapped"),
        (table(HEADER, |[e, p, c, f, _]| vec![e, p, f, c]), "seem to be carbohydrate, and not fiber"),
        (
            table(&with_fat, |[e, p, c, f, fat]| vec![e, p, fat, f, c]),
            "\"carbohydrate\" and column 6 \"fat\" are swapped",
        ),
        (table(HEADER, |[e, p, c, f, _]| vec![e, whole(p), whole(c), whole(f)]), "the marks may have been lost"),
        (table(HEADER, |[e, p, c, f, _]| vec![e * 10.0, p, c, f]), "seem to have lost their decimal marks"),
        (table(HEADER, |[e, p, c, f, _]| vec![e * 4.184, p, c, f]), "give --unit calorie=kJ"),
        (table(&HEADER.replace("calorie", "kJ"), |[e, p, c, f, _]| vec![e, p, c, f]), "give --unit calorie=kcal"),
    ] {
        sandbox.write("deck.csv", table);
        assert_refused(&sandbox, "solo --deck deck.csv", cause);
        assert_eq!(names(&sandbox, "deck deck.csv --any-values").len(), 60);
    }
    assert_refused(&sandbox, &format!("deck {FIXTURES}/lost-decimals.csv"), "give --any-values");
}

#[test]
fn kilojoules_without_a_unit_play_once_the_unit_is_given() {
    let sandbox = Sandbox::new();
    let line = format!("deck {FIXTURES}/kilojoules-without-unit.csv");
    assert_refused(&sandbox, &line, "give --unit calorie=kJ");
    for (unit, expected) in [("kJ", "41.1"), ("kcal", "172.0")] {
        let first = sandbox.summary(&format!("{line} --unit calorie={unit}"))["foods"][0]["calorie"].as_f64().unwrap();
        assert_eq!(format!("{first:.1}"), expected);
    }
}

#[test]
fn tables_of_one_unusual_kind_of_food_play() {
    let sandbox = Sandbox::new();
    // Each food has its kcal, protein, carbohydrate, fiber and fat.
    for (kind, foods) in [
        (
            "alcohol",
            "231,0,0,0,0 85,0.1,2.6,0,0 82,0.1,2.6,0,0 43,0.5,3.6,0,0 160,0.2,13.7,0,0 336,0.1,47,0,0.3 134,0.5,5,0,0",
        ),
        (
            "light beers",
            "29,0.2,1.6,0,0 27,0.2,1.4,0,0 30,0.3,1.5,0,0 28,0.2,1.5,0,0 103,0.9,5.8,0,0 110,0.9,6.6,0,0 96,0.7,3.2,0,0",
        ),
        ("sweeteners", "0,0,100,0,0 20,0,100,0,0 240,0,100,0,0 210,0,100,0,0 40,0,100,0,0 160,0,100,0,0 0,0,99,0,0"),
        (
            "cheeses",
            "403,25,1.3,0,33 334,21,0.5,0,28 356,25,2.2,0,27 353,21,2.3,0,29 369,22,2,0,31 413,30,0.4,0,32 300,20,0.5,0,24",
        ),
        (
            "nuts",
            "654,15,14,7,65 691,9,14,10,72 628,15,17,10,61 579,21,22,12,50 659,14,12,8,67 673,14,13,4,68 718,8,14,9,76",
        ),
        (
            "greens, fiber apart",
            "23,2.9,1.4,2.2,0.4 16,2.5,0.3,2,0.2 43,3.3,2.6,5.4,0.2 34,1.2,4.6,6.7,0.3 160,2,1.9,6.7,15 450,17,8,34,31 250,16,22,43,4",
        ),
        (
            "burgers",
            "550,25,45,3,30 300,15,33,2,13 520,30,42,2,26 740,48,43,2,42 1150,60,55,4,75 960,52,50,3,60 400,14,39,1,21",
        ),
    ] {
        for header in [HEADER.replace('\n', ",fat\n"), HEADER.replace('\n', ",other\n"), HEADER.to_owned()] {
            let cells = header.split(',').count() - 1;
            let row = |(food, values): (usize, &str)| {
                format!("f{food},{}\n", values.split(',').take(cells).collect::<Vec<_>>().join(","))
            };
            sandbox.write("deck.csv", header.clone() + &foods.split(' ').enumerate().map(row).collect::<String>());
            assert_eq!(names(&sandbox, "deck deck.csv").len(), 7, "{kind}");
        }
    }
    for deck in ["$ROOT/engine/data/foods.csv", "$ROOT/configs/decks/foods-with-meat.csv"] {
        assert!(!notices(&sandbox, deck).contains("energy"));
    }
}

#[test]
fn a_run_with_invented_values_resumes_and_its_best_rules_play() {
    let sandbox = Sandbox::new();
    sandbox.write("deck.csv", table(HEADER, |[e, p, c, f, _]| vec![c, p, e, f]));
    sandbox.exits(0, "tournament solo --deck deck.csv --any-values --games 5 --out run");
    sandbox.exits(0, "resume run --games 9");
    sandbox.write("job.toml", "deck = 'deck.csv'\nany_values = true");
    sandbox.exits(0, "tune master --config job.toml --vary offered=1..2 --target rounds=7 --games 20 --out tuned");
    sandbox.exits(0, "resume tuned");
    sandbox.exits(0, "tournament --config tuned/best.toml --games 4");
}

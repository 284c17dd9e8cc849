//! Tables of foods as people save them.

mod advice;
mod energy;
mod headers;
mod names;
mod odd_rows;
mod warnings;
mod workbooks;

use crate::bad_input::assert_refused;
use crate::{Sandbox, without_notices};

const FIXTURES: &str = "$ROOT/sim/tests/fixtures/decks";
const HEADER: &str = "name,calorie,protein,carbohydrate,fiber\n";
const SIX: &str = "a,1,1,1,1\nb,2,2,2,2\nc,3,3,3,3\nd,4,4,4,4\ne,5,5,5,5\nf,6,6,6,6\n";

fn last_food(sandbox: &Sandbox, line: &str) -> (String, [f64; 4]) {
    let reading = sandbox.summary(line);
    let food = reading["foods"].as_array().unwrap().last().unwrap();
    (
        food["name"].as_str().unwrap().to_owned(),
        ["calorie", "protein", "carbohydrate", "fiber"].map(|nutrient| food[nutrient].as_f64().unwrap()),
    )
}

fn names(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let reading = sandbox.summary(line);
    reading["foods"].as_array().unwrap().iter().map(|food| food["name"].as_str().unwrap().to_owned()).collect()
}

/// What a run with this deck and these flags tells its user.
fn notices(sandbox: &Sandbox, deck: &str) -> String {
    sandbox.exits(0, &format!("tournament solo random --games 1 --json --deck {deck}")).1
}

#[test]
fn every_sample_gives_the_same_foods_and_the_same_games() {
    let sandbox = Sandbox::new();
    let folder = FIXTURES;
    let read = |file: &str| {
        let games = sandbox.summary(&format!("tournament solo --deck {folder}/{file} --games 20 --seed 1"));
        (sandbox.summary(&format!("deck {folder}/{file}"))["foods"].clone(), without_notices(games))
    };
    let clean = read("clean.csv");
    assert_eq!((clean.0.as_array().unwrap().len(), &clean.0[1]["protein"]), (20, &4.28.into()));
    for file in [
        "database-export.csv",
        "label-columns.csv",
        "units-in-cells.csv",
        "title-and-gaps.txt",
        "french-semicolons.csv",
        "workbook.xlsx",
    ] {
        assert_eq!(read(file), clean, "{file}");
    }
    assert!(
        sandbox
            .exits(0, &format!("solo --deck {folder}/title-and-gaps.txt --games 1"))
            .1
            .contains("\"House Dressing\" (it has no")
    );
    let (shown, _) = sandbox.exits(0, &format!("deck {folder}/label-columns.csv"));
    assert!(
        shown.contains("it only looks like the calorie")
            && shown.contains("chance of a tie")
            && shown.contains("\"Category\""),
        "{shown}"
    );
}

#[test]
fn a_first_food_of_traces_is_no_row_of_units() {
    let sandbox = Sandbox::new();
    sandbox.write("deck.csv", format!("{HEADER}Coffee,<5 kcal,<0.5 g,<0.5 g,<0.5 g\n{SIX}"));
    assert_eq!(sandbox.summary("deck deck.csv")["foods"][0]["name"], "Coffee");
}

#[test]
fn only_a_low_limit_is_a_trace() {
    let sandbox = Sandbox::new();
    let rows = "Tea,<5,<1,<0.5,<50 mg\nSoup,<50,1,1,1\nStew,<100 kcal,1,1,1\nBun,9,1,<5,1\n";
    sandbox.write("deck.csv", format!("{HEADER}{SIX}{rows}"));
    assert_eq!(last_food(&sandbox, "deck deck.csv"), ("Tea".to_owned(), [0.0; 4]));
    assert_eq!(notices(&sandbox, "deck.csv").matches("so the value is unknown").count(), 3);
}

#[test]
fn forms_that_have_one_reading() {
    let sandbox = Sandbox::new();
    let semicolons = SIX.replace(',', ";");
    for (table, flags, name, values) in [
        (
            format!("{HEADER}{SIX}Oil,\"1,234\",0.5,tr,<0.1\nTotal (7 foods),9,9,9,9\nSource: a book"),
            "",
            "Oil",
            [1234.0, 0.5, 0.0, 0.0],
        ),
        (format!("{HEADER}{SIX}{HEADER}\"Two\nlines\",1.234,2,3,4"), "", "Two lines", [1.234, 2.0, 3.0, 4.0]),
        (
            format!("sep=;\nFood;kcal;Protein;Carbs;Fibre\n{semicolons}x;1.234;1,5;2,125;1 000"),
            "",
            "x",
            [1234.0, 1.5, 2.125, 1000.0],
        ),
        (
            format!("Food;kcal;Protein;Carbs;Fibre\n{semicolons}x;1.234;1;2;3"),
            "--decimal comma",
            "x",
            [1234.0, 1.0, 2.0, 3.0],
        ),
        (
            format!("Food,Energy,Protein,Carbs,Fibre\n,(kJ),(mg),g,g\n{SIX}x,4.184,2000,3,4 mg"),
            "",
            "x",
            [1.0, 2.0, 3.0, 0.004],
        ),
        (
            format!("Food,Energy,,Protein,Carbs,Fibre\n,kJ,kcal,g,g,g\n{}x,9,1,2,3,4", SIX.replace('\n', ",0\n")),
            "",
            "x",
            [1.0, 2.0, 3.0, 4.0],
        ),
        (format!(",kcal,protein,carbs,fiber\n{SIX}'=x,1,2,3,4").replace('\n', "\r"), "", "=x", [1.0, 2.0, 3.0, 4.0]),
        (format!("name,kcal,protein,carbs,fiber,\n{SIX}x,1,2,3,4,a note"), "", "x", [1.0, 2.0, 3.0, 4.0]),
        (
            format!("{SIX}x,4,3,2,1"),
            "--column name=1 --column calorie=5 --column protein=4 --column carbohydrate=3 --column fiber=2",
            "x",
            [1.0, 2.0, 3.0, 4.0],
        ),
        (
            format!("name,Énergie,protein,carbs,Ruokakuitu\n{SIX}x,1,2,3,4"),
            "--column fiber=ruokakuitu",
            "x",
            [1.0, 2.0, 3.0, 4.0],
        ),
    ] {
        sandbox.write("deck.csv", &table);
        assert_eq!(last_food(&sandbox, &format!("deck deck.csv {flags}")), (name.to_owned(), values), "{table}");
    }
    sandbox.write("deck.csv", format!("{SIX}Protein bar,7,7,7,7"));
    let numbered = "--column name=1 --column calorie=2 --column protein=3 --column carbohydrate=4 --column fiber=5";
    assert_eq!(sandbox.summary(&format!("deck deck.csv {numbered}"))["foods"][0]["name"], "a");
    sandbox.write("deck.csv", [format!("{HEADER}{SIX}").as_bytes(), b"Je\xf8\xe1b,1,2,3,4"].concat());
    assert_eq!(last_food(&sandbox, "deck deck.csv --encoding windows-1250").0, "Jeřáb");
    assert!(sandbox.exits(0, "deck deck.csv").0.contains("give --encoding"));
}

#[test]
fn faults_and_doubts_name_the_row_or_the_way_out() {
    let sandbox = Sandbox::new();
    let many: String = (0..129).map(|food| format!("f{food},1,1,1,1\n")).collect();
    for (deck, expected) in [
        (String::new(), "it is empty"),
        (format!("{HEADER}a,1,2,3,4 g\nb,1,2,3,14%"), "a percentage among amounts"),
        (
            "name,kcal,protein,carbs,fiber,notes\na,1,2,3,4,\nb,1,234,2,3,4,\nc,1,2,3,4,".to_owned(),
            "row 3 \"b\" (it has 7 cells",
        ),
        ("name,kcal,protein,carbs,fiber,notes\na,1,2,3,4,\"raw\nb,1,2,3,4,x".to_owned(), "row 2 opens a quote"),
        ("name,calorie,protien,carbohydrate,fiber\n".to_owned(), "no column is the protein"),
        (
            "name,kcal per serving,kcal per 100 g,protein,carbs,fiber\n".to_owned(),
            "could each be the calorie. Give --column calorie=COLUMN",
        ),
        ("name,calories from fat,protein,carbs,fiber\n".to_owned(), "no column is the calorie"),
        (format!("{HEADER}Kale,1,2,3,4\nBeet,1,2,3\n"), "at least 6 foods; left out: row 3 \"Beet\" (it has no fiber)"),
        (format!("{HEADER}Kale,1,2,3,4\n\n\nBeet,1,x,3,4\n"), "row 5 \"Beet\" (its protein is \"x\""),
        (format!("{HEADER}Kale,1,2,-3,4\n"), "row 2 has \"-3\", which is negative"),
        (format!("{HEADER}Kale,inf,2,3,4\n"), "gives no calorie in 1 of 1 rows"),
        (format!("{HEADER}Kale,1,NaN,3,4\n"), "row 2 has \"NaN\", which is not a finite number"),
        (format!("{HEADER}Kale,1,1e999,3,4\n"), "row 2 has \"1e999\", which is not a finite number"),
        (format!("{HEADER}Kale,1,2 kcal,3,4\n"), "wrong kind of unit"),
        (format!("{HEADER}Kale,1,2,5,3,4\n"), "row 2 has 6 cells"),
        (format!("{HEADER}Kale,\"1,234\",2,3,4\n"), "give --decimal"),
        (format!("{HEADER}\"Kale,1,2,3,4\n{SIX}"), "row 2 opens a quote"),
        (format!("{HEADER}Kale,1,2,3,4\n Kale ,1,2,3,4\n"), "row 3 \"Kale\" (it repeats row 2)"),
        (format!("{HEADER}{many}"), "the limit is 128; play some of them with --sample"),
        (format!("{}{HEADER}{SIX}", "x,".repeat(1000)), "row 1 has over 1,000 columns"),
        (format!("{}{HEADER}{SIX}", "x,".repeat(1000)).replace(',', ";"), "row 1 has over 1,000 columns"),
        ("Food,kcal,protein,carbs,fiber\n,1,2,3,4".to_owned(), "(it has no name)"),
        ("PK\x03\x04 not really".to_owned(), "save it again"),
        ("\x7fELF\0\0".to_owned(), "not a text file"),
    ] {
        sandbox.write("deck.csv", deck);
        assert_refused(&sandbox, "solo --deck deck.csv", expected);
    }
    sandbox.write("deck.csv", format!("{HEADER}silent,1,1,1,1\n{}", &many[..many.find("f20").unwrap()]));
    assert_refused(&sandbox, "tournament master --deck deck.csv --set talk=true", "rename it");
    assert_refused(&sandbox, "solo --deck deck.csv --column fibre=5", "did you mean \"fiber\"");
    assert_refused(&sandbox, "solo --deck deck.csv --column fiber=9", "there is no column \"9\"");
    assert_refused(&sandbox, "solo --deck nowhere.xyz", "cannot read the deck nowhere.xyz");
}

#[test]
fn a_large_table_plays_through_a_seeded_sample() {
    let sandbox = Sandbox::new();
    let rows: Vec<String> = (0..500).map(|food| format!("f{food},{food},1,2,3\n")).collect();
    sandbox.write("lab/a.csv", HEADER.replace("fiber", "x") + &rows.concat());
    sandbox.write("b.csv", HEADER.to_owned() + &rows.iter().rev().cloned().collect::<String>());
    sandbox
        .write("lab/c.toml", "\u{feff}game = 'solo'\r\ndeck = 'a.csv'\r\nsample = 30\r\ncolumn = { fiber = 'x' }\r\n");
    let played = sandbox.summary("tournament --config lab/c.toml --seed 1 --games 50 --out run");
    let reversed = sandbox.summary("tournament solo --deck b.csv --sample 30 --seed 1 --games 50");
    assert_eq!(without_notices(reversed), without_notices(played.clone()));
    assert_eq!(sandbox.summary("tournament --config run/run.toml"), played);
    let foods = |line: &str| sandbox.summary(&format!("deck lab/a.csv --column fiber=x {line}"))["foods"].clone();
    assert_eq!(foods("--sample 30 --seed 1"), sandbox.summary("deck run/deck.csv")["foods"]);
    assert!(
        foods("--sample 30 --seed 2") != foods("--sample 30 --seed 1") && foods("").as_array().unwrap().len() == 500
    );
}

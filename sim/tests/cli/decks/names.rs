//! Names that are doubled, or that a spreadsheet or a terminal would obey.

use serde_json::{Value, json};

use super::{FIXTURES, HEADER, SIX, names, notices};
use crate::Sandbox;

#[test]
fn a_doubled_name_is_told_apart_and_a_doubled_row_plays_once() {
    let sandbox = Sandbox::new();
    let deck = format!("{FIXTURES}/doubled-name.csv");
    assert_eq!(
        names(&sandbox, &format!("deck {deck}")),
        ["Moonroot", "Glass pear", "Dune bean (1)", "Dune bean (2)", "Fog cress", "Ember nut", "Tide kelp"]
    );
    let reading = sandbox.summary(&format!("deck {deck}"));
    assert_eq!(reading["left_out"], json!([{"row": 9, "name": "Glass pear", "reason": "it repeats row 3"}]));
    assert_eq!(reading["renamed"][1], json!({"row": 5, "name": "Dune bean", "became": "Dune bean (2)"}));
    assert!(notices(&sandbox, &deck).contains("row 4 to \"Dune bean (1)\""));
    assert!(sandbox.exits(0, &format!("deck {deck}")).0.contains("renamed"));
}

#[test]
fn new_names_are_free_and_do_not_depend_on_the_order_of_rows() {
    let sandbox = Sandbox::new();
    let mut rows = ["x,9,1,1,1", "x (1),7,1,1,1", "x,8,1,1,1", "x,9,1,1,1"];
    for _ in 0..2 {
        sandbox.write("deck.csv", format!("{HEADER}{SIX}{}", rows.join("\n")));
        let reading = sandbox.summary("deck deck.csv");
        let foods = reading["foods"].as_array().unwrap();
        let calorie = |name: &str| foods.iter().find(|food| food["name"] == name).unwrap()["calorie"].as_f64();
        assert_eq!(["x (1)", "x (2)", "x (3)"].map(calorie), [7.0, 8.0, 9.0].map(Some));
        assert_eq!(foods.len(), 9);
        rows.rotate_left(1);
    }
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_a_terminal() {
    let sandbox = Sandbox::new();
    let foods: String = (0..8).map(|food| format!("=cmd\x1b[2J\u{9b}{food},{food},1,1,1\n")).collect();
    sandbox.write("deck.csv", format!("{HEADER}{foods}\x1b]0;x,1\n"));
    let play = "tournament solo 'random:label=@x\x1b' --deck deck.csv --games 200";
    for line in ["deck deck.csv", "deck deck.csv --json", &format!("{play} --json"), &format!("{play} --out run")] {
        let (stdout, stderr) = sandbox.exits(0, line);
        assert!(stdout.contains("cmd") && !(stdout + &stderr).contains(['\x1b', '\u{9b}']), "{line}");
    }
    for file in ["deck.csv", "games.csv", "figures.csv"] {
        let table = csv::Reader::from_path(sandbox.path("run").join(file)).unwrap();
        assert!(
            table.into_records().all(|row| !row
                .unwrap()
                .iter()
                .any(|cell| cell.starts_with(['=', '@']) || cell.contains(char::is_control))),
            "{file}"
        );
    }
    let foods = |file: &str| -> Value { sandbox.summary(&format!("deck {file}"))["foods"].clone() };
    assert_eq!(foods("run/deck.csv"), foods("deck.csv"));
}

#[test]
fn a_run_whose_deck_file_has_raw_control_characters_is_the_same_run() {
    let sandbox = Sandbox::new();
    let raw = format!("{HEADER}{SIX}\x1b[2Jz,7,7,7,7\nz\\u{{1b}},8,8,8,8\n");
    sandbox.write("deck.csv", &raw);
    let play = "tournament solo random --deck deck.csv --seed 1";
    sandbox.exits(0, &format!("{play} --games 40 --out whole"));
    sandbox.exits(0, &format!("{play} --games 20 --out part"));
    sandbox.write("part/deck.csv", &raw);
    sandbox.exits(0, "resume part --games 40");
    sandbox.assert_same_runs("part", "whole");
    assert_eq!(names(&sandbox, "deck whole/deck.csv")[6..], ["\x1b[2Jz", "z\\u{1b}"]);
}

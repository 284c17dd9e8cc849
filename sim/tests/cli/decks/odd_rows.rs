//! Cells that are not plain numbers.

use serde_json::json;

use super::{FIXTURES, HEADER, SIX, last_food, names, notices};
use crate::Sandbox;
use crate::bad_input::assert_refused;

#[test]
fn estimates_in_brackets_are_their_numbers() {
    let sandbox = Sandbox::new();
    let deck = format!("{FIXTURES}/bracketed-estimates.csv");
    let foods = &sandbox.summary(&format!("deck {deck}"))["foods"];
    assert_eq!(foods.as_array().unwrap().len(), 9);
    assert_eq!([6, 7, 8].map(|food| foods[food]["protein"].as_f64()), [0.9, 12.1, 0.0].map(Some));
    assert!(notices(&sandbox, &deck).contains("estimates in brackets count as their number (3 in all)"));

    sandbox.write("deck.csv", format!("{HEADER}(1),(2),(3),(4),(5)\n{SIX}x,(1),(2),[3],(4)"));
    assert_eq!(names(&sandbox, "deck deck.csv").len(), 7);
    assert_eq!(last_food(&sandbox, "deck deck.csv").1, [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_missing_mark_or_a_stray_cell_costs_only_its_row() {
    let sandbox = Sandbox::new();
    for (file, name) in [("missing-mark-german.csv", "Sternlimo"), ("one-stray-cell.csv", "Star gourd")] {
        let deck = format!("{FIXTURES}/{file}");
        assert_eq!(names(&sandbox, &format!("deck {deck}")).len(), 6);
        assert!(notices(&sandbox, &deck).contains(&format!("left out: row 8 {name:?}")), "{file}");
    }
}

#[test]
fn no_odd_cell_stops_a_table() {
    let sandbox = Sandbox::new();
    for cell in ["x", "-3", "inf", "1e999", "1e13", "1-2", "#DIV/0!", "2 kcal", "14%", "3 oz", "1,5", "\"1,234\""] {
        sandbox.write("deck.csv", format!("{HEADER}odd,1,{cell},1,1\n{SIX}"));
        let reading = sandbox.summary("deck deck.csv");
        assert_eq!(reading["foods"].as_array().unwrap().len(), 6, "{cell}");
        assert_eq!(reading["left_out"][0]["row"], json!(2), "{cell}");
    }
}

#[test]
fn a_stray_decimal_comma_leaves_the_points_clear() {
    let sandbox = Sandbox::new();
    let rows: String = (0..30).map(|food| format!("f{food},1,1.5,1,1\n")).collect();
    sandbox.write("deck.csv", format!("{HEADER}{rows}stray,1,\"1,5\",1,1\nx,1,1.234,1,1"));
    assert_eq!(last_food(&sandbox, "deck deck.csv").1[1], 1.234);
}

#[test]
fn text_in_most_of_a_column_is_an_error() {
    let sandbox = Sandbox::new();
    let rows: String = (0..7).map(|food| format!("f{food},1,1,1,high\n")).collect();
    sandbox.write("deck.csv", format!("{HEADER}{SIX}{rows}"));
    assert_refused(&sandbox, "deck deck.csv", "column 5 \"fiber\" gives no fiber in 7 of 13 rows: row 8 has \"high\"");
}

#[test]
fn a_food_above_the_header_is_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("deck.csv", format!("early,1,2,3,4\n{HEADER}{SIX}"));
    assert!(notices(&sandbox, "deck.csv").contains("row 1 \"early\" (it is above the header)"));
}

//! Tables that play, but with values that may not be what they seem.

use salad::DeckOptions;

use super::{HEADER, SIX, notices};
use crate::Sandbox;
use crate::bad_input::assert_refused;

const KILOJOULES: &str = "kilojoules";
const SERVINGS: &str = "seem to mix serving sizes";

#[test]
fn a_unit_can_be_given_in_a_config_and_from_rust() {
    let sandbox = Sandbox::new();
    sandbox.write("deck.csv", format!("{}{SIX}x,1,1,1,7 g", HEADER.replace("fiber", "fiber (g)")));
    let reading = DeckOptions::default().unit("fiber", "mg").read(sandbox.path("deck.csv")).unwrap();
    assert_eq!([0, 6].map(|food| reading.foods()[food].fiber), [0.001, 7.0]);
    sandbox.write("c.toml", "game = 'solo'\ndeck = 'deck.csv'\nunit = { fiber = 'mg' }");
    sandbox.exits(0, "tournament --config c.toml --games 2 --out run");
    assert_eq!(sandbox.summary("deck run/deck.csv")["foods"][0]["fiber"], 0.001);

    assert_refused(&sandbox, "deck deck.csv --unit calorie=g", "kcal or kJ");
    assert_refused(&sandbox, "deck deck.csv --unit fibre=g", "did you mean \"fiber\"");
    assert_refused(&sandbox, "solo --unit calorie=kJ", "how to read a --deck");
}

#[test]
fn mixed_serving_sizes_get_a_warning() {
    let sandbox = Sandbox::new();
    let rows = |row: fn(u32) -> String| (1..=6).map(row).collect::<String>();
    for (table, sign) in [
        (HEADER.replace('\n', ",Measure\n") + &rows(|n| format!("f{n},9,1,1,1,{n} cups\n")), "column 6 \"Measure\""),
        (HEADER.to_owned() + &rows(|n| format!("f ({n} slices),9,1,1,1\n")), "the names have \"1 slices\""),
        (format!("{HEADER}{SIX}Loaf,1200,40,230,12"), "row 8 \"Loaf\""),
    ] {
        sandbox.write("deck.csv", table);
        let told = notices(&sandbox, "deck.csv");
        assert!(told.contains(SERVINGS) && told.contains(sign), "{told}");
    }
}

#[test]
fn sound_tables_get_no_warning() {
    let sandbox = Sandbox::new();
    let nuts = "a,579,21,22,12\nb,553,18,30,3\nc,567,26,16,8\nd,654,15,14,7\ne,560,20,27,10\nf,584,21,20,9\n";
    sandbox.write("nuts.csv", format!("{HEADER}{nuts}"));
    let spoons: String = (1..=6).map(|size| format!("f{size},350,10,70,3,{size}\n")).collect();
    sandbox.write("per-100-g.csv", HEADER.replace('\n', ",Serving weight (g)\n") + &spoons);
    for deck in ["nuts.csv", "per-100-g.csv", "$ROOT/engine/data/foods.csv", "$ROOT/configs/decks/foods-with-meat.csv"]
    {
        let told = notices(&sandbox, deck);
        assert!(!told.contains(KILOJOULES) && !told.contains(SERVINGS), "{deck}: {told}");
    }
}

//! Headers that are grouped, that are only a unit, or that name foods in several languages.

use super::{FIXTURES, last_food, names, notices};
use crate::Sandbox;
use crate::bad_input::assert_refused;

fn columns_taken(sandbox: &Sandbox, file: &str) -> Vec<u64> {
    let reading = sandbox.summary(&format!("deck {FIXTURES}/{file}"));
    let taken = reading["columns"].as_array().unwrap().iter().filter(|column| !column["became"].is_null());
    taken.map(|column| column["column"].as_u64().unwrap()).collect()
}

#[test]
fn groups_in_a_header_and_energy_by_its_unit() {
    let sandbox = Sandbox::new();
    assert_eq!(columns_taken(&sandbox, "grouped-headers.csv"), [1, 3, 5, 7, 8]);
    assert_eq!(columns_taken(&sandbox, "unit-only-energy.csv"), [1, 3, 4, 5, 6]);
}

#[test]
fn a_header_over_two_rows() {
    let sandbox = Sandbox::new();
    let rows: String = (0..6).map(|food| format!("f{food},117,28,0.9,0.1,3.8,6.4,1.8\n")).collect();
    for header in [
        "Food,Energy,,Macronutrients,,,,\n,kJ,kcal,Protein (g),Fat (g),Sugars (g),Carbohydrate (g),Fibre (g)",
        "Food,Energy,,Protein,Fat,Carbohydrate,,\n,kJ,kcal,g,g,Sugars,Total,Fibre",
        "Food,Energy,,Protein,Fat,Carbohydrate,,Fibre\n,,kcal,,,of which sugars,total,",
        ",Energy and nutrients,,,,Carbohydrates,,\nName,kJ,kcal,Protein,Fat,Sugars,Total,Fiber",
        "Food,Energy,,Nutrients,,,,\n,,,Protein,Fat,Sugars,Carbs,Fibre\n,kJ,kcal,g,g,g,g,g",
        "A table of roots\nFood,(kJ),(kcal),Protein,Fat,Sugars,Carbs,Fibre",
        "Source:,a book\nFood,x [kJ],x [kcal],Protein,Fat,Sugars,Carbs,Fibre",
    ] {
        sandbox.write("deck.csv", format!("{header}\n{rows}"));
        assert_eq!(last_food(&sandbox, "deck deck.csv"), ("f5".to_owned(), [28.0, 0.9, 6.4, 1.8]), "{header}");
    }
    sandbox.write(
        "deck.csv",
        format!(",Per serving,Per 100 g,,,,,\nFood,kcal,kcal,Protein,Fat,Sugars,Carbs,Fibre\n{rows}"),
    );
    assert_refused(&sandbox, "deck deck.csv", "column 2 \"Per serving kcal\" and column 3 \"Per 100 g kcal\" could");
}

#[test]
fn a_food_takes_its_name_from_whichever_language_has_one() {
    let sandbox = Sandbox::new();
    let deck = format!("{FIXTURES}/names-by-language.csv");
    assert_eq!(names(&sandbox, &format!("deck {deck}")).len(), 24);
    assert!(notices(&sandbox, &deck).contains("another language's column (16 in all)"));

    let rows: String = (0..6).map(|food| format!("de{food},fr{food},roots,1,1,1,1\n")).collect();
    let header = "Name (German),Name (French),Food group,kcal,protein,carbs,fiber";
    sandbox.write("deck.csv", format!("{header}\n{rows},Navet,roots,1,1,1,1\n,,roots,2,2,2,2\n"));
    assert_eq!(last_food(&sandbox, "deck deck.csv").0, "Navet");
}

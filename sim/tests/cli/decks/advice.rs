//! Headers that are long or unknown, and the advice that errors give about them.

use super::{FIXTURES, HEADER, SIX, last_food, names, notices};
use crate::Sandbox;
use crate::bad_input::assert_refused;

/// Six foods, each with its column's number in every cell.
fn table(headers: &[&str]) -> String {
    let cells: String = (2..=headers.len()).map(|column| format!("\t{column}")).collect();
    headers.join("\t") + &(0..6).map(|food| format!("\nf{food}{cells}")).collect::<String>()
}

#[test]
fn a_first_food_is_not_taken_for_the_header() {
    let sandbox = Sandbox::new();
    let line = format!("deck {FIXTURES}/first-food-as-header.csv");
    assert_refused(&sandbox, &line, "with the header in row 1:\n  column 1 \"品名\"");
    let flags = "--column calorie=2 --column protein=3 --column carbohydrate=4 --column fiber=5";
    let line = format!("{line} {flags}");
    assert_eq!(names(&sandbox, &line).len(), 7);
    assert_eq!(last_food(&sandbox, &line).1, [27.0, 0.9, 6.1, 0.7]);

    for header in ["", "品名,熱量,蛋白,醣類,纖維\n"] {
        sandbox.write("deck.csv", format!("{header}Protein bar,7,7,7,7\n{SIX}"));
        assert_eq!(names(&sandbox, &format!("deck deck.csv {flags}")).len(), 7, "{header}");
    }
}

#[test]
fn columns_by_number_keep_the_units_of_their_headers() {
    let sandbox = Sandbox::new();
    sandbox.write("deck.csv", format!("Food,Energy (kJ),Protein,Carbs,Fibre\nRoots\n{SIX}x,4.184,2,3,4"));
    let numbered = "--column name=1 --column calorie=2 --column protein=3 --column carbohydrate=4 --column fiber=5";
    assert_eq!(last_food(&sandbox, &format!("deck deck.csv {numbered}")).1, [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn the_name_is_the_column_whose_cells_differ() {
    let sandbox = Sandbox::new();
    let deck = format!("{FIXTURES}/wrong-suggestion.csv");
    let foods = names(&sandbox, &format!("deck {deck}"));
    assert!(foods.len() == 7 && foods[0] == "Racine de lune", "{foods:?}");
    assert!(notices(&sandbox, &deck).contains("\"plante_nom\" is taken for the name"));
}

#[test]
fn one_refusal_names_every_missing_nutrient_and_guesses_none() {
    let sandbox = Sandbox::new();
    let line = format!("deck {FIXTURES}/korean-headers.csv");
    let said = sandbox.refuses(&line);
    for expected in [
        "no column is the protein or the carbohydrate or the fiber",
        "--column protein=COLUMN --column carbohydrate=COLUMN --column fiber=COLUMN",
        "column 4 \"지방(g)\" has \"0.1\"",
    ] {
        assert!(said.contains(expected), "{said}");
    }
    assert!(!said.split('=').skip(1).any(|after| after.starts_with(|letter: char| letter.is_ascii_digit())), "{said}");
    let chosen = |[protein, carbohydrate, fiber]: [u8; 3]| {
        format!("{line} --column protein={protein} --column carbohydrate={carbohydrate} --column fiber={fiber}")
    };
    let turnip = &sandbox.summary(&chosen([3, 5, 6]))["foods"][0];
    assert_eq!([&turnip["protein"], &turnip["carbohydrate"], &turnip["fiber"]], [0.9, 6.4, 1.8]);
    for fat_in_place_of_another in [[3, 4, 5], [3, 4, 6], [4, 5, 6]] {
        assert_refused(&sandbox, &chosen(fat_in_place_of_another), "do not fit the energy");
    }
}

#[test]
fn a_misspelled_header_is_pointed_out() {
    let sandbox = Sandbox::new();
    let mut headers = vec!["Food", "Code", "kcal", "Carbs", "Fibre"];
    headers.extend(["Mineral"; 80]);
    headers.push("Protien");
    sandbox.write("deck.csv", table(&headers));
    assert_refused(&sandbox, "deck deck.csv", "column 86 \"Protien\" may be a misspelling of protein");
    assert_refused(&sandbox, "deck deck.csv --column protein=Protiens", "did you mean column 86");
    assert_eq!(last_food(&sandbox, "deck deck.csv --column protein=86 --any-values").1, [3.0, 86.0, 4.0, 5.0]);

    let rows: String = (0..6).map(|food| format!("f{food},1,2,3,high,4\n")).collect();
    sandbox.write("deck.csv", HEADER.replace('\n', ",Roughage\n") + &rows);
    assert_refused(&sandbox, "deck deck.csv", "--column fiber=COLUMN");
}

#[test]
fn official_headers_are_taken() {
    let sandbox = Sandbox::new();
    for (headers, expected) in [
        (
            "Description|Energy (Atwater General Factors) (kcal)|Energy (Atwater Specific Factors) (kcal)|Protein (g)|\
             Carbohydrate, by difference (g)|Carbohydrate, by summation (g)|Fiber, total dietary (g)",
            [2.0, 4.0, 5.0, 7.0],
        ),
        (
            "Food Name|Protein (g)|Carbohydrate (g)|Energy (kcal) (kcal)|Energy (kJ) (kJ)|NSP (g)|AOAC fibre (g)",
            [4.0, 2.0, 3.0, 7.0],
        ),
        (
            "alim_nom_fr|Energie, Règlement UE N° 1169/2011 (kJ/100 g)|Energie, Règlement UE N° 1169/2011 (kcal/100 g)|\
             Energie, N x facteur Jones, avec fibres (kcal/100 g)|Protéines, N x facteur de Jones (g/100 g)|\
             Protéines, N x 6.25 (g/100 g)|Glucides (g/100 g)|Fibres alimentaires (g/100 g)",
            [3.0, 5.0, 7.0, 8.0],
        ),
        (
            "Name|Energie, Kilojoule (kJ)|Energie, Kalorien (kcal)|Kohlenhydrate, verfügbar (g)|Nahrungsfasern (g)|\
             Protein (g)",
            [3.0, 6.0, 4.0, 5.0],
        ),
        (
            "Food and Description|Energy (kcal)|Protein, calculated from reference nitrogen|\
             Carbohydrate, available; expressed in monosaccharide equivalents|\
             Carbohydrate, total, calculated by difference|Dietary fiber, total",
            [2.0, 3.0, 4.0, 6.0],
        ),
        (
            "Food Name|Energy, without dietary fibre, equated (kJ)|Energy with dietary fibre, equated (kJ)|Protein (g)|\
             Total dietary fibre (g)|Available carbohydrate, without sugar alcohols (g)|\
             Available carbohydrate, with sugar alcohols (g)",
            [3.0 / 4.184, 4.0, 7.0, 5.0],
        ),
        (
            "FoodDescription|PROTEIN|CARBOHYDRATE, TOTAL (BY DIFFERENCE)|ENERGY (KILOJOULES)|ENERGY (KILOCALORIES)|\
             FIBRE, TOTAL DIETARY",
            [5.0, 2.0, 3.0, 6.0],
        ),
    ] {
        sandbox.write("deck.csv", table(&headers.split('|').collect::<Vec<_>>()));
        assert_eq!(last_food(&sandbox, "deck deck.csv --any-values").1, expected, "{headers}");
    }
}

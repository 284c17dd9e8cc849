//! Headers that are long or unknown, and the advice that errors give about them.

use super::{FIXTURES, HEADER, SIX, last_food, names, notices};
use crate::Sandbox;
use crate::bad_input::assert_refused;

/// The command, with each `--column` that its errors suggest, once it works.
fn follow_advice(sandbox: &Sandbox, line: &str) -> String {
    let mut line = line.to_owned();
    for _ in 0..6 {
        let output = sandbox.command(&line).output().unwrap();
        if output.status.success() {
            return line;
        }
        let error = String::from_utf8(output.stderr).unwrap();
        let (_, advice) = error.rsplit_once(" --column ").unwrap_or_else(|| panic!("no advice in {error}"));
        line += &format!(" --column {}", advice.split([' ', '.', '\n']).next().unwrap());
    }
    panic!("salad {line} still fails");
}

/// Six foods, each with its column's number in every cell.
fn table(headers: &[&str]) -> String {
    let cells: String = (2..=headers.len()).map(|column| format!("\t{column}")).collect();
    headers.join("\t") + &(0..6).map(|food| format!("\nf{food}{cells}")).collect::<String>()
}

#[test]
fn a_first_food_is_not_taken_for_the_header() {
    let sandbox = Sandbox::new();
    let line = format!("deck {FIXTURES}/first-food-as-header.csv");
    assert_refused(&sandbox, &line, "The header in row 1 has \"品名\"");
    let line = follow_advice(&sandbox, &line);
    assert_eq!(names(&sandbox, &line).len(), 7);
    assert_eq!(last_food(&sandbox, &line).1, [27.0, 0.9, 6.1, 0.7]);

    for header in ["", "品名,熱量,蛋白,醣類,纖維\n"] {
        sandbox.write("deck.csv", format!("{header}Protein bar,7,7,7,7\n{SIX}"));
        assert_eq!(names(&sandbox, &follow_advice(&sandbox, "deck deck.csv")).len(), 7, "{header}");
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
fn the_nearest_column_is_offered_and_works() {
    let sandbox = Sandbox::new();
    let mut headers = vec!["Food", "Code", "kcal", "Carbs", "Fibre"];
    headers.extend(["Mineral"; 80]);
    headers.push("Protien");
    sandbox.write("deck.csv", table(&headers));
    assert_refused(&sandbox, "deck deck.csv", "the nearest are column 86 \"Protien\"");
    assert_eq!(last_food(&sandbox, &follow_advice(&sandbox, "deck deck.csv")).1, [3.0, 86.0, 4.0, 5.0]);
    let misspelled = follow_advice(&sandbox, "deck deck.csv --column protein=Protiens");
    assert_eq!(last_food(&sandbox, &misspelled).1[1], 86.0);

    let rows: String = (0..6).map(|food| format!("f{food},1,2,3,high,4\n")).collect();
    sandbox.write("deck.csv", HEADER.replace('\n', ",Roughage\n") + &rows);
    assert_eq!(last_food(&sandbox, &follow_advice(&sandbox, "deck deck.csv")).1[3], 4.0);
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
        assert_eq!(last_food(&sandbox, "deck deck.csv").1, expected, "{headers}");
    }
}

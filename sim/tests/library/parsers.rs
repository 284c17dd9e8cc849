//! Seeded property tests of everything that reads what users write.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use salad::DeckOptions;
use salad::engine::food::FoodCard;
use salad::internal::fuzz;

/// Pieces that parsers care about.
const PIECES: [&str; 30] = [
    ",",
    ";",
    "\t",
    "\"",
    "'",
    "\n",
    "\r",
    "=",
    ":",
    ".",
    "-",
    "[",
    "]",
    "{",
    "}",
    " ",
    "0",
    "9",
    "e",
    "k",
    "é",
    "\u{feff}",
    "\0",
    "1e400",
    "18446744073709551616",
    "nan",
    "kcal",
    "tr",
    "total",
    "#",
];

/// The decks that cannot be played as they stand.
const REFUSED: [&str; 5] = [
    "first-food-as-header.csv",
    "formulas-never-calculated.xlsx",
    "kilojoules-without-unit.csv",
    "korean-headers.csv",
    "lost-decimals.csv",
];

/// Where to cut, how much, and what to put there: these bytes, or else a copy of the text before.
type Edit = (Index, usize, Option<Vec<u8>>);

fn edit() -> impl Strategy<Value = Edit> {
    let new = prop_oneof![Just(Vec::new()), vec(any::<u8>(), 1), select(&PIECES[..]).prop_map(Vec::from)];
    (any::<Index>(), prop_oneof![Just(0), 0..12_usize], proptest::option::weighted(0.75, new))
}

fn edited(mut input: Vec<u8>, edits: Vec<Edit>) -> Vec<u8> {
    for (at, length, new) in edits {
        let at = at.index(input.len() + 1);
        let new = new.unwrap_or_else(|| input[at.saturating_sub(40)..at].to_vec());
        input.splice(at..input.len().min(at + length), new);
    }
    input
}

fn runner(cases: u32) -> TestRunner {
    let config = ProptestConfig { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..<_>::default() };
    TestRunner::new(config)
}

/// Each input starts with the byte that tells `fuzz` what it is.
fn corpus() -> Vec<Vec<u8>> {
    let files =
        |folder: &str| std::fs::read_dir(folder).unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
    let decks = files("tests/fixtures/decks").map(|bytes| [&[0], &bytes[..]].concat());
    decks.chain(files("fuzz/seeds")).collect()
}

#[test]
fn no_input_panics() {
    let accepted = Cell::new(0);
    let tried = 400 * corpus().len();
    let refused = REFUSED.map(|name| std::fs::read(format!("tests/fixtures/decks/{name}")).unwrap());
    for seed in corpus() {
        assert_eq!(fuzz(&seed), !refused.iter().any(|deck| *deck == seed[1..]), "{}", String::from_utf8_lossy(&seed));
        let inputs = vec(edit(), 1..=3).prop_map(|edits| edited(seed.clone(), edits));
        let ran = runner(400).run(&inputs, |input| {
            accepted.set(accepted.get() + usize::from(fuzz(&input)));
            Ok(())
        });
        ran.unwrap();
    }
    assert!((tried / 20..tried * 19 / 20).contains(&accepted.get()), "{accepted:?} of {tried}");
}

/// One way of writing a table.
#[derive(Clone, Debug)]
struct Form {
    separator: &'static str,
    decimal: &'static str,
    /// An empty one stands for the mark that the decimals do not use.
    thousands: Option<&'static str>,
    unit: &'static str,
    headers: [&'static str; 6],
    order: Vec<usize>,
    title: &'static str,
    gap: &'static str,
    end: &'static str,
    encoding: &'static str,
}

prop_compose! {
    fn form()(
        separator in select(&[",", ";", "\t"][..]),
        decimal in select(&[".", ","][..]),
        thousands in select(&[None, Some(" "), Some("\u{a0}"), Some("")][..]),
        unit in select(&["", " g", "g"][..]),
        headers in [
            select(&["Food", "Name", "Lebensmittel", "Description"][..]),
            select(&["Calories", "Energy (kcal)", "KCAL", "Énergie"][..]),
            select(&["Protein", "Protein (g)", "Protéines"][..]),
            select(&["Carbs", "Total Carbohydrate", "Kohlenhydrate"][..]),
            select(&["Fibre", "Dietary Fiber", "fiber_100g"][..]),
            select(&["Energy (kJ)", "Calories from Fat", "Fiber (% DV)", "Food Group", "Sugars"][..]),
        ],
        order in Just((0..6).collect::<Vec<_>>()).prop_shuffle(),
        title in select(&["", "Foods, per 100 g\n\n"][..]),
        gap in select(&["", "\n"][..]),
        end in select(&["\n", "\r\n", "\r"][..]),
        encoding in select(&["utf-8", "bom", "utf-16"][..]),
    ) -> Form {
        Form { separator, decimal, thousands, unit, headers, order, title, gap, end, encoding }
    }
}

impl Form {
    fn write(&self, foods: &[[f64; 4]]) -> Vec<u8> {
        let line = |cells: [String; 6]| {
            let quoted =
                |cell: &String| if cell.contains(self.separator) { format!("\"{cell}\"") } else { cell.clone() };
            let cells: Vec<String> = self.order.iter().map(|&column| quoted(&cells[column])).collect();
            cells.join(self.separator) + "\n" + self.gap
        };
        let other_mark = if self.decimal == "." { "," } else { "." };
        let thousands = self.thousands.map_or("", |mark| if mark.is_empty() { other_mark } else { mark });
        let rows = foods.iter().enumerate().map(|(number, &[energy, a, b, c])| {
            let energy = if energy < 1000.0 {
                energy.to_string()
            } else {
                format!("{}{thousands}{:03}", energy as u32 / 1000, energy as u32 % 1000)
            };
            let [a, b, c] = [a, b, c].map(|value| value.to_string().replace('.', self.decimal) + self.unit);
            line([format!("Crème, no. {number}"), energy, a, b, c, "7".to_owned()])
        });
        let text = self.title.to_owned() + &line(self.headers.map(str::to_owned)) + &rows.collect::<String>();
        let text = text.replace('\n', self.end);
        match self.encoding {
            "utf-16" => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "bom" => format!("\u{feff}{text}").into_bytes(),
            _ => text.into_bytes(),
        }
    }
}

#[test]
fn a_deck_in_any_mix_of_forms_reads_as_itself() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let food = [1.0, 10.0, 100.0, 1000.0].map(|scale| (0..3000).prop_map(move |value| f64::from(value) / scale));
    let ran = runner(300).run(&(form(), vec(food, 8)), |(form, foods)| {
        std::fs::write(&file, form.write(&foods))?;
        let card = |(number, &values)| FoodCard::new(&format!("Crème, no. {number}"), values).unwrap();
        let expected: Vec<FoodCard> = foods.iter().enumerate().map(card).collect();
        let reading = DeckOptions::default().any_values().read(&file)?;
        prop_assert_eq!(reading.foods(), expected);
        Ok(())
    });
    ran.unwrap();
}

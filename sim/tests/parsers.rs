//! Seeded property tests of everything that reads what users write.

use salad::engine::Rng;
use salad::internal::probe;
use salad::{Config, Run};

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

fn mutate(input: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.below(input.len() + 1);
    let end = (at + rng.below(12)).min(input.len());
    let new = match rng.below(4) {
        0 => Vec::new(),
        1 => vec![rng.below(256) as u8],
        2 => input[rng.below(end + 1)..end].to_vec(),
        _ => PIECES[rng.below(PIECES.len())].into(),
    };
    input.splice(at..if rng.below(2) == 0 { at } else { end }, new);
}

/// Each input starts with the byte that tells `probe` what it is.
fn corpus() -> Vec<Vec<u8>> {
    let files =
        |folder: &str| std::fs::read_dir(folder).unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
    let decks = files("tests/fixtures/decks").map(|bytes| [&[0], &bytes[..]].concat());
    decks.chain(files("fuzz/seeds")).collect()
}

#[test]
fn no_input_panics() {
    let mut rng = Rng::new(1);
    let mut accepted = 0;
    let mut tried = 0;
    for seed in corpus() {
        assert!(probe(&seed), "{}", String::from_utf8_lossy(&seed));
        for _ in 0..400 {
            let mut input = seed.clone();
            (0..=rng.below(3)).for_each(|_| mutate(&mut input, &mut rng));
            let outcome = std::panic::catch_unwind(|| probe(&input));
            accepted += usize::from(outcome.unwrap_or_else(|_| panic!("{:?}", String::from_utf8_lossy(&input))));
            tried += 1;
        }
    }
    assert!((tried / 20..tried * 19 / 20).contains(&accepted), "{accepted} of {tried}");
}

#[test]
fn a_deck_in_any_mix_of_forms_reads_as_itself() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = Rng::new(2);
    for round in 0..300 {
        let foods: Vec<[f64; 4]> =
            (0..8).map(|_| [1.0, 10.0, 100.0, 1000.0].map(|scale| rng.below(3000) as f64 / scale)).collect();
        let mut pick = |choices: &[&'static str]| choices[rng.below(choices.len())];
        let separator = pick(&[",", ";", "\t"]);
        let decimal = pick(&[".", ","]);
        let end = pick(&["\n", "\r\n", "\r"]);
        let unit = pick(&["", " g", "g"]);
        let thousands = pick(&["", " ", "\u{a0}", if decimal == "." { "," } else { "." }]);
        let headers = [
            pick(&["Food", "Name", "Lebensmittel", "Description"]),
            pick(&["Calories", "Energy (kcal)", "KCAL", "Énergie"]),
            pick(&["Protein", "Protein (g)", "Protéines"]),
            pick(&["Carbs", "Total Carbohydrate", "Kohlenhydrate"]),
            pick(&["Fibre", "Dietary Fiber", "fiber_100g"]),
            pick(&["Energy (kJ)", "Calories from Fat", "Fiber (% DV)", "Food Group", "Sugars"]),
        ];
        let title = pick(&["", "Foods, per 100 g\n\n"]);
        let gap = pick(&["", "\n"]);
        let encoding = pick(&["utf-8", "bom", "utf-16"]);
        let mut order = [0, 1, 2, 3, 4, 5];
        rng.shuffle(&mut order);

        let line = |cells: [String; 6]| {
            let quoted = |cell: &String| if cell.contains(separator) { format!("\"{cell}\"") } else { cell.clone() };
            order.map(|column| quoted(&cells[column])).join(separator) + "\n" + gap
        };
        let rows = foods.iter().enumerate().map(|(number, &[energy, a, b, c])| {
            let energy = if energy < 1000.0 {
                energy.to_string()
            } else {
                format!("{}{thousands}{:03}", energy as u32 / 1000, energy as u32 % 1000)
            };
            let [a, b, c] = [a, b, c].map(|value| value.to_string().replace('.', decimal) + unit);
            line([format!("Crème, no. {number}"), energy, a, b, c, "7".to_owned()])
        });
        let text =
            (title.to_owned() + &line(headers.map(str::to_owned)) + &rows.collect::<String>()).replace('\n', end);
        let bytes = match encoding {
            "utf-16" => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "bom" => format!("\u{feff}{text}").into_bytes(),
            _ => text.clone().into_bytes(),
        };
        let file = folder.path().join("deck");
        let run = folder.path().join(round.to_string());
        std::fs::write(&file, bytes).unwrap();
        Run::new(Config::tournament("solo").deck(file).out(&run)).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let saved = csv::Reader::from_path(run.join("deck.csv")).unwrap().into_deserialize();
        let saved: Vec<(String, [f64; 4])> = saved.map(Result::unwrap).collect();
        assert_eq!(saved, (0..).map(|number| format!("Crème, no. {number}")).zip(foods).collect::<Vec<_>>(), "{text}");
    }
}

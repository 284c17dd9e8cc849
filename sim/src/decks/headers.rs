//! What a column's header says that it holds.

use itertools::Itertools;

use super::number::Unit;

/// By nutrient, the words for it. One that ends in `*` stands for all that begin so.
const NUTRIENTS: [&str; 4] = [
    "kcal kcals cal cals calor* kilocal* kalor* kilokal* energ* enerc* brennwert kj kilojoule*",
    "prot protein* protid* procnt eiweiss eiwit* bialko",
    "carb carbs carbo* cho choavl* chocdf glucid* kohlenhydrat* koolhydra* kolhydrat* kulhydrat* hidratos weglowodan*",
    "fib fiber* fibre* fibra* fibtg aoacfib ballaststoff* vezel* voedingsvezel* kostfib* blonnik",
];

/// The words for a food's name, the surest first.
const NAMES: [&str; 3] = [
    "name names foodname nom nombre nome naam bezeichnung nazwa",
    "food foods item items aliment* lebensmittel ingredient* product* produit produkt dish voedingsmiddel livsmedel",
    "description desc descripcion descricao descrizione label title vegetable* fruit*",
];

/// Words that leave a header's meaning as it is.
const PLAIN: &str = "total totals totaux totales totali tot dietary diet alimentaire* alimentari* dietetic* td data value \
    values valeur content amount per par pro por pour je in of de by difference available serving portion food g gr gm \
    gram* mg ml kcal kj kilocal* kilojoule* cal cals calor* energ* carbono aoac shrt short long common english en fr";

/// Words that make a header a look-alike: a share of a daily need, or a part of the nutrient.
const OTHER: &str = "from daily dv rda rdi ri nrv gda dri ajr ar vnr net soluble insoluble sugar* sucre* zucker which dont \
    davon ratio density factor added animal plant score rank percentile";

/// Words that make a header something else than the food's name.
const NOT_NAMES: &str = "id ids code no nr num number key group* grp categor* type class brand* scientific latin sci serving \
    portion weight source manufacturer url image";

/// How well a header fits a field. The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    /// Plain "energy" beside calories, or "food" beside "name".
    Loose,
    /// In kilojoules, milligrams or percent; or a description for a name.
    Converted,
    /// With words that are not understood.
    Doubtful,
    LookAlike,
}

/// Lower-case words without accents. `%` is a word, and neither a number nor the grams of "100 g" is.
fn words(header: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in deunicode::deunicode(&header.chars().take(200).collect::<String>()).chars() {
        // `TotalFiber` is two words, but `kJ` and `kCal` are one.
        let hump = letter.is_ascii_uppercase() && last.is_ascii_lowercase() && !(last == 'k' && "JC".contains(letter));
        match letter {
            '%' => spaced.push_str(" % "),
            '0'..='9' => spaced.push_str(" # "),
            _ if !letter.is_ascii_alphabetic() => spaced.push(' '),
            _ => spaced.extend(hump.then_some(' ').into_iter().chain([letter.to_ascii_lowercase()])),
        }
        last = letter;
    }
    let words = [""].into_iter().chain(spaced.split_whitespace()).tuple_windows();
    let kept =
        |&(before, word): &(&str, &str)| word != "#" && !(before == "#" && Unit::named(word) == Some(Unit::Grams));
    words.filter(kept).map(|(_, word)| word.to_owned()).collect()
}

fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known.strip_suffix('*').map_or(known == word, |stem| word.starts_with(stem)))
}

/// The unit that a header names.
pub(super) fn unit(header: &str) -> Option<Unit> {
    let words = words(header);
    // In "kJ/kcal" both are given, and "Calories (kJ)" are not calories.
    let sure = ["kcal", "kj"].into_iter().find(|unit| words.iter().any(|word| word == unit));
    sure.into_iter().chain(words.iter().map(String::as_str)).find_map(Unit::named)
}

/// The field that a header speaks of, by its place in `FIELDS`. `cells` is the unit in the cells below it, if any.
pub(super) fn meaning(header: &str, cells: Option<Unit>) -> Option<(usize, Fit)> {
    let words = words(header);
    let any = |list: &str| words.iter().any(|word| among(list, word));
    let Some(nutrient) = words.iter().find_map(|word| NUTRIENTS.iter().position(|list| among(list, word))) else {
        let rank = NAMES.iter().position(|list| any(list)).filter(|_| !any(NOT_NAMES))?;
        let known = words.iter().all(|word| among(PLAIN, word) || NAMES.iter().any(|list| among(list, word)));
        return Some((0, if known { [Fit::Exact, Fit::Loose, Fit::Converted][rank] } else { Fit::Doubtful }));
    };
    let energy = nutrient == 0;
    let unit = cells.or(unit(header));
    let mixed = if energy { any("fat %") || any(NUTRIENTS[1]) || any(NUTRIENTS[2]) } else { any(NUTRIENTS[0]) };
    let fit = match unit {
        _ if any(OTHER) || mixed => Fit::LookAlike,
        _ if !words.iter().all(|word| word == "%" || among(PLAIN, word) || among(NUTRIENTS[nutrient], word)) => {
            Fit::Doubtful
        }
        Some(Unit::Kilocalories | Unit::Grams) => Fit::Exact,
        Some(_) => Fit::Converted,
        None if energy && !any("cal* kilocal* kalor* kilokal*") => Fit::Loose,
        None => Fit::Exact,
    };
    Some((1 + nutrient, fit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_of_published_tables() {
        use Fit::*;
        for (header, expected) in [
            ("Shrt_Desc", Some((0, Converted))),
            ("product_name", Some((0, Exact))),
            ("Food Group", None),
            ("NDB_No", None),
            ("Calcium (mg)", None),
            ("Energ_Kcal", Some((1, Exact))),
            ("Data.Kilocalories", Some((1, Exact))),
            ("energy-kcal_100g", Some((1, Exact))),
            ("energy_100g", Some((1, Loose))),
            ("Énergie (kJ)", Some((1, Converted))),
            ("Energy with dietary fibre, equated (kJ)", Some((1, Doubtful))),
            ("Energy per 100g (kJ)", Some((1, Converted))),
            ("Calories (kJ)", Some((1, Converted))),
            ("Fibre per 100 g (mg)", Some((4, Converted))),
            ("Calories from Fat", Some((1, LookAlike))),
            ("Fat calories", Some((1, LookAlike))),
            ("Eiweiß (g)", Some((2, Exact))),
            ("Protein kcal", Some((2, LookAlike))),
            ("Protein (%)", Some((2, Converted))),
            ("Carbohydrate, by difference (G)", Some((3, Exact))),
            ("Net Carbs", Some((3, LookAlike))),
            ("Cholesterol", None),
            ("TotalDietaryFiber", Some((4, Exact))),
            ("Dietary Fiber (% Daily Value)", Some((4, LookAlike))),
        ] {
            assert_eq!(meaning(header, None), expected, "{header}");
        }
    }
}

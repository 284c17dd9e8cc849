//! Works out from the words of a header what its column holds. For example, "Eiweiß (g)" is protein, and "Calories from
//! Fat" only looks like the energy.
//!
//! A field is one of the five things that a deck needs, numbered by its place in `FIELDS`: 0 is the food's name, and 1
//! to 4 are energy, protein, carbohydrate and fiber. In the lists of words, a final `*` matches any ending.

use itertools::Itertools;

use super::number::Unit;

/// The words for energy, protein, carbohydrate and fiber.
const NUTRIENTS: [&str; 4] = [
    "kcal kcals cal cals calor* kilocal* kalor* kilokal* energ* enerc* nrj brennwert kj kilojoule*",
    "prot protein* protid* procnt eiweiss eiwit* bialko",
    "carb carbs carbo* cho choavl* chocdf glucid* kohlenhydrat* koolhydra* kolhydrat* kulhydrat* hidratos weglowodan*",
    "fib fiber* fibre* fibra* fibtg aoacfib ballaststoff* vezel* voedingsvezel* kostfib* blonnik",
];

/// Rarer words for the same nutrients. They count only where no header has a word of `NUTRIENTS`.
const RARER: [&str; 4] = ["", "protcnt", "chot", "nahrungsfaser* fibt fibts fibc"];

/// Words that head a column of foods' names, in three groups from the surest to the least sure.
const NAMES: [&str; 3] = [
    "name names foodname nom nombre nome naam bezeichnung nazwa",
    "food foods item items aliment* lebensmittel ingredient* product* produit produkt dish voedingsmiddel livsmedel",
    "description desc descripcion descricao descrizione label title vegetable* fruit*",
];

/// Words that do not change what a header means, such as "total" and "g" in "Total protein (g)".
const PLAIN: &str = "total totals totaux totales totali tot dietary diet alimentaire* alimentari* dietetic* td data value \
    values valeur content amount per par pro por pour je in of de by difference available serving portion food g gr gm \
    gram* mg ml kcal kj kilocal* kilojoule* cal cals calor* energ* carbono aoac shrt short long common english en fr \
    escaped";

/// Words which show that a column is not the nutrient itself, but a share of a daily need ("Protein % DV") or only a
/// part of the nutrient ("Soluble fiber"). Such a header is called a look-alike.
const OTHER: &str = "from daily dv rda rdi ri nrv gda dri ajr ar vnr net soluble insoluble sugar* sucre* zucker which dont \
    davon ratio density factor added animal plant score rank percentile";

/// The words of `OTHER` that only introduce a part of a group, as in "Carbohydrate, of which fibre".
const OF_WHICH: &str = "which dont davon";

/// Words with which official tables say how a nutrient was measured or worked out. `N°` becomes `ndeg`.
const METHODS: &str = "with without including excluding incl excl avec sans mit ohne and as the to x n ndeg no s eu ue \
    regulation reglement equated calculated derived expressed sum summation crude brut* reference nitrogen amino acid \
    acids residues monosaccharide* equivalent* atwater general specific jones facteur method metaboli* fibre* fiber* \
    disponib* verfugbar* polyol* nlea labelling labeling edible";

/// Phrases that describe a method, though one of their words alone would make the header a look-alike.
const METHOD_PHRASES: [&str; 12] = [
    "with sugar alcohols",
    "without sugar alcohols",
    "including sugar alcohols",
    "excluding sugar alcohols",
    "including sugars",
    "calculated from",
    "derived from",
    "from nitrogen",
    "general factor",
    "specific factor",
    "atwater factor",
    "jones factor",
];

/// Words for the amount of food that a row is about.
const SERVINGS: &str = "serving* serve portion* porcion* porzion* racion*";

/// Words that rule out a column as the foods' names, as in "Food group" or "Scientific name".
const NOT_NAMES: &str = "id ids code no nr num number key group* grp categor* type class brand* scientific latin sci serving \
    portion weight source manufacturer url image other alternat* synonym*";

/// The languages in which a table may name its foods. Any word of two letters is taken for a language's code too.
const LANGUAGES: &str = "english french german dutch spanish italian portuguese polish danish swedish norwegian \
    finnish anglais francais deutsch englisch eng fra fre deu ger nld spa ita";

/// A deck has no fat, but a table's column of fat helps to check its energy.
const FAT: &str = "fat fats lipid* fett fatce graisse* grasa* grassi gordura* vet vetten tluszcz* fedt rasva";

/// How well a header fits a field, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum HeaderFit {
    /// The header plainly names the field, as "Protein (g)" does.
    Exact,
    /// The header is vaguer than the best: "Energy" with no unit, or "Food" in place of "Name".
    Loose,
    /// The column is in kilojoules, milligrams or percent, or it has descriptions in place of names.
    Converted,
    /// The header also has words that are not understood.
    Doubtful,
    /// The header has a rare word for the nutrient, or names a method of measuring that sounds like a part of the
    /// nutrient, as "Carbohydrate, with sugar alcohols" does.
    Remote,
    /// The header mentions the field but means something else, as "Net carbs" does. Such a column is used only if the
    /// user chooses it.
    LookAlike,
}

/// Splits a header into lower-case words without accents. `%` counts as a word. Numbers are dropped, and so is the "g"
/// of "100 g".
pub(super) fn words(header: &str) -> Vec<String> {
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

/// Whether a word is in a list of words with spaces between them.
pub(super) fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known.strip_suffix('*').map_or(known == word, |stem| word.starts_with(stem)))
}

/// Whether a header has any word of a list.
pub(super) fn has(header: &str, list: &str) -> bool {
    words(header).iter().any(|word| among(list, word))
}

/// The unit that a header names.
pub(super) fn unit(header: &str) -> Option<Unit> {
    let words = words(header);
    // "kcal" and "kJ" win over other words, since "Calories (kJ)" are kilojoules. In "kJ/kcal", "kcal" wins.
    let sure = ["kcal", "kj"].into_iter().find(|unit| words.iter().any(|word| word == unit));
    sure.into_iter().chain(words.iter().map(String::as_str)).find_map(Unit::named)
}

/// The field that a header refers to, and how well it fits. `cells` is the unit that the column's cells state, if any.
pub(super) fn meaning(header: &str, cells: Option<Unit>) -> Option<(usize, HeaderFit)> {
    let words = words(header);
    let any = |list: &str| words.iter().any(|word| among(list, word));
    let first_of = |lists: [&str; 4]| words.iter().find_map(|word| lists.iter().position(|list| among(list, word)));
    let is_grouped = is_fiber_under_carbohydrate(&words);
    let common = if is_grouped { Some(3) } else { first_of(NUTRIENTS) };
    let Some(nutrient) = common.or_else(|| first_of(RARER)) else {
        let rank = NAMES.iter().position(|list| any(list)).filter(|_| !any(NOT_NAMES))?;
        let known = words.iter().all(|word| among(PLAIN, word) || NAMES.iter().any(|list| among(list, word)));
        let fit = [HeaderFit::Exact, HeaderFit::Loose, HeaderFit::Converted][rank];
        return Some((0, if known { fit } else { HeaderFit::Doubtful }));
    };
    let energy = nutrient == 0;
    let unit = cells.or(unit(header));
    let mixed = if energy { any("fat %") || any(NUTRIENTS[1]) || any(NUTRIENTS[2]) } else { any(NUTRIENTS[0]) };
    let fit = match unit {
        _ if mixed => HeaderFit::LookAlike,
        _ if is_grouped && !words.iter().any(|word| among(OTHER, word) && !among(OF_WHICH, word)) => {
            HeaderFit::Doubtful
        }
        _ if any(OTHER) && !names_a_method(header) => HeaderFit::LookAlike,
        _ if any(OTHER) || common.is_none() => HeaderFit::Remote,
        _ if !words.iter().all(|word| word == "%" || among(PLAIN, word) || among(NUTRIENTS[nutrient], word)) => {
            HeaderFit::Doubtful
        }
        Some(Unit::Kilocalories | Unit::Grams) => HeaderFit::Exact,
        Some(_) => HeaderFit::Converted,
        None if energy && !any("cal* kilocal* kalor* kilokal*") => HeaderFit::Loose,
        None => HeaderFit::Exact,
    };
    Some((1 + nutrient, fit))
}

/// Whether a header is like "Carbohydrate, of which fibre", where the first nutrient is only the group of the second.
fn is_fiber_under_carbohydrate(words: &[String]) -> bool {
    let telling = words.iter().filter(|word| !among(PLAIN, word) && !among(OF_WHICH, word));
    telling.tuple_windows().any(|(group, own)| among(NUTRIENTS[2], group) && among(NUTRIENTS[3], own))
}

/// The field that a header refers to, if that field is a nutrient.
pub(super) fn nutrient(header: &str) -> Option<usize> {
    meaning(header, None).map(|(field, _)| field).filter(|&field| field > 0)
}

/// Whether a header tells how its nutrient was measured, and has no word that is not understood.
pub(super) fn names_a_method(header: &str) -> bool {
    let words = words(header);
    if words.iter().tuple_windows().any(|(word, next)| word == "from" && among(NUTRIENTS[3], next)) {
        return false;
    }
    let mut rest = words.join(" ").replace("factors", "factor");
    for phrase in METHOD_PHRASES {
        rest = rest.replace(phrase, "method");
    }
    let is_known = |word: &str| [PLAIN, METHODS].iter().chain(&NUTRIENTS).chain(&RARER).any(|list| among(list, word));
    let is_method = |word: &str| among(METHODS, word) && !among(NUTRIENTS[3], word);
    rest.split(' ').all(is_known) && rest.split(' ').any(is_method)
}

/// Whether a header excludes something, as "Energy, without dietary fibre" does.
pub(super) fn leaves_a_part_out(header: &str) -> bool {
    has(header, "without excluding excl sans ohne")
}

pub(super) fn is_per_serving(header: &str) -> bool {
    has(header, SERVINGS)
}

pub(super) fn is_of_fat(header: &str) -> bool {
    has(header, FAT)
}

/// Whether two headers differ only in a language, as `name_en` and `name_nl` do.
pub(super) fn differ_by_language(header: &str, other: &str) -> bool {
    let rest = |header: &str| words(header).into_iter().filter(|word| word.len() != 2 && !among(LANGUAGES, word));
    words(header) != words(other) && rest(header).eq(rest(other))
}

/// Whether two texts are the same, apart from a typo or two.
pub(super) fn is_misspelling(text: &str, other: &str) -> bool {
    let [text, other] = [text, other].map(|text| words(text).join(" "));
    !text.is_empty() && strsim::normalized_damerau_levenshtein(&text, &other) >= 0.75
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_of_published_tables() {
        use HeaderFit::*;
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
            ("Carbohydrate, sugar alcohols (g)", Some((3, LookAlike))),
            ("Available carbohydrate, without sugar alcohols (g)", Some((3, Remote))),
            ("Protein, calculated from reference nitrogen", Some((2, Remote))),
            ("Energy, N x Jones' factor, with fibres (kcal)", Some((1, Remote))),
            ("Energy calculated from fat", Some((1, LookAlike))),
            ("Calories derived from fibre", Some((1, LookAlike))),
            ("Nitrogen to protein factor", Some((2, LookAlike))),
            ("Nahrungsfasern (g)", Some((4, Remote))),
            ("Extra_Carbohydrate_Fiber_g", Some((4, Doubtful))),
            ("Carbohydrate, of which dietary fibre", Some((4, Doubtful))),
            ("Carbohydrate, fibre, soluble", Some((4, LookAlike))),
            ("Carbohydrate, excluding fibre", Some((3, Doubtful))),
            ("Cholesterol", None),
            ("TotalDietaryFiber", Some((4, Exact))),
            ("Dietary Fiber (% Daily Value)", Some((4, LookAlike))),
        ] {
            assert_eq!(meaning(header, None), expected, "{header}");
        }
    }
}

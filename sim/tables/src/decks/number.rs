//! Reads one cell of a nutrient's column as people write it, such as `1,5`, `3.29 g`, `(0.9)`, `<0.1`, `Tr` or `n/a`.

use super::options::Decimal;

/// What tables write for a missing value, and for an amount too small to measure.
const MISSING: [&str; 17] = [
    "–", "—", ".", "?", "n", "na", "n/a", "n.a.", "nd", "n.d.", "null", "none", "#n/a", "k.a.", "k. a.", "n.v.", "n.b.",
];
const TRACES: [&str; 10] = ["t", "tr", "tr.", "trace", "traces", "spuren", "sp.", "trazas", "tracce", "sporen"];

/// The kilojoules in one kilocalorie.
pub(super) const KILOJOULES: f64 = 4.184;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Kilocalories,
    Kilojoules,
    Grams,
    Milligrams,
    Micrograms,
    /// Grams in 100 g of the food.
    Percent,
}

impl Unit {
    /// A calorie on a food label is a kilocalorie.
    pub(super) fn named(word: &str) -> Option<Self> {
        Some(match word {
            "kcal" | "kcals" | "cal" | "cals" | "calorie" | "calories" | "kilocalories" => Self::Kilocalories,
            "kj" | "kilojoule" | "kilojoules" => Self::Kilojoules,
            "g" | "gr" | "gm" | "gram" | "grams" | "gramm" | "grammes" => Self::Grams,
            "mg" => Self::Milligrams,
            "µg" | "μg" | "ug" | "mcg" => Self::Micrograms,
            "%" => Self::Percent,
            _ => return None,
        })
    }

    /// A word that [`named`](Self::named) takes for this unit.
    pub(super) fn symbol(self) -> &'static str {
        match self {
            Self::Kilocalories => "kcal",
            Self::Kilojoules => "kj",
            Self::Grams => "g",
            Self::Milligrams => "mg",
            Self::Micrograms => "µg",
            Self::Percent => "%",
        }
    }

    /// Whether this unit can measure a field. Field 1 is the energy, and the other nutrients are weights.
    pub(super) fn suits(self, field: usize) -> bool {
        matches!(self, Self::Kilocalories | Self::Kilojoules) == (field == 1)
    }

    /// Whether a deck uses this unit, so that no conversion is needed.
    pub(super) fn is_usual(self) -> bool {
        matches!(self, Self::Kilocalories | Self::Grams)
    }

    /// How many of this unit make one kilocalorie or one gram.
    pub(super) fn in_one(self) -> f64 {
        match self {
            Self::Kilojoules => KILOJOULES,
            Self::Milligrams => 1000.0,
            Self::Micrograms => 1e6,
            _ => 1.0,
        }
    }
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CellValue {
    Missing,
    /// An amount too small to measure.
    Trace,
    /// Less than a limit, as in `<0.1`. The limit may be low enough to mean a trace.
    Below(Number),
    Number(Number),
    Text,
}

/// A number whose decimal mark is not yet known. It has its value with a decimal point and its value with a decimal
/// comma, each `None` if the number cannot be read that way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    with_point: Option<f64>,
    with_comma: Option<f64>,
    pub(super) unit: Option<Unit>,
    /// Whether the number stood in brackets, which is how tables mark an estimate.
    pub(super) is_estimate: bool,
}

impl CellValue {
    pub(super) fn is_value(self) -> bool {
        matches!(self, Self::Number(_) | Self::Trace | Self::Below(_))
    }

    pub(super) fn number(self) -> Option<Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

impl Number {
    pub(super) fn is_zero(self) -> bool {
        self.with_point.or(self.with_comma) == Some(0.0)
    }

    /// The number's decimal mark, if the number can be read with only one of the two marks.
    pub(super) fn shows(self) -> Option<Decimal> {
        match (self.with_point, self.with_comma) {
            (Some(_), None) => Some(Decimal::Point),
            (None, Some(_)) => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// The value, read with this `mark` if possible. It is `None` for a number such as `1,234` when the mark is
    /// unknown.
    pub(super) fn value(self, mark: Option<Decimal>) -> Option<f64> {
        match (self.with_point, self.with_comma, mark) {
            (Some(point), Some(comma), None) => (point == comma).then_some(point),
            (point, comma, Some(Decimal::Comma)) => comma.or(point),
            (point, comma, _) => point.or(comma),
        }
    }
}

pub(super) fn read(cell: &str) -> CellValue {
    if cell.len() > 400 {
        return CellValue::Text;
    }
    let cell = cell.chars().map(usual_form).collect::<String>().to_lowercase();
    let Some(estimate) = without_brackets(&cell) else { return read_plain(&cell) };
    match read_plain(&estimate) {
        CellValue::Number(number) => CellValue::Number(Number { is_estimate: true, ..number }),
        CellValue::Text => read_plain(&cell),
        other => other,
    }
}

/// A cell's number, read with a decimal point where that is in doubt. It is good enough to tell what a column holds.
pub(super) fn rough_value(cell: &str) -> Option<f64> {
    read(cell).number()?.value(Some(Decimal::Point))
}

/// Turns the full-width digits and signs of East Asian tables, and the typographic minus, into ASCII.
fn usual_form(letter: char) -> char {
    match letter {
        '−' => '-',
        '！'..='～' => char::from_u32(u32::from(letter) - u32::from('！') + u32::from('!')).unwrap_or(letter),
        _ => letter,
    }
}

/// `(0.9)`, `[0.9]` or `(0.9) g` without the brackets that mark an estimate.
fn without_brackets(cell: &str) -> Option<String> {
    let (inside, after) = cell.trim_start_matches('\'').strip_prefix(['(', '['])?.split_once([')', ']'])?;
    // "(1) 5" is not a number.
    (!after.trim_start().starts_with(|letter: char| letter.is_ascii_digit())).then(|| format!("{inside}{after}"))
}

fn read_plain(cell: &str) -> CellValue {
    // Spreadsheets write `'5` or `="5"` to keep a number as text. The other marks flag estimates and footnotes.
    let cell = cell.trim_start_matches(['\'', '~', '≈', '=', '"']).trim_end_matches(['*', '†', '"']).trim();
    if MISSING.contains(&cell) || cell.bytes().all(|byte| byte == b'-') {
        return CellValue::Missing;
    }
    if TRACES.contains(&cell) || cell.strip_suffix('g').is_some_and(|cell| TRACES.contains(&cell.trim())) {
        return CellValue::Trace;
    }
    if let Some(limit) = cell.strip_prefix(['<', '≤']).and_then(|limit| measure(limit.trim_start_matches('='))) {
        return CellValue::Below(limit);
    }
    // Labels give energy twice, as in "71 kJ / 17 kcal".
    let parts = || cell.split(['/', '(', ')']).filter_map(measure);
    let twice = parts()
        .find(|part| part.unit == Some(Unit::Kilocalories))
        .filter(|_| parts().any(|part| part.unit == Some(Unit::Kilojoules)));
    let per_100 = || {
        measure(
            ["/100g", "/100 g", "/ 100 g", "per 100 g", "per 100g"].iter().find_map(|tail| cell.strip_suffix(tail))?,
        )
    };
    measure(cell).or(twice).or_else(per_100).map_or(CellValue::Text, CellValue::Number)
}

/// Reads a number that may be followed by a unit.
fn measure(text: &str) -> Option<Number> {
    let (digits, word) = text
        .trim()
        .split_at(text.trim().trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '%').len());
    let unit = if word.is_empty() { None } else { Some(Unit::named(word)?) };
    let with_point = plain(digits.trim(), '.', ',');
    let with_comma = plain(digits.trim(), ',', '.');
    with_point.or(with_comma).map(|_| Number { with_point, with_comma, unit, is_estimate: false })
}

/// Reads a number with this `decimal` mark. Its whole part may be in groups of three digits, separated by the
/// `thousands` mark, a space or an apostrophe.
fn plain(text: &str, decimal: char, thousands: char) -> Option<f64> {
    let (sign, text) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split([thousands, ' ', '\'', '’']).collect();
    let digits = |group: &str, sizes: std::ops::RangeInclusive<usize>| {
        sizes.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let grouped =
        digits(groups[0], 1..=3) && !groups[0].starts_with('0') && groups[1..].iter().all(|group| digits(group, 3..=3));
    let has_digits = text.starts_with(|first: char| first.is_ascii_digit() || first == decimal)
        && text.contains(|letter: char| letter.is_ascii_digit());
    let fraction = if fraction.is_empty() { String::new() } else { format!(".{fraction}") };
    format!("{sign}{}{fraction}", groups.concat()).parse().ok().filter(|_| has_digits && (groups.len() == 1 || grouped))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_as_people_write_them() {
        let value = |cell: &str, mark| read(cell).number().and_then(|number| number.value(mark));
        for (cell, expected) in [
            ("1.5", 1.5),
            ("1,5", 1.5),
            (",5", 0.5),
            ("0,125", 0.125),
            ("1234.567", 1234.567),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1 234", 1234.0),
            ("1'234.5", 1234.5),
            ("1.5E-2", 0.015),
            ("3.29 g", 3.29),
            ("71 kJ / 17 kcal", 17.0),
            ("17 kcal (71 kJ)", 17.0),
            ("2 g/100 g", 2.0),
            ("~4*", 4.0),
            ("(0.9)", 0.9),
            ("[0,9]", 0.9),
            ("（3）", 3.0),
            ("１．２３ｇ", 1.23),
            ("(2.5) g", 2.5),
            ("(2.5)*", 2.5),
            ("−3", -3.0),
        ] {
            assert_eq!(value(cell, None), Some(expected), "{cell}");
        }
        let readings = [None, Some(Decimal::Point), Some(Decimal::Comma)].map(|mark| value("1,234", mark));
        assert_eq!(readings, [None, Some(1234.0), Some(1.234)]);
        assert!(
            ["Tr", "(Tr)", "[tr]", "traces"].iter().all(|cell| read(cell) == CellValue::Trace)
                && read("N/A") == CellValue::Missing
        );
        for cell in ["1,2,3", "1-2", "3 oz", "nan", "inf", "(3", "(1)5", "(g)", "1 5", "12,34.5", "g", "e5", "1/2"] {
            assert_eq!(read(cell), CellValue::Text, "{cell}");
        }
    }
}

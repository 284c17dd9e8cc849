//! Checks a table's energy against its nutrients, which shows swapped columns, lost decimal marks and wrong units.
//!
//! A gram of protein or of carbohydrate gives 4 kcal. Fat and alcohol add energy that a deck does not account for, and
//! sweeteners and fiber give less. So too little energy is a fault by itself, but too much is a fault only where
//! another reading of the table explains the energy closely.

use itertools::Itertools;
use salad_base::{Error, Result};

use super::columns::{ABSENT, Layout};
use super::foods::Food;
use super::number::{self, Unit};
use super::options::Decimal;
use super::table::Table;
use super::{FIELDS, headers, quoted};

/// The energy of 100 g of pure fat, with room for rounding.
pub(super) const MOST_KILOCALORIES: f64 = 930.0;

const KILOJOULES: f64 = 4.184;

/// The check looks at so many foods, spread over the table.
const SAMPLE: usize = 200;

/// Fewer foods than this may fit another reading by chance.
const FEWEST: usize = 4;

/// One food's energy in kcal, and its nutrients in grams.
#[derive(Clone, Copy)]
struct Row {
    energy: f64,
    protein: f64,
    carbohydrate: f64,
    fiber: f64,
}

impl Row {
    fn new([energy, protein, carbohydrate, fiber]: [f64; 4]) -> Self {
        Self { energy, protein, carbohydrate, fiber }
    }

    /// The row with its energy in the place of another field, and that field's value as its energy.
    fn swapped(self, field: usize) -> Self {
        let mut values = [self.energy, self.protein, self.carbohydrate, self.fiber];
        values.swap(0, field - 1);
        Self::new(values)
    }

    fn with_energy_times(self, factor: f64) -> Self {
        Self { energy: self.energy * factor, ..self }
    }

    /// The energy of the protein and the carbohydrate, if the carbohydrate includes fiber that gives none.
    fn least(self) -> f64 {
        4.0 * (self.protein + (self.carbohydrate - self.fiber).max(0.0))
    }

    /// The same if the fiber comes on top of the carbohydrate, and gives 2 kcal a gram.
    fn most(self) -> f64 {
        4.0 * (self.protein + self.carbohydrate) + 2.0 * self.fiber
    }

    /// Sugar alcohols give about half the energy of sugar. A pure sweetener, which has no protein, may give none.
    fn has_too_little_energy(self) -> bool {
        let may_be_sweetener = self.protein < 0.1 && self.carbohydrate <= 105.0;
        let of_protein = 4.0 * self.protein;
        !may_be_sweetener && self.energy + 15.0 < 0.8 * of_protein + 0.45 * (self.least() - of_protein)
    }

    /// Whether the nutrients and so many `more` kcal, of fat or alcohol, account for the energy.
    fn is_explained(self, more: f64) -> bool {
        let slack = 0.1 * self.energy + 3.0;
        (self.least() + more - slack..=self.most() + more + slack).contains(&self.energy)
    }

    /// Whether the row is like a fruit, a vegetable or a grain, with little fat. A drink with alcohol has no fiber.
    fn is_lean_plant(self) -> bool {
        self.fiber > 0.0 && self.carbohydrate > self.protein.max(1.5 * self.fiber) && self.is_explained(0.0)
    }

    /// Whether the fiber is far more than the carbohydrate, and gives the energy that carbohydrate would.
    fn has_carbohydrate_as_fiber(self) -> bool {
        let swapped = Self { carbohydrate: self.fiber, fiber: self.carbohydrate, ..self };
        self.fiber > self.protein.max(2.0 * self.carbohydrate)
            && (0.85 * swapped.least()..=2.0 * swapped.most()).contains(&self.energy)
    }
}

/// The share of the `items` that pass a test. It is 0 if they are too few to tell.
fn share<T>(items: impl IntoIterator<Item = T>, passes: impl Fn(T) -> bool) -> f64 {
    let (passed, all) =
        items.into_iter().fold((0, 0), |(passed, all), item| (passed + usize::from(passes(item)), all + 1));
    if all < FEWEST { 0.0 } else { passed as f64 / all as f64 }
}

struct Sample<'a> {
    table: &'a Table<'a>,
    layout: &'a Layout,
    foods: Vec<&'a Food<'a>>,
    rows: Vec<Row>,
    /// Each column of numbers that the deck does not take, with its value for each row. One of them may be the fat.
    others: Vec<(usize, Vec<f64>)>,
}

/// Refuses a table whose energy cannot come from its nutrients. Returns a notice if the table is only doubtful.
pub(super) fn check(foods: &[Food<'_>], table: &Table<'_>, layout: &Layout, has_unit: bool) -> Result<Option<String>> {
    if layout.columns.contains(&ABSENT) {
        return Ok(None);
    }
    let sample = Sample::new(foods, table, layout);
    let unit_is_open = !has_unit && layout.units[1] != Some(Unit::Kilojoules);
    let fault = sample.too_little().or_else(|| sample.too_much(unit_is_open)).or_else(|| sample.swapped_nutrients());
    let Some((cause, place)) = fault else {
        return Ok((unit_is_open && sample.may_be_kilojoules()).then(|| {
            format!(
                "the energy in {} is high for every food; if it is in kilojoules, give --unit calorie=kJ",
                sample.name(1)
            )
        }));
    };
    let Food { row, card, .. } = sample.foods[place];
    Err(Error::bad_input(format!(
        "in most rows the nutrients do not fit the energy. Row {row} {} has {:.0} kcal, {} g of protein, {} g of \
         carbohydrate and {} g of fiber. {cause}. To play the table as it stands, give --any-values",
        quoted(&card.name),
        card.calorie,
        card.protein,
        card.carbohydrate,
        card.fiber,
    )))
}

/// The likely cause in words, and the place of a row that shows the fault.
type Fault = (String, usize);

fn seem_swapped(column: &str, other: &str) -> String {
    format!("It seems that {column} and {other} are swapped; --column says which is which")
}

impl<'a> Sample<'a> {
    fn new(foods: &'a [Food<'a>], table: &'a Table<'a>, layout: &'a Layout) -> Self {
        let row =
            |food: &Food<'_>| Row::new([food.card.calorie, food.card.protein, food.card.carbohydrate, food.card.fiber]);
        // Water, oil and spirits have too little of the deck's nutrients to show anything.
        let telling = foods.iter().filter(|food| row(food).most() >= 8.0).collect_vec();
        // The sample must not depend on the order of the rows.
        let step = telling.len().div_ceil(SAMPLE).max(1);
        let sample = telling.into_iter().sorted_by_key(|food| &food.card.name).step_by(step);
        let foods = sample.sorted_by_key(|food| food.row).collect_vec();
        let value = |food: &Food<'_>, column: usize| {
            number::read(food.cells.get(column)?).number()?.value(Some(Decimal::Point))
        };
        let others = table.columns().filter(|column| !layout.columns.contains(column)).filter_map(|column| {
            let values = foods.iter().map(|food| value(food, column)).collect_vec();
            (share(&values, Option::is_some) > 0.5)
                .then(|| (column, values.iter().map(|value| value.unwrap_or(0.0)).collect()))
        });
        Self { table, layout, others: others.collect(), rows: foods.iter().map(|food| row(food)).collect(), foods }
    }

    fn name(&self, field: usize) -> String {
        self.table.header.name(self.layout.columns[field])
    }

    fn share(&self, passes: impl Fn(Row) -> bool) -> f64 {
        share(self.rows.iter().copied(), passes)
    }

    fn first(&self, passes: impl Fn(Row) -> bool) -> usize {
        self.rows.iter().position(|&row| passes(row)).unwrap_or(0)
    }

    /// The share of the rows that pass a test, which also gets each row's value in another column.
    fn share_with(&self, values: &[f64], passes: impl Fn(Row, f64) -> bool) -> f64 {
        share(self.rows.iter().zip(values), |(&row, &value)| passes(row, value))
    }

    /// The share of the rows whose energy the table accounts for as it is read, with its best column as fat or alcohol.
    fn explained(&self) -> f64 {
        let explains = |values: &[f64], kcal: f64| self.share_with(values, |row, grams| row.is_explained(kcal * grams));
        self.others.iter().map(|(_, values)| explains(values, 9.0).max(explains(values, 7.0))).fold(0.0, f64::max)
    }

    fn too_little(&self) -> Option<Fault> {
        let is_mended = |mend: &dyn Fn(Row) -> Row| self.share(|row| mend(row).energy >= 0.8 * mend(row).least()) > 0.8;
        let is_short = |row: Row| row.energy < 0.5 * row.least();
        if self.layout.units[1] == Some(Unit::Kilojoules)
            && self.share(is_short) > 0.5
            && is_mended(&|row| row.with_energy_times(KILOJOULES))
        {
            let cause = format!("If {} is in kilocalories after all, give --unit calorie=kcal", self.name(1));
            return Some((cause, self.first(is_short)));
        }
        if self.share(Row::has_too_little_energy) <= 0.5 {
            return None;
        }
        let all_whole = self
            .share(|row| [row.protein, row.carbohydrate, row.fiber].iter().all(|value| value.fract() == 0.0))
            > 0.95;
        // The true energy is in the column with the largest numbers.
        let swapped = (2..FIELDS.len()).find(|&field| {
            self.share(|row| row.swapped(field).energy >= row.protein.max(row.carbohydrate).max(row.fiber)) > 0.8
                && is_mended(&|row| row.swapped(field))
        });
        let cause = match swapped {
            _ if all_whole => "No nutrient has a decimal mark, so the marks may have been lost".to_owned(),
            Some(field) => seem_swapped(&self.name(1), &self.name(field)),
            None => "A column may be the wrong one (--column), in another unit (--unit), or for another amount of food"
                .to_owned(),
        };
        Some((cause, self.first(Row::has_too_little_energy)))
    }

    /// Finds energy that is a known factor too high. Cheese and nuts have four times the energy of their protein and
    /// carbohydrate too, so the factor must fit lean plants, or the table's fat, or values that no food reaches.
    fn too_much(&self, unit_is_open: bool) -> Option<Fault> {
        let fits = |factor: f64| {
            let mended = |row: Row| row.with_energy_times(1.0 / factor);
            let with_fat = |(_, values): &(usize, Vec<f64>)| {
                self.share_with(values, |row, fat| {
                    row.protein + row.fiber >= 1.0 && mended(row).is_explained(9.0 * fat)
                })
            };
            let mut fats = self.others.iter().filter(|(column, _)| headers::is_of_fat(self.table.label(*column)));
            self.share(|row| mended(row).energy >= 0.8 * row.least()) >= 0.9
                && (self.share(|row| mended(row).is_lean_plant()) > 1.0 / 3.0
                    || fats.any(|fat| with_fat(fat) > 0.7)
                    || (factor == KILOJOULES
                        && self.share(|row| row.energy > MOST_KILOCALORIES && row.most() < 420.0) > 0.25))
        };
        let energy = self.name(1);
        let cause = if self.explained() >= 0.5 {
            return None;
        } else if fits(10.0) || fits(100.0) {
            format!("The numbers in {energy} seem to have lost their decimal marks")
        } else if unit_is_open && fits(KILOJOULES) {
            format!("The numbers in {energy} seem to be kilojoules; if they are, give --unit calorie=kJ")
        } else {
            return None;
        };
        Some((cause, self.first(|row| row.energy > 3.0 * row.least())))
    }

    /// Whether the energy would allow kilojoules, though fat could account for it as well.
    fn may_be_kilojoules(&self) -> bool {
        self.share(|row| row.energy >= 0.85 * KILOJOULES * row.least()) >= 0.9
            && self.share(|row| row.with_energy_times(1.0 / KILOJOULES).is_explained(0.0)) > 0.5
            && self.explained() < 0.5
    }

    fn swapped_nutrients(&self) -> Option<Fault> {
        let plants = self.rows.iter().filter(|row| row.carbohydrate + row.fiber >= 2.0);
        if share(plants, |row| row.has_carbohydrate_as_fiber()) > 0.5 {
            let cause =
                format!("The numbers in {} seem to be carbohydrate, and not fiber; check each --column", self.name(4));
            return Some((cause, self.first(Row::has_carbohydrate_as_fiber)));
        }
        // Another reading must explain nearly every row, and clearly more rows than this one does.
        let enough = (self.explained() + (1.5 / self.rows.len() as f64).max(0.2)).max(0.8);
        for ((column, values), field) in self.others.iter().cartesian_product(2..FIELDS.len()) {
            // A header that names its nutrient is doubted only beside a column of fat.
            let is_named = self.table.meanings[self.layout.columns[field]].is_some_and(|(own, _)| own == field);
            let mended = |row: Row, other: f64| match field {
                2 => Row { protein: other, ..row }.is_explained(9.0 * row.protein),
                3 => Row { carbohydrate: other, ..row }.is_explained(9.0 * row.carbohydrate),
                _ => Row { protein: row.fiber, fiber: row.protein, ..row }.is_explained(9.0 * other),
            };
            if (!is_named || headers::is_of_fat(self.table.label(*column))) && self.share_with(values, mended) > enough
            {
                let other = if field == 4 { self.name(2) } else { self.table.header.name(*column) };
                let place = self.rows.iter().zip(values).position(|(row, fat)| !row.is_explained(9.0 * fat));
                return Some((seem_swapped(&self.name(field), &other), place.unwrap_or(0)));
            }
        }
        None
    }
}

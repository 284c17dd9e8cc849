//! Checks a table's energy against its nutrients, which shows swapped columns, lost decimal marks and wrong units.
//!
//! A gram of protein or of carbohydrate gives 4 kcal. Fat and alcohol add energy that a deck does not account for, and
//! sweeteners and fiber give less. So too little energy is a fault by itself, but too much is a fault only where
//! another way to read the table explains the energy closely.
//!
//! A `field` is a place in `FIELDS`: 1 is the energy, 2 the protein, 3 the carbohydrate and 4 the fiber.

use itertools::Itertools;
use salad_base::{Error, Result};

use super::FoodRow;
use crate::decks::columns::table::HeadedGrid;
use crate::decks::columns::{ABSENT, FieldColumns};
use crate::decks::number::{KILOJOULES, Unit, rough_value};
use crate::decks::{FIELDS, headers, quoted};

/// The energy of 100 g of pure fat, with room for rounding.
pub(crate) const MOST_KILOCALORIES: f64 = 930.0;

/// The check looks at no more foods than this, spread evenly over the table.
const SAMPLE: usize = 200;

/// With fewer foods than this, a wrong explanation may fit by chance.
const FEWEST: usize = 4;

/// One food's energy in kcal, and its nutrients in grams.
#[derive(Clone, Copy)]
struct Nutrition {
    energy: f64,
    protein: f64,
    carbohydrate: f64,
    fiber: f64,
}

impl Nutrition {
    fn new([energy, protein, carbohydrate, fiber]: [f64; 4]) -> Self {
        Self { energy, protein, carbohydrate, fiber }
    }

    /// The row as it would be if the energy's column and this field's column changed places.
    fn swapped(self, field: usize) -> Self {
        let mut values = [self.energy, self.protein, self.carbohydrate, self.fiber];
        values.swap(0, field - 1);
        Self::new(values)
    }

    fn with_energy_times(self, factor: f64) -> Self {
        Self { energy: self.energy * factor, ..self }
    }

    /// The least energy that the protein and carbohydrate can give. It assumes that the carbohydrate includes the
    /// fiber, and that fiber gives no energy.
    fn least(self) -> f64 {
        4.0 * (self.protein + (self.carbohydrate - self.fiber).max(0.0))
    }

    /// The most energy that the nutrients can give. It assumes that the fiber comes on top of the carbohydrate, and
    /// gives 2 kcal a gram.
    fn most(self) -> f64 {
        4.0 * (self.protein + self.carbohydrate) + 2.0 * self.fiber
    }

    /// Whether the energy is far below what the nutrients give. The bar is low because sugar alcohols give about half
    /// the energy of sugar, and a pure sweetener, which has no protein, may give none.
    fn has_too_little_energy(self) -> bool {
        let may_be_sweetener = self.protein < 0.1 && self.carbohydrate <= 105.0;
        let of_protein = 4.0 * self.protein;
        !may_be_sweetener && self.energy + 15.0 < 0.8 * of_protein + 0.45 * (self.least() - of_protein)
    }

    /// Whether the nutrients account for the energy, once `more` kcal are added for fat or alcohol.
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

/// The share of the `items` that pass a test, or 0 if there are too few items to tell.
fn share<T>(items: impl IntoIterator<Item = T>, passes: impl Fn(T) -> bool) -> f64 {
    let (passed, all) =
        items.into_iter().fold((0, 0), |(passed, all), item| (passed + usize::from(passes(item)), all + 1));
    if all < FEWEST { 0.0 } else { passed as f64 / all as f64 }
}

/// The foods that the check looks at. `foods` and `rows` list the same foods in the same order.
struct Sample<'a> {
    table: &'a HeadedGrid<'a>,
    layout: &'a FieldColumns,
    foods: Vec<&'a FoodRow<'a>>,
    rows: Vec<Nutrition>,
    /// Each column of numbers that the deck does not use, with its value in each row. One of these may be the fat,
    /// which would explain the rest of the energy.
    others: Vec<(usize, Vec<f64>)>,
}

/// Refuses a table whose energy cannot come from its nutrients. Returns a notice if the table is only doubtful.
/// `has_unit` says whether the user gave the energy's unit with `--unit`.
pub(crate) fn check(
    foods: &[FoodRow<'_>],
    table: &HeadedGrid<'_>,
    layout: &FieldColumns,
    has_unit: bool,
) -> Result<Option<String>> {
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
    let FoodRow { row, card, .. } = sample.foods[place];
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

/// The likely cause of a fault in words, and the index in the sample of a row that shows the fault.
type Diagnosis = (String, usize);

fn seem_swapped(column: &str, other: &str) -> String {
    format!("It seems that {column} and {other} are swapped; --column says which is which")
}

impl<'a> Sample<'a> {
    fn new(foods: &'a [FoodRow<'a>], table: &'a HeadedGrid<'a>, layout: &'a FieldColumns) -> Self {
        let row = |food: &FoodRow<'_>| {
            Nutrition::new([food.card.calorie, food.card.protein, food.card.carbohydrate, food.card.fiber])
        };
        // Water, oil and spirits have next to no protein, carbohydrate or fiber, so their energy cannot be checked.
        let telling = foods.iter().filter(|food| row(food).most() >= 8.0).collect_vec();
        // The sample must not depend on the order of the rows.
        let step = telling.len().div_ceil(SAMPLE).max(1);
        let sample = telling.into_iter().sorted_by_key(|food| &food.card.name).step_by(step);
        let foods = sample.sorted_by_key(|food| food.row).collect_vec();
        let others = table.columns().filter(|column| !layout.columns.contains(column)).filter_map(|column| {
            let values = foods.iter().map(|food| food.cells.get(column).and_then(rough_value)).collect_vec();
            (share(&values, Option::is_some) > 0.5)
                .then(|| (column, values.iter().map(|value| value.unwrap_or(0.0)).collect()))
        });
        Self { table, layout, others: others.collect(), rows: foods.iter().map(|food| row(food)).collect(), foods }
    }

    fn name(&self, field: usize) -> String {
        self.table.header.name(self.layout.columns[field])
    }

    fn share(&self, passes: impl Fn(Nutrition) -> bool) -> f64 {
        share(self.rows.iter().copied(), passes)
    }

    fn first(&self, passes: impl Fn(Nutrition) -> bool) -> usize {
        self.rows.iter().position(|&row| passes(row)).unwrap_or(0)
    }

    /// The share of the rows that pass a test, which also gets each row's value in another column.
    fn share_with(&self, values: &[f64], passes: impl Fn(Nutrition, f64) -> bool) -> f64 {
        share(self.rows.iter().zip(values), |(&row, &value)| passes(row, value))
    }

    /// The share of rows whose energy is explained if one of the unused columns is fat (9 kcal a gram) or alcohol (7
    /// kcal a gram). The column that explains the most rows counts.
    fn explained(&self) -> f64 {
        let explains = |values: &[f64], kcal: f64| self.share_with(values, |row, grams| row.is_explained(kcal * grams));
        self.others.iter().map(|(_, values)| explains(values, 9.0).max(explains(values, 7.0))).fold(0.0, f64::max)
    }

    /// Finds energy that is too low for the nutrients in most rows, and guesses why.
    fn too_little(&self) -> Option<Diagnosis> {
        // To mend a row is to undo a suspected mistake. The suspicion holds if most rows then have enough energy.
        let is_mended =
            |mend: &dyn Fn(Nutrition) -> Nutrition| self.share(|row| mend(row).energy >= 0.8 * mend(row).least()) > 0.8;
        let is_short = |row: Nutrition| row.energy < 0.5 * row.least();
        if self.layout.units[1] == Some(Unit::Kilojoules)
            && self.share(is_short) > 0.5
            && is_mended(&|row| row.with_energy_times(KILOJOULES))
        {
            let cause = format!("If {} is in kilocalories after all, give --unit calorie=kcal", self.name(1));
            return Some((cause, self.first(is_short)));
        }
        if self.share(Nutrition::has_too_little_energy) <= 0.5 {
            return None;
        }
        let all_whole = self
            .share(|row| [row.protein, row.carbohydrate, row.fiber].iter().all(|value| value.fract() == 0.0))
            > 0.95;
        // A food has more kcal than grams of any nutrient. So if the energy was swapped with a nutrient, the true
        // energy is in the column with the largest numbers.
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
        Some((cause, self.first(Nutrition::has_too_little_energy)))
    }

    /// Finds energy that is too high by a known factor: 10 or 100 for a lost decimal mark, or 4.184 for kilojoules.
    ///
    /// High energy alone proves nothing, since the fat in cheese and nuts gives them four times the energy of their
    /// protein and carbohydrate. So dividing by the factor must also explain the energy of fruits and vegetables, or
    /// agree with the table's column of fat, or mend values that no real food reaches. `unit_is_open` says that nobody
    /// has settled the energy's unit, so it may still be kilojoules.
    fn too_much(&self, unit_is_open: bool) -> Option<Diagnosis> {
        let fits = |factor: f64| {
            let mended = |row: Nutrition| row.with_energy_times(1.0 / factor);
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

    /// Whether the energy would make sense as kilojoules. This is only a doubt, since fat could explain it as well.
    fn may_be_kilojoules(&self) -> bool {
        self.share(|row| row.energy >= 0.85 * KILOJOULES * row.least()) >= 0.9
            && self.share(|row| row.with_energy_times(1.0 / KILOJOULES).is_explained(0.0)) > 0.5
            && self.explained() < 0.5
    }

    /// Finds a nutrient whose column has changed places with another nutrient's column, or with the fat's.
    fn swapped_nutrients(&self) -> Option<Diagnosis> {
        let plants = self.rows.iter().filter(|row| row.carbohydrate + row.fiber >= 2.0);
        if share(plants, |row| row.has_carbohydrate_as_fiber()) > 0.5 {
            let cause =
                format!("The numbers in {} seem to be carbohydrate, and not fiber; check each --column", self.name(4));
            return Some((cause, self.first(Nutrition::has_carbohydrate_as_fiber)));
        }
        // A swap must explain nearly every row, and clearly more rows than the table explains as it stands.
        let enough = (self.explained() + (1.5 / self.rows.len() as f64).max(0.2)).max(0.8);
        for ((column, values), field) in self.others.iter().cartesian_product(2..FIELDS.len()) {
            // If a column's header names its nutrient, a swap is suspected only when the other column is headed as fat.
            let is_named = self.table.meanings[self.layout.columns[field]].is_some_and(|(own, _)| own == field);
            let mended = |row: Nutrition, other: f64| match field {
                2 => Nutrition { protein: other, ..row }.is_explained(9.0 * row.protein),
                3 => Nutrition { carbohydrate: other, ..row }.is_explained(9.0 * row.carbohydrate),
                _ => Nutrition { protein: row.fiber, fiber: row.protein, ..row }.is_explained(9.0 * other),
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

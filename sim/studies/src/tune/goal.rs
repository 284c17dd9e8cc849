//! The goals of `salad tune`, and how a candidate rule set's figures compare with them.
//!
//! A goal is a target, such as `seat_wins.0=0`, or a limit, such as `ties<=5%`. In the first, `seat_wins` is the
//! *figure* and `0` is the *item*. A *setting* is one value for each key of `--across`.

use itertools::Itertools;
use salad_base::count::parse_number;
use salad_base::{Error, Result, require};
use salad_engine::internal::unknown;
use salad_stats::summary::Figure;
use serde::{Deserialize, Serialize};

use crate::experiment::Measurement;

/// One `--target` or `--keep`.
#[derive(Clone, Debug)]
pub(super) struct TuningGoal {
    /// The goal as the user wrote it.
    pub(super) text: String,
    pub(super) figure: String,
    /// With no item, the goal is for every item of the figure.
    pub(super) item: Option<String>,
    pub(super) relation: Relation,
    wanted: WantedValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Near,
    AtMost,
    AtLeast,
}

impl Relation {
    /// How far `value` is from `wanted` in the direction that matters. A limit is kept if this is 0 or less.
    pub fn excess(self, value: f64, wanted: f64) -> f64 {
        match self {
            Self::Near => (value - wanted).abs(),
            Self::AtMost => value - wanted,
            Self::AtLeast => wanted - value,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum WantedValue {
    Number(f64),
    /// What the figure is under the unchanged rules.
    Now,
    /// The mean over all the items and settings that the goal names. For example, `seat_wins=equal` asks for every seat
    /// to have the same figure.
    Equal,
}

/// One figure in one setting, beside what is wanted of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    #[serde(flatten)]
    pub figure: Figure,
    /// The setting's name, if there is an `--across`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting: Option<String>,
    pub goal: String,
    pub relation: Relation,
    pub wanted: f64,
    pub met: bool,
}

/// A candidate's results in each setting, with the setting's name.
pub(super) type BySetting = Vec<(Option<String>, Measurement)>;

impl TuningGoal {
    pub(super) fn target(text: &str) -> Result<Self> {
        let parts = text.rsplit_once('=').filter(|(name, _)| !name.ends_with(['<', '>']));
        let example = "write FIGURE=VALUE, as in seat_wins.0=0. A limit goes with --keep";
        let goal =
            parts.ok_or_else(|| Error::bad_input(example)).and_then(|parts| Self::new(text, parts, Relation::Near));
        goal.map_err(|error| error.within(format!("--target {text}")))
    }

    pub(super) fn limit(text: &str) -> Result<Self> {
        let signs =
            [("<=", Relation::AtMost), ("≤", Relation::AtMost), (">=", Relation::AtLeast), ("≥", Relation::AtLeast)];
        let goal =
            signs.into_iter().find_map(|(sign, relation)| Some(Self::new(text, text.rsplit_once(sign)?, relation)));
        let example = r#"write FIGURE<=VALUE or FIGURE>=VALUE in quotes, as in "ties<=0.05""#;
        goal.unwrap_or_else(|| Err(Error::bad_input(example))).map_err(|error| error.within(format!("--keep {text}")))
    }

    fn new(text: &str, (name, wanted): (&str, &str), relation: Relation) -> Result<Self> {
        let (figure, item) = name.split_once('.').map_or((name, None), |(figure, item)| (figure, Some(item.trim())));
        let wanted = match wanted.trim().to_lowercase().as_str() {
            "now" => WantedValue::Now,
            "equal" if relation == Relation::Near => WantedValue::Equal,
            number => WantedValue::Number(
                parse_number(number)
                    .map_err(|error| error.and("; a value may also be `now`, or in a target `equal`"))?,
            ),
        };
        let figure = figure.trim().to_lowercase();
        Ok(Self { text: text.trim().to_owned(), figure, item: item.map(str::to_lowercase), relation, wanted })
    }

    pub(super) fn is_relative(&self) -> bool {
        self.wanted == WantedValue::Now
    }

    /// Whether the goal is about this figure. In `solo` an item starts with its agent's label, as in `naive: Salad
    /// Lover`, and the goal may leave that label out.
    fn names(&self, figure: &Figure) -> bool {
        let is_item = |wanted: &String| {
            let item = figure.item.as_deref().unwrap_or_default().to_lowercase();
            item == *wanted || item.ends_with(&format!(": {wanted}"))
        };
        figure.figure == self.figure && self.item.as_ref().is_none_or(is_item)
    }

    fn found<'a>(&self, results: &'a BySetting) -> Vec<(&'a Option<String>, &'a Figure)> {
        let all = results.iter().flat_map(|(setting, own)| own.figures.iter().map(move |figure| (setting, figure)));
        all.filter(|(_, figure)| self.names(figure)).collect()
    }

    /// Refuses a goal that names no figure of these results.
    pub(super) fn check(&self, results: &BySetting) -> Result<()> {
        let found = self.found(results).len();
        require!(
            found != 1 || self.wanted != WantedValue::Equal,
            "{}: equal needs a figure with several items, or several settings from --across",
            self.text
        );
        if found > 0 {
            return Ok(());
        }
        let figures = results.iter().flat_map(|(_, own)| &own.figures);
        let own = figures.clone().filter(|figure| figure.figure == self.figure).collect_vec();
        let items = own.iter().filter_map(|figure| figure.item.as_deref()).unique().collect_vec();
        let fault = match &self.item {
            Some(_) if !own.is_empty() && items.is_empty() => format!("{} has no items", self.figure),
            Some(item) if !own.is_empty() => unknown("item", item, &items),
            _ => unknown("figure", &self.figure, &figures.map(|figure| &figure.figure).unique().collect_vec()),
        };
        Err(Error::bad_input(fault).within(&self.text))
    }

    /// Each figure that the goal names, beside its wanted value. `now` has the results of the unchanged rules on the
    /// same deals.
    pub(super) fn read(&self, results: &BySetting, now: &BySetting, tolerance: f64) -> Vec<Reading> {
        let found = self.found(results);
        let mean = found.iter().map(|(_, figure)| figure.value).sum::<f64>() / found.len() as f64;
        let readings = found.into_iter().filter_map(|(setting, figure)| {
            let wanted = match self.wanted {
                WantedValue::Number(number) => number,
                WantedValue::Equal => mean,
                WantedValue::Now => {
                    let (_, same) = now.iter().find(|(other, _)| other == setting)?;
                    same.find(&figure.figure, figure.item.as_deref())?.value
                }
            };
            let allowed = if self.relation == Relation::Near { tolerance } else { 0.0 };
            let met = self.relation.excess(figure.value, wanted) <= allowed;
            let (goal, relation) = (self.text.clone(), self.relation);
            Some(Reading { figure: figure.clone(), setting: setting.clone(), goal, relation, wanted, met })
        });
        readings.collect()
    }
}

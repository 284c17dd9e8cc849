//! A tuning's results, as its `summary.json` has them, and in words.

use itertools::Itertools;
use salad_base::text::{counted, plain};
use salad_play::games::figures::catalogue::Described;
use salad_play::games::figures::overview;
use salad_stats::evidence::{Evidence, Question};
use salad_stats::numbers::shown;
use salad_stats::summary::Figure;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::goal::{Reading, Relation};

#[derive(Debug, Serialize, Deserialize)]
pub struct Tuning {
    /// Whether the best meets every goal on fresh deals.
    pub met: bool,
    pub best: Trial,
    /// The unchanged rules, on the same fresh deals.
    pub before: Trial,
    pub alternatives: Vec<Trial>,
    /// The unchanged rules and the best, with the agents of `--check`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Trial>,
    pub game: String,
    pub seed: u64,
    /// The seed of the fresh deals.
    pub fresh_seed: u64,
    pub tolerance: f64,
    /// How many were played, and how many could not be.
    pub candidates: usize,
    pub(crate) unplayable: usize,
    /// Whether those were all that there are.
    pub(crate) exhaustive: bool,
    /// Whether each of those clearly missed a goal.
    pub(crate) out_of_reach: bool,
    pub games: u64,
}

/// One rule set, measured on fresh deals.
#[derive(Debug, Serialize, Deserialize)]
pub struct Trial {
    /// Why it is shown.
    pub name: String,
    pub set: Map<String, Value>,
    /// Under `--pick`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub foods: Vec<String>,
    pub met: bool,
    /// In each setting.
    pub games: u64,
    /// Those that the goals name.
    pub figures: Vec<Reading>,
    /// The overview's, in the first setting.
    pub balance: Vec<Figure>,
    /// Under `--across`, the overview's figures in every setting.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<Overview>,
}

/// The figures of the overview in one setting of `--across`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Overview {
    pub setting: String,
    pub balance: Vec<Figure>,
}

impl Reading {
    pub fn name(&self) -> String {
        let item = self.figure.item.as_ref().map(|item| format!(".{item}")).unwrap_or_default();
        let setting = self.setting.as_ref().map(|setting| format!(", {setting}")).unwrap_or_default();
        format!("{}{item}{setting}", self.figure.figure)
    }

    fn wish(&self, tolerance: f64) -> String {
        let [wanted, tolerance] =
            [self.wanted, tolerance].map(|number| shown(self.figure.is_share(), number, None)[0].clone());
        match self.relation {
            Relation::Near => format!("{wanted} ± {tolerance}"),
            Relation::AtMost => format!("at most {wanted}"),
            Relation::AtLeast => format!("at least {wanted}"),
        }
    }

    /// Whether its interval leaves open if the goal is met. Any one miss fails a trial, so a miss must pass the stricter
    /// test of `misses`.
    fn is_in_doubt(&self, tolerance: f64, misses: Question) -> bool {
        let reach = if self.relation == Relation::Near { tolerance } else { 0.0 };
        let crosses =
            |[low, high]: [f64; 2]| [-reach, reach].iter().any(|reach| (low..high).contains(&(self.wanted + reach)));
        if self.met { self.figure.ci } else { misses.plausible(self.figure.value, self.figure.ci) }.is_some_and(crosses)
    }
}

impl Trial {
    /// What it changes, as `--set` would.
    pub fn changes(&self) -> String {
        let deck = (!self.foods.is_empty()).then(|| format!("a deck of {} foods", self.foods.len()));
        let changes = self.set.iter().map(|(key, value)| format!("{key}={}", plain(value))).chain(deck).join(", ");
        if changes.is_empty() { "the unchanged rules".to_owned() } else { changes }
    }

    /// Its reading of the same figure for the same goal.
    pub fn like(&self, reading: &Reading) -> Option<&Reading> {
        self.figures.iter().find(|own| own.goal == reading.goal && own.name() == reading.name())
    }

    fn missed(&self) -> String {
        let missed = self.figures.iter().filter(|reading| !reading.met).collect_vec();
        if missed.is_empty() && !self.met {
            return "a figure that a goal names did not come up".to_owned();
        }
        let named = missed.iter().take(3).map(|own| format!("{} is {}", own.name(), own.figure.shown()[0]));
        named.chain((missed.len() > 3).then(|| format!("{} more", missed.len() - 3))).join("; ")
    }
}

impl Tuning {
    pub fn findings(&self) -> Vec<String> {
        let best = &self.best;
        let doubts_of = |trial: &Trial| {
            let misses = Evidence::new(trial.games, 1 + self.checks.len() / 2).ask("misses", trial.figures.len());
            trial
                .figures
                .iter()
                .filter(|own| own.is_in_doubt(self.tolerance, misses))
                .map(|own| &own.goal)
                .unique()
                .join(", ")
        };
        let doubts = doubts_of(best);
        let mut findings = vec![match (self.met, self.exhaustive) {
            (true, _) => format!("Every goal is met on fresh deals, by {}.", best.changes()),
            (false, true) if self.out_of_reach && doubts.is_empty() => {
                format!("The goals cannot be met by these values. The nearest is {}.", best.changes())
            }
            (false, true) => format!("The goals are not met. The nearest is {}.", best.changes()),
            (false, false) => format!(
                "The goals are not met by the {} tried; more may do. The nearest is {}.",
                counted(self.candidates, "candidate"),
                best.changes()
            ),
        }];
        findings.extend((!best.missed().is_empty()).then(|| format!("It misses where {}.", best.missed())));
        findings.extend((!doubts.is_empty()).then(|| format!("More games could change the verdict on {doubts}.")));
        if let Some(other) = self.alternatives.iter().find(|other| other.met && !self.met) {
            findings[0] = format!("The pick, {}, misses its goals on fresh deals.", best.changes());
            findings
                .push(format!("{} meets them there, which may be luck; tune again with more games.", other.changes()));
        }
        findings.extend(self.checks.last().map(|check| match check.met {
            true => "With the agents of the check, every goal is met.".to_owned(),
            false => format!("With the agents of the check it misses: {}.", check.missed()),
        }));
        let doubts = self.checks.last().map(doubts_of).filter(|doubts| !doubts.is_empty());
        findings.extend(doubts.map(|doubts| format!("More games could change the check's verdict on {doubts}.")));
        findings
    }

    pub fn method(&self) -> String {
        let left_out =
            if self.unplayable > 0 { format!(" {} could not be played.", self.unplayable) } else { String::new() };
        format!(
            "It tried {}{} in {}, seed {}.{left_out} The figures shown are from {} on fresh deals, seed {}.",
            if self.exhaustive && self.unplayable == 0 { "all " } else { "" },
            counted(self.candidates, "candidate"),
            counted(self.games, "game"),
            self.seed,
            counted(self.best.games, "game"),
            self.fresh_seed
        )
    }

    /// A header, and a row for each figure that a goal names: before, and with the best.
    pub fn goals_table(&self, before: &Trial, best: &Trial) -> Vec<Vec<String>> {
        let rows = best.figures.iter().map(|own| {
            let before = before.like(own).map(|before| before.figure.shown().join(" ")).unwrap_or_default();
            let verdict = if own.met { "met" } else { "missed" };
            vec![own.name(), own.wish(self.tolerance), before, own.figure.shown().join(" "), verdict.to_owned()]
        });
        [["goal", "wanted", "before", "best", ""].map(str::to_owned).into()].into_iter().chain(rows).collect()
    }

    /// The same for the best and its alternatives, with the worst figure of each goal.
    pub fn trade_offs_table(&self) -> Vec<Vec<String>> {
        let goals = self.best.figures.iter().map(|reading| reading.goal.clone()).unique().collect_vec();
        let worst = |trial: &Trial, goal: &String| {
            let excess = |own: &&Reading| match own.relation {
                Relation::Near => (own.figure.value - own.wanted).abs(),
                Relation::AtMost => own.figure.value - own.wanted,
                Relation::AtLeast => own.wanted - own.figure.value,
            };
            let worst =
                trial.figures.iter().filter(|own| own.goal == *goal).max_by(|a, b| excess(a).total_cmp(&excess(b)));
            worst.map_or("-".to_owned(), |own| {
                let setting = own.setting.as_ref().map(|setting| format!(" at {setting}")).unwrap_or_default();
                format!("{}{setting}{}", own.figure.shown()[0], if own.met { "" } else { " (missed)" })
            })
        };
        let rows = [&self.best].into_iter().chain(&self.alternatives).map(|trial| {
            let figures = goals.iter().map(|goal| worst(trial, goal));
            [trial.name.clone()].into_iter().chain(figures).chain([trial.changes()]).collect()
        });
        let header = ["candidate".to_owned()].into_iter().chain(goals.clone()).chain(["rules".to_owned()]);
        [header.collect()].into_iter().chain(rows).collect()
    }

    pub(crate) fn trials(&self) -> impl Iterator<Item = &Trial> {
        [&self.before, &self.best].into_iter().chain(&self.alternatives).chain(&self.checks)
    }

    pub fn overview(&self) -> Vec<Vec<String>> {
        let rows = self.trials().flat_map(|trial| match &trial.settings[..] {
            [] => vec![(trial.name.clone(), &trial.balance[..])],
            all => all.iter().map(|own| (format!("{}, {}", trial.name, own.setting), &own.balance[..])).collect(),
        });
        overview::table("candidate", &rows.collect_vec())
    }
}

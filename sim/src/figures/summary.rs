//! A run's results, as `summary.json` holds them.
//!
//! Intervals are 95%, with the deal as the unit. They are `None` where the sample gives none: with fewer than two
//! deals, or for a figure that was the same in every deal.

use std::collections::BTreeMap;

use salad_engine::food::Knowledge;
use salad_engine::solo::{Achievement, NutrientRule};
use serde::Serialize;

/// The lower and the upper end of a 95% interval.
pub type Interval = [f64; 2];

/// The results of any run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Summary {
    /// Of [`Config::tournament`](crate::Config::tournament).
    Tournament(Tournament),
    /// Of [`Config::solo`](crate::Config::solo).
    Solo(Solo),
}

impl Summary {
    /// The text of `summary.json`.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a summary has a JSON form") + "\n"
    }
}

/// The results of a tournament.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tournament {
    /// The game's name.
    pub game: String,
    /// The number of seats.
    pub players: usize,
    /// The seed of the deals.
    pub seed: u64,
    /// How many deals were played, each in every rotation.
    pub deals: u64,
    /// How many games that made.
    pub games: u64,
    /// How many moves were made, forced ones too.
    pub decisions: u64,
    /// In the order listed.
    pub agents: Vec<AgentResult>,
    /// From seat 0.
    pub seats: Vec<SeatResult>,
}

/// How one agent did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AgentResult {
    /// Its label.
    pub agent: String,
    /// Its results over all the seats that it filled.
    #[serde(flatten)]
    pub figures: Figures,
    /// What it saw that a built-in agent does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sees: Option<Privilege>,
    /// What it knew about food, in the food games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knowledge: Option<Knowledge>,
    /// Its points in each hand of `tricks`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hands: Vec<HandResult>,
    /// Its scores and titles, in `solo`.
    #[serde(flatten)]
    pub spread: Option<Spread>,
}

/// What a seat saw beyond its view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Privilege {
    /// The names of foods, which it could look up.
    Names,
    /// Every hidden card and value.
    Everything,
}

/// How one seat did, whoever sat in it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeatResult {
    /// Its number.
    pub seat: usize,
    /// Its results.
    #[serde(flatten)]
    pub figures: Figures,
}

/// The results of an agent or a seat. Means and rates are `None` if it played no game.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// How many seats it filled.
    pub games: u64,
    /// Its mean score.
    pub mean: Option<f64>,
    /// The interval of that mean.
    pub mean_ci: Option<Interval>,
    /// Its share of wins. Equal seats split one.
    pub win_rate: Option<f64>,
    /// The interval of that share. `None` too where the table fixes it, because one agent holds every seat.
    pub win_rate_ci: Option<Interval>,
    /// How often it had the highest total, in `tricks`.
    #[serde(flatten)]
    pub losses: Option<Losses>,
}

/// How often an agent or a seat came last.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Losses {
    /// Its share of last places.
    pub loss_rate: Option<f64>,
    /// The interval of that share.
    pub loss_rate_ci: Option<Interval>,
}

/// An agent's points in one hand.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HandResult {
    /// The hand's name.
    pub hand: String,
    /// The mean points.
    pub mean: Option<f64>,
    /// The interval of that mean.
    pub mean_ci: Option<Interval>,
}

/// The results of a solo run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Solo {
    /// The seed of the deals.
    pub seed: u64,
    /// How many games were played, in all cells.
    pub games: u64,
    /// How many moves were made, in all cells.
    pub decisions: u64,
    /// By knowledge, then nutrient, then agent.
    pub cells: Vec<SoloResult>,
}

/// How one agent did under one setting of the solo game.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SoloResult {
    /// The setting's number in `games.csv`.
    pub cell: usize,
    /// The agent's label.
    pub agent: String,
    /// What it knew about food.
    pub knowledge: Knowledge,
    /// The nutrient that ordered the row.
    pub nutrient: NutrientRule,
    /// What it saw that a built-in agent does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sees: Option<Privilege>,
    /// How many games it played.
    pub games: u64,
    /// Its mean score.
    pub mean: Option<f64>,
    /// The interval of that mean.
    pub mean_ci: Option<Interval>,
    /// Its scores and titles.
    #[serde(flatten)]
    pub spread: Spread,
}

/// How many solo games ended each way. What never happened is left out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// By score.
    pub scores: BTreeMap<i32, u64>,
    /// By title.
    pub achievements: BTreeMap<Achievement, u64>,
}

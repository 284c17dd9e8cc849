//! A run's results, as `summary.json` holds them.
//!
//! A deal is played several times, with the agents rotated among the seats, and those games count as one observation.
//! A cell is one setting of a run that has several, such as one value of a varied rule.
//!
//! Intervals are 95%. They are `None` where the sample gives none: with fewer than two deals, or for a figure that was
//! the same in every deal.
//!
//! Later versions may add fields and variants, so end a pattern with `..` and a `match` with a wildcard arm.

#![warn(missing_docs)]

#[doc(hidden)]
pub mod habit;

use std::collections::BTreeMap;

use salad_engine::food::Knowledge;
use salad_engine::solo::{Achievement, NutrientRule};
use serde::{Deserialize, Deserializer, Serialize};

use self::habit::Habit;

/// The lower and the upper end of a 95% interval.
pub type Interval = [f64; 2];

/// The results of any run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Summary {
    /// The results of `Config::tournament`.
    Tournament(Tournament),
    /// The results of `Config::solo`.
    Solo(Solo),
    /// The results of `Config::compare`.
    Comparison(Comparison),
    /// The results of `Config::sweep`.
    Sweep(Sweep),
}

impl Summary {
    /// The text of `summary.json`.
    pub fn to_json(&self) -> String {
        salad_base::text::json(self)
    }

    /// What a reader should know about the run, such as foods that were left out of its deck.
    pub fn notices(&self) -> &[String] {
        match self {
            Self::Tournament(results) | Self::Comparison(Comparison { results, .. }) => {
                results.notices.as_deref().unwrap_or_default()
            }
            Self::Solo(Solo { notices, .. }) | Self::Sweep(Sweep { notices, .. }) => notices,
        }
    }

    #[doc(hidden)]
    pub fn set_notices(&mut self, kept: Vec<String>) {
        match self {
            Self::Tournament(results) | Self::Comparison(Comparison { results, .. }) => results.notices = Some(kept),
            Self::Solo(Solo { notices, .. }) | Self::Sweep(Sweep { notices, .. }) => *notices = kept,
        }
    }
}

/// The results of a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tournament {
    /// The game's name.
    pub game: String,
    /// The number of seats.
    pub players: usize,
    /// The seed of the deals.
    pub seed: u64,
    /// How many deals (shuffles of the cards) were played. Each is played once for each rotation of the agents.
    pub deals: u64,
    /// How many games were played on those deals.
    pub games: u64,
    /// How many moves were made, including those that were the only legal one.
    pub decisions: u64,
    /// Each agent's results, in the order in which the agents were listed.
    pub agents: Vec<AgentResult>,
    /// Each seat's results, from seat 0.
    pub seats: Vec<SeatResult>,
    /// Each pair of agents that met.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub head_to_head: Vec<Pair>,
    /// Figures about the game itself. The intervals of one figure's items, such as the seats, hold all at once in
    /// 95% of runs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub balance: Vec<Figure>,
    /// The agents' ratings, best first. Empty with fewer than three agents.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ratings: Vec<Rating>,
    /// How often the agent makes each sort of move. Only `salad strategy` gathers these.
    #[doc(hidden)]
    #[serde(skip)]
    pub habits: Vec<Habit>,
    /// Warnings about the run. `None` in a cell of a sweep, since the sweep itself has the notices.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notices: Option<Vec<String>>,
}

/// An agent's strength, from the orders in which the seats finished.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// The agent's label.
    pub agent: String,
    /// On the Elo scale, with a mean of 0. An agent 400 above another finishes ahead of it ten times as often as
    /// behind.
    pub rating: f64,
    /// The rating's interval. Each agent's interval holds in 95% of runs, but all of them together hold less often.
    pub ci: Option<Interval>,
}

/// How two agents did in the games that they shared, or in `solo`, on the same deals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// The label of the agent that was listed first.
    pub agent: String,
    /// The label of the other agent.
    pub other: String,
    /// How many deals they met in.
    pub deals: u64,
    /// How often a seat of the first finished ahead of a seat of the other. Equal scores count half.
    pub ahead_rate: f64,
    /// The interval of that share.
    pub ahead_rate_ci: Option<Interval>,
    /// The first agent's mean score minus the other's.
    pub difference: f64,
    /// The interval of that mean.
    pub difference_ci: Option<Interval>,
}

impl Pair {
    /// How often `agent`, which is one of the two, finished ahead of the other, and the interval of that share.
    pub fn ahead(&self, agent: &str) -> (f64, Option<Interval>) {
        if agent == self.agent {
            return (self.ahead_rate, self.ahead_rate_ci);
        }
        (1.0 - self.ahead_rate, self.ahead_rate_ci.map(|[low, high]| [1.0 - high, 1.0 - low]))
    }
}

/// One number about a game. `docs/reference/figures.md` defines each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The figure's name, such as `seat_wins`.
    pub figure: String,
    /// The agent, seat, hand, card, food or objective that the figure is about, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// The estimate.
    pub value: f64,
    /// The interval of the estimate.
    pub ci: Option<Interval>,
}

/// The results of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Whether one agent is stronger.
    pub verdict: Verdict,
    /// The label of the stronger agent, if one is.
    pub stronger: Option<String>,
    /// What the agents were compared by.
    pub metric: Metric,
    /// The first agent's figure minus the second's.
    pub difference: Option<f64>,
    /// The interval of the difference. It is a confidence sequence: in 95% of comparisons it holds every time that the
    /// run checks whether to stop, so stopping early does not spoil it.
    pub difference_ci: Option<Interval>,
    /// A smaller difference than this does not matter.
    pub margin: f64,
    /// The games played. These intervals make no allowance for stopping early.
    #[serde(flatten)]
    pub results: Tournament,
}

/// What two agents are compared by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// The penalty points of the game `tricks`.
    Points,
    /// The number of objective cards won in `master`, or of foods laid in the row in `solo`.
    Score,
    /// The share of games won.
    Wins,
}

/// What a comparison found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// One agent is stronger.
    Stronger,
    /// They differ by less than the margin.
    Equivalent,
    /// The games ran out first.
    Undecided,
}

/// The results of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// The seed of the deals.
    pub seed: u64,
    /// How many games were played, in all cells.
    pub games: u64,
    /// How many moves were made, in all cells.
    pub decisions: u64,
    /// The results of each setting, with the last varied key changing fastest.
    pub cells: Vec<SweepResult>,
    /// The same settings with another kind of player. A sweep has one only if a single agent holds every seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_player: Option<SecondPlayer>,
    /// Warnings about the run.
    #[serde(default)]
    pub notices: Vec<String>,
}

/// What a second, unlike player shows in the settings of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SecondPlayer {
    /// The agent's label.
    pub agent: String,
    /// How many of the sweep's deals it played in each setting.
    pub deals: u64,
    /// For each setting, its figures minus the first setting's, as in [`SweepResult::differences`].
    pub differences: Vec<Vec<Figure>>,
}

/// One setting of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepResult {
    /// The setting's number in `games.csv`.
    pub cell: usize,
    /// The value of each varied key.
    pub set: serde_json::Map<String, serde_json::Value>,
    /// The setting's games, as a tournament.
    #[serde(flatten)]
    pub results: Tournament,
    /// The setting's figures minus the first setting's, on the same deals. Each interval is 95% by itself.
    pub differences: Vec<Figure>,
}

/// How one agent did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentResult {
    /// The agent's label.
    pub agent: String,
    /// Its results over all the seats that it filled.
    #[serde(flatten)]
    pub standing: Standing,
    /// The points that its total started from, unless that is 0. Its scores include them, and its `hands` do not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handicap: Option<i32>,
    /// What it saw that a built-in agent does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sees: Option<Privilege>,
    /// Whether the agent saw the same deal from several seats or in several games, and so could have gained by
    /// remembering hidden cards.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub could_remember: bool,
    /// What it knew about food, in the food games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knowledge: Option<Knowledge>,
    /// Its points in each hand of `tricks`, with all the repeats of that hand in a game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hands: Vec<HandResult>,
    /// Its scores and titles, in `solo`.
    #[serde(flatten)]
    pub spread: Option<Spread>,
}

/// What an agent was shown beyond what its seat may fairly know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Privilege {
    /// The names of foods, which it could look up.
    Names,
    /// Every hidden card and value.
    Everything,
}

/// How one seat did, whoever sat in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeatResult {
    /// The seat's number, from 0.
    pub seat: usize,
    /// The seat's results.
    #[serde(flatten)]
    pub standing: Standing,
}

/// The results of an agent or a seat. Means and rates are `None` if it played no game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// How many games it played. An agent that holds three seats of one game counts that game three times.
    pub games: u64,
    /// Its mean score.
    pub mean: Option<f64>,
    /// The interval of that mean.
    pub mean_ci: Option<Interval>,
    /// Its share of wins. Seats that tie for first place split the win.
    pub win_rate: Option<f64>,
    /// The interval of that share. It is also `None` for an agent that holds every seat, since chance then has no part
    /// in its share.
    pub win_rate_ci: Option<Interval>,
    /// How often it came last, with the most penalty points. Only `tricks` has this.
    #[serde(flatten)]
    pub losses: Option<Losses>,
}

/// How often an agent or a seat came last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    /// Its share of last places.
    pub loss_rate: Option<f64>,
    /// The interval of that share.
    pub loss_rate_ci: Option<Interval>,
}

/// An agent's points in one hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandResult {
    /// The hand's name.
    pub hand: String,
    /// The mean points.
    pub mean: Option<f64>,
    /// The interval of that mean.
    pub mean_ci: Option<Interval>,
}

/// The results of a solo run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solo {
    /// The seed of the deals.
    pub seed: u64,
    /// How many games were played, in all cells.
    pub games: u64,
    /// How many moves were made, in all cells.
    pub decisions: u64,
    /// The results of each setting, ordered by knowledge, then nutrient, then agent.
    pub cells: Vec<SoloResult>,
    /// Warnings about the run.
    #[serde(default)]
    pub notices: Vec<String>,
}

/// How one agent did under one setting of the solo game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Whether the agent saw the same deal in several games, and so could have gained by remembering hidden cards.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub could_remember: bool,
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

/// How many solo games ended each way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// The number of games with each score. Scores that never came up are left out.
    #[serde(deserialize_with = "by_number")]
    pub scores: BTreeMap<i32, u64>,
    /// The number of games that earned each title. A title is the award for a range of scores, such as "Salad Lover".
    /// Titles that were never earned are left out.
    pub achievements: BTreeMap<Achievement, u64>,
    /// The share of games that earned each title, from the lowest title. Each interval is 95% by itself, however rare
    /// the title.
    pub titles: Vec<Share>,
    /// The lowest score that earns each of those titles. Empty in a summary from an earlier release.
    #[serde(default)]
    pub title_starts: Vec<i32>,
    /// The ten foods that most often ended a game by being misplaced. The intervals are widened, because the top ten of
    /// a whole deck are partly there by luck.
    pub last_foods: Vec<Share>,
    /// The ten pairs of foods most often put the wrong way round. The intervals are widened, because the top ten of all
    /// pairs are partly there by luck.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wrong_pairs: Vec<WrongPair>,
}

/// Two foods that ended solo games by being put side by side the wrong way round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrongPair {
    /// The food that has more of the row's nutrient, but was put lower.
    pub higher: String,
    /// The food that has less.
    pub lower: String,
    /// How many games ended this way.
    pub games: u64,
    /// Those games as a share of all the agent's games.
    pub rate: f64,
    /// The interval of that share.
    pub rate_ci: Option<Interval>,
}

impl WrongPair {
    /// The same counts, named after the mistake, as in "Kale below Pear".
    pub fn share(&self) -> Share {
        let name = format!("{} below {}", self.higher, self.lower);
        Share { name, games: self.games, rate: self.rate, rate_ci: self.rate_ci }
    }
}

/// A share of an agent's solo games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// The title or the food.
    pub name: String,
    /// How many games ended this way.
    pub games: u64,
    /// Those games as a share of all the agent's games.
    pub rate: f64,
    /// The interval of that share.
    pub rate_ci: Option<Interval>,
}

/// Reads a map whose keys are numbers. Within a flattened struct, serde would leave the keys as text.
fn by_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<i32, u64>, D::Error> {
    let counts = BTreeMap::<String, u64>::deserialize(deserializer)?.into_iter();
    counts.map(|(score, count)| Ok((score.parse().map_err(serde::de::Error::custom)?, count))).collect()
}

//! The results of `salad strategy`, as its `summary.json` holds them.

use itertools::Itertools;
use salad_stats::summary::habit::Habit;
use salad_stats::summary::{Figure, Interval, Metric};
use serde::{Deserialize, Serialize};

/// What one agent does, and what each kind of decision is worth to it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Strategy {
    pub game: String,
    pub players: usize,
    pub agent: String,
    pub seed: u64,
    /// The number of games played to measure the habits (how often the agent makes each sort of move), and again for
    /// each [`Price`].
    pub games: u64,
    /// The unit of each price's cost: points, score or share of wins.
    pub metric: Metric,
    pub habits: Vec<Habit>,
    pub prices: Vec<Price>,
    /// The price of following the cheapest rule for every kind of decision at once.
    pub simple: Price,
}

/// What one seat loses by taking a kind of decision at random or by a simple rule, and not as the agent would.
#[derive(Debug, Serialize, Deserialize)]
pub struct Price {
    /// The kind of decision and the rule, as an agent's option names them: `lead` and `low` in `lead=low`.
    pub decision: String,
    pub rule: String,
    /// The decision and the rule in words, such as "what to lead" and "your lowest card".
    pub question: String,
    pub answer: String,
    /// The agent that follows the rule, written as on the command line.
    pub agent: String,
    /// Below 0 if the rule does better than the agent.
    pub cost: f64,
    pub ci: Option<Interval>,
}

impl Price {
    pub fn cheapest(prices: &[Self]) -> Option<&Self> {
        prices.iter().min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// The agent's option that follows the rule, such as `lead=low`.
    pub fn option(&self) -> String {
        format!("{}={}", self.decision, self.rule)
    }
}

impl Strategy {
    /// The rows of `figures.csv`.
    pub(super) fn figures(&self) -> Vec<Figure> {
        let habits = self.habits.iter().map(|own| {
            let item = own.hand.iter().chain([&own.item]).join(": ");
            Figure { figure: own.topic.clone(), item: Some(item), value: own.rate, ci: own.rate_ci }
        });
        let prices = self.prices.iter().chain([&self.simple]);
        let costs = prices.map(|own| Figure {
            figure: "cost".to_owned(),
            item: Some(own.option()),
            value: own.cost,
            ci: own.ci,
        });
        costs.chain(habits).collect()
    }
}

//! What a training run records as it goes: a [`RoundStats`] for each round, in which it plays some games and learns
//! from them, and a [`Point`] of the learning curve for each evaluation.
//!
//! The *policy* is the part of the network that chooses moves, and the *critic* is the part that predicts rewards.

use salad_agents::Goal;
use salad_stats::numbers::shown;
use salad_stats::summary::{Interval, Metric};
use serde::{Deserialize, Serialize};

const POINTS: &str = "points";
pub(super) const WIN_RATE: &str = "win_rate";
pub(super) const LOSS_RATE: &str = "loss_rate";

/// One evaluation: a row of `curve.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The model's decisions so far.
    pub steps: u64,
    /// The time that training has taken, evaluations included.
    pub seconds: f64,
    /// What `mean`, its interval and the opponent's figure measure, such as `points` or `win_rate`.
    pub metric: String,
    /// The model's figure against the evaluation's opponent.
    pub mean: f64,
    /// The lower end of its 95% interval.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// A copy of the field `opponent` if the opponent is the agent `heuristic`, and otherwise `None`.
    pub heuristic: Option<f64>,
    /// The entropy of the policy in the last round, in nats. It is 0 if the model always makes the same move.
    pub entropy: Option<f64>,
    /// Whether no earlier model did better, so that this one was saved.
    pub best: bool,
    /// The opponent's figure in the same games. A curve from before `--eval-opponent` existed has only `heuristic`.
    #[serde(default)]
    pub opponent: Option<f64>,
    /// The policy's loss. This field and the two below are copied from the [`RoundStats`] of the last round.
    #[serde(default)]
    pub policy_loss: Option<f64>,
    /// The critic's error.
    #[serde(default)]
    pub value_loss: Option<f64>,
    /// How far the policy moved, as a Kullback-Leibler divergence.
    #[serde(default)]
    pub kl: Option<f64>,
}

impl Point {
    pub(super) fn new(metric: Metric, goal: Goal) -> Self {
        let metric = match (goal, metric) {
            (Goal::AvoidLast, _) => LOSS_RATE,
            (Goal::Win, _) | (_, Metric::Wins) => WIN_RATE,
            (_, Metric::Points) => POINTS,
            (_, Metric::Score) => "score",
        };
        Self { metric: metric.to_owned(), ..Self::default() }
    }

    pub fn is_share(&self) -> bool {
        [WIN_RATE, LOSS_RATE].contains(&self.metric.as_str())
    }

    pub fn lower_is_better(&self) -> bool {
        [POINTS, LOSS_RATE].contains(&self.metric.as_str())
    }

    /// By how much one figure of this metric is better than another.
    pub fn lead(&self, figure: f64, over: f64) -> f64 {
        if self.lower_is_better() { over - figure } else { figure - over }
    }

    pub fn interval(&self) -> Option<Interval> {
        Some([self.low?, self.high?])
    }

    /// The opponent's figure in the same games.
    pub fn opponents_mean(&self) -> f64 {
        self.opponent.or(self.heuristic).unwrap_or(0.0)
    }

    /// The model's figure and its interval, and then the opponent's.
    pub fn shown(&self) -> [String; 2] {
        [(self.mean, self.interval()), (self.opponents_mean(), None)]
            .map(|(value, interval)| shown(self.is_share(), value, interval).join(" ").trim_end().to_owned())
    }
}

/// One round of learning: a row of `rounds.csv`. The losses are means over its decisions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoundStats {
    /// The model's decisions so far.
    pub steps: u64,
    /// The time that training has taken, evaluations included.
    pub seconds: f64,
    /// The speed of this round alone.
    pub steps_a_second: u64,
    /// The step size of the weights.
    pub learning_rate: f64,
    /// The policy's part of the loss that training minimises. It leaves out the critic's error and the entropy bonus.
    pub policy_loss: f64,
    /// The critic's squared error. It is `None` when the model learns from a search, since that method trains no
    /// critic.
    pub value_loss: Option<f64>,
    /// The entropy of the policy, in nats. It is 0 if the model always makes the same move.
    pub entropy: f64,
    /// The Kullback-Leibler divergence from the policy that played the games to the one that was learning from them.
    pub kl: f64,
}

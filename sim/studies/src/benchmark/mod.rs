//! `salad benchmark`: one score for an agent, over a frozen suite of rule sets.
//!
//! In each *task* of the suite, the agent has one seat and a frozen opponent has the others. A task's score is 0 for
//! random play, and 1 for play that is level with that opponent. The agent's score is the mean over the tasks.

mod suite;

use std::ops::ControlFlow;

use itertools::Itertools;
use salad_base::{Error, Result, require};
use salad_play::roster::HANDICAP;
use salad_play::spec::Spec;
use salad_runs::config::Config;
use salad_runs::plan::entrant::{label_of, unsuited_model};
use salad_runs::run::Run;
use salad_stats::summary::{Interval, Privilege, Summary};
use serde::Serialize;

pub use self::suite::SUITE;
use self::suite::{OPPONENT, Task};
use crate::experiment::{StageWatch, StudyStage};

/// An agent's results on the suite. Its JSON is what `salad benchmark --json` prints.
#[derive(Debug, Serialize)]
pub struct Scorecard {
    pub suite: &'static str,
    /// The agent's label.
    pub agent: String,
    /// The mean over the tasks that were played.
    #[serde(flatten)]
    pub overall: Score,
    /// Whether those were all the suite's tasks.
    pub complete: bool,
    /// The mean over the printed game and the presets, and the mean over the rule sets that were drawn at random.
    pub presets: Option<Score>,
    pub unseen: Option<Score>,
    pub tasks: Vec<TaskScore>,
    /// What the agent saw that a fair player does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sees: Option<Privilege>,
    /// Whether the agent was shown each deal from several seats, and so could have gained by remembering cards.
    pub could_remember: bool,
}

/// A score, and its 95% interval over deals.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Score {
    pub score: f64,
    pub ci: Interval,
}

#[derive(Debug, Serialize)]
pub struct TaskScore {
    pub name: String,
    #[serde(flatten)]
    pub score: Score,
    pub players: usize,
    pub games: u64,
    /// Why the agent's model cannot make moves in this task, which then scores 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unplayable: Option<String>,
}

impl Score {
    fn around(score: f64, reach: f64) -> Self {
        Self { score, ci: [score - reach, score + reach] }
    }

    /// The mean of some scores, or `None` if there are none. Each task has its own deals, so the variances add up.
    fn mean(scores: &[Self]) -> Option<Self> {
        let count = scores.len() as f64;
        let total: f64 = scores.iter().map(|own| own.score).sum();
        let squares: f64 = scores.iter().map(|own| (own.ci[1] - own.score).powi(2)).sum();
        (count > 0.0).then(|| Self::around(total / count, squares.sqrt() / count))
    }
}

/// Plays the config's one agent in the tasks with these `names`, or in every task if no names are given. Returns `None`
/// if `watch` stopped the games.
pub fn benchmark(config: &Config, names: &[String], watch: &mut StageWatch<'_>) -> Result<Option<Scorecard>> {
    let tasks = suite::tasks(names)?;
    let config = suite::against_opponent(with_one_agent(config)?)?;
    let mut card = Scorecard {
        suite: SUITE,
        agent: label_of(&config.lineup.agents[0]),
        overall: Score::around(0.0, 0.0),
        complete: tasks.len() == suite::tasks(&[])?.len(),
        presets: None,
        unseen: None,
        tasks: Vec::new(),
        sees: None,
        could_remember: false,
    };
    for (done, task) in tasks.iter().enumerate() {
        let (name, score) = (task.name.clone(), Score::around(0.0, 0.0));
        let mut row = TaskScore { name, score, players: task.players, games: 0, unplayable: None };
        match Run::in_memory(&task.tournament(&config)?) {
            Err(error) => row.unplayable = Some(unsuited_model(&error).ok_or(error)?),
            Ok(mut run) => {
                let stage = StudyStage { name: task.name.clone(), done, total: tasks.len() };
                if watch(&stage) == ControlFlow::Break(()) {
                    return Ok(None);
                }
                let played = run.play_interruptibly(|_| watch(&stage));
                let played = played.map_err(|error| error.within(format!("task {}", task.name)))?;
                let (Summary::Tournament(results), true) = (played, run.is_finished()) else { return Ok(None) };
                let lead = &results.head_to_head[0];
                let reach = lead.difference_ci.map_or(0.0, |[low, high]| (high - low) / 2.0);
                row.score = Score::around(1.0 - lead.difference / task.scale, reach / task.scale);
                row.games = results.games;
                card.sees = results.agents[0].sees;
                card.could_remember = results.agents[0].could_remember;
            }
        }
        card.tasks.push(row);
    }
    if let Some(reasons) = card.tasks.iter().map(|row| row.unplayable.as_ref()).collect::<Option<Vec<_>>>() {
        return Err(Error::bad_input(format!("{} cannot play any of the tasks: {}", card.agent, reasons[0])));
    }
    let mean = |is_counted: fn(&Task) -> bool| {
        let rows = tasks.iter().zip(&card.tasks).filter(|(task, _)| is_counted(task));
        Score::mean(&rows.map(|(_, row)| row.score).collect_vec())
    };
    let [overall, presets, unseen] = [mean(|_| true), mean(|task| !task.is_unseen()), mean(Task::is_unseen)];
    Ok(Some(Scorecard { overall: overall.unwrap_or(card.overall), presets, unseen, ..card }))
}

/// The config with its one agent ready for the suite. A model's file may stand for `learned` with that model.
fn with_one_agent(config: &Config) -> Result<Config> {
    let [agent] = &config.lineup.agents[..] else {
        return Err(Error::bad_input(format!("a benchmark takes one agent, not {}", config.lineup.agents.len())));
    };
    let is_file = agent.to_lowercase().ends_with(".safetensors") && !agent.contains('=');
    let agent = if is_file { format!("learned:model={agent}") } else { agent.clone() };
    require!(Spec::parse(&agent)?.get(HANDICAP).is_none(), "a benchmark has no handicaps; leave `handicap` out");
    require!(label_of(&agent) != OPPONENT, "{OPPONENT} is the label of the suite's own player; choose another");
    // The suite asks how a model does under rules that it never met, so a model is not refused for that.
    Ok(config.clone().agents([agent]).under_any_rules())
}

#[cfg(test)]
mod tests {
    use salad_stats::coverage::{assert_covers, seeds};

    use super::*;

    #[test]
    fn the_interval_of_a_mean_covers_the_true_mean() {
        let intervals = seeds(400).map(|seed| {
            let mut rng = salad_engine::Rng::new(seed);
            // Twelve uniform numbers add up to nearly a normal one, whose standard deviation is 1.
            let mut noise = || (0..12).map(|_| rng.unit()).sum::<f64>() - 6.0;
            let scores = [0.01, 0.02, 0.05, 0.1].map(|error| Score::around(0.8 + error * noise(), 1.96 * error));
            (0.8, Score::mean(&scores).map(|mean| mean.ci))
        });
        assert_covers("the mean score", &intervals.collect_vec());
    }
}

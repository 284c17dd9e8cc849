//! How well an agent plays some rules.
//!
//! An agent's *competence* is its gain over `random`, divided by the gain of the search `mc:worlds=64`. All three sit
//! at one table, with that search in any further seats. So 0 is random play, and 1 is level with the search. At a table
//! for two they meet in pairs, and in a game for one player they play the same deals.

use std::ops::ControlFlow;

use salad_base::{Error, Result};
use salad_play::games;
use salad_play::spec::with_option;
use salad_runs::config::Config;
use salad_runs::plan::entrant::label_of;
use salad_runs::run::Run;
use salad_stats::summary::Interval;

use crate::experiment::Measurement;

/// The search that competence is measured by.
pub(crate) const YARDSTICK: &str = "mc:worlds=64";

/// The labels of the two agents that are at the table to measure a third, which may be one of the same kind.
const RANDOM: &str = "the random player";
const SEARCH: &str = "the search";

#[derive(Clone, Copy, Debug)]
pub struct Competence {
    /// The estimate and its 95% interval. `None` unless the search clearly gains over `random`.
    pub estimate: Option<(f64, Interval)>,
    /// Whether the agent clearly does worse than `random`.
    pub(crate) is_below_random: bool,
}

impl Competence {
    /// Measures the `agent` under a config's rules, over that config's games.
    pub fn measure(config: &Config, agent: &str) -> Result<Self> {
        let mut run = Run::in_memory(&Self::tournament(config, agent)?)?;
        let measured = Measurement::of(&mut run, || ControlFlow::Continue(()))?;
        let measured = measured.ok_or_else(|| Error::failure("the games were stopped"))?;
        let options = run.into_outline().options;
        Ok(Self::of(&measured, &label_of(agent), games::facts(options.game)?.lowest_wins(), options.players))
    }

    /// The tournament that measures the `agent`.
    pub(crate) fn tournament(config: &Config, agent: &str) -> Result<Config> {
        let agents =
            vec![with_option("random", "label", RANDOM)?, agent.to_owned(), with_option(YARDSTICK, "label", SEARCH)?];
        Ok(config.clone().with(|config| config.lineup.agents = agents))
    }

    /// Reads the results of that tournament, in which the agent has this `label`.
    pub(crate) fn of(measured: &Measurement, label: &str, lowest_wins: bool, players: usize) -> Self {
        // How much better the second of a pair scores than the first, and the square of its interval's half-width.
        let gain = |first: &str, second: &str| {
            let lead = measured.find("lead", Some(&format!("{first} against {second}")))?;
            let [low, high] = lead.ci?;
            Some((if lowest_wins { lead.value } else { -lead.value }, (high - low) * (high - low) / 4.0))
        };
        let (own, own_square) = gain(RANDOM, label).unwrap_or_default();
        let search = gain(RANDOM, SEARCH).filter(|(search, square)| *search > square.sqrt());
        let estimate = search.map(|(search, search_square)| {
            // Both gains come from the same deals, except at a table for two. How they vary together then follows from
            // how much their difference varies.
            let difference = gain(label, SEARCH).filter(|_| players != 2);
            let together = difference.map_or(0.0, |(_, square)| (own_square + search_square - square) / 2.0);
            // Fieller's interval of a ratio lies between the roots of a quadratic.
            let [a, b, c] = [search * search - search_square, own * search - together, own * own - own_square];
            let reach = (b * b - a * c).max(0.0).sqrt();
            (own / search, [(b - reach) / a, (b + reach) / a])
        });
        Self { estimate, is_below_random: own < -own_square.sqrt() }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use salad_stats::coverage::{assert_covers, seeds};

    use super::*;

    #[test]
    fn an_agent_that_plays_at_random_has_a_competence_of_zero() {
        for config in
            [Config::tournament("tricks").hands(["no_hearts"]).games(40), Config::tournament("solo").games(120)]
        {
            let measure = |seed| Competence::measure(&config.clone().seed(seed).threads(1), "heuristic:mistakes=1");
            let intervals = seeds(20).map(|seed| (0.0, measure(seed).unwrap().estimate.map(|(_, ci)| ci)));
            assert_covers("competence", &intervals.collect_vec());
        }
    }
}

//! The figures that come from finishing orders: each agent's rating, and how much skill counts.
//!
//! Both are in Elo points. An agent that is rated 400 above another finishes ahead of it ten times as often as behind.

use itertools::{Itertools, iproduct};
use ndarray::Array2;
use salad_engine::Seat;
use salad_stats::outcome::Outcome;
use salad_stats::rating::Ratings;

use super::table::TableSetup;
use super::{About, Counted, Counts};

/// Two agents need no ratings, since their head-to-head figure says the same.
const FEWEST_AGENTS: usize = 3;

pub const RATING: Counted<TableSetup, [Outcome]> = Counted {
    about: About::mean("rating", "Rating"),
    counters: |seating| {
        let agents = 0..if seating.labels.len() < FEWEST_AGENTS { 0 } else { seating.labels.len() };
        iproduct!(agents.clone(), agents).map(|(own, other)| counter(own, other)).collect()
    },
    count: |seating, deal, counters| {
        // In a game for one player, agents never share a table, so their games of the same deal are compared.
        for games in deal.chunks(if seating.players == 1 { deal.len() } else { 1 }) {
            let sign = if seating.lowest_wins { -1 } else { 1 };
            let result = |(game, seat): (&Outcome, Seat)| (game.agent(seat), sign * i64::from(game.score(seat)));
            let results = iproduct!(games, Seat::all(seating.players)).map(result);
            for ((own, merit), (other, rival)) in iproduct!(results.clone(), results) {
                counters[own * seating.labels.len() + other] += i128::from(1 + (merit - rival).signum());
            }
        }
    },
    read: |seating, counts, readings| {
        let agents = seating.labels.len();
        let ratings = fit(seating, counts);
        for (agent, label) in seating.labels.iter().enumerate().filter(|_| agents >= FEWEST_AGENTS) {
            let weights = (0..agents).map(|other| f64::from(other == agent) - 1.0 / agents as f64).collect_vec();
            readings.rating(Some(label), contrast(ratings.as_ref(), &weights));
        }
    },
};

/// The rating of the last agent of a ladder minus the rating of its first. A ladder is a fixed list of agents, from
/// random play up to a strong agent.
pub const SKILL: Counted<TableSetup, [Outcome]> = Counted {
    about: About::mean("skill", "How much skill counts, in Elo points")
        .in_sweeps(15)
        .direction("Higher means that good play counts for more, and luck for less."),
    counters: |_| Vec::new(),
    count: |_, _, _| {},
    read: |seating, counts, readings| {
        if seating.is_ladder {
            let last = seating.labels.len() - 1;
            let weights = (0..=last).map(|agent| f64::from(agent == last) - f64::from(agent == 0)).collect_vec();
            readings.rating(None, contrast(fit(seating, counts).as_ref(), &weights));
        }
    },
};

/// The name of the counter that gains 2 when the agent `own` finishes ahead of `other`, and 1 for an equal score.
fn counter(own: usize, other: usize) -> String {
    format!("ahead.{own}.{other}")
}

fn fit(seating: &TableSetup, counts: &Counts<'_>) -> Option<Ratings> {
    let agents = Some(seating.labels.len()).filter(|&agents| agents >= FEWEST_AGENTS)?;
    let ahead = |(own, other)| if own == other { 0.0 } else { counts.get(&counter(own, other)) / 2.0 };
    Ratings::fit(Array2::from_shape_fn((agents, agents), ahead))
}

/// A weighted sum of the ratings, and the least variance that it should be given. The sum is NaN if there are no ratings.
fn contrast(ratings: Option<&Ratings>, weights: &[f64]) -> (f64, f64) {
    ratings.map_or((f64::NAN, 0.0), |ratings| ratings.contrast(weights))
}

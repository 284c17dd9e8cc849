//! The balance figures that every game has. They count the outcomes of a deal's games.

use salad_engine::Seat;
use salad_stats::jackknife::Readings;
use salad_stats::outcome::{Outcome, WHOLE_WIN, shares};

use super::ratings::{RATING, SKILL};
use super::{About, Counted, Counts, ItemLayout, Sentence, each, one, only_if};

const WHOLE: f64 = WHOLE_WIN as f64;

/// What these figures need to know of a cell, which is one setting of a run: its rules, its seats and its agents.
pub struct TableSetup {
    pub players: usize,
    pub lowest_wins: bool,
    /// Whether a seat's result is its wins, and not its score.
    pub plays_for_wins: bool,
    /// Whether the same agents, and more than one, meet in every deal.
    pub one_mixed_table: bool,
    /// Whether the agents are a ladder: a fixed list from random play up to a strong agent, which measures skill.
    pub is_ladder: bool,
    /// Whether the seats talk, and every agent can be asked what it would have played without a claim.
    pub measures_talk: bool,
    /// Whether the cell belongs to a sweep, which compares it with another cell.
    pub in_sweep: bool,
    /// Whether the cell is one of the tournaments of `salad check`.
    pub in_check: bool,
    /// The label of each agent.
    pub labels: Vec<String>,
    /// The number of the agent at each place in the user's list. An agent that is listed twice has one number.
    pub listed: Vec<u8>,
}

impl TableSetup {
    fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.players)
    }
}

type TableFigure = Counted<TableSetup, [Outcome]>;

pub const FIGURES: &[TableFigure] = &[
    MEAN,
    WIN_RATE,
    LOSS_RATE,
    DECISIONS,
    TIES,
    WINNING_MARGIN,
    SEAT_WINS,
    SEAT_LOSSES,
    SEAT_SCORE,
    RESULT_FROM,
    RATING,
    SKILL,
];

#[inline]
fn wins(outcome: &Outcome, seat: Seat) -> i64 {
    shares(outcome.first_among(seat))
}

#[inline]
fn losses(outcome: &Outcome, seat: Seat) -> i64 {
    shares(outcome.last_among(seat))
}

#[inline]
fn score(outcome: &Outcome, seat: Seat) -> i64 {
    outcome.score(seat).into()
}

/// For each place in the user's list, the mean of its agent's `counter` over the seats that the agent filled. The
/// counter holds `unit` for a result of 1.
fn read_agents(seating: &TableSetup, counts: &Counts<'_>, readings: &mut Readings, counter: &str, unit: f64) {
    for (place, &agent) in seating.listed.iter().enumerate() {
        let mean = counts.of(counter, agent) / counts.of("agent_seats", agent);
        readings.agent(place, &seating.labels[usize::from(agent)], mean / unit);
    }
}

const MEAN: TableFigure = TableFigure {
    about: About::mean("mean", "Mean score").in_sweeps(0),
    counters: |seating| each(&["agent_seats", "agent_score", "agent_wins"], 0..seating.labels.len()),
    count: |seating, deal, counters| {
        let agents = counters.as_chunks_mut().0;
        for outcome in deal {
            for seat in seating.seats() {
                let [filled, scored, won] = &mut agents[outcome.agent(seat)];
                *filled += 1;
                *scored += i128::from(score(outcome, seat));
                *won += i128::from(wins(outcome, seat));
            }
        }
    },
    read: |seating, counts, readings| read_agents(seating, counts, readings, "agent_score", 1.0),
};

const WIN_RATE: TableFigure = TableFigure {
    about: About::share("win_rate", "Games won").in_sweeps(1).direction("Higher is better for an agent."),
    counters: |_| Vec::new(),
    count: |_, _, _| {},
    read: |seating, counts, readings| read_agents(seating, counts, readings, "agent_wins", WHOLE),
};

/// The standings have each agent's losses already. A sweep counts them here too, to pair them between cells.
const LOSS_RATE: TableFigure = TableFigure {
    about: About::share("loss_rate", "Games lost").in_sweeps(1).direction("Lower is better for an agent."),
    counters: |seating| {
        only_if(seating.in_sweep && seating.lowest_wins, each(&["agent_losses"], 0..seating.labels.len()))
    },
    count: |seating, deal, counters| {
        for outcome in deal {
            for seat in seating.seats() {
                counters[outcome.agent(seat)] += i128::from(losses(outcome, seat));
            }
        }
    },
    read: |seating, counts, readings| read_agents(seating, counts, readings, "agent_losses", WHOLE),
};

const DECISIONS: TableFigure = TableFigure {
    about: About::mean("decisions", "Moves in a game"),
    counters: |_| ["deals", "games", "decisions"].map(str::to_owned).into(),
    count: |_, deal, counters| {
        let [deals, games, decisions] = counters else { return };
        *deals += 1;
        *games += deal.len() as i128;
        *decisions += i128::from(deal.iter().map(Outcome::decisions).sum::<u32>());
    },
    read: |_, counts, readings| readings.mean(None, counts.get("decisions") / counts.get("games")),
};

const TIES: TableFigure = TableFigure {
    about: About::share("ties", "Games with a shared win")
        .in_sweeps(3)
        .direction("Lower is better, since more games then have one winner."),
    counters: |seating| only_if(seating.players > 1, one("ties")),
    count: |_, deal, counters| counters[0] += deal.iter().filter(|outcome| outcome.win_is_shared()).count() as i128,
    read: |_, counts, readings| readings.rate(None, counts.get("ties"), counts.get("games")),
};

const WINNING_MARGIN: TableFigure = TableFigure {
    about: About::mean("winning_margin", "The winner's lead").in_sweeps(2).direction("Lower means a closer finish."),
    counters: |seating| only_if(seating.players > 1, one("margin")),
    count: |seating, deal, counters| {
        let sign = if seating.lowest_wins { -1 } else { 1 };
        for outcome in deal {
            let mut best = i64::MIN;
            let mut second = i64::MIN;
            for merit in seating.seats().map(|seat| sign * score(outcome, seat)) {
                second = second.max(best.min(merit));
                best = best.max(merit);
            }
            counters[0] += i128::from(best - second);
        }
    },
    read: |_, counts, readings| readings.mean(None, counts.get("margin") / counts.get("games")),
};

pub(crate) const SEAT_WINS: TableFigure = TableFigure {
    about: About::share("seat_wins", "Wins by seat, against an even share")
        .in_sweeps(9)
        .direction("Nearer to 0 is fairer.")
        .items(seat_name)
        .chart(Some("share of all games"), ItemLayout::Rows, Sentence::Seats),
    counters: |seating| each(&["seat_wins"], 0..seating.players),
    count: |_, deal, counters| count_seats(deal, counters, wins),
    read: |seating, counts, readings| read_seat_shares(seating, counts, readings, "seat_wins"),
};

const SEAT_LOSSES: TableFigure = TableFigure {
    about: About::share("seat_losses", "Losses by seat, against an even share")
        .in_sweeps(9)
        .direction("Nearer to 0 is fairer.")
        .items(seat_name)
        .chart(
            Some("share of all games"),
            ItemLayout::Rows,
            Sentence::Against {
                par: |_| 0.0,
                words: [
                    "Clearly last more often than average, by the amount in parentheses",
                    "Clearly last less often than average",
                    "No seat is clearly last more often than average.",
                ],
            },
        ),
    counters: |seating| only_if(seating.lowest_wins, each(&["seat_losses"], 0..seating.players)),
    count: |_, deal, counters| count_seats(deal, counters, losses),
    read: |seating, counts, readings| read_seat_shares(seating, counts, readings, "seat_losses"),
};

/// Each seat's share of the wins or the losses that `counter` counts, less an even share.
fn read_seat_shares(seating: &TableSetup, counts: &Counts<'_>, readings: &mut Readings, counter: &str) {
    let even_share = table_mean(seating, counts, counter) / WHOLE;
    for seat in seating.seats().filter(|_| seating.players > 1) {
        let own = counts.of(counter, seat) / WHOLE;
        readings.rate_against(Some(&seat.to_string()), own, counts.get("games"), even_share);
    }
}

const SEAT_SCORE: TableFigure = TableFigure {
    about: About::mean("seat_score", "Score by seat, against the table's mean").items(seat_name).chart(
        None,
        ItemLayout::Rows,
        Sentence::Seats,
    ),
    counters: |seating| each(&["seat_score"], 0..seating.players),
    count: |_, deal, counters| count_seats(deal, counters, score),
    read: |seating, counts, readings| {
        let mean = table_mean(seating, counts, "seat_score");
        for seat in seating.seats().filter(|_| seating.players > 1) {
            readings.mean(Some(&seat.to_string()), counts.of("seat_score", seat) / counts.get("games") - mean);
        }
    },
};

fn seat_name(seat: &str) -> String {
    format!("seat {seat}")
}

#[inline(always)]
fn count_seats(deal: &[Outcome], counters: &mut [i128], result: fn(&Outcome, Seat) -> i64) {
    for outcome in deal {
        for (seat, counter) in counters.iter_mut().enumerate() {
            *counter += i128::from(result(outcome, Seat::new(seat)));
        }
    }
}

/// The mean of a counter that each seat has, over all seats and games.
fn table_mean(seating: &TableSetup, counts: &Counts<'_>, counter: &str) -> f64 {
    seating.seats().map(|seat| counts.of(counter, seat)).sum::<f64>() / (counts.get("games") * seating.players as f64)
}

const RESULT_FROM: TableFigure = TableFigure {
    about: About::share("result_from", "Where a result comes from").items(|source| format!("the {source}")).chart(
        Some("share of the variance"),
        ItemLayout::Rows,
        Sentence::Greatest {
            lead: "The largest part",
            gloss: "The deal's part is what a seat's cards bring, whoever holds them. The player's part is the \
                    difference between the agents. The rest is how the play happens to go.",
        },
    ),
    // `squares` sums the square of each seat's result in each game. `deal_squares` sums the square of a seat's total
    // over all the games of one deal.
    counters: |seating| only_if(seating.one_mixed_table, ["squares", "deal_squares"].map(str::to_owned).into()),
    count: |seating, deal, counters| {
        let square = |number: i64| i128::from(number) * i128::from(number);
        for seat in seating.seats() {
            let results = deal
                .iter()
                .map(|outcome| if seating.plays_for_wins { wins(outcome, seat) } else { score(outcome, seat) });
            counters[0] += results.clone().map(square).sum::<i128>();
            counters[1] += square(results.sum());
        }
    },
    read: read_sources,
};

/// Splits the variance of a seat's result among the deal, the player and the rest.
///
/// A deal is played once for each rotation of the agents, so every agent holds a seat's cards in turn. The variance of
/// their mean result in that seat has all of the deal's part, none of the player's part, and the rest divided by the
/// number of rotations.
fn read_sources(seating: &TableSetup, counts: &Counts<'_>, readings: &mut Readings) {
    let [by_seat, by_agent] =
        if seating.plays_for_wins { ["seat_wins", "agent_wins"] } else { ["seat_score", "agent_score"] };
    let rotations = counts.get("games") / counts.get("deals");
    let filled = counts.get("games") * seating.players as f64;
    let mean = table_mean(seating, counts, by_seat);
    let mean_squared = mean * mean;
    let total = counts.get("squares") / filled - mean_squared;
    let agents = (0..seating.labels.len()).map(|agent| [counts.of("agent_seats", agent), counts.of(by_agent, agent)]);
    let player = agents.filter(|[seats, _]| *seats > 0.0).map(|[seats, sum]| sum * sum / seats).sum::<f64>() / filled
        - mean_squared;
    let by_deal = counts.get("deal_squares") / (filled * rotations) - mean_squared;
    let rest = (total - player - by_deal) * rotations / (rotations - 1.0);
    for (source, variance) in [("deal", total - player - rest), ("player", player), ("rest", rest)] {
        readings.share_of_variance(source, variance / total);
    }
}

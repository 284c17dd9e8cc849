//! The few sentences that a report opens with. Each has its size, and what is too small to matter is called so.

use itertools::Itertools;

use crate::games::Facts;
use crate::games::figures::overview::{self, COLUMNS, SEATS};
use crate::games::narration::capital;
use crate::stats::numbers::{rate, setting, shown};
use crate::stats::summary::{Figure, Metric, Spread, Sweep, SweepResult, Tournament};

/// A smaller share of the games does not matter, nor does a smaller part of a mean.
const SMALL_SHARE: f64 = 0.01;
const SMALL_PART: f64 = 0.03;

/// Draws are worth a sentence from this share up.
const MANY_DRAWS: f64 = 0.05;

const MOST: usize = 5;

/// `results` has its best agent first.
pub(super) fn of_tournament(facts: &Facts, results: &Tournament) -> Vec<String> {
    let highest = |name: &str| overview::entry(&results.balance, &[name]);
    let value = |figure: &Figure| figure.shown()[0].clone();
    let spread = results.agents.first().and_then(|agent| Some((agent.marked().in_words(), agent.spread.as_ref()?)));
    let findings = [
        leader(facts, results),
        spread.map(|(name, spread)| of_spread(&name, spread)),
        seats(results),
        highest("ties")
            .filter(|own| own.value >= MANY_DRAWS)
            .map(|own| format!("{} of the games are drawn.", value(own))),
        highest("hand_spread")
            .map(|own| format!("{} decides most: {} of the spread in final scores.", own.item_name(), value(own))),
        highest("skill").map(|own| format!("Skill is worth {} Elo points.", overview::cell(own))),
        highest("comebacks").map(|own| format!("In {} of the games, the winner was last at halfway.", value(own))),
    ];
    findings.into_iter().flatten().take(MOST).collect()
}

fn leader(facts: &Facts, results: &Tournament) -> Option<String> {
    let [first, second, ..] = &results.agents[..] else { return None };
    let names = [&first.agent, &second.agent];
    let pair = results.head_to_head.iter().find(|pair| names.contains(&&pair.agent) && names.contains(&&pair.other));
    let [own, other] = [first, second].map(|agent| match facts.metric {
        Metric::Wins => rate(agent.standing.win_rate, None)[0].clone() + " of its games won",
        _ => format!("a mean of {}", shown(false, agent.standing.mean.unwrap_or(0.0), None)[0]),
    });
    let ahead = pair.map(|pair| {
        let (share, ci) = pair.ahead(&first.agent);
        let verdict = if ci.is_some_and(|[low, _]| low > 0.5) { "" } else { ", which is no clear lead" };
        format!(" It finishes ahead of that one {} of the time{verdict}.", rate(Some(share), ci).join(" ").trim_end())
    });
    let [first, second] = [first, second].map(|agent| agent.marked().in_words());
    Some(format!("{first} comes first with {own}, and {second} second with {other}.{}", ahead.unwrap_or_default()))
}

fn seats(results: &Tournament) -> Option<String> {
    let seats = results.balance.iter().filter(|figure| figure.figure == SEATS).collect_vec();
    let ends: Vec<[f64; 2]> = seats.iter().map(|seat| seat.ci).collect::<Option<_>>()?;
    let reach = ends.iter().flatten().map(|end| end.abs()).reduce(f64::max)?;
    let clear = seats.iter().filter(|seat| seat.ci.is_some_and(|[low, high]| low * high > 0.0));
    // Of two seats, the favoured one is named.
    let size = |seat: &Figure| seat.value.abs() + 1e-9 * seat.value.signum();
    let largest = clear.max_by(|a, b| size(a).total_cmp(&size(b)));
    let percent = |share: f64| format!("{:.*}%", if share < 0.001 { 2 } else { 1 }, 100.0 * share);
    let even = 1.0 / results.players as f64;
    Some(match largest {
        _ if reach < SMALL_SHARE => format!(
            "The seats are as good as fair: none is more than {} of the wins from an even share.",
            percent(reach)
        ),
        Some(seat) => format!(
            "The seats are not level: {} wins {} of the games, where an even share is {}.",
            seat.item_name(),
            percent(even + seat.value),
            percent(even)
        ),
        None => format!(
            "No seat is clearly favoured, but these games leave room for an edge of {} of the wins.",
            percent(reach)
        ),
    })
}

/// The commonest title, and the share that does better.
pub(super) fn of_spread(of: &str, spread: &Spread) -> String {
    let Some(place) = spread.titles.iter().position_max_by_key(|title| title.games) else { return String::new() };
    let share = |share: f64, ci| rate(Some(share), ci)[0].clone();
    let commonest = &spread.titles[place];
    let higher = spread.titles[place + 1..].iter().filter(|title| title.games > 0);
    let higher = higher.map(|title| format!(", {} as {}", share(title.rate, title.rate_ci), title.name)).join("");
    format!("For {of}, {} of the games end as {}{higher}.", share(commonest.rate, None), commonest.name)
}

/// The figures that some cell clearly moves, and by enough to matter.
pub(super) fn of_sweep(sweep: &Sweep) -> Vec<String> {
    let Some(first) = sweep.cells.first() else { return Vec::new() };
    let mixed = sweep.cells.iter().any(|cell| cell.results.agents.len() > 1);
    let of_agents: &[(&str, &[&str])] = match first.results.players {
        1 => &[("mean score", &["mean"])],
        _ if mixed => &[("first agent's wins", &["win_rate"])],
        _ => &[],
    };
    let changes = COLUMNS.iter().chain(of_agents).filter_map(|(heading, names)| {
        let entries = sweep.cells.iter().filter_map(|cell| Some((cell, entry(cell, names)?)));
        let (low, high) = entries.minmax_by(|(_, a), (_, b)| a.value.total_cmp(&b.value)).into_option()?;
        let size = if high.1.is_share() { SMALL_SHARE } else { SMALL_PART * high.1.value.abs() };
        let gap = high.1.value - low.1.value;
        // The two were picked as the extremes, so their intervals must not even touch.
        let is_clear = low.1.ci.map_or(low.1.value, |ends| ends[1]) < high.1.ci.map_or(high.1.value, |ends| ends[0]);
        let is_clear = is_clear && low.1.figure == high.1.figure && first.results.deals > 1;
        let [low, high] =
            [low, high].map(|(cell, own)| format!("{} with {}", overview::cell(&own), setting(&cell.set)));
        (is_clear && gap >= size).then(|| (gap / size, format!("{}: {high}, against {low}.", capital(heading))))
    });
    let findings = changes.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, finding)| finding).take(MOST).collect_vec();
    if findings.is_empty() {
        return vec!["No cell clearly moves a figure of the first table by enough to matter.".to_owned()];
    }
    findings
}

/// A figure of the overview, or of the first agent.
fn entry(cell: &SweepResult, names: &[&str]) -> Option<Figure> {
    let own = &cell.results.agents.first()?.standing;
    let (value, ci) = match names {
        ["mean"] => (own.mean?, own.mean_ci),
        ["win_rate"] => (own.win_rate?, own.win_rate_ci),
        _ => return overview::entry(&cell.results.balance, names).cloned(),
    };
    Some(Figure { figure: names[0].to_owned(), item: None, value, ci })
}

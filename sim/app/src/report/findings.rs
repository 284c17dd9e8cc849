//! The few sentences that a tournament's report opens with. Each gives the size of its effect.

use itertools::Itertools;
use salad_play::games::Facts;
use salad_play::games::figures::catalogue::Described;
use salad_play::games::figures::overview::{self, SEATS};
use salad_stats::evidence::Evidence;
use salad_stats::numbers::{rate, shown};
use salad_stats::summary::{Figure, Metric, Spread, Tournament};

use super::chart::Mark;
use super::claims::{differ, top};

/// A smaller share of the games does not matter.
pub(super) const SMALL_SHARE: f64 = 0.01;

/// Draws are worth a sentence from this share up.
const MANY_DRAWS: f64 = 0.05;

/// The most findings that a page opens with.
pub(super) const MOST: usize = 5;

/// `results` has its best agent first.
pub(super) fn of_tournament(evidence: &Evidence, facts: &Facts, results: &Tournament) -> Vec<String> {
    let named = |name: &str| overview::entry(&results.balance, &[name]);
    let value = |figure: &Figure| figure.shown().join(" ").trim_end().to_owned();
    let spread = results.agents.first().and_then(|agent| Some((agent.marked().in_words(), agent.spread.as_ref()?)));
    let skill = named("skill").filter(|own| evidence.ask("skill", 1).side(own.value, own.ci, 0.0) > 0.0);
    let findings = [
        leader(evidence, facts, results),
        spread.map(|(name, spread)| of_spread(&name, spread)),
        seats(evidence, results),
        named("ties")
            .filter(|own| own.value >= MANY_DRAWS)
            .map(|own| format!("{} of the games are drawn.", value(own))),
        weightiest_hand(evidence, results),
        skill.map(|own| format!("Skill clearly counts: it is worth {} Elo points.", overview::cell(own))),
        named("comebacks").map(|own| format!("In {} of the games, the winner was last at halfway.", value(own))),
    ];
    findings.into_iter().flatten().take(MOST).collect()
}

fn items(results: &Tournament, name: &str) -> Vec<Mark> {
    results.balance.iter().filter(|figure| figure.figure == name).map(Mark::of).collect()
}

fn leader(evidence: &Evidence, facts: &Facts, results: &Tournament) -> Option<String> {
    let [first, second, ..] = &results.agents[..] else { return None };
    let by_wins = facts.metric == Metric::Wins;
    let [own, other] = [first, second].map(|agent| {
        let standing = &agent.standing;
        let (value, ci) =
            if by_wins { (standing.win_rate, standing.win_rate_ci) } else { (standing.mean, standing.mean_ci) };
        Some(Mark::new(agent.marked().in_words(), value?, ci))
    });
    let (own, other) = own.zip(other)?;
    let names = [&first.agent, &second.agent];
    let pair = results.head_to_head.iter().find(|pair| names.contains(&&pair.agent) && names.contains(&&pair.other));
    let ahead = pair.map(|pair| pair.ahead(&first.agent));

    // Either test may show the lead. Both are questions of the page's charts.
    let standings = evidence.ask(if by_wins { "win_rate" } else { "mean" }, results.agents.len());
    let pairs = evidence.ask("ahead_rate", results.head_to_head.len());
    let is_better = (own.value > other.value) != (facts.metric == Metric::Points);
    let is_clear = (is_better && differ(standings, &own, &other))
        || ahead.is_some_and(|(share, ci)| pairs.side(share, ci, 0.5) > 0.0);

    let verdict = match is_clear {
        true => format!("{} comes first, clearly ahead of {}.", own.name, other.name),
        false => "No agent is clearly the best.".to_owned(),
    };
    let [own_result, other_result] = [&own, &other].map(|mark| shown(by_wins, mark.value, None)[0].clone());
    let verb = if by_wins { "wins" } else { "averages" };
    let ahead = ahead.map(|(share, ci)| {
        format!(" The first finishes ahead of the second {} of the time.", rate(Some(share), ci).join(" ").trim_end())
    });
    let ahead = ahead.unwrap_or_default();
    Some(format!("{verdict} {} {verb} {own_result}, and {} {other_result}.{ahead}", own.name, other.name))
}

fn seats(evidence: &Evidence, results: &Tournament) -> Option<String> {
    let seats = items(results, SEATS);
    let question = evidence.ask_joint(SEATS, seats.len(), seats.len());
    let ends: Vec<_> = seats.iter().map(|seat| question.plausible(seat.value, seat.ci)).collect::<Option<_>>()?;
    let reach = ends.iter().flatten().map(|end| end.abs()).reduce(f64::max)?;
    let clear = seats.iter().filter(|seat| question.side(seat.value, seat.ci, 0.0) != 0.0);
    // Of two seats, the favoured one is named.
    let size = |seat: &Mark| seat.value.abs() + 1e-9 * seat.value.signum();
    let largest = clear.max_by(|a, b| size(a).total_cmp(&size(b)));
    let percent = |share: f64| format!("{:.*}%", if share < 0.001 { 2 } else { 1 }, 100.0 * share);
    let even = 1.0 / results.players as f64;
    Some(match largest {
        _ if reach < SMALL_SHARE => format!(
            "The seats are as good as fair: none is more than {} of the wins from an even share.",
            percent(reach)
        ),
        Some(seat) => format!(
            "The seats are clearly not level: {} wins {} of the games, where an even share is {}.",
            seat.name,
            percent(even + seat.value),
            percent(even)
        ),
        None => format!(
            "No seat is clearly favoured, but these games leave room for an edge of {} of the wins.",
            percent(reach.min(1.0 - even))
        ),
    })
}

fn weightiest_hand(evidence: &Evidence, results: &Tournament) -> Option<String> {
    let hands = items(results, "hand_spread");
    let (hand, rivals) = top(evidence.ask_joint("hand_spread", hands.len(), hands.len()), &hands, 1.0)?;
    let share = &rate(Some(hand.value), None)[0];
    rivals.is_empty().then(|| {
        format!("{} decides most: clearly the largest part of the spread in final scores, at {share}.", hand.name)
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

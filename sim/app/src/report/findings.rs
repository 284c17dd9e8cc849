//! The few sentences that a tournament's results open with. Each gives the size of its effect.

use itertools::Itertools;
use salad_play::games::Facts;
use salad_play::games::figures::catalogue::Described;
use salad_stats::evidence::Evidence;
use salad_stats::numbers::rate;
use salad_stats::summary::{Figure, Metric, Tournament};

use super::caveats::AgentName;
use super::claims::{differ, top};
use super::overview::{self, SEAT_WINS};
use super::phrases::{brief, with_interval};
use super::{balance, declarer, titles};
use crate::document::Mark;

/// An effect on less than this share of the games is too small to matter.
pub(super) const SMALL_SHARE: f64 = 0.01;

/// Ties get a sentence when at least this share of the games end in one.
const MANY_TIES: f64 = 0.05;

/// The most findings that a document opens with.
pub(super) const MOST: usize = 5;

/// `results` must list the best agent first.
pub(super) fn of_tournament(evidence: &Evidence, facts: &Facts, results: &Tournament) -> Vec<String> {
    let named = |name: &str| overview::entry(&results.balance, &[name]);
    let value = |figure: &Figure| with_interval(figure.shown());
    let best = results.agents.first();
    let skill = named("skill").filter(|own| evidence.ask("skill", 1).side(own.value, own.ci, 0.0) > 0.0);
    let findings = [
        leader(evidence, facts, results),
        best.and_then(|agent| titles::finding(&AgentName::of(agent).in_words(), agent.spread.as_ref()?)),
        seats(evidence, SEAT_WINS, results),
        declarer::finding(evidence, results),
        named("ties")
            .filter(|own| own.value >= MANY_TIES)
            .map(|own| format!("{} of the games end in a tie for first place.", value(own))),
        weightiest_hand(evidence, results),
        skill.map(|own| format!("Good play clearly counts. {}", overview::skill_in_words(own))),
        named("comebacks").map(|own| format!("In {} of the games, the winner was last at halfway.", value(own))),
    ];
    findings.into_iter().flatten().take(MOST).collect()
}

/// A mark for each item of one balance figure, such as each seat.
pub(super) fn items(results: &Tournament, name: &str) -> Vec<Mark> {
    results.balance.iter().filter(|figure| figure.figure == name).map(balance::mark).collect()
}

/// Whether the first agent is clearly better than the second, and by how much.
fn leader(evidence: &Evidence, facts: &Facts, results: &Tournament) -> Option<String> {
    let [first, second, ..] = &results.agents[..] else { return None };
    let by_wins = facts.metric == Metric::Wins;
    let [own, other] = [first, second].map(|agent| {
        let standing = &agent.standing;
        let (value, ci) =
            if by_wins { (standing.win_rate, standing.win_rate_ci) } else { (standing.mean, standing.mean_ci) };
        Some(Mark::new(AgentName::of(agent).in_words(), value?, ci))
    });
    let (own, other) = own.zip(other)?;
    let names = [&first.agent, &second.agent];
    let pair = results.head_to_head.iter().find(|pair| names.contains(&&pair.agent) && names.contains(&&pair.other));
    let ahead = pair.map(|pair| pair.ahead(&first.agent));

    // Either test may show the lead. The charts ask the same two questions, so they use no more of the allowance.
    let standings = evidence.ask(if by_wins { "win_rate" } else { "mean" }, results.agents.len());
    let pairs = evidence.ask("ahead_rate", results.head_to_head.len());
    let is_better = (own.value > other.value) != (facts.metric == Metric::Points);
    let is_clear = (is_better && differ(standings, &own, &other))
        || ahead.is_some_and(|(share, ci)| pairs.side(share, ci, 0.5) > 0.0);

    let verdict = match is_clear {
        true => format!("{} comes first, clearly ahead of {}.", own.name, other.name),
        false => "No agent is clearly the best.".to_owned(),
    };
    let [own_result, other_result] = [&own, &other].map(|mark| brief(by_wins, mark.value));
    let results = match by_wins {
        true => format!("{} wins {own_result} of its games, and {} {other_result}.", own.name, other.name),
        false => {
            format!("On {}, {} averages {own_result} and {} {other_result}.", facts.score.name, own.name, other.name)
        }
    };
    let ahead = ahead.map(|(share, ci)| {
        format!("The first finishes ahead of the second {} of the time.", with_interval(rate(Some(share), ci)))
    });
    Some([verdict, results].into_iter().chain(ahead).join(" "))
}

/// Whether the game is fair to every seat. A seat's figure is its share of the wins, less an even share. `asked` names
/// the question, since a page that asks it of several settings must allow for each.
pub(super) fn seats(evidence: &Evidence, asked: &str, results: &Tournament) -> Option<String> {
    let seats = items(results, SEAT_WINS);
    let question = evidence.ask_joint(asked, seats.len(), seats.len());
    let ends: Vec<_> = seats.iter().map(|seat| question.plausible(seat.value, seat.ci)).collect::<Option<_>>()?;
    // The largest edge that any seat could plausibly have.
    let reach = ends.iter().flatten().map(|end| end.abs()).reduce(f64::max)?;
    let clear = seats.iter().filter(|seat| question.side(seat.value, seat.ci, 0.0) != 0.0);
    // With two seats, both are equally far from an even share. The small extra term picks the favoured one.
    let size = |seat: &Mark| seat.value.abs() + 1e-9 * seat.value.signum();
    let largest = clear.max_by(|a, b| size(a).total_cmp(&size(b)));
    let percent = |share: f64| format!("{:.*}%", if share < 0.001 { 2 } else { 1 }, 100.0 * share);
    let even = 1.0 / results.players as f64;
    Some(match largest {
        _ if reach < SMALL_SHARE => format!(
            "The seats are as good as fair: no seat's share of the wins is more than {} from an even share.",
            percent(reach)
        ),
        Some(seat) => format!(
            "The seats are clearly unequal: {} wins {} of the games, where an even share is {}.",
            seat.name,
            percent(even + seat.value),
            percent(even)
        ),
        None => format!(
            "No seat is clearly favoured, but these games cannot rule out that a seat's share of the wins is {} from an even share.",
            percent(reach.min(1.0 - even))
        ),
    })
}

/// The hand that does most to decide the final scores, if one clearly does.
fn weightiest_hand(evidence: &Evidence, results: &Tournament) -> Option<String> {
    let hands = items(results, "hand_spread");
    let (hand, rivals) = top(evidence.ask_joint("hand_spread", hands.len(), hands.len()), &hands, 1.0)?;
    let share = brief(true, hand.value);
    rivals.is_empty().then(|| {
        format!(
            "{} decides most: it causes {share} of the variation in final scores, clearly more than any other hand.",
            hand.name
        )
    })
}

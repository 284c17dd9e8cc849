//! Turns the votes of a panel into a judgement on one topic.
//!
//! There is a finding when one player's whole interval lies beyond the threshold. Each other player then shows the
//! finding if its own value lies beyond the threshold too, since a slow player seldom has the games to prove it alone.

use itertools::Itertools;
use salad_stats::interval::by_width;
use salad_stats::numbers::rate;

use super::panel::Vote;
use super::sampling::Estimate;
use super::summary::{Answer, Finding, PlayerValue};
use super::topic::{SEATS, Side, Topic};

pub(super) enum Judgement {
    /// Each finding, with how much it matters.
    Flawed(Vec<(f64, Finding)>),
    Sound(Answer),
    Unsettled(Answer),
}

/// The judgement on a topic at a `table` of so many seats, or `None` if the game has nothing to judge on that topic.
pub(super) fn judge(topic: &Topic, votes: &[Vote], table: usize) -> Option<Judgement> {
    let by_player = votes.iter().map(|vote| vote.estimates.iter().filter(|own| own.topic.is(topic)).collect_vec());
    let by_player = by_player.filter(|estimates| !estimates.is_empty()).collect_vec();
    let all = || by_player.iter().flatten().copied();

    // Of the players that prove a flaw, the finding quotes the one that has measured it best.
    let proofs = all().filter(|own| own.is_flawed()).sorted_by(|a, b| by_width(a.ci, b.ci));
    let findings = proofs.unique_by(|own| &own.item).map(|proof| finding(proof, votes, table));
    let mut findings = findings.filter(|(_, finding)| finding.agreed || !topic.is_about_best_play()).collect_vec();
    // The seats' shares add up, so one unfair seat makes others look unfair. Only the seat furthest out is a finding.
    // With two seats both are equally far out, and the small extra term picks the favoured one.
    if topic.is(&SEATS) {
        let size = |own: &Finding| mean(&own.answer).abs() + 1e-9 * mean(&own.answer).signum();
        findings = Vec::from_iter(findings.into_iter().max_by(|(_, a), (_, b)| size(a).total_cmp(&size(b))));
    }
    if !findings.is_empty() {
        return Some(Judgement::Flawed(findings));
    }

    let is_cleared = by_player.iter().any(|estimates| estimates.iter().all(|own| own.is_sound()));
    let suspects = all().filter(|own| own.is_suspect && !topic.is_about_best_play()).collect_vec();
    let candidates = if suspects.is_empty() { by_player.first()? } else { &suspects };
    let nearest = answer(candidates.iter().max_by(|a, b| a.excess().total_cmp(&b.excess()))?, votes, table);
    Some(if is_cleared && suspects.is_empty() { Judgement::Sound(nearest) } else { Judgement::Unsettled(nearest) })
}

/// Every player's value for the same topic and item as `like`.
pub(super) fn answer(like: &Estimate, votes: &[Vote], table: usize) -> Answer {
    let values = votes.iter().filter_map(|vote| {
        let own = vote.estimates.iter().find(|own| own.topic.is(like.topic) && own.item == like.item)?;
        let is_same_side = own.topic.flawed != Side::Outside || own.value * like.value > 0.0;
        let shows = own.excess() > 0.0 && is_same_side;
        Some(PlayerValue { agent: vote.player.label.clone(), value: own.value, ci: own.ci, shows })
    });
    let topic = like.topic.name.to_owned();
    Answer { topic, item: like.item.clone(), table, threshold: like.limit, values: values.collect() }
}

fn mean(answer: &Answer) -> f64 {
    answer.values.iter().map(|own| own.value).sum::<f64>() / answer.values.len() as f64
}

fn finding(proof: &Estimate, votes: &[Vote], table: usize) -> (f64, Finding) {
    let answer = answer(proof, votes, table);
    let (showing, others): (Vec<_>, Vec<_>) = answer.values.iter().partition(|own| own.shows);
    let list = |values: &[&PlayerValue]| {
        values.iter().map(|own| format!("{} {}", own.agent, rate(Some(own.value), None)[0])).join(", ")
    };
    let agreed = showing.len() == votes.len();
    let panel = match (agreed, others.is_empty()) {
        (true, _) => format!("The panel agrees: {}.", list(&showing)),
        (false, true) => format!("It came up only for some players: {}.", list(&showing)),
        (false, false) => {
            format!("It depends on who plays. It shows for {}, and not for {}.", list(&showing), list(&others))
        }
    };
    let text = format!("{} {panel}", proof.topic.describe(proof.item.as_deref(), proof.value, proof.ci));
    // A flaw matters in proportion to the players that meet it.
    let harm = showing.iter().map(|own| proof.topic.harm(own.value, proof.limit)).sum::<f64>() / votes.len() as f64;
    (harm, Finding { answer, agreed, text, cure: None })
}

//! The document of a training run.
//!
//! Training goes in rounds: the model plays some games, and then learns from them. A step is one decision learned
//! from. Now and then the model is evaluated against a fixed opponent, which gives one [`Point`] of the curve.

use salad_base::text::grouped;
use salad_play::games::Facts;
use salad_stats::evidence::Evidence;
use salad_stats::summary::Interval;
use salad_studies::training::{Point, RoundStats};

use super::claims::differ;
use super::phrases::{axis_name, brief};
use crate::document::{Chart, Document, Mark, Plot, Section, Series};

/// The most rounds that a chart shows.
const MOST_ROUNDS: usize = 60;

/// `had_init` is whether training started from a trained model, and `deals` is the size of each evaluation.
pub(super) fn document(
    facts: &Facts,
    opponent: &str,
    had_init: bool,
    deals: u64,
    curve: &[Point],
    rounds: &[RoundStats],
) -> Document {
    // An untrained model is so far off that it would flatten the rest of the curve.
    let charted = if curve.len() > 2 && !had_init { &curve[1..] } else { curve };
    let mut sections = Vec::new();
    let mut findings = Vec::new();
    if let (Some(first), Some(best)) = (curve.first(), curve.iter().rfind(|point| point.best)) {
        // The saved model is the best of all the evaluations, so every one of them counts as a test.
        let question = Evidence::new(deals, 1).ask("gain", curve.len());
        let [start, saved] = [first, best].map(|point| Mark::new("", point.mean, point.interval()));
        let verdict = match differ(question, &start, &saved) && best.lead(best.mean, first.mean) > 0.0 {
            true => "Training clearly improved the model.",
            false => "No gain from training is clear: luck could explain the difference from the start.",
        };
        let (start, steps, [saved, opponents]) =
            (brief(best.is_share(), first.mean), grouped(best.steps), best.shown());
        let size = format!(
            "From {start} at the start, the saved model reached {saved} after {steps} steps, while {opponent} had \
             {opponents}. It was picked as the best on these same deals, so judge it on a fresh seed."
        );
        findings = vec![verdict.to_owned(), size];

        let model = charted.iter().map(|point| (point.steps, point.mean, point.interval()));
        let opponents = charted.iter().map(|point| (point.steps, point.opponents_mean(), None));
        let series = vec![line("the model", model), line(&format!("{opponent}, in the same games"), opponents)];
        let metric = best.metric.split('_').collect::<Vec<_>>().join(" ");
        let chart = by_steps(series, &axis_name(&metric, best.lower_is_better()), best.is_share());
        let section = Section::new(format!("Against {opponent}")).chart(chart);
        sections.push(section.say("Each point is an evaluation, on the same deals."));
    }

    let entropy = line("entropy", charted.iter().filter_map(|point| Some((point.steps, point.entropy?, None))));
    let by_round = |axis: &str, figure: fn(&RoundStats) -> Option<f64>| {
        let some = rounds.iter().step_by(rounds.len().div_ceil(MOST_ROUNDS).max(1));
        by_steps(vec![line(axis, some.filter_map(|round| Some((round.steps, figure(round)?, None))))], axis, false)
    };
    sections.extend([
        Section::new("How varied its moves were")
            .chart(by_steps(vec![entropy], "nats", false))
            .say("This is the mean entropy of the moves in the round before each evaluation.")
            .say("At 0, the model would always make the same move in a position."),
        Section::new("How much each round changed the model")
            .chart(by_round("KL divergence, in nats", |round| Some(round.kl)))
            .say("This compares the policy that played a round's games with the policy that learned from them.")
            .say("A jump means too large a step."),
        Section::new("How well it predicted its results")
            .chart(by_round("squared error", |round| round.value_loss))
            .say("This is each round's loss for the critic, the part of the model that predicts how a game will end."),
    ]);

    let (steps, minutes) = curve.last().map_or((0, 0.0), |last| (last.steps, last.seconds / 60.0));
    let method = vec![
        format!(
            "{} steps in {minutes:.1} minutes. A step is one decision that the model made in training.",
            grouped(steps)
        ),
        "Brackets hold 95% intervals, on deals that training never saw.".to_owned(),
    ];
    Document { title: format!("Training for {}", facts.title), method, findings, sections, ..Document::default() }
}

/// One line of a chart, from the steps, the value and the interval of each point.
fn line(name: &str, points: impl Iterator<Item = (u64, f64, Option<Interval>)>) -> Series {
    let point = |(steps, value, ci)| (steps as f64, Mark::new(format!("{} steps", grouped(steps)), value, ci));
    (name.to_owned(), points.map(point).collect())
}

fn by_steps(series: Vec<Series>, axis: &str, is_share: bool) -> Chart {
    Chart::new(Plot::Lines { series, along: "steps", ticks: Vec::new() }, axis, is_share)
}

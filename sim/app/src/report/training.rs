//! The page of a training run.

use salad_base::text::grouped;
use salad_play::games::Facts;
use salad_stats::evidence::Evidence;
use salad_stats::numbers::shown;
use salad_studies::training::{Point, Round};

use super::chart::{Chart, Estimate, Mark, Plot};
use super::claims::differ;
use super::page::{Page, Section};

/// The most rounds that a chart shows.
const MARKS: usize = 60;

type OfRound = fn(&Round) -> Option<f64>;

/// A heading, an axis, a sentence and a figure.
const BY_ROUND: [(&str, &str, &str, OfRound); 2] = [
    (
        "How far each round moved it",
        "KL divergence, in nats",
        "From the policy that played a round's games to the one that learned from them. A jump means too large a step.",
        |round| Some(round.kl),
    ),
    ("How well its critic foresaw", "squared error", "The critic's loss in each round.", |round| round.value_loss),
];

pub(super) fn page(
    facts: &Facts,
    opponent: &str,
    had_init: bool,
    deals: u64,
    curve: &[Point],
    rounds: &[Round],
) -> Page {
    // An untrained model is so far off that it would flatten the rest of the curve.
    let charted = if curve.len() > 2 && !had_init { &curve[1..] } else { curve };
    let line = |name: &str, figure: fn(&Point) -> Estimate| {
        let mark = |point: &Point| {
            figure(point).map(|(value, ci)| Mark::new(format!("{} steps", grouped(point.steps)), value, ci))
        };
        (name.to_owned(), charted.iter().filter_map(|point| Some((point.steps as f64, mark(point)?))).collect())
    };
    let chart = |series, axis: &str, share| Chart {
        plot: Plot::Lines { series, along: "steps", ticks: Vec::new() },
        axis: axis.to_owned(),
        share,
        par: None,
    };

    let mut sections = Vec::new();
    let mut findings = Vec::new();
    if let (Some(first), Some(best)) = (curve.first(), curve.iter().rfind(|point| point.best)) {
        let share = best.is_share();
        let metric = best.metric.replace('_', " ");
        let sentence = format!(
            "From {} at the start, the saved model reached {} after {} steps, while {opponent} had {}. It was picked as the \
             best on these same deals, so judge it on a fresh seed.",
            shown(share, first.mean, None)[0],
            best.shown()[0],
            grouped(best.steps),
            best.shown()[1],
        );
        let series = vec![
            line("the model", |point| Some((point.mean, point.interval()))),
            line(&format!("{opponent}, in the same games"), |point| Some((point.opponents_mean(), None))),
        ];
        let axis = metric + if best.lower_is_better() { " (fewer is better)" } else { "" };
        // The saved model is the best of all the evaluations, so every one of them counts as a test.
        let question = Evidence::new(deals, 1).ask("gain", curve.len());
        let [start, saved] = [first, best].map(|point| Mark::new("", point.mean, point.interval()));
        let verdict = match differ(question, &start, &saved) && best.lead(best.mean, first.mean) > 0.0 {
            true => "Training clearly improved the model.",
            false => "No gain from training is clear: luck could explain the difference from the start.",
        };
        findings.extend([verdict.to_owned(), sentence]);
        let sentence = "Each point is an evaluation, on the same deals.".to_owned();
        sections.push(Section::new(format!("Against {opponent}"), chart(series, &axis, share), sentence));
    }
    let entropy = chart(vec![line("entropy", |point| Some((point.entropy?, None)))], "nats", false);
    let sentence =
        "The mean entropy of the moves in the round before each evaluation. At 0, it would never try a second move.";
    sections.push(Section::new("How open its choices were", entropy, sentence.to_owned()));
    for (heading, axis, sentence, figure) in BY_ROUND {
        let mark = |round: &Round| {
            Some((round.steps as f64, Mark::new(format!("{} steps", grouped(round.steps)), figure(round)?, None)))
        };
        let marks: Vec<_> = rounds.iter().step_by(rounds.len().div_ceil(MARKS).max(1)).filter_map(mark).collect();
        if !marks.is_empty() {
            sections.push(Section::new(
                heading,
                chart(vec![(axis.to_owned(), marks)], axis, false),
                sentence.to_owned(),
            ));
        }
    }

    let (steps, minutes) = curve.last().map_or((0, 0.0), |last| (last.steps, last.seconds / 60.0));
    let about = format!(
        "{} steps in {minutes:.1} minutes. Bars are 95% intervals, on deals that training never saw.",
        grouped(steps)
    );
    Page { title: format!("Training for {}", facts.title), about, findings, sections, ..Page::default() }
}

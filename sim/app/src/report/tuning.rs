//! The page of a tuning.

use itertools::Itertools;
use salad_play::games::Facts;
use salad_play::games::figures::catalogue::Described;
use salad_studies::tune::goal::{Reading, Relation};
use salad_studies::tune::summary::{Trial, Tuning};

use super::chart::{Chart, Mark, Plot};
use super::page::{Page, Section};
use super::tournament::INTERVALS;

pub(super) fn page(facts: &Facts, tuning: &Tuning) -> Page {
    let Tuning { before, best, .. } = tuning;
    let sentence = "Before is the unchanged rules, on the same deals.";
    let mut sections = vec![Section::table("The goals", tuning.goals_table(before, best), sentence)];
    let targets = best.figures.iter().filter(|reading| reading.relation == Relation::Near).collect_vec();
    sections
        .extend(targets.chunk_by(|a, b| a.figure.figure == b.figure.figure).map(|readings| chart(before, readings)));
    if let [before, best] = &tuning.checks[..] {
        let sentence = "These agents had no part in the search.";
        sections.push(Section::table("With the agents of the check", tuning.goals_table(before, best), sentence));
    }
    if !tuning.alternatives.is_empty() {
        let sentence = "Each goal has its worst figure, on the same fresh deals.";
        sections.push(Section::table("The nearest trade-offs", tuning.trade_offs_table(), sentence));
    }
    sections.push(Section::overview("What else changes", tuning.overview()));
    let foods = best.foods.chunks(12).map(|foods| vec![foods.join("; ")]);
    sections.push(Section::table("The deck", [vec!["foods".to_owned()]].into_iter().chain(foods).collect(), ""));
    Page {
        title: format!("Tuning {}", facts.title),
        findings: tuning.findings(),
        about: format!("{} {INTERVALS}", tuning.method()),
        sections,
        ..Page::default()
    }
}

/// One figure's targets, before and with the best.
fn chart(before: &Trial, readings: &[&Reading]) -> Section {
    let first = readings[0];
    let items_differ = !readings.iter().map(|own| &own.figure.item).all_equal();
    let marks = readings.iter().flat_map(|&best| {
        let item = Some(best.figure.item_name()).filter(|_| items_differ || best.setting.is_none());
        let name = item.into_iter().chain(best.setting.clone()).filter(|part| !part.is_empty()).collect_vec();
        let pair = [("best", Some(best)), ("before", before.like(best))].into_iter().enumerate().rev();
        pair.filter_map(move |(series, (when, own))| {
            let name = name.iter().map(String::as_str).chain([when]).join(", ");
            own.map(|own| Mark { series, beside: Some(own.wanted), ..Mark::new(name, own.figure.value, own.figure.ci) })
        })
    });
    let plot = Plot::Bars { marks: marks.collect(), key: vec!["best".to_owned(), "before".to_owned()] };
    let chart = Chart { plot, axis: first.figure.figure.clone(), share: first.figure.is_share(), par: None };
    let met = readings.iter().filter(|reading| reading.met).count();
    let sentence = format!("The upright strokes are the targets. The best meets {met} of {}.", readings.len());
    Section::new(format!("Before and after: {}", first.figure.title().to_lowercase()), chart, sentence)
}

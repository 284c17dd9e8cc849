//! The sections on a game's balance. The summary's intervals for one figure's items already hold together.

use itertools::Itertools;

use super::chart::{Chart, Mark, Plot, Series};
use super::claims::{against, extreme};
use super::page::Section;
use crate::games::Facts;
use crate::games::figures::{About, ItemLayout, Sentence, Spot};
use crate::stats::numbers::shown;
use crate::stats::summary::{Figure, Tournament};

pub(super) fn sections(facts: &Facts, results: &Tournament) -> Vec<Section> {
    let (single, listed): (Vec<&Figure>, Vec<&Figure>) =
        results.balance.iter().partition(|figure| figure.item.is_none());
    let rows = single.iter().map(|figure| vec![figure.title().to_owned(), figure.shown().join(" ")]);
    let mut sections = vec![Section {
        title: "The game at a glance".to_owned(),
        chart: None,
        sentence: "Like every figure below, these describe the game as these agents play it.".to_owned(),
        table: [vec![String::new(), "estimate".to_owned()]].into_iter().chain(rows).collect(),
    }];
    for figures in listed.chunk_by(|a, b| a.figure == b.figure) {
        let Some(about @ About { chart: Some(chart), .. }) = figures[0].about() else { continue };
        let axis = chart.axis.unwrap_or(facts.score.name);
        let dots = |marks: Vec<Mark>| {
            let (par, sentence) = claim(chart.sentence, results, &marks);
            Section::dots(about.title, axis, about.share, par, marks, sentence)
        };
        let marks = figures.iter().map(|figure| Mark::new(figure.item_name(), figure.value, figure.ci));
        match chart.layout {
            ItemLayout::Rows => sections.push(dots(marks.collect())),
            ItemLayout::Ranked => sections.push(dots(marks.sorted_by(|a, b| b.value.total_cmp(&a.value)).collect())),
            ItemLayout::Panels { along, ticks, unit, locate } => {
                let spots = figures.iter().filter_map(|figure| {
                    let spot = locate(figure.item.as_deref()?)?;
                    let mark = Mark::new(spot.name, figure.value, figure.ci);
                    Some((spot, mark))
                });
                for panel in spots.collect_vec().chunk_by(|(a, _), (b, _)| a.panel == b.panel) {
                    let marks = panel.iter().map(|(_, mark)| mark.clone()).collect_vec();
                    let (par, sentence) = claim(chart.sentence, results, &marks);
                    let plot = Plot::Lines {
                        series: lines(panel),
                        along,
                        ticks: ticks.iter().map(ToString::to_string).collect(),
                    };
                    let [low, high] = range(&marks);
                    sections.push(Section::new(
                        format!("{}: {}", about.title, panel[0].0.panel),
                        Chart { plot, axis: axis.to_owned(), share: about.share, par },
                        format!("The estimates run from {low} to {high} {unit}. {sentence}"),
                    ));
                }
            }
        }
    }
    sections
}

/// The value that would mean no effect, if there is one, and what the marks show.
fn claim(sentence: Sentence, results: &Tournament, marks: &[Mark]) -> (Option<f64>, String) {
    match sentence {
        Sentence::Against { par, words } => (Some(par(results)), against(marks, par(results), words)),
        Sentence::Greatest { lead, gloss } => {
            (None, format!("{} {gloss}", extreme(marks, 1.0, lead)).trim_end().to_owned())
        }
    }
}

fn lines(panel: &[(Spot<'_>, Mark)]) -> Vec<Series> {
    let lines = panel.chunk_by(|(a, _), (b, _)| a.line == b.line);
    let points = |line: &[(Spot<'_>, Mark)]| line.iter().map(|(spot, mark)| (spot.tick as f64, mark.clone())).collect();
    lines.map(|line| (line[0].0.line.to_owned(), points(line))).collect()
}

/// The lowest and the highest value, as text. They lie on either side of 0.
fn range(marks: &[Mark]) -> [String; 2] {
    let reach = |sign: f64| marks.iter().map(|mark| sign * mark.value).fold(0.0, f64::max) * sign;
    [-1.0, 1.0].map(|sign| shown(false, reach(sign), None)[0].clone())
}

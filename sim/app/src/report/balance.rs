//! The sections on a game's balance. The summary's intervals for one figure's items already hold together.

use itertools::Itertools;
use salad_play::games::Facts;
use salad_play::games::figures::catalogue::Described;
use salad_play::games::figures::{About, ItemLayout, Sentence};
use salad_play::games::narration::title;
use salad_stats::evidence::{Evidence, Question};
use salad_stats::numbers::shown;
use salad_stats::summary::{Figure, Tournament};

use super::chart::{Chart, Mark, Plot, Series, score_axis};
use super::claims::{against, extreme};
use super::page::Section;
use super::rules::Pools;

pub(super) fn sections(evidence: &Evidence, facts: &Facts, results: &Tournament, pools: &Pools) -> Vec<Section> {
    let (single, listed): (Vec<&Figure>, Vec<&Figure>) =
        results.balance.iter().partition(|figure| figure.item.is_none());
    let rows = single.iter().map(|figure| vec![figure.title().to_owned(), figure.shown().join(" ")]);
    let table = [vec![String::new(), "estimate".to_owned()]].into_iter().chain(rows).collect();
    let sentence = "Like every figure below, these describe the game as these agents play it.";
    let mut sections = vec![Section::table("The game at a glance", table, sentence)];
    for figures in listed.chunk_by(|a, b| a.figure == b.figure) {
        let Some(about @ About { chart: Some(chart), .. }) = figures[0].about() else { continue };
        let axis = &chart.axis.map_or_else(|| score_axis(facts), str::to_owned);
        let question = evidence.ask_joint(about.name, figures.len(), figures.len());
        let dots = |marks: Vec<Mark>| {
            let (par, sentence) = claim(question, chart.sentence, about.share, results, &marks);
            Section::dots(about.title, axis, about.share, par, marks, sentence)
        };
        let marks = figures.iter().map(|figure| Mark::of(figure));
        match chart.layout {
            ItemLayout::Rows => sections.push(dots(marks.collect())),
            ItemLayout::Ranked => sections.push(dots(marks.sorted_by(|a, b| b.value.total_cmp(&a.value)).collect())),
            ItemLayout::Panels { along, ticks, unit, locate } => {
                let spots = figures.iter().filter_map(|figure| {
                    let item = figure.item.as_deref()?;
                    let spot = locate(item)?;
                    let (name, line) = pools.get(item).map_or((spot.name, spot.line), |pool| (&pool.name, &pool.line));
                    Some(Point {
                        panel: spot.panel,
                        line,
                        tick: spot.tick,
                        mark: Mark::new(name, figure.value, figure.ci),
                    })
                });
                for panel in spots.collect_vec().chunk_by(|a, b| a.panel == b.panel) {
                    let series = lines(panel);
                    let marks =
                        series.iter().flat_map(|(_, points)| points).map(|(_, mark)| mark.clone()).collect_vec();
                    let (par, sentence) = claim(question, chart.sentence, about.share, results, &marks);
                    let plot = Plot::Lines { series, along, ticks: ticks.iter().map(ToString::to_string).collect() };
                    let [low, high] = range(&marks);
                    sections.push(Section::new(
                        format!("{}: {}", about.title, title(panel[0].panel)),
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
fn claim(
    question: Question,
    sentence: Sentence,
    share: bool,
    results: &Tournament,
    marks: &[Mark],
) -> (Option<f64>, String) {
    match sentence {
        Sentence::Against { par, words } => (Some(par(results)), against(question, marks, share, par(results), words)),
        Sentence::Greatest { lead, gloss } => {
            (None, format!("{} {gloss}", extreme(question, marks, share, 1.0, lead)).trim_end().to_owned())
        }
    }
}

struct Point<'a> {
    panel: &'a str,
    line: &'a str,
    tick: usize,
    mark: Mark,
}

fn lines(panel: &[Point<'_>]) -> Vec<Series> {
    let lines = panel.iter().map(|point| point.line).unique().map(|line| {
        let points = panel.iter().filter(|point| point.line == line).sorted_by_key(|point| point.tick).collect_vec();
        let pools = points.chunk_by(|a, b| a.tick == b.tick);
        (line.to_owned(), pools.map(|pool| (pool[0].tick as f64, pooled(pool))).collect())
    });
    lines.collect()
}

/// The mean of some items. Where all of their intervals hold, so does the mean of those.
fn pooled(pool: &[&Point<'_>]) -> Mark {
    let mean = |of: &dyn Fn(&Mark) -> Option<f64>| {
        Some(pool.iter().map(|point| of(&point.mark)).sum::<Option<f64>>()? / pool.len() as f64)
    };
    let [low, high] = [0, 1].map(|end| mean(&|mark| Some(mark.ci?[end])));
    Mark::new(&pool[0].mark.name, mean(&|mark| Some(mark.value)).unwrap_or(0.0), low.zip(high).map(Into::into))
}

/// The lowest and the highest value, as text. They lie on either side of 0.
fn range(marks: &[Mark]) -> [String; 2] {
    let reach = |sign: f64| marks.iter().map(|mark| sign * mark.value).fold(0.0, f64::max) * sign;
    [-1.0, 1.0].map(|sign| shown(false, reach(sign), None)[0].clone())
}

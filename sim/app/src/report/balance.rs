//! The sections on a game's balance, such as which seats are favoured and what each card costs.
//!
//! A figure may have items: `seat_wins` has one for each seat. The summary's intervals for the items of one figure
//! already hold all at once, which is why questions about them use `ask_joint`.

use itertools::Itertools;
use salad_play::games::Facts;
use salad_play::games::figures::catalogue::Described;
use salad_play::games::figures::{About, ItemLayout, Sentence};
use salad_play::games::narration::title;
use salad_stats::evidence::Evidence;
use salad_stats::summary::{Figure, Tournament};

use super::claims::{against, extreme, of_seats};
use super::overview;
use super::phrases::{brief, score_axis};
use super::rules::Pools;
use crate::document::{Chart, DataTable, Entry, Mark, Plot, Section, Series, row};

/// The mark for one item of a figure, such as one seat.
pub(super) fn mark(figure: &Figure) -> Mark {
    Mark::new(figure.item_name(), figure.value, figure.ci)
}

/// One table of the figures that have no items, and then the charts of those that do.
pub(super) fn sections(evidence: &Evidence, facts: &Facts, results: &Tournament, pools: &Pools) -> Vec<Section> {
    let mut sections = vec![at_a_glance(&results.balance)];
    for figures in results.balance.chunk_by(|a, b| a.figure == b.figure) {
        let Some(about @ About { chart: Some(chart), .. }) = figures[0].about() else { continue };
        let axis = chart.axis.map_or_else(|| score_axis(facts), str::to_owned);
        let question = evidence.ask_joint(about.name, figures.len(), figures.len());
        let described = |section: Section, marks: &[Mark], plot: Plot| {
            let (baseline, section) = match chart.sentence {
                Sentence::Seats => (Some(0.0), section.say(of_seats(question, marks, about.share, facts))),
                Sentence::Against { par, words } => {
                    (Some(par(results)), section.say(against(question, marks, about.share, par(results), words)))
                }
                Sentence::Greatest { lead, gloss } => {
                    (None, section.say(extreme(question, marks, about.share, 1.0, lead)).say(gloss))
                }
            };
            section.chart(Chart::new(plot, &axis, about.share).baseline(baseline))
        };
        let dots = |marks: Vec<Mark>| described(Section::new(about.title), &marks, Plot::Dots(marks.clone()));
        let marks = figures.iter().map(mark);
        match chart.layout {
            ItemLayout::Rows => sections.push(dots(marks.collect())),
            ItemLayout::Ranked => sections.push(dots(marks.sorted_by(|a, b| b.value.total_cmp(&a.value)).collect())),
            ItemLayout::Panels { along, ticks, unit, locate } => {
                let points = figures.iter().filter_map(|figure| {
                    let item = figure.item.as_deref()?;
                    let spot = locate(item)?;
                    let (name, line) = pools.get(item).map_or((spot.name, spot.line), |pool| (&pool.name, &pool.line));
                    let mark = Mark::new(name, figure.value, figure.ci);
                    Some(PanelPoint { panel: spot.panel, line, tick: spot.tick, mark })
                });
                for panel in points.collect_vec().chunk_by(|a, b| a.panel == b.panel) {
                    let series = lines(panel);
                    let marks =
                        series.iter().flat_map(|(_, points)| points).map(|(_, mark)| mark.clone()).collect_vec();
                    let [low, high] = range(&marks);
                    let section = Section::new(format!("{}: {}", about.title, title(panel[0].panel)))
                        .say(format!("The estimates run from {low} to {high} {unit}."));
                    let plot = Plot::Lines { series, along, ticks: ticks.iter().map(ToString::to_string).collect() };
                    sections.push(described(section, &marks, plot));
                }
            }
        }
    }
    sections
}

fn at_a_glance(figures: &[Figure]) -> Section {
    let rows = figures.iter().filter_map(|figure| {
        let name = match (figure.figure.as_str(), figure.item.as_deref()) {
            (_, None) => figure.title().to_owned(),
            ("result_from", Some(source @ ("deal" | "player"))) => format!("Variation in results due to the {source}"),
            _ => return None,
        };
        Some(row(name, [Entry::Estimate(figure.shown())]))
    });
    let is_noise = figures.iter().any(|figure| figure.figure == "result_from" && figure.value < 0.0);
    Section::new("The game at a glance")
        .table(DataTable::new(["figure", "estimate"], rows))
        .say(overview::entry(figures, &["skill"]).map(overview::skill_in_words).unwrap_or_default())
        .say(if is_noise { "A share below 0 is due to chance, and means that the true share is small." } else { "" })
        .say("Every figure describes the game as these agents play it.")
}

/// One item in a set of line charts. For a card, the panel is the hand, the line its suit and the tick its rank.
struct PanelPoint<'a> {
    panel: &'a str,
    line: &'a str,
    tick: usize,
    mark: Mark,
}

/// The lines of one panel. Items that fall on the same line and tick are shown as their mean.
fn lines(panel: &[PanelPoint<'_>]) -> Vec<Series> {
    let lines = panel.iter().map(|point| point.line).unique().map(|line| {
        let points = panel.iter().filter(|point| point.line == line).sorted_by_key(|point| point.tick).collect_vec();
        let pools = points.chunk_by(|a, b| a.tick == b.tick);
        (line.to_owned(), pools.map(|pool| (pool[0].tick as f64, pooled(pool))).collect())
    });
    lines.collect()
}

/// The mean of some items. If every item's interval holds, the mean of their intervals holds too.
fn pooled(pool: &[&PanelPoint<'_>]) -> Mark {
    let mean = |of: &dyn Fn(&Mark) -> Option<f64>| {
        Some(pool.iter().map(|point| of(&point.mark)).sum::<Option<f64>>()? / pool.len() as f64)
    };
    let [low, high] = [0, 1].map(|end| mean(&|mark| Some(mark.ci?[end])));
    Mark::new(&pool[0].mark.name, mean(&|mark| Some(mark.value)).unwrap_or(0.0), low.zip(high).map(Into::into))
}

/// The lowest and the highest value, as text. They lie on either side of 0.
fn range(marks: &[Mark]) -> [String; 2] {
    let reach = |sign: f64| marks.iter().map(|mark| sign * mark.value).fold(0.0, f64::max) * sign;
    [-1.0, 1.0].map(|sign| brief(false, reach(sign)))
}

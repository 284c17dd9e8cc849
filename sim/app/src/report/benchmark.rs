//! The document of `salad benchmark`: one score, and a row for each task.

use itertools::Itertools;
use salad_base::text::{counted, grouped};
use salad_stats::numbers::estimate;
use salad_studies::benchmark::{Score, Scorecard};

use super::caveats::AgentName;
use super::phrases::with_interval;
use crate::document::{DataTable, Document, Entry, Section, row};

pub(crate) fn document(card: &Scorecard) -> Document {
    let shown = |own: Score| estimate(Some(own.score), Some(own.ci).filter(|[low, high]| low < high), 3);
    let agent = AgentName::new(&card.agent, card.sees, card.could_remember).in_words();
    let suite = match card.complete {
        true => card.suite.to_owned(),
        false => format!("{} of {}, and not on the whole suite", counted(card.tasks.len(), "task"), card.suite),
    };
    let mut findings = vec![format!("{agent} scores {} on {suite}.", with_interval(shown(card.overall)))];
    if let Some((presets, unseen)) = card.presets.zip(card.unseen) {
        let [presets, unseen] = [presets, unseen].map(|own| with_interval(shown(own)));
        findings.push(format!(
            "It scores {presets} on the printed game and the presets, and {unseen} on the unseen rules."
        ));
    }
    let unplayable = card.tasks.iter().filter_map(|task| Some((&task.name, task.unplayable.as_ref()?))).collect_vec();
    findings.extend(unplayable.first().map(|(name, why)| {
        format!("Its model cannot play {}, which count as 0. In {name}, {why}.", counted(unplayable.len(), "task"))
    }));
    let rows = card.tasks.iter().map(|task| {
        let score = if task.unplayable.is_some() { Entry::number("-") } else { Entry::Estimate(shown(task.score)) };
        row(&task.name, [Entry::number(task.players), Entry::number(grouped(task.games)), score])
    });
    let method = "The agent has one seat, and the suite's frozen opponent has the others. A score of 0 is random play, and 1 \
                  is level with that opponent. Brackets hold 95% intervals over deals.";
    Document {
        title: format!("The benchmark {}", card.suite),
        method: vec![method.to_owned()],
        findings,
        sections: vec![Section::new("Each task").table(DataTable::new(["task", "players", "games", "score"], rows))],
        ..Document::default()
    }
}

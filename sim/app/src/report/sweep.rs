//! The page of a sweep: each figure in every cell, and which cells clearly differ from the first.

use itertools::Itertools;
use salad_base::text::counted;
use salad_play::games::Facts;
use salad_play::games::figures::catalogue::Described;
use salad_play::games::figures::overview::{self, SEATS};
use salad_play::games::figures::{About, catalogue};
use salad_runs::store::figures_csv;
use salad_stats::evidence::{Evidence, Question};
use salad_stats::numbers::{setting, shown};
use salad_stats::summary::{Figure, Sweep, SweepResult};

use super::chart::Mark;
use super::claims::against;
use super::findings::{MOST, SMALL_SHARE};
use super::page::{Page, Section};
use super::tournament::INTERVALS;

/// A change of less than this part of a mean does not matter.
const SMALL_PART: f64 = 0.03;

/// A change has no interval when it was the same in every deal. Over this many deals, that cannot be luck.
const CONSTANT_DEALS: u64 = 30;

/// The figures that belong to an agent. The rest belong to the game.
const OF_AGENTS: [&str; 3] = ["mean", "win_rate", "loss_rate"];

pub(super) fn page(facts: &Facts, sweep: &Sweep) -> Page {
    let (sweep, long_values) = &sweep.with_short_values();
    let Some(first) = sweep.cells.first() else {
        return Page { title: "An empty sweep".to_owned(), ..Page::default() };
    };
    let deals = first.results.deals;
    // When one agent holds every seat, the table fixes its wins and losses, and in some games its mean too.
    let alone = sweep.cells.iter().all(|cell| cell.results.agents.len() == 1);
    let is_fixed = |name: &str| match name {
        "mean" => alone && facts.score.fixed_total,
        _ => OF_AGENTS.contains(&name) && (alone || first.results.players == 1),
    };
    let charted = catalogue::ALL.iter().filter(|about| about.in_sweeps.is_some() && !is_fixed(about.name));
    let charted = charted.sorted_by_key(|about| about.in_sweeps).map(|about| Varied::new(about, sweep)).collect_vec();
    let (charts, findings): (Vec<_>, Vec<_>) = Evidence::weigh(deals, |evidence| {
        let shown = charted.iter().filter(|varied| !varied.rows.is_empty());
        shown.map(|varied| (varied.section(evidence, facts), varied.finding(evidence, facts))).unzip()
    });
    let findings =
        findings.into_iter().flatten().sorted_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(std::cmp::Ordering::Equal));
    let mut findings = findings.map(|(_, finding)| finding).take(MOST).collect_vec();
    if findings.is_empty() {
        findings.push("No cell clearly differs from the first by enough to matter.".to_owned());
    }

    let settings = sweep.cells.iter().map(|cell| (setting(&cell.set), &cell.results.balance[..])).collect_vec();
    let long_values = ["long values"].into_iter().chain(long_values.iter().map(String::as_str));
    let mut sections = vec![
        Section::overview("Each cell at a glance", overview::table("cell", &settings)),
        Section::table("The values that go by a number", long_values.map(|line| vec![line.to_owned()]).collect(), ""),
    ];
    sections.extend(charts);
    let about = format!(
        "{} and {}, all on the same {}, seed {}. Every number is in figures.csv. {INTERVALS} Cells are compared deal by \
         deal, so a change can be clear even where two bars overlap.",
        counted(sweep.cells.len(), "cell"),
        counted(sweep.games, "game"),
        counted(deals, "deal"),
        sweep.seed
    );
    let title = format!("{} sweep over {}", facts.title, first.set.keys().join(", "));
    Page { title, findings, about, sections, ..Page::default() }
}

/// One figure in every cell that has it.
struct Varied<'a> {
    about: &'static About,
    first: &'a SweepResult,
    /// The cells of one item, such as one seat, are next to each other.
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    cell: &'a SweepResult,
    /// The agent, seat or hand that the figure is of, if any.
    item: String,
    /// The figure's value, named for its item and its cell.
    mark: Mark,
    /// That value less the first cell's.
    change: Option<&'a Figure>,
}

impl<'a> Varied<'a> {
    fn new(about: &'static About, sweep: &'a Sweep) -> Self {
        let rows = sweep.cells.iter().flat_map(|cell| {
            let figures = figures_csv::figures(&cell.results).into_iter().filter(|own| own.figure == about.name);
            figures.enumerate().map(move |(place, own)| {
                let mut agents = cell.results.agents.iter().filter(|_| OF_AGENTS.contains(&about.name));
                let agent = agents.find(|agent| own.item.as_ref() == Some(&agent.agent));
                let item = agent.map_or_else(|| own.item_name(), |agent| agent.marked().in_words());
                let name = [&item, &setting(&cell.set)].into_iter().filter(|part| !part.is_empty()).join(" with ");
                let change = cell.differences.iter().find(|other| other.figure == own.figure && other.item == own.item);
                Row { cell, item, mark: Mark { series: place, ..Mark::new(name, own.value, own.ci) }, change }
            })
        });
        Self { about, first: &sweep.cells[0], rows: rows.sorted_by_key(|row| row.mark.series).collect() }
    }

    /// Each row that has a change from the first cell, with that change.
    fn changes(&self) -> impl Iterator<Item = (&Row<'a>, Mark)> {
        self.rows.iter().filter_map(|row| {
            let &Figure { value, ci, .. } = row.change?;
            // The two ends allow for rounding.
            let constant = (self.first.results.deals >= CONSTANT_DEALS).then_some([value - 1e-9, value + 1e-9]);
            Some((row, Mark::new(&row.mark.name, value, ci.or(constant))))
        })
    }

    fn question(&self, evidence: &Evidence) -> Question {
        evidence.ask(self.about.name, self.changes().count())
    }

    /// A sentence on whether more or less of the figure is good.
    fn direction(&self, facts: &Facts) -> &'static str {
        match self.about.name {
            "mean" if facts.lowest_wins() => "Fewer points are better for an agent.",
            "mean" => "A higher score is better for an agent.",
            _ => self.about.direction,
        }
    }

    fn section(&self, evidence: &Evidence, facts: &Facts) -> Section {
        let About { name, title, share, .. } = *self.about;
        let marks = self.rows.iter().map(|row| row.mark.clone()).collect_vec();
        let changes = self.changes().map(|(_, change)| change).collect_vec();
        let first = setting(&self.first.set);
        let [higher, lower] =
            ["higher", "lower"].map(|side| format!("Clearly {side} than with {first}, by the amount in brackets"));
        let words = [&higher, &lower, "No cell clearly differs from the first."];
        let mut sentences = vec![match changes.is_empty() {
            true => "The run has no changes from its first cell for this figure.".to_owned(),
            false => against(self.question(evidence), &changes, share, 0.0, words),
        }];
        if name == SEATS {
            // The intervals of each cell's seats hold together already.
            let players = self.rows.iter().map(|row| row.cell.results.players).min().unwrap_or(1);
            let words = ["Clearly favoured", "Clearly at a disadvantage", "No seat is clearly favoured in any cell."];
            sentences
                .insert(0, against(evidence.ask_joint("fair seats", marks.len(), players), &marks, true, 0.0, words));
        }
        sentences.push(self.direction(facts).to_owned());
        let axis = if name == "mean" { facts.score.name.to_owned() } else { title.to_lowercase() };
        let par = (name == SEATS).then_some(0.0);
        let mut section = Section::dots(title, &axis, share, par, marks, sentences.join(" "));
        let changes = self.rows.iter().map(|row| row.change.map(|change| change.shown().join(" ")).unwrap_or_default());
        let column = ["change from the first cell".to_owned()].into_iter().chain(changes);
        section.table.iter_mut().zip(column).for_each(|(row, change)| row.push(change));
        section
    }

    /// The largest change that is both clear and large enough to matter, with its rank among findings. The figures
    /// of the agents and of the overview come first, and then the larger changes.
    fn finding(&self, evidence: &Evidence, facts: &Facts) -> Option<((bool, f64), String)> {
        let About { name, title, share, .. } = *self.about;
        let question = self.question(evidence);
        let clear = self.changes().filter(|(_, change)| question.side(change.value, change.ci, 0.0) != 0.0);
        let sized = clear.map(|(row, change)| {
            let larger = row.mark.value.abs().max((row.mark.value - change.value).abs());
            (change.value.abs() / if share { SMALL_SHARE } else { SMALL_PART * larger }, row, change)
        });
        let (size, row, change) = sized.filter(|(size, ..)| *size >= 1.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let [now, then] =
            [row.mark.value, row.mark.value - change.value].map(|value| shown(share, value, None)[0].clone());
        let side = if change.value > 0.0 { "higher" } else { "lower" };
        let [cell, first] = [row.cell, self.first].map(|cell| setting(&cell.set));
        let item = if row.item.is_empty() { String::new() } else { format!(" ({})", row.item) };
        let direction = self.direction(facts);
        let finding = format!("{title}{item}: {now} with {cell}, clearly {side} than {then} with {first}. {direction}");
        let is_headline = OF_AGENTS.contains(&name) || row.change.is_some_and(overview::shows);
        Some(((is_headline, size), finding))
    }
}

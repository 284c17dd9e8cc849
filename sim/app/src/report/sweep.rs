//! The document of a sweep: each figure in every setting, and which settings clearly differ from the first.
//!
//! A sweep plays one tournament for each combination of the varied values. The summary calls each of them a cell, and
//! the document calls it a setting.

use itertools::Itertools;
use salad_base::text::{counted, plain};
use salad_play::games::Facts;
use salad_play::games::figures::catalogue::Described;
use salad_play::games::figures::{self, About, catalogue};
use salad_runs::store::figures_csv;
use salad_stats::evidence::{Evidence, Question};
use salad_stats::numbers::setting;
use salad_stats::summary::{Figure, SecondPlayer, Sweep, SweepResult};

use super::caveats::{AgentName, footnotes};
use super::claims::{against, of_seats};
use super::declarer::{self, DECLARER_POINTS};
use super::findings::{MOST, SMALL_SHARE};
use super::overview::{self, SEAT_WINS};
use super::phrases::{HOW_TO_READ, brief, with_interval};
use crate::document::{Chart, DataTable, Document, Entry, Mark, Plot, Section, row};

/// A change of less than this fraction of a mean is too small to matter.
const SMALL_PART: f64 = 0.03;

/// A change has no interval when it was the same in every deal. Over this many deals, that cannot be luck.
const CONSTANT_DEALS: u64 = 30;

/// The figures that belong to an agent. The rest belong to the game.
const OF_AGENTS: [&str; 3] = ["mean", "win_rate", "loss_rate"];

/// A varied value with more characters than this is shown as a number, such as `#1`.
const LONGEST_VALUE: usize = 28;

pub(super) fn document(facts: &Facts, sweep: &Sweep) -> Document {
    let (sweep, long_values) = &with_short_values(sweep);
    let Some(first) = sweep.cells.first() else {
        return Document { title: "An empty sweep".to_owned(), ..Document::default() };
    };
    let deals = first.results.deals;
    // When one agent holds every seat, its wins and losses cannot change, and in some games its mean cannot either.
    let alone = sweep.cells.iter().all(|cell| cell.results.agents.len() == 1);
    let has_wins = !alone && first.results.players > 1;
    let is_fixed = |name: &str| match name {
        "mean" => alone && facts.score.fixed_total,
        _ => OF_AGENTS.contains(&name) && !has_wins,
    };
    let figures = sweep.cells.iter().map(|cell| (cell, figures_csv::figures(&cell.results))).collect_vec();
    let second = sweep.second_player.as_ref();
    let charted = catalogue::ALL.iter().filter(|about| about.in_sweeps.is_some() && !is_fixed(about.name));
    let charted = charted.sorted_by_key(|about| about.in_sweeps).map(|about| Varied::new(about, &figures, second));
    let charted = charted.filter(|varied| !varied.rows.is_empty()).collect_vec();
    let (findings, charts) = Evidence::weigh(deals, |evidence| {
        let charts = charted.iter().map(|varied| varied.section(evidence, facts)).collect_vec();
        (findings(evidence, facts, sweep, &charted), charts)
    });

    let settings = sweep.cells.iter().map(|cell| (setting(&cell.set), &cell.results.balance[..])).collect_vec();
    let scores = [("mean", facts.score.name), ("win_rate", "wins")];
    let mut sections = vec![
        overview::section("Each setting at a glance", "setting", &settings),
        Section::new("The long values").table(DataTable::new(["shown as", "meaning"], long_values.clone())),
        changes("Results by agent", &figures, &scores[..1 + usize::from(has_wins)]),
    ];
    sections.extend((has_wins && facts.lowest_wins()).then(|| changes("Losses", &figures, &[("loss_rate", "losses")])));
    let ending = |second| changes("How the games end", &figures, &[("winning_margin", "winner's lead"), second]);
    sections.extend(facts.sweep_figure.map(ending));
    sections.extend(declarer::section(&settings));
    sections.extend(charts);
    let [cells, games, deals] =
        [counted(sweep.cells.len(), "setting"), counted(sweep.games, "game"), counted(deals, "deal")];
    let has_handicaps = sweep.cells.iter().flat_map(|cell| &cell.results.agents).any(|own| own.handicap.is_some());
    let handicaps = if has_handicaps { " Totals include the handicaps." } else { "" };
    let method = vec![
        format!("{cells} and {games}, all on the same {deals}, seed {}. {}{handicaps}", sweep.seed, facts.score.meaning),
        HOW_TO_READ.to_owned(),
        "A change is measured from the first setting, deal by deal, so it can be clear even where two intervals overlap. \
         figures.csv has every number."
            .to_owned(),
    ];
    let title = format!("{} sweep over {}", facts.title, first.set.keys().join(", "));
    let footnotes = footnotes(sweep.cells.iter().flat_map(|cell| &cell.results.agents).map(AgentName::of));
    Document { title, findings, method, sections, footnotes, ..Document::default() }
}

/// The changes that matter most, and then whether they hold for a second player.
fn findings(evidence: &Evidence, facts: &Facts, sweep: &Sweep, figures: &[Varied<'_>]) -> Vec<String> {
    let mut findings = declarer::findings_of_sweep(evidence, &sweep.cells);
    // The declarer's points are small beside a hand's, so they make a finding only where the declarer picks the hand.
    let is_told = |name: &str| name == DECLARER_POINTS || (name == "skill" && findings.len() > 1);
    let untold = figures.iter().filter(|varied| !is_told(varied.about.name));
    let only_second = untold.clone().filter_map(|varied| varied.change_of_second(evidence)).collect_vec();
    let changes = untold.filter_map(|varied| varied.finding(evidence, facts));
    let changes = changes.sorted_by(|a, b| b.rank.partial_cmp(&a.rank).unwrap_or(std::cmp::Ordering::Equal));
    let changes = changes.take(MOST.saturating_sub(findings.len())).collect_vec();
    findings.extend(changes.iter().map(|own| own.text.clone()));
    if findings.is_empty() {
        findings.push("No setting clearly differs from the first by enough to matter.".to_owned());
    }
    findings.extend(sweep.second_player.iter().filter_map(|own| second_opinion(&own.agent, &changes, &only_second)));
    findings
}

/// The largest clear change in one figure.
struct Finding {
    /// Figures of the agents and of the overview rank first, and within each group, the larger changes do.
    rank: (bool, f64),
    text: String,
    /// Whether the second player clearly shows a change in the same direction.
    is_confirmed: bool,
    /// The second player's change in words, if that clearly falls short of half of this one.
    contradiction: Option<String>,
}

/// Whether the `findings` hold for the second player. `its_own` has the changes that this player clearly shows.
fn second_opinion(agent: &str, findings: &[Finding], its_own: &[String]) -> Option<String> {
    let contradictions = findings.iter().filter_map(|own| own.contradiction.as_ref()).join("; ");
    let confirmed = findings.iter().filter(|own| own.is_confirmed).count();
    Some(match (findings, its_own.first()) {
        ([], None) => return None,
        ([], Some(change)) => format!("That does not hold for a second player ({agent}): {change}."),
        _ if !contradictions.is_empty() => {
            format!("Not all of that holds for a second player ({agent}): {contradictions}.")
        }
        _ if confirmed == findings.len() => format!("A second player ({agent}) shows the same changes."),
        _ => format!(
            "A second player ({agent}) confirms {confirmed} of {}, and contradicts none.",
            counted(findings.len(), "change")
        ),
    })
}

/// The same sweep with a number in place of each long value, and the rows of a table that spells those values out.
fn with_short_values(sweep: &Sweep) -> (Sweep, Vec<Vec<Entry>>) {
    let mut sweep = sweep.clone();
    let mut long = Vec::<(String, String)>::new();
    for (key, value) in sweep.cells.iter_mut().flat_map(|cell| &mut cell.set) {
        let entry = (key.clone(), plain(value));
        if entry.1.chars().count() > LONGEST_VALUE {
            let place = long.iter().position(|other| *other == entry).unwrap_or(long.len());
            long.extend((place == long.len()).then_some(entry));
            *value = format!("#{}", place + 1).into();
        }
    }
    let rows =
        long.iter().zip(1..).map(|((key, value), number)| row(format!("{key}=#{number}"), [Entry::words(value)]));
    (sweep, rows.collect())
}

/// A cell, with all of its figures: those of its agents, and those of the game.
type CellFigures<'a> = (&'a SweepResult, Vec<Figure>);

/// A table of some figures, each beside its change from the first cell. `columns` has each figure's name and heading.
/// There is a row for each cell, or for each agent in each cell if the figures belong to agents.
fn changes(title: &str, cells: &[CellFigures<'_>], columns: &[(&str, &str)]) -> Section {
    let by_agent = OF_AGENTS.contains(&columns[0].0);
    let mut rows = Vec::new();
    for (cell, figures) in cells {
        let agents = if by_agent { cell.results.agents.iter().map(Some).collect() } else { vec![None] };
        for agent in agents {
            let mut row = cell.set.values().map(|value| Entry::words(plain(value))).collect_vec();
            row.extend(agent.map(|agent| Entry::words(AgentName::of(agent).with_signs())));
            for ((name, _), figures) in columns.iter().cartesian_product([figures, &cell.differences]) {
                let item = agent.map(|agent| &agent.agent);
                let found = figures.iter().find(|own| own.figure == *name && own.item.as_ref() == item);
                row.push(Entry::Estimate(found.map(Figure::shown).unwrap_or_default()));
            }
            rows.push(row);
        }
    }
    let header = cells[0].0.set.keys().map(String::as_str).chain(by_agent.then_some("agent"));
    let header = header.chain(columns.iter().flat_map(|(_, heading)| [*heading, "change"]));
    Section::new(title).table(DataTable::new(header, rows))
}

/// One figure in every cell that has it.
struct Varied<'a> {
    about: &'static About,
    first: &'a SweepResult,
    /// Sorted so that the cells of one item, such as one seat, are next to each other.
    rows: Vec<InCell<'a>>,
}

/// One item of a figure in one cell.
struct InCell<'a> {
    cell: &'a SweepResult,
    /// The agent, seat or hand that the figure is of, if any.
    item: String,
    /// The figure's value, named after its item and its cell.
    mark: Mark,
    /// That value minus the value in the first cell.
    change: Option<&'a Figure>,
    /// The same change as the second player shows it.
    second: Option<&'a Figure>,
}

impl InCell<'_> {
    /// A change of this figure, as a multiple of the least that matters.
    fn size(&self, is_share: bool, change: f64) -> f64 {
        let larger = self.mark.value.abs().max((self.mark.value - change).abs());
        change.abs() / if is_share { SMALL_SHARE } else { SMALL_PART * larger }
    }
}

impl<'a> Varied<'a> {
    fn new(about: &'static About, cells: &[CellFigures<'a>], second: Option<&'a SecondPlayer>) -> Self {
        let rows = cells.iter().flat_map(|&(cell, ref figures)| {
            figures.iter().filter(|own| own.figure == about.name).enumerate().map(move |(place, own)| {
                let mut agents = cell.results.agents.iter().filter(|_| OF_AGENTS.contains(&about.name));
                let agent = agents.find(|agent| own.item.as_ref() == Some(&agent.agent));
                let item = agent.map_or_else(|| own.item_name(), |agent| AgentName::of(agent).in_words());
                let name = [&item, &setting(&cell.set)].into_iter().filter(|part| !part.is_empty()).join(" with ");
                let change = cell.differences.iter().find(|other| other.figure == own.figure && other.item == own.item);
                let mut changes = second.and_then(|second| second.differences.get(cell.cell)).into_iter().flatten();
                let second =
                    changes.find(|other| other.figure == own.figure && (other.item == own.item || agent.is_some()));
                let mark = Mark { series: place, ..Mark::new(name, own.value, own.ci) };
                InCell { cell, item, mark, change, second }
            })
        });
        Self { about, first: cells[0].0, rows: rows.sorted_by_key(|row| row.mark.series).collect() }
    }

    /// Each row that has a change from the first cell, with that change.
    fn changes(&self) -> impl Iterator<Item = (&InCell<'a>, Mark)> {
        self.rows.iter().filter_map(|row| {
            let &Figure { value, ci, .. } = row.change?;
            // A constant change gets an interval that is just wide enough to allow for rounding.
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
        let mut section = Section::new(title);
        if name == SEAT_WINS {
            // The intervals of the seats within each cell already hold together.
            let players = self.rows.iter().map(|row| row.cell.results.players).min().unwrap_or(1);
            section =
                section.say(of_seats(evidence.ask_joint("fair seats", marks.len(), players), &marks, true, facts));
        }
        let [higher, lower] =
            ["higher", "lower"].map(|side| format!("Clearly {side} than with {first}, by the amount in parentheses"));
        let words = [&higher, &lower, "No setting clearly differs from the first."];
        let sentence = match changes.is_empty() {
            true if self.rows.iter().all(|row| row.cell.cell != self.first.cell) => {
                format!("There is no such figure with {first}, so there is no change to measure.")
            }
            true => "The run did not measure how this figure changes from the first setting.".to_owned(),
            false => against(self.question(evidence), &changes, share, 0.0, words),
        };
        let axis = if name == "mean" { facts.score.name.to_owned() } else { title.to_lowercase() };
        let chart = Chart::new(Plot::Dots(marks), &axis, share).baseline((name == SEAT_WINS).then_some(0.0));
        let rows = self.rows.iter().map(|InCell { mark, change, .. }| {
            let change = Entry::Estimate(change.map(Figure::shown).unwrap_or_default());
            row(&mark.name, [Entry::value(share, mark.value, mark.ci), change])
        });
        let numbers = DataTable::new(["", &axis, "change from the first setting"], rows);
        section.chart(chart).details(numbers).say(sentence).say(self.direction(facts))
    }

    /// The question of how the figure changes for the second player.
    fn question_of_second(&self, evidence: &Evidence) -> Question {
        evidence
            .ask(&format!("second {}", self.about.name), self.rows.iter().filter(|row| row.second.is_some()).count())
    }

    /// The second player's change in one row, in words.
    fn second_in_words(&self, row: &InCell<'_>, second: &Figure) -> String {
        let title = self.about.title.to_lowercase();
        let names_item = second.item.is_some() && !OF_AGENTS.contains(&self.about.name);
        let item = if names_item { format!(" ({})", row.item) } else { String::new() };
        format!("with {}, \"{title}\"{item} changes by {}", setting(&row.cell.set), with_interval(second.shown()))
    }

    /// A change that the second player shows clearly, and that is large enough to matter.
    fn change_of_second(&self, evidence: &Evidence) -> Option<String> {
        let question = self.question_of_second(evidence);
        self.rows.iter().find_map(|row| {
            let second = row.second.filter(|own| question.side(own.value, own.ci, 0.0) != 0.0)?;
            (row.size(self.about.share, second.value) >= 1.0).then(|| self.second_in_words(row, second))
        })
    }

    /// The largest change that is both clear and large enough to matter.
    fn finding(&self, evidence: &Evidence, facts: &Facts) -> Option<Finding> {
        let About { name, title, share, .. } = *self.about;
        let [question, of_second] = [self.question(evidence), self.question_of_second(evidence)];
        let clear = self.changes().filter(|(_, change)| question.side(change.value, change.ci, 0.0) != 0.0);
        let sized = clear.map(|(row, change)| (row.size(share, change.value), row, change));
        let (size, row, change) = sized.filter(|(size, ..)| *size >= 1.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let [now, then] = [row.mark.value, row.mark.value - change.value].map(|value| brief(share, value));
        let side = if change.value > 0.0 { "higher" } else { "lower" };
        let [cell, first] = [row.cell, self.first].map(|cell| setting(&cell.set));
        let item = if row.item.is_empty() { String::new() } else { format!(" ({})", row.item) };
        let direction = self.direction(facts);
        let text = format!("{title}{item}: {now} with {cell}, clearly {side} than {then} with {first}. {direction}");
        let is_headline = OF_AGENTS.contains(&name) || row.change.is_some_and(figures::overview::shows);
        // A change has no interval when it was the same in every deal.
        let side_of = |second: &Figure, baseline: f64| {
            of_second.side(second.value, second.ci.or(Some([second.value; 2])), baseline) * change.value.signum()
        };
        let contradicting = row.second.filter(|second| side_of(second, change.value / 2.0) < 0.0);
        Some(Finding {
            rank: (is_headline, size),
            text,
            is_confirmed: row.second.is_some_and(|second| side_of(second, 0.0) > 0.0),
            contradiction: contradicting.map(|second| self.second_in_words(row, second)),
        })
    }
}

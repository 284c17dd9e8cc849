//! The document of `salad tune`, which searches among candidate rule sets for one that meets the user's goals.
//!
//! A [`Trial`] is one rule set, played again on fresh deals after the search. A [`Reading`] is one figure of a trial,
//! beside what a goal wants of it.

use itertools::Itertools;
use salad_base::text::{counted, plain};
use salad_play::games::Facts;
use salad_play::games::figures::catalogue::Described;
use salad_stats::evidence::{Evidence, Question};
use salad_studies::tune::goal::{Reading, Relation};
use salad_studies::tune::summary::{Trial, Tuning};

use super::overview;
use super::phrases::{HOW_TO_READ, brief, with_interval};
use crate::document::{Chart, DataTable, Document, Entry, Mark, Plot, Section, row};

pub(crate) fn document(facts: &Facts, tuning: &Tuning) -> Document {
    let Tuning { before, best, .. } = tuning;
    let goals = Section::new("The goals").table(goals_table(tuning, before, best));
    let mut sections = vec![goals.say("\"Before\" is the unchanged rules, on the same deals.")];
    let targets = best.figures.iter().filter(|reading| reading.relation == Relation::Near).collect_vec();
    sections
        .extend(targets.chunk_by(|a, b| a.figure.figure == b.figure.figure).map(|readings| chart(before, readings)));
    if let [before, best] = &tuning.checks[..] {
        let check = Section::new(format!("With {}", checkers(tuning))).table(goals_table(tuning, before, best));
        sections.push(check.say("Nobody at this table had a part in the search."));
    }
    sections.extend((!tuning.alternatives.is_empty()).then(|| trade_offs(tuning)));
    let trials = [before, best].into_iter().chain(&tuning.alternatives).chain(&tuning.checks);
    let rows = trials.flat_map(|trial| match &trial.settings[..] {
        [] => vec![(trial.name.clone(), &trial.balance[..])],
        all => all.iter().map(|own| (format!("{}, {}", trial.name, own.setting), &own.balance[..])).collect(),
    });
    sections.push(overview::section("What else changes", "candidate", &rows.collect_vec()));
    let foods = best.foods.chunks(12).map(|foods| row(foods.join("; "), []));
    sections.push(Section::new("The deck").details(DataTable::new(["foods"], foods)));
    let (title, findings) = (format!("Tuning {}", facts.title), [handicaps(before, best), findings(tuning)].concat());
    Document { title, findings, method: method(tuning), sections, ..Document::default() }
}

/// Who checked the best rules, as in "a second player (naive)".
fn checkers(tuning: &Tuning) -> String {
    match &tuning.checked_by[..] {
        [] => "the agents of --check".to_owned(),
        [only] => format!("a second player ({only})"),
        all => format!("other players ({})", all.join(", ")),
    }
}

/// As in `seat_wins.0, players=4`.
fn name(reading: &Reading) -> String {
    let item = reading.figure.item.as_ref().map(|item| format!(".{item}")).unwrap_or_default();
    let setting = reading.setting.as_ref().map(|setting| format!(", {setting}")).unwrap_or_default();
    format!("{}{item}{setting}", reading.figure.figure)
}

/// The reading of `trial` for the same figure and the same goal as `reading`.
fn counterpart<'a>(trial: &'a Trial, reading: &Reading) -> Option<&'a Reading> {
    trial.figures.iter().find(|own| own.goal == reading.goal && name(own) == name(reading))
}

/// What a trial changes in the rules, written as for `--set`.
fn changes(trial: &Trial) -> String {
    let deck = (!trial.foods.is_empty()).then(|| format!("a deck of {} foods", trial.foods.len()));
    let changes = trial.set.iter().map(|(key, value)| format!("{key}={}", plain(value))).chain(deck).join(", ");
    if changes.is_empty() { "the unchanged rules".to_owned() } else { changes }
}

/// The first few figures with which a trial misses its goals. Empty if it meets them all.
fn misses(trial: &Trial) -> String {
    let missed = trial.figures.iter().filter(|reading| !reading.met).collect_vec();
    if missed.is_empty() && !trial.met {
        return "a figure that a goal names did not come up".to_owned();
    }
    let named = missed.iter().take(3).map(|own| format!("{} is {}", name(own), own.figure.shown()[0]));
    named.chain((missed.len() > 3).then(|| format!("{} more", missed.len() - 3))).join("; ")
}

/// Whether a reading's interval reaches across the edge of its goal. Any one miss fails a trial, so a miss is certain
/// only if it passes the stricter test of `misses`.
fn is_in_doubt(reading: &Reading, tolerance: f64, misses: Question) -> bool {
    let Reading { figure, wanted, met, .. } = reading;
    let reach = if reading.relation == Relation::Near { tolerance } else { 0.0 };
    let interval = if *met { figure.ci } else { misses.plausible(figure.value, figure.ci) };
    interval.is_some_and(|[low, high]| [wanted - reach, wanted + reach].iter().any(|edge| (low..high).contains(edge)))
}

/// For each goal on the wins or the losses of an agent whose handicap was searched for, what the best handicap does.
fn handicaps(before: &Trial, best: &Trial) -> Vec<String> {
    let sentences = best.figures.iter().unique_by(|own| name(own)).filter_map(|reading| {
        let agent = reading.figure.item.as_ref()?;
        let points = best.handicaps.get(agent)?;
        let (_, verb) =
            [("win_rate", "wins"), ("loss_rate", "loses")].into_iter().find(|own| own.0 == reading.figure.figure)?;
        let share = with_interval(reading.figure.shown());
        let setting = reading.setting.as_ref().map(|setting| format!(" at {setting}")).unwrap_or_default();
        let earlier = counterpart(before, reading).map(|own| format!(", against {} before", own.figure.shown()[0]));
        Some(format!(
            "With a handicap of {points} points, {agent} {verb} {share} of its games{setting}{}.",
            earlier.unwrap_or_default()
        ))
    });
    sentences.collect()
}

fn findings(tuning: &Tuning) -> Vec<String> {
    let goals_in_doubt = |trial: &Trial| {
        let misses = Evidence::new(trial.games, 1 + tuning.checks.len() / 2).ask("misses", trial.figures.len());
        let in_doubt = trial.figures.iter().filter(|own| is_in_doubt(own, tuning.tolerance, misses));
        Some(in_doubt.map(|own| &own.goal).unique().join(", ")).filter(|goals| !goals.is_empty())
    };
    let (best, missed, doubts) = (changes(&tuning.best), misses(&tuning.best), goals_in_doubt(&tuning.best));
    let lucky = tuning.alternatives.iter().find(|other| other.met && !tuning.met);
    let nearest = format!("The nearest candidate is {best}.");
    let mut findings = vec![match (tuning.met, tuning.exhaustive) {
        (true, _) => format!("Every goal is met on fresh deals, by {best}."),
        _ if lucky.is_some() => format!("The search picked {best}, but that misses its goals on fresh deals."),
        (_, true) if tuning.out_of_reach && doubts.is_none() => {
            format!("The goals cannot be met by the values given. {nearest}")
        }
        (_, true) => format!("The goals are not met. {nearest}"),
        (_, false) => {
            let tried = counted(tuning.candidates, "candidate");
            format!("The goals are not met by the {tried} tried, though others may meet them. {nearest}")
        }
    }];
    findings.extend((!missed.is_empty()).then(|| format!("It misses because {missed}.")));
    findings.extend(doubts.map(|goals| format!("More games could change the verdict on {goals}.")));
    findings.extend(lucky.map(|other| {
        format!("{} meets the goals on those deals, which may be luck; tune again with more games.", changes(other))
    }));
    if let Some(check) = tuning.checks.last() {
        let (checkers, doubts) = (checkers(tuning), goals_in_doubt(check));
        findings.push(match (check.met, tuning.met) {
            (true, _) => format!("With {checkers}, every goal is met."),
            (false, true) => format!("That does not hold with {checkers}: it misses because {}.", misses(check)),
            (false, false) => format!("With {checkers}, it misses because {}.", misses(check)),
        });
        findings.extend(doubts.map(|goals| format!("More games could change the check's verdict on {goals}.")));
    }
    findings
}

fn method(tuning: &Tuning) -> Vec<String> {
    let Tuning { seed, fresh_seed, unplayable, .. } = tuning;
    let all = if tuning.exhaustive && *unplayable == 0 { "all " } else { "" };
    let [candidates, games] = [counted(tuning.candidates, "candidate"), counted(tuning.games, "game")];
    let left_out = if *unplayable > 0 { format!(" {unplayable} could not be played.") } else { String::new() };
    let fresh = counted(tuning.best.games, "game");
    vec![
        format!("The search tried {all}{candidates} for the rules in {games}, seed {seed}.{left_out}"),
        format!("The figures shown are from {fresh} on fresh deals, seed {fresh_seed}."),
        HOW_TO_READ.to_owned(),
    ]
}

/// A row for each figure that a goal names, under the unchanged rules and under the best.
fn goals_table(tuning: &Tuning, before: &Trial, best: &Trial) -> DataTable {
    let rows = best.figures.iter().map(|own| {
        let [wanted, tolerance] = [own.wanted, tuning.tolerance].map(|value| brief(own.figure.is_share(), value));
        let wanted = Entry::Words(match own.relation {
            Relation::Near => format!("{wanted} ± {tolerance}"),
            Relation::AtMost => format!("at most {wanted}"),
            Relation::AtLeast => format!("at least {wanted}"),
        });
        let [before, best] = [counterpart(before, own), Some(own)]
            .map(|reading| Entry::Estimate(reading.map(|reading| reading.figure.shown()).unwrap_or_default()));
        row(name(own), [wanted, before, best, Entry::words(if own.met { "met" } else { "missed" })])
    });
    DataTable::new(["goal", "wanted", "before", "best", "verdict"], rows)
}

/// A row for the best candidate and for each alternative, with a column for each goal.
fn trade_offs(tuning: &Tuning) -> Section {
    let goals = tuning.best.figures.iter().map(|reading| reading.goal.as_str()).unique().collect_vec();
    let excess = |own: &Reading| own.relation.excess(own.figure.value, own.wanted);
    let worst = |trial: &Trial, goal: &str| {
        let worst = trial.figures.iter().filter(|own| own.goal == goal).max_by(|a, b| excess(a).total_cmp(&excess(b)));
        Entry::number(worst.map_or("-".to_owned(), |own| {
            let setting = own.setting.as_ref().map(|setting| format!(" at {setting}")).unwrap_or_default();
            format!("{}{setting}{}", own.figure.shown()[0], if own.met { "" } else { " (missed)" })
        }))
    };
    let rows = [&tuning.best].into_iter().chain(&tuning.alternatives).map(|trial| {
        row(&trial.name, goals.iter().map(|goal| worst(trial, goal)).chain([Entry::Words(changes(trial))]))
    });
    Section::new("The nearest trade-offs")
        .table(DataTable::new([&["candidate"], &goals[..], &["rules"]].concat(), rows))
        .say("Where a goal covers several figures, the worst of them is shown. All are from the same fresh deals.")
}

/// The targets for one figure, with bars for the unchanged rules and for the best.
fn chart(before: &Trial, readings: &[&Reading]) -> Section {
    let figure = &readings[0].figure;
    let items_differ = !readings.iter().map(|own| &own.figure.item).all_equal();
    let marks = readings.iter().flat_map(|&best| {
        let item = Some(best.figure.item_name()).filter(|_| items_differ || best.setting.is_none());
        let name = item.into_iter().chain(best.setting.clone()).filter(|part| !part.is_empty()).collect_vec();
        let pair = [("best", Some(best)), ("before", counterpart(before, best))].into_iter().enumerate().rev();
        pair.filter_map(move |(series, (when, own))| {
            let name = name.iter().map(String::as_str).chain([when]).join(", ");
            own.map(|own| Mark { series, beside: Some(own.wanted), ..Mark::new(name, own.figure.value, own.figure.ci) })
        })
    });
    let plot = Plot::Bars { marks: marks.collect(), key: vec!["best".to_owned(), "before".to_owned()] };
    let met = readings.iter().filter(|reading| reading.met).count();
    Section::new(format!("Before and after: {}", figure.title().to_lowercase()))
        .chart(Chart::new(plot, &figure.figure, figure.is_share()).caption("The upright strokes are the targets."))
        .say(format!("The best candidate meets {met} of {}.", counted(readings.len(), "target")))
}

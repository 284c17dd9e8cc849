//! The sections on how one player's solo games ended.
//!
//! The score of a solo game is the length of the row of foods, and the rulebook gives each range of scores a title,
//! such as "Salad Lover". A [`Spread`] counts the games by score, by title and by the mistake that ended them.

use itertools::Itertools;
use salad_base::text::{counted, grouped};
use salad_stats::evidence::Evidence;
use salad_stats::interval::count_interval;
use salad_stats::numbers::rate;
use salad_stats::summary::{Share, Spread, WrongPair};

use super::claims::extreme;
use super::phrases::{brief, with_interval};
use crate::document::{Chart, DataTable, Entry, Mark, Plot, Section, row};

pub(super) const AXIS: &str = "share of games";

fn marks(shares: &[Share]) -> Vec<Mark> {
    shares.iter().map(|share| Mark::new(&share.name, share.rate, share.rate_ci)).collect()
}

/// A mark for each title, each in its own colour.
pub(super) fn title_marks(spread: &Spread) -> Vec<Mark> {
    marks(&spread.titles).into_iter().enumerate().map(|(series, mark)| Mark { series, ..mark }).collect()
}

pub(super) fn title_names(spread: &Spread) -> Vec<String> {
    spread.titles.iter().map(|title| title.name.clone()).collect()
}

/// For each title, from the lowest: the games that earned it or a higher one.
pub(super) fn reached(spread: &Spread) -> Vec<Share> {
    let at_least = |place: usize| spread.titles[place..].iter().map(|title| title.games).sum::<u64>();
    let share = |(place, title): (usize, &Share)| {
        let [games, all] = [at_least(place), at_least(0)];
        // Every game reaches the lowest title, so that share is exact.
        let rate_ci = count_interval(games, all, 1).filter(|_| place > 0);
        Share { name: title.name.clone(), games, rate: games as f64 / all.max(1) as f64, rate_ci }
    };
    spread.titles.iter().enumerate().map(share).collect()
}

/// The scores that earn the title at this place, such as `6-10` or `21+`. Empty if an older summary does not say.
fn scores_of_title(spread: &Spread, place: usize) -> String {
    match *spread.title_starts.get(place..).unwrap_or_default() {
        [] => String::new(),
        [from] => format!("{from}+"),
        [from, next, ..] if next <= from => "none".to_owned(),
        [from, next, ..] if next == from + 1 => from.to_string(),
        [from, next, ..] => format!("{from}-{}", next - 1),
    }
}

/// Names the commonest title of `player`, and how often each higher title is earned. `None` if no game was played.
pub(super) fn finding(player: &str, spread: &Spread) -> Option<String> {
    let place = spread.titles.iter().position_max_by_key(|title| title.games)?;
    let commonest = Some(&spread.titles[place]).filter(|title| title.games > 0)?;
    let higher = spread.titles[place + 1..].iter().filter(|title| title.games > 0);
    let higher =
        higher.map(|title| format!(", {} as {}", rate(Some(title.rate), title.rate_ci)[0], title.name)).join("");
    Some(format!("For {player}, {} of the games end as {}{higher}.", brief(true, commonest.rate), commonest.name))
}

/// The rulebook's chart of titles, with how often `player` earned each, and the mistakes that ended most games.
pub(super) fn titles(player: &str, spread: &Spread) -> Section {
    let rows = spread.titles.iter().zip(reached(spread)).enumerate().map(|(place, (title, reached))| {
        let [earned, reached] = [title, &reached].map(|share| Entry::value(true, share.rate, share.rate_ci));
        let games = Entry::number(grouped(title.games));
        row(scores_of_title(spread, place), [Entry::words(&title.name), games, earned, reached, Entry::Bar(title.rate)])
    });
    let table = DataTable::new(["score", "title", "games", "earned", "this or higher", ""], rows);
    let bars = title_marks(spread).into_iter().map(|mark| match scores_of_title(spread, mark.series) {
        scores if scores.is_empty() => mark,
        scores => Mark { name: format!("{scores}: {}", mark.name), ..mark },
    });
    let chart = Chart::new(Plot::Bars { marks: bars.collect(), key: Vec::new() }, AXIS, true);
    let highest = spread.titles.iter().rfind(|title| title.games > 0).map(|title| {
        let share = with_interval(rate(Some(title.rate), title.rate_ci));
        format!("The highest title earned is {}, in {}, which is {share}.", title.name, counted(title.games, "game"))
    });
    Section { chart: Some(chart), ..Section::new(format!("Titles: {player}")) }
        .table(table)
        .say(highest.unwrap_or_default())
        .say(first_three("The foods that ended most games", &spread.last_foods))
        .say(first_three(
            "The commonest mistakes, in which a food was put below one that has less",
            &wrong_pairs(spread),
        ))
}

fn wrong_pairs(spread: &Spread) -> Vec<Share> {
    spread.wrong_pairs.iter().map(WrongPair::share).collect()
}

fn first_three(lead: &str, shares: &[Share]) -> String {
    let entry =
        |Share { name, rate, .. }: &Share| format!("{name} ({:.*}%)", if *rate < 0.01 { 2 } else { 1 }, 100.0 * rate);
    if shares.is_empty() { String::new() } else { format!("{lead}: {}.", shares.iter().take(3).map(entry).join(", ")) }
}

/// A histogram of the scores of `player`, coloured by title.
pub(super) fn scores(player: &str, spread: &Spread) -> Section {
    let all: u64 = spread.scores.values().sum();
    let reached = reached(spread);
    let mut columns = Vec::new();
    let mut this_or_higher = all;
    for (&score, &games) in &spread.scores {
        // A score earns the highest title that was reached by all the games with at least that score.
        let series = reached.iter().rposition(|title| title.games >= this_or_higher).unwrap_or(0);
        let mark = Mark::new(score, games as f64 / all as f64, count_interval(games, all, 1));
        columns.push((f64::from(score), Mark { series, ..mark }));
        this_or_higher -= games;
    }
    let commonest = columns.iter().map(|(_, mark)| mark).max_by(|a, b| a.value.total_cmp(&b.value));
    let sentence = commonest.zip(columns.last()).map(|(commonest, (_, highest))| {
        let (score, share) = (&commonest.name, brief(true, commonest.value));
        format!("The commonest score in these games is {score}, in {share} of them. The highest is {}.", highest.name)
    });
    let histogram = Plot::Columns { marks: columns, along: "score", key: title_names(spread) };
    Section::new(format!("Scores: {player}")).chart(Chart::new(histogram, AXIS, true)).say(sentence.unwrap_or_default())
}

/// Charts of the foods, and of the pairs of foods, that ended the games of `player`.
pub(super) fn mistakes(evidence: &Evidence, player: &str, spread: &Spread) -> [Section; 2] {
    let section = |title: &str, marks: Vec<Mark>, lead: &str| {
        let title = format!("{title}: {player}");
        // These intervals already hold together with the intervals of every food or pair that is not shown.
        let sentence = extreme(evidence.ask_joint(&title, marks.len(), marks.len()), &marks, true, 1.0, lead);
        Section::new(title).chart(Chart::new(Plot::Dots(marks), AXIS, true)).say(sentence)
    };
    [
        section("Foods that end the game", marks(&spread.last_foods), "The commonest last food")
            .say("At most ten foods are shown: those that end most games."),
        section("Pairs put the wrong way round", marks(&wrong_pairs(spread)), "The commonest mistake")
            .say("The first food of each pair really has more of the nutrient."),
    ]
}

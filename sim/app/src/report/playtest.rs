//! The document of a playtest, in which people play. Each person is judged by their decisions, and not by their score.

use itertools::Itertools;
use salad_base::text::counted;
use salad_base::{Error, Result};
use salad_play::games::narration::Narrate;
use salad_play::games::{Facts, for_game};
use salad_runs::run::playtest::results::{PersonResult, Results};
use salad_runs::run::playtest::verdict::{KnownAccuracy, Scale, Verdict};
use salad_stats::numbers::{estimate, number};

use super::phrases::{brief, with_interval};
use crate::document::{Chart, DataTable, Document, Entry, Mark, Plot, Section, row};

const ACCURACY: &str = "Each decision is compared with the best move, given only what that seat knew, so neither the \
    luck of the cards nor the other players decide the verdict. An accuracy of 100 means the best move every time, and \
    0 means no better than random moves.";

const FOODS: &str = "Knowing a food by its name is part of the game, so the best move is that of a player who knows \
    every food whose name was in sight.";

const INTERVALS: &str = "Brackets hold 95% intervals, and \"clearly\" means that luck is ruled out. Both allow for \
    reading this page after every game.";

/// `failure` is why some games have not been judged, if any have not.
pub(super) fn document(facts: &Facts, results: &Results, failure: Option<Error>) -> Document {
    let judged = results.scale.as_ref().map_or(0, |scale| scale.games);
    let people = results.people.iter().filter_map(|own| Some((own, own.verdict.as_ref()?)));
    let rank = |(_, verdict): &(_, &Verdict)| verdict.accuracy.unwrap_or(f64::MIN);
    let people = people.sorted_by(|a, b| rank(b).total_cmp(&rank(a))).collect_vec();

    let mut findings = Vec::from_iter(failure.map(|failure| {
        format!(
            "Only {judged} of {} could be judged this time ({failure}). The next report goes on from there.",
            counted(results.deals, "game")
        )
    }));
    let mut sections = Vec::new();
    let mut footnotes = Vec::new();
    if let Some(scale) = &results.scale {
        findings.extend(people.iter().map(|(own, verdict)| finding(facts, scale, &own.person, verdict)));
        let is_apart =
            |(own, _): &(&PersonResult, _)| people.iter().any(|(_, it)| it.better_than.contains(&own.person));
        if people.len() > 1 && !people.iter().any(is_apart) {
            findings.push("Luck could still explain the differences between these people.".to_owned());
        }
        sections.extend([on_the_scale(scale, &people), whose_decisions(&people), by_game(facts, &people)]);
        footnotes.extend((!scale.saves_hints).then(|| {
            "This playtest began before hints were saved, so any hints in its first games count as unaided.".to_owned()
        }));
    }
    sections.push(scores(results));
    let played = format!("{}, seed {}.", counted(results.deals, "game"), results.seed);
    let method = [&played, ACCURACY].into_iter().chain(facts.has_food.then_some(FOODS)).chain([INTERVALS]);
    Document {
        title: format!("{} playtest", facts.title),
        findings,
        method: method.map_into().collect(),
        sections,
        footnotes,
        ..Document::default()
    }
}

/// A loss in the game's own unit, such as "12.5 points".
fn amount(facts: &Facts, lost: f32) -> String {
    let words: Result<String> = for_game!(Some(facts.name), G => Ok((G::MOVE_VALUE.amount)(lost)));
    words.unwrap_or_default()
}

fn finding(facts: &Facts, scale: &Scale, person: &str, verdict: &Verdict) -> String {
    let Some(accuracy) = verdict.accuracy else {
        return format!("{person} has made no decision without help that mattered, and so has no verdict yet.");
    };
    let shown = with_interval(estimate(Some(accuracy), verdict.accuracy_ci, 0));
    let known = scale.known.iter().sorted_by(|a, b| a.accuracy.total_cmp(&b.accuracy));
    let named = |own: &KnownAccuracy| format!("{} ({})", own.player, number(Some(own.accuracy), 0));
    let (below, above): (Vec<_>, Vec<_>) = known.partition(|own| own.accuracy < accuracy);
    let is_level = |own: &&&KnownAccuracy| (own.accuracy - accuracy).abs() < 1.0;
    let place = match (above.iter().chain(&below).find(is_level), below.last(), above.first()) {
        (Some(level), ..) => format!(", level with the bot {}", named(level)),
        (_, Some(low), Some(high)) => format!(", between the bots {} and {}", named(low), named(high)),
        (_, Some(low), None) => format!(", above the bot {}", named(low)),
        (_, None, Some(high)) => format!(", below the bot {}", named(high)),
        (_, None, None) => String::new(),
    };
    let clearly = |word: &str, names: &[String]| match names {
        [] => String::new(),
        [name] => format!(" That is clearly {word} than {name}."),
        [most @ .., last] => format!(" That is clearly {word} than {} and {last}.", most.join(", ")),
    };
    let aside = |count: usize, how: &str| match count {
        0 => String::new(),
        _ => format!(" The verdict leaves out {} {how}.", counted(count, "decision")),
    };
    format!(
        "{person} has an accuracy of {shown} over {}{place}.{}{} Against the best moves, {person} loses {} in a game.{}{}",
        counted(verdict.decisions, "decision"),
        clearly("better", &verdict.better_than),
        clearly("worse", &verdict.worse_than),
        amount(facts, verdict.lost as f32),
        aside(verdict.hinted, "made after a hint"),
        aside(verdict.by_bot, "that a bot made in this seat"),
    )
}

fn on_the_scale(scale: &Scale, people: &[(&PersonResult, &Verdict)]) -> Section {
    let people =
        people.iter().filter_map(|(own, verdict)| Some(Mark::new(&own.person, verdict.accuracy?, verdict.accuracy_ci)));
    let known = scale.known.iter().map(|own| Mark::new(format!("{} (bot)", own.player), own.accuracy, None));
    let marks = people.chain(known).sorted_by(|a, b| b.value.total_cmp(&a.value)).collect();
    let about = scale.known.iter().map(|own| {
        let meaning = match own.player.as_str() {
            "random" => "makes any legal move",
            "newcomer" | "naive" => "plays as a beginner does",
            "heuristic" => "follows good rules of thumb",
            "expert" => "follows those rules and knows food very well",
            _ => "is a strong player",
        };
        format!("{} {meaning}", own.player)
    });
    Section::new("Accuracy, beside known players")
        .chart(Chart::new(Plot::Dots(marks), "accuracy", false))
        .say("Each bot was asked for its own move at every one of the people's decisions.")
        .say(format!("The bot {}.", about.format("; ")))
}

fn whose_decisions(people: &[(&PersonResult, &Verdict)]) -> Section {
    let is_helped = people.iter().any(|(_, verdict)| verdict.hinted + verdict.by_bot > 0);
    let rows = people.iter().filter(|_| is_helped).map(|(own, verdict)| {
        let [unaided, hinted, by_bot] = [verdict.decisions, verdict.hinted, verdict.by_bot].map(Entry::number);
        row(&own.person, [unaided, hinted, Entry::number(number(verdict.hinted_accuracy, 0)), by_bot])
    });
    Section::new("Whose decisions were whose")
        .table(DataTable::new(["person", "unaided", "after a hint", "accuracy after a hint", "by a bot"], rows))
        .say("Only the unaided decisions count in a verdict. The scores come from all of them.")
}

fn by_game(facts: &Facts, people: &[(&PersonResult, &Verdict)]) -> Section {
    let games = people.iter().flat_map(|(own, verdict)| verdict.games.iter().map(move |game| (&own.person, game)));
    let rows = games.sorted_by_key(|(_, game)| game.deal).map(|(person, game)| {
        let figures = [game.decisions.to_string(), number(game.accuracy, 0), amount(facts, game.lost)];
        row(format!("{person}, game {}", game.deal + 1), figures.map(Entry::number))
    });
    Section::new("Each game's decisions")
        .table(DataTable::new(["", "decisions", "accuracy", "lost"], rows))
        .say("Each person's review shows the same figures.")
}

/// The stand-in takes all the people's seats at once, so its scores are shown only beside those of a single person.
fn scores(results: &Results) -> Section {
    let alone = results.people.iter().exactly_one().ok();
    let beside = alone.map(|own| format!("{} in the seat of {}", results.stand_in, own.person));
    let header = ["game".to_owned()].into_iter().chain(results.seats.clone()).chain(beside);
    let rows = results.scores.iter().enumerate().map(|(deal, [own, stand_ins])| {
        let beside = alone.and_then(|own| stand_ins.get(own.seat));
        row(format!("{} (replay {})", deal + 1, 2 * deal), own.iter().chain(beside).map(Entry::number))
    });
    let means = results.people.iter().map(|own| {
        let handicap = own.handicap.map(|points| format!(", with a handicap of {points} points"));
        format!("{} averages {}{}.", own.person, brief(false, own.mean), handicap.unwrap_or_default())
    });
    let stand_in = alone.map(|own| {
        format!("The bot {} averages {} on the same cards.", results.stand_in, brief(false, own.stand_in_mean))
    });
    Section::new("The scores")
        .table(DataTable::new(header, rows))
        .say(means.chain(stand_in).join(" "))
        .say("Scores owe much to luck. To see a game again, give salad replay the number in parentheses.")
}

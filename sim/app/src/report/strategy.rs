//! The document of `salad strategy`: what an agent does, and what each kind of decision is worth to it.
//!
//! A [`Habit`] is how often the agent makes some sort of move when it has the choice, such as leading a low card. A
//! [`Price`] is what it loses by taking one kind of decision at random or by a simple rule instead.

use itertools::Itertools;
use salad_base::text::counted;
use salad_play::games::Facts;
use salad_play::games::choices::RANDOM;
use salad_play::games::habits::Topic;
use salad_play::games::narration::{capital, title};
use salad_stats::evidence::{Evidence, Question};
use salad_stats::numbers::shown;
use salad_stats::summary::Metric;
use salad_stats::summary::habit::Habit;
use salad_studies::strategy::summary::{Price, Strategy};

use super::phrases::{HOW_TO_READ, with_interval};
use crate::document::{Chart, DataTable, Document, Entry, Mark, Plot, Section, row};

/// A habit is shown only if the agent had the choice at least this many times.
const FEWEST_OCCASIONS: u64 = 30;

/// With fewer games than this, a price can lack an interval by chance.
const FEWEST_GAMES: u64 = 40;

/// Of a topic with very many items, only the commonest are shown: this many in each hand, or in all if it has no hands.
const SHOWN_BY_HAND: usize = 4;
const SHOWN: usize = 12;

/// How many habits of a topic are put in words.
const IN_WORDS: usize = 2;

/// The two blues among the charts' colours, which tell one hand from the next.
const SHADES: [usize; 2] = [0, 5];

pub(crate) fn document(facts: &Facts, strategy: &Strategy) -> Document {
    let Strategy { agent, seed, .. } = strategy;
    // A price comes from deals that are played once for each seat.
    let evidence = Evidence::new(strategy.games / strategy.players.max(2) as u64, 2);
    let habits_question = evidence.ask("habits", strategy.habits.len());
    let mut sections = vec![prices_chart(strategy)];
    sections.extend(facts.topics.iter().map(|topic| habits(strategy, topic, habits_question)));
    sections.push(prices_table(strategy));
    let games = counted(strategy.games, "game");
    let others = if strategy.players > 1 { ", while the other seats play as before" } else { "" };
    Document {
        title: format!("How {agent} plays {}", facts.title),
        findings: findings(strategy, evidence.ask("prices", strategy.prices.len() + 1)),
        method: vec![
            format!(
                "Habits are from {games} with {agent} in every seat, seed {seed}. They count only the times when it had the choice."
            ),
            format!("A cost is what one seat loses over as many games by following a rule instead{others}."),
            HOW_TO_READ.to_owned(),
        ],
        sections,
        ..Document::default()
    }
}

/// What the costs count: as a heading, and as the words that follow a number.
fn unit(strategy: &Strategy) -> [&'static str; 2] {
    match strategy.metric {
        Metric::Points => ["more points a game", "points a game"],
        Metric::Wins => ["share of the wins lost", "of the wins"],
        Metric::Score => ["score lost", "in score"],
    }
}

fn cost(strategy: &Strategy, price: &Price) -> [String; 2] {
    shown(strategy.metric == Metric::Wins, price.cost, price.ci)
}

fn findings(strategy: &Strategy, question: Question) -> Vec<String> {
    if strategy.games < FEWEST_GAMES {
        return vec!["The games are too few to say what any decision is worth.".to_owned()];
    }
    let cost = |price: &Price| format!("{} {}", with_interval(cost(strategy, price)), unit(strategy)[1]);
    let side = |price: &Price| question.side(price.cost, price.ci, 0.0);
    let at_random = strategy.prices.iter().filter(|price| price.rule == RANDOM && side(price) > 0.0);
    let mut findings = Vec::from_iter(at_random.max_by(|a, b| a.cost.total_cmp(&b.cost)).map(|price| {
        let (decision, cost) = (capital(&price.question), cost(price));
        format!("{decision} clearly matters. Deciding it at random cost {cost}, the most of any decision.")
    }));
    for price in strategy.prices.chunk_by(|a, b| a.decision == b.decision).filter_map(Price::cheapest) {
        let rule = format!("{}: the rule \"{}\"", capital(&price.question), price.answer);
        findings.extend(match (side(price), price.ci) {
            (..0.0, _) => Some(format!("{rule} clearly does better than the agent. Its cost is {}.", cost(price))),
            (0.0, Some(_)) => Some(format!("{rule} costs {}, which luck could explain.", cost(price))),
            (_, None) if price.cost == 0.0 => Some(format!("{rule} gives the same results as the agent.")),
            _ => None,
        });
    }
    let verdict = match side(&strategy.simple) {
        ..0.0 => "a simple strategy clearly beats this agent",
        0.0 => "a simple strategy may be as good as this agent",
        _ => "that simple strategy is clearly worse than the agent",
    };
    findings
        .push(format!("The cheapest rule for every decision at once costs {}, so {verdict}.", cost(&strategy.simple)));
    findings
}

fn prices_chart(strategy: &Strategy) -> Section {
    let mark = |name: String, price: &Price| Mark {
        series: usize::from(price.rule == RANDOM),
        ..Mark::new(name, price.cost, price.ci)
    };
    let marks = strategy.prices.iter().map(|price| mark(format!("{}: {}", price.decision, price.rule), price));
    let marks = marks.chain([mark("the cheapest of each".to_owned(), &strategy.simple)]).collect();
    let plot = Plot::Bars { marks, key: vec!["by a simple rule".to_owned(), "at random".to_owned()] };
    Section::new("What each kind of decision is worth")
        .chart(Chart::new(plot, unit(strategy)[0], strategy.metric == Metric::Wins).baseline(0.0))
        .say("The longer a bar, the more the agent's own way is worth. The rules are spelt out below.")
}

fn prices_table(strategy: &Strategy) -> Section {
    let rows = strategy.prices.iter().map(|price| {
        let meaning = Entry::Words(format!("{}: {}", capital(&price.question), price.answer));
        row(price.option(), [Entry::Estimate(cost(strategy, price)), meaning])
    });
    Section::new(format!("What each simple rule costs: {}", unit(strategy)[0]))
        .table(DataTable::new(["option", "cost", "meaning"], rows))
        .say(format!("Any agent takes these options. The cheapest rules together make {}", strategy.simple.agent))
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn hand_name(habit: &Habit) -> Option<String> {
    habit.hand.as_deref().map(title)
}

/// The habits of one topic that are worth showing, in a list for each hand.
fn habits_by_hand<'a>(strategy: &'a Strategy, topic: &Topic) -> Vec<Vec<&'a Habit>> {
    let habits = strategy.habits.iter().filter(|own| own.topic == topic.name && own.occasions >= FEWEST_OCCASIONS);
    let mut hands = habits.collect_vec().chunk_by(|a, b| a.hand == b.hand).map(<[_]>::to_vec).collect_vec();
    let most = if hands.len() > 1 { SHOWN_BY_HAND } else { SHOWN };
    for habits in hands.iter_mut().filter(|_| topic.is_ranked) {
        habits.sort_by(|a, b| b.rate.total_cmp(&a.rate));
        habits.truncate(most);
    }
    hands
}

fn habits(strategy: &Strategy, topic: &Topic, question: Question) -> Section {
    let hands = habits_by_hand(strategy, topic);
    let by_hand = hands.iter().enumerate().flat_map(|(hand, habits)| habits.iter().map(move |habit| (hand, habit)));
    let marks = by_hand.map(|(hand, habit)| {
        let name = hand_name(habit).into_iter().chain([habit.item.clone()]).join(": ");
        Mark { beside: Some(habit.by_chance), series: SHADES[hand % 2], ..Mark::new(name, habit.rate, habit.rate_ci) }
    });
    let chart =
        Chart::new(Plot::Bars { marks: marks.collect(), key: Vec::new() }, "share of the times that it could", true)
            .caption("The upright strokes show what random moves would do.");

    let from_chance = |habit: &Habit| (habit.rate - habit.by_chance).abs();
    let clear = hands.iter().flatten().filter(|habit| question.side(habit.rate, habit.rate_ci, habit.by_chance) != 0.0);
    let striking = clear.sorted_by(|a, b| from_chance(b).total_cmp(&from_chance(a))).unique_by(|habit| &habit.item);
    let sentences = striking.take(IN_WORDS).map(|habit| {
        let subject = hand_name(habit).map_or("It".to_owned(), |hand| format!("In {hand} it"));
        let [rate, by_chance] = [habit.rate, habit.by_chance].map(percent);
        let side = if habit.rate > habit.by_chance { "more" } else { "less" };
        format!(
            "{subject} {} {}: {rate} of the time, clearly {side} than the {by_chance} of random moves.",
            topic.verb, habit.item
        )
    });
    let mut sentences = sentences.collect_vec();
    sentences.extend(sentences.is_empty().then(|| "No habit clearly differs from random moves.".to_owned()));
    Section { sentences, ..Section::new(topic.title) }.chart(chart).table(habits_table(&hands, topic))
}

/// A row for each hand, or for each habit if the topic is not told by hand.
fn habits_table(hands: &[Vec<&Habit>], topic: &Topic) -> DataTable {
    let share = |share: f64| Entry::number(percent(share));
    let name = |habits: &[&Habit]| hand_name(habits[0]).unwrap_or_default();
    if let [only] = hands {
        let rows = only.iter().map(|own| row(&own.item, [share(own.rate), share(own.by_chance)]));
        return DataTable::new(["habit", "how often", "by chance"], rows);
    }
    if topic.is_ranked {
        let list =
            |habits: &[&Habit]| habits.iter().map(|own| format!("{} {}", own.item, percent(own.rate))).join(", ");
        let rows = hands.iter().map(|habits| row(name(habits), [Entry::Words(list(habits))]));
        return DataTable::new(["hand", "commonest"], rows);
    }
    let items = hands.iter().flatten().map(|habit| habit.item.as_str()).sorted().dedup().collect_vec();
    let rows = hands.iter().map(|habits| {
        let found = items.iter().map(|item| habits.iter().find(|own| own.item == *item));
        row(name(habits), found.map(|habit| habit.map_or(Entry::number("-"), |habit| share(habit.rate))))
    });
    DataTable::new([&["hand"], &items[..]].concat(), rows)
}

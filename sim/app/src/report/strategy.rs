//! The page of a strategy.

use itertools::Itertools;
use salad_play::games::Facts;
use salad_play::games::choices::RANDOM;
use salad_play::games::habits::Topic;
use salad_stats::summary::habit::Habit;
use salad_studies::strategy::summary::{Price, Strategy};
use salad_studies::strategy::summary::{habit_sentence, hand_name};

use super::chart::{Chart, Mark, Plot};
use super::page::{Page, Section};
use super::tournament::INTERVALS;

/// How many habits of a topic are put in words.
const IN_WORDS: usize = 2;

/// The two blues of the palette, which tell one hand from the next.
const SHADES: [usize; 2] = [0, 5];

pub(super) fn page(facts: &Facts, strategy: &Strategy) -> Page {
    let mut sections = vec![prices(strategy)];
    sections.extend(facts.topics.iter().map(|topic| habits(strategy, topic)));
    let sentence = format!("Any agent takes these as options. The simple player is {}.", strategy.simple.agent);
    sections.push(Section::table("The simple rules", strategy.prices_table(), sentence));
    Page {
        title: format!("How {} plays {}", strategy.agent, facts.title),
        findings: strategy.findings(),
        about: format!("{} {INTERVALS}", strategy.method()),
        sections,
        ..Page::default()
    }
}

fn prices(strategy: &Strategy) -> Section {
    let mark = |name: String, price: &Price| Mark {
        series: usize::from(price.rule == RANDOM),
        ..Mark::new(name, price.cost, price.ci)
    };
    let marks = strategy.prices.iter().map(|price| mark(format!("{}: {}", price.decision, price.rule), price));
    let marks = marks.chain([mark("the cheapest of each".to_owned(), &strategy.simple)]).collect();
    let plot = Plot::Bars { marks, key: vec!["by a simple rule".to_owned(), "at random".to_owned()] };
    let chart = Chart { plot, axis: strategy.axis().to_owned(), share: strategy.is_share(), par: Some(0.0) };
    let sentence = "The longer a bar, the more the agent's own way is worth. The rules are spelt out below.";
    Section::new("What each kind of decision is worth", chart, sentence.to_owned())
}

fn habits(strategy: &Strategy, topic: &Topic) -> Section {
    let hands = strategy.habits_of(topic);
    let by_hand = hands.iter().enumerate().flat_map(|(hand, habits)| habits.iter().map(move |habit| (hand, habit)));
    let marks = by_hand.map(|(hand, habit)| {
        let name = hand_name(habit).into_iter().chain([habit.item.clone()]).join(": ");
        Mark { beside: Some(habit.by_chance), series: SHADES[hand % 2], ..Mark::new(name, habit.rate, habit.rate_ci) }
    });
    let from_chance = |habit: &Habit| (habit.rate - habit.by_chance).abs();
    let [_, question] = strategy.questions();
    let striking = hands
        .iter()
        .flatten()
        .filter(|habit| question.side(habit.rate, habit.rate_ci, habit.by_chance) != 0.0)
        .sorted_by(|a, b| from_chance(b).total_cmp(&from_chance(a)));
    let sentences =
        striking.unique_by(|habit| &habit.item).take(IN_WORDS).map(|habit| habit_sentence(habit, topic)).join(" ");
    let sentences = if sentences.is_empty() { "No habit clearly differs from chance.".to_owned() } else { sentences };
    let plot = Plot::Bars { marks: marks.collect(), key: Vec::new() };
    let chart = Chart { plot, axis: "share of the times that it could".to_owned(), share: true, par: None };
    Section::new(topic.title, chart, sentences + " The upright strokes are chance.")
}

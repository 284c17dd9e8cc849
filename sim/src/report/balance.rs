//! The sections on a game's balance. The summary's intervals for one figure's items already hold together.

use itertools::Itertools;
use salad_engine::tricks::{Card, Suit};

use super::chart::{Chart, Mark, Plot};
use super::claims::{against, extreme};
use super::page::Section;
use crate::figures::catalogue::{is_share, title};
use crate::numbers::{score_name, shown};
use crate::summary::{Figure, Tournament};

/// An item as a reader would call it.
pub(super) fn item_name(figure: &Figure) -> String {
    let item = figure.item.as_deref().unwrap_or_default();
    match (figure.figure.as_str(), item) {
        ("seat_wins" | "seat_score", _) => format!("seat {item}"),
        ("place_takes", _) => {
            let place =
                item.parse().ok().and_then(|place: usize| ["1st", "2nd", "3rd", "4th", "5th"].get(place).copied());
            format!("{} to play", place.unwrap_or(item))
        }
        ("leader_wins", _) => format!("after {item}"),
        ("result_from", "rest") => "the rest".to_owned(),
        ("result_from", _) => format!("the {item}"),
        ("listener_takes" | "listener_follows", "lie") => "after a lie".to_owned(),
        ("listener_takes" | "listener_follows", _) => format!("after {item}"),
        _ => item.to_owned(),
    }
}

pub(super) fn sections(results: &Tournament) -> Vec<Section> {
    let (single, listed): (Vec<&Figure>, Vec<&Figure>) =
        results.balance.iter().partition(|figure| figure.item.is_none());
    let rows = single.iter().map(|figure| vec![title(&figure.figure).to_owned(), figure.shown().join(" ")]);
    let mut sections = vec![Section {
        title: "The game at a glance".to_owned(),
        chart: None,
        sentence: "Like every figure below, these describe the game as these agents play it.".to_owned(),
        table: [vec![String::new(), "estimate".to_owned()]].into_iter().chain(rows).collect(),
    }];
    for (name, figures) in &listed.into_iter().chunk_by(|figure| figure.figure.as_str()) {
        match name {
            "card_points" => sections.extend(cards(&figures.collect_vec())),
            _ => sections.push(section(
                results,
                name,
                figures.map(|figure| Mark::new(item_name(figure), figure.value, figure.ci)).collect(),
            )),
        }
    }
    sections
}

fn section(results: &Tournament, name: &str, mut marks: Vec<Mark>) -> Section {
    // Under `tie = "nobody"`, some objectives go to no seat.
    let taken = results.balance.iter().filter(|figure| figure.figure == "place_takes").map(|figure| figure.value);
    let even = taken.reduce(|sum, share| sum + share).unwrap_or(1.0) / results.players as f64;
    if name.starts_with("food_") || name.starts_with("objective_") {
        marks.sort_by(|a, b| b.value.total_cmp(&a.value));
    }
    let sides = |par: f64, words: [&str; 3]| (Some(par), against(&marks, par, words));
    let most =
        |lead: &str, gloss: &str| (None, format!("{} {gloss}", extreme(&marks, 1.0, lead)).trim_end().to_owned());
    let (axis, (par, sentence)) = match name {
        "seat_wins" => (
            "share of all games",
            sides(0.0, ["Clearly favoured", "Clearly at a disadvantage", "No seat is clearly favoured."]),
        ),
        "seat_score" => (
            score_name(&results.game),
            sides(0.0, ["Clearly above the mean", "Clearly below the mean", "No seat clearly differs from the mean."]),
        ),
        "result_from" => (
            "share of the variance",
            most(
                "The largest part",
                "The deal's part is what a seat's cards bring whoever holds them. The rest is how the play happens to go.",
            ),
        ),
        "hand_spread" => ("share of the variance", most("The hand that does most to spread the final scores", "")),
        "leader_wins" => (
            "share of games",
            sides(
                even,
                [
                    "The leader clearly wins more than an even share",
                    "The leader clearly wins less than an even share",
                    "No lead clearly helps.",
                ],
            ),
        ),
        "place_takes" => (
            "share of rounds",
            sides(even, ["Clearly above an even share", "Clearly below an even share", "No place is clearly better."]),
        ),
        "objective_takes" | "food_takes" => (
            "share of rounds",
            sides(
                even,
                [
                    "Clearly above an even share",
                    "Clearly below an even share",
                    "None clearly differs from an even share.",
                ],
            ),
        ),
        "objective_chosen" => ("share of its chances", most("Chosen most readily", "")),
        "claims" => (
            "share of claims",
            most("The commonest", "Rounds for a second most are left out, since they have no one best food."),
        ),
        "listener_takes" => (
            "share of rounds",
            most(
                "Most often",
                "Seats choose when to lie, so this need not be the effect of lying; a sweep over talk shows what it changes.",
            ),
        ),
        "listener_follows" => ("share of rounds", most("Most often", "")),
        "food_wins" => (
            "share of games",
            sides(0.0, ["Clearly good to be dealt", "Clearly bad", "No food clearly changes a seat's chances."]),
        ),
        _ => ("", (None, String::new())),
    };
    Section::dots(title(name), axis, is_share(name), par, marks, sentence)
}

/// A chart for each hand, with a line for each suit.
fn cards(figures: &[&Figure]) -> Vec<Section> {
    let cards = figures.iter().filter_map(|figure| {
        let (hand, card) = figure.item.as_deref()?.rsplit_once(' ')?;
        Some((hand, card.parse::<Card>().ok()?, Mark::new(card, figure.value, figure.ci)))
    });
    let section = |(hand, cards): (&str, Vec<(&str, Card, Mark)>)| {
        let suit = |&suit: &Suit| {
            let points = cards.iter().filter(|(_, card, _)| card.suit() == suit);
            (suit.to_string(), points.map(|(_, card, mark)| (f64::from(card.rank() as u8), mark.clone())).collect())
        };
        let ticks = "23456789TJQKA".chars().map(String::from).collect();
        let plot = Plot::Lines { series: Suit::ALL.iter().map(suit).collect(), along: "rank", ticks };
        let marks: Vec<Mark> = cards.iter().map(|(.., mark)| mark.clone()).collect();
        let reach = |sign: f64| marks.iter().map(|mark| sign * mark.value).fold(0.0, f64::max) * sign;
        let [low, high] = [-1.0, 1.0].map(|sign| shown(false, reach(sign), None)[0].clone());
        let sentence = against(&marks, 0.0, ["Clearly costly", "Clearly helpful", "No card clearly matters."]);
        let chart = Chart { plot, axis: "points, against the mean".to_owned(), share: false, par: Some(0.0) };
        Section::new(
            format!("{}: {hand}", title("card_points")),
            chart,
            format!("The estimates run from {low} to {high} points. {sentence}"),
        )
    };
    cards.chunk_by(|(hand, ..)| *hand).into_iter().map(|(hand, cards)| section((hand, cards.collect()))).collect()
}

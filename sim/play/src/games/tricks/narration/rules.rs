//! Explains to a person how to play `tricks`, under whichever house rules are in force.

use itertools::Itertools;
use salad_engine::Game;
use salad_engine::tricks::{
    BrokenBy, Card, Direction, Hand, HandRules, MAX_PLAYED, Moon, Penalty, Players, Rank, Suit, Tricks, TwinWins,
};

use crate::games::narration::{Lines, capital, counted};

pub(super) fn how_to_play(game: &Tricks) -> Lines {
    let rules = game.rules();
    let hands = game.hands();
    let two_decks = !game.deck().twins().is_empty();
    let removed = rules.removed.get(&Players(game.players())).filter(|removed| !removed.is_empty());
    let length = match game.end_at() {
        Some(end_at) => format!("to {end_at}"),
        None => format!("over {}", counted(hands.len(), "hand")),
    };
    let mut lines =
        vec![format!("Salad is a game of penalty points, here {length}. The lowest total wins and the highest loses.")];
    lines.extend(game.end_at().map(|end_at| {
        format!("The hands repeat until a total is {end_at} or more after a hand, or {MAX_PLAYED} have been played.")
    }));
    lines.push(format!(
        "Each hand deals {} to each of {} seats, from {}{}.",
        counted(game.hand_size(), "card"),
        game.players(),
        if two_decks { "two decks" } else { "one deck" },
        removed.map_or_else(String::new, |removed| format!(" without {}", removed.iter().join(", "))),
    ));
    lines.extend(slough(game));
    if !hands.iter().all(Hand::is_solitaire) {
        let follow = if rules.must_follow_suit { "follow suit if they can" } else { "need not follow suit" };
        let free = hands.iter().all(|hand| hand.opening_lead().is_none() && hand.compiled().bars.is_empty());
        lines.push(format!(
            "In a trick, one seat leads {} card and the others {follow}.",
            if free { "any" } else { "a" }
        ));
        lines.push(
            "The highest card of the suit led takes it and leads next. Aces are high; there are no trumps.".into(),
        );
        let twin = if rules.twin_wins == TwinWins::Last { "later" } else { "earlier" };
        lines.extend(two_decks.then(|| format!("Of two identical cards, the {twin} is higher.")));
        lines.extend(trick_rules(game));
    }
    if let Some(hand) = hands.iter().find(|hand| hand.is_solitaire()) {
        let start = match hand.layout_start() {
            Rank::Eight => "an 8".to_owned(),
            Rank::Ace => "an ace".to_owned(),
            rank if rank > Rank::Ten => format!("a {}", singular(rank)),
            rank => format!("a {}", rank as usize + 2),
        };
        let way = match hand.layout_start() {
            Rank::Two => "upwards",
            Rank::Ace => "downwards",
            _ => "in both directions",
        };
        lines.push(format!("In solitaire, {start} starts a row of its suit, which grows a rank at a time {way}."));
        lines.push("A seat must lay a card if it can, and passes if it cannot.".into());
    }
    lines.push(String::new());
    let width = hands.iter().map(|hand| hand.name().chars().count()).max().unwrap_or(0);
    lines.extend(hands.iter().map(|hand| format!("  {:<width$}  {}", hand.name(), stakes(game, hand))));
    let groups = rules.groups.iter().map(|(name, members)| format!("  {name}: {}", members.iter().join(", ")));
    lines.extend((!rules.groups.is_empty()).then(|| "The groups of cards are".to_owned()).into_iter().chain(groups));
    lines
}

/// A hand's entry in the rules.
fn given<'a>(game: &'a Tricks, hand: &Hand) -> Option<&'a HandRules> {
    game.rules().hands.iter().find(|given| given.name == hand.name())
}

/// The sentences about the slough, the cards that each seat passes on before a hand.
fn slough(game: &Tricks) -> Lines {
    let rules = game.rules();
    let Some(example) = game.every_hand().iter().find(|hand| hand.slough() > 0) else { return Vec::new() };
    let count = |hand: &Hand| {
        let usual = if hand.is_solitaire() && !rules.slough_in_solitaire { 0 } else { rules.slough };
        given(game, hand).and_then(|given| given.slough).unwrap_or(usual)
    };
    let usual = if game.hands().iter().any(|hand| count(hand) == rules.slough && rules.slough > 0) {
        rules.slough
    } else {
        example.slough()
    };
    let others = game.hands().iter().filter(|hand| count(hand) != usual).map(|hand| match count(hand) {
        0 => format!("in {}", hand.name()),
        cards => format!("{cards} in {}", hand.name()),
    });
    let except = Some(others.collect_vec()).filter(|others| !others.is_empty());
    let except = except.map(|others| format!(", except {}", others.join(", "))).unwrap_or_default();
    let way = |direction: &Direction| match direction {
        Direction::Left => "to its left",
        Direction::Right => "to its right",
        Direction::Across => "across",
        _ => "not at all",
    };
    let cards = counted(usual, "card");
    match rules.slough_to.iter().all_equal_value() {
        Ok(direction) => {
            vec![format!("Each seat then sloughs {cards} {}, before it sees what it gets{except}.", way(direction))]
        }
        Err(_) => vec![
            format!("Each seat then sloughs {cards}, before it sees what it gets{except}."),
            format!("Hand by hand it sloughs {}, and so on.", rules.slough_to.iter().map(way).join(", then ")),
        ],
    }
}

/// A sentence for each rule of leading or of the moon, with the hands that it covers unless that is all of them.
fn trick_rules(game: &Tricks) -> Lines {
    let hands = game.hands().iter().filter(|hand| !hand.is_solitaire()).collect_vec();
    let sentences = |hand: &Hand| {
        let by = given(game, hand).and_then(|given| given.broken_by).unwrap_or(game.rules().broken_by);
        [
            hand.opening_lead().map(|card| format!("whoever holds {} leads it to the first trick", card_name(card))),
            hand.safe_first_trick()
                .then(|| "no card that costs points may go to the first trick, unless no other is legal".to_owned()),
            hand.unbroken().map(|suit| unbroken(suit, by)),
            hand.moon().map(moon),
        ]
    };
    let all = hands
        .iter()
        .flat_map(|hand| sentences(hand).into_iter().enumerate())
        .filter_map(|(kind, sentence)| Some((kind, sentence?)));
    let line = |(kind, sentence): (usize, String)| {
        let (covered, rest): (Vec<&Hand>, Vec<&Hand>) =
            hands.iter().partition(|hand| sentences(hand)[kind].as_ref() == Some(&sentence));
        let names = |hands: &[&Hand]| hands.iter().map(|hand| hand.name()).join(", ");
        match rest.len() {
            0 => format!("{}.", capital(&sentence)),
            fewer if fewer < covered.len() => format!("Except in {}, {sentence}.", names(&rest)),
            _ => format!("In {}, {sentence}.", names(&covered)),
        }
    };
    all.unique().sorted_by_key(|(kind, _)| *kind).map(line).collect()
}

fn unbroken(suit: Suit, by: BrokenBy) -> String {
    let breaker = if by == BrokenBy::Penalty { "one, or any card that costs points," } else { "one" };
    format!("{suit} may not be led until {breaker} has been played, unless the leader holds nothing else")
}

fn moon(Moon { shooter, others, .. }: Moon) -> String {
    format!(
        "a seat that takes everything that costs points shoots the moon: it gets {shooter} in their place, and each other seat {others}"
    )
}

/// What costs points in a hand, as in "tricks 5 each, the last trick 75 more".
pub fn stakes(game: &Tricks, hand: &Hand) -> String {
    if hand.is_solitaire() {
        return format!(
            "{} by order of going out",
            (0..game.players()).map(|place| hand.place_points(place)).join(", ")
        );
    }
    let rules = game.rules();
    let Some(given) = given(game, hand) else { return String::new() };
    let more = if hand.trick_points() == 0 { "" } else { " more" };
    let mut stakes = given.counts.iter().filter_map(|&penalty| {
        let points = rules.points_in(given, penalty)?;
        Some(match penalty {
            Penalty::Trick => format!("tricks {points} each"),
            Penalty::FirstTrick => format!("the first trick {points}{more}"),
            Penalty::SecondLastTrick => format!("the second last trick {points}{more}"),
            Penalty::LastTrick if rules.last_trick_adds || more.is_empty() => format!("the last trick {points}{more}"),
            Penalty::LastTrick => format!("the last trick {points} in place of {}", hand.trick_points()),
            Penalty::Card(card) => format!("{} {points}", card_name(card)),
            _ => format!("{penalty} {points} each"),
        })
    });
    Some(stakes.join(", ")).filter(|stakes| !stakes.is_empty()).unwrap_or_else(|| "nothing counts".to_owned())
}

pub fn card_name(card: Card) -> String {
    format!("the {} of {}", singular(card.rank()), card.suit())
}

fn singular(rank: Rank) -> &'static str {
    if rank == Rank::Six { "six" } else { rank.name().trim_end_matches('s') }
}

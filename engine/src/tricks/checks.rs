//! Checks that refuse the rules of `tricks` when they cannot be played. Each error names the key at fault and the
//! cause.

use super::rules::SOLITAIRE;
use super::{
    Card, Cards, Direction, MAX_HANDS, MAX_PICKED, MAX_PLAYED, Order, Penalty, Pile, Players, Rank, Rules, Tricks,
};
use crate::error::require;
use crate::{Error, ErrorKind, MAX_PLAYERS};

/// No penalty, finishing place or moon (the score for taking everything) may be worth more than this, of either sign.
const MAX_POINTS: u32 = 100_000;

/// The most that one hand's repeats, and a whole game, may come to. Totals then fit an `i32`, and their products an
/// `i64`.
const MAX_IN_A_HAND: i64 = 400_000_000;
const MAX_IN_A_GAME: i64 = 1_100_000_000;

/// The longest list that `must_discard` may be. A deck has no more different cards than this.
const MAX_DISCARDS: usize = 52;

/// Runs the checks that need neither a deck nor a compiled hand.
pub(super) fn check_rules(rules: &Rules, players: usize) -> Result<(), Error> {
    let count = rules.hands.len();
    require!(rule "hands", (1..=MAX_HANDS).contains(&count), "hands: a game has 1 to {MAX_HANDS} hands, not {count}");
    check_penalties(rules)?;
    check_nothing_is_missing(rules, players)?;
    check_order(rules)?;
    for (number, hand) in rules.hands.iter().enumerate() {
        let name = &hand.name;
        require!(
            rule "hands", !name.is_empty() && name.len() <= 64 && !name.contains(char::is_control),
            "hands: the name {name:?} must have 1 to 64 characters, and no control characters"
        );
        require!(
            rule "hands", rules.hands[..number].iter().all(|hand| hand.name != *name),
            "hands: two hands are named {name:?}"
        );
        require!(
            rule "hands", name != SOLITAIRE || hand.counts.is_empty(),
            "hands: \"solitaire\" is scored by `places`, so its `counts` must be empty"
        );
        let mut counted = std::collections::BTreeSet::new();
        for &penalty in &hand.counts {
            require!(rule "hands", counted.insert(penalty), "hands: {name:?} counts {penalty} twice");
        }
    }
    let cycle = rules.slough_to.len();
    require!(
        rule "slough_to", (1..=MAX_PLAYED).contains(&cycle),
        "slough_to: list 1 to {MAX_PLAYED} directions, not {cycle}"
    );
    for (players, &decks) in &rules.deck_count {
        require!(rule "deck_count", (1..=2).contains(&decks), "deck_count.{players}: use 1 or 2 decks, not {decks}");
    }
    Ok(())
}

/// The keys about who picks the hands, and how often, must agree with each other.
fn check_order(rules: &Rules) -> Result<(), Error> {
    let keeps = rules.declarer_keeps;
    require!(
        rule "declarer_keeps", (1..=MAX_PLAYED).contains(&keeps),
        "declarer_keeps: a seat declares 1 to {MAX_PLAYED} deals in a row, not {keeps}"
    );
    require!(
        rule "order", rules.order == Order::Listed || rules.end_at.is_none(),
        "order: \"choose\" plays each hand a set number of times, but end_at repeats the hands until a total is reached; \
         set end_at to none, or order to listed"
    );
    for hand in &rules.hands {
        let name = &hand.name;
        require!(
            rule "hands", hand.times.is_none() || hand.times_each.is_none(),
            "hands.{name}: give `times` or `times_each`, not both"
        );
        for (key, times) in [("times", hand.times), ("times_each", hand.times_each)] {
            let Some(times) = times else { continue };
            require!(
                rule "hands", (1..=MAX_PICKED).contains(&times),
                "hands.{name}.{key}: a hand is picked 1 to {MAX_PICKED} times, not {times}"
            );
            require!(
                rule "order", rules.order == Order::Choose,
                "hands.{name}.{key} says how often the hand is picked, but no hand is picked under order = \"listed\"; \
                 set order to choose"
            );
        }
    }
    Ok(())
}

/// Every group must have cards, every penalty must be known, and only cards can be discarded.
fn check_penalties(rules: &Rules) -> Result<(), Error> {
    for (name, members) in &rules.groups {
        require!(rule "groups", !members.is_empty(), "groups.{name}: list some suits, ranks or cards");
        for member in members {
            require!(
                rule "groups", member.cards().is_some(),
                "groups.{name}: \"{member}\" is not a suit, a rank or a card, such as hearts, queens or KS"
            );
        }
    }
    let own_discards = rules
        .hands
        .iter()
        .filter_map(|hand| Some(("hands", format!("hands.{}.must_discard", hand.name), hand.must_discard.as_ref()?)));
    let mut named: Vec<(&str, &Penalty)> = rules.points.keys().map(|penalty| ("points", penalty)).collect();
    for (key, entry, discards) in own_discards.chain([("must_discard", "must_discard".into(), &rules.must_discard)]) {
        require!(rule key, discards.len() <= MAX_DISCARDS, "{entry}: list at most {MAX_DISCARDS} entries");
        for penalty in discards {
            require!(
                rule key, penalty.cards().is_some() || matches!(penalty, Penalty::Group(_)),
                "{entry}: \"{penalty}\" is not a suit, a rank, a card or a group, such as hearts, queens or KS"
            );
            named.push((key, penalty));
        }
    }
    let in_hands = rules.hands.iter().flat_map(|hand| hand.counts.iter().chain(hand.points.keys()));
    for (key, penalty) in named.into_iter().chain(in_hands.map(|penalty| ("hands", penalty))) {
        if let Penalty::Group(name) = penalty {
            require!(
                rule key, rules.groups.contains_key(name),
                "{key}: {}", Penalty::unknown(&name.to_string(), rules.groups.keys().copied())
            );
        }
    }
    Ok(())
}

/// Names in one error every entry that the rules lack for this many players, so that a user can add them all at once.
fn check_nothing_is_missing(rules: &Rules, players: usize) -> Result<(), Error> {
    let allowed: Vec<String> = rules.removed.keys().map(Players::to_string).collect();
    let allowed = if allowed.is_empty() { "none".to_owned() } else { allowed.join(", ") };
    let no_seats = format!("tricks cannot seat {players} players: the keys of `removed` allow {allowed}");
    require!(Players, (2..=MAX_PLAYERS).contains(&players), "{no_seats}");

    let mut missing = Vec::new();
    let seated = rules.removed.contains_key(&Players(players));
    if !seated {
        let over = 52 * rules.deck_count.get(&Players(players)).map_or(1, |&decks| decks.clamp(1, 2)) % players;
        // The example is of the lowest cards that neither cost points nor lead the first trick.
        let counted = |card: Card| rules.points.keys().filter_map(|own| own.cards()).any(|cards| cards.contains(card));
        let lowest = [Rank::Two, Rank::Three].into_iter().flat_map(|rank| Cards::of_rank(rank).iter());
        let spare = lowest.filter(|&card| Some(card) != rules.opening_lead && !counted(card));
        let spare: Vec<String> = spare.take(over).map(|card| format!("\"{card}\"")).collect();
        let example = if spare.len() == over { format!(", such as [{}]", spare.join(",")) } else { String::new() };
        missing.push(("removed", format!("{no_seats}. Set removed.{players} to the cards to leave out{example}")));
    }
    if !players.is_multiple_of(2) && rules.slough_to.contains(&Direction::Across) {
        let cure = r#"Set slough_to to a list without it, such as ["left","right","none"]"#;
        missing.push(("slough_to", format!("slough_to: no seat is across at a table of {players}. {cure}")));
    }
    let places = rules.places.get(&Players(players)).map_or(0, Vec::len);
    if places != players && rules.hands.iter().any(|hand| hand.name == SOLITAIRE) {
        let fault = format!("the solitaire hand needs one value for each of {players} places, but has {places}");
        missing.push(("places", format!("places.{players}: {fault}")));
    }
    let mut unpriced = std::collections::BTreeSet::new();
    for hand in rules.hands.iter().filter(|hand| hand.name != SOLITAIRE) {
        for &penalty in &hand.counts {
            if rules.points_in(hand, penalty).is_none() && unpriced.insert(penalty) {
                let fault = format!("{:?} counts {penalty}, but `points` gives no value for {penalty}", hand.name);
                missing.push(("hands", format!("hands: {fault}; set points.{penalty}")));
            }
        }
    }
    let message = missing.iter().map(|(_, fault)| fault.as_str()).collect::<Vec<_>>().join(". Also, ");
    match missing.first() {
        Some(_) if !seated => Err(Error::new(ErrorKind::Players, message)),
        Some((key, _)) => Err(Error::rule(key, message)),
        None => Ok(()),
    }
}

/// Refuses points that are too large. `key` is the top-level rule key, and `entry` the full name, as in `points.kings`.
pub(super) fn check_size(points: i32, key: &'static str, entry: std::fmt::Arguments<'_>) -> Result<i32, Error> {
    require!(rule key, points.unsigned_abs() <= MAX_POINTS, "{entry}: {points} is outside -{MAX_POINTS} to {MAX_POINTS}");
    Ok(points)
}

/// In solitaire a row grows outwards from the `start` rank. So for every copy of a card, the deck needs a copy of its
/// neighbour towards the start, or the card could never be laid.
pub(super) fn check_rows(deck: Pile, players: usize, start: Rank) -> Result<(), Error> {
    let from =
        if start == Rank::Eight { String::new() } else { format!(" from the {start}, which are the layout_start") };
    for card in (!Cards::of_rank(start)).iter() {
        let inner = Card::at(if card.rank() > start { card.index() - 1 } else { card.index() + 1 });
        require!(
            rule "removed", deck.copies(card) <= deck.copies(inner),
            "removed.{players}: without {inner}, its solitaire row can never reach {card}{from}"
        );
    }
    Ok(())
}

/// Totals must fit their integers, and be able to reach `end_at`.
pub(super) fn check_totals(game: &Tricks) -> Result<(), Error> {
    let played = || game.longest_game();
    let mut in_each_hand = [0; MAX_HANDS];
    played().for_each(|hand| in_each_hand[usize::from(hand.place)] += hand.swing);
    let in_a_game: i64 = in_each_hand.iter().sum();
    require!(
        rule "points", in_a_game <= MAX_IN_A_GAME && in_each_hand.iter().all(|&points| points <= MAX_IN_A_HAND),
        "points: a game could come to {in_a_game} points, which is too many to count; use smaller ones"
    );
    let Some(end_at) = game.end_at else { return Ok(()) };
    require!(rule "end_at", end_at > 0, "end_at: must be above 0, not {end_at}");
    let totals = played().scan(0, |total, hand| {
        *total += hand.worst;
        Some(*total)
    });
    let most = totals.max().unwrap_or(0);
    require!(
        rule "end_at", most >= end_at.into(),
        "end_at: no total can reach {end_at}; in {MAX_PLAYED} hands, which is the limit, the most is {most}"
    );
    Ok(())
}

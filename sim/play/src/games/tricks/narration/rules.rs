//! Explains to a person how to play `tricks`, under whichever house rules are in force.

use itertools::Itertools;
use salad_base::text::printable;
use salad_engine::Game;
use salad_engine::tricks::{
    BrokenBy, Card, Direction, Hand, HandRules, MAX_PLAYED, Moon, MustTrump, Penalty, Players, Quota, Rank, Suit,
    Tricks, TwinWins,
};

use crate::games::narration::{Lines, capital, counted};

pub(super) fn how_to_play(game: &Tricks) -> Lines {
    let rules = game.rules();
    let hands = game.hands();
    let two_decks = !game.deck().twins().is_empty();
    let removed = rules.removed.get(&Players(game.players())).filter(|removed| !removed.is_empty());
    let length = match game.end_at() {
        Some(end_at) => format!("to {end_at}"),
        None => format!("over {}", counted(game.most_hands(), "hand")),
    };
    let mut lines = vec![format!(
        "This is a game of penalty points, played {length}. The lowest total wins and the highest loses."
    )];
    if hands.iter().any(|hand| hand.usual_total() < hand.cost()) {
        lines.push("Points below 0 lower a total, so a card or a trick that carries them is one to win.".into());
    }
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
    lines.extend(declarer(game));
    lines.extend(slough(game));
    if !hands.iter().all(Hand::is_solitaire) {
        let follow = if rules.must_follow_suit { "follow suit if they can" } else { "need not follow suit" };
        let free = hands.iter().all(|hand| hand.opening_lead().is_none() && hand.compiled().bars.is_empty());
        lines.push(format!(
            "In a trick, one seat leads {} card and the others {follow}.",
            if free { "any" } else { "a" }
        ));
        let trumps = match hands.iter().any(has_trumps) {
            true => "where there are trumps, a trump beats every other suit",
            false => "there are no trumps",
        };
        lines.push(format!("The highest card of the suit led takes it and leads next. Aces are high; {trumps}."));
        let twin = if rules.twin_wins == TwinWins::Last { "later" } else { "earlier" };
        lines.extend(two_decks.then(|| format!("Of two identical cards, the {twin} is higher.")));
        lines.extend(trick_rules(game));
    }
    if let Some(hand) = hands.iter().find(|hand| hand.is_solitaire()) {
        let way = match hand.layout_start() {
            Rank::Two => "upwards",
            Rank::Ace => "downwards",
            _ => "in both directions",
        };
        let start = match hand.layout_start() {
            _ if !hand.declarations().is_empty() => "the declarer names a rank. A card of that rank".to_owned(),
            Rank::Eight => "an 8".to_owned(),
            rank if rank > Rank::Ten => one_of(Penalty::Rank(rank)),
            rank => format!("a {}", rank as usize + 2),
        };
        lines.push(format!("In solitaire, {start} starts a row of its suit, which grows a rank at a time {way}."));
        lines.push("A seat must lay a card if it can, and passes if it cannot.".into());
    }
    lines.push(String::new());
    let width = hands.iter().map(|hand| hand_name(hand).chars().count()).max().unwrap_or(0);
    lines.extend(hands.iter().map(|hand| format!("  {:<width$}  {}", hand_name(hand), stakes(game, hand))));
    let groups = rules.groups.iter().map(|(name, members)| format!("  {name}: {}", members.iter().join(", ")));
    lines.extend((!rules.groups.is_empty()).then(|| "The groups of cards are".to_owned()).into_iter().chain(groups));
    lines
}

/// A hand's name, with any character that would reorder or break a line written as an escape.
pub fn hand_name(hand: &Hand) -> String {
    printable(hand.name())
}

/// Whether a hand has trumps, or will have once the declarer has named them.
pub(in crate::games::tricks) fn has_trumps(hand: &Hand) -> bool {
    hand.trumps().is_some() || (!hand.is_solitaire() && !hand.declarations().is_empty())
}

/// The sentences about the declarer, which is the first seat of a deal, and about the hands that it may pick.
fn declarer(game: &Tricks) -> Lines {
    let keeps = game.rules().declarer_keeps;
    if !game.has_declarations() && keeps == 1 {
        return Vec::new();
    }
    let after = if keeps == 1 { "each hand".to_owned() } else { format!("every {keeps} hands") };
    let passes =
        if game.most_hands() > 1 { format!(", and that role passes left after {after}") } else { String::new() };
    let mut lines =
        vec![format!("The seat that starts a hand is its declarer. Seat {} is the first{passes}.", game.declarer(0))];
    let quotas = game.quotas();
    if quotas.is_empty() {
        return lines;
    }
    lines.push("After seeing its cards, the declarer picks which hand is played, from those still open to it.".into());
    for (_, quota) in quotas.iter().enumerate().filter(|&(place, quota)| !quotas[..place].contains(quota)) {
        let covered = game.hands().iter().zip(quotas).filter(|(_, own)| *own == quota).collect_vec();
        let hands = match covered[..] {
            [(hand, _)] => hand_name(hand),
            _ if covered.len() == quotas.len() => "each hand".to_owned(),
            _ => format!("each of {}", covered.iter().map(|(hand, _)| hand_name(hand)).join(", ")),
        };
        lines.extend(match *quota {
            Quota::Each(count) => Some(format!("Every seat must pick {hands} {}.", times(count))),
            Quota::Shared(count) => Some(format!("The table plays {hands} {}, whoever picks it.", times(count))),
            _ => None,
        });
    }
    if !quotas.iter().map(std::mem::discriminant).all_equal() {
        lines.push("A seat must keep enough turns for the hands that every seat must pick.".into());
    }
    lines
}

/// "once", "twice" or "3 times".
pub(super) fn times(count: usize) -> String {
    ["once", "twice"].get(count.wrapping_sub(1)).map_or_else(|| format!("{count} times"), |&word| word.to_owned())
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
        0 => format!("in {}", hand_name(hand)),
        cards => format!("{cards} in {}", hand_name(hand)),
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
    let mut lines = match rules.slough_to.iter().all_equal_value() {
        Ok(direction) => {
            vec![format!("Each seat then sloughs {cards} {}, before it sees what it gets{except}.", way(direction))]
        }
        Err(_) => vec![
            format!("Each seat then sloughs {cards}, before it sees what it gets{except}."),
            format!("Hand by hand it sloughs {}, and so on.", rules.slough_to.iter().map(way).join(", then ")),
        ],
    };
    lines.push("To slough is to pass cards face down to another seat.".into());
    lines
}

/// A sentence for each rule of trumps, discards, leading or the moon, with the hands that it covers unless that is all of them.
fn trick_rules(game: &Tricks) -> Lines {
    let hands = game.hands().iter().filter(|hand| !hand.is_solitaire()).collect_vec();
    let sentences = |hand: &Hand| {
        let by = given(game, hand).and_then(|given| given.broken_by).unwrap_or(game.rules().broken_by);
        let named = has_trumps(hand).then(|| "the declarer names a suit as trumps, after seeing its cards".to_owned());
        [
            hand.trumps().map(|suit| format!("{suit} are trumps")).or(named),
            must_trump(hand),
            must_discard(game, hand),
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
        let names = |hands: &[&Hand]| hands.iter().map(|hand| hand_name(hand)).join(", ");
        match rest.len() {
            0 => format!("{}.", capital(&sentence)),
            fewer if fewer < covered.len() => format!("Except in {}, {sentence}.", names(&rest)),
            _ => format!("In {}, {sentence}.", names(&covered)),
        }
    };
    all.unique().sorted_by_key(|(kind, _)| *kind).map(line).collect()
}

/// The sentences that say when a seat must trump in this hand, and what it must discard.
pub(super) fn duties(game: &Tricks, hand: &Hand) -> impl Iterator<Item = String> {
    [must_trump(hand), must_discard(game, hand)].into_iter().flatten().map(|sentence| capital(&sentence) + ".")
}

fn must_trump(hand: &Hand) -> Option<String> {
    let sentence = match hand.must_trump() {
        MustTrump::Void => "a seat that cannot follow suit must play a trump if it has one",
        MustTrump::Over => {
            "a seat that follows a lead of trumps, or cannot follow suit, must play a trump that beats the trick so far, if it can"
        }
        _ => return None,
    };
    Some(sentence.to_owned())
}

fn must_discard(game: &Tricks, hand: &Hand) -> Option<String> {
    let cards = Some(discards(game, hand)).filter(|cards| !cards.is_empty())?.join(", or else ");
    let seat = if hand.must_trump() == MustTrump::No { "" } else { ", and need not trump," };
    Some(format!("a seat that cannot follow suit{seat} must discard {cards}, if it can"))
}

/// Each entry of a hand's `must_discard` in words, such as "a king or a jack".
pub(super) fn discards(game: &Tricks, hand: &Hand) -> Vec<String> {
    let rules = game.rules();
    let entries = given(game, hand).and_then(|given| given.must_discard.as_ref()).unwrap_or(&rules.must_discard);
    let words = |entry: &Penalty| match entry {
        Penalty::Group(name) => rules.groups[name].iter().map(|&member| one_of(member)).join(" or "),
        _ => one_of(*entry),
    };
    // The solitaire hand has no discards, whatever the game's key says.
    entries.iter().take(hand.must_discard().len()).map(words).collect()
}

/// Any one card of a suit or a rank, as in "a heart" or "an ace", or one particular card.
fn one_of(cards: Penalty) -> String {
    match cards {
        Penalty::Card(card) => card_name(card),
        Penalty::Rank(rank @ (Rank::Eight | Rank::Ace)) => format!("an {}", singular(rank)),
        Penalty::Rank(rank) => format!("a {}", singular(rank)),
        _ => format!("a {}", cards.to_string().trim_end_matches('s')),
    }
}

fn unbroken(suit: Suit, by: BrokenBy) -> String {
    if by == BrokenBy::Never {
        return format!("{suit} may not be led unless the leader holds nothing else");
    }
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
        let stake = match penalty {
            Penalty::Trick => format!("tricks {points} each"),
            Penalty::FirstTrick => format!("the first trick {points}{more}"),
            Penalty::SecondLastTrick => format!("the second last trick {points}{more}"),
            Penalty::LastTrick if rules.last_trick_adds || more.is_empty() => format!("the last trick {points}{more}"),
            Penalty::LastTrick => format!("the last trick {points} in place of {}", hand.trick_points()),
            Penalty::Card(card) if hand.card_points(card) != points => format!("{} {points} more", card_name(card)),
            Penalty::Card(card) => format!("{} {points}", card_name(card)),
            Penalty::Group(name) if rules.groups[&name].len() <= 2 => {
                format!("{name} ({}) {points} each", rules.groups[&name].iter().join(" and "))
            }
            _ => format!("{penalty} {points} each"),
        };
        Some(if points < 0 && hand.usual_total() < hand.cost() { stake + " (to be won)" } else { stake })
    });
    Some(stakes.join(", ")).filter(|stakes| !stakes.is_empty()).unwrap_or_else(|| "nothing counts".to_owned())
}

pub fn card_name(card: Card) -> String {
    format!("the {} of {}", singular(card.rank()), card.suit())
}

fn singular(rank: Rank) -> &'static str {
    if rank == Rank::Six { "six" } else { rank.name().trim_end_matches('s') }
}

//! Checks the rules of `master` against the table and the deck, and says why if they cannot be played.

use super::{Aim, MAX_HAND, MAX_OBJECTIVES, MAX_OFFERED, Objective, Rules, SILENCE};
use crate::error::require;
use crate::food::{Deck, MAX_SEATS};
use crate::{Error, MAX_PLAYERS};

type CountBySeat = [u8; MAX_PLAYERS];

fn by_seat(players: usize, value: impl Fn(usize) -> usize) -> CountBySeat {
    std::array::from_fn(|seat| if seat < players { value(seat) as u8 } else { 0 })
}

/// How many foods each seat holds.
pub(super) fn hand_sizes(rules: &Rules, players: usize) -> Result<CountBySeat, Error> {
    require!(Players, (2..=MAX_SEATS).contains(&players), "master seats 2 to {MAX_SEATS} players, not {players}");
    let sizes = &rules.hand_size;
    require!(
        rule "hand_size", sizes.len() == 1 || sizes.len() == players,
        "hand_size: give one number, or one for each of {players} seats, not {}", sizes.len()
    );
    for size in sizes {
        require!(rule "hand_size", (1..=MAX_HAND).contains(size), "hand_size: must be 1 to {MAX_HAND}, not {size}");
    }
    Ok(by_seat(players, |seat| sizes[seat % sizes.len()]))
}

/// Checks that the deck can fill every hand and start two piles, and that no food is named "silent", which is the name
/// of the move that gives no advice in table talk.
pub(super) fn check_deck(rules: &Rules, players: usize, hand_sizes: &CountBySeat, deck: &Deck) -> Result<(), Error> {
    let foods = deck.foods().len();
    let needed = usize::from(hand_sizes.iter().sum::<u8>()) + 2;
    require!(
        Deck,
        foods >= needed,
        "{players} players need a deck of at least {needed} foods, but this one has {foods}"
    );
    let ambiguous = rules.talk && deck.foods().iter().any(|food| food.name == SILENCE);
    require!(
        rule "talk", !ambiguous,
        "talk: a food is named {SILENCE:?}, which is the word for making no claim; rename it"
    );
    Ok(())
}

/// The objectives that a game with this many players draws from, sorted.
pub(super) fn objectives(rules: &Rules, players: usize) -> Result<Vec<Objective>, Error> {
    let listed = rules.objectives.len();
    require!(
        rule "objectives", (1..=MAX_OBJECTIVES).contains(&listed),
        "objectives: list 1 to {MAX_OBJECTIVES}, not {listed}"
    );
    require!(
        rule "win_at", (1..=MAX_OBJECTIVES).contains(&rules.win_at),
        "win_at: must be 1 to {MAX_OBJECTIVES}, not {}", rules.win_at
    );
    require!(
        rule "offered", (1..=MAX_OFFERED).contains(&rules.offered),
        "offered: must be 1 to {MAX_OFFERED}, not {}", rules.offered
    );
    let mut objectives = rules.objectives.clone();
    objectives.retain(|objective| players > 2 || objective.aim != Aim::Second);
    let count = objectives.len();
    require!(
        rule "objectives", count > 0,
        "objectives: two players leave out the \"second\" ones, and no others are listed"
    );
    if let Some(used) = rules.objectives_used {
        let why = if count < listed { ", since two players leave out the \"second\" ones" } else { "" };
        require!(
            rule "objectives_used", (1..=count).contains(&used),
            "objectives_used: must be 1 to {count}{why}, not {used}"
        );
    }
    objectives.sort();
    Ok(objectives)
}

/// How many objectives each seat starts with.
pub(super) fn head_start(rules: &Rules, players: usize) -> Result<CountBySeat, Error> {
    let given = &rules.head_start;
    require!(
        rule "head_start", given.is_empty() || given.len() == players,
        "head_start: list a number for each of {players} seats, not {}", given.len()
    );
    for &objectives in given {
        require!(
            rule "head_start", objectives < rules.win_at,
            "head_start: a seat with {objectives} would have won already, since win_at is {}", rules.win_at
        );
    }
    Ok(by_seat(players, |seat| given.get(seat).copied().unwrap_or(0)))
}

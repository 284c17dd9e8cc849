//! Tells a game of `tricks` as it happens: a line for each slough (the cards passed on), trick and card laid.

use itertools::Itertools;
use salad_engine::tricks::{Card, Phase, Play, State, Tricks};
use salad_engine::{Game, Seat};

use super::declaring::{latest_options, open_hands};
use super::rules::duties;
use super::{hand_name, handicaps, heading, mover, plays, to_slough, trick_number, trumps_or_start};
use crate::games::narration::{Lines, Narrate, Voice, counted};

/// What to tell before a move: a new deal, the cards received, or the seats that have just passed in solitaire.
pub(super) fn scene(game: &Tricks, state: &State, voice: Voice) -> Lines {
    let view = mover(game, state);
    let seats = Seat::all(game.players());
    let mut lines = Vec::new();
    let is_untouched = view.plays().is_empty() && seats.clone().all(|seat| state.sloughed(seat).is_empty());
    let dealt = is_untouched && latest_options(view).is_none();
    let passed = view.plays().is_empty() && !view.received().is_empty();
    if dealt {
        lines.extend(handicaps(view, voice).filter(|_| view.hand_number() == 0));
        lines.extend([String::new(), voice.bold(heading(view, voice))]);
    }
    // A person who is to pick gets the open hands as a list to choose from.
    if view.phase() == Phase::ChooseHand && voice.person != Some(view.seat()) {
        lines
            .push(format!("Still open: {}.", open_hands(view).map(|place| hand_name(&game.hands()[place])).join(", ")));
    }
    if is_untouched && !view.phase().is_declaring() {
        // If the declarer named the trumps or the rank, the story of that move has already told them.
        lines.extend(trumps_or_start(view).filter(|_| game.hands()[view.hand_index()].declarations().is_empty()));
        lines.extend(duties(game, view.this_hand()).filter(|_| voice.person.is_some()));
    }
    match voice.person {
        Some(person) if passed => {
            let cards = game.view(state, person).received();
            let giver = view.this_hand().slough_from(person);
            lines.push(format!("You receive {} from {}.", voice.cards(cards.iter()), voice.seat(giver)));
        }
        None if dealt || passed => {
            let verb = if dealt { "is dealt " } else { "now holds" };
            lines.extend(seats.map(|seat| format!("Seat {seat} {verb}  {}", voice.pile(state.held(seat)))));
        }
        _ => {}
    }
    let passes = view.passes().filter(|&(_, laid)| laid == view.plays().len());
    lines.extend(passes.map(|(seat, _)| format!("{}.", voice.does(seat, "pass"))));
    lines
}

/// What to tell once `card` has been played, which took the game from `before` to `after`.
pub(super) fn story(game: &Tricks, before: &State, card: Card, after: &State, voice: Voice) -> Lines {
    let view = mover(game, before);
    let seat = view.seat();
    let hand = view.hand_index();
    // The hand may have ended, and the next been dealt.
    let points = |seat: Seat| game.view(after, seat).hand_points(hand, seat) - before.hand_points(hand, seat);
    let mut lines = Vec::new();
    match view.phase() {
        Phase::Slough if to_slough(view) == 1 && voice.sees(seat) => {
            let mut cards: Vec<Card> = view.sloughed().iter().chain([card]).collect();
            cards.sort();
            let receiver = voice.seat(view.this_hand().slough_to(seat));
            lines.push(format!(
                "{} {} to {receiver}.",
                voice.does(seat, voice.slough()),
                voice.cards(cards.into_iter())
            ));
        }
        Phase::Trick if view.trick().len() + 1 == game.players() => {
            let taker = view.taker(Play { seat, card });
            let trick = plays(&[view.trick(), &[Play { seat, card }]].concat(), voice);
            let cost = view.pot()
                + view.this_hand().card_points(card)
                + view.this_hand().points_of_trick(trick_number(view) - 1);
            let cost = Some(cost).filter(|&cost| cost != 0);
            let cost = cost.map_or_else(String::new, |cost| format!(", for {}", voice.bold(counted(cost, "point"))));
            lines.push(format!("Trick {}: {trick}. {} it{cost}.", trick_number(view), voice.does(taker, "take")));
            if after.moons() > before.moons() {
                // If nobody had taken anything before, the last trick held it all.
                let shooter =
                    Seat::all(game.players()).filter(|&seat| view.can_shoot(seat)).exactly_one().unwrap_or(taker);
                let meaning = if voice.is_newcomer { ", by taking everything that costs points" } else { "" };
                lines.push(voice.bold(format!("{} the moon{meaning}.", voice.does(shooter, "shoot"))));
            }
        }
        Phase::Solitaire => {
            lines.push(format!("{} {}.", voice.does(seat, "lay"), voice.card(card)));
            let out = || format!("{} out, for {}.", voice.does(seat, "go"), voice.bold(counted(points(seat), "point")));
            lines.extend((view.held().len() == 1).then(out));
        }
        _ => {}
    }
    if view.plays().len() + 1 == game.deck().len() {
        lines.push(format!("Points in {}: {}", hand_name(view.this_hand()), voice.by_seat(game.players(), points)));
        // Whoever sees every hand gets the sheet once, at the end.
        if voice.person.is_some() || game.turn(after).is_none() {
            lines.extend([String::new(), game.score_sheet(after, voice)]);
        }
    }
    lines
}

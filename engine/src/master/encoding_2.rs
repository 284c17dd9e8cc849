//! Version 2 of the observation of `master`: the row of numbers in which a network sees a view. It has one layout for
//! every table and all rules. `docs/reference/encodings/master.md` says what each part means.

use super::encoding::objective;
use super::{MAX_HAND, MAX_OBJECTIVES, MAX_OFFERED, Master, NextStart, Round, Tie};
use crate::encoding::Fields;
use crate::food::encoding::{write_deck, write_food, write_noise};
use crate::food::{MAX_FOODS, MAX_SEATS};
use crate::{Seat, View};

/// A row of `history` has `ROUND` numbers about the round, and then `PLAY` numbers for each seat.
const ROUND: usize = 3;
const PLAY: usize = 6;

/// The seats clockwise from the viewer's, and then the empty places of a full table.
fn places(view: View<'_, Master>) -> impl Iterator<Item = Option<Seat>> {
    view.seat().round(view.players()).map(Some).chain(std::iter::repeat(None)).take(MAX_SEATS)
}

/// Writes a number for each of the [`places`], and 0 for an empty place.
fn by_place(view: View<'_, Master>, fields: &mut impl Fields, name: &'static str, number: impl Fn(Seat) -> f32) {
    for (slot, seat) in fields.part(name, MAX_SEATS).iter_mut().zip(places(view)) {
        *slot = seat.map_or(0.0, &number);
    }
}

pub(super) fn describe(view: View<'_, Master>, fields: &mut impl Fields) {
    let game = view.game();
    let round = view.round();
    for seat in places(view) {
        for slot in 0..MAX_HAND {
            write_food(fields, "hands", seat.and_then(|seat| view.slots(seat).nth(slot)?));
        }
    }
    for seat in places(view) {
        write_food(fields, "plays", round.zip(seat).and_then(|(round, seat)| round.play(seat)));
    }
    for top in view.tops() {
        write_food(fields, "tops", Some(top));
    }
    for seat in places(view) {
        fields.one_of("named", MAX_HAND, round.zip(seat).and_then(|(round, seat)| round.advised_slot(seat)));
    }
    objective(fields, "objective", round.map(Round::objective));
    for slot in 0..MAX_OFFERED {
        objective(fields, "offered", view.offered().get(slot).copied());
    }
    fields.numbers("to_come", view.objectives_to_come());
    fields.one_of("phase", 4, Some(view.phase() as usize));
    by_place(view, fields, "start", |seat| f32::from(seat == view.start()));
    by_place(view, fields, "scores", |seat| view.score(seat) as f32 / game.rules().win_at as f32);
    by_place(view, fields, "hand_sizes", |seat| game.hand_size(seat) as f32 / MAX_HAND as f32);
    for seat in places(view) {
        match seat {
            Some(seat) => write_noise(fields, &game.table, view.nutrient_sigmas(seat)),
            None => fields.numbers("noise", [0.0; 4]),
        }
    }
    write_deck(fields, &game.table);
    fields.numbers("piles", view.piles().map(|foods| foods as f32 / MAX_FOODS as f32));
    rules(view, fields);
    history(view, fields);
}

fn rules(view: View<'_, Master>, fields: &mut impl Fields) {
    let rules = view.game().rules();
    fields.one_of("tie", Tie::ALL.len(), Some(rules.tie as usize));
    fields.one_of("next_start", NextStart::ALL.len(), Some(rules.next_start as usize));
    let offered = rules.offered as f32 / MAX_OFFERED as f32;
    fields.numbers("rules", [f32::from(rules.talk), f32::from(rules.simultaneous), offered, 1.0 / rules.win_at as f32]);
}

/// Writes a row for each finished round.
fn history(view: View<'_, Master>, fields: &mut impl Fields) {
    let players = view.players();
    let rows = fields.zeros("history", MAX_OBJECTIVES * (ROUND + MAX_SEATS * PLAY));
    let place = |seat: Seat| (1 + seat.after(view.seat(), players)) as f32;
    for (row, round) in rows.chunks_exact_mut(ROUND + MAX_SEATS * PLAY).zip(view.finished_rounds()) {
        let (own, plays) = row.split_at_mut(ROUND);
        own.copy_from_slice(&[
            place(round.start()),
            (1 + round.objective().index()) as f32,
            round.winner().map_or(0.0, place),
        ]);
        for (numbers, seat) in plays.chunks_exact_mut(PLAY).zip(view.seat().round(players)) {
            let played = round.play(seat);
            let named = round.claim(seat.right(players));
            numbers[0] = f32::from(named.is_some());
            numbers[1] = f32::from(named == played);
            numbers[2..].copy_from_slice(&played.map_or([0.0; 4], |food| food.z_scores()));
        }
    }
}

//! `master` for a network: moves as numbered actions, and a view as a row of numbers, called an observation.
//!
//! This file has version 1 of the observation. `docs/reference/encodings/master.md` says what each part means.

use super::{HAND, MAX_HAND, MAX_OFFERED, Master, NextStart, OFFERED, Objective, Phase, Round, Rules};
use crate::encoding::{Fields, in_force, observations};
use crate::food::encoding::{write_food, write_noise};
use crate::{Encoded, Move, Seat, View};

/// The first action of each phase. The last entry is the number of actions in version 1.
pub(super) const FIRST_ACTION: [usize; 5] =
    [0, OFFERED, OFFERED + HAND + 1, OFFERED + 2 * HAND + 1, OFFERED + 2 * HAND + 3];

/// Version 2 allows more face-up objectives and larger hands, and numbers the further moves after all those of version
/// 1. These are the first further actions for objectives, claims and plays, and then the number of actions.
pub(super) const FIRST_FURTHER: [usize; 4] = {
    let claims = Master::ACTIONS + MAX_OFFERED - OFFERED;
    let plays = claims + MAX_HAND - HAND;
    [Master::ACTIONS, claims, plays, plays + MAX_HAND - HAND]
};

impl Encoded for Master {
    const ACTIONS: usize = FIRST_ACTION[Phase::Over as usize];
    const ACTIONS_2: usize = FIRST_FURTHER[3];

    #[inline(always)]
    fn encoding(&self) -> u32 {
        self.encoding
    }

    fn set_encoding(&mut self, version: u32) {
        self.encoding = version;
    }

    fn beyond_encoding_1(&self) -> Vec<&'static str> {
        // Every key is named, so that a new one does not compile until it is listed below or left out on purpose.
        let Rules {
            ref hand_size,
            offered,
            next_start,
            simultaneous,
            objectives_used,
            // Version 1 can express these rules, through its parts for the scores, the phase and the objectives to
            // come.
            win_at: _,
            head_start: _,
            talk: _,
            objectives: _,
            // Version 1 allows every tie rule, and does not show which is in force.
            tie: _,
        } = self.rules;
        in_force([
            ("hand_size", hand_size.iter().any(|&size| size != HAND)),
            ("offered", offered > OFFERED),
            ("objectives_used", objectives_used.is_some_and(|used| used < self.objectives.len())),
            ("next_start", next_start != NextStart::Left),
            ("simultaneous", simultaneous),
        ])
    }

    #[inline(always)]
    fn action(view: View<'_, Self>, step: Move) -> usize {
        let phase = (view.phase() as usize).min(Phase::Draw as usize);
        match step.index().checked_sub(FIRST_ACTION[phase + 1] - FIRST_ACTION[phase]) {
            Some(further) => FIRST_FURTHER[phase] + further,
            None => FIRST_ACTION[phase] + step.index(),
        }
    }

    #[inline(always)]
    fn earned(view: View<'_, Self>) -> f32 {
        let own = view.score(view.seat());
        let scores = Seat::all(view.players()).map(|seat| view.score(seat));
        if view.turn().is_some() || scores.clone().any(|score| score > own) {
            return 0.0;
        }
        1.0 / scores.filter(|&score| score == own).count() as f32
    }

    observations!(Master, describe, super::encoding_2::describe);
}

/// Writes version 1.
#[inline(always)]
fn describe(view: View<'_, Master>, fields: &mut impl Fields) {
    let round = view.round();
    let players = view.players();
    let seats = view.seat().round(players);
    for food in seats.clone().flat_map(|seat| view.first_slots(seat)) {
        write_food(fields, "hands", food);
    }
    for seat in seats.clone() {
        write_food(fields, "plays", round.and_then(|round| round.play(seat)));
    }
    for top in view.tops() {
        write_food(fields, "tops", Some(top));
    }
    for seat in seats {
        let named = round.and_then(|round| round.claim(seat.right(players)));
        fields.one_of(
            "named",
            HAND,
            named.and_then(|named| view.first_slots(seat).iter().position(|&food| food == Some(named))),
        );
    }
    objective(fields, "objective", round.map(Round::objective));
    for slot in 0..OFFERED {
        objective(fields, "offered", view.offered().get(slot).copied());
    }
    fields.numbers("to_come", view.objectives_to_come());
    fields.one_of("phase", 4, Some(view.phase() as usize));
    fields.by_seat("start", view, |seat| f32::from(seat == view.start()));
    fields.by_seat("scores", view, |seat| view.score(seat) as f32 / view.game().rules().win_at as f32);
    write_noise(fields, &view.game.table, view.nutrient_sigmas(view.seat()));
}

/// Writes an objective as a 1 among three aims and a 1 among four nutrients, or as zeros if there is none.
#[inline(always)]
pub(super) fn objective(fields: &mut impl Fields, name: &'static str, objective: Option<Objective>) {
    fields.one_of(name, 3, objective.map(|objective| objective.aim as usize));
    fields.one_of(name, 4, objective.map(|objective| objective.nutrient as usize));
}

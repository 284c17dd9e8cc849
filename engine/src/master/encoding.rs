//! `master` for a network. `docs/encodings/master.md` says what each part means.

use super::{HAND, Master, OFFERED, Objective, Phase, Round};
use crate::encoding::Fields;
use crate::food::Standardizer;
use crate::{Encoded, Move, Seat, View};

/// Each phase has actions of its own, starting here.
pub const FIRST_ACTION: [usize; 5] = [0, OFFERED, OFFERED + HAND + 1, OFFERED + 2 * HAND + 1, OFFERED + 2 * HAND + 3];

impl Encoded for Master {
    const ENCODING: u32 = 1;
    const ACTIONS: usize = FIRST_ACTION[Phase::Over as usize];

    #[inline(always)]
    fn action(view: View<'_, Self>, step: Move) -> usize {
        FIRST_ACTION[view.phase() as usize] + step.index()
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

    #[inline(always)]
    fn describe(view: View<'_, Self>, fields: &mut impl Fields) {
        let standardizer = Standardizer::new(&view.game.table);
        let round = view.round();
        let players = view.players();
        let seats = view.seat().round(players);
        for food in seats.clone().flat_map(|seat| view.hand(seat)) {
            standardizer.food(fields, "hands", food);
        }
        for seat in seats.clone() {
            standardizer.food(fields, "plays", round.and_then(|round| round.play(seat)));
        }
        for top in view.tops() {
            standardizer.food(fields, "tops", Some(top));
        }
        for seat in seats {
            let named = round.and_then(|round| round.claim(seat.right(players)));
            fields.one_of(
                "named",
                HAND,
                named.and_then(|named| view.hand(seat).iter().position(|&food| food == Some(named))),
            );
        }
        objective(fields, "objective", round.map(Round::objective));
        for slot in 0..OFFERED {
            objective(fields, "offered", view.offered().get(slot).copied());
        }
        let to_come = fields.zeros("to_come", Objective::all().count());
        let index = |objective: Objective| 4 * objective.aim as usize + objective.nutrient as usize;
        view.game().objectives().iter().for_each(|&objective| to_come[index(objective)] += 1.0);
        for objective in view.rounds().map(Round::objective).chain(view.offered().iter().copied()) {
            to_come[index(objective)] -= 1.0;
        }
        fields.one_of("phase", 4, Some(view.phase() as usize));
        fields.by_seat("start", view, |seat| f32::from(seat == view.start()));
        fields.by_seat("scores", view, |seat| view.score(seat) as f32 / view.game().rules().win_at as f32);
        standardizer.noise(fields, view.sigma(view.seat()));
    }
}

#[inline(always)]
fn objective(fields: &mut impl Fields, name: &'static str, objective: Option<Objective>) {
    fields.one_of(name, 3, objective.map(|objective| objective.aim as usize));
    fields.one_of(name, 4, objective.map(|objective| objective.nutrient as usize));
}

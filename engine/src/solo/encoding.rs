//! `solo` for a network: moves as numbered actions, and a view as a row of numbers, called an observation.
//!
//! `docs/reference/encodings/solo.md` says what each part means. A `level` is a log value, `ln(value + floor)`, and a sigma is
//! the standard deviation of the error in the player's guesses.
//!
//! The player builds a sorted *row* of foods, and a *gap* is a place in that row where a food may go.

use super::{HAND, MAX_HAND, Phase, Placement, Rules, Solo};
use crate::encoding::{Fields, in_force, observations};
use crate::food::encoding::{write_deck, write_food, write_noise};
use crate::food::{Food, MAX_FOODS, Nutrient};
use crate::{Encoded, Move, View};

/// The first action of each phase, and then the number of actions in version 1. Version 2 allows larger hands, and
/// numbers the further slots after all of these.
pub(super) const FIRST_ACTION: [usize; 4] = [0, 4, 4 + HAND, 4 + HAND + MAX_FOODS];

/// Distances between log values are given in sigmas, up to this many.
pub(super) const FAR: f32 = 4.0;

impl Encoded for Solo {
    const ACTIONS: usize = FIRST_ACTION[Phase::Over as usize];
    const ACTIONS_2: usize = Self::ACTIONS + MAX_HAND - HAND;

    #[inline(always)]
    fn encoding(&self) -> u32 {
        self.encoding
    }

    fn set_encoding(&mut self, version: u32) {
        self.encoding = version;
    }

    fn beyond_encoding_1(&self) -> Vec<&'static str> {
        // Every key is named, so that a new one does not compile until it is listed below or left out on purpose.
        // Version 1 shows `placement`, `allow_equal` and `nutrient`, and the last two keys change no move.
        let Rules { hand_size, placement: _, allow_equal: _, nutrient: _, count_start: _, titles: _ } = self.rules;
        in_force([("hand_size", hand_size > HAND)])
    }

    #[inline(always)]
    fn action(view: View<'_, Self>, step: Move) -> usize {
        match (view.phase(), step.index()) {
            (Phase::Food, slot @ HAND..) => Self::ACTIONS + slot - HAND,
            (phase, index) => FIRST_ACTION[phase as usize] + index,
        }
    }

    #[inline(always)]
    fn earned(view: View<'_, Self>) -> f32 {
        view.score(view.seat()) as f32
    }

    observations!(Solo, describe_1, describe_2);
}

#[inline(always)]
fn describe_1(view: View<'_, Solo>, fields: &mut impl Fields) {
    describe::<HAND>(view, &std::array::from_fn(|slot| view.slot(slot)), fields);
}

fn describe_2(view: View<'_, Solo>, fields: &mut impl Fields) {
    describe::<MAX_HAND>(view, &std::array::from_fn(|slot| view.slot(slot)), fields);
    let rules = view.game().rules();
    fields.numbers("count_start", [f32::from(rules.count_start)]);
    fields.numbers("hand_size", [rules.hand_size as f32 / MAX_HAND as f32]);
    let rows = fields.zeros("history", 3 * MAX_FOODS).as_chunks_mut().0;
    let Some(nutrient) = view.nutrient() else { return };
    for (row, (food, gap)) in rows.iter_mut().zip(view.moves()) {
        *row = [1.0, food.z_scores()[nutrient as usize], gap as f32 / MAX_FOODS as f32];
    }
}

/// Writes the parts that both versions have, for a hand of `SLOTS` slots.
#[inline(always)]
fn describe<const SLOTS: usize>(view: View<'_, Solo>, &hand: &[Option<Food<'_>>; SLOTS], fields: &mut impl Fields) {
    write_food(fields, "start", Some(view.starting_food()));
    for food in hand {
        write_food(fields, "hand", food);
    }
    let row = SortedRow::of(view);
    for food in hand {
        let guess = view.nutrient().and_then(|nutrient| food?.estimate(nutrient));
        fields.numbers("room", guess.map_or([0.0; 2], |guess| row.room(guess, row.gap_of(guess))));
    }
    for (number, &level) in fields.zeros("row", MAX_FOODS).iter_mut().zip(row.levels()) {
        *number = view.nutrient().map_or(0.0, |nutrient| view.game.scale(nutrient).z_score(level));
    }
    let fits = fields.zeros("fit", MAX_FOODS);
    if let Some(guess) = view.nutrient().and_then(|nutrient| hand[view.chosen()?]?.estimate(nutrient)) {
        for (gap, fit) in fits.iter_mut().enumerate().take(row.length + 1) {
            let [below, above] = row.room(guess, gap);
            *fit = below.min(above);
        }
    }
    let shares = fields.zeros("share", MAX_FOODS);
    view.nutrient().into_iter().for_each(|nutrient| share_out(view, nutrient, shares));
    let unseen = fields.zeros("unseen", MAX_FOODS);
    if let Some(nutrient) = view.nutrient() {
        for (number, z_score) in unseen.iter_mut().zip(view.game.scale(nutrient).z_scores_of(&view.unseen(nutrient))) {
            *number = z_score;
        }
    }
    write_deck(fields, &view.game.table);
    let rules = view.game().rules();
    fields.numbers("rules", [rules.allow_equal, rules.placement == Placement::Ends].map(f32::from));
    fields.one_of("phase", 3, Some(view.phase() as usize));
    fields.one_of("nutrient", 4, view.nutrient().map(|nutrient| nutrient as usize));
    fields.one_of("chosen", SLOTS, view.chosen());
    fields.numbers("sizes", [view.row().len(), view.pile()].map(|foods| foods as f32 / MAX_FOODS as f32));
    write_noise(fields, &view.game.table, view.nutrient_sigmas());
}

/// The log values of the row. There are none until the nutrient is settled.
struct SortedRow {
    levels: [f32; MAX_FOODS],
    length: usize,
    /// One over the sigma, or 0 for a player without guesses.
    sharpness: f32,
}

impl SortedRow {
    fn of(view: View<'_, Solo>) -> Self {
        let sigma =
            view.nutrient_sigmas().map(|sigmas| sigmas[view.nutrient().map_or(0, |nutrient| nutrient as usize)]);
        let mut row =
            Self { levels: [0.0; MAX_FOODS], length: 0, sharpness: sigma.map_or(0.0, |sigma| 1.0 / sigma.max(1e-9)) };
        for level in view.row().filter_map(|food| food.estimate(view.nutrient()?)) {
            row.levels[row.length] = level;
            row.length += 1;
        }
        row
    }

    fn levels(&self) -> &[f32] {
        &self.levels[..self.length]
    }

    fn gap_of(&self, guess: f32) -> usize {
        self.levels().partition_point(|&level| level < guess)
    }

    /// How far a guess lies inside a gap, from the lower side and from the upper. A distance is negative outside.
    fn room(&self, guess: f32, gap: usize) -> [f32; 2] {
        let (below, above) = self.levels().split_at(gap);
        let distances = [below.last().map(|level| guess - level), above.first().map(|level| level - guess)];
        distances.map(|distance| distance.map_or(FAR, |distance| (distance * self.sharpness).clamp(-FAR, FAR)))
    }
}

/// For each gap, the share of the unseen values that would fit it.
fn share_out(view: View<'_, Solo>, nutrient: Nutrient, shares: &mut [f32]) {
    let unseen = view.unseen(nutrient);
    let equal = usize::from(view.game().rules().allow_equal);
    let count = |values: &[u8]| values.iter().map(|&copies| u32::from(copies)).sum::<u32>() as f32;
    let total = count(&unseen).max(1.0);
    let mut from = 0;
    let places = view.row().map(|food| food.place(nutrient)).chain([None]);
    for (share, place) in shares.iter_mut().zip(places) {
        *share = count(unseen.get(from..place.map_or(MAX_FOODS, |place| place + equal)).unwrap_or_default()) / total;
        from = place.map_or(0, |place| place + 1 - equal);
    }
}

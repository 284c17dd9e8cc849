//! Table talk for the heuristic: making claims, and deciding how far to believe them.
//!
//! In `master`, a seat must guess the values of its own foods, but sees its left neighbour's. Its *claim* names one of
//! that neighbour's foods as the best to play for the round's objective, such as "most fiber". A claim may be a lie.

use salad_engine::food::Food;
use salad_engine::master::{Aim, Master, Round};
use salad_engine::{Rng, Seat, View};

use super::chance::BLIND;
use super::scores::LaneNumber;
use crate::simple::heuristic::best;

/// The chance that a seat tells the truth when the truth helps it.
pub(crate) const HONESTY: f32 = 0.9;

/// A speaker's expected honesty counts for as much as this many claims that the listener has checked.
pub(crate) const PRIOR: f32 = 3.0;

/// The slot to name: the left neighbour's best food if the seat is honest, and otherwise one of the others.
///
/// Constant lying would tell the listener which food to avoid. So a seat that does not want to help tells the truth
/// just often enough that every food is equally likely to be named.
pub(crate) fn claim(view: View<'_, Master>, honesty: Option<f32>, rng: &mut Rng) -> usize {
    let Some(round) = view.round() else { return 0 };
    let listener = view.seat().left(view.players());
    let truth = best(
        round.slots(listener).map(|food| food.and_then(|food| merit(view, round, listener, food)).unwrap_or(f32::MIN)),
    );
    let size = view.game().hand_size(listener);
    (truth + slots_from_truth(honesty.unwrap_or_else(|| expected_honesty(view, view.seat())), size, rng)) % size
}

/// How many slots past the best food a speaker points, going round a hand of `size` foods. The truth is 0.
#[inline(always)]
pub(crate) fn slots_from_truth(honesty: f32, size: usize, rng: &mut Rng) -> usize {
    let is_lie = rng.unit() >= f64::from(honesty);
    usize::from(is_lie) * (1 + rng.below(size - 1))
}

/// The chance that a speaker tells the truth. Helping the listener pays only when a third seat is ahead of both.
fn expected_honesty(view: View<'_, Master>, speaker: Seat) -> f32 {
    let listener = speaker.left(view.players());
    let pair = view.score(speaker).max(view.score(listener));
    let helps = Seat::all(view.players()).any(|seat| view.score(seat) > pair);
    if helps { HONESTY } else { 1.0 / view.game().hand_size(listener) as f32 }
}

/// How well a food of `holder` suits the round's objective, if the viewer has seen its values. Higher is better.
fn merit(view: View<'_, Master>, round: Round<'_>, holder: Seat, food: Food<'_>) -> Option<f32> {
    let objective = round.objective();
    let place = food.place(objective.nutrient)? as f32;
    Some(match objective.aim {
        Aim::Most => place,
        Aim::Least => -place,
        _ => {
            // To come second, a food must be beaten by exactly one of the `players - 1` other plays. So the best food
            // has about that share of the other seats' foods above it.
            let others = Seat::all(view.players()).filter(|&seat| seat != holder).flat_map(|seat| round.slots(seat));
            let places = others.flatten().filter_map(|food| food.place(objective.nutrient));
            let (seen, above) =
                places.fold((0.0, 0.0), |(seen, above), other| (seen + 1.0, above + f32::from(other as f32 > place)));
            -(above - seen / (view.players() - 1) as f32).abs()
        }
    })
}

/// Raises the chance of the food that the right neighbour named, or lowers it if that neighbour probably lied.
/// `chances` are by slot, and `trust` fixes the chance that the claim is true.
#[inline(always)]
pub(super) fn weigh_claim(view: View<'_, Master>, round: Round<'_>, trust: Option<f32>, chances: &mut [f32]) {
    let speaker = view.seat().right(view.players());
    let Some(named) = round.claim(speaker) else { return };
    let sigma = view.nutrient_sigmas(view.seat()).map_or(BLIND, |sigmas| sigmas[round.objective().nutrient as usize]);
    let trust = trust.unwrap_or_else(|| credit(view, speaker));
    let size = chances.len();
    for (chance, food) in chances.iter_mut().zip(round.slots(view.seat())) {
        if food == Some(named) && !named.is_seen() {
            *chance = chance_once_named(*chance, trust, sigma, size);
        }
    }
}

/// What a food's `chance` becomes once a neighbour has named that food as the best of `size`. `trust` is the chance
/// that the claim is true, and `sigma` is the standard deviation of the error in the listener's own estimates.
#[inline(always)]
pub(crate) fn chance_once_named<N: LaneNumber>(chance: N, trust: N, sigma: N, size: usize) -> N {
    let one = chance.all(1.0);
    // Advice is no use to a seat that knows its foods already.
    let doubt = (sigma * 2.0).lesser(one);
    let trust = trust.lesser(one.all(0.99));
    let odds = one + doubt * (trust * (size - 1) as f32 / (one - trust) - one);
    chance * odds / (one + chance * (odds - one)).greater(one.all(1e-6))
}

/// The chance that a claim is true: it starts from [`expected_honesty`], and moves with how the speaker's past claims
/// turned out.
fn credit(view: View<'_, Master>, speaker: Seat) -> f32 {
    let mut held_up = PRIOR * expected_honesty(view, speaker);
    let mut checked = PRIOR;
    for round in view.finished_rounds() {
        let worth = |food| merit(view, round, view.seat(), food);
        let Some(named) = round.claim(speaker).and_then(worth) else { continue };
        let seen = round.slots(view.seat()).flatten().filter_map(worth);
        if seen.clone().any(|other| other > named) {
            checked += 1.0;
        } else {
            // Each food that is still unseen could yet show the claim to be a lie.
            let weight = (seen.count() - 1) as f32 / (view.game().hand_size(view.seat()) - 1).max(1) as f32;
            held_up += weight;
            checked += weight;
        }
    }
    held_up / checked
}

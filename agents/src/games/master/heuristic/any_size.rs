//! The same rules of thumb for any size of hand and any number of face-up objectives.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};
use salad_engine::View;
use salad_engine::food::Food;
use salad_engine::master::{MAX_HAND, MAX_OFFERED, Master, OFFERED, Phase};

use super::odds::{NOW, chances};
use super::{later, talk, with_food};
use crate::heuristic::best;

/// A hand, or one that is a food short and the tops of both piles.
const FOODS: usize = MAX_HAND + 1;

/// The slot or the pile to choose.
#[inline(never)]
pub(super) fn choose(view: View<'_, Master>, trust: Option<f32>) -> usize {
    let mut foods: ArrayVec<Food<'_>, FOODS> = view.slots(view.seat()).flatten().collect();
    let held = foods.len();
    if view.phase() == Phase::Draw {
        foods.extend(view.tops());
    }
    let (mut now, offered) = table(view, &foods);
    let offered = &offered[..view.offered().len()];
    let best_held = |chances: &[f32; FOODS], without: Option<usize>| {
        (0..held).filter(|&slot| Some(slot) != without).map(|slot| chances[slot]).fold(0.0, f32::max)
    };
    match view.round() {
        Some(round) => {
            talk::weigh_claim(view, round, trust, &mut now[..held]);
            // However many objectives lie face up, no more of them will be played for.
            let later = later(view) * (OFFERED as f32 / offered.len() as f32).min(1.0);
            let kept = |slot: usize| offered.iter().map(|chances| best_held(chances, Some(slot))).sum::<f32>();
            best((0..held).map(|slot| now[slot] + later * kept(slot)))
        }
        None if view.phase() == Phase::Draw => {
            let gain =
                |top: usize| offered.iter().map(|chances| with_food(chances[top], best_held(chances, None))).sum();
            best([gain(held), gain(held + 1)])
        }
        None => best(offered.iter().map(|chances| best_held(chances, None))),
    }
}

/// Each food's chance at the round's objective, and at each face-up one.
fn table(view: View<'_, Master>, foods: &[Food<'_>]) -> ([f32; FOODS], [[f32; FOODS]; MAX_OFFERED]) {
    let mut now = [0.0; FOODS];
    let mut offered = [[0.0; FOODS]; MAX_OFFERED];
    let face_up = view.offered();
    for (first, foods) in (0..).step_by(4).zip(foods.chunks(4)) {
        let lanes = std::array::from_fn(|lane| foods.get(lane).copied());
        for from in (0..face_up.len().max(1)).step_by(NOW) {
            let objectives = &face_up[from..face_up.len().min(from + NOW)];
            let found = dispatch!(Level::new(), simd => chances::<_, false>(simd, view, objectives, &lanes));
            for (row, found) in offered[from..][..NOW].iter_mut().chain([&mut now]).zip(found) {
                row[first..][..foods.len()].copy_from_slice(&found[..foods.len()]);
            }
        }
    }
    (now, offered)
}

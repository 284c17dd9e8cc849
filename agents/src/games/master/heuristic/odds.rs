//! The chances of one decision: four foods at each of four objectives, a lane for each pair.

use fearless_simd::{f32x4, f32x16, prelude::*, u32x16};
use salad_engine::food::{Food, Nutrient};
use salad_engine::master::{Aim, HAND, Master, Objective, Round};
use salad_engine::{Seat, View};

use super::chance::{BLIND, Belief, FINDS, Standing, Trust, sorted};

/// The place among the four objectives of the one being played for. The face-up ones come before it.
pub(super) const NOW: usize = 3;

/// By objective, then food: the chance that the food would beat what the other seats play. `offered` has at most three.
///
/// `THREE` is whether every seat holds three foods: the work for other hands then compiles away.
#[inline(always)]
pub(super) fn chances<S: Simd, const THREE: bool>(
    simd: S,
    view: View<'_, Master>,
    offered: &[Objective],
    foods: &[Option<Food<'_>>; 4],
) -> [[f32; 4]; 4] {
    let round = view.round();
    let objectives = Objectives::new(simd, offered, round);
    let mut means = [0.0; 4];
    let mut variances = [0.0; 4];
    for (n, &nutrient) in Nutrient::ALL.iter().enumerate() {
        (means[n], variances[n]) = view.game().scale(nutrient).moments();
    }
    let mine = beliefs(simd, view, &objectives, foods, [means, variances]);
    let now = f32x16::from_fn(simd, |lane| (lane / 4) as f32).simd_eq(NOW as f32);

    let mut standing = Standing::new(simd);
    let mut seat = view.seat();
    for _ in 1..view.players() {
        seat = seat.left(view.players());
        let [high, middle, low] = range::<S, THREE>(simd, view, seat, means);
        let levels = [objectives.spread(high), objectives.spread(middle), objectives.spread(low)];
        let mut rival = Belief::of_hand(levels, &objectives.finds);
        if let Some(food) = round.and_then(|round| round.play(seat)) {
            let played = Belief::of_played(objectives.spread(seen(simd, Some(food), means)));
            rival = Belief {
                centre: now.select(played.centre, rival.centre),
                doubt: now.select(played.doubt, rival.doubt),
            };
        }
        standing.meet(mine, rival, objectives.signs);
    }
    let mut chances = [[0.0; 4]; 4];
    standing.chance(objectives.finds[0].simd_eq(objectives.finds[2])).store_slice(chances.as_flattened_mut());
    chances
}

/// By nutrient, the highest, middle and lowest level that a seat holds. An empty slot counts as an average food.
#[inline(always)]
fn range<S: Simd, const THREE: bool>(simd: S, view: View<'_, Master>, seat: Seat, means: [f32; 4]) -> [f32x4<S>; 3] {
    let size = view.game().hand_size(seat);
    if THREE || size == HAND {
        let [a, b, c] = view.first_slots(seat);
        let a = seen(simd, a, means);
        let b = seen(simd, b, means);
        let c = seen(simd, c, means);
        return sorted(a, b, c);
    }
    let mut high = f32x4::splat(simd, f32::MIN);
    let mut low = f32x4::splat(simd, f32::MAX);
    let mut sum = f32x4::splat(simd, 0.0);
    for food in view.slots(seat) {
        let levels = seen(simd, food, means);
        high = high.max(levels);
        low = low.min(levels);
        sum += levels;
    }
    [high, sum / size as f32, low]
}

#[inline(always)]
fn seen<S: Simd>(simd: S, food: Option<Food<'_>>, otherwise: [f32; 4]) -> f32x4<S> {
    let levels = match food {
        Some(food) => food.seen_levels().unwrap_or(otherwise),
        None => otherwise,
    };
    f32x4::from_slice(simd, &levels)
}

// The lanes tell an objective's aim from its finds: falling for most, rising for least, and level for second.
const _: () = assert!(FINDS[0][0] > FINDS[0][2] && FINDS[1][0] < FINDS[1][2] && FINDS[2][0] == FINDS[2][2]);

/// The four objectives, each across its four lanes.
struct Objectives<S: Simd> {
    /// The bytes of the objective's nutrient among four levels.
    nutrients: u32x16<S>,
    /// -1 where the least ranks first.
    signs: f32x16<S>,
    finds: [f32x16<S>; 3],
}

impl<S: Simd> Objectives<S> {
    #[inline(always)]
    fn new(simd: S, offered: &[Objective], round: Option<Round<'_>>) -> Self {
        let mut objectives = [Objective { aim: Aim::Most, nutrient: Nutrient::Calorie }; 4];
        for (slot, objective) in objectives.iter_mut().enumerate() {
            *objective = offered.get(slot).copied().or(round.map(Round::objective)).unwrap_or(*objective);
        }
        let mut nutrients = [[0; 4]; 4];
        let mut finds = [[0.0; 4]; 4];
        for (slot, objective) in objectives.into_iter().enumerate() {
            nutrients[slot] = [bytes_of(objective.nutrient as u32); 4];
            finds[slot] = FINDS[objective.aim as usize];
        }
        let finds = f32x16::from_slice(simd, finds.as_flattened());
        let finds = [across(finds, 0), across(finds, 1), across(finds, 2)];
        let signs = finds[0].simd_lt(finds[2]).select(f32x16::splat(simd, -1.0), f32x16::splat(simd, 1.0));
        Self { nutrients: u32x16::from_slice(simd, nutrients.as_flattened()), signs, finds }
    }

    /// From a level for each nutrient to the level for each lane's objective.
    #[inline(always)]
    fn spread(&self, levels: f32x4<S>) -> f32x16<S> {
        f32x16::block_splat(levels).swizzle_dyn_within_blocks(self.nutrients.to_bytes())
    }
}

/// The shuffle indices of one of four 32-bit lanes.
#[inline(always)]
fn bytes_of(lane: u32) -> u32 {
    0x0302_0100 + 0x0404_0404 * lane
}

/// One entry of each group of four, across that group.
#[inline(always)]
fn across<S: Simd>(groups: f32x16<S>, entry: u32) -> f32x16<S> {
    groups.swizzle_dyn_within_blocks(u32x16::splat(groups.simd, bytes_of(entry)).to_bytes())
}

/// What the seat believes of each food's level.
#[inline(always)]
fn beliefs<S: Simd>(
    simd: S,
    view: View<'_, Master>,
    objectives: &Objectives<S>,
    foods: &[Option<Food<'_>>; 4],
    [means, variances]: [[f32; 4]; 2],
) -> Belief<S> {
    let mut levels = f32x16::splat(simd, 0.0);
    let mut unseen = [1.0; 4];
    for (slot, food) in foods.iter().enumerate() {
        if let Some(food) = food
            && let Some(believed) = food.estimates()
        {
            let own = f32x16::from_fn(simd, |lane| (lane % 4) as f32).simd_eq(slot as f32);
            levels = own.select(objectives.spread(f32x4::from_slice(simd, &believed)), levels);
            unseen[slot] = f32::from(!food.is_seen());
        }
    }
    let mean = objectives.spread(f32x4::from_slice(simd, &means));
    let variance = objectives.spread(f32x4::from_slice(simd, &variances));
    let sigmas = f32x4::from_slice(simd, &view.nutrient_sigmas(view.seat()).unwrap_or([BLIND; 4]));
    let noise = objectives.spread(sigmas * sigmas) * f32x16::block_splat(f32x4::from_slice(simd, &unseen));
    let trust = Trust::new(mean, variance, noise);
    Belief { centre: trust.centre(levels), doubt: trust.doubt }
}

//! The chance that each of a seat's foods would win each objective, such as "most fiber", for one decision of one game
//! of `master`. One objective is being played for, and others lie face up for later rounds.
//!
//! A vector has sixteen lanes (elements), in four blocks of four. Each block stands for an objective, and each of its
//! lanes for a food. A `level` is a food's log value, `ln(value + floor)`: the scale on which seats guess.

use fearless_simd::{f32x4, f32x16, prelude::*, u32x16};
use salad_engine::food::{Food, Nutrient};
use salad_engine::master::{Aim, HAND, MAX_HAND, MAX_OFFERED, Master, Objective, Phase, Round};
use salad_engine::{Seat, View};

use super::chance::{BLIND, Belief, FINDS, RankChances, Shrinkage, sorted};

/// The block of the objective that is being played for. The three blocks before it hold face-up objectives.
const NOW: usize = 3;

/// Room for a full hand, or for a hand that is one food short and the tops of both piles, in whole blocks.
const FOODS: usize = (MAX_HAND + 1).next_multiple_of(4);

/// Each food's chance of taking an objective. The foods are the seat's slots, in order. During the draw they are the
/// foods that the seat still holds, and then the tops of the two piles.
#[derive(Default)]
pub(super) struct Odds {
    /// The chances at the objective that is being played for.
    pub(super) now: [f32; FOODS],
    /// The chances at each face-up objective.
    pub(super) face_up: [[f32; FOODS]; MAX_OFFERED],
}

impl Odds {
    /// Fills in the chances for a seat whose full hand has `size` foods. `USUAL` promises that every hand has three,
    /// and that at most three objectives lie face up, so that one vector holds all the chances.
    #[inline(always)]
    pub(super) fn work_out<S: Simd, const USUAL: bool>(&mut self, simd: S, view: View<'_, Master>, size: usize) {
        let mut foods = [None; FOODS];
        for (food, held) in foods[..size].iter_mut().zip(view.slots(view.seat())) {
            *food = held;
        }
        let is_draw = view.phase() == Phase::Draw;
        if is_draw {
            // The seat has just played, so one slot is empty. Moving the last food there frees the end of the list for
            // the top foods of the two piles.
            let last = foods[size - 1];
            foods[..size - 1].iter_mut().for_each(|food| *food = food.or(last));
            let [first, second] = view.tops();
            [foods[size - 1], foods[size]] = [Some(first), Some(second)];
        }
        let offered = view.offered();
        let food_blocks = if USUAL { 1 } else { (size + usize::from(is_draw)).div_ceil(4) };
        let passes = if USUAL { 1 } else { offered.len().div_ceil(NOW).max(1) };
        for (block, foods) in foods.as_chunks::<4>().0[..food_blocks].iter().enumerate() {
            for pass in 0..passes {
                let objectives = &offered[NOW * pass..offered.len().min(NOW * (pass + 1))];
                let found = chances::<S, USUAL>(simd, view, objectives, foods);
                for (row, found) in self.face_up[NOW * pass..][..NOW].iter_mut().zip(&found) {
                    row.as_chunks_mut().0[block] = *found;
                }
                self.now.as_chunks_mut().0[block] = found[NOW];
            }
        }
    }
}

/// The chance that each of four foods would beat what the other seats play, by objective and then by food. The
/// objectives are up to three `offered` ones, and in the last place the one that is being played for.
#[inline(always)]
fn chances<S: Simd, const USUAL: bool>(
    simd: S,
    view: View<'_, Master>,
    offered: &[Objective],
    foods: &[Option<Food<'_>>; 4],
) -> [[f32; 4]; 4] {
    let round = view.round();
    let objectives = ObjectiveBlocks::new(simd, offered, round);
    let mut means = [0.0; 4];
    let mut variances = [0.0; 4];
    for (n, &nutrient) in Nutrient::ALL.iter().enumerate() {
        (means[n], variances[n]) = view.game().scale(nutrient).moments();
    }
    let mine = beliefs(simd, view, &objectives, foods, [means, variances]);
    let now = f32x16::from_fn(simd, |lane| (lane / 4) as f32).simd_eq(NOW as f32);

    let mut rank = RankChances::new(simd);
    let mut seat = view.seat();
    for _ in 1..view.players() {
        seat = seat.left(view.players());
        let [high, middle, low] = range::<S, USUAL>(simd, view, seat, means);
        let levels = [objectives.spread(high), objectives.spread(middle), objectives.spread(low)];
        let mut rival = Belief::of_hand(levels, &objectives.finds);
        if let Some(food) = round.and_then(|round| round.play(seat)) {
            let played = Belief::of_played(objectives.spread(seen(simd, Some(food), means)));
            rival = Belief {
                centre: now.select(played.centre, rival.centre),
                doubt: now.select(played.doubt, rival.doubt),
            };
        }
        rank.meet(mine, rival, objectives.signs);
    }
    let mut chances = [[0.0; 4]; 4];
    rank.chance(objectives.finds[0].simd_eq(objectives.finds[2])).store_slice(chances.as_flattened_mut());
    chances
}

/// The highest, middle and lowest log value that a seat holds, by nutrient. An empty slot counts as an average food. In
/// a hand of any size but three, the mean stands for the middle.
#[inline(always)]
fn range<S: Simd, const USUAL: bool>(simd: S, view: View<'_, Master>, seat: Seat, means: [f32; 4]) -> [f32x4<S>; 3] {
    let size = view.game().hand_size(seat);
    if USUAL || size == HAND {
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

/// A food's four log values if the viewer has seen them, and `otherwise` if not.
#[inline(always)]
fn seen<S: Simd>(simd: S, food: Option<Food<'_>>, otherwise: [f32; 4]) -> f32x4<S> {
    let levels = match food {
        Some(food) => food.seen_levels().unwrap_or(otherwise),
        None => otherwise,
    };
    f32x4::from_slice(simd, &levels)
}

// `FINDS` has the chances that a rival plays its highest, middle and lowest food, for each aim. The code below tells an
// objective's aim from those weights: the first is above the third for "most", below it for "least", and equal to it
// for "second".
const _: () = assert!(FINDS[0][0] > FINDS[0][2] && FINDS[1][0] < FINDS[1][2] && FINDS[2][0] == FINDS[2][2]);

/// Four objectives, each repeated across the four lanes of its block.
struct ObjectiveBlocks<S: Simd> {
    /// The shuffle indices that pick the objective's nutrient out of a block of four log values.
    nutrients: u32x16<S>,
    /// This is -1 where the least value ranks first, and otherwise 1.
    signs: f32x16<S>,
    finds: [f32x16<S>; 3],
}

impl<S: Simd> ObjectiveBlocks<S> {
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

    /// Takes a number for each nutrient, and gives each lane the number for its objective's nutrient.
    #[inline(always)]
    fn spread(&self, levels: f32x4<S>) -> f32x16<S> {
        f32x16::block_splat(levels).swizzle_dyn_within_blocks(self.nutrients.to_bytes())
    }
}

/// The indices of the four bytes of one lane of a block, for a byte shuffle.
#[inline(always)]
fn bytes_of(lane: u32) -> u32 {
    0x0302_0100 + 0x0404_0404 * lane
}

/// Repeats one entry of each block across that block.
#[inline(always)]
fn across<S: Simd>(groups: f32x16<S>, entry: u32) -> f32x16<S> {
    groups.swizzle_dyn_within_blocks(u32x16::splat(groups.simd, bytes_of(entry)).to_bytes())
}

/// What the seat believes of each food's log value. `means` and `variances` are the deck's, by nutrient.
#[inline(always)]
fn beliefs<S: Simd>(
    simd: S,
    view: View<'_, Master>,
    objectives: &ObjectiveBlocks<S>,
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
    let shrinkage = Shrinkage::new(mean, variance, noise);
    Belief { centre: shrinkage.centre(levels), doubt: shrinkage.doubt }
}

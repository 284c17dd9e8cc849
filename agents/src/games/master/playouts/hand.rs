//! One seat's foods, and the objectives, in sixteen games at once: one game in each lane of a vector.
//!
//! A `level` is a food's true log value, `ln(value + floor)`. A `centre` is what its holder believes that to be.
//!
//! An *objective* of `master` has a nutrient and an *aim*: the food with the most, the least or the second most of the
//! nutrient wins. A *slot* is a position in a hand.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use salad_engine::food::Guessers;
use salad_engine::internal::Looks;
use salad_engine::master::{Aim, HAND};

use super::players::{LaneMoves, Player};
use crate::games::master::heuristic::chance::{FINDS, Shrinkage, sorted};
use crate::lanes::overwrite;

/// A number for each nutrient.
pub(super) type ByNutrient<S> = [f32x16<S>; 4];

/// A choice of move 0, 1 or 2 in each lane. A lane that is in neither mask has chosen 0.
#[derive(Clone, Copy)]
pub(super) struct Pick<S: Simd> {
    pub(super) one: mask32x16<S>,
    pub(super) two: mask32x16<S>,
}

impl<S: Simd> Pick<S> {
    #[inline(always)]
    pub(super) fn of(indices: i32x16<S>) -> Self {
        Self { one: indices.simd_eq(1), two: indices.simd_eq(2) }
    }

    #[inline(always)]
    pub(super) fn of_moves(simd: S, LaneMoves { one, two, .. }: LaneMoves) -> Self {
        Self { one: mask32x16::from_bitmask(simd, one.into()), two: mask32x16::from_bitmask(simd, two.into()) }
    }

    #[inline(always)]
    pub(super) fn moves(self) -> LaneMoves {
        LaneMoves { lanes: u16::MAX, one: self.one.to_bitmask() as u16, two: self.two.to_bitmask() as u16 }
    }

    /// Picks the greatest of three scores in each lane, and the first of equals.
    #[inline(always)]
    pub(super) fn best([a, b, c]: [f32x16<S>; 3]) -> Self {
        let two = c.simd_gt(a.max(b));
        Self { one: b.simd_gt(a) & !two, two }
    }

    /// The lanes that chose this move.
    #[inline(always)]
    pub(super) fn is(self, index: usize) -> mask32x16<S> {
        match index {
            0 => !(self.one | self.two),
            1 => self.one,
            _ => self.two,
        }
    }

    /// Gives each lane the one of three values that it chose.
    #[inline(always)]
    pub(super) fn among<V: SimdBase<S, Mask = mask32x16<S>>>(self, [a, b, c]: [V; 3]) -> V
    where
        mask32x16<S>: Select<V>,
    {
        self.two.select(c, self.one.select(b, a))
    }
}

/// An objective for each lane.
#[derive(Clone, Copy)]
pub(super) struct ObjectiveLanes<S: Simd> {
    /// The nutrient's number, as two masks: whether it is even, and whether it is below 2.
    even: mask32x16<S>,
    lower: mask32x16<S>,
    aim: Pick<S>,
}

// A new aim stops the build here, until the lanes can play it.
const _: () = assert!(matches!(Aim::ALL, [Aim::Most, Aim::Least, Aim::Second]));

impl<S: Simd> ObjectiveLanes<S> {
    /// Each code is an `Objective::index`: four times the aim, plus the nutrient.
    #[inline(always)]
    pub(super) fn new(codes: i32x16<S>) -> Self {
        Self { even: (codes & 1).simd_eq(0), lower: (codes & 2).simd_eq(0), aim: Pick::of(codes >> 2) }
    }

    /// Takes a number for each nutrient, and gives each lane the number for its objective's nutrient.
    #[inline(always)]
    pub(super) fn of(self, levels: &ByNutrient<S>) -> f32x16<S> {
        self.lower.select(self.even.select(levels[0], levels[1]), self.even.select(levels[2], levels[3]))
    }

    /// This is -1 where the least value ranks first, and otherwise 1.
    #[inline(always)]
    pub(super) fn sign(self) -> f32x16<S> {
        self.by_aim([1.0, -1.0, 1.0])
    }

    #[inline(always)]
    pub(super) fn wants_least(self) -> mask32x16<S> {
        self.aim.one
    }

    #[inline(always)]
    pub(super) fn wants_second(self) -> mask32x16<S> {
        self.aim.two
    }

    /// The chances that a rival plays its highest, middle and lowest food, from [`FINDS`], for each lane's aim.
    #[inline(always)]
    pub(super) fn finds(self) -> [f32x16<S>; 3] {
        let [most, least, second] = FINDS;
        [
            self.by_aim([most[0], least[0], second[0]]),
            self.by_aim([most[1], least[1], second[1]]),
            self.by_aim([most[2], least[2], second[2]]),
        ]
    }

    #[inline(always)]
    fn by_aim(self, [most, least, second]: [f32; 3]) -> f32x16<S> {
        let simd = self.even.token();
        self.aim.among([f32x16::splat(simd, most), f32x16::splat(simd, least), f32x16::splat(simd, second)])
    }
}

/// A food as the others see it, and as one seat believes it to be.
#[derive(Clone, Copy)]
pub(super) struct FoodLanes<S: Simd> {
    pub(super) levels: ByNutrient<S>,
    pub(super) centres: ByNutrient<S>,
}

/// All that one seat has, in each lane.
#[derive(Clone, Copy)]
pub(super) struct SeatLanes<S: Simd> {
    /// An empty slot has the log values `MasterLanes::vacant`.
    pub(super) slots: [FoodLanes<S>; HAND],
    /// The highest, middle and lowest true log value among the slots.
    pub(super) range: [ByNutrient<S>; 3],
    /// For each nutrient, how far the seat pulls its noisy guesses towards the deck's mean.
    pub(super) shrinkage: [Shrinkage<S>; 4],
    /// For each nutrient, the standard deviation of the error in the seat's estimates.
    pub(super) sigmas: ByNutrient<S>,
    /// The slot last played from, and whether that slot is still empty.
    pub(super) emptied: Pick<S>,
    pub(super) is_short: bool,
    /// The log value of the food that the seat has played in this round, in the objective's nutrient.
    pub(super) played: Option<f32x16<S>>,
    pub(super) score: i32x16<S>,
}

impl<S: Simd> SeatLanes<S> {
    /// The foods in `looks`, which has one card for each lane, with what this seat believes of them. `players` are the
    /// seat's players, each with its lanes. `naive` takes its guesses at face value.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn look_at(&self, looks: &Looks, guessers: &Guessers, players: &[(Player, u16)]) -> FoodLanes<S> {
        let simd = self.score.simd;
        let mut centres = [f32x16::splat(simd, 0.0); 4];
        for &(player, lanes) in players.iter().filter(|(player, _)| player.guesses()) {
            let is_naive = matches!(player, Player::Naive { .. });
            let lanes = mask32x16::from_bitmask(simd, lanes.into());
            let beliefs = looks.beliefs(simd, guessers, is_naive);
            for n in 0..4 {
                let belief = if is_naive { beliefs[n] } else { self.shrinkage[n].centre(beliefs[n]) };
                centres[n] = lanes.select(belief, centres[n]);
            }
        }
        FoodLanes { levels: looks.levels(simd), centres }
    }

    /// Of a number for each slot, the two for the slots that were not last played from.
    #[inline(always)]
    pub(super) fn kept(&self, [a, b, c]: [f32x16<S>; HAND]) -> [f32x16<S>; 2] {
        [self.emptied.is(0).select(c, a), self.emptied.one.select(c, b)]
    }

    /// The true log value of the food in each slot, in the objective's nutrient.
    #[inline(always)]
    pub(super) fn levels(&self, objectives: ObjectiveLanes<S>) -> [f32x16<S>; HAND] {
        let [a, b, c] = &self.slots;
        [objectives.of(&a.levels), objectives.of(&b.levels), objectives.of(&c.levels)]
    }

    /// What the seat believes of the food in each slot, in the objective's nutrient.
    #[inline(always)]
    pub(super) fn centres(&self, objectives: ObjectiveLanes<S>) -> [f32x16<S>; HAND] {
        let [a, b, c] = &self.slots;
        [objectives.of(&a.centres), objectives.of(&b.centres), objectives.of(&c.centres)]
    }

    /// Plays the food in the chosen slot, and leaves the log values `vacant` in its place.
    #[inline(always)]
    pub(super) fn play(&mut self, pick: Pick<S>, objectives: ObjectiveLanes<S>, vacant: &ByNutrient<S>) {
        self.played = Some(pick.among(self.levels(objectives)));
        self.emptied = pick;
        self.is_short = true;
        for (slot, foods) in self.slots.iter_mut().enumerate() {
            for (level, &vacant) in foods.levels.iter_mut().zip(vacant) {
                *level = pick.is(slot).select(vacant, *level);
            }
        }
        self.sort();
    }

    /// Fills the empty slot with the top of pile 1 in the lanes of `second`, and with the top of pile 0 in the others.
    #[inline(always)]
    pub(super) fn draw(&mut self, second: mask32x16<S>, tops: &[FoodLanes<S>; 2]) {
        self.is_short = false;
        for nutrient in 0..4 {
            let level = second.select(tops[1].levels[nutrient], tops[0].levels[nutrient]);
            let centre = second.select(tops[1].centres[nutrient], tops[0].centres[nutrient]);
            for (slot, foods) in self.slots.iter_mut().enumerate() {
                overwrite(&mut foods.levels[nutrient], self.emptied.is(slot), level);
                overwrite(&mut foods.centres[nutrient], self.emptied.is(slot), centre);
            }
        }
        self.sort();
    }

    /// Brings `range` up to date with the slots.
    #[inline(always)]
    pub(super) fn sort(&mut self) {
        let [a, b, c] = &self.slots;
        for nutrient in 0..4 {
            let levels = sorted(a.levels[nutrient], b.levels[nutrient], c.levels[nutrient]);
            for (range, level) in self.range.iter_mut().zip(levels) {
                range[nutrient] = level;
            }
        }
    }
}

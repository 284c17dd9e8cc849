//! The choices of the `heuristic` agent in sixteen games of `solo` at once, by its own [formulas](super::super::formulas).
//!
//! A scale is a nutrient's sorted, distinct values, and a place is an index into it. A `level` is a log value.

use arrayvec::ArrayVec;
use fearless_simd::{f32x4, f32x16, i32x16, mask32x16, prelude::*, u8x16};
use salad_engine::food::{MAX_FOODS, Nutrient};
use salad_engine::solo::{MAX_HAND, Phase, Solo, State};
use salad_engine::{Game, Move, View};

use super::{HandLanes, LANES, LanePlayer, PLAYER};
use crate::games::solo::formulas::{Best, muddle, sharpness, weight};
use crate::games::solo::heuristic::{SoloPolicy, sigma};
use crate::simple::simplified::Departures;

/// One place of the scale, in each lane's own nutrient.
#[derive(Clone, Copy)]
struct PlaceLanes<S: Simd> {
    level: f32x16<S>,
    /// How many unseen foods have this value.
    unseen: f32x16<S>,
    /// The lanes in which a food of the row has this value.
    in_row: mask32x16<S>,
    /// The leftmost gap that this value fits.
    gap: f32x16<S>,
}

/// What the heuristic keeps track of in each game. The innermost index of an array is the lane, except in `scales`.
pub(super) struct HeuristicLanes<'a, S: Simd> {
    simd: S,
    game: &'a Solo,
    policy: &'a mut SoloPolicy,
    sharpness: [f32; LANES],
    /// How many foods of the row have the value at each place.
    row: [[u8; LANES]; MAX_FOODS],
    /// For each place, the log value that each nutrient has there, and how many foods of the deck have it.
    scales: [[[f32; 4]; 2]; MAX_FOODS],
    /// Each place as it is at the current move, up to the length of the longest scale that any game has used. The
    /// list is large, and borrowing it spares a copy.
    places: &'a mut ArrayVec<PlaceLanes<S>, MAX_FOODS>,
}

impl<'a, S: Simd> HeuristicLanes<'a, S> {
    /// Lets the heuristic play these games.
    #[inline(always)]
    pub(super) fn play(
        simd: S,
        game: &Solo,
        policy: &mut SoloPolicy,
        departures: Option<&Departures<Solo>>,
        states: &mut [&mut State],
    ) {
        // The lanes choose a food and its gap together, so a food that has been chosen gets its gap here.
        for state in states.iter_mut() {
            if game.view(state, PLAYER).phase() == Phase::Gap {
                let own = policy.choose(simd, game.view(state, PLAYER), 0);
                let gap = super::imposed_or(own.index(), departures, game, state);
                game.play_unchecked(state, Move::new(gap));
            }
        }
        let mut scales = [[[0.0; 4]; 2]; MAX_FOODS];
        for &nutrient in Nutrient::ALL {
            let scale = game.scale(nutrient);
            for ([levels, all], (&level, &copies)) in scales.iter_mut().zip(scale.levels().iter().zip(scale.copies())) {
                levels[nutrient as usize] = level;
                all[nutrient as usize] = copies.into();
            }
        }
        let places = &mut ArrayVec::new();
        let row = [[0; LANES]; MAX_FOODS];
        let mut player = HeuristicLanes { simd, game, policy, sharpness: [0.0; LANES], row, scales, places };
        super::play(simd, game, &mut player, departures, states);
    }

    /// Fills in every place from each lane's nutrient and row.
    #[inline(always)]
    fn lay_out(&mut self, nutrients: i32x16<S>) {
        let simd = self.simd;
        let bytes = (nutrients * 0x0404_0404 + 0x0302_0100).to_bytes();
        let mut before = f32x16::splat(simd, 0.0);
        for ((place, [levels, copies]), row) in self.places.iter_mut().zip(&self.scales).zip(&self.row) {
            let mut in_row = [0.0; LANES];
            for (in_row, &count) in in_row.iter_mut().zip(row) {
                *in_row = count.into();
            }
            let in_row = f32x16::load_array(simd, in_row);
            *place = PlaceLanes {
                level: f32x16::block_splat(f32x4::load_array_ref(simd, levels)).swizzle_dyn_within_blocks(bytes),
                unseen: f32x16::block_splat(f32x4::load_array_ref(simd, copies)).swizzle_dyn_within_blocks(bytes)
                    - in_row,
                in_row: in_row.simd_gt(0.0),
                gap: before,
            };
            before += in_row;
        }
    }

    /// The gap with the most weight for a food, and the weight of all places together. `EQUAL` is the rule
    /// `allow_equal`. A gap's weight only grows from each of its places to the next, so offering the running sum at
    /// every place finds the same gap as offering each gap once.
    #[inline(always)]
    fn heaviest_gap<const EQUAL: bool>(&self, guesses: f32x16<S>) -> (Best<f32x16<S>>, f32x16<S>) {
        let sharpness = f32x16::load_array_ref(self.simd, &self.sharpness);
        let [mut total, mut at_start] = [f32x16::splat(self.simd, 0.0); 2];
        let mut likeliest = Best::above(self.simd, 0.0);
        for place in self.places.iter() {
            let before = total;
            total += weight(guesses - place.level, sharpness, place.unseen);
            if !EQUAL {
                at_start = place.in_row.select(total, at_start);
            }
            likeliest.offer(total - at_start, place.gap);
            if EQUAL {
                at_start = place.in_row.select(before, at_start);
            }
        }
        (likeliest, total)
    }
}

impl<S: Simd> LanePlayer<S> for HeuristicLanes<'_, S> {
    const FEWEST: usize = super::FEWEST;
    const AT_FACE_VALUE: bool = false;

    #[inline(always)]
    fn rate_nutrients(&mut self, states: &[&mut State], foods: &[[f32x16<S>; MAX_HAND + 1]; 4]) -> [f32x16<S>; 4] {
        let simd = self.simd;
        let mut muddles = [[[0.0; LANES]; 4]; 2];
        for (lane, state) in states.iter().enumerate().take(LANES) {
            let [decay, deck] = self.policy.cached_deck_muddle(simd, self.game.view(state, PLAYER));
            for n in 0..4 {
                [muddles[0][n][lane], muddles[1][n][lane]] = [decay[n], deck[n]];
            }
        }
        let mut scores = [f32x16::splat(simd, 0.0); 4];
        for (n, score) in scores.iter_mut().enumerate() {
            let decay = f32x16::load_array(simd, muddles[0][n]);
            let deck = f32x16::load_array(simd, muddles[1][n]);
            *score = -muddle(deck, &foods[n][..=self.game.rules().hand_size], decay);
        }
        scores
    }

    #[inline(always)]
    fn load(&mut self, lane: usize, view: View<'_, Solo>, nutrient: Nutrient) {
        let zero = f32x16::splat(self.simd, 0.0);
        for _ in self.places.len()..self.game.scale(nutrient).levels().len() {
            self.places.push(PlaceLanes { level: zero, unseen: zero, in_row: zero.simd_gt(zero), gap: zero });
        }
        self.sharpness[lane] = sharpness(sigma(view, nutrient));
        for food in view.row() {
            self.row[food.place(nutrient).unwrap_or(0)][lane] += 1;
        }
    }

    #[inline(always)]
    fn begin_move(&mut self, hands: &HandLanes) {
        self.lay_out(i32x16::load_array_ref(self.simd, &hands.nutrients));
    }

    #[inline(always)]
    fn likeliest_gap(&self, guesses: f32x16<S>) -> Best<f32x16<S>> {
        let (heaviest, total) = match self.game.rules().allow_equal {
            true => self.heaviest_gap::<true>(guesses),
            false => self.heaviest_gap::<false>(guesses),
        };
        Best { score: heaviest.share_of(total), ..heaviest }
    }

    #[inline(always)]
    fn add_to_row(&mut self, lane: usize, _: Nutrient, place: usize) {
        self.row[place % MAX_FOODS][lane] += 1;
    }

    #[inline(always)]
    fn end_move(&mut self, live: u64) {
        let mut keep = [0; LANES];
        for (lane, keep) in keep.iter_mut().enumerate() {
            *keep = ((live >> lane & 1) as u8).wrapping_neg();
        }
        let keep = u8x16::load_array(self.simd, keep);
        for row in &mut self.row[..self.places.len()] {
            (u8x16::load_array_ref(self.simd, row) & keep).store_array(row);
        }
    }
}

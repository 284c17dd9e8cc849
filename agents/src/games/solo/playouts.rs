//! Vector playouts: sixteen games of `solo` played out at once by the heuristic, one in each lane of a vector.
//!
//! The lanes choose the moves, by the heuristic's own [formulas](super::formulas), and the engine makes them. Games
//! differ much in length, so a lane takes the next game as soon as its own is over.
//!
//! A scale is a nutrient's sorted, distinct values, and a place is an index into it. A `level` is a log value.
//!
//! In `solo`, the player chooses a nutrient, and then guesses for one food after another which *gap* it fits in a row
//! that is sorted by that nutrient.

use fearless_simd::{Level, dispatch, f32x4, f32x16, i32x16, mask32x16, prelude::*, u8x16};
use salad_engine::food::{MAX_FOODS, Nutrient};
use salad_engine::internal::{LOOKS as LANES, Looks, few_ones};
use salad_engine::solo::{AllKeys, MAX_HAND, Phase, Placement, Solo, State};
use salad_engine::{Game, Seat};

use super::formulas::{Best, muddle, sharpness, weight};
use super::heuristic::{SoloPolicy, sigma};
use crate::BATCH;
use crate::agent::Seated;

const PLAYER: Seat = Seat::new(0);

/// With fewer games than this, playing them one at a time is faster.
const FEWEST: usize = 3;

/// Whether the lanes can play these rules. Every rule key is named here, so a new key does not compile until the lanes
/// play it or it is sent to the plain engine.
fn can_play(game: &Solo) -> bool {
    let AllKeys {
        placement,
        // The lanes read these keys themselves.
        allow_equal: _,
        hand_size: _,
        // These keys change no choice of a food or a gap.
        nutrient: _,
        count_start: _,
        titles: _,
    } = game.rules().all_keys();
    *placement == Placement::Anywhere
}

/// Plays a batch of games until fewer than [`FEWEST`] are unfinished. The caller finishes those.
pub(super) fn play_games(cpu: Level, policy: &mut SoloPolicy, game: &Solo, tables: &mut [Seated<'_, State>]) {
    if !can_play(game) || tables.len() < FEWEST {
        return;
    }
    dispatch!(cpu, simd => {
        let mut lanes = SoloLanes::new(simd, game);
        let mut hands = [[0.0; MAX_HAND]; BATCH];
        for (tables, hands) in tables.chunks_mut(LANES).zip(hands.chunks_mut(LANES)) {
            open(simd, policy, game, tables, hands);
        }
        lanes.finish(tables, &hands);
    });
}

/// Brings each of up to sixteen games to the point where the player must choose a food, by making any pending choice of
/// a nutrient or a gap. Writes to `hands` the player's estimate of each food held, in the game's nutrient.
#[inline(always)]
fn open<S: Simd>(
    simd: S,
    policy: &mut SoloPolicy,
    game: &Solo,
    tables: &mut [Seated<'_, State>],
    hands: &mut [[f32; MAX_HAND]],
) {
    let size = game.rules().hand_size;
    // For each nutrient: the starting food, and then the hand.
    let mut levels = [[f32x16::splat(simd, 0.0); MAX_HAND + 1]; 4];
    let mut muddles = [[[0.0; LANES]; 4]; 2];
    let mut starts = [[0.0; LANES]; 4];
    for (lane, Seated { state, .. }) in tables.iter_mut().enumerate().take(LANES) {
        let view = game.view(state, PLAYER);
        if view.phase() == Phase::Gap {
            let gap = policy.choose(simd, view, 0);
            game.play_unchecked(state, gap);
        } else if view.phase() == Phase::Nutrient {
            let [decay, deck] = policy.cached_deck_muddle(simd, view);
            let start = view.starting_food().seen_levels().unwrap_or_default();
            for n in 0..4 {
                [muddles[0][n][lane], muddles[1][n][lane], starts[n][lane]] = [decay[n], deck[n], start[n]];
            }
        }
    }
    let mut looks = Looks::default();
    for slot in 0..size {
        for (lane, Seated { state, .. }) in tables.iter().enumerate() {
            looks.set(lane, state.deck(game), PLAYER, state.card(slot).unwrap_or(0));
        }
        for (nutrient, levels) in levels.iter_mut().enumerate() {
            levels[1 + slot] = looks.estimates(simd, nutrient);
        }
    }

    let mut clearest = Best::above(simd, f32::NEG_INFINITY);
    for (n, levels) in levels.iter_mut().enumerate() {
        levels[0] = f32x16::load_array(simd, starts[n]);
        let decay = f32x16::load_array(simd, muddles[0][n]);
        let deck = f32x16::load_array(simd, muddles[1][n]);
        clearest.offer(-muddle(deck, &levels[..=size], decay), f32x16::splat(simd, n as f32));
    }
    let chosen: i32x16<S> = clearest.choice.to_int();
    for (lane, (Seated { state, .. }, hand)) in tables.iter_mut().zip(hands).enumerate().take(LANES) {
        let settled = game.view(state, PLAYER).nutrient();
        let nutrient = settled.unwrap_or(Nutrient::ALL[chosen[lane] as usize % 4]);
        if settled.is_none() {
            state.choose_nutrient(nutrient);
        }
        for (guess, levels) in hand.iter_mut().zip(&levels[nutrient as usize][1..=size]) {
            *guess = levels[lane];
        }
    }
}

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

/// The games in play. The innermost index of an array is the lane, except in `scales`.
struct SoloLanes<'a, S: Simd> {
    simd: S,
    game: &'a Solo,
    /// A bit for each lane that has a game.
    live: u64,
    /// The position of each lane's game in the batch.
    tables: [usize; LANES],
    nutrients: [i32; LANES],
    sharpness: [f32; LANES],
    /// The estimate of the food in each slot. `barred` is added to a slot's score: 0, or very low for an empty slot.
    guesses: [[f32; LANES]; MAX_HAND],
    barred: [[f32; LANES]; MAX_HAND],
    /// How many foods of the row have the value at each place.
    row: [[u8; LANES]; MAX_FOODS],
    /// For each place, the log value that each nutrient has there, and how many foods of the deck have it.
    scales: [[[f32; 4]; 2]; MAX_FOODS],
    /// The number of places in the longest of the four scales.
    length: usize,
}

impl<'a, S: Simd> SoloLanes<'a, S> {
    #[inline(always)]
    fn new(simd: S, game: &'a Solo) -> Self {
        let mut lanes = Self {
            simd,
            game,
            live: 0,
            tables: [0; LANES],
            nutrients: [0; LANES],
            sharpness: [0.0; LANES],
            guesses: [[0.0; LANES]; MAX_HAND],
            barred: [[0.0; LANES]; MAX_HAND],
            row: [[0; LANES]; MAX_FOODS],
            scales: [[[0.0; 4]; 2]; MAX_FOODS],
            length: 0,
        };
        for &nutrient in Nutrient::ALL {
            let scale = game.scale(nutrient);
            for ([levels, all], (&level, &copies)) in
                lanes.scales.iter_mut().zip(scale.levels().iter().zip(scale.copies()))
            {
                levels[nutrient as usize] = level;
                all[nutrient as usize] = copies.into();
            }
            lanes.length = lanes.length.max(scale.levels().len());
        }
        lanes
    }

    #[inline(always)]
    fn finish(&mut self, tables: &mut [Seated<'_, State>], hands: &[[f32; MAX_HAND]; BATCH]) {
        let zero = f32x16::splat(self.simd, 0.0);
        let mut places = [PlaceLanes { level: zero, unseen: zero, in_row: zero.simd_gt(0.0), gap: zero }; MAX_FOODS];
        let mut looks = Looks::default();
        let mut next = 0;
        loop {
            while self.live.count_ones() < LANES as u32 && next < tables.len().min(BATCH) {
                self.load(next, tables[next].state, &hands[next]);
                next += 1;
            }
            if (self.live.count_ones() as usize) < FEWEST {
                return;
            }
            let places = &mut places[..self.length];
            self.lay_out(places);
            let (slots, gaps) = self.choose(places);
            self.play(tables, slots, gaps, &mut looks);
        }
    }

    /// Puts a game in the first free lane, unless it is over.
    #[inline(always)]
    fn load(&mut self, table: usize, state: &State, hand: &[f32; MAX_HAND]) {
        let view = self.game.view(state, PLAYER);
        let (Some(nutrient), Phase::Food) = (view.nutrient(), view.phase()) else { return };
        let lane = self.live.trailing_ones() as usize % LANES;
        self.live |= 1 << lane;
        self.tables[lane] = table;
        self.nutrients[lane] = nutrient as i32;
        self.sharpness[lane] = sharpness(sigma(view, nutrient));
        for (slot, food) in view.slots().enumerate() {
            self.guesses[slot][lane] = hand[slot];
            self.barred[slot][lane] = if food.is_some() { 0.0 } else { f32::MIN };
        }
        for food in view.row() {
            self.row[food.place(nutrient).unwrap_or(0)][lane] += 1;
        }
    }

    /// Fills in every place from each lane's nutrient and row.
    #[inline(always)]
    fn lay_out(&self, places: &mut [PlaceLanes<S>]) {
        let simd = self.simd;
        let bytes = (i32x16::load_array_ref(simd, &self.nutrients) * 0x0404_0404 + 0x0302_0100).to_bytes();
        let mut before = f32x16::splat(simd, 0.0);
        for ((place, [levels, copies]), row) in places.iter_mut().zip(&self.scales).zip(&self.row) {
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

    /// The likeliest food's slot, and its likeliest gap.
    #[inline(always)]
    fn choose(&self, places: &[PlaceLanes<S>]) -> (i32x16<S>, i32x16<S>) {
        let mut food = Best::above(self.simd, f32::NEG_INFINITY);
        let mut gap = food;
        for slot in 0..self.game.rules().hand_size {
            let (likeliest, total) = match self.game.rules().allow_equal {
                true => self.likeliest_gap::<true>(slot, places),
                false => self.likeliest_gap::<false>(slot, places),
            };
            let score = likeliest.food_score(total, f32x16::load_array_ref(self.simd, &self.barred[slot]));
            food.offer(score, f32x16::splat(self.simd, slot as f32));
            gap.offer(score, likeliest.choice);
        }
        (food.choice.to_int(), gap.choice.to_int())
    }

    /// The gap with the most weight for the food in a slot, and the weight of all places together. `EQUAL` is the rule
    /// `allow_equal`. A gap's weight only grows from each of its places to the next, so offering the running sum at
    /// every place finds the same gap as offering each gap once.
    #[inline(always)]
    fn likeliest_gap<const EQUAL: bool>(&self, slot: usize, places: &[PlaceLanes<S>]) -> (Best<f32x16<S>>, f32x16<S>) {
        let guesses = f32x16::load_array_ref(self.simd, &self.guesses[slot]);
        let sharpness = f32x16::load_array_ref(self.simd, &self.sharpness);
        let [mut total, mut at_start] = [f32x16::splat(self.simd, 0.0); 2];
        let mut likeliest = Best::above(self.simd, 0.0);
        for place in places {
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

    /// Makes each lane's moves, and looks at the food that it then draws.
    #[inline(always)]
    fn play(&mut self, tables: &mut [Seated<'_, State>], slots: i32x16<S>, gaps: i32x16<S>, looks: &mut Looks) {
        let game = self.game;
        let (slot_of, gap_of) = (slots.to_array(), gaps.to_array());
        for lane in few_ones(self.live).map(|lane| lane % LANES) {
            let state = &mut *tables[self.tables[lane]].state;
            let nutrient = Nutrient::ALL[self.nutrients[lane] as usize % 4];
            let slot = slot_of[lane] as usize % MAX_HAND;
            let place = state.deck(game).place(state.card(slot).unwrap_or(0), nutrient);
            state.play_both(game, nutrient, slot, gap_of[lane] as usize);
            if game.turn(state).is_none() {
                self.live &= !(1 << lane);
                continue;
            }
            self.row[usize::from(place)][lane] += 1;
            match state.card(slot) {
                Some(card) => looks.set(lane, state.deck(game), PLAYER, card),
                None => self.barred[slot][lane] = f32::MIN,
            }
        }

        let simd = self.simd;
        let drawn = looks.estimates_by_lane(i32x16::load_array_ref(simd, &self.nutrients));
        for (slot, guesses) in self.guesses[..game.rules().hand_size].iter_mut().enumerate() {
            slots.simd_eq(slot as i32).select(drawn, f32x16::load_array_ref(simd, guesses)).store_array(guesses);
        }
        // Clears the rows of the lanes whose games are over.
        let mut keep = [0; LANES];
        for (lane, keep) in keep.iter_mut().enumerate() {
            *keep = ((self.live >> lane & 1) as u8).wrapping_neg();
        }
        let keep = u8x16::load_array(simd, keep);
        for row in &mut self.row[..self.length] {
            (u8x16::load_array_ref(simd, row) & keep).store_array(row);
        }
    }
}

#[cfg(test)]
mod tests {
    use salad_engine::food::{Deck, FoodCard, Knowledge, Profile};
    use salad_engine::solo::Rules;
    use salad_engine::{Deal, Rng};

    use super::*;
    use crate::lanes::every_cpu;
    use crate::{Table, play};

    #[test]
    fn every_path_makes_the_moves_of_the_plain_engine() {
        let mut rng = Rng::new(3);
        let coarse = |food: u32| FoodCard::new(&food.to_string(), [2, 5, 9, 30].map(|size| f64::from(food % size)));
        let coarse = Deck::new((0..14).map(|food| coarse(food).unwrap()).collect()).unwrap();
        for deck in [Deck::default(), coarse] {
            for (allow_equal, hand_size) in [(true, 5), (false, 5), (true, 1), (false, 8)] {
                let mut rules = Rules::default();
                rules.allow_equal = allow_equal;
                rules.hand_size = hand_size;
                let game = Solo::new(&rules, &deck).unwrap();
                let mut start = |deal| {
                    let level = Knowledge::LEVELS.get(rng.below(7)).copied();
                    let mut state =
                        game.start(Deal::new(3, deal), &[level.unwrap_or_else(|| Profile::people().knowledge())]);
                    for _ in 0..rng.below(4) {
                        let step = game.legal(&state).choose(&mut rng).unwrap();
                        game.play(&mut state, step).unwrap();
                    }
                    state
                };
                let starts: Vec<State> = (0..200).map(&mut start).collect();
                let seen = |state: &State| (format!("{:?}", game.view(state, PLAYER)), game.decisions(state));

                // A table that records its moves takes no fast path.
                let mut plain: Vec<_> = starts.iter().map(|state| Table::new(state.clone(), &[])).collect();
                plain.iter_mut().for_each(Table::record);
                play(&game, &mut plain, &mut [SoloPolicy::default()]).unwrap();
                let plain: Vec<_> = plain.iter().map(|table| seen(&table.state)).collect();
                for cpu in every_cpu() {
                    let mut states = starts.clone();
                    let mut tables: Vec<_> = states.iter_mut().map(|state| Seated { state, random: 0 }).collect();
                    tables
                        .chunks_mut(BATCH)
                        .for_each(|tables| play_games(cpu, &mut SoloPolicy::default(), &game, tables));
                    let over = states.iter().zip(&plain).filter(|(state, _)| game.turn(state).is_none());
                    assert!(over.clone().count() > states.len() - 4 * FEWEST);
                    assert!(over.clone().all(|(state, plain)| seen(state) == *plain), "{cpu:?}, {rules:?}");
                }
            }
        }
    }
}

//! Vector playouts: sixteen games of `solo` played out at once, one in each lane of a vector.
//!
//! In `solo`, the player chooses a nutrient, and then guesses for one food after another which *gap* it fits in a row
//! that is sorted by that nutrient. A [`LanePlayer`] chooses the moves of all the lanes, and the engine makes them.
//! Games differ much in length, so a lane takes the next game as soon as its own is over.

mod heuristic;
mod naive;
#[cfg(test)]
mod tests;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};
use salad_engine::food::{Guessers, Nutrient};
use salad_engine::internal::{LOOKS as LANES, Looks, few_ones};
use salad_engine::solo::{AllKeys, MAX_HAND, Phase, Placement, Solo, State};
use salad_engine::{Game, Seat, View};

use self::heuristic::HeuristicLanes;
use self::naive::NaiveLanes;
use super::formulas::Best;
use super::heuristic::SoloPolicy;
use crate::BATCH;
use crate::agent::Seated;

const PLAYER: Seat = Seat::new(0);

/// With fewer games than this, the heuristic is faster when it plays them one at a time.
const FEWEST: usize = 3;

/// Where the rules let a food go. Every rule key is named here, so a new key does not compile until the lanes play it
/// or it is sent to the plain engine.
fn placement(game: &Solo) -> Placement {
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
    *placement
}

/// Lets the heuristic play a batch of games until fewer than [`FEWEST`] are unfinished. The caller finishes those.
pub(super) fn play_heuristic(cpu: Level, policy: &mut SoloPolicy, game: &Solo, tables: &mut [Seated<'_, State>]) {
    if placement(game) == Placement::Anywhere && tables.len() >= FEWEST {
        let mut states: ArrayVec<_, BATCH> = tables.iter_mut().map(|table| &mut *table.state).take(BATCH).collect();
        dispatch!(cpu, simd => HeuristicLanes::play(simd, game, policy, &mut states));
    }
}

/// Lets `naive` play a batch of games. The caller finishes any in which the player has no guesses, or has chosen a food.
pub(super) fn play_naive(cpu: Level, game: &Solo, tables: &mut [Seated<'_, State>]) {
    if matches!(placement(game), Placement::Anywhere | Placement::Ends) {
        let guessing = tables.iter_mut().filter(|table| game.view(table.state, PLAYER).sigma().is_some());
        let mut states: ArrayVec<_, BATCH> = guessing.map(|table| &mut *table.state).take(BATCH).collect();
        dispatch!(cpu, simd => play(simd, game, &mut NaiveLanes::new(simd, game), &mut states));
    }
}

/// An agent that chooses the moves of sixteen games at once. It keeps track of each game's row in its own way.
trait LanePlayer<S: Simd> {
    /// The lanes stop once fewer games than this are unfinished.
    const FEWEST: usize;

    /// Whether the agent goes by its guesses as they are, and not by estimates that correct for a profile.
    const AT_FACE_VALUE: bool;

    /// The score of choosing each nutrient in up to sixteen games. For each nutrient, `foods` has the log value of the
    /// starting food, and then what the player believes of each food in the hand.
    fn rate_nutrients(&mut self, states: &[&mut State], foods: &[[f32x16<S>; MAX_HAND + 1]; 4]) -> [f32x16<S>; 4];

    /// Takes note of a game that enters a free lane.
    fn load(&mut self, lane: usize, view: View<'_, Solo>, nutrient: Nutrient);

    /// The slot of the food to play, and its gap.
    fn choose(&mut self, hands: &HandLanes) -> [Best<f32x16<S>>; 2];

    /// Takes note of a food that has joined a row. `place` is the index of its value on the nutrient's scale.
    fn add_to_row(&mut self, lane: usize, nutrient: Nutrient, place: usize);

    /// Follows each move. `live` has a bit for each lane whose game goes on, and the other lanes are now free.
    fn end_move(&mut self, live: u64);
}

/// The nutrient and the hand of each game in play. The innermost index of an array is the lane.
#[derive(Default)]
struct HandLanes {
    /// What the player believes of the food in each slot, in the game's nutrient.
    guesses: [[f32; LANES]; MAX_HAND],
    /// What is added to each slot's score: 0, or very low for an empty slot.
    barred: [[f32; LANES]; MAX_HAND],
    nutrients: [i32; LANES],
}

/// Plays up to [`BATCH`] games, except any in which a food has been chosen and awaits its gap.
#[inline(always)]
fn play<S: Simd, P: LanePlayer<S>>(simd: S, game: &Solo, player: &mut P, states: &mut [&mut State]) {
    let mut lanes = SoloLanes::default();
    let mut hands = [[0.0; MAX_HAND]; BATCH];
    let mut guessers: [Guessers; BATCH / LANES] = Default::default();
    for ((states, hands), guessers) in states.chunks_mut(LANES).zip(hands.chunks_mut(LANES)).zip(&mut guessers) {
        guessers.draw(simd, states.iter().map(|state| state.deck(game)), PLAYER);
        lanes.open(simd, game, player, guessers, states, hands);
    }
    let mut next = 0;
    loop {
        while lanes.live.count_ones() < LANES as u32 && next < states.len() {
            lanes.load(game.view(states[next], PLAYER), player, next, &guessers[next / LANES], &hands[next]);
            next += 1;
        }
        if (lanes.live.count_ones() as usize) < P::FEWEST {
            return few_ones(lanes.live).for_each(|lane| states[lanes.positions[lane]].cache_hand(game));
        }
        lanes.make_moves(simd, game, player, states);
    }
}

/// The games in play.
#[derive(Default)]
struct SoloLanes {
    /// A bit for each lane that has a game.
    live: u64,
    /// The position of each lane's game in the batch.
    positions: [usize; LANES],
    hands: HandLanes,
    guessers: Guessers,
    looks: Looks,
}

impl SoloLanes {
    /// Chooses the nutrient of up to sixteen games, where that is still to do. Writes to `hands` what the player
    /// believes of each food held, in the game's nutrient.
    #[inline(always)]
    fn open<S: Simd, P: LanePlayer<S>>(
        &mut self,
        simd: S,
        game: &Solo,
        player: &mut P,
        guessers: &Guessers,
        states: &mut [&mut State],
        hands: &mut [[f32; MAX_HAND]],
    ) {
        let size = game.rules().hand_size;
        let mut foods = [[f32x16::splat(simd, 0.0); MAX_HAND + 1]; 4];
        let mut has_choice = false;
        for (lane, state) in states.iter().enumerate() {
            self.looks.turn_up(lane, state.deck(game), 0, false);
            has_choice |= game.view(state, PLAYER).nutrient().is_none();
        }
        for (foods, start) in foods.iter_mut().zip(self.looks.levels(simd)) {
            foods[0] = start;
        }
        for slot in 0..size {
            for (lane, state) in states.iter().enumerate() {
                self.looks.set(lane, state.deck(game), PLAYER, state.card(slot).unwrap_or(0));
            }
            for (foods, beliefs) in foods.iter_mut().zip(self.looks.beliefs(simd, guessers, P::AT_FACE_VALUE)) {
                foods[1 + slot] = beliefs;
            }
        }

        let mut best = Best::above(simd, f32::NEG_INFINITY);
        if has_choice {
            for (n, score) in player.rate_nutrients(states, &foods).into_iter().enumerate() {
                best.offer(score, f32x16::splat(simd, n as f32));
            }
        }
        let chosen: i32x16<S> = best.choice.to_int();
        for (lane, (state, hand)) in states.iter_mut().zip(hands).enumerate().take(LANES) {
            let settled = game.view(state, PLAYER).nutrient();
            let nutrient = settled.unwrap_or(Nutrient::ALL[chosen[lane] as usize % 4]);
            if settled.is_none() {
                state.choose_nutrient(nutrient);
            }
            for (guess, beliefs) in hand.iter_mut().zip(&foods[nutrient as usize][1..=size]) {
                *guess = beliefs[lane];
            }
        }
    }

    /// Puts a game in the first free lane, if a food is to be chosen. `guessers` are those of the game's sixteen.
    #[inline(always)]
    fn load<S: Simd>(
        &mut self,
        view: View<'_, Solo>,
        player: &mut impl LanePlayer<S>,
        position: usize,
        guessers: &Guessers,
        hand: &[f32; MAX_HAND],
    ) {
        let (Some(nutrient), Phase::Food) = (view.nutrient(), view.phase()) else { return };
        let lane = self.live.trailing_ones() as usize % LANES;
        self.live |= 1 << lane;
        self.positions[lane] = position;
        self.hands.nutrients[lane] = nutrient as i32;
        for (slot, food) in view.slots().enumerate() {
            self.hands.guesses[slot][lane] = hand[slot];
            self.hands.barred[slot][lane] = if food.is_some() { 0.0 } else { f32::MIN };
        }
        self.guessers.copy(lane, guessers, position % LANES);
        player.load(lane, view, nutrient);
    }

    /// Plays a food in each lane, and looks at the food that is then drawn.
    #[inline(always)]
    fn make_moves<S: Simd, P: LanePlayer<S>>(
        &mut self,
        simd: S,
        game: &Solo,
        player: &mut P,
        states: &mut [&mut State],
    ) {
        let [slots, gaps] = player.choose(&self.hands);
        let [slots, gaps]: [i32x16<S>; 2] = [slots.choice.to_int(), gaps.choice.to_int()];
        let (slot_of, gap_of) = (slots.to_array(), gaps.to_array());
        for lane in few_ones(self.live).map(|lane| lane % LANES) {
            let state = &mut *states[self.positions[lane]];
            let nutrient = Nutrient::ALL[self.hands.nutrients[lane] as usize % 4];
            let slot = slot_of[lane] as usize % MAX_HAND;
            let place = state.deck(game).place(state.card(slot).unwrap_or(0), nutrient);
            state.play_both(game, nutrient, slot, gap_of[lane] as usize);
            if game.turn(state).is_none() {
                self.live &= !(1 << lane);
                continue;
            }
            player.add_to_row(lane, nutrient, place.into());
            match state.card(slot) {
                Some(card) => self.looks.set(lane, state.deck(game), PLAYER, card),
                None => self.hands.barred[slot][lane] = f32::MIN,
            }
        }
        player.end_move(self.live);

        let nutrients = i32x16::load_array_ref(simd, &self.hands.nutrients);
        let mut drawn = f32x16::splat(simd, 0.0);
        for (n, beliefs) in self.looks.beliefs(simd, &self.guessers, P::AT_FACE_VALUE).into_iter().enumerate() {
            drawn = nutrients.simd_eq(n as i32).select(beliefs, drawn);
        }
        for (slot, guesses) in self.hands.guesses[..game.rules().hand_size].iter_mut().enumerate() {
            slots.simd_eq(slot as i32).select(drawn, f32x16::load_array_ref(simd, guesses)).store_array(guesses);
        }
    }
}

//! Vector playouts: sixteen games of `solo` played out at once, one in each lane of a vector.
//!
//! In `solo`, the player chooses a nutrient, and then guesses for one food after another which *gap* it fits in a row
//! that is sorted by that nutrient. A [`LanePlayer`] chooses the moves of all the lanes, and the engine makes them.
//! Games differ much in length, so a lane takes the next game as soon as its own is over.
//!
//! An agent's **departures** are the moves that it does not choose itself: its mistakes, and the decisions that it takes
//! at random or by a simple rule. They are made one game at a time, in place of the lanes' own moves.

mod heuristic;
mod naive;
#[cfg(test)]
mod tests;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};
use salad_engine::food::{Guessers, Nutrient};
use salad_engine::internal::{LOOKS as LANES, Looks, few_ones};
use salad_engine::solo::{AllKeys, MAX_HAND, Phase, Placement, Solo, State};
use salad_engine::{Game, Move, Seat, View};

use self::heuristic::HeuristicLanes;
use self::naive::NaiveLanes;
use super::formulas::Best;
use super::heuristic::SoloPolicy;
use crate::simple::simplified::Departures;
use crate::simple::style::{Chooser, Style};
use crate::table::{FastPaths, Styles};
use crate::{BATCH, Sight, Table, Turn};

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

impl FastPaths for Solo {
    fn play_styles(&self, styles: &mut Styles<'_, Self>, tables: &mut [Table<Self>]) {
        for (agent, style) in styles.iter_mut().enumerate() {
            let own = tables.iter_mut().filter(|table| table.agent(PLAYER) == agent && table.is_open(self));
            if let Some(style) = style {
                play_games(Level::new(), self, style, &mut own.map(|table| &mut table.state).collect());
            }
        }
    }

    /// `random` looks at no food, so this skips the guesses that the engine would cache at the first move.
    fn play_randomly(&self, state: &mut State) {
        if self.view(state, PLAYER).phase() == Phase::Nutrient {
            state.choose_nutrient(Nutrient::ALL[self.stream(state).below(Nutrient::ALL.len())]);
        }
        self.finish_at_random(state);
    }
}

/// Lets one agent play a batch of games. The caller finishes those that are left: the heuristic leaves its last few
/// games, and `naive` leaves any in which a food has been chosen.
fn play_games(cpu: Level, game: &Solo, style: &mut Style<'_, Solo>, states: &mut ArrayVec<&mut State, BATCH>) {
    let departures = style.departures;
    match &mut style.chooser {
        Chooser::Heuristic(policy) if placement(game) == Placement::Anywhere && states.len() >= FEWEST => {
            let Some(policy) = policy.downcast_mut::<SoloPolicy>() else { return };
            dispatch!(cpu, simd => HeuristicLanes::play(simd, game, policy, departures, states));
        }
        Chooser::Naive { .. } if matches!(placement(game), Placement::Anywhere | Placement::Ends) => {
            // A newcomer without guesses plays as `random` does.
            let guesses = |state: &State| game.view(state, PLAYER).sigma().is_some();
            let blind = states.iter_mut().filter(|state| departures.is_none() && !guesses(state));
            blind.for_each(|state| game.play_randomly(state));
            states.retain(|state| guesses(state));
            dispatch!(cpu, simd => play(simd, game, &mut NaiveLanes::new(simd, game), departures, states));
        }
        _ => {}
    }
}

/// The number of the move that the agent's `departures` impose in a game, or else its `own` choice.
#[inline(always)]
fn imposed_or(own: usize, departures: Option<&Departures<Solo>>, game: &Solo, state: &State) -> usize {
    departures.and_then(|departures| departures.imposed(&Turn::new(game, state, Sight::View))).map_or(own, Move::index)
}

/// Plays the food in a slot, and then puts that food in the agent's own `gap` unless the `departures` impose another.
#[inline(never)]
fn play_departing(game: &Solo, departures: Option<&Departures<Solo>>, state: &mut State, slot: usize, gap: usize) {
    game.play_unchecked(state, Move::new(slot));
    let gap = imposed_or(gap, departures, game, state);
    game.play_unchecked(state, Move::new(gap));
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

    /// Comes before each move.
    #[inline(always)]
    fn begin_move(&mut self, _: &HandLanes) {}

    /// The likeliest gap for the food with these `guesses`, and the chance that the food fits there.
    fn likeliest_gap(&self, guesses: f32x16<S>) -> Best<f32x16<S>>;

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
fn play<S: Simd, P: LanePlayer<S>>(
    simd: S,
    game: &Solo,
    player: &mut P,
    departures: Option<&Departures<Solo>>,
    states: &mut [&mut State],
) {
    // A simple rule looks at the engine's own guesses, which take long to work out unless they are cached.
    if departures.is_some_and(Departures::has_merits) {
        states.iter_mut().for_each(|state| state.cache_hand(game));
    }
    let mut lanes = SoloLanes { departures, ..Default::default() };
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
struct SoloLanes<'a> {
    departures: Option<&'a Departures<Solo>>,
    /// A bit for each lane that has a game.
    live: u64,
    /// The position of each lane's game in the batch.
    positions: [usize; LANES],
    hands: HandLanes,
    /// Once play has begun, these two are narrow: they have only each game's own nutrient.
    guessers: Guessers,
    looks: Looks,
}

impl SoloLanes<'_> {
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
            let choose = || Nutrient::ALL[imposed_or(chosen[lane] as usize, self.departures, game, state) % 4];
            let nutrient = settled.unwrap_or_else(choose);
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
        self.guessers.copy_narrow(lane, guessers, position % LANES, nutrient);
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
        player.begin_move(&self.hands);
        let mut food = Best::above(simd, f32::NEG_INFINITY);
        let mut gaps = [[0; LANES]; MAX_HAND];
        for (slot, gaps) in gaps[..game.rules().hand_size].iter_mut().enumerate() {
            let likeliest = player.likeliest_gap(f32x16::load_array_ref(simd, &self.hands.guesses[slot]));
            let score = likeliest.score + f32x16::load_array_ref(simd, &self.hands.barred[slot]);
            food.offer(score, f32x16::splat(simd, slot as f32));
            likeliest.choice.to_int::<i32x16<S>>().store_array(gaps);
        }
        let mut slots = food.choice.to_int::<i32x16<S>>().to_array();
        for lane in few_ones(self.live).map(|lane| lane % LANES).take_while(|_| self.departures.is_some()) {
            slots[lane] = imposed_or(slots[lane] as usize, self.departures, game, states[self.positions[lane]]) as i32;
        }
        for lane in few_ones(self.live).map(|lane| lane % LANES) {
            let state = &mut *states[self.positions[lane]];
            let nutrient = Nutrient::ALL[self.hands.nutrients[lane] as usize % 4];
            let slot = slots[lane] as usize % MAX_HAND;
            let gap = gaps[slot][lane] as usize;
            let place = state.deck(game).place(state.card(slot).unwrap_or(0), nutrient);
            if self.departures.is_none() {
                state.play_both(game, nutrient, slot, gap);
            } else {
                play_departing(game, self.departures, state, slot, gap);
            }
            if game.turn(state).is_none() {
                self.live &= !(1 << lane);
                continue;
            }
            player.add_to_row(lane, nutrient, place.into());
            match state.card(slot) {
                Some(card) => self.looks.set_narrow(lane, state.deck(game), PLAYER, card, nutrient),
                None => self.hands.barred[slot][lane] = f32::MIN,
            }
        }
        player.end_move(self.live);

        let slots = i32x16::load_array(simd, slots);
        let drawn = self.looks.narrow_beliefs(simd, &self.guessers, P::AT_FACE_VALUE);
        for (slot, guesses) in self.hands.guesses[..game.rules().hand_size].iter_mut().enumerate() {
            slots.simd_eq(slot as i32).select(drawn, f32x16::load_array_ref(simd, guesses)).store_array(guesses);
        }
    }
}

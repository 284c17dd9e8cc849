//! Vector playouts: one hand of `tricks`, played out by `heuristic` and `random` in a different world in each lane.
//!
//! The kernel is generic over the lanes, so one source serves AVX-512, AVX2 and the portable path. It gives
//! exactly the points of the plain engine.

mod episodes;
mod hand;
mod queue;
mod random;
mod record;
mod rules;
mod solitaire;
mod stepping;
mod suits;
#[cfg(test)]
mod tests;
mod tricks;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, prelude::*};
use salad_engine::tricks::{Card, Cards, Hand, State, Taken, Tricks};
use salad_engine::{Game, Seat};

use self::hand::HandLanes;
pub(crate) use self::queue::Queue;
use self::random::Draws;
use crate::BATCH;
use crate::agent::Seated;
use crate::games::tricks::heuristic::{Plan, Policy};
use crate::lanes::{Curve, Lanes};

/// A hand's exact points, in a form that lanes can look up.
#[derive(Clone, Debug)]
pub(crate) struct Scoring {
    /// By suit and rank: a card's points are 128 times the first, plus the second.
    cards: [[Curve; 4]; 2],
    /// Whether any card has either part.
    has_part: [bool; 2],
}

impl Scoring {
    /// `None` for rules that the lanes cannot play, and for points too large for a lane.
    pub(crate) fn new(game: &Tricks, hand: &Hand) -> Option<Self> {
        let mut cards = [[[0; 16]; 4]; 2];
        let mut most: i32 = (0..game.hand_size()).map(|trick| hand.points_of_trick(trick).abs()).sum();
        for card in Cards::DECK.iter() {
            let points = hand.card_points(card);
            cards[0].as_flattened_mut()[card.index()] = (points >> 7) as i8;
            cards[1].as_flattened_mut()[card.index()] = (points & 127) as i8;
            most += points.abs() * game.deck().copies(card) as i32;
        }
        let has_part = cards.map(|part| part != [[0; 16]; 4]);
        let cards = cards.map(|part| part.map(Curve::new));
        (rules::can_play(game) && most < 128 * 128).then_some(Self { cards, has_part })
    }

    /// The points of a card in each lane.
    #[inline(always)]
    fn points<S: Simd, V: Lanes<S>>(&self, suit: V, bit: V) -> V {
        let [high, low] = &self.cards;
        let mut points = bit.all(0);
        if self.has_part[0] {
            points += bit.rank().look_up_by(suit, high.each_ref()) << 7;
        }
        if self.has_part[1] {
            points += bit.rank().look_up_by(suit, low.each_ref());
        }
        points
    }
}

/// Who plays a hand out.
#[derive(Clone, Copy)]
struct Players<'a> {
    scoring: &'a Scoring,
    /// The heuristic's, if it holds any seat.
    plan: Option<&'a Plan>,
    /// By world: a bit for each seat that `random` holds. Empty if it holds none.
    random: &'a [u8],
}

impl Policy {
    /// Whether [`play_out`](Self::play_out) can take this hand.
    pub(crate) fn fits_lanes(&self, hand: usize) -> bool {
        self.scorings.get(hand).is_some_and(Option::is_some)
    }

    /// Plays the current hand of each world to its end, once for each of `openings`: the card that the seat to
    /// move must start with, if any. Fills `taken` by opening, then world.
    ///
    /// The worlds must have made the same number of moves in the same hand, one that fits the lanes.
    pub fn play_out(&self, game: &Tricks, worlds: &[&State], openings: &[Option<Card>], taken: &mut [Taken]) {
        let Some(hand) = worlds.first().map(|world| game.view(world, Seat::new(0)).hand_index()) else { return };
        let Some(scoring) = &self.scorings[hand] else { return };
        let who = Players { scoring, plan: Some(&self.plans[hand]), random: &[] };
        play_out(self.cpu, game, who, None, worlds, openings, taken);
    }
}

/// Plays whole hands of games in which `random` and the `policy`, if any, hold every seat, for as long as they fit.
pub(crate) fn play_hands(game: &Tricks, policy: Option<&Policy>, tables: &mut [Seated<'_, State>]) {
    let point = |table: &Seated<'_, State>| {
        let view = game.view(table.state, game.turn(table.state)?);
        Some((view.hand_index(), view.hand_number(), game.decisions(table.state)))
    };
    let cpu = policy.map_or_else(Level::new, |policy| policy.cpu);
    let mut draws = tables.iter().any(|table| table.random != 0).then(Draws::new);
    let mut taken = [Taken::default(); BATCH];
    for mut tables in tables.chunks_mut(BATCH) {
        while let Some(shared @ (hand, ..)) = tables.iter().find_map(point) {
            let scoring =
                policy.map_or_else(|| Scoring::new(game, &game.hands()[hand]), |policy| policy.scorings[hand].clone());
            let Some(scoring) = &scoring else { break };
            // Under `end_at` some games end sooner than others, and the rest close up.
            let mut count = 0;
            for index in 0..tables.len() {
                if point(&tables[index]) == Some(shared) {
                    tables.swap(count, index);
                    count += 1;
                }
            }
            tables = &mut tables[..count];
            let worlds: ArrayVec<&State, BATCH> = tables.iter().map(|table| &*table.state).collect();
            let random: ArrayVec<u8, BATCH> = tables.iter().map(|table| table.random).collect();
            let who = Players { scoring, plan: policy.map(|policy| &policy.plans[hand]), random: &random };
            play_out(cpu, game, who, draws.as_mut(), &worlds, &[None], &mut taken);
            drop(worlds);
            State::settle_hands(game, tables.iter_mut().map(|table| &mut *table.state).zip(&taken));
        }
    }
}

#[inline(never)]
fn play_out(
    cpu: Level,
    game: &Tricks,
    who: Players<'_>,
    draws: Option<&mut Draws>,
    worlds: &[&State],
    openings: &[Option<Card>],
    taken: &mut [Taken],
) {
    #[inline(always)]
    fn natively<S: Simd>(
        simd: S,
        game: &Tricks,
        who: Players<'_>,
        draws: Option<&mut Draws>,
        worlds: &[&State],
        openings: &[Option<Card>],
        taken: &mut [Taken],
    ) {
        play_out_in::<S, S::i16s>(simd, game, who, draws, worlds, openings, taken);
    }
    dispatch!(cpu, simd => natively(simd, game, who, draws, worlds, openings, taken));
}

#[inline(always)]
fn play_out_in<S: Simd, V: Lanes<S>>(
    simd: S,
    game: &Tricks,
    who: Players<'_>,
    mut draws: Option<&mut Draws>,
    worlds: &[&State],
    openings: &[Option<Card>],
    taken: &mut [Taken],
) {
    for (chunk, lanes) in worlds.chunks(V::LEN).enumerate() {
        let first = chunk * V::LEN;
        if let Some(draws) = &mut draws {
            let hand = game.view(lanes[0], Seat::new(0)).this_hand();
            // The last trick leaves no choice.
            let each = hand.slough() + game.hand_size() - usize::from(!hand.is_solitaire());
            draws.fill(lanes, game.players() * each);
        }
        let mut hand = HandLanes::<S, V>::new(simd, game, who, draws.as_deref(), lanes[0]);
        hand.load(lanes, who.random.get(first..).unwrap_or_default());
        let start = if openings.len() > 1 { Some(hand.clone()) } else { None };
        for (number, (&opening, taken)) in openings.iter().zip(taken.chunks_mut(worlds.len())).enumerate() {
            if let (1.., Some(start)) = (number, &start) {
                hand.clone_from(start);
            }
            hand.finish(lanes, opening, &mut taken[first..][..lanes.len()]);
        }
    }
}

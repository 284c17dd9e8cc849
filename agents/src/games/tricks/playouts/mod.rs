//! Vector playouts: one hand of `tricks`, played to its end by `heuristic` and `random` in many games at once.
//!
//! Each game has one lane of the CPU's vector registers. A game here is often a **world**: a guess at the hidden
//! cards, which a search plays out. One generic source is compiled once each for AVX-512, AVX2 and SSE4.2, or for Arm's
//! NEON. The points are exactly those that the engine gives a move at a time, which is how other CPUs play.

mod episodes;
mod hand;
mod queue;
mod random;
mod record;
mod solitaire;
mod stepping;
mod suits;
#[cfg(test)]
mod tests;
mod tricks;

use arrayvec::ArrayVec;
use fearless_simd::{Level, prelude::*};
use salad_engine::tricks::{Card, Cards, CompiledRules, Hand, State, Taken, Tricks};
use salad_engine::{Game, Seat};

use self::hand::HandLanes;
pub(crate) use self::queue::WaitingGames;
use self::random::Draws;
use crate::BATCH;
use crate::agent::Seated;
use crate::games::tricks::heuristic::{HandPlan, Policy};
use crate::lanes::{Curve, Lanes, SUIT, dispatch_fast_lanes, has_fast_lanes};

/// A hand's exact points, in a form that lanes can look up.
#[derive(Clone, Debug)]
pub(crate) struct Scoring {
    /// A table holds only bytes, so points come in two parts, each with a table for each suit. A card's points are 128
    /// times its entry in the first part, plus its entry in the second.
    cards: [[Curve; 4]; 2],
    /// For each part, whether it has any entry other than 0.
    has_part: [bool; 2],
}

impl Scoring {
    /// Returns `None` for rules that the lanes cannot play, and for points too large for a lane.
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
        (lanes_can_play(hand) && most < 128 * 128).then_some(Self { cards, has_part })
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

/// The pattern names every table, so that a new one does not compile until the lanes play it or decline the hand.
fn lanes_can_play(hand: &Hand) -> bool {
    #[rustfmt::skip]
    let CompiledRules {
        // The lanes play whatever these hold.
        must_follow: _, opening_lead: _, bars: _, card_points: _, trick_points: _, moon: _, layout: _, places: _,
        beaten_by,
    } = hand.compiled();
    // The lanes work out who takes a trick, rather than look it up, so the table must say what they would work out.
    let twin_loses = tricks::twin_loses(hand);
    Cards::DECK.iter().all(|card| {
        let bit: i16 = 1 << card.rank() as u32;
        let higher = !(bit + (bit & twin_loses) - 1) & SUIT;
        beaten_by[card.index()].bits() == (higher as u64) << (16 * card.suit() as u32)
    })
}

/// Who plays a hand out.
#[derive(Clone, Copy)]
struct Lineup<'a> {
    scoring: &'a Scoring,
    /// The heuristic's plan for the hand, or `None` if it plays no seat.
    plan: Option<&'a HandPlan>,
    /// For each world, a bit for each seat that the agent `random` plays. It may be empty if `random` plays none.
    random: &'a [u8],
}

impl Policy {
    /// Whether [`play_out`](Self::play_out) can take this hand.
    pub(crate) fn fits_lanes(&self, hand: usize) -> bool {
        has_fast_lanes(self.cpu) && self.scorings.get(hand).is_some_and(Option::is_some)
    }

    /// Plays the current hand of each world to its end, once for each of `openings`: the card that the seat to
    /// move must start with, if any. Fills `taken` by opening, then world.
    ///
    /// The worlds must have made the same number of moves in the same hand. If the lanes cannot play that hand on this
    /// CPU, `taken` is left as it is.
    pub fn play_out(&self, game: &Tricks, worlds: &[&State], openings: &[Option<Card>], taken: &mut [Taken]) {
        let Some(hand) = worlds.first().map(|world| game.view(world, Seat::new(0)).hand_index()) else { return };
        let Some(scoring) = &self.scorings[hand] else { return };
        let who = Lineup { scoring, plan: Some(&self.plans[hand]), random: &[] };
        play_out(self.cpu, game, who, None, worlds, openings, taken);
    }
}

/// Plays whole hands of games in which `random` and the `policy`, if any, play every seat. It stops at a hand that the
/// lanes cannot play, and leaves the rest to be played a move at a time.
pub(crate) fn play_hands(game: &Tricks, policy: Option<&Policy>, tables: &mut [Seated<'_, State>]) {
    let point = |table: &Seated<'_, State>| {
        let view = game.view(table.state, game.turn(table.state)?);
        Some((view.hand_index(), view.hand_number(), game.decisions(table.state)))
    };
    let cpu = policy.map_or_else(Level::new, |policy| policy.cpu);
    if !has_fast_lanes(cpu) {
        return;
    }
    let mut draws = tables.iter().any(|table| table.random != 0).then(Draws::new);
    let mut taken = [Taken::default(); BATCH];
    for mut tables in tables.chunks_mut(BATCH) {
        while let Some(shared @ (hand, ..)) = tables.iter().find_map(point) {
            let scoring =
                policy.map_or_else(|| Scoring::new(game, &game.hands()[hand]), |policy| policy.scorings[hand].clone());
            let Some(scoring) = &scoring else { break };
            // Under `end_at` some games end sooner than others, so the games still in step move to the front.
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
            let who = Lineup { scoring, plan: policy.map(|policy| &policy.plans[hand]), random: &random };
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
    who: Lineup<'_>,
    draws: Option<&mut Draws>,
    worlds: &[&State],
    openings: &[Option<Card>],
    taken: &mut [Taken],
) {
    dispatch_fast_lanes!(cpu, simd => play_out_in(simd, game, who, draws, worlds, openings, taken));
}

#[inline(always)]
fn play_out_in<S: Simd>(
    simd: S,
    game: &Tricks,
    who: Lineup<'_>,
    mut draws: Option<&mut Draws>,
    worlds: &[&State],
    openings: &[Option<Card>],
    taken: &mut [Taken],
) {
    for (chunk, lanes) in worlds.chunks(S::i16s::LEN).enumerate() {
        let first = chunk * S::i16s::LEN;
        if let Some(draws) = &mut draws {
            let hand = game.view(lanes[0], Seat::new(0)).this_hand();
            // The last trick leaves no choice.
            let each = hand.slough() + game.hand_size() - usize::from(!hand.is_solitaire());
            draws.fill(lanes, game.players() * each);
        }
        let mut hand = HandLanes::<S, S::i16s>::new(simd, game, who, draws.as_deref(), lanes[0]);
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

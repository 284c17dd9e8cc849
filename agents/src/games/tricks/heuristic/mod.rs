//! Rules of thumb for `tricks`, worked out for many games at once: one in each **lane** of a vector register.
//!
//! A card's score is the trouble that playing it gets rid of, less the points that it may take now. The same code
//! decides for the agent `heuristic` and inside a search's playouts. To slough is to pass cards on before play, and a
//! moon is a hand in which one seat takes everything that costs points.

mod choice;
pub(crate) mod moon;
mod moon_plan;
mod outlook;
mod plan;
pub(crate) mod solitaire;
pub(crate) mod trick;
mod weights;

use fearless_simd::{Level, dispatch, prelude::*};
use salad_engine::tricks::{Hand, Phase, Tricks};
use salad_engine::{Move, Seat, View};

pub(crate) use self::choice::{CardChoice, Seen};
use self::moon::Takers;
pub(crate) use self::plan::HandPlan;
use self::trick::Trick;
pub use self::weights::Weights;
use crate::games::tricks::playouts::{Scoring, WaitingGames, play_hands};
use crate::lanes::{Lanes, MAX_LANES, SUIT};
use crate::{Agent, AgentError, Alone, Episodes, Turn};

/// The heuristic for `tricks`.
#[derive(Clone, Debug)]
pub struct Policy {
    /// One for each of the game's hands.
    pub(crate) plans: Vec<HandPlan>,
    /// Each hand's points, or `None` for a hand that cannot be played out in lanes.
    pub(crate) scorings: Vec<Option<Scoring>>,
    pub(crate) cpu: Level,
    pub(crate) queue: WaitingGames,
}

impl Policy {
    /// The heuristic with these weights: one set for the hands whose rules have no moon, and one for the others.
    pub fn new(game: &Tricks, [usual, with_moon]: [&Weights; 2]) -> Self {
        let plan = |hand: &Hand| HandPlan::new(game, hand, if hand.moon().is_some() { with_moon } else { usual });
        let plans = game.hands().iter().map(plan).collect();
        let scorings = game.hands().iter().map(|hand| Scoring::new(game, hand)).collect();
        Self { plans, scorings, cpu: Level::new(), queue: WaitingGames::new(game) }
    }

    /// The same heuristic, using the instructions of another CPU level. It is for tests and benchmarks.
    pub fn on(self, cpu: Level) -> Self {
        Self { cpu, ..self }
    }

    /// Decides as many of the first turns as stand at the same point of a game and fit the lanes. Returns how many.
    #[inline(always)]
    fn decide_some<S: Simd, V: Lanes<S>>(&self, simd: S, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) -> usize {
        let first = turns[0].view();
        let Some(plan) = self.plans.get(first.hand_index()) else { return 1 };
        let mut held = [0; MAX_LANES];
        let mut elsewhere = [0; MAX_LANES];
        let mut legal = [0; MAX_LANES];
        let mut led = [0; MAX_LANES];
        let mut under = [0; MAX_LANES];
        let mut pot = [0; MAX_LANES];
        let mut count = 0;
        let shared = point(first);
        let hand = first.this_hand();
        for (lane, turn) in turns.iter().take(V::LEN).enumerate() {
            let view = turn.view();
            if point(view) != shared {
                break;
            }
            held[lane] = view.held().cards().bits();
            elsewhere[lane] = view.elsewhere().cards().bits();
            legal[lane] = turn.legal().bits() as u64;
            if let Some(play) = view.winning() {
                [led[lane], under[lane]] = trick::led_and_under(hand, play.card);
            }
            pot[lane] = (view.pot() >> plan.coarseness) as i16;
            count += 1;
        }

        let held: [V; 4] = by_suit(simd, &held);
        let mut seen = Seen { held, elsewhere: by_suit(simd, &elsewhere), open: held };
        let mut takers = Takers { sole: held[0].all(moon::NOBODY), winning: held[0].all(0) };
        if !hand.is_plain() {
            seen.open = by_suit(simd, &legal);
            for (lane, turn) in turns[..count].iter().enumerate() {
                [takers.sole[lane], takers.winning[lane]] = taker_positions(turn.view());
            }
        }
        let players = first.players();
        let in_trick = first.trick().len();
        let tricks_left = first.held().len();
        let choice = match first.phase() {
            Phase::Slough if hand.is_solitaire() => solitaire::slough(plan, &seen),
            Phase::Slough => trick::slough(plan, &seen),
            Phase::Solitaire => solitaire::lay(plan, &seen, &by_suit(simd, &legal)),
            _ if tricks_left == 1 => CardChoice::only(&seen.held),
            _ if in_trick == 0 => trick::lead(plan, &seen, &takers, tricks_left),
            _ => {
                let trick = Trick {
                    led: V::from_slice(simd, &led[..V::LEN]),
                    under: V::from_slice(simd, &under[..V::LEN]),
                    pot: V::from_slice(simd, &pot[..V::LEN]),
                };
                trick::follow(plan, &seen, &trick, &takers, tricks_left, players - 1 - in_trick)
            }
        };
        let cards = choice.index();
        for (step, &card) in moves.iter_mut().zip(cards.as_slice()).take(count) {
            *step = Move::new(card as usize);
        }
        count
    }

    #[inline(always)]
    fn decide_all<S: Simd>(&self, simd: S, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) {
        let mut done = 0;
        while done < turns.len() {
            done += self.decide_some::<S, S::i16s>(simd, &turns[done..], &mut moves[done..]);
        }
    }
}

impl Agent<Tricks> for Policy {
    fn decide(&mut self, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) -> Result<(), AgentError> {
        dispatch!(self.cpu, simd => self.decide_all(simd, turns, moves));
        Ok(())
    }

    fn play_alone(&mut self, alone: Alone<'_, '_, Tricks>) {
        play_hands(alone.game, Some(self), alone.tables);
    }

    fn play_episodes(&mut self, episodes: Episodes<'_, '_, Tricks>) {
        self.play_to_callers(episodes.game, episodes.episodes);
    }

    fn decides_in_step(&self) -> bool {
        true
    }
}

/// The seat that leads the trick in progress, or is about to.
#[inline(always)]
pub(crate) fn leader(view: View<'_, Tricks>) -> Seat {
    view.trick().first().map_or(view.seat(), |play| play.seat)
}

/// One lane of [`Takers`], from the view of the seat to move.
#[inline(always)]
pub(crate) fn taker_positions(view: View<'_, Tricks>) -> [i16; 2] {
    let position = |seat: Seat| seat.after(leader(view), view.players()) as i16;
    let sole = match view.takers() {
        0 => moon::NOBODY,
        takers if takers.is_power_of_two() => position(Seat::new(takers.trailing_zeros() as usize)),
        _ => moon::SEVERAL,
    };
    [sole, view.winning().map_or(0, |play| position(play.seat))]
}

/// How far a game has come: its hand, the cards played and the phase. Games at the same point can be decided together.
#[inline(always)]
fn point(view: View<'_, Tricks>) -> usize {
    view.hand_index() << 16 | view.plays().len() << 8 | view.phase() as usize
}

/// Turns one bitboard of cards for each lane into one vector for each suit.
#[inline(always)]
pub(crate) fn by_suit<S: Simd, V: Lanes<S>>(simd: S, boards: &[u64; MAX_LANES]) -> [V; 4] {
    let mut suits = [0; 4 * MAX_LANES];
    for (suits, board) in suits.chunks_exact_mut(4).zip(&boards[..V::LEN]) {
        suits.copy_from_slice(&[*board as i16, (board >> 16) as i16, (board >> 32) as i16, (board >> 48) as i16]);
    }
    let mut quarters = [V::splat(simd, 0); 4];
    for (quarter, suits) in quarters.iter_mut().zip(suits.chunks_exact(V::LEN)) {
        *quarter = V::from_slice(simd, suits) & SUIT;
    }
    let (even_low, odd_low) = quarters[0].deinterleave(quarters[1]);
    let (even_high, odd_high) = quarters[2].deinterleave(quarters[3]);
    let (clubs, hearts) = even_low.deinterleave(even_high);
    let (diamonds, spades) = odd_low.deinterleave(odd_high);
    [clubs, diamonds, hearts, spades]
}

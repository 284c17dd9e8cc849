//! Rules of thumb for `tricks`, worked out for many games at once: one in each **lane** of a vector register.
//!
//! A card's score is the trouble that playing it gets rid of, less the points that it may take now. The same code
//! decides for the agent `heuristic` and inside a search's playouts. To slough is to pass cards on before play, and a
//! moon is a hand in which one seat takes everything that costs points.

mod choice;
mod contest;
mod declarer;
mod forecast;
pub(crate) mod moon;
mod moon_plan;
mod outlook;
mod plan;
pub(crate) mod solitaire;
pub(crate) mod trick;
mod weights;

use std::sync::Arc;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, prelude::*};
use salad_engine::internal::few_ones;
use salad_engine::tricks::{Phase, Rules, Tricks};
use salad_engine::{Move, Seat, View};

pub(crate) use self::choice::{CardChoice, Seen};
pub(crate) use self::declarer::Declarer;
use self::moon::Takers;
pub(crate) use self::plan::HandPlan;
use self::trick::Trick;
pub use self::weights::{HandKind, Weights};
use crate::games::tricks::playouts::{Scoring, WaitingGames};
use crate::lanes::{Lanes, MAX_LANES, SUIT};
use crate::simple::style::{Chooser, Style};
use crate::{Agent, AgentError, BATCH, Episodes, Turn};

/// The heuristic for `tricks`.
#[derive(Clone, Debug)]
pub struct Policy {
    /// One for each of the game's contracts. A contract is a hand together with its trumps or its starting rank.
    pub(crate) plans: Vec<HandPlan>,
    /// Each contract's points, or `None` for a contract that cannot be played out in lanes.
    pub(crate) scorings: Vec<Option<Scoring>>,
    /// The rules that the plans were made for, or `None` if this heuristic differs from the built-in agent.
    made_for: Option<Arc<Rules>>,
    pub(crate) cpu: Level,
    pub(crate) queue: WaitingGames,
    /// How the heuristic names a hand, the trumps or a rank. `None` if the rules never ask it to.
    pub(crate) declarer: Option<Declarer>,
}

impl Policy {
    /// The heuristic with these weights.
    pub fn new(game: &Tricks, weights: &Weights) -> Self {
        let declarer = game.has_declarations().then(|| Declarer::new(game));
        let made_for = std::ptr::eq(weights, Weights::tuned()).then(|| Arc::new(game.rules().clone()));
        Self { declarer, made_for, ..Self::for_cards(game, weights) }
    }

    /// A heuristic that can slough and play cards, but cannot declare.
    fn for_cards(game: &Tricks, weights: &Weights) -> Self {
        let plans = game.contracts().map(|hand| HandPlan::new(game, hand, weights)).collect();
        let scorings = game.contracts().map(|hand| Scoring::new(game, hand)).collect();
        Self { plans, scorings, made_for: None, cpu: Level::new(), queue: WaitingGames::new(game), declarer: None }
    }

    /// Whether the two heuristics are known to make the same moves.
    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.made_for.is_some() && self.made_for == other.made_for)
    }

    /// The same heuristic, except that it picks whichever hand is best for the deal that it holds, with no thought for the
    /// later deals. It is for measuring what that thought is worth.
    pub fn for_this_deal_alone(mut self) -> Self {
        self.declarer.iter_mut().for_each(|declarer| declarer.looks_ahead = false);
        Self { made_for: None, ..self }
    }

    /// The declaration for a seat that has to make one.
    #[inline]
    pub(crate) fn declare(&self, view: View<'_, Tricks>) -> Move {
        self.declarer.as_ref().map(|declarer| declarer.declare(view)).unwrap_or_default()
    }

    /// The same heuristic, using the instructions of another CPU level. It is for tests and benchmarks.
    pub fn on(self, cpu: Level) -> Self {
        Self { cpu, ..self }
    }

    /// Decides the `chosen` turns, which all stand at the same point of a hand, and fit the lanes.
    #[inline(always)]
    fn decide_some<V: Lanes>(&self, simd: V::Cpu, turns: &[Turn<'_, Tricks>], chosen: u64, moves: &mut [Move]) {
        let first = turns[chosen.trailing_zeros() as usize].view();
        let hand = first.this_hand();
        let Some(plan) = self.plans.get(hand.contract()) else { return };
        let mut held = [0; MAX_LANES];
        let mut elsewhere = [0; MAX_LANES];
        let mut legal = [0; MAX_LANES];
        let mut led = [0; MAX_LANES];
        let mut under = [0; MAX_LANES];
        let mut under_trump = [0; MAX_LANES];
        let mut pot = [0; MAX_LANES];
        for (lane, index) in (0..V::LEN).zip(few_ones(chosen)) {
            let turn = &turns[index];
            let view = turn.view();
            held[lane] = view.held().cards().bits();
            elsewhere[lane] = view.elsewhere().cards().bits();
            legal[lane] = turn.legal().bits() as u64;
            [led[lane], under[lane], under_trump[lane]] = trick::led_and_under(view).unwrap_or_default();
            pot[lane] = (view.pot() >> plan.coarseness) as i16;
        }

        let held: [V; 4] = by_suit(simd, &held);
        let mut seen = Seen { held, elsewhere: by_suit(simd, &elsewhere), open: held };
        let mut takers = Takers { sole: held[0].all(moon::NOBODY), winning: held[0].all(0) };
        if !hand.is_plain() {
            seen.open = by_suit(simd, &legal);
            for (lane, index) in few_ones(chosen).enumerate() {
                [takers.sole[lane], takers.winning[lane]] = taker_positions(turns[index].view());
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
                    under_trump: V::from_slice(simd, &under_trump[..V::LEN]),
                    pot: V::from_slice(simd, &pot[..V::LEN]),
                };
                trick::follow(plan, &seen, &trick, &takers, tricks_left, players - 1 - in_trick)
            }
        };
        let cards = choice.index();
        for (index, &card) in few_ones(chosen).zip(cards.as_slice()) {
            moves[index] = Move::new(card as usize);
        }
    }

    /// Decides up to [`BATCH`] turns, by gathering the turns that stand at the same point.
    #[inline(always)]
    fn decide_batch<S: Simd>(&self, simd: S, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) {
        let points: ArrayVec<u32, BATCH> = turns.iter().map(|turn| point(turn.view())).collect();
        let mut waiting = u64::MAX >> (BATCH - turns.len());
        while waiting != 0 {
            let first = waiting.trailing_zeros() as usize;
            let alike = few_ones(waiting).filter(|&index| points[index] == points[first]).take(S::i16s::LEN);
            let chosen = alike.fold(0, |chosen, index| chosen | 1 << index);
            waiting ^= chosen;
            if turns[first].view().phase().is_declaring() {
                few_ones(chosen).for_each(|index| moves[index] = self.declare(turns[index].view()));
            } else {
                self.decide_some::<S::i16s>(simd, turns, chosen, moves);
            }
        }
    }
}

impl Agent<Tricks> for Policy {
    fn decide(&mut self, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (turns, moves) in turns.chunks(BATCH).zip(moves.chunks_mut(BATCH)) {
            dispatch!(self.cpu, simd => self.decide_batch(simd, turns, moves));
        }
        Ok(())
    }

    fn style(&mut self) -> Option<Style<'_, Tricks>> {
        Some(Style::of(Chooser::Heuristic(self)))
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

/// How far a game has come: its contract, the cards played and the phase. Games at the same point can be decided
/// together.
#[inline(always)]
fn point(view: View<'_, Tricks>) -> u32 {
    (view.this_hand().contract() << 16 | view.plays().len() << 8 | view.phase() as usize) as u32
}

/// Turns one bitboard of cards for each lane into one vector for each suit.
#[inline(always)]
pub(crate) fn by_suit<V: Lanes>(simd: V::Cpu, boards: &[u64; MAX_LANES]) -> [V; 4] {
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

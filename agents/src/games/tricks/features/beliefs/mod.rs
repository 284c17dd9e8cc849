//! The group of features `beliefs`: where the hidden cards are likely to be, and how the game stands.
//!
//! Each hidden card gets a weight for each other seat, from the **clues** in that seat's past choices. The weights are
//! then scaled until each seat's chances add up to about the number of cards that it holds. A sloughed card is one that
//! was passed on before play. Trained models depend on these exact numbers.

pub(super) mod evidence;
pub(super) mod solitaire;
pub(super) mod standings;
pub(super) mod trick;

use fearless_simd::{f32x8, i16x16, prelude::*};
use salad_engine::internal::few_ones;
use salad_engine::tricks::{Phase, Tricks};
use salad_engine::{MAX_PLAYERS, Seat, View};

use self::evidence::{LOG_ODDS, LogOdds, each_clue};

/// A number for each other seat, from the left. The entries after the last seat are unused, and hold no card.
type BySeat<S> = f32x8<S>;

/// How often the chances are scaled to the seats' numbers of cards.
const PASSES: usize = 3;

/// Clues never give certainty. Together they make a card at most 64 times as likely, or as unlikely: six doublings,
/// counted in sixteenths.
const MOST_EVIDENCE: i16 = 6 * 16;

/// Where each hidden card is thought to be. Both arrays are indexed by card.
struct Beliefs<S: Simd> {
    simd: S,
    /// The copies that each seat is expected to hold.
    holds: [BySeat<S>; 64],
    /// The chance that each seat holds no copy.
    lacks: [BySeat<S>; 64],
}

impl<S: Simd> Beliefs<S> {
    #[inline(always)]
    fn new(simd: S, view: View<'_, Tricks>) -> Self {
        Self::with_odds(simd, view, &LOG_ODDS)
    }

    #[inline(always)]
    fn with_odds(simd: S, view: View<'_, Tricks>, odds: &LogOdds) -> Self {
        let elsewhere = view.elsewhere();
        let hidden = elsewhere.cards().bits();
        let weights = weights(simd, view, odds);
        let mut counts = [0.0; MAX_PLAYERS];
        for seat in others(view) {
            counts[place(view, seat)] = view.count(seat) as f32;
        }

        // One copy of a sloughed card is with its receiver, until that seat plays one.
        let receiver = view.this_hand().slough_to(view.seat());
        let mut known = if view.phase() == Phase::Slough { 0 } else { view.sloughed().cards().bits() & hidden };
        for play in view.plays() {
            known &= !(u64::from(play.seat == receiver) << play.card.index());
        }
        let receiver = place(view, receiver);
        counts[receiver] -= known.count_ones() as f32;
        let twins = elsewhere.twins().bits();
        let free = [hidden & !known | twins, twins & !known];

        let zero = f32x8::splat(simd, 0.0);
        let counts = f32x8::load_array(simd, counts);
        let mut scales = counts;
        for _ in 0..PASSES {
            let mut totals = zero + 1e-6;
            for copies in free {
                for card in few_ones(copies) {
                    totals += chances(&weights[card], scales);
                }
            }
            scales *= counts / totals;
        }
        let mut beliefs = Self { simd, holds: [zero; 64], lacks: [zero + 1.0; 64] };
        for copies in free {
            for card in few_ones(copies) {
                let chances = chances(&weights[card], scales);
                beliefs.holds[card] += chances;
                beliefs.lacks[card] *= not(chances);
            }
        }
        let theirs = first(simd, receiver + 1) - first(simd, receiver);
        for card in few_ones(known) {
            beliefs.holds[card] += theirs;
            beliefs.lacks[card] *= not(theirs);
        }
        beliefs
    }

    /// How many of these cards each seat is expected to hold.
    #[inline(always)]
    fn holds_of(&self, cards: u64) -> BySeat<S> {
        let mut sums = f32x8::splat(self.simd, 0.0);
        for card in few_ones(cards) {
            sums += self.holds[card];
        }
        sums
    }

    /// The chance that each seat holds none of these cards.
    #[inline(always)]
    fn lacks_all(&self, cards: u64) -> BySeat<S> {
        let mut chances = f32x8::splat(self.simd, 1.0);
        for card in few_ones(cards) {
            chances *= self.lacks[card];
        }
        chances
    }
}

/// By card, then seat: how much likelier the hand's clues make it that the seat holds the card. 0 where it cannot.
#[inline(always)]
fn weights<S: Simd>(simd: S, view: View<'_, Tricks>, odds: &LogOdds) -> [[f32; MAX_PLAYERS]; 64] {
    let none = i16x16::splat(simd, 0);
    let ranks = i16x16::from_fn(simd, |rank| 1 << rank);
    let mut evidence = [[none; 4]; MAX_PLAYERS];
    each_clue(
        view,
        #[inline(always)]
        |clue, column, seat, cards| {
            let odds = i16x16::splat(simd, odds[clue as usize][column].into());
            for (suit, evidence) in evidence[seat.index()].iter_mut().enumerate() {
                *evidence += (ranks & (cards >> (16 * suit)) as i16).simd_eq(0).select(none, odds);
            }
        },
    );
    let mut weights = [[0.0; MAX_PLAYERS]; 64];
    for seat in others(view) {
        let place = place(view, seat);
        for card in few_ones(view.elsewhere().cards().bits() & !view.lacks(seat).bits()) {
            let evidence = evidence[seat.index()][card / 16].as_slice()[card % 16].clamp(-MOST_EVIDENCE, MOST_EVIDENCE);
            // Adding 1 to a float's exponent doubles the float. A fraction of that is close enough to the power of 2.
            weights[card][place] = f32::from_bits(1.0_f32.to_bits().wrapping_add_signed(i32::from(evidence) << 19));
        }
    }
    weights
}

#[inline(always)]
fn others(view: View<'_, Tricks>) -> impl Iterator<Item = Seat> {
    view.seat().round(view.players()).skip(1)
}

/// Where a seat is in a [`BySeat`].
#[inline(always)]
fn place(view: View<'_, Tricks>, seat: Seat) -> usize {
    seat.after(view.seat(), view.players()).wrapping_sub(1) % MAX_PLAYERS
}

/// 1 for so many seats from the left, and 0 for the rest.
#[inline(always)]
fn first<S: Simd>(simd: S, seats: usize) -> BySeat<S> {
    (f32x8::splat(simd, seats as f32) - f32x8::from_fn(simd, |place| place as f32)).max(0.0).min(1.0)
}

#[inline(always)]
fn chances<S: Simd>(weights: &[f32; MAX_PLAYERS], scales: BySeat<S>) -> BySeat<S> {
    let weights = f32x8::load_array_ref(scales.simd, weights) * scales;
    weights * (1.0 / (sum(weights) + 1e-20))
}

#[inline(always)]
fn not<S: Simd>(chances: BySeat<S>) -> BySeat<S> {
    f32x8::splat(chances.simd, 1.0) - chances
}

/// Adds in the same order on every CPU, so that the rounding is the same too.
#[inline(always)]
fn sum<S: Simd>(numbers: BySeat<S>) -> f32 {
    let (low, high) = numbers.split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

#[inline(always)]
fn product<S: Simd>(numbers: BySeat<S>) -> f32 {
    let (low, high) = numbers.split();
    let [a, b, c, d] = (low * high).to_array();
    (a * c) * (b * d)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use salad_engine::tricks::{Rules, State};
    use salad_engine::{Deal, Game};

    use super::evidence::CLUES;
    use super::*;
    use crate::lanes::every_cpu;
    use crate::{Agent, Playable, Sight, Turn};

    fn holds(cpu: Level, view: View<'_, Tricks>, odds: &LogOdds) -> [[f32; MAX_PLAYERS]; 64] {
        dispatch!(cpu, simd => Beliefs::with_odds(simd, view, odds).holds.map(|holds| holds.to_array()))
    }

    /// Every position of some games of the heuristic, to which the odds were not fitted.
    fn each_position(game: &Tricks, games: u64, mut visit: impl FnMut(&State, View<'_, Tricks>)) {
        let mut player = game.policy();
        for deal in 0..games {
            let mut state = game.start(Deal::new(1, deal), &[]);
            while let Some(seat) = game.turn(&state) {
                visit(&state, game.view(&state, seat));
                let mut step = [<_>::default()];
                player.decide(&[Turn::new(game, &state, Sight::View)], &mut step).unwrap();
                game.play(&mut state, step[0]).unwrap();
            }
        }
    }

    #[test]
    fn every_copy_is_somewhere_and_the_truth_is_never_ruled_out() {
        for players in [4, 5, 8] {
            let game = Tricks::new(&Rules::default(), players).unwrap();
            each_position(&game, 3, |state, view| {
                let found = holds(Level::baseline(), view, &LOG_ODDS);
                assert!(every_cpu().into_iter().all(|cpu| holds(cpu, view, &LOG_ODDS) == found));
                for card in view.elsewhere().cards().iter() {
                    let copies = view.elsewhere().copies(card) as f32;
                    assert!((found[card.index()].iter().sum::<f32>() - copies).abs() < 1e-3, "{card:?} in {view:?}");
                }
                for seat in others(view) {
                    for card in game.view(state, seat).held().iter() {
                        assert!(found[card.index()][place(view, seat)] > 0.0, "{card:?} in {view:?}");
                    }
                }
            });
        }
    }

    #[test]
    fn clues_place_the_cards_of_a_stranger_better_than_the_rules_alone() {
        let game = Tricks::new(&Rules::default(), 4).unwrap();
        let mut losses = [0.0; 2];
        each_position(&game, 40, |state, view| {
            for (loss, odds) in losses.iter_mut().zip([LOG_ODDS, [[0; 3]; CLUES]]) {
                let found = holds(Level::new(), view, &odds);
                for seat in others(view) {
                    let cards = game.view(state, seat).held().iter();
                    *loss -= cards.map(|card| f64::from(found[card.index()][place(view, seat)]).ln()).sum::<f64>();
                }
            }
        });
        assert!(losses[0] < 0.97 * losses[1], "{losses:?}");
    }
}

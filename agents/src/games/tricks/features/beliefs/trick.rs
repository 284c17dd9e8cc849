//! Features for a hand of tricks that rest on where the hidden cards are likely to be: how likely each of the seat's
//! cards is to take a trick, now or when it is led later, and what that would cost.

use arrayvec::ArrayVec;
use fearless_simd::{f32x8, prelude::*};
use salad_engine::View;
use salad_engine::tricks::{Card, Cards, Rank, Suit, Tricks};

use super::{Beliefs, BySeat, first, not, place, product, standings, sum};
use crate::learned::features::flag;

const SHARED: usize = 5;
const OF_SUIT: usize = 10;
const OF_CARD: usize = 10;
pub(crate) const INPUTS: usize = standings::INPUTS + SHARED + OF_SUIT + OF_CARD;

/// A hand has at most so many different cards.
const MOST_HELD: usize = 52;

/// What is likely to happen if the seat plays one of its cards.
#[derive(Clone, Copy)]
struct CardForecast {
    card: Card,
    /// The chance that the card takes the trick in progress, and the points to expect from that.
    takes: f32,
    costs: f32,
    /// The same two numbers if the card were led.
    led_takes: f32,
    led_costs: f32,
    /// The chance that the seat to the left, and the one to the right, holds only higher cards of the suit.
    left_over: f32,
    right_over: f32,
}

pub(crate) struct TrickBeliefs {
    standings: [f32; standings::INPUTS],
    shared: [f32; SHARED],
    suits: [[f32; OF_SUIT]; 4],
    cards: ArrayVec<CardForecast, MOST_HELD>,
}

impl TrickBeliefs {
    /// `scale` is the factor by which the other features multiply points.
    #[inline(always)]
    pub(crate) fn new<S: Simd>(simd: S, view: View<'_, Tricks>, scale: f32) -> Self {
        let beliefs = Beliefs::new(simd, view);
        let discards = costliest(view, &beliefs) * scale;
        let mut cards = ArrayVec::new();
        let mut suits = [[0.0; OF_SUIT]; 4];
        for (features, &suit) in suits.iter_mut().zip(Suit::ALL) {
            *features = read_suit(view, &beliefs, suit, scale, discards, &mut cards);
        }
        let lengths = Suit::ALL.iter().map(|&suit| (view.held().cards() & Cards::of_suit(suit)).len());
        let taker = view.winning().map(|play| place(view, play.seat));
        let shared = [
            taker.map_or(0.0, |place| (place + 1) as f32 / (view.players() - 1) as f32),
            flag(taker == Some(0)),
            lengths.filter(|&length| length > 0).min().unwrap_or(0) as f32 / 4.0,
            cards.iter().map(|card| card.led_takes).sum::<f32>() / 4.0,
            cards.iter().map(|card| card.led_costs).sum::<f32>() / 4.0,
        ];
        Self { standings: standings::read(view), shared, suits, cards }
    }

    #[inline(always)]
    pub(crate) fn write(&self, suit: usize, rank: usize, row: &mut Vec<f32>) {
        let card = Card::new(Suit::ALL[suit], Rank::ALL[rank]);
        let mut of_card = [0.0; OF_CARD];
        // What the rest of the hand would offer: its safest lead, its cheapest, and its worst card.
        let [mut safest, mut cheapest, mut worst] = [1.0_f32, 4.0, 0.0];
        let mut leads = 0.0;
        for other in &self.cards {
            if other.card == card {
                let CardForecast { takes, costs, led_takes, led_costs, left_over, right_over, .. } = *other;
                of_card[..6].copy_from_slice(&[takes, costs, led_takes, led_costs, left_over, right_over]);
            } else {
                safest = safest.min(other.led_takes);
                cheapest = cheapest.min(other.led_costs);
                worst = worst.max(other.led_costs);
                leads += flag(other.led_takes < 0.2);
            }
        }
        of_card[6..].copy_from_slice(&[safest, cheapest, worst, leads / 2.0]);
        row.extend_from_slice(&self.standings);
        row.extend_from_slice(&self.shared);
        row.extend_from_slice(&self.suits[suit]);
        row.extend_from_slice(&of_card);
    }
}

/// The points to expect of each seat's costliest card, which is what it would discard.
#[inline(always)]
fn costliest<S: Simd>(view: View<'_, Tricks>, beliefs: &Beliefs<S>) -> BySeat<S> {
    let hand = view.this_hand();
    let costly = (hand.costly() & view.elsewhere().cards()).iter();
    let mut costly: ArrayVec<_, MOST_HELD> = costly.map(|card| (hand.card_points(card), card.index())).collect();
    costly.sort_unstable();
    let mut expected = f32x8::splat(beliefs.simd, 0.0);
    for (points, card) in costly {
        let lacks = beliefs.lacks[card];
        expected = expected * lacks + not(lacks) * points as f32;
    }
    expected
}

/// Adds to `cards` a forecast for each card held in a suit, and returns the suit's own features.
#[inline(always)]
fn read_suit<S: Simd>(
    view: View<'_, Tricks>,
    beliefs: &Beliefs<S>,
    suit: Suit,
    scale: f32,
    discards: BySeat<S>,
    cards: &mut ArrayVec<CardForecast, MOST_HELD>,
) -> [f32; OF_SUIT] {
    let hand = view.this_hand();
    let own = view.held().cards() & Cards::of_suit(suit);
    if own.is_empty() {
        return [0.0; OF_SUIT];
    }
    let theirs = view.elsewhere().cards() & Cards::of_suit(suit);
    let right = view.players() - 2;
    let seated = first(beliefs.simd, view.players() - 1);
    let behind = first(beliefs.simd, view.players() - 1 - view.trick().len());
    let void = beliefs.lacks_all(theirs.bits());
    let discarded = void * discards;
    let trick = hand.trick_points() as f32 * scale;
    let pot = view.pot() as f32 * scale;

    let lowest = cards.len();
    // Over the cards so far: the chance that a seat has none, and the points of the costliest that it has.
    let mut none_under = f32x8::splat(beliefs.simd, 1.0);
    let mut ducked = f32x8::splat(beliefs.simd, 0.0);
    for card in (own | theirs).iter() {
        let points = hand.card_points(card) as f32 * scale;
        let lacks = beliefs.lacks[card.index()];
        none_under *= lacks;
        ducked += not(lacks) * (ducked.max(points) - ducked);
        if own.contains(card) {
            let over = none_under - void;
            let given = discarded + ducked;
            let takes = flag(view.would_win(card)) * product(not(over * behind));
            let led_takes = product(not(over));
            cards.push(CardForecast {
                card,
                takes,
                costs: takes * (trick + pot + points + sum(given * behind)),
                led_takes,
                led_costs: led_takes * (trick + points + sum(given)),
                left_over: over[0],
                right_over: over[right],
            });
        }
    }

    let lengths = beliefs.holds_of(theirs.bits()).to_array();
    let nth_lowest = |nth: usize| cards.get(lowest + nth).map_or(0.0, |card| card.led_takes);
    [
        void[0],
        void[right],
        sum(void * behind),
        sum(void * seated) / 2.0,
        sum(discarded),
        lengths[..=right].iter().fold(f32::MAX, |least, &length| least.min(length)) / 2.0,
        lengths.iter().fold(0.0_f32, |most, &length| most.max(length)) / 4.0,
        own.len() as f32 / 4.0,
        nth_lowest(0),
        nth_lowest(1),
    ]
}

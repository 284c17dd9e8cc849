//! What can happen to a seat in the rest of a hand of `tricks`, such as "takes the queen of hearts".
//!
//! Advice explains a move by the events that it makes more or less likely in simulated endings of the hand. Each event
//! comes with a weight in points, which is positive if the event is bad for the seat.

use salad_engine::tricks::{Card, Phase, Play, State, Tricks};
use salad_engine::{Game, Move, Seat, View};

use super::choices::card;
use super::narration::card_name;
use crate::games::Events;
use crate::games::narration::mover;

impl Events for Tricks {
    fn events(&self, world: &State, moves: &[Move], happened: &mut dyn FnMut(String, f32)) {
        let root = mover(self, world);
        let seat = root.seat();
        let is_pick = root.phase() == Phase::ChooseHand;
        let mut state = world.clone();
        for &step in moves {
            let view = mover(self, &state);
            if !is_pick && view.phase() == Phase::Trick && view.trick().len() + 1 == self.players() {
                end_of_trick(root, view, card(step), happened);
            }
            self.play_unchecked(&mut state, step);
        }
        if is_pick {
            return standing(root, &state, happened);
        }
        let hand = root.this_hand();
        let more = self.score(&state, seat) - root.score(seat);
        let even_share = hand.cost() as f32 / self.players() as f32;
        if hand.is_solitaire() {
            let points = more + root.points()[seat.index()];
            let [best, worst] = [0, self.players() - 1].map(|place| hand.place_points(place));
            if points == best {
                happened("goes out first".to_owned(), (best - worst) as f32);
            } else if points == worst {
                happened("goes out last".to_owned(), (worst - best) as f32);
            }
        } else if state.moons() > world.moons() {
            let gained = |seat: Seat| self.score(&state, seat) - root.score(seat) + root.points()[seat.index()];
            match Seat::all(self.players()).all(|other| gained(seat) <= gained(other)) {
                true => happened("shoots the moon".to_owned(), -hand.cost() as f32),
                false => happened("lets another seat shoot the moon".to_owned(), even_share),
            }
        } else if hand.cost() == 0 {
            // Nothing costs points in this hand, so any that it has are to be won.
            let even_share = -hand.usual_total() as f32 / self.players() as f32;
            let won = -(more + root.points()[seat.index()]) as f32;
            for (is_so, event, weight) in [
                (more == 0, "wins no more points in this hand", 0.4),
                (won > even_share, "wins more than an even share of the points", -0.4),
                (won > 2.0 * even_share, "wins more than twice an even share of the points", -0.4),
            ] {
                if is_so {
                    happened(event.to_owned(), weight * even_share);
                }
            }
        } else if more <= 0 {
            // These two count for less, so that a reason names a card where it can.
            happened("takes no more points in this hand".to_owned(), -0.4 * even_share);
        } else if more as f32 > 2.0 * even_share {
            happened("takes over twice an even share of the points".to_owned(), 0.4 * even_share);
        }
    }
}

/// Reports how the advised seat, whose view is `root`, fares beside the others in a deal that ends in the state `end`.
/// Two hands count different things, so only such events can set one pick against another.
fn standing(root: View<'_, Tricks>, end: &State, happened: &mut dyn FnMut(String, f32)) {
    let points = |seat: Seat| root.game().score(end, seat) - root.score(seat);
    let own = points(root.seat());
    let others = || Seat::all(root.players()).filter(|&seat| seat != root.seat()).map(points);
    if others().map(|other| i64::from(other - own)).sum::<i64>() > 0 {
        happened("beats the mean in this deal".to_owned(), -1.0);
    } else if others().all(|other| other < own) {
        happened("does worst in this deal".to_owned(), 1.0);
    }
}

/// Reports what the advised seat, whose view is `root`, takes in a trick. The seat of `view` ends the trick with
/// `last`.
fn end_of_trick(root: View<'_, Tricks>, view: View<'_, Tricks>, last: Card, happened: &mut dyn FnMut(String, f32)) {
    if view.taker(Play { seat: view.seat(), card: last }) != root.seat() {
        return;
    }
    let hand = view.this_hand();
    let tricks = view.game().hand_size();
    let number = view.plays().len() / view.players();
    for card in view.trick().iter().map(|play| play.card).chain([last]).filter(|&card| hand.card_points(card) != 0) {
        happened(format!("takes {}", card_name(card)), hand.card_points(card) as f32);
    }
    if root.phase() == Phase::Trick && number == root.plays().len() / view.players() {
        let points = view.pot() + hand.card_points(last) + hand.points_of_trick(number);
        if points > 0 {
            happened("takes points in this trick".to_owned(), hand.cost() as f32 / tricks as f32);
        } else if points < 0 {
            happened("wins points in this trick".to_owned(), (hand.usual_total() - hand.cost()) as f32 / tricks as f32);
        }
    } else if number + 2 >= tricks && hand.points_of_trick(number) != hand.trick_points() {
        let which = if number + 1 == tricks { "last" } else { "second last" };
        happened(format!("takes the {which} trick"), hand.points_of_trick(number) as f32);
    }
}

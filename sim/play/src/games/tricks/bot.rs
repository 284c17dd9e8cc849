//! A seat's view of `tricks`, as the JSON that is sent to a bot running in another program.

use salad_agents::Turn;
use salad_engine::food::Names;
use salad_engine::tricks::{Card, Declaration, Hand, Pile, Play, Tricks};
use salad_engine::{Move, Seat, View};
use serde_json::{Value, json};

use crate::games::BotProtocol;

impl BotProtocol for Tricks {
    fn view_json(view: View<'_, Self>, _: Option<Names>) -> Value {
        let seats = Seat::all(view.players());
        let pile = |pile: Pile| pile.iter().collect::<Vec<_>>();
        let cards = |plays: &[Play]| plays.iter().map(|play| play.card).collect::<Vec<_>>();
        let points = |hand: usize| seats.clone().map(|seat| view.hand_points(hand, seat)).collect::<Vec<_>>();
        let (hands, hand) = (view.game().hands(), view.this_hand());
        // Hands that are picked come in any order, so every one of them has its points from the start.
        let is_picked = !view.game().quotas().is_empty();
        let with_points = if is_picked { hands.len() } else { hands.len().min(view.hand_number() + 1) };
        let picks_left = seats.clone().filter(|_| is_picked).map(|seat| view.picks_left(seat)[..hands.len()].to_vec());
        json!({
            "hand": view.this_hand().name(),
            "phase": view.phase(),
            "cards": pile(view.held()),
            "played": cards(view.plays()),
            "trick": cards(view.trick()),
            "plays": view.plays().iter().map(|play| (play.seat.index(), play.card)).collect::<Vec<_>>(),
            "sloughed": pile(view.sloughed()),
            "received": pile(view.received()),
            "passes": view.passes().map(|(seat, laid)| (seat.index(), laid)).collect::<Vec<_>>(),
            "first": view.this_hand().first().index(),
            "counts": seats.clone().map(|seat| view.count(seat)).collect::<Vec<_>>(),
            "scores": seats.clone().map(|seat| view.score(seat)).collect::<Vec<_>>(),
            "hands": view.game().hands().iter().map(Hand::name).collect::<Vec<_>>(),
            "points": (0..with_points).map(points).collect::<Vec<_>>(),
            "hand_number": view.hand_number(),
            "taken": view.points()[..view.players()],
            "slough_to": (view.this_hand().slough() > 0).then(|| view.this_hand().slough_to(view.seat()).index()),
            "broken": view.is_broken(),
            "declarer": hand.first().index(),
            "trumps": hand.trumps(),
            "led": view.led(),
            "layout_start": (hand.is_solitaire() && hand.declarations().is_empty()).then(|| hand.layout_start().letter()),
            "picks": view.picks().iter().map(|&place| hands[usize::from(place)].name()).collect::<Vec<_>>(),
            "picks_left": picks_left.collect::<Vec<_>>(),
            "handicaps": seats.clone().map(|seat| view.handicap(seat)).collect::<Vec<_>>(),
        })
    }

    fn word(turn: &Turn<'_, Self>, step: Move) -> Option<String> {
        match Declaration::of(step) {
            Some(declaration) => turn.view().game().declaration_name(declaration),
            None => Card::of(step).map(|card| card.to_string()),
        }
    }
}

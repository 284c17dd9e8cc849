//! Draws the table and the score sheet of `tricks` as HTML, from the view of the person at the browser.

use itertools::Itertools;
use maud::{Markup, html};
use salad_engine::tricks::{Card, Declaration, Hand, Phase, Play, Rank, State, Suit, Tricks};
use salad_engine::{Game, Move, Seat, View};
use salad_play::games::narration::{Narrate, counted, mover, title};
use salad_play::games::tricks::narration::{
    SIGNS, about_pick, card_name, conditions, deal_number, hand_name, has_handicaps, open_hands, rank_sign, stakes,
    times_picked, why_not,
};

use crate::serve::board::{Board, Viewer};

impl Board for Tricks {
    fn board(&self, state: &State, viewer: Viewer<'_>) -> Markup {
        let view = self.view(state, viewer.seat);
        html! {
            @if view.turn().is_some() { (table(view, None, viewer)) }
            @if viewer.may_move && self.may_go_back(state) && !self.goes_on(state) {
                p.actions { button name="back" value="" { "Take back your choice" } }
            }
        }
    }

    fn guide(&self, state: &State, viewer: Viewer<'_>) -> String {
        let view = self.view(state, viewer.seat);
        let taker = |suit: &str| match view.this_hand().trumps() {
            Some(trumps) => format!("The highest of the {trumps}, or else {suit},"),
            None => format!("The highest {suit}"),
        };
        match (view.phase(), view.led()) {
            (Phase::Slough, _) => "Tap the cards to be rid of, and then the button. You get as many back.".to_owned(),
            (Phase::ChooseHand, _) => "Your pick sets what counts in this deal. The lowest total wins.".to_owned(),
            (Phase::ChooseTrumps, _) => "Trumps are the suit that beats every other suit.".to_owned(),
            (Phase::ChooseRank, _) => "Each suit's row will begin with that card, and grow from its ends.".to_owned(),
            (Phase::Trick, None) => format!(
                "Tap a raised card to start a trick: one card each. {} takes it, with its points.",
                taker("of your suit")
            ),
            (Phase::Trick, Some(led)) => {
                let duty = self.why_limited(state, viewer.voice).unwrap_or_else(|| "Tap a raised card.".to_owned());
                format!("{duty} {} takes the trick (one card each), with its points.", taker(&format!("of the {led}")))
            }
            _ => "Tap a raised card to start or extend a row. To go out is to lay your last card.".to_owned(),
        }
    }

    fn last_look(&self, before: &State, step: Move, viewer: Viewer<'_>) -> Option<Markup> {
        let view = self.view(before, viewer.seat);
        let last = Play { seat: view.turn()?, card: Card::of(step)? };
        (view.plays().len() + 1 == self.deck().len()).then(|| table(view, Some(last), viewer))
    }

    fn pause(&self, before: &State) -> u32 {
        let view = mover(self, before);
        match view.phase() {
            Phase::Slough => 0,
            Phase::Trick if view.trick().len() + 1 == self.players() => 1500,
            phase if phase.is_declaring() => 1500,
            _ => 600,
        }
    }

    fn sheet(&self, state: &State, viewer: Viewer<'_>) -> Markup {
        let view = self.view(state, viewer.seat);
        let seats = Seat::all(self.players());
        // If the game has only one hand, its row would equal the total, so it is left out.
        let hands = self.hands().iter().enumerate().filter(|_| self.hands().len() > 1 || has_handicaps(view));
        let is_begun = |index: usize| match self.quotas() {
            [] => index <= view.hand_number(),
            _ => times_picked(view, index) > 0,
        };
        let is_playing = view.turn().is_some() && view.phase() != Phase::ChooseHand;
        html! {
            div.scroll tabindex="0" { table.sheet {
                caption { "Score sheet. The lowest total wins." }
                tr { td {} @for seat in seats.clone() { th scope="col" { (viewer.name(seat)) } } }
                @if has_handicaps(view) {
                    tr { th scope="row" { "Handicap" } @for seat in seats.clone() { td { (view.handicap(seat)) } } }
                }
                @for (index, hand) in hands {
                    tr.current[index == view.hand_index() && is_playing] {
                        th scope="row" {
                            (hand_title(hand))
                            @if times_picked(view, index) > 1 { " " small { "×" (times_picked(view, index)) } }
                        }
                        @for seat in seats.clone() { td { @if is_begun(index) { (view.hand_points(index, seat)) } } }
                    }
                }
                tr.total { th scope="row" { "Total" } @for seat in seats { td { (view.score(seat)) } } }
            } }
        }
    }
}

/// Draws the whole table. A hand's last card starts a new deal at once, so to show that card, a caller gives the view
/// from just before it, and the card as `last`.
fn table(view: View<'_, Tricks>, last: Option<Play>, viewer: Viewer<'_>) -> Markup {
    let game = view.game();
    let hand = view.this_hand();
    let is_picking = view.phase() == Phase::ChooseHand;
    let chooser = if viewer.voice.person == Some(hand.first()) { "you" } else { viewer.name(hand.first()) };
    html! {
        header.stakes {
            h2 {
                @if is_picking { "Which hand?" } @else { (hand_title(hand)) } " "
                small { "hand " (deal_number(view)) }
                @if let Some(suit) = hand.trumps() { " " span.trumps.(suit.name()) aria-hidden="true" { (sign(suit)) " trumps" } }
            }
            p {
                @if !is_picking { "Penalty points: " (stakes(game, hand)) "." }
                @if game.has_declarations() && !is_picking { " Chosen by " (chooser) "." }
                @for sentence in conditions(view) { " " (sentence) }
            }
        }
        div.felt.picking[is_picking] {
            (places(view, last, viewer))
            @if view.phase() == Phase::Solitaire { (rows(view, last)) }
        }
        (own_hand(view, last, viewer))
        @if is_picking || (view.phase().is_declaring() && viewer.may_move) { (declarations(view, viewer)) }
    }
}

fn hand_title(hand: &Hand) -> String {
    title(&hand_name(hand))
}

/// A button for each move of the declarer, which is the first seat of a deal. Every seat sees which hands are open.
fn declarations(view: View<'_, Tricks>, viewer: Viewer<'_>) -> Markup {
    let value = |declaration: Declaration| Move::from(declaration).index();
    let is_legal = |declaration: Declaration| view.legal().contains(declaration.into());
    html! {
        div.choices.wide[view.phase() != Phase::ChooseRank] role="group" aria-label="The choices" {
            @match view.phase() {
                Phase::ChooseHand => @for place in open_hands(view) {
                    button name="move" value=(value(Declaration::Hand(place))) disabled[!viewer.may_move] {
                        b { (hand_title(&view.game().hands()[place])) } " " small { (about_pick(view, place)) }
                    }
                },
                Phase::ChooseTrumps => @for &suit in Suit::ALL {
                    button.(suit.name()) name="move" value=(value(Declaration::Trumps(suit))) {
                        span.sign aria-hidden="true" { (sign(suit)) } " " (title(suit.name()))
                    }
                },
                _ => @for &rank in Rank::ALL.iter().filter(|&&rank| is_legal(Declaration::LayoutStart(rank))) {
                    button name="move" value=(value(Declaration::LayoutStart(rank))) aria-label=(rank) { b { (rank_sign(rank)) } }
                },
            }
        }
    }
}

/// Each seat, with its card in the trick. A full trick stays until the next lead.
fn places(view: View<'_, Tricks>, last: Option<Play>, viewer: Viewer<'_>) -> Markup {
    let players = view.players();
    let in_tricks = view.phase() == Phase::Trick;
    let (trick, taken_by): (Vec<Play>, _) = match (view.plays().rchunks(players).next(), last) {
        _ if !in_tricks => (Vec::new(), None),
        (_, Some(last)) => ([view.trick(), &[last]].concat(), Some(view.taker(last))),
        (Some(full), None) if view.trick().is_empty() => (full.to_vec(), view.turn()),
        _ => (view.trick().to_vec(), None),
    };
    html! {
        ul.places.four[players == 4 && in_tricks] aria-label="The seats, from your left" {
            @for seat in view.seat().left(players).round(players) {
                @let play = trick.iter().find_position(|play| play.seat == seat);
                li.place {
                    (viewer.name_plate(seat, view.turn().filter(|_| last.is_none())))
                    @if in_tricks {
                        div.spot { @if let Some((_, play)) = play { (picture(play.card, "card")) } }
                    }
                    small {
                        @match (view.phase(), play) {
                            (Phase::Solitaire, _) => (counted(view.count(seat) - usize::from(last.is_some_and(|last| last.seat == seat)), "card")),
                            _ if !in_tricks => { "total " (view.score(seat)) }
                            _ if taken_by == Some(seat) => b.tag { "takes it" },
                            (_, Some((0, _))) => { "led · " (counted(view.points()[seat.index()], "point")) }
                            _ => (counted(view.points()[seat.index()], "point")),
                        }
                    }
                }
            }
        }
    }
}

fn rows(view: View<'_, Tricks>, last: Option<Play>) -> Markup {
    let copies = |card: Card| view.played().copies(card) + usize::from(last.is_some_and(|last| last.card == card));
    let decks = if view.game().deck().twins().is_empty() { 1 } else { 2 };
    html! {
        div.rows {
            @for (&suit, deck) in Suit::ALL.iter().cartesian_product(0..decks) {
                div.row role="group" aria-label=(format!("A row of {suit}")) {
                    @for card in Rank::ALL.iter().map(|&rank| Card::new(suit, rank)) {
                        @if copies(card) > deck {
                            (picture(card, "card small"))
                        } @else {
                            span.gap aria-hidden="true" { @if card.rank() == view.this_hand().layout_start() { (face(card)) } }
                        }
                    }
                }
            }
        }
    }
}

fn own_hand(view: View<'_, Tricks>, last: Option<Play>, viewer: Viewer<'_>) -> Markup {
    let hand = view.this_hand();
    let sloughs = viewer.may_move && view.phase() == Phase::Slough;
    let plays = viewer.may_move && !view.phase().is_declaring();
    let count = hand.slough().saturating_sub(view.sloughed().len());
    // The last card of a hand is its holder's only one.
    let mut held = view.held().iter().filter(|_| last.is_none_or(|last| last.seat != view.seat())).collect_vec();
    for &step in viewer.chosen {
        held.iter().position(|&card| Move::from(card) == step).map(|place| held.remove(place));
    }
    // The suits are ordered so that black and red alternate.
    let order = |card: &Card| ([0, 1, 3, 2][card.suit() as usize], card.rank());
    let is_new = |card: Card| view.plays().len() < view.players() && view.received().cards().contains(card);
    html! {
        div.hand.many[view.game().hand_size() > 16] role="group" aria-label="Your hand" {
            @for card in held.into_iter().sorted_by_key(order) {
                @let step = Move::from(card);
                @let is_legal = viewer.may_move && view.legal().contains(step);
                @if sloughs {
                    label.card.(card.suit().name()) {
                        input type="checkbox" name="move" value=(step.index()) aria-label=(card_name(card));
                        (face(card))
                    }
                } @else if plays && !is_legal {
                    button.card.(card.suit().name()).barred.new[is_new(card)] type="button"
                        data-why=(why_not(view, card, viewer.voice)) aria-label=(format!("{}, not allowed now", card_name(card))) { (face(card)) }
                } @else {
                    button.card.(card.suit().name()).legal[is_legal].new[is_new(card)]
                        name="move" value=(step.index()) disabled[!is_legal] aria-label=(card_name(card)) { (face(card)) }
                }
            }
        }
        @if sloughs {
            p.actions { button.primary data-needs=(count) { "Pass " (counted(count, "card")) " to " (viewer.name(hand.slough_to(view.seat()))) } }
        }
    }
}

fn picture(card: Card, class: &str) -> Markup {
    html! { span class=(format!("{class} {}", card.suit())) role="img" aria-label=(card_name(card)) { (face(card)) } }
}

fn face(card: Card) -> Markup {
    html! {
        span.rank aria-hidden="true" { (rank_sign(card.rank())) }
        span.pip aria-hidden="true" { (sign(card.suit())) }
    }
}

fn sign(suit: Suit) -> String {
    // The variation selector U+FE0E keeps a phone from drawing the sign as an emoji.
    format!("{}\u{fe0e}", SIGNS[suit as usize])
}

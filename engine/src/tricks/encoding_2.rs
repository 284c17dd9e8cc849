//! Version 2 of the observations of `tricks`: a seat's view as a row of floats, with the house rules and the order of
//! play that version 1 leaves out.
//!
//! `docs/reference/encodings/tricks.md` says what each part means. Trained models depend on these exact numbers.

use fearless_simd::{Level, dispatch};

use super::encoding::{POINT, RANKS, pile, plane};
use super::{Card, Cards, Hand, MAX_CARDS, Phase, Tricks, TwinWins};
use crate::encoding::Fields;
use crate::{Encoded, MAX_PLAYERS, View};

/// How many numbers there are in one row of the part `history`, and in one row of the part `seats`.
const EVENT: usize = 3;
const SEAT: usize = 10;

pub(super) fn describe(view: View<'_, Tricks>, fields: &mut impl Fields) {
    // The parts are inlined, so that they write with the widest vectors.
    dispatch!(Level::new(), _ => {
        cards(view, fields);
        history(view, fields);
        seats(view, fields);
        progress(view, fields);
        rules(view, fields);
    })
}

#[inline(always)]
fn action(view: View<'_, Tricks>, card: Card) -> usize {
    Tricks::action(view, card.into())
}

#[inline(always)]
fn cards(view: View<'_, Tricks>, fields: &mut impl Fields) {
    pile(fields, "held", view.held());
    pile(fields, "elsewhere", view.elsewhere());
    pile(fields, "sloughed", view.sloughed());
    pile(fields, "received", view.received());
    pile(fields, "trick", view.trick().iter().map(|play| play.card).collect());
    plane(fields, "winning", view.winning().map_or(Cards::NONE, |play| play.card.into()));
    let played = fields.zeros("played_by", MAX_PLAYERS * Tricks::ACTIONS);
    let places = places(view);
    for play in view.plays() {
        played[usize::from(places[play.seat.index()]) * Tricks::ACTIONS + action(view, play.card)] += 1.0;
    }
    let elsewhere = view.elsewhere().cards();
    for seat in view.seat().round(view.players()) {
        plane(fields, "lacks", view.lacks(seat) & elsewhere);
    }
    fields.zeros("lacks", (MAX_PLAYERS - view.players()) * Tricks::ACTIONS);
}

/// For each seat, how many places clockwise from the viewer it sits.
#[inline(always)]
fn places(view: View<'_, Tricks>) -> [u8; MAX_PLAYERS] {
    let [viewer, players] = [view.seat().index() as u8, view.players() as u8];
    std::array::from_fn(|seat| if seat as u8 >= viewer { seat as u8 - viewer } else { seat as u8 + players - viewer })
}

/// A row for each card played: its seat and its action, both from 1, and how many seats passed just before it.
#[inline(always)]
fn history(view: View<'_, Tricks>, fields: &mut impl Fields) {
    let rows = fields.zeros("history", EVENT * MAX_CARDS).as_chunks_mut::<EVENT>().0;
    let places = places(view);
    for (row, play) in rows.iter_mut().zip(view.plays()) {
        row[0] = f32::from(1 + places[play.seat.index()]);
        row[1] = f32::from(1 + action(view, play.card) as u8);
    }
    if view.this_hand().is_solitaire() {
        view.passes().for_each(|(_, laid)| rows[laid][2] += 1.0);
    }
}

#[inline(always)]
fn seats(view: View<'_, Tricks>, fields: &mut impl Fields) {
    let hand = view.this_hand();
    let sloughs = hand.slough() > 0;
    let in_trick = view.trick().iter().fold(0_u8, |seats, play| seats | 1 << play.seat.index());
    let winner = view.winning().map(|play| play.seat);
    let rows = fields.zeros("seats", SEAT * MAX_PLAYERS).as_chunks_mut::<SEAT>().0;
    for (row, seat) in rows.iter_mut().zip(view.seat().round(view.players())) {
        *row = [
            1.0,
            f32::from(in_trick >> seat.index() & 1),
            f32::from(winner == Some(seat)),
            f32::from(seat == hand.first()),
            f32::from(sloughs && seat == hand.slough_to(view.seat())),
            f32::from(sloughs && seat == hand.slough_from(view.seat())),
            f32::from(view.can_shoot(seat)),
            view.count(seat) as f32 / view.game().hand_size() as f32,
            POINT * view.points()[seat.index()] as f32,
            POINT * view.score(seat) as f32,
        ];
    }
}

#[inline(always)]
fn progress(view: View<'_, Tricks>, fields: &mut impl Fields) {
    let game = view.game();
    let hand = view.this_hand();
    fields.one_of("phase", 3, Some(view.phase() as usize));
    fields.numbers("solitaire", [f32::from(hand.is_solitaire())]);
    let to_slough = if view.phase() == Phase::Slough { hand.slough() - view.sloughed().len() } else { 0 };
    let hands = game.most_hands();
    let later = hands - 1 - view.hand_number();
    fields.numbers("progress", [to_slough as f32 / game.hand_size() as f32, later as f32 / hands as f32]);
    let trick = (view.plays().len() / view.players()).min(game.hand_size() - 1);
    let stakes = [hand.points_of_trick(trick), view.pot(), hand.place_points(view.state.position.out.into())];
    fields.numbers("stakes", stakes.map(|points| POINT * points as f32));
}

/// The numbers of the part `trick_points`, in points.
#[inline(always)]
pub(super) fn trick_points(hand: &Hand) -> [i32; 4] {
    let points = hand.compiled.trick_points;
    [points.usual, points.first_extra, points.second_last_extra, points.last]
}

#[inline(always)]
fn rules(view: View<'_, Tricks>, fields: &mut impl Fields) {
    let game = view.game();
    let hand = view.this_hand();
    let rules = game.rules();
    fields.numbers("card_points", hand.encoded_cards);
    fields.numbers("trick_points", trick_points(hand).map(|points| POINT * points as f32));
    fields.numbers::<MAX_PLAYERS>("places", std::array::from_fn(|place| POINT * hand.place_points(place) as f32));
    let moon = hand.moon().map_or([0.0; 3], |moon| [1.0, POINT * moon.shooter as f32, POINT * moon.others as f32]);
    fields.numbers("moon", moon);
    plane(fields, "opening_lead", hand.opening_lead().map_or(Cards::NONE, Cards::from));
    fields.one_of("unbroken", 4, hand.unbroken().filter(|_| !view.is_broken()).map(|suit| suit as usize));
    let has_start = hand.is_solitaire() && hand.declarations.is_empty();
    fields.one_of("layout_start", RANKS, has_start.then_some(hand.layout_start() as usize));
    let flags = [
        rules.must_follow_suit,
        rules.twin_wins == TwinWins::Last,
        hand.safe_first_trick(),
        !(hand.breakers & !hand.unbroken).is_empty(),
        !game.deck().twins().is_empty(),
    ];
    fields.numbers("rules", flags.map(f32::from));
    let sizes = [view.players(), game.hand_size(), hand.slough()];
    fields.numbers("sizes", sizes.map(|count| count as f32 / RANKS as f32));
    fields.numbers("end_at", [POINT * game.end_at().unwrap_or(0) as f32]);
}

//! What version 3 of the observations of `tricks` adds to version 2: trumps, forced cards, handicaps, and the choices of
//! the **declarer**, which is the first seat of a deal. An observation is a seat's view as a row of floats.
//!
//! `docs/reference/encodings/tricks.md` says what each part means. Trained models depend on these exact numbers.

use fearless_simd::{Level, dispatch};

use super::encoding::POINT;
use super::{Hand, MAX_HANDS, MustTrump, Phase, Quota, Suit, Tricks};
use crate::encoding::Fields;
use crate::{Encoded, MAX_PLAYERS, View};

/// A row of the part `hands` starts with so many flags, and goes on with so many amounts of points.
pub(super) const HAND_FLAGS: usize = 6;
pub(super) const HAND_POINTS: usize = 4;

pub(super) fn describe(view: View<'_, Tricks>, fields: &mut impl Fields) {
    // The parts are inlined, so that they write with the widest vectors.
    dispatch!(Level::new(), _ => {
        this_hand(view, fields);
        hands(view, fields);
        seats(view, fields);
    })
}

#[inline(always)]
fn this_hand(view: View<'_, Tricks>, fields: &mut impl Fields) {
    let hand = view.this_hand();
    let declaring = [Phase::ChooseHand, Phase::ChooseTrumps, Phase::ChooseRank];
    fields.numbers("declaring", declaring.map(|phase| f32::from(phase == view.phase())));
    fields.one_of("trumps", Suit::ALL.len(), hand.trumps().map(|suit| suit as usize));
    fields.one_of("led", Suit::ALL.len(), view.led().map(|suit| suit as usize));
    fields.numbers("must_trump", [MustTrump::Void, MustTrump::Over].map(|rule| f32::from(rule == hand.must_trump())));
    let discards = fields.zeros("must_discard", Tricks::ACTIONS);
    // A card in several entries gets the number of the first, which is written last.
    for (entry, cards) in hand.must_discard().iter().enumerate().rev() {
        cards.iter().for_each(|card| discards[Tricks::action(view, card.into())] = 1.0 / (1 + entry) as f32);
    }
    fields.numbers("never_broken", [f32::from(hand.unbroken().is_some() && hand.breakers().is_empty())]);
    fields.one_of("hand", MAX_HANDS, (view.phase() != Phase::ChooseHand).then_some(view.hand_index()));
}

/// A row for each listed hand, which tells a declarer what it would be picking.
#[inline(always)]
fn hands(view: View<'_, Tricks>, fields: &mut impl Fields) {
    const ROW: usize = HAND_FLAGS + HAND_POINTS;
    let game = view.game();
    let rows = fields.zeros("hands", ROW * MAX_HANDS).as_chunks_mut::<ROW>().0;
    for (place, (row, hand)) in rows.iter_mut().zip(game.hands()).enumerate() {
        let flags: [bool; HAND_FLAGS] = [
            true,
            hand.is_solitaire(),
            hand.trumps().is_some(),
            !hand.declarations().is_empty(),
            hand.moon().is_some(),
            matches!(game.quotas().get(place), Some(Quota::Each(_))),
        ];
        row[..HAND_FLAGS].copy_from_slice(&flags.map(f32::from));
        row[HAND_FLAGS..].copy_from_slice(&hand_points(game, hand).map(|points| POINT * points as f32));
    }
}

/// The amounts in a hand's row of the part `hands`: all that costs points, all that wins points, what an ordinary trick
/// costs, and what the last trick costs. In solitaire, the first two are the points of the last and the first place.
#[inline(always)]
pub(super) fn hand_points(game: &Tricks, hand: &Hand) -> [i32; HAND_POINTS] {
    match hand.is_solitaire() {
        true => [hand.place_points(game.players - 1), hand.place_points(0), 0, 0],
        false => [hand.cost(), hand.usual_total() - hand.cost(), hand.trick_points(), hand.last_trick_points()],
    }
}

#[inline(always)]
fn seats(view: View<'_, Tricks>, fields: &mut impl Fields) {
    let game = view.game();
    let seats = || view.seat().round(view.players());
    let deals = game.most_hands() as f32;
    for (number, seat) in fields.zeros("handicaps", MAX_PLAYERS).iter_mut().zip(seats()) {
        *number = POINT * view.handicap(seat) as f32;
    }
    let mut turns = [0_u8; MAX_PLAYERS];
    let mut waits = [0_u8; MAX_PLAYERS];
    // Under `end_at` the deals are a cycle, so one pass through the cycle finds every later turn.
    let cycle = &game.schedule.deals;
    let later = game.most_hands() - 1 - view.hand_number();
    let [cycles, rest] = [later / cycle.len(), later % cycle.len()].map(|count| count as u8);
    let (before, after) = cycle.split_at(view.hand_number() % cycle.len() + 1);
    for (wait, deal) in (1..).zip(after.iter().chain(before).take(later)) {
        let declarer = deal.declarer.after(view.seat(), view.players());
        waits[declarer] = if turns[declarer] == 0 { wait } else { waits[declarer] };
        turns[declarer] += cycles + u8::from(wait <= rest);
    }
    fields.numbers("turns_left", turns.map(|turns| f32::from(turns) / deals));
    fields.numbers("next_turn", waits.map(|wait| f32::from(wait) / deals));
    let rows = fields.zeros("picks_left", MAX_HANDS * MAX_PLAYERS).as_chunks_mut::<MAX_HANDS>().0;
    for (row, seat) in rows.iter_mut().zip(seats()).filter(|_| !game.quotas().is_empty()) {
        for ((number, left), &quota) in row.iter_mut().zip(view.picks_left(seat)).zip(game.quotas()) {
            let (Quota::Shared(times) | Quota::Each(times)) = quota;
            *number = f32::from(left) / times as f32;
        }
    }
}

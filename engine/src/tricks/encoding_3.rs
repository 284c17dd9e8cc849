//! What version 3 of the observations of `tricks` adds to version 2: trumps, forced cards, handicaps, and the choices of
//! the **declarer**, which is the first seat of a deal. An observation is a seat's view as a row of floats.
//!
//! `docs/encodings/tricks.md` says what each part means. Trained models depend on these exact numbers.

use super::encoding::POINT;
use super::{Hand, MAX_HANDS, MustTrump, Phase, Quota, Suit, Tricks};
use crate::encoding::Fields;
use crate::{Encoded, MAX_PLAYERS, View};

/// A row of the part `hands` starts with so many flags, and goes on with so many amounts of points.
pub(super) const HAND_FLAGS: usize = 6;
pub(super) const HAND_POINTS: usize = 4;

pub(super) fn describe(view: View<'_, Tricks>, fields: &mut impl Fields) {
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
    hands(view, fields);
    seats(view, fields);
}

/// A row for each listed hand, which tells a declarer what it would be picking.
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
pub(super) fn hand_points(game: &Tricks, hand: &Hand) -> [i32; HAND_POINTS] {
    match hand.is_solitaire() {
        true => [hand.place_points(game.players - 1), hand.place_points(0), 0, 0],
        false => [hand.cost(), hand.usual_total() - hand.cost(), hand.trick_points(), hand.last_trick_points()],
    }
}

fn seats(view: View<'_, Tricks>, fields: &mut impl Fields) {
    let game = view.game();
    let seats = || view.seat().round(view.players());
    let deals = game.most_hands() as f32;
    for (number, seat) in fields.zeros("handicaps", MAX_PLAYERS).iter_mut().zip(seats()) {
        *number = POINT * view.handicap(seat) as f32;
    }
    let mut turns = [0_u8; MAX_PLAYERS];
    let mut waits = [0; MAX_PLAYERS];
    for number in (view.hand_number() + 1..game.most_hands()).rev() {
        let declarer = game.declarer(number).after(view.seat(), view.players());
        turns[declarer] += 1;
        waits[declarer] = number - view.hand_number();
    }
    fields.numbers("turns_left", turns.map(|turns| f32::from(turns) / deals));
    fields.numbers("next_turn", waits.map(|wait| wait as f32 / deals));
    let rows = fields.zeros("picks_left", MAX_HANDS * MAX_PLAYERS).as_chunks_mut::<MAX_HANDS>().0;
    for (row, seat) in rows.iter_mut().zip(seats()) {
        for ((number, left), &quota) in row.iter_mut().zip(view.picks_left(seat)).zip(game.quotas()) {
            let (Quota::Shared(times) | Quota::Each(times)) = quota;
            *number = f32::from(left) / times as f32;
        }
    }
}
